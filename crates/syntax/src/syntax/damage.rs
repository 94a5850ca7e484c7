//! Bytes that were not valid in a text's encoding. They are harmless in a comment, and an error
//! anywhere else.

use super::lexer::Lexer;
use super::tokens::Kind;
use super::{Class, Diagnostic, Dialect, Problem, Span};

/// Where a source text has U+FFFD in place of invalid bytes.
#[derive(Debug, Default)]
pub struct Damage {
    /// In rising order.
    offsets: Vec<usize>,
    /// The name of each encoding that had damage, with the first offset of that.
    encodings: Vec<(usize, &'static str)>,
}

impl Damage {
    /// Adds offsets that come after all earlier ones.
    pub fn add(&mut self, encoding: &'static str, offsets: impl Iterator<Item = usize>) {
        let known = self.offsets.len();
        self.offsets.extend(offsets);
        self.encodings.extend(self.offsets.get(known).map(|&first| (first, encoding)));
    }

    /// The error for the first damage outside comments in this part of the text.
    #[inline]
    pub fn error(&self, text: &str, part: Span, dialect: Dialect) -> Option<Diagnostic> {
        let later = &self.offsets[self.offsets.partition_point(|&offset| offset < part.start)..];
        let offsets = later.iter().copied().take_while(|&offset| offset < part.end);
        let offset = first_outside_comments(text, part.start, offsets, dialect)?;
        let encoding = self.encodings.iter().rfind(|encoding| encoding.0 <= offset)?.1;
        let span = Span::new(offset, offset + char::REPLACEMENT_CHARACTER.len_utf8());
        let help = "save the file as UTF-8, or name its encoding in a first line such as \
                    `:- encoding(cp1252).` (Western) or `:- encoding(cp1251).` (Cyrillic)";
        let error = Diagnostic::error(format!("this text is not valid {encoding}"));
        Some(error.of(Class::Syntax).at(span, "").with_help(help))
    }
}

/// The first of these rising offsets that lies in a token, when the text is read from `start`.
pub fn first_outside_comments(
    text: &str,
    start: usize,
    mut offsets: impl Iterator<Item = usize>,
    dialect: Dialect,
) -> Option<usize> {
    let mut offset = offsets.next()?;
    let tokens = Lexer::new(text, start, dialect.iso);
    for token in tokens.filter(|token| token.kind != Kind::Bad(Problem::OpenComment)) {
        while offset < token.span.start {
            offset = offsets.next()?;
        }
        if offset < token.span.end {
            return Some(offset);
        }
    }
    None
}
