//! Running host predicates. Each is one clause that sends a request with its closure's number.
//!
//! A closure sees only owned terms, so its panic cannot leave the machine half changed. An open
//! iterator is known to Prolog as `Handle-Variables`, the variables being those of its inputs,
//! which the collector may move between answers. An engine and its scope each keep their own
//! closures, since those of the scope may borrow; numbers and handles tell whose they are.

use super::causes::Causes;
use super::closure_types::{BadInput, Inputs};
use super::indicator::Indicator;
use crate::compile::PredicateId;
use crate::database::Origin;
use crate::library_calls::LibraryCall;
use crate::machine::{Machine, Placement};
use crate::messages::{Error, HostResult, Result};
use crate::term::{Atom, Cell, Fallible, Fault, Functor, Map};
use crate::values::{Exporter, Term, Variables};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

type Run<'host> = Arc<dyn Fn(Inputs) -> HostResult<Reply<'host>> + Send + Sync + 'host>;
type Rows<'host> = Box<dyn Iterator<Item = Result<Term>> + Send + 'host>;

/// A scope's [`Procedures::serve`], for a query to carry.
pub type Lent<'host> = Option<Box<Server<'host>>>;
type Server<'host> =
    dyn FnMut(&mut Machine, Cell, &mut Causes) -> Option<Fallible<bool>> + Send + 'host;

/// Where the numbers and the handles of a scope begin.
const FIRST_LENT: i64 = 1 << 56;

pub enum Reply<'host> {
    Truth(bool),
    One(Term),
    Many(Rows<'host>),
}

#[derive(Clone)]
pub struct Procedure<'host> {
    pub module: Arc<str>,
    pub name: Arc<str>,
    pub arity: usize,
    inputs: usize,
    has_rows: bool,
    /// `None` if the predicate is only declared.
    run: Option<Run<'host>>,
}

impl<'host> Procedure<'host> {
    pub fn new(
        indicator: &str,
        [inputs, outputs]: [usize; 2],
        has_rows: bool,
        run: Option<Run<'host>>,
    ) -> Self {
        let Indicator { module, name, .. } = Indicator::new(indicator);
        let module = module.into();
        let name = name.into();
        Procedure { module, name, arity: inputs + outputs, inputs, has_rows, run }
    }

    pub fn is_declared(&self) -> bool {
        self.run.is_none()
    }

    fn indicator(&self) -> Term {
        let plain = Term::compound("/", [Term::atom(&self.name), self.arity.into()]);
        if &*self.module == "user" {
            plain
        } else {
            Term::compound(":", [Term::atom(&self.module), plain])
        }
    }

    /// Its place in the database, whatever is defined there.
    pub fn predicate(&self, machine: &mut Machine) -> PredicateId {
        let [module, name] = [&self.module, &self.name].map(|text| machine.atoms.intern(text));
        machine.predicate(module, Functor::new(name, self.arity))
    }

    /// Makes its clause the predicate's only one.
    pub fn install(&self, machine: &mut Machine, number: i64, sealed: bool) -> Fallible<()> {
        let predicate = self.predicate(machine);
        let (module, functor) = machine.database.key(predicate);
        machine.database[predicate].sealed = false;
        machine.own_predicate(module, functor)?;
        machine.erase_clauses(predicate, |_| true);
        let row = machine.atoms.intern("row");
        let heap = &mut machine.heap;
        let arguments: Vec<Cell> = (0..self.arity).map(|_| heap.variable()).collect();
        let head = heap.goal(functor.name(), &arguments);
        let inputs = heap.goal(row, &arguments[..self.inputs]);
        let outputs = match &arguments[self.inputs..] {
            [only] => *only,
            several => heap.goal(row, several),
        };
        let call = if self.has_rows { LibraryCall::HostRows } else { LibraryCall::Host };
        let body = machine.system_goal(call, &[Cell::small(number), inputs, outputs]);
        let clause = machine.heap.compound(Atom::NECK, &[head, body]);
        machine.add_clause(clause, module, Placement::Loaded(Origin::default(), None))?;
        machine.database[predicate].sealed = sealed;
        Ok(())
    }

