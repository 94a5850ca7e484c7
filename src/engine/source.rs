//! Named Prolog texts, and the macro that makes one of Rust's tokens.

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
/// | anything else, such as `'Mo i Rana'` or `0'a` | as it is, in a raw string: `r"'Mo i Rana'"` |
///
/// Call it with braces, whose inside rustfmt leaves alone. Strings take Rust's escapes.
/// Rust drops the space in `name (`, so after an operator that is a
/// word, `not (a, b)` needs a second pair of brackets.
///
/// ```
/// use fourport::{Engine, prolog};
///
/// let mut engine = Engine::new();
/// engine.load(prolog! {
///     // An odd number's half, rounded towards zero.
///     half(N, Half) :- N mod 2 =~= 0, Half is N / / 2.
///     town(r"'Mo i Rana'").
/// })?;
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
pub struct Source(pub(super) Arc<Text>);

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
    ) -> Source {
        Source::named(file, super::tokens::translate(tokens, line, places))
    }

    fn new(name: Option<String>, text: String) -> Source {
        Source::of(Text::new(name, text))
    }

    pub(super) fn of(text: Arc<Text>) -> Source {
        Source(text)
    }

    pub(super) fn lines(&self) -> &Lines {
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
