//! Conversions among the forms of text, and between text and numbers.
//!
//! The standard's predicates take only the standard's types under the `iso` flag. Otherwise any
//! text will do, and a result that is already bound is compared as text.

use super::{
    Form, atomic_text, character_of, character_of_code, deliver, list_text, listed_text,
    match_text, text_as, text_of, unify_text,
};
use crate::machine::{Builtin, Machine, builtin};
use crate::syntax::{format_number, parse_number};
use crate::term::{Cell, Fallible, Fault, Number, Tag, View};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    builtin("atom_length(+Atom, ?Length)", "Length is the number of characters in Atom.", |machine, arguments| length(machine, arguments, Form::Atom)),
    builtin("string_length(+Text, ?Length)", "Length is the number of characters in Text.", |machine, arguments| length(machine, arguments, Form::String)),
    builtin("atom_chars(?Atom, ?Chars)", "Chars is the list of Atom's characters.", |machine, arguments| atom_list(machine, arguments, Form::Chars)),
    builtin("atom_codes(?Atom, ?Codes)", "Codes is the list of Atom's character codes.", |machine, arguments| atom_list(machine, arguments, Form::Codes)),
    builtin("char_code(?Char, ?Code)", "Code is the Unicode number of the character Char.", char_code),
    builtin("number_chars(?Number, ?Chars)", "Chars are the characters that spell Number.", |machine, arguments| number_list(machine, arguments, Form::Chars)),
    builtin("number_codes(?Number, ?Codes)", "Codes are the character codes that spell Number.", |machine, arguments| number_list(machine, arguments, Form::Codes)),
    builtin("atom_number(?Atom, ?Number)", "Atom spells Number; fails if it spells no number.", |machine, arguments| spells(machine, arguments[0], arguments[1], Form::Atom)),
    builtin("number_string(?Number, ?String)", "String spells Number; fails if it spells no number.", |machine, arguments| spells(machine, arguments[1], arguments[0], Form::String)),
    builtin("name(?Atomic, ?Codes)", "Codes spell Atomic, which is a number if they spell one.", name),
    builtin("atom_string(?Atom, ?String)", "Atom and String have the same characters.", |machine, arguments| convert(machine, arguments, [Form::Atom, Form::String])),
    builtin("string_to_atom(?String, ?Atom)", "String and Atom have the same characters.", |machine, arguments| convert(machine, arguments, [Form::String, Form::Atom])),
    builtin("string_chars(?String, ?Chars)", "Chars is the list of String's characters.", |machine, arguments| convert(machine, arguments, [Form::String, Form::Chars])),
    builtin("string_codes(?String, ?Codes)", "Codes is the list of String's character codes.", |machine, arguments| convert(machine, arguments, [Form::String, Form::Codes])),
    builtin("string_to_list(?String, ?Codes)", "An old name of `string_codes/2`.", |machine, arguments| convert(machine, arguments, [Form::String, Form::Codes])),
    builtin("text_to_string(+Text, -String)", "String has the characters of an atom, a string or a list.", |machine, arguments| change(machine, arguments, Form::String, |text| text.into())),
    builtin("upcase_atom(+Text, -Upper)", "Upper is Text in upper case, as an atom.", |machine, arguments| change(machine, arguments, Form::Atom, upper_text)),
    builtin("downcase_atom(+Text, -Lower)", "Lower is Text in lower case, as an atom.", |machine, arguments| change(machine, arguments, Form::Atom, lower_text)),
    builtin("string_upper(+Text, -Upper)", "Upper is Text in upper case, as a string.", |machine, arguments| change(machine, arguments, Form::String, upper_text)),
    builtin("string_lower(+Text, -Lower)", "Lower is Text in lower case, as a string.", |machine, arguments| change(machine, arguments, Form::String, lower_text)),
    builtin("normalize_space(+Output, +Text)", "Writes Text, trimmed and with single spaces, to a stream or a sink such as `atom(A)`.", normalize_space),
];

/// The number that text spells, after layout if any.
fn spelled_number(machine: &mut Machine, text: &str) -> Option<Cell> {
    machine.work(text.len() / 8);
    let number = match text.parse() {
        Ok(integer) if !text.starts_with('+') => Number::Integer(integer),
        _ => parse_number(text, machine.flags.dialect()).ok()?,
    };
    Some(machine.heap.number(&number))
}

fn number_text(machine: &Machine, term: Cell) -> Fallible<String> {
    let number = machine.heap.as_number(term).ok_or_else(|| Fault::expected("number", term))?;
    Ok(format_number(&number, machine.flags.iso))
}

fn length(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let (text, strict) = (arguments[0], machine.flags.iso && form == Form::Atom);
    let length = match machine.heap.view(text) {
        View::Atom(atom) if text != Cell::NIL || form == Form::Atom => {
            machine.atoms.characters(atom)
        }
        _ if strict => return Err(Fault::expected("atom", text)),
        View::String(_) => machine.heap.string_characters(text),
        _ => listed_text(machine, text)?.chars().count(),
    };
    if strict || arguments[1].as_small().is_none() {
        machine.optional_count(arguments[1])?;
    }
    Ok(machine.unify(arguments[1], Cell::count(length)))
}

