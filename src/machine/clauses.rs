//! Adding and erasing stored clauses, and the references that stand for them.

use super::Machine;
use super::code_store::RuleCode;
use crate::compile::PredicateId;
use crate::database::{Clause, ClauseSlot, Definition, Origin, Source};
use crate::database::{is_protected, prepare_body, split_clause};
use crate::term::{Atom, Attributes, Cell, Fallible, Fault, Functor, subterms};
use std::sync::Arc;

/// Up to this many clauses are erased one by one, which keeps the table's buffers for the next.
const FEW_CLAUSES: usize = 16;

/// How a clause is added.
pub enum Placement {
    /// By `asserta/1`; a new predicate is dynamic.
    First,
    /// By `assertz/1`; a new predicate is dynamic.
    Last,
    /// From a source text; a new predicate is static.
    Loaded(Origin, Option<Source>),
}

impl Machine {
    /// The predicate that a clause with this head in this module belongs to, unless it is one that
    /// programs cannot define.
    pub fn own_predicate(&mut self, module: Atom, functor: Functor) -> Fallible<PredicateId> {
        let found = self.database.find(module, functor);
        if found.is_some_and(|predicate| self.database[predicate].sealed) {
            let indicator = self.heap.indicator(functor);
            let fault = Fault::Permission("modify", "static_procedure", indicator);
            return Fault::Explained(fault.into(), "the host defines it in Rust".into()).raise();
        }
        let is_open = |predicate: PredicateId| match self.database[predicate].definition {
            Definition::Static => module != Atom::SYSTEM,
            definition => definition == Definition::Dynamic,
        };
        if let Some(predicate) = found.filter(|&predicate| is_open(predicate)) {
            return Ok(predicate);
        }
        if let Some(hook) = self.make_hook(module, functor) {
            return Ok(hook);
        }
        let of_library =
            if module == Atom::SYSTEM { self.library_predicate(functor) } else { None };
        if of_library
            .is_some_and(|predicate| self.database[predicate].definition != Definition::Dynamic)
            || is_protected(self.atoms.text(functor.name()), functor.arity())
        {
            return Fault::Permission("modify", "static_procedure", self.heap.indicator(functor))
                .raise();
        }
        Ok(self.predicate(module, functor))
    }

    /// The predicate that `assert/1` and `retract/1` change: the module's own, or a dynamic one
    /// that it imports. It is dynamic or not defined.
    #[inline(always)]
    pub fn changeable_predicate(
        &mut self,
        module: Atom,
        functor: Functor,
    ) -> Fallible<PredicateId> {
        match self.recent_dynamic(module, functor) {
            Some(predicate) if !self.database[predicate].sealed => Ok(predicate),
            _ => self.find_changeable(module, functor),
        }
    }

    /// The module's own dynamic predicate, if it was looked up lately.
    #[inline(always)]
    pub fn recent_dynamic(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        let found = self.database.find_recent(module, functor);
        found.filter(|&predicate| self.database[predicate].definition == Definition::Dynamic)
    }

    fn find_changeable(&mut self, module: Atom, functor: Functor) -> Fallible<PredicateId> {
        let mut predicate = self.own_predicate(module, functor)?;
        if let Definition::Import(_) = self.database[predicate].definition {
            predicate = self.resolve(module, functor).unwrap_or(predicate);
        }
        if self.database[predicate].definition == Definition::Static {
            return Fault::Permission("modify", "static_procedure", self.heap.indicator(functor))
                .raise();
        }
        Ok(predicate)
    }

    /// Checks a clause term and adds it.
    #[inline]
    pub fn add_clause(
        &mut self,
        term: Cell,
        module: Atom,
        placement: Placement,
    ) -> Fallible<(PredicateId, ClauseSlot)> {
        let single_sided = self.single_sided_clause(term, module);
        let (module, head, body) =
            split_clause(&mut self.heap, single_sided.unwrap_or(term), module);
        let functor = self.heap.functor(head).ok_or_else(|| Fault::expected("callable", head))?;
        let body = if body == Cell::TRUE { body } else { prepare_body(&mut self.heap, body)? };
        let (predicate, definition) = match placement {
            Placement::Loaded(..) => (self.own_predicate(module, functor)?, Definition::Static),
            _ => (self.changeable_predicate(module, functor)?, Definition::Dynamic),
        };
        if self.database[predicate].is_single_sided != single_sided.is_some() {
            self.change_kind(predicate, &placement)?;
        }
        if !self.database[predicate].has_clauses() {
            self.define(predicate, definition);
        }
        let slot = self.store_clause(predicate, head, body, placement)?;
        self.note_stored();
        Ok((predicate, slot))
    }

