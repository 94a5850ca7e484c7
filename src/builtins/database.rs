//! Adding, finding and removing clauses, and asking about predicates.

use super::lazy_lists::read_first;
use super::{Builtin, builtin};
use crate::compile::{MAX_REGISTER_ARITY, PredicateId};
use crate::database::{Definition, Origin, is_protected, split_clause, strip_module};
use crate::machine::{Machine, Placement, Purpose};
use crate::term::{Atom, Cell, Fallible, Fault, Functor, Tag};

pub const BUILTINS: &[Builtin] = &[
    builtin(
        "assert(+Clause)",
        "Adds a clause after the others of its predicate.",
        |machine, arguments| assert(machine, arguments, Placement::Last),
    ),
    builtin(
        "assertz(+Clause)",
        "Adds a clause after the others of its predicate.",
        |machine, arguments| assert(machine, arguments, Placement::Last),
    ),
    builtin(
        "asserta(+Clause)",
        "Adds a clause before the others of its predicate.",
        |machine, arguments| assert(machine, arguments, Placement::First),
    ),
    builtin("assert(+Clause, -Reference)", "Like assertz/2.", |machine, arguments| {
        assert(machine, arguments, Placement::Last)
    }),
    builtin(
        "assertz(+Clause, -Reference)",
        "Like assertz/1, giving a reference for erase/1.",
        |machine, arguments| assert(machine, arguments, Placement::Last),
    ),
    builtin(
        "asserta(+Clause, -Reference)",
        "Like asserta/1, giving a reference for erase/1.",
        |machine, arguments| assert(machine, arguments, Placement::First),
    ),
    builtin("clause(+Head, ?Body)", "Head :- Body is a clause; a fact has the body true.", clause),
    builtin(
        "clause(?Head, ?Body, ?Reference)",
        "Like clause/2, with the clause's reference.",
        clause,
    ),
    builtin(
        "retract(+Clause)",
        "Removes a clause that unifies, and the next on backtracking.",
        retract,
    ),
    builtin("$erase(+Reference)", "", |machine, arguments| {
        let found =
            machine.referenced_clause(arguments[0]).map(|(predicate, slot, _)| (predicate, slot));
        match found.filter(|found| machine.database[found.0].definition == Definition::Dynamic) {
            Some((predicate, slot)) => Ok(machine.erase_clause(predicate, slot)),
            None => Fault::Existence("db_reference", arguments[0]).raise(),
        }
    }),
    builtin(
        "abolish(+Indicator)",
        "Removes the predicate Name/Arity with all its clauses.",
        abolish,
    ),
    builtin("$dynamic(+Indicator)", "", |machine, arguments| {
        let (module, functor) = expect_indicator(machine, arguments[0])?;
        let predicate = machine.own_predicate(module, functor)?;
        make_dynamic(machine, predicate);
        Ok(true)
    }),
    builtin("$make_static(+Indicator)", "", |machine, arguments| {
        let (module, functor) = expect_indicator(machine, arguments[0])?;
        let predicate = machine.own_predicate(module, functor)?;
        if !machine.database[predicate].has_clauses() {
            return Fault::Existence("procedure", arguments[0]).raise();
        }
        machine.define(predicate, Definition::Static);
        Ok(true)
    }),
    builtin("$matching_rule(+Goal, +Module, -Body)", "", |machine, arguments| {
        machine.matching_rules(machine.expect_atom(arguments[1])?, arguments[0], arguments[2])
    }),
    builtin("$retract_whole(+Head)", "", retract_whole),
    builtin("$is_defined(+Indicator)", "", is_defined),
    builtin("$predicates(?Module, ?Name, ?Arity, -Indicators)", "", predicates),
    builtin("$reachable(+Module, +Name, ?Arity, -Pairs)", "", reachable),
    builtin("$properties(+Head, ?Wanted, -Properties)", "", properties),
    builtin("$clause_properties(+Reference, -Properties)", "", clause_properties),
];

fn make_dynamic(machine: &mut Machine, predicate: PredicateId) {
    if machine.database[predicate].definition != Definition::Dynamic {
        machine.define(predicate, Definition::Dynamic);
    }
}

