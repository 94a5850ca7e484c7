//! The clauses of one predicate, under the logical update view.
//!
//! Clauses are linked in chains: one of all the clauses, and one for each key of an index. A walk
//! is one call's position in those chains. It sees the clauses that existed in the generation in
//! which the call began. So an erased clause stays linked while an unfinished walk may reach it,
//! and is otherwise unlinked at once. A walk ends at the first clause that was added after it
//! began. All later clauses are newer too, and so is any clause that reuses a freed slot.
//!
//! After [`Table::share`], a clone takes constant time, and each change to it costs what it would
//! in the original. This file keeps the clauses; `lookup` chooses and builds the indexes.

mod lookup;

pub use lookup::Candidates;

use super::Clause;
use super::ClauseSlot;
use super::clause::Cells;
use super::index::{Chain, Index, Links, NONE, out_of_line};
use crate::layered::Layered;
use crate::term::{Cell, Heap, Tag};
use std::sync::{Arc, Mutex};

const INDEX_BYTES_PER_CLAUSE: usize = 44;

#[derive(Clone, Default)]
pub struct Table {
    clauses: Layered<Clause>,
    /// How many of them live.
    count: usize,
    all: Chain,
    links: Links,
    indexes: Vec<Index>,
    /// The indexes of the shared clauses that any clone has needed, so that each is built once.
    shared_indexes: Option<Arc<Mutex<Vec<Index>>>>,
    /// The slots to use again, each of which names the next.
    free: Chain,
    /// Erased clauses that an open walk may still reach.
    dead: Vec<ClauseSlot>,
    clause_bytes: usize,
    cells: usize,
    /// Whether it has had a failure-driven loop among its rules. That may change the inside of an
    /// argument with `nb_setarg/3`, so later clauses cannot be chosen by what was there before.
    has_failure_loop: bool,
    /// The generation in which a clause was last added or erased.
    pub(super) changed: u64,
}

/// A position among the clauses that may match one goal.
#[derive(Clone, Copy)]
pub struct Walk {
    pub generation: u64,
    index: Option<u8>,
    /// A bit for each bound argument of the goal, and for each of those that the index does not settle.
    pub bound: u16,
    telling: u16,
    /// The next clause of the key's chain and of the open chain.
    next: [ClauseSlot; 2],
}

