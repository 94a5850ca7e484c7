//! The names that variables have in a trace: the source's, made distinct by a suffix.
//!
//! A name belongs to a heap address. It lasts until backtracking undoes the event that gave it,
//! and it does not keep its variable alive.

use crate::term::Atoms;
use crate::term::{Cell, Heap, Map, Set, Tag};
use std::cell::RefCell;
use std::sync::Arc;

/// How many of the newest names are searched for the variable that an attributed one replaced.
const MAX_SEARCHED: usize = 4096;

/// Up to this many names outlive their variables, so that a collection changes no later name.
const MAX_KEPT: usize = 1 << 16;
const FREED: usize = usize::MAX;

struct Entry {
    address: usize,
    /// The event that gave the name.
    event: u64,
    name: Arc<str>,
    /// The source's name, and the suffix that it had reached before.
    stem: (Arc<str>, usize),
}

#[derive(Default)]
pub struct NameTable {
    /// The query's variables, which are only entered if it is traced.
    pub query: Vec<(Arc<str>, Cell)>,
    has_entered_query: bool,
    entries: Vec<Entry>,
    by_address: Map<usize, Arc<str>>,
    taken: Set<Arc<str>>,
    suffixes: Map<Arc<str>, usize>,
}

impl NameTable {
    pub fn clear(&mut self) {
        self.query.clear();
        self.has_entered_query = false;
        if !self.suffixes.is_empty() {
            *self = NameTable::default();
        }
    }

    /// Forgets the names given after this event.
    pub fn rewind(&mut self, event: u64) {
        while let Some(entry) = self.entries.pop_if(|entry| entry.event > event) {
            self.by_address.remove(&entry.address);
            self.taken.remove(&entry.name);
            self.suffixes.insert(entry.stem.0, entry.stem.1);
        }
        if self.entries.is_empty() {
            self.suffixes.clear();
        }
        if !std::mem::replace(&mut self.has_entered_query, true) {
            for (name, variable) in self.query.clone() {
                self.give(variable, &name, 0);
            }
        }
    }

    /// The variable's name. If it has none it gets `stem`, with a suffix if that is taken.
    pub fn give(&mut self, variable: Cell, stem: &str, event: u64) -> Arc<str> {
        if let Some(name) = self.by_address.get(&variable.address()) {
            return name.clone();
        }
        let known = self.suffixes.get_key_value(stem).map(|(stem, &suffix)| (stem.clone(), suffix));
        let (stem, before) = known.unwrap_or((stem.into(), 0));
        let mut suffix = before;
        let name = loop {
            suffix += 1;
            let name = match &*stem {
                "_" => format!("_{suffix}").into(),
                _ if suffix == 1 => stem.clone(),
                _ => format!("{stem}_{suffix}").into(),
            };
            if self.taken.insert(Arc::clone(&name)) {
                break name;
            }
        };
        self.suffixes.insert(stem.clone(), suffix);
        self.by_address.insert(variable.address(), name.clone());
        let address = variable.address();
        self.entries.push(Entry { address, event, name: name.clone(), stem: (stem, before) });
        name
    }

    /// The name of a variable, bound or not.
    pub fn of(&mut self, heap: &Heap, variable: Cell, event: u64) -> Arc<str> {
        // Giving a variable its first attribute binds it to a new one.
        let searched = if variable.is(Tag::Attributed) { MAX_SEARCHED } else { 0 };
        let replaced = |entry: &&Entry| heap.as_slice().get(entry.address) == Some(&variable);
        // Others may have been bound to it since, so the oldest name is its own.
        match self.entries.iter().rev().take(searched).rfind(replaced) {
            Some(entry) => entry.name.clone(),
            None => self.give(variable, "_", event),
        }
    }

    /// A name for a clause's variable that no other variable has: `source` if that can be.
    pub fn distinct(&self, heap: &Heap, source: &Arc<str>, variable: Cell) -> Arc<str> {
        let link = |cell: &Cell| {
            let next = *heap.as_slice().get(cell.address())?;
            (next.is(Tag::Variable) && next != *cell).then_some(next)
        };
        let first = Some(variable).filter(|cell| cell.is(Tag::Variable));
        let name = |cell: Cell| self.by_address.get(&cell.address());
        let mut aliases = std::iter::successors(first, link).take(MAX_SEARCHED).filter_map(name);
        match first.and_then(name) {
            Some(own) => own.clone(),
            None if self.taken.contains(source) && !aliases.any(|alias| alias == source) => {
                format!("{source}'").into()
            }
            None => source.clone(),
        }
    }

    /// Follows a collection, which gives each address its new one or frees it.
    pub fn relocate(&mut self, moved: impl Fn(usize) -> Option<usize>) {
        self.query.retain_mut(|(_, variable)| {
            moved(variable.address())
                .map(|to| *variable = Cell::pointer(Tag::Variable, to))
                .is_some()
        });
        for entry in &mut self.entries {
            entry.address = moved(entry.address).unwrap_or(FREED);
        }
        if self.entries.len() > MAX_KEPT {
            self.entries.retain(|entry| entry.address != FREED);
            self.taken = self.entries.iter().map(|entry| entry.name.clone()).collect();
        }
        self.by_address =
            self.entries.iter().map(|entry| (entry.address, entry.name.clone())).collect();
    }
}

/// A traced query's terms at an event.
pub struct Terms<'query> {
    pub(crate) heap: &'query mut Heap,
    pub(crate) atoms: &'query Atoms,
    pub(crate) names: &'query RefCell<NameTable>,
    /// The number of the event, which dates a name that is given now.
    pub(crate) event: u64,
    /// The list of the goals that the tracer has kept, newest first.
    pub(crate) kept: Cell,
}
