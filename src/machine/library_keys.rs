//! How names are found in the library's text. `build.rs` makes the index with the same functions.

use std::borrow::Cow;

/// The name at the start of a head or a signature, and what follows it.
pub fn split_name(text: &str) -> (Cow<'_, str>, &str) {
    if let Some((name, rest)) = text.strip_prefix('\'').and_then(|quoted| quoted.split_once('\'')) {
        return (
            if name.contains('\\') { name.replace("\\\\", "\\").into() } else { name.into() },
            rest,
        );
    }
    let is_word = text.starts_with(|first: char| first.is_ascii_lowercase() || first == '$');
    let ends = |byte: u8| {
        matches!(byte, b'(' | b' ' | b'\n') || is_word && matches!(byte, b'.' | b'/' | b',')
    };
    let (name, rest) = text.split_at(text.bytes().position(ends).unwrap_or(text.len()));
    (name.into(), rest)
}

/// The name that a `%!` line, a declaration or a clause is about.
pub fn defined_name(text: &str) -> Cow<'_, str> {
    let head = text.strip_prefix("%! ").or_else(|| text.strip_prefix(":- dynamic("));
    split_name(head.unwrap_or(text)).0
}

/// What the index is sorted by. Different names may have the same key.
pub fn key(name: &str) -> u16 {
    name.bytes().fold(0, |key: u16, byte| key.wrapping_mul(31).wrapping_add(byte.into()))
}
