//! An `all_different` with no value to spare must use each one, so a value that only one variable
//! can take goes to it.
//!
//! Deducing that in general would change the domains that answers show and that `ff` looks at. A
//! search from the left that fixes all the variables cannot tell, so only such a search posts it.
//! The propagator's data is the least of the values.

use super::narrowing::shifted;
use super::propagator::{DATA, Kind, Propagator, Verdict};
use super::solver::{Cells, Failure, Solver, Step, solve};
use super::variable::{Event, Variable, WORD_BITS, number};
use crate::machine::Machine;
use crate::term::{Cell, Fallible};
use smallvec::SmallVec;

type Variables = SmallVec<[Variable; 32]>;

/// With fewer open variables, trying their values costs less than counting them.
const MIN_OPEN: usize = 6;

/// `'$fd_permutations'(+Variables)`, for variables that are about to be labelled from the left.
pub fn post_permutations(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let terms = super::elements(machine, arguments[0])?;
    solve(machine, |solver| {
        let known = |&term: &Cell| solver.known(solver.machine.heap.resolve(term));
        let mut labelled: Variables = terms.iter().filter_map(known).collect();
        if labelled.len() < MIN_OPEN {
            return Ok(());
        }
        labelled.sort_unstable();
        let mut candidates: SmallVec<[usize; 32]> = SmallVec::new();
        for &variable in &labelled {
            for it in solver.waiting(variable, Event::Value) {
                if solver.kind(it) == Kind::AllDifferent && solver.arguments(it).len() >= MIN_OPEN {
                    candidates.push(it.0);
                }
            }
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates.into_iter().try_for_each(|it| solver.post_permutation(Propagator(it), &labelled))
    })
}

impl Solver<'_> {
    fn post_permutation(&mut self, all_different: Propagator, labelled: &[Variable]) -> Step {
        let open: Variables =
            self.variables(all_different).filter(|&it| !self.is_fixed(it)).collect();
        self.steps += open.len();
        if open.len() >= MIN_OPEN
            && let Some(least) = self.least_if_none_spare(&open)
            && open.iter().all(|&variable| self.is_decided_by(variable, labelled))
        {
            let records: Cells = open.into_iter().map(Variable::record).collect();
            self.post(Kind::Permutation, Event::Value, [Cell::NIL, Cell::small(least)], &records)?;
        }
        Ok(())
    }

    /// The least of the variables' values, if those fit one word and do not outnumber them.
    fn least_if_none_spare(&mut self, variables: &[Variable]) -> Option<i64> {
        let least = variables.iter().map(|&it| self.bounds::<i64>(it).0).min()?;
        let mut values = 0;
        for &variable in variables {
            self.small_bounds(variable).filter(|bounds| bounds.1 - least < WORD_BITS)?;
            self.make_word(variable)?;
            values |= self.values_from(variable, least).ok()?;
        }
        (values.count_ones() as usize <= variables.len()).then_some(least)
    }

    /// Whether the variable is labelled, or is the only other one in an equation. `labelled` is sorted.
    fn is_decided_by(&self, variable: Variable, labelled: &[Variable]) -> bool {
        let is_labelled = |it: Variable| labelled.binary_search(&it).is_ok();
        let is_given = |it: Variable| it == variable || is_labelled(it) || self.is_fixed(it);
        is_labelled(variable)
            || self.propagators(variable).into_iter().any(|it| {
                self.kind(it) == Kind::Equal
                    && self.truth(it).is_none()
                    && self.variables(it).all(is_given)
            })
    }

    /// The bits of a domain of one word; bit 0 stands for `least`.
    #[inline(always)]
    fn values_from(&self, variable: Variable, least: i64) -> Step<u64> {
        let (base, word) = self.word(variable).ok_or(Failure)?;
        Ok(shifted(word, base.wrapping_sub(least)))
    }

    #[inline(never)]
    pub fn permutation(&mut self, propagator: Propagator) -> Step<Verdict> {
        let (least, arguments) = (number(self.part(propagator, DATA)), self.arguments(propagator));
        let (mut offered, mut shared, mut taken) = (0, 0, 0);
        for &record in &self.machine.heap.as_slice()[arguments.clone()] {
            let values = self.values_from(self.of_record(record)?, least)?;
            let is_fixed = values & values.wrapping_sub(1) == 0;
            taken |= values & u64::from(is_fixed).wrapping_neg();
            shared |= values & offered;
            offered |= values;
        }
        let forced = offered & !shared & !taken;
        if (offered.count_ones() as usize) < arguments.len() {
            return Err(Failure);
        } else if ((offered & !taken).count_ones() as usize) < MIN_OPEN {
            // The `all_different` is left to do the rest.
            return Ok(Verdict::Entailed);
        } else if forced == 0 {
            return Ok(Verdict::Settled);
        }
        for address in arguments {
            let variable = self.of_record(self.machine.heap[address])?;
            match self.values_from(variable, least)? & forced {
                0 => {}
                value if value.is_power_of_two() => {
                    self.fix(variable, &(least + i64::from(value.ilog2())))?
                }
                _ => return Err(Failure),
            }
        }
        // Each new value wakes it again, once that has been passed on.
        Ok(Verdict::Settled)
    }
}
