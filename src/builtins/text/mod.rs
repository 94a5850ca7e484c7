//! Text in its four forms: atoms, strings, and lists of codes or of characters.
//!
//! This file reads text out of terms and makes terms of text, for every built-in that needs to.

pub mod characters;
pub mod conversion;
pub mod joining;
pub mod substrings;

use crate::builtins::io::{output_stream, put_text};
use crate::machine::Machine;
use crate::syntax::is_reserved_word;
use crate::syntax::{append_integer, append_number};
use crate::term::{Atom, Cell, Fallible, Fault, Functor, Heap, Indexed, ListEnd, Tag, View};
use std::borrow::Cow;
use std::sync::Arc;

/// A larger buffer is not kept, since the memory limit does not count it.
const MAX_KEPT_BYTES: usize = 1 << 12;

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
        match machine.heap.view(sink) {
            View::Compound(Atom::ATOM, [_]) => Some(Form::Atom),
            View::Compound(Atom::STRING, [_]) => Some(Form::String),
            View::Compound(Atom::CODES, [_] | [_, _]) => Some(Form::Codes),
            View::Compound(Atom::CHARS, [_] | [_, _]) => Some(Form::Chars),
            _ => None,
        }
    }
}

pub fn character_of_code(code: i64) -> Option<char> {
    char::from_u32(code.try_into().ok()?)
}

/// Lends an empty buffer. Text has to be copied out of the machine before a term is made of it, and
/// allocating for that would cost more than most built-ins do.
#[inline(always)]
pub fn with_buffer<Outcome>(
    machine: &mut Machine,
    work: impl FnOnce(&mut Machine, &mut String) -> Outcome,
) -> Outcome {
    let loan = &mut Loan { buffer: machine.buffers.pop().unwrap_or_default(), machine };
    work(loan.machine, &mut loan.buffer)
}

/// Gives the buffer back after the outcome is in its place. Copying a result that has just been
/// written byte by byte stalls the processor.
struct Loan<'machine> {
    buffer: String,
    machine: &'machine mut Machine,
}

impl Drop for Loan<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.buffer.capacity() <= MAX_KEPT_BYTES {
            let mut buffer = std::mem::take(&mut self.buffer);
            buffer.clear();
            self.machine.buffers.push(buffer);
        }
    }
}

/// The text of a resolved atom or string, where it lies.
#[inline(always)]
pub fn stored_text(machine: &Machine, term: Cell) -> Option<Indexed<'_>> {
    match term.as_atom() {
        Some(Atom::NIL) if !machine.flags.iso => None,
        Some(atom) => Some(machine.atoms.indexed(atom)),
        None => machine.heap.as_string(term),
    }
}

/// The text of an atom, a string, a number or a list of codes or characters.
pub fn text_of(machine: &Machine, term: Cell) -> Fallible<Arc<str>> {
    let term = machine.heap.resolve(term);
    match term.as_atom().filter(|&atom| atom != Atom::NIL || machine.flags.iso) {
        Some(atom) => Ok(machine.atoms.shared(atom)),
        None => Ok(borrowed_text(machine, term)?.into()),
    }
}

/// As [`text_of`], where a list is likely and so `[]` is the empty text.
pub fn listed_text(machine: &Machine, term: Cell) -> Fallible<Arc<str>> {
    if machine.heap.resolve(term) == Cell::NIL { Ok("".into()) } else { text_of(machine, term) }
}

/// As [`listed_text`] of a resolved term, without a copy of an atom or a string.
#[inline]
fn borrowed_text(machine: &Machine, term: Cell) -> Fallible<Cow<'_, str>> {
    if let Some(stored) = stored_text(machine, term).filter(|_| term != Cell::NIL) {
        return Ok(stored.text.into());
    }
    let mut text = String::new();
    append_text(machine, term, Form::String, &mut text).map(|()| text.into())
}

/// Appends the text of a resolved term. `[]` is the empty text, unless it is an atom and that
/// is the likely form.
#[inline]
pub fn append_text(machine: &Machine, term: Cell, likely: Form, text: &mut String) -> Fallible<()> {
    if term.is(Tag::List) || term == Cell::NIL && (likely != Form::Atom || !machine.flags.iso) {
        let is_bound = append_list(machine, term, None, text)?;
        if is_bound { Ok(()) } else { Fault::Instantiation.raise() }
    } else {
        append_atomic(machine, term, "text", text)
    }
}

/// The text of a resolved atom, string or number. Anything else is not of the type `kind`.
#[inline(always)]
fn atomic_text<'machine>(
    machine: &'machine Machine,
    term: Cell,
    kind: &'static str,
) -> Fallible<Cow<'machine, str>> {
    if let Some(stored) = stored_text(machine, term) {
        return Ok(stored.text.into());
    }
    let mut text = String::new();
    append_numeral(machine, term, kind, &mut text).map(|()| text.into())
}

#[inline]
fn append_numeral(
    machine: &Machine,
    term: Cell,
    kind: &'static str,
    text: &mut String,
) -> Fallible<()> {
    if let Some(value) = term.as_small() {
        append_integer(value, text);
        return Ok(());
    }
    let number = machine.heap.as_number(term).ok_or_else(|| Fault::expected(kind, term))?;
    append_number(&number, machine.flags.iso, text);
    Ok(())
}

