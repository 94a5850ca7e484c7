//! Choosing the index for a goal, and building those that are missing.
//!
//! A goal takes the index that leaves it the fewest clauses. If those are still many, a few of
//! them are compared with the goal. Where they mostly match it, no index can do better; otherwise
//! the parts that are bound on both sides give the shape of a new one.

use super::{ClauseSlot, Table, Walk};
use crate::compile::FEW_CLAUSES;
use crate::database::Arguments;
use crate::database::index::{Chain, Index};
use crate::database::shape::{KEYED_ARGUMENTS, Shape};
use std::sync::PoisonError;

/// How many clauses are compared with a goal to see whether a new index would help.
const SAMPLE: usize = 8;
/// Past this many indexes, a table gets only those of one argument, which are few.
const MAX_INDEXES: usize = 16;

/// The clauses that an index leaves a goal to try: those of its key, and those without one.
#[derive(Clone, Copy)]
pub struct Candidates {
    index: Option<u8>,
    chains: [Chain; 2],
}

impl Candidates {
    #[inline]
    pub fn count(&self) -> u32 {
        self.chains[0].length + self.chains[1].length
    }

    /// Whether an index might be quicker than looking at each.
    #[inline]
    pub fn are_many(&self) -> bool {
        self.count() as usize > FEW_CLAUSES
    }
}

impl Table {
    /// Starts a walk through the best index.
    #[inline(always)]
    pub fn walk(&self, goal: Arguments, generation: u64) -> (Walk, Candidates) {
        let mut best = Candidates { index: None, chains: [self.all, Chain::default()] };
        let mut bound = 0;
        for argument in 0..goal.terms.len().min(KEYED_ARGUMENTS) {
            bound |= u16::from(goal.bound(argument).is_some()) << argument;
        }
        let mut settled = None;
        if self.count > FEW_CLAUSES && bound != 0 {
            for (position, index) in self.indexes.iter().enumerate() {
                let Some(key) = index.shape.key(goal) else { continue };
                if !self.may_use(&index.shape) {
                    continue;
                }
                let chains = [index.chain(key), index.open];
                let found = Candidates { index: Some(position as u8), chains };
                if found.count() <= best.count() {
                    best = found;
                    settled = index.shape.as_top();
                }
                if !best.are_many() {
                    break;
                }
            }
        }
        let telling = bound & !settled.map_or(0, |argument| 1 << argument);
        let next = best.chains.map(|chain| chain.first);
        (Walk { generation, index: best.index, bound, telling, next }, best)
    }

    /// The shape of an index that is likely to leave the goal fewer clauses than the best does.
    pub fn missing_shape(&self, goal: Arguments, best: Candidates) -> Option<Shape> {
        if self.count <= FEW_CLAUSES {
            return None;
        }
        let arguments = 0..goal.terms.len().min(KEYED_ARGUMENTS);
        let bound = arguments.filter_map(|argument| Some((argument, goal.bound(argument)?)));
        let lacks = |argument| self.indexes.iter().all(|it| it.shape.as_top() != Some(argument));
        let mut unseen = bound.clone();
        if let ((argument, term), None) = (unseen.next()?, unseen.next())
            && !term.is_compound()
        {
            return lacks(argument).then(|| Shape::top_of(argument));
        }

        let [keyed, open] = best.chains;
        let longer = if keyed.length < open.length { open } else { keyed };
        if (longer.length as usize) < SAMPLE {
            return None;
        }
        let sample = self.links_of(best.index).ends::<SAMPLE>(longer);
        let sample = sample.map(|slot| self.clause(slot).head());
        let rivals: Vec<Arguments> =
            sample.into_iter().filter(|head| goal.differs(*head)).collect();
        if rivals.len() < SAMPLE / 2 {
            return None;
        }
        // An index of one argument serves more kinds of call, so it is the first to try.
        let excluded =
            |argument| rivals.iter().filter(|it| goal.differs_at_top(**it, argument)).count();
        let single = (bound.rev().map(|(argument, _)| (excluded(argument), argument)))
            .filter(|&(count, argument)| count >= SAMPLE / 2 && lacks(argument))
            .max_by_key(|&(count, _)| count)
            .map(|(_, argument)| Shape::top_of(argument));
        if single.is_some() && best.index.is_none() || self.indexes.len() >= MAX_INDEXES {
            return single;
        }
        Shape::common(goal, &rivals).filter(|it| self.may_use(it) && !self.has_index(it)).or(single)
    }

    #[inline]
    fn may_use(&self, shape: &Shape) -> bool {
        !self.has_failure_loop || !shape.looks_inside()
    }

    fn has_index(&self, shape: &Shape) -> bool {
        self.indexes.iter().any(|index| *index.shape == *shape)
    }

    pub fn build_index(&mut self, shape: Shape) {
        let shared = self.clauses.shared();
        let index = match self.shared_indexes.as_ref().filter(|_| !shared.is_empty()) {
            None => Index::of(shape, self.live()),
            Some(built) => {
                // Others that need this index wait here, which is quicker than building it too.
                let mut built = built.lock().unwrap_or_else(PoisonError::into_inner);
                let known = built.iter().find(|index| *index.shape == shape).cloned();
                let index = known.unwrap_or_else(|| {
                    let mut live: Vec<_> = (0..).zip(shared).filter(|it| it.1.is_live()).collect();
                    live.sort_by_key(|entry| entry.1.rank());
                    let mut index = Index::of(shape, live.into_iter());
                    index.share();
                    if built.len() < MAX_INDEXES + KEYED_ARGUMENTS {
                        built.push(index.clone());
                    }
                    index
                });
                drop(built);
                self.catch_up(index)
            }
        };
        self.indexes.push(index);
    }

    pub fn index_count(&self) -> usize {
        self.indexes.len()
    }

    /// Drops all indexes after the first `count`.
    pub fn keep_indexes(&mut self, count: usize) {
        self.indexes.truncate(count);
    }

    /// Brings an index of the shared clauses up to date with this table's own changes.
    fn catch_up(&self, mut index: Index) -> Index {
        let mut slots: Vec<usize> = self.clauses.unshared().collect();
        for &slot in &slots {
            if let Some(erased) = self.clauses.shared().get(slot).filter(|old| old.is_live()) {
                index.change(erased, |links, chain| links.remove(chain, slot as ClauseSlot));
            }
        }
        slots.retain(|&slot| self.clauses[slot].is_live());
        slots.sort_by_key(|&slot| self.clauses[slot].born);
        for slot in slots {
            let added = &self.clauses[slot];
            index.change(added, |links, chain| links.add(chain, slot as u32, added.at_front));
        }
        index
    }

    /// Takes the indexes that clones have needed, which the next clones are likely to need too.
    pub(super) fn adopt_indexes(&mut self) {
        let Some(built) = &self.shared_indexes else { return };
        let built = built.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for Index { shape, .. } in built {
            if !self.has_index(&shape) && self.indexes.len() < MAX_INDEXES {
                self.build_index(Shape::clone(&shape));
            }
        }
    }
}
