//! Running host predicates. Each is one clause that sends a request with its closure's index.
//!
//! A closure sees only owned terms, so its panic cannot leave the machine half changed. An open
//! iterator is known to Prolog as `Handle-Variables`, the variables being those of its inputs,
//! which the collector may move between answers.

use super::closures::BadInput;
use super::term::{Exporter, Variables};
use super::{Engine, Error, HostResult, Result, Term};
use crate::database::Origin;
use crate::machine::{Machine, Placement};
use crate::term::{Atom, Cell, Fallible, Fault, Functor, Map};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub type Run = Arc<dyn Fn(&[Term]) -> HostResult<Reply> + Send + Sync>;
type Rows = Box<dyn Iterator<Item = Result<Term>> + Send>;

pub enum Reply {
    Truth(bool),
    One(Term),
    Many(Rows),
}

#[derive(Clone)]
struct Procedure {
    indicator: Term,
    inputs: usize,
    run: Run,
}

struct Cursor {
    indicator: Term,
    rows: Rows,
    names: Vec<Arc<str>>,
}

#[derive(Default)]
pub struct Procedures {
    defined: Vec<Procedure>,
    cursors: Map<i64, Cursor>,
    last_handle: i64,
}

impl Clone for Procedures {
    fn clone(&self) -> Procedures {
        Procedures { defined: self.defined.clone(), ..Procedures::default() }
    }
}

/// Runs the host's code, and turns its error or its panic into a ball.
fn guard<Value>(
    indicator: &Term,
    action: impl FnOnce() -> HostResult<Value>,
) -> Result<Value, Term> {
    let (formal, reason) = match catch_unwind(AssertUnwindSafe(action)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => {
            match (error.downcast_ref().and_then(Error::term), error.downcast_ref()) {
                (Some(ball), _) => return Err(ball.clone()),
                (_, Some(BadInput(formal, reason))) => {
                    (formal.clone(), Some(reason.message().into()))
                }
                _ => (Term::compound("host_error", [error.to_string()]), None),
            }
        }
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("panic");
            (Term::compound("host_panic", [text]), None)
        }
    };
    let context = [indicator.clone(), reason.unwrap_or_else(|| Term::variable("_"))];
    Err(Term::compound("error", [formal, Term::compound("context", context)]))
}

/// Builds what the host gave, or throws it.
fn deliver(
    machine: &mut Machine,
    outcome: Result<Term, Term>,
    mut variables: Variables,
) -> Fallible<Cell> {
    let (Ok(term) | Err(term)) = &outcome;
    let top = machine.heap.top();
    let cell = term.build(&mut machine.heap, &mut machine.atoms, &mut variables);
    machine.work(machine.heap.top() - top);
    if outcome.is_ok() { Ok(cell) } else { Fault::Ball(cell).raise() }
}

impl Procedures {
    /// Unifies `outputs` with the closure's result, or with the cursor for its results.
    pub fn call(
        &mut self,
        machine: &mut Machine,
        index: Cell,
        inputs: Cell,
        outputs: Cell,
    ) -> Fallible<bool> {
        let (heap, index) = (&machine.heap, machine.heap.resolve(index));
        let procedure = index.as_small().and_then(|index| self.defined.get(index as usize));
        let procedure = procedure.filter(|it| it.inputs == heap.arguments(inputs).len());
        let Some(Procedure { indicator, run, .. }) = procedure else {
            return Fault::Existence("host_predicate", index).raise();
        };
        let mut exporter = Exporter::new(heap, &machine.atoms);
        let terms: Vec<Term> =
            heap.arguments(inputs).iter().map(|&it| exporter.export(it)).collect();
        if exporter.cyclic {
            return Fault::Representation("acyclic_term").raise();
        }
        let (copied, variables) = (exporter.copied, exporter.into_variables());
        machine.work(copied);
        let result = match guard(indicator, || run(&terms)) {
            Ok(Reply::Truth(truth)) => return Ok(truth),
            Ok(Reply::One(term)) => deliver(machine, Ok(term), variables)?,
            Err(ball) => deliver(machine, Err(ball), variables)?,
            Ok(Reply::Many(rows)) => {
                let (names, cells): (_, Vec<Cell>) = variables.named.into_iter().unzip();
                self.last_handle += 1;
                self.cursors
                    .insert(self.last_handle, Cursor { indicator: indicator.clone(), rows, names });
                let cells = machine.heap.compound(Atom::CURLY, &cells);
                machine.heap.compound(Atom::MINUS, &[Cell::small(self.last_handle), cells])
            }
        };
        Ok(machine.unify(outputs, result))
    }

