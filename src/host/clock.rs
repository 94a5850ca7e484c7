//! Time: the system's clocks, or those that an embedder supplies in their place.
//!
//! No other file reads a clock or sleeps, because in a browser the standard library panics at both.

use std::sync::Arc;
use std::time::Duration;

/// The clocks that an engine reads, and its way to sleep.
/// [`Frontend::set_time_source`](crate::Frontend::set_time_source) takes one.
pub trait TimeSource: Send + Sync {
    /// The time since 1970 began, for `get_time/1` and `call_with_time_limit/2`.
    fn now(&self) -> Duration;

    /// Waits. `sleep/1` asks for at most 20 ms at a time, so that limits hold in between.
    fn sleep(&self, time: Duration);

    /// The time since any fixed moment, for the time limit and `walltime`. It should never go back.
    fn steady(&self) -> Duration {
        self.now()
    }

    /// The time that the processor has worked, for `cputime`.
    fn processor(&self) -> Duration {
        self.steady()
    }
}

struct System;

#[cfg(any(unix, windows))]
impl TimeSource for System {
    fn now(&self) -> Duration {
        std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn sleep(&self, time: Duration) {
        std::thread::sleep(time);
    }

    fn steady(&self) -> Duration {
        static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
        START.get_or_init(std::time::Instant::now).elapsed()
    }

    /// That of the thread, so that engines on other threads do not count.
    fn processor(&self) -> Duration {
        cpu_time::ThreadTime::try_now().map_or_else(|_| self.steady(), |time| time.as_duration())
    }
}

/// Without an operating system, time stands still until the embedder supplies it.
#[cfg(not(any(unix, windows)))]
impl TimeSource for System {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn sleep(&self, _: Duration) {}
}

/// The embedder's source of time, or else the system's.
#[derive(Clone, Default)]
pub struct Time(pub Option<Arc<dyn TimeSource>>);

impl std::ops::Deref for Time {
    type Target = dyn TimeSource;

    fn deref(&self) -> &Self::Target {
        self.0.as_deref().unwrap_or(&System)
    }
}

/// A moment to come, with the clock that tells when it has.
#[derive(Clone)]
pub struct Deadline {
    time: Time,
    due: Duration,
}

impl Deadline {
    pub fn after(wait: Duration, time: &Time) -> Deadline {
        Deadline { time: time.clone(), due: time.steady().saturating_add(wait) }
    }

    /// Zero once it has passed.
    pub fn left(&self) -> Duration {
        self.due.saturating_sub(self.time.steady())
    }
}
