//! Queries: goals with parameters, run lazily.

use super::procedures::Lent;
use super::{Answer, Engine, Source};
use crate::frontend::Shown;
use crate::library_calls::LibraryCall;
use crate::messages::{Error, Refusal, Result};
use crate::syntax::Reader;
use crate::term::{Atom, Cell, Functor, Tag};
use crate::values::{Term, Variables, View};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt;
use std::sync::Arc;

/// A query that has been read once, to be run many times on any engine. [`Engine::prepare`]
/// makes one, and has an example.
#[derive(Clone, Debug)]
pub struct Prepared {
    goal: Term,
    /// What runs in its place, if the goal has functions on dicts.
    plain: Option<Term>,
    inputs: Option<Arc<[Arc<str>]>>,
}

impl Prepared {
    fn of_term(goal: Term) -> Prepared {
        Prepared { goal, plain: None, inputs: None }
    }

    fn of_text(source: &Source, engine: &mut Engine) -> Result<Prepared> {
        let goal = engine.read(source)?;
        Ok(Prepared { plain: engine.without_functions(&goal, source)?, goal, inputs: None })
    }

    /// Declares the variables that each run must [bind](Query::bind), to values without variables.
    /// A forgotten one is then the query's first error, where it would have matched anything.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.load("allow(ann, read).")?;
    /// let allow = engine.prepare("allow(User, Action)")?.inputs(["User", "Action"])?;
    /// assert!(engine.query(&allow)?.bind("Action", "read").succeeds().is_err());
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn inputs(mut self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Prepared> {
        let (mut heap, mut atoms, mut variables) = Default::default();
        self.goal.build(&mut heap, &mut atoms, &mut variables);
        let input = |name: &str| {
            let known = variables.named.iter().find(|variable| *variable.0 == *name);
            known.map(|known| known.0.clone()).ok_or_else(|| no_variable(name))
        };
        self.inputs =
            Some(names.into_iter().map(|name| input(name.as_ref())).collect::<Result<_>>()?);
        Ok(self)
    }
}

fn no_variable(name: &str) -> Error {
    Error::conversion(format!("the query has no variable {name}"))
}

/// What [`Engine::query`] takes: text, a [`prolog!`](crate::prolog) source, a [`Prepared`] query
/// or a [`Term`]. It cannot be implemented outside this crate.
pub trait Goal: sealed::Goal {}

mod sealed {
    pub trait Goal {
        fn prepare(self, engine: &mut super::Engine) -> crate::Result<super::Prepared>;
    }
}

macro_rules! goals {
    ($($($kind:ty),* => $convert:expr;)*) => {$($(
        impl Goal for $kind {}
        impl sealed::Goal for $kind {
            fn prepare(self, engine: &mut Engine) -> Result<Prepared> {
                ($convert as fn($kind, &mut Engine) -> Result<Prepared>)(self, engine)
            }
        }
    )*)*};
}

goals! {
    &str, String, &String => |text, engine| Prepared::of_text(&text.into(), engine);
    Source => |source, engine| Prepared::of_text(&source, engine);
    Term => |term, _| Ok(Prepared::of_term(term));
    &Term => |term, _| Ok(Prepared::of_term(term.clone()));
}

impl Goal for &Prepared {}
impl sealed::Goal for &Prepared {
    fn prepare(self, _: &mut Engine) -> Result<Prepared> {
        Ok(self.clone())
    }
}

/// A query, as an iterator that finds each answer only when it is asked for.
///
/// It ends after an error, unless that was a limit and the query is [resumed](Query::resume).
/// Dropping it undoes its bindings, runs its clean-up handlers and frees its memory.
///
/// ```
/// let mut engine = fourport::Engine::new();
/// let squares = engine.query("between(1, inf, N), Square is N * N")?;
/// for (answer, expected) in squares.zip([1, 4, 9]) {
///     assert_eq!(answer?.get::<u32>("Square")?, expected);
/// }
/// # Ok::<(), fourport::Error>(())
/// ```
#[must_use = "a query runs only when it is asked for an answer"]
pub struct Query<'engine, Row = Answer> {
    pub(crate) run: Run<'engine>,
    read: fn(&Run) -> Result<Row>,
    /// Whether `read` looks at the goals that wait.
    reads_residuals: bool,
}

