//! A linear expression, as multiples of variables and a constant, and the propagator that suits it.
//!
//! A short sum of small numbers is read here, in machine words. `posting.rs` reads all the rest.

use super::integer::{Extended, Integer};
use super::layout::{Event, Kind, Variable};
use super::linear::MAX_CHANNELLED;
use super::solver::{Cells, Failure, Propagation, Solver};
use crate::term::{Atom, Cell, Functor, Heap, Tag};
use smallvec::SmallVec;

/// A short sum has at most this many parts, which bounds the recursion that reads it.
const MAX_PARTS: usize = 64;
/// A small number is nearer to zero than this, so that a short sum of them fits a cell.
const MAX_SMALL: u64 = 1 << 52;

#[derive(Default)]
pub struct Form<Value> {
    pub terms: SmallVec<[(Cell, Value); 8]>,
    pub constant: Value,
}

/// How `sign * (Left - Right) + slack` compares with 0, with that sign and that slack.
pub fn compared_with_zero(relation: Atom) -> Option<(Kind, i64, i64)> {
    Some(match relation {
        Atom::FD_EQUAL => (Kind::Equal, 1, 0),
        Atom::FD_UNEQUAL => (Kind::Unequal, 1, 0),
        Atom::FD_AT_MOST => (Kind::AtMost, 1, 0),
        Atom::FD_LESS => (Kind::AtMost, 1, 1),
        Atom::FD_AT_LEAST => (Kind::AtMost, -1, 0),
        Atom::FD_GREATER => (Kind::AtMost, -1, 1),
        _ => return None,
    })
}

impl Form<i64> {
    /// Makes an empty form that of the relation. `None` unless both sides are short sums.
    #[inline(always)]
    pub fn read_small(
        &mut self,
        heap: &Heap,
        relation: Atom,
        [left, right]: [Cell; 2],
    ) -> Option<Kind> {
        let (kind, sign, slack) = compared_with_zero(relation)?;
        let mut budget = MAX_PARTS;
        self.constant = slack;
        self.add(heap, left, sign, &mut budget)?;
        self.add(heap, right, -sign, &mut budget)?;
        self.merge();
        Some(kind)
    }

    fn add(
        &mut self,
        heap: &Heap,
        mut part: Cell,
        mut factor: i64,
        budget: &mut usize,
    ) -> Option<()> {
        const PLUS: Functor = Functor::new(Atom::PLUS, 2);
        const MINUS: Functor = Functor::new(Atom::MINUS, 2);
        const STAR: Functor = Functor::new(Atom::STAR, 2);
        let scaled = |factor: i64, by: Cell| {
            factor
                .checked_mul(heap.resolve(by).as_small()?)
                .filter(|it| it.unsigned_abs() < MAX_SMALL)
        };
        loop {
            *budget = budget.checked_sub(1)?;
            part = heap.resolve(part);
            if part.is_variable() {
                self.terms.push((part, factor));
                return Some(());
            } else if !part.is(Tag::Structure) {
                return scaled(factor, part).map(|product| self.constant += product);
            }
            let &[header, left, right] = heap.as_slice()[part.address()..].first_chunk()?;
            (part, factor) = match Functor(header) {
                PLUS => self.add(heap, left, factor, budget).map(|()| (right, factor))?,
                MINUS => self.add(heap, left, factor, budget).map(|()| (right, -factor))?,
                STAR if let Some(factor) = scaled(factor, left) => (right, factor),
                STAR => (left, scaled(factor, right)?),
                _ => return None,
            };
        }
    }
}

impl<Value: Integer> Form<Value> {
    /// Leaves each variable once, oldest first. All must be resolved.
    #[inline]
    pub fn merge(&mut self) {
        if self.terms.is_sorted_by(|first, second| first.0.address() < second.0.address()) {
            return;
        }
        if let [first, second] = &mut self.terms[..]
            && first.0 != second.0
        {
            return std::mem::swap(first, second);
        }
        self.terms.sort_by_key(|term| term.0.address());
        self.terms.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1 = kept.1.plus(&next.1);
            }
            is_same
        });
    }

    /// Whether, compared with 0, it says that the sum of the variables is 1, or at least 1.
    fn is_either(&self, kind: Kind) -> bool {
        let is_sum = |sign: i64| {
            self.constant == Value::of(-sign) && self.terms.iter().all(|it| it.1 == Value::of(sign))
        };
        is_sum(-1) || kind == Kind::Equal && is_sum(1)
    }

    /// Divides by the coefficients' common factor, and tells whether that goes into the constant too.
    /// Rounding the constant up keeps the meaning of `=<`.
    fn reduce(&mut self) -> bool {
        if self.terms.iter().any(|term| matches!(term.1.small(), Some(1 | -1))) {
            return true;
        }
        let common =
            self.terms.iter().fold(Value::of(0), |common, term| common.common_factor(&term.1));
        self.terms.iter_mut().for_each(|term| term.1 = term.1.floor(&common));
        let divides = self.constant.modulo(&common).sign().is_eq();
        self.constant = self.constant.ceiling(&common);
        divides
    }
}