/// Appends what [`atomic_text`] gives.
#[inline]
fn append_atomic(
    machine: &Machine,
    term: Cell,
    kind: &'static str,
    text: &mut String,
) -> Fallible<()> {
    match stored_text(machine, term) {
        Some(stored) => text.push_str(stored.text),
        None => append_numeral(machine, term, kind, text)?,
    }
    Ok(())
}

/// The character that a code, or an atom or string of length one, stands for.
#[inline]
pub fn character_of(machine: &Machine, term: Cell) -> Option<char> {
    if let Some(code) = term.as_small() {
        return character_of_code(code);
    }
    match machine.heap.view(term) {
        View::Integer(code) => character_of_code(code),
        View::Atom(Atom(code @ ..128)) => char::from_u32(code),
        View::Atom(atom) => machine.atoms.text(atom).parse().ok(),
        View::String(text) => text.parse().ok(),
        _ => None,
    }
}

/// Appends the text of a list, and tells whether all of it is bound. The standard's predicates give
/// the `form` that the elements must have; otherwise the first element decides.
#[inline(always)]
fn append_list(
    machine: &Machine,
    list: Cell,
    form: Option<Form>,
    text: &mut String,
) -> Fallible<bool> {
    let heap = &machine.heap;
    let first = list.is(Tag::List).then(|| heap.resolve(heap[list.address()]));
    let chars = match form {
        Some(form) => Some(form == Form::Chars),
        None => first.filter(|it| !it.is_variable()).map(|it| it.is(Tag::Atom)),
    };
    let rest = match chars {
        Some(true) => append_ascii(heap, list, text, |it| Some(it.as_atom()?.0.into())),
        _ => append_ascii(heap, list, text, Cell::as_small),
    };
    if rest == Cell::NIL { Ok(true) } else { append_rest(machine, [list, rest], form, chars, text) }
}

/// Appends the ASCII at the start of a resolved list, which is nearly all text. Returns the rest.
#[inline(always)]
fn append_ascii(
    heap: &Heap,
    mut list: Cell,
    text: &mut String,
    code_of: impl Fn(Cell) -> Option<i64>,
) -> Cell {
    // A cyclic list is left to the caller.
    let most = text.len() + heap.top();
    while list.is(Tag::List)
        && let [element, tail, ..] = heap.as_slice()[list.address()..]
        && let Some(code @ 0..128) = code_of(heap.resolve(element))
        && text.len() < most
    {
        text.push(char::from(code as u8 & 127));
        list = heap.resolve(tail);
    }
    list
}

#[inline(never)]
fn append_rest(
    machine: &Machine,
    [list, rest]: [Cell; 2],
    form: Option<Form>,
    mut chars: Option<bool>,
    text: &mut String,
) -> Fallible<bool> {
    let mut bound = true;
    let mut culprit = None;
    let end = machine.heap.walk_list(rest, |element| {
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
        _ => Ok(bound && end == ListEnd::Nil),
    }
}

/// Refuses a text of this many bytes unless there is room to build it and to store it.
#[inline]
pub fn check_text(machine: &Machine, bytes: usize) -> Fallible<()> {
    if bytes > 1024 && bytes > machine.spare_bytes() / 2 {
        Fault::Resource("memory").raise()
    } else {
        Ok(())
    }
}

#[inline(always)]
pub fn make_text(machine: &mut Machine, form: Form, text: &str) -> Fallible<Cell> {
    make_text_before(machine, form, text, Cell::NIL)
}

#[inline(always)]
fn make_text_before(machine: &mut Machine, form: Form, text: &str, tail: Cell) -> Fallible<Cell> {
    machine.room(if let Form::Atom | Form::String = form {
        text.len() / 8
    } else {
        2 * text.len()
    })?;
    let Machine { heap, atoms, flags, .. } = machine;
    Ok(match form {
        // A strict machine has one term for a text, which is the one that Rust's text makes.
        Form::Atom | Form::String if flags.strict && is_reserved_word(text) => heap.string(text),
        Form::Atom => atoms.intern(text).into(),
        Form::String if flags.strict => atoms.intern(text).into(),
        Form::String => heap.string(text),
        Form::Codes if text.is_ascii() => {
            heap.list_with_tail(text.bytes().map(|code| Cell::small(code.into())), tail)
        }
        Form::Codes => heap.list_with_tail(text.chars().map(|code| Cell::small(code as i64)), tail),
        Form::Chars => heap
            .list_with_tail(text.chars().map(|character| atoms.character(character).into()), tail),
    })
}

#[inline]
pub fn unify_text(machine: &mut Machine, term: Cell, form: Form, text: &str) -> Fallible<bool> {
    let made = make_text(machine, form, text)?;
    Ok(machine.unify(term, made))
}

/// As [`unify_text`], but a resolved term that is text may have any form.
#[inline]
pub fn match_text(machine: &mut Machine, term: Cell, form: Form, text: &str) -> Fallible<bool> {
    if !term.is_variable()
        && let Ok(given) = borrowed_text(machine, term)
    {
        return Ok(match term {
            Cell::NIL if machine.flags.iso => text == "[]" || text.is_empty() && form != Form::Atom,
            _ => given == text,
        });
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
    let result = parts[0];
    let tail = parts.get(1).copied().unwrap_or(Cell::NIL);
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
