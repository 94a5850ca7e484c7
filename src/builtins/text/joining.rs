//! Joining texts, and splitting them at separators.

use super::{
    Form, atomic_text, blame, check_text, listed_text, make_text, match_text, text_of, unify_text,
};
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
    builtin("$concat(+Form, ?Left, ?Right, ?Whole, -Done)", "", |machine, arguments| concat(machine, arguments).map_err(|fault| blame(machine, named(arguments[0], ["atom_concat", "string_concat"]), 3, fault))),
];

/// The library names the form of a result `atom` or `string`.
pub(super) fn form_of(name: Cell) -> Form {
    if name == Atom::ATOM.into() { Form::Atom } else { Form::String }
}

pub(super) fn named(form: Cell, [for_atoms, for_strings]: [&str; 2]) -> &str {
    if form_of(form) == Form::Atom { for_atoms } else { for_strings }
}

/// A position or a length. Here a negative one is a domain error in both dialects.
pub(super) fn count(machine: &Machine, term: Cell) -> Fallible<usize> {
    let count = usize::try_from(machine.expect_integer(term)?);
    count.map_err(|_| Fault::Domain("not_less_than_zero", term).into())
}

/// The text of an argument if it is bound. The standard's predicates take only atoms under `iso`.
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

/// Does the work if it has at most one answer, and says in its last argument whether it did.
fn concat(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let form = form_of(arguments[0]);
    let text = |index: usize| given(machine, arguments[index], form, "atomic");
    let (index, rest) = match (text(1)?, text(2)?, text(3)?) {
        (Some(left), Some(right), _) => {
            check_text(machine, left.len() + right.len())?;
            (3, Some([left, right].concat()))
        }
        (_, _, None) => return Fault::Instantiation.raise(),
        (Some(left), _, Some(whole)) => (2, whole.strip_prefix(&*left).map(String::from)),
        (_, Some(right), Some(whole)) => (1, whole.strip_suffix(&*right).map(String::from)),
        (None, None, _) => return Ok(true),
    };
    let Some(rest) = rest else { return Ok(false) };
    Ok(match_text(machine, arguments[index], form, &rest)?
        && machine.unify(arguments[4], Cell::TRUE))
}

fn join(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let (list, whole) = (arguments[0], arguments[arguments.len() - 1]);
    let separator = if arguments.len() == 3 { text_of(machine, arguments[1])? } else { "".into() };
    let (mut joined, mut outcome, mut between) = (String::new(), Ok(()), "");
    let mut append = |part: Cell| {
        let part = atomic_text(machine, part, "text")?;
        check_text(machine, joined.len() + between.len() + part.len())?;
        joined.extend([std::mem::replace(&mut between, &separator), &part]);
        Ok(())
    };
    let end = machine.heap.walk_list(list, |part| {
        if outcome.is_ok() {
            outcome = append(part);
        }
    });
    match (outcome, end) {
        (Ok(()), ListEnd::Nil) => return unify_text(machine, whole, form, &joined),
        (Err(fault), _) if fault != Box::new(Fault::Instantiation) => return Err(fault),
        (_, ListEnd::Other(_)) => return Fault::Type("list", list).raise(),
        _ if arguments.len() == 2 || whole.is_variable() => return Fault::Instantiation.raise(),
        _ if separator.is_empty() => return Fault::Domain("non_empty_atom", arguments[1]).raise(),
        _ => {}
    }
    let text = text_of(machine, whole)?;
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
        check_text(machine, 16 * made.len())?;
        made.push(make_text(machine, form, part)?);
    }
    machine.unify_list(list, made)
}

fn split_string(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = listed_text(machine, arguments[0])?;
    let (separators, padding) =
        (listed_text(machine, arguments[1])?, listed_text(machine, arguments[2])?);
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
