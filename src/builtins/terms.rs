//! Taking terms apart, building, copying and changing them.

use super::lazy_lists::read_first;
use super::text::blame;
use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::term::{Atom, Attributes, Cell, Fallible, Fault, Functor, Heap, Set, Tag, View};
use smallvec::SmallVec;
use std::hash::{BuildHasher, Hash, Hasher};

pub const BUILTINS: &[Builtin] = &[
    builtin(
        "functor(?Term, ?Name, ?Arity)",
        "Term has this name and number of arguments.",
        functor,
    ),
    builtin("=..(?Term, ?List)", "List is the name of Term followed by its arguments.", univ),
    builtin(
        "compound_name_arity(?Term, ?Name, ?Arity)",
        "Like functor/3, for compounds only, also those without arguments.",
        compound_name_arity,
    ),
    builtin(
        "compound_name_arguments(?Term, ?Name, ?Arguments)",
        "The compound Term has this name and this list of arguments.",
        compound_name_arguments,
    ),
    builtin("copy_term(+Term, -Copy)", "Copy is Term with new variables.", |machine, arguments| {
        copy(machine, arguments, Attributes::Keep)
    }),
    builtin(
        "duplicate_term(+Term, -Copy)",
        "Copy is Term with new variables, and shares no part with it.",
        |machine, arguments| copy(machine, arguments, Attributes::Keep),
    ),
    builtin(
        "copy_term_nat(+Term, -Copy)",
        "Copy is Term with new variables that have no attributes.",
        |machine, arguments| {
            Ok(read_first(machine, "copy_term_nat", arguments)
                || copy(machine, arguments, Attributes::Drop)?)
        },
    ),
    builtin(
        "term_variables(@Term, -Variables)",
        "Variables lists the unbound variables of Term, in order of first occurrence.",
        |machine, arguments| {
            machine.expect_partial_list(arguments[1])?;
            machine.unify_list(arguments[1], machine.heap.variables(arguments[0]))
        },
    ),
    builtin(
        "numbervars(+Term, +Start, -End)",
        "Binds the variables of Term to '$VAR'(N), which prints as A, B, ..., counting from Start.",
        numbervars,
    ),
    builtin(
        "setarg(+Index, +Term, +Value)",
        "Replaces an argument of Term, until backtracking.",
        |machine, arguments| {
            if !arguments[1].is_pointer() {
                return Ok(false);
            }
            let address = argument_address(machine, arguments)?;
            Ok(address.map(|address| machine.assign(address, arguments[2])).is_some())
        },
    ),
    builtin(
        "nb_setarg(+Index, +Term, +Value)",
        "Replaces an argument of Term with a copy of Value, for good.",
        |machine, arguments| {
            let Some(address) = argument_address(machine, arguments)? else { return Ok(false) };
            let copy = machine.copy(arguments[2], Attributes::Keep)?;
            machine.assign_durably(address, copy);
            Ok(true)
        },
    ),
    builtin(
        "nb_linkarg(+Index, +Term, +Value)",
        "As nb_setarg/3, without the copy. Backtracking may still undo bindings inside Value.",
        |machine, arguments| {
            let Some(address) = argument_address(machine, arguments)? else { return Ok(false) };
            machine.assign_durably(address, arguments[2]);
            Ok(true)
        },
    ),
    builtin("term_size(@Term, -Cells)", "Term takes so many words; shared parts count once.", size),
    builtin("$argument(+Index, +Term, ?Argument)", "", |machine, arguments| {
        let address = argument_address(machine, arguments);
        Ok(address
            .map_err(|fault| blame(machine, "arg", 3, fault))?
            .is_some_and(|address| machine.unify(arguments[2], machine.heap[address])))
    }),
    builtin(
        "term_hash(?Term, -Hash)",
        "Hash is an integer that is the same for identical ground terms; unbound if Term is not ground.",
        |machine, arguments| {
            let (hash, is_sure_ground) = variant_hash(machine, arguments[0]);
            let is_open = !is_sure_ground && machine.heap.contains(arguments[0], Cell::is_variable);
            Ok(is_open || machine.unify(arguments[1], hash))
        },
    ),
    builtin("$variant_hash(+Term, -Hash)", "", |machine, arguments| {
        Ok(machine.unify(arguments[1], variant_hash(machine, arguments[0]).0))
    }),
    builtin("$skip_list(+List, -Length, -Tail)", "", |machine, arguments| {
        let (length, tail) = machine.heap.skip(arguments[0], machine.heap.top());
        machine.work(length);
        Ok(machine.unify(arguments[1], Cell::count(length)) && machine.unify(arguments[2], tail))
    }),
    builtin("$fresh_list(+Length, -List)", "", |machine, arguments| {
        let length = machine.expect_count(arguments[0])?;
        machine.room(length.saturating_mul(2))?;
        let start = machine.heap.top();
        let variable = crate::term::Tag::Variable;
        let list =
            machine.heap.list((0..length).map(|index| Cell::pointer(variable, start + 2 * index)));
        Ok(machine.unify(arguments[1], list))
    }),
];

