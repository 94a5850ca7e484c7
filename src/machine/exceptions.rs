//! Throwing: from a fault to the choice point that catches its ball.
//!
//! `catch/3` and the clean-up predicates are Prolog. They flag their choice points, and their
//! second clauses pick the ball up; this file only finds the flagged one and backtracks into it.

use super::code_store::{Address, INSTRUCTION_BYTES, Stub};
use super::stack::*;
use super::{Machine, Stop};
use crate::compile::{Instruction, Service, key};
use crate::database::{Caller, Clause};
use crate::term::{Atom, Attributes, Cell, Fault, Functor, Heap, Tag};

/// How many callers an exception remembers, and how many frames it looks through for them.
const MAX_CALLERS: usize = 12;
const MAX_FRAMES: usize = 64;
/// The same when memory runs out, perhaps under the frames of a traced look at a runaway recursion.
const MAX_FRAMES_WHEN_EXHAUSTED: usize = 1 << 16;
/// How many parts of a catcher are compared with a ball before that is copied.
const MAX_COMPARED: usize = 32;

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
        let words = exhausted
            .then(|| self.with_tabling(|tabling, machine| tabling.relieve(machine)))
            .flatten();
        let fault =
            words.into_iter().fold(fault, |fault, words| Fault::Explained(fault.into(), words));
        let most_frames = if exhausted { MAX_FRAMES_WHEN_EXHAUSTED } else { MAX_FRAMES };
        let culprit = self.trace_back_through(place, most_frames);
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
        self.trace_back_through(place, MAX_FRAMES)
    }

    fn trace_back_through(&mut self, place: Option<Address>, most: usize) -> Option<Functor> {
        let execution = &self.execution;
        let inline = place.and_then(|place| self.codes.site(place + INSTRUCTION_BYTES));
        let framed = inline.is_some_and(|(_, site)| site.slots.is_some());
        let previous = |&frame: &usize| Some(execution.field(frame, PREVIOUS_FRAME));
        let frames = std::iter::successors(Some(execution.frame), previous)
            .take_while(|&frame| frame > BASE_FRAME);
        let continuations = (!framed).then_some(execution.continuation).into_iter();
        let continuations = continuations
            .chain(frames.take(most).map(|frame| execution.field(frame, FRAME_CONTINUATION)));
        let sites =
            inline.into_iter().chain(continuations.filter_map(|address| self.codes.site(address)));
        let callers = sites
            .filter(|(code, _)| self.database.key(code.predicate).0 != Atom::SYSTEM)
            .map(|(code, site)| {
                let is_unbound = |register: u8| {
                    self.heap.resolve(execution.registers[register as usize]).is_variable()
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
        match place.and_then(|place| self.codes.instruction(place)) {
            Some(Instruction::Service(Service::Builtin { .. })) => {
                Some(self.database.key(execution.predicate).1)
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
        self.send_flat(ball, exhausted);
    }

    /// Sends the ball that is being thrown further, if a short look shows that it does not match
    /// this catcher. So a large ball is not copied at each `catch/3` on its way.
    pub fn pass_ball(&mut self, catcher: Cell) {
        if let Some(ball) = self.execution.ball.take_if(|ball| clashes(&self.heap, catcher, ball)) {
            self.send_flat(ball, false);
        }
    }

    fn send_flat(&mut self, ball: Vec<Cell>, exhausted: bool) {
        let is_cleanup = |choice: usize| self.execution.stack[choice - COUNT] & CLEANUP != 0;
        let catches = |choice| self.catches(choice) && !(exhausted && self.is_traced_goal(choice));
        let catcher =
            self.execution.choices().find(|&choice| is_cleanup(choice) || catches(choice));
        if let Some(cleanup) = catcher.filter(|&choice| is_cleanup(choice)) {
            self.doom(cleanup);
        }
        let choice = catcher.unwrap_or(BASE_CHOICE);
        self.execution.set_choice(choice);
        self.undo(self.execution.field(choice, TRAIL));
        self.execution.frame = self.execution.field(choice, FRAME);
        self.bags.truncate(self.bags.partition_point(|bag| bag.choice < choice));
        self.with_tabling(|tabling, machine| tabling.unwind(machine, choice));
        if catcher.is_some() {
            self.execution.ball = Some(ball);
            self.execution.next = Stub::Fail.address();
        } else {
            self.execution.stop = Some(Stop::Uncaught(self.heap.unflatten(&ball)));
            self.execution.next = Stub::Exhausted.address();
        }
    }

    pub(super) fn is_traced_goal(&self, choice: usize) -> bool {
        let held = self.choice_registers(choice).get(1).and_then(|&term| self.heap.functor(term));
        held.is_some_and(|functor| functor.name() == Atom::TRACE_FRAME)
    }

    /// Whether this is the choice point of a `catch/3` whose goal has not exited.
    fn catches(&self, choice: usize) -> bool {
        self.execution.stack[choice - COUNT] & CATCH != 0
            && self.heap.resolve(self.choice_registers(choice)[0]).is_variable()
    }

    /// Going back to a clean-up handler undoes the exits made since, so the calls of `catch/3` that
    /// have exited between it and the real catcher are switched off first.
    fn doom(&mut self, mut choice: usize) {
        while self.execution.stack[choice - COUNT] & (DOOMED | BASE) == 0 && !self.catches(choice) {
            let flags = &mut self.execution.stack[choice - COUNT];
            *flags = *flags & !CATCH | DOOMED;
            choice = self.execution.field(choice, PREVIOUS_CHOICE);
        }
    }

    /// The ball that is being thrown, for the catcher that backtracking has reached.
    pub fn take_ball(&mut self) -> Option<Cell> {
        self.execution.ball.take().map(|ball| self.heap.unflatten(&ball))
    }
}

/// Whether the first few parts of a term and of a flat term have different keys somewhere.
fn clashes(heap: &Heap, term: Cell, flat: &[Cell]) -> bool {
    let mut pending = vec![(term, flat[0])];
    for _ in 0..MAX_COMPARED {
        let Some((term, other)) = pending.pop() else { break };
        let term = heap.resolve(term);
        if term.is_variable() || other.is_variable() {
            continue;
        } else if key(term, |address| heap[address]) != key(other, |address| flat[address]) {
            return true;
        }
        if term.is_compound() {
            let others = &flat[other.address() + usize::from(other.is(Tag::Structure))..];
            pending.extend(
                heap.arguments(term).iter().copied().zip(others.iter().copied()).take(MAX_COMPARED),
            );
        }
    }
    false
}
