//! Errors that teach: from a ball and the calls that led to it, to a [`Diagnostic`].
//!
//! A ball is the term that was thrown. `wording` has the words for each class of error, `calls`
//! finds the goals of the program that led to it, and `unknown` advises on a predicate that does
//! not exist. `error` has the error type of the Rust API.
//!
//! A message stays short however large the ball is. It says "called here" of a goal only if that
//! goal itself raised the error, and not something that it called.

mod calls;
mod constraints;
mod diagnostic;
mod error;
mod failed_test;
mod host_error;
pub mod loading;
mod refusals;
mod reporter;
mod requests;
pub mod rules;
mod undefined;
mod unknown;
mod wording;

pub use error::{Error, ErrorKind, Result};
pub use host_error::{HostError, HostResult};
pub use refusals::{Refusal, Signature};

use crate::compile::PredicateId;
use crate::engine::Source;
use crate::machine::Machine;
use crate::syntax::{self, Severity, Span, Text, WriteOptions, quote_atom, write_abridged};
use crate::term::{Atom, Cell, Functor};
pub use diagnostic::Diagnostic;
pub use reporter::Reporter;
use std::sync::Arc;

/// The most bytes of a term that a message shows.
const TERM_BYTES: usize = 160;

/// A web page has no files, no shell and no options, so advice must not send its user to those.
const IN_BROWSER: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));

/// A part of a loaded text.
#[derive(Clone)]
pub struct Excerpt(Arc<Text>, Span);

impl Excerpt {
    /// The place for `at(File, Start, End)`.
    fn read(machine: &Machine, term: Cell) -> Option<Excerpt> {
        let ("at", &[file, start, end]) = machine.name_of(term)? else { return None };
        let [file, start, end] = [file, start, end].map(|part| machine.expect_count(part).ok());
        let text = machine.loader.files.get(file?.try_into().ok()?)?.text.clone();
        let span = Span::new(start?, end?);
        text.text.get(span.start..span.end)?;
        Some(Excerpt(text, span))
    }

    fn mark(self, words: syntax::Diagnostic, label: &str) -> Diagnostic {
        Diagnostic::new(words.at(self.1, label), Some(&Source::of(self.0)))
    }

    fn mark_if_known(place: Option<Excerpt>, words: syntax::Diagnostic) -> Diagnostic {
        match place {
            Some(place) => place.mark(words, ""),
            None => Diagnostic::new(words, None),
        }
    }
}

fn is_test_unit(machine: &Machine, module: Atom) -> bool {
    machine.atoms.text(module).starts_with("plunit_")
}

/// A clause's predicate as `name/arity`, or in words if the library made it of a test or a directive.
fn owner_text(machine: &Machine, predicate: PredicateId) -> String {
    let (module, functor) = machine.database.key(predicate);
    let name = machine.atoms.text(functor.name());
    let is_unit = is_test_unit(machine, module);
    match name.strip_prefix("test ").filter(|_| is_unit) {
        Some(test) => format!("test `{test}`"),
        None if name == "$directive" && is_unit => "a test's options".into(),
        None if name == "$directive" => "a directive".into(),
        None => indicator_text(machine, functor),
    }
}

/// `name/arity`, as a message writes it.
pub fn indicator_text(machine: &Machine, functor: Functor) -> String {
    let name = machine.atoms.text(functor.name());
    let short: String = name.chars().take(80).collect();
    let cut = if short.len() < name.len() { "..." } else { "" };
    format!("{}{cut}/{}", quote_atom(&short, machine.flags.iso), functor.arity())
}

/// A term on one short line.
fn show(machine: &Machine, term: Cell) -> String {
    let name = |cell: Cell| cell.is_variable().then(|| "_".to_owned());
    let max_bytes = TERM_BYTES;
    let options = WriteOptions::spaced(machine.flags.iso);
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
    let (written, names) = calls.first().map_or((goal, names.to_vec()), |it| it.written(machine));
    let mut words = constraints::describe(machine, &parts, written, &names)
        .unwrap_or_else(|| wording::describe(machine, &parts, unbound, in_clause));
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
        return Excerpt::mark_if_known(directive, words);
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
