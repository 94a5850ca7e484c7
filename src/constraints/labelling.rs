//! Choosing the next variable to label, and making one choice. `labeling.pl` does the search.
//!
//! A strategy is a number: twice its place among `leftmost`, `ff`, `ffc`, `min` and `max`, and one
//! more for `down`. A choice is `[]` if all variables have values, and else `[Variable, Value | Rest]`,
//! where `Rest` is the list from its first open variable on.

use super::integer::{Extended, Integer};
use super::solver::{Failure, Solver, Step, solve};
use super::variable::{MAX, MIN, Variable};
use crate::machine::Machine;
use crate::term::{Cell, Fallible, Tag};
use std::cmp::Reverse;

/// `'$fd_select'(+Variables, +Strategy, -Choice)`.
pub fn select(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    solve(machine, |solver| solver.choose(arguments[0], arguments[1], arguments[2]))
}

/// `'$fd_take'(?Variable, +Value, +Rest, +Strategy, -Choice)`, and `'$fd_leave'/5` for the opposite.
/// If the slice ends before the propagation does, the choice is `later`.
pub fn decide<const TAKES: bool>(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let &[term, value, rest, strategy, choice] = arguments else { return Ok(false) };
    solve(machine, |solver| {
        let variable = solver.known(term).map_or_else(|| solver.variable(term), Ok)?;
        match solver.small_bounds(variable).and(value.as_small()) {
            Some(value) if TAKES => solver.fix(variable, &value)?,
            Some(value) => solver.remove(variable, &value)?,
            None if TAKES => solver.fix(variable, &Extended::read(&solver.machine.heap, value))?,
            None => solver.remove(variable, &Extended::read(&solver.machine.heap, value))?,
        }
        solver.propagate()?;
        // A woken goal may narrow further, and the next choice depends on that.
        if !solver.is_at_rest() || solver.machine.has_woken() {
            let later = solver.machine.structure("later", &[rest]);
            return solver.machine.unify(choice, later).then_some(()).ok_or(Failure);
        }
        solver.choose(rest, strategy, choice)
    })
}

impl Solver<'_> {
    /// The first cell of a list that holds an open variable, with that variable.
    #[inline(always)]
    fn next_open(&self, mut list: Cell, budget: &mut usize) -> Option<(Cell, Variable)> {
        let heap = &self.machine.heap;
        loop {
            list = Some(heap.resolve(list)).filter(|list| list.is(Tag::List))?;
            *budget = budget.checked_sub(1)?;
            if let Some(variable) = self.known(heap.resolve(heap[list.address()])) {
                return Some((list, variable));
            }
            list = heap[list.address() + 1];
        }
    }

    /// The leftmost variable with the least key. No key is below `unbeatable`.
    #[inline(always)]
    fn least<Key: Ord>(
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
            (best, list) = (if key < best.0 { (key, other) } else { best }, rest);
        }
        best.1
    }

    fn choose(&mut self, variables: Cell, strategy: Cell, choice: Cell) -> Step {
        let (strategy, budget) = (strategy.as_small().unwrap_or(0), &mut self.longest_list().end);
        let next = self.next_open(variables, budget).map(|first| {
            let chosen = match strategy / 2 {
                1 => self.least(first, budget, |it| self.size(it), Some(2)),
                2 => {
                    self.least(first, budget, |it| (self.size(it), Reverse(self.degree(it))), None)
                }
                3 => self.least(first, budget, |it| self.bounds::<Extended>(it).0, None),
                4 => self.least(first, budget, |it| self.bounds::<Extended>(it).1.negated(), None),
                _ => first.1,
            };
            (
                self.term(chosen),
                self.fields(chosen)[if strategy % 2 == 0 { MIN } else { MAX }],
                first.0,
            )
        });
        self.steps += self.longest_list().end - *budget;
        let next = next.map_or(Cell::NIL, |(variable, value, rest)| {
            let rest = self.machine.heap.pair(value, rest);
            self.machine.heap.pair(variable, rest)
        });
        self.machine.unify(choice, next).then_some(()).ok_or(Failure)
    }
}
