//! The parts of a program that events name: predicates, clauses, and the places of goals.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A predicate's name and arity.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Predicate {
    /// Without quotes.
    pub name: Arc<str>,
    /// The number of arguments.
    pub arity: usize,
}

/// A clause of the program. It displays as `clause 2 of insert/3 (queens.pl:7)`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clause {
    /// The predicate that it belongs to.
    pub predicate: Predicate,
    /// Its position from 1, unless the predicate has hundreds of clauses.
    pub number: Option<usize>,
    /// The name of the source that it was loaded from, if it has one.
    pub file: Option<Arc<str>>,
    /// The line that it starts on, or 0 if it was asserted.
    pub line: usize,
    /// The clause as its source has it, or else as the engine writes it.
    pub text: String,
    /// Where `text` starts in the source, in bytes, if it comes from there.
    pub offset: Option<usize>,
    /// The goals of the body, as ranges of `text`.
    pub(crate) goals: Vec<Range<usize>>,
    /// Whether it only stands for a closure of the host.
    pub(crate) is_closure: bool,
    /// All the text of `file`.
    pub(crate) source: Option<Arc<crate::syntax::Text>>,
}

/// A goal's place in a clause. It displays as `noattack/3 (queens.pl:21)`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Site {
    /// The clause whose body has the goal.
    pub clause: Arc<Clause>,
    /// How many goals of the body come before it, if that is known.
    pub position: Option<usize>,
    /// Its bytes in [`Clause::text`]; empty if they are not known.
    pub span: Range<usize>,
}

/// A goal that is running, or that has exited and can be redone. It displays with its site.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpenGoal {
    /// As in [`Event::invocation`](super::Event::invocation).
    pub invocation: u64,
    /// As in [`Event::depth`](super::Event::depth).
    pub depth: usize,
    /// The goal as it now stands.
    pub text: String,
    /// Where it is written.
    pub site: Option<Site>,
}

impl Clause {
    /// Why its head does not match a goal, in words.
    pub(crate) fn mismatch(&self, argument: usize, wanted: &str, found: &str) -> String {
        format!("{self}: argument {argument} is {wanted}, but the head has {found}")
    }
}

impl Site {
    /// The words `in insert/3 (queens.pl:7)`, or `in the query` if there is no site.
    pub(crate) fn or_query(site: Option<&Site>) -> String {
        site.map_or("in the query".into(), |site| format!("in {site}"))
    }

    /// The line that the goal starts on.
    pub fn line(&self) -> usize {
        self.clause.line + self.clause.text[..self.span.start].matches('\n').count()
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = crate::syntax::quote_atom(&self.name, false);
        match name.starts_with(|first: char| first.is_alphabetic() || first == '\'') {
            true => write!(formatter, "{name}/{}", self.arity),
            false => write!(formatter, "({name})/{}", self.arity),
        }
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.number {
            Some(number) => write!(formatter, "clause {number} of {}", self.predicate)?,
            None => write!(formatter, "a clause of {}", self.predicate)?,
        }
        place(formatter, self, self.line)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.clause.predicate)?;
        place(formatter, &self.clause, self.line())
    }
}

impl fmt::Display for OpenGoal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)?;
        self.site.iter().try_for_each(|site| write!(formatter, " in {site}"))
    }
}

/// Writes ` (queens.pl:7)`, or nothing for an asserted clause.
fn place(formatter: &mut fmt::Formatter, clause: &Clause, line: usize) -> fmt::Result {
    match clause.file.as_ref().and_then(|file| file.rsplit(['/', '\\']).next()) {
        Some(file) => write!(formatter, " ({file}:{line})"),
        None if line > 0 => write!(formatter, " (line {line})"),
        None => Ok(()),
    }
}
