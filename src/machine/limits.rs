//! The limits on a run, and how they reach into built-ins that take long.
//!
//! Limits are looked at in the safe point, at least once a slice of calls. A built-in may take as
//! long as many slices, so it brings the next look forward. One that can take longer than that
//! looks for itself, gives up with `Fault::Interrupted`, and is started again on resuming.

use super::code_store::Address;
use super::{Machine, Stop};
use crate::host::Deadline;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How many steps of a long built-in count as one inference.
const STEPS_PER_INFERENCE: usize = 16;
/// Walking this many cells takes some milliseconds.
const CELLS_BETWEEN_LOOKS: usize = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Inferences,
    Time,
    Cancelled,
    /// Standard input has no text yet.
    Input,
}

/// They may be changed whenever the machine is not running.
#[derive(Clone)]
pub struct Limits {
    /// In bytes, for everything the engine holds. Passing it is a catchable resource error.
    pub memory: usize,
    /// How high a program may set the memory limit through its flag.
    pub most_memory: usize,
    /// The value of [`Machine::inferences`] at which to stop.
    pub inferences: Option<u64>,
    pub deadline: Option<Deadline>,
    /// Set from anywhere to stop the machine, which clears it again.
    pub cancel: Arc<AtomicBool>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            memory: 1 << 30,
            most_memory: 1 << 30,
            inferences: None,
            deadline: None,
            cancel: Arc::default(),
        }
    }
}

impl Limits {
    #[inline]
    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    fn passed(&self, inferences: u64) -> Option<Limit> {
        if self.inferences.is_some_and(|limit| inferences > limit) {
            return Some(Limit::Inferences);
        }
        self.deadline.as_ref().filter(|deadline| deadline.left().is_zero()).map(|_| Limit::Time)
    }
}

/// What a long built-in needs to know of the limits.
pub struct Watch<'machine> {
    pub(super) limits: &'machine Limits,
    pub(super) inferences: u64,
    pub(super) grace: usize,
}

impl Watch<'_> {
    /// Whether to give up, having taken this many steps.
    pub fn must_stop(&self, steps: usize) -> bool {
        let inferences = self.inferences.saturating_add((steps / STEPS_PER_INFERENCE) as u64);
        self.limits.is_cancelled() || steps > self.grace && self.limits.passed(inferences).is_some()
    }
}

impl Machine {
    /// Counts the steps of a long built-in against the limits.
    #[inline]
    pub fn work(&mut self, steps: usize) {
        self.execution.fuel -= ((steps / STEPS_PER_INFERENCE) as u64).min(1 << 40) as i64;
    }

    pub fn watch(&self) -> Watch<'_> {
        Watch { limits: &self.limits, inferences: self.inferences(), grace: self.meters.grace }
    }

    /// The limit that forbids running on, if any. A request to cancel is taken.
    pub fn spent_limit(&self) -> Option<Limit> {
        if self.limits.is_cancelled() && self.limits.cancel.swap(false, Ordering::Relaxed) {
            return Some(Limit::Cancelled);
        }
        self.limits.passed(self.inferences())
    }

    /// Comes before work that may walk the whole heap.
    #[inline(always)]
    pub(super) fn expect_delay(&mut self) {
        self.meters.unwatched = self.meters.unwatched.wrapping_add(self.heap.top());
        if self.meters.unwatched > CELLS_BETWEEN_LOOKS || self.limits.is_cancelled() {
            self.meters.unwatched = 0;
            if self.limits.deadline.is_some()
                || self.meters.time_alarm.is_some()
                || self.limits.is_cancelled()
            {
                self.execution.request_safe_point();
            }
        }
    }

    /// Stops at the instruction whose built-in gave up. Each new start may run twice as far as the
    /// last, so resuming again and again does finish.
    #[cold]
    pub(super) fn stop_before(&mut self, instruction: Address, steps: usize) {
        self.work(steps);
        self.meters.grace = steps.saturating_mul(2);
        self.execution.next = instruction;
        let starved = std::mem::take(&mut self.host.streams.starved).then_some(Limit::Input);
        self.execution.stop = starved.or_else(|| self.spent_limit()).map(Stop::Limit);
    }
}
