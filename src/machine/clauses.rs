//! Changing and walking stored clauses: dynamic and large predicates, `clause/2`, `retract/1`.
//!
//! A walk looks one clause ahead, and leaves a choice point only if there is one. Its position
//! is a cursor on a stack of its own. A cut does not pop that stack; the next walk or erasure
//! drops the cursors whose choice points are gone.

use super::code_store::{RuleCode, Stub};
use super::stack::*;
use super::{Execution, Machine};
use crate::compile::{Code, MAX_REGISTER_ARITY, PredicateId};
use crate::database::single_sided::guard_and_body;
use crate::database::{Clause, ClauseSlot, Definition, Origin, Source, Walk};
use crate::database::{is_protected, prepare_body, split_clause};
use crate::library_calls::LibraryCall;
use crate::term::subterms;
use crate::term::{Atom, Attributes, Cell, Fallible, Fault, Functor, Heap, Map};
use std::sync::Arc;

/// How often a dynamic rule runs from its stored form before it is worth compiling.
const RUNS_BEFORE_COMPILING: u8 = 12;
/// Up to this many clauses are erased one by one, which keeps the table's buffers for the next.
const FEW_CLAUSES: usize = 16;

/// What to do with each clause. But for `Run`, the registers hold a head, a body and a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Run,
    Inspect,
    Retract,
    /// Gives only the reference, for the tracer to unify the head itself.
    Refer,
    /// Gives the body of a `=>` rule that matches, ready to run.
    Match,
}

/// How a clause is added.
pub enum Placement {
    /// By `asserta/1`; a new predicate is dynamic.
    First,
    /// By `assertz/1`; a new predicate is dynamic.
    Last,
    /// From a source text; a new predicate is static.
    Loaded(Origin, Option<Source>),
}

#[derive(Clone, Copy)]
pub struct Cursor {
    choice: usize,
    pub predicate: PredicateId,
    purpose: Purpose,
    /// The clause to try next, and the position after it.
    slot: ClauseSlot,
    walk: Walk,
    /// The predicate's newest open walk before this one.
    older_walk: u64,
}

/// The arguments of the goal that a walk matches.
#[inline(always)]
fn walked_goal<'cells>(
    heap: &'cells Heap,
    registers: &'cells [Cell],
    functor: Functor,
    purpose: Purpose,
) -> &'cells [Cell] {
    if is_in_registers(functor, purpose) {
        &registers[..functor.arity()]
    } else {
        heap.arguments(registers[0])
    }
}

#[inline(always)]
fn is_in_registers(functor: Functor, purpose: Purpose) -> bool {
    purpose == Purpose::Run && functor.arity() <= MAX_REGISTER_ARITY
}

