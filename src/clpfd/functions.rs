//! The functions that are not linear: each propagator keeps `Result = Left Operator Right`.
//!
//! Its data is the operator's name. A function of one argument has it as both operands. All of
//! these reason on bounds, and are exact once the operands are fixed.

use super::integer::{Extended, Integer, MAX_BOUND_BITS};
use super::layout::{DATA, Propagator, Variable, Verdict};
use super::set::Set;
use super::solver::{Failure, Propagation, Solver};
use crate::term::{Atom, Cell};

type Interval<Value> = (Value, Value);

fn negated<Value: Integer>((low, high): &Interval<Value>) -> Interval<Value> {
    (high.negated(), low.negated())
}

/// The part of an interval from `least` up, if there is one.
#[inline]
fn from<Value: Integer>(least: i64, (low, high): Interval<Value>) -> Option<Interval<Value>> {
    Some((low.max(Value::of(least)), high)).filter(|part| part.0 <= part.1)
}

/// Widens `hull` to cover an interval, unless that is empty.
#[inline]
fn cover<Value: Integer>(hull: &mut Interval<Value>, (low, high): Interval<Value>) {
    if low <= high {
        *hull = (low.min(hull.0.clone()), high.max(hull.1.clone()));
    }
}

fn nothing<Value: Integer>() -> Interval<Value> {
    (Value::HIGHEST, Value::LOWEST)
}

/// The least and the greatest absolute value in an interval.
#[inline]
fn magnitudes<Value: Integer>((low, high): Interval<Value>) -> Interval<Value> {
    (low.clone().max(high.negated()).max(Value::of(0)), high.max(low.negated()))
}

/// The greatest integer whose power is at most `value`. A negative value counts as an odd power.
#[inline]
fn root_below<Value: Integer>(value: &Value, exponent: usize) -> Value {
    match value.sign().is_ge() {
        true => value.root(exponent),
        false => value.negated().offset(-1).root(exponent).offset(1).negated(),
    }
}

pub fn is_unary(name: Atom) -> bool {
    matches!(name, Atom::ABS | Atom::MSB | Atom::LSB | Atom::POPCOUNT)
}

