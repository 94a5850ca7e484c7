//! The public API: loading, queries, host predicates, limits and diagnostics.
//!
//! An engine runs one query at a time, which a [`Query`]'s borrow enforces. No public type holds
//! a heap cell or an atom index, so all of them outlive the query and the engine.

mod answer;
mod cause;
mod clauses;
mod closure_types;
mod closures;
mod error;
mod limits;
mod loading;
pub(crate) mod parts;
mod procedures;
mod query;
pub(crate) mod running;
mod sandbox;
mod scope;
mod snapshot;
mod source;
mod strict;
mod tokens;

pub use crate::messages::Diagnostic;
pub use crate::values::{Document, Term, View};
pub use answer::Answer;
pub use cause::{HostError, HostResult};
pub use closure_types::{Closure, Verdict};
pub use error::{Error, ErrorKind, Result};
pub use limits::Canceller;
pub use query::{Goal, Prepared, Query};
pub use sandbox::Grant;
pub use scope::Scope;
pub use snapshot::Snapshot;
pub use source::Source;

use crate::builtins::flags::{flag_value, set_flag, store_flag};
use crate::host::Host;
use crate::machine::Machine;
use serde::Serialize;
use std::fmt;
use std::sync::Arc;

/// A Prolog program, with a machine to run it.
///
/// A new engine has the whole library and no access to the world: see [`Engine::grant`].
///
/// An engine is `Send` and shares nothing mutable with any other. A clone has the same program,
/// flags, closures, limits and grants, and shares the clauses until either side changes them.
/// Each thread needs an engine of its own: a clone, or one from a [`Snapshot`].
///
/// ```
/// let mut engine = fourport::Engine::new();
/// engine.load("double(X, Y) :- Y is 2 * X.")?;
///
/// let mut worker = engine.clone();
/// let thread = std::thread::spawn(move || worker.query("double(21, Y)")?.rows::<u8>().first());
/// assert_eq!(thread.join().unwrap()?, Some(42));
/// # Ok::<(), fourport::Error>(())
/// ```
pub struct Engine {
    pub(crate) machine: Box<Machine>,
    pub(crate) services: Services,
    pub(crate) allowance: limits::Allowance,
    outlet: sandbox::Outlet,
    /// Whether slips are errors; see [`Engine::strict`].
    pub(crate) strict: bool,
    /// Whether the machine has a query to finish.
    open: bool,
    /// The goal of the latest query and whether it has parameters, for explaining its errors.
    asked: Option<(Term, bool)>,
    /// The garbage at which a query ends with a collection.
    tidy_at: usize,
}

/// What answers the machine's requests.
#[derive(Clone, Default)]
pub(crate) struct Services {
    procedures: procedures::Procedures<'static>,
    causes: cause::Causes,
    pub reporter: crate::messages::Reporter,
    /// The tests that mark the program, kept where it cannot reach them.
    pub marking_plan: Option<Arc<crate::testing::Plan>>,
}

impl Engine {
    /// An engine with an empty program, in a sandbox.
    ///
    /// ```
    /// assert!(fourport::Engine::new().query("append(_, [c], [a, b, c])")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn new() -> Engine {
        Engine {
            machine: Box::new(parts::machine(Host::sandbox())),
            services: Services::default(),
            allowance: Default::default(),
            outlet: Default::default(),
            strict: false,
            open: false,
            asked: None,
            tidy_at: running::LEAST_GARBAGE,
        }
    }

    /// Sets a Prolog flag, or makes it. The flag `iso` chooses strict ISO Prolog, and setting
    /// `native_code` to `false` keeps the engine from making or running native code.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.set_flag("iso", true)?;
    /// assert!(engine.query(r#""ab" == [97, 98]"#)?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn set_flag(&mut self, name: &str, value: impl Serialize) -> Result<()> {
        // A flag's value is a word, so here the text `true` is the atom.
        let value = Term::of(value)?;
        let value = if let View::String(word) = value.view() { Term::atom(word) } else { value };
        self.with_term(&value, |machine, value| {
            if flag_value(machine, name).is_none() {
                store_flag(machine, name.into(), value);
            }
            let flag = machine.atom(name);
            set_flag(machine, flag, value)
        })
    }
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl Clone for Engine {
    fn clone(&self) -> Engine {
        let machine = Box::new(self.machine.fork(self.fork_host()));
        Engine { machine, services: self.services.clone(), open: false, asked: None, ..*self }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Engine")
            .field("memory", &self.memory_used())
            .finish_non_exhaustive()
    }
}
