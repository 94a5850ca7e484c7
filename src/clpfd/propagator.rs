//! Making a propagator, and the lists in which it waits for its variables.

use super::layout::{
    ARGUMENTS, COSTLY, Event, IDLE, IN_WORDS, KIND, KINDS, Kind, Propagator, RETIRED, STATE,
    Variable, number,
};
use super::solver::{Failure, Propagation, Solver};
use crate::term::{Atom, Cell, Functor, Tag};
use std::ops::Range;

/// A linear constraint with more arguments than this is costly.
const FEW_ARGUMENTS: usize = 13;

impl Solver<'_> {
    /// Makes a propagator, which runs soon and then whenever one of its variables has the event.
    pub fn post(
        &mut self,
        kind: Kind,
        event: Event,
        [goal, data]: [Cell; 2],
        arguments: &[Cell],
    ) -> Propagation {
        let propagator = self.make(kind, false, [goal, data], arguments)?;
        for &argument in arguments {
            if let Ok(variable) = self.of_record(argument) {
                self.listen(propagator, variable, event);
                self.choose_form(variable);
            }
        }
        self.enqueue(propagator);
        Ok(())
    }

    /// A propagator that waits for nothing yet.
    #[inline(always)]
    pub fn make(
        &mut self,
        kind: Kind,
        fits_words: bool,
        [goal, data]: [Cell; 2],
        arguments: &[Cell],
    ) -> Propagation<Propagator> {
        let room = self.machine.room(3 * arguments.len());
        self.check(room)?;
        let is_costly = kind >= Kind::Element || arguments.len() > FEW_ARGUMENTS;
        let kind = kind as i64 + IN_WORDS * i64::from(fits_words) + COSTLY * i64::from(is_costly);
        let heap = &mut self.machine.heap;
        let term =
            heap.open_compound(Functor::new(Atom::CONSTRAINT, ARGUMENTS - 1 + arguments.len()));
        heap.extend([IDLE, Cell::small(kind), self.origin, goal, data]);
        heap.extend(arguments.iter().copied());
        Ok(Propagator(term.address()))
    }

    /// Makes the propagator wait for an event of the variable, unless that is fixed.
    #[inline(always)]
    pub fn listen(&mut self, propagator: Propagator, variable: Variable, event: Event) {
        let whole = self.fields(variable)[event as usize];
        if self.is_fixed(variable)
            || self.next_listed(whole).is_some_and(|it| it.0.0 == propagator.0)
        {
            return;
        }
        // A variable that lives long should not keep all that was ever said of it.
        let others = self.after_spent(whole);
        let list = self.machine.heap.pair(Cell::pointer(Tag::Structure, propagator.0), others);
        self.machine.assign(variable.0 + event as usize, list);
    }

    /// The first propagator of one of a record's lists, and the rest of the list.
    #[inline(always)]
    pub fn next_listed(&self, list: Cell) -> Option<(Propagator, Cell)> {
        let [first, rest] = self.pair(list)?;
        Some((self.of_term(first)?, rest))
    }

    /// All the propagators of one of a record's lists, newest first.
    #[inline(always)]
    pub fn listed(&self, variable: Variable, event: Event) -> impl Iterator<Item = Propagator> {
        let mut list = self.fields(variable)[event as usize];
        self.longest_list().map_while(move |_| {
            let (first, rest) = self.next_listed(list)?;
            list = rest;
            Some(first)
        })
    }

    /// No list is this long, unless a program has tied it into a loop.
    #[inline(always)]
    pub fn longest_list(&self) -> Range<usize> {
        0..self.machine.heap.top()
    }

    #[inline(always)]
    pub fn kind(&self, propagator: Propagator) -> Kind {
        let index = number(self.part(propagator, KIND)) as usize % IN_WORDS as usize;
        KINDS[index.min(KINDS.len() - 1)]
    }

    /// The addresses of the arguments.
    #[inline(always)]
    pub fn arguments(&self, propagator: Propagator) -> Range<usize> {
        propagator.0 + ARGUMENTS..propagator.0 + 1 + Functor(self.part(propagator, 0)).arity()
    }

    /// The arguments that are variables.
    pub fn variables(&self, propagator: Propagator) -> impl Iterator<Item = Variable> {
        self.argument_cells(propagator).iter().filter_map(|&cell| self.of_record(cell).ok())
    }

    /// The arguments of a propagator that has just this many variables.
    #[inline(always)]
    pub fn operands<const COUNT: usize>(
        &self,
        propagator: Propagator,
    ) -> Propagation<[Variable; COUNT]> {
        let cells = self.argument_cells(propagator).first_chunk::<COUNT>().ok_or(Failure)?;
        let mut variables = [self.of_record(cells[0])?; COUNT];
        for (variable, &cell) in variables.iter_mut().zip(cells) {
            *variable = self.of_record(cell)?;
        }
        Ok(variables)
    }

    pub fn is_retired(&self, propagator: Propagator) -> bool {
        self.part(propagator, STATE) == RETIRED
    }

    /// Whether it will never have anything more to do.
    #[inline(always)]
    pub fn is_spent(&self, propagator: Propagator) -> bool {
        self.is_retired(propagator)
            || self.kind(propagator) == Kind::Precedence && self.is_fulfilled(propagator)
    }

    #[inline(always)]
    pub fn is_idle(&self, propagator: Propagator) -> bool {
        self.part(propagator, STATE) == IDLE
    }

    /// It must not be in the queue.
    #[inline(always)]
    pub fn retire(&mut self, propagator: Propagator) {
        self.machine.assign(propagator.0 + STATE, RETIRED);
    }

    /// A list from its first propagator that is not spent.
    #[inline(always)]
    fn after_spent(&self, mut list: Cell) -> Cell {
        for _ in self.longest_list() {
            match self.next_listed(list) {
                Some((first, rest)) if self.is_spent(first) => list = rest,
                _ => break,
            }
        }
        list
    }
}
