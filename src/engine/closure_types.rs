//! Which Rust closures can be predicates, and how their arguments are made from terms.
//!
//! The compiler cannot tell `&str` from the types that serde makes by value, so no trait can take
//! both `&str` and every such type. That is why a type of the host's comes by reference.

use crate::messages::{Error, HostError, HostResult};
use crate::values::{Decoder, Document, Term, View, is_unbound};
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

/// A function that Prolog can call. It cannot be implemented outside this crate.
///
/// Each of its arguments, up to eight, is `&str`, `&[T]` or `&T` for any `T` that can be
/// deserialized. These may also come by value: numbers, `bool`, `char`, `String`, [`Term`],
/// `Option`, `Box`, tuples, the standard collections, [`Document`] and `serde_json::Value`.
///
/// An argument that does not convert is an instantiation or type error in Prolog. A [`Term`]
/// takes anything, and an `Option` takes an unbound variable as `None`, except in a strict engine.
///
/// Clones of an engine share its closures, so those are `Fn + Send + Sync + 'static`. The closures
/// of a [`Scope`](crate::Scope) may borrow, and may be `FnMut`.
#[diagnostic::on_unimplemented(
    message = "Prolog cannot call this closure",
    label = "write a closure such as `|name: &str, count: u32, own: &YourType| ...`",
    note = "give each argument a type, with eight at most. Take a type of your own by reference, \
            and derive `serde::Deserialize` for it",
    note = "a predicate returns `bool`, a function `Ok(value)` and a relation `Ok(iterator)`; pass \
            on an error of your own with `Ok(result?)`",
    note = "a closure that borrows, or changes what it captures, belongs in `engine.scope()`"
)]
pub trait Closure<Arguments, Output>: sealed::Closure<Arguments, Output> {}

#[diagnostic::do_not_recommend]
impl<Function, Arguments, Output> Closure<Arguments, Output> for Function where
    Function: sealed::Closure<Arguments, Output>
{
}

/// What a [test](crate::Engine::predicate) returns: `bool` or `HostResult<bool>`. It cannot be
/// implemented outside this crate.
#[diagnostic::on_unimplemented(
    message = "a predicate's closure must return `bool`, not `{Self}`",
    note = "to give a value, use `function`; to give several, `relation`",
    note = "`HostResult<bool>` will do too; pass on a `Result<bool, YourError>` as `Ok(result?)`"
)]
pub trait Verdict: sealed::Verdict {}

pub(crate) mod sealed {
    use super::{DeserializeOwned, HostResult, Inputs};

    pub trait Verdict {
        fn into_result(self) -> HostResult<bool>;
    }

    pub trait Closure<Arguments, Output> {
        const INPUTS: usize;
        fn call(&mut self, inputs: Inputs) -> HostResult<Output>;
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
    [] usize, [] f32, [] f64, [] bool, [] char, [] String, [] Term, [] serde_json::Value,
    [A] Option<A>, [A] Box<A>, [A] Document<A>, [A] Vec<A>, [A] VecDeque<A>,
    [A B] (A, B), [A B C] (A, B, C), [A B C D] (A, B, C, D),
    [A] BTreeSet<A>, [A] HashSet<A>, [A B] BTreeMap<A, B>, [A B] HashMap<A, B>
}

macro_rules! closures {
    ($(($($kind:ident $index:literal)*))*) => {$(
        // The first bound lets the compiler infer the arguments, and the second lends them.
        impl<Function, Output, $($kind: sealed::Argument),*>
            sealed::Closure<($($kind,)*), Output> for Function
        where
            Function: FnMut($($kind),*) -> Output + for<'call> FnMut($($kind::Passed<'call>),*) -> Output,
        {
            const INPUTS: usize = <[usize]>::len(&[$($index),*]);

            #[allow(non_snake_case, clippy::too_many_arguments)]
            fn call(&mut self, _inputs: Inputs) -> HostResult<Output> {
                // Naming one of the two bounds is what tells the compiler which to call.
                fn apply<Output, $($kind),*>(
                    mut function: impl FnMut($($kind),*) -> Output,
                    $($kind: $kind),*
                ) -> Output {
                    function($($kind),*)
                }
                $(let mut $kind = None;)*
                Ok(apply(self, $(<$kind>::pass(input(&_inputs.terms[$index], _inputs.is_strict)?, &mut $kind)),*))
            }
        }
    )*};
}

closures! {
    () (A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5) (A 0 B 1 C 2 D 3 E 4 F 5 G 6) (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
}

/// The arguments of one call of a closure.
#[derive(Clone, Copy)]
pub struct Inputs<'call> {
    pub terms: &'call [Term],
    /// Whether a strict engine makes the call.
    pub is_strict: bool,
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

fn input<Value: DeserializeOwned>(term: &Term, is_strict: bool) -> Result<Value, HostError> {
    Value::deserialize(Decoder::new(term, is_strict)).map_err(|error| {
        let path = std::any::type_name::<Value>().split('<').next().unwrap_or_default();
        let kind =
            if path.starts_with('(') { "tuple" } else { path.rsplit("::").next().unwrap_or(path) };
        let formal = match is_unbound(&error) || matches!(term.view(), View::Variable(_)) {
            true => Term::atom("instantiation_error"),
            false => Term::compound("type_error", [Term::atom(&kind.to_lowercase()), term.clone()]),
        };
        BadInput(formal, error).into()
    })
}
