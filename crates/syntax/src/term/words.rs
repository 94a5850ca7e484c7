//! Arithmetic on integers of any size, straight from the heap's words and into them.
//!
//! `dashu-int` computes only on numbers that it owns, and for an operation that takes a few passes,
//! copying the operands out and the result back costs more than the operation. So those are done
//! here. Long products, divisions by long numbers, and all the rest are left to the evaluator.

use super::cell::BoxKind;
use super::heap::wide_of;
use super::{Atom, Cell, Heap, Tag};
use dashu_int::{DoubleWord, IBig, Sign, Word};
use std::cmp::Ordering;

const CELL_WORDS: usize = size_of::<Cell>() / size_of::<Word>();
/// The words of an integer that the heap keeps in two's complement.
type Short = [Word; 2 * CELL_WORDS];
/// With two factors or a divisor of more words than this, the evaluator is quicker.
const FEW_WORDS: usize = 8;

/// The words of the magnitude start with the lowest, and the last is not zero.
#[derive(Clone, Copy)]
struct Signed<'words> {
    is_negative: bool,
    words: &'words [Word],
}

#[inline(always)]
fn trimmed(mut words: &[Word]) -> &[Word] {
    while let [rest @ .., 0] = words {
        words = rest;
    }
    words
}

/// The term must be a resolved integer. If it is short, its magnitude is written to `short`.
#[inline(always)]
fn read<'words>(cells: &'words [Cell], term: Cell, short: &'words mut Short) -> Signed<'words> {
    let value = match term.as_small() {
        Some(value) => i128::from(value),
        None => match cells[term.address()..] {
            [Cell::WIDE_HEADER, low, high, ..] => wide_of(low, high),
            ref boxed => {
                let words = trimmed(bytemuck::cast_slice(&boxed[2..=boxed[0].raw_cells()]));
                return Signed { is_negative: boxed[1].0 != 0, words };
            }
        },
    };
    *short = std::array::from_fn(|at| (value.unsigned_abs() >> (at as u32 * Word::BITS)) as Word);
    Signed { is_negative: value < 0, words: trimmed(short) }
}

fn compare_magnitudes(left: &[Word], right: &[Word]) -> Ordering {
    left.len().cmp(&right.len()).then_with(|| left.iter().rev().cmp(right.iter().rev()))
}

/// Adds or subtracts the shorter magnitude. `result` is longer than both.
#[inline(always)]
fn with_carries(
    long: &[Word],
    short: &[Word],
    result: &mut [Word],
    step: impl Fn(Word, Word, bool) -> (Word, bool),
) {
    let mut carry = false;
    // The carry stays in the processor's flag only within code that has no loop.
    let (blocks, _) = short.as_chunks::<8>();
    let pairs = long.as_chunks::<8>().0.iter().zip(blocks);
    for (block, (left, right)) in result.as_chunks_mut::<8>().0.iter_mut().zip(pairs) {
        for index in 0..8 {
            (block[index], carry) = step(left[index], right[index], carry);
        }
    }
    for index in 8 * blocks.len()..long.len() {
        (result[index], carry) = step(long[index], short.get(index).map_or(0, |&it| it), carry);
    }
    result[long.len()] = carry.into();
}

/// Tells whether the sum is negative.
fn add(left: Signed, right: Signed, result: &mut [Word]) -> bool {
    let is_less = compare_magnitudes(left.words, right.words).is_lt();
    let [greater, lesser] = if is_less { [right, left] } else { [left, right] };
    if left.is_negative == right.is_negative {
        with_carries(greater.words, lesser.words, result, Word::carrying_add)
    } else {
        with_carries(greater.words, lesser.words, result, Word::borrowing_sub)
    }
    greater.is_negative
}

fn multiply(long: &[Word], short: &[Word], result: &mut [Word]) {
    for (shift, &factor) in short.iter().enumerate() {
        let mut carry = 0;
        for (place, &word) in result[shift..].iter_mut().zip(long) {
            let earlier = if shift == 0 { 0 } else { *place };
            (*place, carry) = word.carrying_mul_add(factor, earlier, carry);
        }
        result[shift + long.len()] = carry;
    }
}

/// Long division, as in Knuth's algorithm D. `number` needs a zero above its highest word. It is
/// left with the remainder in as many words as the divisor has, and the quotient above that.
fn divide_long(number: &mut [Word], divisor: &[Word]) {
    let top = divisor.len() - 1;
    let zeros = divisor[top].leading_zeros();
    // A word as it would be if all were shifted until the divisor's highest bit is set.
    let shifted = |words: &[Word], index: usize| {
        DoubleWord::from(words[index] << zeros | words[index - 1].unbounded_shr(Word::BITS - zeros))
    };
    for start in (0..number.len().saturating_sub(divisor.len())).rev() {
        let part = &mut number[start..=start + divisor.len()];
        // This is never too low, and at most two too high.
        let guess =
            (shifted(part, top + 1) << Word::BITS | shifted(part, top)) / shifted(divisor, top);
        let mut digit = Word::try_from(guess).unwrap_or(Word::MAX);
        let mut carry = 0;
        let mut is_negative = false;
        for (place, &word) in part.iter_mut().zip(divisor.iter().chain([&0])) {
            let product;
            (product, carry) = word.carrying_mul(digit, carry);
            (*place, is_negative) = place.borrowing_sub(product, is_negative);
        }
        while is_negative {
            let mut carry = false;
            for (place, &word) in part.iter_mut().zip(divisor.iter().chain([&0])) {
                (*place, carry) = place.carrying_add(word, carry);
            }
            digit -= 1;
            is_negative = !carry;
        }
        part[top + 1] = digit;
    }
}

