//! Tracing from Rust: a tracer for the whole engine, and the debugger's settings.

use crate::engine::Engine;
use crate::events::{Mode, Runaway, Settings, Tracer};
use crate::frontend::Frontend;
use std::any::Any;

/// What observing takes the place of, until it ends.
pub(super) struct Listener {
    settings: Settings,
    shelved: Option<Settings>,
    tracer: Option<Box<dyn Tracer>>,
}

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
    /// The program's own `trace/0`, `notrace/0` and filters do not change what it gets. It panics if `queries` sets a tracer of another type.
    ///
    /// ```
    /// use fourport::trace::Proof;
    ///
    /// let mut engine = fourport::Engine::new();
    /// engine.load("mortal(X) :- human(X).  human(socrates).")?;
    /// let (holds, proof) = engine.observe(Proof::default(), |engine| engine.query("mortal(Who)")?.succeeds());
    /// assert!(holds?);
    /// let goals: Vec<&str> = proof.steps().iter().map(|step| &*step.text).collect();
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
    pub(super) fn start_observing(&mut self, tracer: Box<dyn Tracer>) -> Listener {
        let tracing = &mut self.machine.tracing;
        let unfiltered = Settings { mode: Mode::Trace, leashed: vec![], ..Settings::default() };
        let own = tracing.program_settings().clone();
        let outer = Listener {
            settings: std::mem::replace(&mut tracing.settings, unfiltered),
            shelved: tracing.shelved.replace(own),
            tracer: tracing.tracer.replace(tracer),
        };
        self.machine.update_tracing();
        outer
    }

    pub(super) fn stop_observing<Kind: Tracer>(&mut self, outer: Listener) -> Kind {
        let tracing = &mut self.machine.tracing;
        let tracer: Option<Box<dyn Any>> =
            std::mem::replace(&mut tracing.tracer, outer.tracer).map(|tracer| tracer as _);
        tracing.shelved = outer.shelved;
        self.change_tracing(|settings| *settings = outer.settings);
        let tracer = tracer.and_then(|tracer| tracer.downcast().ok());
        *tracer.expect("the tracer is not to be replaced while it observes")
    }

    /// The recursion that ran when the last query was using up its memory, if there was one.
    pub fn runaway(&self) -> Option<&Runaway> {
        Some(&self.machine.tracing.runaway).filter(|runaway| runaway.site().is_some())
    }
}

impl Frontend<'_> {
    /// As [`Engine::observe`], for the rest of the engine's life.
    pub fn set_observer(&mut self, tracer: impl Tracer) {
        self.engine.start_observing(Box::new(tracer));
    }
}
