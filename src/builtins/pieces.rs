//! Joining text and taking it apart.
//!
//! Text is borrowed, never copied whole, and an enumeration carries its byte offsets along, so the
//! cost of each answer does not depend on the length of the text.

use super::text::Form;
use super::{Builtin, builtin};
use crate::machine::{Bookmark, Machine};
use crate::term::{Atom, Cell, Fallible, Fault, ListEnd, Tag, View};
use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    builtin("atomic_list_concat(+List, -Atom)", "Atom is the atoms, strings and numbers of List joined together.", |machine, arguments| join(machine, arguments, Form::Atom)),
    builtin("atomic_list_concat(?List, +Separator, ?Atom)", "Joins List with Separator between the parts, or splits Atom at each Separator.", |machine, arguments| join(machine, arguments, Form::Atom)),
    builtin("atomics_to_string(+List, -String)", "String is the atoms, strings and numbers of List joined together.", |machine, arguments| join(machine, arguments, Form::String)),
    builtin("atomics_to_string(+List, +Separator, -String)", "String is List joined with Separator between the parts.", |machine, arguments| join(machine, arguments, Form::String)),
    builtin("split_string(+Text, +Separators, +Padding, -Strings)", "Splits Text at each of the Separators and strips Padding from the parts.", split_string),
    builtin("string_code(+Index, +Text, -Code)", "Code is the character code at Index, counting from 1.", string_code),
    builtin("$concat(+Form, ?Left, ?Right, ?Whole, -Done)", "", |machine, arguments| concat(machine, arguments).map_err(|fault| machine.blame(named(arguments[0], ["atom_concat", "string_concat"]), 3, fault))),
    builtin("$first_span(+Form, +Text, ?Before, ?Length, ?After, ?Part, -Span)", "", |machine, arguments| first_span(machine, arguments).map_err(|fault| machine.blame(named(arguments[0], ["sub_atom", "sub_string"]), 5, fault))),
    builtin("$next_span(+Text, ?Before, ?Length, ?After, ?Part, +Span, -Next)", "", next_span),
    builtin("$span_text(+Form, +Text, +Start, +End, ?Part)", "", span_text),
];

/// The library names the form of a result `atom` or `string`.
fn form_of(name: Cell) -> Form {
    if name == Atom::ATOM.into() { Form::Atom } else { Form::String }
}

fn named(form: Cell, [for_atoms, for_strings]: [&str; 2]) -> &str {
    if form_of(form) == Form::Atom { for_atoms } else { for_strings }
}

/// A position or a length. Here a negative one is a domain error in both dialects.
fn count(machine: &Machine, term: Cell) -> Fallible<usize> {
    let count = usize::try_from(machine.expect_integer(term)?);
    count.map_err(|_| Fault::Domain("not_less_than_zero", term).into())
}

/// The text of an argument if it is bound. The standard's predicates take only atoms under `iso`.
fn given<'machine>(
    machine: &'machine Machine,
    term: Cell,
    form: Form,
    kind: &'static str,
) -> Fallible<Option<Cow<'machine, str>>> {
    if term.is_variable() {
        return Ok(None);
    } else if machine.flags.iso && form == Form::Atom {
        machine.expect_atom(term)?;
    }
    machine.atomic_text(term, kind).map(Some)
}

/// Does the work if it has at most one answer, and says in its last argument whether it did.
fn concat(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let form = form_of(arguments[0]);
    let text = |index: usize| given(machine, arguments[index], form, "atomic");
    let (index, rest) = match (text(1)?, text(2)?, text(3)?) {
        (Some(left), Some(right), _) => {
            machine.check_text(left.len() + right.len())?;
            (3, Some([left, right].concat()))
        }
        (_, _, None) => return Fault::Instantiation.raise(),
        (Some(left), _, Some(whole)) => (2, whole.strip_prefix(&*left).map(String::from)),
        (_, Some(right), Some(whole)) => (1, whole.strip_suffix(&*right).map(String::from)),
        (None, None, _) => return Ok(true),
    };
    let Some(rest) = rest else { return Ok(false) };
    Ok(machine.match_text(arguments[index], form, &rest)?
        && machine.unify(arguments[4], Cell::TRUE))
}

