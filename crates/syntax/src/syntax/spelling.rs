//! How single tokens are written, so that the lexer takes them back unchanged.

use super::tokens::{continues_word, is_alphanumeric, is_layout, is_solo, is_symbol};
use crate::term::Number;
use std::borrow::Cow;
use std::fmt::Write;

pub fn format_number(number: &Number, iso: bool) -> String {
    let mut text = String::new();
    append_number(number, iso, &mut text);
    text
}

/// A float has the fewest digits that read back as the same value.
pub fn append_number(number: &Number, iso: bool, text: &mut String) {
    match *number {
        Number::Integer(value) => append_integer(value, text),
        Number::Big(ref value) => _ = write!(text, "{value}"),
        Number::Float(value) if value.is_nan() => text.push_str("1.5NaN"),
        Number::Float(f64::INFINITY) => text.push_str("1.0Inf"),
        Number::Float(f64::NEG_INFINITY) => text.push_str("-1.0Inf"),
        Number::Float(value) if value == 0.0 || (1e-4..1e15).contains(&value.abs()) => {
            _ = write!(text, "{value:?}")
        }
        Number::Float(value) => {
            let short = format!("{value:e}");
            let (digits, exponent) = short.split_once('e').unwrap_or((&short, "0"));
            let fraction = if digits.contains('.') { "" } else { ".0" };
            let sign = if iso || exponent.starts_with('-') { "" } else { "+" };
            text.extend([digits, fraction, "e", sign, exponent])
        }
    }
}

/// For a few digits, `write!` takes several times as long.
#[inline]
pub fn append_integer(value: i64, text: &mut String) {
    let mut digits = [0; 20];
    let mut start = 20;
    let mut rest = value.unsigned_abs();
    while rest > 0 || start == 20 {
        start -= 1;
        digits[start] = (rest % 10) as u8;
        rest /= 10;
    }
    if value < 0 {
        text.push('-');
    }
    for digit in &digits[start..] {
        text.push(char::from(b'0' | digit & 15));
    }
}

/// The name of `'$VAR'(number)`: `A` to `Z`, then `A1` and so on.
pub fn variable_name(number: u64) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) }
}

pub fn is_variable_name(text: &str) -> bool {
    text.starts_with(|first: char| first == '_' || first.is_uppercase())
        && text.chars().all(is_alphanumeric)
}

/// The atom's text, in quotes if it needs them.
pub fn quote_atom(text: &str, iso: bool) -> Cow<'_, str> {
    let bare = match text.chars().next() {
        Some(first) if first.is_alphabetic() => {
            !first.is_uppercase() && text.chars().all(|next| continues_word(next, iso))
        }
        Some(first) if is_symbol(first) => {
            text.chars().all(is_symbol) && text != "." && !text.starts_with("/*")
        }
        // SWI-Prolog reads the later ones bare too, but quotes them.
        Some(first @ ..='\u{ff}') if is_solo(first) => !iso && text.len() == first.len_utf8(),
        _ => matches!(text, "[]" | "{}" | "!" | ";"),
    };
    if bare { text.into() } else { quote(text, '\'', iso).into() }
}

/// The soft hyphen, and the controls of joining and direction, none of which can be seen.
fn is_formatting(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
}

pub fn quote(text: &str, mark: char, iso: bool) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push(mark);
    for character in text.chars() {
        match character {
            '\\' => quoted.push_str("\\\\"),
            '\x07'..='\r' => quoted.extend(['\\', b"abtnvfr"[character as usize - 7].into()]),
            _ if character == mark => quoted.extend([if iso { mark } else { '\\' }, mark]),
            _ if character.is_control()
                || character != ' ' && is_layout(character)
                || !iso && is_formatting(character) =>
            {
                let code = character as u32;
                _ = if iso {
                    write!(quoted, "\\{code:o}\\")
                } else {
                    write!(quoted, "\\x{code:X}\\")
                };
            }
            _ => quoted.push(character),
        }
    }
    quoted.push(mark);
    quoted
}
