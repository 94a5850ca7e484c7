//! Choosing the next variable to label, and making one choice. `labeling.pl` does the search.
//!
//! A strategy is a number: twice its place among `leftmost`, `ff`, `ffc`, `min` and `max`, and one
//! more for `down`. A choice is `[]` if all variables have values, and else `[Variable, Value | Rest]`,
//! where `Rest` is the list from its first open variable on.
//!
//! From the left, answers come in the same order however much is pruned, so a value that has been
//! tried need not be removed and that propagated. The strategy [`IN_TURN`] does so for a narrow
//! domain: its choice is `each(Variable, Last, Rest, Untried)`, where each bit of `Untried` is a
//! value to try before `Last`, at that distance from it. `Untried` is changed without a trail.

use super::integer::{Extended, Integer};
use super::solver::{Failure, Solver, Step, solve};
use super::variable::{Event, HOLES, MAX, MIN, Variable, WORD_BITS, low_bits, number};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Tag, View};
use std::cmp::Reverse;

/// The place of the strategy that is `leftmost`, but tries the values in turn.
const IN_TURN: i64 = 5;

/// `'$fd_are_bounded'(+Variables)`: a proper list, with small bounds for each element.
pub fn are_bounded(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (solver, mut holds) = (Solver::new(machine), true);
    let end = solver.machine.heap.walk_list(arguments[0], |term| {
        holds &= term.is(Tag::Integer)
            || solver.known(term).is_some_and(|it| solver.small_bounds(it).is_some());
    });
    Ok(holds && end.expect_nil(arguments[0]).is_ok())
}

/// `'$fd_select'(+Variables, +Strategy, -Choice)`.
pub fn select(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    solve(machine, |solver| solver.choose(arguments[0], arguments[1], arguments[2]))
}

/// `'$fd_take'(?Variable, +Value, +Rest, +Strategy, -Choice)`, and `'$fd_leave'/5` for the opposite.
/// If the slice ends before the propagation does, the choice is `later`.
#[inline]
pub fn decide<const TAKES: bool>(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let &[term, value, rest, strategy, choice] = arguments else { return Ok(false) };
    solve(machine, |solver| {
        let variable = solver.variable(term)?;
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

/// `'$fd_try'(+Each, +Strategy, -Choice)` takes the first untried value that does not fail at once.
pub fn try_values(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let &[each, strategy, choice] = arguments else { return Ok(false) };
    let View::Compound(Atom::EACH, &[term, last, rest, untried]) = machine.heap.view(each) else {
        return Ok(false);
    };
    let term = machine.heap.resolve(term);
    let (mut untried, is_down) =
        (number(untried) as u64 & low_bits(WORD_BITS), number(strategy) & 1);
    while let Some(distance) = untried.checked_ilog2() {
        untried ^= 1 << distance;
        machine.heap.set(each.address() + 4, Cell::small(untried as i64));
        let value = machine.heap.integer(number(last) + (2 * is_down - 1) * i64::from(distance));
        let mut fault = None;
        let has_failed = machine.attempt(|machine, _| {
            let outcome = decide::<true>(machine, &[term, value, rest, strategy, choice]);
            let holds = outcome.map_err(|raised| fault = Some(raised)).unwrap_or(true);
            (!holds, holds)
        });
        if !has_failed {
            return fault.map_or(Ok(true), Err);
        }
    }
    Ok(false)
}

impl Solver<'_> {
    /// The last value to try and the distances of the others, if the domain is narrow.
    #[inline(always)]
    fn in_turn(&self, variable: Variable, is_down: bool) -> Option<[i64; 2]> {
        let (min, max) = self.small_bounds(variable)?;
        let span = Some(max - min).filter(|span| (0..WORD_BITS).contains(span))?;
        let bits = match self.fields(variable)[HOLES].tag() {
            Tag::Atom => u64::MAX,
            Tag::List => return None,
            _ => self.bits_from(variable, min),
        } & low_bits(span + 1);
        let (last, bits) =
            if is_down { (min, bits) } else { (max, bits.reverse_bits() >> (63 - span)) };
        Some([last, bits as i64 & !1])
    }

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

    #[inline(always)]
    fn preferred(&self, first: (Cell, Variable), place: i64, budget: &mut usize) -> Variable {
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

    fn choose(&mut self, variables: Cell, strategy: Cell, choice: Cell) -> Step {
        let length = self.longest_list().end;
        let (strategy, budget) = (strategy.as_small().unwrap_or(0), &mut { length });
        let (mut next, is_down) = (Cell::NIL, strategy % 2 == 1);
        if let Some(first @ (rest, _)) = self.next_open(variables, budget) {
            let chosen = self.preferred(first, strategy / 2, budget);
            let term = self.term(chosen);
            next = if strategy / 2 == IN_TURN
                && let Some([last, untried]) = self.in_turn(chosen, is_down)
            {
                // Each value will walk these lists, so what is spent is dropped from them first.
                self.drop_spent(chosen, Event::Bounds);
                self.wake_precedences::<true>(chosen);
                self.wake_precedences::<false>(chosen);
                let later = self.machine.heap[rest.address() + 1];
                let parts = [term, Cell::small(last), later, Cell::small(untried)];
                self.machine.heap.compound(Atom::EACH, &parts)
            } else {
                let value = self.fields(chosen)[if is_down { MAX } else { MIN }];
                let rest = self.machine.heap.pair(value, rest);
                self.machine.heap.pair(term, rest)
            };
        }
        self.steps += length - *budget;
        if choice.is_variable() && self.machine.heap.resolve(choice) == choice {
            self.machine.bind(choice, next);
            return Ok(());
        }
        self.machine.unify(choice, next).then_some(()).ok_or(Failure)
    }
}
