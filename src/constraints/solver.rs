//! Propagators, and the queue that runs them until nothing changes.
//!
//! ```text
//! '$constraint'(State, Kind, Origin, Goal, Data, Argument...)
//! ```
//!
//! `Origin` is where the tracer saw it posted, and `Goal` how a global constraint was written.
//! The queue is threaded through `State`, and is empty whenever no built-in runs: what is left
//! when a slice ends goes to `'$fd_resume'/1` as a list, past a safe point.

use super::integer::{Extended, Integer};
use super::narrowing::shifted;
use super::variable::{DIFFERENCES, Event, MIN, Variable, WORD_BITS, number};
use crate::builtins::tracing::{narrowed, origin};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Fault, Functor, Map, Tag};
use smallvec::SmallVec;
use std::ops::Range;

/// A domain is empty, or else [`Solver::refuse`] has noted an error.
pub struct Failure;
pub type Step<Outcome = ()> = Result<Outcome, Failure>;

/// A list that is seldom long, so that posting a small constraint allocates nothing.
pub type Cells = SmallVec<[Cell; 32]>;

const STATE: usize = 1;
const KIND: usize = 2;
const ORIGIN: usize = 3;
pub const GOAL: usize = 4;
pub const DATA: usize = 5;
pub const ARGUMENTS: usize = 6;

const IDLE: Cell = Cell::small(-1);
pub const RETIRED: Cell = Cell::small(-2);
/// A queued propagator's state is the address of the next one, or this.
const LAST: usize = 0;
/// Added to the kind once the propagator's arithmetic is sure to fit machine words.
const IN_WORDS: i64 = 32;

/// Added to the kind of a propagator that runs only when no cheap one is waiting.
const COSTLY: i64 = 64;
/// A linear constraint with more arguments than this is costly.
const FEW_ARGUMENTS: usize = 13;

/// A link of [`DIFFERENCES`], with the fields of [`Difference`].
const DIFFERENCE: Functor = Functor::new(Atom::FD_UNEQUAL, 5);

/// How many domains are found to lose a value before any of them is changed.
const BATCH: usize = 8;

/// How many steps the solver takes between two safe points.
const SLICE: usize = 1 << 18;

/// The kinds from `Element` on are costly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Equal,
    AtMost,
    Unequal,
    IsValue,
    IsMember,
    Function,
    Order,
    Precedence,
    AllDifferent,
    Element,
    Tuples,
    AllDistinct,
    Cardinality,
    Circuit,
    Cumulative,
    Permutation,
}

const KINDS: [Kind; 16] = {
    use Kind::*;
    [
        Equal,
        AtMost,
        Unequal,
        IsValue,
        IsMember,
        Function,
        Order,
        Precedence,
        AllDifferent,
        Element,
        Tuples,
        AllDistinct,
        Cardinality,
        Circuit,
        Cumulative,
        Permutation,
    ]
};

/// How a propagator stands after it has run.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// The constraint holds whatever values its variables take.
    Entailed,
    /// Running again now would change nothing.
    Settled,
    /// It runs again if it has changed something.
    Open,
}

/// The address of a propagator's term, good until the running built-in returns.
#[derive(Clone, Copy)]
pub struct Propagator(pub usize);

/// One entry of a variable's [`DIFFERENCES`]: for each bit that is set, `other` is not this
/// variable plus `offset` plus the bit's number. So a queen has one entry for each other queen.
pub struct Difference {
    pub other: Variable,
    pub offset: i64,
    pub bits: u64,
    origin: Cell,
    pub next: Cell,
}

impl Difference {
    /// With one more offset, if the bits have room for it.
    fn with(self, offset: i64) -> Option<Difference> {
        let least = self.offset.min(offset);
        let bits = u128::from(self.bits) << (self.offset - least).min(WORD_BITS)
            | 1 << (offset - least).min(WORD_BITS);
        (bits >> WORD_BITS == 0).then_some(Difference { offset: least, bits: bits as u64, ..self })
    }