/// A query, whatever its answers are turned into.
pub(crate) struct Run<'engine> {
    pub engine: &'engine mut Engine,
    pub lent: Lent<'engine>,
    goal: Term,
    plain: Option<Term>,
    /// The variables that must be bound, if the query says which.
    inputs: Option<Arc<[Arc<str>]>>,
    /// Once started, only those whose value the query cannot change.
    pub parameters: Vec<(Arc<str>, Term)>,
    /// The goal's variables. The machine keeps a compound of their values, in the same order.
    pub names: Vec<(Arc<str>, Cell)>,
    /// How long a shown value may be. If set, the kept term is that of `'$shown'/3`.
    pub shown_bytes: Option<usize>,
    /// Whether nothing will read the variables.
    pub is_test: bool,
    /// How many spellings of variants the engine knew before. The query's own go with it.
    spellings: usize,
    residuals: Residuals,
    state: State,
}

/// The way to the goals that still wait in an answer.
#[derive(Clone, Copy, PartialEq)]
enum Residuals {
    Unwanted,
    /// The kept compound has two more arguments, for the results of `copy_term/3`.
    Wanted,
    /// That has been called after an answer, and the machine's next answer is the same one.
    Sought,
}

enum State {
    New,
    Refused(Error),
    Answered,
    /// Stopped by a limit.
    Paused,
    Resumed,
    Ended,
}

impl Engine {
    /// Makes a query. Nothing runs until it is asked for an answer. The full stop is optional.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// let answer = engine.query("msort([3, 1, 2], L)")?.first()?.expect("an answer");
    /// assert_eq!(answer.get::<Vec<u8>>("L")?, [1, 2, 3]);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn query(&mut self, goal: impl Goal) -> Result<Query<'_>> {
        let spellings = self.machine.flags.spellings.len();
        let Prepared { goal, plain, inputs } = goal.prepare(self)?;
        let run = Run {
            spellings,
            engine: self,
            lent: None,
            goal,
            plain,
            inputs,
            parameters: vec![],
            names: vec![],
            shown_bytes: None,
            is_test: false,
            residuals: Residuals::Unwanted,
            state: State::New,
        };
        Ok(Query { run, read: |run| run.answer(), reads_residuals: true })
    }

    /// Reads a query with this engine's operators, so that running it reads nothing. A
    /// [strict](Engine::strict) engine refuses one that calls an undefined predicate.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// let next = engine.prepare("succ(N, Next)")?;
    /// for n in 0..3 {
    ///     assert_eq!(engine.query(&next)?.bind("N", n).rows().first()?, Some(n + 1));
    /// }
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn prepare(&mut self, goal: impl Goal) -> Result<Prepared> {
        let prepared = goal.prepare(self)?;
        if self.strict {
            self.without_limits(|engine| engine.expect_defined(&prepared.goal))?;
        }
        Ok(prepared)
    }

    pub(super) fn place(&mut self, term: &Term, variables: &mut Variables) -> Result<Cell> {
        term.place(&mut self.machine, variables).map_err(|fault| self.error_of(*fault))
    }

    fn read(&mut self, source: &Source) -> Result<Term> {
        self.admit(source)?;
        self.close();
        let machine = &mut *self.machine;
        let dialect = machine.flags.dialect();
        let operators = &machine.operators;
        Term::read(
            source,
            Reader { heap: &mut machine.heap, atoms: &mut machine.atoms, operators, dialect },
        )
    }
}

impl<'engine> Query<'engine> {
    /// Gives each answer as a Rust value, as [`Answer::to`] does. In a [strict](Engine::strict)
    /// engine the row must take each variable that is not bound and does not start with `_`.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// let rows = engine.query("nth1(Place, [tea, cake], Item)")?.rows::<(u8, String)>();
    /// assert_eq!(rows.collect::<Result<Vec<_>, _>>()?, [(1, "tea".into()), (2, "cake".into())]);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn rows<Row: DeserializeOwned>(self) -> Query<'engine, Row> {
        Query {
            run: self.run,
            read: |run| run.answer()?.to_row(run.engine.strict),
            reads_residuals: false,
        }
    }

    /// Gives each answer as a top level shows it, with no value longer than `max_bytes`.
    /// [`Shown`] has an example.
    pub fn shown(mut self, max_bytes: usize) -> Query<'engine, Shown> {
        self.run.shown_bytes = Some(max_bytes);
        self.run.expect_new("`shown`");
        let read = |run: &Run| Ok(Shown::read(&run.engine.machine, &run.names, run.shown_bytes));
        Query { run: self.run, read, reads_residuals: false }
    }
}

