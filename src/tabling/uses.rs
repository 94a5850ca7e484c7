//! What the tables were made from, and dropping them when that changes.
//!
//! While a table is filled, the machine notes the first use of each predicate. Uses are kept for the
//! tabled predicate as a whole. The machine watches the used predicates, and lists those that may
//! have changed. The next tabled call then drops the tables of their users, and of the users of
//! those. A change to any other predicate is never looked at.
//!
//! A tabled predicate's side effects, such as counting its calls, must not drop its own tables, or
//! it would remember nothing. So a change made while tables are being filled spares the predicates
//! that have an open table, and those whose clauses have themselves changed that predicate.

use super::evaluation::Tables;
use super::store::Used;
use crate::compile::PredicateId;
use crate::database::Stamp;
use crate::machine::Machine;
use crate::term::{Atom, Set};

/// What becomes of a predicate that is to lose its tables while one of them is being filled.
#[derive(Clone, Copy, PartialEq)]
pub enum IfOpen {
    Spare,
    /// The complete tables go at once, and the others when no table is open any more.
    Defer,
}

/// The name's definition, which is watched from now on.
fn watch_definition(machine: &mut Machine, name: PredicateId) -> Option<(PredicateId, Stamp)> {
    machine.watch_changes(name);
    let (module, functor) = machine.database.key(name);
    let found = machine.resolve(module, functor)?;
    // The library's own dynamic predicates are its workings, and no part of the program.
    if machine.database.key(found).0 == Atom::SYSTEM {
        return None;
    }
    machine.watch_changes(found);
    Some((found, machine.database[found].stamp()))
}

impl Tables {
    /// Puts what the machine has noted down to the predicate whose clauses are running.
    pub(super) fn note_uses(&mut self, machine: &mut Machine) {
        let Some(running) = self.running else { return };
        let entry = &mut self.predicates[running];
        if std::mem::take(&mut machine.uses.host) {
            self.host_users.insert(running);
        }
        if !machine.uses.changed.is_empty() {
            entry.changes.extend(machine.uses.changed.drain());
        }
        while let Some(name) = machine.uses.predicates.pop() {
            if entry.uses.insert(name) {
                let used = self.used.entry(name).or_insert_with(|| Used {
                    definition: watch_definition(machine, name),
                    users: Set::default(),
                });
                used.users.insert(running);
            }
        }
    }

    /// Drops the tables that are out of date. It has to be called before a table is opened or
    /// closed, since the open tables tell whose side effect a change was.
    #[inline(always)]
    pub(super) fn refresh(&mut self, machine: &mut Machine) {
        if machine.has_watched_changes() {
            self.follow_changes(machine);
        }
        if !self.deferred.is_empty() && self.open.is_empty() {
            let deferred = std::mem::take(&mut self.deferred);
            self.abolish_with_users(machine, deferred, IfOpen::Spare);
        }
    }

    #[inline(never)]
    fn follow_changes(&mut self, machine: &mut Machine) {
        self.note_uses(machine);
        let mut stale = Set::default();
        for name in machine.take_watched_changes() {
            let Some(used) = self.used.get_mut(&name) else { continue };
            let now = watch_definition(machine, name);
            if std::mem::replace(&mut used.definition, now) == now {
                continue;
            }
            let is_side_effect = |user: usize| {
                let changes = &self.predicates[user].changes;
                !self.open.is_empty() && now.is_some_and(|now| changes.contains(&now.0))
            };
            stale.extend(used.users.iter().filter(|&&user| !is_side_effect(user)));
        }
        self.abolish_with_users(machine, stale, IfOpen::Spare);
    }

    /// Drops the tables of the predicates at these positions, and of all that used them.
    pub(super) fn abolish_with_users(
        &mut self,
        machine: &mut Machine,
        mut reached: Set<usize>,
        if_open: IfOpen,
    ) {
        self.note_uses(machine);
        let mut pending: Vec<usize> = reached.iter().copied().collect();
        while let Some(position) = pending.pop() {
            let entry = &mut self.predicates[position];
            if entry.open > 0 {
                match if_open {
                    IfOpen::Spare => continue,
                    IfOpen::Defer => _ = self.deferred.insert(position),
                }
            }
            self.bytes -= entry.abolish(|_| true);
            let predicate = entry.declaration.predicate;
            let names = machine.database.affected(predicate);
            for used in names.filter_map(|name| self.used.get(&name)) {
                if used.definition.is_some_and(|found| found.0 == predicate) {
                    pending.extend(used.users.iter().filter(|&&user| reached.insert(user)));
                }
            }
        }
        // An open table may hold answers from the dropped ones, so later changes must still reach it.
        if reached.iter().all(|&position| self.predicates[position].open == 0) {
            reached.into_iter().for_each(|position| self.forget_uses(position));
        }
    }

    fn forget_uses(&mut self, position: usize) {
        for name in std::mem::take(&mut self.predicates[position].uses) {
            let Some(used) = self.used.get_mut(&name) else { continue };
            used.users.remove(&position);
            if used.users.is_empty() {
                self.used.remove(&name);
            }
        }
    }
}
