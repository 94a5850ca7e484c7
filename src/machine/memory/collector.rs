//! The collector: marks the live cells, then slides them down in order.
//!
//! A sweep goes on to reclaim the atoms, undefined predicates, closures and retired code that
//! nothing mentions.

use super::marks::Marks;
use super::roots::Roots;
use crate::compile::PredicateId;
use crate::database::Definition;
use crate::machine::Machine;
use crate::machine::stack::*;
use crate::term::{Atom, BitSet, Cell, Tag, subterms};

/// What a collection looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Young,
    Heap,
    /// The heap, and then a sweep.
    Everything,
}

impl Machine {
    /// Collects at a safe point, where the first `live_registers` registers are in use, and returns
    /// how many of the cells that it looked at were live. `None` if a request to cancel made it give up before moving
    /// anything. Afterwards no cell is old.
    pub(super) fn collect(&mut self, live_registers: usize, extent: Extent) -> Option<usize> {
        self.schedule.collections += 1;
        let roots = self.roots(live_registers)?;
        let (old, mut changed) = self.take_old_generation();
        self.filter_trail(|_| true);
        self.verify_heap(&roots, old, &changed);
        let base = if extent == Extent::Young { old } else { 0 };
        changed.retain(|&address| address < base);
        let mut marks = self.mark(&roots, base, &changed)?;
        self.filter_trail(|address| marks.has(address));
        let live = marks.count();
        // Moving cells that are nearly all live costs much and gains little.
        if self.heap.top() - live > (live - base) / 32 || self.flags.collect_always {
            self.compact(&marks, &roots, &changed);
        }
        if extent == Extent::Everything {
            let mut addresses = roots.code.clone();
            addresses.extend(self.tabling_roots().code);
            self.codes.sweep(&addresses);
            self.sweep_predicates();
            self.sweep_atoms(&roots);
            debug_assert!(self.codes.is_sound());
        }
        self.verify_heap(&roots, 0, &[]);
        Some(live - base)
    }

    /// Marks the cells from `base` up that the roots or the `changed` cells below it reach.
    fn mark(&mut self, roots: &Roots, base: usize, changed: &[usize]) -> Option<Marks> {
        let mut marks = Marks::new(base..self.heap.top());
        let heap = std::mem::take(&mut self.heap);
        let cancel = self.limits.cancel.clone();
        self.each_root(roots, |root| marks.trace(heap.as_slice(), *root, &cancel));
        changed.iter().for_each(|&address| marks.trace(heap.as_slice(), heap[address], &cancel));
        // Backtracking brings a bound variable's attributes back into use, if anything reaches it.
        let bound = self.execution.trail.iter().filter(|entry| entry.is(Tag::Attributed));
        let mut is_complete = false;
        while !std::mem::replace(&mut is_complete, true) && !marks.abandoned {
            for &entry in bound.clone().rev() {
                if marks.has(entry.address()) && !marks.has(entry.address() + 1) {
                    marks.trace(heap.as_slice(), entry, &cancel);
                    is_complete = false;
                }
            }
        }
        self.heap = heap;
        (!marks.abandoned).then_some(marks)
    }

    fn compact(&mut self, marks: &Marks, roots: &Roots, changed: &[usize]) {
        let top = self.heap.top();
        let moved = |address| (address < top && marks.has(address)).then(|| marks.address(address));
        self.tracing.names.get_mut().relocate(moved);
        self.heap.compact(|cells| marks.slide(cells));
        self.each_root(roots, |root| *root = marks.forward(*root));
        for &address in changed {
            self.heap.set(address, marks.forward(self.heap[address]));
        }
        let execution = &mut self.execution;
        let mut entries = execution.trail.iter_mut().rev();
        while let Some(entry) = entries.next() {
            *entry = Cell::pointer(entry.tag(), marks.address(entry.address()));
            if entry.is(Tag::Header) {
                entries.next();
            }
        }
        let mut choice = execution.choice;
        while choice > 0 {
            execution.stack[choice - HEAP] =
                marks.forward(Cell::from_bits(execution.stack[choice - HEAP])).bits();
            choice = execution.field(choice, PREVIOUS_CHOICE);
        }
        execution.heap_floor = marks.forward(Cell::from_bits(execution.heap_floor)).bits();
        execution.trail_floor = execution.heap_floor;
        execution.set_choice(execution.choice);
    }

    fn sweep_predicates(&mut self) {
        let used = (self.codes.predicates().chain([self.execution.predicate]))
            .chain(self.execution.cursors.iter().map(|cursor| cursor.predicate))
            .chain(self.tabling_roots().predicates)
            .chain(self.uses.predicates.iter().copied())
            .chain(self.backtrace.iter().map(|caller| caller.predicate))
            .chain(self.loader.predicates());
        for predicate in self.database.sweep(used.collect()) {
            self.codes.unlink(predicate);
        }
    }

    fn sweep_atoms(&mut self, roots: &Roots) {
        let mut used = BitSet::with_capacity(self.atoms.capacity());
        let mut keep = |atom: Atom| _ = used.insert(atom.0 as usize);
        self.each_root(roots, |root| root.as_atom().into_iter().for_each(&mut keep));
        let blocks = [self.heap.as_slice()]
            .into_iter()
            .chain(self.tabling_roots().blocks)
            .chain(self.loader.terms())
            .chain(self.bags.iter().map(|bag| &*bag.cells))
            .chain(
                self.execution
                    .cleanups
                    .iter()
                    .chain(&self.execution.ball)
                    .chain(self.flags.others.values())
                    .map(Vec::as_slice),
            );
        blocks.flat_map(subterms).filter_map(Cell::mentioned_atom).for_each(&mut keep);
        self.globals.keys().copied().chain(self.codes.atoms()).for_each(&mut keep);
        self.loader.atoms().for_each(&mut keep);
        // A closure's own clause must not be what keeps it.
        let is_needed = |&predicate: &PredicateId| {
            !self.database[predicate].is_closure
                || predicate == self.execution.predicate
                || used.has(self.database.key(predicate).1.name().0 as usize)
        };
        for closure in self.database.ids().filter(|id| !is_needed(id)).collect::<Vec<_>>() {
            self.erase_clauses(closure, |_| true);
            self.define(closure, Definition::None);
            self.database[closure].is_closure = false;
        }
        for predicate in self.database.ids() {
            let (module, functor) = self.database.key(predicate);
            let clauses = self.database[predicate].clauses.iter().flat_map(|table| table.stored());
            let atoms =
                clauses.flat_map(|clause| subterms(&clause.cells)).filter_map(Cell::mentioned_atom);
            atoms.chain([module, functor.name()]).for_each(|atom| _ = used.insert(atom.0 as usize));
        }
        self.atoms.sweep(&used);
    }
}
