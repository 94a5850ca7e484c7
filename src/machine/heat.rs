//! Compiling stored clauses that are walked often.
//!
//! A predicate whose clauses stay as they are is compiled whole, as a static one is, and the next
//! change drops that code. A call that is under way goes on in the old code, which is just what the
//! logical update view asks. For `clause/2` the same is done with one fact for each clause, whose
//! last argument is the body. The rules of any other predicate are compiled one by one.
//!
//! Compiling waits until walking has cost about as much, so a change at the worst moment at most
//! doubles the time.

use super::Machine;
use super::code_store::RuleCode;
use crate::compile::{Code, Handover, MAX_REGISTER_ARITY, PredicateId, Service};
use crate::database::{Definition, Table};
use crate::term::{Atom, Cell};

/// How often a dynamic rule runs from its stored form before it is worth compiling.
const RUNS_BEFORE_COMPILING: u8 = 12;
/// Larger predicates are always walked, since hash indexes serve them better.
pub const MAX_COMPILED_CLAUSES: usize = 256;
/// What compiling and translating cost, in steps of a walk: to begin with, and for each cell.
const LEAST_STEPS: usize = 1024;
const STEPS_PER_CELL: usize = 24;

impl Machine {
    /// Counts the steps of a call's walk, or of one that `inspects` for `clause/2`. It has a bit in
    /// `bound` for each bound argument.
    #[inline(always)]
    pub(super) fn add_walk_heat(
        &mut self,
        predicate: PredicateId,
        inspects: bool,
        steps: usize,
        bound: u16,
    ) {
        let heat = &mut self.codes.links[predicate.0 as usize].heat;
        heat.bound |= bound;
        let count = &mut heat.steps[usize::from(inspects)];
        *count = count.wrapping_add(steps as u32);
        if (*count as usize) % LEAST_STEPS < steps || self.flags.compile_always {
            self.compile_if_hot(predicate, inspects);
        }
    }

    #[cold]
    fn compile_if_hot(&mut self, predicate: PredicateId, inspects: bool) {
        let entry = &self.database[predicate];
        let heat = &mut self.codes.links[predicate.0 as usize].heat;
        let kind = usize::from(inspects);
        if heat.is_hot[kind] || entry.clause_count() > MAX_COMPILED_CLAUSES {
            return;
        }
        let price = LEAST_STEPS + STEPS_PER_CELL * entry.clauses.as_deref().map_or(0, Table::cells);
        if !self.flags.compile_always && (heat.steps[kind] as usize) < price {
            return;
        }
        heat.is_hot[kind] = true;
        heat.has_code = true;
        if !inspects {
            self.unlink(predicate);
        }
    }

    /// Goes on with the code that does `clause/2` for a hot predicate, if there is any.
    #[inline(always)]
    pub(super) fn enter_inspection(
        &mut self,
        predicate: PredicateId,
        head: Cell,
        body: Cell,
    ) -> bool {
        let link = &self.codes.links[predicate.0 as usize];
        // An error of the occurs check is to name `clause/2`.
        if !link.heat.is_hot[1] || self.checks_occurs() {
            return false;
        }
        if link.inspection.is_none() {
            self.compile_inspection(predicate);
        }
        let link = &self.codes.links[predicate.0 as usize];
        let Some(RuleCode::At(address)) = link.inspection else { return false };
        let arguments = self.heap.arguments(head);
        let registers = &mut self.execution.registers;
        registers[arguments.len()] = body;
        registers.iter_mut().zip(arguments).for_each(|(register, &term)| *register = term);
        self.execution.next = address;
        true
    }

    #[cold]
    fn compile_inspection(&mut self, predicate: PredicateId) {
        let functor = self.database.key(predicate).1;
        let entry = &self.database[predicate];
        let top = self.heap.top();
        let (facts, clauses): (Vec<Cell>, Vec<u64>) = (entry.live_clauses())
            .map(|(_, clause)| {
                let (head, body) = clause.instantiate(&mut self.heap);
                let arguments = [self.heap.arguments(head), &[body]].concat();
                let fact = self.heap.compound(functor.name(), &arguments);
                (self.heap.compound(Atom::NECK, &[fact, Cell::TRUE]), clause.born)
            })
            .unzip();
        let mut code = None;
        if !entry.is_single_sided && functor.arity() < MAX_REGISTER_ARITY {
            let heat = self.codes.links[predicate.0 as usize].heat;
            let bound = (0..functor.arity()).map(|argument| heat.was_bound(argument));
            let bound: Vec<bool> = bound.chain([false]).collect();
            let walk = Service::Inspect { arity: functor.arity() as u8, predicate };
            code = self.with_compiler(predicate, |unit| {
                unit.arity += 1;
                unit.predicate(&facts, &bound, None, Handover { walk, was_walked: true }).ok()
            });
        }
        self.heap.release(top);
        let address = code.map(|code| self.install(Code { clauses, ..code }, functor.arity() + 1));
        let code = address.map_or(RuleCode::Declined, RuleCode::At);
        self.codes.links[predicate.0 as usize].inspection = Some(code);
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
    pub(super) fn count_run(
        &mut self,
        predicate: PredicateId,
        born: u64,
        parts: [Cell; 2],
    ) -> Option<usize> {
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
}
