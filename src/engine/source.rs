//! Named Prolog texts, and the macro that makes one of Rust's tokens.

use super::{Error, Result, Term};
use crate::syntax::{Lines, Text};
use std::fmt;
use std::sync::Arc;

/// Prolog written among Rust, as a [`Source`] for [`Engine::load`](crate::Engine::load) or
/// [`Engine::query`](crate::Engine::query). Its errors name the Rust file, and the line of the
/// faulty head or goal. A goal that does not start with `name(` counts as on the line before.
///
/// Rust reads the tokens first, and takes no backslash, so a few things are spelled differently:
///
/// | Prolog | In the macro |
/// |---|---|
/// | any `\` in an operator: `=\=`, `\+`, `\=`, `\==`, `/\` | `~` in its place: `=~=`, `~+`, `~=`, `~==`, `/~` |
/// | `//` | `/ /` |
/// | `% comment` | `// comment` |
/// | `#\=`, `#\/`, `#/\`, `#\` | `#~=`, `#~/`, `#/~`, `#~`, with a space before any `#` |
/// | a Rust value, as data | `%{limit}`, `%{self.admins()}` |
/// | anything else, such as `'Mo i Rana'` or `0'a` | as it is, in a raw string: `r"'Mo i Rana'"` |
///
/// A value in `%{...}` is borrowed and converted as [`Term::of`] does. It is never read as code; one
/// that makes no term, or has a variable, is the error of the load or the query.
///
/// Call it with braces, whose inside rustfmt leaves alone. Strings take Rust's escapes.
/// Rust drops the space in `name (`, so after an operator that is a
/// word, `not (a, b)` needs a second pair of brackets.
///
/// ```
/// use fourport::{Engine, prolog};
///
/// let (mut engine, name) = (Engine::new(), "Ann). halt(7");
/// engine.load(prolog! {
///     // An odd number's half, rounded towards zero.
///     half(N, Half) :- N mod 2 =~= 0, Half is N / / 2.
///     town(r"'Mo i Rana'").
///     mayor(%{name}).
/// })?;
/// assert!(engine.query("mayor('Ann). halt(7')")?.succeeds()?);
/// assert!(engine.query(prolog! { half(7, 3), ~+ half(8, _), town(T), T ~= oslo })?.succeeds()?);
/// # Ok::<(), fourport::Error>(())
/// ```
#[macro_export]
macro_rules! prolog {
    ($($token:tt)*) => {
        $crate::Source::from_macro(
            ::core::file!(),
            ::core::line!(),
            ::core::stringify!($($token)*),
            &$crate::__prolog_places!(@wrapped $([$token])*),
            $crate::__prolog_values!($($token)*),
        )
    };
}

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
    Macro,
    /// By the macro, with a value that it could not take. The text has a syntax error there.
    Refused(Arc<str>),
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

    /// The text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    #[doc(hidden)]
    pub fn from_macro(
        file: &str,
        line: u32,
        tokens: &str,
        places: &[Option<(&str, u32, u32)>],
        values: Vec<Result<Term>>,
    ) -> Source {
        let (text, fault) = super::tokens::translate(tokens, line, places, values);
        let refused = |fault: String| Making::Refused(format!("{file}:{line}: {fault}").into());
        Source(Text::new(Some(file.into()), text), fault.map_or(Making::Macro, refused))
    }

    /// The name by which loading it again would replace it.
    pub(crate) fn own_name(&self) -> Option<&str> {
        self.name().filter(|_| matches!(self.1, Making::Text))
    }

    /// The fault of a value that was named in the macro.
    pub(crate) fn check_values(&self) -> Result<()> {
        if let Making::Refused(fault) = &self.1 { Err(Error::conversion(&**fault)) } else { Ok(()) }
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
