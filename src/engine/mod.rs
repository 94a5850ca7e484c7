//! The Rust API: an [`Engine`], its queries, its closures, its scopes and its snapshots.
//!
//! An engine is a machine and the services that answer the machine's requests (`state`). It runs
//! one query at a time, which a [`Query`]'s borrow enforces. `running` drives the machine from one
//! answer to the next, within the `limits` and the `sandbox`, and `answer` copies each answer out.
//! `functions` expands the functions on dicts that a query's text may have.
//! No public type holds a heap cell or an atom index, so all of them outlive the engine.
//!
//! A program comes as a `source` through `loading`, or as Rust values through `clauses`. A closure
//! (`closures`, `closure_types`) becomes a predicate with one clause, which sends a request that
//! `procedures` answers. So the machine never calls the host while it runs.
//!
//! A `scope` notes what it adds and takes it away again, and a `snapshot` is an engine that is only
//! ever cloned. A `strict` engine runs the same machine, but checks each change to the program,
//! and each of the `names` that Rust gives it.

mod answer;
mod causes;
mod clauses;
mod closure_types;
mod closures;
mod functions;
mod indicator;
mod limits;
mod loading;
mod names;
mod procedures;
mod query;
mod running;
mod sandbox;
mod scope;
mod snapshot;
mod source;
mod state;
mod strict;

pub use answer::Answer;
pub use closure_types::{Closure, Verdict};
pub use limits::Canceller;
pub use query::{Goal, Prepared, Query};
pub use sandbox::Grant;
pub use scope::Scope;
pub use snapshot::Snapshot;
pub use source::Source;
pub use state::Engine;
