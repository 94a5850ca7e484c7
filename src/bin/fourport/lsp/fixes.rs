//! Quick fixes: those that a diagnostic brings, and loading a file that has a missing predicate.

use super::documents::Document;
use super::workspace::{Cursor, Workspace};
use super::{diagnostics, search};
use anyhow::Result;
use fourport::editing::{ClauseKind, FileIndex, Fix, Predicate, Role};
use fourport::{Diagnostic, Term};
use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, TextEdit, WorkspaceEdit};
use std::path::Path;

/// How many files are checked to see whether they define a missing predicate.
const MOST_CANDIDATES: usize = 20;

pub fn actions(workspace: &mut Workspace, request: CodeActionParams) -> Result<Vec<CodeAction>> {
    let cursor = workspace.start_of(&request.text_document.uri)?;
    let Cursor { program, document, .. } = &cursor;
    let mut actions: Vec<CodeAction> = Vec::new();
    for found in &program.diagnostics {
        if found.file() != document.positions.source.name() {
            continue;
        }
        // A missing full stop takes no room, so a cursor anywhere on its line counts.
        let shown = diagnostics::convert(document, found);
        let asked = request.range;
        if shown.range.end.line < asked.start.line || shown.range.start.line > asked.end.line {
            continue;
        }
        for (title, edit) in edits(workspace, &cursor, found).unwrap_or_default() {
            actions.push(CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![shown.clone()]),
                edit: Some(WorkspaceEdit::new([(document.uri.clone(), vec![edit])].into())),
                ..CodeAction::default()
            });
        }
    }
    actions.dedup_by(|later, earlier| later.edit == earlier.edit);
    Ok(actions)
}

/// Each fix, with its title.
fn edits(
    workspace: &mut Workspace,
    cursor: &Cursor,
    found: &Diagnostic,
) -> Option<Vec<(String, TextEdit)>> {
    let document = &cursor.document;
    let mut span = found.span()?;
    let mut edits = Vec::new();
    let mut files = Vec::new();
    if found.code() == "undefined_call" {
        // A call that an expansion has made is not written anywhere, and has its clause's span.
        let call = cursor.file()?.mention_at(span.start).filter(|it| it.span.end >= span.end)?;
        span = call.span.clone();
        files = loading_directives(workspace, document, &call.predicate);
    }
    let old = &document.text()[span.clone()];
    let mut directives = Vec::new();
    for fix in found.fixes() {
        match fix {
            Fix::Replace(new) => {
                let title = match old {
                    "" => format!("Insert `{}`", new.trim()),
                    _ => format!("Change `{old}` to `{}`", new.trim()),
                };
                edits.push((title, document.edit(&span, new)));
            }
            Fix::Import(library) => directives.push(format!(":- use_module(library({library})).")),
            _ => {}
        }
    }
    for directive in directives.into_iter().chain(files) {
        edits.push((format!("Add `{directive}`"), insertion(document, cursor.file()?, &directive)));
    }
    Some(edits)
}

/// Puts a directive after the file's header, or else first, but for a script's `#!` line.
fn insertion(document: &Document, file: &FileIndex, directive: &str) -> TextEdit {
    let text = document.text();
    let headers = file.clauses.iter().take_while(|it| matches!(it.kind, ClauseKind::Header));
    let script = || text.starts_with("#!").then(|| text.find('\n').unwrap_or(text.len()));
    match headers.last().map(|header| header.span.end).or_else(script) {
        Some(end) => document.edit(&(end..end), &format!("{}{directive}", document.line_end)),
        None => document.edit(&(0..0), &format!("{directive}{}", document.line_end)),
    }
}

/// A directive for each other file that exports the predicate, or defines it in no module.
fn loading_directives(
    workspace: &mut Workspace,
    into: &Document,
    wanted: &Predicate,
) -> Vec<String> {
    let has_clause = |it: &Document| it.text().lines().any(|line| line.starts_with(&*wanted.name));
    let others = search::all_documents(workspace, into).unwrap_or_default().into_iter();
    let candidates = others.filter(|other| other.identity != into.identity && has_clause(other));
    let mut directive = |other: &Document| {
        let program = workspace.analysis(&other.path);
        let file = program.file(&other.identity)?;
        let (role, loader) = match file.module {
            Some(_) => (Role::Export, "use_module"),
            // It loads this file, so the two would load each other.
            None if program.has(&into.identity) => return None,
            None => (Role::Head, "ensure_loaded"),
        };
        let mut offered = file.mentions.iter().filter(|it| it.role == role).map(|it| &it.predicate);
        offered.find(|it| it.name == wanted.name && it.arity == wanted.arity)?;
        Some(format!(":- {loader}({}).", Term::atom(&relative_name(&other.path, &into.path)?)))
    };
    candidates.take(MOST_CANDIDATES).filter_map(|other| directive(&other)).collect()
}

/// How the file `from` names another.
fn relative_name(file: &Path, from: &Path) -> Option<String> {
    let directory = from.parent()?;
    let (ups, common) = directory.ancestors().enumerate().find(|it| file.starts_with(it.1))?;
    let down = file.strip_prefix(common).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    Some("../".repeat(ups) + down.strip_suffix(".pl").unwrap_or(&down))
}
