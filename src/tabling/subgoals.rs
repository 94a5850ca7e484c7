//! Dropping the tables whose calls unify with a goal.
//!
//! In most calls each argument is either ground or a variable of its own. Among the calls that have
//! variables in the same places, at most one unifies with a goal that is ground everywhere else, and
//! it can be looked up. Only for other calls and goals are all of a predicate's tables searched.

use super::answers::{hash, spread};
use super::store::Pattern;
use super::store::{Keep, State, Table, Tabled, call_of, table_bytes};
use super::variants::spell_out;
use crate::machine::Machine;
use crate::term::{Cell, Tag, subterms};

pub fn pattern_of(call: &[Cell], arity: usize) -> Pattern {
    let is_free = |&index: &usize| call[index] == Cell::pointer(Tag::Variable, index);
    let free: u64 = (0..arity.min(64)).filter(is_free).map(|index| 1 << index).sum();
    let variables = subterms(call).filter(|cell| cell.is_variable()).count();
    (variables == free.count_ones() as usize).then_some(free)
}

impl Tabled {
    /// Drops the complete tables whose calls unify with the goal, and returns the memory freed.
    pub fn abolish_subgoals(&mut self, machine: &mut Machine, goal: Cell) -> usize {
        let mut arguments = machine.heap.arguments(goal).to_vec();
        // This is what a table's call has in place of an argument with a mode.
        let moded = arguments.iter_mut().zip(&*self.declaration.modes);
        moded.filter(|entry| *entry.1 != Keep::Index).for_each(|entry| *entry.0 = Cell::NIL);
        let patterns = self.patterns.get_or_insert_with(|| {
            let complete = self.tables.iter().filter_map(Table::cells);
            complete.map(|cells| pattern_of(call_of(cells), arguments.len())).collect()
        });
        let calls = patterns.iter().map(|&pattern| only_call(machine, &arguments, pattern?));
        match calls.collect::<Option<Vec<_>>>() {
            Some(calls) => calls.iter().map(|call| self.abolish_call(call)).sum(),
            None => self.abolish(|cells| unifies(machine, &arguments, call_of(cells))),
        }
    }

    fn abolish_call(&mut self, call: &[Cell]) -> usize {
        let is_it = |table: &Table| table.cells().is_some_and(|cells| call_of(cells) == call);
        let Ok(found) = self.tables.find_entry(spread(hash(call)), is_it) else { return 0 };
        let State::Complete(cells) = found.remove().0.state else { return 0 };
        self.bytes -= table_bytes(&cells);
        if self.tables.len() < self.tables.capacity() / 8 {
            self.shrink();
        }
        table_bytes(&cells)
    }
}

/// The call with these free arguments that unifies with the goal. `None` if there can be several.
fn only_call(machine: &mut Machine, goal: &[Cell], free: u64) -> Option<Vec<Cell>> {
    let mut call = goal.to_vec();
    for (index, argument) in call.iter_mut().enumerate().take(64) {
        if free >> index & 1 == 1 {
            *argument = machine.heap.variable();
        }
    }
    let mut variables = Vec::new();
    spell_out(machine, &mut call, &mut variables).ok()?;
    (variables.len() == free.count_ones() as usize).then_some(call)
}

fn unifies(machine: &mut Machine, goal: &[Cell], call: &[Cell]) -> bool {
    let top = machine.heap.top();
    let addresses = machine.heap.place(call)..;
    let unifies = machine.attempt(|machine, _| {
        let mut pairs = goal.iter().zip(addresses);
        (pairs.all(|(&term, address)| machine.unify_unchecked(term, machine.heap[address])), false)
    });
    machine.heap.release(top);
    unifies
}