impl Solver<'_> {
    pub fn operator(&self, propagator: Propagator) -> Atom {
        self.part(propagator, DATA).as_atom().unwrap_or(Atom::NIL)
    }

    #[inline]
    fn within<Value: Integer>(
        &mut self,
        variable: Variable,
        (low, high): Interval<Value>,
    ) -> Propagation {
        self.narrow(variable, &low, &high)
    }

    pub fn function_fits_words(&self, propagator: Propagator) -> bool {
        let Ok([left, right, result]) = self.operands(propagator) else { return false };
        let result_bits = match self.operator(propagator) {
            Atom::STAR => 60,
            Atom::CARET if self.small_bounds(right) == Some((2, 2)) => 60,
            Atom::INTEGER_DIVIDE
            | Atom::DIV
            | Atom::MOD
            | Atom::REM
            | Atom::ABS
            | Atom::MIN
            | Atom::MAX => 30,
            _ => return false,
        };
        self.has_at_most_bits(left, 30)
            && self.has_at_most_bits(right, 30)
            && self.has_at_most_bits(result, result_bits)
    }

    #[inline(never)]
    pub fn function<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let variables @ [left, right, _] = self.operands(propagator)?;
        let name = self.operator(propagator);
        let was_ground = self.is_fixed(left) && self.is_fixed(right);
        let verdict = match name {
            Atom::STAR if self.is_positive_product(variables) => {
                self.positive_product(variables)?
            }
            Atom::STAR => self.product::<Value>(variables)?,
            Atom::CARET => self.fixed_power::<Value>(variables, 2)?,
            Atom::INTEGER_DIVIDE | Atom::DIV => {
                self.quotient::<Value>(variables, name == Atom::DIV)?
            }
            Atom::MOD | Atom::REM => self.remainder::<Value>(variables, name == Atom::MOD)?,
            Atom::MIN | Atom::MAX => self.extreme::<Value>(variables, name == Atom::MIN)?,
            Atom::ABS => self.absolute::<Value>(variables)?,
            _ => Verdict::Settled,
        };
        Ok(if was_ground { Verdict::Entailed } else { verdict })
    }

    /// With fixed operands the evaluator finds the result, within the limits on memory and time.
    pub fn wide_function(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let variables @ [left, right, result] = self.operands(propagator)?;
        let name = self.operator(propagator);
        match (self.value::<Extended>(left), self.value::<Extended>(right), name) {
            (Some(first), Some(second), _) => self.evaluate(name, [first, second], result),
            (known, other, Atom::XOR)
                if let Some((known, total)) =
                    known.clone().or(other.clone()).zip(self.value(result)) =>
            {
                self.evaluate(name, [known, total], if other.is_some() { left } else { right })
            }
            (.., Atom::CARET) => self.power(variables),
            _ => self.function::<Extended>(propagator),
        }
    }

    fn evaluate(
        &mut self,
        name: Atom,
        operands: [Extended; 2],
        result: Variable,
    ) -> Propagation<Verdict> {
        let is_undefined = match name {
            Atom::INTEGER_DIVIDE | Atom::DIV | Atom::MOD | Atom::REM => operands[1].sign().is_eq(),
            Atom::CARET => operands[1].sign().is_lt() && operands[0].magnitude() != Extended::of(1),
            _ => false,
        };
        if is_undefined {
            return Err(Failure);
        }
        let heap = &mut self.machine.heap;
        let operands: [Cell; 2] = operands.map(|operand| operand.write(heap));
        let term = heap.compound(name, &operands[..2 - usize::from(is_unary(name))]);
        let number = self.machine.evaluate(term);
        let value = self.check(number).map(|number| self.machine.heap.number(&number))?;
        self.fix(result, &Extended::read(&self.machine.heap, value)).map(|()| Verdict::Entailed)
    }

    /// Whether the factors are positive, and all is small enough to multiply in a word.
    #[inline(always)]
    fn is_positive_product(&self, [left, right, result]: [Variable; 3]) -> bool {
        let is_factor = |it| {
            self.small_bounds(it).is_some_and(|(min, max)| 0 < min && min <= max && max < 1 << 30)
        };
        is_factor(left) && is_factor(right) && self.small_bounds(result).is_some()
    }

    /// The usual product. It divides only to move a bound.
    #[inline(always)]
    fn positive_product(&mut self, [left, right, result]: [Variable; 3]) -> Propagation<Verdict> {
        let (a, b) = self.bounds::<i64>(left);
        let (c, d) = self.bounds::<i64>(right);
        self.narrow(result, &(a * c), &(b * d))?;
        let (low, high) = self.bounds::<i64>(result);
        let mut is_open = left == result || right == result;
        for (factor, (min, max), (least, most)) in [(left, (a, b), (c, d)), (right, (c, d), (a, b))]
        {
            if min * most < low || max * least > high {
                self.narrow(factor, &low.ceiling(&most), &(high / least))?;
                is_open = true;
            }
        }
        Ok(if is_open { Verdict::Open } else { Verdict::Settled })
    }

    #[inline(never)]
    fn product<Value: Integer>(
        &mut self,
        [left, right, result]: [Variable; 3],
    ) -> Propagation<Verdict> {
        let (a, b) = self.bounds::<Value>(left);
        let (c, d) = self.bounds::<Value>(right);
        if a.bits().max(b.bits()) + c.bits().max(d.bits()) <= MAX_BOUND_BITS {
            let mut hull = nothing();
            for corner in [a.times(&c), a.times(&d), b.times(&c), b.times(&d)] {
                cover(&mut hull, (corner.clone(), corner));
            }
            self.within(result, hull)?;
        }
        let zero = Value::of(0);
        for (factor, other) in [(left, right), (right, left)] {
            if self.value(other) == Some(zero.clone()) {
                return self.fix(result, &zero).map(|()| Verdict::Entailed);
            } else if !self.contains(result, &zero) {
                self.remove(factor, &zero)?;
            } else if self.contains(other, &zero) {
                continue;
            }
            // Dividing by the other's negative values is dividing by their opposites.
            let total = self.bounds::<Value>(result);
            let divisors = self.bounds::<Value>(other);
            let mut hull = nothing();
            for (divisors, (low, high)) in
                [(negated(&divisors), negated(&total)), (divisors, total)]
            {
                let Some((least, most)) = from(1, divisors) else { continue };
                let low = low.ceiling(if low.sign().is_ge() { &most } else { &least });
                cover(
                    &mut hull,
                    (low, high.floor(if high.sign().is_ge() { &least } else { &most })),
                );
            }
            self.within(factor, hull)?;
        }
        Ok(Verdict::Open)
    }

    /// For an exponent of at least 1.
    #[inline]
    fn fixed_power<Value: Integer>(
        &mut self,
        [base, _, result]: [Variable; 3],
        exponent: usize,
    ) -> Propagation<Verdict> {
        let is_odd = exponent % 2 == 1;
        let bounds = self.bounds::<Value>(base);
        let powers = self.powers::<Value>(base, exponent);
        self.within(result, powers.clone())?;
        let (least, most) = self.bounds::<Value>(result);
        if (&least, &most) == (&powers.0, &powers.1) {
            return Ok(Verdict::Settled);
        }
        let low = root_below(&least.offset(-1), exponent).offset(1);
        let high = root_below(&most, exponent);
        if is_odd || bounds.0.sign().is_ge() {
            self.within(base, (low, high))?;
        } else {
            self.keep_sizes(base, (low.max(Value::of(0)), high))?;
        }
        // The roots were rounded, so the result can come in again.
        let powers = self.powers::<Value>(base, exponent);
        self.within(result, powers.clone())?;
        // For one result the base is left with just its roots, so the constraint is done.
        Ok(if least == most {
            Verdict::Entailed
        } else if self.bounds(result) == powers {
            Verdict::Settled
        } else {
            Verdict::Open
        })
    }

    /// The range of a variable's powers, open at any end that is too large to compute.
    #[inline]
    fn powers<Value: Integer>(&self, base: Variable, exponent: usize) -> Interval<Value> {
        let bounds = self.bounds::<Value>(base);
        let (low, high) = if exponent % 2 == 1 { bounds } else { magnitudes(bounds) };
        (
            low.power(exponent).unwrap_or(Value::LOWEST),
            high.power(exponent).unwrap_or(Value::HIGHEST),
        )
    }

    fn power(
        &mut self,
        variables @ [base, exponent, result]: [Variable; 3],
    ) -> Propagation<Verdict> {
        let of = Extended::of;
        let count = |value: &Extended| usize::try_from(value.small()?).ok();
        let ones = Set::from_iter([(of(-1), of(-1)), (of(1), of(1))]);
        if self.value(base) == Some(of(1)) || self.value(exponent) == Some(of(0)) {
            return self.fix(result, &of(1)).map(|()| Verdict::Entailed);
        } else if let Some(exponent) = self.value(exponent).as_ref().and_then(count) {
            return self.fixed_power::<Extended>(variables, exponent);
        }
        if self.domain(base).intersection(&ones).is_empty() {
            self.narrow(exponent, &of(0), &Extended::HIGHEST)?;
        } else if self.bounds::<Extended>(exponent).1.sign().is_lt() {
            self.restrict(base, &ones)?;
        }
        let bases = self.sizes(base);
        let results = self.sizes(result);
        if self.bounds::<Extended>(base).0.sign().is_ge() {
            self.narrow(result, &bases.0.clone().min(of(1)), &Extended::HIGHEST)?;
        }
        if bases.1 <= of(1) {
            self.narrow(result, &of(-1), &of(1))?;
        } else if results.0 > of(1) {
            self.narrow(exponent, &of(1), &Extended::HIGHEST)?;
            self.keep_sizes(base, (of(2), results.1.clone()))?;
        }
        let (fewest, most) = self.bounds::<Extended>(exponent);
        if bases.0 > of(1) && fewest.sign().is_ge() {
            let least = count(&fewest).and_then(|count| bases.0.power(count)).unwrap_or(of(1));
            let greatest = count(&most).and_then(|count| bases.1.power(count));
            self.keep_sizes(result, (least, greatest.unwrap_or(Extended::HIGHEST)))?;
            let fewest = logarithm(&results.0.offset(-1), &bases.1).offset(1);
            self.within(exponent, (fewest, logarithm(&results.1, &bases.0)))?;
        }
        Ok(Verdict::Open)
    }

    /// The least and the greatest absolute value in a domain.
    fn sizes(&self, variable: Variable) -> Interval<Extended> {
        let mut hull = nothing();
        self.domain(variable)
            .intervals()
            .iter()
            .for_each(|part| cover(&mut hull, magnitudes(part.clone())));
        hull
    }

    fn keep_sizes<Value: Integer>(
        &mut self,
        variable: Variable,
        sizes: Interval<Value>,
    ) -> Propagation {
        self.restrict(variable, &Set::from_iter([negated(&sizes), sizes]))
    }

    /// Each combination of signs is mapped to a division of natural numbers, and back.
    #[inline(never)]
    fn quotient<Value: Integer>(
        &mut self,
        variables @ [_, divisor, result]: [Variable; 3],
        rounds_down: bool,
    ) -> Propagation<Verdict> {
        self.remove(divisor, &Value::of(0))?;
        let was_decided = self.is_fixed(divisor) && self.is_fixed(result);
        let bounds = variables.map(|it| self.bounds::<Value>(it));
        let mut hulls = [(); 3].map(|()| nothing());
        for (flips_divisor, flips_result) in
            [(false, false), (false, true), (true, false), (true, true)]
        {
            // Rounding down, -1 - X gives the quotient -1 - Q. Rounding toward zero, -X gives -Q.
            let flip = |part: Interval<Value>| {
                let (low, high) = negated(&part);
                let shift = -i64::from(rounds_down);
                if flips_result { (low.offset(shift), high.offset(shift)) } else { part }
            };
            let turn = |part: Interval<Value>| if flips_divisor { negated(&part) } else { part };
            let [dividends, divisors, results] = bounds.clone();
            let (Some(dividends), Some(divisors), Some(results)) =
                (from(0, flip(turn(dividends))), from(1, turn(divisors)), from(0, flip(results)))
            else {
                continue;
            };
            let meet = |(low, high): Interval<Value>, other: &Interval<Value>| {
                (low.max(other.0.clone()), high.min(other.1.clone()))
            };
            let results =
                meet((dividends.0.floor(&divisors.1), dividends.1.floor(&divisors.0)), &results);
            let next = results.1.offset(1);
            let dividends = meet(
                (results.0.times(&divisors.0), next.times(&divisors.1).offset(-1)),
                &dividends,
            );
            let most = if results.0.sign().is_gt() {
                dividends.1.floor(&results.0)
            } else {
                Value::HIGHEST
            };
            let divisors = meet((dividends.0.floor(&next).offset(1), most), &divisors);
            if [&dividends, &divisors, &results].iter().all(|part| part.0 <= part.1) {
                let parts = [turn(flip(dividends)), turn(divisors), flip(results)];
                hulls.iter_mut().zip(parts).for_each(|(hull, part)| cover(hull, part));
            }
        }
        variables
            .into_iter()
            .zip(hulls)
            .try_for_each(|(variable, hull)| self.within(variable, hull))?;
        Ok(if was_decided { Verdict::Entailed } else { Verdict::Open })
    }

    /// Each combination of signs is mapped to a remainder by a positive divisor, and back.
    #[inline(never)]
    fn remainder<Value: Integer>(
        &mut self,
        variables @ [_, divisor, _]: [Variable; 3],
        is_mod: bool,
    ) -> Propagation<Verdict> {
        self.remove(divisor, &Value::of(0))?;
        let bounds = variables.map(|it| self.bounds::<Value>(it));
        let mut hulls = [(); 3].map(|()| nothing());
        // `mod` takes the sign of the divisor, and `rem` that of the dividend.
        let cases = [(false, false), (true, true), (false, true), (true, false)];
        for (flips_divisor, flips_others) in cases.into_iter().take(if is_mod { 2 } else { 4 }) {
            let turned = |parts: [Interval<Value>; 3]| {
                let flips = [flips_others, flips_divisor, flips_others];
                std::array::from_fn(|index| {
                    if flips[index] { negated(&parts[index]) } else { parts[index].clone() }
                })
            };
            let [dividends, divisors, results]: [Interval<Value>; 3] = turned(bounds.clone());
            let dividends = if is_mod { Some(dividends) } else { from(0, dividends) };
            let parts = dividends.zip(from(1, divisors)).zip(from(0, results));
            if let Some(parts) =
                parts.and_then(|((first, second), third)| positive_remainder(first, second, third))
            {
                hulls.iter_mut().zip(turned(parts)).for_each(|(hull, part)| cover(hull, part));
            }
        }
        variables
            .into_iter()
            .zip(hulls)
            .try_for_each(|(variable, hull)| self.within(variable, hull))?;
        Ok(Verdict::Open)
    }

    /// `min` is `max` of the opposites.
    #[inline(never)]
    fn extreme<Value: Integer>(
        &mut self,
        variables @ [left, right, result]: [Variable; 3],
        is_min: bool,
    ) -> Propagation<Verdict> {
        let turn = |part: Interval<Value>| if is_min { negated(&part) } else { part };
        let [first, second, _] = variables.map(|it| turn(self.bounds::<Value>(it)));
        self.within(
            result,
            turn((first.0.clone().max(second.0.clone()), first.1.clone().max(second.1.clone()))),
        )?;
        let (least, most) = turn(self.bounds::<Value>(result));
        for (operand, own, other) in [(left, &first, &second), (right, &second, &first)] {
            self.within(operand, turn((Value::LOWEST, most.clone())))?;
            if other.1 < least || other.1 <= own.0 {
                self.channel(operand, result, false, &Value::of(0))?;
            }
        }
        Ok(Verdict::Open)
    }

    #[inline(never)]
    fn absolute<Value: Integer>(
        &mut self,
        [operand, _, result]: [Variable; 3],
    ) -> Propagation<Verdict> {
        let values = self.domain::<Value>(operand);
        self.restrict(result, &values.intervals().iter().cloned().map(magnitudes).collect())?;
        let sizes = self.domain::<Value>(result);
        let is_decided = self.is_fixed(result);
        self.restrict(operand, &sizes.union(&sizes.negated()))?;
        Ok(if is_decided { Verdict::Entailed } else { Verdict::Open })
    }
}

