//! What a file holds: its outline, and the queries and tests that an editor can offer to run.

use super::workspace::Cursor;
use fourport::editing::{Clause, ClauseKind, FileIndex, Predicate};
use fourport::{Term, View};
use lsp_types::{DocumentSymbol, Range, SymbolKind};
use serde::Serialize;

/// How many lines a sample query may have.
const MOST_SAMPLE_LINES: usize = 9;

/// An item of the answer to `fourport/runnables`.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Runnable {
    Query { query: String, range: Range },
    Test { unit: String, name: String, range: Range },
}

fn predicate_of(clause: &Clause) -> Option<&Predicate> {
    match &clause.kind {
        ClauseKind::Definition { predicate, .. } => Some(predicate),
        _ => None,
    }
}

/// One symbol for each test, and for each run of clauses of one predicate.
pub fn symbols(cursor: &Cursor) -> Option<Vec<DocumentSymbol>> {
    let document = &cursor.document;
    let runs = cursor.file()?.clauses.chunk_by(|earlier, later| {
        predicate_of(earlier).is_some() && predicate_of(earlier) == predicate_of(later)
    });
    let symbol = |run: &[Clause]| {
        let (name, detail, kind, span) = match &run[0].kind {
            ClauseKind::Definition { predicate, name, is_grammar: true } => {
                let title = format!("{}//{}", Term::atom(&predicate.name), predicate.arity - 2);
                (title, None, SymbolKind::FUNCTION, name)
            }
            ClauseKind::Definition { predicate, name, .. } => {
                (predicate.to_string(), None, SymbolKind::FUNCTION, name)
            }
            ClauseKind::Test { unit, name } => {
                let title = format!("test({})", &document.text()[name.clone()]);
                (title, Some(unit.to_string()), SymbolKind::METHOD, name)
            }
            _ => return None,
        };
        #[expect(deprecated, reason = "the type has no constructor that leaves the field out")]
        Some(DocumentSymbol {
            name,
            detail,
            kind,
            tags: None,
            deprecated: None,
            range: document.range(&(run[0].span.start..run[run.len() - 1].span.end)),
            selection_range: document.range(span),
            children: None,
        })
    };
    Some(runs.filter_map(symbol).collect())
}

/// The sample queries, and then the tests.
pub fn runnables(cursor: &Cursor) -> Option<Vec<Runnable>> {
    let document = &cursor.document;
    let file = cursor.file()?;
    let queries = samples(file).into_iter();
    let queries =
        queries.map(|(span, query)| Runnable::Query { query, range: document.range(&span) });
    let tests = file.clauses.iter().filter_map(|clause| {
        let ClauseKind::Test { unit, name } = &clause.kind else { return None };
        let written = &document.text()[name.clone()];
        // As `--test` reports it.
        let name = match written.parse::<Term>().as_ref().map(Term::view) {
            Ok(View::Atom(text) | View::String(text)) => text.into(),
            _ => written.into(),
        };
        Some(Runnable::Test { unit: unit.to_string(), name, range: document.range(&clause.span) })
    });
    Some(queries.chain(tests).collect())
}

/// Each comment that starts with `?-`, up to the line that ends in a full stop.
fn samples(file: &FileIndex) -> Vec<(std::ops::Range<usize>, String)> {
    let text = file.source.text();
    let comment = |line| str::strip_prefix(line, '%').map(str::trim);
    let mut found = Vec::new();
    let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
    for start in line_starts {
        let mut query = String::new();
        let mut end = start;
        for line in text[start..].split_inclusive('\n').take(MOST_SAMPLE_LINES) {
            let part = match query.is_empty() {
                true => comment(line).and_then(|it| it.strip_prefix("?-")),
                false => comment(line),
            };
            let Some(part) = part else { break };
            query = query + part + "\n";
            if part.ends_with('.') {
                found.push((start..end + line.trim_end().len(), query.trim().into()));
                break;
            }
            end += line.len();
        }
    }
    found
}
