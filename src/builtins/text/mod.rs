//! Text in its four forms: atoms, strings, and lists of codes or of characters.
//!
//! This file reads text out of terms and makes terms of text, for every built-in that needs to.

pub mod characters;
pub mod conversion;
pub mod joining;
pub mod substrings;

use crate::builtins::io::{output_stream, put_text};
use crate::machine::Machine;
use crate::syntax::format_number;
use crate::term::{Cell, Fallible, Fault, Functor, ListEnd, Tag, View};
use std::borrow::Cow;
use std::sync::Arc;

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
    pub fn of_sink(machine: &Machine, sink: Cell) -> Option<Form> {
        match machine.name_of(sink)? {
            ("atom", [_]) => Some(Form::Atom),
            ("string", [_]) => Some(Form::String),
            ("codes", [_] | [_, _]) => Some(Form::Codes),
            ("chars", [_] | [_, _]) => Some(Form::Chars),
            _ => None,
        }
    }
}

pub fn character_of_code(code: i64) -> Option<char> {
    char::from_u32(code.try_into().ok()?)
}

/// The text of an atom, a string, a number or a list of codes or characters.
pub fn text_of(machine: &Machine, term: Cell) -> Fallible<Arc<str>> {
    let term = machine.heap.resolve(term);
    if let Some(atom) = term.as_atom() {
        Ok(machine.atoms.shared(atom))
    } else if term.is(Tag::List) {
        Ok(list_text(machine, term, None)?.ok_or(Fault::Instantiation)?.into())
    } else {
        Ok(atomic_text(machine, term, "text")?.into())
    }
}

/// As [`text_of`], where a list is likely and so `[]` is the empty text.
pub fn listed_text(machine: &Machine, term: Cell) -> Fallible<Arc<str>> {
    if machine.heap.resolve(term) == Cell::NIL { Ok("".into()) } else { text_of(machine, term) }
}

fn text_as(machine: &Machine, term: Cell, form: Form) -> Fallible<Arc<str>> {
    if form == Form::Atom { text_of(machine, term) } else { listed_text(machine, term) }
}

/// The text of an atom, a string or a number. Anything else is not of the type `kind`.
pub fn atomic_text<'machine>(
    machine: &'machine Machine,
    term: Cell,
    kind: &'static str,
) -> Fallible<Cow<'machine, str>> {
    match machine.heap.view(term) {
        View::Atom(atom) => Ok(machine.atoms.text(atom).into()),
        View::String(text) => Ok(text.into()),
        _ => match machine.heap.as_number(term) {
            Some(number) => Ok(format_number(&number, machine.flags.iso).into()),
            None => Err(Fault::expected(kind, machine.heap.resolve(term))),
        },
    }
}

/// The character that a code, or an atom or string of length one, stands for.
#[inline]
pub fn character_of(machine: &Machine, term: Cell) -> Option<char> {
    if let Some(code) = term.as_small() {
        return character_of_code(code);
    }
    match machine.heap.view(term) {
        View::Integer(code) => character_of_code(code),
        View::Atom(atom) => machine.atoms.text(atom).parse().ok(),
        View::String(text) => text.parse().ok(),
        _ => None,
    }
}

/// The text of a list, or `None` if part of it is unbound. The standard's predicates give the
/// `form` that the elements must have; otherwise the first element decides.
fn list_text(machine: &Machine, list: Cell, form: Option<Form>) -> Fallible<Option<String>> {
    let (mut text, mut bound, mut culprit) = (String::with_capacity(24), true, None);
    let mut chars = form.map(|form| form == Form::Chars);
    let end = machine.heap.walk_list(list, |element| {
        if element.is_variable() {
            bound = false;
            return;
        }
        let wanted =
            if *chars.get_or_insert(element.is(Tag::Atom)) { Tag::Atom } else { Tag::Integer };
        match character_of(machine, element) {
            Some(character) if element.is(wanted) => text.push(character),
            _ => culprit = culprit.or(Some(element)),
        }
    });
    match (culprit, end) {
        (Some(culprit), _) if chars == Some(true) => Fault::Type("character", culprit).raise(),
        (Some(culprit), _) if form.is_none() => Fault::Type("character_code", culprit).raise(),
        (Some(culprit), _) => {
            machine.expect_integer(culprit).and(Fault::Representation("character_code").raise())
        }
        (_, ListEnd::Other(_)) => Fault::Type("list", list).raise(),
        _ => Ok((bound && end == ListEnd::Nil).then_some(text)),
    }
}

/// Refuses a text of this many bytes unless there is room to build it and to store it.
pub fn check_text(machine: &Machine, bytes: usize) -> Fallible<()> {
    if bytes > 1024 && bytes > machine.spare_bytes() / 2 {
        Fault::Resource("memory").raise()
    } else {
        Ok(())
    }
}

pub fn make_text(machine: &mut Machine, form: Form, text: &str) -> Fallible<Cell> {
    make_text_before(machine, form, text, Cell::NIL)
}

fn make_text_before(machine: &mut Machine, form: Form, text: &str, tail: Cell) -> Fallible<Cell> {
    machine.room(if let Form::Atom | Form::String = form {
        text.len() / 8
    } else {
        2 * text.len()
    })?;
    let Machine { heap, atoms, flags, .. } = machine;
    Ok(match form {
        Form::Atom => atoms.intern(text).into(),
        Form::String if flags.strings_are_atoms => atoms.intern(text).into(),
        Form::String => heap.string(text),
        Form::Codes => heap.list_with_tail(text.chars().map(|code| Cell::small(code as i64)), tail),
        Form::Chars => heap
            .list_with_tail(text.chars().map(|character| atoms.character(character).into()), tail),
    })
}

pub fn unify_text(machine: &mut Machine, term: Cell, form: Form, text: &str) -> Fallible<bool> {
    let made = make_text(machine, form, text)?;
    Ok(machine.unify(term, made))
}

/// As [`unify_text`], but a resolved term that is text may have any form.
pub fn match_text(machine: &mut Machine, term: Cell, form: Form, text: &str) -> Fallible<bool> {
    if !term.is_variable()
        && let Ok(given) = text_as(machine, term, form)
    {
        return Ok(*given == *text || term == Cell::NIL && text == "[]");
    }
    unify_text(machine, term, form, text)
}

/// Gives text to a sink such as `atom(A)`, or writes it to a stream.
pub fn deliver(machine: &mut Machine, output: Cell, text: &str) -> Fallible<bool> {
    let Some(form) = Form::of_sink(machine, output) else {
        let id = output_stream(machine, Some(output))?;
        return put_text(machine, id, text).map(|()| true);
    };
    let parts = machine.heap.arguments(output);
    let (result, tail) = (parts[0], parts.get(1).copied().unwrap_or(Cell::NIL));
    let made = make_text_before(machine, form, text, tail)?;
    Ok(machine.unify(result, made))
}

/// Makes a private primitive's error name the public predicate that it serves.
pub fn blame(machine: &mut Machine, name: &str, arity: usize, mut fault: Box<Fault>) -> Box<Fault> {
    if !matches!(*fault, Fault::Resource(_)) {
        let place = machine.heap.indicator(Functor::new(machine.atoms.intern(name), arity));
        *fault = Fault::Ball(fault.into_ball(Some(place), &mut machine.heap, &mut machine.atoms));
    }
    fault
}