    /// Gives a cursor's next result, and whether it is known to be the last.
    pub fn next(
        &mut self,
        machine: &mut Machine,
        cursor: Cell,
        result: Cell,
        last: Cell,
    ) -> Fallible<bool> {
        let [handle, cells] = machine.heap.unpack(cursor, Atom::MINUS).unwrap_or([Cell::NIL; 2]);
        let found = handle.as_small().and_then(|handle| self.cursors.get_mut(&handle));
        let Some(Cursor { indicator, rows, names }) = found else { return Ok(false) };
        let step =
            guard(indicator, || Ok((rows.next().transpose()?, rows.size_hint().1 == Some(0))));
        let is_last = matches!(step, Ok((_, true)));
        let Some(outcome) = step.map(|step| step.0).transpose() else { return Ok(false) };
        let variables = names.iter().cloned().zip(machine.heap.arguments(cells).iter().copied());
        let row = deliver(machine, outcome, Variables::new(variables.collect()))?;
        Ok(machine.unify(result, row) && (!is_last || machine.unify(last, Cell::TRUE)))
    }

    pub fn close(&mut self, machine: &mut Machine, cursor: Cell) -> Fallible<bool> {
        let handle =
            machine.heap.unpack(cursor, Atom::MINUS).and_then(|[handle, _]| handle.as_small());
        let cursor = handle.and_then(|handle| self.cursors.remove(&handle));
        _ = catch_unwind(AssertUnwindSafe(|| drop(cursor)));
        Ok(true)
    }

    /// Drops the iterators whose handlers a limit kept from running.
    pub fn close_all(&mut self) {
        if !self.cursors.is_empty() {
            _ = catch_unwind(AssertUnwindSafe(|| drop(std::mem::take(&mut self.cursors))));
        }
    }
}

impl Engine {
    pub(super) fn define(
        &mut self,
        name: &str,
        inputs: usize,
        outputs: usize,
        many: bool,
        run: Run,
    ) -> Result<()> {
        let indicator = Term::compound("/", [Term::atom(name), (inputs + outputs).into()]);
        let defined = &self.services.procedures.defined;
        let index =
            defined.iter().position(|it| it.indicator == indicator).unwrap_or(defined.len());
        let arguments: Vec<Term> =
            (0..inputs + outputs).map(|it| Term::variable(&format!("A{it}"))).collect();
        let results = match &arguments[inputs..] {
            [only] => only.clone(),
            several => Term::compound("row", several),
        };
        let call = [index.into(), Term::compound("row", &arguments[..inputs]), results];
        let body = Term::compound(if many { "$host_rows" } else { "$host" }, call);
        let body = Term::compound(":", [Term::atom("system"), body]);
        self.with_term(
            &Term::rule(Term::compound(name, &arguments), [body]),
            |machine, clause| {
                let functor = Functor::new(machine.atoms.intern(name), arguments.len());
                let predicate = machine.own_predicate(Atom::USER, functor)?;
                machine.erase_clauses(predicate, |_| true);
                machine.add_clause(clause, Atom::USER, Placement::Loaded(Origin::default(), None))
            },
        )?;
        let (defined, procedure) =
            (&mut self.services.procedures.defined, Procedure { indicator, inputs, run });
        match defined.get_mut(index) {
            Some(old) => *old = procedure,
            None => defined.push(procedure),
        }
        Ok(())
    }
}
