//! Rust closures as predicates: the typed side. `procedures` runs them.

use super::clauses::{check_arity, split_indicator};
use super::procedures::{Reply, Run};
use super::term::row;
use super::{Engine, Error, Result, Term, View};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// What a closure that may go wrong returns. `?` works on any error in it.
///
/// Prolog sees the error as `error(host_error(Message), context(Name/Arity, _))`, unless it is an
/// [`Error`] with a term, which is thrown as it is. A panic is `host_panic(Message)` instead.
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
pub trait Verdict: sealed::Verdict {}

/// A function of up to eight arguments that can be deserialized. Clones of an engine share it, so
/// it is `Fn + Send + Sync`. It cannot be implemented outside this crate.
///
/// An argument that does not convert is an instantiation or type error in Prolog. An argument of
/// type [`Term`] takes anything, and an `Option` takes an unbound variable as `None`.
pub trait Closure<Arguments, Output>: sealed::Closure<Arguments, Output> {}

mod sealed {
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
        impl<Function, Output, $($kind: DeserializeOwned),*> Closure<($($kind,)*), Output> for Function
        where Function: Fn($($kind),*) -> Output + Send + Sync + 'static {}

        impl<Function, Output, $($kind: DeserializeOwned),*> sealed::Closure<($($kind,)*), Output> for Function
        where Function: Fn($($kind),*) -> Output + Send + Sync + 'static {
            const INPUTS: usize = <[usize]>::len(&[$($index),*]);

            fn call(&self, _inputs: &[Term]) -> HostResult<Output> {
                Ok(self($(input::<$kind>(&_inputs[$index])?),*))
            }
        }
    )*};
}

closures! {
    () (A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5) (A 0 B 1 C 2 D 3 E 4 F 5 G 6) (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
}

/// An argument that does not convert: the formal part of the error, and the reason in words.
#[derive(Debug)]
pub struct BadInput(pub Term, pub Error);

impl std::fmt::Display for BadInput {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.1.message())
    }
}

impl std::error::Error for BadInput {}

fn input<Value: DeserializeOwned>(term: &Term) -> Result<Value, BadInput> {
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

/// The name in an indicator, how many outputs it leaves, and what makes them of a value.
fn outputs<Value: Serialize>(
    indicator: &str,
    inputs: usize,
) -> Result<(&str, usize, impl Fn(Value) -> Result<Term> + Clone + Send + Sync + use<Value>)> {
    let (name, arity) = split_indicator(indicator);
    let too_few = || Error::conversion(format!("{indicator} cannot take {inputs} inputs"));
    let count = arity.map_or(Some(1), |arity| arity.checked_sub(inputs)).ok_or_else(too_few)?;
    let wanted: Arc<str> = format!("the {count} outputs of {indicator}").into();
    Ok((name, count, move |value: Value| match count {
        1 => Term::of(value),
        _ => row("row", value).and_then(|row| check_arity(&wanted, &row, count).map(|()| row)),
    }))
}

impl Engine {
    /// Defines a test: a predicate that holds when the closure returns true. Like its two kin, it
    /// replaces any clauses that the predicate had.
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
        let (name, arity) = split_indicator(name);
        if let Some(arity) = arity.filter(|&arity| arity != Test::INPUTS) {
            return Err(Error::conversion(format!(
                "{name}/{arity} cannot take {} inputs",
                Test::INPUTS
            )));
        }
        let run: Run = Arc::new(move |inputs| Ok(Reply::Truth(test.call(inputs)?.into_result()?)));
        self.define(name, Test::INPUTS, 0, false, run)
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
        let (name, count, convert) = outputs(name, Function::INPUTS)?;
        let run: Run = Arc::new(move |inputs| Ok(Reply::One(convert(function.call(inputs)??)?)));
        self.define(name, Function::INPUTS, count, false, run)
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
        let (name, count, convert) = outputs(name, Relation::INPUTS)?;
        let run: Run = Arc::new(move |inputs| {
            Ok(Reply::Many(Box::new(relation.call(inputs)??.into_iter().map(convert.clone()))))
        });
        self.define(name, Relation::INPUTS, count, true, run)
    }
}
