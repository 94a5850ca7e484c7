//! Linear constraints: a sum of multiples of distinct variables and a constant, compared with 0.
//!
//! The propagator's data is the constant. Its first argument is the variable that holds its truth,
//! or `[]` if it simply has to hold; then come each coefficient and its variable. A long sum adds
//! fixed terms to its constant, and has a bit for each of those in place of a goal.
//!
//! One pass finds the least and the greatest value of the sum. No term can then move further from
//! its own least value than the whole sum may. This file does so for integers of any size and for
//! the tracer; `small_sums.rs` reaches the same domains more quickly where it can.

use super::integer::{Extended, Integer};
use super::layout::{DATA, GOAL, Kind, Propagator, Variable, Verdict, WORD_BITS, low_bits};
use super::solver::{Failure, Propagation, Solver};

/// An equation of at most this many variables passes holes on, and not only bounds.
pub const MAX_CHANNELLED: usize = 3;

/// One end of the range of a sum: its finite part, and how many of its terms are infinite.
struct End<Value> {
    finite: Value,
    infinite: usize,
}

impl<Value: Integer> End<Value> {
    #[inline(always)]
    fn add(&mut self, term: &Value) {
        if term.is_finite() { self.finite = self.finite.plus(term) } else { self.infinite += 1 }
    }

    /// The sum without this term, unless that is infinite.
    #[inline(always)]
    fn without(&self, term: &Value) -> Option<Value> {
        match (self.infinite, term.is_finite()) {
            (0, _) => Some(self.finite.minus(term)),
            (1, false) => Some(self.finite.clone()),
            _ => None,
        }
    }

    #[inline(always)]
    fn value(&self, infinity: Value) -> Value {
        if self.infinite == 0 { self.finite.clone() } else { infinity }
    }
}

struct Term<Value> {
    coefficient: Value,
    variable: Variable,
    /// The range of the product.
    low: Value,
    high: Value,
}

struct Sum<Value> {
    low: End<Value>,
    high: End<Value>,
    /// How many variables are not fixed, and the addresses of the last two such terms.
    open: usize,
    last_open: [usize; 2],
}

/// The number and the address of each term that is not part of the constant.
pub struct Places {
    first: usize,
    bits: u64,
    /// The terms that are too late to have a bit.
    later: std::ops::Range<usize>,
}

impl Iterator for Places {
    type Item = (usize, usize);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, usize)> {
        let index = match self.bits {
            0 => self.later.next()?,
            bits => {
                self.bits &= bits - 1;
                bits.trailing_zeros() as usize
            }
        };
        Some((index, self.first + 2 * index))
    }
}

