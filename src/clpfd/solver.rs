//! The queue that runs propagators until nothing changes.
//!
//! The queue is threaded through their states, and is empty whenever no built-in runs: what is left
//! when a slice ends goes to `'$fd_resume'/1` as a list, past a safe point.

use super::integer::{Extended, Integer};
use super::layout::{
    COSTLY, Event, IDLE, IN_WORDS, KIND, Kind, MIN, NEXT_FIXED, ORIGIN, Propagator, STATE,
    Variable, Verdict, number,
};
use crate::debug::traced::{narrowed, origin};
use crate::library_calls::LibraryCall;
use crate::machine::Machine;
use crate::term::{Cell, Fallible, Fault, Tag};
use smallvec::SmallVec;

/// A domain is empty, or else [`Solver::refuse`] has noted an error.
pub struct Failure;
pub type Propagation<Outcome = ()> = Result<Outcome, Failure>;

/// A list that is seldom long, so that posting a small constraint allocates nothing.
pub type Cells = SmallVec<[Cell; 32]>;

/// A queued propagator's state is the address of the next one, or this.
const LAST: usize = 0;
/// How many steps the solver takes between two safe points.
const SLICE: usize = 1 << 18;

/// The solver for the length of one built-in.
pub struct Solver<'machine> {
    pub machine: &'machine mut Machine,
    /// The first and the last propagator of the cheap queue, and of the costly one.
    queues: [(usize, usize); 2],
    /// The latest variable whose new value has yet to be passed on.
    fixed: usize,
    pub steps: usize,
    /// How many changes have woken others, and how many of them left a domain vast or infinite.
    pub changes: usize,
    pub vast_changes: usize,
    pub is_traced: bool,
    /// The origin of the constraint that is being posted or run.
    pub origin: Cell,
    fault: Option<Box<Fault>>,
}

/// Does the work of a built-in, and propagates its changes.
#[inline(always)]
pub fn solve<Made>(
    machine: &mut Machine,
    work: impl FnOnce(&mut Solver) -> Propagation<Made>,
) -> Fallible<bool> {
    let mut solver = Solver::new(machine);
    let outcome = work(&mut solver).map(drop);
    solver.finish(outcome)
}

impl<'machine> Solver<'machine> {
    #[inline(always)]
    pub fn new(machine: &'machine mut Machine) -> Self {
        let is_traced = machine.flags.tracing && machine.tracing.wants_steps();
        Solver {
            origin: if machine.flags.tracing { origin(machine) } else { Cell::NIL },
            machine,
            queues: [(LAST, LAST); 2],
            fixed: LAST,
            steps: 0,
            changes: 0,
            vast_changes: 0,
            is_traced,
            fault: None,
        }
    }

    /// Whether the queue is empty: a slice can end before that.
    pub fn is_at_rest(&self) -> bool {
        self.queues[0].0 | self.queues[1].0 | self.fixed == LAST
    }

    #[inline(always)]
    fn finish(&mut self, outcome: Propagation) -> Fallible<bool> {
        let holds = outcome.and_then(|()| self.settle()).is_ok();
        if self.is_traced && !holds && self.fault.is_none() {
            self.fault = narrowed(self.machine, Cell::NIL, String::new(), None, self.origin).err();
        }
        if holds && !self.is_at_rest() {
            self.postpone();
        }
        self.abandon();
        self.machine.work(self.steps);
        self.fault.take().map_or(Ok(holds), Err)
    }

    #[inline(always)]
    fn abandon(&mut self) {
        if self.is_at_rest() {
            return;
        }
        while let Some(propagator) = self.dequeue() {
            self.machine.heap.set(propagator.0 + STATE, IDLE);
        }
        self.fixed = LAST;
    }

    /// Has the variable's new value passed on before any propagator runs.
    #[inline(always)]
    pub fn note_fixed(&mut self, variable: Variable) {
        self.machine.heap.set(variable.0 + NEXT_FIXED, Cell::count(self.fixed));
        self.fixed = variable.0;
    }

