//! An index of a predicate's complete tables, for dropping those whose calls unify with a goal.
//!
//! A pattern is the set of places at which a term has variables. If a call and a goal unify, they
//! are identical outside the places of both their patterns. So for the goals of one pattern, each
//! call is filed under a hash of what lies outside those places. A goal is then looked up once for
//! each pattern that the calls have, and most predicates have few.

use crate::term::{Cell, Functor, Map, Set, Tag};
use smallvec::SmallVec;
use std::hash::{BuildHasher, Hash, Hasher};

/// What filing a call takes, with the room to spare.
const ENTRY_BYTES: usize = 64;

/// Each place is a hash of the way to it, and they are sorted. Should two places have one hash,
/// both are left out of the keys, which only makes more calls look alike.
pub type Pattern = Vec<u64>;

pub struct Subgoals {
    pub goals: Pattern,
    /// The pattern of each call, joined with that of the goals.
    masks: Set<Pattern>,
    /// The hashes of the tables under each key. Some of those may have been dropped since.
    tables: Map<u64, SmallVec<[u32; 4]>>,
    /// How many calls have ever been filed, and a bound on the memory that this took.
    pub filed: usize,
    pub bytes: usize,
}

/// Visits the place and the cell of each subterm of a call, and enters it if `visit` says so.
fn walk(call: &[Cell], arity: usize, mut visit: impl FnMut(u64, Cell) -> bool) {
    let mut pending: SmallVec<[_; 8]> = SmallVec::from_elem((0, 0..arity), 1);
    while let Some((outer, addresses)) = pending.pop() {
        for (index, &cell) in call[addresses].iter().enumerate() {
            let place = foldhash::quality::FixedState::default().hash_one((outer, index));
            let address = cell.address();
            match (visit(place, cell), cell.tag()) {
                (true, Tag::List) => pending.push((place, address..address + 2)),
                (true, Tag::Structure) => {
                    pending.push((place, address + 1..address + 1 + Functor(call[address]).arity()))
                }
                _ => {}
            }
        }
    }
}

/// The places of a call's variables, and those of another pattern.
pub fn pattern_of(call: &[Cell], arity: usize, others: &[u64]) -> Pattern {
    let mut pattern = others.to_vec();
    walk(call, arity, |place, cell| {
        pattern.extend(cell.is_variable().then_some(place));
        true
    });
    pattern.sort_unstable();
    pattern.dedup();
    pattern
}

fn key_of(call: &[Cell], arity: usize, mask: &Pattern) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    walk(call, arity, |place, cell| {
        if mask.binary_search(&place).is_ok() {
            return false;
        }
        let address = cell.address();
        match cell.tag() {
            Tag::List => Functor::LIST.hash(&mut hasher),
            Tag::Structure => call[address].hash(&mut hasher),
            Tag::Boxed => call[address..=address + call[address].raw_cells()].hash(&mut hasher),
            _ => cell.hash(&mut hasher),
        }
        true
    });
    hasher.finish()
}

impl Subgoals {
    pub fn new(goals: Pattern) -> Subgoals {
        let bytes = size_of_val(&*goals);
        Subgoals { goals, masks: Set::default(), tables: Map::default(), filed: 0, bytes }
    }

    /// Files the call of the table with this hash.
    pub fn file(&mut self, call: &[Cell], arity: usize, table: u32) {
        let mask = pattern_of(call, arity, &self.goals);
        self.tables.entry(key_of(call, arity, &mask)).or_default().push(table);
        self.filed += 1;
        self.bytes += ENTRY_BYTES;
        let bytes = ENTRY_BYTES + size_of_val(&*mask);
        self.bytes += if self.masks.insert(mask) { bytes } else { 0 };
    }

    /// Offers the hash of each table whose call may unify with the goal, and forgets it unless
    /// `stays` says so. Returns how many times the goal was looked up.
    pub fn sift(
        &mut self,
        goal: &[Cell],
        arity: usize,
        mut stays: impl FnMut(u32) -> bool,
    ) -> usize {
        for mask in &self.masks {
            if let Some(tables) = self.tables.get_mut(&key_of(goal, arity, mask)) {
                tables.retain(|table| stays(*table));
            }
        }
        self.masks.len()
    }
}
