//! After a syntax error: finds the slip that most likely caused it, and where to read on.
//!
//! Layout means nothing to the reader, but it shows what the author meant: a line that is indented
//! no more than its clause's first line probably starts a new clause. So may one that an editor has
//! indented, if it cannot be a goal of the clause before it.

use super::lexer::{Lexer, line_length};
use super::tokens::{Kind, Token};
use super::{Problem, Span, SyntaxError};

/// How far to look for the end of a head. The limit keeps a text with many errors linear.
const MOST_HEAD_TOKENS: usize = 200;

/// Moves the error to its likely cause, and gives the position of the next clause.
#[cold]
pub fn recover(error: &mut SyntaxError, text: &str, iso: bool) -> usize {
    let SyntaxError { span, previous, clause, opened, .. } = *error;
    let lexer = |position| Lexer { text, position, iso };
    let starts_clause = |before: Span, token: Token, has_body: bool| {
        let gap = &text[before.end..token.span.start];
        let Some((_, indentation)) = gap.rsplit_once(['\n', '\r']) else { return false };
        if text[..clause].ends_with(indentation) {
            return true;
        }
        if !matches!(token.kind, Kind::Name | Kind::Quoted(b'\'')) {
            return false;
        }
        match after_head(lexer(token.span.start)) {
            Some(next) if is_neck(next.span.of(text)) => true,
            // Several goals after a head more likely lack the `:-` before them.
            Some(next) if matches!(next.span.of(text), "," | ";") => false,
            // Within brackets it is more likely the next argument.
            _ => !has_body && opened.is_none() && before.of(text) != ",",
        }
    };
    // The token before the last line that looks like the start of a clause, and that line.
    let mut last_break = None;
    let mut before = Span::new(clause, clause);
    let mut has_body = false;
    for token in lexer(clause).take_while(|token| token.span.start <= span.start) {
        let spelling = token.span.of(text);
        let at_fault = token.span.start >= previous.start;
        let is_comment = ["//", "#", "--"].iter().any(|marker| spelling.starts_with(marker));
        let is_first = token.span.start == clause;
        if is_comment && spelling != "-->" && is_first
            || at_fault && (spelling == "#" || spelling == "//" && before.of(text) == ",")
        {
            error.problem = Problem::ForeignComment;
            error.span = token.span;
            let line_end = token.span.start + line_length(&text[token.span.start..]);
            return if is_first { line_end } else { skip_clause(lexer(line_end)) };
        }
        if let Some(line) = first_line_of_quote(token, text)
            && (at_fault && error.problem != Problem::EndOfFile
                || line.ends_with(").")
                || line.ends_with("),"))
        {
            error.problem = Problem::OpenQuote;
            error.span = token.span;
            return skip_clause(lexer(token.span.start));
        }
        if starts_clause(before, token, has_body) {
            last_break = Some((before, token.span));
        }
        has_body |= is_neck(spelling) || spelling == "?-";
        before = token.span;
    }
    let after_previous = Span::new(previous.end, previous.end);
    match (error.problem, last_break) {
        (Problem::OperatorExpected, Some((_, line))) if line == span => {
            if error.opened.is_some() {
                error.problem = Problem::Unbalanced;
                error.span = after_previous;
            } else {
                error.problem = Problem::MissingStop;
                error.span = after_previous;
            }
            return span.start;
        }
        // A directive follows a rule that was not ended.
        (Problem::PriorityClash, _)
            if span.of(text) == ":-"
                && error.opened.is_none()
                && text[previous.end..span.start].contains(['\n', '\r'])
                && last_break.is_none_or(|(_, line)| line == span) =>
        {
            (error.problem, error.span) = (Problem::MissingStop, after_previous);
            return span.start;
        }
        (Problem::PriorityClash, Some((comma, line)))
            if is_neck(span.of(text)) && matches!(comma.of(text), "," | ";") =>
        {
            error.problem = Problem::MissingStop;
            error.span = comma;
            return line.start;
        }
        (Problem::MissingStop | Problem::EndOfFile, _) => error.span = after_previous,
        _ => {}
    }
    skip_clause(lexer(span.start))
}

fn is_neck(token: &str) -> bool {
    matches!(token, ":-" | "-->")
}

/// The token after a name and its arguments.
fn after_head(lexer: Lexer) -> Option<Token> {
    let mut depth = 0;
    lexer.skip(1).take(MOST_HEAD_TOKENS).find(|token| {
        let is_after = depth == 0 && token.kind != Kind::Punctuation(b'(');
        match token.kind {
            Kind::Punctuation(b'(') => depth += 1,
            Kind::Punctuation(b')') => depth -= 1,
            _ => {}
        }
        is_after || token.kind == Kind::End
    })
}

/// The first line of quoted text that does not close on it.
fn first_line_of_quote(token: Token, text: &str) -> Option<&str> {
    let whole = token.span.of(text);
    let line = &whole[..line_length(whole)];
    let open = token.kind == Kind::Bad(Problem::OpenQuote)
        || line.len() < whole.len() && !line.ends_with('\\') && !line.ends_with("\\c");
    (open && whole.starts_with(['\'', '"', '`'])).then_some(line)
}

/// Skips past the next full stop. In a faulty clause a quote is trusted only within its line.
fn skip_clause(mut lexer: Lexer) -> usize {
    while let Some(token) = lexer.next() {
        if let Some(line) = first_line_of_quote(token, lexer.text) {
            lexer.position = token.span.start + line.len();
            if line.split('%').chain([line]).any(|code| code.trim_end().ends_with('.')) {
                break;
            }
        } else if token.kind == Kind::End {
            break;
        }
    }
    lexer.position
}
