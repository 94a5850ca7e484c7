//! Closures that take references, change what they capture, or return the host's own errors.
//!
//! The compiler cannot tell `&str` from the types that serde makes by value, so one trait cannot
//! take both `&str` and every such type. [`Closure`] takes the second kind. [`ScopedClosure`]
//! takes the standard types by value and all others by reference, and two wrappers join them.

use super::Term;
use super::cause::HostError;
use super::closures::{self, Closure, HostResult, input};
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// A closure for a [`Scope`](super::Scope), which may borrow and may be `FnMut`. It cannot be
/// implemented outside this crate.
///
/// Each of its arguments, up to eight, is `&str`, `&[T]` or `&T` for any `T` that can be
/// deserialized. Numbers, `bool`, `char`, `String`, [`Term`], `Option`, tuples and the standard
/// collections may also come by value.
#[diagnostic::on_unimplemented(
    message = "this cannot be a closure of a scope",
    label = "write a closure such as `|name: &str, count: u32, own: &YourType| ...`",
    note = "give each argument a type, with eight at most. Take a type of your own by reference, \
            and derive `serde::Deserialize` for it",
    note = "a predicate returns `bool`, a function `Ok(value)` and a relation `Ok(iterator)`; for \
            an error type of your own, wrap the closure in `fourport::fallible(...)`"
)]
pub trait ScopedClosure<Arguments, Output>: sealed::ScopedClosure<Arguments, Output> {}

#[diagnostic::do_not_recommend]
impl<Function, Arguments, Output> ScopedClosure<Arguments, Output> for Function where
    Function: sealed::ScopedClosure<Arguments, Output>
{
}

pub(crate) mod sealed {
    use super::{DeserializeOwned, HostResult, Term};

    pub trait ScopedClosure<Arguments, Output> {
        const INPUTS: usize;
        fn call(&mut self, inputs: &[Term]) -> HostResult<Output>;
    }

    pub trait Argument {
        /// What the term converts to.
        type Owned: DeserializeOwned + 'static;
        /// The argument's own type, with any lifetime.
        type Passed<'call>;

        /// Gives the value itself, or leaves it in `place` and gives a reference.
        fn pass(owned: Self::Owned, place: &mut Option<Self::Owned>) -> Self::Passed<'_>;
    }
}

macro_rules! by_reference {
    ($([$($generic:ident)?] $target:ty => $owned:ty),*) => {$(
        impl<$($generic: DeserializeOwned + 'static)?> sealed::Argument for &$target {
            type Owned = $owned;
            type Passed<'call> = &'call $target;

            fn pass(owned: $owned, place: &mut Option<$owned>) -> &$target {
                place.insert(owned)
            }
        }
    )*};
}

by_reference!([] str => String, [A] [A] => Vec<A>, [A] A => A);

macro_rules! by_value {
    ($([$($generic:ident)*] $kind:ty),*) => {$(
        impl<$($generic: 'static),*> sealed::Argument for $kind where $kind: DeserializeOwned {
            type Owned = Self;
            type Passed<'call> = Self;

            fn pass(owned: Self, _: &mut Option<Self>) -> Self {
                owned
            }
        }
    )*};
}

by_value! {
    [] i8, [] i16, [] i32, [] i64, [] i128, [] isize, [] u8, [] u16, [] u32, [] u64, [] u128,
    [] usize, [] f32, [] f64, [] bool, [] char, [] String, [] Term, [A] Option<A>, [A] Vec<A>,
    [A B] (A, B), [A B C] (A, B, C), [A B C D] (A, B, C, D),
    [A] BTreeSet<A>, [A] HashSet<A>, [A B] BTreeMap<A, B>, [A B] HashMap<A, B>
}

