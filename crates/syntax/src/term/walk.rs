//! Traversals that end on cyclic terms and stay polynomial on heavily shared ones.

use super::{Cell, Functor, Heap, Set};
use smallvec::SmallVec;
use std::ops::ControlFlow;

/// Up to this many variables, looking at each is quicker than hashing.
const FEW_VARIABLES: usize = 16;
/// A walk marks no compounds until it has met this many arguments, and that part of the heap.
const FREE_STEPS: usize = 256;

/// A set of small numbers that grows as needed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitSet {
    pub words: Vec<u64>,
}

impl BitSet {
    pub fn with_capacity(size: usize) -> BitSet {
        BitSet { words: vec![0; size / 64 + 1] }
    }

    #[inline]
    pub fn has(&self, index: usize) -> bool {
        self.words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// Adds `index`, and tells whether it is new.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        if index / 64 >= self.words.len() {
            self.words.resize(index / 64 + 1, 0);
        }
        let word = &mut self.words[index / 64];
        let bit = 1 << (index % 64);
        let new = *word & bit == 0;
        *word |= bit;
        new
    }

    /// The members in rising order.
    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        // Not `flat_map` over `take_while`: the optimiser tests that one's flag before it asks
        // whether there is an inner iterator at all, which is harmless but which valgrind reports.
        let mut words = self.words.iter();
        let mut end = 0;
        let mut rest = 0_u64;
        std::iter::from_fn(move || {
            while rest == 0 {
                rest = *words.next()?;
                end += 64;
            }
            let member = end - 64 + rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some(member)
        })
    }
}

/// Notices when a walk over two terms meets a pair of compounds again.
///
/// Terms without sharing hold fewer compounds than the heap has cells, so nothing is recorded
/// until a walk has taken that many steps.
#[derive(Clone)]
pub struct Revisits {
    free_steps: usize,
    seen: Option<Set<(Cell, Cell)>>,
}

impl Revisits {
    #[inline]
    pub fn new(heap: &Heap) -> Revisits {
        Revisits { free_steps: heap.top() / 2, seen: None }
    }

    #[inline]
    pub fn again(&mut self, left: Cell, right: Cell) -> bool {
        if self.free_steps > 0 {
            self.free_steps -= 1;
            return false;
        }
        !self.seen.get_or_insert_default().insert((left, right))
    }
}

impl Heap {
    /// Calls `visit` on the resolved subterms, depth first and left to right, until it breaks.
    /// A shared subterm is visited at least once, but maybe not once for each occurrence.
    pub fn walk<Found>(
        &self,
        term: Cell,
        mut visit: impl FnMut(Cell) -> ControlFlow<Found>,
    ) -> Option<Found> {
        // Marks cost a bitmap of the heap, so small walks go without.
        let mut free_steps = FREE_STEPS + self.top() / FREE_STEPS;
        let mut entered = BitSet::default();
        // The arguments still to visit: those of the latest compound, and those of the outer ones.
        let mut run = std::slice::from_ref(&term);
        let mut outer = SmallVec::<[&[Cell]; 16]>::new();
        loop {
            let Some((&first, rest)) = run.split_first() else {
                run = outer.pop()?;
                continue;
            };
            let term = self.resolve(first);
            if let ControlFlow::Break(found) = visit(term) {
                return Some(found);
            }
            run = rest;
            if term.is_compound() {
                let inside = &self.cells[self.argument_addresses(term)];
                free_steps = free_steps.saturating_sub(inside.len());
                if free_steps > 0 || entered.insert(term.address()) {
                    if !rest.is_empty() {
                        outer.push(rest);
                    }
                    run = inside;
                }
            }
        }
    }

    /// Whether some resolved subterm passes the test.
    pub fn contains(&self, term: Cell, mut test: impl FnMut(Cell) -> bool) -> bool {
        let step =
            |cell| if test(cell) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.walk(term, step).is_some()
    }

    /// The distinct unbound variables, in order of first occurrence.
    pub fn variables(&self, term: Cell) -> Vec<Cell> {
        let mut variables = Vec::new();
        let mut seen = None::<Set<Cell>>;
        // A bitmap of the heap costs too much for a few variables, and a set for very many.
        let mut later = BitSet::default();
        self.contains(term, |cell| {
            let is_new = cell.is_variable()
                && match variables.len() {
                    ..FEW_VARIABLES => !variables.contains(&cell),
                    _ if variables[..FEW_VARIABLES].contains(&cell) => false,
                    FEW_VARIABLES..4096 => seen.get_or_insert_default().insert(cell),
                    _ => {
                        !seen.get_or_insert_default().contains(&cell)
                            && later.insert(cell.address())
                    }
                };
            if is_new {
                variables.push(cell);
            }
            false
        });
        variables
    }

    /// The compounds at which the term's cycles close: none when it is finite. A walk that
    /// enters each of these only once ends.
    pub fn cycles(&self, term: Cell) -> Vec<Cell> {
        self.cycles_through(term, |_| true)
    }

    /// As [`Heap::cycles`], entering only the compounds whose functors pass the test.
    pub fn cycles_through(&self, term: Cell, enters: impl Fn(Functor) -> bool) -> Vec<Cell> {
        let mut cycles = Vec::new();
        if self.is_small_tree(term) {
            return cycles;
        }
        let [mut entered, mut left] = [(); 2].map(|()| BitSet::with_capacity(self.top()));
        let mut reported = Set::default();
        // The address of each compound that the walk is inside, and the arguments that follow it.
        let mut path: Vec<(usize, &[Cell])> = Vec::new();
        let mut run = std::slice::from_ref(&term);
        loop {
            let Some((&first, rest)) = run.split_first() else {
                let Some((address, rest)) = path.pop() else { return cycles };
                left.insert(address);
                run = rest;
                continue;
            };
            run = rest;
            let term = self.resolve(first);
            if !term.is_compound() || !self.functor(term).is_some_and(&enters) {
                continue;
            } else if entered.insert(term.address()) {
                path.push((term.address(), rest));
                run = self.arguments(term);
            } else if !left.has(term.address()) && reported.insert(term) {
                cycles.push(term);
            }
        }
    }

    /// Whether a plain walk ends soon, which proves the term finite without bitmaps of the heap.
    fn is_small_tree(&self, term: Cell) -> bool {
        let mut steps = FREE_STEPS + self.top() / FREE_STEPS;
        // It gives up before `walk` would begin to pass over compounds that it has seen.
        !self.contains(term, |part| {
            steps = steps.saturating_sub(self.argument_addresses(part).len());
            steps == 0
        })
    }
}
