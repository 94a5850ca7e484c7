//! Going through stored clauses: for dynamic and large predicates, `clause/2` and `retract/1`.
//!
//! A walk compares each head with the goal where it is stored, and copies a clause to the heap only
//! if the two agree and the goal needs some of it. It looks one clause ahead, and leaves a choice
//! point only if there is one. Its position is a cursor on a stack of its own. A cut does not pop
//! that stack; the next walk or erasure drops the cursors whose choice points are gone.

use super::code_store::{RuleCode, Stub};
use super::stack::*;
use super::{Execution, Machine};
use crate::compile::{MAX_REGISTER_ARITY, PredicateId};
use crate::database::single_sided::guard_and_body;
use crate::database::{Arguments, Candidates, Clause, ClauseSlot, Walk};
use crate::library_calls::LibraryCall;
use crate::term::{Cell, Fallible, Functor, Heap, Map};

/// After looking in vain for a better index, walks are offered at least this many clauses before
/// one looks again. One walk counts for at most a quarter of them.
const INDEX_PAUSE: u32 = 2048;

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

#[derive(Clone, Copy)]
pub struct Cursor {
    pub choice: usize,
    pub predicate: PredicateId,
    purpose: Purpose,
    /// The clause to try next, and the position after it.
    slot: ClauseSlot,
    walk: Walk,
    /// The predicate's newest open walk before this one.
    pub older_walk: u64,
}

/// The arguments of the goal that a walk matches.
#[inline(always)]
fn walked_goal<'cells>(
    heap: &'cells Heap,
    registers: &'cells [Cell],
    functor: Functor,
    purpose: Purpose,
) -> Arguments<'cells> {
    let terms = if is_in_registers(functor, purpose) {
        &registers[..functor.arity()]
    } else {
        heap.arguments(registers[0])
    };
    Arguments { cells: heap.as_slice(), terms }
}

/// Whether the clause is worth trying. For all but plain facts and the rules that are to run, this
/// does what it can of unifying the head, and lists the rest for [`Machine::finish_head`].
#[inline(always)]
fn screen(clause: &Clause, goal: Arguments, purpose: Purpose, rest: &mut HeadRest) -> bool {
    match purpose {
        Purpose::Refer | Purpose::Match => true,
        Purpose::Run if clause.is_rule => true,
        _ => clause.is_plain || rest.compare(clause, goal),
    }
}

/// What is left of unifying a stored head with a goal, once they agree wherever both are bound.
#[derive(Clone, Default)]
pub struct HeadRest {
    /// Cells of the stored clause, each with the term that it has yet to be unified with.
    pairs: Vec<(Cell, Cell)>,
    /// With the occurs check, a cycle in one place comes before a clash in a later one, so only
    /// the tops of the arguments are compared beforehand.
    is_shallow: bool,
}

