//! Sorting by the standard order of terms. Every sort is stable.

use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Fault, Functor, Tag};
use std::cmp::Ordering;

/// How many integers are sorted without a look at the limits.
const PRESORTED: usize = 1 << 20;

pub const BUILTINS: &[Builtin] = &[
    builtin(
        "sort(+List, -Sorted)",
        "Sorts a list and removes duplicates.",
        |machine, arguments| sort(machine, arguments, &[], Atom::BEFORE),
    ),
    builtin("msort(+List, -Sorted)", "Sorts a list and keeps duplicates.", |machine, arguments| {
        sort(machine, arguments, &[], Atom::NOT_AFTER)
    }),
    builtin(
        "keysort(+Pairs, -Sorted)",
        "Sorts Key-Value pairs by key, keeping the order of equal keys.",
        keysort,
    ),
    builtin(
        "sort(+Key, +Order, +List, -Sorted)",
        "Sorts on argument Key, or the whole for 0; @< and @> remove duplicates, @=< and @>= keep them.",
        sort_on_key,
    ),
];

fn keysort(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let not_pair = |element: &Cell| machine.heap.functor(*element) != Some(Functor::PAIR);
    let mut wrong = machine.heap.elements(arguments[0])?.into_iter().find(not_pair);
    if machine.flags.iso {
        machine.heap.walk_list(arguments[1], |element| {
            wrong = wrong
                .or(Some(element).filter(|element| !element.is_variable() && not_pair(element)))
        });
    }
    wrong.map_or_else(
        || sort(machine, arguments, &[1], Atom::NOT_AFTER),
        |element| Err(Fault::expected("pair", element)),
    )
}

fn sort_on_key(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let steps = if arguments[0].is(Tag::List) {
        machine.heap.elements(arguments[0])?
    } else {
        vec![arguments[0]]
    };
    let mut path =
        steps.into_iter().map(|step| machine.expect_count(step)).collect::<Fallible<Vec<_>>>()?;
    path.retain(|&index| index > 0);
    let order = match machine.expect_atom(arguments[1])? {
        Atom::BEFORE | Atom::LESS => Atom::BEFORE,
        Atom::NOT_AFTER | Atom::AT_MOST => Atom::NOT_AFTER,
        Atom::AFTER | Atom::GREATER => Atom::AFTER,
        Atom::NOT_BEFORE | Atom::AT_LEAST => Atom::NOT_BEFORE,
        _ => return Fault::Domain("order", arguments[1]).raise(),
    };
    sort(machine, &arguments[2..], &path, order)
}

/// The part of an element that a path of argument positions leads to.
#[inline]
fn key(machine: &mut Machine, element: Cell, path: &[usize]) -> Fallible<Cell> {
    path.iter().try_fold(element, |term, &index| {
        match machine.heap.arguments(term).get(index - 1) {
            Some(&argument) => Ok(machine.heap.resolve(argument)),
            None if !term.is_compound() => Err(Fault::expected("compound", term)),
            None => {
                let parts = [machine.atom("argument"), Cell::count(index), term];
                Fault::Formal(machine.structure("existence_error", &parts)).raise()
            }
        }
    })
}

fn sort(machine: &mut Machine, lists: &[Cell], path: &[usize], order: Atom) -> Fallible<bool> {
    let mut elements = machine.heap.elements(lists[0])?;
    if machine.flags.iso {
        machine.expect_partial_list(lists[1])?;
    }
    let (descends, merges) = (
        matches!(order, Atom::AFTER | Atom::NOT_BEFORE),
        matches!(order, Atom::AFTER | Atom::BEFORE),
    );
    let steps = elements.len() * (elements.len() + 1).ilog2() as usize;

    let rank = |integer: Cell| if descends { !integer.bits() } else { integer.bits() } as i64;
    if path.is_empty() && elements.iter().all(|element| element.is(Tag::Integer)) {
        elements = merge_sort(
            machine,
            elements,
            Some(&|run| run.sort_unstable_by_key(|&element| rank(element))),
            |left, right| rank(left) > rank(right),
        )?;
        machine.work(steps);
        if merges {
            elements.dedup();
        }
        return machine.unify_list(lists[1], elements);
    }
    let mut sorted: Vec<(Cell, Cell)> = Vec::with_capacity(elements.len());
    for element in elements {
        sorted.push((key(machine, element, path)?, element));
    }
    if sorted.iter().all(|entry| entry.0.is(Tag::Integer)) {
        sorted = merge_sort(
            machine,
            sorted,
            Some(&|run| run.sort_by_key(|entry| rank(entry.0))),
            |left, right| rank(left.0) > rank(right.0),
        )?;
    } else {
        let wrong = if descends { Ordering::Less } else { Ordering::Greater };
        sorted = merge_sort(machine, sorted, None, |left, right| {
            machine.compare(left.0, right.0) == wrong
        })?;
    }
    machine.work(steps);
    if merges {
        sorted.dedup_by(|later, earlier| machine.compare(earlier.0, later.0).is_eq());
    }
    machine.unify_list(lists[1], sorted.into_iter().map(|entry| entry.1).collect())
}

/// A quicker way to sort the first runs.
type Presort<'sort, Item> = Option<&'sort dyn Fn(&mut [Item])>;

/// Unlike the standard library's sorts this one can be interrupted, and does not panic on an order
/// that is not total, as that of cyclic terms is not. Runs already in order cost one comparison.
fn merge_sort<Item: Copy>(
    machine: &Machine,
    mut items: Vec<Item>,
    presort: Presort<Item>,
    swapped: impl Fn(Item, Item) -> bool,
) -> Fallible<Vec<Item>> {
    let (mut merged, mut width, mut steps) = (Vec::new(), 1, 0);
    let mut step = |count: usize| {
        steps += count;
        let stops = steps % (1 << 14) < count && machine.watch().must_stop(steps);
        if stops { Fault::Interrupted(steps).raise() } else { Ok(()) }
    };
    if let Some(presort) = presort {
        width = PRESORTED;
        for run in items.chunks_mut(width) {
            presort(run);
            step(run.len() * run.len().ilog2() as usize)?;
        }
    }
    while width < items.len() {
        merged.reserve_exact(items.len());
        for pair in items.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            step(1)?;
            if right.first().is_some_and(|&first| swapped(left[left.len() - 1], first)) {
                while let ([first, lefts @ ..], [second, rights @ ..]) = (left, right) {
                    step(1)?;
                    if swapped(*first, *second) {
                        merged.push(*second);
                        right = rights;
                    } else {
                        merged.push(*first);
                        left = lefts;
                    }
                }
            }
            merged.extend(left.iter().chain(right));
        }
        std::mem::swap(&mut items, &mut merged);
        merged.clear();
        width *= 2;
    }
    Ok(items)
}
