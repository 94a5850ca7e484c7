//! Conversions among the forms of text, and between text and numbers.
//!
//! The standard's predicates take only the standard's types under the `iso` flag. Otherwise any
//! text will do, and a result that is already bound is compared as text.

use super::characters::{lower, upper};
use super::{
    Form, append_atomic, append_list, append_numeral, append_text, borrowed_text, character_of,
    character_of_code, deliver, listed_text, match_text, stored_text, unify_text, with_buffer,
};
use crate::machine::{Builtin, Machine, builtin};
use crate::syntax::parse_number;
use crate::term::{Cell, Fallible, Fault, Tag};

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
    builtin("text_to_string(+Text, -String)", "String has the characters of an atom, a string or a list.", |machine, arguments| change(machine, arguments, Form::String, |_| {})),
    builtin("upcase_atom(+Text, -Upper)", "Upper is Text in upper case, as an atom.", |machine, arguments| change(machine, arguments, Form::Atom, upper_text)),
    builtin("downcase_atom(+Text, -Lower)", "Lower is Text in lower case, as an atom.", |machine, arguments| change(machine, arguments, Form::Atom, lower_text)),
    builtin("string_upper(+Text, -Upper)", "Upper is Text in upper case, as a string.", |machine, arguments| change(machine, arguments, Form::String, upper_text)),
    builtin("string_lower(+Text, -Lower)", "Lower is Text in lower case, as a string.", |machine, arguments| change(machine, arguments, Form::String, lower_text)),
    builtin("normalize_space(+Output, +Text)", "Writes Text, trimmed and with single spaces, to a stream or a sink such as `atom(A)`.", normalize_space),
];

/// The number that text spells, after layout if any.
fn spelled_number(machine: &mut Machine, text: &str) -> Option<Cell> {
    machine.work(text.len() / 8);
    match text.parse() {
        Ok(integer) if !text.starts_with('+') => Some(machine.heap.integer(integer)),
        _ => Some(machine.heap.number(&parse_number(text, machine.flags.dialect()).ok()?)),
    }
}

fn unify_spelling(machine: &mut Machine, term: Cell, form: Form, number: Cell) -> Fallible<bool> {
    with_buffer(machine, |machine, text| {
        append_numeral(machine, number, "number", text)?;
        unify_text(machine, term, form, text)
    })
}

fn length(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let text = arguments[0];
    let strict = machine.flags.iso && form == Form::Atom;
    let length = match stored_text(machine, text) {
        _ if strict && !text.is(Tag::Atom) => return Err(Fault::expected("atom", text)),
        Some(stored) if text != Cell::NIL || form == Form::Atom => stored.characters,
        _ => borrowed_text(machine, text)?.chars().count(),
    };
    if strict || arguments[1].as_small().is_none() {
        machine.optional_count(arguments[1])?;
    }
    Ok(machine.unify(arguments[1], Cell::count(length)))
}

/// Appends the text of a list argument of one of the standard's predicates, and tells whether it
/// is all there.
#[inline(always)]
fn append_spelling(machine: &Machine, list: Cell, form: Form, text: &mut String) -> Fallible<bool> {
    match machine.heap.as_string(list) {
        _ if list.is_variable() => Ok(false),
        Some(string) if !machine.flags.iso => {
            text.push_str(string.text);
            Ok(true)
        }
        _ => append_list(machine, list, machine.flags.iso.then_some(form), text),
    }
}

fn atom_list(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let atom = arguments[0];
    let list = arguments[1];
    with_buffer(machine, |machine, text| {
        let is_spelled = append_spelling(machine, list, form, text);
        if atom.is_variable() {
            return match is_spelled? {
                true => unify_text(machine, atom, Form::Atom, text),
                false => Fault::Instantiation.raise(),
            };
        }
        let is_spelled = match machine.flags.iso {
            true => machine.expect_atom(atom).and(is_spelled)?,
            false => is_spelled.unwrap_or(false),
        };
        let given = text.len();
        append_atomic(machine, atom, "atom", text)?;
        let (given, own) = text.split_at(given);
        if is_spelled { Ok(given == own) } else { unify_text(machine, list, form, own) }
    })
}

fn char_code(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let atom = arguments[0];
    let code = arguments[1];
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
    let number = arguments[0];
    let list = arguments[1];
    if list.is_variable() {
        return unify_spelling(machine, list, form, number);
    } else if !number.is_variable() && machine.heap.as_number(number).is_none() {
        return Fault::Type("number", number).raise();
    }
    let spelled = with_buffer(machine, |machine, text| -> Fallible<_> {
        Ok(append_spelling(machine, list, form, text)?.then(|| spelled_number(machine, text)))
    });
    let Some(spelled) = spelled? else { return unify_spelling(machine, list, form, number) };
    let Some(value) = spelled else {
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
        return unify_spelling(machine, text, form, number);
    } else if form == Form::Atom && stored_text(machine, text).is_none() {
        return Fault::Type("atom", text).raise();
    }
    with_buffer(machine, |machine, spelling| {
        append_text(machine, text, Form::Atom, spelling)?;
        Ok(bare_number(machine, spelling).is_some_and(|value| machine.unify(number, value)))
    })
}

fn name(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    with_buffer(machine, |machine, text| {
        if !arguments[0].is_variable() {
            append_atomic(machine, arguments[0], "atomic", text)?;
            return match_text(machine, arguments[1], Form::Codes, text);
        }
        append_text(machine, arguments[1], Form::Codes, text)?;
        match bare_number(machine, text) {
            Some(number) => Ok(machine.unify(arguments[0], number)),
            None => unify_text(machine, arguments[0], Form::Atom, text),
        }
    })
}

/// Converts whichever argument is bound to the form of the other.
fn convert(machine: &mut Machine, arguments: &[Cell], forms: [Form; 2]) -> Fallible<bool> {
    let (from, to) = if arguments[0].is_variable() { (1, 0) } else { (0, 1) };
    with_buffer(machine, |machine, text| {
        append_text(machine, arguments[from], forms[from], text)?;
        match_text(machine, arguments[to], forms[to], text)
    })
}

fn change(
    machine: &mut Machine,
    arguments: &[Cell],
    form: Form,
    function: fn(&mut String),
) -> Fallible<bool> {
    with_buffer(machine, |machine, text| {
        append_text(machine, arguments[0], form, text)?;
        function(text);
        match_text(machine, arguments[1], form, text)
    })
}

fn upper_text(text: &mut String) {
    if text.is_ascii() {
        text.make_ascii_uppercase()
    } else {
        *text = text.chars().map(upper).collect()
    }
}

fn lower_text(text: &mut String) {
    if text.is_ascii() {
        text.make_ascii_lowercase()
    } else {
        *text = text.chars().map(lower).collect()
    }
}

fn normalize_space(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = listed_text(machine, arguments[1])?;
    let words: String = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).collect();
    deliver(machine, arguments[0], &words)
}
