//! The machine's side of tabling: the few moments at which it asks the tables, through [`TablingHooks`].
//!
//! A machine has no hooks until a program declares a table, and until then pays nothing.

use super::Machine;
use super::code_store::{Address, Stub};
use crate::compile::PredicateId;
use crate::term::{Atom, Cell, Fallible, Functor, Set};
use std::any::Any;

/// The methods that take the machine are like built-ins: on success the machine proceeds.
pub trait TablingHooks: Any + Send + Sync {
    /// A tabled predicate is called, with its arguments in the registers.
    fn call(&mut self, machine: &mut Machine, predicate: PredicateId) -> Fallible<bool>;
    /// Backtracking has reached one of its choice points, which keeps this term.
    fn retry(&mut self, machine: &mut Machine, term: Cell) -> Fallible<bool>;
    /// One of its delimiters has been reached. The machine then fails, unless this calls Prolog.
    fn delimit(&mut self, machine: &mut Machine, term: Cell) -> Fallible<bool>;
    /// An exception or the query's end has removed the choice points newer than this.
    fn unwind(&mut self, machine: &mut Machine, choice: usize);
    /// Memory has run out. Frees what can be made again, and says in words what was at work.
    fn relieve(&mut self, machine: &Machine) -> Option<String>;
    fn bytes(&self) -> usize;
    /// What a sweep must keep for it.
    fn roots(&self) -> Roots<'_>;
    /// The hooks for a machine with the same program.
    fn fork(&self) -> Box<dyn TablingHooks>;
}

#[derive(Default)]
pub struct Roots<'tabling> {
    pub blocks: Vec<&'tabling [Cell]>,
    pub code: Vec<Address>,
    pub predicates: Vec<PredicateId>,
}

/// What the program has used since the tables last asked; see [`Machine::watch_uses`].
#[derive(Default)]
pub struct Uses {
    pub is_watching: bool,
    pub predicates: Vec<PredicateId>,
    /// The predicates whose clauses it has added or erased.
    pub changed: Set<PredicateId>,
    /// Whether it has made a request, as the call of a host's closure does.
    pub host: bool,
}

impl Machine {
    /// Lends the tables, which are out of the machine meanwhile.
    #[inline]
    pub fn with_tabling<Outcome: Default>(
        &mut self,
        job: impl FnOnce(&mut dyn TablingHooks, &mut Machine) -> Outcome,
    ) -> Outcome {
        let Some(mut tabling) = self.tabling.take() else { return Outcome::default() };
        let outcome = job(&mut *tabling, self);
        self.table_bytes = tabling.bytes();
        self.tabling = Some(tabling);
        outcome
    }

    /// Runs one of the hooks as the current instruction. These keep `table_bytes` up to date
    /// themselves, now and then.
    #[inline]
    pub(super) fn serve_tabling(
        &mut self,
        job: impl FnOnce(&mut dyn TablingHooks, &mut Machine) -> Fallible<bool>,
    ) -> Fallible<bool> {
        self.execution.next = Stub::Proceed.address();
        // Answers can flow for ever without any call, so each step counts as one.
        self.execution.fuel -= 1;
        if self.execution.fuel < 0 {
            self.execution.request_safe_point();
        }
        let Some(mut tabling) = self.tabling.take() else { return Ok(false) };
        let outcome = job(&mut *tabling, self);
        self.tabling = Some(tabling);
        outcome
    }

    pub(super) fn tabling_roots(&self) -> Roots<'_> {
        self.tabling.as_ref().map(|tabling| tabling.roots()).unwrap_or_default()
    }

    pub fn is_tabled(&self, predicate: PredicateId) -> bool {
        self.codes.links.get(predicate.0 as usize).is_some_and(|link| link.is_tabled)
    }

    /// Sends calls of the predicate to the tables, or no longer.
    pub fn set_tabled(&mut self, predicate: PredicateId, is_tabled: bool) {
        self.codes.links[predicate.0 as usize].is_tabled = is_tabled;
        self.unlink(predicate);
    }

    /// The first arguments of the call that is being made.
    pub fn registers(&mut self, count: usize) -> &mut [Cell] {
        &mut self.execution.registers[..count]
    }

    /// From now on, notes the first use of each predicate that is not `known`. That costs a call
    /// nothing: the others' entries go back to the `Link` stub, which does the noting.
    pub fn watch_uses(&mut self, known: impl Fn(PredicateId) -> bool) {
        self.uses.is_watching = true;
        self.codes.forget_entries(|predicate| !known(predicate));
    }

    /// Has the predicate's next change listed. Changes to others cost the tables nothing.
    pub fn watch_changes(&mut self, predicate: PredicateId) {
        self.codes.links[predicate.0 as usize].is_watched = true;
    }

    #[inline(always)]
    pub fn has_watched_changes(&self) -> bool {
        !self.codes.touched.is_empty()
    }

    /// The names whose calls may reach a watched predicate that may have changed.
    pub fn take_watched_changes(&mut self) -> Vec<PredicateId> {
        self.codes.touched.drain(..).flat_map(|changed| self.database.affected(changed)).collect()
    }

    /// Notes that the program has asked about this name, which need not be defined.
    pub fn note_name(&mut self, module: Atom, functor: Functor) {
        if self.uses.is_watching && module != Atom::SYSTEM {
            let name = self.predicate(module, functor);
            self.note_use(name);
        }
    }

    #[inline]
    pub(super) fn note_use(&mut self, predicate: PredicateId) {
        if self.uses.is_watching && !self.uses.predicates.contains(&predicate) {
            self.uses.predicates.push(predicate);
        }
    }
}
