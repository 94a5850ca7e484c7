//! Checking a program without running it. The search itself is `library/std/checking.pl`.

use crate::Frontend;
use crate::engine::{Engine, Query, Source};
use crate::library_calls::LibraryCall;
use crate::messages::{Diagnostic, ErrorKind, Result};
use crate::values::Term;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

impl Engine {
    /// What is wrong with a text: all that loading it would report, its calls of predicates
    /// that neither it nor the engine defines, and each `\+` or `\==` on a variable that only a
    /// later goal binds. The engine does not change.
    ///
    /// Of the text's directives only declarations run, such as `op/3`, `dynamic/1`, `table/1` and
    /// `use_module/1`. So do its `:- if` conditions and expansion hooks, under the engine's limits
    /// and grants and without standard streams. An error means that one of them stopped the check.
    ///
    /// ```
    /// let found = fourport::Engine::new().check("parent(ann, bo).\n:- halt.\nkin(X) :- parnet(X, _).")?;
    /// assert_eq!(found.len(), 1);
    /// assert_eq!((found[0].code(), found[0].line()), ("undefined_call", Some(3)));
    /// assert_eq!(found[0].help(), Some("did you mean parent/2?"));
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn check(&self, source: impl Into<Source>) -> Result<Vec<Diagnostic>> {
        self.check_loads(|engine| despite_faults(engine.load(source)))
    }

    /// The calls of undefined predicates in the loaded program, of which `check/0` would warn.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.load("allowed(User) :- member_of(User, staff).")?;
    /// assert_eq!(engine.undefined_calls()?[0].message(), "unknown procedure member_of/2");
    /// engine.predicate("member_of", |user: String, group: String| user == group)?;
    /// assert!(engine.undefined_calls()?.is_empty());
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn undefined_calls(&mut self) -> Result<Vec<Diagnostic>> {
        let (outcome, found) = self
            .gathering(|engine| engine.query_library(LibraryCall::ListUndefined, [])?.succeeds());
        outcome.map(|_| found)
    }

    fn check_loads(&self, load: impl FnOnce(&mut Engine) -> Result<()>) -> Result<Vec<Diagnostic>> {
        let (outcome, found) = self.clone().check_in_place(load);
        outcome.map(|()| found)
    }

    /// A check that leaves the program loaded. It gives what it has found even if it was stopped.
    pub(crate) fn check_in_place(
        &mut self,
        load: impl FnOnce(&mut Engine) -> Result<()>,
    ) -> (Result<()>, Vec<Diagnostic>) {
        let was_strict = self.strict;
        self.prepare_to_check();
        self.set_input(io::empty());
        self.set_output(io::sink());
        self.set_error_output(io::sink());
        let generation = self.machine.database.generation;
        let (outcome, mut found) = self.gathering(|engine| {
            engine.query_library(LibraryCall::BeginChecking, [])?.succeeds()?;
            load(engine)?;
            engine.query_library(LibraryCall::EndChecking, [])?.succeeds()
        });
        let outcome = outcome.and_then(|_| {
            found.extend(self.early_tests(generation)?);
            if was_strict {
                found.extend(self.unused_namesakes()?);
            }
            Ok(())
        });
        (outcome, found)
    }

    /// Loads the files, past their faults.
    pub(crate) fn load_each(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
        paths.into_iter().try_for_each(|path| despite_faults(self.load_file(path)))
    }

    /// Calls a private predicate with these variables. The goal is built and not read, since the
    /// program may have changed the operators.
    pub(super) fn query_library<const ARITY: usize>(
        &mut self,
        call: LibraryCall,
        variables: [&str; ARITY],
    ) -> Result<Query<'_>> {
        debug_assert_eq!(call.arity(), ARITY, "{call:?}");
        let name = call.name();
        let goal = match ARITY {
            0 => Term::atom(name),
            _ => Term::compound(name, variables.map(Term::variable)),
        };
        self.query(Term::compound(":", [Term::atom("system"), goal]))
    }

    /// Runs an action, with the diagnostics that arise kept from the engine's handler.
    pub(super) fn gathering<Outcome>(
        &mut self,
        action: impl FnOnce(&mut Engine) -> Outcome,
    ) -> (Outcome, Vec<Diagnostic>) {
        let handler = self.services.reporter.handler.take();
        let found = Arc::new(Mutex::new(vec![]));
        let shared = Arc::clone(&found);
        self.on_diagnostic(move |diagnostic| {
            let mut found = shared.lock().unwrap_or_else(PoisonError::into_inner);
            if found.len() < MOST_GATHERED {
                found.push(diagnostic.clone());
            }
        });
        let outcome = action(self);
        self.close();
        self.services.reporter.handler = handler;
        (outcome, std::mem::take(&mut *found.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

/// Keeps a program that reports without end from filling the host's memory.
const MOST_GATHERED: usize = 10_000;

/// The faults of a load have been gathered already.
fn despite_faults(outcome: Result<()>) -> Result<()> {
    outcome.or_else(|error| if error.kind() == ErrorKind::Load { Ok(()) } else { Err(error) })
}

impl Frontend<'_> {
    /// As [`Engine::check`], for the files of one program.
    ///
    /// ```
    /// assert!(fourport::Engine::new().frontend().check_files(["programs/queens.pl"])?.is_empty());
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn check_files(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Vec<Diagnostic>> {
        self.engine.check_loads(|engine| engine.load_each(paths))
    }
}
