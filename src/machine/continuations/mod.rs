//! Delimited continuations, and the choice points that a [`TablingHooks`](super::TablingHooks) owns.
//!
//! A delimiter is a frame of the machine's own, with a term in `y[0]`. The frames above one can be
//! copied out, and pushed again later, any number of times.
//!
//! A frame may hold a cut barrier: the position in the stack back to which a cut in its clause
//! removes choice points. In a copy that position is out of date. So the copy is pushed at least as
//! high in the stack as the original stood, on top of a fence, which is a choice point that no cut
//! removes. A cut in the copy then removes only the choice points made since the copy was pushed.
//!
//! This file serves tabling, and keeps its copies outside the heap. `shifting.rs` serves `reset/3`
//! and `shift/1`, whose continuations are heap terms.

mod shifting;
mod surroundings;

use super::Machine;
use super::code_store::{Address, Stub};
use super::stack::*;
use crate::compile::PredicateId;
use crate::term::{Atom, Attributes, Cell, Fallible};
use surroundings::Surroundings;

/// What was left to do between a call and the nearest delimiter.
pub struct Continuation {
    frames: Frames,
    /// If there are any, the term kept with the frames also holds the `x[0]` of each.
    surroundings: Option<Box<Surroundings>>,
}

/// The frames above a delimiter, in one allocation.
///
/// First comes a flat term, whose arguments are the live slots, the delimiter's term and the term
/// kept with it. Then, for each frame from the innermost: the numbers of its live slots, how many
/// they are, its size and where its clause goes on. It is read from the end.
struct Frames {
    cells: Box<[Cell]>,
    /// Where the flat term ends.
    term: usize,
    /// The top of the stack when it was copied.
    height: usize,
}

/// Why the rest of a computation cannot be put off.
pub enum Obstacle {
    /// Failing now would be taken to mean that there are no more answers, as under `\+`.
    Negation,
    /// It is part of a woken goal or of a clean-up handler, or has no delimiter.
    Interruption,
    /// One of its callers keeps state that a copy would not share.
    State,
    /// It is under a limit that lies within another, which will be gone when the copy runs.
    NestedLimit,
}

impl Continuation {
    fn all_frames(&self) -> impl Iterator<Item = &Frames> {
        let saved = self.surroundings.iter().flat_map(|it| &it.choices);
        saved.map(|choice| &choice.frames).chain([&self.frames])
    }

    pub fn bytes(&self) -> usize {
        self.all_frames().map(|it| 2 * size_of::<Continuation>() + size_of_val(&*it.cells)).sum()
    }

    /// The flat terms that it holds.
    pub fn blocks(&self) -> impl Iterator<Item = &[Cell]> {
        self.all_frames().map(Frames::term)
    }

    /// The code that it needs.
    pub fn addresses(&self) -> impl Iterator<Item = Address> {
        let saved = self.surroundings.iter().flat_map(|it| &it.choices);
        let returns = self.all_frames().flat_map(Frames::each).map(|frame| frame.0);
        returns.chain(saved.map(|choice| choice.alternative))
    }
}

impl Frames {
    fn term(&self) -> &[Cell] {
        &self.cells[..self.term]
    }

    /// Each frame's address, size and live slots, from the outermost.
    fn each(&self) -> impl Iterator<Item = (Address, usize, &[Cell])> {
        let mut rest = &self.cells[self.term..];
        std::iter::from_fn(move || {
            let (before, [count, size, address]) = rest.split_last_chunk()?;
            let live;
            (rest, live) = before.split_at(before.len() - count.address());
            Some((address.address(), size.address(), live))
        })
    }
}

impl Machine {
    /// Pushes a choice point that keeps a term. Backtracking to it calls `TablingHooks::retry`.
    pub fn push_retry(&mut self, term: Cell) -> Fallible<usize> {
        self.stack_room()?;
        let first = std::mem::replace(&mut self.execution.registers[0], term);
        self.push_choice(1, Stub::Retry.address());
        self.execution.registers[0] = first;
        Ok(self.execution.choice)
    }