fn join(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let (list, whole) = (arguments[0], arguments[arguments.len() - 1]);
    let separator = if arguments.len() == 3 { machine.text(arguments[1])? } else { "".into() };
    let (mut joined, mut outcome, mut between) = (String::new(), Ok(()), "");
    let mut append = |part: Cell| {
        let part = machine.atomic_text(part, "text")?;
        machine.check_text(joined.len() + between.len() + part.len())?;
        joined.extend([std::mem::replace(&mut between, &separator), &part]);
        Ok(())
    };
    let end = machine.heap.walk_list(list, |part| {
        if outcome.is_ok() {
            outcome = append(part);
        }
    });
    match (outcome, end) {
        (Ok(()), ListEnd::Nil) => return machine.unify_text(whole, form, &joined),
        (Err(fault), _) if fault != Box::new(Fault::Instantiation) => return Err(fault),
        (_, ListEnd::Other(_)) => return Fault::Type("list", list).raise(),
        _ if arguments.len() == 2 || whole.is_variable() => return Fault::Instantiation.raise(),
        _ if separator.is_empty() => return Fault::Domain("non_empty_atom", arguments[1]).raise(),
        _ => {}
    }
    let text = machine.text(whole)?;
    unify_parts(machine, list, form, text.split(&*separator))
}

fn unify_parts<'text>(
    machine: &mut Machine,
    list: Cell,
    form: Form,
    parts: impl Iterator<Item = &'text str>,
) -> Fallible<bool> {
    let mut made = Vec::new();
    for part in parts {
        machine.check_text(16 * made.len())?;
        made.push(machine.make_text(form, part)?);
    }
    machine.unify_list(list, made)
}

fn split_string(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = machine.listed_text(arguments[0])?;
    let (separators, padding) =
        (machine.listed_text(arguments[1])?, machine.listed_text(arguments[2])?);
    machine.work(text.len() / 64 * (separators.len() + padding.len()));
    let pads = |character| padding.contains(character);
    let mut rest = Some(text.trim_matches(pads));
    // Padding goes first, so a run of separators that are also padding counts as one.
    let parts = std::iter::from_fn(|| {
        let text = rest?.trim_start_matches(pads);
        let split = text.split_once(|character| separators.contains(character));
        rest = split.map(|split| split.1);
        Some(split.map_or(text, |split| split.0).trim_end_matches(pads))
    });
    unify_parts(machine, arguments[3], Form::String, parts)
}

/// A text with its length in characters.
struct Measured<'machine> {
    text: Cow<'machine, str>,
    characters: usize,
    /// For a long atom that is not ASCII: its text, and the machine's bookmark.
    marked: Option<(Arc<str>, &'machine RefCell<Bookmark>)>,
}

