//! Limits on memory, inferences and time, and cancelling from another thread.

use super::Engine;
use crate::host::Deadline;
use crate::messages::Result;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Stops an engine from any thread. [`Engine::canceller`] makes one, and has an example.
#[derive(Clone, Debug)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Stops the running query, or else the next to run, with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Takes back a cancellation that no query has met yet.
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

impl Engine {
    /// Limits the calls that each query or load makes, over all its answers. A long built-in,
    /// such as a sort, counts as many. `catch/3` cannot catch the stop, and
    /// [`Query::resume`](super::Query::resume) goes on from it.
    ///
    /// ```
    /// use fourport::{Engine, ErrorKind};
    ///
    /// let mut engine = Engine::new();
    /// engine.set_inference_limit(Some(10_000));
    /// let error = engine.query("catch((repeat, fail), _, true)")?.first().unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::InferenceLimit);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn set_inference_limit(&mut self, inferences: Option<u64>) {
        self.allowance.inferences = inferences;
    }

    /// Limits the time that each query or load runs, in the same way. The time that the caller
    /// takes between answers does not count.
    ///
    /// ```
    /// use fourport::{Engine, ErrorKind};
    ///
    /// let mut engine = Engine::new();
    /// engine.set_time_limit(Some(std::time::Duration::from_millis(5)));
    /// assert_eq!(engine.query("repeat, fail")?.first().unwrap_err().kind(), ErrorKind::TimeLimit);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn set_time_limit(&mut self, time: Option<Duration>) {
        self.allowance.time = time;
    }

    /// Limits all that the engine holds: stacks, terms, clauses, atoms and captured output. The
    /// default is 1 GiB, and a program cannot raise it. Passing it throws `resource_error(memory)`,
    /// which gives the memory back and which the program may catch.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.set_memory_limit(4 << 20);
    /// let error = engine.query("length(L, 1000000)")?.first().unwrap_err();
    /// assert!(error.term().unwrap().to_string().starts_with("error(resource_error(memory)"));
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.machine.limits.memory = bytes;
        self.machine.limits.most_memory = bytes;
    }

    /// The bytes that count against the memory limit now.
    ///
    /// ```
    /// assert!(fourport::Engine::new().memory_used() < 100_000);
    /// ```
    pub fn memory_used(&self) -> usize {
        self.machine.used_bytes()
    }

    /// A handle that stops this engine, though not its clones, from another thread.
    ///
    /// ```
    /// use fourport::{Engine, ErrorKind};
    ///
    /// let mut engine = Engine::new();
    /// let canceller = engine.canceller();
    /// std::thread::spawn(move || canceller.cancel());
    /// assert_eq!(engine.query("repeat, fail")?.first().unwrap_err().kind(), ErrorKind::Cancelled);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn canceller(&self) -> Canceller {
        Canceller(self.machine.limits.cancel.clone())
    }

    pub(crate) fn renew_allowance(&mut self) {
        let now = self.machine.inferences();
        let limits = &mut self.machine.limits;
        limits.inferences = self.allowance.inferences.map(|more| now.saturating_add(more));
        self.allowance.time_left = self.allowance.time;
        self.set_deadline();
    }

    fn set_deadline(&mut self) -> Option<Deadline> {
        let time = &self.machine.host.time;
        let deadline = self.allowance.time_left.map(|left| Deadline::after(left, time));
        self.machine.limits.deadline.clone_from(&deadline);
        deadline
    }

    pub(crate) fn start_clock(&mut self) -> Result<Option<Deadline>> {
        let deadline = self.set_deadline();
        self.check_limits().map(|()| deadline)
    }

    pub(crate) fn check_limits(&self) -> Result<()> {
        self.machine.spent_limit().map_or(Ok(()), |limit| Err(limit.into()))
    }

    pub(crate) fn stop_clock(&mut self, deadline: Option<Deadline>) {
        self.allowance.time_left = deadline.map(|deadline| deadline.left());
    }
}
