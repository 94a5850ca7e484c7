//! Joining texts, and splitting them at separators.

use super::{
    Form, append_atomic, append_text, atomic_text, borrowed_text, check_text, make_text,
    match_text, unify_text, with_buffer,
};
use crate::library_calls::LibraryCall;
use crate::machine::{Builtin, Machine, builtin};
use crate::term::{Atom, Cell, Fallible, Fault, ListEnd};
use std::borrow::Cow;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    builtin("atomic_list_concat(+List, -Atom)", "Atom is the atoms, strings and numbers of List joined together.", |machine, arguments| join(machine, arguments, Form::Atom)),
    builtin("atomic_list_concat(?List, +Separator, ?Atom)", "Joins List with Separator between the parts, or splits Atom at each Separator.", |machine, arguments| join(machine, arguments, Form::Atom)),
    builtin("atomics_to_string(+List, -String)", "String is the atoms, strings and numbers of List joined together.", |machine, arguments| join(machine, arguments, Form::String)),
    builtin("atomics_to_string(+List, +Separator, -String)", "String is List joined with Separator between the parts.", |machine, arguments| join(machine, arguments, Form::String)),
    builtin("split_string(+Text, +Separators, +Padding, -Strings)", "Splits Text at each of the Separators and strips Padding from the parts.", split_string),
    builtin("atom_concat(?Left, ?Right, ?Whole)", "The atom Whole is Left followed by Right; gives each split of Whole on backtracking.", |machine, arguments| concat(machine, arguments, Form::Atom)),
    builtin("string_concat(?Left, ?Right, ?Whole)", "The string Whole is Left followed by Right; gives each split of Whole on backtracking.", |machine, arguments| concat(machine, arguments, Form::String)),
];

/// The library names the form of a result `atom` or `string`.
pub(super) fn form_of(name: Cell) -> Form {
    if name == Atom::ATOM.into() { Form::Atom } else { Form::String }
}

/// A position or a length. Here a negative one is a domain error in both dialects.
pub(super) fn count(machine: &Machine, term: Cell) -> Fallible<usize> {
    let count = usize::try_from(machine.expect_integer(term)?);
    count.map_err(|_| Fault::Domain("not_less_than_zero", term).into())
}

/// The text of an argument if it is bound. The standard's predicates take only atoms under `iso`.
#[inline(always)]
pub(super) fn given<'machine>(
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
    atomic_text(machine, term, kind).map(Some)
}

/// Leaves it to `text_split/5` if there can be several answers.
#[inline(always)]
fn concat(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let &[left, right, whole] = arguments else { return Ok(false) };
    with_buffer(machine, |machine, made| {
        let first = given(machine, left, form, "atomic")?;
        let second = given(machine, right, form, "atomic")?;
        let both = given(machine, whole, form, "atomic")?;
        let (result, parts) = match (first.as_deref(), second.as_deref(), both.as_deref()) {
            (Some(first), Some(second), _) => (whole, Some([first, second])),
            (_, _, None) => return Fault::Instantiation.raise(),
            (Some(first), _, Some(both)) => (right, both.strip_prefix(first).map(|it| [it, ""])),
            (_, Some(second), Some(both)) => (left, both.strip_suffix(second).map(|it| [it, ""])),
            (None, None, Some(both)) => {
                let length = Cell::count(both.chars().count());
                let name = if form == Form::Atom { Atom::ATOM } else { Atom::STRING };
                machine.enter_library(
                    LibraryCall::TextSplit,
                    &[name.into(), left, right, whole, length],
                );
                return Ok(true);
            }
        };
        let Some([first, second]) = parts else { return Ok(false) };
        check_text(machine, first.len() + second.len())?;
        made.reserve(first.len() + second.len());
        made.push_str(first);
        made.push_str(second);
        match_text(machine, result, form, made)
    })
}

fn join(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let list = arguments[0];
    let whole = arguments[arguments.len() - 1];
    // The buffer starts with the separator.
    with_buffer(machine, |machine, text| {
        if let &[_, separator, _] = arguments {
            append_text(machine, separator, Form::Atom, text)?;
        }
        let start = text.len();
        let mut between = 0;
        let mut outcome = Ok(());
        let end = machine.heap.walk_list(list, |part| {
            if outcome.is_ok() {
                text.extend_from_within(..std::mem::replace(&mut between, start));
                outcome = append_atomic(machine, part, "text", text)
                    .and_then(|()| check_text(machine, text.len()));
            }
        });
        match (outcome, end) {
            (Ok(()), ListEnd::Nil) => return unify_text(machine, whole, form, &text[start..]),
            (Err(fault), _) if *fault != Fault::Instantiation => return Err(fault),
            (_, ListEnd::Other(_)) => return Fault::Type("list", list).raise(),
            _ if arguments.len() == 2 || whole.is_variable() => {
                return Fault::Instantiation.raise();
            }
            _ if start == 0 => return Fault::Domain("non_empty_atom", arguments[1]).raise(),
            _ => text.truncate(start),
        }
        append_text(machine, whole, Form::Atom, text)?;
        let (separator, text) = text.split_at(start);
        match separator.parse::<char>() {
            Ok(character) => unify_parts(machine, list, form, text.split(character)),
            Err(_) => unify_parts(machine, list, form, text.split(separator)),
        }
    })
}

fn unify_parts<'text>(
    machine: &mut Machine,
    list: Cell,
    form: Form,
    parts: impl Iterator<Item = &'text str>,
) -> Fallible<bool> {
    let mut made = std::mem::take(&mut machine.scratch);
    made.clear();
    for part in parts {
        check_text(machine, 16 * made.len())?;
        made.push(make_text(machine, form, part)?);
    }
    machine.room(2 * made.len())?;
    let parts = machine.heap.list(made.drain(..));
    machine.scratch = made;
    Ok(machine.unify(list, parts))
}

/// The characters of a text, as a set.
pub struct Characters {
    ascii: [u64; 2],
    others: String,
}

impl Characters {
    #[inline]
    pub fn of(machine: &Machine, term: Cell) -> Fallible<Characters> {
        let mut set = Characters { ascii: [0; 2], others: String::new() };
        for character in borrowed_text(machine, term)?.chars() {
            match set.ascii.get_mut(character as usize / 64) {
                Some(bits) => *bits |= 1 << (character as usize % 64),
                None => set.others.push(character),
            }
        }
        Ok(set)
    }

    #[inline(always)]
    pub fn has(&self, character: char) -> bool {
        match self.ascii.get(character as usize / 64) {
            Some(bits) => bits >> (character as usize % 64) & 1 == 1,
            None => self.others.contains(character),
        }
    }
}

fn split_string(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    with_buffer(machine, |machine, text| {
        append_text(machine, arguments[0], Form::String, text)?;
        let separators = Characters::of(machine, arguments[1])?;
        let padding = Characters::of(machine, arguments[2])?;
        machine.work(text.len() / 64 * (2 + separators.others.len() + padding.others.len()));
        let pads = |character| padding.has(character);
        let mut rest = Some(text.trim_matches(pads));
        // Padding goes first, so a run of separators that are also padding counts as one.
        let parts = std::iter::from_fn(|| {
            let text = rest?.trim_start_matches(pads);
            let split = text.split_once(|character| separators.has(character));
            rest = split.map(|split| split.1);
            Some(split.map_or(text, |split| split.0).trim_end_matches(pads))
        });
        unify_parts(machine, arguments[3], Form::String, parts)
    })
}
