//! Definitions and references.

use super::analysis::Analysis;
use super::documents::Document;
use super::search;
use super::workspace::{Cursor, Workspace};
use anyhow::Result;
use fourport::editing::{FileIndex, Mention, Predicate, Role};
use lsp_types::{Location, ReferenceParams};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

pub type Found<'program> = (&'program Arc<Document>, &'program FileIndex, &'program Mention);

/// A program, and a predicate as that program has it.
pub type User = (Rc<Analysis>, Predicate);

pub fn all_mentions(program: &Analysis) -> impl Iterator<Item = Found<'_>> {
    program
        .files()
        .flat_map(|(document, file)| file.mentions.iter().map(move |it| (document, file, it)))
}

/// The heads of a predicate's clauses, or its declarations if it has none.
pub fn defining_mentions<'program>(
    program: &'program Analysis,
    predicate: &Predicate,
) -> Vec<Found<'program>> {
    let with_role = |role| -> Vec<Found> {
        all_mentions(program)
            .filter(|(.., it)| it.role == role && it.predicate == *predicate)
            .collect()
    };
    let heads = with_role(Role::Head);
    if heads.is_empty() { with_role(Role::Declaration) } else { heads }
}

/// The occurrences in its clause of the variable at the cursor.
pub fn variable_occurrences(cursor: &Cursor) -> Option<Vec<&Range<usize>>> {
    let file = cursor.file()?;
    let name = |span: &Range<usize>| &cursor.document.text()[span.clone()];
    let variable = file.variable_at(cursor.offset)?;
    let all = file.variables_in(file.clause_at(variable.start)?);
    Some(all.iter().filter(|other| name(other) == name(variable)).collect())
}

/// A variable's first occurrence, or a predicate's first clause in each file that has one.
pub fn definition(cursor: &Cursor) -> Option<Vec<Location>> {
    if let Some(occurrences) = variable_occurrences(cursor) {
        return Some(vec![cursor.document.location(occurrences.first()?)]);
    }
    let mut found = defining_mentions(&cursor.program, &cursor.mention()?.predicate);
    found.dedup_by_key(|(document, ..)| &document.identity);
    Some(found.into_iter().map(|(document, _, head)| document.location(&head.span)).collect())
}

/// The cursor's program, and each other that loads the predicate's definition.
pub fn users(
    workspace: &mut Workspace,
    cursor: &Cursor,
    predicate: &Predicate,
) -> Result<Vec<User>> {
    let mut users = vec![(cursor.program.clone(), predicate.clone())];
    let mut definitions = defining_mentions(&cursor.program, predicate);
    definitions.dedup_by_key(|(document, ..)| &document.identity);
    for (document, _, head) in definitions {
        for program in search::programs_with(workspace, document)? {
            // A file that is no module may have been loaded into another one there.
            let file = program.file(&document.identity);
            let same = file.and_then(|file| file.mention_at(head.span.start));
            users.extend(same.map(|same| (program.clone(), same.predicate.clone())));
        }
    }
    Ok(users)
}

/// The mentions that pass a test in any of the programs, each once, by file and in order.
pub fn mentions_in(users: &[User], test: impl Fn(Found, &Predicate) -> bool) -> Vec<Found<'_>> {
    let mut distinct = BTreeMap::new();
    for (program, predicate) in users {
        for found @ (document, _, mention) in all_mentions(program) {
            if test(found, predicate) {
                distinct.entry((&document.identity, mention.span.start)).or_insert(found);
            }
        }
    }
    distinct.into_values().collect()
}

pub fn references(workspace: &mut Workspace, request: ReferenceParams) -> Result<Vec<Location>> {
    let cursor = workspace.cursor(request.text_document_position)?;
    let wants_definition = request.context.include_declaration;
    if let Some(occurrences) = variable_occurrences(&cursor) {
        let wanted = occurrences.into_iter().skip(usize::from(!wants_definition));
        return Ok(wanted.map(|span| cursor.document.location(span)).collect());
    }
    let Some(mention) = cursor.mention() else { return Ok(Vec::new()) };
    let users = users(workspace, &cursor, &mention.predicate)?;
    let found = mentions_in(&users, |(.., it), predicate| {
        it.predicate == *predicate
            && it.role != Role::Data
            && (wants_definition || it.role != Role::Head)
    });
    Ok(found.into_iter().map(|(document, _, it)| document.location(&it.span)).collect())
}
