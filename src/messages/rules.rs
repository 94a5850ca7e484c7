//! The warnings for rules that `teaching/rules.rs` finds suspect.

use super::calls::goals;
use super::{Diagnostic, Excerpt, owner_text};
use crate::compile::PredicateId;
use crate::database::Clause;
use crate::machine::Machine;
use crate::syntax::{self, Span};
use crate::term::Cell;

/// `index` counts the variables of the clause that `rule` refers to.
pub fn early_test(
    machine: &mut Machine,
    rule: Cell,
    test: &str,
    index: usize,
) -> Option<Diagnostic> {
    let (predicate, _, clause) = machine.referenced_clause(rule)?;
    let clause = clause.clone();
    let (head, body) = clause.instantiate(&mut machine.heap);
    let whole = machine.heap.pair(head, body);
    let variable = *machine.heap.variables(whole).get(index)?;
    let first_use = (goals(machine, body).into_iter())
        .position(|(goal, _)| machine.heap.contains(goal, |part| part == variable));

    let source = clause.source.as_deref();
    let name = source.and_then(|source| source.names.get(index)?.as_deref());
    let name = name.map_or("a variable".into(), |name| format!("`{name}`"));
    let owner = owner_text(machine, predicate);
    let words = syntax::Diagnostic::warning(format!(
        "`{test}` tests {name} before the goal that binds it, in {owner}"
    ))
    .with_help("move the test after that goal, or rename the variable if the two are unrelated");
    let span =
        source.map(|source| *first_use.and_then(|it| source.goals.get(it)).unwrap_or(&source.span));
    Some(Excerpt::mark_if_known(excerpt(machine, &clause, span), words))
}

pub fn unused_namesake(machine: &Machine, predicate: PredicateId, called: usize) -> Diagnostic {
    let unused = owner_text(machine, predicate);
    let name = unused.rsplit_once('/').map_or(&*unused, |parts| parts.0);
    let mut words = syntax::Diagnostic::warning(format!(
        "no rule calls {unused}, but rules call {name}/{called}"
    ))
    .with_help(format!(
        "correct its number of arguments, or write `:- public {unused}.` if only the host calls it"
    ));
    let first = machine.database[predicate].live_clauses().next();
    let place = first.and_then(|(_, clause)| {
        excerpt(machine, clause, clause.source.as_ref().map(|source| source.span))
    });
    // A fact without variables remembers only its line.
    if let (None, Some((_, clause))) = (&place, first)
        && let Some(file) = machine.loader.files.get(clause.origin.file)
    {
        let file = file.text.name.as_deref().unwrap_or("its text");
        words.notes.push(format!("its first clause is on line {} of {file}", clause.origin.line));
    }
    Excerpt::mark_if_known(place, words)
}

fn excerpt(machine: &Machine, clause: &Clause, span: Option<Span>) -> Option<Excerpt> {
    Some(Excerpt(machine.loader.files.get(clause.origin.file)?.text.clone(), span?))
}
