//! Unifying a constrained variable with a value, or with another variable.
//!
//! Of two variables, the one that is not bound survives, and takes over the other's constraints.
//! Most just get a new argument. The rest are retired, and posted again from their goals.

use super::integer::{Extended, Integer};
use super::layout::{DIFFERENCES, Event, HANDED_OVER, Kind, ORIGIN, Propagator, Variable};
use super::set::is_integer;
use super::solver::{Propagation, Solver};
use crate::builtins::variables::put_attribute;
use crate::library_calls::LibraryCall;
use crate::term::{Atom, Cell, Fault};
use smallvec::SmallVec;

/// A propagator, and the event for which it waits.
type Waiting = SmallVec<[(Propagator, Event); 16]>;

impl Solver<'_> {
    /// The variable of this record has been bound to `other`. Returns the goals to post again.
    pub fn unified(&mut self, record: Cell, other: Cell) -> Propagation<Vec<Cell>> {
        let variable = self.of_record(record)?;
        if !other.is_variable() {
            if !is_integer(&self.machine.heap, other) {
                return self.refuse(Fault::Type("integer", other));
            }
            let value = Extended::read(&self.machine.heap, other);
            return self.fix(variable, &value).map(|()| Vec::new());
        }
        let Some(survivor) = self.known(other) else {
            put_attribute(self.machine, other, Atom::DOMAIN, Some(record));
            return Ok(Vec::new());
        };
        let mut retired = Vec::new();
        for (propagator, event) in self.all_waiting(variable) {
            if !self.is_idle(propagator) {
                continue;
            } else if self.can_hand_over(propagator, survivor) {
                self.hand_over(propagator, event, variable, survivor);
            } else {
                self.retire(propagator);
                retired.push(propagator);
            }
        }
        let mut goals = Vec::new();
        for propagator in retired {
            for goal in self.goals(propagator) {
                goals.push(self.with_origin(goal, self.part(propagator, ORIGIN)));
            }
        }
        for (other, offset, origin) in self.differences(variable) {
            let goal = self.difference_goal(variable, other, offset);
            goals.push(self.with_origin(goal, origin));
        }
        self.join_domains(variable, survivor).map(|()| goals)
    }

    fn with_origin(&mut self, goal: Cell, origin: Cell) -> Cell {
        match origin {
            Cell::NIL => goal,
            _ => self.machine.library_goal(LibraryCall::PostFrom, &[origin, goal]),
        }
    }

    /// Unifies two constrained variables without waking any goal. `None`, with nothing done, unless
    /// only this solver waits on the younger and has nothing to post again. The queue must be empty.
    pub fn unify_quietly(&mut self, terms: [Cell; 2]) -> Option<Propagation> {
        let [one, other] = terms.map(|term| self.machine.heap.resolve(term));
        let (older, younger) =
            if one.address() < other.address() { (one, other) } else { (other, one) };
        let survivor = self.known(older)?;
        let variable = self.known(younger)?;
        let is_alone = variable != survivor
            && self.is_unwatched(variable, younger)
            && self.fields(variable)[DIFFERENCES] == Cell::NIL
            && !self.machine.flags.tracing
            && !self.machine.has_woken();
        let waiting = is_alone.then(|| self.all_waiting(variable))?;
        waiting.iter().all(|it| self.can_hand_over(it.0, survivor)).then_some(())?;
        self.machine.assign(younger.address(), older);
        for (propagator, event) in waiting {
            self.hand_over(propagator, event, variable, survivor);
        }
        Some(self.join_domains(variable, survivor))
    }

    /// Within each event, the oldest comes first.
    fn all_waiting(&self, variable: Variable) -> Waiting {
        let mut all = Waiting::new();
        for event in [Event::Value, Event::Bounds, Event::Any, Event::Rise, Event::Fall] {
            if self.is_awaited(variable, event) {
                self.waiting(variable, event).for_each(|it| all.push((it, event)));
            }
        }
        all.reverse();
        all
    }

    /// A precedence was chosen for the very variables that it has.
    fn can_hand_over(&self, propagator: Propagator, survivor: Variable) -> bool {
        self.kind(propagator) != Kind::Precedence
            && !self.argument_cells(propagator).contains(&survivor.record())
    }

    fn hand_over(
        &mut self,
        propagator: Propagator,
        event: Event,
        variable: Variable,
        survivor: Variable,
    ) {
        for address in self.arguments(propagator) {
            if self.machine.heap[address] == variable.record() {
                self.machine.assign(address, survivor.record());
            }
        }
        self.listen(propagator, survivor, event);
        self.enqueue(propagator);
    }

    fn join_domains(&mut self, variable: Variable, survivor: Variable) -> Propagation {
        self.machine.assign(variable.0 + DIFFERENCES, HANDED_OVER);
        match self.word(variable).filter(|_| self.word(survivor).is_some() && !self.is_traced) {
            Some(word) => self.keep_bits(survivor, word),
            None => self.restrict(survivor, &self.domain::<Extended>(variable)),
        }
    }
}
