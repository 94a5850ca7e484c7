//! Rust closures as predicates: the typed side. `procedures` runs them.

use super::clauses::{Indicator, check_arity};
use super::procedures::{Procedure, Reply};
use super::{Engine, Error, Result, Term, View};
use crate::values::row;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// What a closure that may go wrong returns. `?` works on any error in it.
///
/// Prolog sees the error as `error(host_error(Message), context(Name/Arity, _))`, unless it is an
/// [`Error`] with a term, which is thrown as it is. A panic is `host_panic(Message)` instead.
/// If nothing catches it, it is the [`source`](std::error::Error::source) of the query's error.
///
/// ```
/// fn parse(text: String) -> fourport::HostResult<u8> {
///     Ok(text.parse()?)
/// }
///
/// let mut engine = fourport::Engine::new();
/// engine.function("parse", parse)?;
/// assert!(engine.query("catch(parse(tea, _), error(host_error(_), _), true)")?.succeeds()?);
/// # Ok::<(), fourport::Error>(())
/// ```
pub type HostResult<Value> = Result<Value, Box<dyn std::error::Error + Send + Sync>>;

/// What a [test](Engine::predicate) returns: `bool` or `HostResult<bool>`. It cannot be
/// implemented outside this crate.
#[diagnostic::on_unimplemented(
    message = "a predicate's closure must return `bool`, not `{Self}`",
    note = "to give a value, use `function`; to give several, `relation`",
    note = "`HostResult<bool>` will do too; for a `Result<bool, YourError>`, wrap the closure in \
            `fourport::fallible(...)`"
)]
pub trait Verdict: sealed::Verdict {}

/// A function of up to eight arguments that can be deserialized. Clones of an engine share it, so
/// it is `Fn + Send + Sync`. It cannot be implemented outside this crate.
///
/// An argument that does not convert is an instantiation or type error in Prolog. An argument of
/// type [`Term`] takes anything, and an `Option` takes an unbound variable as `None`. To take
/// `&str`, wrap the closure in [`borrowing`](super::borrowing).
#[diagnostic::on_unimplemented(
    message = "this cannot be a closure of an engine",
    label = "write a closure such as `move |name: String, count: u32| ...`",
    note = "give each argument an owned type that derives `serde::Deserialize`, with eight at \
            most; to take references, wrap the closure in `fourport::borrowing(...)`",
    note = "a predicate returns `bool`, a function `Ok(value)` and a relation `Ok(iterator)`; for \
            an error type of your own, wrap the closure in `fourport::fallible(...)`",
    note = "a closure that borrows, or changes what it captures, belongs in `engine.scope()`"
)]
pub trait Closure<Arguments, Output>: sealed::Closure<Arguments, Output> {}

#[diagnostic::do_not_recommend]
impl<Function, Arguments, Output> Closure<Arguments, Output> for Function where
    Function: sealed::Closure<Arguments, Output>
{
}

pub(crate) mod sealed {
    use super::{HostResult, Term};

    pub trait Verdict {
        fn into_result(self) -> HostResult<bool>;
    }

    pub trait Closure<Arguments, Output>: Send + Sync + 'static {
        const INPUTS: usize;
        fn call(&self, inputs: &[Term]) -> HostResult<Output>;
    }
}

impl Verdict for bool {}
impl sealed::Verdict for bool {
    fn into_result(self) -> HostResult<bool> {
        Ok(self)
    }
}

impl Verdict for HostResult<bool> {}
impl sealed::Verdict for HostResult<bool> {
    fn into_result(self) -> HostResult<bool> {
        self
    }
}

macro_rules! closures {
    ($(($($kind:ident $index:literal)*))*) => {$(
        impl<Function, Output, $($kind: DeserializeOwned),*> sealed::Closure<($($kind,)*), Output> for Function
        where Function: Fn($($kind),*) -> Output + Send + Sync + 'static {
            const INPUTS: usize = <[usize]>::len(&[$($index),*]);

            fn call(&self, _inputs: &[Term]) -> HostResult<Output> {
                Ok(self($(input::<$kind>(&_inputs[$index])?),*))
            }
        }
    )*};
}

/// Gives a macro the names and positions of no argument, of one, and so on up to eight.
macro_rules! for_each_arity {
    ($implement:ident) => {
        $implement! {
            () (A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4)
            (A 0 B 1 C 2 D 3 E 4 F 5) (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
            (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
        }
    };
}
pub(crate) use for_each_arity;

for_each_arity!(closures);

/// An argument that does not convert: the formal part of the error, and the reason in words.
#[derive(Debug)]
pub struct BadInput(pub Term, pub Error);

impl std::fmt::Display for BadInput {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.1.message())
    }
}

impl std::error::Error for BadInput {}

pub fn input<Value: DeserializeOwned>(term: &Term) -> Result<Value, BadInput> {
    term.to().map_err(|error| {
        let path = std::any::type_name::<Value>().split('<').next().unwrap_or_default();
        let kind =
            if path.starts_with('(') { "tuple" } else { path.rsplit("::").next().unwrap_or(path) };
        let formal = match term.view() {
            View::Variable(_) => Term::atom("instantiation_error"),
            _ => Term::compound("type_error", [Term::atom(&kind.to_lowercase()), term.clone()]),
        };
        BadInput(formal, error)
    })
}

