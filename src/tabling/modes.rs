//! Tables that keep one answer for each set of index values: the least, the first, a sum.
//!
//! The template of such a table ends with the arguments that have modes. Each is joined with the
//! value kept so far on its own. The plain modes are decided here, and the others by
//! `'$table_join'/4`, which hands its result back through [`Tables::settle`].

use super::evaluation::Tables;
use super::store::Keep;
use super::variants::spell_out;
use crate::library_calls::LibraryCall;
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible};
use std::ops::Range;

impl Tables {
    /// Spells the terms at these addresses into the buffer.
    #[inline(always)]
    pub(super) fn spell_answer(
        &mut self,
        machine: &mut Machine,
        values: Range<usize>,
    ) -> Fallible<()> {
        self.buffer.clear();
        self.buffer.extend_from_slice(&machine.heap.as_slice()[values]);
        let mut variables = std::mem::take(&mut machine.scratch);
        let outcome = spell_out(machine, &mut self.buffer, &mut variables);
        machine.scratch = variables;
        outcome
    }

    /// The addresses of the template's index values, and of the others.
    fn split(
        &self,
        machine: &Machine,
        table: usize,
        template: Cell,
    ) -> (Range<usize>, Range<usize>) {
        let modes = &self.predicates[self.open[table].predicate].declaration.modes;
        let all = machine.heap.argument_addresses(template);
        let moded = modes.iter().filter(|&&it| it != Keep::Index).count();
        let middle = all.end.saturating_sub(moded).max(all.start);
        (all.start..middle, middle..all.end)
    }

    /// Joins a new answer with the one kept for its index values.
    pub(super) fn offer(
        &mut self,
        machine: &mut Machine,
        table: usize,
        template: Cell,
    ) -> Fallible<bool> {
        let (indexes, values) = self.split(machine, table, template);
        self.spell_answer(machine, indexes.clone())?;
        let Some(old) = self.open[table].answers.with_key(&self.buffer) else {
            return self.settle(machine, template);
        };
        machine.room(old.cells.len())?;
        let old = machine.heap.place(old.cells);
        // The index values are variants, and the kept values may share their variables.
        for (address, old) in indexes.clone().zip(old..) {
            machine.unify_unchecked(machine.heap[address], machine.heap[old]);
        }
        let declaration = &self.predicates[self.open[table].predicate].declaration;
        let modes = declaration.modes.iter().filter(|&&it| it != Keep::Index);
        let kept = old + indexes.len()..;
        if declaration.modes.contains(&Keep::Joined) {
            let (module, functor) = machine.database.key(declaration.predicate);
            let heap = &mut machine.heap;
            let indicator = heap.indicator(functor);
            let name = heap.compound(Atom::COLON, &[module.into(), indicator]);
            let lists = [indexes, kept.start..kept.start + values.len(), values].map(|addresses| {
                let elements = heap.as_slice()[addresses].to_vec();
                heap.list(elements)
            });
            machine.enter_library(LibraryCall::TableJoin, &[name, lists[0], lists[1], lists[2]]);
            return Ok(true);
        }
        let mut joined = machine.heap.as_slice()[indexes].to_vec();
        let mut is_better = false;
        for ((keep, new), old) in modes.zip(values).zip(kept) {
            let new = machine.heap[new];
            let old = machine.heap[old];
            let takes_new = match (keep, machine.compare(new, old)) {
                (Keep::Min, order) => order.is_lt(),
                (Keep::Max, order) => order.is_gt(),
                (keep, order) => *keep == Keep::Last && order.is_ne(),
            };
            is_better |= takes_new;
            joined.push(if takes_new { new } else { old });
        }
        if !is_better {
            return Ok(false);
        }
        let joined = machine.heap.compound(Atom::MINUS, &joined);
        self.settle(machine, joined)
    }

    /// Makes this the answer for its index values in the running table, unless it is that already.
    pub(super) fn settle(&mut self, machine: &mut Machine, template: Cell) -> Fallible<bool> {
        let Some(table) = self.owner() else { return Ok(false) };
        let (indexes, values) = self.split(machine, table, template);
        // A program can call the primitive with any term.
        if values.is_empty() || indexes.len() + values.len() != self.open[table].width {
            return Ok(false);
        }
        self.spell_answer(machine, indexes.clone())?;
        let key = self.buffer.clone();
        self.spell_answer(machine, indexes.start..values.end)?;
        let answers = &mut self.open[table].answers;
        if answers.with_key(&key).is_some_and(|old| *old.cells == self.buffer) {
            return Ok(false);
        }
        answers.replace(&key, &self.buffer, self.serial);
        self.announce(machine, table, template)
    }
}
