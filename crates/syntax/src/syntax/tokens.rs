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

/// Whether a name or a variable may go on with this character in either dialect.
#[inline]
pub fn is_alphanumeric(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    character.is_alphanumeric() || character.width() == Some(0) && !is_layout(character)
}

/// Whether the character is a name by itself outside ISO, and no part of a longer one. Such are
/// the numerals that are not digits, as `½` and `²`, and invisible marks, as the soft hyphen.
#[inline]
pub fn is_solo(character: char) -> bool {
    !character.is_ascii()
        && !unicode_ident::is_xid_continue(character)
        && !character.is_alphabetic()
        && is_alphanumeric(character)
}

/// Whether a name or a variable goes on with this character in this dialect.
#[inline]
pub fn continues_word(character: char, iso: bool) -> bool {
    is_alphanumeric(character) && (iso || !is_solo(character))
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
