//! Checks the heap against what the unchecked loops take for granted. A build with debug
//! assertions does this before and after each collection.
//!
//! - Every term that a root reaches points below the top, at a cell of the kind that its tag says.
//! - No such term would dangle after backtracking: a cell that points past some choice point's
//!   part of the heap is on the trail.
//! - The collector knows of every old cell of such a term that points at a young one.

use super::roots::Roots;
use crate::machine::Machine;
use crate::machine::stack::HEAP;
use crate::term::{BitSet, Functor, Tag};

impl Machine {
    /// The cells below `old` are old, and `changed` lists in order those known to point above.
    pub(super) fn verify_heap(&mut self, roots: &Roots, old: usize, changed: &[usize]) {
        if !cfg!(debug_assertions) {
            return;
        }
        let mut pending = Vec::new();
        self.each_root(roots, |root| pending.push(*root));
        let cells = self.heap.as_slice();
        let execution = &self.execution;
        let mut raw = BitSet::with_capacity(cells.len());
        let mut address = 0;
        while let Some(cell) = cells.get(address) {
            (1..=cell.raw_cells()).for_each(|offset| _ = raw.insert(address + offset));
            address += 1 + cell.raw_cells();
        }
        assert_eq!(address, cells.len(), "a box runs past the top");

        let mut trailed = BitSet::with_capacity(cells.len());
        let mut entries = execution.trail.iter().rev();
        while let Some(entry) = entries.next() {
            assert!(
                entry.address() < cells.len() && !raw.has(entry.address()),
                "a stray trail entry"
            );
            trailed.insert(entry.address());
            if entry.is(Tag::Header) {
                entries.next();
            }
        }
        // The tops to which backtracking can return, highest first.
        let top_at =
            |choice: usize| (execution.stack[choice - HEAP].max(execution.heap_floor) / 8) as usize;
        let tops: Vec<usize> = execution.choices().map(top_at).collect();
        assert!(tops.is_sorted_by(|newer, older| newer >= older) && tops[0] <= cells.len());
        assert_eq!(execution.trail_below / 8, tops[0] as u64, "more is trailed than need be");
        let age = |address: usize| tops.partition_point(|&top| top > address);

        let mut seen = BitSet::with_capacity(cells.len());
        while let Some(term) = pending.pop() {
            assert!(!term.is(Tag::Header), "a header stands where a term should");
            if !term.is_pointer() {
                continue;
            }
            let address = term.address();
            assert!(address < cells.len() && !raw.has(address), "{term:?} dangles");
            let target = cells[address];
            let is_functor = target.is(Tag::Header) && target.mentioned_atom().is_some();
            let inside = match term.tag() {
                Tag::Variable => address..address + 1,
                Tag::List | Tag::Attributed => address..address + 2,
                Tag::Structure if is_functor && !seen.insert(address) => continue,
                Tag::Structure if is_functor => address + 1..address + 1 + Functor(target).arity(),
                Tag::Boxed if target.is(Tag::Header) && !is_functor => continue,
                _ => panic!("{term:?} points at {target:?}"),
            };
            for address in inside.filter(|&address| seen.insert(address)) {
                let part = cells[address];
                if part.is_pointer() && part.address() > address && !trailed.has(address) {
                    assert_eq!(age(address), age(part.address()), "cell {address} is not trailed");
                }
                if part.is_pointer() && address < old && part.address() >= old {
                    assert!(changed.binary_search(&address).is_ok(), "cell {address} is forgotten");
                }
                pending.push(part);
            }
        }
    }
}
