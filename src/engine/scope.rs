//! Facts and closures that last for one request.

use super::closure_types::Inputs;
use super::indicator::Indicator;
use super::names::Supplier;
use super::procedures::{Procedure, Procedures, expect_no_clauses};
use super::{Closure, Engine, Goal, Query, Verdict};
use crate::compile::PredicateId;
use crate::database::{ClauseSlot, Definition};
use crate::machine::Machine;
use crate::messages::{HostResult, Result};
use crate::term::Fault;
use crate::values::Term;
use serde::Serialize;
use std::fmt;
use std::sync::{Mutex, PoisonError};

/// An engine with some facts and closures more, which go when the scope is dropped, also by an
/// error or a panic. What the rules themselves assert meanwhile stays.
///
/// The closures may borrow anything that was there before the scope, and may change it.
///
/// ```
/// let mut engine = fourport::Engine::strict();
/// engine.declare("role/1")?;
/// engine.declare("owns/1")?;
/// engine.load("may_edit(Path) :- role(staff), owns(Path).")?;
///
/// let files = ["notes.txt", "plan.txt"];
/// let mut asked = 0;
/// let mut scope = engine.scope();
/// scope.facts("role", ["staff"])?;
/// scope.predicate("owns", |path: &str| {
///     asked += 1;
///     files.contains(&path)
/// })?;
/// assert!(scope.query(r#"may_edit("plan.txt")"#)?.succeeds()?);
/// drop(scope);
/// assert_eq!(asked, 1);
/// assert!(engine.query("role(staff)")?.succeeds().is_err());
/// # Ok::<(), fourport::Error>(())
/// ```
pub struct Scope<'host> {
    engine: &'host mut Engine,
    procedures: Procedures<'host>,
    /// Each clause that was added, with the generation that tells it from a later one in its slot.
    clauses: Vec<(PredicateId, ClauseSlot, u64)>,
    /// The predicates that the scope has taken over, and what they were.
    taken: Vec<(PredicateId, Former)>,
    /// How many spellings of variants the engine knew before.
    spellings: usize,
}

enum Former {
    /// The engine's procedure in this position, and whether it was sealed.
    Procedure(usize, bool),
    /// A definition without clauses.
    Empty(Definition),
}

impl Engine {
    /// Opens a scope for one request. [`Scope`] has an example.
    pub fn scope(&mut self) -> Scope<'_> {
        let spellings = self.machine.flags.spellings.len();
        Scope {
            engine: self,
            spellings,
            procedures: Procedures::of_scope(),
            clauses: vec![],
            taken: vec![],
        }
    }
}

/// Makes a closure that needs `&mut` callable through `&`, as an engine's closures are.
fn exclusive<Arguments, Output, Function: Closure<Arguments, Output>>(
    function: Function,
) -> impl Fn(Inputs) -> HostResult<Output> {
    let function = Mutex::new(function);
    move |inputs| function.lock().unwrap_or_else(PoisonError::into_inner).call(inputs)
}

