//! The engine under which slips are errors.

use super::{Diagnostic, Engine, Error, ErrorKind, Result};
use crate::syntax::{Quotes, Severity};

impl Engine {
    /// An engine for rules that decide something, in which the slips that would quietly change a
    /// decision are errors. It differs from [`Engine::new`] in these ways:
    ///
    /// - `"text"`, `'text'`, a Rust string and the result of `split_string/4` are the same atom.
    /// - A load changes nothing if it has an error or a warning, such as a variable that occurs
    ///   only once, or if it leaves a call of an undefined predicate. So facts, closures and
    ///   [declarations](Engine::declare) come before the rules that call them.
    /// - No text can add clauses to a closure's predicate, and no closure can hide clauses.
    /// - A [named](super::Source::named) source replaces the last of that name.
    /// - [`Query::succeeds`](super::Query::succeeds) refuses a variable that was not bound.
    ///
    /// [`Engine::check`] gives any engine the same findings about a text, as a list.
    ///
    /// ```
    /// use fourport::{Engine, prolog};
    ///
    /// let mut engine = Engine::strict();
    /// engine.load(prolog! { banned("eve@x.org"). allow(User) :- ~+ banned(User). })?;
    /// assert!(!engine.query("allow(User)")?.bind("User", "eve@x.org").succeeds()?);
    /// assert!(engine.query("allow(User)")?.succeeds().is_err());
    /// assert!(engine.load("may(User) :- allow(Usr).").is_err());
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn strict() -> Engine {
        let mut engine = Engine { strict: true, ..Engine::new() };
        let flags = &mut engine.machine.flags;
        flags.double_quotes = Quotes::Atom;
        flags.strings_are_atoms = true;
        engine
    }

    /// Makes a clone that checks a text report what a strict engine would refuse, and load on.
    pub(crate) fn prepare_to_check(&mut self) {
        self.strict = false;
        self.machine.host.shell = false;
        for procedure in self.services.procedures.defined.iter() {
            let predicate = procedure.predicate(&mut self.machine);
            self.machine.database[predicate].sealed = true;
        }
    }

    /// The error of a load with these findings, all of which are errors to a strict engine.
    pub(crate) fn load_error(&self, mut findings: Vec<Diagnostic>) -> Error {
        for finding in findings.iter_mut().filter(|_| self.strict) {
            finding.words.severity = Severity::Error;
        }
        Error::new(ErrorKind::Load, findings)
    }

    pub(crate) fn refuse_undefined_calls(&mut self) -> Result<()> {
        if !self.strict {
            return Ok(());
        }
        // The search runs none of the program, so the limits on its queries do not apply.
        let allowance = std::mem::take(&mut self.allowance);
        let found = self.undefined_calls();
        self.allowance = allowance;
        let mut found = found?;
        let Some(first) = found.first_mut() else { return Ok(()) };
        let note = "a strict engine needs its facts, closures and declarations before the rules \
                    that call them";
        first.words.notes.push(note.into());
        Err(self.load_error(found))
    }
}