impl Table {
    /// How many clauses live.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.clause_bytes + self.indexes.len() * self.index_bytes()
    }

    /// How many cells its clauses have.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// What one index takes.
    #[inline]
    pub fn index_bytes(&self) -> usize {
        self.clauses.len() * INDEX_BYTES_PER_CLAUSE
    }

    #[inline]
    pub fn clause(&self, slot: ClauseSlot) -> &Clause {
        &self.clauses[slot as usize]
    }

    /// The clause in this slot, if it is still the one born then.
    pub fn find(&self, slot: ClauseSlot, born: u64) -> Option<&Clause> {
        self.clauses.get(slot as usize).filter(|clause| clause.born == born)
    }

    pub fn live(&self) -> impl Iterator<Item = (ClauseSlot, &Clause)> {
        let present = |slot: ClauseSlot| Some(slot).filter(|&slot| slot != NONE);
        let slots = std::iter::successors(present(self.all.first), move |&slot| {
            present(self.links.next(slot))
        });
        slots.map(|slot| (slot, self.clause(slot))).filter(|entry| entry.1.is_live())
    }

    /// Every clause that is still stored, erased or not.
    pub fn stored(&self) -> impl Iterator<Item = &Clause> {
        self.clauses.iter()
    }

    #[inline(always)]
    pub fn add(&mut self, mut clause: Clause, at_front: bool) -> ClauseSlot {
        clause.at_front = at_front;
        self.has_failure_loop |= clause.is_rule && clause.is_failure_driven_loop();
        self.count += 1;
        self.changed = clause.born;
        let slot =
            if self.free.length > 0 { self.free.first } else { self.clauses.len() as ClauseSlot };
        self.links.add(&mut self.all, slot, at_front);
        for index in &mut self.indexes {
            index.change(&clause, |links, chain| links.add(chain, slot, at_front));
        }
        self.clause_bytes += clause.bytes();
        self.cells += clause.cells.len();
        if self.free.length > 0 {
            let freed = std::mem::replace(&mut self.clauses[slot as usize], clause);
            self.free = Chain { first: freed.first_argument, length: self.free.length - 1 };
        } else {
            self.clauses.push(clause);
        }
        slot
    }

    /// Erases a live clause. `newest_walk` is the generation of the newest open walk, or 0.
    pub fn erase(&mut self, slot: ClauseSlot, generation: u64, newest_walk: u64) {
        self.clauses[slot as usize].erased = generation;
        self.count -= 1;
        self.changed = generation;
        if self.clause(slot).born > newest_walk {
            return self.release(slot);
        }
        self.dead.push(slot);
        self.links.trim(&mut self.all, &self.clauses);
        for index in &mut self.indexes {
            index.change(&self.clauses[slot as usize], |links, chain| {
                links.trim(chain, &self.clauses)
            });
        }
    }

    /// Erases every clause at once. No walk may be open.
    pub fn clear(&mut self, generation: u64) {
        *self = Table { changed: generation, ..Table::default() };
    }

    #[inline]
    pub fn has_dead(&self) -> bool {
        !self.dead.is_empty()
    }

    /// Frees the clauses erased last that are too young for the newest open walk; all if it is 0.
    pub fn purge(&mut self, newest_walk: u64) {
        while let Some(slot) =
            self.dead.pop_if(|slot| self.clauses[*slot as usize].born > newest_walk)
        {
            self.release(slot);
        }
    }

    fn release(&mut self, slot: ClauseSlot) {
        let clause = &mut self.clauses[slot as usize];
        self.links.remove(&mut self.all, slot);
        for index in &mut self.indexes {
            index.change(clause, |links, chain| links.remove(chain, slot));
        }
        self.clause_bytes -= clause.bytes();
        self.cells -= clause.cells.len();
        clause.cells = Cells::NONE;
        clause.source = None;
        clause.born = u64::MAX;
        clause.first_argument = self.free.first;
        self.free = Chain { first: slot, length: self.free.length + 1 };
        if self.free.length as usize == self.clauses.len() && self.clauses.len() > 64 {
            self.clear(self.changed);
        }
    }

    /// Whether a clone copies little.
    pub fn is_light(&self) -> bool {
        self.clauses.is_light() && self.links.is_light() && self.indexes.iter().all(Index::is_light)
    }

    /// Makes cloning take constant time. No walk may be open.
    pub fn share(&mut self) {
        if !self.clauses.is_light() {
            self.adopt_indexes();
            self.clauses.share();
            self.shared_indexes = Some(Arc::default());
        }
        self.links.share();
        self.indexes.iter_mut().for_each(Index::share);
    }

    #[inline]
    fn links_of(&self, index: Option<u8>) -> &Links {
        index.map_or(&self.links, |index| &self.indexes[index as usize].links)
    }

    /// The next clause of the walk whose head may match the goal's arguments.
    #[inline(always)]
    pub fn advance(&self, walk: &mut Walk, heap: &Heap, goal: &[Cell]) -> Option<ClauseSlot> {
        if walk.next == [NONE; 2] {
            return None;
        }
        let links = self.links_of(walk.index);
        if let (Some(clauses), Some(next)) = (self.clauses.as_slice(), links.plain()) {
            return walk.advance(|slot| clauses.get(slot), next, heap, goal);
        }
        // A copy, so that the usual case can keep the walk in registers.
        let mut copy = *walk;
        let slot = out_of_line(|| {
            copy.advance(|slot| self.clauses.get(slot), |slot| links.next(slot), heap, goal)
        });
        *walk = copy;
        slot
    }
}

impl Walk {
    /// How many of the table's indexes, from the first, must stay while this walk is open.
    pub fn indexes_needed(&self) -> usize {
        self.index.map_or(0, |position| position as usize + 1)
    }

    #[inline(always)]
    fn advance<'table>(
        &mut self,
        clause_in: impl Fn(usize) -> Option<&'table Clause>,
        after: impl Fn(ClauseSlot) -> ClauseSlot,
        heap: &Heap,
        goal: &[Cell],
    ) -> Option<ClauseSlot> {
        loop {
            let visible = |slot: ClauseSlot| {
                clause_in(slot as usize).filter(|clause| clause.born <= self.generation)
            };
            let [keyed, open] = self.next;
            let (is_keyed, clause) = match (visible(keyed), visible(open)) {
                (first, None) => (true, first?),
                (Some(first), Some(second)) if first.rank() < second.rank() => (true, first),
                (_, Some(second)) => (false, second),
            };
            let slot = if is_keyed { keyed } else { open };
            self.next = if is_keyed { [after(slot), open] } else { [keyed, after(slot)] };
            if clause.erased > self.generation
                && (self.telling == 0 || !clashes(clause, heap, goal, self.telling))
            {
                return Some(slot);
            }
        }
    }
}

/// Whether the head and the goal have different constants or functors in one of these arguments.
#[inline(always)]
fn clashes(clause: &Clause, heap: &Heap, goal: &[Cell], mut arguments: u16) -> bool {
    let head = clause.head();
    while arguments != 0 {
        let argument = arguments.trailing_zeros() as usize;
        arguments &= arguments - 1;
        let wanted = heap.resolve(goal[argument]);
        let found = head.terms[argument];
        // Tests in a row, since a jump by the tag is hard to predict.
        let differs = if wanted.is_variable() || found.is_variable() {
            false
        } else if !found.is_pointer() || found.tag() != wanted.tag() {
            wanted != found
        } else if found.is(Tag::Boxed) {
            out_of_line(move || !head.cells[found.address()..].starts_with(heap.box_cells(wanted)))
        } else {
            found.is(Tag::Structure) && heap[wanted.address()] != head.cells[found.address()]
        };
        if differs {
            return true;
        }
    }
    false
}
