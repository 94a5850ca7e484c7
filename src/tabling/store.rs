//! The declaration and the tables of each tabled predicate.

use super::answers::{record, spread};
use super::subgoals::Subgoals;
use crate::compile::PredicateId;
use crate::database::Stamp;
use crate::term::{Cell, Set};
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
    pub arity: usize,
    /// One for each argument, or none if all are indexes.
    pub modes: Arc<[Keep]>,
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

impl Table {
    /// Its call and its answers, if it is complete.
    pub fn cells(&self) -> Option<&[Cell]> {
        if let State::Complete(cells) = &self.state { Some(cells) } else { None }
    }
}

pub struct Tabled {
    pub declaration: Declaration,
    pub tables: HashTable<Table>,
    /// What the complete tables take.
    pub bytes: usize,
    /// How many of the tables are open.
    pub open: usize,
    /// The names that its clauses have called.
    pub uses: Set<PredicateId>,
    /// The predicates that its clauses have changed.
    pub changes: Set<PredicateId>,
    /// There are none until a program drops tables by goal.
    pub indexes: Vec<Subgoals>,
}

pub fn table_bytes(cells: &[Cell]) -> usize {
    TABLE_BYTES + size_of_val(cells)
}

/// The call of a table.
pub fn call_of(cells: &[Cell]) -> &[Cell] {
    record(cells, 0).map_or(&[], |call| call.cells)
}

impl Tabled {
    pub fn new(declaration: Declaration) -> Tabled {
        Tabled {
            declaration,
            tables: HashTable::new(),
            bytes: 0,
            open: 0,
            uses: Set::default(),
            changes: Set::default(),
            indexes: Vec::new(),
        }
    }

    /// What the complete tables and their indexes take.
    pub fn all_bytes(&self) -> usize {
        self.bytes + self.indexes.iter().map(|index| index.bytes).sum::<usize>()
    }

    /// Drops the complete tables that pass the test, and returns the memory freed.
    pub fn abolish(&mut self, mut test: impl FnMut(&[Cell]) -> bool) -> usize {
        let before = self.all_bytes();
        self.tables.retain(|table| match &table.state {
            State::Complete(cells) if test(cells) => {
                self.bytes -= table_bytes(cells);
                false
            }
            _ => true,
        });
        self.shrink();
        self.indexes.clear();
        before - self.bytes
    }

    pub fn shrink(&mut self) {
        self.tables.shrink_to(2 * self.tables.len(), |table| spread(table.hash));
    }
}

/// A name that tabled predicates have called.
pub struct Used {
    /// The definition that the name led to when it was last looked at, and the state of that.
    pub definition: Option<(PredicateId, Stamp)>,
    /// The positions of the tabled predicates.
    pub users: Set<usize>,
}
