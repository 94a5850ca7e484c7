//! Putting together the `Source` of a `prolog!` call.

use super::patterns;
use crate::engine::Source;
use crate::messages::{Error, Result};
use crate::syntax::Text;
use crate::values::Term;
use serde::{Deserialize, Serialize};

/// A macro's text, and the terms for its placeholders. Each is known by the byte where it starts.
pub struct SourceBuilder {
    name: &'static str,
    text: &'static str,
    terms: Vec<(usize, Term)>,
    /// Why the first value that makes no term does not.
    fault: Option<String>,
}

impl SourceBuilder {
    pub fn new(name: &'static str, text: &'static str) -> SourceBuilder {
        SourceBuilder { name, text, terms: Vec::new(), fault: None }
    }

    /// Gives all the string literals.
    pub fn texts(&mut self, texts: &[(usize, &str)]) {
        self.terms.extend(texts.iter().map(|&(start, text)| (start, Term::text(text))));
    }

    /// Gives a string literal that stands for its characters in a grammar rule.
    pub fn terminals(&mut self, start: usize, text: &str) {
        self.terms.push((start, Term::list(text.chars().map(u32::from))));
    }

    /// Gives a `%{...}`, or a path such as `Ty::Int`.
    pub fn value(&mut self, starts: &[usize], written: &str, value: &(impl Serialize + ?Sized)) {
        self.add(starts, written, Term::of(value).and_then(without_variables));
    }

    /// Gives a pattern with these fields, which `is_match` tests for.
    pub fn pattern<Value: Serialize + Deserialize<'static>>(
        &mut self,
        starts: &[usize],
        written: &str,
        fields: &[&str],
        is_match: fn(&Value) -> bool,
    ) {
        self.add(starts, written, patterns::template(fields, is_match));
    }

    fn add(&mut self, starts: &[usize], written: &str, term: Result<Term>) {
        match term {
            Ok(term) => self.terms.extend(starts.iter().map(|&start| (start, term.clone()))),
            Err(error) => {
                self.fault.get_or_insert_with(|| {
                    let place =
                        Text::new(Some(self.name.into()), self.text.into()).place(starts[0]);
                    format!("{place}: cannot use {written}: {}", error.message())
                });
            }
        }
    }

    pub fn finish(self) -> Source {
        Source::from_macro(self.name, self.text, self.terms, self.fault)
    }
}

/// A variable in a rule would match anything, so a value may not have one.
fn without_variables(term: Term) -> Result<Term> {
    let (mut heap, mut atoms, mut variables) = Default::default();
    let cell = term.build(&mut heap, &mut atoms, &mut variables);
    if heap.contains(cell, crate::term::Cell::is_variable) {
        return Err(Error::conversion(format!("{} has a variable", term.abridged(200))));
    }
    Ok(term)
}
