//! The one error type.

use super::diagnostic::Diagnostic;
use super::host_error::HostError;
use crate::machine::Limit;
use crate::syntax;
use crate::values::Term;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::{fmt, io};

/// A result whose error is this crate's [`Error`].
pub type Result<Value, Problem = Error> = std::result::Result<Value, Problem>;

/// Anything that stops a load or a query short. A query that merely fails is not an error.
///
/// ```
/// use fourport::{Engine, ErrorKind};
///
/// let mut engine = Engine::new();
/// let error = engine.query("X is 1 / 0")?.first().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Exception);
/// assert!(error.term().unwrap().to_string().contains("zero_divisor"));
///
/// let error = engine.query("member(X [1])").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Syntax);
/// assert_eq!(error.diagnostics()[0].line(), Some(1));
/// # Ok::<(), fourport::Error>(())
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    term: Option<Term>,
    /// Never empty.
    diagnostics: Vec<Diagnostic>,
    /// Only ever read, so a panic cannot leave it half changed.
    cause: Option<Arc<AssertUnwindSafe<HostError>>>,
}

/// What kind of thing an [`Error`] is, for `match`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text of a query or a term cannot be read.
    Syntax,
    /// A program has errors. [`Engine::load`](crate::Engine::load) has loaded the rest of it, unless
    /// the engine is strict; a replacement has changed nothing.
    Load,
    /// Prolog threw [`Error::term`], and nothing caught it.
    Exception,
    /// A Rust value and a term do not fit each other, or a name is not one of the query's.
    Conversion,
    /// One of the rows of some facts is an error.
    Row,
    /// The query has made as many calls as it may. It can be resumed.
    InferenceLimit,
    /// The query has run as long as it may. It can be resumed.
    TimeLimit,
    /// A [`Canceller`](crate::Canceller) stopped the query. It can be resumed.
    Cancelled,
    /// The query reads from an input that has no text yet. It can be resumed once there is some.
    WaitingForInput,
    /// The program called `halt/1` with this status. The engine still works.
    Halt(i32),
    /// A file or a stream failed.
    Io(io::ErrorKind),
}

impl Error {
    /// The error by which a host closure throws a term of its own choice.
    ///
    /// ```
    /// use fourport::{Engine, Error, Term};
    ///
    /// let mut engine = Engine::new();
    /// engine.predicate("knock", || Err(Error::throw(Term::atom("go_away")).into()))?;
    /// assert!(engine.query("catch(knock, go_away, true)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn throw(ball: Term) -> Error {
        let message = format!("uncaught exception: {}", ball.abridged(1000));
        Error::plain(ErrorKind::Exception, message).with_term(ball)
    }

    /// What kind of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether a limit, a cancellation or a lack of input stopped the query, so that
    /// [`Query::resume`](crate::Query::resume) can go on with it.
    pub fn is_limit(&self) -> bool {
        use ErrorKind::{Cancelled, InferenceLimit, TimeLimit, WaitingForInput};
        matches!(self.kind(), InferenceLimit | TimeLimit | Cancelled | WaitingForInput)
    }

    /// The Prolog error term of an exception or a syntax error.
    pub fn term(&self) -> Option<&Term> {
        self.0.term.as_ref()
    }

    /// What went wrong and where. There is at least one, and a load has one for each fault, up to 100.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    pub(crate) fn new(kind: ErrorKind, diagnostics: Vec<Diagnostic>) -> Error {
        Error(Box::new(Details { kind, term: None, diagnostics, cause: None }))
    }

    /// A conversion that cannot be done by position, for this reason.
    pub(crate) fn needs_names(reason: impl fmt::Display) -> Error {
        let advice = "pass the value in `fourport::Document`, which keeps its names";
        Error::conversion(format!("{reason}; {advice}"))
    }

    /// The same error, with words before its message.
    pub(crate) fn in_context(&self, context: &str) -> Error {
        Error::conversion(format!("{context}: {}", self.message()))
    }

    pub(crate) fn with_cause(mut self, cause: Option<HostError>) -> Error {
        self.0.cause = cause.map(|cause| Arc::new(AssertUnwindSafe(cause)));
        self
    }

    pub(crate) fn with_term(mut self, term: Term) -> Error {
        self.0.term = Some(term);
        self
    }

    pub(crate) fn plain(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::new(kind, vec![Diagnostic::new(syntax::Diagnostic::error(message), None)])
    }

    pub(crate) fn conversion(message: impl Into<String>) -> Error {
        Error::plain(ErrorKind::Conversion, message)
    }

    /// The first diagnostic's words.
    pub(crate) fn message(&self) -> &str {
        self.diagnostics().first().map_or("", Diagnostic::message)
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Error {
        let message = match kind {
            ErrorKind::InferenceLimit => "the query reached its limit of inferences".into(),
            ErrorKind::TimeLimit => "the query reached its time limit".into(),
            ErrorKind::Cancelled => "the query was cancelled".into(),
            ErrorKind::WaitingForInput => "the query is waiting for input".into(),
            ErrorKind::Halt(status) => format!("the program halted with status {status}"),
            ErrorKind::Io(kind) => kind.to_string(),
            _ => format!("{kind:?} error").to_lowercase(),
        };
        Error::plain(kind, message)
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Error {
        Error::from(match limit {
            Limit::Inferences => ErrorKind::InferenceLimit,
            Limit::Time => ErrorKind::TimeLimit,
            Limit::Cancelled => ErrorKind::Cancelled,
            Limit::Input => ErrorKind::WaitingForInput,
        })
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::plain(ErrorKind::Io(error.kind()), error.to_string())
    }
}

/// Every diagnostic, each with its excerpt of the source if it has one.
impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let texts: Vec<String> = self.diagnostics().iter().map(Diagnostic::to_string).collect();
        let text = texts.join("\n\n");
        // Whoever shows an error says that it is one.
        formatter.write_str(text.strip_prefix("error: ").unwrap_or(&text))
    }
}

/// As `Display`, so that `unwrap` and `main` show something legible.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {
    /// The host's own error, if a closure or an iterator of rows gave one.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let cause: &HostError = self.0.cause.as_ref()?;
        Some(&**cause)
    }
}

impl serde::ser::Error for Error {
    fn custom<Message: fmt::Display>(message: Message) -> Error {
        Error::conversion(message.to_string())
    }
}

impl serde::de::Error for Error {
    fn custom<Message: fmt::Display>(message: Message) -> Error {
        Error::conversion(message.to_string())
    }
}
