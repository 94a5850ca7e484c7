//! The two kinds of integer that propagators compute with.
//!
//! Each propagator is written once, over [`Integer`]. It runs on `i64` once its variables are
//! known to be too small to overflow a word, and until then on [`Extended`], which is exact.

use crate::term::{Atom, Cell, Heap, Number};
use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRem, Gcd, NthRoot, UnsignedAbs};
use std::borrow::Cow;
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
    /// The greatest common divisor of two finite values.
    fn common_factor(&self, other: &Self) -> Self;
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
        term.assume_small()
    }

    #[inline]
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
        let value = *self;
        let divisor = *divisor;
        match divisor {
            1 => value,
            -1 | 0 => value.wrapping_neg(),
            _ => value / divisor - i64::from((value % divisor != 0) & ((value ^ divisor) < 0)),
        }
    }

    fn common_factor(&self, other: &i64) -> i64 {
        self.unsigned_abs().gcd(other.unsigned_abs()) as i64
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

/// An integer of any size, or one of the two infinities. Only a value that no cell holds is boxed,
/// so the variants are in the order of their values, and most arithmetic allocates nothing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extended {
    Lowest,
    Negative(Box<IBig>),
    Small(i64),
    Positive(Box<IBig>),
    Highest,
}

use Extended::{Highest, Lowest, Negative, Positive, Small};

impl From<IBig> for Extended {
    fn from(value: IBig) -> Extended {
        match i64::try_from(&value) {
            Ok(value) if Cell::fits(value) => Small(value),
            _ if value < IBig::ZERO => Negative(Box::new(value)),
            _ => Positive(Box::new(value)),
        }
    }
}

impl Extended {
    /// The value, unless it is infinite.
    pub fn finite(&self) -> Option<Cow<'_, IBig>> {
        match self {
            Small(value) => Some(Cow::Owned((*value).into())),
            Negative(value) | Positive(value) => Some(Cow::Borrowed(value)),
            Lowest | Highest => None,
        }
    }

    #[cold]
    fn of_large(value: i64) -> Extended {
        IBig::from(value).into()
    }

    /// The result of an operation on two finite values.
    #[inline(never)]
    fn exactly(&self, other: &Extended, operate: fn(&IBig, &IBig) -> IBig) -> Option<Extended> {
        Some(operate(&*self.finite()?, &*other.finite()?).into())
    }
}

/// The infinity with the sign of a product, or zero.
fn infinity(left: &Extended, right: &Extended) -> Extended {
    match left.sign() as i8 * right.sign() as i8 {
        0 => Small(0),
        1 => Highest,
        _ => Lowest,
    }
}

/// Little of this is inlined, or each propagator would hold many copies of it.
impl Integer for Extended {
    const LOWEST: Extended = Lowest;
    const HIGHEST: Extended = Highest;

    #[inline]
    fn of(value: i64) -> Extended {
        if Cell::fits(value) { Small(value) } else { Extended::of_large(value) }
    }

    #[inline(never)]
    fn read(heap: &Heap, term: Cell) -> Extended {
        match term.as_small() {
            Some(value) => Small(value),
            None if term == Atom::INF.into() => Lowest,
            None if term == Atom::SUP.into() => Highest,
            None => match heap.as_number(term) {
                Some(Number::Integer(value)) => Extended::of(value),
                Some(Number::Big(value)) => value.into(),
                _ => Highest,
            },
        }
    }

    #[inline(never)]
    fn write(&self, heap: &mut Heap) -> Cell {
        match self {
            Lowest => Atom::INF.into(),
            Small(value) => Cell::small(*value),
            Negative(value) | Positive(value) => heap.number(&IBig::clone(value).into()),
            Highest => Atom::SUP.into(),
        }
    }

    #[inline]
    fn small(&self) -> Option<i64> {
        if let Small(value) = self { Some(*value) } else { None }
    }

    #[inline]
    fn is_finite(&self) -> bool {
        !matches!(self, Lowest | Highest)
    }

    #[inline(never)]
    fn bits(&self) -> usize {
        self.finite().map_or(0, |value| value.bit_len())
    }

    #[inline(never)]
    fn plus(&self, other: &Extended) -> Extended {
        match (self, other) {
            (Small(left), Small(right)) => Extended::of(left + right),
            (infinite @ (Lowest | Highest), _) | (_, infinite @ (Lowest | Highest)) => {
                infinite.clone()
            }
            _ => self.exactly(other, |left, right| left + right).unwrap_or(Highest),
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

    #[inline]
    fn sign(&self) -> Ordering {
        match self {
            Lowest | Negative(_) => Ordering::Less,
            Small(value) => value.cmp(&0),
            Positive(_) | Highest => Ordering::Greater,
        }
    }

    #[inline(never)]
    fn times(&self, other: &Extended) -> Extended {
        match (self, other) {
            (Small(left), Small(right)) if let Some(product) = left.checked_mul(*right) => {
                Extended::of(product)
            }
            _ => (self.exactly(other, |left, right| left * right))
                .unwrap_or_else(|| infinity(self, other)),
        }
    }

    #[inline(never)]
    fn negated(&self) -> Extended {
        match self {
            Lowest => Highest,
            Small(value) => Extended::of(-value),
            Negative(value) | Positive(value) => (-&**value).into(),
            Highest => Lowest,
        }
    }

    #[inline(never)]
    fn floor(&self, divisor: &Extended) -> Extended {
        let rounded_down = |left: &IBig, right: &IBig| {
            let (quotient, rest) = left.div_rem(right);
            quotient - u8::from(!rest.is_zero() && rest.sign() != right.sign())
        };
        match (self, divisor) {
            (Lowest | Highest, _) => infinity(self, divisor),
            (_, Small(0)) => Small(0),
            (Small(left), Small(right)) => Extended::of(left.floor(right)),
            _ => (self.exactly(divisor, rounded_down))
                .unwrap_or_else(|| Small(-i64::from(infinity(self, divisor) == Lowest))),
        }
    }

    fn common_factor(&self, other: &Extended) -> Extended {
        self.exactly(other, |left, right| left.gcd(right).into()).unwrap_or(Small(1))
    }

    #[inline(never)]
    fn power(&self, exponent: usize) -> Option<Extended> {
        match self.finite() {
            _ if exponent == 0 => Some(Small(1)),
            Some(value) if matches!(self, Small(-1..=1)) => {
                Some(value.pow(2 - exponent % 2).into())
            }
            Some(value) => (value.bit_len().max(2).saturating_mul(exponent) <= MAX_BOUND_BITS)
                .then(|| value.pow(exponent).into()),
            None => Some(if exponent % 2 == 1 { self.clone() } else { Highest }),
        }
    }

    #[inline(never)]
    fn root(&self, degree: usize) -> Extended {
        match self.finite() {
            Some(value) if degree >= value.bit_len() => Small((!value.is_zero()).into()),
            Some(value) => {
                // The method of the same name is deprecated, and hides that of the trait.
                IBig::from(NthRoot::nth_root(&(&*value).unsigned_abs(), degree.max(1))).into()
            }
            None => self.clone(),
        }
    }
}
