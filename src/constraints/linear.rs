//! Linear constraints: a sum of multiples of distinct variables and a constant, compared with 0.
//!
//! The propagator's data is the constant. Its first argument is the variable that holds its truth,
//! or `[]` if it simply has to hold; then come each coefficient and its variable. A long sum adds
//! fixed terms to its constant, and has a bit for each of those in place of a goal.
//!
//! One pass finds the least and the greatest value of the sum. No term can then move further from
//! its own least value than the whole sum may.

use super::integer::{Extended, Integer};
use super::solver::{DATA, Failure, GOAL, Kind, Propagator, Solver, Step, Verdict};
use super::variable::{HOLES, Variable, WORD_BITS, low_bits, number};
use crate::term::Cell;

/// An equation of at most this many variables passes holes on, and not only bounds.
pub const MAX_CHANNELLED: usize = 3;

/// In a sum of at most this many terms, reading a fixed one costs less than setting it aside.
const MAX_UNFOLDED: usize = 4;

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
    /// The greatest range of any term.
    widest: Value,
    /// The bits of the fixed terms that have one, and the constant with those terms added.
    fixed: u64,
    constant: Value,
}

impl<Value: Integer> Sum<Value> {
    /// How far it may move before it meets the nearer limit. A term of no wider range keeps it all.
    #[inline(always)]
    fn slack(&self, [least, most]: &[Option<Value>; 2]) -> Value {
        let rooms = [
            least.as_ref().map(|least| self.high.value(Value::HIGHEST).minus(least)),
            most.as_ref().map(|most| most.minus(&self.low.value(Value::LOWEST))),
        ];
        rooms.into_iter().flatten().min().filter(Value::is_finite).unwrap_or(Value::LOWEST)
    }
}

/// The number and the address of each term that is not part of the constant.
struct Places {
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
    fn term_count(&self, propagator: Propagator) -> usize {
        self.arguments(propagator).len().saturating_sub(1) / 2
    }

    #[inline(always)]
    fn folded(&self, propagator: Propagator) -> u64 {
        self.part(propagator, GOAL).as_small().unwrap_or(0) as u64
    }

