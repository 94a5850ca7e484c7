//! The holes of a domain that is too wide for bits, as a search tree of its gaps.
//!
//! ```text
//! '..'(First, Last, Rank, Lower, Higher)
//! ```
//!
//! The values from `First` to `Last` are missing. `Lower` and `Higher` are trees, or `[]`. It is a
//! zip tree: no node is under one of a lower rank, and a new node draws its rank from a hash, which
//! keeps the tree shallow whatever the order of removals. So finding a value, removing one and
//! moving a bound all take logarithmic time. Gaps outside the domain's bounds mean nothing.

use super::integer::Integer;
use super::layout::{HOLES, Variable};
use super::set::Set;
use super::solver::Solver;
use crate::term::{Atom, Cell, Functor, Heap};
use std::hash::BuildHasher;

const GAP: Functor = Functor::new(Atom::RANGE, 5);
const LOWER: usize = 4;
const HIGHER: usize = 5;

struct Gap<Value> {
    first: Value,
    last: Value,
    rank: i64,
    address: usize,
}

/// The holes of a set of several intervals, in the form that a variable's record holds.
pub fn holes_of<Value: Integer>(set: &Set<Value>, heap: &mut Heap) -> Cell {
    let root = balanced(set.intervals(), heap);
    heap.pair(root, Cell::NIL)
}

/// The tree of the gaps between the intervals.
fn balanced<Value: Integer>(intervals: &[(Value, Value)], heap: &mut Heap) -> Cell {
    if intervals.len() < 2 {
        return Cell::NIL;
    }
    let middle = intervals.len() / 2;
    let parts = [
        intervals[middle - 1].1.offset(1).write(heap),
        intervals[middle].0.offset(-1).write(heap),
        Cell::small(middle.ilog2().into()),
        balanced(&intervals[..middle], heap),
        balanced(&intervals[middle..], heap),
    ];
    heap.compound(GAP.name(), &parts)
}

/// These are for a variable whose holes are such a tree. Each loop is bounded, since a program can
/// tie the tree into a cycle.
impl Solver<'_> {
    /// The address of the cell that holds the tree.
    fn root(&self, variable: Variable) -> usize {
        self.fields(variable)[HOLES].address()
    }

    /// The node that the cell at this address holds.
    #[inline]
    fn gap<Value: Integer>(&self, place: usize) -> Option<Gap<Value>> {
        let heap = &self.machine.heap;
        let &[_, first, last, rank, _, _] = self.shaped(heap[place], GAP).ok()?;
        Some(Gap {
            first: Value::read(heap, first),
            last: Value::read(heap, last),
            rank: rank.assume_small(),
            address: heap[place].address(),
        })
    }

    /// The first and the last value of some gap that reaches between `low` and `high`.
    pub fn gap_between<Value: Integer>(
        &self,
        variable: Variable,
        low: &Value,
        high: &Value,
    ) -> Option<(Value, Value)> {
        let mut place = self.root(variable);
        for _ in self.longest_list() {
            let gap = self.gap::<Value>(place)?;
            if gap.last >= *low && gap.first <= *high {
                return Some((gap.first, gap.last));
            }
            place = gap.address + if gap.last < *low { HIGHER } else { LOWER };
        }
        None
    }

    /// The least and the greatest value between the two that are in no gap, if there are any.
    pub fn ends_outside_gaps<Value: Integer>(
        &self,
        variable: Variable,
        mut low: Value,
        mut high: Value,
    ) -> Option<(Value, Value)> {
        for _ in self.longest_list() {
            if low > high {
                break;
            } else if let Some((_, last)) = self.gap_between(variable, &low, &low) {
                low = last.offset(1);
            } else if let Some((first, _)) = self.gap_between(variable, &high, &high) {
                high = first.offset(-1);
            } else {
                return Some((low, high));
            }
        }
        None
    }

    /// The values from `min` to `max` that are in no gap.
    pub fn outside_gaps<Value: Integer>(
        &self,
        variable: Variable,
        min: Value,
        max: Value,
    ) -> Set<Value> {
        let mut intervals = Vec::new();
        let mut start = min;
        // The nodes whose lower trees are being walked.
        let mut above = Vec::new();
        let mut place = self.root(variable);
        for _ in self.longest_list() {
            match self.gap::<Value>(place) {
                Some(gap) if gap.last < start => place = gap.address + HIGHER,
                Some(gap) => {
                    place = gap.address + LOWER;
                    above.push(gap);
                }
                None => {
                    let Some(gap) = above.pop().filter(|gap| gap.first <= max) else { break };
                    intervals.push((start, gap.first.offset(-1)));
                    start = gap.last.offset(1);
                    place = gap.address + HIGHER;
                }
            }
        }
        intervals.into_iter().chain([(start, max)]).collect()
    }

    /// Makes a gap of a value that is in none.
    pub fn add_gap<Value: Integer>(&mut self, variable: Variable, value: &Value) {
        let term = value.write(&mut self.machine.heap);
        let hash = foldhash::quality::FixedState::default().hash_one(term);
        let rank = i64::from(hash.trailing_zeros());
        let mut place = self.root(variable);
        for _ in self.longest_list() {
            let Some(gap) = self.gap::<Value>(place).filter(|gap| gap.rank >= rank) else { break };
            place = gap.address + if gap.last < *value { HIGHER } else { LOWER };
        }
        let parts = [term, term, Cell::small(rank), Cell::NIL, Cell::NIL];
        let node = self.machine.heap.compound(GAP.name(), &parts);
        // The tree that was in this place is split between the two sides of the new node.
        let mut ends = [node.address() + LOWER, node.address() + HIGHER];
        let mut rest = place;
        for _ in self.longest_list() {
            let Some(gap) = self.gap::<Value>(rest) else { break };
            let is_lower = gap.last < *value;
            let end = &mut ends[usize::from(!is_lower)];
            self.machine.assign(*end, self.machine.heap[rest]);
            rest = gap.address + if is_lower { HIGHER } else { LOWER };
            *end = rest;
        }
        ends.into_iter().for_each(|end| self.machine.assign(end, Cell::NIL));
        self.machine.assign(place, node);
    }
}
