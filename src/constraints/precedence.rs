//! `Less + Gap #=< More`, which is most of a schedule: alone, reified, or as one of two that `#\/`
//! joins. All of these reason on bounds.
//!
//! The arguments are the gap and the two variables of each side. A reified one has its negation as
//! the second side, and then its truth. The data is the number of the side that has to hold, or
//! [`OPEN`]. No variable is the lesser of both sides, or the greater of both.
//!
//! A side is only threatened when its lesser variable rises or its greater one falls. Those events
//! have lists of their own, from which a propagator is queued only if it has something to do. A
//! side that is lost or sure to hold leaves such a list when that is next walked.

use super::form::Form;
use super::integer::Integer;
use super::propagator::{ARGUMENTS, DATA, Kind, Propagator, RETIRED, Verdict};
use super::solver::{Failure, Solver, Step};
use super::variable::{Event, MAX, MIN, Variable, number};
use crate::term::{Cell, Heap, Tag, View};

const OPEN: Cell = Cell::small(2);

#[derive(Clone, Copy)]
pub struct Precedence {
    pub less: Variable,
    pub gap: i64,
    pub more: Variable,
}

/// What a walk finds one entry of a list to be.
enum Entry {
    Spent,
    Safe,
    Threatened(Cell),
}

impl Precedence {
    fn cells(self) -> [Cell; 3] {
        [Cell::small(self.gap), self.less.record(), self.more.record()]
    }

    fn negated(self) -> Precedence {
        Precedence { less: self.more, gap: 1 - self.gap, more: self.less }
    }
}

impl<Value: Integer> Form<Value> {
    /// The lesser term, the gap and the greater term, if `self =< 0` says so. Either term may be 0.
    #[inline(always)]
    pub fn as_precedence(&self) -> Option<(Cell, i64, Cell)> {
        let gap = self.constant.small().filter(|gap| gap.bits() < 59)?;
        let (first, second) = match &self.terms[..] {
            [(only, sign)] => ((*only, sign.small()?), (Cell::small(0), -sign.small()?)),
            [first, second] => ((first.0, first.1.small()?), (second.0, second.1.small()?)),
            _ => return None,
        };
        match (first, second) {
            ((less, 1), (more, -1)) | ((more, -1), (less, 1)) => Some((less, gap, more)),
            _ => None,
        }
    }
}

fn as_precedence(heap: &Heap, constraint: Cell) -> Option<(Cell, i64, Cell)> {
    let View::Compound(relation, &[left, right]) = heap.view(constraint) else { return None };
    let mut form = Form::default();
    form.read_small(heap, relation, [left, right]).filter(|&kind| kind == Kind::AtMost)?;
    form.as_precedence()
}

