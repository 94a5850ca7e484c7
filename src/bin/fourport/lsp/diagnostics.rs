//! The diagnostics of the open files, and of the files that they load.

use super::documents::Document;
use super::workspace::Workspace;
use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams};
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

/// What the client was last told of each file, by its identity.
#[derive(Default)]
pub struct Published(BTreeMap<PathBuf, PublishDiagnosticsParams>);

pub fn convert(document: &Document, found: &fourport::Diagnostic) -> Diagnostic {
    let notes = found.notes().iter().map(|note| format!("\nnote: {note}"));
    let help = found.help().map(|help| format!("\nhelp: {help}"));
    let is_here = found.file() == document.positions.source.name();
    Diagnostic {
        range: document.range(&found.span().filter(|_| is_here).unwrap_or_default()),
        severity: Some(match found.is_error() {
            true => DiagnosticSeverity::ERROR,
            false => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(found.code().into())),
        source: Some("fourport".into()),
        message: std::iter::once(found.message().into()).chain(notes).chain(help).collect(),
        ..Diagnostic::default()
    }
}

fn stopped(message: &str) -> Diagnostic {
    Diagnostic {
        severity: Some(DiagnosticSeverity::WARNING),
        code: Some(NumberOrString::String("stopped".into())),
        source: Some("fourport".into()),
        message: message.into(),
        ..Diagnostic::default()
    }
}

fn current(workspace: &mut Workspace) -> BTreeMap<PathBuf, PublishDiagnosticsParams> {
    let mut all = BTreeMap::new();
    for program in workspace.programs() {
        // A file that two programs load gets the diagnostics of the first.
        let mut own = HashSet::new();
        for document in program.documents() {
            all.entry(document.identity.clone()).or_insert_with(|| {
                own.insert(&document.identity);
                PublishDiagnosticsParams::new(document.uri.clone(), Vec::new(), document.version)
            });
        }
        for found in &program.diagnostics {
            if let Some(document) = program.document_of(found)
                && let Some(file) = all.get_mut(&document.identity)
                && own.contains(&document.identity)
            {
                file.diagnostics.push(convert(document, found));
            }
        }
        if let Some(file) = all.get_mut(&program.root) {
            file.diagnostics.extend(program.stop.as_deref().map(stopped));
        }
    }
    all.retain(|_, file| file.version.is_some() || !file.diagnostics.is_empty());
    all
}

impl Published {
    /// Checks what has changed, and gives what the client must be told.
    pub fn update(&mut self, workspace: &mut Workspace) -> Vec<PublishDiagnosticsParams> {
        let before = std::mem::replace(&mut self.0, current(workspace));
        workspace.forget_closed();
        let is_gone = |path, old: &PublishDiagnosticsParams| {
            self.0.get(path).is_none_or(|new| new.uri != old.uri)
        };
        let gone = before.iter().filter(|&(path, old)| is_gone(path, old));
        let cleared =
            gone.map(|(_, old)| PublishDiagnosticsParams::new(old.uri.clone(), vec![], None));
        let changed = self.0.iter().filter(|&(path, new)| before.get(path) != Some(new));
        cleared.chain(changed.map(|(_, new)| new.clone())).collect()
    }
}
