//! What `serde_json` does outside serde's data model.
//!
//! Any crate of a build can turn on its features `arbitrary_precision` and `raw_value`. A number,
//! or a piece of unparsed JSON, then passes as a struct with a reserved name and one text.

use super::term::Term;
use crate::messages::{Error, Result};
use dashu_int::IBig;
use serde_json::{Number, Value};
use std::any::type_name;

pub const NUMBER: &str = "$serde_json::private::Number";
pub const RAW_VALUE: &str = "$serde_json::private::RawValue";

/// Whether a type is one of JSON's own, which take any shape and never choose among variants.
pub fn is_json<Kind>() -> bool {
    // A `TypeId` would say the same, but serde's types may borrow, and those have none.
    [type_name::<Value>(), type_name::<Number>()].contains(&type_name::<Kind>())
}

/// The term for a number's text. An integer is exact, and a fraction is the nearest float.
pub fn number(text: &str) -> Result<Term> {
    if let Ok(integer) = text.parse::<IBig>() {
        return Ok(Term::number(integer.into()));
    }
    let float = text.parse::<f64>().ok().filter(|float| float.is_finite());
    float.map(Term::from).ok_or_else(|| Error::conversion("a JSON number is too large for a float"))
}

/// The integer as a JSON number, if this build's `serde_json` holds it exactly.
pub fn exact_integer(integer: &Term) -> Option<Number> {
    let digits = integer.as_big()?.to_string();
    digits.parse::<Number>().ok().filter(|number| number.to_string() == digits)
}

pub fn parse(text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(error)
}

pub fn error(error: serde_json::Error) -> Error {
    Error::conversion(error.to_string())
}