    #[inline(always)]
    fn places(&self, propagator: Propagator) -> Places {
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
    fn term_at<Value: Integer>(&self, address: usize) -> Step<Term<Value>> {
        let heap = &self.machine.heap;
        let (coefficient, variable) =
            (Value::read_known(heap, heap[address]), self.of_record(heap[address + 1])?);
        let (min, max) = self.bounds::<Value>(variable);
        let (first, second) = (coefficient.times(&min), coefficient.times(&max));
        let (low, high) =
            if coefficient.sign().is_lt() { (second, first) } else { (first, second) };
        Ok(Term { coefficient, variable, low, high })
    }

    /// The variable that holds the truth of a reified constraint.
    #[inline(always)]
    pub fn truth(&self, propagator: Propagator) -> Option<Variable> {
        self.of_record(self.machine.heap[self.arguments(propagator).next()?]).ok()
    }

    pub fn sum_fits_words(&self, propagator: Propagator) -> bool {
        let heap = &self.machine.heap;
        let size = |cell: Cell| Some(cell.as_small()?.unsigned_abs() as f64);
        let term = |address: usize| {
            let (min, max) = self.small_bounds(self.of_record(heap[address + 1]).ok()?)?;
            Some(size(heap[address])? * (min.abs().max(max.abs()) + 1) as f64)
        };
        let sizes =
            self.term_addresses(propagator).map(term).chain([size(self.part(propagator, DATA))]);
        sizes.sum::<Option<f64>>().is_some_and(|size| size < (1_u64 << 58) as f64)
    }

    #[inline(always)]
    fn sum<Value: Integer>(&self, propagator: Propagator) -> Step<Sum<Value>> {
        let constant = Value::read(&self.machine.heap, self.part(propagator, DATA));
        let end = || End { finite: Value::of(0), infinite: 0 };
        let (low, high, widest) = (end(), end(), Value::of(0));
        let mut sum = Sum { low, high, open: 0, last_open: [0; 2], widest, fixed: 0, constant };
        for (index, address) in self.places(propagator) {
            let term = self.term_at::<Value>(address)?;
            let is_open = term.low != term.high;
            if !is_open && index < WORD_BITS as usize {
                (sum.fixed, sum.constant) = (sum.fixed | 1 << index, sum.constant.plus(&term.low));
                continue;
            }
            sum.low.add(&term.low);
            sum.high.add(&term.high);
            sum.widest = sum.widest.max(term.high.minus(&term.low));
            sum.open += usize::from(is_open);
            sum.last_open = if is_open { [sum.last_open[1], address] } else { sum.last_open };
        }
        sum.low.add(&sum.constant);
        sum.high.add(&sum.constant);
        Ok(sum)
    }

    pub fn greatest_sum(&self, propagator: Propagator) -> Option<Extended> {
        Some(self.sum::<Extended>(propagator).ok()?.high.value(Extended::HIGHEST))
    }

    /// An equation `±X ±Y + Constant = 0` takes two shifts on domains of one word, and only bounds
    /// on ranges. So does one of three such variables, once one is fixed. `None` for any other.
    #[inline(always)]
    pub fn short_equation(&mut self, propagator: Propagator) -> Option<Step<Verdict>> {
        let heap = &self.machine.heap;
        let mut constant = number(self.part(propagator, DATA));
        let (first, second) = match heap.as_slice()[self.arguments(propagator)] {
            [Cell::NIL, a, x, b, y] => ((a, x), (b, y)),
            [Cell::NIL, a, x, b, y, c, z] => {
                let value = |record| self.value::<i64>(self.of_record(record).ok()?);
                let (known, value, open) = match (value(x), value(y), value(z)) {
                    (Some(value), ..) => (a, value, ((b, y), (c, z))),
                    (_, Some(value), _) => (b, value, ((a, x), (c, z))),
                    (_, _, value) => (c, value?, ((a, x), (b, y))),
                };
                constant = constant.plus(&number(known).times(&value));
                open
            }
            _ => return None,
        };
        let (sign, other_sign) = (number(first.0), number(second.0));
        (sign.abs() == 1 && other_sign.abs() == 1 && !self.is_traced).then_some(())?;
        let (left, right) = (self.of_record(first.1).ok()?, self.of_record(second.1).ok()?);
        let (left_word, right_word) = match self.word(left).zip(self.word(right)) {
            Some(words) => words,
            None => {
                let outcome = self.balance([(sign, left), (other_sign, right)], constant);
                if outcome.is_err() || self.is_whole(left) && self.is_whole(right) {
                    return Some(outcome.map(|()| self.settled_unless_fixed(left)));
                }
                (self.make_word(left)?, self.make_word(right)?)
            }
        };
        // The values that the other's word leaves to a variable, and the one at bit 0.
        let image = |(base, word): (i64, u64), sign: i64| match first.0 == second.0 {
            true => (
                constant.times(&-sign).minus(&base).offset(1 - WORD_BITS),
                word.reverse_bits() >> (64 - WORD_BITS),
            ),
            false => (constant.times(&-sign).plus(&base), word),
        };
        let outcome = self
            .keep_bits(left, image(right_word, sign))
            .and_then(|()| self.keep_bits(right, image(left_word, other_sign)));
        Some(outcome.map(|()| self.settled_unless_fixed(left)))
    }

    #[inline(always)]
    fn settled_unless_fixed(&self, variable: Variable) -> Verdict {
        if self.is_fixed(variable) { Verdict::Entailed } else { Verdict::Settled }
    }

    #[inline(always)]
    fn is_whole(&self, variable: Variable) -> bool {
        self.fields(variable)[HOLES] == Cell::NIL
    }

    /// Narrows the bounds for `±X ±Y + Constant = 0`.
    #[inline(never)]
    fn balance(&mut self, [first, second]: [(i64, Variable); 2], constant: i64) -> Step {
        for ((sign, variable), (other_sign, other)) in [(first, second), (second, first)] {
            let (min, max) = self.bounds::<i64>(other);
            let image = |value: i64| value.times(&other_sign).plus(&constant).times(&-sign);
            let (one, another) = (image(min), image(max));
            self.narrow(variable, &one.min(another), &one.max(another))?;
        }
        Ok(())
    }

    /// `X - Y + Constant =< 0`, reified or not, which is most of a schedule. `None` for any other.
    #[inline(always)]
    pub fn short_inequality(&mut self, propagator: Propagator) -> Option<Step<Verdict>> {
        const PLUS: Cell = Cell::small(1);
        const MINUS: Cell = Cell::small(-1);
        let ([truth, PLUS, less, MINUS, more] | [truth, MINUS, more, PLUS, less]) =
            self.machine.heap.as_slice()[self.arguments(propagator)]
        else {
            return None;
        };
        let (less, more) = (self.of_record(less).ok()?, self.of_record(more).ok()?);
        let gap = number(self.part(propagator, DATA));
        (!self.is_traced).then(|| {
            match self.of_record(truth).map(|it| (it, self.value::<i64>(it))) {
                Err(_) | Ok((_, Some(1))) => self.precede(less, gap, more),
                Ok((_, Some(_))) => self.precede(more, 1 - gap, less),
                Ok((truth, None)) => {
                    let (first, second) = (self.bounds::<i64>(less), self.bounds::<i64>(more));
                    let holds = first.1 + gap <= second.0;
                    if !holds && first.0 + gap <= second.1 {
                        return Ok(Verdict::Settled);
                    }
                    self.fix(truth, &i64::from(holds)).map(|()| Verdict::Entailed)
                }
            }
        })
    }

    /// Narrows the bounds for `less + gap =< more`.
    #[inline(always)]
    fn precede(&mut self, less: Variable, gap: i64, more: Variable) -> Step<Verdict> {
        let (first, second) = (self.bounds::<i64>(less), self.bounds::<i64>(more));
        if first.0 + gap > second.1 {
            return Err(Failure);
        }
        self.narrow(less, &first.0, &(second.1 - gap))?;
        self.narrow(more, &(first.0 + gap), &second.1)?;
        let holds = self.bounds::<i64>(less).1 + gap <= self.bounds::<i64>(more).0;
        Ok(if holds { Verdict::Entailed } else { Verdict::Settled })
    }

    #[inline(never)]
    pub fn linear<Value: Integer>(&mut self, propagator: Propagator, kind: Kind) -> Step<Verdict> {
        let mut sum = self.sum::<Value>(propagator)?;
        let (low, high) = (sum.low.value(Value::LOWEST), sum.high.value(Value::HIGHEST));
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
        let (least, most) = (least.filter(|least| *least > low), most.filter(|most| *most < high));
        let is_impossible = least.as_ref().is_some_and(|least| *least > high)
            || most.as_ref().is_some_and(|most| *most < low);
        // A tracer is to be told which domain this empties.
        if is_impossible && !self.is_traced {
            return Err(Failure);
        } else if least.is_none() && most.is_none() {
            return Ok(Verdict::Entailed);
        }
        let count = self.term_count(propagator);
        if count > MAX_UNFOLDED
            && sum.fixed != 0
            && !self.is_traced
            && let Some(constant) = sum.constant.small()
        {
            let folded = (self.folded(propagator) | sum.fixed) & low_bits(WORD_BITS);
            self.machine
                .assign_all(propagator.0 + GOAL, [folded as i64, constant].map(Cell::small));
        }
        let (open, limits) = (sum.open, [least, most]);
        let is_short = count <= MAX_CHANNELLED;
        let verdict = match sum.widest <= sum.slack(&limits) {
            true => Verdict::Settled,
            false => self.confine(propagator, &mut sum, limits, is_short)?,
        };
        match verdict {
            _ if is_impossible => Err(Failure),
            _ if open == 1 => Ok(Verdict::Entailed),
            Verdict::Settled if is_short && kind != Kind::AtMost => {
                self.pass_holes::<Value>(propagator, sum)
            }
            verdict => Ok(verdict),
        }
    }

    /// Narrows each term so that the sum can lie between the limits. If rounding or a hole moves a
    /// bound further than computed, there may be more to do. A long sum is kept up to date on the
    /// way, which tells whether there is without reading it all again.
    #[inline(always)]
    fn confine<Value: Integer>(
        &mut self,
        propagator: Propagator,
        sum: &mut Sum<Value>,
        limits: [Option<Value>; 2],
        is_short: bool,
    ) -> Step<Verdict> {
        let is_updated = !is_short && !self.is_traced && sum.low.infinite + sum.high.infinite == 0;
        let ([least, most], mut slack) = (&limits, sum.slack(&limits));
        let (mut is_exact, mut open, mut widest) = (true, 0, Value::of(0));
        for address in self.term_addresses(propagator) {
            let Term { coefficient, variable, low, high } = self.term_at::<Value>(address)?;
            let range = high.minus(&low);
            if range <= slack {
                open += usize::from(low != high);
                widest = widest.max(range);
                continue;
            }
            let limit =
                |limit: &Option<Value>, rest: Option<Value>| Some(limit.as_ref()?.minus(&rest?));
            let new_low =
                limit(least, sum.high.without(&high)).map_or(low.clone(), |it| it.max(low.clone()));
            let new_high =
                limit(most, sum.low.without(&low)).map_or(high.clone(), |it| it.min(high.clone()));
            if (new_low != low || new_high != high) && (low != high || sum.open == 0) {
                let (first, second) = if coefficient.sign().is_lt() {
                    (&new_high, &new_low)
                } else {
                    (&new_low, &new_high)
                };
                self.narrow(variable, &first.ceiling(&coefficient), &second.floor(&coefficient))?;
                let now = self.term_at::<Value>(address)?;
                is_exact &= now.low == new_low && now.high == new_high;
                if is_updated {
                    sum.low.add(&now.low.minus(&low));
                    sum.high.add(&now.high.minus(&high));
                    (slack, widest) = (sum.slack(&limits), widest.max(now.high.minus(&now.low)));
                    if slack.sign().is_lt() {
                        return Err(Failure);
                    }
                }
            }
            open += usize::from(new_low != new_high);
        }
        // With fewer variables left than the sum knows of, a second pass may find more to do.
        if is_exact && (open == sum.open || open != 2) {
            return Ok(Verdict::Settled);
        } else if !is_updated || widest > slack {
            return Ok(Verdict::Open);
        }
        let holds = least.as_ref().is_none_or(|least| *least <= sum.low.finite)
            && most.as_ref().is_none_or(|most| *most >= sum.high.finite);
        Ok(if holds { Verdict::Entailed } else { Verdict::Settled })
    }

    /// The only open variable, and the value of it that makes the sum 0, if one does.
    #[inline(always)]
    fn root_of<Value: Integer>(&self, sum: &Sum<Value>) -> Step<Option<(Variable, Value)>> {
        let term = self.term_at::<Value>(sum.last_open[1])?;
        let wanted = sum.low.without(&term.low).ok_or(Failure)?.negated();
        let value = wanted.floor(&term.coefficient);
        Ok((value.times(&term.coefficient) == wanted).then_some((term.variable, value)))
    }

    /// Whether the sum is sure to be 0, or sure not to be.
    #[inline(always)]
    fn is_zero<Value: Integer>(&self, sum: &Sum<Value>) -> Step<Option<bool>> {
        let spans_zero = sum.low.value(Value::LOWEST).sign().is_le()
            && sum.high.value(Value::HIGHEST).sign().is_ge();
        let is_possible = spans_zero
            && (sum.open != 1
                || self
                    .root_of(sum)?
                    .is_some_and(|(variable, value)| self.contains(variable, &value)));
        Ok((!is_possible || sum.open == 0).then_some(is_possible))
    }

    fn avoid_zero<Value: Integer>(&mut self, sum: &Sum<Value>) -> Step<Verdict> {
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
    /// the holes of the other.
    #[inline(always)]
    fn pass_holes<Value: Integer>(
        &mut self,
        propagator: Propagator,
        sum: Sum<Value>,
    ) -> Step<Verdict> {
        if sum.open != 2 {
            return Ok(Verdict::Settled);
        }
        let (first, second) =
            (self.term_at::<Value>(sum.last_open[0])?, self.term_at::<Value>(sum.last_open[1])?);
        let (left, right) = (first.variable, second.variable);
        if first.coefficient.magnitude() != second.coefficient.magnitude()
            || self.is_whole(left) && self.is_whole(right)
        {
            return Ok(Verdict::Settled);
        }
        let is_mirrored = first.coefficient == second.coefficient;
        let mut rest = Value::read(&self.machine.heap, self.part(propagator, DATA));
        for address in self.term_addresses(propagator).filter(|it| !sum.last_open.contains(it)) {
            rest = rest.plus(&self.term_at::<Value>(address)?.low);
        }
        let offset = rest.negated().floor(&first.coefficient);
        self.channel(left, right, is_mirrored, &offset).map(|()| Verdict::Settled)
    }

    /// Narrows both so that `left` is `offset + right`, or if mirrored `offset - right`.
    pub fn channel<Value: Integer>(
        &mut self,
        left: Variable,
        right: Variable,
        is_mirrored: bool,
        offset: &Value,
    ) -> Step {
        let turned = |set: super::set::Set<Value>| if is_mirrored { set.negated() } else { set };
        self.restrict(left, &turned(self.domain(right)).shifted(offset))?;
        self.restrict(right, &turned(self.domain::<Value>(left).shifted(&offset.negated())))
    }
}
