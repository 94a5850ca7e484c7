//! Text in its four forms, and the conversions among them and numbers.
//!
//! The standard's predicates take only the standard's types under the `iso` flag. Otherwise any
//! text will do, and a result that is already bound is compared as text.

use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::syntax::{format_number, parse_number};
use crate::term::{Cell, Fallible, Fault, Functor, ListEnd, Number, Tag, View};
use std::borrow::Cow;
use std::sync::Arc;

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

/// The ways in which a term holds text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Atom,
    String,
    Codes,
    Chars,
}

impl Form {
    /// The form that a sink such as `atom(A)` or `codes(Codes, Tail)` asks for.
    pub(super) fn of_sink(machine: &Machine, sink: Cell) -> Option<Form> {
        match machine.name_of(sink)? {
            ("atom", [_]) => Some(Form::Atom),
            ("string", [_]) => Some(Form::String),
            ("codes", [_] | [_, _]) => Some(Form::Codes),
            ("chars", [_] | [_, _]) => Some(Form::Chars),
            _ => None,
        }
    }
}

pub(super) fn character_of_code(code: i64) -> Option<char> {
    char::from_u32(code.try_into().ok()?)
}

impl Machine {
    /// The text of an atom, a string, a number or a list of codes or characters.
    pub fn text(&self, term: Cell) -> Fallible<Arc<str>> {
        let term = self.heap.resolve(term);
        if let Some(atom) = term.as_atom() {
            Ok(self.atoms.shared(atom))
        } else if term.is(Tag::List) {
            Ok(self.list_text(term, None)?.ok_or(Fault::Instantiation)?.into())
        } else {
            Ok(self.atomic_text(term, "text")?.into())
        }
    }

    /// As [`text`](Self::text), where a list is likely and so `[]` is the empty text.
    pub fn listed_text(&self, term: Cell) -> Fallible<Arc<str>> {
        if self.heap.resolve(term) == Cell::NIL { Ok("".into()) } else { self.text(term) }
    }

    fn text_as(&self, term: Cell, form: Form) -> Fallible<Arc<str>> {
        if form == Form::Atom { self.text(term) } else { self.listed_text(term) }
    }