    /// Runs the host's code, and turns its error or its panic into a ball.
    fn guard<Value>(
        &self,
        causes: &mut Causes,
        action: impl FnOnce() -> HostResult<Value>,
    ) -> Result<Value, Term> {
        let ball = |formal: Term, reason: Option<&str>| {
            let context = [self.indicator(), reason.map_or(Term::variable("_"), Term::atom)];
            Term::compound("error", [formal, Term::compound("context", context)])
        };
        let cause = match catch_unwind(AssertUnwindSafe(action)) {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(error)) => error,
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("panic");
                return Err(ball(Term::compound("host_panic", [text]), None));
            }
        };
        if let Some(BadInput(formal, reason)) = cause.downcast_ref() {
            return Err(ball(formal.clone(), Some(reason.message())));
        }
        let thrown = cause.downcast_ref().and_then(Error::term).cloned();
        let ball =
            thrown.unwrap_or_else(|| ball(Term::compound("host_error", [cause.to_string()]), None));
        causes.note(&ball, cause);
        Err(ball)
    }
}

struct Cursor<'host> {
    /// The position of its procedure.
    procedure: usize,
    rows: Rows<'host>,
    names: Vec<Arc<str>>,
}

#[derive(Default)]
pub struct Procedures<'host> {
    /// The number of the first.
    first: i64,
    pub defined: Arc<Vec<Procedure<'host>>>,
    cursors: Map<i64, Cursor<'host>>,
    cursors_made: i64,
}

impl Clone for Procedures<'_> {
    fn clone(&self) -> Self {
        Procedures { first: self.first, defined: self.defined.clone(), ..Procedures::default() }
    }
}

/// Builds what the host gave, or throws it.
fn deliver(
    machine: &mut Machine,
    outcome: Result<Term, Term>,
    mut variables: Variables,
) -> Fallible<Cell> {
    let (Ok(term) | Err(term)) = &outcome;
    let top = machine.heap.top();
    let cell = term.place(machine, &mut variables)?;
    machine.work(machine.heap.top() - top);
    if outcome.is_ok() { Ok(cell) } else { Fault::Ball(cell).raise() }
}

impl<'host> Procedures<'host> {
    pub fn of_scope() -> Self {
        Procedures { first: FIRST_LENT, ..Procedures::default() }
    }

    pub fn find(&self, module: &str, name: &str, arity: usize) -> Option<usize> {
        self.defined
            .iter()
            .position(|it| (&*it.module, &*it.name, it.arity) == (module, name, arity))
    }

    /// Defines the predicate, in place of any procedure with the same name and arity.
    pub fn add(
        &mut self,
        machine: &mut Machine,
        procedure: Procedure<'host>,
        sealed: bool,
    ) -> Fallible<()> {
        let known = self.find(&procedure.module, &procedure.name, procedure.arity);
        procedure.install(
            machine,
            self.first + known.unwrap_or(self.defined.len()) as i64,
            sealed,
        )?;
        let defined = Arc::make_mut(&mut self.defined);
        match known {
            Some(position) => defined[position] = procedure,
            None => defined.push(procedure),
        }
        Ok(())
    }

    /// Answers a request, if it is about a closure. A scope leaves those that are not its own.
    pub fn serve(
        &mut self,
        machine: &mut Machine,
        request: Cell,
        causes: &mut Causes,
    ) -> Option<Fallible<bool>> {
        let (name, arguments) = machine.name_of(request)?;
        let subject = machine.heap.resolve(*arguments.first()?);
        let [number, cells] =
            machine.heap.unpack(subject, Atom::MINUS).unwrap_or([subject, Cell::NIL]);
        let number = number.as_small().map_or(-1, |number| number - self.first);
        Some(match (name, arguments) {
            _ if number < 0 && self.first > 0 => return None,
            ("host_call", &[_, inputs, outputs]) => {
                let inputs = machine.heap.resolve(inputs);
                let fits = |position: &usize| {
                    let procedure = self.defined.get(*position);
                    procedure.is_some_and(|it| it.inputs == machine.heap.arguments(inputs).len())
                };
                match usize::try_from(number).ok().filter(fits) {
                    Some(position) => self.call(machine, position, [inputs, outputs], causes),
                    None => Fault::Existence("host_predicate", subject).raise(),
                }
            }
            ("host_next", &[_, row, last]) => {
                self.next(machine, number, [cells, row, last], causes)
            }
            ("host_close", [_]) => {
                _ = catch_unwind(AssertUnwindSafe(|| drop(self.cursors.remove(&number))));
                Ok(true)
            }
            _ => return None,
        })
    }

