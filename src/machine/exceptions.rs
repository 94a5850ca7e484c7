//! Throwing: from a fault to the choice point that catches its ball.
//!
//! `catch/3` and the clean-up predicates are Prolog. They flag their choice points, and their
//! second clauses pick the ball up; this file only finds the flagged one and backtracks into it.

use super::linking::{Address, INSTRUCTION_BYTES, Stub};
use super::stack::*;
use super::{Machine, Stop};
use crate::compile::{Instruction, PredicateId, Service};
use crate::database::Clause;
use crate::term::{Atom, Attributes, Cell, Fault, Functor};

/// How many callers an exception remembers, and how many frames it looks through for them.
const MAX_CALLERS: usize = 12;
const MAX_FRAMES: usize = 64;

/// A goal of a compiled clause outside the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller {
    pub predicate: PredicateId,
    /// The generation in which the clause was born.
    pub clause: u64,
    /// Its position in `Source::goals`.
    pub goal: usize,
    /// The position in `Source::names` of the variable that arithmetic found unbound.
    pub unbound: Option<usize>,
}

impl Machine {
    /// The caller's clause, if it has not been erased.
    pub fn clause_of(&self, caller: Caller) -> Option<&Clause> {
        let mut clauses = self.database[caller.predicate].live_clauses();
        clauses.find(|entry| entry.1.born == caller.clause).map(|entry| entry.1)
    }

    /// Lengthens the backtrace, as an exception leaves a traced goal.
    pub fn add_caller(&mut self, caller: Caller) {
        if self.backtrace.len() < MAX_CALLERS {
            self.backtrace.push(caller);
        }
    }

    /// Throws the fault of the instruction at `place`, or of a request.
    #[cold]
    pub(super) fn raise(&mut self, fault: Fault, place: Option<Address>) {
        let exhausted = matches!(fault, Fault::Resource("memory"));
        let culprit = self.trace_back(place);
        let culprit = culprit.filter(|functor| !self.atoms.text(functor.name()).starts_with('$'));
        let culprit = culprit.map(|functor| self.heap.indicator(functor));
        let ball = fault.into_ball(culprit, &mut self.heap, &mut self.atoms);
        self.send(ball, exhausted);
        if exhausted {
            self.tracing.runaway.interrupt();
            self.grant_reprieve();
        }
    }

    /// Records the backtrace, and returns the built-in that was running.
    pub fn trace_back(&mut self, place: Option<Address>) -> Option<Functor> {
        let thread = &self.thread;
        let inline = place.and_then(|place| self.linkage.site(place + INSTRUCTION_BYTES));
        let framed = inline.is_some_and(|(_, site)| site.slots.is_some());
        let previous = |&frame: &usize| Some(thread.field(frame, PREVIOUS_FRAME));
        let frames = std::iter::successors(Some(thread.frame), previous)
            .take_while(|&frame| frame > BASE_FRAME);
        let continuations = (!framed).then_some(thread.continuation).into_iter();
        let continuations = continuations
            .chain(frames.take(MAX_FRAMES).map(|frame| thread.field(frame, FRAME_CONTINUATION)));
        let sites = inline
            .into_iter()
            .chain(continuations.filter_map(|address| self.linkage.site(address)));
        let callers = sites
            .filter(|(code, _)| self.database.key(code.predicate).0 != Atom::SYSTEM)
            .map(|(code, site)| {
                let is_unbound = |register: u8| {
                    self.heap.resolve(thread.registers[register as usize]).is_variable()
                };
                let unbound = site
                    .operands
                    .iter()
                    .find(|operand| is_unbound(operand.0))
                    .map(|operand| operand.1);
                Caller {
                    predicate: code.predicate,
                    clause: code.clauses[site.clause],
                    goal: site.goal,
                    unbound,
                }
            });
        self.backtrace = callers.take(MAX_CALLERS).collect();
        match place.and_then(|place| self.linkage.instruction(place)) {
            Some(Instruction::Service(Service::Builtin { .. })) => {
                Some(self.database.key(thread.predicate).1)
            }
            _ => inline.and_then(|(_, site)| site.inline),
        }
    }

    /// Sends the ball to the newest catcher, and leaves the backtrace as it is.
    pub fn throw(&mut self, ball: Cell) {
        self.send(ball, false);
    }

    /// With memory exhausted, traced goals are passed by: stopping at each would free too little,
    /// and cost a collection every time.
    fn send(&mut self, ball: Cell, exhausted: bool) {
        let ball = self.flattener.flatten(&mut self.heap, ball, Attributes::Keep);
        let is_cleanup = |choice: usize| self.thread.stack[choice - COUNT] & CLEANUP != 0;
        let catches = |choice| self.catches(choice) && !(exhausted && self.is_traced_goal(choice));
        let catcher = self.thread.choices().find(|&choice| is_cleanup(choice) || catches(choice));
        if let Some(cleanup) = catcher.filter(|&choice| is_cleanup(choice)) {
            self.doom(cleanup);
        }
        let choice = catcher.unwrap_or(BASE_CHOICE);
        self.thread.set_choice(choice);
        self.undo(self.thread.field(choice, TRAIL));
        self.thread.frame = self.thread.field(choice, FRAME);
        self.bags.truncate(self.bags.partition_point(|bag| bag.choice < choice));
        if catcher.is_some() {
            (self.thread.ball, self.thread.next) = (Some(ball), Stub::Fail.address());
        } else {
            self.thread.stop = Some(Stop::Uncaught(self.heap.unflatten(&ball)));
            self.thread.next = Stub::Exhausted.address();
        }
    }

    fn is_traced_goal(&self, choice: usize) -> bool {
        let held = self.choice_registers(choice).get(1).and_then(|&term| self.heap.functor(term));
        held.is_some_and(|functor| functor.name() == Atom::TRACE_FRAME)
    }

    /// Whether this is the choice point of a `catch/3` whose goal has not exited.
    fn catches(&self, choice: usize) -> bool {
        self.thread.stack[choice - COUNT] & CATCH != 0
            && self.heap.resolve(self.choice_registers(choice)[0]).is_variable()
    }

    /// Going back to a clean-up handler undoes the exits made since, so the calls of `catch/3` that
    /// have exited between it and the real catcher are switched off first.
    fn doom(&mut self, mut choice: usize) {
        while self.thread.stack[choice - COUNT] & (DOOMED | BASE) == 0 && !self.catches(choice) {
            let flags = &mut self.thread.stack[choice - COUNT];
            *flags = *flags & !CATCH | DOOMED;
            choice = self.thread.field(choice, PREVIOUS_CHOICE);
        }
    }

    /// The ball that is being thrown, for the catcher that backtracking has reached.
    pub fn take_ball(&mut self) -> Option<Cell> {
        self.thread.ball.take().map(|ball| self.heap.unflatten(&ball))
    }
}
