//! Dicts as owned terms. They have the same form as on a heap, which `term/dict.rs` describes.

use super::term::{Node, Term, View};
use crate::messages::{Error, Result};
use crate::syntax::is_reserved_word;
use crate::term::{Cell, Dict};

impl Term {
    /// A dict. It is an error if a key is not an atom or an integer of 61 bits, or occurs twice.
    ///
    /// ```
    /// use fourport::Term;
    /// let point = Term::dict(Term::atom("point"), [("y", 2), ("x", 1)])?;
    /// assert_eq!(point.to_string(), "point{x:1, y:2}");
    /// assert!(Term::dict(Term::variable("_"), [("x", 1), ("x", 2)]).is_err());
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn dict<Key: Into<Term>, Value: Into<Term>>(
        tag: Term,
        entries: impl IntoIterator<Item = (Key, Value)>,
    ) -> Result<Term> {
        let entry = |(key, value): (Key, Value)| Ok([value.into(), as_key(key.into())?]);
        let mut entries = entries.into_iter().map(entry).collect::<Result<Vec<_>>>()?;
        entries.sort_by(|[_, left], [_, right]| left.cmp(right));
        if let Some(pair) = entries.windows(2).find(|pair| pair[0][1] == pair[1][1]) {
            let key = pair[0][1].abridged(80);
            return Err(Error::conversion(format!("a dict cannot have the key {key} twice")));
        }
        let arguments = std::iter::once(tag).chain(entries.into_iter().flatten());
        Ok(Term::structure(Term::atom(Dict::NAME), arguments))
    }

    /// The tag, and the keys in order with their values, if the term is a dict.
    ///
    /// ```
    /// use fourport::Term;
    /// let point: Term = "point{x:1}".parse()?;
    /// let (tag, entries) = point.as_dict().unwrap();
    /// assert_eq!(tag, &Term::atom("point"));
    /// assert_eq!(entries, [(&Term::atom("x"), &Term::from(1))]);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn as_dict(&self) -> Option<(&Term, Vec<(&Term, &Term)>)> {
        let View::Compound(Dict::NAME, [tag, rest @ ..]) = self.view() else { return None };
        let (entries, []) = rest.as_chunks() else { return None };
        Some((tag, entries.iter().map(|[value, key]| (key, value)).collect()))
    }
}

/// Rust's texts `true`, `false` and `none` arrive as strings, which cannot be keys.
fn as_key(term: Term) -> Result<Term> {
    match &term.0 {
        Node::Nil | Node::Atom(_) => Ok(term),
        Node::Variant(variant) if is_reserved_word(&variant.text) => Ok(Term::atom(&variant.text)),
        Node::Variant(_) => Ok(term),
        Node::Integer(value) if Cell::fits(*value) => Ok(term),
        Node::String(text) => Ok(Term::atom(text)),
        _ => Err(Error::conversion(format!("{} cannot be the key of a dict", term.abridged(80)))),
    }
}