impl<'host> Scope<'host> {
    /// Makes a query, as [`Engine::query`] does.
    pub fn query(&mut self, goal: impl Goal) -> Result<Query<'_>> {
        let mut query = self.engine.query(goal)?;
        let procedures = &mut self.procedures;
        procedures.close_all();
        query.run.lent =
            Some(Box::new(|machine, request, causes| procedures.serve(machine, request, causes)));
        Ok(query)
    }

    /// Adds temporary facts, as [`Engine::facts`] adds lasting ones. The predicate is
    /// [declared](Engine::declare), dynamic, or new; a new one stays behind, dynamic and empty.
    /// A [strict](Engine::strict) engine refuses a new one, which no rule could use.
    pub fn facts(&mut self, name: &str, rows: impl IntoIterator<Item: Serialize>) -> Result<()> {
        let mut indicator = Indicator::new(name);
        let is_meant = |it: &&Procedure| {
            (it.is_declared() && (&*it.module, &*it.name) == (indicator.module, indicator.name))
                && indicator.arity.is_none_or(|arity| arity == it.arity)
        };
        let defined = self.engine.services.procedures.defined.clone();
        if let [declared] = defined.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            indicator.arity = Some(declared.arity);
            let predicate = declared.predicate(&mut self.engine.machine);
            if self.take(declared)? {
                clear(&mut self.engine.machine, predicate, Definition::Dynamic);
            }
        }
        self.engine.add_rows(indicator, rows, Supplier::Scope, |engine, (predicate, slot)| {
            self.clauses.push((predicate, slot, engine.machine.database.generation));
        })
    }

    /// Adds a temporary fact or rule to a dynamic predicate, as [`Engine::assert`] does.
    pub fn assert(&mut self, clause: Term) -> Result<()> {
        self.engine.check_fact(&clause, Supplier::Scope)?;
        let (predicate, slot) = self.engine.add_clause(&clause)?;
        self.clauses.push((predicate, slot, self.engine.machine.database.generation));
        Ok(())
    }

    /// Defines a test, as [`Engine::predicate`] does. Like its two kin, it may hide a closure of
    /// the engine, but not clauses.
    pub fn predicate<Arguments: 'host, Output, Test>(
        &mut self,
        name: &str,
        test: Test,
    ) -> Result<()>
    where
        Test: Closure<Arguments, Output> + Send + 'host,
        Output: Verdict + 'host,
    {
        self.define(name, Procedure::test(name, Test::INPUTS, exclusive(test))?)
    }

    /// Defines a predicate with one answer, as [`Engine::function`] does.
    pub fn function<Arguments: 'host, Value, Function>(
        &mut self,
        name: &str,
        function: Function,
    ) -> Result<()>
    where
        Function: Closure<Arguments, HostResult<Value>> + Send + 'host,
        Value: Serialize + 'host,
    {
        self.define(name, Procedure::function(name, Function::INPUTS, exclusive(function))?)
    }

    /// Defines a predicate with an answer for each item, as [`Engine::relation`] does. The iterator
    /// may borrow what the closure does, but not its arguments.
    pub fn relation<Arguments: 'host, Rows, Relation>(
        &mut self,
        name: &str,
        relation: Relation,
    ) -> Result<()>
    where
        Relation: Closure<Arguments, HostResult<Rows>> + Send + 'host,
        Rows: IntoIterator<Item: Serialize + 'host, IntoIter: Send + 'host> + 'host,
    {
        self.define(name, Procedure::relation(name, Relation::INPUTS, exclusive(relation))?)
    }

    fn define(&mut self, name: &str, procedure: Procedure<'host>) -> Result<()> {
        self.engine.check_name(Indicator::new(name), procedure.arity, Supplier::Scope)?;
        self.take(&procedure)?;
        self.engine.with_machine(|machine, _| self.procedures.add(machine, procedure, true))
    }

    /// Notes what to put back for the procedure's predicate, and tells whether that is news.
    fn take(&mut self, procedure: &Procedure) -> Result<bool> {
        self.engine.with_machine(|machine, services| {
            let predicate = procedure.predicate(machine);
            if self.taken.iter().any(|taken| taken.0 == predicate) {
                return Ok(false);
            }
            let entry = &machine.database[predicate];
            let own = services.procedures.find(&procedure.module, &procedure.name, procedure.arity);
            let is_intact = entry.clause_count() == 1
                && entry.live_clauses().all(|(_, clause)| clause.origin.file == 0);
            let former = match (own.filter(|_| is_intact), entry.definition) {
                (Some(position), _) => Former::Procedure(position, entry.sealed),
                (None, Definition::Import(_)) => {
                    let indicator = machine.heap.indicator(machine.database.key(predicate).1);
                    return Fault::Permission("redefine", "imported_procedure", indicator).raise();
                }
                (None, definition) => {
                    let (module, functor) = machine.database.key(predicate);
                    machine.own_predicate(module, functor)?;
                    expect_no_clauses(machine, predicate)?;
                    Former::Empty(definition)
                }
            };
            self.taken.push((predicate, former));
            Ok(true)
        })
    }
}

fn clear(machine: &mut Machine, predicate: PredicateId, definition: Definition) {
    machine.database[predicate].sealed = false;
    machine.erase_clauses(predicate, |_| true);
    machine.define(predicate, definition);
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        self.procedures.close_all();
        _ = self.engine.with_machine(|machine, services| {
            machine.flags.spellings.truncate(self.spellings);
            for (predicate, slot, born) in self.clauses.drain(..).rev() {
                let table = machine.database[predicate].clauses.as_ref();
                if table.is_some_and(|table| table.find(slot, born).is_some()) {
                    machine.erase_clause(predicate, slot);
                }
            }
            for (predicate, former) in self.taken.drain(..) {
                match former {
                    Former::Empty(definition) => clear(machine, predicate, definition),
                    Former::Procedure(position, sealed) => {
                        clear(machine, predicate, Definition::None);
                        // If memory runs out here, calls find no definition, which is an error too.
                        let procedure = &services.procedures.defined[position];
                        _ = procedure.install(machine, position as i64, sealed);
                    }
                }
            }
            Ok(())
        });
    }
}

impl fmt::Debug for Scope<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Scope").field("engine", &self.engine).finish_non_exhaustive()
    }
}
