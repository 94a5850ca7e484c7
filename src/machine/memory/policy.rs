//! When to collect, when to sweep, and when to give memory back.
//!
//! A collection costs what it finds live, so the growth allowed before the next one of its kind is a
//! multiple of that. Where few young cells survive they are collected often, and the part of the
//! heap that the program fills stays in the processor's cache.
//!
//! Where most survive, collecting them gains nothing. The heap then grows by half with no
//! generations, all of it becomes old unmarked, and a small nursery is tried again.

use super::Reprieve;
use super::collector::Extent;
use crate::compile::HEAP_MARGIN;
use crate::machine::Machine;
use crate::machine::stack::STACK_MARGIN;
use crate::term::Fallible;

/// The least growth of the heap between two collections, in cells.
const MIN_NURSERY: usize = 1 << 16;
/// The same between two collections of all of it.
const MIN_GROWTH: usize = 1 << 18;
/// It may grow by so many times what is live, up to so many cells. While the heap is small, memory
/// counts for less than the time to collect.
const GROWTHS: [(usize, usize); 3] = [(24, 3 << 18), (4, 1 << 21), (2, usize::MAX)];
/// The least growth of atoms and discarded code between two sweeps, in bytes.
const MIN_GARBAGE: usize = 1 << 21;

#[derive(Clone)]
pub struct Schedule {
    /// The size of the heap that calls for the next collection.
    pub heap_cells: usize,
    /// The size from which a collection takes in the old cells too.
    whole_cells: usize,
    /// The length of the trail that calls for a collection.
    trail_cells: usize,
    /// The size of atoms, predicates and discarded code that calls for a sweep as well.
    garbage_bytes: usize,
    /// The size of the program after the last sweep.
    swept_bytes: usize,
    /// The size of the latest large term that a built-in has made since the last safe point.
    pub(super) bulk_cells: usize,
    pub(super) collections: u64,
    /// The heap's size after the last collection of all of it.
    pub surviving_cells: usize,
    pub(super) reprieve: Reprieve,
}

impl Default for Schedule {
    fn default() -> Schedule {
        Schedule {
            heap_cells: MIN_NURSERY,
            whole_cells: 0,
            trail_cells: MIN_GROWTH,
            garbage_bytes: MIN_GARBAGE,
            swept_bytes: 0,
            bulk_cells: 0,
            collections: 0,
            surviving_cells: 0,
            reprieve: Reprieve::None,
        }
    }
}

