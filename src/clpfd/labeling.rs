//! One branch of a search, and the choice that follows it. `labeling.pl` does the backtracking.
//!
//! ```text
//! search(Selection, Order, Work, Patience)        choice(Variable, Value, Rest, EarlierWork)
//! ```
//!
//! `Selection` and `Order` are options of `labeling/2`, such as `ff` and `down`. `Work` counts the
//! steps taken, and is changed without a trail. `Rest` is the list from its first open variable on.
//! In place of a choice, `[]` says that all variables have values, and `later(Rest)` that no choice
//! has been made yet.

use super::integer::{Extended, Integer};
use super::layout::{MAX, MIN, WORD_BITS, low_bits};
use super::selection::Selection;
use super::solver::{Failure, Propagation, Solver, solve};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Functor, Tag};

/// About how many steps a branch takes before it propagates anything.
const BRANCH_STEPS: usize = 32;

const SEARCH: Functor = Functor::new(Atom::SEARCH, 4);
const WORK: usize = 3;
const CHOICE: Functor = Functor::new(Atom::CHOICE, 4);

#[derive(Clone, Copy)]
pub struct Search {
    address: usize,
    pub selection: Selection,
    pub is_down: bool,
}

/// `'$fd_are_bounded'(+Variables)`: a proper list, with small bounds for each element.
pub fn are_bounded(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let solver = Solver::new(machine);
    let mut holds = true;
    let end = solver.machine.heap.walk_list(arguments[0], |term| {
        holds &= term.is(Tag::Integer)
            || solver.known(term).is_some_and(|it| solver.small_bounds(it).is_some());
    });
    Ok(holds && end.expect_nil(arguments[0]).is_ok())
}

/// Adds to the steps that a search has taken.
#[inline(always)]
pub fn count_work(machine: &mut Machine, search: Cell, steps: usize) {
    let search = machine.heap.resolve(search);
    let heap = &mut machine.heap;
    if search.is(Tag::Structure) && heap[search.address()] == SEARCH.0 {
        let work = heap[search.address() + WORK].address().wrapping_add(steps) as u64;
        heap.set(search.address() + WORK, Cell::small((work & low_bits(WORD_BITS)) as i64));
    }
}

/// `'$fd_select'(+Variables, +Search, -Choice)`.
pub fn select(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let &[variables, search, choice] = arguments else { return Ok(false) };
    solve(machine, |solver| {
        let made = solver.choose(variables, solver.search(search)?);
        solver.give(choice, made)
    })
}

/// `'$fd_take'(+Choice, +Search, -Next)` takes the value, and `'$fd_leave'/3` removes it.
pub fn branch<const TAKES: bool>(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let &[choice, search, next] = arguments else { return Ok(false) };
    solve(machine, |solver| {
        let &[_, term, value, rest, _] = solver.shaped(choice, CHOICE)?;
        let outcome = solver.decide::<TAKES>(term, value);
        count_work(solver.machine, search, solver.steps + BRANCH_STEPS);
        outcome?;
        // A woken goal may narrow further, and the next choice depends on that.
        let made = match solver.is_at_rest() && !solver.machine.has_woken() {
            true => solver.choose(rest, solver.search(search)?),
            false => solver.machine.structure("later", &[rest]),
        };
        solver.give(next, made)
    })
}

impl Solver<'_> {
    #[inline(always)]
    pub fn search(&self, term: Cell) -> Propagation<Search> {
        let &[_, selection, order, _, _] = self.shaped(term, SEARCH)?;
        let selection = Selection::of(self.machine.heap.resolve(selection));
        let is_down = self.machine.heap.resolve(order) == Atom::DOWN.into();
        Ok(Search { address: term.address(), selection, is_down })
    }

    /// Unifies a primitive's result.
    #[inline(always)]
    pub fn give(&mut self, result: Cell, made: Cell) -> Propagation {
        if result.is(Tag::Variable) && self.machine.heap[result.address()] == result {
            self.machine.bind(result, made);
            return Ok(());
        }
        self.machine.unify(result, made).then_some(()).ok_or(Failure)
    }

    #[inline(always)]
    fn decide<const TAKES: bool>(&mut self, term: Cell, value: Cell) -> Propagation {
        let variable = self.variable(term)?;
        match self.small_bounds(variable).and(value.as_small()) {
            Some(value) if TAKES => self.fix(variable, &value)?,
            Some(value) => self.remove(variable, &value)?,
            None if TAKES => self.fix(variable, &Extended::read(&self.machine.heap, value))?,
            None => self.remove(variable, &Extended::read(&self.machine.heap, value))?,
        }
        self.settle()
    }

    #[inline(always)]
    fn choose(&mut self, variables: Cell, search: Search) -> Cell {
        let length = self.longest_list().end;
        let mut budget = self.longest_list().end;
        let Some(first @ (rest, _)) = self.next_open(variables, &mut budget) else {
            return Cell::NIL;
        };
        let chosen = self.preferred(first, search.selection, &mut budget);
        self.steps += length - budget;
        let value = self.fields(chosen)[if search.is_down { MAX } else { MIN }];
        let parts = [self.term(chosen), value, rest, self.machine.heap[search.address + WORK]];
        self.machine.heap.compound(Atom::CHOICE, &parts)
    }
}