/// Returns the remainder.
fn divide(words: &[Word], divisor: Word, quotient: &mut [Word]) -> Word {
    let mut rest = 0;
    for (place, &word) in quotient.iter_mut().zip(words).rev() {
        let part = DoubleWord::from(rest) << Word::BITS | DoubleWord::from(word);
        *place = (part / DoubleWord::from(divisor)) as Word;
        rest = word.wrapping_sub(place.wrapping_mul(divisor));
    }
    rest
}

fn shift_right(words: &[Word], distance: Word, result: &mut [Word]) {
    let kept = words.get((distance / Word::BITS as Word) as usize..).unwrap_or_default();
    let bits = distance as u32 % Word::BITS;
    let higher = kept.iter().skip(1).chain([&0]);
    for ((place, word), higher) in result.iter_mut().zip(kept).zip(higher) {
        *place = word >> bits | higher.unbounded_shl(Word::BITS - bits);
    }
}

/// Writes the magnitude of the result over zeros, and tells whether it is negative.
#[inline(always)]
fn operate(name: Atom, left: Signed, right: Signed, result: &mut [Word]) -> Option<bool> {
    let are_natural = !left.is_negative && !right.is_negative;
    match (name, right.words) {
        (Atom::PLUS, _) => return Some(add(left, right, result)),
        (Atom::MINUS, _) => {
            return Some(add(left, Signed { is_negative: !right.is_negative, ..right }, result));
        }
        (Atom::STAR, short) if short.len() <= FEW_WORDS.min(left.words.len()) => {
            multiply(left.words, short, result)
        }
        (Atom::STAR, long) if left.words.len() <= FEW_WORDS => multiply(long, left.words, result),
        (Atom::INTEGER_DIVIDE, &[divisor]) => _ = divide(left.words, divisor, result),
        (Atom::MOD | Atom::REM, &[divisor]) if are_natural => {
            let rest = divide(left.words, divisor, result);
            result.fill(0);
            result[0] = rest;
        }
        (Atom::INTEGER_DIVIDE | Atom::MOD | Atom::REM, divisor)
            if are_natural && (2..=FEW_WORDS).contains(&divisor.len()) =>
        {
            result[..left.words.len()].copy_from_slice(left.words);
            divide_long(&mut result[..=left.words.len()], divisor);
            let mut kept = divisor.len();
            if name == Atom::INTEGER_DIVIDE {
                result.copy_within(kept.., 0);
                kept = result.len() - kept;
            }
            result[kept..].fill(0);
        }
        (Atom::SHIFT_RIGHT, &[distance]) if are_natural => {
            shift_right(left.words, distance, result)
        }
        (Atom::BIT_AND, masks) if are_natural => {
            let pairs = left.words.iter().zip(masks);
            result.iter_mut().zip(pairs).for_each(|(place, (word, mask))| *place = word & mask)
        }
        _ => return None,
    }
    Some(left.is_negative != right.is_negative)
}

impl Heap {
    /// A bound on the cells of a resolved term's magnitude, if it is an integer.
    #[inline]
    pub fn integer_cells(&self, term: Cell) -> Option<usize> {
        if !term.is(Tag::Boxed) {
            return term.is(Tag::Integer).then_some(1);
        }
        let header = self.cells[term.address()];
        (header.box_kind() == BoxKind::BigInteger).then(|| header.raw_cells())
    }

    /// The order of two resolved terms, if both are integers.
    #[inline]
    pub fn compare_integers(&self, left: Cell, right: Cell) -> Option<Ordering> {
        self.integer_cells(left).and(self.integer_cells(right))?;
        let [first, second] = &mut [Short::default(); 2];
        let left = read(&self.cells, left, first);
        let right = read(&self.cells, right, second);
        let order = compare_magnitudes(left.words, right.words);
        let order = if left.is_negative { order.reverse() } else { order };
        Some(right.is_negative.cmp(&left.is_negative).then(order))
    }

    /// The value of a function of two resolved terms, if they are integers and it is one that this
    /// file computes. It takes at most three cells more than their [`Heap::integer_cells`].
    pub fn operate(&mut self, name: Atom, left: Cell, right: Cell) -> Option<Cell> {
        let lengths = [self.integer_cells(left)?, self.integer_cells(right)?];
        let length = match name {
            Atom::STAR => lengths[0] + lengths[1],
            Atom::BIT_AND => lengths[0].min(lengths[1]),
            _ => lengths[0].max(lengths[1]) + 1,
        };
        let address = self.top();
        self.cells.resize(address + 2 + length, Cell(0));
        let (old, new) = self.cells.split_at_mut(address);
        let result = bytemuck::cast_slice_mut(&mut new[2..]);
        let [first, second] = &mut [Short::default(); 2];
        let outcome = operate(name, read(old, left, first), read(old, right, second), result);
        let words = trimmed(result);
        let Some(is_negative) = outcome.filter(|_| size_of_val(words) > size_of::<Short>()) else {
            let short = outcome.map(|it| IBig::from_sign_words(Sign::from(it), words));
            self.cells.truncate(address);
            return short.map(|value| self.big(&value));
        };
        let header = Cell::box_header(BoxKind::BigInteger, 8 + size_of_val(words));
        new[..2].copy_from_slice(&[header, Cell(is_negative.into())]);
        self.cells.truncate(address + 1 + header.raw_cells());
        Some(Cell::pointer(Tag::Boxed, address))
    }
}