    /// Likewise, but only [`Machine::pop_retry`] or an exception removes it.
    pub fn push_fence(&mut self, term: Cell) -> Fallible<usize> {
        let choice = self.push_retry(term)?;
        self.execution.stack[choice - COUNT] |= FENCE;
        Ok(choice)
    }

    /// Removes the choice point that `TablingHooks::retry` was called for.
    pub fn pop_retry(&mut self) {
        self.execution.set_choice(self.execution.field(self.execution.choice, PREVIOUS_CHOICE));
    }

    /// Makes room for a frame or a choice point that starts here.
    fn reach(&mut self, start: usize) -> Fallible<()> {
        let missing = (start + 2 * STACK_MARGIN).saturating_sub(self.execution.stack.len());
        if missing > 0 {
            self.grow_stack(missing.max(start.min(1 << 14)))?;
        }
        Ok(())
    }

    /// Pushes a frame at `start` or above.
    fn push_frame(&mut self, start: usize, size: usize, address: Address) -> Fallible<()> {
        let start = start.max(self.execution.top());
        self.reach(start)?;
        let execution = &mut self.execution;
        let end = start + size + FRAME_WORDS;
        execution.stack[end - PREVIOUS_FRAME] = execution.frame as u64;
        execution.stack[end - FRAME_CONTINUATION] = execution.continuation as u64;
        execution.frame = end;
        execution.continuation = address;
        Ok(())
    }

    fn set_slot(&mut self, slot: usize, term: Cell) {
        self.execution.stack[self.execution.frame - FRAME_WORDS - 1 - slot] = term.bits();
    }

    /// Makes the success of what runs next call `TablingHooks::delimit` with this term.
    pub fn push_delimiter(&mut self, term: Cell) -> Fallible<()> {
        self.push_frame(0, 1, Stub::Delimit.address()).map(|()| self.set_slot(0, term))
    }

    /// The term of the delimiter that has just been reached.
    pub(super) fn delimiter_term(&self) -> Cell {
        Cell::from_bits(self.execution.stack[self.execution.frame - FRAME_WORDS - 1])
    }

    /// The predicates whose clauses are to go on between this call and the nearest delimiter.
    pub fn delimited_callers(&self) -> impl Iterator<Item = PredicateId> {
        let execution = &self.execution;
        let mut frame = execution.frame;
        let mut address = execution.continuation;
        std::iter::from_fn(move || {
            let (code, _) = self.codes.site(address)?;
            address = execution.field(frame, FRAME_CONTINUATION);
            frame = execution.field(frame, PREVIOUS_FRAME);
            Some(code.predicate)
        })
    }

    /// Copies what is to follow the predicate just called, together with `kept`. The copy will run
    /// above the choice point `floor`.
    #[inline(always)]
    pub fn capture(
        &mut self,
        kept: Cell,
        floor: usize,
        is_stateful: impl Fn(&Machine, PredicateId) -> bool,
    ) -> Result<Continuation, Obstacle> {
        let execution = &self.execution;
        let mut surrounding = Vec::new();
        let mut choice = execution.choice;
        while !matches!(execution.stack[choice - COUNT] & (FENCE | RESTORED | BASE), FENCE | BASE) {
            if self.codes.is_denial(execution.field(choice, ALTERNATIVE)) {
                return Err(Obstacle::Negation);
            } else if self.surrounds(choice, CATCH | LIMIT) {
                surrounding.push(choice);
            }
            choice = execution.field(choice, PREVIOUS_CHOICE);
        }
        if self.bags.last().is_some_and(|bag| bag.choice >= choice) {
            return Err(Obstacle::Negation);
        }
        let frame = execution.frame;
        let address = execution.continuation;
        if surrounding.is_empty() {
            let frames = self.copy_frames(frame, address, kept, is_stateful)?;
            return Ok(Continuation { frames, surroundings: None });
        }
        let is_limit = |choice: &usize| self.surrounds(*choice, LIMIT);
        let above_floor = || execution.choices().take_while(|&choice| choice > floor);
        if surrounding.iter().any(is_limit) && above_floor().filter(is_limit).count() > 1 {
            return Err(Obstacle::NestedLimit);
        }
        let exits = surrounding.iter().rev().map(|&choice| self.choice_registers(choice)[0]);
        let parts: Vec<Cell> = [kept].into_iter().chain(exits).collect();
        let kept = self.heap.compound(Atom::MINUS, &parts);
        let frames = self.copy_frames(frame, address, kept, is_stateful)?;
        let surroundings = self.copy_surroundings(&surrounding).ok_or(Obstacle::Interruption)?;
        Ok(Continuation { frames, surroundings: Some(Box::new(surroundings)) })
    }

