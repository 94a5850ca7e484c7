//! The host's own errors, kept whole while Prolog sees only their message.

use std::any::Any;
use std::error::Error;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

type Dynamic = dyn Error + Send + Sync + 'static;

/// What a closure that may go wrong returns. `?` works on any error in it.
///
/// Prolog sees the error as `error(host_error(Message), context(Name/Arity, _))`, unless it is an
/// [`Error`](crate::Error) with a term, which is thrown as it is. A panic is `host_panic(Message)`
/// instead. If nothing catches the error, it is the [`source`](Error::source) of the query's.
///
/// ```
/// use std::error::Error;
///
/// fn port(text: &str) -> anyhow::Result<u16> {
///     Ok(text.parse()?)
/// }
///
/// let mut engine = fourport::Engine::new();
/// engine.function("port", |text: &str| Ok(port(text)?))?;
/// assert!(engine.query("catch(port(http, _), error(host_error(_), _), true)")?.succeeds()?);
/// let error = engine.query("port(http, _)")?.succeeds().unwrap_err();
/// assert!(error.source().unwrap().is::<std::num::ParseIntError>());
/// # Ok::<(), fourport::Error>(())
/// ```
pub type HostResult<Value> = Result<Value, HostError>;

/// An error of the host's. `?` and `into()` make one from any [`std::error::Error`], from an
/// `anyhow::Error` or from a message, and it dereferences to that error.
#[derive(Clone)]
pub struct HostError(Arc<Dynamic>);

impl<Problem: Into<Box<Dynamic>> + 'static> From<Problem> for HostError {
    fn from(problem: Problem) -> HostError {
        let mut problem = Some(problem);
        let any: &mut dyn Any = &mut problem;
        // Anyhow's usual box hides the type of the error inside, which the host may ask for.
        let boxed = match any.downcast_mut::<Option<anyhow::Error>>() {
            Some(held) => {
                held.take().map(|it| it.reallocate_into_boxed_dyn_error_without_backtrace())
            }
            None => problem.map(Into::into),
        };
        HostError(boxed.expect("it is taken once").into())
    }
}

impl Deref for HostError {
    type Target = Dynamic;

    fn deref(&self) -> &Dynamic {
        &*self.0
    }
}

impl fmt::Display for HostError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

impl fmt::Debug for HostError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.0, formatter)
    }
}
