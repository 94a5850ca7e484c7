//! The engine under which slips are errors.

use super::Engine;
use crate::messages::{Diagnostic, Error, ErrorKind, Result};
use crate::syntax::{Quotes, Severity};

impl Engine {
    /// An engine for rules that decide something, in which the slips that would quietly change a
    /// decision are errors. It differs from [`Engine::new`] in these ways:
    ///
    /// - `"text"`, `'text'`, a Rust string and the result of `split_string/4` are the same atom.
    ///   The texts `"true"`, `"false"` and `"none"` are strings, whichever built-in makes them,
    ///   and differ from those atoms.
    /// - An unbound variable converts to no `None`, and a Rust value that arithmetic would evaluate,
    ///   such as `Level::Exp(2)`, is refused.
    /// - Arithmetic evaluates a constant such as `inf` only where a rule or a query writes it.
    /// - A load changes nothing if it has an error or a warning, such as a variable that occurs
    ///   only once, or if it leaves a call of an undefined predicate. So facts, closures and
    ///   [declarations](Engine::declare) come before the rules that call them.
    /// - No text can add clauses to a closure's predicate, and no closure can hide clauses.
    /// - A [named](super::Source::named) source replaces the last of that name.
    /// - A load is refused if a rule has `\+` or `\==` on a variable that only a later goal binds,
    ///   or if no rule calls a predicate whose name rules call with another arity.
    /// - A name from Rust is refused if it looks like a slip for a known one, or would hide a
    ///   library predicate that the rules call.
    /// - Each variable of a query must be bound or read, unless its name starts with `_`.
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
        flags.strict = true;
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

    /// Refuses a program that calls an undefined predicate or has a suspect rule.
    pub(crate) fn refuse_slips(&mut self) -> Result<()> {
        if !self.strict {
            return Ok(());
        }
        let mut found = self.without_limits(Engine::undefined_calls)?;
        if let Some(first) = found.first_mut() {
            let note = "a strict engine needs its facts, closures and declarations before the \
                        rules that call them";
            first.words.notes.push(note.into());
        } else {
            found = self.without_limits(|engine| engine.early_tests(0))?;
            found.extend(self.without_limits(Engine::unused_namesakes)?);
        }
        if found.is_empty() { Ok(()) } else { Err(self.load_error(found)) }
    }
}
