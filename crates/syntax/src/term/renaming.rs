//! Copies within the heap that rename variables and share every part that has none to rename.
//!
//! Each compound is copied on the way down, and freed again on the way up if nothing in it changed.

use super::{Cell, Heap, Tag};
use std::ops::Range;

/// A compound whose copy is being filled in.
struct Open {
    original: Cell,
    /// Where the copy is referred to, and where the arguments around that place end.
    place: usize,
    outer_end: usize,
    /// How many variables had been met when it was opened.
    renamed: usize,
}

impl Heap {
    /// Renames the variables, but for those it `keeps`, in the terms at some addresses from `start`
    /// on. Those cells must be new, so that nothing refers to them. The new variables have no
    /// attributes. False, with those cells unfit for use, if that takes over `budget` steps.
    pub fn rename(
        &mut self,
        start: usize,
        places: impl Iterator<Item = usize>,
        keeps: impl Fn(Cell) -> bool,
        mut budget: usize,
    ) -> bool {
        // An old variable is bound to its new one until the end.
        let mut moved = Vec::new();
        let mut open = Vec::<Open>::new();
        let mut renamed = 0;
        for mut place in places {
            let mut end = place + 1;
            while budget > 0 {
                if place == end {
                    let Some(compound) = open.pop() else { break };
                    if compound.renamed == renamed {
                        self.cells.truncate(self.cells[compound.place].address());
                        self.cells[compound.place] = compound.original;
                    }
                    place = compound.place + 1;
                    end = compound.outer_end;
                    continue;
                }
                let term = self.resolve(self.cells[place]);
                if term.is_compound() {
                    open.push(Open { original: term, place, outer_end: end, renamed });
                    let copy = Cell::pointer(term.tag(), self.top());
                    let arguments = self.argument_addresses(term);
                    budget = budget.saturating_sub(1 + arguments.len());
                    self.cells.extend_from_within(term.address()..arguments.end);
                    self.cells[place] = copy;
                    place = self.top() - arguments.len();
                    end = self.top();
                    continue;
                }
                self.cells[place] = term;
                if term.is_variable() && term.address() >= start {
                    renamed += 1;
                } else if term.is_variable() && !keeps(term) {
                    let new = Cell::pointer(Tag::Variable, place);
                    self.cells[place] = new;
                    self.cells[term.address()] = new;
                    moved.push(term);
                    renamed += 1;
                }
                place += 1;
            }
        }
        moved.into_iter().for_each(|variable| self.cells[variable.address()] = variable);
        budget > 0
    }

    /// Appends a copy of a stretch of whole terms, whose variables are new and which shares all
    /// that the stretch refers to outside itself. Returns the copy of `term`.
    pub fn repeat(&mut self, stretch: Range<usize>, term: Cell) -> Cell {
        let distance = self.top() - stretch.start;
        let moved = |cell: Cell| match cell.is_pointer() && stretch.contains(&cell.address()) {
            true => cell.moved_to(cell.address() + distance),
            false => cell,
        };
        let mut address = self.top();
        self.cells.extend_from_within(stretch.clone());
        while let Some(cell) = self.cells.get_mut(address) {
            *cell = moved(*cell);
            address += 1 + cell.raw_cells();
        }
        moved(term)
    }
}
