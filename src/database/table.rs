//! The clauses of one predicate, under the logical update view.
//!
//! A walk sees the clauses that lived in its generation. So an erased clause stays in its chains
//! while an open walk may reach it, and leaves at once otherwise. A walk ends at the first clause
//! younger than itself: all later ones are younger too, and so is whatever reuses a freed slot.

use super::Clause;
use super::index::{Chain, Index, Links, NONE, hashed_key};
use crate::compile::key;
use crate::term::{Cell, Heap};

pub type ClauseSlot = u32;

/// Up to this many clauses, looking at each is quicker than hashing.
const MAX_UNINDEXED: usize = 8;
/// How many leading arguments are indexed and compared before a clause is tried.
const KEYED_ARGUMENTS: usize = 16;
const INDEX_BYTES_PER_CLAUSE: usize = 44;

#[derive(Clone, Default)]
pub struct Table {
    clauses: Vec<Clause>,
    all: Chain,
    links: Links,
    indexes: Vec<Index>,
    free: Vec<ClauseSlot>,
    /// Erased clauses that an open walk may still reach.
    dead: Vec<ClauseSlot>,
    clause_bytes: usize,
}

/// A position among the clauses that may match one goal.
#[derive(Clone, Copy)]
pub struct Walk {
    pub generation: u64,
    index: Option<u8>,
    /// The next clause of the key's chain and of the open chain.
    next: [ClauseSlot; 2],
}

impl Table {
    /// How many clauses live.
    #[inline]
    pub fn count(&self) -> usize {
        self.clauses.len() - self.free.len() - self.dead.len()
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.clause_bytes + self.indexes.len() * self.index_bytes()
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
        slots.map(|slot| (slot, self.clause(slot))).filter(|entry| entry.1.erased == u64::MAX)
    }

    /// Every clause that is still stored, erased or not.
    pub fn stored(&self) -> &[Clause] {
        &self.clauses
    }

    pub fn add(&mut self, mut clause: Clause, at_front: bool) -> ClauseSlot {
        clause.at_front = at_front;
        let slot = self.free.pop().unwrap_or(self.clauses.len() as ClauseSlot);
        self.links.add(&mut self.all, slot, at_front);
        for index in &mut self.indexes {
            index.change(&clause, |links, chain| links.add(chain, slot, at_front));
        }
        self.clause_bytes += clause.bytes();
        match self.clauses.get_mut(slot as usize) {
            Some(freed) => *freed = clause,
            None => self.clauses.push(clause),
        }
        slot
    }

    /// Erases a live clause. `newest_walk` is the generation of the newest open walk, or 0.
    pub fn erase(&mut self, slot: ClauseSlot, generation: u64, newest_walk: u64) {
        self.clauses[slot as usize].erased = generation;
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
        (clause.cells, clause.source, clause.born) = (Box::default(), None, u64::MAX);
        self.free.push(slot);
        if self.free.len() == self.clauses.len() && self.clauses.len() > 64 {
            *self = Table::default();
        }
    }

    /// Starts a walk through the best index. `Err` names an index to build first.
    #[inline]
    pub fn walk(&self, heap: &Heap, goal: &[Cell], generation: u64) -> Result<Walk, (usize, bool)> {
        let mut best = (1, Walk { generation, index: None, next: [self.all.first, NONE] });
        if self.count() <= MAX_UNINDEXED {
            return Ok(best.1);
        }
        for deep in [false, true] {
            for (argument, &term) in goal.iter().enumerate().take(KEYED_ARGUMENTS) {
                let term = heap.resolve(term);
                if term.is_variable() || deep && !term.is_compound() {
                    continue;
                }
                let Some(key) = hashed_key(heap.as_slice(), term, deep) else { continue };
                let position = self
                    .indexes
                    .iter()
                    .position(|index| (index.argument, index.deep) == (argument, deep));
                let position = position.ok_or((argument, deep))?;
                let index = &self.indexes[position];
                let next =
                    [index.keyed.get(&key).map_or(NONE, |chain| chain.first), index.open.first];
                let walk = Walk { generation, index: Some(position as u8), next };
                if next == [NONE; 2] || index.keyed.len() * 4 > self.count() {
                    return Ok(walk);
                }
                if index.keyed.len() > best.0 {
                    best = (index.keyed.len(), walk);
                }
            }
        }
        Ok(best.1)
    }

    pub fn build_index(&mut self, argument: usize, deep: bool) {
        let mut index = Index::new(argument, deep);
        for (slot, clause) in self.live() {
            index.change(clause, |links, chain| links.add(chain, slot, false));
        }
        self.indexes.push(index);
    }

    /// The next clause of the walk whose head may match the goal's arguments.
    #[inline]
    pub fn advance(&self, walk: &mut Walk, heap: &Heap, goal: &[Cell]) -> Option<ClauseSlot> {
        let links = walk.index.map_or(&self.links, |index| &self.indexes[index as usize].links);
        loop {
            let visible = |slot: ClauseSlot| {
                self.clauses.get(slot as usize).filter(|clause| clause.born <= walk.generation)
            };
            let (side, clause) = match walk.next.map(visible) {
                [Some(first), Some(second)] if second.rank() < first.rank() => (1, second),
                [Some(first), _] => (0, first),
                [None, second] => (1, second?),
            };
            let slot = walk.next[side];
            walk.next[side] = links.next(slot);
            if clause.erased > walk.generation && !clashes(clause, heap, goal) {
                return Some(slot);
            }
        }
    }
}

/// Whether the head and the goal have different keys in some argument.
#[inline]
fn clashes(clause: &Clause, heap: &Heap, goal: &[Cell]) -> bool {
    goal.iter().zip(clause.arguments()).take(KEYED_ARGUMENTS).any(|(&wanted, &found)| {
        if found.is_variable() {
            return false;
        }
        let wanted = heap.resolve(wanted);
        !wanted.is_variable()
            && key(wanted, |address| heap[address]) != key(found, |address| clause.cells[address])
    })
}
