//! Parts of a text by position: `sub_atom/5`, `sub_string/5` and `string_code/3`.
//!
//! Text is borrowed, never copied whole, and an enumeration carries its byte offsets along, so the
//! cost of each answer does not depend on the length of the text.

use super::joining::{count, form_of, given};
use super::{Form, atomic_text, blame, borrowed_text, match_text, stored_text, with_buffer};
use crate::machine::{Builtin, Machine, builtin};
use crate::term::{Atom, Cell, Fallible, Fault, Indexed, Tag};
use std::ops::Range;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    builtin("string_code(+Index, +Text, -Code)", "Code is the character code at Index, counting from 1.", string_code),
    builtin("$first_span(+Form, +Text, ?Before, ?Length, ?After, ?Part, -Span)", "", |machine, arguments| first_span(machine, arguments).map_err(|fault| blame(machine, if form_of(arguments[0]) == Form::Atom { "sub_atom" } else { "sub_string" }, 5, fault))),
    builtin("$next_span(+Text, ?Before, ?Length, ?After, ?Part, +Span, -Next)", "", next_span),
    builtin("$span_text(+Form, +Text, +Start, +End, ?Part)", "", span_text),
    builtin("$split_text(+Form, +Text, +Length, ?Left, ?Right)", "", split_text),
];

/// A part of a text: in characters, and as a range of bytes.
#[derive(Clone, Copy)]
struct Span {
    before: usize,
    length: usize,
    after: usize,
    start: usize,
    end: usize,
}

impl Span {
    #[inline]
    fn within(whole: Indexed, before: usize, length: usize) -> Option<Span> {
        let after = whole.characters.checked_sub(before.checked_add(length)?)?;
        let start = whole.offset(before);
        let end = whole.offset(before + length);
        Some(Span { before, length, after, start, end })
    }

    /// The first occurrence of `part`, which has this span's length, from this span's start on.
    fn seek(self, text: &str, part: &str) -> Option<Span> {
        let rest = &text[self.start..];
        let found = match part.parse::<char>() {
            Ok(character) => rest.find(character),
            Err(_) => memchr::memmem::find(rest.as_bytes(), part.as_bytes()),
        };
        let start = self.start + found?;
        let skipped = text[self.start..start].chars().count();
        Some(Span {
            before: self.before + skipped,
            after: self.after - skipped,
            start,
            end: start + part.len(),
            ..self
        })
    }

    fn unify(self, machine: &mut Machine, term: Cell) -> bool {
        let fields = [self.before, self.length, self.after, self.start, self.end];
        let span = machine.heap.compound(Atom::MINUS, &fields.map(Cell::count));
        machine.unify(term, span)
    }
}

/// Does the work if it has at most one answer, and otherwise gives the first span.
fn first_span(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let form = form_of(arguments[0]);
    let kind = if form == Form::Atom { "atom" } else { "string" };
    let text = given(machine, arguments[1], form, kind)?.ok_or(Fault::Instantiation)?;
    let whole = stored_text(machine, arguments[1]).unwrap_or_else(|| Indexed::new(&text));
    let part = given(machine, arguments[5], form, kind)?;
    let count = |index: usize| {
        (!arguments[index].is_variable()).then(|| count(machine, arguments[index])).transpose()
    };
    let before = count(2)?;
    let length = count(3)?;
    let after = count(4)?;
    let length = part.as_ref().map(|part| part.chars().count()).or(length);
    let rest = |one: usize, other: usize| whole.characters.checked_sub(one.checked_add(other)?);
    let span = match (before, length, after) {
        (Some(before), Some(length), _) => Span::within(whole, before, length),
        (Some(before), _, Some(after)) => {
            rest(before, after).and_then(|length| Span::within(whole, before, length))
        }
        (_, Some(length), Some(after)) => {
            rest(length, after).and_then(|before| Span::within(whole, before, length))
        }
        _ => {
            let length = after.map_or(Some(length.unwrap_or(0)), |after| rest(after, 0));
            let span = length.and_then(|length| Span::within(whole, before.unwrap_or(0), length));
            let span =
                span.and_then(|span| part.map_or(Some(span), |part| span.seek(whole.text, &part)));
            let searched = span.map_or(whole.text.len(), |span| span.start);
            machine.work(searched / 256);
            return Ok(span.is_some_and(|span| span.unify(machine, arguments[6])));
        }
    };
    let Some(span) = span else { return Ok(false) };
    let mut counts = [span.before, span.length, span.after].into_iter().zip(&arguments[2..]);
    Ok(match_part(machine, arguments[1], span.start..span.end, arguments[5], form)?
        && counts.all(|(count, term)| machine.unify(*term, Cell::count(count))))
}

