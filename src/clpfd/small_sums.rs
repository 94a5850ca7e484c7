//! Linear constraints whose sums fit a machine word, while no tracer watches: most of any search.
//!
//! These leave the same domains as `linear.rs`. A constraint whose variables are all fixed is not
//! retired, since nothing can wake it. Arithmetic wraps, because a program can forge the terms.

use super::integer::Integer;
use super::layout::{DATA, GOAL, Kind, Propagator, Variable, Verdict, WORD_BITS, low_bits, number};
use super::linear::MAX_CHANNELLED;
use super::solver::{Failure, Propagation, Solver};
use crate::term::Cell;
use smallvec::SmallVec;

/// No sum that runs here comes near this.
const NO_LIMIT: i64 = 1 << 61;
const MAX_SUM: u64 = 1 << 58;

/// In a sum of at most this many terms, reading a fixed one costs less than setting it aside.
const MAX_UNFOLDED: usize = 4;

/// After this many passes over its terms, a sum lets other constraints and the limits have a turn.
const MAX_PASSES: usize = 4;

struct OpenTerm {
    coefficient: i64,
    variable: Variable,
    /// The product's greatest value less its least.
    span: i64,
}

/// The word of `offset + X`, or if mirrored of `offset - X`, from that of `X`.
#[inline(always)]
fn image((base, word): (i64, u64), is_mirrored: bool, offset: i64) -> (i64, u64) {
    match is_mirrored {
        true => {
            (offset.minus(&base).offset(1 - WORD_BITS), word.reverse_bits() >> (64 - WORD_BITS))
        }
        false => (offset.plus(&base), word),
    }
}

