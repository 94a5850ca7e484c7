//! Plain words for the errors of `library(clpfd)`.

use super::show;
use super::wording::{Parts, found};
use crate::machine::Machine;
use crate::syntax::Diagnostic;
use crate::term::{Atom, Cell, View};
use std::sync::Arc;

/// `written` is the goal that led to the error, as it was written, and `names` are its variables'.
pub fn describe(
    machine: &Machine,
    parts: &Parts,
    written: Option<Cell>,
    names: &[(Arc<str>, Cell)],
) -> Option<Diagnostic> {
    let ("domain_error", &[kind, culprit]) = machine.name_of(parts.formal?)? else {
        return unbounded(machine, parts, written, names);
    };
    let (wanted, help) = match machine.name_of(kind)?.0 {
        "clpfd_expression" => ("an expression over integers", expression_help(machine, culprit)),
        "clpfd_domain" => ("a domain", "write it as `1..9`, `0..sup` or `1..3 \\/ 7..9`"),
        "clpfd_relation" => ("a relation", "use `#=`, `#\\=`, `#<`, `#>`, `#=<` or `#>=`"),
        "clpfd_reifiable_expression" => (
            "a constraint that can be true or false",
            "use a comparison such as `X #> 0`, `X in 1..9`, or a variable that is 0 or 1",
        ),
        "labeling_option" => (
            "an option of labeling/2",
            "the options come first, and are `leftmost`, `ff`, `ffc`, `min`, `max`, `up`, `down`, \
             `step`, `enum`, `bisect`, `min(Expression)` and `max(Expression)`",
        ),
        "consistent_labeling_options" | "nonrepeating_labeling_options" => (
            "options of labeling/2 that agree",
            "give at most one way to choose the variable, one order of values and one branching",
        ),
        _ => return None,
    };
    let message = format!("domain error: expected {wanted}, but found {}", found(machine, culprit));
    Some(Diagnostic::error(message).with_help(help))
}

fn expression_help(machine: &Machine, culprit: Cell) -> &'static str {
    match (machine.heap.view(culprit), machine.name_of(culprit)) {
        (View::Float(_), _) => {
            "constraints are over integers: count in a smaller unit, such as cents"
        }
        (_, Some(("/", [_, _]))) => "constraints are over integers: divide with `//` or `div`",
        (View::Atom(_), _) => {
            "constraints are over integers, and a variable begins with a capital letter"
        }
        _ => {
            "constraints are over integers, with `+`, `-`, `*`, `//`, `div`, `mod`, `rem`, `^`, \
              `abs`, `min` and `max`"
        }
    }
}

/// Labelling has met a variable with infinitely many values.
fn unbounded(
    machine: &Machine,
    parts: &Parts,
    written: Option<Cell>,
    names: &[(Arc<str>, Cell)],
) -> Option<Diagnostic> {
    let heap = &machine.heap;
    let ("context", &[_, reason]) =
        machine.name_of(heap.unpack::<2>(parts.ball, Atom::ERROR)?[1])?
    else {
        return None;
    };
    let ("unbounded", &[position, domain]) = machine.name_of(reason)? else { return None };
    let position = machine.expect_count(position).ok()?;

    // With two such calls in the goal, there is no telling which one is at fault.
    let mut calls = Vec::new();
    heap.contains(written.unwrap_or(Cell::NIL), |part| {
        calls.extend(
            (parts.builtin.is_some() && heap.functor(part) == parts.builtin).then_some(part),
        );
        false
    });
    let argument =
        calls.first().filter(|_| calls.len() == 1).and_then(|&it| heap.arguments(it).last());
    let name = |term: Cell| names.iter().find(|it| it.1 == heap.resolve(term)).map(|it| &*it.0);
    let is_single = parts.builtin.is_some_and(|it| machine.atoms.text(it.name()) == "indomain");
    let element = argument.and_then(|&argument| match is_single {
        true => Some(argument),
        false => heap.elements(argument).ok()?.get(position.checked_sub(1)?).copied(),
    });
    let (subject, example) = match (element.and_then(name), argument.copied().and_then(name)) {
        (Some(variable), _) => (format!("`{variable}`"), format!("{variable} in 1..9")),
        (None, Some(list)) => {
            (format!("element {position} of `{list}`"), format!("{list} ins 1..9"))
        }
        (None, None) if is_single => ("its variable".into(), "X in 1..9".into()),
        (None, None) => (format!("element {position} of its list"), "Xs ins 1..9".into()),
    };
    let domain = show(machine, domain);
    let message = format!(
        "instantiation error: labelling cannot try all values of {subject}, which is in {domain}"
    );
    Some(
        Diagnostic::error(message)
            .with_help(format!("bound it on both sides first, as in `{example}`")),
    )
}
