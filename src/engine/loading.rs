//! Loading programs from texts and files.

use super::running::library_goal;
use super::{Diagnostic, Engine, Error, ErrorKind, Result, Source};
use crate::syntax;
use crate::term::Cell;
use std::path::Path;

impl Engine {
    /// Adds the clauses of a text, and runs its directives within the engine's limits.
    ///
    /// Loading goes on past a faulty clause, and then returns [`ErrorKind::Load`] with each fault.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.load(r"differ(X, Y) :- X \= Y.")?;
    /// assert!(engine.query("differ(tea, coffee)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn load(&mut self, source: impl Into<Source>) -> Result<()> {
        let source = source.into();
        self.close();
        let machine = &mut *self.machine;
        let name = machine.atom(source.name().unwrap_or_default());
        let text = machine.heap.string(source.text());
        let goal = library_goal(machine, "$load_text", &[name, text]);
        self.run_load(goal)
    }

    /// Loads a file, as [`Engine::load`] does a text. The host chose the file, so this needs no
    /// [grant](Engine::grant); files that it includes do.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.load_file("programs/queens.pl")?;
    /// assert!(engine.query("safe([2, 4, 1, 3])")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let name = path.as_ref().to_string_lossy();
        let bytes = std::fs::read(&path).map_err(|error| {
            Error::plain(ErrorKind::Io(error.kind()), format!("cannot read {name}: {error}"))
        })?;
        let decoded = syntax::decode(&bytes, None);
        let source = Source::named(&name, decoded.text);
        if let Some(warning) = decoded.warning.map(syntax::Diagnostic::warning) {
            self.services.reporter.report(Diagnostic::new(warning, Some(&source)));
        }
        self.load(source)
    }

    /// Runs a goal that loads, and gathers the errors that it reports.
    fn run_load(&mut self, goal: Cell) -> Result<()> {
        self.services.reporter.kept = Some(Default::default());
        self.open(goal, Cell::NIL);
        let outcome = self.advance();
        self.close();
        let [warnings, errors] = self.services.reporter.kept.take().unwrap_or_default();
        outcome?;
        match errors.is_empty() {
            true => Ok(()),
            false => Err(Error::new(ErrorKind::Load, [errors, warnings].concat())),
        }
    }
}
