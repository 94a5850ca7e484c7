//! What the tokens of a clause tell, even if it has a syntax error.

use super::model::{ClauseKind, FileIndex, Mention, Predicate, Role};
use crate::syntax::{Lexer, TokenKind};
use std::ops::Range;
use std::sync::Arc;

pub fn note_variables(file: &mut FileIndex, clause: Range<usize>) {
    let text = &file.source.text()[..clause.end];
    let tokens = Lexer::new(text, clause.start, file.dialect.iso);
    let variables = tokens.filter(|it| it.kind == TokenKind::Variable && it.span.of(text) != "_");
    file.variables.extend(variables.map(|token| token.span.start..token.span.end));
}

/// Adds the mentions in a clause that cannot be read. Its first name is taken for the head. Each
/// other name is taken for a call, unless it is an atom among the arguments of another.
pub fn guess(file: &mut FileIndex, clause: Range<usize>, module: &Arc<str>) -> ClauseKind {
    let text = &file.source.text()[..clause.end];
    let mut lexer = Lexer::new(text, clause.start, file.dialect.iso);
    let mut found: Vec<Mention> = Vec::new();
    // For each open bracket, the mention whose arguments it holds.
    let mut open: Vec<Option<usize>> = Vec::new();
    let mut outermost = Vec::new();
    let mut is_grammar = false;
    while let Some(token) = lexer.next() {
        let written = token.span.of(text);
        let name = match token.kind {
            TokenKind::Name if written.starts_with(char::is_alphabetic) => written.into(),
            TokenKind::Quoted(b'\'') => lexer.unquote(token.span),
            _ => {
                match (written, open.last()) {
                    ("(" | "[" | "{", _) => open.push(None),
                    (")" | "]" | "}", _) => _ = open.pop(),
                    (",", Some(&Some(owner))) => found[owner].predicate.arity += 1,
                    ("-->", _) => is_grammar = true,
                    _ => {}
                }
                continue;
            }
        };
        let has_arguments = lexer.at_arguments();
        let role = match token.span.start == clause.start {
            true => Role::Head,
            false if has_arguments || open.is_empty() => Role::Call,
            false => Role::Data,
        };
        if open.is_empty() {
            outermost.push(found.len());
        }
        if has_arguments {
            lexer.next();
            open.push(Some(found.len()));
        }
        let arity = usize::from(has_arguments);
        let predicate = Predicate { module: module.clone(), name: name.into(), arity };
        let span = token.span.start..token.span.end;
        found.push(Mention { span, predicate, role, is_operator: false });
    }
    if is_grammar {
        outermost.into_iter().for_each(|index| found[index].predicate.arity += 2);
    }
    let head = found.first().filter(|first| first.role == Role::Head).cloned();
    file.mentions.extend(found);
    head.map_or(ClauseKind::Directive, |Mention { predicate, span, .. }| ClauseKind::Definition {
        predicate,
        name: span,
        is_grammar,
    })
}
