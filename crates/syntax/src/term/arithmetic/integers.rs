//! Functions of integers: in one word where the result fits, and otherwise without bound.

use super::{Evaluator, Outcome, Problem, ZERO_DIVISOR};
use crate::term::Atom;
use crate::term::Number::{self, Big, Float, Integer};
use dashu_int::ops::{Abs, BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

/// A result is alive with its operands, the algorithm's scratch space and its copy on the heap.
const COPIES: usize = 5;
/// Multiplying numbers of this size takes some hundredths of a second.
const PIECE_BITS: usize = 1 << 22;

/// The memory that a number holds beside itself.
pub(super) fn bytes(number: &Number) -> usize {
    if let Big(value) = number { value.bit_len() / 8 } else { 0 }
}

fn big(number: Number) -> Outcome<IBig> {
    match number {
        Integer(value) => Ok(value.into()),
        Big(value) => Ok(value),
        Float(_) => Err(Problem::Type("integer", number)),
    }
}

/// The value of an integer that must be no less than 0, or than 1.
fn at_least(number: &Number, least: u8) -> Outcome<UBig> {
    let domain = if least == 0 { "not_less_than_zero" } else { "not_less_than_one" };
    match big(number.clone())? {
        value if value >= least.into() => Ok(value.unsigned_abs()),
        _ => Err(Problem::Domain(domain, number.clone())),
    }
}

/// The result when it fits a word. All else, errors included, is left to the unbounded version.
#[inline(always)]
fn in_a_word(name: Atom, left: i64, right: i64) -> Option<i64> {
    let crosses_zero = |rest: i64| rest != 0 && (rest < 0) != (right < 0);
    match name {
        Atom::PLUS => left.checked_add(right),
        Atom::MINUS => left.checked_sub(right),
        Atom::STAR => left.checked_mul(right),
        Atom::INTEGER_DIVIDE => left.checked_div(right),
        Atom::REM => left.checked_rem(right),
        Atom::MOD => {
            left.checked_rem(right).map(|rest| if crosses_zero(rest) { rest + right } else { rest })
        }
        Atom::DIV => Some(left.checked_div(right)? - i64::from(crosses_zero(left % right))),
        Atom::BIT_AND => Some(left & right),
        Atom::BIT_OR => Some(left | right),
        Atom::XOR => Some(left ^ right),
        Atom::SHIFT_RIGHT if right >= 0 => Some(left >> right.min(63)),
        Atom::SHIFT_LEFT if (0..63).contains(&right) => left.checked_mul(1 << right),
        Atom::CARET => left.checked_pow(right.try_into().ok()?),
        _ => None,
    }
}

impl Evaluator<'_> {
    /// A function of two integers. The exponent of `^` is negative only if the base is 1 or -1.
    #[inline]
    pub(super) fn integers(&mut self, name: Atom, left: Number, right: Number) -> Outcome {
        if let (Integer(left), Integer(right)) = (&left, &right)
            && let Some(value) = in_a_word(name, *left, *right)
        {
            return Ok(Integer(value));
        }
        if let (Atom::CARET, &Integer(base), &Integer(exponent @ 0..128)) = (name, &left, &right)
            && let Some(power) = i128::from(base).checked_pow(exponent as u32)
        {
            return Ok(power.into());
        }
        let function: fn(&mut Self, IBig, IBig) -> Outcome<IBig> = match name {
            Atom::INTEGER_DIVIDE | Atom::REM | Atom::MOD | Atom::DIV => {
                return self.division(name, big(left)?, big(right)?).map(Number::from);
            }
            Atom::PLUS => |_, left, right| Ok(left + right),
            Atom::MINUS => |_, left, right| Ok(left - right),
            Atom::STAR => Self::multiply,
            Atom::CARET => Self::raise,
            Atom::BIT_AND => |_, left, right| Ok(left & right),
            Atom::BIT_OR => |_, left, right| Ok(left | right),
            Atom::XOR => |_, left, right| Ok(left ^ right),
            Atom::SHIFT_LEFT => Self::shift,
            Atom::SHIFT_RIGHT => |this, left, right| this.shift(left, -right),
            Atom::GETBIT => |this, left, right| Ok(this.shift(left, -right)? & IBig::ONE),
            Atom::GCD => |_, left, right| Ok(divisor(&left, &right)),
            Atom::LCM => |this, left, right| {
                let common = divisor(&left, &right).max(IBig::ONE);
                this.multiply(left / common, right).map(Abs::abs)
            },
            _ => return Err(Problem::NotEvaluable),
        };
        self.reserve(bytes(&left).max(bytes(&right)) * 8, 1)?;
        function(self, big(left)?, big(right)?).map(Number::from)
    }

    pub(super) fn one_integer(&mut self, name: Atom, number: Number) -> Outcome {
        let count = match name {
            Atom::BIT_NOT => return self.integers(Atom::XOR, number, Integer(-1)),
            Atom::SUCC => return self.integers(Atom::PLUS, big(number)?.into(), Integer(1)),
            Atom::RANDOM => {
                let bound = at_least(&number, 1)?;
                return Ok(IBig::from(self.random.below(&bound)).into());
            }
            Atom::MSB => at_least(&number, 1)?.bit_len() - 1,
            Atom::LSB => at_least(&number, 1)?.trailing_zeros().unwrap_or(0),
            Atom::POPCOUNT => at_least(&number, 0)?.count_ones(),
            _ => return Err(Problem::NotEvaluable),
        };
        Ok(Integer(count as i64))
    }

    /// Checks that a result of this many bits fits, and counts `effort` steps for each 8 words.
    fn reserve(&mut self, bits: usize, effort: usize) -> Outcome<()> {
        if bits > 256 && bits / 8 > self.spare_bytes / COPIES {
            return Err(Problem::TooBig);
        }
        self.work = self.work.saturating_add((bits / 512).saturating_mul(effort));
        if bits > PIECE_BITS / 16 && (self.must_stop)(self.work) {
            return Err(Problem::Interrupted);
        }
        Ok(())
    }

    fn multiply(&mut self, left: IBig, right: IBig) -> Outcome<IBig> {
        let left_bits = left.bit_len();
        let right_bits = right.bit_len();
        let longer = left_bits.max(right_bits);
        let shorter = left_bits.min(right_bits);
        if longer <= PIECE_BITS || shorter <= 256 {
            self.reserve(left_bits + right_bits, effort(shorter))?;
            return Ok(if left == right { left.sqr().into() } else { left * right });
        }
        // Karatsuba's split, down to pieces that are quick enough to look at the limits between.
        self.reserve(left_bits + right_bits, 1)?;
        let half = longer / 2;
        let [(left_high, left_low), (right_high, right_low)] = [left, right].map(|whole| {
            let high = &whole >> half;
            let low = whole - (&high << half);
            (high, low)
        });
        let sums = self.multiply(&left_high + &left_low, &right_high + &right_low)?;
        let high = self.multiply(left_high, right_high)?;
        let low = self.multiply(left_low, right_low)?;
        let middle = sums - &high - &low;
        Ok((((high << half) + middle) << half) + low)
    }

    /// The quotient or the remainder: rounded down for `div` and `mod`, otherwise toward zero.
    fn division(&mut self, name: Atom, left: IBig, right: IBig) -> Outcome<IBig> {
        if right.is_zero() {
            return Err(ZERO_DIVISOR);
        }
        self.reserve(left.bit_len(), effort(right.bit_len()))?;
        let crosses_zero = |rest: &IBig| !rest.is_zero() && rest.sign() != right.sign();
        Ok(match name {
            Atom::INTEGER_DIVIDE => left / right,
            Atom::REM => left % right,
            Atom::MOD => match left % &right {
                rest if crosses_zero(&rest) => rest + right,
                rest => rest,
            },
            _ => {
                let (quotient, rest) = left.div_rem(&right);
                quotient - u8::from(crosses_zero(&rest))
            }
        })
    }

    fn raise(&mut self, base: IBig, exponent: IBig) -> Outcome<IBig> {
        if exponent.is_zero() || (IBig::NEG_ONE..=IBig::ONE).contains(&base) {
            return Ok(if exponent.bit(0) || base.is_zero() && !exponent.is_zero() {
                base
            } else {
                IBig::ONE
            });
        }
        let exponent = usize::try_from(exponent).map_err(|_| Problem::TooBig)?;
        let base_bits = base.to_f64().value().abs().log2().min(base.bit_len() as f64 + 1.0);
        let bits = (base_bits * exponent as f64) as usize;
        if bits <= PIECE_BITS || (&base).unsigned_abs().count_ones() == 1 {
            self.reserve(bits, effort(bits.min(PIECE_BITS)))?;
            return Ok(base.pow(exponent));
        }
        self.reserve(bits, 0)?;
        let root = self.raise(base.clone(), (exponent / 2).into())?;
        let square = self.multiply(root.clone(), root)?;
        if exponent % 2 == 1 { self.multiply(square, base) } else { Ok(square) }
    }

    /// `powm/3`: the power modulo the last operand.
    pub(super) fn modular_power(&mut self, operands: [Number; 3]) -> Outcome {
        let [base, exponent, modulus] = operands;
        let base = IBig::from(at_least(&base, 0)?);
        let exponent = at_least(&exponent, 0)?;
        let modulus = IBig::from(at_least(&modulus, 1)?);
        let base = self.division(Atom::REM, base, modulus.clone())?;
        let mut power = IBig::ONE % &modulus;
        for bit in (0..exponent.bit_len()).rev() {
            power = self.multiply(power.clone(), power)?;
            if exponent.bit(bit) {
                power = self.multiply(power, base.clone())?;
            }
            power = self.division(Atom::REM, power, modulus.clone())?;
            self.work += 1;
            if bit % 64 == 63 && (self.must_stop)(self.work) {
                return Err(Problem::Interrupted);
            }
        }
        Ok(power.into())
    }

    /// Shifts left, or right when the distance is negative.
    fn shift(&mut self, value: IBig, distance: IBig) -> Outcome<IBig> {
        let steps = usize::try_from((&distance).abs()).unwrap_or(usize::MAX);
        if distance < IBig::ZERO || value.is_zero() {
            let steps = steps.min(value.bit_len() + 1);
            return Ok(value >> steps);
        }
        self.reserve(value.bit_len().saturating_add(steps), 1)?;
        Ok(value << steps)
    }
}

/// Roughly how much dearer than an addition it is to multiply by a number of this size.
fn effort(bits: usize) -> usize {
    1 + (bits / 64).isqrt()
}

fn divisor(left: &IBig, right: &IBig) -> IBig {
    if left.is_zero() { right.abs() } else { left.gcd(right).into() }
}