/// Unifies the goal in the registers with a fact on constants, which needs no copy of that.
#[inline(always)]
fn match_constants(
    heap: &mut Heap,
    execution: &mut Execution,
    fact: &Clause,
    functor: Functor,
    purpose: Purpose,
) -> bool {
    let in_registers = is_in_registers(functor, purpose);
    let start = if in_registers {
        0
    } else {
        heap.argument_addresses(heap.resolve(execution.registers[0])).start
    };
    for (index, &constant) in fact.arguments()[..functor.arity()].iter().enumerate() {
        let term = heap.resolve(if in_registers {
            execution.registers[index]
        } else {
            heap[start + index]
        });
        if term.is_variable() {
            heap.set(term.address(), constant);
            execution.note_binding(term);
        } else if term != constant {
            return false;
        }
    }
    true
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
        self.scratch.clear();
        self.flattener.append(&mut self.heap, term, Attributes::Drop, &mut self.scratch);
        self.room(self.scratch.len())?;
        let mut clause = Clause::new(&self.scratch, is_rule);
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

    /// The first rule that names a lasting assignment has all code compiled again to allow for it.
    fn note_assignment(&mut self, rule: &Clause) {
        let names = ["nb_setarg", "nb_linkarg"].map(|name| Some(self.atoms.intern(name)));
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
    fn erase_passed(&mut self, predicate: PredicateId, slot: ClauseSlot, barrier: usize) -> bool {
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
            || entry.live_clauses().any(|entry| entry.1.is_rule)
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
        if self.database[predicate].definition == Definition::Static && self.is_linked(predicate) {
            self.unlink(predicate);
        }
    }

    /// Drops the cursors whose choice points are gone, and the clauses that only they could see.
    #[inline(always)]
    pub(super) fn close_cursors(&mut self) {
        while let Some(cursor) = self.execution.cursors.last()
            && (cursor.choice > self.execution.choice
                || self.execution.field(cursor.choice, ALTERNATIVE) != Stub::NextClause.address())
        {
            self.close_cursor();
        }
    }

    #[inline(never)]
    fn close_cursor(&mut self) {
        let Some(Cursor { predicate, older_walk, .. }) = self.execution.cursors.pop() else {
            return;
        };
        self.codes.links[predicate.0 as usize].newest_walk = older_walk;
        if self.database[predicate].clauses.as_ref().is_some_and(|table| table.has_dead()) {
            self.database.change(predicate, |table| table.purge(older_walk));
        }
    }

    /// Frees the indexes that no open walk needs. Calls build them again if they fit.
    #[cold]
    pub(super) fn drop_indexes(&mut self) {
        let mut needed: Map<PredicateId, usize> = Map::default();
        for cursor in &self.execution.cursors {
            let count = needed.entry(cursor.predicate).or_default();
            *count = cursor.walk.indexes_needed().max(*count);
        }
        for predicate in self.database.ids() {
            let kept = needed.get(&predicate).copied().unwrap_or(0);
            if self.database[predicate].clauses.as_ref().is_some_and(|it| it.index_count() > kept) {
                self.database.change(predicate, |table| table.keep_indexes(kept));
            }
        }
    }

    /// Makes the running built-in go through the clauses that match a head and a body.
    pub fn inspect_clauses(
        &mut self,
        predicate: PredicateId,
        purpose: Purpose,
        terms: [Cell; 3],
    ) -> Fallible<bool> {
        if purpose != Purpose::Retract {
            self.note_use(predicate);
        }
        self.execution.registers[..3].copy_from_slice(&terms);
        self.walk_clauses(predicate, purpose)
    }

    /// The clauses that the walk at this choice point has yet to try for `goal`.
    pub fn clauses_left(&self, choice: usize, goal: Cell) -> impl Iterator<Item = ClauseSlot> {
        let cursors = &self.execution.cursors;
        let cursor = cursors.get(cursors.partition_point(|cursor| cursor.choice < choice));
        let cursor = cursor.filter(|cursor| {
            cursor.choice == choice
                && self.heap.functor(goal) == Some(self.database.key(cursor.predicate).1)
        });
        cursor.into_iter().flat_map(move |&Cursor { predicate, slot, mut walk, .. }| {
            let table = &self.database[predicate].clauses;
            let goal = self.heap.arguments(goal);
            std::iter::successors(Some(slot), move |_| {
                table.as_ref()?.advance(&mut walk, &self.heap, goal)
            })
        })
    }

    /// The predicate whose clauses this choice point walks, if it does.
    pub fn walked_at(&self, choice: usize) -> Option<PredicateId> {
        let cursors = &self.execution.cursors;
        let cursor = cursors.get(cursors.partition_point(|cursor| cursor.choice < choice))?;
        (cursor.choice == choice).then_some(cursor.predicate)
    }

    pub(super) fn walk_clauses(
        &mut self,
        predicate: PredicateId,
        purpose: Purpose,
    ) -> Fallible<bool> {
        // A copy of the code for calls, in which the tests of the purpose are gone.
        match purpose {
            Purpose::Run => self.start_walk(predicate, Purpose::Run),
            _ => self.start_walk(predicate, purpose),
        }
    }

    #[inline(always)]
    fn start_walk(&mut self, predicate: PredicateId, purpose: Purpose) -> Fallible<bool> {
        self.close_cursors();
        let functor = self.database.key(predicate).1;
        let mut builds = true;
        let (first, second, walk) = loop {
            let Some(table) = &self.database[predicate].clauses else { return Ok(false) };
            let goal = walked_goal(&self.heap, &self.execution.registers, functor, purpose);
            match table.walk(&self.heap, goal, self.database.generation, builds) {
                Ok(mut walk) => {
                    let Some(first) = table.advance(&mut walk, &self.heap, goal) else {
                        return Ok(false);
                    };
                    let second = table.advance(&mut walk, &self.heap, goal);
                    if second.is_none() || self.has_stack_room() {
                        break (first, second, walk);
                    }
                    // This may drop the walk's index, so the walk starts again.
                    self.stack_room()?;
                }
                Err(_) if !self.has_room_for_index(table.index_bytes()) => builds = false,
                Err(shape) => self.database.change(predicate, |table| table.build_index(shape)),
            }
        };
        let barrier = self.execution.choice;
        if let Some(slot) = second {
            let count = if purpose == Purpose::Run { self.register_count(predicate) } else { 3 };
            self.push_choice(count, Stub::NextClause.address());
            let older_walk = std::mem::replace(
                &mut self.codes.links[predicate.0 as usize].newest_walk,
                walk.generation,
            );
            self.execution.cursors.push(Cursor {
                choice: self.execution.choice,
                predicate,
                purpose,
                slot,
                walk,
                older_walk,
            });
        }
        self.try_clause(predicate, first, purpose, barrier)
    }

    pub(super) fn next_clause(&mut self) -> Fallible<bool> {
        self.close_cursors();
        let execution = &mut self.execution;
        let cursor = execution.cursors.last_mut().expect("a walk's choice point has a cursor");
        let Cursor { predicate, purpose, slot, choice, .. } = *cursor;
        let table =
            self.database[predicate].clauses.as_ref().expect("a walked predicate has clauses");
        let goal =
            walked_goal(&self.heap, &execution.registers, self.database.key(predicate).1, purpose);
        let next = table.advance(&mut cursor.walk, &self.heap, goal);
        cursor.slot = next.unwrap_or(slot);
        let barrier = execution.field(choice, PREVIOUS_CHOICE);
        // The cursor stays for now, and with it the clause, which may be erased.
        if next.is_none() {
            execution.set_choice(barrier);
        }
        execution.fuel -= 1;
        self.try_clause(predicate, slot, purpose, barrier)
    }

    #[inline(always)]
    fn try_clause(
        &mut self,
        predicate: PredicateId,
        slot: ClauseSlot,
        purpose: Purpose,
        barrier: usize,
    ) -> Fallible<bool> {
        let functor = self.database.key(predicate).1;
        if is_in_registers(functor, purpose)
            && let Some(table) = &self.database[predicate].clauses
            && let fact @ Clause { is_plain: true, .. } = table.clause(slot)
        {
            self.execution.next = Stub::Proceed.address();
            return Ok(match_constants(
                &mut self.heap,
                &mut self.execution,
                fact,
                functor,
                purpose,
            ));
        }
        self.try_any_clause(predicate, slot, purpose, barrier)
    }

    #[inline(never)]
    fn try_any_clause(
        &mut self,
        predicate: PredicateId,
        slot: ClauseSlot,
        purpose: Purpose,
        barrier: usize,
    ) -> Fallible<bool> {
        let (module, functor) = self.database.key(predicate);
        let in_registers = is_in_registers(functor, purpose);
        let table =
            self.database[predicate].clauses.as_ref().expect("a walked predicate has clauses");
        let clause = table.clause(slot);
        let born = clause.born;
        if purpose == Purpose::Refer {
            let reference = self.clause_reference(predicate, slot, born);
            self.execution.next = Stub::Proceed.address();
            return Ok(self.unify(self.execution.registers[2], reference));
        }
        if in_registers
            && clause.is_rule
            && let Some(RuleCode::At(address)) = self.codes.rules.get(&born)
        {
            self.execution.registers[functor.arity()] = Cell::count(barrier);
            self.execution.next = *address;
            return Ok(true);
        }
        let compiles = in_registers && clause.is_rule && clause.erased == u64::MAX;
        let [first, second, third] = [0, 1, 2].map(|register| self.execution.registers[register]);
        let (unifies, body) = if clause.is_plain {
            (
                match_constants(&mut self.heap, &mut self.execution, clause, functor, purpose),
                Cell::TRUE,
            )
        } else {
            let start = self.heap.top();
            let is_single_sided = clause.is_single_sided();
            let (head, mut body) = clause.instantiate(&mut self.heap);
            if is_single_sided && purpose == Purpose::Match {
                let wrapped = self.wrap_goals(body)?;
                self.execution.next = Stub::Proceed.address();
                return Ok(
                    self.match_rule(start, [head, body], first) && self.unify(second, wrapped)
                );
            }
            // As in SWI-Prolog, `clause/2` shows the cut of a rule only after a guard.
            if is_single_sided
                && purpose == Purpose::Inspect
                && let (None, alone) = guard_and_body(&self.heap, body)
            {
                body = alone;
            }
            if compiles && let Some(address) = self.count_run(predicate, born, [head, body]) {
                self.execution.registers[functor.arity()] = Cell::count(barrier);
                self.execution.next = address;
                return Ok(true);
            }
            let runs_body = purpose == Purpose::Run && body != Cell::TRUE;
            let body = if runs_body { self.wrap_goals(body)? } else { body };
            let unifies = if in_registers {
                let arguments = self.heap.argument_addresses(head);
                arguments.enumerate().all(|(index, address)| {
                    self.unify(self.heap[address], self.execution.registers[index])
                })
            } else {
                self.unify(head, first)
            };
            (unifies, body)
        };
        self.execution.next = Stub::Proceed.address();
        if !unifies || purpose == Purpose::Run {
            if unifies && body != Cell::TRUE {
                self.enter_library(LibraryCall::Body, &[body, module.into(), Cell::count(barrier)]);
            }
            return Ok(unifies);
        }
        if third != Cell::NIL {
            let reference = self.clause_reference(predicate, slot, born);
            if !self.unify(third, reference) {
                return Ok(false);
            }
        }
        let unifies = body == second || self.unify(body, second);
        // A clause erased since the walk began is still one of its answers.
        if unifies && purpose == Purpose::Retract {
            self.erase_passed(predicate, slot, barrier);
        }
        Ok(unifies)
    }

    /// Compiles a predicate before its first call: whole, or else each of its rules.
    pub fn compile_ahead(&mut self, predicate: PredicateId) {
        if self.is_tabled(predicate) {
            self.clauses_entry(predicate, false);
            self.code(predicate);
            return;
        }
        let is_whole = self.code(predicate).is_none_or(|code| !code.clauses.is_empty());
        let is_too_wide = self.database.key(predicate).1.arity() > MAX_REGISTER_ARITY;
        if is_whole || is_too_wide || self.database[predicate].is_single_sided {
            return;
        }
        let rules = self.database[predicate].live_clauses().filter(|entry| entry.1.is_rule);
        for clause in rules.map(|entry| entry.1.clone()).collect::<Vec<_>>() {
            if let None | Some(RuleCode::Runs(_)) = self.codes.rules.get(&clause.born) {
                let top = self.heap.top();
                let parts = clause.instantiate(&mut self.heap).into();
                self.compile_rule(predicate, clause.born, parts);
                self.heap.release(top);
            }
        }
    }

    /// Counts a run of a rule, and compiles it when it has run often enough.
    fn count_run(&mut self, predicate: PredicateId, born: u64, parts: [Cell; 2]) -> Option<usize> {
        let is_dynamic = self.database[predicate].definition == Definition::Dynamic;
        let RuleCode::Runs(runs) = self.codes.rules.entry(born).or_insert(RuleCode::Runs(0)) else {
            return None;
        };
        *runs += 1;
        if is_dynamic && *runs < RUNS_BEFORE_COMPILING {
            return None;
        }
        self.compile_rule(predicate, born, parts)
    }

    fn compile_rule(
        &mut self,
        predicate: PredicateId,
        born: u64,
        parts: [Cell; 2],
    ) -> Option<usize> {
        let term = self.heap.compound(Atom::NECK, &parts);
        let code = self.with_compiler(predicate, |unit| unit.table_clause(term)).ok();
        // The cut barrier follows the arguments.
        let registers = self.register_count(predicate) + 1;
        let address =
            code.map(|code| self.install(Code { clauses: vec![born], ..code }, registers));
        self.codes.rules.insert(born, address.map_or(RuleCode::Declined, RuleCode::At));
        address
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
