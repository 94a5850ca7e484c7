//! The evaluable functions, but for those that take only integers.
//!
//! A function that computes an infinity or a NaN raises an error instead, unless the float flags
//! allow it. The constants `inf` and `nan` exist all the same, and can be negated and compared.

use super::{Clock, Evaluator, OVERFLOW, Outcome, Problem, UNDEFINED, ZERO_DIVISOR};
use crate::term::Number::{self, Big, Float, Integer};
use crate::term::{Atom, Cell};
use dashu_int::IBig;
use std::cmp::Ordering;
use std::f64::consts;

impl Number {
    /// The nearest float, which is infinite for an integer out of range.
    pub fn to_float(&self) -> f64 {
        match self {
            Integer(value) => *value as f64,
            Big(value) => value.to_f64().value(),
            Float(value) => *value,
        }
    }
}

fn rounded(number: Number, round: fn(f64) -> f64) -> Outcome {
    match number {
        Float(value) if value.abs() < 9e18 => Ok(Integer(round(value) as i64)),
        Float(value) => IBig::try_from(value).map(Number::from).map_err(|_| UNDEFINED),
        integer => Ok(integer),
    }
}

/// The standard's `floor(X + 1/2)`, without the rounding error of the sum.
fn round_half_up(value: f64) -> f64 {
    if value - value.floor() >= 0.5 { value.ceil() } else { value.floor() }
}

/// Whether an atom has a value. [`Evaluator::constant`] gives it.
pub fn is_constant(name: Atom) -> bool {
    matches!(
        name,
        Atom::PI
            | Atom::E
            | Atom::INF
            | Atom::INFINITE
            | Atom::NAN
            | Atom::EPSILON
            | Atom::MAX_TAGGED_INTEGER
            | Atom::MIN_TAGGED_INTEGER
            | Atom::MAX_INTEGER
            | Atom::MIN_INTEGER
            | Atom::RANDOM_FLOAT
            | Atom::CPUTIME
            | Atom::REALTIME
    )
}

