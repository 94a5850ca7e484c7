//! The two kinds of integer that propagators compute with.
//!
//! Each propagator is written once, over [`Integer`]. It runs on `i64` once its variables are
//! known to be too small to overflow a word, and until then on [`Extended`], which is exact.

use crate::term::{Atom, Cell, Heap, Number};
use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use std::cmp::Ordering;

/// Bounds larger than this are not worth computing, and are left open.
pub const MAX_BOUND_BITS: usize = 1 << 20;

pub trait Integer: Clone + Ord {
    /// Below and above every value.
    const LOWEST: Self;
    const HIGHEST: Self;

    fn of(value: i64) -> Self;
    /// The value of a resolved integer, of `inf` or of `sup`.
    fn read(heap: &Heap, term: Cell) -> Self;
    /// Likewise, for a bound or a coefficient of a propagator that may run on this type.
    #[inline(always)]
    fn read_known(heap: &Heap, term: Cell) -> Self {
        Self::read(heap, term)
    }
    fn write(&self, heap: &mut Heap) -> Cell;
    /// The value, if a cell holds it without a box.
    fn small(&self) -> Option<i64>;
    fn is_finite(&self) -> bool;
    /// How many bits a finite value has.
    fn bits(&self) -> usize;

    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn negated(&self) -> Self;
    /// The quotient, rounded down. An infinite divisor counts as a very large one.
    fn floor(&self, divisor: &Self) -> Self;
    /// `None` if the result would have more than [`MAX_BOUND_BITS`].
    fn power(&self, exponent: usize) -> Option<Self>;
    /// The root of a value that is not negative, rounded down.
    fn root(&self, degree: usize) -> Self;

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    #[inline(always)]
    fn offset(&self, by: i64) -> Self {
        self.plus(&Self::of(by))
    }

    #[inline(always)]
    fn ceiling(&self, divisor: &Self) -> Self {
        self.negated().floor(divisor).negated()
    }

    /// The remainder that has the divisor's sign.
    fn modulo(&self, divisor: &Self) -> Self {
        self.minus(&self.floor(divisor).times(divisor))
    }

    /// How the value compares with zero.
    #[inline(always)]
    fn sign(&self) -> Ordering {
        self.cmp(&Self::of(0))
    }

    fn magnitude(&self) -> Self {
        self.clone().max(self.negated())
    }
}

/// The operations wrap, because a program can forge the solver's terms, and that must not panic.
impl Integer for i64 {
    const LOWEST: i64 = Cell::MIN_INTEGER - 1;
    const HIGHEST: i64 = Cell::MAX_INTEGER + 1;

    #[inline(always)]
    fn of(value: i64) -> i64 {
        value
    }

    /// Only a constant that a variable is compared with can be too large, so it may be clamped.
    #[inline(always)]
    fn read(heap: &Heap, term: Cell) -> i64 {
        term.as_small().unwrap_or_else(|| clamped(heap, term))
    }

    #[inline(always)]
    fn read_known(_: &Heap, term: Cell) -> i64 {
        term.bits() as i64 >> 3
    }

    fn write(&self, heap: &mut Heap) -> Cell {
        heap.integer(*self)
    }

    #[inline(always)]
    fn small(&self) -> Option<i64> {
        Cell::fits(*self).then_some(*self)
    }

    #[inline(always)]
    fn is_finite(&self) -> bool {
        true
    }

    fn bits(&self) -> usize {
        (64 - self.unsigned_abs().leading_zeros()) as usize
    }

    #[inline(always)]
    fn plus(&self, other: &i64) -> i64 {
        self.wrapping_add(*other)
    }

    #[inline(always)]
    fn times(&self, other: &i64) -> i64 {
        self.wrapping_mul(*other)
    }

    #[inline(always)]
    fn negated(&self) -> i64 {
        self.wrapping_neg()
    }

    #[inline(always)]
    fn floor(&self, divisor: &i64) -> i64 {
        let (value, divisor) = (*self, *divisor);
        match divisor {
            1 => value,
            -1 | 0 => value.wrapping_neg(),
            _ => value / divisor - i64::from((value % divisor != 0) & ((value ^ divisor) < 0)),
        }
    }

    /// Only squares, and their roots, are computed in words.
    #[inline(always)]
    fn power(&self, exponent: usize) -> Option<i64> {
        (exponent == 2).then(|| self.times(self))
    }

    #[inline(always)]
    fn root(&self, _: usize) -> i64 {
        // Past 52 bits the float's root can be one off either way.
        let near = (*self as f64).sqrt() as i64;
        near - i64::from(near.times(&near) > *self)
            + i64::from((near + 1).times(&(near + 1)) <= *self)
    }
}

