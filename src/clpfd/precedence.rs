//! `Less + Gap #=< More`, which is most of a schedule: alone, reified, or as one of two that `#\/`
//! joins. All of these reason on bounds.
//!
//! The arguments are the gap and the two variables of each side, and then the truth of each side.
//! What is lacking is `[]`. A reified one has its negation as the second side, and one truth. The
//! data is the number of the side that has to hold, or [`OPEN`]. No variable is the lesser of both
//! sides, or the greater of both.
//!
//! A side is only threatened when its lesser variable rises or its greater one falls. Those events
//! have lists of their own, from which a propagator is queued only if it has something to do. A
//! side that is lost or sure to hold leaves such a list when that is next walked.

use super::form::Form;
use super::integer::Integer;
use super::layout::{
    ARGUMENTS, DATA, Event, Kind, MAX, MIN, ORIGIN, Propagator, RETIRED, STATE, Variable, Verdict,
    number,
};
use super::solver::{Failure, Propagation, Solver};
use crate::term::{Atom, Cell, Functor, Heap, View};

const OPEN: Cell = Cell::small(2);
/// Where the truths start among the arguments.
const TRUTHS: usize = 6;
const CELLS: usize = ARGUMENTS + TRUTHS + 2;
const PRECEDENCE: Functor = Functor::new(Atom::CONSTRAINT, CELLS - 1);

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
    Threatened(Propagator),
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
    pub fn precedence_of(
        &mut self,
        (less, gap, more): (Cell, i64, Cell),
    ) -> Propagation<Precedence> {
        Ok(Precedence { less: self.variable(less)?, gap, more: self.variable(more)? })
    }

    /// The truth, if there is one, is neither of the two variables.
    pub fn post_precedence(&mut self, order: Precedence, truth: Option<Variable>) -> Propagation {
        if let Some(truth) = truth {
            return self.post_sides([order, order.negated()], [Some(truth), None]);
        }
        // A search that posts these as its choices finds many of them false or true at once.
        let is_quick = self.small_bounds(order.less).and(self.small_bounds(order.more)).is_some();
        if is_quick && self.enforce::<i64>(order)? == Verdict::Entailed {
            return Ok(());
        }
        let first = [Cell::NIL, Cell::small(0)];
        let mut arguments = [Cell::NIL; CELLS - ARGUMENTS];
        arguments[..3].copy_from_slice(&order.cells());
        let propagator = self.make(Kind::Precedence, is_quick, first, &arguments)?;
        self.watch(propagator, order);
        if !is_quick {
            self.enqueue(propagator);
        }
        Ok(())
    }

    /// Posts that one of two constraints holds, if they can be its sides. Tells whether it did.
    pub fn post_either(&mut self, constraints: [Cell; 2]) -> Propagation<bool> {
        let [Some(first), Some(second)] =
            constraints.map(|it| as_precedence(&self.machine.heap, it))
        else {
            return Ok(false);
        };
        let first = self.precedence_of(first)?;
        let second = self.precedence_of(second)?;
        if first.less == second.less || first.more == second.more {
            return Ok(false);
        }
        self.post_sides([first, second], [None; 2]).map(|()| true)
    }

    /// Posts that one of two truths is 1, if they are those of two orderings that exclude each
    /// other. One propagator then does the work of three. Tells whether it did.
    pub fn post_either_truth(&mut self, terms: [Cell; 2]) -> Propagation<bool> {
        let [Some((first, one, truth)), Some((second, other, other_truth))] =
            terms.map(|term| self.latest_reified(term))
        else {
            return Ok(false);
        };
        if (one.less, one.more) != (other.more, other.less) || one.gap + other.gap <= 0 {
            return Ok(false);
        }
        self.retire(first);
        self.retire(second);
        self.post_sides([one, other], [Some(truth), Some(other_truth)]).map(|()| true)
    }

    /// The ordering whose truth the variable is, if that is the latest news of it. A tracer is to
    /// name each constraint that it saw posted, so those are left out.
    fn latest_reified(&self, term: Cell) -> Option<(Propagator, Precedence, Variable)> {
        let truth = self.known(self.machine.heap.resolve(term))?;
        let (propagator, _) = self.next_listed(self.fields(truth)[Event::Bounds as usize])?;
        let is_open = self.kind(propagator) == Kind::Precedence
            && self.is_idle(propagator)
            && self.truths(propagator) == [Some(truth), None]
            && [self.origin, self.part(propagator, ORIGIN)] == [Cell::NIL; 2];
        is_open.then_some((propagator, self.side(propagator, 0).ok()?, truth))
    }

    fn post_sides(&mut self, sides: [Precedence; 2], truths: [Option<Variable>; 2]) -> Propagation {
        let mut arguments = [Cell::NIL; CELLS - ARGUMENTS];
        arguments[..TRUTHS].copy_from_slice(sides.map(Precedence::cells).as_flattened());
        arguments[TRUTHS..]
            .copy_from_slice(&truths.map(|it| it.map_or(Cell::NIL, Variable::record)));
        let propagator = self.make(Kind::Precedence, false, [Cell::NIL, OPEN], &arguments)?;
        sides.into_iter().for_each(|side| self.watch(propagator, side));
        truths
            .into_iter()
            .flatten()
            .for_each(|truth| self.listen(propagator, truth, Event::Bounds));
        self.enqueue(propagator);
        Ok(())
    }

    #[inline(always)]
    fn watch(&mut self, propagator: Propagator, side: Precedence) {
        self.listen(propagator, side.less, Event::Rise);
        self.listen(propagator, side.more, Event::Fall);
    }

    /// Queues those that have something to do, now that bounds of the variable have moved.
    #[inline(always)]
    pub fn wake_orderings(&mut self, variable: Variable, [has_risen, has_fallen]: [bool; 2]) {
        if has_risen && self.is_awaited(variable, Event::Rise) {
            self.wake_precedences::<true>(variable);
        }
        if has_fallen && self.is_awaited(variable, Event::Fall) {
            self.wake_precedences::<false>(variable);
        }
    }

    #[inline(never)]
    fn wake_precedences<const HAS_RISEN: bool>(&mut self, variable: Variable) {
        let [min, max] = [MIN, MAX].map(|field| self.fields(variable)[field]);
        // A bound that is not small counts as beyond all that are.
        let far = if HAS_RISEN { i64::HIGHEST << 1 } else { i64::LOWEST << 1 };
        let bounds =
            if HAS_RISEN { [min, max] } else { [max, min] }.map(|it| it.as_small().unwrap_or(far));
        let mut place = variable.0 + if HAS_RISEN { Event::Rise } else { Event::Fall } as usize;
        let mut list = self.machine.heap[place];
        for _ in self.longest_list() {
            let Some([term, rest]) = self.pair(list) else { break };
            let Ok(entry) = self.entry::<HAS_RISEN>(variable, bounds, term) else { break };
            match entry {
                // The lists of a fixed variable are not walked again.
                Entry::Spent if min == max => {}
                Entry::Spent => self.machine.assign(place, rest),
                Entry::Safe => place = list.address() + 1,
                Entry::Threatened(propagator) => {
                    self.enqueue(propagator);
                    place = list.address() + 1;
                }
            }
            list = rest;
        }
    }

    #[inline(always)]
    fn entry<const HAS_RISEN: bool>(
        &self,
        variable: Variable,
        [moved, unmoved]: [i64; 2],
        term: Cell,
    ) -> Propagation<Entry> {
        let cells: &[Cell; CELLS] = self.shaped(term, PRECEDENCE)?;
        let own = ARGUMENTS + if HAS_RISEN { 1 } else { 2 };
        let side = usize::from(cells[own] != variable.record());
        let chosen = cells[DATA];
        if (cells[STATE] == RETIRED) | (chosen == Cell::count(1 - side)) {
            return Ok(Entry::Spent);
        }
        let [gap, less, more] = cells[ARGUMENTS..].as_chunks().0[side];
        let other = self.of_record(if HAS_RISEN { more } else { less })?;
        let is_chosen = chosen != OPEN;
        // A chosen side moves the other's nearer bound. An open one is lost beyond the farther.
        let limit = self.fields(other)[MIN + usize::from(is_chosen != HAS_RISEN)].as_small();
        let is_clear = |own: i64| match HAS_RISEN {
            true => limit.is_some_and(|limit| own <= limit - number(gap)),
            false => limit.is_some_and(|limit| own >= limit + number(gap)),
        };
        Ok(match is_clear(moved) {
            false => Entry::Threatened(Propagator(term.address())),
            true if is_chosen & is_clear(unmoved) => Entry::Spent,
            true => Entry::Safe,
        })
    }

    #[inline(always)]
    pub fn precedence<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        match self.chosen_side(propagator) {
            Some(side) => self.enforce::<Value>(self.side(propagator, side)?),
            None => self.choose_side::<Value>(propagator),
        }
    }

    #[inline(never)]
    fn choose_side<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let first = self.side(propagator, 0)?;
        let second = self.side(propagator, 1)?;
        let [truth, other_truth] = self.truths(propagator);
        let is_first = if let Some(value) = truth.and_then(|it| self.value::<i64>(it)) {
            value == 1
        } else if let Some(value) = other_truth.and_then(|it| self.value::<i64>(it)) {
            value == 0
        } else {
            let is_first = self.may_hold::<Value>(first);
            if is_first && self.may_hold::<Value>(second) {
                return Ok(Verdict::Settled);
            } else if let (Some(truth), None) = (truth, other_truth) {
                // Where an ordering cannot hold, its negation does.
                return self.fix(truth, &i64::from(is_first)).map(|()| Verdict::Entailed);
            }
            is_first
        };
        let verdict = self.enforce::<Value>(if is_first { first } else { second })?;
        if verdict != Verdict::Entailed {
            self.machine.assign(propagator.0 + DATA, Cell::count(usize::from(!is_first)));
        }
        if let Some((truth, other_truth)) = truth.zip(other_truth) {
            self.fix(truth, &i64::from(is_first))?;
            self.fix(other_truth, &i64::from(!is_first))?;
        }
        Ok(verdict)
    }

    #[inline(always)]
    pub fn chosen_side(&self, propagator: Propagator) -> Option<usize> {
        Some(self.part(propagator, DATA)).filter(|&it| it != OPEN).map(|it| number(it) as usize & 1)
    }

    #[inline(always)]
    pub fn side(&self, propagator: Propagator, side: usize) -> Propagation<Precedence> {
        let sides = self.argument_cells(propagator).as_chunks().0;
        let &[gap, less, more] = sides.get(side).ok_or(Failure)?;
        Ok(Precedence {
            less: self.of_record(less)?,
            gap: number(gap),
            more: self.of_record(more)?,
        })
    }

    /// The variables that hold the truths of the two sides.
    #[inline(always)]
    pub fn truths(&self, propagator: Propagator) -> [Option<Variable>; 2] {
        match *self.argument_cells(propagator) {
            [.., first, second] => [self.of_record(first).ok(), self.of_record(second).ok()],
            _ => [None; 2],
        }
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
            None => self.truths(propagator)[0].is_none() && (holds(0) || holds(1)),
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
    ) -> Propagation<Verdict> {
        let (earliest, mut last) = self.bounds::<Value>(less);
        let (mut first, latest) = self.bounds::<Value>(more);
        let low = earliest.offset(gap);
        let high = latest.offset(-gap);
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
