//! Named Prolog texts, and the Rust values that a macro's text holds.

use super::Engine;
use crate::messages::{Error, Result};
use crate::syntax::{Dialect, Lines, Text, Values};
use crate::term::{Atoms, Cell, Heap};
use crate::values::{Term, Variables};
use std::fmt;
use std::sync::Arc;

/// A Prolog text, with the name that its diagnostics give.
///
/// ```
/// let source = fourport::Source::named("drinks.pl", "drink(tea).");
/// assert_eq!((source.name(), source.text()), (Some("drinks.pl"), "drink(tea)."));
/// fourport::Engine::new().load(source)?;
/// # Ok::<(), fourport::Error>(())
/// ```
#[derive(Clone)]
pub struct Source(pub(crate) Arc<Text>, Making);

#[derive(Clone)]
enum Making {
    Text,
    /// By the macro, so its name is that of a Rust file, which other sources have too.
    Macro(Terms),
    /// By the macro, with a value that makes no term.
    Refused(Arc<str>),
}

/// The term for each placeholder of a macro's text, by the byte at which that starts. The variable
/// named `0` in a term stands for the first argument of its placeholder, and so on.
#[derive(Clone, Debug)]
struct Terms(Arc<[(usize, Term)]>);

impl Values for Terms {
    fn build(
        &self,
        start: usize,
        arguments: &[Cell],
        heap: &mut Heap,
        atoms: &mut Atoms,
        dialect: Dialect,
    ) -> Option<Cell> {
        let position = self.0.binary_search_by_key(&start, |entry| entry.0).ok()?;
        let names = (0..arguments.len()).map(|index| index.to_string().into());
        let mut variables = Variables::new(names.zip(arguments.iter().copied()).collect());
        Some(self.0[position].1.build_in(dialect, heap, atoms, &mut variables))
    }
}

impl Source {
    /// A text with a name, such as that of the file it came from.
    pub fn named(name: &str, text: impl Into<String>) -> Source {
        Source::new(Some(name.into()), text.into())
    }

    /// The name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// The text. One that a macro made has a placeholder where each Rust value goes.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub(crate) fn from_macro(
        file: &str,
        text: &str,
        mut terms: Vec<(usize, Term)>,
        fault: Option<String>,
    ) -> Source {
        terms.sort_by_key(|entry| entry.0);
        let terms = Terms(terms.into());
        let text = Text::with_values(file.into(), text.into(), terms.clone());
        Source(text, fault.map_or(Making::Macro(terms), |fault| Making::Refused(fault.into())))
    }

    /// The name by which loading it again would replace it.
    pub(crate) fn own_name(&self) -> Option<&str> {
        self.name().filter(|_| matches!(self.1, Making::Text))
    }

    fn new(name: Option<String>, text: String) -> Source {
        Source::of(Text::new(name, text))
    }

    pub(crate) fn of(text: Arc<Text>) -> Source {
        Source(text, Making::Text)
    }

    pub(crate) fn lines(&self) -> &Lines {
        self.0.lines()
    }
}

impl Engine {
    /// Refuses a macro's source if this engine would refuse one of its values from anywhere else.
    pub(crate) fn admit(&mut self, source: &Source) -> Result<()> {
        match &source.1 {
            Making::Text => Ok(()),
            Making::Macro(Terms(terms)) => {
                terms.iter().try_for_each(|(_, term)| self.with_term(term, |_, _| Ok(())))
            }
            Making::Refused(fault) => Err(Error::conversion(&**fault)),
        }
    }
}

impl From<String> for Source {
    fn from(text: String) -> Source {
        Source::new(None, text)
    }
}

impl From<&String> for Source {
    fn from(text: &String) -> Source {
        text.clone().into()
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Source {
        text.to_owned().into()
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Source").field("name", &self.name()).finish_non_exhaustive()
    }
}
