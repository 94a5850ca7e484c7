//! The standard order of terms: variables, numbers, strings, atoms, compounds.
//!
//! Numbers compare by value, a float before an equal integer; the ISO order puts every float
//! before every integer. Variables compare by age, which the collector preserves.

use super::{Atoms, Cell, Functor, Heap, Revisits, Tag, View};
use smallvec::SmallVec;
use std::cmp::Ordering;

#[inline(always)]
pub fn compare(heap: &Heap, atoms: &Atoms, iso: bool, left: Cell, right: Cell) -> Ordering {
    let left = heap.resolve(left);
    let right = heap.resolve(right);
    let cells = &heap.cells[..];
    let first = left.address();
    let second = right.address();
    let (lefts, rights) = match (left.tag(), right.tag()) {
        (Tag::Structure, Tag::Structure) if cells[first] == cells[second] && left != right => {
            let arity = Functor(cells[first]).arity();
            (&cells[first + 1..][..arity], &cells[second + 1..][..arity])
        }
        (Tag::List, Tag::List) if left != right => {
            return compare_deeply(heap, atoms, iso, left, right);
        }
        _ => return compare_principal(heap, atoms, iso, left, right),
    };
    // Most compounds differ in a leading argument that is not compound itself.
    for (&first, &second) in lefts.iter().zip(rights) {
        let first = heap.resolve(first);
        let second = heap.resolve(second);
        match compare_principal(heap, atoms, iso, first, second) {
            Ordering::Equal if first != second && first.is_compound() => {
                return compare_deeply(heap, atoms, iso, left, right);
            }
            Ordering::Equal => {}
            order => return order,
        }
    }
    Ordering::Equal
}

/// Compares compounds with the same functor.
#[inline(never)]
fn compare_deeply(heap: &Heap, atoms: &Atoms, iso: bool, left: Cell, right: Cell) -> Ordering {
    let mut pending = SmallVec::<[_; 8]>::new();
    let mut revisits = Revisits::new(heap);
    let mut run = (heap.arguments(left), heap.arguments(right));
    loop {
        let ([first, lefts @ ..], [second, rights @ ..]) = run else {
            let Some(outer) = pending.pop() else { return Ordering::Equal };
            run = outer;
            continue;
        };
        run = (lefts, rights);
        let first = heap.resolve(*first);
        let second = heap.resolve(*second);
        let order = compare_principal(heap, atoms, iso, first, second);
        if order.is_ne() {
            return order;
        }
        if first != second && first.is_compound() && !revisits.again(first, second) {
            if !lefts.is_empty() {
                pending.push(run);
            }
            run = (heap.arguments(first), heap.arguments(second));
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
        return atoms.compare(left, right);
    }
    if left.is_variable() || right.is_variable() {
        let rank = |term: Cell| if term.is_variable() { term.address() } else { usize::MAX };
        return rank(left).cmp(&rank(right));
    }
    let header = |term: Cell| heap.cells[term.address()];
    let same_structure =
        left.is(Tag::Structure) && right.is(Tag::Structure) && header(left) == header(right);
    if same_structure || left.is(Tag::List) && right.is(Tag::List) {
        return Ordering::Equal;
    }
    compare_unlike(heap, atoms, iso, left, right)
}

#[inline(never)]
fn compare_unlike(heap: &Heap, atoms: &Atoms, iso: bool, left: Cell, right: Cell) -> Ordering {
    let rank = |view: View| match view {
        View::Variable(_) => 0,
        View::Float(_) if iso => 1,
        View::Float(_) | View::Integer(_) | View::Big => 2,
        View::String(_) => 3,
        View::Atom(_) => 4,
        View::Compound(..) => 5,
    };
    match (heap.view(left), heap.view(right)) {
        (first, second) if rank(first) != rank(second) => rank(first).cmp(&rank(second)),
        (View::String(first), View::String(second)) => first.cmp(second),
        (View::Float(first), View::Float(second)) => {
            second.is_nan().cmp(&first.is_nan()).then(first.total_cmp(&second))
        }
        (View::Compound(first, lefts), View::Compound(second, rights)) => {
            lefts.len().cmp(&rights.len()).then_with(|| atoms.compare(first, second))
        }
        (first, second) => {
            let is_integer = |view: View| !matches!(view, View::Float(_));
            let numbers = heap.as_number(left).zip(heap.as_number(right));
            let by_value = numbers.and_then(|(left, right)| left.compare(&right));
            by_value.unwrap_or(Ordering::Equal).then(is_integer(first).cmp(&is_integer(second)))
        }
    }
}
