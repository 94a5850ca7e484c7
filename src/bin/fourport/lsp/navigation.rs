//! Definitions and references.

use super::analysis::Analysis;
use super::documents::Document;
use super::search;
use super::workspace::{Cursor, Workspace};
use anyhow::Result;
use fourport::editing::{FileIndex, Mention, Predicate, Role};
use lsp_types::{Location, ReferenceParams};
use std::collections::{BTreeMap, HashSet};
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
pub fn definition(workspace: &mut Workspace, cursor: &Cursor) -> Option<Vec<Location>> {
    if let Some(occurrences) = variable_occurrences(cursor) {
        return Some(vec![cursor.document.location(occurrences.first()?)]);
    }
    let predicate = &cursor.mention()?.predicate;
    let users = match defining_mentions(&cursor.program, predicate).is_empty() {
        true => users(workspace, cursor, predicate).ok()?,
        false => vec![(cursor.program.clone(), predicate.clone())],
    };
    let mut found: Vec<_> =
        users.iter().flat_map(|(program, own)| defining_mentions(program, own)).collect();
    found.sort_by_key(|(document, ..)| &document.identity);
    found.dedup_by_key(|(document, ..)| &document.identity);
    Some(found.into_iter().map(|(document, _, head)| document.location(&head.span)).collect())
}

/// The cursor's program, and each other that shares a file in which the predicate is named.
pub fn users(
    workspace: &mut Workspace,
    cursor: &Cursor,
    predicate: &Predicate,
) -> Result<Vec<User>> {
    let covers = |whole: &User, part: &User| whole.0.has(&part.0.root) && whole.1 == part.1;
    let mut users: Vec<User> = Vec::new();
    let mut pending = vec![(cursor.program.clone(), predicate.clone())];
    let mut searched = HashSet::new();
    while let Some(user) = pending.pop() {
        if users.iter().any(|known| covers(known, &user)) {
            continue;
        }
        let (program, own) = &user;
        for (document, _, mention) in all_mentions(program) {
            // A call of the library ties no programs together.
            let is_shared = !own.is_library() || document.identity == cursor.document.identity;
            let is_named = mention.predicate == *own && mention.role != Role::Data;
            if !(is_named && is_shared && searched.insert(document.identity.clone())) {
                continue;
            }
            for loader in search::programs_with(workspace, document)? {
                // The name may reach another definition there, or be in another module.
                let file = loader.file(&document.identity);
                let same = file.and_then(|file| file.mention_at(mention.span.start));
                pending.extend(same.map(|same| (loader.clone(), same.predicate.clone())));
            }
        }
        // By itself, a part may lack the operators that it needs.
        users.retain(|known| !covers(&user, known));
        users.push(user);
    }
    if users.iter().any(|(_, own)| !own.is_library()) {
        users.retain(|(_, own)| !own.is_library());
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
