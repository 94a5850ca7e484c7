//! The host's own errors, kept whole while Prolog sees only their message.

use super::Term;
use std::collections::VecDeque;
use std::error::Error;
use std::fmt;
use std::sync::Arc;

type Dynamic = dyn Error + Send + Sync + 'static;

/// How many errors of one query are remembered. A program may catch any number.
const MOST_KEPT: usize = 64;

/// An error of the host's: any [`std::error::Error`], a holder of one such as `anyhow::Error`, or
/// a message. It cannot be implemented outside this crate, and `Kind` is always inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be returned to Prolog as an error",
    note = "implement `std::error::Error` for it and make it `Send + Sync`, or turn it into a \
            `String` with `map_err`"
)]
pub trait HostError<Kind>: sealed::HostError<Kind> {}

impl<Kind, Problem: sealed::HostError<Kind>> HostError<Kind> for Problem {}

mod sealed {
    pub trait HostError<Kind> {
        fn into_cause(self) -> super::Cause;
    }

    pub struct Plain;
    pub struct Holder;
    pub struct Message;
}

impl<Problem: Error + Send + Sync + 'static> sealed::HostError<sealed::Plain> for Problem {
    fn into_cause(self) -> Cause {
        Box::<Dynamic>::from(self).into()
    }
}

impl<Problem: AsRef<Dynamic> + Send + Sync + 'static> sealed::HostError<sealed::Holder>
    for Problem
{
    fn into_cause(self) -> Cause {
        Cause(Arc::new(self))
    }
}

impl sealed::HostError<sealed::Message> for String {
    fn into_cause(self) -> Cause {
        Box::<Dynamic>::from(self).into()
    }
}

impl sealed::HostError<sealed::Message> for &str {
    fn into_cause(self) -> Cause {
        Box::<Dynamic>::from(self).into()
    }
}

/// Whatever holds the host's error. Boxing an `anyhow::Error` would hide the type of what it holds.
#[derive(Clone)]
pub struct Cause(Arc<dyn AsRef<Dynamic> + Send + Sync>);

impl Cause {
    pub fn error(&self) -> &Dynamic {
        (*self.0).as_ref()
    }
}

impl From<Box<Dynamic>> for Cause {
    fn from(error: Box<Dynamic>) -> Cause {
        error.downcast().map_or_else(|other| Cause(Arc::new(other)), |cause| *cause)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self.error(), formatter)
    }
}

impl fmt::Debug for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.error(), formatter)
    }
}

impl Error for Cause {}

/// The latest errors of the open query's closures, each with the formal part of its ball.
#[derive(Clone, Default)]
pub struct Causes(VecDeque<(Term, Cause)>);

fn formal(ball: &Term) -> &Term {
    if let super::View::Compound("error", [formal, _]) = ball.view() { formal } else { ball }
}

impl Causes {
    pub fn note(&mut self, ball: &Term, cause: Cause) {
        self.0.truncate(MOST_KEPT - 1);
        self.0.push_front((formal(ball).clone(), cause));
    }

    /// The error that became this ball, which the program may have caught and thrown again.
    pub fn of(&self, ball: &Term) -> Option<Cause> {
        self.0.iter().find(|entry| entry.0 == *formal(ball)).map(|entry| entry.1.clone())
    }

    pub fn latest(&self) -> Option<Cause> {
        self.0.front().map(|entry| entry.1.clone())
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
