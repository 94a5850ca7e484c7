//! Defining predicates by Rust closures. `procedures` runs them.

use super::Engine;
use super::closure_types::{Closure, Inputs, Verdict, sealed};
use super::indicator::{Indicator, check_arity};
use super::names::Supplier;
use super::procedures::{Procedure, Reply, expect_no_clauses};
use crate::messages::{Error, HostResult, Result};
use crate::values::{Row, Term};
use serde::Serialize;
use std::sync::Arc;

/// How many outputs an indicator leaves, and what makes them of a value. `only` makes a single one.
fn outputs<Value: Serialize>(
    indicator: &str,
    inputs: usize,
    only: fn(Value) -> Result<Term>,
) -> Result<(usize, impl Fn(Value) -> Result<Term> + Clone + Send + Sync + use<Value>)> {
    let arity = Indicator::new(indicator).arity;
    let too_few = || Error::conversion(format!("{indicator} cannot take {inputs} inputs"));
    let count = arity.map_or(Some(1), |arity| arity.checked_sub(inputs)).ok_or_else(too_few)?;
    let wanted: Arc<str> = format!("the {count} outputs of {indicator}").into();
    Ok((count, move |value: Value| {
        if count == 1 {
            return only(value);
        }
        let row = Term::compound("row", Row::of(value)?.arguments);
        check_arity(&wanted, &row, count).map(|()| row)
    }))
}

/// How many arguments an engine's closure takes, and a call of it that clones can share.
fn shared<Arguments, Output, Function>(
    function: Function,
) -> (usize, impl Fn(Inputs) -> HostResult<Output>)
where
    for<'shared> &'shared Function: Closure<Arguments, Output>,
{
    let inputs = <&Function as sealed::Closure<Arguments, Output>>::INPUTS;
    (inputs, move |inputs| sealed::Closure::call(&mut &function, inputs))
}

/// The three kinds of closure. `call` converts the inputs and calls the host's.
impl<'host> Procedure<'host> {
    pub fn test<Output: Verdict>(
        name: &str,
        inputs: usize,
        call: impl Fn(Inputs) -> HostResult<Output> + Send + Sync + 'host,
    ) -> Result<Self> {
        if Indicator::new(name).arity.is_some_and(|arity| arity != inputs) {
            return Err(Error::conversion(format!("{name} cannot take {inputs} inputs")));
        }
        let run = move |inputs: Inputs| Ok(Reply::Truth(call(inputs)?.into_result()?));
        Ok(Procedure::new(name, [inputs, 0], false, Some(Arc::new(run))))
    }

    pub fn function<Value: Serialize + 'host>(
        name: &str,
        inputs: usize,
        call: impl Fn(Inputs) -> HostResult<HostResult<Value>> + Send + Sync + 'host,
    ) -> Result<Self> {
        let (count, convert) = outputs(name, inputs, Term::of)?;
        let run = move |inputs: Inputs| Ok(Reply::One(convert(call(inputs)??)?));
        Ok(Procedure::new(name, [inputs, count], false, Some(Arc::new(run))))
    }

    pub fn relation<Rows: IntoIterator<Item: Serialize + 'host, IntoIter: Send + 'host>>(
        name: &str,
        inputs: usize,
        call: impl Fn(Inputs) -> HostResult<HostResult<Rows>> + Send + Sync + 'host,
    ) -> Result<Self> {
        let (count, convert) = outputs(name, inputs, Term::of_row)?;
        let run = move |inputs: Inputs| {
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
    /// engine.predicate("starts_with", |text: &str, start: &str| text.starts_with(start))?;
    /// assert!(engine.query("starts_with(teapot, tea)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn predicate<Arguments, Output, Test>(&mut self, name: &str, test: Test) -> Result<()>
    where
        Test: Send + Sync + 'static,
        for<'shared> &'shared Test: Closure<Arguments, Output>,
        Arguments: 'static,
        Output: Verdict + 'static,
    {
        let (inputs, call) = shared(test);
        self.define(name, Procedure::test(name, inputs, call)?)
    }

    /// Defines a predicate with one answer: the closure's arguments, and then its result. With an
    /// arity, as in `divide/4`, a tuple or a struct that it returns fills several outputs.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.function("shout", |text: &str| Ok(text.to_uppercase()))?;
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
        Function: Send + Sync + 'static,
        for<'shared> &'shared Function: Closure<Arguments, HostResult<Value>>,
        Arguments: 'static,
        Value: Serialize + 'static,
    {
        let (inputs, call) = shared(function);
        self.define(name, Procedure::function(name, inputs, call)?)
    }

    /// Defines a predicate with an answer for each item that the closure's result yields, as
    /// [`Engine::function`] does for one. An item is taken only when Prolog backtracks for it, so
    /// the iterator may be endless. An `Option` gives one answer or none. An item that is a
    /// `Result` gives its value, or raises its error.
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
        Relation: Send + Sync + 'static,
        for<'shared> &'shared Relation: Closure<Arguments, HostResult<Rows>>,
        Arguments: 'static,
        Rows: IntoIterator<Item: Serialize + 'static, IntoIter: Send + 'static> + 'static,
    {
        let (inputs, call) = shared(relation);
        self.define(name, Procedure::relation(name, inputs, call)?)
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
        self.define(indicator, Procedure::new(indicator, [arity, 0], false, None))
    }

    fn define(&mut self, name: &str, procedure: Procedure<'static>) -> Result<()> {
        self.check_name(Indicator::new(name), procedure.arity, Supplier::Engine)?;
        let strict = self.strict;
        self.with_machine(|machine, services| {
            let predicate = procedure.predicate(machine);
            let was_sealed = machine.database[predicate].sealed;
            if strict && !was_sealed {
                expect_no_clauses(machine, predicate)?;
            }
            let sealed = strict || was_sealed || procedure.is_declared();
            services.procedures.add(machine, procedure, sealed)
        })
    }
}
