//! Chains of clauses, and hash indexes that keep one chain for each key.
//!
//! A clause taken out of a chain keeps its link forward, so a walk that stands on it goes on.

use super::shape::Shape;
use super::{Clause, ClauseSlot};
use crate::layered::{FEW, Layered};
use crate::term::Map;
use hashbrown::hash_map::Entry;
use std::ops::IndexMut;
use std::sync::Arc;

pub const NONE: ClauseSlot = ClauseSlot::MAX;
const DETACHED: ClauseSlot = NONE - 1;
const PREVIOUS: usize = 0;
const NEXT: usize = 1;

#[derive(Clone, Copy)]
pub struct Chain {
    pub first: ClauseSlot,
    pub length: u32,
}

impl Default for Chain {
    fn default() -> Chain {
        Chain { first: NONE, length: 0 }
    }
}

impl Chain {
    #[inline(always)]
    fn add<Store>(&mut self, links: &mut Store, slot: ClauseSlot, at_front: bool)
    where
        Store: IndexMut<usize, Output = [ClauseSlot; 2]> + ?Sized,
    {
        self.length += 1;
        if self.first == NONE {
            links[slot as usize] = [slot, NONE];
            self.first = slot;
            return;
        }
        let last = std::mem::replace(&mut links[self.first as usize][PREVIOUS], slot);
        if at_front {
            links[slot as usize] = [last, self.first];
            self.first = slot;
        } else {
            links[slot as usize] = [last, NONE];
            links[last as usize][NEXT] = slot;
        }
    }

    #[inline(always)]
    fn remove<Store>(&mut self, links: &mut Store, slot: ClauseSlot)
    where
        Store: IndexMut<usize, Output = [ClauseSlot; 2]> + ?Sized,
    {
        let [previous, next] = links[slot as usize];
        if previous == DETACHED {
            return;
        }
        links[slot as usize][PREVIOUS] = DETACHED;
        if slot == self.first {
            self.first = next;
        } else {
            links[previous as usize][NEXT] = next;
        }
        self.length -= 1;
        if self.length > 0 {
            links[if next == NONE { self.first } else { next } as usize][PREVIOUS] = previous;
        }
    }
}

/// Keeps the code for shared tables out of the functions that others run.
#[cold]
#[inline(never)]
pub fn out_of_line<Outcome>(action: impl FnOnce() -> Outcome) -> Outcome {
    action()
}

/// The previous and the next clause of each slot, in whichever chain it is. The last clause of a
/// chain counts as the one before its first.
#[derive(Clone, Default)]
pub struct Links(Layered<[ClauseSlot; 2]>);

impl Links {
    #[inline]
    pub fn next(&self, slot: ClauseSlot) -> ClauseSlot {
        self.0[slot as usize][NEXT]
    }

    /// [`Links::next`] in a quicker form, unless the links are shared.
    #[inline(always)]
    pub fn plain(&self) -> Option<impl Fn(ClauseSlot) -> ClauseSlot> {
        self.0.as_slice().map(|links| |slot: ClauseSlot| links[slot as usize][NEXT])
    }

    #[inline(always)]
    pub fn add(&mut self, chain: &mut Chain, slot: ClauseSlot, at_front: bool) {
        while self.0.len() <= slot as usize {
            self.0.push([DETACHED, NONE]);
        }
        match self.0.as_mut_slice() {
            Some(links) => chain.add(links, slot, at_front),
            None => out_of_line(|| chain.add(&mut self.0, slot, at_front)),
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, chain: &mut Chain, slot: ClauseSlot) {
        if (slot as usize) < self.0.len() {
            match self.0.as_mut_slice() {
                Some(links) => chain.remove(links, slot),
                None => out_of_line(|| chain.remove(&mut self.0, slot)),
            }
        }
    }

    /// Removes erased clauses from the front, where no open walk can come upon them from behind.
    pub fn trim(&mut self, chain: &mut Chain, clauses: &Layered<Clause>) {
        while clauses.get(chain.first as usize).is_some_and(|clause| !clause.is_live()) {
            self.remove(chain, chain.first);
        }
    }

    /// The slots at both ends of a chain that has at least `COUNT`.
    pub fn ends<const COUNT: usize>(&self, chain: Chain) -> [ClauseSlot; COUNT] {
        let mut front = chain.first;
        let mut back = chain.first;
        std::array::from_fn(|position| {
            if position % 2 == 0 {
                let next = self.next(front);
                return std::mem::replace(&mut front, next);
            }
            back = self.0[back as usize][PREVIOUS];
            back
        })
    }

    pub fn is_light(&self) -> bool {
        self.0.is_light()
    }

    pub fn share(&mut self) {
        self.0.share();
    }
}

#[derive(Clone)]
pub struct Index {
    pub shape: Arc<Shape>,
    /// An empty chain is kept here only to hide one in `shared`.
    keyed: Map<u64, Chain>,
    /// The chains as they were at the last [`Index::share`].
    shared: Option<Arc<Map<u64, Chain>>>,
    /// The clauses that are too open to have a key, which every call must try.
    pub open: Chain,
    pub links: Links,
}

impl Index {
    /// The index of these clauses, which come in their order.
    pub fn of<'table>(
        shape: Shape,
        clauses: impl Iterator<Item = (ClauseSlot, &'table Clause)>,
    ) -> Index {
        let (keyed, open, links) = Default::default();
        let mut index = Index { shape: Arc::new(shape), keyed, shared: None, open, links };
        for (slot, clause) in clauses {
            index.change(clause, |links, chain| links.add(chain, slot, false));
        }
        index
    }

    #[inline(always)]
    pub fn chain(&self, key: u64) -> Chain {
        let shared = || self.shared.as_ref()?.get(&key);
        self.keyed.get(&key).or_else(shared).copied().unwrap_or_default()
    }

    /// Changes the chain that the clause belongs in.
    #[inline]
    pub fn change(&mut self, clause: &Clause, change: impl FnOnce(&mut Links, &mut Chain)) {
        let Some(key) = self.shape.key(clause.head()) else {
            return change(&mut self.links, &mut self.open);
        };
        let shared = self.shared.as_ref().and_then(|shared| shared.get(&key)).copied();
        match self.keyed.entry(key) {
            Entry::Occupied(mut entry) => {
                change(&mut self.links, entry.get_mut());
                if entry.get().length == 0 && shared.is_none() {
                    entry.remove();
                }
            }
            // Changed before it is stored, so nothing waits for its place to reach the cache.
            Entry::Vacant(entry) => {
                let mut chain = shared.unwrap_or_default();
                change(&mut self.links, &mut chain);
                if chain.length > 0 || shared.is_some() {
                    entry.insert(chain);
                }
            }
        }
    }

    pub fn is_light(&self) -> bool {
        self.links.is_light() && self.keyed.capacity() <= 2 * FEW
    }

    /// Makes cloning take constant time.
    pub fn share(&mut self) {
        self.links.share();
        if self.keyed.len() > FEW {
            let mut keyed = std::mem::take(&mut self.keyed);
            if let Some(older) = self.shared.take() {
                let newer = std::mem::replace(&mut keyed, Arc::unwrap_or_clone(older));
                keyed.extend(newer);
                keyed.retain(|_, chain| chain.length > 0);
            }
            self.shared = Some(Arc::new(keyed));
        }
        self.keyed.shrink_to_fit();
    }
}