/// The text of a list argument of one of the standard's predicates, if it is all there.
fn spelling(machine: &Machine, list: Cell, form: Form) -> Fallible<Option<String>> {
    match machine.heap.view(list) {
        View::Variable(_) => Ok(None),
        View::String(text) if !machine.flags.iso => Ok(Some(text.into())),
        _ => list_text(machine, list, machine.flags.iso.then_some(form)),
    }
}

fn atom_list(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let (atom, list) = (arguments[0], arguments[1]);
    if atom.is_variable() {
        let text = spelling(machine, list, form)?.ok_or(Fault::Instantiation)?;
        return unify_text(machine, atom, Form::Atom, &text);
    } else if machine.flags.iso {
        machine.expect_atom(atom)?;
        spelling(machine, list, form)?;
    } else if atom.is_compound() {
        return Fault::Type("atom", atom).raise();
    }
    let text = text_of(machine, atom)?;
    if let Ok(Some(given)) = spelling(machine, list, form) {
        return Ok(*given == *text);
    }
    unify_text(machine, list, form, &text)
}

fn char_code(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (atom, code) = (arguments[0], arguments[1]);
    let given = character_of(machine, atom).filter(|_| atom.is(Tag::Atom));
    if given.is_none() && !atom.is_variable() {
        return Fault::Type("character", atom).raise();
    } else if let Some(character) = given.filter(|_| code.is_variable()) {
        return Ok(machine.unify(code, Cell::small(character as i64)));
    }
    let Some(character) = character_of_code(machine.expect_integer(code)?) else {
        let iso = machine.flags.iso;
        return if iso {
            Fault::Representation("character_code")
        } else {
            Fault::Type("character_code", code)
        }
        .raise();
    };
    let character = machine.atoms.character(character);
    Ok(machine.unify(atom, character.into()))
}

fn number_list(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let (number, list) = (arguments[0], arguments[1]);
    if !number.is_variable() && machine.heap.as_number(number).is_none() {
        return Fault::Type("number", number).raise();
    }
    let Some(text) = spelling(machine, list, form)? else {
        let text = number_text(machine, number)?;
        return unify_text(machine, list, form, &text);
    };
    let Some(value) = spelled_number(machine, &text) else {
        let reason = machine.atom("illegal_number");
        return Fault::Formal(machine.structure("syntax_error", &[reason])).raise();
    };
    Ok(machine.unify(number, value))
}

/// The number that text spells with nothing before it.
fn bare_number(machine: &mut Machine, text: &str) -> Option<Cell> {
    let starts_well =
        text.trim_start_matches(['+', '-']).starts_with(|first: char| first.is_ascii_digit());
    if starts_well { spelled_number(machine, text) } else { None }
}

fn spells(machine: &mut Machine, text: Cell, number: Cell, form: Form) -> Fallible<bool> {
    if text.is_variable() {
        let spelling = number_text(machine, number)?;
        return unify_text(machine, text, form, &spelling);
    } else if form == Form::Atom
        && !matches!(machine.heap.view(text), View::Atom(_) | View::String(_))
    {
        return Fault::Type("atom", text).raise();
    }
    let text = text_of(machine, text)?;
    let value = bare_number(machine, &text);
    Ok(value.is_some_and(|value| machine.unify(number, value)))
}

fn name(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    if !arguments[0].is_variable() {
        let text = atomic_text(machine, arguments[0], "atomic")?.into_owned();
        return match_text(machine, arguments[1], Form::Codes, &text);
    }
    let text = listed_text(machine, arguments[1])?;
    match bare_number(machine, &text) {
        Some(number) => Ok(machine.unify(arguments[0], number)),
        None => unify_text(machine, arguments[0], Form::Atom, &text),
    }
}

/// Converts whichever argument is bound to the form of the other.
fn convert(machine: &mut Machine, arguments: &[Cell], forms: [Form; 2]) -> Fallible<bool> {
    let (from, to) = if arguments[0].is_variable() { (1, 0) } else { (0, 1) };
    let text = text_as(machine, arguments[from], forms[from])?;
    match_text(machine, arguments[to], forms[to], &text)
}

fn change(
    machine: &mut Machine,
    arguments: &[Cell],
    form: Form,
    function: fn(&str) -> String,
) -> Fallible<bool> {
    let text = function(&text_as(machine, arguments[0], form)?);
    match_text(machine, arguments[1], form, &text)
}

fn upper_text(text: &str) -> String {
    text.chars().map(super::characters::upper).collect()
}

fn lower_text(text: &str) -> String {
    text.chars().map(super::characters::lower).collect()
}

fn normalize_space(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = listed_text(machine, arguments[1])?;
    let words: String = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).collect();
    deliver(machine, arguments[0], &words)
}
