//! The safe point: limits, memory, collection and wake-ups.
//!
//! The inner loop only counts calls and compares the heap's top with a limit. Whatever wants
//! attention sooner sets that limit to zero. Clocks and the cancel flag are read once a slice.

use super::Machine;
use super::Stop;
use super::linking::Stub;
use super::stack::STACK_MARGIN;
use crate::compile::{HEAP_MARGIN, PredicateId};
use crate::term::{Atom, Cell, Clock, Fallible, Fault};

/// How many calls run between two looks at the limits.
const SLICE: u64 = 1 << 13;
/// The least growth of the heap between two collections, in cells.
const MIN_GROWTH: usize = 1 << 18;
/// The least growth of atoms and discarded code between two sweeps, in bytes.
const MIN_LITTER: usize = 1 << 21;

#[derive(Clone)]
pub struct Meters {
    /// The count of inferences when the fuel runs out.
    fuelled_to: u64,
    /// The count at which `inference_limit_exceeded` is thrown.
    alarm: u64,
    /// The reading of the wall clock at which `time_limit_exceeded` is thrown.
    pub time_alarm: Option<f64>,
    /// The sizes that call for the next collection.
    heap_cells: usize,
    trail_cells: usize,
    litter_bytes: usize,
    collections: u64,
    /// The heap's size after the last collection.
    surviving_cells: usize,
    /// The steps that an interrupted built-in may take unwatched when it starts again.
    pub grace: usize,
    /// A bound on the cells that built-ins have walked since the clock was last read.
    pub unwatched: usize,
    pub(super) reprieve: super::memory::Reprieve,
}

impl Default for Meters {
    fn default() -> Meters {
        let (heap_cells, trail_cells) = (MIN_GROWTH, MIN_GROWTH);
        Meters {
            fuelled_to: 0,
            alarm: u64::MAX,
            time_alarm: None,
            heap_cells,
            trail_cells,
            litter_bytes: MIN_LITTER,
            collections: 0,
            surviving_cells: 0,
            grace: 0,
            unwatched: 0,
            reprieve: Default::default(),
        }
    }
}

impl Machine {
    /// How many calls the machine has made, with long built-ins counting as several.
    pub fn inferences(&self) -> u64 {
        self.meters.fuelled_to.wrapping_add_signed(-self.thread.fuel)
    }

    pub fn collections(&self) -> u64 {
        self.meters.collections
    }

    /// Sets the count of inferences at which to throw, and returns the one before.
    pub fn set_alarm(&mut self, count: u64) -> u64 {
        let previous = std::mem::replace(&mut self.meters.alarm, count);
        self.refuel();
        previous
    }

    /// Sets the moment at which to throw, and returns the one before.
    pub fn set_time_alarm(&mut self, due: Option<f64>) -> Option<f64> {
        std::mem::replace(&mut self.meters.time_alarm, due)
    }

    /// Restores the margins that the inner loop writes in without checking.
    #[inline]
    pub(super) fn restore_margins(&mut self) {
        self.heap.cells.reserve(HEAP_MARGIN);
        let most = 8 * (self.heap.cells.capacity() - HEAP_MARGIN) as u64;
        self.thread.heap_limit = self.thread.heap_limit.min(most);
        self.thread.restore_trail_margin();
    }

    /// Makes the next safe point collect the heap, atoms and code.
    pub fn request_collection(&mut self) {
        (self.meters.litter_bytes, self.thread.heap_limit) = (0, 0);
    }

    /// Starts a new slice, and sets the heap's limit.
    pub(super) fn refuel(&mut self) {
        let now = self.inferences();
        let stop = self.limits.inferences.unwrap_or(u64::MAX).min(self.meters.alarm);
        let fuel = stop.saturating_sub(now).min(SLICE);
        (self.meters.fuelled_to, self.thread.fuel) = (now + fuel, fuel as i64);
        self.meters.grace = 0;
        let pending = self.flags.collect_always || self.limits.is_cancelled() || self.has_pending();
        // A compiled loop only passes its entry, and so reaches the tracer, through a safe point.
        let pending = pending || self.flags.tracing && self.tracing.broke_in;
        self.thread.heap_limit = if pending { 0 } else { 8 * self.meters.heap_cells as u64 };
    }

