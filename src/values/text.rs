//! Owned terms to and from text, by way of a heap.

use super::export::Exporter;
use super::term::{HEAVIEST, Node, Term};
use crate::engine::Source;
use crate::messages::{self, Error, ErrorKind, Result};
use crate::syntax::{
    Diagnostic, Dialect, Operators, Reader, Span, WriteOptions, clause_end, is_blank,
    write_abridged,
};
use crate::term::{Atoms, Cell, Heap, Map};
use std::fmt;

fn unreadable(problem: &str, words: Diagnostic, source: &Source) -> Error {
    let formal = Term::compound("syntax_error", [problem]);
    Error::new(ErrorKind::Syntax, vec![messages::Diagnostic::new(words, Some(source))])
        .with_term(Term::compound("error", [formal, Term::variable("_")]))
}

impl Term {
    /// Reads the one term of a text, whose full stop is optional. It leaves the heap as it was.
    pub(crate) fn read(source: &Source, mut reader: Reader) -> Result<Term> {
        let text = source.text();
        let top = reader.heap.top();
        let read = reader
            .read_source_term(&source.0)
            .map_err(|error| unreadable(error.problem.name(), error.diagnostic(text), source))?;
        let empty = || unreadable("end_of_file", Diagnostic::error("the text is empty"), source);
        let read = read.ok_or_else(empty)?;
        let mut exporter = Exporter::new(reader.heap, reader.atoms);
        exporter.anonymous = true;
        for variable in &read.variables {
            exporter.name(variable.cell, &variable.name.of(text).into());
        }
        let term = exporter.export(read.term);
        reader.heap.release(top);
        let end = clause_end(&text[read.span.end..], reader.dialect).map(|end| read.span.end + end);
        if let Some(end) = end.filter(|&end| !is_blank(&text[end..], reader.dialect)) {
            let words = Diagnostic::error("text follows the full stop")
                .at(Span::new(end - 1, end), "the term ends here")
                .with_help("goals are joined by a comma");
            return Err(unreadable("end_of_file_expected", words, source));
        }
        Ok(term)
    }

    /// The term as `Display` shows it, cut after `max_bytes`.
    pub(crate) fn abridged(&self, max_bytes: usize) -> String {
        let (mut heap, mut atoms, mut variables) = Default::default();
        let operators = Operators::new(&mut atoms, false);
        let term = self.build(&mut heap, &mut atoms, &mut variables);
        let names: Map<Cell, &str> = variables.named.iter().map(|it| (it.1, &*it.0)).collect();
        let names = |cell| Some(names.get(&cell).unwrap_or(&"_").to_string());
        let spaced = WriteOptions::spaced(false);
        let options = WriteOptions { names: Some(&names), numbervars: false, max_bytes, ..spaced };
        let mut text = String::new();
        write_abridged(&heap, &atoms, &operators, term, &options, &mut text);
        text
    }
}

/// Writes the term so that it reads back, with the default operators. A term so heavily shared
/// that its text would fill the memory is cut short.
impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Node::Integer(value) => value.fmt(formatter),
            _ if self.weight() > HEAVIEST => formatter.pad(&self.abridged(1 << 16)),
            _ => formatter.pad(&self.abridged(usize::MAX)),
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Reads one term, with the default operators. The full stop is optional.
impl std::str::FromStr for Term {
    type Err = Error;

    fn from_str(text: &str) -> Result<Term> {
        let heap = &mut Heap::default();
        let atoms = &mut Atoms::default();
        let operators = &Operators::new(atoms, false);
        let dialect = Dialect { any_dots: true, ..Dialect::default() };
        Term::read(&text.into(), Reader { heap, atoms, operators, dialect })
    }
}