    /// The text of an atom, a string or a number. Anything else is not of the type `kind`.
    pub(super) fn atomic_text(&self, term: Cell, kind: &'static str) -> Fallible<Cow<'_, str>> {
        match self.heap.view(term) {
            View::Atom(atom) => Ok(self.atoms.text(atom).into()),
            View::String(text) => Ok(text.into()),
            _ => match self.heap.as_number(term) {
                Some(number) => Ok(format_number(&number, self.flags.iso).into()),
                None => Err(Fault::expected(kind, self.heap.resolve(term))),
            },
        }
    }

    /// The character that a code, or an atom or string of length one, stands for.
    #[inline]
    pub(super) fn character(&self, term: Cell) -> Option<char> {
        if let Some(code) = term.as_small() {
            return character_of_code(code);
        }
        match self.heap.view(term) {
            View::Integer(code) => character_of_code(code),
            View::Atom(atom) => self.atoms.text(atom).parse().ok(),
            View::String(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// The text of a list, or `None` if part of it is unbound. The standard's predicates give the
    /// `form` that the elements must have; otherwise the first element decides.
    fn list_text(&self, list: Cell, form: Option<Form>) -> Fallible<Option<String>> {
        let (mut text, mut bound, mut culprit) = (String::with_capacity(24), true, None);
        let mut chars = form.map(|form| form == Form::Chars);
        let end = self.heap.walk_list(list, |element| {
            if element.is_variable() {
                bound = false;
                return;
            }
            let wanted =
                if *chars.get_or_insert(element.is(Tag::Atom)) { Tag::Atom } else { Tag::Integer };
            match self.character(element) {
                Some(character) if element.is(wanted) => text.push(character),
                _ => culprit = culprit.or(Some(element)),
            }
        });
        match (culprit, end) {
            (Some(culprit), _) if chars == Some(true) => Fault::Type("character", culprit).raise(),
            (Some(culprit), _) if form.is_none() => Fault::Type("character_code", culprit).raise(),
            (Some(culprit), _) => {
                self.expect_integer(culprit).and(Fault::Representation("character_code").raise())
            }
            (_, ListEnd::Other(_)) => Fault::Type("list", list).raise(),
            _ => Ok((bound && end == ListEnd::Nil).then_some(text)),
        }
    }

    /// Refuses a text of this many bytes unless there is room to build it and to store it.
    pub(super) fn check_text(&self, bytes: usize) -> Fallible<()> {
        if bytes > 1024 && bytes > self.spare_bytes() / 2 {
            Fault::Resource("memory").raise()
        } else {
            Ok(())
        }
    }

    pub fn make_text(&mut self, form: Form, text: &str) -> Fallible<Cell> {
        self.make_text_before(form, text, Cell::NIL)
    }

    fn make_text_before(&mut self, form: Form, text: &str, tail: Cell) -> Fallible<Cell> {
        self.room(if let Form::Atom | Form::String = form {
            text.len() / 8
        } else {
            2 * text.len()
        })?;
        let Machine { heap, atoms, .. } = self;
        Ok(match form {
            Form::Atom => atoms.intern(text).into(),
            Form::String => heap.string(text),
            Form::Codes => {
                heap.list_with_tail(text.chars().map(|code| Cell::small(code as i64)), tail)
            }
            Form::Chars => heap.list_with_tail(
                text.chars().map(|character| atoms.character(character).into()),
                tail,
            ),
        })
    }

    pub fn unify_text(&mut self, term: Cell, form: Form, text: &str) -> Fallible<bool> {
        let made = self.make_text(form, text)?;
        Ok(self.unify(term, made))
    }

    /// As [`unify_text`](Self::unify_text), but a resolved term that is text may have any form.
    pub(super) fn match_text(&mut self, term: Cell, form: Form, text: &str) -> Fallible<bool> {
        if !term.is_variable()
            && let Ok(given) = self.text_as(term, form)
        {
            return Ok(*given == *text || term == Cell::NIL && text == "[]");
        }
        self.unify_text(term, form, text)
    }

    /// Gives text to a sink such as `atom(A)`, or writes it to a stream.
    pub(super) fn deliver(&mut self, output: Cell, text: &str) -> Fallible<bool> {
        let Some(form) = Form::of_sink(self, output) else {
            let id = self.output_stream(Some(output))?;
            return self.put_text(id, text).map(|()| true);
        };
        let parts = self.heap.arguments(output);
        let (result, tail) = (parts[0], parts.get(1).copied().unwrap_or(Cell::NIL));
        let made = self.make_text_before(form, text, tail)?;
        Ok(self.unify(result, made))
    }

    /// Makes a private primitive's error name the public predicate that it serves.
    pub(super) fn blame(&mut self, name: &str, arity: usize, mut fault: Box<Fault>) -> Box<Fault> {
        if !matches!(*fault, Fault::Resource(_)) {
            let place = self.heap.indicator(Functor::new(self.atoms.intern(name), arity));
            *fault = Fault::Ball(fault.into_ball(Some(place), &mut self.heap, &mut self.atoms));
        }
        fault
    }

    /// The number that text spells, after layout if any.
    fn spelled_number(&mut self, text: &str) -> Option<Cell> {
        self.work(text.len() / 8);
        let number = match text.parse() {
            Ok(integer) if !text.starts_with('+') => Number::Integer(integer),
            _ => parse_number(text, self.flags.dialect()).ok()?,
        };
        Some(self.heap.number(&number))
    }

    fn number_text(&self, term: Cell) -> Fallible<String> {
        let number = self.heap.as_number(term).ok_or_else(|| Fault::expected("number", term))?;
        Ok(format_number(&number, self.flags.iso))
    }
}

fn length(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let (text, strict) = (arguments[0], machine.flags.iso && form == Form::Atom);
    let length = match machine.heap.view(text) {
        View::Atom(atom) if text != Cell::NIL || form == Form::Atom => {
            machine.atoms.characters(atom)
        }
        _ if strict => return Err(Fault::expected("atom", text)),
        View::String(_) => machine.heap.string_characters(text),
        _ => machine.listed_text(text)?.chars().count(),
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
        _ => machine.list_text(list, machine.flags.iso.then_some(form)),
    }
}

fn atom_list(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let (atom, list) = (arguments[0], arguments[1]);
    if atom.is_variable() {
        let text = spelling(machine, list, form)?.ok_or(Fault::Instantiation)?;
        return machine.unify_text(atom, Form::Atom, &text);
    } else if machine.flags.iso {
        machine.expect_atom(atom)?;
        spelling(machine, list, form)?;
    } else if atom.is_compound() {
        return Fault::Type("atom", atom).raise();
    }
    let text = machine.text(atom)?;
    if let Ok(Some(given)) = spelling(machine, list, form) {
        return Ok(*given == *text);
    }
    machine.unify_text(list, form, &text)
}

fn char_code(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (atom, code) = (arguments[0], arguments[1]);
    let given = machine.character(atom).filter(|_| atom.is(Tag::Atom));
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
        let text = machine.number_text(number)?;
        return machine.unify_text(list, form, &text);
    };
    let Some(value) = machine.spelled_number(&text) else {
        let reason = machine.atom("illegal_number");
        return Fault::Formal(machine.structure("syntax_error", &[reason])).raise();
    };
    Ok(machine.unify(number, value))
}

/// The number that text spells with nothing before it.
fn bare_number(machine: &mut Machine, text: &str) -> Option<Cell> {
    let starts_well =
        text.trim_start_matches(['+', '-']).starts_with(|first: char| first.is_ascii_digit());
    if starts_well { machine.spelled_number(text) } else { None }
}

fn spells(machine: &mut Machine, text: Cell, number: Cell, form: Form) -> Fallible<bool> {
    if text.is_variable() {
        let spelling = machine.number_text(number)?;
        return machine.unify_text(text, form, &spelling);
    } else if form == Form::Atom
        && !matches!(machine.heap.view(text), View::Atom(_) | View::String(_))
    {
        return Fault::Type("atom", text).raise();
    }
    let text = machine.text(text)?;
    let value = bare_number(machine, &text);
    Ok(value.is_some_and(|value| machine.unify(number, value)))
}

fn name(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    if !arguments[0].is_variable() {
        let text = machine.atomic_text(arguments[0], "atomic")?.into_owned();
        return machine.match_text(arguments[1], Form::Codes, &text);
    }
    let text = machine.listed_text(arguments[1])?;
    match bare_number(machine, &text) {
        Some(number) => Ok(machine.unify(arguments[0], number)),
        None => machine.unify_text(arguments[0], Form::Atom, &text),
    }
}

/// Converts whichever argument is bound to the form of the other.
fn convert(machine: &mut Machine, arguments: &[Cell], forms: [Form; 2]) -> Fallible<bool> {
    let (from, to) = if arguments[0].is_variable() { (1, 0) } else { (0, 1) };
    let text = machine.text_as(arguments[from], forms[from])?;
    machine.match_text(arguments[to], forms[to], &text)
}

fn change(
    machine: &mut Machine,
    arguments: &[Cell],
    form: Form,
    function: fn(&str) -> String,
) -> Fallible<bool> {
    let text = function(&machine.text_as(arguments[0], form)?);
    machine.match_text(arguments[1], form, &text)
}

fn upper_text(text: &str) -> String {
    text.chars().map(super::characters::upper).collect()
}

fn lower_text(text: &str) -> String {
    text.chars().map(super::characters::lower).collect()
}

fn normalize_space(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = machine.listed_text(arguments[1])?;
    let words: String = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).collect();
    machine.deliver(arguments[0], &words)
}
