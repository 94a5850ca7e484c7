//! Flat terms: terms copied out of the heap, to outlive backtracking.
//!
//! A flat term is a block of cells laid out like a heap of its own, with the term in cell 0, so
//! putting it back is one pass that adds an offset. Cycles survive the copy. Sharing survives
//! wherever losing it would make the copy much larger than the original.

use super::heap::push_cells;
use super::{BitSet, Cell, Functor, Heap, Map, Tag};

/// Whether a copy keeps the attributes of variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attributes {
    Keep,
    Drop,
}

/// Copies terms out of a heap. It only holds buffers, kept to save allocations.
#[derive(Clone, Default)]
pub struct Flattener {
    /// The variables of the latest copy, which hold their new addresses while it is under way.
    moved: Vec<Cell>,
}

impl Flattener {
    /// Appends a copy of `term` to `block`. Its first new cell is the term, and addresses in it
    /// count from the start of `block`.
    #[inline]
    pub fn append(&mut self, heap: &mut Heap, term: Cell, keep: Attributes, block: &mut Vec<Cell>) {
        let start = block.len();
        let budget = start + 4096 + heap.top() / 16;
        block.push(term);
        let scan = copy_while_ground(heap, start, block, budget);
        if scan < block.len() {
            self.finish(heap, term, [start, scan, budget], keep, block);
        }
    }

    /// Goes on from `scan` with the copy of `term` that begins at `start`.
    #[inline(never)]
    fn finish(
        &mut self,
        heap: &mut Heap,
        term: Cell,
        [start, scan, budget]: [usize; 3],
        keep: Attributes,
        block: &mut Vec<Cell>,
    ) {
        if !self.copy(heap, scan, keep, block, budget, None) {
            block.truncate(start);
            block.push(term);
            let mut shared = shared_addresses(heap, term);
            self.copy(heap, start, keep, block, usize::MAX, Some(&mut shared));
        }
    }

    /// A copy of `term` as a block of its own.
    pub fn flatten(&mut self, heap: &mut Heap, term: Cell, keep: Attributes) -> Vec<Cell> {
        let mut block = Vec::new();
        self.append(heap, term, keep, &mut block);
        block
    }

    /// Makes the terms that `block` holds the roots of a flat term with no sharing and no
    /// attributes, and lists their variables. False if that would take more than `budget` cells.
    pub fn spell_out(
        &mut self,
        heap: &mut Heap,
        block: &mut Vec<Cell>,
        budget: usize,
        variables: &mut Vec<Cell>,
    ) -> bool {
        let fits = self.copy(heap, 0, Attributes::Drop, block, budget, None);
        variables.clone_from(&self.moved);
        fits
    }

    /// Copies the terms in the block from `scan` on, breadth first, with the block as the queue.
    /// Gives up beyond `budget` cells.
    #[inline(always)]
    fn copy(
        &mut self,
        heap: &mut Heap,
        mut scan: usize,
        keep: Attributes,
        block: &mut Vec<Cell>,
        mut budget: usize,
        mut shared: Option<&mut Map<usize, Option<Cell>>>,
    ) -> bool {
        self.moved.clear();
        while scan < block.len() && block.len() <= budget {
            let cell = block[scan];
            if !cell.is_pointer() {
                scan += 1 + cell.raw_cells();
                continue;
            }
            let cell = heap.resolve(cell);
            let top = block.len();
            block[scan] = match cell.tag() {
                Tag::Integer | Tag::Atom => cell,
                Tag::Header => Cell::pointer(Tag::Variable, cell.address()),
                Tag::Variable | Tag::Attributed => {
                    let mut copy = Cell::pointer(Tag::Variable, scan);
                    if cell.is(Tag::Attributed) && keep == Attributes::Keep {
                        // Attributes are often cyclic, so it is not worth going on for long.
                        budget = if shared.is_none() { budget.min(top + 4096) } else { budget };
                        // Its own cell is scanned later and finds the mark, so it is fixed below.
                        copy = Cell::pointer(Tag::Variable, top);
                        block.extend([cell, heap.cells[cell.address() + 1]]);
                    }
                    heap.cells[cell.address()] = Cell::pointer(Tag::Header, copy.address());
                    self.moved.push(cell);
                    copy
                }
                tag => match shared.as_mut().and_then(|shared| shared.get_mut(&cell.address())) {
                    Some(Some(copy)) => *copy,
                    entry => {
                        let end = match tag {
                            Tag::Boxed => cell.address() + heap.box_cells(cell).len(),
                            _ => heap.argument_addresses(cell).end,
                        };
                        push_cells(block, &heap.cells[cell.address()..end]);
                        // A variable inside the compound may hold a mark, so refer to it instead.
                        if !self.moved.is_empty() {
                            for address in heap.argument_addresses(cell) {
                                if heap.cells[address].is(Tag::Header) {
                                    block[top + address - cell.address()] =
                                        Cell::pointer(Tag::Variable, address);
                                }
                            }
                        }
                        if let Some(entry) = entry {
                            *entry = Some(Cell::pointer(tag, top));
                        }
                        Cell::pointer(tag, top)
                    }
                },
            };
            scan += 1;
        }
        for &variable in &self.moved {
            let copy = std::mem::replace(&mut heap.cells[variable.address()], variable).address();
            if variable.is(Tag::Attributed) && keep == Attributes::Keep {
                block[copy] = Cell::pointer(Tag::Attributed, copy);
            }
        }
        scan >= block.len()
    }
}

