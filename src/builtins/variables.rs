//! Global variables, and the attributes of variables.
//!
//! A global's value is the one cell that its entry points at, below the heap's floor. Attributes
//! are a chain `att(Name, Value, More)`, replaced as a whole so that the trail can restore it.

use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::term::{Atom, Attributes, Cell, Fallible, Fault, Functor, Set, Tag};

const ATTRIBUTE: Functor = Functor::new(Atom::ATT, 3);

pub const BUILTINS: &[Builtin] = &[
    builtin(
        "nb_setval(+Name, +Value)",
        "Gives a global variable a copy of Value, for good.",
        |machine, arguments| {
            let address = global_address(machine, arguments[0])?;
            let copy = machine.copy(arguments[1], Attributes::Keep)?;
            machine.assign_durably(address, copy);
            Ok(true)
        },
    ),
    builtin(
        "nb_linkval(+Name, +Value)",
        "As nb_setval/2, without the copy. Backtracking may still undo bindings inside Value.",
        |machine, arguments| {
            let address = global_address(machine, arguments[0])?;
            machine.assign_durably(address, arguments[1]);
            Ok(true)
        },
    ),
    builtin(
        "b_setval(+Name, +Value)",
        "Gives a global variable a value, until backtracking.",
        |machine, arguments| {
            let address = global_address(machine, arguments[0])?;
            machine.assign(address, arguments[1]);
            Ok(true)
        },
    ),
    builtin("nb_getval(+Name, -Value)", "The value of a global variable.", get_global),
    builtin("b_getval(+Name, -Value)", "The value of a global variable.", get_global),
    builtin("nb_delete(+Name)", "Removes a global variable.", |machine, arguments| {
        machine.globals.swap_remove(&machine.expect_atom(arguments[0])?);
        Ok(true)
    }),
    builtin("$global(+Name, -Value)", "", |machine, arguments| {
        Ok(arguments[0]
            .as_atom()
            .and_then(|name| global_value(machine, name))
            .is_some_and(|value| machine.unify(arguments[1], value)))
    }),
    builtin("$globals(-Names)", "", |machine, arguments| {
        let names = machine.globals.keys().filter(|&&name| name != Atom::TRACE_SCOPE);
        machine.unify_list(arguments[0], names.map(|&name| name.into()).collect())
    }),
    builtin("attvar(@Term)", "Term is a variable with attributes.", |machine, arguments| {
        Ok(attributes(machine, arguments[0]) != Cell::NIL)
    }),
    builtin(
        "put_attr(+Variable, +Module, +Value)",
        "Sets an attribute; binding the variable will call Module:attr_unify_hook/2.",
        |machine, arguments| {
            replace_attribute(machine, arguments[0], arguments[1], Some(arguments[2]))
        },
    ),
    builtin("del_attr(+Variable, +Module)", "Removes an attribute.", |machine, arguments| {
        if arguments[0].is(Tag::Attributed) {
            replace_attribute(machine, arguments[0], arguments[1], None)
        } else {
            Ok(true)
        }
    }),
    builtin(
        "get_attr(+Variable, +Module, -Value)",
        "The value of an attribute, if the variable has it.",
        |machine, arguments| {
            let found =
                arguments[1].as_atom().and_then(|name| attribute(machine, arguments[0], name));
            Ok(found.is_some_and(|value| machine.unify(arguments[2], value)))
        },
    ),
    builtin(
        "get_attrs(+Variable, -Attributes)",
        "All attributes of a variable, as att(Module, Value, More).",
        |machine, arguments| {
            let chain = attributes(machine, arguments[0]);
            Ok(chain != Cell::NIL && machine.unify(arguments[1], chain))
        },
    ),
    builtin(
        "term_attvars(@Term, -Variables)",
        "The attributed variables in Term and in their attributes.",
        |machine, arguments| {
            machine.unify_list(arguments[1], attributed_variables(machine, arguments[0]))
        },
    ),
];

/// The resolved value of a global variable, if it has one.
pub fn global_value(machine: &Machine, name: Atom) -> Option<Cell> {
    let holder = *machine.globals.get(&name)?;
    let value = machine.heap[holder.address() + 1];
    // A holder holds itself until it is given a value.
    (value != holder).then(|| machine.heap.resolve(value))
}

/// The attributed variables in a term and in their attributes.
pub fn attributed_variables(machine: &Machine, term: Cell) -> Vec<Cell> {
    let heap = &machine.heap;
    let mut found = Vec::new();
    let mut searched = 0;
    // One set for all the attributes, since those of constrained variables share nearly everything.
    let mut pending = Vec::from_iter(machine.flags.coroutining.then_some(term));
    let mut seen = Set::default();
    while let Some(term) = pending.pop().map(|term| heap.resolve(term)) {
        if (term.is_compound() || attributes(machine, term) != Cell::NIL) && seen.insert(term) {
            found.extend(term.is_variable().then_some(term));
            pending.extend(heap.arguments(term).iter().rev());
        }
        if pending.is_empty() && searched < found.len() {
            pending.push(attributes(machine, found[searched]));
            searched += 1;
        }
    }
    found
}

