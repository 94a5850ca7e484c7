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

/// Each comment that starts with `?-`, up to the end of its query.
fn samples(file: &FileIndex) -> Vec<(std::ops::Range<usize>, String)> {
    let text = file.source.text();
    let sample = |start: usize| {
        // Each line without its marks, and where that ends.
        let mut parts = Vec::new();
        let mut end = start;
        for line in text[start..].split_inclusive('\n').take(MOST_SAMPLE_LINES) {
            let Some(comment) = line.trim().strip_prefix('%') else { break };
            let comment = comment.trim_start_matches('%').trim_start();
            let part = match (comment.strip_prefix("?-"), parts.is_empty()) {
                (Some(first), true) => first,
                (None, false) => comment,
                _ => break,
            };
            parts.push((part, end + line.trim_end().len()));
            end += line.len();
        }
        let joined: String = parts.iter().flat_map(|(part, _)| [*part, "\n"]).collect();
        let query = file.query_in(&joined)?;
        let (last, end) = parts.get(query.matches('\n').count())?;
        let unused = last.len() - query.rsplit('\n').next()?.len();
        Some((start + text[start..].find('%')?..end - unused, query.trim().into()))
    };
    let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
    line_starts.filter_map(sample).collect()
}
