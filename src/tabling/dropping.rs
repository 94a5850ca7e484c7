//! Dropping the tables whose calls unify with a goal.

use super::answers::spread;
use super::store::{Keep, State, Table, Tabled, call_of, table_bytes};
use super::subgoals::{Subgoals, pattern_of};
use super::variants::spell_out;
use crate::machine::Machine;
use crate::term::Cell;

/// A predicate keeps indexes for this many patterns of goals, the latest used.
const MAX_INDEXES: usize = 4;

impl Tabled {
    /// Drops the complete tables whose calls unify with the goal.
    pub fn abolish_subgoals(&mut self, machine: &mut Machine, goal: Cell) {
        let mut arguments = machine.heap.arguments(goal).to_vec();
        // This is what a table's call has in place of an argument with a mode.
        let moded = arguments.iter_mut().zip(&*self.declaration.modes);
        moded.filter(|entry| *entry.1 != Keep::Index).for_each(|entry| *entry.0 = Cell::NIL);
        let mut flat = arguments.clone();
        // A cyclic or a constrained goal has no flat form to look up.
        if spell_out(machine, &mut flat, &mut Vec::new()).is_err() {
            self.abolish(|cells| unifies(machine, &arguments, call_of(cells)));
            return;
        }
        let mut index = self.take_index(machine, &flat);
        let lookups = index.sift(&flat, arguments.len(), |hash| {
            let mut is_doomed = |table: &Table| {
                let cells = table.cells().filter(|_| table.hash == hash);
                cells.is_some_and(|cells| unifies(machine, &arguments, call_of(cells)))
            };
            while let Ok(found) = self.tables.find_entry(spread(hash), &mut is_doomed) {
                if let State::Complete(cells) = found.remove().0.state {
                    self.bytes -= table_bytes(&cells);
                }
            }
            self.tables.find(spread(hash), |table| table.hash == hash).is_some()
        });
        machine.work(lookups * flat.len());
        self.indexes.insert(0, index);
        self.indexes.truncate(MAX_INDEXES);
        // An index that is mostly of dropped tables is made afresh when it is next needed.
        self.indexes.retain(|index| index.filed <= 4 * self.tables.len());
        if self.tables.len() < self.tables.capacity() / 8 {
            self.shrink();
        }
    }

    /// The index for goals like this one, which is made if there is none.
    fn take_index(&mut self, machine: &mut Machine, goal: &[Cell]) -> Subgoals {
        let arity = self.declaration.arity;
        let pattern = pattern_of(goal, arity, &[]);
        if let Some(position) = self.indexes.iter().position(|index| index.goals == pattern) {
            return self.indexes.remove(position);
        }
        let mut index = Subgoals::new(pattern);
        for table in &self.tables {
            if let Some(call) = table.cells().map(call_of) {
                index.file(call, arity, table.hash);
                machine.work(call.len());
            }
        }
        index
    }
}

fn unifies(machine: &mut Machine, goal: &[Cell], call: &[Cell]) -> bool {
    machine.work(call.len());
    let top = machine.heap.top();
    let addresses = machine.heap.place(call)..;
    let unifies = machine.attempt(|machine, _| {
        let mut pairs = goal.iter().zip(addresses);
        (pairs.all(|(&term, address)| machine.unify_unchecked(term, machine.heap[address])), false)
    });
    machine.heap.release(top);
    unifies
}
