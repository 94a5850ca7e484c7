//! Continuations as terms, for `shift/1` and `library/core/continuations.pl`.
//!
//! Unlike a table's continuation, this one shares its variables with the program, so it lies in
//! the heap. It is a list of a height and steps, from the innermost:
//!
//! ```text
//! '$rest'(Site, Slots)                    the rest of a clause, with its live slots
//! '$catch'(Steps, Catcher, Recovery)      steps that were inside a catch/3
//! '$reset'(Steps, Ball, Continuation)     steps that were inside another reset/3
//! ```
//!
//! The steps run one at a time, so a shift copies only the frames made since the last one. They
//! run above a fence that is no lower than the height, which is at least each of their cut barriers.
//!
//! A program can keep, copy or change the term. So a site is a number, whose code is never freed,
//! and running a frame is safe whatever its slots hold.

use crate::library_calls::LibraryCall;
use crate::machine::Machine;
use crate::machine::code_store::{Address, Stub};
use crate::machine::stack::*;
use crate::term::{Atom, Cell, Fallible, Fault};

/// The library's predicates whose goal cannot be left and entered again, with their public names.
const BARRIERS: &[(&str, &str)] = &[
    ("capture_output", "with_output_to/2"),
    ("timed_call", "call_with_time_limit/2"),
    ("within_limit", "call_with_inference_limit/3"),
];

/// The steps that have been found inside one `catch/3` or `reset/3`.
struct Steps {
    new: Vec<Cell>,
    /// The list of an earlier continuation's steps, which come after the new ones.
    shared: Cell,
    /// No cut barrier in them is higher than this.
    ceiling: usize,
    height: usize,
}

impl Steps {
    fn new(ceiling: usize) -> Steps {
        Steps { new: vec![], shared: Cell::NIL, ceiling, height: 0 }
    }

    fn unshare(&mut self, machine: &Machine) -> Fallible<()> {
        self.new.extend(machine.heap.elements(std::mem::replace(&mut self.shared, Cell::NIL))?);
        Ok(())
    }

    /// Any integer that could be a cut barrier is taken for one.
    fn note_barriers(&mut self, slots: &[Cell]) {
        let numbers = slots.iter().filter_map(|slot| usize::try_from(slot.as_small()?).ok());
        self.height =
            numbers.filter(|&number| number <= self.ceiling).fold(self.height, usize::max);
    }

    fn into_list(self, machine: &mut Machine) -> Fallible<Cell> {
        if self.new.is_empty() && self.shared == Cell::NIL {
            return Ok(Cell::NIL);
        }
        machine.room(2 * self.new.len())?;
        let front = [Cell::count(self.height)].into_iter().chain(self.new);
        Ok(machine.heap.list_with_tail(front, self.shared))
    }
}

/// What lies between a `shift/1` and its `reset/3`.
struct Captured {
    steps: Steps,
    /// The choice points of the `catch/3` calls and the fences among them, newest first.
    left: Vec<usize>,
    /// The frame of the `reset/3`, and its variable for the continuation.
    frame: usize,
    wanted: Cell,
    /// The newest choice point when it was called.
    entry: usize,
}

impl Machine {
    /// Leaves the nearest `reset/3` that takes the ball.
    pub fn shift(&mut self, ball: Cell) -> Fallible<bool> {
        let Captured { steps, left, frame, wanted, entry } = self.capture_steps(ball)?;
        let steps = steps.into_list(self)?;
        let continuation = self.structure("call_continuation", &[steps]);
        // The tracer's goals are left too, and so must not see later exceptions.
        let is_traced =
            |&it: &usize| self.execution.stack[it - COUNT] & CATCH != 0 && self.is_traced_goal(it);
        let inside = self.execution.choices().take_while(|&choice| choice > entry);
        for choice in inside.filter(is_traced).collect::<Vec<_>>() {
            self.unify(self.choice_registers(choice)[0], Cell::TRUE);
        }
        let mut fences = Vec::new();
        for choice in left {
            let flags = self.execution.stack[choice - COUNT];
            if choice == self.execution.choice && flags & (CATCH | FENCE) != CATCH | FENCE {
                self.execution.set_choice(self.execution.field(choice, PREVIOUS_CHOICE));
            } else if flags & CATCH != 0 {
                self.unify(self.choice_registers(choice)[0], Cell::TRUE);
            } else {
                fences.push(Cell::count(choice));
            }
        }
        self.execution.continuation = self.execution.field(frame, FRAME_CONTINUATION);
        self.execution.frame = self.execution.field(frame, PREVIOUS_FRAME);
        if !fences.is_empty() {
            let fences = self.heap.list(fences);
            self.enter_library(LibraryCall::OpenFences, &[fences]);
        }
        Ok(self.unify(wanted, continuation))
    }