    /// The safe point before entering a predicate, or else before going to the continuation.
    pub(super) fn attend(&mut self, entering: Option<PredicateId>) -> Fallible<bool> {
        if let Some(limit) = self.spent_limit() {
            self.thread.next =
                if entering.is_some() { Stub::Enter } else { Stub::Proceed }.address();
            self.thread.stop = Some(Stop::Limit(limit));
            return Ok(true);
        }
        if self.inferences() > self.meters.alarm {
            self.set_alarm(u64::MAX);
            return Fault::Ball(self.atom("inference_limit_exceeded")).raise();
        }
        if self.meters.time_alarm.take_if(|due| self.host.clock(Clock::Wall) >= *due).is_some() {
            return Fault::Ball(self.atom("time_limit_exceeded")).raise();
        }
        let mut entering = entering;
        if self.has_pending() {
            let goal = entering.map_or(Cell::TRUE, |predicate| {
                let (module, goal) = (self.database.key(predicate).0, self.current_goal(predicate));
                self.heap.compound(Atom::COLON, &[module.into(), goal])
            });
            self.wake(goal);
            entering = Some(self.thread.predicate);
        }
        self.thread.woken_from = usize::MAX;
        self.tend_memory(entering.map_or(0, |predicate| self.register_count(predicate)))?;
        // Traced frames keep their goals alive, so what may be garbage must not start a sample.
        let unswept = 8 * self.heap.top().saturating_sub(self.meters.surviving_cells);
        if self.tracing.sample_if_due(self.used_bytes() - unswept, self.limits.memory) {
            self.update_tracing();
        }
        let entry = |predicate: PredicateId| self.linkage.entries[predicate.0 as usize];
        self.thread.next = entering.map_or(self.thread.continuation, entry);
        self.refuel();
        Ok(true)
    }

    fn has_pending(&self) -> bool {
        self.has_woken() || !self.thread.cleanups.is_empty()
    }

    /// Goes to the library, to run the woken goals and due handlers and then `goal`.
    pub(super) fn wake(&mut self, goal: Cell) {
        let woken: Vec<Cell> = self.thread.woken().collect();
        self.thread.woken_from = usize::MAX;
        let pair = |variable: Cell| {
            let parts = [self.heap.cells[variable.address() + 1], variable];
            self.heap.compound(Atom::MINUS, &parts)
        };
        let woken: Vec<Cell> = woken.into_iter().map(pair).collect();
        let handlers = std::mem::take(&mut self.thread.cleanups);
        let handlers: Vec<Cell> =
            handlers.iter().map(|handler| self.heap.unflatten(handler)).collect();
        let arguments = [self.heap.list(woken), self.heap.list(handlers), goal];
        self.enter_library("$wake", &arguments);
    }

    fn tend_memory(&mut self, live_registers: usize) -> Fallible<()> {
        let littered = self.litter_bytes() >= self.meters.litter_bytes;
        let grown = self.heap.top() >= self.meters.heap_cells
            || self.thread.trail.len() >= self.meters.trail_cells;
        if littered || grown || self.flags.collect_always || self.free_bytes() == 0 {
            self.meters.collections += 1;
            let sweeps = littered
                || self.free_bytes() == 0
                || self.flags.collect_always && self.meters.collections.is_multiple_of(64);
            if self.collect(live_registers, sweeps).is_none() {
                return Ok(());
            }
            self.shrink();
            self.meters.surviving_cells = self.heap.top();
            // A collection costs what is live, so the wait for the next grows with that.
            let live = self.heap.top() + self.thread.top() + self.thread.trail.len();
            // With less than this to spare, the machine would do little but collect.
            let least_bytes = live / 2;
            if !sweeps && self.free_bytes() <= least_bytes {
                self.meters.litter_bytes = 0;
                return self.tend_memory(live_registers);
            }
            let outcome = self.judge_memory(least_bytes);
            let spare = self.free_bytes() / 8;
            self.meters.heap_cells = self.heap.top() + (2 * live).max(MIN_GROWTH).min(spare / 2);
            self.meters.trail_cells = self.thread.trail.len() + live.max(MIN_GROWTH);
            if sweeps {
                let kept = self.litter_bytes();
                self.meters.litter_bytes =
                    kept + ((8 * live + self.database.bytes + kept) / 2).max(MIN_LITTER);
            }
            outcome?;
        }
        let wanted = (2 * self.heap.top()).min(self.meters.heap_cells) + 2 * HEAP_MARGIN;
        let (more, free) = (wanted.saturating_sub(self.heap.top()), self.free_bytes());
        super::memory::grow(&mut self.heap.cells, more, free)
    }

    /// The memory of which only a sweep finds the garbage.
    fn litter_bytes(&self) -> usize {
        self.atoms.bytes() + self.linkage.retired_bytes + self.database.predicate_bytes()
    }

    /// Returns the memory of areas that are far larger than their contents.
    fn shrink(&mut self) {
        let thread = &mut self.thread;
        let stack = thread.top() + thread.top() / 4 + STACK_MARGIN + (1 << 16);
        thread.stack.truncate(stack);
        thread.stack.shrink_to(2 * stack);
        thread.trail.shrink_to(4 * (thread.trail.len() + MIN_GROWTH));
        self.heap.cells.shrink_to(4 * (self.heap.top() + thread.top() + MIN_GROWTH));
        (thread.trail_limit, thread.revisits) = (0, None);
        self.scratch.clear();
        self.scratch.shrink_to(MIN_GROWTH);
    }

    /// Shrinks after a query or a resource error has dropped what it held.
    pub(super) fn give_back(&mut self) {
        self.meters.surviving_cells = self.meters.surviving_cells.min(self.heap.top());
        self.shrink();
        self.meters.heap_cells = self.meters.heap_cells.min(3 * self.heap.top() + MIN_GROWTH);
        self.thread.heap_limit = 0;
    }
}
