//! Testing whether a term in the rules can match a value of its declared Rust type.
//!
//! That takes `Deserialize`, which a type that only goes to Prolog need not have. With `Serialize`
//! too, the term must be the very one that its value makes, since no other would match. The generated
//! code calls `(&Type::<T>::NEW).check(...)`. Rust prefers the type's own method, then the one that
//! needs no further `&`, which is that of [`Readable`], and takes that of [`Unreadable`] last.

use super::samples::{Layout, samples};
use crate::messages::{Error, Result};
use crate::values::{Term, View};
use serde::{Deserialize, Serialize};
use std::marker::PhantomData;

/// Takes a term, and whether that has variables.
pub type Conversion = fn(&Term, bool) -> Result<()>;

pub struct Type<Value: ?Sized>(PhantomData<Value>);

impl<Value: ?Sized> Type<Value> {
    pub const NEW: Self = Type(PhantomData);
}

impl<Value: Serialize + Sampled> Type<Value> {
    pub fn check<'term>(&self, term: &'term Term, has_variables: bool) -> Result<()>
    where
        Value: Deserialize<'term>,
    {
        match read::<Value>(term, has_variables)? {
            Some(value) => check_spelling(term, &Term::of(value)?),
            None => check_outline(term, Value::terms()),
        }
    }
}

/// A trait of its own, since the compiler cannot choose between `Deserialize` of two lifetimes.
pub trait Sampled {
    /// A term for each variant. It is `None` if the type is no struct or enum, or has no samples.
    fn terms() -> Option<Vec<Term>>;
}

impl<Value: Serialize + Deserialize<'static>> Sampled for Value {
    fn terms() -> Option<Vec<Term>> {
        let terms = samples::<Value>().into_iter().map(|sample| match sample.ok()? {
            (value, Layout::Struct(_) | Layout::Tuple(_)) => Term::of(value).ok(),
            _ => None,
        });
        terms.collect()
    }
}

fn check_spelling(written: &Term, made: &Term) -> Result<()> {
    if made == written {
        return Ok(());
    }
    let made = made.abridged(200);
    Err(Error::conversion(format!("no Rust value makes this term; write `{made}`")))
}

pub trait Readable<'term> {
    fn check(&self, term: &'term Term, has_variables: bool) -> Result<()>;
}

impl<'term, Value: Deserialize<'term>> Readable<'term> for Type<Value> {
    fn check(&self, term: &'term Term, has_variables: bool) -> Result<()> {
        read::<Value>(term, has_variables).map(drop)
    }
}

pub trait Unreadable {
    fn check(&self, _: &Term, _: bool) -> Result<()> {
        Ok(())
    }
}

impl<Value: ?Sized> Unreadable for &Type<Value> {}

/// The term's value, or `None` if it fits as far as its first variable.
fn read<'term, Value: Deserialize<'term>>(
    term: &'term Term,
    has_variables: bool,
) -> Result<Option<Value>> {
    if has_variables { term.to_first_variable() } else { term.to().map(Some) }
}

/// Refuses a name and an arity that no variant makes, such as an alias or too few fields.
fn check_outline(term: &Term, variants: Option<Vec<Term>>) -> Result<()> {
    let Some(variants) = variants else { return Ok(()) };
    let outline = |term: &Term| match term.view() {
        View::Compound(name, arguments) => format!("{name}/{}", arguments.len()),
        _ => term.abridged(80),
    };
    let mut outlines: Vec<String> = variants.iter().map(outline).collect();
    if outlines.contains(&outline(term)) {
        return Ok(());
    }
    outlines.dedup();
    Err(Error::conversion(format!("expected {}", outlines.join(" or "))))
}
