//! Errors that teach: from a ball and the calls that led to it, to a [`Diagnostic`].
//!
//! A message is short whatever the ball holds, and marks a goal only if it is known to be at fault.

mod calls;
mod unknown;
mod wording;

use super::diagnostic::Reporter;
use super::{Diagnostic, Source};
use crate::builtins::text::text_of;
use crate::machine::Machine;
use crate::syntax::{self, Severity, Span, Text, WriteOptions, write_abridged};
use crate::term::{Atom, Cell, Fallible};
use std::sync::Arc;

/// The most bytes of a term that a message shows.
const TERM_BYTES: usize = 160;

/// A part of a loaded text.
#[derive(Clone)]
pub struct Excerpt(Arc<Text>, Span);

impl Excerpt {
    /// The place for `at(File, Start, End)`.
    fn read(machine: &Machine, term: Cell) -> Option<Excerpt> {
        let ("at", &[file, start, end]) = machine.name_of(term)? else { return None };
        let [file, start, end] = [file, start, end].map(|part| machine.expect_count(part).ok());
        let text = machine.database.file(file?.try_into().ok()?)?.text.clone();
        let span = Span::new(start?, end?);
        text.text.get(span.start..span.end)?;
        Some(Excerpt(text, span))
    }

    fn mark(self, words: syntax::Diagnostic, label: &str) -> Diagnostic {
        Diagnostic::new(words.at(self.1, label), Some(&Source::of(self.0)))
    }
}

/// A term on one short line.
fn show(machine: &Machine, term: Cell) -> String {
    let name = |cell: Cell| cell.is_variable().then(|| "_".to_owned());
    let (max_bytes, options) = (TERM_BYTES, WriteOptions::spaced(machine.flags.iso));
    let options = WriteOptions { names: Some(&name), max_depth: 10, max_bytes, ..options };
    let mut text = String::new();
    let Machine { heap, atoms, operators, .. } = machine;
    write_abridged(heap, atoms, operators, term, &options, &mut text);
    text
}

/// Explains a ball. `goal` is the query or the directive that threw it, and then
/// `machine.backtrace` is the ball's own; `directive` is the term that is being loaded.
/// `names` are those of the goal's variables that were unbound when it began.
pub fn explain(
    machine: &mut Machine,
    ball: Cell,
    goal: Option<Cell>,
    names: &[(Arc<str>, Cell)],
    directive: Option<Excerpt>,
    severity: Severity,
) -> Diagnostic {
    let top = machine.heap.top();
    let parts = wording::Parts::of(machine, ball);
    let mut calls = goal.map_or(Vec::new(), |goal| calls::leading_to(machine, &parts, goal));
    let unbound = match calls.first() {
        Some(call) => call.unbound.as_deref(),
        None => goal
            .and_then(|goal| calls::evaluated_too_soon(machine, goal))
            .and_then(|unbound| names.iter().find(|name| name.1 == unbound).map(|name| &*name.0)),
    };
    let in_clause = goal.is_none() && directive.is_some();
    let mut words = wording::describe(machine, &parts, unbound, in_clause);
    if let Some(missing) = parts.unknown {
        let is_typed = directive.is_none()
            && goal.is_some_and(|goal| machine.heap.functor(goal) == Some(missing.1));
        unknown::advise(machine, missing, is_typed, &mut words);
    }
    let formal =
        machine.heap.unpack::<2>(ball, Atom::ERROR).and_then(|ball| machine.name_of(ball[0]));
    if matches!(formal, Some(("resource_error", _)))
        && let Some(diagnosis) = machine.tracing.runaway.diagnosis()
    {
        words.message += &format!(": {}", diagnosis.cause);
        words.notes.push(diagnosis.sign);
        words.help = diagnosis.help.or(words.help);
    }
    words.severity = severity;
    machine.heap.release(top);

    let Some(first) = (!calls.is_empty()).then(|| calls.remove(0)) else {
        return match directive {
            Some(place) => place.mark(words, ""),
            None => Diagnostic::new(words, None),
        };
    };
    words.notes.extend(calls::list(&calls));
    let origin = directive.map(|Excerpt(text, span)| text.place(span.start));
    words.notes.extend(origin.map(|origin| format!("while running the directive at {origin}")));
    let label = match &first.unbound {
        Some(name) => format!("`{name}` is unbound here, in {}", first.owner),
        None if first.is_culprit => format!("called here, in {}", first.owner),
        None => format!("while running this goal of {}", first.owner),
    };
    first.place.mark(words, &label)
}

impl Reporter {
    /// Serves the requests of `library/core/messages.pl`, and passes on what the loader has noticed.
    pub fn serve(&mut self, machine: &mut Machine, request: Cell) -> Fallible<bool> {
        if !matches!(machine.name_of(request), Some(("notices" | "say" | "explain", _))) {
            return crate::term::Fault::Domain("request", request).raise();
        }
        // What the program has written so far comes first.
        _ = machine.host.streams.flush_all();
        for (words, text) in std::mem::take(&mut machine.loads.notices) {
            self.report(Diagnostic::new(words, text.map(Source::of).as_ref()));
        }
        let Some((name, &[kind, first, second, place])) = machine.name_of(request) else {
            return Ok(true);
        };
        let is_error = machine.heap.resolve(kind) == Atom::ERROR.into();
        let severity = if is_error { Severity::Error } else { Severity::Warning };
        let place = Excerpt::read(machine, place);
        if name == "explain" {
            let goal = Some(machine.heap.resolve(second)).filter(|&goal| goal != Cell::NIL);
            self.report(explain(machine, first, goal, &[], place, severity));
            return Ok(true);
        }
        let mut words = syntax::Diagnostic::new(severity, &*text_of(machine, first)?);
        words.help = Some(text_of(machine, second)?.to_string()).filter(|help| !help.is_empty());
        self.report(match place {
            Some(place) => place.mark(words, ""),
            None => Diagnostic::new(words, None),
        });
        Ok(true)
    }
}
