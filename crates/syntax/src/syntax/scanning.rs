//! Questions about a text that its tokens answer, with no term built.

use super::lexer::{Lexer, after_comment, line_length};
use super::tokens::{Kind, Token};
use super::{Dialect, Problem, Span, SyntaxError};
use crate::term::Number;

/// Finds the end of the first clause in a text that grows, without starting over.
#[derive(Default)]
pub struct ClauseScanner {
    /// The start of a token that no further text can join to the one before it.
    settled: usize,
    /// What must come to close the open quotes or comment, and how far it was looked for.
    awaited: Option<(&'static [u8], usize)>,
}

impl ClauseScanner {
    /// Where the clause's full stop ends, or `None` while more text is needed. A full stop at the
    /// very end of the text may yet turn out to be part of a longer token.
    pub fn scan(&mut self, text: &str, dialect: Dialect) -> Option<usize> {
        if let Some((closer, searched)) = self.awaited.take() {
            let fresh = &text.as_bytes()[searched + 1 - closer.len()..];
            if !fresh.windows(closer.len()).any(|window| window == closer) {
                self.awaited = Some((closer, text.len()));
                return None;
            }
        }
        let mut lexer = Lexer::new(text, self.settled, dialect.iso);
        loop {
            let before = lexer.position;
            let Token { kind, span } = lexer.token();
            let closer: &[u8] = match kind {
                Kind::End => return Some(span.end),
                // Standard quotes close on their line, so no further text can mend this clause.
                Kind::Bad(Problem::OpenQuote) if span.end < text.len() => return Some(span.end),
                Kind::EndOfText if !text.ends_with('\n') => return None,
                Kind::Bad(Problem::OpenComment) => b"*/",
                // After a digit the quote may still become that of `0'c`.
                Kind::Bad(Problem::OpenQuote) if !dialect.iso && span.end > span.start + 16 => {
                    [b"'", b"\"", b"`"]
                        .into_iter()
                        .find(|mark| mark[0] == text.as_bytes()[span.start])?
                }
                _ => b"",
            };
            // Where a token ends depends on only a few characters after it.
            let is_followed = span.start + 16 < text.len();
            if span.start > before || is_followed || matches!(kind, Kind::Punctuation(_)) {
                self.settled = span.start;
            }
            if kind == Kind::EndOfText || !closer.is_empty() {
                self.awaited = (!closer.is_empty()).then_some((closer, text.len()));
                return None;
            }
        }
    }
}

/// Where the first clause's full stop ends, or `None` while more text is needed.
pub fn clause_end(text: &str, dialect: Dialect) -> Option<usize> {
    ClauseScanner::default().scan(text, dialect)
}

/// Whether the text holds nothing but layout and comments.
pub fn is_blank(text: &str, dialect: Dialect) -> bool {
    Lexer::new(text, 0, dialect.iso).token().kind == Kind::EndOfText
}

/// Where the text's first token starts, or else its end.
pub fn first_token(text: &str, dialect: Dialect) -> usize {
    Lexer::new(text, 0, dialect.iso).token().span.start
}

/// The comments up to the text's first full stop. A `%` at the start of the line after a `%` comment
/// goes on with that comment.
pub fn comments(text: &str, dialect: Dialect) -> Vec<Span> {
    let mut found = Vec::new();
    let mut lexer = Lexer::new(text, 0, dialect.iso);
    loop {
        let gap = lexer.position;
        let Token { kind, span } = lexer.token();
        let mut rest = &text[gap..span.start];
        while let Some(at) = rest.find(['%', '/']) {
            let start = span.start - rest.len() + at;
            rest = &rest[at..];
            if let Some(inside) = rest.strip_prefix("/*") {
                rest = after_comment(inside, dialect.iso).unwrap_or_default();
            } else {
                rest = &rest[line_length(rest)..];
                while let Some(line) = rest.strip_prefix("\n%").or(rest.strip_prefix("\r\n%")) {
                    rest = &line[line_length(line)..];
                }
            }
            found.push(Span::new(start, span.start - rest.len()));
        }
        if matches!(kind, Kind::End | Kind::EndOfText) {
            return found;
        }
    }
}

/// Each directive `:- encoding(Name).` in bytes that are not yet decoded: where the clause before
/// it ends, and the name. One in a comment or in quotes is none.
pub fn encoding_directives(bytes: &[u8]) -> Vec<(usize, String)> {
    // A letter stands in for each byte beyond ASCII, so that offsets stay the same.
    let legible = |&byte: &u8| match byte {
        b'\r' => '\n',
        0x80.. => 'a',
        _ => char::from(byte),
    };
    let text: String = bytes.iter().map(legible).collect();
    let mut found = Vec::new();
    let mut start = 0;
    let mut words = Vec::new();
    for Token { kind, span } in Lexer::new(&text, 0, false) {
        if kind == Kind::End {
            if let [":-" | "?-", "encoding", "(", name, ")"] = words[..] {
                found.push((start, str::trim_matches(name, ['\'', '"']).into()));
            }
            start = span.end;
            words.clear();
        } else if words.len() < 6 {
            words.push(span.of(&text));
        }
    }
    found
}

/// The text with each character outside quotes replaced as `char_conversion/2` asks.
pub fn convert_characters(text: &str, iso: bool, convert: impl Fn(char) -> char) -> String {
    let mut converted = String::new();
    let mut position = 0;
    for Token { kind, span } in Lexer::new(text, 0, iso) {
        if matches!(kind, Kind::Quoted(_)) || span.of(text).starts_with("0'") {
            converted.extend(text[position..span.start].chars().map(&convert));
            converted.push_str(span.of(text));
            position = span.end;
        }
    }
    converted.extend(text[position..].chars().map(convert));
    converted
}

/// The number that the text spells, after any layout and a sign, as `number_codes/2` reads it.
pub fn parse_number(text: &str, dialect: Dialect) -> Result<Number, Box<SyntaxError>> {
    let mut lexer = Lexer::new(text, 0, dialect.iso);
    let first = lexer.token();
    let sign = first.span.of(text);
    let signed = sign == "-" || sign == "+";
    let token = if signed { lexer.token() } else { first };
    let joined = dialect.iso || token.span.start <= first.span.end;
    let number =
        lexer.number(token, sign == "-").filter(|_| joined && token.span.end == text.len());
    let problem = Problem::Number;
    let span = token.span;
    let previous = first.span;
    let iso = dialect.iso;
    number.ok_or_else(|| {
        Box::new(SyntaxError { problem, span, previous, opened: None, clause: 0, iso })
    })
}
