//! The classes of characters behind `char_type/2` and `code_type/2`, for all of Unicode.

use super::{character_of, character_of_code};
use crate::machine::{Builtin, Machine, builtin};
use crate::term::{Atom, Cell, Fallible, Fault};

pub const BUILTINS: &[Builtin] = &[
    builtin("$character_type(+AsChar, +Character, +Type)", "", character_type),
    builtin("$character_range(+Type, -Low, -High)", "", character_range),
    builtin("$first_of_class(+Type, +Low, +High, -Code)", "", first_of_class),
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

fn is_visible(character: char) -> bool {
    !character.is_whitespace() && !character.is_control()
}

#[inline]
fn test_of(class: &str) -> Option<fn(char) -> bool> {
    Some(match class {
        "alnum" => char::is_alphanumeric,
        "alpha" => char::is_alphabetic,
        "csym" | "prolog_identifier_continue" => |it| it.is_alphanumeric() || it == '_',
        "csymf" => |it| it.is_alphabetic() || it == '_',
        "prolog_var_start" => |it| it.is_uppercase() || it == '_',
        "prolog_atom_start" => |it| it.is_alphabetic() && !it.is_uppercase(),
        "prolog_symbol" => crate::syntax::is_symbol,
        "ascii" => |it| it.is_ascii(),
        "white" => |it| matches!(it, ' ' | '\t'),
        "space" => char::is_whitespace,
        "cntrl" => char::is_control,
        "digit" => |it| it.is_ascii_digit(),
        "lower" => char::is_lowercase,
        "upper" => char::is_uppercase,
        "punct" => |it| is_visible(it) && !it.is_alphanumeric(),
        "graph" => is_visible,
        "print" => |it| !it.is_control(),
        "end_of_line" => |it| matches!(it, '\n'..='\r'),
        "newline" => |it| it == '\n',
        "period" => |it| matches!(it, '.' | '!' | '?'),
        "quote" => |it| matches!(it, '\'' | '"' | '`'),
        "paren" => |it| "()[]{}".contains(it),
        "end_of_file" => |_| false,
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
        return Ok(test_of(name).filter(|_| parts.is_empty()).ok_or_else(unknown)?(character));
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

/// Skips the characters that are not in the class which a type is named after, if there is one.
fn first_of_class(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let test = machine.name_of(arguments[0]).and_then(|(name, _)| test_of(name));
    let low = machine.expect_integer(arguments[1])?;
    let high = machine.expect_integer(arguments[2])?;
    // The code -1 is the end of a file, which no test knows of.
    let may_belong = |&code: &i64| match test {
        Some(test) if code != -1 => character_of_code(code).is_some_and(test),
        _ => true,
    };
    let first = (low.max(-1)..=high.min(char::MAX as i64)).find(may_belong);
    machine.work(first.unwrap_or(high).abs_diff(low).min(char::MAX.into()) as usize);
    Ok(first.is_some_and(|code| machine.unify(arguments[3], Cell::small(code))))
}
