//! Driving the machine: opening a query, serving its requests and closing it.

use super::procedures::Lent;
use super::state::{Engine, LEAST_GARBAGE, Services};
use crate::machine::{Limit, Machine, Stop};
use crate::messages::{Error, ErrorKind, Result, explain};
use crate::syntax::Severity;
use crate::term::{Cell, Fallible, Fault};
use crate::values::{Exporter, Term, Variables};

impl Services {
    /// Answers `'$request'(Request)`. A program can send any term, so none is trusted.
    fn serve(&mut self, machine: &mut Machine, request: Cell, lent: &mut Lent) {
        let served = lent.as_mut().and_then(|serve| serve(machine, request, &mut self.causes));
        let served = served.or_else(|| self.procedures.serve(machine, request, &mut self.causes));
        let outcome = served.unwrap_or_else(|| self.reporter.serve(machine, request));
        machine.reply(outcome);
    }
}

impl Engine {
    /// Opens a query on terms that were built since [`Engine::close`].
    pub(crate) fn open(&mut self, goal: Cell, keep: Cell) {
        self.renew_allowance();
        self.machine.tracing.runaway = Default::default();
        self.machine.start(goal, keep);
        self.open = true;
    }

    /// Runs to the next answer, and tells whether there is one.
    pub(crate) fn advance(&mut self) -> Result<bool> {
        self.advance_with(&mut None)
    }

    /// [`Engine::advance`], with the closures of a scope.
    pub(crate) fn advance_with(&mut self, lent: &mut Lent) -> Result<bool> {
        let started = self.start_clock()?;
        let outcome = loop {
            break match self.machine.run() {
                Stop::Request(request) => {
                    self.services.serve(&mut self.machine, request, lent);
                    // A request may be slow, and the machine only looks up once in many calls.
                    match self.check_limits() {
                        Ok(()) => continue,
                        Err(error) => Err(error),
                    }
                }
                // A long built-in may have been the last goal, with no safe point after it.
                Stop::Answer => self
                    .check_limits()
                    .map(|()| true)
                    .inspect_err(|_| self.machine.stop(Stop::Answer)),
                Stop::Exhausted => Ok(false),
                Stop::Uncaught(ball) => Err(self.uncaught(ball)),
                Stop::Halt(status) => Err(ErrorKind::Halt(status).into()),
                Stop::Limit(limit) => Err(limit.into()),
            };
        };
        self.stop_clock(started);
        match (self.machine.host.streams.flush_all(), outcome) {
            (Err(_), Err(error)) if error.kind() == ErrorKind::Exception => Err(error),
            (Err(_), Err(error)) if error.is_limit() => Err(error),
            (flushed, outcome) => flushed.map_err(Error::from).and(outcome),
        }
    }

    /// Drops the open query, if there is one, and runs its clean-up handlers.
    pub(crate) fn close(&mut self) {
        self.close_with(&mut None);
    }

    /// [`Engine::close`], with the closures of a scope.
    pub(crate) fn close_with(&mut self, lent: &mut Lent) {
        if !std::mem::take(&mut self.open) {
            return;
        }
        self.asked = None;
        // Handlers get an allowance of their own, since the query may have spent its own.
        self.renew_allowance();
        let inferences = self.machine.inferences();
        self.machine.finish_with(|machine, request| self.services.serve(machine, request, lent));
        self.services.procedures.close_all();
        self.services.causes.clear();
        if self.machine.inferences() != inferences {
            _ = self.machine.host.streams.flush_all();
        }
        if self.garbage() > self.tidy_at {
            self.tidy();
        }
    }

    /// Collects between queries. Short ones never reach a safe point and would pile up dead atoms,
    /// and any may leave dead terms under those of the global variables.
    #[cold]
    pub(crate) fn tidy(&mut self) {
        self.renew_allowance();
        self.machine.start(Cell::TRUE, Cell::NIL);
        self.machine.request_collection();
        if self.machine.run() == Stop::Limit(Limit::Cancelled) {
            self.canceller().cancel();
        }
        self.machine.finish();
        self.tidy_at = self.garbage() + self.machine.used_bytes() / 2 + LEAST_GARBAGE;
    }

    /// The memory that may hold garbage, which clauses and indexes do not.
    fn garbage(&self) -> usize {
        let database = &self.machine.database;
        let program = database.bytes + self.machine.loader.bytes();
        self.machine.used_bytes() - program + database.predicate_bytes()
    }

    /// The error for a ball that nothing caught.
    pub(crate) fn uncaught(&mut self, ball: Cell) -> Error {
        let machine = &mut *self.machine;
        let term = Exporter::new(&machine.heap, &machine.atoms).export(ball);
        let heap = &mut machine.heap;
        let atoms = &mut machine.atoms;
        let asked = self.asked.take();
        let mut variables = Variables::default();
        let goal = asked.as_ref().map(|asked| asked.0.build(heap, atoms, &mut variables));
        let names = if asked.is_some_and(|asked| asked.1) { &[] } else { &*variables.named };
        let diagnostic = explain(machine, ball, goal, names, None, Severity::Error);
        let cause = self.services.causes.of(&term);
        Error::new(ErrorKind::Exception, vec![diagnostic]).with_term(term).with_cause(cause)
    }

    /// Runs a check that runs none of the program, so that the limits on its queries do not apply.
    pub(crate) fn without_limits<Outcome>(
        &mut self,
        check: impl FnOnce(&mut Engine) -> Outcome,
    ) -> Outcome {
        let allowance = std::mem::take(&mut self.allowance);
        let outcome = check(self);
        self.allowance = allowance;
        outcome
    }

    /// Lends a term to an action that runs no Prolog.
    pub(crate) fn with_term<Outcome>(
        &mut self,
        term: &Term,
        action: impl FnOnce(&mut Machine, Cell) -> Fallible<Outcome>,
    ) -> Result<Outcome> {
        self.with_machine(|machine, _| {
            let term = term.place(machine, &mut Variables::default())?;
            action(machine, term)
        })
    }

    /// Runs an action that runs no Prolog, and frees the terms that it builds.
    pub(crate) fn with_machine<Outcome>(
        &mut self,
        action: impl FnOnce(&mut Machine, &mut Services) -> Fallible<Outcome>,
    ) -> Result<Outcome> {
        self.close();
        let top = self.machine.heap.top();
        let outcome =
            action(&mut self.machine, &mut self.services).map_err(|it| self.error_of(*it));
        self.machine.heap.release(top);
        outcome
    }

    /// The error for a fault that arose while no Prolog ran.
    pub(super) fn error_of(&mut self, fault: Fault) -> Error {
        let ball = fault.into_ball(None, &mut self.machine.heap, &mut self.machine.atoms);
        self.machine.backtrace.clear();
        self.uncaught(ball)
    }
}
