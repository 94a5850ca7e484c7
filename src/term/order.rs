//! The standard order of terms: variables, numbers, atoms, strings, compounds.
//!
//! Numbers compare by value, a float before an equal integer; the ISO order puts every float
//! before every integer. Variables compare by age, which the collector preserves.

use super::{Atoms, Cell, Heap, Revisits, Tag, View};
use std::cmp::Ordering;

pub fn compare(heap: &Heap, atoms: &Atoms, iso: bool, left: Cell, right: Cell) -> Ordering {
    let (mut left, mut right) = (left, right);
    let mut pending: Vec<(Cell, Cell)> = Vec::new();
    let mut revisits = Revisits::new(heap);
    loop {
        (left, right) = (heap.resolve(left), heap.resolve(right));
        let order = compare_principal(heap, atoms, iso, left, right);
        if order.is_ne() {
            return order;
        }
        if left != right && left.is_compound() && !revisits.again(left, right) {
            let (lefts, rights) = (heap.arguments(left), heap.arguments(right));
            // Leading arguments that are not compound are settled here, without the stack.
            for (index, (&first, &second)) in lefts.iter().zip(rights).enumerate() {
                let (first, second) = (heap.resolve(first), heap.resolve(second));
                if first != second && first.is_compound() && second.is_compound() {
                    let pairs = lefts[index..].iter().copied().zip(rights[index..].iter().copied());
                    pending.extend(pairs.rev());
                    break;
                }
                let order = compare_principal(heap, atoms, iso, first, second);
                if order.is_ne() {
                    return order;
                }
            }
        }
        match pending.pop() {
            Some(pair) => (left, right) = pair,
            None => return Ordering::Equal,
        }
    }
}

/// Compares resolved terms without looking at arguments.
#[inline(always)]
fn compare_principal(heap: &Heap, atoms: &Atoms, iso: bool, left: Cell, right: Cell) -> Ordering {
    if left == right || left.is(Tag::Integer) && right.is(Tag::Integer) {
        return (left.0 as i64).cmp(&(right.0 as i64));
    }
    if let (Some(left), Some(right)) = (left.as_atom(), right.as_atom()) {
        return atoms.text(left).cmp(atoms.text(right));
    }
    if left.is_compound() && right.is_compound() && heap.functor(left) == heap.functor(right) {
        return Ordering::Equal;
    }
    compare_unlike(heap, atoms, iso, left, right)
}

fn compare_unlike(heap: &Heap, atoms: &Atoms, iso: bool, left: Cell, right: Cell) -> Ordering {
    let rank = |view: View| match view {
        View::Variable(_) => 0,
        View::Float(_) if iso => 1,
        View::Float(_) | View::Integer(_) | View::Big => 2,
        View::Atom(_) => 3,
        View::String(_) => 4,
        View::Compound(..) => 5,
    };
    match (heap.view(left), heap.view(right)) {
        (first, second) if rank(first) != rank(second) => rank(first).cmp(&rank(second)),
        (View::Variable(_), _) => left.address().cmp(&right.address()),
        (View::String(first), View::String(second)) => first.cmp(second),
        (View::Float(first), View::Float(second)) => {
            second.is_nan().cmp(&first.is_nan()).then(first.total_cmp(&second))
        }
        (View::Compound(first, lefts), View::Compound(second, rights)) => {
            lefts.len().cmp(&rights.len()).then_with(|| atoms.text(first).cmp(atoms.text(second)))
        }
        (first, second) => {
            let is_integer = |view: View| !matches!(view, View::Float(_));
            let numbers = heap.as_number(left).zip(heap.as_number(right));
            let by_value = numbers.and_then(|(left, right)| left.compare(&right));
            by_value.unwrap_or(Ordering::Equal).then(is_integer(first).cmp(&is_integer(second)))
        }
    }
}
