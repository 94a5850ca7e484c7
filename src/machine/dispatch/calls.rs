//! Entering and leaving predicates in the inner loop, and `call/N`.

use super::raw::{Exit, Flow, Raw, slow_unless};
use crate::compile::{MAX_REGISTER_ARITY, PredicateId, Register, StoredInstruction};
use crate::machine::code_store::Stub;
use crate::term::{Atom, Cell, Functor, Tag};
use std::hint::cold_path;

impl<const CHECKED: bool> Raw<'_, CHECKED> {
    /// The safe point before a predicate.
    #[inline(always)]
    pub(super) fn count_call(&mut self, predicate: &PredicateId) -> Flow {
        let execution = &mut self.machine.execution;
        execution.fuel -= 1;
        // One test for two: the or is negative if the fuel has run out or the heap is at its limit.
        if (execution.fuel | (execution.heap_limit as i64 - 1 - self.top as i64)) < 0 {
            cold_path();
            execution.predicate = *predicate;
            self.next = Stub::Enter.address() as *const StoredInstruction;
            return Err(Exit::Slow);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, predicate: PredicateId) -> Flow {
        self.machine.execution.predicate = predicate;
        self.count_call(&predicate)?;
        self.next = self.machine.codes.entries[predicate.0 as usize] as *const StoredInstruction;
        self.arrive()
    }

    #[inline(always)]
    fn is_qualified(&self, term: Cell) -> bool {
        term.is(Tag::Structure) && self.target(term) == Functor::QUALIFIED.0
    }

    #[inline(always)]
    pub(super) fn qualify(&mut self, register: Register, module: Atom) {
        let term = self.resolve(self.x(register));
        if !self.is_qualified(term) {
            let qualified = self.pair(Tag::Structure, Functor::QUALIFIED.0, module.into());
            self.push(term);
            self.set_x(register, qualified);
        }
    }

    /// `call/N` of a predicate that was looked up lately, with up to four extra arguments.
    #[inline(always)]
    pub(super) fn call_closure(&mut self, extra: usize, mut module: Atom) -> Flow {
        let mut closure = self.resolve(self.x(0));
        if self.is_qualified(closure) {
            module =
                self.resolve(self.part(closure, Tag::Structure, 1)).as_atom().ok_or(Exit::Slow)?;
            closure = self.resolve(self.part(closure, Tag::Structure, 2));
        }
        let own = match closure.as_atom() {
            Some(name) => Functor::new(name, 0),
            None if closure.is(Tag::Structure) => Functor(self.target(closure)),
            None => return Err(Exit::Slow),
        };
        slow_unless(extra <= 4 && own.arity() <= MAX_REGISTER_ARITY)?;
        let functor = Functor::new(own.name(), own.arity() + extra);
        let predicate = self.machine.database.find_recent(module, functor).ok_or(Exit::Slow)?;
        // Four registers move up, however many are in use: that is quicker than a loop.
        for (offset, argument) in (0..).zip([self.x(1), self.x(2), self.x(3), self.x(4)]) {
            self.set_x(own.arity() as Register + offset, argument);
        }
        for index in 0..own.arity() {
            self.set_x(
                index as Register,
                self.resolve(self.part(closure, Tag::Structure, 1 + index)),
            );
        }
        self.enter(predicate)
    }

    /// Leaves a clause that has a frame. While a choice point keeps the frame, backtracking can
    /// leave it again and again without any call, so then the exit is counted as one.
    #[inline(always)]
    pub(super) fn return_from_frame(&mut self) -> Flow {
        let execution = &mut self.machine.execution;
        if execution.frame < execution.choice {
            execution.fuel -= 1;
            if execution.fuel < 0 {
                cold_path();
                execution.request_safe_point();
            }
        }
        self.pop_frame();
        self.proceed()
    }

    #[inline(always)]
    pub(super) fn proceed(&mut self) -> Flow {
        if self.top >= self.machine.execution.heap_limit {
            cold_path();
            self.next = Stub::Proceed.address() as *const StoredInstruction;
            return Err(Exit::Slow);
        }
        self.next = self.machine.execution.continuation as *const StoredInstruction;
        self.arrive()
    }
}
