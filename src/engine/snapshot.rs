//! Snapshots: a loaded program from which any thread gets an engine.
//!
//! A snapshot is an engine that never runs. Its atoms, clauses, indexes and code are shared, so a
//! clone of it copies only a few words for each predicate.

use super::Engine;
use crate::compile::PredicateId;
use crate::library_calls::LibraryCall;
use crate::machine::Machine;
use crate::term::{Atom, Cell, Functor, Set, subterms};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A program as it was at [`Engine::snapshot`]. It is `Send + Sync`, and a clone is a pointer copy.
///
/// ```
/// let mut engine = fourport::Engine::new();
/// engine.facts("square", (0..1000).map(|n| (n, n * n)))?;
/// let snapshot = engine.snapshot();
///
/// let root = |square: u32| {
///     snapshot.engine().query("square(N, Square)")?.bind("Square", square).rows().first()
/// };
/// let roots = std::thread::scope(|threads| {
///     [49, 50].map(|square| threads.spawn(move || root(square))).map(|it| it.join().unwrap())
/// });
/// assert!(matches!(roots, [Ok(Some(7)), Ok(None)]));
/// # Ok::<(), fourport::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    /// Never empty. An engine is not `Sync`, so threads that come at once each clone their own.
    originals: Arc<Mutex<Vec<Engine>>>,
}

impl Engine {
    /// Compiles the program, and takes a snapshot that later changes to this engine do not reach.
    ///
    /// It takes time in step with the program's size. [`Snapshot`] has an example.
    pub fn snapshot(&mut self) -> Snapshot {
        self.close();
        compile_program(&mut self.machine);
        self.tidy();
        self.share();
        Snapshot { originals: Arc::new(Mutex::new(vec![self.clone()])) }
    }

    /// Makes the time of a clone independent of the number of clauses and atoms.
    pub(crate) fn share(&mut self) {
        self.machine.atoms.share();
        self.machine.database.share();
    }
}

impl Snapshot {
    /// An engine with the program, flags, closures, limits and grants of the snapshot, in a time
    /// that does not depend on the number of facts or atoms. What it changes, no other engine sees.
    /// An index that one engine builds serves them all.
    pub fn engine(&self) -> Engine {
        let original = match &mut *self.originals() {
            several if several.len() > 1 => several.swap_remove(several.len() - 1),
            only => only[0].clone(),
        };
        let engine = original.clone();
        self.originals().push(original);
        engine
    }

    fn originals(&self) -> MutexGuard<'_, Vec<Engine>> {
        self.originals.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Snapshot").finish_non_exhaustive()
    }
}

/// Compiles the program's predicates and those of the library that they may reach, which every
/// engine would otherwise read and compile again. Any name in a rule counts, since it may be a goal
/// that is passed to `findall/3` or its kin.
fn compile_program(machine: &mut Machine) {
    let mut names = Set::default();
    let mut mentioned = vec![machine.atoms.intern(LibraryCall::Body.name())];
    let mut done = Set::<PredicateId>::default();
    loop {
        for name in mentioned.drain(..).filter(|&name| names.insert(name)) {
            machine.library_predicate(Functor::new(name, 0));
        }
        let is_due = |&predicate: &PredicateId| {
            let (module, functor) = machine.database.key(predicate);
            let is_own = module != Atom::SYSTEM || machine.database[predicate].is_closure;
            (is_own || names.contains(&functor.name())) && done.insert(predicate)
        };
        let due: Vec<PredicateId> = machine.database.ids().filter(is_due).collect();
        if due.is_empty() {
            return;
        }
        for predicate in due {
            machine.compile_ahead(predicate);
            let rules = machine.database[predicate].live_clauses().filter(|it| it.1.is_rule);
            let cells = rules.flat_map(|(_, rule)| subterms(&rule.cells));
            mentioned.extend(cells.filter_map(Cell::mentioned_atom));
        }
    }
}
