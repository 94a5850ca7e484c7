//! Predicates and their clauses, keyed by module, name and arity.
//!
//! Each predicate keeps its clauses in a `table`, with the hash indexes that calls have needed.
//!
//! A clone of the database shares each predicate's clauses with the original. The first change to a
//! predicate, in either of them, copies its clauses. After [`Database::share`], a change copies
//! none: it is kept in a layer above the shared clauses.

mod arguments;
mod clause;
mod closures;
mod convert;
mod index;
mod protected;
mod recent;
mod shape;
pub mod single_sided;
mod table;

pub use arguments::Arguments;
pub use clause::ClauseSlot;
pub use clause::{Caller, Clause, Origin, Source};
pub use convert::{body_goals, prepare_body, split_clause, strip_module};
pub use protected::is_protected;
pub use recent::Recent;
pub use table::{Candidates, Table, Walk};

use crate::compile::{MAX_REGISTER_ARITY, PredicateId, is_control};
use crate::term::{Atom, Functor, Map, OrderedMap, Set};
use indexmap::IndexSet;
use std::ops::{Index, IndexMut};
// The standard one takes a lock to learn that it is not shared, which each change would wait for.
use triomphe::Arc;

const PREDICATE_BYTES: usize = 256;
/// The module of the places in the table that wait to be used again.
const VACANT: Atom = Atom(u32::MAX);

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
    /// Whether no text may add to it or replace it: the host defines it, or tests that mark do.
    pub sealed: bool,
    /// Whether its newest clause is a `=>` rule, so that a goal which no rule matches is an error.
    pub is_single_sided: bool,
    /// Whether the compiler made it of a lambda or a conjunction.
    pub is_closure: bool,
    /// Whether it is one of those in `machine/hooks.rs`.
    pub is_hook: bool,
    /// Whether a call of it has reached a definition, which may be the library's.
    pub is_called: bool,
    /// Whether another module has ever imported it.
    imported: bool,
    /// The next of the predicates with this name and arity, one for each module.
    namesake: Option<PredicateId>,
}

/// A predicate's state. While it stays the same, so do the clauses and the definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(Definition, u64);

impl Predicate {
    /// Whether the definition is clauses, and so may be listed or changed.
    #[inline]
    pub fn has_clauses(&self) -> bool {
        matches!(self.definition, Definition::Static | Definition::Dynamic)
    }

    /// Whether the program has defined it. A hook counts only while it has clauses.
    pub fn is_defined(&self) -> bool {
        self.definition != Definition::None && !(self.is_hook && self.clause_count() == 0)
    }

    #[inline]
    pub fn stamp(&self) -> Stamp {
        Stamp(self.definition, self.clauses.as_ref().map_or(0, |table| table.changed))
    }