fn argument_address(machine: &mut Machine, arguments: &[Cell]) -> Fallible<Option<usize>> {
    if arguments[1].is_variable() {
        return Fault::Instantiation.raise();
    }
    if arguments[0].is_variable() && machine.flags.iso {
        return Fault::Instantiation.raise();
    }
    if !arguments[1].is_compound() {
        return Fault::Type("compound", arguments[1]).raise();
    }
    let index = machine.expect_integer(arguments[0])?;
    if index < 0 && machine.flags.iso {
        return Fault::Domain("not_less_than_zero", arguments[0]).raise();
    }
    let position = usize::try_from(index.saturating_sub(1)).ok();
    Ok(position.and_then(|position| machine.heap.argument_addresses(arguments[1]).nth(position)))
}

/// A compound whose arguments are new variables.
fn skeleton(machine: &mut Machine, name: Atom, arity: usize) -> Fallible<Cell> {
    if arity > Functor::MAX_ARITY && machine.flags.iso {
        return Fault::Representation("max_arity").raise();
    }
    machine.room(if arity > Functor::MAX_ARITY { usize::MAX / 16 } else { arity })?;
    Ok(machine.heap.skeleton(Functor::new(name, arity)))
}

/// The name and arity of a bound term; an atomic one is its own name.
fn principal(machine: &Machine, term: Cell) -> [Cell; 2] {
    let functor = machine.heap.functor(term);
    functor.map_or([term, Cell::count(0)], |functor| {
        [functor.name().into(), Cell::count(functor.arity())]
    })
}

fn functor(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let term = arguments[0];
    let name = arguments[1];
    let arity = arguments[2];
    if !term.is_variable() {
        let found = principal(machine, term);
        return Ok(machine.unify(name, found[0]) && machine.unify(arity, found[1]));
    }
    if name.is_variable() || arity.is_variable() {
        return Fault::Instantiation.raise();
    }
    if name.is_compound() {
        return Fault::Type("atomic", name).raise();
    }
    let made = match machine.expect_count(arity)? {
        0 => name,
        arity => skeleton(
            machine,
            name.as_atom().ok_or_else(|| {
                Fault::expected(if machine.flags.iso { "atom" } else { "callable" }, name)
            })?,
            arity,
        )?,
    };
    Ok(machine.unify(term, made))
}

fn compound_name_arity(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    if arguments[0].is_variable() {
        let made = skeleton(
            machine,
            machine.expect_atom(arguments[1])?,
            machine.expect_count(arguments[2])?,
        )?;
        return Ok(machine.unify(arguments[0], made));
    }
    if !arguments[0].is_compound() {
        return Fault::Type("compound", arguments[0]).raise();
    }
    functor(machine, arguments)
}

/// The list of a term's arguments.
fn argument_list(machine: &mut Machine, term: Cell) -> Fallible<Cell> {
    let addresses = machine.heap.argument_addresses(term);
    machine.room(2 * addresses.len())?;
    Ok(addresses
        .rev()
        .fold(Cell::NIL, |tail, address| machine.heap.pair(machine.heap[address], tail)))
}

fn compound_name_arguments(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    if arguments[0].is_variable() {
        let name = machine.expect_atom(arguments[1])?;
        let arity = machine.heap.length(arguments[2])?;
        let made = build(machine, name, arity, arguments[2])?;
        return Ok(machine.unify(arguments[0], made));
    }
    if !arguments[0].is_compound() {
        return Fault::Type("compound", arguments[0]).raise();
    }
    let name = principal(machine, arguments[0])[0];
    let list = argument_list(machine, arguments[0])?;
    Ok(machine.unify(arguments[1], name) && machine.unify(arguments[2], list))
}

/// The compound whose arguments are the elements of a list of this length.
fn build(machine: &mut Machine, name: Atom, arity: usize, mut list: Cell) -> Fallible<Cell> {
    if arity > Functor::MAX_ARITY {
        return Fault::Representation("max_arity").raise();
    }
    machine.room(arity)?;
    let heap = &mut machine.heap;
    let term = heap.open_compound(Functor::new(name, arity));
    for _ in 0..arity {
        let address = heap.resolve(list).address();
        heap.push(heap[address]);
        list = heap[address + 1];
    }
    Ok(term)
}