/// Narrows the three intervals of `Dividend mod Divisor = Result`; `None` if one becomes empty.
fn positive_remainder<Value: Integer>(
    (mut low, mut high): Interval<Value>,
    (mut least, mut most): Interval<Value>,
    (mut first, mut last): Interval<Value>,
) -> Option<[Interval<Value>; 3]> {
    last = last.min(most.offset(-1));
    least = least.max(first.offset(1));
    if low.sign().is_ge() {
        last = last.min(high.clone());
        low = low.max(first.clone());
    }
    // If the dividend cannot be its own remainder, the divisor goes into their difference.
    if low > last || high < first {
        most = most.min(high.minus(&first).max(last.minus(&low)));
    }
    if least == most && first <= last {
        if low.is_finite() {
            let rest = low.modulo(&most);
            low = if rest < first || rest > last {
                low.plus(&first.minus(&rest).modulo(&most))
            } else {
                low
            };
        }
        if high.is_finite() {
            let rest = high.modulo(&most);
            high = if rest < first || rest > last {
                high.minus(&rest.minus(&last).modulo(&most))
            } else {
                high
            };
        }
        if low.is_finite() && low.floor(&most) == high.floor(&most) {
            first = first.max(low.modulo(&most));
            last = last.min(high.modulo(&most));
        }
    } else if low.sign().is_ge() && high < least {
        first = first.max(low.clone());
        high = high.min(last.clone());
    }
    Some([(low, high), (least, most), (first, last)])
        .filter(|parts| parts.iter().all(|it| it.0 <= it.1))
}

/// The greatest exponent whose power of `base` is at most `value`; -1 if there is none.
fn logarithm(value: &Extended, base: &Extended) -> Extended {
    use dashu_int::ops::UnsignedAbs;
    match (value.finite(), base.finite()) {
        _ if value.sign().is_le() => Extended::of(-1),
        (Some(value), Some(base)) => Extended::of(value.ilog(&(&*base).unsigned_abs()) as i64),
        (Some(_), None) => Extended::of(0),
        _ => Extended::HIGHEST,
    }
}