/// [`Flattener::copy`] up to the first variable or box, which most stored terms lack. Returns how
/// far it came.
#[inline(always)]
fn copy_while_ground(heap: &Heap, mut scan: usize, block: &mut Vec<Cell>, budget: usize) -> usize {
    let cells = heap.as_slice();
    while let Some(&cell) = block.get(scan) {
        let term = heap.resolve(cell);
        let top = block.len();
        if !term.is_pointer() {
            block[scan] = term;
        } else if term.is(Tag::Structure) && top <= budget {
            let cells = &cells[term.address()..];
            block[scan] = Cell::pointer(Tag::Structure, top);
            push_cells(block, &cells[..=Functor(cells[0]).arity()]);
            // If its header comes next, as it does along a chain, that needs no look.
            scan += usize::from(scan + 1 == top);
        } else if term.is(Tag::List) && top <= budget {
            block[scan] = Cell::pointer(Tag::List, top);
            push_cells(block, &cells[term.address()..][..2]);
        } else {
            break;
        }
        scan += 1;
    }
    scan
}

/// The compounds and boxes that `term` reaches by more than one path, attributes included.
pub fn shared_addresses(heap: &Heap, term: Cell) -> Map<usize, Option<Cell>> {
    let mut shared = Map::default();
    let mut entered = BitSet::with_capacity(heap.top());
    let mut pending = vec![term];
    while let Some(term) = pending.pop() {
        let term = heap.resolve(term);
        if term.is(Tag::Variable) || !term.is_pointer() {
            continue;
        }
        if !entered.insert(term.address()) {
            shared.insert(term.address(), None);
        } else if term.is(Tag::Attributed) {
            pending.push(heap.cells[term.address() + 1]);
        } else {
            pending.extend(heap.arguments(term).iter().rev());
        }
    }
    shared
}

/// The cells of a block or a heap, without the raw contents of boxes.
pub fn subterms(mut block: &[Cell]) -> impl Iterator<Item = Cell> + '_ {
    std::iter::from_fn(move || {
        let cell = *block.first()?;
        block = &block[1 + cell.raw_cells()..];
        Some(cell)
    })
}

impl Heap {
    /// Puts a fresh copy of a block on the heap, and returns the address of its cell 0.
    #[inline]
    pub fn place(&mut self, block: &[Cell]) -> usize {
        let base = self.top();
        let offset = Cell::pointer(Tag::Variable, base).0;
        // With no comparison, so that it works on several cells at once. Bit 4 ends up set by a box.
        let mut low_bits = 0;
        self.cells.extend(block.iter().map(|&cell| {
            low_bits |= (cell.0 & 15) + 1;
            Cell(cell.0.wrapping_add(cell.pointer_mask() & offset))
        }));
        // That took raw bytes for cells too, so they are put right.
        let mut position = if low_bits & 16 != 0 { 0 } else { block.len() };
        while let Some(cell) = block.get(position) {
            let raw = position + 1..position + 1 + cell.raw_cells();
            position = raw.end;
            if !raw.is_empty() {
                self.cells[base..][raw.clone()].copy_from_slice(&block[raw]);
            }
        }
        base
    }

    /// A fresh copy of a flat term.
    #[inline]
    pub fn unflatten(&mut self, block: &[Cell]) -> Cell {
        let base = self.place(block);
        self.cells[base]
    }
}
