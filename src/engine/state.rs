//! What an engine holds. The other files of this folder add its methods.

use super::causes::Causes;
use super::procedures::Procedures;
use crate::builtins::flags::{flag_value, set_flag, store_flag};
use crate::host::Host;
use crate::machine::Machine;
use crate::messages::{Diagnostic, Reporter, Result};
use crate::parts;
use crate::values::{Term, View};
use serde::Serialize;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// The least growth of memory between two collections that end a query.
pub const LEAST_GARBAGE: usize = 1 << 20;

/// A Prolog program, with a machine to run it.
///
/// A new engine has the whole library and no access to the world: see [`Engine::grant`].
///
/// An engine is `Send` and shares nothing mutable with any other. A clone has the same program,
/// flags, closures, limits and grants, and shares the clauses until either side changes them.
/// Each thread needs an engine of its own: a clone, or one from a [`Snapshot`](super::Snapshot).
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
    pub(crate) allowance: Allowance,
    pub(super) outlet: Outlet,
    /// Whether slips are errors; see [`Engine::strict`].
    pub(crate) strict: bool,
    /// Whether the machine has a query to finish.
    pub(super) open: bool,
    /// The goal of the latest query and whether it has parameters, for explaining its errors.
    pub(super) asked: Option<(Term, bool)>,
    /// The garbage at which a query ends with a collection.
    pub(super) tidy_at: usize,
}

/// What each query may spend.
#[derive(Clone, Copy, Default)]
pub struct Allowance {
    pub(super) inferences: Option<u64>,
    pub(crate) time: Option<Duration>,
    /// What the open query has left of `time`.
    pub(super) time_left: Option<Duration>,
}

/// How a clone's standard streams are connected.
#[derive(Clone, Copy, Default)]
pub struct Outlet {
    pub(super) standard: bool,
    pub(super) captured: bool,
}

/// What answers the machine's requests.
#[derive(Clone, Default)]
pub(crate) struct Services {
    pub(super) procedures: Procedures<'static>,
    pub(super) causes: Causes,
    pub reporter: Reporter,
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
            tidy_at: LEAST_GARBAGE,
        }
    }

    /// Sets a Prolog flag, or makes it. The flag `iso` chooses strict ISO Prolog, in which a list
    /// cell is `'.'/2`; set it before loading anything. Setting `native_code` to `false` keeps the
    /// engine from making or running native code.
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
            set_flag(machine, flag, value)?;
            // Not done when a program sets the flag, since it must keep the atoms that it has read.
            if name == "iso" {
                machine.atoms.set_iso_lists(machine.flags.iso);
            }
            Ok(())
        })
    }

    /// Has each warning and each error that does not end a query passed to `handler` as it
    /// arises. Without a handler, those that no load returns are printed on the process's
    /// standard error: each load's, and the first 100 that the engine's queries report.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.on_diagnostic(|diagnostic| eprintln!("{diagnostic}"));
    /// ```
    pub fn on_diagnostic(&mut self, handler: impl Fn(&Diagnostic) + Send + Sync + 'static) {
        self.services.reporter.handler = Some(Arc::new(handler));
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
