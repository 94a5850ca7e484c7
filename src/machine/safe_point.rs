//! The safe point: limits, memory, collection and wake-ups.
//!
//! The inner loop only counts calls and compares the heap's top with a limit. Whatever wants
//! a safe point sooner sets that limit to zero. Clocks and the cancel flag are read once a slice.

use super::code_store::Stub;
use super::{Execution, Machine, Stop};
use crate::compile::{HEAP_MARGIN, PredicateId};
use crate::library_calls::LibraryCall;
use crate::term::{Atom, Cell, Clock, Fallible, Fault};

/// How many calls run between two looks at the limits.
const SLICE: u64 = 1 << 13;

/// The count of inferences, and the alarms that a program has set on its own goals.
///
/// The inner loop only counts `fuel` down, so the inferences so far are `fuelled_to - fuel`.
#[derive(Clone)]
pub struct Meters {
    /// What the count of inferences will be when the fuel reaches zero.
    fuelled_to: u64,
    /// The count at which `inference_limit_exceeded` is thrown.
    alarm: u64,
    /// The reading of the wall clock at which `time_limit_exceeded` is thrown.
    pub time_alarm: Option<f64>,
    /// How many steps a built-in that a limit stopped may take, when it starts again, before it
    /// looks at the limits. Without this, short slices would restart it for ever.
    pub grace: usize,
    /// At most this many cells have been walked by built-ins since the clock was last read.
    pub unwatched: usize,
    /// How often in a row native code has come back before making a call.
    pub fruitless: usize,
}

impl Default for Meters {
    fn default() -> Meters {
        Meters {
            fuelled_to: 0,
            alarm: u64::MAX,
            time_alarm: None,
            grace: 0,
            unwatched: 0,
            fruitless: 0,
        }
    }
}

impl Execution {
    /// Makes the next call or exit of a predicate a safe point: no heap is below a limit of zero.
    #[inline(always)]
    pub fn request_safe_point(&mut self) {
        self.heap_limit = 0;
    }
}

impl Machine {
    /// How many calls the machine has made, with long built-ins counting as several.
    pub fn inferences(&self) -> u64 {
        self.meters.fuelled_to.wrapping_add_signed(-self.execution.fuel)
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
        self.heap.reserve(HEAP_MARGIN);
        let most = 8 * (self.heap.capacity() - HEAP_MARGIN) as u64;
        self.execution.heap_limit = self.execution.heap_limit.min(most);
        self.execution.restore_trail_margin();
    }

    /// Starts a new slice, and sets the heap's limit.
    pub(super) fn refuel(&mut self) {
        let now = self.inferences();
        let stop = self.limits.inferences.unwrap_or(u64::MAX).min(self.meters.alarm);
        let fuel = stop.saturating_sub(now).min(SLICE);
        self.meters.fuelled_to = now + fuel;
        self.execution.fuel = fuel as i64;
        self.meters.grace = 0;
        let pending = self.flags.collect_always || self.limits.is_cancelled() || self.has_pending();
        // A compiled loop only passes its entry, and so reaches the tracer, through a safe point.
        let pending = pending || self.flags.tracing && self.tracing.broke_in;
        self.execution.heap_limit = if pending { 0 } else { 8 * self.schedule.heap_cells as u64 };
    }

    /// The safe point before entering a predicate, or else before going to the continuation.
    pub(super) fn safe_point(&mut self, entering: Option<PredicateId>) -> Fallible<bool> {
        if let Some(limit) = self.spent_limit() {
            self.execution.next =
                if entering.is_some() { Stub::Enter } else { Stub::Proceed }.address();
            self.execution.stop = Some(Stop::Limit(limit));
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
                let module = self.database.key(predicate).0;
                let goal = self.current_goal(predicate);
                self.heap.compound(Atom::COLON, &[module.into(), goal])
            });
            self.wake(goal);
            entering = Some(self.execution.predicate);
        }
        self.execution.woken_from = usize::MAX;
        self.tend_memory(entering.map_or(0, |predicate| self.register_count(predicate)))?;
        // Traced frames keep their goals alive, so what may be garbage must not start a sample.
        let unswept = 8 * self.heap.top().saturating_sub(self.schedule.surviving_cells);
        if self.tracing.sample_if_due(self.used_bytes() - unswept, self.limits.memory) {
            self.update_tracing();
        }
        let entry = |predicate: PredicateId| self.codes.entries[predicate.0 as usize];
        self.execution.next = entering.map_or(self.execution.continuation, entry);
        self.refuel();
        Ok(true)
    }

    fn has_pending(&self) -> bool {
        self.has_woken() || !self.execution.cleanups.is_empty()
    }

    /// Goes to the library, to run the woken goals and due handlers and then `goal`.
    pub(super) fn wake(&mut self, goal: Cell) {
        let woken: Vec<Cell> = self.execution.woken().collect();
        self.execution.woken_from = usize::MAX;
        let pair = |variable: Cell| {
            let parts = [self.heap[variable.address() + 1], variable];
            self.heap.compound(Atom::MINUS, &parts)
        };
        let woken: Vec<Cell> = woken.into_iter().map(pair).collect();
        let handlers = std::mem::take(&mut self.execution.cleanups);
        let handlers: Vec<Cell> =
            handlers.iter().map(|handler| self.heap.unflatten(handler)).collect();
        let goal = self.authorised(goal, Atom::SYSTEM);
        let arguments = [self.heap.list(woken), self.heap.list(handlers), goal];
        self.enter_library(LibraryCall::Wake, &arguments);
    }
}