    #[inline(always)]
    pub(super) fn store_clause(
        &mut self,
        predicate: PredicateId,
        head: Cell,
        body: Cell,
        placement: Placement,
    ) -> Fallible<ClauseSlot> {
        let is_rule = body != Cell::TRUE;
        let term = match is_rule {
            true if self.database[predicate].is_single_sided => {
                self.heap.compound(Atom::MATCH_ARROW, &[head, body])
            }
            true => self.heap.compound(Atom::NECK, &[head, body]),
            false => head,
        };
        let mut clause = match Clause::of_constants(&self.heap, term).filter(|_| !is_rule) {
            Some(fact) => fact,
            None => {
                self.scratch.clear();
                self.flattener.append(&mut self.heap, term, Attributes::Drop, &mut self.scratch);
                self.room(self.scratch.len())?;
                Clause::new(&self.scratch, is_rule)
            }
        };
        if is_rule && !self.codes.may_assign && self.database.key(predicate).0 != Atom::SYSTEM {
            self.note_assignment(&clause);
        }
        self.database.generation += 1;
        clause.born = self.database.generation;
        let at_front = matches!(placement, Placement::First);
        if let Placement::Loaded(origin, source) = placement {
            clause.origin = origin;
            clause.source = source.map(Arc::new);
        }
        self.note_change(predicate);
        Ok(self.database.change(predicate, |table| table.add(clause, at_front)))
    }

    /// Whether a rule of the program names `nb_setarg/3`.
    pub fn may_assign(&self) -> bool {
        self.codes.may_assign
    }

    /// The first rule that names a lasting assignment has all code compiled again to allow for it.
    fn note_assignment(&mut self, rule: &Clause) {
        let names = [Atom::NB_SETARG, Atom::NB_LINKARG].map(Some);
        if subterms(&rule.cells).any(|cell| names.contains(&cell.mentioned_atom())) {
            self.codes.may_assign = true;
            self.unlink_all();
        }
    }

    /// Erases a clause; false if it was erased already.
    pub fn erase_clause(&mut self, predicate: PredicateId, slot: ClauseSlot) -> bool {
        self.erase_passed(predicate, slot, usize::MAX)
    }

    /// A walk whose choice point is newer than `barrier` has passed the clause, and needs it no more.
    #[inline(always)]
    pub(super) fn erase_passed(
        &mut self,
        predicate: PredicateId,
        slot: ClauseSlot,
        barrier: usize,
    ) -> bool {
        let Some(clause) =
            self.database[predicate].clauses.as_ref().map(|table| table.clause(slot))
        else {
            return false;
        };
        if clause.erased != u64::MAX {
            return false;
        }
        if clause.is_rule
            && let Some(RuleCode::At(address)) = self.codes.rules.remove(&clause.born)
        {
            self.codes.retire(address);
        }
        self.note_change(predicate);
        self.close_cursors();
        let newest_walk = match self.execution.cursors.last() {
            Some(cursor) if cursor.choice > barrier => cursor.older_walk,
            _ => self.codes.links[predicate.0 as usize].newest_walk,
        };
        self.database.generation += 1;
        let generation = self.database.generation;
        self.database.change(predicate, |table| table.erase(slot, generation, newest_walk));
        true
    }

    /// Erases the clauses that pass the test.
    pub fn erase_clauses(&mut self, predicate: PredicateId, test: impl Fn(&Clause) -> bool) {
        let doomed = self.database[predicate].live_clauses().filter(|entry| test(entry.1));
        let doomed: Vec<ClauseSlot> = doomed.map(|entry| entry.0).collect();
        self.work(16 * doomed.len());
        doomed.into_iter().for_each(|slot| _ = self.erase_clause(predicate, slot));
    }

    /// Erases every clause of a dynamic predicate.
    pub fn erase_all(&mut self, predicate: PredicateId) {
        self.close_cursors();
        let entry = &self.database[predicate];
        let count = entry.clause_count();
        if count <= FEW_CLAUSES
            || self.codes.links[predicate.0 as usize].newest_walk > 0
            || !self.codes.rules.is_empty() && entry.live_clauses().any(|entry| entry.1.is_rule)
        {
            return self.erase_clauses(predicate, |_| true);
        }
        self.work(count);
        self.note_change(predicate);
        self.database.generation += 1;
        let generation = self.database.generation;
        self.database.change(predicate, |table| table.clear(generation));
    }

    #[inline(always)]
    fn note_change(&mut self, predicate: PredicateId) {
        self.codes.touch(predicate);
        if self.uses.is_watching {
            self.uses.changed.insert(predicate);
        }
        let was_hot = std::mem::take(&mut self.codes.links[predicate.0 as usize].heat).has_code;
        let is_static = self.database[predicate].definition == Definition::Static;
        if was_hot || is_static && self.is_linked(predicate) {
            self.unlink(predicate);
        }
    }

    /// The term that stands for a clause: `'$clause'(Predicate, Slot, Born)`.
    pub fn clause_reference(
        &mut self,
        predicate: PredicateId,
        slot: ClauseSlot,
        born: u64,
    ) -> Cell {
        self.structure(
            "$clause",
            &[predicate.0 as usize, slot as usize, born as usize].map(Cell::count),
        )
    }

    /// The clause that a reference stands for, while it is stored.
    pub fn referenced_clause(&self, reference: Cell) -> Option<(PredicateId, ClauseSlot, &Clause)> {
        let ("$clause", &[predicate, slot, born]) = self.name_of(reference)? else { return None };
        let number = |term: Cell| u64::try_from(self.heap.resolve(term).as_small()?).ok();
        let predicate = PredicateId(
            number(predicate).filter(|&index| index < self.database.count() as u64)? as u32,
        );
        let slot = ClauseSlot::try_from(number(slot)?).ok()?;
        Some((
            predicate,
            slot,
            self.database[predicate].clauses.as_ref()?.find(slot, number(born)?)?,
        ))
    }
}
