//! The heap as plain memory: writing single cells, freeing, growing and compacting.
//!
//! These are the only ways to change a cell from outside `term/`. Whoever uses them keeps the
//! heap well formed, as `verify` defines it: above all, no term points at or above the top.

use super::{Cell, Heap, Tag};
use std::ops::Range;

/// Makes room for `more` items, and for `ample` if the system has that much. False if it fails.
pub fn reserve_at_least<Item>(area: &mut Vec<Item>, more: usize, ample: usize) -> bool {
    area.capacity() - area.len() >= more
        || [ample.max(more), more].into_iter().any(|items| area.try_reserve_exact(items).is_ok())
}

impl Heap {
    /// A heap of its own for a flat term, which is then `heap[0]`.
    pub fn of_flat(block: &[Cell]) -> Heap {
        Heap { cells: block.to_vec() }
    }

    /// All cells, for code that reads heaps and flat terms alike.
    #[inline(always)]
    pub fn as_slice(&self) -> &[Cell] {
        &self.cells
    }

    /// Appends a term: the next argument of a compound that was just opened, or a cell of its own.
    #[inline]
    pub fn push(&mut self, term: Cell) {
        debug_assert!(!term.is(Tag::Header));
        self.cells.push(term);
    }

    /// [`Heap::push`] for each of the terms.
    #[inline]
    pub fn extend(&mut self, terms: impl IntoIterator<Item = Cell>) {
        self.cells.extend(terms.into_iter().inspect(|term| debug_assert!(!term.is(Tag::Header))));
    }

    /// [`Heap::push`] for each of the terms at these addresses.
    pub fn extend_from(&mut self, addresses: Range<usize>) {
        self.cells.extend_from_within(addresses);
    }

    /// Replaces the term at `address`, with no record for backtracking. That is right only if
    /// backtracking frees the cell no later than the term, as when both were just built.
    #[inline(always)]
    pub fn set(&mut self, address: usize, term: Cell) {
        debug_assert!(!term.is(Tag::Header) && !self.cells[address].is(Tag::Header));
        self.cells[address] = term;
    }

    /// [`Heap::set`] for neighbouring cells. Gives what they held.
    #[inline(always)]
    pub fn replace<const COUNT: usize>(
        &mut self,
        address: usize,
        terms: [Cell; COUNT],
    ) -> [Cell; COUNT] {
        let cells = &mut self.cells[address..address + COUNT];
        debug_assert!(!terms.iter().chain(&*cells).any(|cell| cell.is(Tag::Header)));
        std::array::from_fn(|index| std::mem::replace(&mut cells[index], terms[index]))
    }

    /// Frees the cells from `top` on. Nothing that is still in use may point at them.
    #[inline]
    pub fn release(&mut self, top: usize) {
        self.cells.truncate(top);
    }

    /// How many cells fit before the heap has to move.
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.cells.capacity()
    }

    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        self.cells.reserve(more);
    }

    /// See [`reserve_at_least`].
    pub fn try_reserve(&mut self, more: usize, ample: usize) -> bool {
        reserve_at_least(&mut self.cells, more, ample)
    }

    pub fn shrink_to(&mut self, capacity: usize) {
        self.cells.shrink_to(capacity);
    }

    /// As [`Heap::place`], but the block's memory becomes the heap's, with room for `margin` more
    /// cells. `None`, with the heap unchanged, if the system has no memory for that.
    pub fn move_into(&mut self, mut block: Vec<Cell>, margin: usize) -> Option<usize> {
        let base = self.top();
        block.try_reserve_exact(base + margin).ok()?;
        let mut position = 0;
        while let Some(cell) = block.get_mut(position) {
            position += 1 + cell.raw_cells();
            cell.0 += cell.pointer_mask() & (8 * base as u64);
        }
        block.splice(..0, self.cells.iter().copied());
        self.cells = block;
        Some(base)
    }

    /// Lends all cells to the collector, which moves the live ones down and returns their number.
    pub fn compact(&mut self, slide: impl FnOnce(&mut [Cell]) -> usize) {
        let top = slide(&mut self.cells);
        self.cells.truncate(top);
    }

    /// The first cell, for the machine's unchecked loops. Good until the heap grows or shrinks.
    #[inline(always)]
    pub fn as_mut_ptr(&mut self) -> *mut Cell {
        self.cells.as_mut_ptr()
    }

    /// Tells the heap how far it has been written through [`Heap::as_mut_ptr`].
    ///
    /// # Safety
    /// `top` is within the capacity, and every cell below it has been written.
    #[inline(always)]
    pub unsafe fn set_top(&mut self, top: usize) {
        // SAFETY: as the caller promises.
        unsafe { self.cells.set_len(top) }
    }
}