/// Staying in the cache saves far less on a cell than marking one costs, so only a program that
/// keeps very little gets the smallest nursery.
fn nursery(live_cells: usize) -> usize {
    32 * live_cells.min(MIN_GROWTH / 32)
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

    /// Makes the next safe point collect the heap. A sweep costs by the size of the program, so one
    /// follows only if that has changed by an eighth.
    pub fn request_heap_collection(&mut self) {
        if self.program_bytes().abs_diff(self.schedule.swept_bytes) > self.program_bytes() / 8 {
            self.schedule.garbage_bytes = 0;
        }
        self.schedule.heap_cells = 0;
        self.schedule.whole_cells = 0;
        self.schedule.bulk_cells = 0;
        self.execution.request_safe_point();
    }

    /// The collection that it is time for.
    fn due(&self) -> Option<Extent> {
        let schedule = &self.schedule;
        let always = self.flags.collect_always;
        let is_turn = |period: u64| always && (schedule.collections + 1).is_multiple_of(period);
        if self.garbage_bytes() >= schedule.garbage_bytes || self.free_bytes() == 0 || is_turn(64) {
            return Some(Extent::Everything);
        }
        let has_long_trail = self.execution.trail.len() >= schedule.trail_cells;
        let is_due = always || has_long_trail || self.heap.top() >= schedule.heap_cells;
        let is_whole = self.heap.top() >= schedule.whole_cells
            || self.old_cells() == 0 && (always || has_long_trail)
            || schedule.reprieve != Reprieve::None
            || is_turn(3);
        is_due.then_some(if is_whole { Extent::Heap } else { Extent::Young })
    }

    /// Collects if it is time to, and makes room for the heap to grow until the next time.
    pub(in crate::machine) fn tend_memory(&mut self, live_registers: usize) -> Fallible<()> {
        let is_mostly_new = std::mem::take(&mut self.schedule.bulk_cells) > self.heap.top() / 2
            && self.schedule.reprieve == Reprieve::None
            && !self.flags.collect_always;
        match self.due() {
            None => {}
            // A term that has only just been made is not garbage yet.
            Some(Extent::Young | Extent::Heap) if is_mostly_new => self.plan_whole(),
            Some(Extent::Young) if self.old_cells() == 0 => self.try_nursery(),
            Some(Extent::Young) => self.collect_young(live_registers),
            Some(extent) => self.collect_whole(live_registers, extent)?,
        }
        let wanted = (2 * self.heap.top()).min(self.schedule.heap_cells) + 2 * HEAP_MARGIN;
        self.grow_heap(wanted.saturating_sub(self.heap.top()), self.free_bytes())
    }

    fn collect_young(&mut self, live_registers: usize) {
        let young = self.heap.top() - self.old_cells();
        let trailed = self.execution.trail.len();
        let Some(live) = self.collect(live_registers, Extent::Young) else { return };
        // What was trailed only for this collection is part of its price.
        if live + (trailed - self.execution.trail.len()) <= young / 3 {
            self.plan(nursery(live).max(4 * live), true);
        } else {
            self.plan(self.heap.top() / 2, false);
        }
    }

    fn collect_whole(&mut self, live_registers: usize, extent: Extent) -> Fallible<()> {
        let Some(cells) = self.collect(live_registers, extent) else { return Ok(()) };
        self.shrink();
        let live = cells + self.root_words();
        // With less than this to spare, the machine would do little but collect.
        let least_bytes = live / 2;
        if extent == Extent::Heap && self.free_bytes() <= least_bytes {
            return self.collect_whole(live_registers, Extent::Everything);
        }
        let outcome = self.judge_memory(least_bytes);
        self.schedule.surviving_cells = self.heap.top();
        if extent == Extent::Everything {
            self.schedule.swept_bytes = self.program_bytes();
            self.schedule.garbage_bytes =
                self.garbage_bytes() + ((8 * live + self.program_bytes()) / 2).max(MIN_GARBAGE);
        }
        self.plan_whole();
        outcome
    }

    /// Plans the next collections on the footing that the whole heap is live.
    fn plan_whole(&mut self) {
        let live = self.heap.top() + self.root_words();
        let growth = GROWTHS.iter().map(|&(times, most)| (times * live).min(most));
        let growth = growth.fold(MIN_GROWTH, usize::max);
        self.schedule.whole_cells = self.heap.top() + growth.min(self.free_bytes() / 16);
        self.try_nursery();
    }

    fn try_nursery(&mut self) {
        self.plan(nursery(self.heap.top()).max(self.heap.top() / 16), true);
    }

    /// Lets the heap grow by about so many cells, which are to be the young ones if `is_nursery`.
    fn plan(&mut self, growth: usize, is_nursery: bool) {
        let growth = growth.max(4 * self.root_words()).max(MIN_NURSERY);
        let schedule = &mut self.schedule;
        // Shortly before a collection of the whole heap, one of a part would be wasted.
        let is_early = self.heap.top() + 3 * growth < schedule.whole_cells;
        schedule.heap_cells =
            if is_early { self.heap.top() + growth } else { schedule.whole_cells };
        let room = schedule.heap_cells - self.heap.top();
        schedule.trail_cells = self.execution.trail.len() + (room / 2).max(MIN_GROWTH);
        if is_nursery && is_early || self.flags.collect_always {
            self.promote();
        }
    }

    /// What every collection has to look through.
    fn root_words(&self) -> usize {
        self.execution.top() + self.execution.trail.len() + self.globals.len()
    }

    /// The memory of which only a sweep finds the garbage.
    fn garbage_bytes(&self) -> usize {
        self.atoms.bytes() + self.codes.retired_bytes + self.database.predicate_bytes()
    }

    /// The memory that a sweep looks through.
    fn program_bytes(&self) -> usize {
        self.garbage_bytes() + self.database.bytes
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
        self.schedule.whole_cells = self.schedule.whole_cells.min(3 * self.heap.top() + MIN_GROWTH);
        self.schedule.heap_cells = self.schedule.heap_cells.min(3 * self.heap.top() + MIN_GROWTH);
        self.execution.request_safe_point();
    }
}