impl Solver<'_> {
    #[inline(always)]
    pub fn precedence_of(&mut self, (less, gap, more): (Cell, i64, Cell)) -> Step<Precedence> {
        Ok(Precedence { less: self.variable(less)?, gap, more: self.variable(more)? })
    }

    /// The truth, if there is one, is neither of the two variables.
    pub fn post_precedence(&mut self, order: Precedence, truth: Option<Variable>) -> Step {
        if let Some(truth) = truth {
            let propagator = self.post_sides([order, order.negated()], Some(truth))?;
            self.listen(propagator, truth, Event::Bounds);
            return Ok(());
        }
        // A search that posts these as its choices finds many of them false or true at once.
        let is_quick = self.small_bounds(order.less).and(self.small_bounds(order.more)).is_some();
        if is_quick && self.enforce::<i64>(order)? == Verdict::Entailed {
            return Ok(());
        }
        let first = [Cell::NIL, Cell::small(0)];
        let propagator = self.make(Kind::Precedence, is_quick, first, &order.cells())?;
        self.watch(propagator, order);
        if !is_quick {
            self.enqueue(propagator);
        }
        Ok(())
    }

    /// Posts that one of two constraints holds, if they can be its sides. Tells whether it did.
    pub fn post_either(&mut self, constraints: [Cell; 2]) -> Step<bool> {
        let [Some(first), Some(second)] =
            constraints.map(|it| as_precedence(&self.machine.heap, it))
        else {
            return Ok(false);
        };
        let (first, second) = (self.precedence_of(first)?, self.precedence_of(second)?);
        if first.less == second.less || first.more == second.more {
            return Ok(false);
        }
        self.post_sides([first, second], None).map(|_| true)
    }

    fn post_sides(&mut self, sides: [Precedence; 2], truth: Option<Variable>) -> Step<Propagator> {
        let mut arguments = [truth.map_or(Cell::NIL, Variable::record); 7];
        arguments[..6].copy_from_slice(sides.map(Precedence::cells).as_flattened());
        let arguments = &arguments[..6 + usize::from(truth.is_some())];
        let propagator = self.make(Kind::Precedence, false, [Cell::NIL, OPEN], arguments)?;
        sides.into_iter().for_each(|side| self.watch(propagator, side));
        self.enqueue(propagator);
        Ok(propagator)
    }

    #[inline(always)]
    fn watch(&mut self, propagator: Propagator, side: Precedence) {
        self.listen(propagator, side.less, Event::Rise);
        self.listen(propagator, side.more, Event::Fall);
    }

    /// Queues those that have something to do, now that one bound of the variable has moved.
    #[inline(never)]
    pub fn wake_precedences<const HAS_RISEN: bool>(&mut self, variable: Variable) {
        let bounds = [MIN, MAX].map(|field| self.fields(variable)[field]);
        let mut place = variable.0 + if HAS_RISEN { Event::Rise } else { Event::Fall } as usize;
        let mut list = self.machine.heap[place];
        for _ in self.longest_list() {
            let Some((entry, rest)) = self.entry::<HAS_RISEN>(variable, bounds, list) else {
                break;
            };
            match entry {
                // The lists of a fixed variable are not walked again.
                Entry::Spent if bounds[0] == bounds[1] => {}
                Entry::Spent => self.machine.assign(place, rest),
                Entry::Safe => place = list.address() + 1,
                Entry::Threatened(term) => {
                    let Some(propagator) = self.of_term(term) else { break };
                    self.enqueue(propagator);
                    place = list.address() + 1;
                }
            }
            list = rest;
        }
    }

    /// The first entry of a list, and the rest. This only reads, and so need not check shapes.
    #[inline(always)]
    fn entry<const HAS_RISEN: bool>(
        &self,
        variable: Variable,
        [min, max]: [Cell; 2],
        list: Cell,
    ) -> Option<(Entry, Cell)> {
        list.is(Tag::List).then_some(())?;
        let &[term, rest] = self.cells_at(list.address())?;
        let &[_, state, _, _, _, chosen, _, less, more] = self.cells_at(term.address())?;
        let side = usize::from(if HAS_RISEN { less } else { more } != variable.record());
        if (state == RETIRED) | (chosen == Cell::count(1 - side)) {
            return Some((Entry::Spent, rest));
        }
        let &[gap, less, more] = self.cells_at(term.address() + ARGUMENTS + 3 * side)?;
        // A chosen side moves the other's nearer bound. An open one is lost beyond the farther.
        let (other, is_chosen) = (if HAS_RISEN { more } else { less }, chosen != OPEN);
        let &[limit] =
            self.cells_at(other.address() + MIN + usize::from(is_chosen != HAS_RISEN))?;
        let is_clear = |own: Cell| {
            let (low, high) = if HAS_RISEN { (own, limit) } else { (limit, own) };
            low.is(Tag::Integer)
                & high.is(Tag::Integer)
                & (number(low) + number(gap) <= number(high))
        };
        let (moved, unmoved) = if HAS_RISEN { (min, max) } else { (max, min) };
        let entry = match is_clear(moved) {
            false => Entry::Threatened(term),
            true if is_chosen & is_clear(unmoved) => Entry::Spent,
            true => Entry::Safe,
        };
        Some((entry, rest))
    }

    #[inline(always)]
    pub fn precedence<Value: Integer>(&mut self, propagator: Propagator) -> Step<Verdict> {
        if let Some(side) = self.chosen_side(propagator) {
            return self.enforce::<Value>(self.side(propagator, side)?);
        }
        let sides = [self.side(propagator, 0)?, self.side(propagator, 1)?];
        let truth = self.truth_of_side(propagator);
        let is_first = match truth {
            Some(truth) if let Some(value) = self.value::<i64>(truth) => value == 1,
            _ => match (self.may_hold::<Value>(sides[0]), self.may_hold::<Value>(sides[1])) {
                (true, true) => return Ok(Verdict::Settled),
                (is_first, _) if let Some(truth) = truth => {
                    return self.fix(truth, &i64::from(is_first)).map(|()| Verdict::Entailed);
                }
                (is_first, _) => is_first,
            },
        };
        let side = usize::from(!is_first);
        self.machine.assign(propagator.0 + DATA, Cell::count(side));
        self.enforce::<Value>(sides[side])
    }

    #[inline(always)]
    pub fn chosen_side(&self, propagator: Propagator) -> Option<usize> {
        Some(self.part(propagator, DATA)).filter(|&it| it != OPEN).map(|it| number(it) as usize & 1)
    }

    #[inline(always)]
    pub fn side(&self, propagator: Propagator, side: usize) -> Step<Precedence> {
        let sides = self.machine.heap.as_slice()[self.arguments(propagator)].as_chunks().0;
        let &[gap, less, more] = sides.get(side).ok_or(Failure)?;
        Ok(Precedence {
            less: self.of_record(less)?,
            gap: number(gap),
            more: self.of_record(more)?,
        })
    }

    /// The variable that holds the truth of the first side.
    #[inline(always)]
    pub fn truth_of_side(&self, propagator: Propagator) -> Option<Variable> {
        self.of_record(self.machine.heap[self.arguments(propagator).nth(6)?]).ok()
    }

    /// Whether it is sure to hold. The changes that bring this about do not wake it.
    #[inline]
    pub fn is_fulfilled(&self, propagator: Propagator) -> bool {
        let holds = |side: usize| {
            self.side(propagator, side).is_ok_and(|Precedence { less, gap, more }| {
                let bounds =
                    self.fields(less)[MAX].as_small().zip(self.fields(more)[MIN].as_small());
                bounds.is_some_and(|(low, high)| low + gap <= high)
            })
        };
        match self.chosen_side(propagator) {
            Some(side) => holds(side),
            None => self.truth_of_side(propagator).is_none() && (holds(0) || holds(1)),
        }
    }

    #[inline(always)]
    fn may_hold<Value: Integer>(&self, order: Precedence) -> bool {
        self.bounds::<Value>(order.less).0.offset(order.gap) <= self.bounds(order.more).1
    }

    #[inline(always)]
    fn enforce<Value: Integer>(
        &mut self,
        Precedence { less, gap, more }: Precedence,
    ) -> Step<Verdict> {
        let ((earliest, mut last), (mut first, latest)) =
            (self.bounds::<Value>(less), self.bounds::<Value>(more));
        let (low, high) = (earliest.offset(gap), latest.offset(-gap));
        // A tracer is to be told which domain this empties.
        if low > latest && !self.is_traced {
            return Err(Failure);
        }
        if high < last {
            self.tighten(less, &earliest, &high)?;
            last = self.bounds(less).1;
        }
        if low > first {
            self.tighten(more, &low, &latest)?;
            first = self.bounds(more).0;
        }
        Ok(if last.offset(gap) <= first { Verdict::Entailed } else { Verdict::Settled })
    }
}