    /// Copies the frames from this one, whose clause goes on at `address`, to the nearest delimiter.
    fn copy_frames(
        &mut self,
        mut frame: usize,
        mut address: Address,
        kept: Cell,
        is_stateful: impl Fn(&Machine, PredicateId) -> bool,
    ) -> Result<Frames, Obstacle> {
        let execution = &self.execution;
        let mut frames = Vec::with_capacity(16);
        let mut terms = std::mem::take(&mut self.scratch);
        terms.clear();
        let slot = |frame: usize, slot: usize| {
            Cell::from_bits(execution.stack[frame - FRAME_WORDS - 1 - slot])
        };
        while address != Stub::Delimit.address() {
            let (code, site) = self.codes.site(address).ok_or(Obstacle::Interruption)?;
            if is_stateful(self, code.predicate) {
                return Err(Obstacle::State);
            }
            let before = terms.len();
            for live in site.slots.iter().flat_map(|slots| slots.iter()) {
                terms.push(slot(frame, live));
                frames.push(Cell::count(live));
            }
            frames.extend([terms.len() - before, code.frame_size(site), address].map(Cell::count));
            address = execution.field(frame, FRAME_CONTINUATION);
            frame = execution.field(frame, PREVIOUS_FRAME);
        }
        terms.extend([slot(frame, 0), kept]);
        let top = self.heap.top();
        let height = execution.top();
        let whole = self.heap.compound(Atom::MINUS, &terms);
        self.scratch = terms;
        self.scratch.clear();
        self.flattener.append(&mut self.heap, whole, Attributes::Keep, &mut self.scratch);
        self.heap.release(top);
        Ok(Frames {
            cells: [&self.scratch[..], &frames].concat().into(),
            term: self.scratch.len(),
            height,
        })
    }

    /// Pushes a copy of the continuation, and a fence with a term for [`Machine::rerun`], which it
    /// returns. Each time that `TablingHooks::retry` then succeeds, the continuation runs.
    pub fn reinstate(&mut self, continuation: &Continuation) -> Fallible<Cell> {
        let kept = self.push_frames(&continuation.frames)?;
        self.push_fence(kept).map(|_| kept)
    }

    /// Prepares one run of a reinstated continuation, and returns the term that was kept with it.
    #[inline(always)]
    pub fn rerun(&mut self, continuation: &Continuation, term: Cell) -> Fallible<Cell> {
        let Some(surroundings) = &continuation.surroundings else { return Ok(term) };
        let parts = self.heap.arguments(term).to_vec();
        self.restore_surroundings(surroundings, &parts[1..]).map(|()| parts[0])
    }

    /// Pushes a delimiter and the frames, and returns the term that was kept with them.
    fn push_frames(&mut self, frames: &Frames) -> Fallible<Cell> {
        self.room(frames.cells.len())?;
        let whole = self.heap.unflatten(frames.term());
        let mut next = self.heap.argument_addresses(whole).end - 2;
        let kept = self.heap[next + 1];
        self.push_frame(frames.height, 1, Stub::Delimit.address())?;
        self.set_slot(0, self.heap[next]);
        for (address, size, live) in frames.each() {
            self.push_frame(0, size, address)?;
            for slot in live.iter().rev() {
                next -= 1;
                self.set_slot(slot.address(), self.heap[next]);
            }
        }
        Ok(kept)
    }
}