impl<'machine> Measured<'machine> {
    fn new(machine: &'machine Machine, term: Cell, text: Cow<'machine, str>) -> Measured<'machine> {
        let characters = match machine.heap.view(term) {
            View::Atom(atom) => machine.atoms.characters(atom),
            View::String(_) => machine.heap.string_characters(term),
            _ => text.chars().count(),
        };
        let atom = term.as_atom().filter(|_| characters > 256 && characters < text.len());
        let marked = atom.map(|atom| (machine.atoms.shared(atom), &machine.bookmark));
        Measured { text, characters, marked }
    }

    /// The byte offset that lies `count` characters after the offset `from`.
    fn offset(&self, mut from: usize, mut count: usize) -> usize {
        if self.characters == self.text.len() {
            return from + count;
        }
        // `count` bytes hold at most `count` characters, and counting them in bulk is quick.
        while count > 0 {
            let end = (from + count..).find(|&end| self.text.is_char_boundary(end)).unwrap_or(from);
            count -= self.text[from..end].chars().count();
            from = end;
        }
        from
    }

    /// The byte offset of a character, found from the one last asked for if that is known.
    fn start(&self, index: usize) -> usize {
        let Some((text, bookmark)) = &self.marked else { return self.offset(0, index) };
        let start = match &*bookmark.borrow() {
            Some((old, at, offset)) if Arc::ptr_eq(old, text) => match index.checked_sub(*at) {
                Some(ahead) => self.offset(*offset, ahead),
                None => text[..*offset]
                    .char_indices()
                    .nth_back(at - index - 1)
                    .map_or(0, |found| found.0),
            },
            _ => self.offset(0, index),
        };
        bookmark.replace(Some((text.clone(), index, start)));
        start
    }

    fn span(&self, before: usize, length: usize) -> Option<Span> {
        let after = self.characters.checked_sub(before.checked_add(length)?)?;
        let start = self.start(before);
        Some(Span { before, length, after, start, end: self.offset(start, length) })
    }
}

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
    /// The first occurrence of `part`, which has this span's length, from this span's start on.
    fn seek(self, text: &str, part: &str) -> Option<Span> {
        let start = self.start + text[self.start..].find(part)?;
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
    let whole = Measured::new(machine, arguments[1], text);
    let part = given(machine, arguments[5], form, kind)?;
    let count = |index: usize| {
        (!arguments[index].is_variable()).then(|| count(machine, arguments[index])).transpose()
    };
    let (before, length, after) = (count(2)?, count(3)?, count(4)?);
    let length = part.as_ref().map(|part| part.chars().count()).or(length);
    let rest = |one: usize, other: usize| whole.characters.checked_sub(one.checked_add(other)?);
    let span = match (before, length, after) {
        (Some(before), Some(length), _) => whole.span(before, length),
        (Some(before), _, Some(after)) => {
            rest(before, after).and_then(|length| whole.span(before, length))
        }
        (_, Some(length), Some(after)) => {
            rest(length, after).and_then(|before| whole.span(before, length))
        }
        _ => {
            let length = after.map_or(Some(length.unwrap_or(0)), |after| rest(after, 0));
            let span = length.and_then(|length| whole.span(before.unwrap_or(0), length));
            let span =
                span.and_then(|span| part.map_or(Some(span), |part| span.seek(&whole.text, &part)));
            let searched = span.map_or(whole.text.len(), |span| span.start);
            machine.work(searched / 256);
            return Ok(span.is_some_and(|span| span.unify(machine, arguments[6])));
        }
    };
    let Some(span) = span else { return Ok(false) };
    let text = whole.text[span.start..span.end].to_owned();
    let mut counts = [span.before, span.length, span.after].into_iter().zip(&arguments[2..]);
    Ok(machine.match_text(arguments[5], form, &text)?
        && counts.all(|(count, term)| machine.unify(*term, Cell::count(count))))
}

fn next_span(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = machine.atomic_text(arguments[0], "atom")?;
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
            let part = machine.atomic_text(arguments[4], "atom")?;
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
    let Some(text) = machine.atomic_text(arguments[1], "atom")?.get(range).map(String::from) else {
        return Ok(false);
    };
    machine.match_text(arguments[4], form_of(arguments[0]), &text)
}

fn string_code(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let index = count(machine, arguments[0])?;
    let text = match arguments[1].is(Tag::List) {
        true => machine.text(arguments[1])?.to_string().into(),
        false => machine.atomic_text(arguments[1], "text")?,
    };
    let whole = Measured::new(machine, arguments[1], text);
    let span = index.checked_sub(1).and_then(|before| whole.span(before, 1));
    let character = span.and_then(|span| whole.text[span.start..].chars().next());
    Ok(character
        .is_some_and(|character| machine.unify(arguments[2], Cell::small(character as i64))))
}
