//! The kinds of token, and the classes of the characters that make them.

use super::{Problem, Span};
use unicode_width::UnicodeWidthChar;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Name,
    Variable,
    Integer(i64),
    /// An integer beyond 64 bits, whose digits follow `prefix` bytes such as `0x`.
    Big {
        radix: u32,
        prefix: u8,
    },
    Float(f64),
    /// Text in quotes of this kind.
    Quoted(u8),
    /// One of `( ) [ ] { } , |`.
    Punctuation(u8),
    /// The full stop after a clause.
    End,
    EndOfText,
    Bad(Problem),
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// White space, with the invisible characters that come along when text is pasted.
pub fn is_layout(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

/// Whether a name or a variable may go on with this character.
#[inline]
pub fn is_alphanumeric(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    character.is_alphanumeric() || character.width() == Some(0) && !is_layout(character)
}

/// Whether the character is one of those that names such as `=..` are made of.
#[inline]
pub fn is_symbol(character: char) -> bool {
    match character {
        '#' | '$' | '&' | '*' | '+' | '-' | '.' | '/' | ':' | '<'..='@' | '^' | '~' | '\\' => true,
        '\0'..='\u{a0}' => false,
        _ => !(is_alphanumeric(character) || is_layout(character) || is_curly_quote(character)),
    }
}

pub fn is_curly_quote(character: char) -> bool {
    matches!(character, '\u{2018}'..='\u{201f}')
}