    fn capture_steps(&mut self, ball: Cell) -> Fallible<Captured> {
        let refusal = |reason: &str| {
            Box::new(Fault::Explained(Fault::Existence("reset", ball).into(), reason.into()))
        };
        let mut frame = self.execution.frame;
        let mut address = self.execution.continuation;
        // The newest choice point that is not yet known to lie inside the frames that were passed.
        let mut newest = self.execution.choice;
        let mut steps = Steps::new(newest);
        let mut left = Vec::new();
        loop {
            let (name, slots) = self.frame_parts(frame, address).ok_or_else(|| match address {
                _ if frame == BASE_FRAME => refusal("None around it takes that term"),
                _ => refusal("shift/1 cannot leave a tabled goal, a woken goal or a clean-up"),
            })?;
            if let Some((_, public)) = BARRIERS.iter().find(|barrier| barrier.0 == name) {
                return Err(refusal(&format!("shift/1 cannot leave {public}")));
            }
            let mut around = None;
            match (name, &slots[..]) {
                ("delimited", &[reset])
                    if let &[own, wanted, entry] = self.heap.arguments(reset) =>
                {
                    if self.attempt(|machine, _| [machine.unify(own, ball); 2].into()) {
                        let entry = self.heap.resolve(entry).address();
                        if self.bags.last().is_some_and(|bag| bag.choice >= entry) {
                            return Err(refusal("shift/1 cannot leave findall/3 or its like"));
                        }
                        return Ok(Captured { steps, left, frame, wanted, entry });
                    }
                    around = Some(("$reset", own, wanted));
                }
                ("catching", _) => {
                    let is_own = |choice: usize| {
                        self.surrounds(choice, CATCH)
                            && slots.contains(&self.heap.resolve(self.choice_registers(choice)[0]))
                    };
                    if let Some(choice) = self.choices_from(newest).find(|&choice| is_own(choice))
                        && let &[_, _, catcher, recovery, ..] = self.choice_registers(choice)
                    {
                        left.push(choice);
                        newest = self.execution.field(choice, PREVIOUS_CHOICE);
                        around = Some(("$catch", catcher, recovery));
                    }
                }
                ("fenced_steps", &[fence]) => {
                    steps.note_barriers(&slots);
                    if let Some(choice) = self.find_fence(newest, fence) {
                        left.push(choice);
                        newest = self.execution.field(choice, PREVIOUS_CHOICE);
                    }
                }
                ("resume_steps", &[later]) => {
                    steps.unshare(self)?;
                    steps.shared = later;
                }
                // The handler stays with its choice point, and must not run a second time.
                ("cleaning", _) => {}
                _ => {
                    self.room(slots.len() + 4)?;
                    steps.unshare(self)?;
                    steps.note_barriers(&slots);
                    let site = Cell::count(self.codes.resumable.insert_full(address, ()).0);
                    let slots = self.heap.compound(Atom::MINUS, &slots);
                    steps.new.push(self.structure("$rest", &[site, slots]));
                }
            }
            if let Some((name, first, second)) = around {
                let inner = std::mem::replace(&mut steps, Steps::new(newest)).into_list(self)?;
                steps.new.push(self.structure(name, &[inner, first, second]));
            }
            address = self.execution.field(frame, FRAME_CONTINUATION);
            frame = self.execution.field(frame, PREVIOUS_FRAME);
        }
    }