fn global_address(machine: &mut Machine, name: Cell) -> Fallible<usize> {
    let name = machine.expect_atom(name)?;
    if let Some(holder) = machine.globals.get(&name) {
        return Ok(holder.address() + 1);
    }
    let holder = machine.heap.compound(Atom::MINUS, &[Cell::NIL]);
    let holder = machine.durable_copy(holder)?;
    machine.heap.set(holder.address() + 1, holder);
    machine.globals.insert(name, holder);
    Ok(holder.address() + 1)
}

fn get_global(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let value = global_value(machine, machine.expect_atom(arguments[0])?);
    Ok(machine
        .unify(arguments[1], value.ok_or_else(|| Fault::Existence("variable", arguments[0]))?))
}

fn attributes(machine: &Machine, term: Cell) -> Cell {
    if term.is(Tag::Attributed) { machine.heap[term.address() + 1] } else { Cell::NIL }
}

/// Each attribute's name and value, and the rest of the chain.
fn entries(machine: &Machine, term: Cell) -> impl Iterator<Item = [Cell; 3]> + '_ {
    let entry = |chain: Cell| machine.heap.unpack::<3>(chain, Atom::ATT);
    // Bounded, because setarg/3 can tie a chain into a loop.
    std::iter::successors(entry(attributes(machine, term)), move |previous| entry(previous[2]))
        .take(machine.heap.top())
}

fn replace_attribute(
    machine: &mut Machine,
    variable: Cell,
    name: Cell,
    value: Option<Cell>,
) -> Fallible<bool> {
    let name = machine.expect_atom(name)?;
    if !variable.is_variable() {
        return Fault::Uninstantiation(variable).raise();
    }
    put_attribute(machine, variable, name, value);
    Ok(true)
}

/// The value of one attribute of a resolved term.
#[inline(always)]
pub fn attribute(machine: &Machine, term: Cell, name: Atom) -> Option<Cell> {
    let chain = Some(attributes(machine, term)).filter(|chain| chain.is(Tag::Structure))?;
    match machine.heap.as_slice()[chain.address()..] {
        [header, first, value, ..] if header == ATTRIBUTE.0 && first == name.into() => {
            Some(machine.heap.resolve(value))
        }
        _ => entries(machine, term).find(|entry| entry[0] == name.into()).map(|entry| entry[1]),
    }
}

/// Sets or removes an attribute of a resolved, unbound variable.
pub fn put_attribute(machine: &mut Machine, variable: Cell, name: Atom, value: Option<Cell>) {
    let chain = match value {
        Some(value) if attributes(machine, variable) == Cell::NIL => {
            machine.heap.compound(Atom::ATT, &[name.into(), value, Cell::NIL])
        }
        _ => changed_chain(machine, variable, name, value),
    };
    note_residue(machine, variable);
    if variable.is(Tag::Attributed) {
        return machine.assign(variable.address() + 1, chain);
    }
    if !std::mem::replace(&mut machine.flags.coroutining, true) {
        machine.unlink_all();
    }
    let attributed = Cell::pointer(Tag::Attributed, machine.heap.top());
    machine.heap.extend([attributed, chain]);
    machine.bind(variable, attributed);
}

fn changed_chain(machine: &mut Machine, variable: Cell, name: Atom, value: Option<Cell>) -> Cell {
    let mut pairs: Vec<[Cell; 2]> =
        entries(machine, variable).map(|entry| [entry[0], entry[1]]).collect();
    let position = pairs.iter().position(|pair| pair[0] == name.into());
    let replaced = position.map_or(pairs.len()..pairs.len(), |position| position..position + 1);
    pairs.splice(replaced, value.map(|value| [name.into(), value]));
    pairs.iter().rev().fold(Cell::NIL, |more, &[name, value]| {
        machine.heap.compound(Atom::ATT, &[name, value, more])
    })
}

/// While `call_residue_vars/2` runs, its global variable lists the variables that got attributes.
fn note_residue(machine: &mut Machine, variable: Cell) {
    if machine.globals.is_empty() {
        return;
    }
    let name = machine.atoms.intern("$residue");
    if let Some(list) = global_value(machine, name).filter(|&list| list.is_compound()) {
        let longer = machine.heap.pair(variable, list);
        machine.assign(machine.globals[&name].address() + 1, longer);
    }
}
