//! The term that a Rust pattern stands for.
//!
//! `Expr::If { cond: C, .. }` is `if(C, _, _)`, but the macro cannot see the type, so it knows
//! neither the term's name nor the order of the fields. They are learned from a sample value that
//! matches the pattern, by converting it as any value is converted.

use super::samples::{Layout, samples};
use crate::messages::{Error, Result};
use crate::values::{Term, View};
use serde::{Deserialize, Serialize};

/// The pattern's term. Where the pattern has the first of `fields`, the term has the variable named
/// `0`, and so on. The fields of a tuple are named by their positions.
pub fn template<Value: Serialize + Deserialize<'static>>(
    fields: &[&str],
    is_match: fn(&Value) -> bool,
) -> Result<Term> {
    let mut templates = Vec::new();
    let mut reason = String::from("serde never reads this variant");
    for sample in samples::<Value>() {
        match sample {
            Ok((value, layout)) if is_match(&value) => {
                templates.push(fill(&Term::of(value)?, layout, fields)?);
            }
            Ok(_) => {}
            Err(error) => reason = error.to_string(),
        }
    }
    // A variant matches once for each of its aliases.
    templates.dedup();
    match <[Term; 1]>::try_from(templates) {
        Ok([template]) => Ok(template),
        Err(templates) if templates.is_empty() => Err(refusal(&format!(
            "no sample of it can be made, to learn where its fields go ({reason})"
        ))),
        Err(_) => Err(refusal("its term is that of the value inside it")),
    }
}

fn refusal(reason: &str) -> Error {
    Error::conversion(format!("{reason}; write the term that `Term::of` makes of it instead"))
}

fn fill(sample: &Term, layout: Layout, fields: &[&str]) -> Result<Term> {
    let variable = |field: &str| match fields.iter().position(|given| *given == field) {
        Some(position) => Term::variable(&position.to_string()),
        None => Term::variable("_"),
    };
    let names: Vec<String> = match layout {
        Layout::Newtype => return Ok(variable("0")),
        Layout::Other => return Err(refusal("it does not cross as a struct or a variant does")),
        Layout::Tuple(length) => (0..length).map(|position| position.to_string()).collect(),
        Layout::Struct(names) => names.iter().map(|name| plain(name)).collect(),
    };
    let (name, arity) = match sample.view() {
        View::Compound(name, arguments) => (name, arguments.len()),
        View::Atom(name) => (name, 0),
        _ => ("", usize::MAX),
    };
    if arity != names.len() {
        return Err(refusal("serde writes other fields of it than it reads, or one has an alias"));
    }
    let mut arguments = vec![Term::variable("_"); arity];
    for field in fields {
        let mut places = names.iter().enumerate().filter(|(_, name)| **name == plain(field));
        match (places.next(), places.next()) {
            (Some((place, _)), None) => arguments[place] = variable(field),
            _ => return Err(refusal(&format!("serde skips or renames its field `{field}`"))),
        }
    }
    Ok(if arity == 0 { sample.clone() } else { Term::compound(name, arguments) })
}

/// A field's name without what `#[serde(rename_all)]` changes.
fn plain(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}