#[cold]
fn clamped(heap: &Heap, term: Cell) -> i64 {
    if Extended::read(heap, term).sign().is_lt() { i64::LOWEST } else { i64::HIGHEST }
}

/// An integer of any size, or one of the two infinities.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extended {
    Lowest,
    Finite(IBig),
    Highest,
}

use Extended::{Finite, Highest, Lowest};

/// The infinity with the sign of a product, or zero.
fn infinity(left: &Extended, right: &Extended) -> Extended {
    match left.sign() as i8 * right.sign() as i8 {
        0 => Extended::of(0),
        1 => Highest,
        _ => Lowest,
    }
}

/// None of this is inlined, or each propagator would hold many copies of it.
impl Integer for Extended {
    const LOWEST: Extended = Lowest;
    const HIGHEST: Extended = Highest;

    #[inline(never)]
    fn of(value: i64) -> Extended {
        Finite(value.into())
    }

    #[inline(never)]
    fn read(heap: &Heap, term: Cell) -> Extended {
        if let Some(value) = term.as_small() {
            return Extended::of(value);
        }
        match heap.as_number(term) {
            Some(Number::Integer(value)) => Extended::of(value),
            Some(Number::Big(value)) => Finite(value),
            _ if term == Atom::INF.into() => Lowest,
            _ => Highest,
        }
    }

    #[inline(never)]
    fn write(&self, heap: &mut Heap) -> Cell {
        match self {
            Lowest => Atom::INF.into(),
            Finite(value) => heap.number(&value.clone().into()),
            Highest => Atom::SUP.into(),
        }
    }

    #[inline(never)]
    fn small(&self) -> Option<i64> {
        let Finite(value) = self else { return None };
        i64::try_from(value).ok()?.small()
    }

    fn is_finite(&self) -> bool {
        matches!(self, Finite(_))
    }

    #[inline(never)]
    fn bits(&self) -> usize {
        if let Finite(value) = self { value.bit_len() } else { 0 }
    }

    #[inline(never)]
    fn plus(&self, other: &Extended) -> Extended {
        match (self, other) {
            (Finite(left), Finite(right)) => Finite(left + right),
            (Finite(_), infinite) | (infinite, _) => infinite.clone(),
        }
    }

    #[inline(never)]
    fn minus(&self, other: &Extended) -> Extended {
        self.plus(&other.negated())
    }

    #[inline(never)]
    fn offset(&self, by: i64) -> Extended {
        self.plus(&Extended::of(by))
    }

    #[inline(never)]
    fn sign(&self) -> Ordering {
        self.cmp(&Finite(IBig::ZERO))
    }

    #[inline(never)]
    fn times(&self, other: &Extended) -> Extended {
        match (self, other) {
            (Finite(left), Finite(right)) => Finite(left * right),
            _ => infinity(self, other),
        }
    }

    #[inline(never)]
    fn negated(&self) -> Extended {
        match self {
            Lowest => Highest,
            Finite(value) => Finite(-value),
            Highest => Lowest,
        }
    }

    #[inline(never)]
    fn floor(&self, divisor: &Extended) -> Extended {
        match (self, divisor) {
            (Finite(left), Finite(right)) if !right.is_zero() => {
                let (quotient, rest) = left.div_rem(right);
                Finite(quotient - u8::from(!rest.is_zero() && rest.sign() != right.sign()))
            }
            (Finite(_), _) => Extended::of(-i64::from(infinity(self, divisor) == Lowest)),
            _ => infinity(self, divisor),
        }
    }

    #[inline(never)]
    fn power(&self, exponent: usize) -> Option<Extended> {
        match self {
            _ if exponent == 0 => Some(Extended::of(1)),
            Finite(value) if value.unsigned_abs() <= 1_u8.into() => {
                Some(Finite(value.pow(2 - exponent % 2)))
            }
            Finite(value) => (value.bit_len().max(2).saturating_mul(exponent) <= MAX_BOUND_BITS)
                .then(|| Finite(value.pow(exponent))),
            _ => Some(if exponent % 2 == 1 { self.clone() } else { Highest }),
        }
    }

    #[inline(never)]
    fn root(&self, degree: usize) -> Extended {
        match self {
            Finite(value) if degree >= value.bit_len() => Extended::of((!value.is_zero()).into()),
            Finite(value) => Finite(value.unsigned_abs().nth_root(degree.max(1)).into()),
            _ => self.clone(),
        }
    }
}