    pub fn offsets(&self) -> impl Iterator<Item = i64> + use<> {
        let Difference { offset, bits, .. } = *self;
        (0..WORD_BITS).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| offset + bit)
    }
}

/// The solver for the length of one built-in.
pub struct Solver<'machine> {
    pub machine: &'machine mut Machine,
    /// The first and the last propagator of the cheap queue, and of the costly one.
    queues: [(usize, usize); 2],
    /// The records of variables whose new values have yet to be passed on.
    pub fixed: Vec<Cell>,
    pub steps: usize,
    /// How many changes have woken others, and how many of them left a domain vast or infinite.
    pub changes: usize,
    pub vast_changes: usize,
    /// How often each such domain has shrunk.
    pub moves: Option<Map<Variable, usize>>,
    pub is_traced: bool,
    /// The origin of the constraint that is being posted or run.
    pub origin: Cell,
    fault: Option<Box<Fault>>,
}

/// Does the work of a built-in, and propagates its changes.
#[inline(always)]
pub fn solve<Made>(
    machine: &mut Machine,
    work: impl FnOnce(&mut Solver) -> Step<Made>,
) -> Fallible<bool> {
    let mut solver = Solver::new(machine);
    solver.fixed = std::mem::take(&mut solver.machine.scratch);
    solver.fixed.clear();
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
            fixed: Vec::new(),
            steps: 0,
            changes: 0,
            vast_changes: 0,
            moves: None,
            is_traced,
            fault: None,
        }
    }

    /// Whether the queue is empty: a slice can end before that.
    pub fn is_at_rest(&self) -> bool {
        self.queues.iter().all(|queue| queue.0 == LAST)
    }

    #[inline(always)]
    fn finish(&mut self, outcome: Step) -> Fallible<bool> {
        let holds = outcome.is_ok()
            && (self.is_at_rest() && self.fixed.is_empty() || self.propagate().is_ok());
        if self.is_traced && !holds && self.fault.is_none() {
            self.fault = narrowed(self.machine, Cell::NIL, String::new(), None, self.origin).err();
        }
        if holds && !self.is_at_rest() {
            self.postpone();
        }
        while let Some(propagator) = self.dequeue() {
            self.machine.heap.set(propagator.0 + STATE, IDLE);
        }
        std::mem::swap(&mut self.machine.scratch, &mut self.fixed);
        self.machine.work(self.steps);
        self.fault.take().map_or(Ok(holds), Err)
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
        self.machine.enter_library("$fd_resume", &[waiting]);
    }

    /// Ends the built-in with an error.
    #[cold]
    pub fn refuse<Outcome>(&mut self, fault: impl Into<Box<Fault>>) -> Step<Outcome> {
        self.fault = Some(fault.into());
        Err(Failure)
    }

    /// Like `?`, for an error of the rest of the engine.
    pub fn check<Outcome>(&mut self, outcome: Fallible<Outcome>) -> Step<Outcome> {
        outcome.or_else(|fault| self.refuse(fault))
    }

    /// Makes a propagator, which runs soon and then whenever one of its variables has the event.
    pub fn post(
        &mut self,
        kind: Kind,
        event: Event,
        [goal, data]: [Cell; 2],
        arguments: &[Cell],
    ) -> Step {
        let propagator = self.make(kind, false, [goal, data], arguments)?;
        for &argument in arguments {
            if let Ok(variable) = self.of_record(argument) {
                self.listen(propagator, variable, event);
            }
        }
        self.enqueue(propagator);
        Ok(())
    }

    /// A propagator that waits for nothing yet.
    #[inline(always)]
    pub fn make(
        &mut self,
        kind: Kind,
        fits_words: bool,
        [goal, data]: [Cell; 2],
        arguments: &[Cell],
    ) -> Step<Propagator> {
        let room = self.machine.room(3 * arguments.len());
        self.check(room)?;
        let is_costly = kind >= Kind::Element || arguments.len() > FEW_ARGUMENTS;
        let kind = kind as i64 + IN_WORDS * i64::from(fits_words) + COSTLY * i64::from(is_costly);
        let heap = &mut self.machine.heap;
        let term =
            heap.open_compound(Functor::new(Atom::CONSTRAINT, ARGUMENTS - 1 + arguments.len()));
        heap.extend([IDLE, Cell::small(kind), self.origin, goal, data]);
        heap.extend(arguments.iter().copied());
        Ok(Propagator(term.address()))
    }

    /// Makes the propagator wait for an event of the variable, unless that is fixed.
    #[inline(always)]
    pub fn listen(&mut self, propagator: Propagator, variable: Variable, event: Event) {
        let whole = self.fields(variable)[event as usize];
        if self.is_fixed(variable)
            || self.next_listed(whole).is_some_and(|it| it.0.0 == propagator.0)
        {
            return;
        }
        // A variable that lives long should not keep all that was ever said of it.
        let others = self.after_spent(whole);
        let list = self.machine.heap.pair(Cell::pointer(Tag::Structure, propagator.0), others);
        self.machine.assign(variable.0 + event as usize, list);
    }

    /// Posts `variable #\= other + offset`, for two variables that are not fixed.
    pub fn post_difference(&mut self, variable: Variable, other: Variable, offset: i64) {
        for (variable, other, offset) in [(variable, other, -offset), (other, variable, offset)] {
            let alone = Difference {
                other,
                offset,
                bits: 1,
                origin: self.origin,
                next: self.fields(variable)[DIFFERENCES],
            };
            let latest = self
                .difference(alone.next)
                .filter(|it| (it.other, it.origin) == (other, self.origin));
            let Difference { offset, bits, next, .. } =
                latest.and_then(|latest| latest.with(offset)).unwrap_or(alone);
            let parts =
                [other.record(), Cell::small(offset), Cell::small(bits as i64), self.origin, next];
            let link = self.machine.heap.compound(DIFFERENCE.name(), &parts);
            self.machine.assign(variable.0 + DIFFERENCES, link);
        }
    }

    #[inline(always)]
    pub fn difference(&self, link: Cell) -> Option<Difference> {
        link.is(Tag::Structure).then_some(())?;
        let cells = self.machine.heap.as_slice().get(link.address()..link.address() + 6)?;
        let &[header, other, offset, bits, origin, next] = cells.first_chunk()?;
        (header == DIFFERENCE.0).then_some(())?;
        Some(Difference {
            other: self.of_record(other).ok()?,
            offset: number(offset),
            bits: number(bits) as u64,
            origin,
            next,
        })
    }

    #[inline(always)]
    pub fn of_term(&self, term: Cell) -> Option<Propagator> {
        let header = term.is(Tag::Structure).then(|| self.machine.heap[term.address()])?;
        // Headers of one name are ordered by arity.
        let headers = Functor::new(Atom::CONSTRAINT, ARGUMENTS - 1).0
            ..=Functor::new(Atom::CONSTRAINT, Functor::MAX_ARITY).0;
        headers.contains(&header).then_some(Propagator(term.address()))
    }

    /// The first propagator of one of a record's lists, and the rest of the list.
    #[inline(always)]
    pub fn next_listed(&self, list: Cell) -> Option<(Propagator, Cell)> {
        list.is(Tag::List).then_some(())?;
        let cells = self.machine.heap.as_slice().get(list.address()..list.address() + 2)?;
        let &[first, rest] = cells.first_chunk()?;
        Some((self.of_term(first)?, rest))
    }

    /// No list is this long, unless a program has tied it into a loop.
    #[inline(always)]
    pub fn longest_list(&self) -> Range<usize> {
        0..self.machine.heap.top()
    }

    #[inline(always)]
    pub fn part(&self, propagator: Propagator, field: usize) -> Cell {
        self.machine.heap[propagator.0 + field]
    }

    #[inline(always)]
    pub fn kind(&self, propagator: Propagator) -> Kind {
        let index = number(self.part(propagator, KIND)) as usize % IN_WORDS as usize;
        KINDS[index.min(KINDS.len() - 1)]
    }

    /// The addresses of the arguments.
    #[inline(always)]
    pub fn arguments(&self, propagator: Propagator) -> Range<usize> {
        propagator.0 + ARGUMENTS..propagator.0 + 1 + Functor(self.part(propagator, 0)).arity()
    }

    /// The arguments that are variables.
    pub fn variables(&self, propagator: Propagator) -> impl Iterator<Item = Variable> {
        self.arguments(propagator)
            .filter_map(|address| self.of_record(self.machine.heap[address]).ok())
    }

    /// The arguments of a propagator that has just this many variables.
    #[inline(always)]
    pub fn operands<const COUNT: usize>(&self, propagator: Propagator) -> Step<[Variable; COUNT]> {
        let cells = &self.machine.heap.as_slice()[self.arguments(propagator)];
        let mut variables = [Variable(0); COUNT];
        for (variable, &cell) in
            variables.iter_mut().zip(cells.first_chunk::<COUNT>().ok_or(Failure)?)
        {
            *variable = self.of_record(cell)?;
        }
        Ok(variables)
    }

    pub fn is_retired(&self, propagator: Propagator) -> bool {
        self.part(propagator, STATE) == RETIRED
    }

    /// Whether it will never have anything more to do.
    #[inline(always)]
    pub fn is_spent(&self, propagator: Propagator) -> bool {
        self.is_retired(propagator)
            || self.kind(propagator) == Kind::Precedence && self.is_fulfilled(propagator)
    }

    pub fn is_idle(&self, propagator: Propagator) -> bool {
        self.part(propagator, STATE) == IDLE
    }

    /// It must not be in the queue.
    #[inline(always)]
    pub fn retire(&mut self, propagator: Propagator) {
        self.machine.assign_all(propagator.0 + STATE, [RETIRED]);
    }

    /// A list from its first propagator that is not spent.
    #[inline(always)]
    fn after_spent(&self, mut list: Cell) -> Cell {
        for _ in self.longest_list() {
            match self.next_listed(list) {
                Some((first, rest)) if self.is_spent(first) => list = rest,
                _ => break,
            }
        }
        list
    }

    /// Takes the spent propagators off the front of a list that is about to be walked often.
    #[inline(always)]
    pub fn drop_spent(&mut self, variable: Variable, event: Event) {
        let whole = self.fields(variable)[event as usize];
        let list = self.after_spent(whole);
        if list != whole {
            self.machine.assign(variable.0 + event as usize, list);
        }
    }

    pub fn wake(&mut self, variable: Variable, event: Event) {
        self.enqueue_listed(self.fields(variable)[event as usize]);
    }

    #[inline(always)]
    pub fn enqueue_listed(&mut self, mut list: Cell) {
        let mut patience = self.longest_list().end;
        while let Some(term) = self.next_idle(&mut list, &mut patience) {
            let Some(propagator) = self.of_term(term) else { break };
            self.enqueue(propagator);
        }
    }

    /// Most of a list is retired or queued, so only the rest has its shape checked.
    #[inline(always)]
    fn next_idle(&self, list: &mut Cell, patience: &mut usize) -> Option<Cell> {
        let cells = self.machine.heap.as_slice();
        loop {
            list.is(Tag::List).then_some(())?;
            *patience = patience.checked_sub(1)?;
            let &[first, rest] = cells.get(list.address()..list.address() + 2)? else {
                return None;
            };
            *list = rest;
            if *cells.get(first.address().wrapping_add(STATE))? == IDLE {
                return Some(first);
            }
        }
    }

    #[inline(always)]
    pub fn enqueue(&mut self, propagator: Propagator) {
        if self.part(propagator, STATE) != IDLE {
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
        let (first, _) = self.queues.iter_mut().find(|queue| queue.0 != LAST)?;
        let next = self.machine.heap[*first + STATE].address();
        Some(Propagator(std::mem::replace(first, next)))
    }

    /// Runs until the queue is empty or the slice is over.
    #[inline(never)]
    pub fn propagate(&mut self) -> Step {
        loop {
            while let Some(record) = self.fixed.pop() {
                self.pass_value(Variable(record.address()))?;
            }
            // A new slice forgets `moves`, so it may begin only after some other domain has shrunk.
            if self.steps > SLICE && self.changes > self.vast_changes {
                return Ok(());
            }
            let Some(propagator) = self.dequeue() else { return Ok(()) };
            let changes = self.changes;
            self.origin = self.part(propagator, ORIGIN);
            self.steps += 4 + self.arguments(propagator).len();
            let verdict = if self.runs_in_words(propagator) {
                self.run_in_words(propagator)
            } else {
                self.run_wide(propagator)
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
                    (self.steps, self.changes) = (self.steps + SLICE, self.changes + 1);
                }
                Err(failure) => return Err(failure),
            }
        }
    }

    /// Takes a variable's new value from all that must differ from it, and wakes those who wait.
    #[inline(always)]
    fn pass_value(&mut self, variable: Variable) -> Step {
        match self.fields(variable)[MIN].as_small() {
            Some(value) => self.pass(variable, value),
            None => self.pass(variable, self.bounds::<Extended>(variable).0),
        }
    }

    #[inline(never)]
    fn pass<Value: Integer>(&mut self, variable: Variable, value: Value) -> Step {
        let mut link = self.fields(variable)[DIFFERENCES];
        if let Some(value) = value.small().filter(|_| link != Cell::NIL && !self.is_traced) {
            link = self.pass_to_words(link, value)?;
        }
        for _ in self.longest_list() {
            let Some(difference) = self.difference(link) else { break };
            (self.origin, link) = (difference.origin, difference.next);
            self.steps += 1;
            match value.small() {
                Some(value) => {
                    self.remove_bits(difference.other, value + difference.offset, difference.bits)?
                }
                None => difference
                    .offsets()
                    .try_for_each(|offset| self.remove(difference.other, &value.offset(offset)))?,
            }
        }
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

    /// Follows differences as far as they lead to domains of one word, and returns the next link.
    /// No processor can guess which of those lose a value, so a batch is found without a branch.
    #[inline(always)]
    fn pass_to_words(&mut self, mut link: Cell, value: i64) -> Step<Cell> {
        let (mut batch, mut links) = ([(Variable(0), 0); BATCH], self.longest_list());
        loop {
            let mut count = 0;
            while count < BATCH
                && let Some(Difference { other, offset, bits, next, .. }) = self.difference(link)
                && let Some((base, word)) = self.word(other)
                && links.next().is_some()
            {
                let doomed = word & shifted(bits, (value + offset).wrapping_sub(base));
                batch[count] = (other, doomed);
                (count, link) = (count + usize::from(doomed != 0), next);
            }
            for &(other, doomed) in &batch[..count] {
                if let Some((_, word)) = self.word(other).filter(|it| it.1 & doomed != 0) {
                    self.shrink_word(other, word & !doomed)?;
                }
            }
            if count < BATCH {
                self.steps += links.start;
                return Ok(link);
            }
        }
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

    #[inline(always)]
    fn run_in_words(&mut self, propagator: Propagator) -> Step<Verdict> {
        let kind = self.kind(propagator);
        let verdict = match kind {
            Kind::Equal if !self.is_traced => self.short_equation(propagator),
            Kind::AtMost if !self.is_traced => None,
            _ => return self.run::<i64>(propagator),
        };
        verdict.unwrap_or_else(|| self.small_sum(propagator, kind))
    }

    #[inline(never)]
    fn run_wide(&mut self, propagator: Propagator) -> Step<Verdict> {
        match self.kind(propagator) {
            Kind::Function => self.wide_function(propagator),
            _ => self.run::<Extended>(propagator),
        }
    }

    #[inline(always)]
    fn run<Value: Integer>(&mut self, propagator: Propagator) -> Step<Verdict> {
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
            Kind::Permutation => self.permutation(propagator),
        }
    }
}
