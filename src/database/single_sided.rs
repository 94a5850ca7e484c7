//! Rules written `Head, Guard => Body`, whose head only matches a goal and never binds it.
//!
//! Such a rule is stored as `Head => Guard, !, Body`, so all that reads a rule finds its head and
//! its goals in the usual places.

use super::strip_module;
use crate::term::{Atom, Cell, Functor, Heap};

/// The clause `Head :- Guard, !, Body` for a term `Head, Guard => Body`.
#[inline(always)]
pub fn with_cut(heap: &mut Heap, rule: Cell, module: Atom) -> Option<Cell> {
    let (module, rule) = strip_module(heap, rule, module);
    let is_rule = heap.functor(rule)? == Functor::new(Atom::MATCH_ARROW, 2);
    if is_rule { rewritten(heap, rule, module) } else { None }
}

#[inline(never)]
fn rewritten(heap: &mut Heap, rule: Cell, module: Atom) -> Option<Cell> {
    let [left, body] = heap.unpack(rule, Atom::MATCH_ARROW)?;
    let body = heap.compound(Atom::COMMA, &[Atom::CUT.into(), body]);
    let parts = match heap.unpack(left, Atom::COMMA) {
        Some([head, guard]) => [head, heap.compound(Atom::COMMA, &[guard, body])],
        None => [left, body],
    };
    let clause = heap.compound(Atom::NECK, &parts);
    Some(heap.compound(Atom::COLON, &[module.into(), clause]))
}

/// The guard, if there is one, and the body of a stored rule.
pub fn guard_and_body(heap: &Heap, stored: Cell) -> (Option<Cell>, Cell) {
    let stored = strip_module(heap, stored, Atom::USER).1;
    let Some([first, rest]) = heap.unpack(stored, Atom::COMMA) else { return (None, stored) };
    match heap.unpack::<2>(rest, Atom::COMMA) {
        Some([_, body]) if first != Atom::CUT.into() => (Some(first), body),
        _ => (None, rest),
    }
}

/// The term `Head, Guard => Body` for a stored rule.
pub fn as_written(heap: &mut Heap, head: Cell, stored: Cell) -> Cell {
    let (guard, body) = guard_and_body(heap, stored);
    let left = guard.map_or(head, |guard| heap.compound(Atom::COMMA, &[head, guard]));
    heap.compound(Atom::MATCH_ARROW, &[left, body])
}