impl<Row> Query<'_, Row> {
    /// Gives a variable of the query its value. The value is data, and is never read as text.
    /// A name that the query lacks, or a value that makes no term, is the query's first error.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// let query = engine.query("atom_length(Name, Length)")?.bind("Name", "tea,_) ; halt(7");
    /// assert_eq!(query.rows().first()?, Some(15));
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn bind(mut self, name: &str, value: impl Serialize) -> Self {
        self.run.expect_new("`bind`");
        match Term::of(value) {
            Ok(term) => {
                self.run.parameters.retain(|parameter| &*parameter.0 != name);
                self.run.parameters.push((name.into(), term));
            }
            Err(error) => {
                let message = format!("cannot bind {name}: {}", error.message());
                self.run.state = State::Refused(Error::conversion(message));
            }
        }
        self
    }

    /// The first answer, or `None` if the query fails. [`Engine::query`] has an example.
    pub fn first(mut self) -> Result<Option<Row>> {
        self.next().transpose()
    }

    /// Whether the query has an answer.
    ///
    /// In a [strict](Engine::strict) engine each variable that does not start with `_` must have
    /// been bound.
    ///
    /// ```
    /// assert!(!fourport::Engine::new().query("member(4, [1, 2])")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn succeeds(mut self) -> Result<bool> {
        self.run.is_test = true;
        self.run.step()
    }

    /// Whether anything is left to try. If not, there is certainly no further answer.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// let mut query = engine.query("X = 1 ; X = 2")?;
    /// assert!(query.next().is_some() && query.has_alternatives());
    /// assert!(query.next().is_some() && !query.has_alternatives());
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn has_alternatives(&self) -> bool {
        match self.run.state {
            State::Answered => self.run.engine.machine.has_alternatives(),
            State::Ended => false,
            _ => true,
        }
    }

    /// [`Frontend::end_line`](crate::Frontend::end_line), between answers.
    pub fn end_line(&mut self) -> Result<()> {
        self.run.engine.frontend().end_line()
    }

    /// Traces the rest of the query, and later ones, with every port leashed. Goals
    /// that are under way have no ports, but a [shown](Query::shown) query has them as a whole.
    ///
    /// ```
    /// let (sender, lines) = std::sync::mpsc::channel();
    /// let mut engine = fourport::Engine::new();
    /// engine.set_tracer(move |event: &fourport::trace::Event| _ = sender.send(event.to_string()));
    /// let mut query = engine.query("member(X, [1, 2]), X > 0")?;
    /// query.next();
    /// query.trace();
    /// query.next();
    /// assert_eq!(lines.try_iter().collect::<Vec<_>>(), ["Call: (1) 2>0", "Exit: (1) 2>0"]);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn trace(&mut self) {
        let machine = &mut self.run.engine.machine;
        machine.tracing.break_in(self.run.shown_bytes.is_some());
        machine.update_tracing();
    }

    /// Renews the query's allowance of inferences and time. If a limit or a cancellation stopped
    /// it, the search for the next answer goes on from that point.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.set_inference_limit(Some(1000));
    /// let mut query = engine.query("between(1, inf, N), N * N > 10 ** 8")?.rows::<u32>();
    /// let found = loop {
    ///     match query.next().expect("an answer") {
    ///         Err(error) if error.is_limit() => query.resume(),
    ///         outcome => break outcome?,
    ///     }
    /// };
    /// assert_eq!(found, 10_001);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn resume(&mut self) {
        self.run.engine.renew_allowance();
        if let State::Paused = self.run.state {
            self.run.state = State::Resumed;
        }
    }
}

