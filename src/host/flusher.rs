//! Flushing an engine's streams from another thread, while it is stuck in one long built-in.

use super::Output;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// Writes out what an engine's streams hold, from any thread.
/// [`Frontend::flusher`](crate::Frontend::flusher) makes one, and has an example.
#[derive(Clone, Debug, Default)]
pub struct Flusher(Arc<Mutex<Vec<Weak<Mutex<Output>>>>>);

impl Flusher {
    /// Flushes each open stream that is not being written at this moment. Failures are ignored.
    pub fn flush(&self) {
        let outputs: Vec<_> = self.outputs().iter().filter_map(Weak::upgrade).collect();
        // The standard streams come last, since a pipe that nobody empties would hold up the rest.
        for output in outputs.iter().rev() {
            _ = output.try_lock().map(|mut output| output.flush());
        }
    }

    pub(super) fn add(&self, output: &mut Output) {
        let Some(output) = output.share() else { return };
        let mut outputs = self.outputs();
        if outputs.len() == outputs.capacity() {
            outputs.retain(|output| output.strong_count() > 0);
        }
        outputs.push(Arc::downgrade(&output));
    }

    fn outputs(&self) -> MutexGuard<'_, Vec<Weak<Mutex<Output>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
