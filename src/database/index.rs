//! Chains of clauses, and hash indexes that keep one chain for each key of an argument.
//!
//! A clause taken out of a chain keeps its link forward, so a walk that stands on it goes on.

use super::{Clause, ClauseSlot};
use crate::compile::key;
use crate::term::{Cell, Functor, Map, Tag};

pub const NONE: ClauseSlot = ClauseSlot::MAX;
const DETACHED: ClauseSlot = NONE - 1;
/// How many subterms a deep key covers.
const DEEP_SUBTERMS: usize = 64;

#[derive(Clone, Copy)]
pub struct Chain {
    pub first: ClauseSlot,
    last: ClauseSlot,
}

impl Default for Chain {
    fn default() -> Chain {
        Chain { first: NONE, last: NONE }
    }
}

/// The previous and the next clause of each slot, in whichever chain it is.
#[derive(Clone, Default)]
pub struct Links(Vec<[ClauseSlot; 2]>);

impl Links {
    #[inline]
    pub fn next(&self, slot: ClauseSlot) -> ClauseSlot {
        self.0[slot as usize][1]
    }

    pub fn add(&mut self, chain: &mut Chain, slot: ClauseSlot, at_front: bool) {
        if self.0.len() <= slot as usize {
            self.0.resize(slot as usize + 1, [DETACHED, NONE]);
        }
        let [previous, next] = if at_front { [NONE, chain.first] } else { [chain.last, NONE] };
        self.0[slot as usize] = [previous, next];
        self.join(chain, previous, slot);
        self.join(chain, slot, next);
    }

    fn join(&mut self, chain: &mut Chain, previous: ClauseSlot, next: ClauseSlot) {
        *self.0.get_mut(previous as usize).map_or(&mut chain.first, |links| &mut links[1]) = next;
        *self.0.get_mut(next as usize).map_or(&mut chain.last, |links| &mut links[0]) = previous;
    }

    pub fn remove(&mut self, chain: &mut Chain, slot: ClauseSlot) {
        if let Some(&[previous, next]) =
            self.0.get(slot as usize).filter(|links| links[0] != DETACHED)
        {
            self.join(chain, previous, next);
            self.0[slot as usize][0] = DETACHED;
        }
    }

    /// Removes erased clauses from the front, where no open walk can come upon them from behind.
    pub fn trim(&mut self, chain: &mut Chain, clauses: &[Clause]) {
        while clauses.get(chain.first as usize).is_some_and(|clause| clause.erased != u64::MAX) {
            self.remove(chain, chain.first);
        }
    }
}

#[derive(Clone)]
pub struct Index {
    pub argument: usize,
    /// Whether keys cover the inside of compounds too.
    pub deep: bool,
    pub keyed: Map<Cell, Chain>,
    /// The clauses whose argument is too open to have a key, which every call must try.
    pub open: Chain,
    pub links: Links,
}

impl Index {
    pub fn new(argument: usize, deep: bool) -> Index {
        Index {
            argument,
            deep,
            keyed: Map::default(),
            open: Chain::default(),
            links: Links::default(),
        }
    }

    /// Changes the chain that the clause belongs in.
    #[inline]
    pub fn change(&mut self, clause: &Clause, change: impl FnOnce(&mut Links, &mut Chain)) {
        match hashed_key(&clause.cells, clause.arguments()[self.argument], self.deep) {
            None => change(&mut self.links, &mut self.open),
            Some(key) => {
                let mut entry = self.keyed.entry(key).or_insert_entry(Chain::default());
                change(&mut self.links, entry.get_mut());
                if entry.get().first == NONE {
                    entry.remove();
                }
            }
        }
    }
}

/// A word that is the same for all terms that unify, if the term is bound enough to have one.
/// `cells` is the heap or the flat term that it lies in.
#[inline]
pub fn hashed_key(cells: &[Cell], term: Cell, deep: bool) -> Option<Cell> {
    if !term.is_pointer() && !deep {
        return Some(term);
    }
    let mut pending = [Cell::default(); DEEP_SUBTERMS];
    let (mut queued, mut hash) = (1, 0_u64);
    let mut mix = |cell: Cell| {
        hash = (hash.rotate_left(23) ^ cell.bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    pending[0] = term;
    for position in 0..if deep { DEEP_SUBTERMS } else { 1 } {
        if position == queued {
            break;
        }
        let mut term = pending[position];
        while term.is_variable() {
            term = Some(cells[term.address()]).filter(|&next| next != term)?;
        }
        let (key, address) = (key(term, |address| cells[address]), term.address());
        if !deep && !term.is(Tag::Boxed) {
            return Some(key);
        }
        mix(key);
        let arguments = match term.tag() {
            Tag::List => &cells[address..address + 2],
            Tag::Structure => &cells[address + 1..][..Functor(key).arity()],
            Tag::Boxed => {
                cells[address + 1..][..key.raw_cells()].iter().copied().for_each(&mut mix);
                continue;
            }
            _ => continue,
        };
        let taken = arguments.len().min(DEEP_SUBTERMS - queued);
        pending[queued..][..taken].copy_from_slice(&arguments[..taken]);
        queued += taken;
    }
    Some(Cell::from_bits(hash))
}