impl Evaluator<'_> {
    fn float(&self, number: &Number) -> Outcome<f64> {
        let value = number.to_float();
        let is_too_big = value.is_infinite() && matches!(number, Big(_));
        if is_too_big && !self.floats.overflows { Err(OVERFLOW) } else { Ok(value) }
    }

    fn checked(&self, value: f64) -> Outcome {
        match value {
            _ if value.is_finite() => Ok(Float(value)),
            _ if value.is_nan() && !self.floats.gives_nan => Err(UNDEFINED),
            _ if value.is_infinite() && !self.floats.overflows => Err(OVERFLOW),
            _ => Ok(Float(value)),
        }
    }

    pub(super) fn constant(&mut self, name: Atom) -> Option<Number> {
        Some(match name {
            _ if !is_constant(name) => return None,
            Atom::PI => Float(consts::PI),
            Atom::E => Float(consts::E),
            Atom::INF | Atom::INFINITE => Float(f64::INFINITY),
            Atom::NAN => Float(f64::NAN),
            Atom::EPSILON => Float(f64::EPSILON),
            Atom::MAX_TAGGED_INTEGER => Integer(Cell::MAX_INTEGER),
            Atom::MIN_TAGGED_INTEGER => Integer(Cell::MIN_INTEGER),
            Atom::MAX_INTEGER => Integer(i64::MAX),
            Atom::MIN_INTEGER => Integer(i64::MIN),
            Atom::RANDOM_FLOAT => Float(self.random.fraction()),
            Atom::CPUTIME => Float((self.clock)(Clock::Cpu)),
            Atom::REALTIME => Integer((self.clock)(Clock::Wall) as i64),
            _ => return None,
        })
    }

    pub(super) fn unary(&mut self, name: Atom, number: Number) -> Outcome {
        let function: fn(f64) -> f64 = match (name, &number) {
            (Atom::PLUS | Atom::EVAL, _) => return Ok(number),
            (Atom::MINUS, Float(value)) => return Ok(Float(-value)),
            (Atom::MINUS, _) => return self.integers(name, Integer(0), number),
            (Atom::ABS, Float(value)) => return Ok(Float(value.abs())),
            (Atom::ABS, _) if number.to_float() < 0.0 => return self.unary(Atom::MINUS, number),
            (Atom::ABS, _) | (Atom::SIGN, Float(0.0) | Integer(0)) => return Ok(number),
            (Atom::SIGN, Float(_)) => f64::signum,
            (Atom::SIGN, _) => return Ok(Integer(number.to_float().signum() as i64)),
            (Atom::FLOAT, _) => return self.float(&number).map(Float),
            (Atom::ROUND, _) if self.iso => return rounded(number, round_half_up),
            (Atom::ROUND | Atom::INTEGER, _) => return rounded(number, f64::round),
            (Atom::TRUNCATE | Atom::TRUNC, _) => return rounded(number, f64::trunc),
            (Atom::FLOOR, _) => return rounded(number, f64::floor),
            (Atom::CEILING | Atom::CEIL, _) => return rounded(number, f64::ceil),
            (Atom::FLOAT_INTEGER_PART, Float(_)) => f64::trunc,
            (Atom::FLOAT_INTEGER_PART, _) => return Ok(number),
            (Atom::FLOAT_FRACTIONAL_PART, Float(_)) => f64::fract,
            (Atom::FLOAT_FRACTIONAL_PART, _) => return Ok(Integer(0)),
            (Atom::LOG, Float(0.0) | Integer(0)) if self.iso => return Err(UNDEFINED),
            (Atom::SQRT, _) => f64::sqrt,
            (Atom::EXP, _) => f64::exp,
            (Atom::LOG, _) => f64::ln,
            (Atom::LOG2, _) => f64::log2,
            (Atom::LOG10, _) => f64::log10,
            (Atom::SIN, _) => f64::sin,
            (Atom::COS, _) => f64::cos,
            (Atom::TAN, _) => f64::tan,
            (Atom::COT, Float(0.0) | Integer(0)) => return Err(UNDEFINED),
            (Atom::COT, _) => |angle| 1.0 / angle.tan(),
            (Atom::ASIN, _) => f64::asin,
            (Atom::ACOS, _) => f64::acos,
            (Atom::ATAN, _) => f64::atan,
            (Atom::ACOT, _) => |ratio| (1.0 / ratio).atan(),
            (Atom::SINH, _) => f64::sinh,
            (Atom::COSH, _) => f64::cosh,
            (Atom::TANH, _) => f64::tanh,
            (Atom::ASINH, _) => f64::asinh,
            (Atom::ACOSH, _) => f64::acosh,
            (Atom::ATANH, _) => f64::atanh,
            (Atom::ERF, _) => libm::erf,
            (Atom::ERFC, _) => libm::erfc,
            (Atom::LGAMMA, _) => libm::lgamma,
            _ => return self.one_integer(name, number),
        };
        self.checked(function(self.float(&number)?))
    }

    pub(super) fn binary(&mut self, name: Atom, left: Number, right: Number) -> Outcome {
        let whole = !matches!(left, Float(_)) && !matches!(right, Float(_));
        let function: fn(f64, f64) -> f64 = match name {
            Atom::PLUS | Atom::MINUS | Atom::STAR if whole => {
                return self.integers(name, left, right);
            }
            Atom::PLUS => |left, right| left + right,
            Atom::MINUS => |left, right| left - right,
            Atom::STAR => |left, right| left * right,
            Atom::SLASH if right.to_float() == 0.0 => {
                let quotient = left.to_float() / right.to_float();
                if quotient.is_nan() && self.floats.gives_nan
                    || quotient.is_infinite() && self.floats.divides_by_zero
                {
                    return Ok(Float(quotient));
                }
                let undefined = !whole && !self.iso && left.to_float() == 0.0;
                return Err(if undefined { UNDEFINED } else { ZERO_DIVISOR });
            }
            Atom::SLASH if whole => return self.divide(left, right),
            Atom::SLASH => |left, right| left / right,
            Atom::MIN | Atom::MAX => {
                let wanted = if name == Atom::MIN { Ordering::Less } else { Ordering::Greater };
                let take_left = match left.compare(&right) {
                    Some(Ordering::Equal) => matches!(left, Float(_)),
                    Some(order) => order == wanted,
                    None => right.to_float().is_nan(),
                };
                return Ok(if take_left { left } else { right });
            }
            Atom::CARET | Atom::POWER => return self.power(name, whole, left, right),
            Atom::ATAN2 | Atom::ATAN
                if self.iso && left.to_float() == 0.0 && right.to_float() == 0.0 =>
            {
                return Err(UNDEFINED);
            }
            Atom::ATAN2 | Atom::ATAN => f64::atan2,
            Atom::NEXTTOWARD => libm::nextafter,
            Atom::COPYSIGN => f64::copysign,
            Atom::LOG => |base, value| value.ln() / base.ln(),
            _ => return self.integers(name, left, right),
        };
        self.checked(function(self.float(&left)?, self.float(&right)?))
    }

    /// `/` on integers: exact where it can be, unless the dialect is ISO.
    fn divide(&mut self, left: Number, right: Number) -> Outcome {
        if !self.iso && self.integers(Atom::REM, left.clone(), right.clone())? == Integer(0) {
            return self.integers(Atom::INTEGER_DIVIDE, left, right);
        }
        if left.to_float().is_finite() && right.to_float().is_finite() {
            return self.checked(left.to_float() / right.to_float());
        }
        // The quotient may fit a float although an operand does not: keep enough of its bits.
        let bits = |number: &Number| 8 * super::integers::bytes(number) as i64;
        let scale = 192 + bits(&right) - bits(&left);
        let scaled = self.integers(Atom::SHIFT_LEFT, left, Integer(scale.max(0)))?;
        let quotient = self.integers(Atom::INTEGER_DIVIDE, scaled, right)?;
        let half = 0.5_f64.powf(scale.max(0) as f64 / 2.0);
        self.checked(quotient.to_float() * half * half)
    }

    fn power(&mut self, name: Atom, whole: bool, base: Number, exponent: Number) -> Outcome {
        let negative = exponent.to_float() < 0.0;
        if negative && base.to_float() == 0.0 {
            if self.floats.divides_by_zero {
                return Ok(Float(base.to_float().powf(exponent.to_float())));
            }
            return Err(if self.iso { UNDEFINED } else { ZERO_DIVISOR });
        }
        if whole && !(self.iso && name == Atom::POWER) {
            if !negative || matches!(base, Integer(1 | -1)) {
                return self.integers(Atom::CARET, base, exponent);
            } else if self.iso {
                return Err(Problem::Type("float", base));
            }
        } else if !self.iso && exponent == Integer(0) {
            return Ok(Integer(1));
        }
        self.checked(self.float(&base)?.powf(self.float(&exponent)?))
    }
}
