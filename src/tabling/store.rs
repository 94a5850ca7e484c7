//! The tables of each tabled predicate, and the knowledge of when they are out of date.
//!
//! While a table is filled, the machine notes the first use of each predicate. Those uses are kept
//! for the tabled predicate as a whole, each with a stamp of its clauses. If a stamp changes, all
//! tables of that predicate go, and with them those of the predicates that used it.

use super::answers::{record, spread};
use crate::compile::PredicateId;
use crate::database::{Definition, Stamp};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Map};
use hashbrown::HashTable;
use std::sync::Arc;

/// What a table takes beside its cells: its entry, with the room to spare, and its allocation.
const TABLE_BYTES: usize = 80;

/// What is kept of an argument, over the answers that agree in the index arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Index,
    First,
    Last,
    Min,
    Max,
    /// Whatever `table_join/4` computes.
    Joined,
}

#[derive(Clone)]
pub struct Declaration {
    pub predicate: PredicateId,
    /// One for each argument, or none if all are indexes.
    pub modes: Arc<[Keep]>,
    pub is_incremental: bool,
}

pub enum State {
    /// It is being filled, and has this place among the open tables.
    Open(usize),
    /// Its call, and then its answers.
    Complete(Arc<[Cell]>),
}

pub struct Table {
    pub hash: u32,
    pub state: State,
}

pub struct Tabled {
    pub declaration: Declaration,
    pub tables: HashTable<Table>,
    /// What the complete tables take.
    pub bytes: usize,
    /// For each name that its clauses called, the definition found and its stamp.
    pub uses: Map<PredicateId, Option<(PredicateId, Stamp)>>,
    pub uses_host: bool,
}

pub fn table_bytes(cells: &[Cell]) -> usize {
    TABLE_BYTES + size_of_val(cells)
}

/// The call of a table.
pub fn call_of(cells: &[Cell]) -> &[Cell] {
    record(cells, 0).map_or(&[], |call| call.cells)
}

fn definition(machine: &mut Machine, name: PredicateId) -> Option<(PredicateId, Stamp)> {
    let (module, functor) = machine.database.key(name);
    let found = machine.resolve(module, functor)?;
    // The library's own dynamic predicates are its workings, and no part of the program.
    (machine.database.key(found).0 != Atom::SYSTEM)
        .then(|| (found, machine.database[found].stamp()))
}

impl Tabled {
    pub fn new(declaration: Declaration) -> Tabled {
        Tabled {
            declaration,
            tables: HashTable::new(),
            bytes: 0,
            uses: Map::default(),
            uses_host: false,
        }
    }

    /// Takes what the machine has noted.
    pub fn note_uses(&mut self, machine: &mut Machine) {
        self.uses_host |= std::mem::take(&mut machine.uses.host);
        while let Some(name) = machine.uses.predicates.pop() {
            self.uses.entry(name).or_insert_with(|| definition(machine, name));
        }
    }

    /// Within one query, only an incremental table follows the changes to dynamic predicates.
    pub fn is_stale(&self, machine: &mut Machine, is_new_query: bool) -> bool {
        let follows_all = is_new_query || self.declaration.is_incremental;
        is_new_query && self.uses_host
            || self.uses.iter().any(|(&name, &then)| {
                let now = definition(machine, name);
                let is_same = now.zip(then).filter(|(now, then)| now.0 == then.0);
                let is_dynamic = is_same.is_some_and(|(now, _)| {
                    machine.database[now.0].definition == Definition::Dynamic
                });
                now != then && (follows_all || !is_dynamic)
            })
    }

    pub fn depends_on(&self, predicate: PredicateId) -> bool {
        self.uses.values().flatten().any(|used| used.0 == predicate)
    }

    /// Drops the complete tables that pass the test, and returns the memory freed.
    pub fn abolish(&mut self, mut test: impl FnMut(&[Cell]) -> bool) -> usize {
        let before = self.bytes;
        self.tables.retain(|table| match &table.state {
            State::Complete(cells) if test(cells) => {
                self.bytes -= table_bytes(cells);
                false
            }
            _ => true,
        });
        self.tables.shrink_to(2 * self.tables.len(), |table| spread(table.hash));
        if self.tables.is_empty() {
            (self.uses, self.uses_host) = Default::default();
        }
        before - self.bytes
    }
}
