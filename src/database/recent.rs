//! The predicates that were found lately, so that `call/N` needs no search.
//!
//! Native code reads the entries too, so their layout and the choice of one are fixed here.

use crate::compile::PredicateId;
use crate::term::{Atom, Cell, Functor};

/// Two words: the functor, then the module in the low half and the predicate in the high half.
type Entry = std::cell::Cell<[u64; 2]>;

#[derive(Clone)]
#[repr(transparent)]
pub struct Recent([Entry; 1 << Recent::BITS]);

impl Default for Recent {
    /// No functor is the word zero.
    fn default() -> Recent {
        Recent(std::array::from_fn(|_| Entry::default()))
    }
}

impl Recent {
    /// An entry's position is this many of the top bits of `(functor + (module >> 20)) * SPREAD`, with
    /// the module as a cell.
    pub const BITS: u32 = 7;
    /// Only its low half acts on the name, so that half is the golden ratio.
    pub const SPREAD: u64 = 0x7f4a_7c15_9e37_79b9;

    #[inline(always)]
    fn entry(&self, module: Atom, functor: Functor) -> &Entry {
        let key = functor.0.bits().wrapping_add((Cell::atom(module).bits() as i64 >> 20) as u64);
        &self.0[(key.wrapping_mul(Recent::SPREAD) >> (64 - Recent::BITS)) as usize]
    }

    #[inline(always)]
    pub fn find(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        let [first, second] = self.entry(module, functor).get();
        (first == functor.0.bits() && second as u32 == module.0)
            .then_some(PredicateId((second >> 32) as u32))
    }

    pub fn note(&self, module: Atom, functor: Functor, found: PredicateId) {
        let second = u64::from(found.0) << 32 | u64::from(module.0);
        self.entry(module, functor).set([functor.0.bits(), second]);
    }
}
