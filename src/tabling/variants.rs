//! Terms in the form that tables keep: flat, with no sharing, so that variants have equal cells.

use super::answers::MAX_CELLS;
use super::store::{Declaration, Keep};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Fault, Tag};

/// A term this small is copied whole, however much of it is shared.
const FEW_CELLS: usize = 1 << 12;

/// Turns the terms in `block` into the roots of a flat term, and lists their variables.
#[inline(always)]
pub fn spell_out(
    machine: &mut Machine,
    block: &mut Vec<Cell>,
    variables: &mut Vec<Cell>,
) -> Fallible<()> {
    variables.clear();
    block.iter_mut().for_each(|cell| *cell = machine.heap.resolve(*cell));
    if block.iter().any(|cell| cell.is_pointer()) {
        copy(machine, block, variables)
    } else {
        Ok(())
    }
}

fn copy(machine: &mut Machine, block: &mut Vec<Cell>, variables: &mut Vec<Cell>) -> Fallible<()> {
    let roots = machine.heap.compound(Atom::MINUS, block);
    let mut fits_in = |machine: &mut Machine, budget: usize| {
        block.clear();
        block.extend_from_slice(machine.heap.arguments(roots));
        machine.flattener.spell_out(&mut machine.heap, block, budget, variables)
    };
    // Only a shared or a cyclic term can have more cells than the heap.
    if !fits_in(machine, (FEW_CELLS + 2 * machine.heap.top()).min(MAX_CELLS)) {
        if !machine.heap.cycles(roots).is_empty() {
            return Fault::Type("acyclic_term", roots).raise();
        } else if !fits_in(machine, (machine.spare_bytes() / 32).min(MAX_CELLS)) {
            return Fault::Resource("memory").raise();
        }
    }
    machine.work(block.len());
    let is_constrained = |variable: &&Cell| {
        variable.is(Tag::Attributed) && machine.heap[variable.address() + 1] != Cell::NIL
    };
    variables
        .iter()
        .find(is_constrained)
        .map_or(Ok(()), |&variable| Fault::Type("free_of_attvar", variable).raise())
}

/// Gives the template's variables the values of an answer.
#[inline(always)]
pub fn take_answer(machine: &mut Machine, template: Cell, answer: &[Cell]) -> Fallible<bool> {
    let variables = machine.heap.argument_addresses(template);
    if !answer.iter().take(variables.len()).any(|cell| cell.is_pointer()) {
        return Ok(variables
            .zip(answer)
            .all(|(address, &value)| machine.unify(machine.heap[address], value)));
    }
    machine.room(answer.len())?;
    let values = machine.heap.place(answer)..;
    Ok(variables
        .zip(values)
        .all(|(address, value)| machine.unify(machine.heap[address], machine.heap[value])))
}

/// The call of a table as a goal, with the template's terms in place of its variables.
pub fn goal_of(
    machine: &mut Machine,
    declaration: &Declaration,
    call: &[Cell],
    template: Cell,
) -> Fallible<Cell> {
    let functor = machine.database.key(declaration.predicate).1;
    let base = machine.heap.place(call);
    let mut arguments = machine.heap.as_slice()[base..][..functor.arity()].to_vec();
    let mut variables = Vec::new();
    spell_out(machine, &mut arguments.clone(), &mut variables)?;
    let mut values = machine.heap.arguments(template).to_vec().into_iter();
    variables
        .into_iter()
        .zip(&mut values)
        .for_each(|(variable, value)| machine.heap.set(variable.address(), value));
    let moded =
        arguments.iter_mut().zip(&*declaration.modes).filter(|entry| *entry.1 != Keep::Index);
    moded.zip(values).for_each(|((argument, _), value)| *argument = value);
    Ok(machine.heap.goal(functor.name(), &arguments))
}
