//! The collector's bitmap of live cells, which also gives each its new address.
//!
//! A cell's new address is the number of live cells below it. Order is kept, so choice points still
//! divide the heap by age and variables still compare the same.

use crate::term::{Cell, Functor, Tag};
use std::sync::atomic::{AtomicBool, Ordering};

pub struct Marks {
    /// The cells below this address count as live, and have no bits.
    base: usize,
    bits: Vec<u64>,
    /// How many live cells lie before each word's.
    before: Vec<usize>,
    /// Every cell below this address is live, and so stays.
    settled: usize,
    pending: Vec<Cell>,
    /// Whether the query was cancelled, which leaves the marks incomplete.
    pub abandoned: bool,
}

impl Marks {
    pub fn new(cells: std::ops::Range<usize>) -> Marks {
        Marks {
            base: cells.start,
            bits: vec![0; cells.len() / 64 + 1],
            before: vec![],
            settled: cells.start,
            pending: vec![],
            abandoned: false,
        }
    }

    #[inline(always)]
    pub fn has(&self, address: usize) -> bool {
        address.checked_sub(self.base).is_none_or(|bit| self.bits[bit / 64] >> (bit % 64) & 1 == 1)
    }

    /// Marks a run of cells, and tells whether that is news for any.
    #[inline(always)]
    fn set(&mut self, address: usize, mut count: usize) -> bool {
        let mut bit = address - self.base;
        let mut news = 0;
        loop {
            let here = count.min(64 - bit % 64);
            let word = &mut self.bits[bit / 64];
            let mask = u64::MAX >> (64 - here) << (bit % 64);
            news |= mask & !*word;
            *word |= mask;
            if here == count {
                return news != 0;
            }
            bit += here;
            count -= here;
        }
    }

    /// Marks what the root reaches, unless the query is cancelled meanwhile.
    #[inline(always)]
    pub fn trace(&mut self, cells: &[Cell], root: Cell, cancel: &AtomicBool) {
        if root.is_pointer() && root.address() >= self.base {
            self.trace_pointer(cells, root, cancel);
        }
    }

    fn trace_pointer(&mut self, cells: &[Cell], root: Cell, cancel: &AtomicBool) {
        let base = self.base;
        let mut next = Some(root);
        while let Some(term) = next.take().or_else(|| self.pending.pop()) {
            if cancel.load(Ordering::Relaxed) {
                self.abandoned = true;
                return;
            }
            let address = term.address();
            let inside = if term.is(Tag::Structure) {
                if self.has(address) {
                    continue;
                }
                let arity = Functor(cells[address]).arity();
                self.set(address, 1 + arity);
                &cells[address + 1..][..arity]
            } else if term.is(Tag::Variable) {
                if !self.set(address, 1) {
                    continue;
                }
                &cells[address..][..1]
            } else if term.is(Tag::Boxed) {
                if !self.has(address) {
                    self.set(address, 1 + cells[address].raw_cells());
                }
                continue;
            } else if self.set(address, 2) {
                &cells[address..][..2]
            } else {
                continue;
            };
            // Taking the first part next keeps the stack short on lists.
            for &part in inside.iter().rev() {
                if part.is_pointer()
                    && part.address() >= base
                    && let Some(later) = next.replace(part)
                {
                    self.pending.push(later);
                }
            }
        }
    }

    /// Prepares forwarding, and returns the number of live cells.
    pub fn count(&mut self) -> usize {
        let mut live = self.base;
        let running = |word: &u64| {
            let before = live;
            live += word.count_ones() as usize;
            before
        };
        self.before = self.bits.iter().map(running).collect();
        self.settled += 64 * self.bits.iter().take_while(|&&word| word == u64::MAX).count();
        live
    }

    #[inline(always)]
    pub fn address(&self, address: usize) -> usize {
        if address < self.settled {
            return address;
        }
        let bit = address - self.base;
        self.before[bit / 64]
            + (self.bits[bit / 64] & ((1 << (bit % 64)) - 1)).count_ones() as usize
    }

    /// For a pointer, or a boundary in the form of a variable cell.
    #[inline(always)]
    pub fn forward(&self, cell: Cell) -> Cell {
        if cell.is_pointer() { cell.moved_to(self.address(cell.address())) } else { cell }
    }

    /// Moves the marked cells down, and returns the new top.
    pub fn slide(&self, cells: &mut [Cell]) -> usize {
        let mut to = self.base;
        let mut raw = 0;
        for (index, mut word) in self.bits.iter().copied().enumerate() {
            while word != 0 {
                let cell = cells[self.base + 64 * index + word.trailing_zeros() as usize];
                word &= word - 1;
                (cells[to], raw) =
                    if raw > 0 { (cell, raw - 1) } else { (self.forward(cell), cell.raw_cells()) };
                to += 1;
            }
        }
        to
    }
}
