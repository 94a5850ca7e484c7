//! Renaming a variable or a predicate. A rename that could change what the program means is refused.

use super::navigation::{self, Found, User, mentions_in};
use super::workspace::{Cursor, LIBRARY, Workspace};
use anyhow::{Context, Result, bail, ensure};
use fourport::editing::{Predicate, Role};
use fourport::{Term, View};
use lsp_types::{RenameParams, TextEdit, Uri, WorkspaceEdit};
use std::collections::HashMap;
use std::ops::Range;

/// How many places a warning names.
const MOST_NAMED: usize = 5;

/// Gives the edit, and a warning if the name is also written where it may or may not be meant.
pub fn rename(
    workspace: &mut Workspace,
    request: RenameParams,
) -> Result<(WorkspaceEdit, Option<String>)> {
    let cursor = workspace.cursor(request.text_document_position)?;
    let new = request.new_name.trim();
    if let Some(occurrences) = navigation::variable_occurrences(&cursor) {
        let edits = rename_variable(&cursor, &occurrences, new)?;
        return Ok((WorkspaceEdit::new([(cursor.document.uri.clone(), edits)].into()), None));
    }
    let predicate = &cursor.mention().context("there is no variable or predicate here")?.predicate;
    let users = navigation::users(workspace, &cursor, predicate)?;
    ensure!(users.iter().all(|(_, own)| !own.is_library()), "{predicate} is built in");
    let name = atom_named(new).with_context(|| {
        format!("`{new}` is no name for a predicate: start with a small letter, or use quotes")
    })?;
    let found = mentions_in(&users, |(.., it), own| it.predicate == *own && it.role != Role::Data);
    if name != *predicate.name {
        refuse_doubts(&users, &found)?;
        refuse_clashes(&users, &found, &name, predicate)?;
    }
    #[expect(clippy::mutable_key_type, reason = "the protocol's type has URIs as its keys")]
    let mut changes = HashMap::<Uri, Vec<TextEdit>>::new();
    for (document, _, mention) in found {
        changes.entry(document.uri.clone()).or_default().push(document.edit(&mention.span, new));
    }
    Ok((WorkspaceEdit::new(changes), data_warning(&users, predicate)))
}

fn rename_variable(cursor: &Cursor, found: &[&Range<usize>], new: &str) -> Result<Vec<TextEdit>> {
    let is_variable = matches!(new.parse::<Term>().as_ref().map(Term::view), Ok(View::Variable(_)))
        && new.chars().all(|it| it == '_' || !(it.is_ascii_punctuation() || it.is_whitespace()));
    ensure!(is_variable, "`{new}` is no name for a variable: start with a capital letter or `_`");
    ensure!(new != "_" || found.len() == 1, "each `_` would be a variable of its own");
    let file = cursor.file().context("the file could not be indexed")?;
    let clause = file.clause_at(found[0].start).context("the variable is in no clause")?;
    ensure!(!clause.is_broken, "mend the syntax error in this clause first");
    let name = |span: &Range<usize>| &cursor.document.text()[span.clone()];
    let is_taken =
        name(found[0]) != new && file.variables_in(clause).iter().any(|it| name(it) == new);
    ensure!(!is_taken, "this clause already has a variable {new}");
    Ok(found.iter().map(|span| cursor.document.edit(span, new)).collect())
}

/// The atom that a word or a quoted text stands for. Symbols could join those beside them.
fn atom_named(text: &str) -> Option<String> {
    let term: Term = text.parse().ok()?;
    let View::Atom(name) = term.view() else { return None };
    let is_quoted = text.starts_with('\'') && text.ends_with('\'') && !text.contains('%');
    (is_quoted || name == text && text.starts_with(char::is_alphabetic)).then(|| name.into())
}

fn place((document, _, mention): &Found) -> String {
    document.place(mention.span.start)
}

/// Refuses if some use of the predicate may have been missed, or cannot take a new name.
fn refuse_doubts(users: &[User], found: &[Found]) -> Result<()> {
    if let Some(stop) = users.iter().find_map(|(program, _)| program.stop.as_ref()) {
        bail!("not every use can be found, since {stop}");
    }
    let guessed = mentions_in(users, |(_, file, it), own| {
        it.predicate.name == own.name
            && file.clause_at(it.span.start).is_some_and(|it| it.is_broken)
    });
    if let Some(guess) = guessed.first() {
        bail!("mend the syntax error in the clause at {} first", place(guess));
    }
    if let Some(operator) = found.iter().find(|(.., it)| it.is_operator) {
        bail!("it is written as an operator at {}", place(operator));
    }
    Ok(())
}

fn refuse_clashes(users: &[User], found: &[Found], name: &str, old: &Predicate) -> Result<()> {
    let new = format!("{}/{}", Term::atom(name), old.arity);
    let is_built_in = LIBRARY.iter().any(|it| it.name == name && it.arity == old.arity);
    ensure!(!is_built_in, "{new} is built in");
    let is_operator = found.iter().any(|(_, file, _)| file.operators.contains(name));
    ensure!(!is_operator, "`{name}` is an operator");
    // A call that reaches nothing may take the name of the predicate that it was meant for.
    let is_defined =
        users.iter().any(|(program, own)| !navigation::defining_mentions(program, own).is_empty());
    let namesakes = mentions_in(users, |(.., it), _| {
        it.role != Role::Data && *it.predicate.name == *name && it.predicate.arity == old.arity
    });
    match namesakes.first().filter(|_| is_defined) {
        Some(namesake) => bail!("there is already a {new} at {}", place(namesake)),
        None => Ok(()),
    }
}

/// A term that looks like data may still be called, as in `Goal = p(X), call(Goal)`.
fn data_warning(users: &[User], old: &Predicate) -> Option<String> {
    let data = mentions_in(users, |(.., it), _| {
        it.role == Role::Data && it.predicate.name == old.name && it.predicate.arity <= old.arity
    });
    let mut places: Vec<String> = data.iter().map(place).collect();
    places.dedup();
    let more = if places.len() > MOST_NAMED { " and more" } else { "" };
    places.truncate(MOST_NAMED);
    let name = Term::atom(&old.name);
    (!places.is_empty()).then(|| {
        let places = places.join(", ");
        format!(
            "{name} was left where it is data, at {places}{more}. Change it there if it is called."
        )
    })
}
