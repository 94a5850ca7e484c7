//! Numbers outside the heap, as arithmetic sees them.
//!
//! `Big` holds only values that do not fit an `i64`; `Number::from` keeps that so.

use dashu_int::IBig;
use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Integer(i64),
    Big(IBig),
    Float(f64),
}

impl From<IBig> for Number {
    #[inline]
    fn from(value: IBig) -> Number {
        i64::try_from(&value).map_or_else(|_| Number::Big(value), Number::Integer)
    }
}

impl From<i128> for Number {
    #[inline]
    fn from(value: i128) -> Number {
        i64::try_from(value).map_or_else(|_| Number::Big(value.into()), Number::Integer)
    }
}

impl Number {
    /// Compares by exact value, so `2^60 + 1` is above the float nearest to it. `None` for NaN.
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        use Number::{Big, Float, Integer};
        match (self, other) {
            (Integer(left), Integer(right)) => Some(left.cmp(right)),
            (Float(left), Float(right)) => left.partial_cmp(right),
            (Big(left), Big(right)) => Some(left.cmp(right)),
            (Big(left), Integer(_)) => Some(left.cmp(&IBig::ZERO)),
            (Integer(left), Float(right)) if left.unsigned_abs() < 1 << 53 => {
                (*left as f64).partial_cmp(right)
            }
            (Integer(left), Float(right)) => compare_large(&IBig::from(*left), *right),
            (Big(left), Float(right)) => compare_large(left, *right),
            _ => other.compare(self).map(Ordering::reverse),
        }
    }
}

/// The integer is at least 2^53 in size, so a float's fraction cannot decide the order.
fn compare_large(integer: &IBig, float: f64) -> Option<Ordering> {
    match IBig::try_from(float.trunc()) {
        Ok(whole) => Some(integer.cmp(&whole)),
        Err(_) => 0.0.partial_cmp(&float),
    }
}