impl Solver<'_> {
    #[inline(always)]
    pub fn term_count(&self, propagator: Propagator) -> usize {
        self.arguments(propagator).len().saturating_sub(1) / 2
    }

    #[inline(always)]
    pub fn folded(&self, propagator: Propagator) -> u64 {
        self.part(propagator, GOAL).as_small().unwrap_or(0) as u64
    }

    #[inline(always)]
    pub fn places(&self, propagator: Propagator) -> Places {
        let count = self.term_count(propagator);
        Places {
            first: self.arguments(propagator).start + 1,
            bits: low_bits(count as i64) & !self.folded(propagator),
            later: WORD_BITS as usize..count,
        }
    }

    /// The address of each coefficient, which its variable follows.
    #[inline(always)]
    pub fn term_addresses(&self, propagator: Propagator) -> impl Iterator<Item = usize> + use<> {
        self.places(propagator).map(|place| place.1)
    }

    #[inline(always)]
    fn term_at<Value: Integer>(&self, address: usize) -> Propagation<Term<Value>> {
        let heap = &self.machine.heap;
        let coefficient = Value::read_known(heap, heap[address]);
        let variable = self.of_record(heap[address + 1])?;
        let (min, max) = self.bounds::<Value>(variable);
        let first = coefficient.times(&min);
        let second = coefficient.times(&max);
        let (low, high) =
            if coefficient.sign().is_lt() { (second, first) } else { (first, second) };
        Ok(Term { coefficient, variable, low, high })
    }

    /// The variable that holds the truth of a reified constraint.
    #[inline(always)]
    pub fn truth(&self, propagator: Propagator) -> Option<Variable> {
        self.of_record(*self.argument_cells(propagator).first()?).ok()
    }

    #[inline(always)]
    fn sum<Value: Integer>(&self, propagator: Propagator) -> Propagation<Sum<Value>> {
        let constant = Value::read(&self.machine.heap, self.part(propagator, DATA));
        let end = || End { finite: Value::of(0), infinite: 0 };
        let mut sum = Sum { low: end(), high: end(), open: 0, last_open: [0; 2] };
        for address in self.term_addresses(propagator) {
            let term = self.term_at::<Value>(address)?;
            let is_open = term.low != term.high;
            sum.low.add(&term.low);
            sum.high.add(&term.high);
            sum.open += usize::from(is_open);
            sum.last_open = if is_open { [sum.last_open[1], address] } else { sum.last_open };
        }
        sum.low.add(&constant);
        sum.high.add(&constant);
        Ok(sum)
    }

    pub fn greatest_sum(&self, propagator: Propagator) -> Option<Extended> {
        Some(self.sum::<Extended>(propagator).ok()?.high.value(Extended::HIGHEST))
    }

    #[inline(never)]
    pub fn linear<Value: Integer>(
        &mut self,
        propagator: Propagator,
        kind: Kind,
    ) -> Propagation<Verdict> {
        let sum = self.sum::<Value>(propagator)?;
        let low = sum.low.value(Value::LOWEST);
        let high = sum.high.value(Value::HIGHEST);
        let wanted = match self.truth(propagator).map(|truth| (truth, self.value::<i64>(truth))) {
            None => true,
            Some((_, Some(value))) => value == 1,
            Some((truth, None)) => {
                let holds = match kind {
                    Kind::AtMost if low.sign().is_gt() || high.sign().is_le() => {
                        Some(high.sign().is_le())
                    }
                    Kind::AtMost => None,
                    _ => self.is_zero(&sum)?.map(|is_zero| is_zero == (kind == Kind::Equal)),
                };
                let Some(holds) = holds else { return Ok(Verdict::Settled) };
                return self.fix(truth, &i64::from(holds)).map(|()| Verdict::Entailed);
            }
        };
        let zero = Value::of(0);
        let (least, most) = match (kind, wanted) {
            (Kind::AtMost, true) => (None, Some(zero)),
            (Kind::AtMost, false) => (Some(Value::of(1)), None),
            (Kind::Equal, true) | (Kind::Unequal, false) => (Some(zero.clone()), Some(zero)),
            _ => return self.avoid_zero(&sum),
        };
        let least = least.filter(|least| *least > low);
        let most = most.filter(|most| *most < high);
        let is_impossible = least.as_ref().is_some_and(|least| *least > high)
            || most.as_ref().is_some_and(|most| *most < low);
        // A tracer is to be told which domain this empties.
        if is_impossible && !self.is_traced {
            return Err(Failure);
        } else if least.is_none() && most.is_none() {
            return Ok(Verdict::Entailed);
        }
        let is_short = self.term_count(propagator) <= MAX_CHANNELLED;
        match self.confine(propagator, &sum, [least, most])? {
            _ if is_impossible => Err(Failure),
            _ if sum.open == 1 => Ok(Verdict::Entailed),
            _ if is_short && kind != Kind::AtMost && self.pass_holes(propagator, &sum)? => {
                Ok(Verdict::Settled)
            }
            verdict => Ok(verdict),
        }
    }

    /// Narrows each term so that the sum can lie between the limits. If rounding or a hole moves a
    /// bound further than computed, there may be more to do.
    #[inline(always)]
    fn confine<Value: Integer>(
        &mut self,
        propagator: Propagator,
        sum: &Sum<Value>,
        [least, most]: [Option<Value>; 2],
    ) -> Propagation<Verdict> {
        let mut is_exact = true;
        let mut open = 0;
        for address in self.term_addresses(propagator) {
            let Term { coefficient, variable, low, high } = self.term_at::<Value>(address)?;
            let limit =
                |limit: &Option<Value>, rest: Option<Value>| Some(limit.as_ref()?.minus(&rest?));
            let new_low = limit(&least, sum.high.without(&high))
                .map_or(low.clone(), |it| it.max(low.clone()));
            let new_high =
                limit(&most, sum.low.without(&low)).map_or(high.clone(), |it| it.min(high.clone()));
            if (new_low != low || new_high != high) && (low != high || sum.open == 0) {
                let (first, second) = if coefficient.sign().is_lt() {
                    (&new_high, &new_low)
                } else {
                    (&new_low, &new_high)
                };
                self.narrow(variable, &first.ceiling(&coefficient), &second.floor(&coefficient))?;
                let now = self.term_at::<Value>(address)?;
                is_exact &= now.low == new_low && now.high == new_high;
            }
            open += usize::from(new_low != new_high);
        }
        // With fewer variables left than the sum knows of, a second pass may find more to do.
        Ok(if is_exact && (open == sum.open || open != 2) {
            Verdict::Settled
        } else {
            Verdict::Open
        })
    }

    /// The only open variable, and the value of it that makes the sum 0, if one does.
    #[inline(always)]
    fn root_of<Value: Integer>(&self, sum: &Sum<Value>) -> Propagation<Option<(Variable, Value)>> {
        let term = self.term_at::<Value>(sum.last_open[1])?;
        let wanted = sum.low.without(&term.low).ok_or(Failure)?.negated();
        let value = wanted.floor(&term.coefficient);
        Ok((value.times(&term.coefficient) == wanted).then_some((term.variable, value)))
    }

    /// Whether the sum is sure to be 0, or sure not to be.
    #[inline(always)]
    fn is_zero<Value: Integer>(&self, sum: &Sum<Value>) -> Propagation<Option<bool>> {
        let spans_zero = sum.low.value(Value::LOWEST).sign().is_le()
            && sum.high.value(Value::HIGHEST).sign().is_ge();
        let is_possible = spans_zero
            && (sum.open != 1
                || self
                    .root_of(sum)?
                    .is_some_and(|(variable, value)| self.contains(variable, &value)));
        Ok((!is_possible || sum.open == 0).then_some(is_possible))
    }

    fn avoid_zero<Value: Integer>(&mut self, sum: &Sum<Value>) -> Propagation<Verdict> {
        match self.is_zero(sum)? {
            Some(true) => return Err(Failure),
            Some(false) => {}
            None if sum.open > 1 => return Ok(Verdict::Settled),
            None => self
                .root_of(sum)?
                .map_or(Ok(()), |(variable, value)| self.remove(variable, &value))?,
        }
        Ok(Verdict::Entailed)
    }

    /// In an equation with two variables left, which differ by a constant or sum to one, each has
    /// the holes of the other. Tells whether there were any, since then nothing more is left to do.
    #[inline(always)]
    fn pass_holes<Value: Integer>(
        &mut self,
        propagator: Propagator,
        sum: &Sum<Value>,
    ) -> Propagation<bool> {
        if sum.open != 2 {
            return Ok(false);
        }
        let first = self.term_at::<Value>(sum.last_open[0])?;
        let second = self.term_at::<Value>(sum.last_open[1])?;
        let left = first.variable;
        let right = second.variable;
        if first.coefficient.magnitude() != second.coefficient.magnitude()
            || self.is_whole(left) && self.is_whole(right)
        {
            return Ok(false);
        }
        let is_mirrored = first.coefficient == second.coefficient;
        let mut rest = Value::read(&self.machine.heap, self.part(propagator, DATA));
        for address in self.term_addresses(propagator).filter(|it| !sum.last_open.contains(it)) {
            rest = rest.plus(&self.term_at::<Value>(address)?.low);
        }
        let offset = rest.negated().floor(&first.coefficient);
        self.channel(left, right, is_mirrored, &offset).map(|()| true)
    }

    /// Narrows both so that `left` is `offset + right`, or if mirrored `offset - right`.
    pub fn channel<Value: Integer>(
        &mut self,
        left: Variable,
        right: Variable,
        is_mirrored: bool,
        offset: &Value,
    ) -> Propagation {
        let turned = |set: super::set::Set<Value>| if is_mirrored { set.negated() } else { set };
        self.restrict(left, &turned(self.domain(right)).shifted(offset))?;
        self.restrict(right, &turned(self.domain::<Value>(left).shifted(&offset.negated())))
    }
}