impl Run<'_> {
    pub fn expect_new(&mut self, method: &str) {
        if !matches!(self.state, State::New | State::Refused(_)) {
            let message = format!("{method} must come before the query's first answer");
            self.state = State::Refused(Error::conversion(message));
        }
    }

    /// Refuses to run if an input has no value. `parameters` holds only those without variables.
    fn check_inputs(&self) -> Result<()> {
        let is_missing = |name: &&Arc<str>| self.parameters.iter().all(|given| given.0 != **name);
        if let Some(name) = self.inputs.iter().flat_map(|inputs| &**inputs).find(is_missing) {
            return Err(Refusal::MissingInput(name).into());
        }
        if self.is_test && self.engine.strict {
            let names = self.names.iter().map(|variable| &variable.0);
            if let Some(name) = names.filter(|name| !name.starts_with('_')).find(is_missing) {
                return Err(Refusal::Unbound(name).into());
            }
        }
        Ok(())
    }

    /// Gives the goal's variables their values, and keeps the parameters that have no variables.
    fn bind_parameters(&mut self) -> Result<()> {
        let mut kept = 0;
        for index in 0..self.parameters.len() {
            let (name, term) = &self.parameters[index];
            let variable = self.names.iter().find(|variable| variable.0 == *name);
            let address = variable.ok_or_else(|| no_variable(name))?.1.address();
            if self.engine.strict && matches!(term.view(), View::Variable(_)) {
                return Err(Refusal::MissingInput(name).into());
            }
            let value = self.engine.place(term, &mut Variables::default())?;
            let heap = &mut self.engine.machine.heap;
            heap.set(address, value);
            if !heap.contains(value, Cell::is_variable) {
                self.parameters.swap(kept, index);
                kept += 1;
            }
        }
        self.parameters.truncate(kept);
        Ok(())
    }

    fn start(&mut self) -> Result<()> {
        self.engine.close();
        // From here on, closing frees what has been built.
        self.engine.open = true;
        let mut variables = Variables::default();
        let mut goal = self.engine.place(&self.goal, &mut variables)?;
        if let Some(plain) = &self.plain {
            let written = variables.named.len();
            goal = self.engine.place(plain, &mut variables)?;
            variables.named.truncate(written);
        }
        self.names = variables.named;
        let has_parameters = !self.parameters.is_empty();
        self.bind_parameters()?;
        self.check_inputs()?;
        let machine = &mut *self.engine.machine;
        let heap = &mut machine.heap;
        let spare = [heap.variable(), heap.variable()];
        let spare = if self.residuals == Residuals::Wanted { &spare[..] } else { &[] };
        let mut keep =
            heap.open_compound(Functor::new(Atom::CURLY, self.names.len() + spare.len()));
        heap.extend(self.names.iter().map(|variable| variable.1).chain(spare.iter().copied()));
        if self.shown_bytes.is_some() {
            let shown = heap.variable();
            goal = machine.system_goal(LibraryCall::Shown, &[goal, keep, shown]);
            keep = shown;
        }
        self.engine.open(goal, keep);
        self.engine.asked = Some((self.goal.clone(), has_parameters));
        self.engine.machine.tracing.names.get_mut().query.clone_from(&self.names);
        Ok(())
    }

    /// Runs to the next answer, and then on until the goals that wait in it have been copied.
    fn advance(&mut self) -> Result<bool> {
        let found = self.engine.advance_with(&mut self.lent)?;
        let machine = &mut *self.engine.machine;
        if self.residuals == Residuals::Sought {
            self.residuals = Residuals::Wanted;
        } else if found
            && machine.flags.coroutining
            && self.residuals == Residuals::Wanted
            && let &[.., copy, goals] = machine.heap.arguments(machine.kept())
            && machine.heap.contains(machine.kept(), |term| term.is(Tag::Attributed))
        {
            self.residuals = Residuals::Sought;
            machine.enter_library(LibraryCall::CopyTerm, &[machine.kept(), copy, goals]);
            return self.advance();
        }
        Ok(found)
    }

    /// The values of the variables in the present answer, and the list of the goals that wait.
    fn values(&self) -> (&[Cell], Cell) {
        let machine = &self.engine.machine;
        match machine.heap.arguments(machine.kept()).split_at(self.names.len()) {
            (_, &[copy, goals]) if machine.heap.resolve(copy).is_compound() => {
                (machine.heap.arguments(copy), goals)
            }
            (values, _) => (values, Cell::NIL),
        }
    }

    fn answer(&self) -> Result<Answer> {
        Answer::read(&self.engine.machine, &self.names, self.values(), &self.parameters)
    }

    /// Looks for the next answer, and tells whether there is one.
    pub fn step(&mut self) -> Result<bool> {
        let outcome = match std::mem::replace(&mut self.state, State::Ended) {
            State::New => self.start().and_then(|()| self.advance()),
            State::Refused(error) => Err(error),
            State::Answered | State::Resumed => self.advance(),
            state @ (State::Paused | State::Ended) => {
                self.state = state;
                return Ok(false);
            }
        };
        match &outcome {
            Ok(true) => self.state = State::Answered,
            Err(error) if error.is_limit() => self.state = State::Paused,
            _ => self.engine.close_with(&mut self.lent),
        }
        outcome
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.engine.close_with(&mut self.lent);
        self.engine.machine.flags.spellings.truncate(self.spellings);
    }
}

impl<Row> Iterator for Query<'_, Row> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        if self.reads_residuals && matches!(self.run.state, State::New) {
            self.run.residuals = Residuals::Wanted;
        }
        let row =
            self.run.step().and_then(|found| found.then(|| (self.read)(&self.run)).transpose());
        if row.is_err() && matches!(self.run.state, State::Answered) {
            self.run.state = State::Ended;
        }
        row.transpose()
    }
}

impl<Row> fmt::Debug for Query<'_, Row> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Query").field("goal", &self.run.goal).finish_non_exhaustive()
    }
}
