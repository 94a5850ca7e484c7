//! The old generation: the bottom of the heap, which most collections take to be live.
//!
//! Those collections must know of every old cell that points at a young one. The trail tells them,
//! since `trail_floor` has every change to an old cell trailed. Only an assignment for good passes
//! the trail by, and is remembered here. Backtracking frees old cells as it does any others, and
//! takes `trail_floor` down with the top.

use crate::machine::Machine;
use crate::machine::stack::{HEAP, TRAIL};
use crate::term::{Cell, Set, Tag};

#[derive(Default)]
pub struct OldGeneration {
    /// How many cells were old when `trail_floor` was last raised.
    cells: usize,
    /// The addresses of old cells that have changed, and may not be on the trail.
    remembered: Set<usize>,
}

impl Machine {
    pub(super) fn old_cells(&self) -> usize {
        self.old.cells.min(self.execution.trail_floor as usize / 8)
    }

    /// Makes every cell old.
    pub(super) fn promote(&mut self) {
        self.old.cells = self.heap.top();
        self.execution.trail_floor = self.heap_top();
        self.execution.trail_below = self.heap_top();
    }

    /// Makes every cell young.
    pub(in crate::machine) fn rejuvenate(&mut self) {
        self.old = OldGeneration::default();
        self.execution.trail_floor = self.execution.heap_floor;
    }

    /// Makes every cell young. Returns how many were old, and in rising order the addresses of
    /// those that point at the others.
    pub(super) fn take_old_generation(&mut self) -> (usize, Vec<usize>) {
        let old = self.old_cells();
        let mut entries = self.execution.trail.iter().rev();
        let trailed = std::iter::from_fn(|| {
            let entry = entries.next()?;
            if entry.is(Tag::Header) {
                entries.next();
            }
            Some(entry.address())
        });
        let is_young = |cell: Cell| cell.is_pointer() && cell.address() >= old;
        let mut changed: Vec<usize> = (trailed.chain(self.old.remembered.iter().copied()))
            .filter(|&address| address < old && is_young(self.heap[address]))
            .collect();
        changed.sort_unstable();
        changed.dedup();
        self.rejuvenate();
        self.execution.set_choice(self.execution.choice);
        (old, changed)
    }

    /// Overwrites a heap cell for good.
    #[inline]
    pub fn assign_durably(&mut self, address: usize, value: Cell) {
        self.make_durable(value);
        self.heap.set(address, value);
        if value.is_pointer() && address < self.old.cells {
            self.old.remembered.insert(address);
        }
    }

    /// Keeps backtracking from freeing the term's cells.
    #[inline]
    pub fn make_durable(&mut self, term: Cell) {
        if term.is_pointer() {
            self.old.cells = self.old_cells();
            if self.execution.trail_floor > self.execution.heap_floor {
                self.untrail_old_cells();
            }
            self.execution.heap_floor = self.heap_top();
            self.execution.trail_floor = self.heap_top();
            self.execution.trail_below = self.heap_top();
            self.note_stored();
        }
    }

    /// Backtracking does not undo changes to cells that are newer than the choice point, and a
    /// program can see that once they are durable. It must not depend on when collections came, so
    /// the entries that only the collector wanted are replaced with ones that do nothing.
    #[cold]
    fn untrail_old_cells(&mut self) {
        let unused = self.heap.variable();
        let execution = &mut self.execution;
        let mut end = execution.trail.len();
        for choice in execution.choices().collect::<Vec<_>>() {
            let surviving = execution.stack[choice - HEAP].max(execution.heap_floor) as usize / 8;
            while end > execution.field(choice, TRAIL) {
                let entry = execution.trail[end - 1];
                let start = end - 1 - usize::from(entry.is(Tag::Header));
                if (surviving..self.old.cells).contains(&entry.address()) {
                    self.old.remembered.insert(entry.address());
                    // An attributed variable is trailed whatever its age.
                    if !entry.is(Tag::Attributed) {
                        execution.trail[start..end].fill(unused);
                    }
                }
                end = start;
            }
        }
    }
}
