//! Serde's traits for [`Term`] itself.
//!
//! Serde's data model has no variables and would recurse, so between a term and this crate's own
//! encoder or decoder the term passes beside serde, for the length of one call. Other formats see
//! plain data.

use super::json;
use super::term::{Term, View};
use dashu_int::IBig;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, Serialize, SerializeMap, Serializer};
use std::cell::Cell;
use std::fmt;

/// The name of the newtype that announces a term.
pub const TERM: &str = "$fourport::Term";

thread_local!(static OFFERED: Cell<Option<Term>> = const { Cell::new(None) });

/// Lets `action` [`receive`] the term.
pub fn offer<Outcome>(term: &Term, action: impl FnOnce() -> Outcome) -> Outcome {
    _ = OFFERED.try_with(|offered| offered.set(Some(term.clone())));
    let outcome = action();
    receive(TERM);
    outcome
}

/// The term on offer, if `name` announces one.
pub fn receive(name: &str) -> Option<Term> {
    if name == TERM { OFFERED.try_with(Cell::take).ok()? } else { None }
}

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        offer(self, || serializer.serialize_newtype_struct(TERM, &Plain::new(self, false)))
    }
}

/// The one entry of the map that stands for a number which readers of JSON would change.
pub fn beyond_json(term: &Term) -> Option<(&'static str, String)> {
    match term.view() {
        View::BigInteger if term.to::<u64>().is_err() => Some(("integer", term.to_string())),
        View::Float(value) if !value.is_finite() => {
            Some(("float", value.to_string().to_lowercase()))
        }
        _ => None,
    }
}

/// A term as other formats see it.
#[derive(Clone, Copy)]
struct Plain<'term> {
    term: &'term Term,
    depth: usize,
    /// Whether integers of up to 128 bits are written as numbers.
    is_wide: bool,
    is_in_dict: bool,
}

impl<'term> Plain<'term> {
    fn new(term: &'term Term, is_wide: bool) -> Self {
        Plain { term, depth: 0, is_wide, is_in_dict: false }
    }

    fn serialize_entries<S: Serializer>(
        self,
        entries: Vec<(&'term Term, &'term Term)>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let key_text = |key: &Term| key.name().map_or_else(|| key.to_string(), String::from);
        let inner = |term| Plain { term, depth: self.depth + 1, is_in_dict: true, ..self };
        serializer
            .collect_map(entries.into_iter().map(|(key, value)| (key_text(key), inner(value))))
    }
}

/// A term of an answer, which is only ever written, with integers of up to 128 bits as numbers.
pub struct Wide<'term>(pub &'term Term);

impl Serialize for Wide<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        offer(self.0, || serializer.serialize_newtype_struct(TERM, &Plain::new(self.0, true)))
    }
}

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Plain { term, depth, is_wide, is_in_dict } = self;
        term.check_size(depth).map_err(ser::Error::custom)?;
        let inner = |term| Plain { term, depth: depth + 1, ..*self };
        if let Some((_, entries)) = term.as_dict() {
            return self.serialize_entries(entries, serializer);
        }
        if let Some(elements) = term.as_list() {
            return serializer.collect_seq(elements.into_iter().map(inner));
        }
        match term.view() {
            View::Variable(name) => serializer.collect_map([("variable", name)]),
            View::Integer(value) => serializer.serialize_i64(value),
            View::BigInteger if is_wide && let Ok(value) = term.to() => {
                serializer.serialize_i128(value)
            }
            View::BigInteger if let Ok(value) = term.to() => serializer.serialize_u64(value),
            View::Float(value) if value.is_finite() => serializer.serialize_f64(value),
            View::BigInteger | View::Float(_) => serializer.collect_map(beyond_json(term)),
            View::Atom(text @ ("true" | "false")) => serializer.serialize_bool(text == "true"),
            View::Atom("null") if is_in_dict => serializer.serialize_unit(),
            View::Atom(text) | View::String(text) => serializer.serialize_str(text),
            View::Compound(name, arguments) => {
                let mut map = serializer.serialize_map(Some(2))?;
                map.serialize_entry("functor", name)?;
                map.serialize_entry("args", &arguments.iter().map(inner).collect::<Vec<_>>())?;
                map.end()
            }
        }
    }
}

impl<'input> Deserialize<'input> for Term {
    fn deserialize<D: Deserializer<'input>>(deserializer: D) -> Result<Term, D::Error> {
        deserializer.deserialize_newtype_struct(TERM, AnyTerm)
    }
}

struct AnyTerm;

macro_rules! scalars {
    ($($method:ident $kind:ty)*) => {
        $(fn $method<E>(self, value: $kind) -> Result<Term, E> { Ok(value.into()) })*
    };
}

impl<'input> Visitor<'input> for AnyTerm {
    type Value = Term;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a term")
    }

    scalars! {
        visit_bool bool visit_i64 i64 visit_u64 u64 visit_i128 i128 visit_u128 u128 visit_f64 f64
    }

    /// The atom `none` is written as text, so it must come back from that. Booleans are not.
    fn visit_str<E>(self, text: &str) -> Result<Term, E> {
        Ok(if text == "none" { Term::atom(text) } else { Term::text(text) })
    }

    fn visit_unit<E>(self) -> Result<Term, E> {
        Ok(receive(TERM).unwrap_or_else(|| Term::atom("none")))
    }

    fn visit_none<E>(self) -> Result<Term, E> {
        Ok(Term::atom("none"))
    }

    fn visit_some<D: Deserializer<'input>>(self, inner: D) -> Result<Term, D::Error> {
        Ok(Term::compound("some", [Term::deserialize(inner)?]))
    }

    fn visit_newtype_struct<D: Deserializer<'input>>(self, inner: D) -> Result<Term, D::Error> {
        inner.deserialize_any(self)
    }

    fn visit_seq<Elements: SeqAccess<'input>>(
        self,
        mut elements: Elements,
    ) -> Result<Term, Elements::Error> {
        let elements = std::iter::from_fn(|| elements.next_element::<Term>().transpose());
        elements.collect::<Result<Vec<_>, _>>().map(Term::list)
    }

    fn visit_map<Entries: MapAccess<'input>>(
        self,
        mut entries: Entries,
    ) -> Result<Term, Entries::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry::<Term, Term>().transpose());
        let entries: Vec<_> = entries.collect::<Result<_, _>>()?;
        let field =
            |name| entries.iter().find(|it| it.0.view() == View::Atom(name)).map(|it| &it.1);
        let text = |name| field(name)?.to::<&str>().ok();
        let arguments = field("args").filter(|_| entries.len() == 2).and_then(Term::as_list);
        let only = |name| text(name).filter(|_| entries.len() == 1);
        Ok(if let Some(name) = only("variable") {
            Term::variable(name)
        } else if let Some(digits) = only("integer") {
            Term::number(digits.parse::<IBig>().map_err(de::Error::custom)?.into())
        } else if let Some(number) = only(json::NUMBER) {
            json::number(number).map_err(de::Error::custom)?
        } else if let Some(word @ ("inf" | "-inf" | "nan")) = only("float") {
            word.parse::<f64>().map_err(de::Error::custom)?.into()
        } else if let Some((name, arguments)) = text("functor").zip(arguments) {
            Term::structure(Term::atom(name), arguments.into_iter().cloned())
        } else {
            Term::list(entries.iter().map(|(key, value)| Term::compound("-", [key, value])))
        })
    }
}
