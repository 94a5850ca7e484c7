//! What the compiler must allow for because backtracking does not undo `nb_setarg/3`.
//!
//! ```prolog
//! count(Goal, Counter, _) :- call(Goal), increment(Counter), fail.
//! count(_, c(0), none) :- !.
//! count(_, c(N), some(N)).
//! ```
//!
//! What a probe found inside `c(...)` before the first clause cannot rule out the others. But to
//! rule out no clause by the inside of an argument would leave choice points nearly everywhere. So
//! that is done only in a program that names `nb_setarg/3`, where any goal might call it.
//!
//! A goal can also come from a query or be built at run time. For those, a place counts as
//! assignable where an earlier clause takes the compound around it whole, in a variable, or is a
//! failure-driven loop, which leaves no choice point anyway.

use super::closures::called_argument;
use super::form::{Lowered, Pattern, Step, Variable};
use super::knowledge::{Knowledge, Path};
use super::lower::{Lowering, is_control};
use super::relations::comparison_of;
use super::standing::Standing;
use super::{Conditions, Declined};
use crate::term::{Atom, BitSet, Cell, Functor, Set};

impl Lowered {
    fn steps_before_cut(&self) -> &[Step] {
        let cut = self.body.iter().position(|step| *step == Step::Cut(self.barrier));
        &self.body[..cut.unwrap_or(self.body.len())]
    }

    /// Whether the clause calls anything while the next clause may still be tried.
    pub fn calls_before_cut(&self) -> bool {
        self.steps_before_cut().iter().any(|step| step.first_call().is_some())
    }

    fn has_cut(&self) -> bool {
        self.steps_before_cut().len() < self.body.len()
    }

    fn is_failure_driven_loop(&self) -> bool {
        self.steps_before_cut().last() == Some(&Step::Fail) && self.calls_before_cut()
    }

    /// Whether a variable of the head only names an argument that the body begins by taking apart.
    fn only_takes_apart(&self, variable: Variable) -> bool {
        let argument = self.head.iter().find(|entry| entry.1 == Pattern::Variable(variable));
        let patterns = |argument: usize| self.head.iter().filter(|it| it.0 == argument).count();
        argument.is_some_and(|entry| patterns(entry.0) > 1) && {
            let mut mentioned = BitSet::default();
            self.body.iter().for_each(|step| step.mentions(&mut mentioned));
            !mentioned.has(variable)
        }
    }
}

impl Standing<'_> {
    /// Whether any goal may run between this clause and the next: one of its own, one that its
    /// head wakes, or one of the caller's after it has succeeded.
    pub fn lets_goals_run(&self) -> bool {
        !self.is_quiet || !self.clause.has_cut() || self.clause.calls_before_cut()
    }
}

/// The places that may be assigned to before a clause is tried.
#[derive(Default)]
pub struct Assignable {
    everywhere: bool,
    outside_lists: bool,
    /// The places that an earlier clause has in a variable.
    held: Set<Path>,
}

impl Assignable {
    /// Allows for one more earlier clause, and tells whether that adds any place.
    pub fn add(&mut self, earlier: &Standing, conditions: Conditions) -> bool {
        if !earlier.lets_goals_run() {
            return false;
        }
        let before = (self.everywhere, self.outside_lists, self.held.len());
        self.outside_lists = conditions.may_assign;
        self.everywhere |= earlier.clause.is_failure_driven_loop();
        for &(variable, place) in &earlier.variables {
            if !self.held.contains(&place) && !earlier.clause.only_takes_apart(variable) {
                self.held.insert(place);
            }
        }
        before != (self.everywhere, self.outside_lists, self.held.len())
    }

    /// Grammars choose their rules by the elements of a list that earlier rules hold in a
    /// variable, so only a failure-driven loop makes those assignable.
    pub fn has(&self, place: Path, known: &Knowledge) -> bool {
        // From the argument inwards, since all that lies in a held compound is held too.
        let mut is_held = self.outside_lists;
        place.outer_places().any(|outer| {
            is_held = is_held || self.held.contains(&outer);
            self.everywhere || is_held && known.key(outer) != Some(Functor::LIST.0)
        })
    }
}

/// A term of the source, and the new variable that stands for it.
pub(super) struct Hoisted {
    pub variable: Cell,
    pub term: Cell,
}

impl Lowering<'_, '_> {
    /// A copy of a goal with new variables in place of the data in it.
    ///
    /// The goal of `findall/3` or `forall/2` is a term that is built once, so a `count(0)` in it is
    /// the same term for each answer. It stays so when the goal is compiled, if it is built first.
    pub(super) fn hoist_data(
        &mut self,
        goal: Cell,
        hoisted: &mut Vec<Hoisted>,
    ) -> Result<Cell, Declined> {
        let Some(functor) = self.unit.heap.functor(goal) else { return Ok(goal) };
        let is_arithmetic = functor.name() == Atom::IS || comparison_of(functor).is_some();
        if is_arithmetic || self.is_test(goal, false) {
            return Ok(goal);
        }
        let called =
            called_argument(self.unit.linker.atoms().text(functor.name()), functor.arity());
        let takes_goals = is_control(functor) || self.takes_only_goals(functor);
        let mut parts = self.unit.heap.arguments(goal).to_vec();
        for (index, part) in parts.iter_mut().enumerate() {
            let term = self.unit.heap.resolve(*part);
            let is_quantified = functor == Functor::new(Atom::CARET, 2) && index == 1;
            if takes_goals || is_quantified || called == Some((index, 0)) {
                *part = self.nested(|this| this.hoist_data(term, hoisted))?;
            } else if called.is_none() && functor.name() != Atom::CARET && self.has_contents(term) {
                *part = self.temporary_variable();
                hoisted.push(Hoisted { variable: *part, term });
            }
        }
        Ok(if parts.is_empty() { goal } else { self.unit.heap.compound(functor.name(), &parts) })
    }

    /// Builds the terms that [`Lowering::hoist_data`] took out of a goal.
    pub(super) fn build_hoisted(&mut self, hoisted: &[Hoisted]) -> Result<(), Declined> {
        for &Hoisted { variable, term } in hoisted {
            let pattern = self.pattern(term)?;
            self.sequence.unify(self.numbers[&variable], &pattern);
        }
        Ok(())
    }

    fn takes_only_goals(&self, functor: Functor) -> bool {
        let name = self.unit.linker.atoms().text(functor.name());
        matches!((name, functor.arity()), ("forall", 2) | ("\\+" | "not" | "once" | "ignore", 1))
    }

    /// Whether the term is a compound, and more than a pattern of several new variables.
    fn has_contents(&self, term: Cell) -> bool {
        let is_new = |part: &Cell| {
            let number = self.numbers.get(&self.unit.heap.resolve(*part));
            number.is_some_and(|&number| !self.sequence.seen.has(number))
        };
        match self.unit.heap.arguments(term) {
            [] => false,
            [_] => true,
            parts => !parts.iter().all(is_new),
        }
    }
}
