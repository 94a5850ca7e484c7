//! A linear constraint of a packed search. Its sums fit a machine word, it has no variable twice,
//! and one that it can make a hole in is narrow.

use super::domains::{Domains, Index};
use super::views::Condition;
use crate::clpfd::solver::{Failure, Propagation};

/// No sum comes near this.
const NO_LIMIT: i64 = 1 << 61;

/// The condition holds just if the terms and the constant add up to 0, or to at most 0.
pub struct Sum {
    pub terms: Vec<(i64, Index)>,
    pub constant: i64,
    pub is_equation: bool,
    /// Whether two variables that move in step share their holes.
    pub is_channelled: bool,
    pub condition: Condition,
}

/// The range of a sum, and the length of that of its widest term.
#[derive(Clone, Copy)]
struct Extent {
    low: i64,
    high: i64,
    widest: i64,
}

impl Sum {
    /// Narrows what it can, and tells whether running again now would change nothing.
    #[inline(never)]
    pub fn settle(&self, domains: &mut Domains) -> Propagation<bool> {
        let extent = self.extent(domains);
        match (self.condition.is_known(domains), self.is_equation) {
            (Some(true), false) => return self.confine(domains, extent, -NO_LIMIT, 0),
            (Some(false), false) => return self.confine(domains, extent, 1, NO_LIMIT),
            (Some(true), true) => {
                let is_settled = self.confine(domains, extent, 0, 0)?;
                if is_settled && self.is_channelled {
                    self.channel(domains)?;
                }
                return Ok(is_settled);
            }
            (None, false) if extent.low > 0 || extent.high <= 0 => {
                self.condition.decide(domains, extent.high <= 0)?
            }
            (None, false) => {}
            (_, true) if extent.low > 0 || extent.high < 0 || extent.widest == 0 => {
                self.condition.decide(domains, extent.low == 0 && extent.high == 0)?
            }
            (_, true) if extent.high - extent.low > extent.widest => {}
            (holds, true) => match self.root(domains, extent) {
                Some((variable, value)) if holds.is_some() => domains.remove(variable, value, 1)?,
                Some(_) => {}
                None => self.condition.decide(domains, false)?,
            },
        }
        Ok(true)
    }

    #[inline(always)]
    fn extent(&self, domains: &Domains) -> Extent {
        let mut extent = Extent { low: self.constant, high: self.constant, widest: 0 };
        for &(coefficient, variable) in &self.terms {
            let one = coefficient * domains[variable].min;
            let other = coefficient * domains[variable].max;
            let low = one.min(other);
            let high = one.max(other);
            extent.low += low;
            extent.high += high;
            extent.widest = extent.widest.max(high - low);
        }
        extent
    }

    /// The only open variable and the value of it that makes the sum 0, if it has such a value.
    fn root(&self, domains: &Domains, extent: Extent) -> Option<(Index, i64)> {
        let &(coefficient, variable) = self.terms.iter().find(|it| !domains[it.1].is_fixed())?;
        let from_min = if coefficient > 0 { extent.low } else { extent.high };
        let (distance, remainder) = divided(-from_min, coefficient);
        let value = domains[variable].min + distance;
        (remainder == 0 && domains[variable].contains(value)).then_some((variable, value))
    }

    /// One pass, in which no term may go further from its own ends than the sum may from its ends.
    #[inline(always)]
    fn confine(
        &self,
        domains: &mut Domains,
        extent: Extent,
        least: i64,
        most: i64,
    ) -> Propagation<bool> {
        let mut rise = most - extent.low;
        let mut fall = extent.high - least;
        let mut widest = 0;
        if rise.min(fall) >= extent.widest {
            return Ok(true);
        }
        for &(coefficient, variable) in &self.terms {
            let size = coefficient.abs();
            let min = domains[variable].min;
            let max = domains[variable].max;
            let mut span = size * (max - min);
            if span > rise.min(fall) {
                (rise.min(fall) >= 0).then_some(()).ok_or(Failure)?;
                let turned = |one: i64, other: i64| {
                    if coefficient < 0 { (other, one) } else { (one, other) }
                };
                let (up, down) = turned(rise, fall);
                let reach = |room: i64| if room < span { divided(room, size).0 } else { max - min };
                domains.narrow(variable, max - reach(down), min + reach(up))?;
                let now = &domains[variable];
                let (raised, lowered) = turned(size * (now.min - min), size * (max - now.max));
                rise -= raised;
                fall -= lowered;
                span = span - raised - lowered;
            }
            widest = widest.max(span);
        }
        if rise.min(fall) < 0 { Err(Failure) } else { Ok(widest <= rise.min(fall)) }
    }

    /// The bounds of the two already match, so their bits only have to be lined up.
    #[inline(always)]
    fn channel(&self, domains: &mut Domains) -> Propagation {
        let is_open = |term: (i64, Index)| !domains[term.1].is_fixed();
        let ((first, left), (second, right)) = match self.terms[..] {
            [one, other] => (one, other),
            [x, y, z] => match [x, y, z].map(is_open) {
                [false, true, true] => (y, z),
                [true, false, true] => (x, z),
                [true, true, false] => (x, y),
                _ => return Ok(()),
            },
            _ => return Ok(()),
        };
        if first.abs() != second.abs() || !domains[left].is_narrow() || domains[left].is_fixed() {
            return Ok(());
        }
        for (variable, other) in [(left, right), (right, left)] {
            let start = domains[variable].min;
            let other = &domains[other];
            let mirrored = || other.bits.reverse_bits() >> other.bits.leading_zeros();
            domains.keep(variable, start, if first == second { mirrored() } else { other.bits })?;
        }
        Ok(())
    }
}

/// The quotient and the remainder. Dividing is slow, and most coefficients are 1 or -1.
#[inline(always)]
fn divided(value: i64, divisor: i64) -> (i64, i64) {
    if divisor.abs() == 1 { (value * divisor, 0) } else { (value / divisor, value % divisor) }
}