/// The module and functor of `Name/Arity` or `Name//Arity`, with or without a module.
pub fn expect_indicator(machine: &mut Machine, term: Cell) -> Fallible<(Atom, Functor)> {
    let (module, term) = strip_module(&machine.heap, term, machine.context);
    let grammar = machine.heap.unpack(term, Atom::INTEGER_DIVIDE);
    let [name, arity] = machine
        .heap
        .unpack(term, Atom::SLASH)
        .or(grammar)
        .ok_or_else(|| Fault::expected("predicate_indicator", term))?;
    let (module, name) = strip_module(&machine.heap, name, module);
    if arity.is_variable() {
        return Fault::Instantiation.raise();
    }
    let name = machine.expect_atom(name)?;
    let count = machine.expect_integer(arity)?;
    match usize::try_from(count) {
        Ok(count) if count <= Functor::MAX_ARITY - 2 * usize::from(grammar.is_some()) => {
            Ok((module, Functor::new(name, count + 2 * usize::from(grammar.is_some()))))
        }
        Ok(_) => Fault::Representation("max_arity").raise(),
        Err(_) => Fault::Domain("not_less_than_zero", arity).raise(),
    }
}

/// The module, the plain term and the functor of a callable term.
#[inline]
pub fn expect_head(machine: &Machine, term: Cell) -> Fallible<(Atom, Cell, Functor)> {
    let (module, head) = strip_module(&machine.heap, term, machine.context);
    Ok((module, head, machine.heap.functor(head).ok_or_else(|| Fault::expected("callable", head))?))
}

fn assert(machine: &mut Machine, arguments: &[Cell], placement: Placement) -> Fallible<bool> {
    let name = if matches!(placement, Placement::First) { "asserta" } else { "assertz" };
    if read_first(machine, name, arguments) {
        return Ok(true);
    }
    let (predicate, slot) = machine.add_clause(arguments[0], machine.context, placement)?;
    let Some(&wanted) = arguments.get(1) else { return Ok(true) };
    let reference = machine.clause_reference(predicate, slot, machine.database.generation);
    Ok(machine.unify(wanted, reference))
}

fn clause(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let body = arguments[1];
    let reference = arguments.get(2).copied().unwrap_or(Cell::NIL);
    if arguments.len() == 3 && !reference.is_variable() {
        let Some((_, _, clause)) = machine.referenced_clause(reference) else { return Ok(false) };
        let erased = clause.erased != u64::MAX;
        let (head, found) = clause.clone().instantiate(&mut machine.heap);
        let wanted = strip_module(&machine.heap, arguments[0], machine.context).1;
        return Ok(!erased && machine.unify(wanted, head) && machine.unify(body, found));
    }
    let (module, head, functor) = expect_head(machine, arguments[0])?;
    if !body.is_variable() && machine.heap.functor(body).is_none() {
        return Fault::Type("callable", body).raise();
    }
    let found =
        machine.recent_dynamic(module, functor).or_else(|| machine.resolve(module, functor));
    let Some(predicate) = found else {
        machine.note_name(module, functor);
        return Ok(false);
    };
    let is_open = match machine.database[predicate].definition {
        Definition::Static if machine.database.key(predicate).0 == Atom::SYSTEM => {
            !machine.flags.iso && !is_protected(machine.atoms.text(functor.name()), functor.arity())
        }
        Definition::Static => !machine.flags.iso,
        definition => definition == Definition::Dynamic,
    };
    if !is_open {
        return Fault::Permission("access", "private_procedure", machine.heap.indicator(functor))
            .raise();
    }
    machine.inspect_clauses(predicate, Purpose::Inspect, [head, body, reference])
}

fn retract(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let clause = machine.single_sided_clause(arguments[0], machine.context).unwrap_or(arguments[0]);
    let (module, head, body) = split_clause(&mut machine.heap, clause, machine.context);
    let functor = machine.heap.functor(head).ok_or_else(|| Fault::expected("callable", head))?;
    let predicate = machine.changeable_predicate(module, functor)?;
    machine.inspect_clauses(predicate, Purpose::Retract, [head, body, Cell::NIL])
}

/// Makes the predicate dynamic, and succeeds if Head is so general that it has erased every clause.
fn retract_whole(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (module, head, functor) = expect_head(machine, arguments[0])?;
    let predicate = machine.changeable_predicate(module, functor)?;
    make_dynamic(machine, predicate);
    let heap = &machine.heap;
    let terms = machine.heap.arguments(head);
    let is_new = |index: usize| {
        let term = heap.resolve(terms[index]);
        term.is(Tag::Variable) && terms[..index].iter().all(|&other| heap.resolve(other) != term)
    };
    let is_general = terms.len() <= MAX_REGISTER_ARITY && (0..terms.len()).all(is_new);
    Ok(is_general.then(|| machine.erase_all(predicate)).is_some())
}

