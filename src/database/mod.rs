//! Predicates and their clauses, keyed by module, name and arity.
//!
//! Cloning is cheap: a predicate's clauses are shared until one side changes them.

mod clause;
mod files;
mod index;
mod protected;
mod table;

pub use clause::{Clause, Origin, Source, body_goals, prepare_body, split_clause, strip_module};
pub use files::{File, Text};
pub use protected::is_protected;
pub use table::{ClauseSlot, Table, Walk};

use crate::compile::{MAX_REGISTER_ARITY, PredicateId, is_control};
use crate::term::{Atom, Functor, OrderedMap};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

type Recent = std::cell::Cell<Option<(Functor, Atom, PredicateId)>>;

/// What a predicate is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Definition {
    /// Only mentioned so far; calls go on to `user` and then to the library.
    #[default]
    None,
    Static,
    Dynamic,
    Builtin(u16),
    /// `call/N`.
    Meta,
    Import(PredicateId),
}

#[derive(Clone, Default)]
pub struct Predicate {
    pub definition: Definition,
    pub clauses: Option<Arc<Table>>,
    /// One bit for each argument that arrives with its caller's module.
    pub meta_arguments: u32,
    /// Whether other modules see this predicate of the library.
    pub public: bool,
    pub multifile: bool,
    pub discontiguous: bool,
}

impl Predicate {
    /// Whether the definition is clauses, and so may be listed or changed.
    pub fn has_clauses(&self) -> bool {
        matches!(self.definition, Definition::Static | Definition::Dynamic)
    }

    pub fn table_mut(&mut self) -> &mut Table {
        Arc::make_mut(self.clauses.get_or_insert_default())
    }

    /// The clauses that a new call would see.
    pub fn live_clauses(&self) -> impl Iterator<Item = (ClauseSlot, &Clause)> {
        self.clauses.iter().flat_map(|table| table.live())
    }

    pub fn clause_count(&self) -> usize {
        self.clauses.as_ref().map_or(0, |table| table.count())
    }
}

#[derive(Clone, Default)]
pub struct Database {
    predicates: OrderedMap<(Atom, Functor), Predicate>,
    /// A cache of 128 look-ups, for `call/N` above all.
    recent: [[Recent; 16]; 8],
    modules: Vec<Atom>,
    files: Vec<File>,
    /// Counts additions and removals. A call sees the clauses of the generation it began in.
    pub generation: u64,
    /// The memory that predicates, clauses and indexes take.
    pub bytes: usize,
}

impl Database {
    #[inline]
    pub fn find(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        self.find_recent(module, functor).or_else(|| {
            let found = PredicateId(self.predicates.get_index_of(&(module, functor))? as u32);
            if !is_control(functor)
                && functor != Functor::QUALIFIED
                && functor.arity() <= MAX_REGISTER_ARITY
            {
                self.recent_entry(module, functor).set(Some((functor, module, found)));
            }
            Some(found)
        })
    }

    /// A predicate found lately. It is never one that `call/N` treats specially.
    #[inline(always)]
    pub fn find_recent(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        let entry = self.recent_entry(module, functor).get()?;
        (entry.0 == functor && entry.1 == module).then_some(entry.2)
    }

    #[inline(always)]
    fn recent_entry(&self, module: Atom, functor: Functor) -> &Recent {
        let hash = (functor.0.0 ^ u64::from(module.0) << 12).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &self.recent[(hash >> 61) as usize][(hash >> 57) as usize % 16]
    }

    /// The predicate with this key, made without a definition if it is new.
    pub fn intern(&mut self, module: Atom, functor: Functor) -> PredicateId {
        self.find(module, functor).unwrap_or_else(|| {
            if !self.modules.contains(&module) {
                self.modules.push(module);
            }
            self.bytes += 256;
            PredicateId(
                self.predicates.insert_full((module, functor), Predicate::default()).0 as u32,
            )
        })
    }

    /// The module, name and arity.
    #[inline]
    pub fn key(&self, predicate: PredicateId) -> (Atom, Functor) {
        *self.predicates.get_index(predicate.0 as usize).expect("predicates are never removed").0
    }

    pub fn count(&self) -> usize {
        self.predicates.len()
    }

    /// All predicates, in order of first mention.
    pub fn ids(&self) -> impl Iterator<Item = PredicateId> + use<> {
        (0..self.count() as u32).map(PredicateId)
    }

    /// The modules in which some predicate has been mentioned.
    pub fn modules(&self) -> &[Atom] {
        &self.modules
    }

    /// Runs a change to a predicate's clauses, and accounts for its memory.
    #[inline]
    pub fn change<Outcome>(
        &mut self,
        predicate: PredicateId,
        change: impl FnOnce(&mut Table) -> Outcome,
    ) -> Outcome {
        let table = self.predicates[predicate.0 as usize].table_mut();
        let before = table.bytes();
        let outcome = change(table);
        self.bytes = self.bytes + table.bytes() - before;
        outcome
    }
}

impl Index<PredicateId> for Database {
    type Output = Predicate;

    #[inline]
    fn index(&self, predicate: PredicateId) -> &Predicate {
        &self.predicates[predicate.0 as usize]
    }
}

impl IndexMut<PredicateId> for Database {
    fn index_mut(&mut self, predicate: PredicateId) -> &mut Predicate {
        &mut self.predicates[predicate.0 as usize]
    }
}
