//! The memory limit: what counts against it, and who may pass it for a while.
//!
//! Only a safe point can tell garbage from live data, so only it holds the limit exactly. A
//! built-in may overdraw by what could be garbage, up to half the limit, and the next safe point
//! collects and decides. After an error the program has a reprieve: an eighth more, so that it can
//! retract what filled the memory, but not store more.
//!
//! Indexes only save time, so they give way: one that does not fit is not built, and all are dropped
//! before memory counts as exhausted.

use crate::compile::HEAP_MARGIN;
use crate::machine::Machine;
use crate::term::{Cell, Fallible, Fault, reserve_at_least};

/// Enough to read and compile the library predicates that a recovery calls.
const MIN_REPRIEVE: usize = 1 << 19;
/// What an entry of the tables of global variables, operators and open `findall/3` calls takes.
const ENTRY_BYTES: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Reprieve {
    #[default]
    None,
    Granted,
    /// Something was stored beyond the limit, which the next collection is to look into.
    Abused,
}

/// How many words to add to an area of this length: it doubles, but not past what the limit allows.
fn ample(length: usize, free_bytes: usize) -> usize {
    length.min(free_bytes / 8 + 2 * HEAP_MARGIN)
}

impl Machine {
    pub(super) fn grow_heap(&mut self, more: usize, free_bytes: usize) -> Fallible<()> {
        let fits = self.heap.try_reserve(more, ample(self.heap.top(), free_bytes));
        if fits { Ok(()) } else { Fault::Resource("memory").raise() }
    }

    pub(in crate::machine) fn grow_stack(&mut self, more: usize) -> Fallible<()> {
        let length = self.execution.stack.len();
        let ample = ample(length, self.afford(8 * more)?);
        if !reserve_at_least(&mut self.execution.stack, more, ample) {
            return Fault::Resource("memory").raise();
        }
        self.execution.stack.resize(length + more, 0);
        Ok(())
    }

    pub fn used_bytes(&self) -> usize {
        let bags = self.bags.last().map_or(0, |bag| bag.below + bag.cells.len());
        8 * (self.heap.top() + self.execution.stack.len() + self.execution.trail.len() + bags)
            + ENTRY_BYTES * (self.globals.len() + self.operators.count() + self.bags.len())
            + size_of_val(&*self.execution.cursors)
            + self.database.bytes
            + self.loader.bytes()
            + self.atoms.bytes()
            + self.flags.bytes
            + self.table_bytes
            + self.solver_state.bytes
            + self.codes.bytes
            + self.host.streams.bytes()
    }

    fn ceiling(&self) -> usize {
        match self.schedule.reprieve {
            Reprieve::None => self.limits.memory,
            _ => self.limits.memory.saturating_add((self.limits.memory / 8).max(MIN_REPRIEVE)),
        }
    }

    /// What the limit allows if nothing is garbage.
    pub fn free_bytes(&self) -> usize {
        self.ceiling().saturating_sub(self.used_bytes())
    }

    /// What a built-in may take.
    pub fn spare_bytes(&self) -> usize {
        let overdraft = (8 * self.heap.top() + self.atoms.bytes()).min(self.limits.memory / 2);
        self.ceiling().saturating_add(overdraft).saturating_sub(self.used_bytes())
    }

    /// Asks for room to build this many cells, and counts that as work.
    #[inline]
    pub fn room(&mut self, cells: usize) -> Fallible<()> {
        if cells > 1024 {
            self.reserve(cells)?;
        }
        self.work(cells);
        Ok(())
    }

    #[cold]
    fn reserve(&mut self, cells: usize) -> Fallible<()> {
        let free = self.afford(cells.saturating_mul(8))?;
        self.schedule.bulk_cells = cells;
        self.grow_heap(cells + HEAP_MARGIN, free)
    }

    /// Moves a block to the heap, and returns the address of its cell 0. If the heap would have to
    /// double to hold a copy, the heap moves into the block's memory instead.
    #[inline]
    pub fn absorb(&mut self, block: Vec<Cell>) -> Fallible<usize> {
        if block.len() <= self.heap.capacity() {
            self.room(block.len())?;
            return Ok(self.heap.place(&block));
        }
        self.afford(8 * block.len())?;
        self.work(block.len());
        self.schedule.bulk_cells = block.len();
        Ok(self.heap.move_into(block, HEAP_MARGIN).ok_or(Fault::Resource("memory"))?)
    }

    /// Refuses a hopeless size, and has an overdraft looked into. Returns the free bytes.
    pub fn afford(&mut self, bytes: usize) -> Fallible<usize> {
        if bytes > self.ceiling() {
            return Fault::Resource("memory").raise();
        }
        if bytes > self.spare_bytes() {
            self.drop_indexes();
            if bytes > self.spare_bytes() {
                return Fault::Resource("memory").raise();
            }
        }
        let free = self.free_bytes();
        if bytes > free {
            self.request_collection();
        }
        Ok(free)
    }

    /// To be called on storing what backtracking will not free.
    #[inline]
    pub fn note_stored(&mut self) {
        if self.schedule.reprieve != Reprieve::None && self.used_bytes() > self.limits.memory {
            self.schedule.reprieve = Reprieve::Abused;
            self.request_collection();
        }
    }

    /// An index has to leave some memory free, or it would soon be dropped again. After an error it
    /// has to leave the room that a recovery needs.
    pub(in crate::machine) fn has_room_for_index(&self, bytes: usize) -> bool {
        match self.schedule.reprieve {
            Reprieve::None => bytes + bytes.min(self.limits.memory / 16) <= self.free_bytes(),
            _ => bytes <= self.free_bytes() / 2,
        }
    }

    pub(in crate::machine) fn grant_reprieve(&mut self) {
        self.schedule.reprieve = Reprieve::Granted;
        self.request_collection();
    }

    /// After a collection, decides whether the program may go on.
    pub(in crate::machine) fn judge_memory(&mut self, least_bytes: usize) -> Fallible<()> {
        if self.free_bytes() <= least_bytes || self.schedule.reprieve == Reprieve::Abused {
            self.close_cursors();
            self.drop_indexes();
        }
        let used = self.used_bytes();
        let limit = self.limits.memory;
        if used < limit - limit / 8 {
            self.schedule.reprieve = Reprieve::None;
        } else if self.schedule.reprieve == Reprieve::Abused {
            self.schedule.reprieve = Reprieve::Granted;
            if used + least_bytes >= limit {
                return Fault::Resource("memory").raise();
            }
        }
        if self.free_bytes() > least_bytes { Ok(()) } else { Fault::Resource("memory").raise() }
    }
}
