//! The words for a use of the Rust API that an engine refuses.

use super::error::Error;
use crate::syntax::quote_atom;
use std::fmt;

/// A predicate's name and arity, in whichever module.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub name: String,
    pub arity: usize,
}

impl fmt::Display for Signature {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", quote_atom(&self.name, false), self.arity)
    }
}

pub enum Refusal<'name> {
    /// A new predicate that a scope supplies.
    UnknownToScope(Signature),
    NeedsQuotes(Signature),
    HidesLibrary(Signature),
    /// A new predicate, and the arity with which rules call its name.
    OtherArityIsCalled(Signature, usize),
    /// A new predicate, and the one that was probably meant.
    Resembles(Signature, Signature),
    NothingToRemove(Signature),
    /// A table with neither rows nor an arity.
    NoRows(&'name str),
    /// A table's name, and that of a struct with one field which is a row of it.
    LoneField(&'name str, &'name str),
    /// A variable that is neither bound nor read.
    Unbound(&'name str),
    /// A declared input, or a parameter, that has no value.
    MissingInput(&'name str),
    /// A row's type, and its field that names no variable.
    StrayField(&'name str, &'name str),
}

impl From<Refusal<'_>> for Error {
    fn from(refusal: Refusal) -> Error {
        Error::conversion(match refusal {
            Refusal::UnknownToScope(new) => format!(
                "no rule can use {new} from a scope, since the engine has no such predicate; \
                 check its name and arity, or `declare` it before the rules"
            ),
            Refusal::NeedsQuotes(new) => format!(
                "a rule could call {new} only in quotes; if the name is meant, give its arity too"
            ),
            Refusal::HidesLibrary(new) => format!(
                "this would hide the library's {new}, which the rules call; choose another name"
            ),
            Refusal::OtherArityIsCalled(new, arity) => format!(
                "no rule calls {new}, but rules call {}; if both are meant, load \
                 `:- public {new}.` first",
                Signature { arity, ..new.clone() }
            ),
            Refusal::Resembles(new, known) => format!(
                "{new} is new, and the engine has {known}; if both are meant, give `facts` or the \
                 closure the name with its arity, as \"{}/{}\"",
                new.name, new.arity
            ),
            Refusal::NothingToRemove(missing) => {
                format!("the program has no {missing} to remove clauses from")
            }
            Refusal::NoRows(name) => format!(
                "there is no row to show the arity of the new predicate {name}; name it {name}/N"
            ),
            Refusal::LoneField(table, kind) => format!(
                "a row of {table} is a `{kind}`, whose one field could be the argument or a part \
                 of it; pass `(value,)` for the whole struct, or else pass the field"
            ),
            Refusal::Unbound(name) => format!(
                "the query's variable {name} has no value; bind it to one without variables, or \
                 start its name with `_` if any value will do"
            ),
            Refusal::MissingInput(name) => format!(
                "the query's variable {name} has no value; bind it to one without variables"
            ),
            Refusal::StrayField(kind, field) => format!(
                "the field `{field}` of `{kind}` names no variable of the query; if it is not \
                 meant to, mark it `#[serde(skip)]`"
            ),
        })
    }
}
