//! Loading programs from texts and files.

use super::running::library_goal;
use super::{Engine, Error, ErrorKind, Result, Source};
use crate::builtins::loading::sources::read_granted;
use crate::database::File;
use crate::term::Cell;
use std::path::Path;

impl Engine {
    /// Adds the clauses of a text, and runs its directives within the engine's limits.
    ///
    /// Loading goes on past a faulty clause, and then returns [`ErrorKind::Load`] with up to 100
    /// faults.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.load(r"differ(X, Y) :- X \= Y.")?;
    /// assert!(engine.query("differ(tea, coffee)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn load(&mut self, source: impl Into<Source>) -> Result<()> {
        self.close();
        let file = File::new(source.into().0);
        let number = self.machine.database.add_file(file);
        self.run_load(number)
    }

    /// Loads a file, as [`Engine::load`] does a text. The host chose the file, so this needs no
    /// [grant](Engine::grant); files that it includes do. `.pl` may be left out, and loading a
    /// file again replaces its clauses.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.load_file("programs/queens.pl")?;
    /// assert!(engine.query("safe([2, 4, 1, 3])")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.close();
        let number = read_granted(&mut self.machine, path.as_ref())?;
        self.run_load(number)
    }

    /// Loads the file with this number, and gathers the errors that it reports.
    fn run_load(&mut self, file: u32) -> Result<()> {
        let goal = library_goal(&mut self.machine, "$load_file", &[Cell::count(file as usize)]);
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