impl HeadRest {
    #[inline(never)]
    fn compare(&mut self, clause: &Clause, goal: Arguments) -> bool {
        let head = clause.head();
        let budget = if self.is_shallow { 0 } else { head.cells.len() };
        self.pairs.clear();
        goal.agree(head, budget, |stored, term| self.pairs.push((stored, term)))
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

    /// Makes the running built-in go through the clauses that match a head and a body.
    #[inline(always)]
    pub fn inspect_clauses(
        &mut self,
        predicate: PredicateId,
        purpose: Purpose,
        [head, body, reference]: [Cell; 3],
    ) -> Fallible<bool> {
        if purpose != Purpose::Retract {
            self.note_use(predicate);
        }
        let may_be_compiled = purpose == Purpose::Inspect && reference == Cell::NIL;
        if may_be_compiled && self.enter_inspection(predicate, head, body) {
            return Ok(true);
        }
        self.execution.registers[..3].copy_from_slice(&[head, body, reference]);
        self.walk_for(predicate, purpose)
    }

    /// Does `clause/2` for the head whose arguments are in the registers.
    pub(super) fn inspect_stored(&mut self, predicate: PredicateId, body: Cell) -> Fallible<bool> {
        let head = self.current_goal(predicate);
        self.execution.registers[..3].copy_from_slice(&[head, body, Cell::NIL]);
        self.walk_for(predicate, Purpose::Inspect)
    }

    #[inline(never)]
    fn walk_for(&mut self, predicate: PredicateId, purpose: Purpose) -> Fallible<bool> {
        self.start_walk(predicate, purpose)
    }

    /// A copy of the code for calls, in which the tests of the purpose are gone.
    #[inline(never)]
    pub(super) fn run_stored(&mut self, predicate: PredicateId) -> Fallible<bool> {
        self.start_walk(predicate, Purpose::Run)
    }

    #[inline(always)]
    fn start_walk(&mut self, predicate: PredicateId, purpose: Purpose) -> Fallible<bool> {
        self.close_cursors();
        self.execution.head_rest.is_shallow = self.checks_occurs();
        let functor = self.database.key(predicate).1;
        let mut steps = 1;
        let (first, second, walk) = loop {
            let Some(table) = &self.database[predicate].clauses else {
                self.count_steps(predicate, purpose, steps, 0);
                return Ok(false);
            };
            let execution = &mut self.execution;
            let goal = walked_goal(&self.heap, &execution.registers, functor, purpose);
            let (mut walk, candidates) = table.walk(goal, self.database.generation);
            if candidates.are_many() && walk.bound != 0 {
                let pause = &mut self.codes.links[predicate.0 as usize].index_pause;
                if *pause == 0 {
                    self.improve_indexes(predicate, purpose, candidates);
                    continue;
                }
                *pause = pause.saturating_sub(candidates.count().min(INDEX_PAUSE / 4));
            }
            let first = loop {
                match table.advance(&mut walk, &self.heap, goal.terms) {
                    Some(it)
                        if screen(table.clause(it), goal, purpose, &mut execution.head_rest) =>
                    {
                        break it;
                    }
                    Some(_) => steps += 1,
                    None => {
                        self.count_steps(predicate, purpose, steps, walk.bound);
                        return Ok(false);
                    }
                }
            };
            let second = table.advance(&mut walk, &self.heap, goal.terms);
            if second.is_none() || self.has_stack_room() {
                break (first, second, walk);
            }
            // This may drop the walk's index, so the walk starts again.
            self.stack_room()?;
        };
        self.count_steps(predicate, purpose, steps, walk.bound);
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

    /// Builds an index that leaves the goal fewer candidates, or else starts a pause.
    #[cold]
    fn improve_indexes(&mut self, predicate: PredicateId, purpose: Purpose, best: Candidates) {
        let functor = self.database.key(predicate).1;
        let goal = walked_goal(&self.heap, &self.execution.registers, functor, purpose);
        let shape = self.database[predicate].clauses.as_ref().and_then(|table| {
            table.missing_shape(goal, best).filter(|_| self.has_room_for_index(table.index_bytes()))
        });
        match shape {
            Some(shape) => self.database.change(predicate, |table| table.build_index(shape)),
            // Its length varies, or a loop of several kinds of call might always end it on the
            // same kind.
            None => {
                let scattered = (self.inferences() as u32).wrapping_mul(0x9e37_79b9) >> 16;
                self.codes.links[predicate.0 as usize].index_pause =
                    INDEX_PAUSE + scattered % INDEX_PAUSE
            }
        }
    }

    /// Counts the clauses that a walk has looked at, as work and towards compiling them.
    #[inline(always)]
    fn count_steps(&mut self, predicate: PredicateId, purpose: Purpose, steps: usize, bound: u16) {
        self.execution.fuel -= steps as i64 - 1;
        if matches!(purpose, Purpose::Run | Purpose::Inspect) {
            self.add_walk_heat(predicate, purpose == Purpose::Inspect, steps, bound);
        }
    }

    #[inline(never)]
    pub(super) fn next_clause(&mut self) -> Fallible<bool> {
        self.close_cursors();
        self.execution.head_rest.is_shallow = self.checks_occurs();
        let execution = &mut self.execution;
        let cursor = execution.cursors.last_mut().expect("a walk's choice point has a cursor");
        let Cursor { predicate, purpose, choice, .. } = *cursor;
        let table =
            self.database[predicate].clauses.as_ref().expect("a walked predicate has clauses");
        let goal =
            walked_goal(&self.heap, &execution.registers, self.database.key(predicate).1, purpose);
        let mut steps = 1;
        let mut next = Some(cursor.slot);
        let found = loop {
            let Some(slot) = next else { break None };
            next = table.advance(&mut cursor.walk, &self.heap, goal.terms);
            if screen(table.clause(slot), goal, purpose, &mut execution.head_rest) {
                break Some(slot);
            }
            steps += 1;
        };
        cursor.slot = next.unwrap_or(cursor.slot);
        let barrier = execution.field(choice, PREVIOUS_CHOICE);
        // The cursor stays for now, and with it the clause, which may be erased.
        if next.is_none() {
            execution.set_choice(barrier);
        }
        execution.fuel -= 1;
        self.count_steps(predicate, purpose, steps, 0);
        found.map_or(Ok(false), |slot| self.try_clause(predicate, slot, purpose, barrier))
    }

    /// Takes a clause that [`screen`] has just let through.
    #[inline(always)]
    fn try_clause(
        &mut self,
        predicate: PredicateId,
        slot: ClauseSlot,
        purpose: Purpose,
        barrier: usize,
    ) -> Fallible<bool> {
        let functor = self.database.key(predicate).1;
        let table =
            self.database[predicate].clauses.as_ref().expect("a walked predicate has clauses");
        let clause = table.clause(slot);
        let born = clause.born;
        let [_, wanted_body, wanted_reference] = [0, 1, 2].map(|it| self.execution.registers[it]);
        self.execution.next = Stub::Proceed.address();
        let mut body = Cell::TRUE;
        let unifies = match purpose {
            Purpose::Run if clause.is_rule => return self.run_rule(predicate, slot, barrier),
            Purpose::Match if clause.is_single_sided() => return self.try_match(predicate, slot),
            Purpose::Match => return Ok(false),
            Purpose::Refer => {
                let reference = self.clause_reference(predicate, slot, born);
                return Ok(self.unify(wanted_reference, reference));
            }
            _ if clause.is_plain => {
                match_constants(&mut self.heap, &mut self.execution, clause, functor, purpose)
            }
            _ => {
                let pairs = &self.execution.head_rest.pairs;
                let needs_copy = clause.is_rule || pairs.iter().any(|pair| pair.0.is_pointer());
                let base = self.heap.top();
                if needs_copy {
                    body = clause.instantiate(&mut self.heap).1;
                }
                // As in SWI-Prolog, `clause/2` shows the cut of a rule only after a guard.
                if purpose == Purpose::Inspect
                    && clause.is_single_sided()
                    && let (None, alone) = guard_and_body(&self.heap, body)
                {
                    body = alone;
                }
                self.finish_head(base)
            }
        };
        if !unifies || purpose == Purpose::Run {
            return Ok(unifies);
        }
        if wanted_reference != Cell::NIL {
            let reference = self.clause_reference(predicate, slot, born);
            if !self.unify(wanted_reference, reference) {
                return Ok(false);
            }
        }
        let unifies = body == wanted_body || self.unify(body, wanted_body);
        // A clause erased since the walk began is still one of its answers.
        if unifies && purpose == Purpose::Retract {
            self.erase_passed(predicate, slot, barrier);
        }
        Ok(unifies)
    }

    /// Unifies the rest of a head. If any of that is more than a constant, a copy of the clause
    /// lies at `base`.
    #[inline(never)]
    fn finish_head(&mut self, base: usize) -> bool {
        (0..self.execution.head_rest.pairs.len()).all(|index| {
            let (stored, term) = self.execution.head_rest.pairs[index];
            if !stored.is_pointer() {
                return self.unify(stored, term);
            }
            let copy = stored.moved_to(base + stored.address());
            // A new variable is younger than any that the goal has, and than any choice point.
            if copy.is_variable() && self.heap[copy.address()] == copy && !self.checks_occurs() {
                self.heap.set(copy.address(), self.heap.resolve(term));
                return true;
            }
            self.unify(copy, term)
        })
    }

    /// Goes on with the code of a rule, or else with its stored body.
    #[inline(never)]
    fn run_rule(
        &mut self,
        predicate: PredicateId,
        slot: ClauseSlot,
        barrier: usize,
    ) -> Fallible<bool> {
        let (module, functor) = self.database.key(predicate);
        let table =
            self.database[predicate].clauses.as_ref().expect("a walked predicate has clauses");
        let clause = table.clause(slot);
        let in_registers = is_in_registers(functor, Purpose::Run);
        let address = match self.codes.rules.get(&clause.born) {
            Some(RuleCode::At(address)) => *address,
            _ => {
                let execution = &mut self.execution;
                let goal = walked_goal(&self.heap, &execution.registers, functor, Purpose::Run);
                if !execution.head_rest.compare(clause, goal) {
                    return Ok(false);
                }
                let base = self.heap.top();
                let (head, body) = clause.instantiate(&mut self.heap);
                let born = Some(clause.born).filter(|_| in_registers && clause.erased == u64::MAX);
                match born.and_then(|born| self.count_run(predicate, born, [head, body])) {
                    Some(address) => address,
                    None => {
                        let body = self.wrap_goals(body)?;
                        let unifies = self.finish_head(base);
                        if unifies {
                            let arguments = [body, module.into(), Cell::count(barrier)];
                            self.enter_library(LibraryCall::Body, &arguments);
                        }
                        return Ok(unifies);
                    }
                }
            }
        };
        self.execution.registers[functor.arity()] = Cell::count(barrier);
        self.execution.next = address;
        Ok(true)
    }

    /// Gives the body of a `=>` rule, if its head matches the goal.
    #[inline(never)]
    fn try_match(&mut self, predicate: PredicateId, slot: ClauseSlot) -> Fallible<bool> {
        let table =
            self.database[predicate].clauses.as_ref().expect("a walked predicate has clauses");
        let start = self.heap.top();
        let (head, body) = table.clause(slot).instantiate(&mut self.heap);
        let wrapped = self.wrap_goals(body)?;
        let [goal, wanted] = [0, 1].map(|register| self.execution.registers[register]);
        Ok(self.match_rule(start, [head, body], goal) && self.unify(wanted, wrapped))
    }
}