    /// Unifies `outputs` with the closure's result, or with the cursor for its results.
    fn call(
        &mut self,
        machine: &mut Machine,
        position: usize,
        [inputs, outputs]: [Cell; 2],
        causes: &mut Causes,
    ) -> Fallible<bool> {
        let heap = &machine.heap;
        let procedure = &self.defined[position];
        let mut exporter = Exporter::new(heap, &machine.atoms);
        let terms: Vec<Term> =
            heap.arguments(inputs).iter().map(|&it| exporter.export(it)).collect();
        if exporter.cyclic {
            return Fault::Representation("acyclic_term").raise();
        }
        let copied = exporter.copied;
        let variables = exporter.into_variables();
        machine.work(copied);
        let is_strict = machine.flags.strict;
        let run = || match &procedure.run {
            Some(run) => run(Inputs { terms: &terms, is_strict }),
            None => Err(format!("no scope supplies {}", procedure.indicator()).into()),
        };
        let result = match procedure.guard(causes, run) {
            Ok(Reply::Truth(truth)) => return Ok(truth),
            Ok(Reply::One(term)) => deliver(machine, Ok(term), variables)?,
            Err(ball) => deliver(machine, Err(ball), variables)?,
            Ok(Reply::Many(rows)) => {
                let (names, cells): (_, Vec<Cell>) = variables.named.into_iter().unzip();
                self.cursors_made += 1;
                self.cursors.insert(self.cursors_made, Cursor { procedure: position, rows, names });
                let handle = Cell::small(self.first + self.cursors_made);
                let cells = machine.heap.compound(Atom::CURLY, &cells);
                machine.heap.compound(Atom::MINUS, &[handle, cells])
            }
        };
        Ok(machine.unify(outputs, result))
    }

    /// Gives a cursor's next result, and whether it is known to be the last.
    fn next(
        &mut self,
        machine: &mut Machine,
        number: i64,
        [cells, result, last]: [Cell; 3],
        causes: &mut Causes,
    ) -> Fallible<bool> {
        let Some(Cursor { procedure, rows, names }) = self.cursors.get_mut(&number) else {
            return Ok(false);
        };
        let step = || Ok((rows.next().transpose()?, rows.size_hint().1 == Some(0)));
        let step = self.defined[*procedure].guard(causes, step);
        let is_last = matches!(step, Ok((_, true)));
        let Some(outcome) = step.map(|step| step.0).transpose() else { return Ok(false) };
        let variables = names.iter().cloned().zip(machine.heap.arguments(cells).iter().copied());
        let row = deliver(machine, outcome, Variables::new(variables.collect()))?;
        Ok(machine.unify(result, row) && (!is_last || machine.unify(last, Cell::TRUE)))
    }

    /// Drops the iterators whose handlers a limit kept from running.
    pub fn close_all(&mut self) {
        if !self.cursors.is_empty() {
            _ = catch_unwind(AssertUnwindSafe(|| drop(std::mem::take(&mut self.cursors))));
        }
    }
}

/// Refuses to put a closure in the place of clauses.
pub fn expect_no_clauses(machine: &mut Machine, predicate: PredicateId) -> Fallible<()> {
    if machine.database[predicate].clause_count() == 0 {
        return Ok(());
    }
    let indicator = machine.heap.indicator(machine.database.key(predicate).1);
    let fault = Fault::Permission("redefine", "procedure", indicator);
    Fault::Explained(fault.into(), "it has clauses, which a closure would hide".into()).raise()
}
