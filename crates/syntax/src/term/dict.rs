//! Dicts: a tag, and values under keys.
//!
//! `point{x:1, y:2}` is the compound `C'dict'(point, 1, x, 2, y)`, with its keys in the standard
//! order. Dicts with the same keys therefore line up, and unifying, comparing, copying and indexing
//! them need nothing of their own. A program can forge or spoil one with `=../2` or `setarg/3`;
//! a key may then not be found, but nothing worse happens.

use super::{Atom, Atoms, Cell, Functor, Heap, Tag};
use std::cmp::Ordering;

/// A dict on a heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dict {
    pub term: Cell,
    /// How many keys it has.
    pub size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub key: Cell,
    pub value: Cell,
}

impl Functor {
    /// A function on a dict, such as `Point.x`.
    pub const DOT: Functor = Functor::new(Atom::PERIOD, 2);
}

/// Whether a resolved term can be a key: an atom, or an integer that fits a cell.
pub fn is_key(term: Cell) -> bool {
    term.is(Tag::Atom) || term.is(Tag::Integer)
}

/// The standard order, on resolved keys.
pub fn compare_keys(atoms: &Atoms, left: Cell, right: Cell) -> Ordering {
    match (left.as_atom(), right.as_atom()) {
        _ if left == right => Ordering::Equal,
        (Some(left), Some(right)) => atoms.compare(left, right),
        (first, second) => {
            (first.is_some(), left.as_small()).cmp(&(second.is_some(), right.as_small()))
        }
    }
}

impl Dict {
    /// The text of [`Atom::DICT`].
    pub const NAME: &str = "C'dict'";

    /// The resolved tag.
    pub fn tag(self, heap: &Heap) -> Cell {
        heap.resolve(heap[self.term.address() + 1])
    }

    /// The heap address of the value with this index. Its key is in the next cell.
    pub fn value_address(self, index: usize) -> usize {
        self.term.address() + 2 + 2 * index
    }

    /// The resolved key and value with this index.
    pub fn entry(self, heap: &Heap, index: usize) -> Entry {
        let address = self.value_address(index);
        Entry { key: heap.resolve(heap[address + 1]), value: heap.resolve(heap[address]) }
    }

    pub fn entries(self, heap: &Heap) -> impl DoubleEndedIterator<Item = Entry> + '_ {
        (0..self.size).map(move |index| self.entry(heap, index))
    }

    /// The index of a resolved key, or else the index at which it belongs.
    pub fn find(self, heap: &Heap, atoms: &Atoms, key: Cell) -> Result<usize, usize> {
        let (rows, _) = heap.arguments(self.term)[1..].as_chunks();
        rows.binary_search_by(|&[_, other]| compare_keys(atoms, heap.resolve(other), key))
    }

    /// The resolved value under a resolved key.
    pub fn get(self, heap: &Heap, atoms: &Atoms, key: Cell) -> Option<Cell> {
        self.find(heap, atoms, key).ok().map(|index| self.entry(heap, index).value)
    }
}

impl Heap {
    pub fn as_dict(&self, term: Cell) -> Option<Dict> {
        let functor = self.functor(term)?;
        let is_dict = functor.name() == Atom::DICT && functor.arity() % 2 == 1;
        is_dict.then(|| Dict { term: self.resolve(term), size: functor.arity() / 2 })
    }

    /// Starts a dict. The caller pushes each value and then its key, in the order of the keys.
    pub fn open_dict(&mut self, tag: Cell, size: usize) -> Dict {
        let term = self.open_compound(Functor::new(Atom::DICT, 1 + 2 * size));
        self.push(tag);
        Dict { term, size }
    }

    /// A dict of entries that are in the order of their keys.
    pub fn ordered_dict(&mut self, tag: Cell, entries: &[Entry]) -> Dict {
        let dict = self.open_dict(tag, entries.len());
        self.extend(entries.iter().flat_map(|entry| [entry.value, entry.key]));
        dict
    }

    /// A dict of entries in any order, or else a key that occurs twice.
    pub fn dict(&mut self, atoms: &Atoms, tag: Cell, entries: &mut [Entry]) -> Result<Dict, Cell> {
        entries.sort_unstable_by(|left, right| compare_keys(atoms, left.key, right.key));
        match entries.windows(2).find(|pair| pair[0].key == pair[1].key) {
            Some(pair) => Err(pair[0].key),
            None => Ok(self.ordered_dict(tag, entries)),
        }
    }
}
