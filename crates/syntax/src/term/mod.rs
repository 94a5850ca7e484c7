//! Terms: tagged cells, atoms, numbers, the heap and owned flat terms.
//!
//! A term is a `cell`, which is either a whole value, such as an atom or a small integer, or a
//! tagged address in the `heap`. A term that must outlive backtracking is copied out as a `flat`
//! term.
//!
//! Nothing here recurses in Rust to an unbounded depth, and every traversal ends on cyclic terms.

mod arithmetic;
mod atom;
mod cell;
mod dict;
mod fault;
mod flat;
mod heap;
mod indexed;
mod number;
mod order;
mod renaming;
mod storage;
mod walk;
mod words;

pub(crate) use arithmetic::is_constant;
pub use arithmetic::{Clock, Evaluator, FloatRules, Random, is_function};
pub use atom::{Atom, Atoms, opening};
pub use cell::{Cell, Functor, Tag};
pub use dict::{Dict, Entry, compare_keys, is_key};
pub use fault::{Fallible, Fault};
pub use flat::{Attributes, Flattener, shared_addresses, subterms};
pub use heap::{Heap, ListEnd, View};
pub use indexed::Indexed;
pub use number::Number;
pub use order::compare;
pub use storage::reserve_at_least;
pub use walk::{BitSet, Revisits};

/// A hash map with a fast hasher, for tables whose order never shows.
pub type Map<Key, Value> = hashbrown::HashMap<Key, Value, foldhash::fast::RandomState>;
/// A hash set with a fast hasher.
pub type Set<Key> = hashbrown::HashSet<Key, foldhash::fast::RandomState>;
/// A hash map that keeps the order of insertion.
pub type OrderedMap<Key, Value> = indexmap::IndexMap<Key, Value, foldhash::fast::RandomState>;
