//! The warning for a call of an undefined predicate that `library/std/checking.pl` has found.

use super::calls::{goals, mentions};
use super::wording::{indicated, unknown_procedure};
use super::{Excerpt, owner_text, unknown};
use crate::machine::Machine;
use crate::messages::Diagnostic;
use crate::syntax::{self, Class, Span};
use crate::term::Cell;
use std::collections::VecDeque;
use std::sync::Arc;

/// There is no warning if it would only repeat a syntax error, nor with `only_slips` unless the
/// program has a predicate that was probably meant.
pub fn warning(
    machine: &mut Machine,
    rule: Cell,
    indicator: Cell,
    only_slips: bool,
    unreadable: &VecDeque<Excerpt>,
) -> Option<Diagnostic> {
    let missing = indicated(machine, indicator)?;
    let (predicate, _, clause) = machine.referenced_clause(rule)?;
    let clause = clause.clone();
    let name = machine.atoms.shared(missing.1.name());
    let is_current =
        |error: &&Excerpt| machine.loader.files.iter().any(|it| Arc::ptr_eq(&it.1.text, &error.0));
    if unreadable.iter().filter(is_current).any(|error| breaks_clause_of(error, &name))
        || only_slips && !unknown::is_slip(machine, missing.1)
    {
        return None;
    }
    let mut words = syntax::Diagnostic::warning(unknown_procedure(machine, missing));
    words.class = Class::UndefinedCall;
    unknown::advise(machine, missing, false, &mut words);
    let owner = owner_text(machine, predicate);
    let (Some(source), Some(file)) = (&clause.source, machine.loader.files.get(clause.origin.file))
    else {
        words.notes.push(format!("it is called in a clause of {owner} that was asserted"));
        return Some(Diagnostic::new(words, None));
    };

    let text = file.text.clone();
    let top = machine.heap.top();
    let body = clause.instantiate(&mut machine.heap).1;
    let goals = goals(machine, body);
    let exact = goals.iter().position(|goal| mentions(machine, goal.0, missing.1));
    machine.heap.release(top);
    let spans = exact.and_then(|index| source.goals.get(index)).into_iter();
    let mut spans = spans.chain(&source.goals).chain([&source.span]);
    let span = spans.find_map(|&span| written_name(&text.text, span, &name)).unwrap_or(source.span);

    let first_goal = source.goals.first().map_or(source.span.start, |goal| goal.start);
    let head = text.text.get(source.span.start..first_goal).unwrap_or_default();
    if head.contains("-->") && missing.1.arity() >= 2 && exact.is_some() {
        words.notes.push("outside `{}`, a grammar rule adds two arguments to each call".into());
    } else if exact.is_none() {
        words
            .notes
            .push("the count includes the arguments that are added when it is called".into());
    }
    Some(Excerpt(text, span).mark(words, &format!("called here, in {owner}")))
}

/// The first place in a span where a name stands as a whole word.
fn written_name(text: &str, span: Span, name: &str) -> Option<Span> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let inside = text.get(span.start..span.end).filter(|_| !name.is_empty())?;
    let (start, _) = inside.match_indices(name).find(|&(start, _)| {
        !inside[..start].ends_with(is_word) && !inside[start + name.len()..].starts_with(is_word)
    })?;
    Some(Span::new(span.start + start, span.start + start + name.len()))
}

/// Whether a line between the full stops around a syntax error begins with this name.
fn breaks_clause_of(Excerpt(text, span): &Excerpt, name: &str) -> bool {
    let line_start =
        text.text.get(..span.start).and_then(|it| it.rfind('\n')).map_or(0, |at| at + 1);
    let (before, after) = text.text.split_at(line_start);
    let is_open = |line: &&str| !line.trim_end().ends_with('.');
    let earlier = before.lines().rev().take(100).take_while(is_open);
    let later = after.lines().take(after.lines().take(100).take_while(is_open).count() + 1);
    earlier.chain(later).any(|line| {
        let line = line.trim_start();
        written_name(line, Span::new(0, line.len()), name).is_some_and(|found| found.start == 0)
    })
}
