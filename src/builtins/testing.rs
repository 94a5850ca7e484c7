//! The primitives under the library's unit tests and its search for undefined predicates.

use super::{Builtin, builtin};
use crate::compile::PredicateId;
use crate::database::{Clause, Definition};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Fault, Map, Set, subterms};

pub const BUILTINS: &[Builtin] = &[
    builtin("$generation(-Generation)", "", |machine, arguments| {
        let generation = machine.heap.integer(machine.database.generation as i64);
        Ok(machine.unify(arguments[0], generation))
    }),
    builtin("$rules(+Generation, -Rules)", "", rules),
    builtin("$callee(+Module, +Goal, -Owner, -IsStatic)", "", |machine, arguments| {
        let module = machine.expect_atom(arguments[0])?;
        let functor = machine.heap.functor(arguments[1]);
        let Some(callee) = functor.and_then(|it| machine.resolve(module, it)) else {
            return Ok(false);
        };
        let is_static = machine.database[callee].definition == Definition::Static;
        let owner = machine.database.key(callee).0;
        let is_static = if is_static { Cell::TRUE } else { Cell::NIL };
        Ok(machine.unify(arguments[2], owner.into()) && machine.unify(arguments[3], is_static))
    }),
    builtin("$is_marking", "", |machine, _| Ok(machine.marking.is_some())),
    builtin("$break_assertion", "", |machine, _| {
        machine.broken_assertions += 1;
        Ok(true)
    }),
    builtin("$broken_assertions(-Count)", "", |machine, arguments| {
        Ok(machine.unify(arguments[0], Cell::count(machine.broken_assertions)))
    }),
    builtin("$mentions(-Counts)", "", mentions),
    builtin("$may_have_effects(+Name)", "", may_have_effects),
    builtin("$inherit(+Module, +Former, +Parent)", "", |machine, arguments| {
        let module = program_module(machine, arguments[0])?;
        let former = machine.expect_atom(arguments[1])?;
        let parent = program_module(machine, arguments[2])?;
        machine.inherit(module, former, parent);
        Ok(true)
    }),
    builtin("$load_into(+Module)", "", |machine, arguments| {
        let module = program_module(machine, arguments[0])?;
        let module = machine.atoms.pin(module);
        Ok(machine.loader.open.last_mut().map(|load| load.module = module).is_some())
    }),
];

/// The built-ins that change what a later goal does or may answer otherwise the second time, and
/// the streams whose output cannot be held back.
const EFFECTS: &str = "assert asserta assertz retract retractall abolish erase recorda recordz flag \
    set_flag set_prolog_flag nb_setval gensym reset_gensym op read read_term get_char get_code \
    get_byte get_single_char get0 get readln read_line_to_string read_line_to_codes read_string \
    get_time random random_float random_between random_member random_select random_permutation \
    randseq randset maybe set_random open close see tell sleep consult load_files ensure_loaded halt \
    delete_file rename_file make_directory delete_directory csv_write_file print_message \
    user_output user_error $host $host_rows";

fn program_module(machine: &Machine, term: Cell) -> Fallible<Atom> {
    match machine.expect_atom(term)? {
        Atom::SYSTEM => Fault::Permission("modify", "module", term).raise(),
        module => Ok(module),
    }
}

fn program(machine: &Machine) -> Vec<PredicateId> {
    let database = &machine.database;
    let is_programs =
        |&id: &PredicateId| database.key(id).0 != Atom::SYSTEM && database[id].is_defined();
    database.ids().filter(is_programs).collect()
}

fn names_in(clause: &Clause) -> impl Iterator<Item = Atom> {
    subterms(&clause.cells).filter_map(Cell::mentioned_atom)
}

/// `Module-Reference` for each rule of the program that is newer than a generation, oldest first.
fn rules(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let since = machine.expect_count(arguments[0])? as u64;
    let mut found = Vec::new();
    for predicate in program(machine) {
        let clauses = machine.database[predicate].live_clauses();
        let rules = clauses.filter(|(_, clause)| clause.is_rule && clause.born > since);
        found.extend(rules.map(|(slot, clause)| (clause.born, predicate, slot)));
    }
    found.sort_by_key(|rule| rule.0);
    machine.room(8 * found.len())?;
    let pairs = found.into_iter().map(|(born, predicate, slot)| {
        let module = machine.database.key(predicate).0;
        let reference = machine.clause_reference(predicate, slot, born);
        machine.heap.compound(Atom::MINUS, &[module.into(), reference])
    });
    let pairs = pairs.collect();
    machine.unify_list(arguments[1], pairs)
}

/// Takes a list of `Name-Count`, and binds each count to how often the program writes that name.
fn mentions(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let mut counts: Map<Atom, (Cell, usize)> = Map::default();
    for pair in machine.heap.elements(arguments[0])? {
        let [name, count] =
            machine.heap.unpack(pair, Atom::MINUS).ok_or(Fault::Type("pair", pair))?;
        counts.insert(machine.expect_atom(name)?, (count, 0));
    }
    for predicate in program(machine) {
        for name in machine.database[predicate].live_clauses().flat_map(|it| names_in(it.1)) {
            counts.entry(name).and_modify(|entry| entry.1 += 1);
        }
    }
    Ok(counts.into_values().all(|(wanted, count)| machine.unify(wanted, Cell::count(count))))
}

/// Whether a predicate of this name could reach one of [`EFFECTS`]. Any name that a clause mentions
/// counts as called, which covers closures and goals that are built as the program runs.
fn may_have_effects(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let mut by_name: Map<Atom, Vec<PredicateId>> = Map::default();
    for predicate in program(machine) {
        if machine.database[predicate].has_clauses() {
            by_name.entry(machine.database.key(predicate).1.name()).or_default().push(predicate);
        }
    }
    let mut pending = vec![machine.expect_atom(arguments[0])?];
    let mut seen = Set::default();
    while let Some(name) = pending.pop() {
        let text = machine.atoms.text(name);
        if EFFECTS.split(' ').any(|effect| effect == text) {
            return Ok(true);
        }
        for &predicate in by_name.get(&name).into_iter().flatten() {
            let names = machine.database[predicate].live_clauses().flat_map(|it| names_in(it.1));
            pending.extend(names.filter(|&name| seen.insert(name)));
        }
    }
    Ok(false)
}