impl Solver<'_> {
    pub fn sum_fits_words(&self, propagator: Propagator) -> Option<()> {
        let cells = self.argument_cells(propagator);
        let mut size = self.part(propagator, DATA).as_small()?.unsigned_abs();
        for &[coefficient, record] in cells.get(1..)?.as_chunks().0 {
            let (min, max) = self.small_bounds(self.of_record(record).ok()?)?;
            let most = min.unsigned_abs().max(max.unsigned_abs()) + 1;
            size = size.checked_add(coefficient.as_small()?.unsigned_abs().checked_mul(most)?)?;
        }
        (size < MAX_SUM).then_some(())
    }

    /// Runs an equation or an inequality.
    #[inline(never)]
    pub fn small_sum(&mut self, propagator: Propagator, kind: Kind) -> Propagation<Verdict> {
        let (least, most) =
            match (kind, self.truth(propagator).map_or(Some(1), |it| self.value(it))) {
                (Kind::Equal, Some(1)) => (0, 0),
                (Kind::AtMost, Some(1)) => (-NO_LIMIT, 0),
                (Kind::AtMost, Some(_)) => (1, NO_LIMIT),
                _ => return self.linear::<i64>(propagator, kind),
            };
        let mut terms: SmallVec<[OpenTerm; 32]> = SmallVec::new();
        let mut constant = number(self.part(propagator, DATA));
        let mut fixed = 0;
        let mut low = 0;
        let mut total = 0;
        let mut widest = 0;
        for (index, address) in self.places(propagator) {
            let heap = &self.machine.heap;
            let coefficient = number(heap[address]);
            let variable = self.of_record(heap[address + 1])?;
            let (min, max) = self.bounds::<i64>(variable);
            if min == max && index < WORD_BITS as usize {
                constant = constant.plus(&coefficient.times(&min));
                fixed |= 1 << index;
                continue;
            }
            let span = coefficient.abs().times(&(max - min));
            low = low.plus(&coefficient.times(if coefficient < 0 { &max } else { &min }));
            total = total.plus(&span);
            widest = widest.max(span);
            terms.push(OpenTerm { coefficient, variable, span });
        }
        // How far the sum may rise from its least value, and fall from its greatest.
        let low = low.plus(&constant);
        let mut rise = most.minus(&low);
        let mut fall = low.plus(&total).minus(&least);
        let mut slack = rise.min(fall);
        let mut passes = 0;
        if slack < 0 {
            return Err(Failure);
        }
        while widest > slack && passes < MAX_PASSES {
            widest = 0;
            passes += 1;
            for term in &mut terms {
                if term.span > slack {
                    let [raised, lowered] = self.confine_term(term, [rise, fall])?;
                    let lost = raised.plus(&lowered);
                    term.span = term.span.minus(&lost);
                    total = total.minus(&lost);
                    rise = rise.minus(&raised);
                    fall = fall.minus(&lowered);
                    slack = Some(rise.min(fall)).filter(|&it| it >= 0).ok_or(Failure)?;
                }
                widest = widest.max(term.span);
            }
        }
        if total <= slack {
            return Ok(if total == 0 { Verdict::Settled } else { Verdict::Entailed });
        }
        let count = self.term_count(propagator);
        if count > MAX_UNFOLDED && fixed != 0 && Cell::fits(constant) {
            let folded = (self.folded(propagator) | fixed) & low_bits(WORD_BITS);
            self.machine
                .assign_all(propagator.0 + GOAL, [folded as i64, constant].map(Cell::small));
        }
        let mut open =
            terms.iter().filter(|term| term.span != 0).map(|term| term.coefficient.abs());
        if kind == Kind::Equal
            && count <= MAX_CHANNELLED
            && open.next() == open.next()
            && open.next().is_none()
        {
            // Two variables that move in step share their holes.
            self.short_equation(propagator).unwrap_or_else(|| self.linear::<i64>(propagator, kind))
        } else if widest > slack {
            Ok(Verdict::Open)
        } else {
            Ok(Verdict::Settled)
        }
    }

    /// Lets a term rise and fall only so far. Returns how far its least and greatest values moved.
    #[inline(always)]
    fn confine_term(&mut self, term: &OpenTerm, room: [i64; 2]) -> Propagation<[i64; 2]> {
        let turned =
            |[one, other]: [i64; 2]| if term.coefficient < 0 { [other, one] } else { [one, other] };
        let size = term.coefficient.abs();
        let (min, max) = self.bounds::<i64>(term.variable);
        let reach = |room: i64| {
            match room < term.span && size > 1 {
                true => room / size,
                false => room,
            }
            .min(max - min)
        };
        let [up, down] = turned(room);
        self.tighten(term.variable, &(max - reach(down)), &(min + reach(up)))?;
        let (low, high) = self.bounds::<i64>(term.variable);
        Ok(turned([size.times(&(low - min)), size.times(&(max - high))]))
    }

    /// An equation `±X ±Y + Constant = 0` takes two shifts on domains of one word, and only bounds
    /// on ranges. So does one of three such variables, once one is fixed. `None` for any other.
    #[inline(always)]
    pub fn short_equation(&mut self, propagator: Propagator) -> Option<Propagation<Verdict>> {
        let mut constant = number(self.part(propagator, DATA));
        let (first, second) = match *self.argument_cells(propagator) {
            [Cell::NIL, a, x, b, y] => ((a, x), (b, y)),
            [Cell::NIL, a, x, b, y, c, z] => {
                let (known, value, open) = match self.small_value(x) {
                    Some(value) => (a, value, ((b, y), (c, z))),
                    None if let Some(value) = self.small_value(y) => (b, value, ((a, x), (c, z))),
                    None => (c, self.small_value(z)?, ((a, x), (b, y))),
                };
                constant = constant.plus(&number(known).times(&value));
                open
            }
            _ => return None,
        };
        let sign = number(first.0);
        let other_sign = number(second.0);
        (sign.abs() == 1 && other_sign.abs() == 1).then_some(())?;
        let left = self.of_record(first.1).ok()?;
        let right = self.of_record(second.1).ok()?;
        let (left_word, right_word) = match self.word(left).zip(self.word(right)) {
            Some(words) => words,
            None => {
                let outcome = self.balance([(sign, left), (other_sign, right)], constant);
                if outcome.is_err() || self.is_whole(left) && self.is_whole(right) {
                    return Some(outcome.map(|()| Verdict::Settled));
                }
                (self.make_word(left)?, self.make_word(right)?)
            }
        };
        let is_mirrored = sign == other_sign;
        let mut outcome =
            self.keep_bits(left, image(right_word, is_mirrored, constant.times(&-sign)));
        if outcome.is_ok() {
            outcome =
                self.keep_bits(right, image(left_word, is_mirrored, constant.times(&-other_sign)));
        }
        Some(outcome.map(|()| Verdict::Settled))
    }

    #[inline(always)]
    fn small_value(&self, record: Cell) -> Option<i64> {
        let (min, max) = self.bounds::<i64>(self.of_record(record).ok()?);
        (min == max).then_some(min)
    }

    /// Narrows the bounds for `±X ±Y + Constant = 0`.
    #[inline(always)]
    fn balance(&mut self, [first, second]: [(i64, Variable); 2], constant: i64) -> Propagation {
        for ((sign, variable), (other_sign, other)) in [(first, second), (second, first)] {
            let (min, max) = self.bounds::<i64>(other);
            let image = |value: i64| value.times(&other_sign).plus(&constant).times(&-sign);
            let one = image(min);
            let another = image(max);
            self.narrow(variable, &one.min(another), &one.max(another))?;
        }
        Ok(())
    }
}
