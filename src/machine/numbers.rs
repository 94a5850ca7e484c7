//! The fast paths of compiled arithmetic. Each returns `None` for whatever is not the plain case,
//! errors included, and the general evaluator then decides.

use crate::compile::Operator;
use crate::term::{Atom, Cell, Functor, Heap, Tag};

/// Whether both cells are small integers.
#[inline(always)]
pub fn both_small(left: Cell, right: Cell) -> bool {
    (left.bits().wrapping_sub(1) | right.bits().wrapping_sub(1)) & 7 == 0
}

/// Works on the tagged form where it can, so that overflow of the word is overflow of the cell.
#[inline(always)]
pub fn on_integers(operator: Operator, left: Cell, right: Cell) -> Option<Cell> {
    let tag = Tag::Integer as i64;
    let first = left.bits() as i64;
    let second = right.bits() as i64;
    let small = |value: i64| Cell::fits(value).then_some(value << 3 | tag);
    let divisor = Some(second >> 3).filter(|&divisor| divisor > 0);
    let tagged = match operator {
        Operator::Add => first.checked_add(second - tag)?,
        Operator::Subtract => first.checked_sub(second - tag)?,
        Operator::Multiply => (first - tag).checked_mul(second >> 3)? + tag,
        Operator::IntegerDivide => ((first >> 3) / divisor?) << 3 | tag,
        Operator::Mod => (first >> 3).rem_euclid(divisor?) << 3 | tag,
        Operator::Rem => ((first >> 3) % divisor?) << 3 | tag,
        Operator::Min => first.min(second),
        Operator::Max => first.max(second),
        Operator::ShiftLeft if (0..62).contains(&(second >> 3)) => {
            small((first >> 3).checked_mul(1 << (second >> 3))?)?
        }
        Operator::ShiftRight if (0..62).contains(&(second >> 3)) => {
            (first >> 3 >> (second >> 3)) << 3 | tag
        }
        Operator::And => first & second,
        Operator::Or => first | second,
        Operator::Xor => first ^ second | tag,
        _ => return None,
    };
    Some(Cell::from_bits(tagged as u64))
}

/// The value of an expression of small integers that is at most `depth` deep.
pub fn small_value(heap: &Heap, term: Cell, depth: usize) -> Option<Cell> {
    let operand = |term: Cell| {
        let term = heap.resolve(term);
        if term.is(Tag::Integer) {
            Some(term)
        } else {
            small_value(heap, term, depth.checked_sub(1)?)
        }
    };
    let term = heap.resolve(term);
    if !term.is(Tag::Structure) {
        return Some(term).filter(|term| term.is(Tag::Integer));
    }
    let &[header, left, right] = heap.as_slice()[term.address()..].first_chunk()?;
    let operator =
        Operator::named(Functor(header).name()).filter(|_| Functor(header).arity() == 2)?;
    on_integers(operator, operand(left)?, operand(right)?)
}

/// A function of a small integer whose value is an integer.
#[inline(always)]
pub fn on_integer(function: Option<Atom>, value: i64) -> Option<i64> {
    let value = match function {
        None => value,
        Some(Atom::MINUS) => -value,
        Some(Atom::ABS) => value.abs(),
        _ => return None,
    };
    Cell::fits(value).then_some(value)
}

/// A function whose value is a float, of a float or else of an integer that it converts.
#[inline(always)]
pub fn on_float(function: Option<Atom>, value: f64) -> Option<f64> {
    let value = match function {
        None | Some(Atom::FLOAT) => value,
        Some(Atom::MINUS) => -value,
        Some(Atom::ABS) => value.abs(),
        Some(Atom::SQRT) => value.sqrt(),
        _ => return None,
    };
    value.is_finite().then_some(value)
}

/// For operands of which at least one is a float.
#[inline(always)]
pub fn on_floats(operator: Operator, left: f64, right: f64) -> Option<f64> {
    let value = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        _ => return None,
    };
    value.is_finite().then_some(value)
}

/// For integers of up to two words, such as the products in a 64-bit hash. Adds at most three cells.
#[inline(never)]
pub fn wide_value(heap: &mut Heap, operator: Operator, left: Cell, right: Cell) -> Option<Cell> {
    let left = heap.as_wide(heap.resolve(left))?;
    let right = heap.as_wide(right)?;
    Some(heap.wide(on_wide(operator, left, right)?))
}

#[inline(always)]
fn on_wide(operator: Operator, left: i128, right: i128) -> Option<i128> {
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::IntegerDivide if right > 0 => Some(left / right),
        Operator::Mod if right > 0 => Some(left.rem_euclid(right)),
        Operator::Rem if right > 0 => Some(left % right),
        Operator::ShiftLeft if (0..127).contains(&right) => left.checked_mul(1 << right),
        Operator::ShiftRight if (0..127).contains(&right) => Some(left >> right),
        Operator::And => Some(left & right),
        Operator::Or => Some(left | right),
        Operator::Xor => Some(left ^ right),
        _ => None,
    }
}