fn next_span(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = atomic_text(machine, arguments[0], "atom")?;
    let Some(fields) = machine.heap.unpack(arguments[5], Atom::MINUS) else { return Ok(false) };
    let [before, length, after, start, end] =
        fields.map(|field| field.as_small().unwrap_or(0) as usize);
    let step = |offset: usize| Some(offset + text.get(offset..)?.chars().next()?.len_utf8());
    let longer = || {
        Some(Span {
            before,
            start,
            end: step(end)?,
            length: length + 1,
            after: after.checked_sub(1)?,
        })
    };
    let later = || Some(Span { start: step(start)?, before: before + 1, length, ..longer()? });
    let next = match [1, 2, 3, 4].map(|index| !arguments[index].is_variable()) {
        [.., true] => {
            let part = atomic_text(machine, arguments[4], "atom")?;
            later().and_then(|span| span.seek(&text, &part))
        }
        [true, ..] => longer(),
        [_, true, ..] => later(),
        [_, _, true, _] => step(start).filter(|_| length > 0).map(|start| Span {
            before: before + 1,
            length: length - 1,
            after,
            start,
            end,
        }),
        _ => longer().or_else(|| {
            step(start).map(|start| Span {
                before: before + 1,
                length: 0,
                after: length - 1,
                start,
                end: start,
            })
        }),
    };
    Ok(next.is_some_and(|span| span.unify(machine, arguments[6])))
}

fn span_text(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let range = machine.expect_count(arguments[2])?..machine.expect_count(arguments[3])?;
    match_part(machine, arguments[1], range, arguments[4], form_of(arguments[0]))
}

/// Left is the first Length characters, and Right is the rest.
fn split_text(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = atomic_text(machine, arguments[1], "atom")?;
    let whole = stored_text(machine, arguments[1]).unwrap_or_else(|| Indexed::new(&text));
    let middle = whole.offset(count(machine, arguments[2])?);
    let end = text.len();
    let form = form_of(arguments[0]);
    Ok(match_part(machine, arguments[1], 0..middle, arguments[3], form)?
        && match_part(
            machine,
            arguments[1],
            middle..end,
            machine.heap.resolve(arguments[4]),
            form,
        )?)
}

/// [`match_text`] with these bytes of an atomic term's text.
fn match_part(
    machine: &mut Machine,
    whole: Cell,
    range: Range<usize>,
    part: Cell,
    form: Form,
) -> Fallible<bool> {
    with_buffer(machine, |machine, buffer| {
        match atomic_text(machine, whole, "atom")?.get(range) {
            Some(text) => buffer.push_str(text),
            None => return Ok(false),
        }
        match_text(machine, part, form, buffer)
    })
}

fn string_code(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let index = count(machine, arguments[0])?;
    let text = match arguments[1].is(Tag::List) {
        true => borrowed_text(machine, arguments[1])?,
        false => atomic_text(machine, arguments[1], "text")?,
    };
    let whole = stored_text(machine, arguments[1]).unwrap_or_else(|| Indexed::new(&text));
    let character =
        index.checked_sub(1).and_then(|before| text[whole.offset(before)..].chars().next());
    Ok(character
        .is_some_and(|character| machine.unify(arguments[2], Cell::small(character as i64))))
}
