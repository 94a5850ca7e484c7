//! Which variable to label next.
//!
//! Each walk of the list counts down a budget, since a program can tie the list into a loop.

use super::integer::{Extended, Integer};
use super::layout::Variable;
use super::solver::Solver;
use crate::term::{Atom, Cell};
use std::cmp::Reverse;

/// The options `leftmost`, `ff`, `ffc`, `min` and `max` of `labeling/2`.
#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    Leftmost,
    Smallest,
    /// Among the smallest domains, the variable with the most constraints.
    MostConstrained,
    Lowest,
    Highest,
}

impl Selection {
    #[inline(always)]
    pub fn of(option: Cell) -> Selection {
        match option.as_atom() {
            Some(Atom::FF) => Selection::Smallest,
            Some(Atom::FFC) => Selection::MostConstrained,
            Some(Atom::MIN) => Selection::Lowest,
            Some(Atom::MAX) => Selection::Highest,
            _ => Selection::Leftmost,
        }
    }
}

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
    pub fn preferred(
        &self,
        first: (Cell, Variable),
        selection: Selection,
        budget: &mut usize,
    ) -> Variable {
        match selection {
            Selection::Leftmost => first.1,
            Selection::Smallest => self.least(first, budget, |it| self.size(it), Some(2)),
            _ => self.rarely_preferred(first, selection, budget),
        }
    }

    #[inline(never)]
    fn rarely_preferred(
        &self,
        first: (Cell, Variable),
        selection: Selection,
        budget: &mut usize,
    ) -> Variable {
        match selection {
            Selection::MostConstrained => {
                self.least(first, budget, |it| (self.size(it), Reverse(self.degree(it))), None)
            }
            Selection::Lowest => {
                self.least(first, budget, |it| self.bounds::<Extended>(it).0, None)
            }
            _ => self.least(first, budget, |it| self.bounds::<Extended>(it).1.negated(), None),
        }
    }
}
