//! Running an engine on another thread, so that the caller can give up on it.
//!
//! A limit is noticed between built-ins, and inside only some of them. One that takes an hour, such
//! as the `gcd` of two huge integers, can only be left behind with its thread.

use crate::engine::Engine;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

/// How long an engine has to return once its time is up.
const GRACE: Duration = Duration::from_millis(500);

type Job = Box<dyn FnOnce() + Send>;

#[derive(Debug)]
pub struct Supervisor {
    /// One thread serves all jobs, so that its processor time, which programs read, only grows.
    worker: Option<(Sender<Job>, JoinHandle<()>)>,
    abandon: fn(JoinHandle<()>),
}

impl Supervisor {
    /// `abandon` gets each thread that is given up.
    pub fn new(abandon: fn(JoinHandle<()>)) -> Supervisor {
        Supervisor { worker: None, abandon }
    }

    /// Runs a job on the engine. If it outlasts the engine's time limit there is no outcome, and
    /// `spare`, a clone of the engine, has taken its place.
    pub fn run<Outcome: Send + 'static>(
        &mut self,
        engine: &mut Engine,
        spare: &mut Option<Engine>,
        job: impl FnOnce(&mut Engine) -> Outcome + Send + 'static,
    ) -> Option<Outcome> {
        let Some(limit) = engine.allowance.time else { return Some(job(engine)) };
        let mut lent = std::mem::replace(engine, spare.take()?);
        let (sender, returned) = mpsc::channel();
        let (jobs, _) = self.worker.get_or_insert_with(|| {
            let (jobs, waiting) = mpsc::channel::<Job>();
            (jobs, std::thread::spawn(|| waiting.into_iter().for_each(|job| job())))
        });
        let cancel = lent.machine.limits.cancel.clone();
        _ = jobs.send(Box::new(move || {
            let outcome = job(&mut lent);
            _ = sender.send((lent, outcome));
        }));
        match returned.recv_timeout(limit.saturating_add(GRACE)) {
            Ok((lent, outcome)) => {
                *spare = Some(std::mem::replace(engine, lent));
                Some(outcome)
            }
            Err(error) => {
                let (_, thread) = self.worker.take()?;
                match error {
                    RecvTimeoutError::Timeout => (self.abandon)(thread),
                    RecvTimeoutError::Disconnected => {
                        std::panic::resume_unwind(thread.join().err()?)
                    }
                }
                engine.machine.limits.cancel = cancel;
                engine.set_input(std::io::empty());
                None
            }
        }
    }
}
