//! Delimited continuations, and the choice points that a [`Part`](super::Part) owns.
//!
//! A delimiter is a frame of the machine's own, with a term in `y[0]`. The frames above one can be
//! copied out, and pushed again later, any number of times.
//!
//! Frames hold cut barriers, which are places in the stack as it then was. So a copy is put back
//! no lower than it stood, above a fence: a choice point that no cut passes. Each of its cuts then
//! removes just the choice points made since.

use super::Machine;
use super::code_store::{Address, Stub};
use super::stack::*;
use crate::term::{Atom, Attributes, Cell, Fallible};

/// What was left to do between a call and the nearest delimiter, in one allocation.
///
/// First comes a flat term, whose arguments are the live slots, the delimiter's term and the term
/// kept with it. Then, for each frame from the innermost: the numbers of its live slots, how many
/// they are, its size and where its clause goes on. It is read from the end.
pub struct Continuation {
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
}

impl Continuation {
    pub fn bytes(&self) -> usize {
        2 * size_of::<Continuation>() + size_of_val(&*self.cells)
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells[..self.term]
    }

    /// Each frame's address, size and live slots, from the outermost.
    fn frames(&self) -> impl Iterator<Item = (Address, usize, &[Cell])> {
        let mut rest = &self.cells[self.term..];
        std::iter::from_fn(move || {
            let (before, [count, size, address]) = rest.split_last_chunk()?;
            let live;
            (rest, live) = before.split_at(before.len() - count.address());
            Some((address.address(), size.address(), live))
        })
    }

    /// The code that it needs.
    pub fn addresses(&self) -> impl Iterator<Item = Address> {
        self.frames().map(|frame| frame.0)
    }
}

impl Machine {
    /// Pushes a choice point that keeps a term. Backtracking to it calls `Part::retry`.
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

    /// Removes the choice point that `Part::retry` was called for.
    pub fn pop_retry(&mut self) {
        self.execution.set_choice(self.execution.field(self.execution.choice, PREVIOUS_CHOICE));
    }

    /// Pushes a frame at `start` or above.
    fn push_frame(&mut self, start: usize, size: usize, address: Address) -> Fallible<()> {
        let start = start.max(self.execution.top());
        let missing = (start + 2 * STACK_MARGIN).saturating_sub(self.execution.stack.len());
        if missing > 0 {
            self.grow_stack(missing.max(start.min(1 << 14)))?;
        }
        let (execution, end) = (&mut self.execution, start + size + FRAME_WORDS);
        execution.stack[end - PREVIOUS_FRAME] = execution.frame as u64;
        execution.stack[end - FRAME_CONTINUATION] = execution.continuation as u64;
        (execution.frame, execution.continuation) = (end, address);
        Ok(())
    }

    fn set_slot(&mut self, slot: usize, term: Cell) {
        self.execution.stack[self.execution.frame - FRAME_WORDS - 1 - slot] = term.bits();
    }

    /// Makes the success of what runs next call `Part::delimit` with this term.
    pub fn push_delimiter(&mut self, term: Cell) -> Fallible<()> {
        self.push_frame(0, 1, Stub::Delimit.address()).map(|()| self.set_slot(0, term))
    }

    /// The term of the delimiter that has just been reached.
    pub(super) fn delimiter_term(&self) -> Cell {
        Cell::from_bits(self.execution.stack[self.execution.frame - FRAME_WORDS - 1])
    }

    /// Copies what is to follow the predicate just called, together with `kept`.
    pub fn capture(&mut self, kept: Cell) -> Result<Continuation, Obstacle> {
        let execution = &self.execution;
        let is_fence = |choice: &usize| execution.stack[choice - COUNT] & (FENCE | BASE) != 0;
        let fence = execution.choices().find(is_fence).unwrap_or(BASE_CHOICE);
        let mut choices = execution.choices().take_while(|&choice| choice > fence);
        if choices.any(|choice| self.codes.is_denial(execution.field(choice, ALTERNATIVE)))
            || self.bags.last().is_some_and(|bag| bag.choice >= fence)
        {
            return Err(Obstacle::Negation);
        }
        let (mut frame, mut address) = (execution.frame, execution.continuation);
        let (mut frames, mut terms) = (Vec::with_capacity(16), std::mem::take(&mut self.scratch));
        terms.clear();
        let slot = |frame: usize, slot: usize| {
            Cell::from_bits(execution.stack[frame - FRAME_WORDS - 1 - slot])
        };
        while address != Stub::Delimit.address() {
            let (code, site) = self.codes.site(address).ok_or(Obstacle::Interruption)?;
            let before = terms.len();
            for live in site.slots.iter().flat_map(|slots| slots.iter()) {
                terms.push(slot(frame, live));
                frames.push(Cell::count(live));
            }
            frames.extend([terms.len() - before, code.frame_size(site), address].map(Cell::count));
            (address, frame) = (
                execution.field(frame, FRAME_CONTINUATION),
                execution.field(frame, PREVIOUS_FRAME),
            );
        }
        terms.extend([slot(frame, 0), kept]);
        let (top, height) = (self.heap.top(), execution.top());
        let whole = self.heap.compound(Atom::MINUS, &terms);
        self.scratch = terms;
        self.scratch.clear();
        self.flattener.append(&mut self.heap, whole, Attributes::Keep, &mut self.scratch);
        self.heap.release(top);
        Ok(Continuation {
            cells: [&self.scratch[..], &frames].concat().into(),
            term: self.scratch.len(),
            height,
        })
    }

    /// Pushes a copy of the continuation, and a fence with the term that was kept with it. Each
    /// time that `Part::retry` then succeeds, the continuation runs. Returns the term.
    pub fn reinstate(&mut self, continuation: &Continuation) -> Fallible<Cell> {
        self.room(continuation.cells.len())?;
        let whole = self.heap.unflatten(continuation.cells());
        let mut next = self.heap.argument_addresses(whole).end - 2;
        let kept = self.heap[next + 1];
        self.push_frame(continuation.height, 1, Stub::Delimit.address())?;
        self.set_slot(0, self.heap[next]);
        for (address, size, live) in continuation.frames() {
            self.push_frame(0, size, address)?;
            for slot in live.iter().rev() {
                next -= 1;
                self.set_slot(slot.address(), self.heap[next]);
            }
        }
        self.push_fence(kept).map(|_| kept)
    }
}