fn abolish(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (module, functor) = expect_indicator(machine, arguments[0])?;
    let predicate = if machine.flags.iso {
        machine.changeable_predicate(module, functor)?
    } else {
        machine.own_predicate(module, functor)?
    };
    machine.erase_clauses(predicate, |_| true);
    machine.define(predicate, Definition::None);
    Ok(true)
}

/// The program's predicate that a module sees under this name.
fn own_definition(machine: &mut Machine, module: Atom, functor: Functor) -> Option<PredicateId> {
    machine.note_name(module, functor);
    let database = &machine.database;
    let defined = |module| database.find(module, functor).filter(|&it| database[it].is_defined());
    defined(module).or_else(|| defined(Atom::USER)).filter(|_| module != Atom::SYSTEM)
}

/// Whether the term is a whole `Name/Arity` of the program. Interpreters ask this at every call.
fn is_defined(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (module, indicator) = strip_module(&machine.heap, arguments[0], machine.context);
    let functor = machine.heap.unpack(indicator, Atom::SLASH).and_then(|[name, arity]| {
        let arity = usize::try_from(arity.as_small()?).ok().filter(|&it| it <= Functor::MAX_ARITY);
        Some(Functor::new(name.as_atom()?, arity?))
    });
    Ok(functor.and_then(|functor| own_definition(machine, module, functor)).is_some())
}

/// `Module:Name/Arity` for each predicate of a program that agrees with the bound arguments.
fn predicates(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let known = arguments[0].as_atom().zip(arguments[1].as_atom()).zip(arguments[2].as_small());
    let candidates: Vec<PredicateId> = match known {
        Some(((module, name), arity)) if (0..=Functor::MAX_ARITY as i64).contains(&arity) => {
            own_definition(machine, module, Functor::new(name, arity as usize))
                .into_iter()
                .collect()
        }
        _ => machine.database.ids().collect(),
    };
    machine.work(candidates.len());
    let mut found = Vec::new();
    for predicate in candidates {
        let (module, functor) = machine.database.key(predicate);
        let module = known.map_or(module, |known| known.0.0);
        let parts = [module.into(), functor.name().into(), Cell::count(functor.arity())];
        let agrees = parts
            .iter()
            .zip(arguments)
            .all(|(part, wanted)| wanted.is_variable() || part == wanted);
        if agrees && module != Atom::SYSTEM && machine.database[predicate].is_defined() {
            let indicator = machine.heap.indicator(functor);
            found.push(machine.heap.compound(Atom::COLON, &[parts[0], indicator]));
        }
    }
    machine.unify_list(arguments[3], found)
}

/// `Module:Name/Arity-Kind` for each predicate of this name that a module can call. Kind is
/// `library` for one of the library that the module has never called, and otherwise `known`.
/// Under the flag `iso` there are none, since the standard counts only a program's own predicates.
fn reachable(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let module = machine.expect_atom(arguments[0])?;
    let name = machine.expect_atom(arguments[1])?;
    let mut functors = Vec::new();
    if arguments[2].is_variable() {
        machine.library_predicate(Functor::new(name, 0));
        machine.work(machine.database.count());
        let all = machine.database.ids().map(|predicate| machine.database.key(predicate).1);
        functors.extend(all.filter(|functor| functor.name() == name));
        functors.sort_by_key(|functor| functor.arity());
        functors.dedup();
    } else if let Some(arity) = arguments[2].as_small()
        && (0..=Functor::MAX_ARITY as i64).contains(&arity)
    {
        functors.push(Functor::new(name, arity as usize));
    }
    let mut found = Vec::new();
    for functor in functors {
        let Some(target) = machine.resolve(module, functor).filter(|_| !machine.flags.iso) else {
            continue;
        };
        let database = &machine.database;
        let is_known = database.key(target).0 != Atom::SYSTEM
            || database[target].is_hook
            || database.find(module, functor).is_some_and(|own| database[own].is_called);
        let kind = machine.atom(if is_known { "known" } else { "library" });
        let indicator = machine.heap.indicator(functor);
        let indicator = machine.heap.compound(Atom::COLON, &[module.into(), indicator]);
        found.push(machine.heap.compound(Atom::MINUS, &[indicator, kind]));
    }
    machine.unify_list(arguments[3], found)
}