    /// The name of a frame's predicate if that is the library's, and its live slots, resolved.
    fn frame_parts(&self, frame: usize, address: Address) -> Option<(&str, Vec<Cell>)> {
        let (code, site) = self.codes.site(address)?;
        let (module, functor) = self.database.key(code.predicate);
        let name = if module == Atom::SYSTEM { self.atoms.text(functor.name()) } else { "" };
        let slot = |slot| Cell::from_bits(self.execution.stack[frame - FRAME_WORDS - 1 - slot]);
        let slots = site.slots.as_ref()?.iter().map(|live| self.heap.resolve(slot(live)));
        Some((name, slots.collect()))
    }

    fn choices_from(&self, newest: usize) -> impl Iterator<Item = usize> {
        let previous = |&choice: &usize| Some(self.execution.field(choice, PREVIOUS_CHOICE));
        std::iter::successors(Some(newest), previous).take_while(|&choice| choice > BASE_CHOICE)
    }

    /// The choice point that [`Machine::push_own_fence`] made, if it is still there. One from before
    /// a table's fence is not looked for, since its frame is only a copy.
    fn find_fence(&self, newest: usize, fence: Cell) -> Option<usize> {
        let flags = |choice: usize| self.execution.stack[choice - COUNT];
        let fence = usize::try_from(fence.as_small()?).ok()?;
        let mut choices =
            self.choices_from(newest).take_while(|&it| flags(it) & (FENCE | RESTORED) != FENCE);
        choices.find(|&it| it <= fence).filter(|&it| it == fence && flags(it) & !FENCE == RESTORED)
    }

    /// Pushes a fence that ends no lower than `height`, and that backtracking only passes.
    pub fn push_own_fence(&mut self, height: usize) -> Fallible<usize> {
        let frame = self.execution.frame;
        let start = height.saturating_sub(CHOICE_WORDS).max(self.execution.top());
        self.reach(start.min(usize::MAX / 32))?;
        self.execution.frame = start;
        self.push_choice(0, Stub::TrustAndFail.address());
        let choice = self.execution.choice;
        self.execution.frame = frame;
        self.execution.stack[choice - FRAME] = frame as u64;
        self.execution.stack[choice - COUNT] = FENCE | RESTORED;
        Ok(choice)
    }

    /// Lets cuts pass such a fence, or removes it if it is the newest. Tells whether it remains.
    pub fn open_fence(&mut self, fence: Cell) -> bool {
        let Some(choice) = self.find_fence(self.execution.choice, fence) else { return false };
        self.execution.stack[choice - COUNT] &= !FENCE;
        let is_newest = choice == self.execution.choice;
        if is_newest {
            self.execution.set_choice(self.execution.field(choice, PREVIOUS_CHOICE));
        }
        !is_newest
    }

    pub fn close_fence(&mut self, fence: Cell) {
        if let Some(choice) = self.find_fence(self.execution.choice, fence) {
            self.execution.stack[choice - COUNT] |= FENCE;
        }
    }

    /// Makes the success of the running built-in go on with the rest of a clause.
    pub fn resume_frame(&mut self, site: Cell, slots: Cell) -> Fallible<()> {
        let damaged = Fault::Type("continuation", site);
        let number = site.as_small().and_then(|number| usize::try_from(number).ok());
        let address = number.and_then(|number| self.codes.resumable.get_index(number));
        let Some((&address, ())) = address else { return damaged.raise() };
        let (code, site) = self.codes.site(address).expect("a resumable site keeps its code");
        let live: Vec<usize> = site.slots.iter().flat_map(|slots| slots.iter()).collect();
        let values = self.heap.argument_addresses(slots);
        if live.len() != values.len() {
            return damaged.raise();
        }
        self.push_frame(0, code.frame_size(site), address)?;
        for (slot, value) in live.into_iter().zip(values) {
            self.set_slot(slot, self.heap.resolve(self.heap[value]));
        }
        Ok(())
    }
}