    /// Empties the queue, to go on with it after a safe point.
    #[cold]
    fn postpone(&mut self) {
        let mut waiting = Vec::new();
        while let Some(propagator) = self.dequeue() {
            self.machine.heap.set(propagator.0 + STATE, IDLE);
            waiting.push(Cell::pointer(Tag::Structure, propagator.0));
        }
        let waiting = self.machine.heap.list(waiting);
        self.machine.work(SLICE);
        self.machine.enter_library(LibraryCall::ResumePropagation, &[waiting]);
    }

    /// Ends the built-in with an error.
    #[cold]
    pub fn refuse<Outcome>(&mut self, fault: impl Into<Box<Fault>>) -> Propagation<Outcome> {
        self.fault = Some(fault.into());
        Err(Failure)
    }

    /// Like `?`, for an error of the rest of the engine.
    pub fn check<Outcome>(&mut self, outcome: Fallible<Outcome>) -> Propagation<Outcome> {
        outcome.or_else(|fault| self.refuse(fault))
    }

    #[inline(always)]
    pub fn is_awaited(&self, variable: Variable, event: Event) -> bool {
        self.fields(variable)[event as usize].is(Tag::List)
    }

    #[inline(always)]
    pub fn wake(&mut self, variable: Variable, event: Event) {
        let mut list = self.fields(variable)[event as usize];
        if list.is(Tag::List) {
            for _ in self.longest_list() {
                let Some((propagator, rest)) = self.next_listed(list) else { break };
                self.enqueue(propagator);
                list = rest;
            }
        }
    }

    #[inline(always)]
    pub fn enqueue(&mut self, propagator: Propagator) {
        if !self.is_idle(propagator) {
            return;
        }
        self.machine.heap.set(propagator.0 + STATE, Cell::count(LAST));
        let is_costly = number(self.part(propagator, KIND)) & COSTLY != 0;
        let (first, last) = &mut self.queues[usize::from(is_costly)];
        match *first {
            LAST => *first = propagator.0,
            _ => self.machine.heap.set(*last + STATE, Cell::count(propagator.0)),
        }
        *last = propagator.0;
    }

    /// The propagator still counts as queued, so that its own changes do not wake it.
    #[inline(always)]
    fn dequeue(&mut self) -> Option<Propagator> {
        let queue = usize::from(self.queues[0].0 == LAST);
        let first = Some(self.queues[queue].0).filter(|&first| first != LAST).map(Propagator)?;
        self.queues[queue].0 = self.part(first, STATE).address();
        Some(first)
    }

    /// Runs until the queue is empty or the slice is over.
    #[inline(always)]
    pub fn settle(&mut self) -> Propagation {
        if self.is_at_rest() { Ok(()) } else { self.propagate() }
    }

    #[inline(never)]
    fn propagate(&mut self) -> Propagation {
        loop {
            while self.fixed != LAST {
                let variable = Variable(self.fixed);
                // Taking the link away ends a loop that a damaged domain, fixed twice, has made.
                let [next] =
                    self.machine.heap.replace(variable.0 + NEXT_FIXED, [Cell::count(LAST)]);
                self.fixed = next.address();
                self.pass_value(variable)?;
            }
            // A new slice forgets `vast_changes`, so it may begin only after another domain has shrunk.
            if self.steps > SLICE && self.changes > self.vast_changes {
                return Ok(());
            }
            let Some(propagator) = self.dequeue() else { return Ok(()) };
            let changes = self.changes;
            let verdict = match number(self.part(propagator, KIND)) - IN_WORDS {
                kind if kind == Kind::Precedence as i64 && !self.is_traced => {
                    self.steps += 8;
                    self.precedence::<i64>(propagator)
                }
                kind if kind == Kind::Equal as i64
                    && !self.is_traced
                    && let Some(verdict) = self.short_equation(propagator) =>
                {
                    self.steps += 8;
                    verdict
                }
                _ => self.run_any(propagator),
            };
            self.machine.heap.set(propagator.0 + STATE, IDLE);
            match verdict {
                Ok(Verdict::Entailed) => self.retire(propagator),
                Ok(Verdict::Open) if self.changes != changes => self.enqueue(propagator),
                Ok(_) => {}
                // A limit stopped a long computation, which starts again after the safe point.
                Err(_)
                    if self
                        .fault
                        .take_if(|fault| matches!(**fault, Fault::Interrupted(_)))
                        .is_some() =>
                {
                    self.enqueue(propagator);
                    self.steps += SLICE;
                    self.changes += 1;
                }
                Err(failure) => return Err(failure),
            }
        }
    }