macro_rules! scoped_closures {
    ($(($($kind:ident $index:literal)*))*) => {$(
        // The first bound lets the compiler infer the arguments, and the second lends them.
        impl<Function, Output, $($kind: sealed::Argument),*>
            sealed::ScopedClosure<($($kind,)*), Output> for Function
        where
            Function: FnMut($($kind),*) -> Output + for<'call> FnMut($($kind::Passed<'call>),*) -> Output,
        {
            const INPUTS: usize = <[usize]>::len(&[$($index),*]);

            #[allow(non_snake_case, clippy::too_many_arguments)]
            fn call(&mut self, _inputs: &[Term]) -> HostResult<Output> {
                // Naming one of the two bounds is what tells the compiler which to call.
                fn apply<Output, $($kind),*>(
                    mut function: impl FnMut($($kind),*) -> Output,
                    $($kind: $kind),*
                ) -> Output {
                    function($($kind),*)
                }
                $(let mut $kind = None;)*
                Ok(apply(self, $(<$kind>::pass(input(&_inputs[$index])?, &mut $kind)),*))
            }
        }
    )*};
}

closures::for_each_arity!(scoped_closures);

/// What [`borrowing`] makes.
#[derive(Clone, Copy, Debug)]
pub struct Borrowing<Function>(Function);

/// Lets a closure of an [`Engine`](super::Engine) take `&str` and other references, as a
/// [`ScopedClosure`] does.
///
/// ```
/// let mut engine = fourport::Engine::new();
/// engine.predicate("signed", fourport::borrowing(|path: &str| path.ends_with(".sig")))?;
/// assert!(engine.query("signed('plan.sig')")?.succeeds()?);
/// # Ok::<(), fourport::Error>(())
/// ```
pub fn borrowing<Function>(function: Function) -> Borrowing<Function> {
    Borrowing(function)
}

impl<Function, Arguments, Output> closures::sealed::Closure<Arguments, Output>
    for Borrowing<Function>
where
    Function: Send + Sync + 'static,
    for<'shared> &'shared Function: sealed::ScopedClosure<Arguments, Output>,
{
    const INPUTS: usize = <&Function as sealed::ScopedClosure<Arguments, Output>>::INPUTS;

    fn call(&self, inputs: &[Term]) -> HostResult<Output> {
        sealed::ScopedClosure::call(&mut &self.0, inputs)
    }
}

/// What [`fallible`] makes.
#[derive(Clone, Copy, Debug)]
pub struct Fallible<Function>(Function);

/// Lets a closure return a `Result` with any [`HostError`], which comes back as the
/// [`source`](std::error::Error::source) of the query's error.
///
/// ```
/// use fourport::{Engine, borrowing, fallible};
/// use std::error::Error;
///
/// fn port(text: &str) -> anyhow::Result<u16> {
///     Ok(text.parse()?)
/// }
///
/// let mut engine = Engine::new();
/// engine.function("port", fallible(borrowing(port)))?;
/// let error = engine.query("port(http, _)")?.succeeds().unwrap_err();
/// assert!(error.source().unwrap().is::<std::num::ParseIntError>());
/// # Ok::<(), fourport::Error>(())
/// ```
pub fn fallible<Function>(function: Function) -> Fallible<Function> {
    Fallible(function)
}

fn boxed<Value, Kind>(outcome: Result<Value, impl HostError<Kind>>) -> HostResult<Value> {
    outcome.map_err(|error| error.into_cause().into())
}

impl<Function, Arguments, Value, Problem: HostError<Kind>, Kind>
    closures::sealed::Closure<(Arguments, Problem, Kind), HostResult<Value>> for Fallible<Function>
where
    Function: Closure<Arguments, Result<Value, Problem>>,
{
    const INPUTS: usize = Function::INPUTS;

    fn call(&self, inputs: &[Term]) -> HostResult<HostResult<Value>> {
        self.0.call(inputs).map(boxed)
    }
}

impl<Function, Arguments, Value, Problem: HostError<Kind>, Kind>
    sealed::ScopedClosure<(Arguments, Problem, Kind), HostResult<Value>> for Fallible<Function>
where
    Function: ScopedClosure<Arguments, Result<Value, Problem>>,
{
    const INPUTS: usize = Function::INPUTS;

    fn call(&mut self, inputs: &[Term]) -> HostResult<HostResult<Value>> {
        self.0.call(inputs).map(boxed)
    }
}
