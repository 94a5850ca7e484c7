//! Choosing the next variable to label. The choices themselves are made in `labeling.pl`.

use super::integer::{Extended, Integer};
use super::solver::Solver;
use super::variable::{MAX, MIN, Variable};
use crate::machine::Machine;
use crate::term::{Cell, Fallible, Tag};
use std::cmp::Reverse;

/// `'$fd_select'(+Variables, +Strategy, -Next)`. `Next` is `[]` if all have values, and else
/// `[Variable, Min, Max | Rest]`, where `Rest` is the list from its first open variable on.
///
/// The strategy is a number: its place among `leftmost`, `ff`, `ffc`, `min` and `max`.
pub fn select(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let solver = Solver::new(machine);
    let (heap, mut steps) = (&solver.machine.heap, 0);
    let tail = |list: &Cell| list.is(Tag::List).then(|| heap.resolve(heap[list.address() + 1]));
    let lists = std::iter::successors(Some(arguments[0]), tail).take(solver.longest_list().end);
    let mut open = lists.take_while(|list| list.is(Tag::List)).filter_map(|list| {
        steps += 1;
        Some((list, solver.known(heap.resolve(heap[list.address()]))?))
    });
    let next = open.next().map(|(rest, first)| {
        let others = open.map(|entry| entry.1);
        let chosen = match arguments[1].as_small() {
            Some(1) => least(first, others, |it| solver.size(it), Some(2)),
            Some(2) => {
                least(first, others, |it| (solver.size(it), Reverse(solver.degree(it))), None)
            }
            Some(3) => least(first, others, |it| solver.bounds::<Extended>(it).0, None),
            Some(4) => least(first, others, |it| solver.bounds::<Extended>(it).1.negated(), None),
            _ => first,
        };
        let fields = solver.fields(chosen);
        ([solver.term(chosen), fields[MIN], fields[MAX]], rest)
    });
    machine.work(steps);
    let next = next.map_or(Cell::NIL, |(choice, rest)| machine.heap.list_with_tail(choice, rest));
    Ok(machine.unify(arguments[2], next))
}

/// The leftmost variable with the least key. No key is below `unbeatable`.
#[inline(always)]
fn least<Key: Ord>(
    first: Variable,
    mut others: impl Iterator<Item = Variable>,
    key: impl Fn(Variable) -> Key,
    unbeatable: Option<Key>,
) -> Variable {
    let mut best = (key(first), first);
    while Some(&best.0) != unbeatable.as_ref()
        && let Some(other) = others.next()
    {
        let key = key(other);
        if key < best.0 {
            best = (key, other);
        }
    }
    best.1
}
