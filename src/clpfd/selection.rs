//! Which variable to label next. A strategy is known here by its place among `leftmost`, `ff`,
//! `ffc`, `min` and `max`.
//!
//! Each walk of the list counts down a budget, since a program can tie the list into a loop.

use super::integer::{Extended, Integer};
use super::solver::Solver;
use super::variable::Variable;
use crate::term::Cell;
use std::cmp::Reverse;

impl Solver<'_> {
    /// The first cell of a list that holds an open variable, with that variable.
    #[inline(always)]
    pub fn next_open(&self, mut list: Cell, budget: &mut usize) -> Option<(Cell, Variable)> {
        let heap = &self.machine.heap;
        loop {
            list = heap.resolve(list);
            let [term, rest] = self.pair(list)?;
            *budget = budget.checked_sub(1)?;
            if let Some(variable) = self.known(heap.resolve(term)) {
                return Some((list, variable));
            }
            list = rest;
        }
    }

    /// The leftmost variable with the least key. No key is below `unbeatable`.
    #[inline(always)]
    pub fn least<Key: Ord>(
        &self,
        (mut list, first): (Cell, Variable),
        budget: &mut usize,
        key: impl Fn(Variable) -> Key,
        unbeatable: Option<Key>,
    ) -> Variable {
        let mut best = (key(first), first);
        while Some(&best.0) != unbeatable.as_ref()
            && let Some((rest, other)) =
                self.next_open(self.machine.heap[list.address() + 1], budget)
        {
            let key = key(other);
            best = if key < best.0 { (key, other) } else { best };
            list = rest;
        }
        best.1
    }

    #[inline(always)]
    pub fn preferred(&self, first: (Cell, Variable), place: i64, budget: &mut usize) -> Variable {
        match place {
            1 => self.least(first, budget, |it| self.size(it), Some(2)),
            2..=4 => self.rarely_preferred(first, place, budget),
            _ => first.1,
        }
    }

    #[inline(never)]
    fn rarely_preferred(
        &self,
        first: (Cell, Variable),
        place: i64,
        budget: &mut usize,
    ) -> Variable {
        match place {
            2 => self.least(first, budget, |it| (self.size(it), Reverse(self.degree(it))), None),
            3 => self.least(first, budget, |it| self.bounds::<Extended>(it).0, None),
            _ => self.least(first, budget, |it| self.bounds::<Extended>(it).1.negated(), None),
        }
    }
}
