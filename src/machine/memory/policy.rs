//! When to collect, when to sweep, and when to give memory back.
//!
//! A collection costs what is live, so the growth allowed before the next one is a multiple of that.

use super::Reprieve;
use crate::compile::HEAP_MARGIN;
use crate::machine::Machine;
use crate::machine::stack::STACK_MARGIN;
use crate::term::Fallible;

/// The least growth of the heap between two collections, in cells.
const MIN_GROWTH: usize = 1 << 18;
/// Up to this growth, memory counts for less than the time to collect.
const AMPLE_GROWTH: usize = 1 << 21;
/// The least growth of atoms and discarded code between two sweeps, in bytes.
const MIN_GARBAGE: usize = 1 << 21;

#[derive(Clone)]
pub struct Schedule {
    /// The size of the heap that calls for the next collection.
    pub heap_cells: usize,
    /// The length of the trail that does.
    trail_cells: usize,
    /// The size of atoms, predicates and discarded code that calls for a sweep as well.
    garbage_bytes: usize,
    collections: u64,
    /// The heap's size after the last collection.
    pub surviving_cells: usize,
    pub(super) reprieve: Reprieve,
}

impl Default for Schedule {
    fn default() -> Schedule {
        Schedule {
            heap_cells: MIN_GROWTH,
            trail_cells: MIN_GROWTH,
            garbage_bytes: MIN_GARBAGE,
            collections: 0,
            surviving_cells: 0,
            reprieve: Reprieve::None,
        }
    }
}

impl Machine {
    pub fn collections(&self) -> u64 {
        self.schedule.collections
    }

    /// Makes the next safe point collect the heap, atoms and code.
    pub fn request_collection(&mut self) {
        self.schedule.garbage_bytes = 0;
        self.execution.request_safe_point();
    }

    /// Collects if it is time to, and makes room for the heap to grow until the next time.
    pub(in crate::machine) fn tend_memory(&mut self, live_registers: usize) -> Fallible<()> {
        let wasted = self.garbage_bytes() >= self.schedule.garbage_bytes;
        let grown = self.heap.top() >= self.schedule.heap_cells
            || self.execution.trail.len() >= self.schedule.trail_cells;
        if wasted || grown || self.flags.collect_always || self.free_bytes() == 0 {
            self.schedule.collections += 1;
            let sweeps = wasted
                || self.free_bytes() == 0
                || self.flags.collect_always && self.schedule.collections.is_multiple_of(64);
            if self.collect(live_registers, sweeps).is_none() {
                return Ok(());
            }
            self.shrink();
            self.schedule.surviving_cells = self.heap.top();
            let live = self.heap.top() + self.execution.top() + self.execution.trail.len();
            // With less than this to spare, the machine would do little but collect.
            let least_bytes = live / 2;
            if !sweeps && self.free_bytes() <= least_bytes {
                self.schedule.garbage_bytes = 0;
                return self.tend_memory(live_registers);
            }
            let outcome = self.judge_memory(least_bytes);
            let spare = self.free_bytes() / 8;
            let growth = (4 * live).clamp(MIN_GROWTH, AMPLE_GROWTH).max(2 * live);
            self.schedule.heap_cells = self.heap.top() + growth.min(spare / 2);
            self.schedule.trail_cells = self.execution.trail.len() + live.max(MIN_GROWTH);
            if sweeps {
                let kept = self.garbage_bytes();
                self.schedule.garbage_bytes =
                    kept + ((8 * live + self.database.bytes + kept) / 2).max(MIN_GARBAGE);
            }
            outcome?;
        }
        let wanted = (2 * self.heap.top()).min(self.schedule.heap_cells) + 2 * HEAP_MARGIN;
        self.grow_heap(wanted.saturating_sub(self.heap.top()), self.free_bytes())
    }

    /// The memory of which only a sweep finds the garbage.
    fn garbage_bytes(&self) -> usize {
        self.atoms.bytes() + self.codes.retired_bytes + self.database.predicate_bytes()
    }

    /// Returns the memory of areas that are far larger than their contents.
    fn shrink(&mut self) {
        let execution = &mut self.execution;
        let stack = execution.top() + execution.top() / 4 + STACK_MARGIN + (1 << 16);
        execution.stack.truncate(stack);
        execution.stack.shrink_to(2 * stack);
        execution.trail.shrink_to(4 * (execution.trail.len() + MIN_GROWTH));
        self.heap.shrink_to(4 * (self.heap.top() + execution.top() + MIN_GROWTH));
        execution.trail_limit = 0;
        execution.revisits = None;
        self.scratch.clear();
        self.scratch.shrink_to(MIN_GROWTH);
    }

    /// Shrinks after a query or a resource error has dropped what it held.
    pub(in crate::machine) fn give_back(&mut self) {
        self.schedule.surviving_cells = self.schedule.surviving_cells.min(self.heap.top());
        self.shrink();
        self.schedule.heap_cells = self.schedule.heap_cells.min(3 * self.heap.top() + MIN_GROWTH);
        self.execution.request_safe_point();
    }
}
