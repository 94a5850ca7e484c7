//! Adding and running `=>` rules, whose stored form `database/single_sided.rs` describes.

use super::{Machine, Placement, Purpose};
use crate::compile::{PredicateId, guard_patterns};
use crate::database::single_sided::with_cut;
use crate::library_calls::LibraryCall;
use crate::term::{Atom, Cell, Fallible, Fault};

impl Machine {
    /// The term as a plain clause if it is a `=>` rule. It is a fact in a program that has given
    /// that operator another priority, as programs about logic do.
    #[inline(always)]
    pub fn single_sided_clause(&mut self, term: Cell, module: Atom) -> Option<Cell> {
        with_cut(&mut self.heap, term, module).filter(|_| self.operators.has_single_sided_rules())
    }

    /// Lets a predicate change between clauses and `=>` rules, unless that would mix them.
    #[cold]
    pub(super) fn change_kind(&mut self, predicate: PredicateId, new: &Placement) -> Fallible<()> {
        let entry = &self.database[predicate];
        // The clauses of another file are about to be replaced.
        let stays = |file: u32| match new {
            Placement::Loaded(origin, _) => entry.multifile || origin.file == file,
            _ => true,
        };
        if entry.live_clauses().any(|(_, clause)| stays(clause.origin.file)) {
            let indicator = self.heap.indicator(self.database.key(predicate).1);
            let fault = Fault::Permission("assert", "procedure", indicator);
            let reason = "a predicate has either `=>` rules or clauses, not both";
            return Fault::Explained(fault.into(), reason.into()).raise();
        }
        self.database[predicate].is_single_sided ^= true;
        Ok(())
    }

    /// Unifies a new copy of a rule, which begins at the address `start`, with a goal, unless that
    /// would bind a variable of the goal.
    pub fn match_rule(&mut self, start: usize, [head, body]: [Cell; 2], goal: Cell) -> bool {
        let patterns = guard_patterns(&self.heap, head, body);
        self.attempt(|machine, trail| {
            let matches = machine.unify_unchecked(head, goal)
                && patterns.iter().all(|&(index, pattern)| {
                    machine.unify_unchecked(pattern, machine.heap.arguments(goal)[index])
                })
                && machine.bindings_since(trail).iter().all(|bound| bound.0.address() >= start);
            (matches, matches)
        })
    }

    /// Runs the stored rules of a predicate, whose arguments are in the registers.
    pub(super) fn run_rules(&mut self, predicate: PredicateId) -> Fallible<bool> {
        let goal = self.current_goal(predicate);
        self.enter_library(LibraryCall::RunRules, &[goal, self.database.key(predicate).0.into()]);
        Ok(true)
    }

    /// Makes the running built-in give the body of each rule that matches a goal.
    pub fn matching_rules(&mut self, module: Atom, goal: Cell, body: Cell) -> Fallible<bool> {
        let found = self.heap.functor(goal).and_then(|it| self.database.find(module, it));
        let Some(predicate) = found else { return Ok(false) };
        self.inspect_clauses(predicate, Purpose::Match, [goal, body, Cell::NIL])
    }

    /// The clause that follows the last rule of a predicate when it is compiled.
    pub(super) fn clause_for_no_match(&mut self, predicate: PredicateId) -> Cell {
        let (module, functor) = self.database.key(predicate);
        let arguments: Vec<Cell> = (0..functor.arity()).map(|_| self.heap.variable()).collect();
        let head = self.heap.goal(functor.name(), &arguments);
        let body = self.system_goal(LibraryCall::NoRule, &[head, module.into()]);
        self.heap.compound(Atom::NECK, &[head, body])
    }
}