impl Solver<'_> {
    /// Posts `form = 0`, `form =< 0` or `form \= 0`.
    #[inline]
    pub fn post_linear<Value: Integer>(
        &mut self,
        kind: Kind,
        form: &mut Form<Value>,
        truth: Option<Variable>,
    ) -> Propagation {
        // Even a variable that cancels out has to be an integer.
        if form.terms.iter().any(|term| term.1.sign().is_eq()) {
            for (term, _) in form.terms.iter().filter(|term| term.1.sign().is_eq()) {
                self.variable(*term)?;
            }
            form.terms.retain(|term| term.1.sign().is_ne());
        }
        let succeeds = |holds: bool| holds.then_some(()).ok_or(Failure);
        let holds = match form.terms.is_empty() {
            true if kind == Kind::AtMost => Some(form.constant.sign().is_le()),
            true => Some(form.constant.sign().is_eq() == (kind == Kind::Equal)),
            false => (!form.reduce() && kind != Kind::AtMost).then_some(kind == Kind::Unequal),
        };
        if let Some(holds) = holds {
            form.terms.iter().try_for_each(|term| self.variable(term.0).map(drop))?;
            return truth.map_or(succeeds(holds), |truth| self.fix(truth, &i64::from(holds)));
        }
        let are_opposite = |first: &Value, second: &Value| *first == second.negated();
        match (kind, truth, &form.terms[..]) {
            (Kind::Equal, _, [(term, sign)]) | (_, None, [(term, sign)]) => {
                let value = form.constant.times(sign).negated().write(&mut self.machine.heap);
                return self.compare_one(kind, (*term, sign.sign().is_gt()), value, truth);
            }
            (Kind::Equal, None, [first, second])
                if form.constant.sign().is_eq() && are_opposite(&first.1, &second.1) =>
            {
                self.variable(first.0)?;
                return succeeds(self.machine.unify(first.0, second.0));
            }
            (Kind::Unequal, None, [first, second])
                if are_opposite(&first.1, &second.1)
                    && form.constant.bits() < 59
                    && let Some(offset) = form.constant.times(&second.1).small() =>
            {
                let first = self.variable(first.0)?;
                let second = self.variable(second.0)?;
                self.post_difference(first, second, offset);
                return Ok(());
            }
            (Kind::Equal | Kind::AtMost, None, [first, second])
                if form.is_either(kind) && self.post_either_truth([first.0, second.0])? =>
            {
                return Ok(());
            }
            (Kind::AtMost, ..) if let Some(terms) = form.as_precedence() => {
                let order = self.precedence_of(terms)?;
                if truth != Some(order.less) && truth != Some(order.more) {
                    return self.post_precedence(order, truth);
                }
            }
            _ => {}
        }
        let mut arguments = Cells::new();
        arguments.push(truth.map_or(Cell::NIL, Variable::record));
        for (term, coefficient) in &form.terms {
            arguments.push(coefficient.write(&mut self.machine.heap));
            arguments.push(self.variable(*term)?.record());
        }
        let event = match kind {
            Kind::Unequal if truth.is_none() => Event::Value,
            Kind::Equal | Kind::Unequal if form.terms.len() <= MAX_CHANNELLED => Event::Any,
            _ => Event::Bounds,
        };
        let constant = form.constant.write(&mut self.machine.heap);
        self.post(kind, event, [Cell::NIL, constant], &arguments)
    }

    /// A constraint on one variable changes its domain and is done, unless it is a reified equation.
    fn compare_one(
        &mut self,
        kind: Kind,
        (term, is_below): (Cell, bool),
        value: Cell,
        truth: Option<Variable>,
    ) -> Propagation {
        if let Some(truth) = truth {
            let arguments = [self.variable(term)?, truth].map(Variable::record);
            return self.post(Kind::IsValue, Event::Any, [Cell::NIL, value], &arguments);
        } else if kind == Kind::Equal && self.known(self.machine.heap.resolve(term)).is_none() {
            return self.machine.unify(term, value).then_some(()).ok_or(Failure);
        }
        let variable = self.variable(term)?;
        let value = Extended::read(&self.machine.heap, value);
        match kind {
            Kind::Equal => self.fix(variable, &value),
            Kind::AtMost if is_below => self.narrow(variable, &Extended::LOWEST, &value),
            Kind::AtMost => self.narrow(variable, &value, &Extended::HIGHEST),
            _ => self.remove(variable, &value),
        }
    }
}
