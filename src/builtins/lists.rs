//! The loops under `library/std/lists.pl` and `ordsets.pl` that spend their time along one list.
//!
//! No list that ends is longer than the heap, which is how each loop here ends on a cyclic one.

use super::{Builtin, builtin};
use crate::library_calls::LibraryCall;
use crate::machine::Machine;
use crate::term::{Cell, Fallible, Heap, ListEnd, Tag};
use std::cmp::Ordering;

/// How far `memberchk/2` goes with no look at the limits, and what a full unification counts for.
const MAX_SEARCH_STEPS: usize = 1 << 20;
const STEPS_PER_MATCH: usize = 4;

pub const BUILTINS: &[Builtin] = &[
    builtin("$length(?List, ?Length)", "", length),
    builtin("$memberchk(?Element, ?List)", "", memberchk),
    builtin("$drop(+Count, ?List, -Rest)", "", |machine, arguments| {
        let rest = drop_front(machine, arguments[0], arguments[1]);
        Ok(rest.is_some_and(|rest| machine.unify(arguments[2], rest)))
    }),
    builtin("$replace_back(+Count, ?List, -Back, -Copy, ?NewBack)", "", replace_back),
    builtin("$ord_memberchk(@Element, @Set)", "", ord_memberchk),
    builtin("$ord_merge(+Set1, +Set2, +Kept, ?Merged)", "", ord_merge),
];

/// Leaves all but the measuring of a whole list to `length_slowly/2`.
fn length(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (length, end) = machine.heap.measure(arguments[0]);
    machine.work(length);
    if end == ListEnd::Nil
        && (arguments[1].is_variable() || matches!(arguments[1].as_small(), Some(0..)))
    {
        return Ok(machine.unify(arguments[1], Cell::count(length)));
    }
    machine.enter_library(LibraryCall::LengthSlowly, arguments);
    Ok(true)
}

/// The resolved head and tail of a resolved list cell.
#[inline(always)]
fn split(heap: &Heap, list: Cell) -> Option<(Cell, Cell)> {
    list.is(Tag::List).then(|| (heap.resolve(heap[list.address()]), heap.tail(list)))
}

/// Whether two resolved terms are seen not to unify without a look inside.
#[inline(always)]
fn differ_at_top(heap: &Heap, left: Cell, right: Cell) -> bool {
    if left == right || left.is_variable() || right.is_variable() {
        return false;
    }
    !left.is_pointer()
        || left.tag() != right.tag()
        || left.is(Tag::Structure) && heap[left.address()] != heap[right.address()]
}

/// Passes the elements that a look at them and at their arguments shows not to unify with the term.
#[inline(always)]
fn skip_unlike(heap: &Heap, term: Cell, mut list: Cell, steps: &mut usize) -> Cell {
    let cells = heap.as_slice();
    let arguments = heap.arguments(term);
    let start = usize::from(term.is(Tag::Structure));
    // The first bound argument nearly always decides.
    let bound = arguments.iter().map(|&argument| heap.resolve(argument)).zip(start..);
    let probe = bound.take(4).find(|entry| !entry.0.is_variable());
    while *steps < MAX_SEARCH_STEPS
        && let Some((first, rest)) = split(heap, list)
        && (differ_at_top(heap, term, first)
            || probe.is_some_and(|(argument, offset)| {
                !first.is_variable()
                    && differ_at_top(heap, argument, heap.resolve(cells[first.address() + offset]))
            }))
    {
        list = rest;
        *steps += 1;
    }
    list
}

/// Leaves very long searches, the list's odd ends, and matches that wake goals, to `memberchk_slowly/2`.
fn memberchk(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let element = arguments[0];
    let mut rest = arguments[1];
    let mut steps = 0;
    loop {
        rest = skip_unlike(&machine.heap, element, rest, &mut steps);
        let next = split(&machine.heap, rest).filter(|_| steps < MAX_SEARCH_STEPS);
        let Some((first, tail)) = next else { break };
        let (unifies, wakes) = machine.attempt(|machine, _| {
            let unifies = machine.unify(element, first);
            let wakes = unifies && machine.flags.coroutining && machine.has_woken();
            ((unifies, wakes), unifies && !wakes)
        });
        if wakes {
            break;
        } else if unifies {
            machine.work(steps);
            return Ok(true);
        }
        rest = tail;
        steps += STEPS_PER_MATCH;
    }
    machine.work(steps);
    if rest != Cell::NIL {
        machine.enter_library(LibraryCall::MemberchkSlowly, &[element, rest]);
    }
    Ok(rest != Cell::NIL)
}

/// What follows the first elements of a list, if it has that many.
fn drop_front(machine: &mut Machine, count: Cell, list: Cell) -> Option<Cell> {
    let count =
        usize::try_from(count.as_small()?).ok().filter(|&count| count < machine.heap.top())?;
    let (steps, rest) = machine.heap.skip(list, count);
    machine.work(steps);
    (steps == count).then_some(rest)
}

/// List is Count elements and then Back, and Copy is the same elements and then NewBack.
fn replace_back(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some(back) = drop_front(machine, arguments[0], arguments[1]) else { return Ok(false) };
    let count = machine.expect_count(arguments[0])?;
    machine.room(2 * count)?;
    let copy = machine.heap.copy_front(arguments[1], count, arguments[4]);
    Ok(machine.unify(arguments[2], back) && machine.unify(arguments[3], copy))
}

fn ord_memberchk(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let mut rest = arguments[1];
    let mut steps = 0;
    let mut order = Ordering::Less;
    while order.is_lt()
        && steps < machine.heap.top()
        && let Some((first, tail)) = split(&machine.heap, rest)
    {
        order = machine.compare(first, arguments[0]);
        rest = tail;
        steps += 1;
    }
    machine.work(steps);
    Ok(order.is_eq())
}

/// Kept has a bit each for the elements that are only in Set1, in both, and only in Set2.
fn ord_merge(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let kept = machine.expect_integer(arguments[2])?;
    let keeps = |order: Ordering| kept >> (1 - order as i8) & 1 == 1;
    let mut left = arguments[0];
    let mut right = arguments[1];
    let mut steps = 0;
    let mut front = std::mem::take(&mut machine.scratch);
    front.clear();
    while let Some((first, lefts)) = split(&machine.heap, left)
        && let Some((second, rights)) = split(&machine.heap, right)
        && steps < machine.heap.top()
        // A test for an empty result is settled by the first element.
        && (front.is_empty() || arguments[3] != Cell::NIL)
    {
        let order = machine.compare(first, second);
        if keeps(order) {
            front.push(if order.is_gt() { second } else { first });
        }
        left = if order.is_le() { lefts } else { left };
        right = if order.is_ge() { rights } else { right };
        steps += 1;
    }
    machine.scratch = front;
    machine.work(steps);
    let back = match (left, right) {
        _ if arguments[3] == Cell::NIL && !machine.scratch.is_empty() => return Ok(false),
        (Cell::NIL, _) if keeps(Ordering::Greater) => right,
        (_, Cell::NIL) if keeps(Ordering::Less) => left,
        (Cell::NIL, _) | (_, Cell::NIL) => Cell::NIL,
        _ => {
            return machine
                .heap
                .length(left)
                .and_then(|_| machine.heap.length(right))
                .map(|_| false);
        }
    };
    machine.room(2 * machine.scratch.len())?;
    let merged = machine.heap.list_with_tail(machine.scratch.iter().copied(), back);
    Ok(machine.unify(arguments[3], merged))
}