/// Lists a predicate's properties. It may leave out those that `Wanted` could not match.
fn properties(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (module, _, functor) = expect_head(machine, arguments[0])?;
    machine.note_name(module, functor);
    let Some(predicate) = machine.resolve(module, functor) else { return Ok(false) };
    let owner = machine.database.key(predicate).0;
    let entry = machine.database[predicate].clone();
    let is_dynamic = entry.definition == Definition::Dynamic;
    let is_system = owner == Atom::SYSTEM && !entry.is_hook;
    let flags = [
        ("defined", true),
        ("visible", true),
        ("dynamic", is_dynamic),
        ("static", !is_dynamic),
        ("built_in", is_system),
        ("system", is_system),
        ("foreign", !entry.has_clauses()),
        ("interpreted", entry.has_clauses()),
        ("iso", is_system && is_protected(machine.atoms.text(functor.name()), functor.arity())),
        ("ssu", entry.is_single_sided),
        ("multifile", entry.multifile),
        ("discontiguous", entry.discontiguous),
    ];
    if let Some(wanted) = arguments[1].as_atom() {
        let holds = flags.contains(&(machine.atoms.text(wanted), true));
        return machine
            .unify_list(arguments[2], holds.then_some(arguments[1]).into_iter().collect());
    }
    let is_open = arguments[1].is_variable();
    let mut found: Vec<Cell> =
        flags.iter().filter(|flag| flag.1 && is_open).map(|flag| machine.atom(flag.0)).collect();
    found.push(machine.structure("implementation_module", &[owner.into()]));
    if owner != module {
        found.push(machine.structure("imported_from", &[owner.into()]));
    }
    if entry.has_clauses() && !is_system {
        found.push(machine.structure("number_of_clauses", &[Cell::count(entry.clause_count())]));
    }
    // A dynamic predicate may have very many asserted clauses, so only the first is looked at.
    let wants_place =
        is_open || matches!(machine.name_of(arguments[1]), Some(("file" | "line_count", _)));
    if let Some((_, first)) = entry.live_clauses().next().filter(|_| wants_place && !is_system) {
        found.extend(place_properties(machine, first.origin).into_iter().take(2));
    }
    if entry.meta_arguments != 0 {
        let is_meta = |index: usize| index < 32 && entry.meta_arguments >> index & 1 == 1;
        let modes: Vec<Cell> = (0..functor.arity())
            .map(|index| machine.atom(if is_meta(index) { ":" } else { "?" }))
            .collect();
        let head = machine.heap.compound(functor.name(), &modes);
        found.push(machine.structure("meta_predicate", &[head]));
    }
    machine.unify_list(arguments[2], found)
}

/// The `line_count`, the `file`, and the `source` that includes that file or is the same.
fn place_properties(machine: &mut Machine, origin: Origin) -> Vec<Cell> {
    let Some(file) = machine.loader.files.get(origin.file) else { return Vec::new() };
    let names = [Some(file), machine.loader.files.get(file.owner)].map(|file| {
        let path = file?.path.as_ref().filter(|path| path.is_absolute());
        path.map(|path| path.to_string_lossy().into_owned()).or_else(|| file?.text.name.clone())
    });
    let mut found = vec![machine.structure("line_count", &[Cell::count(origin.line as usize)])];
    for (property, name) in ["file", "source"].into_iter().zip(names) {
        let name = name.map(|name| machine.atom(&name));
        found.extend(name.map(|name| machine.structure(property, &[name])));
    }
    found
}

fn clause_properties(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some((predicate, _, clause)) = machine.referenced_clause(arguments[0]) else {
        if !matches!(machine.name_of(arguments[0]), Some(("$clause", _))) {
            return Err(Fault::expected("db_reference", arguments[0]));
        }
        let erased = machine.atom("erased");
        return machine.unify_list(arguments[1], vec![erased]);
    };
    let flags = [("fact", !clause.is_rule), ("erased", clause.erased != u64::MAX)];
    let mut found = place_properties(machine, clause.origin);
    found.extend(flags.iter().filter(|flag| flag.1).map(|flag| machine.atom(flag.0)));
    let (module, functor) = machine.database.key(predicate);
    let indicator = machine.heap.indicator(functor);
    let qualified = machine.heap.compound(Atom::COLON, &[module.into(), indicator]);
    found.push(machine.structure("predicate", &[qualified]));
    found.push(machine.structure("module", &[module.into()]));
    machine.unify_list(arguments[1], found)
}
