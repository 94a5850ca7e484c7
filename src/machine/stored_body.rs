//! The body of a clause that runs from its stored form, without being compiled.
//!
//! Compiled code builds the terms in a goal each time it reaches the goal. A copy of the whole
//! clause would build them once, which shows when `nb_setarg/3` changes one:
//!
//! ```prolog
//! count(N) :- member(K, [3, 3]), C = count(0), ( between(1, K, _), increment(C), fail ; arg(1, C, N) ).
//! ```
//!
//! So each goal with a compound in it is wrapped with what is needed to build it again:
//!
//! ```text
//! '$built'(Goal, Variables, Template)    Template is a copy of Variables-Goal that is never bound
//! '$built'(\+ Goals, [], \+ Wrapped)     for a negation of several goals
//! ```

use super::Machine;
use crate::compile::{Orders, is_control};
use crate::library_calls::LibraryCall;
use crate::term::{Atom, Attributes, Cell, Fallible, Functor, Heap};

/// How many control constructs of a body are entered. One that shares its parts may have
/// endlessly many.
const MAX_ENTERED: usize = 100_000;

pub const WRAPPER: Functor = Functor::new(Atom::BUILT, 3);

/// The goal without its wrapper, if it has one.
pub fn unwrapped(heap: &Heap, goal: Cell) -> Cell {
    heap.unpack::<3>(goal, Atom::BUILT).map_or(goal, |parts| parts[0])
}

/// The goal as it is to be called, once [`Machine::build_goal`] has built it.
pub fn callable(heap: &Heap, goal: Cell) -> Cell {
    match heap.unpack(goal, Atom::BUILT) {
        Some([_, Cell::NIL, negation]) => negation,
        _ => unwrapped(heap, goal),
    }
}

fn holds_data(heap: &Heap, goal: Cell) -> bool {
    let is_arithmetic = |name: Atom| name == Atom::IS || Orders::of_values(name).is_some();
    heap.functor(goal).is_some_and(|functor| !is_arithmetic(functor.name()))
        && heap.arguments(goal).iter().any(|&part| heap.resolve(part).is_compound())
}

impl Machine {
    /// A copy of a body with its goals wrapped. None of its variables may be bound yet.
    pub fn wrap_goals(&mut self, body: Cell) -> Fallible<Cell> {
        let root = self.heap.top();
        self.heap.push(body);
        let mut holes = vec![root];
        let mut entered = 0;
        while let Some(hole) = holes.pop().filter(|_| entered < MAX_ENTERED) {
            let goal = self.heap.resolve(self.heap[hole]);
            let Some(functor) = self.heap.functor(goal) else { continue };
            let is_negated_body = functor == Functor::NOT && {
                let inner = self.heap.functor(self.heap.arguments(goal)[0]);
                inner.is_some_and(|inner| is_control(inner) || inner == Functor::NOT)
            };
            let wrapped = if is_control(functor) || is_negated_body {
                entered += 1;
                let parts = self.heap.arguments(goal).to_vec();
                let copy = self.heap.compound(functor.name(), &parts);
                holes.extend(self.heap.argument_addresses(copy));
                match is_negated_body {
                    true => self.heap.compound(Atom::BUILT, &[goal, Cell::NIL, copy]),
                    false => copy,
                }
            } else if holds_data(&self.heap, goal) {
                let variables = self.heap.variables(goal);
                let variables = self.heap.compound(Atom::PLUS, &variables);
                // The variables come first, so that the copy has their cells outside the goal.
                let template = self.heap.compound(Atom::MINUS, &[variables, goal]);
                let template = self.copy(template, Attributes::Drop)?;
                self.heap.compound(Atom::BUILT, &[goal, variables, template])
            } else {
                continue;
            };
            self.heap.set(hole, wrapped);
        }
        Ok(self.heap[root])
    }

    /// Builds a wrapped goal anew, until backtracking, and returns it as it is to be called.
    pub fn build_goal(&mut self, wrapped: Cell) -> Fallible<Cell> {
        let wrapped = self.heap.resolve(wrapped);
        if let Some([_, variables, template]) = self.heap.unpack(wrapped, Atom::BUILT)
            && variables != Cell::NIL
        {
            let copy = self.copy(template, Attributes::Drop)?;
            if let Some([holes, goal]) = self.heap.unpack(copy, Atom::MINUS) {
                // Linked to the variables and not to their values, so that hints can name them.
                let values = self.heap.argument_addresses(variables);
                for (hole, value) in self.heap.argument_addresses(holes).zip(values) {
                    self.heap.set(hole, self.heap[value]);
                }
                self.assign(wrapped.address() + 1, goal);
            }
        }
        Ok(callable(&self.heap, wrapped))
    }

    /// Calls the wrapped goal in the first register.
    pub(super) fn call_wrapped(&mut self, module: Atom) -> Fallible<()> {
        let wrapped = self.execution.registers[0];
        if self.flags.tracing && module != Atom::SYSTEM {
            self.enter_library(LibraryCall::TraceBody, &[wrapped, module.into(), Cell::count(0)]);
        } else {
            // Not called here and now, since a program can nest wrappers without end.
            let goal = self.build_goal(wrapped)?;
            self.execution.registers[0] = goal;
            self.execution.predicate = self.predicate(module, Functor::new(Atom::CALL, 1));
            self.enter();
        }
        Ok(())
    }
}