    #[inline(always)]
    fn table_mut(&mut self) -> &mut Table {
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
    pub recent: Recent,
    vacant: Vec<PredicateId>,
    modules: IndexSet<Atom, foldhash::fast::RandomState>,
    /// The first of the predicates with each name and arity.
    namesakes: Map<Functor, PredicateId>,
    /// The defined predicates of each module, but for the static ones of `user` and the library.
    members: Map<Atom, OrderedMap<PredicateId, ()>>,
    /// Whether `recent` leaves out the private predicates of the library.
    hides_library: bool,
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
                && !self.is_hidden(module, found)
            {
                self.recent.note(module, functor, found);
            }
            Some(found)
        })
    }

    /// Makes each `call/N` of a private predicate take the slow path, where it can be refused.
    pub fn hide_library(&mut self) {
        self.hides_library = true;
        self.recent = Default::default();
    }

    fn is_hidden(&self, module: Atom, predicate: PredicateId) -> bool {
        self.hides_library && module == Atom::SYSTEM && {
            let entry = &self[predicate];
            !entry.public && !entry.is_closure && entry.definition != Definition::Dynamic
        }
    }

    /// A predicate found lately. It is never one that `call/N` treats specially.
    #[inline(always)]
    pub fn find_recent(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        self.recent.find(module, functor)
    }

    /// The predicate with this key, made without a definition if it is new.
    pub fn intern(&mut self, module: Atom, functor: Functor) -> PredicateId {
        self.find(module, functor).unwrap_or_else(|| {
            self.modules.insert(module);
            self.bytes += PREDICATE_BYTES;
            let place = self.vacant.pop().unwrap_or(PredicateId(self.count() as u32));
            if self.predicates.len() > place.0 as usize {
                _ = self.predicates.replace_index(place.0 as usize, (module, functor));
            } else {
                self.predicates.insert((module, functor), Predicate::default());
            }
            self[place].namesake = self.namesakes.insert(functor, place);
            place
        })
    }

    pub fn define(&mut self, predicate: PredicateId, definition: Definition) {
        self[predicate].definition = definition;
        let module = self.key(predicate).0;
        let is_member = match definition {
            Definition::None => false,
            Definition::Static => !matches!(module, Atom::USER | Atom::SYSTEM),
            _ => true,
        };
        if is_member {
            self.members.entry(module).or_default().insert(predicate, ());
        } else if let Some(members) = self.members.get_mut(&module) {
            members.swap_remove(&predicate);
            if members.is_empty() {
                self.members.remove(&module);
            }
        }
        if let Definition::Import(exporter) = definition {
            self[exporter].imported = true;
        }
    }

    /// The defined predicates of a module, without the static ones of `user`.
    pub fn members(&self, module: Atom) -> Vec<PredicateId> {
        self.members.get(&module).map_or(Vec::new(), |members| members.keys().copied().collect())
    }

    /// The predicates whose calls may reach this one, itself among them.
    pub fn affected(&self, predicate: PredicateId) -> impl Iterator<Item = PredicateId> {
        let (module, functor) = self.key(predicate);
        let is_seen = matches!(module, Atom::USER | Atom::SYSTEM) || self[predicate].imported;
        let first = if is_seen { self.namesakes[&functor] } else { predicate };
        std::iter::successors(Some(first), move |&id| self[id].namesake.filter(|_| is_seen))
            .filter(move |&id| module == Atom::SYSTEM || self.key(id).0 != Atom::SYSTEM)
    }

    /// The module, name and arity.
    #[inline]
    pub fn key(&self, predicate: PredicateId) -> (Atom, Functor) {
        *self.predicates.get_index(predicate.0 as usize).expect("the table never shrinks").0
    }

    pub fn count(&self) -> usize {
        self.predicates.len()
    }

    /// Whether a number that was kept in a term still stands for some predicate.
    pub fn has(&self, predicate: PredicateId) -> bool {
        self.predicates.get_index(predicate.0 as usize).is_some_and(|entry| entry.0.0 != VACANT)
    }

    pub fn predicate_bytes(&self) -> usize {
        PREDICATE_BYTES * (self.count() - self.vacant.len())
    }

    /// All predicates, in order of first mention until some have been forgotten.
    pub fn ids(&self) -> impl Iterator<Item = PredicateId> + use<> {
        let all = (0..self.count() as u32).map(PredicateId);
        all.filter(|&id| self.has(id)).collect::<Vec<_>>().into_iter()
    }

    /// The module and the functor of each predicate that has a definition.
    pub fn defined(&self) -> impl Iterator<Item = (Atom, Functor)> {
        self.ids().filter(|&id| self[id].is_defined()).map(|id| self.key(id))
    }

    /// Forgets the predicates that have no definition, declaration, importer or other use.
    pub fn sweep(&mut self, mut used: Set<PredicateId>) -> Vec<PredicateId> {
        used.extend(self.predicates.values().filter_map(|entry| match entry.definition {
            Definition::Import(exporter) => Some(exporter),
            _ => None,
        }));
        // `current_predicate/1` lists the library's predicates that a module has called.
        let is_listed = |(module, functor): (Atom, Functor)| {
            (module == Atom::USER || self.members.contains_key(&module))
                && self.find(Atom::SYSTEM, functor).is_some()
        };
        let is_blank = |id: PredicateId| {
            let entry = &self[id];
            let is_declared = entry.multifile
                || entry.discontiguous
                || entry.meta_arguments != 0
                || entry.is_called && is_listed(self.key(id))
                || entry.is_hook;
            entry.definition == Definition::None && !is_declared && entry.clause_count() == 0
        };
        let (unused, kept): (Vec<_>, Vec<_>) =
            self.ids().partition(|id| is_blank(*id) && !used.contains(id));
        for &id in unused.iter().rev() {
            let table = std::mem::take(&mut self[id]).clauses;
            self.bytes -= PREDICATE_BYTES + table.map_or(0, |table| table.bytes());
            _ = self.predicates.replace_index(id.0 as usize, (VACANT, Functor::new(Atom(id.0), 0)));
            self.vacant.push(id);
        }
        self.recent = Default::default();
        let modules: Set<Atom> = kept.iter().map(|&id| self.key(id).0).collect();
        self.modules.retain(|module| modules.contains(module));
        self.namesakes.clear();
        for id in kept {
            self[id].namesake = self.namesakes.insert(self.key(id).1, id);
        }
        unused
    }

    /// The modules in which some predicate has been mentioned.
    pub fn modules(&self) -> &IndexSet<Atom, foldhash::fast::RandomState> {
        &self.modules
    }

    /// Lets clones change and index any predicate without copying its clauses. No walk may be open.
    pub fn share(&mut self) {
        for id in self.ids() {
            if self[id].clauses.as_ref().is_some_and(|table| !table.is_light()) {
                self.change(id, Table::share);
            }
        }
    }

    /// Runs a change to a predicate's clauses, and accounts for its memory.
    #[inline(always)]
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