    /// Takes a variable's new value from all that must differ from it, and wakes those who wait.
    #[inline(always)]
    fn pass_value(&mut self, variable: Variable) -> Propagation {
        match self.fields(variable)[MIN].as_small() {
            Some(value) => self.pass(variable, value),
            None => self.pass(variable, self.bounds::<Extended>(variable).0),
        }
    }

    #[inline(never)]
    fn pass<Value: Integer>(&mut self, variable: Variable, value: Value) -> Propagation {
        self.pass_to_differences(variable, &value)?;
        let mut list = self.fields(variable)[Event::Value as usize];
        for _ in self.longest_list() {
            let Some((propagator, rest)) = self.next_listed(list) else { break };
            list = rest;
            if self.kind(propagator) != Kind::AllDifferent {
                self.enqueue(propagator);
            } else if !self.is_retired(propagator) {
                self.origin = self.part(propagator, ORIGIN);
                self.remove_from_others(propagator, variable, &value)?;
            }
        }
        Ok(())
    }

    /// Domains only shrink, so once true this stays true until backtracking.
    #[inline(always)]
    fn runs_in_words(&mut self, propagator: Propagator) -> bool {
        let kind = number(self.part(propagator, KIND));
        kind & IN_WORDS != 0
            || self.fits_words(propagator) && {
                self.machine.assign(propagator.0 + KIND, Cell::small(kind | IN_WORDS));
                true
            }
    }

    #[inline(never)]
    fn fits_words(&self, propagator: Propagator) -> bool {
        match self.kind(propagator) {
            Kind::Equal | Kind::AtMost | Kind::Unequal => self.sum_fits_words(propagator).is_some(),
            Kind::Function => self.function_fits_words(propagator),
            Kind::Precedence => {
                self.variables(propagator).all(|it| self.small_bounds(it).is_some())
            }
            _ => self.variables(propagator).all(|variable| self.has_at_most_bits(variable, 30)),
        }
    }

    pub fn has_at_most_bits(&self, variable: Variable, bits: usize) -> bool {
        self.small_bounds(variable).is_some_and(|(min, max)| min.bits().max(max.bits()) <= bits)
    }

    #[inline(never)]
    fn run_any(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        self.origin = self.part(propagator, ORIGIN);
        self.steps += 4 + self.arguments(propagator).len();
        if !self.runs_in_words(propagator) {
            return self.run_wide(propagator);
        }
        match self.kind(propagator) {
            kind @ (Kind::Equal | Kind::AtMost) if !self.is_traced => {
                self.small_sum(propagator, kind)
            }
            _ => self.run::<i64>(propagator),
        }
    }

    #[inline(never)]
    fn run_wide(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        match self.kind(propagator) {
            Kind::Function => self.wide_function(propagator),
            _ => self.run::<Extended>(propagator),
        }
    }

    #[inline(always)]
    fn run<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        match self.kind(propagator) {
            kind @ (Kind::Equal | Kind::AtMost | Kind::Unequal) => {
                self.linear::<Value>(propagator, kind)
            }
            Kind::IsValue => self.is_value::<Value>(propagator),
            Kind::IsMember => self.is_member::<Value>(propagator),
            Kind::Function => self.function::<Value>(propagator),
            Kind::Order => self.order::<Value>(propagator),
            Kind::Precedence => self.precedence::<Value>(propagator),
            Kind::AllDifferent => self.all_different::<Value>(propagator),
            Kind::Element => self.element::<Value>(propagator),
            Kind::Tuples => self.tuples::<Value>(propagator),
            Kind::AllDistinct => self.all_distinct::<Value>(propagator),
            Kind::Cardinality => self.cardinality::<Value>(propagator),
            Kind::Circuit => self.circuit::<Value>(propagator),
            Kind::Cumulative => self.cumulative::<Value>(propagator),
        }
    }
}
