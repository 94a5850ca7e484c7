//! Tracing from Rust: a tracer for the whole engine, and the debugger's settings.

use super::Engine;
use crate::events::{Mode, Runaway, Settings, Tracer};
use std::any::Any;

/// The debugger's settings, and its tracer.
type Listener = (Settings, Option<Box<dyn Tracer>>);

impl Engine {
    /// Sends events to `tracer` whenever tracing is on, instead of printing them on standard
    /// error. A clone of the engine has no tracer.
    ///
    /// ```
    /// use fourport::trace::{Event, Mode};
    ///
    /// let (sender, lines) = std::sync::mpsc::channel();
    /// let mut engine = fourport::Engine::new();
    /// engine.set_tracer(move |event: &Event| sender.send(event.to_string()).unwrap());
    /// engine.change_tracing(|settings| settings.mode = Mode::Trace);
    /// assert!(!engine.query("N > 2")?.bind("N", 1).succeeds()?);
    /// assert_eq!(lines.try_iter().collect::<Vec<_>>(), ["Call: (1) 1>2", "Fail: (1) 1>2"]);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn set_tracer(&mut self, tracer: impl Tracer) {
        self.machine.tracing.tracer = Some(Box::new(tracer));
    }

    /// The debugger's settings.
    pub fn tracing(&self) -> &Settings {
        &self.machine.tracing.settings
    }

    /// Changes the debugger's settings. [`Engine::set_tracer`] has an example.
    pub fn change_tracing(&mut self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.machine.tracing.settings);
        self.machine.update_tracing();
    }

    /// Runs `queries` with every event going to `tracer`, whatever the settings, and gives it back.
    /// It panics if `queries` sets a tracer of another type.
    ///
    /// ```
    /// use fourport::trace::Proof;
    ///
    /// let mut engine = fourport::Engine::new();
    /// engine.load("mortal(X) :- human(X).  human(socrates).")?;
    /// let (holds, proof) = engine.observe(Proof::default(), |engine| engine.query("mortal(Who)")?.succeeds());
    /// assert!(holds?);
    /// let goals: Vec<&str> = proof.steps().iter().map(|step| &*step.goal).collect();
    /// assert_eq!(goals, ["mortal(socrates)", "human(socrates)"]);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn observe<Kind: Tracer, Outcome>(
        &mut self,
        tracer: Kind,
        queries: impl FnOnce(&mut Engine) -> Outcome,
    ) -> (Outcome, Kind) {
        let outer = self.start_observing(Box::new(tracer));
        let outcome = queries(self);
        self.close();
        (outcome, self.stop_observing(outer))
    }

    /// Sends every event to `tracer`, and gives what [`Engine::stop_observing`] is to put back.
    pub(crate) fn start_observing(&mut self, tracer: Box<dyn Tracer>) -> Listener {
        let tracing = &mut self.machine.tracing;
        let unfiltered = Settings { mode: Mode::Trace, leashed: vec![], ..Settings::default() };
        let outer =
            (std::mem::replace(&mut tracing.settings, unfiltered), tracing.tracer.replace(tracer));
        self.machine.update_tracing();
        outer
    }

    pub(crate) fn stop_observing<Kind: Tracer>(&mut self, (settings, outer): Listener) -> Kind {
        let tracer: Option<Box<dyn Any>> =
            std::mem::replace(&mut self.machine.tracing.tracer, outer).map(|tracer| tracer as _);
        self.change_tracing(|current| *current = settings);
        let tracer = tracer.and_then(|tracer| tracer.downcast().ok());
        *tracer.expect("the tracer is not to be replaced while it observes")
    }

    /// The recursion that ran when the last query was using up its memory, if there was one.
    pub fn runaway(&self) -> Option<&Runaway> {
        Some(&self.machine.tracing.runaway).filter(|runaway| runaway.site().is_some())
    }
}