/// The compound that a short list of a name and arguments stands for, in one pass.
fn build_short(heap: &mut Heap, mut list: Cell) -> Option<Cell> {
    let mut cells = [Cell::NIL; 8];
    let mut length = 0;
    while list.is(Tag::List) {
        *cells.get_mut(length)? = heap[list.address()];
        list = heap.resolve(heap[list.address() + 1]);
        length += 1;
    }
    let name = heap.resolve(cells[0]).as_atom()?;
    (list == Cell::NIL && length > 1).then(|| heap.compound(name, &cells[1..length]))
}

fn univ(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let term = arguments[0];
    let list = arguments[1];
    if !term.is_variable() {
        let name = principal(machine, term)[0];
        let rest = argument_list(machine, term)?;
        let unifies = if list.is(Tag::List) {
            machine.unify(machine.heap[list.address()], name)
                && machine.unify(machine.heap[list.address() + 1], rest)
        } else {
            let made = machine.heap.pair(name, rest);
            machine.unify(list, made)
        };
        return Ok(unifies || machine.expect_partial_list(list).map(|()| false)?);
    }
    if let Some(made) = build_short(&mut machine.heap, list) {
        return Ok(machine.unify(term, made));
    }
    let length = machine.heap.length(list)?;
    let [name, rest] =
        machine.heap.unpack(list, Atom::LIST).ok_or(Fault::Domain("non_empty_list", list))?;
    let made = match length {
        1 if name.is_variable() || name.is_compound() => {
            return Err(Fault::expected("atomic", name));
        }
        1 => name,
        _ => build(machine, machine.expect_atom(name)?, length - 1, rest)?,
    };
    Ok(machine.unify(term, made))
}

fn copy(machine: &mut Machine, arguments: &[Cell], attributes: Attributes) -> Fallible<bool> {
    let copy = machine.copy(arguments[0], attributes)?;
    Ok(machine.unify(arguments[1], copy))
}

/// A list's cell counts with a functor, as other systems have it.
fn size(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let heap = &machine.heap;
    let mut seen = Set::default();
    let mut pending = vec![arguments[0]];
    let mut cells = 0;
    while let Some(term) = pending.pop().map(|term| heap.resolve(term)) {
        if term.is_pointer() && !term.is_variable() && seen.insert(term) {
            let parts = heap.arguments(term);
            cells += 1 + if term.is_compound() { parts.len() } else { heap.box_cells(term).len() };
            pending.extend(parts);
        }
    }
    machine.work(cells);
    Ok(machine.unify(arguments[1], Cell::count(cells)))
}

/// Covers the first subterms only, which is also what ends it on cyclic terms. Also tells whether
/// those were all, and none was a variable.
fn variant_hash(machine: &Machine, term: Cell) -> (Cell, bool) {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    let mut run = std::slice::from_ref(&term);
    let mut outer = SmallVec::<[&[Cell]; 8]>::new();
    let mut is_ground = true;
    for _ in 0..4096 {
        let Some((&term, rest)) = run.split_first() else { break };
        run = rest;
        match machine.heap.view(term) {
            View::Variable(_) => is_ground = false,
            View::Integer(value) => value.hash(&mut hasher),
            View::Atom(name) => machine.atoms.text(name).hash(&mut hasher),
            View::Compound(name, arguments) => {
                machine.atoms.text(name).hash(&mut hasher);
                if !rest.is_empty() {
                    outer.push(rest);
                }
                run = arguments;
            }
            _ => machine.heap.box_cells(machine.heap.resolve(term)).hash(&mut hasher),
        }
        if run.is_empty() {
            run = outer.pop().unwrap_or_default();
        }
    }
    (Cell::small((hasher.finish() >> 40) as i64), is_ground && run.is_empty())
}

fn numbervars(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let mut number = machine.expect_integer(arguments[1])?;
    let variables = machine.heap.variables(arguments[0]);
    machine.room(2 * variables.len())?;
    for variable in variables {
        let index = machine.heap.integer(number);
        let name = machine.heap.compound(Atom::NUMBERED_VARIABLE, &[index]);
        machine.bind(variable, name);
        number = number.checked_add(1).ok_or(Fault::Representation("max_integer"))?;
    }
    let end = machine.heap.integer(number);
    Ok(machine.unify(arguments[2], end))
}
