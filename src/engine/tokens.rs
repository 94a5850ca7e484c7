//! From the text that `stringify!` makes of a `prolog!` call back to Prolog.
//!
//! That text keeps which symbols touch, but not the lines, nor the space after a full stop.
//! The lines come from `line!()`, which gives the place of the outermost macro call: each
//! `name(...)` outside all brackets is made into a call `name!(...)` of the user's own tokens.

use super::{Result, Term};
use std::fmt::Write;

/// What stands for something that has no place in Prolog, so that reading it is a syntax error.
const UNREADABLE: &str = " '%' '%' '%' ";

/// A vector with the term of each `%{expression}`, in order.
///
/// Each token is paired with the one before it. Each level of brackets uses up one of the stars,
/// which keeps a deeply nested program within the compiler's limit on recursion.
#[doc(hidden)]
#[macro_export]
macro_rules! __prolog_values {
    ($($token:tt)*) => {{
        #[allow(unused_mut)]
        let mut values = ::std::vec::Vec::new();
        $crate::__prolog_scan!(values [* * * * * * * * * * * * * * * * * * * * * * * *] ; ($($token)*));
        values
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __prolog_scan {
    ($values:ident $stars:tt % {$($value:tt)*}) => { $values.push($crate::Term::of(&($($value)*))) };
    ($values:ident [* $($star:tt)*] $before:tt ($($token:tt)*)) => {
        $crate::__prolog_scan!(@pairs $values [$($star)*] [; $($token)*] [$($token)* ;])
    };
    ($values:ident $stars:tt $before:tt [$($token:tt)*]) => {
        $crate::__prolog_scan!($values $stars ; ($($token)*))
    };
    ($values:ident $stars:tt $before:tt {$($token:tt)*}) => {
        $crate::__prolog_scan!($values $stars ; ($($token)*))
    };
    (@pairs $values:ident $stars:tt [$($before:tt)*] [$($token:tt)*]) => {
        $($crate::__prolog_scan!($values $stars $before $token);)*
    };
    ($($other:tt)*) => {};
}

/// An array with the name, line and column of each `name(...)`, and `None` for other tokens.
///
/// Tokens are only passed on in whole runs, since the compiler forgets the place of one that is
/// passed on singly more than once. Nothing recurses, so a program may have any length.
#[doc(hidden)]
#[macro_export]
macro_rules! __prolog_places {
    (@wrapped $($token:tt)*) => { $crate::__prolog_places!([[;] $($token)*] [$($token)* [;]]) };
    ([$([$($left:tt)*])*] [$([$($right:tt)*])*]) => {
        [$($crate::__prolog_place!([$($left)* $($right)*] $($left)* ! $($right)*)),*]
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __prolog_here {
    ($($ignored:tt)*) => {
        (::core::line!(), ::core::column!())
    };
}

/// Keywords cannot name a macro, so they go without a place.
macro_rules! define_place {
    ($dollar:tt $($keyword:tt)*) => {
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __prolog_place {
            $(([$keyword $dollar next:tt] $dollar($dollar call:tt)*) => { ::core::option::Option::None };)*
            ([$dollar name:ident ($dollar($dollar inside:tt)*)] $dollar($dollar call:tt)*) => {{
                use $dollar crate::__prolog_here as $dollar name;
                let (line, column) = $dollar($dollar call)*;
                ::core::option::Option::Some((::core::stringify!($dollar name), line, column))
            }};
            ($dollar($dollar other:tt)*) => { ::core::option::Option::None };
        }
    };
}

define_place! {
    $ abstract as async await become box break const continue crate do dyn else enum extern false
    final fn for gen if impl in let loop macro macro_rules match mod move mut override priv pub ref
    return self Self static struct super trait true try type typeof unsafe unsized use virtual
    where while yield
}

/// The Prolog text, starting on `line`. `places` has the line and column of some of the names
/// that stand outside all brackets, in order. With the text comes the first fault of its values.
pub fn translate(
    tokens: &str,
    line: u32,
    places: &[Option<(&str, u32, u32)>],
    values: Vec<Result<Term>>,
) -> (String, Option<String>) {
    let mut values = values.into_iter();
    let mut holes = Vec::new();
    let mut text = "\n".repeat(line.saturating_sub(1) as usize);
    let mut line = line;
    let mut rest = tokens;
    let mut depth = 0_usize;
    let mut places = places.iter().flatten().peekable();
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        let mut spelling = None;
        if let Some((inside, whole)) = raw_string(rest) {
            length = whole;
            spelling = Some(inside);
            line += inside.matches('\n').count() as u32;
        } else if let Some((_, whole)) = rest.strip_prefix("#[doc = ").and_then(raw_string) {
            length = "#[doc = ]".len() + whole;
            spelling = Some("");
        } else if is_literal(rest) {
            length = quoted(rest, first, &mut text);
            spelling = Some("");
        } else if first.is_alphanumeric() || first == '_' {
            length = word(rest);
            let is_goal = depth == 0 && rest[length..].trim_start().starts_with('(');
            let place = places.next_if(|place| is_goal && place.0 == &rest[..length]);
            if let Some(&(_, row, column)) = place.filter(|place| place.1 > line) {
                text.truncate(text.trim_end_matches(' ').len());
                text.extend((line..row).map(|_| '\n').chain((1..column).map(|_| ' ')));
                line = row;
            }
        } else if let Some(whole) = interpolation(rest) {
            holes.push((text.len() + 2, &rest[..whole]));
            length = whole;
            spelling = Some(" ()");
        } else if rest.starts_with("..") {
            // In `-3..-1` the sign would join the dots.
            length = 2;
            spelling = rest.starts_with("..-").then_some(".. ");
        } else if rest.strip_prefix('/').is_some_and(|more| more.trim_start().starts_with('/')) {
            length = rest[1..].find('/').unwrap_or(0) + 2;
            spelling = Some("//");
        } else {
            match first {
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                '~' => spelling = Some("\\"),
                '\n' => spelling = Some(" "),
                // With the lines gone it would hide the rest, so it becomes a syntax error.
                '%' => spelling = Some(UNREADABLE),
                '.' if text.ends_with(crate::syntax::is_symbol) => spelling = Some(" . "),
                '.' if !rest[1..].starts_with(char::is_whitespace) => spelling = Some(". "),
                _ => {}
            }
        }
        text.push_str(spelling.unwrap_or(&rest[..length]));
        rest = rest.get(length..).unwrap_or_default();
    }
    let mut filled = String::new();
    let mut from = 0;
    let mut fault = None;
    // If one is too deep to have been evaluated, there is no telling which value is whose.
    let are_all = values.len() == holes.len();
    for (position, written) in holes {
        let literal = match values.next().filter(|_| are_all) {
            Some(value) => value.and_then(|term| term.literal()).map_err(|it| it.message().into()),
            None => Err("some value lies too deep in brackets; 20 levels are safe".to_owned()),
        };
        filled.push_str(&text[from..position]);
        match literal {
            Ok(literal) => filled.push_str(&literal),
            Err(reason) => {
                fault.get_or_insert(format!("cannot use {written}: {reason}"));
                filled.push_str(UNREADABLE);
            }
        }
        from = position;
    }
    (filled + &text[from..], fault)
}

/// The length of the `%{expression}` that the text starts with.
fn interpolation(text: &str) -> Option<usize> {
    let mut rest = text.strip_prefix('%')?.trim_start().strip_prefix('{')?;
    let mut depth = 1;
    while depth > 0 {
        let first = rest.chars().next()?;
        depth += i32::from(first == '{') - i32::from(first == '}');
        let length = match raw_string(rest) {
            Some((_, whole)) => whole,
            None if is_literal(rest) => quoted(rest, first, &mut String::new()),
            None => first.len_utf8(),
        };
        rest = rest.get(length..)?;
    }
    Some(text.len() - rest.len())
}

/// Whether a Rust string or character starts here, and not a lifetime.
fn is_literal(text: &str) -> bool {
    text.starts_with('"')
        || text.starts_with('\'') && text.chars().skip(1).take(2).any(|c| c == '\'' || c == '\\')
}

/// The length of a name or a number, with its fraction if it has one.
fn word(text: &str) -> usize {
    let end =
        |text: &str| text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let is_number = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    match text[end(text)..].strip_prefix('.') {
        Some(fraction) if is_number(text) && is_number(fraction) => end(text) + 1 + end(fraction),
        _ => end(text),
    }
}

/// The inside and the whole length of the raw string that the text starts with.
fn raw_string(text: &str) -> Option<(&str, usize)> {
    let after = text.strip_prefix('r')?;
    let hashes = &after[..after.len() - after.trim_start_matches('#').len()];
    let (inside, _) =
        after[hashes.len()..].strip_prefix('"')?.split_once(&format!("\"{hashes}"))?;
    Some((inside, inside.len() + 2 * hashes.len() + 3))
}

/// Copies a Rust literal with Prolog's escapes and on one line, and gives the length that it had.
fn quoted(literal: &str, mark: char, text: &mut String) -> usize {
    let mut rest = &literal[1..];
    text.push(mark);
    while let Some(first) = rest.chars().next().filter(|&first| first != mark) {
        let braced = rest.strip_prefix("\\u{").and_then(|more| more.split_once('}'));
        let byte = || rest.strip_prefix("\\x")?.split_at_checked(2);
        if let Some((digits, more)) =
            braced.or_else(byte).or(rest.strip_prefix("\\0").map(|more| ("0", more)))
        {
            _ = write!(text, "\\x{}\\", digits.replace('_', ""));
            rest = more;
        } else if let Some(more) = rest.strip_prefix("\\\n") {
            rest = more.trim_start();
        } else {
            let length =
                rest.chars().take(1 + usize::from(first == '\\')).map(char::len_utf8).sum();
            text.push_str(if first == '\n' { "\\n" } else { &rest[..length] });
            rest = &rest[length..];
        }
    }
    text.push(mark);
    literal.len() - rest.len() + usize::from(!rest.is_empty())
}
