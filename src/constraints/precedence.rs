//! `Less + Gap #=< More`, which is most of a schedule: alone, reified, or as one of two that `#\/`
//! joins. All of these reason on bounds.
//!
//! The arguments of an `Either` are the gap and the two variables of each ordering.

use super::form::Form;
use super::integer::Integer;
use super::solver::{DATA, Failure, Kind, Propagator, Solver, Step, Verdict};
use super::variable::{Event, Variable, number};
use crate::term::{Cell, Heap, View};

#[derive(Clone)]
pub struct Precedence<Value> {
    pub less: Variable,
    pub gap: Value,
    pub more: Variable,
}

/// The gap and the two variables, if the constraint says `Less + Gap #=< More`.
fn precedence(heap: &Heap, constraint: Cell) -> Option<[Cell; 3]> {
    let View::Compound(relation, &[left, right]) = heap.view(constraint) else { return None };
    let (kind, form) = Form::of_small_relation(heap, relation, [left, right])?;
    match (kind, &form.terms[..]) {
        (Kind::AtMost, &([(less, 1), (more, -1)] | [(more, -1), (less, 1)])) => {
            Some([Cell::small(form.constant), less, more])
        }
        _ => None,
    }
}

impl Solver<'_> {
    /// Posts that one of two constraints holds, if each has this shape. Tells whether it did.
    pub fn post_either(&mut self, constraints: [Cell; 2]) -> Step<bool> {
        let [Some(first), Some(second)] = constraints.map(|it| precedence(&self.machine.heap, it))
        else {
            return Ok(false);
        };
        let mut sides = [first, second];
        for term in sides.iter_mut().flat_map(|side| &mut side[1..]) {
            *term = self.variable(*term)?.record();
        }
        self.post(Kind::Either, Event::Bounds, [Cell::NIL; 2], sides.as_flattened()).map(|_| true)
    }

    #[inline(always)]
    pub fn may_hold<Value: Integer>(&self, order: &Precedence<Value>) -> bool {
        self.bounds::<Value>(order.less).0.plus(&order.gap) <= self.bounds(order.more).1
    }

    #[inline(always)]
    fn must_hold<Value: Integer>(&self, order: &Precedence<Value>) -> bool {
        self.bounds::<Value>(order.less).1.plus(&order.gap) <= self.bounds(order.more).0
    }

    #[inline(always)]
    fn enforce<Value: Integer>(&mut self, order: &Precedence<Value>) -> Step<Verdict> {
        // A tracer is to be told which domain this empties.
        if !self.may_hold(order) && !self.is_traced {
            return Err(Failure);
        }
        let (earliest, latest) =
            (self.bounds::<Value>(order.less).0, self.bounds::<Value>(order.more).1);
        self.narrow(order.less, &earliest, &latest.minus(&order.gap))?;
        self.narrow(order.more, &earliest.plus(&order.gap), &latest)?;
        Ok(if self.must_hold(order) { Verdict::Entailed } else { Verdict::Settled })
    }

    /// Runs a linear inequality that has this shape, while no tracer watches. `None` for any other.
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
        let order = Precedence { less, gap: number(self.part(propagator, DATA)), more };
        Some(match self.of_record(truth).map(|it| (it, self.value::<i64>(it))) {
            Err(_) | Ok((_, Some(1))) => self.enforce(&order),
            Ok((_, Some(_))) => {
                self.enforce(&Precedence { less: more, gap: 1 - order.gap, more: less })
            }
            Ok((truth, None)) => {
                let holds = self.must_hold(&order);
                if !holds && self.may_hold(&order) {
                    return Some(Ok(Verdict::Settled));
                }
                self.fix(truth, &i64::from(holds)).map(|()| Verdict::Entailed)
            }
        })
    }

    #[inline(always)]
    pub fn orderings<Value: Integer>(&self, either: Propagator) -> Step<[Precedence<Value>; 2]> {
        let &[first, second] = self.machine.heap.as_slice()[self.arguments(either)].as_chunks().0
        else {
            return Err(Failure);
        };
        let read = |[gap, less, more]: [Cell; 3]| {
            let (less, more) = (self.of_record(less)?, self.of_record(more)?);
            Ok(Precedence { less, gap: Value::of(number(gap)), more })
        };
        Ok([read(first)?, read(second)?])
    }

    #[inline(always)]
    pub fn either<Value: Integer>(&mut self, propagator: Propagator) -> Step<Verdict> {
        let [first, second] = self.orderings::<Value>(propagator)?;
        match (self.may_hold(&first), self.may_hold(&second)) {
            _ if self.must_hold(&first) | self.must_hold(&second) => Ok(Verdict::Entailed),
            (true, true) => Ok(Verdict::Settled),
            (is_first, _) => self.enforce(if is_first { &first } else { &second }),
        }
    }
}
