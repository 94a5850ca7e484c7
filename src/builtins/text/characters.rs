//! The classes of characters behind `char_type/2` and `code_type/2`, for all of Unicode.

use super::character_of;
use crate::machine::{Builtin, Machine, builtin};
use crate::term::{Atom, Cell, Fallible, Fault};

pub const BUILTINS: &[Builtin] = &[
    builtin("$character_type(+AsChar, +Character, +Type)", "", character_type),
    builtin("$character_range(+Type, -Low, -High)", "", character_range),
];

/// One character for one, so that `ß` stays as it is.
fn only(mut changed: impl ExactSizeIterator<Item = char>, original: char) -> char {
    if changed.len() == 1 { changed.next().unwrap_or(original) } else { original }
}

pub(super) fn upper(character: char) -> char {
    only(character.to_uppercase(), character)
}

pub(super) fn lower(character: char) -> char {
    only(character.to_lowercase(), character)
}

fn belongs(class: &str, character: char) -> Option<bool> {
    let visible = !character.is_whitespace() && !character.is_control();
    Some(match class {
        "alnum" => character.is_alphanumeric(),
        "alpha" => character.is_alphabetic(),
        "csym" | "prolog_identifier_continue" => character.is_alphanumeric() || character == '_',
        "csymf" => character.is_alphabetic() || character == '_',
        "prolog_var_start" => character.is_uppercase() || character == '_',
        "prolog_atom_start" => character.is_alphabetic() && !character.is_uppercase(),
        "prolog_symbol" => crate::syntax::is_symbol(character),
        "ascii" => character.is_ascii(),
        "white" => matches!(character, ' ' | '\t'),
        "space" => character.is_whitespace(),
        "cntrl" => character.is_control(),
        "digit" => character.is_ascii_digit(),
        "lower" => character.is_lowercase(),
        "upper" => character.is_uppercase(),
        "punct" => visible && !character.is_alphanumeric(),
        "graph" => visible,
        "print" => !character.is_control(),
        "end_of_line" => matches!(character, '\n'..='\r'),
        "newline" => character == '\n',
        "period" => matches!(character, '.' | '!' | '?'),
        "quote" => matches!(character, '\'' | '"' | '`'),
        "paren" => "()[]{}".contains(character),
        "end_of_file" => false,
        _ => return None,
    })
}

/// The one character that can stand in a relation of case to `other`.
fn counterpart(relation: &str, other: char) -> Option<char> {
    match relation {
        "to_lower" | "lower" => Some(lower(other)),
        "to_upper" | "upper" => Some(upper(other)),
        _ => None,
    }
}

fn character_type(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let term = arguments[1];
    let kind = arguments[2];
    let unknown = || Fault::Type("char_type", kind);
    let (name, parts) = machine.name_of(kind).ok_or_else(unknown)?;
    let Some(character) = character_of(machine, term) else {
        return match term.as_small() {
            Some(0xd800..0xe000) => Ok(false),
            _ if term == Cell::small(-1) || term == Atom::END_OF_FILE.into() => {
                Ok(name == "end_of_file")
            }
            _ => Fault::Type("character", term).raise(),
        };
    };
    let &[part] = parts else {
        return Ok(belongs(name, character).filter(|_| parts.is_empty()).ok_or_else(unknown)?);
    };
    let other = match name {
        "digit" | "xdigit" => {
            let weight = character.to_digit(if name == "digit" { 10 } else { 16 });
            return Ok(weight.is_some_and(|weight| machine.unify(part, Cell::small(weight.into()))));
        }
        "lower" if !character.is_lowercase() => return Ok(false),
        "upper" if !character.is_uppercase() => return Ok(false),
        "to_lower" | "lower" => upper(character),
        "to_upper" | "upper" => lower(character),
        _ => return unknown().raise(),
    };
    if let Some(given) = character_of(machine, part) {
        return Ok(given == other
            || name.starts_with("to_") && counterpart(name, given) == Some(character));
    }
    let as_char = arguments[0] == Cell::TRUE;
    let other =
        if as_char { machine.atoms.character(other).into() } else { Cell::small(other as i64) };
    Ok(machine.unify(part, other))
}

/// The codes among which all characters of a type lie.
fn character_range(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (name, parts) = machine.name_of(arguments[0]).unwrap_or_default();
    let other = parts.first().and_then(|part| character_of(machine, *part));
    let (low, high) = match (name, other.and_then(|other| counterpart(name, other))) {
        (_, Some(only)) => (only as i64, only as i64),
        ("end_of_file", _) => (-1, -1),
        ("digit", _) => ('0' as i64, '9' as i64),
        ("xdigit", _) => ('0' as i64, 'f' as i64),
        ("ascii" | "white" | "end_of_line" | "newline", _) => (0, 127),
        ("period" | "quote" | "paren", _) => (0, 127),
        _ => (0, char::MAX as i64),
    };
    Ok(machine.unify(arguments[1], Cell::small(low))
        && machine.unify(arguments[2], Cell::small(high)))
}