/// How many outputs an indicator leaves, and what makes them of a value.
fn outputs<Value: Serialize>(
    indicator: &str,
    inputs: usize,
) -> Result<(usize, impl Fn(Value) -> Result<Term> + Clone + Send + Sync + use<Value>)> {
    let arity = Indicator::new(indicator).arity;
    let too_few = || Error::conversion(format!("{indicator} cannot take {inputs} inputs"));
    let count = arity.map_or(Some(1), |arity| arity.checked_sub(inputs)).ok_or_else(too_few)?;
    let wanted: Arc<str> = format!("the {count} outputs of {indicator}").into();
    Ok((count, move |value: Value| match count {
        1 => Term::of(value),
        _ => row("row", value).and_then(|row| check_arity(&wanted, &row, count).map(|()| row)),
    }))
}

/// The three kinds of closure. `call` converts the inputs and calls the host's.
impl<'host> Procedure<'host> {
    pub fn test<Output: Verdict>(
        name: &str,
        inputs: usize,
        call: impl Fn(&[Term]) -> HostResult<Output> + Send + Sync + 'host,
    ) -> Result<Self> {
        if Indicator::new(name).arity.is_some_and(|arity| arity != inputs) {
            return Err(Error::conversion(format!("{name} cannot take {inputs} inputs")));
        }
        let run = move |inputs: &[Term]| Ok(Reply::Truth(call(inputs)?.into_result()?));
        Ok(Procedure::new(name, [inputs, 0], false, Some(Arc::new(run))))
    }

    pub fn function<Value: Serialize + 'host>(
        name: &str,
        inputs: usize,
        call: impl Fn(&[Term]) -> HostResult<HostResult<Value>> + Send + Sync + 'host,
    ) -> Result<Self> {
        let (count, convert) = outputs(name, inputs)?;
        let run = move |inputs: &[Term]| Ok(Reply::One(convert(call(inputs)??)?));
        Ok(Procedure::new(name, [inputs, count], false, Some(Arc::new(run))))
    }

    pub fn relation<Rows: IntoIterator<Item: Serialize + 'host, IntoIter: Send + 'host>>(
        name: &str,
        inputs: usize,
        call: impl Fn(&[Term]) -> HostResult<HostResult<Rows>> + Send + Sync + 'host,
    ) -> Result<Self> {
        let (count, convert) = outputs(name, inputs)?;
        let run = move |inputs: &[Term]| {
            Ok(Reply::Many(Box::new(call(inputs)??.into_iter().map(convert.clone()))))
        };
        Ok(Procedure::new(name, [inputs, count], true, Some(Arc::new(run))))
    }
}

impl Engine {
    /// Defines a test: a predicate that holds when the closure returns true. Like its two kin, it
    /// replaces any clauses that the predicate had, which in a [strict](Engine::strict) engine is
    /// an error. The name may have a module and an arity, as in `acme:staff/1`.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.predicate("starts_with", |text: String, start: String| text.starts_with(&start))?;
    /// assert!(engine.query("starts_with(teapot, tea)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn predicate<Arguments, Output, Test>(&mut self, name: &str, test: Test) -> Result<()>
    where
        Test: Closure<Arguments, Output>,
        Output: Verdict,
    {
        self.define(Procedure::test(name, Test::INPUTS, move |inputs| test.call(inputs))?)
    }

    /// Defines a predicate with one answer: the closure's arguments, and then its result. With an
    /// arity, as in `divide/4`, a tuple or a struct that it returns fills several outputs.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.function("shout", |text: String| Ok(text.to_uppercase()))?;
    /// engine.function("divide/4", |a: u32, b: u32| Ok((a.checked_div(b).ok_or("by zero")?, a % b)))?;
    /// assert!(engine.query("shout(tea, 'TEA'), divide(7, 2, 3, 1)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn function<Arguments, Value, Function>(
        &mut self,
        name: &str,
        function: Function,
    ) -> Result<()>
    where
        Function: Closure<Arguments, HostResult<Value>>,
        Value: Serialize + 'static,
    {
        self.define(Procedure::function(name, Function::INPUTS, move |it| function.call(it))?)
    }

    /// Defines a predicate with an answer for each item that the closure's result yields, as
    /// [`Engine::function`] does for one. An item is taken only when Prolog backtracks for it, so
    /// the iterator may be endless. An `Option` gives one answer or none.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.relation("multiple", |n: u64| Ok((1..).map(move |k| k * n)))?;
    /// assert_eq!(engine.query("multiple(7, M), M mod 10 =:= 3")?.rows().first()?, Some(63));
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn relation<Arguments, Rows, Relation>(
        &mut self,
        name: &str,
        relation: Relation,
    ) -> Result<()>
    where
        Relation: Closure<Arguments, HostResult<Rows>>,
        Rows: IntoIterator<Item: Serialize + 'static, IntoIter: Send + 'static>,
    {
        self.define(Procedure::relation(name, Relation::INPUTS, move |it| relation.call(it))?)
    }

    /// Declares a predicate, such as `blocked/1`, that each [`Scope`](super::Scope) is to supply as
    /// facts or as a closure. Rules that call it can be loaded; a call while nothing supplies it is
    /// an error, where that of an empty dynamic predicate would quietly fail.
    ///
    /// ```
    /// let mut engine = fourport::Engine::strict();
    /// engine.declare("blocked/1")?;
    /// engine.load(r"allow(User) :- \+ blocked(User).")?;
    /// assert!(engine.query("allow(eve)")?.succeeds().is_err());
    ///
    /// let mut scope = engine.scope();
    /// scope.facts("blocked", ["eve"])?;
    /// assert!(!scope.query("allow(eve)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn declare(&mut self, indicator: &str) -> Result<()> {
        let missing = || Error::conversion(format!("give {indicator} its arity: {indicator}/N"));
        let arity = Indicator::new(indicator).arity.ok_or_else(missing)?;
        self.define(Procedure::new(indicator, [arity, 0], false, None))
    }
}
