//! Everything that makes, records or explains the events of a traced query.
//!
//! Tracing costs nothing while it is off. While it is on, the entry of each predicate outside the
//! library leads to the tracer instead of to its code. The library is left as it is, which hides
//! its insides without a filter.
//!
//! There is no second kind of bytecode for tracing. The traced form of a predicate is its stored
//! clauses, which `traced/tracing.pl` runs goal by goal on the same machine, much as `call/1` runs
//! a conjunction. That keeps every port, cut and variable visible, and it takes less time than
//! printing the lines does. Queries, and clauses that mention `trace`, always run this way, so
//! `trace, Goal` starts exactly at `Goal`. `call_with_depth_limit/3` uses it too, to count the depth.
//!
//! Each traced goal has one choice point, which leads to its Fail port. It is dropped when the goal
//! exits with no alternative. To say what a cut drops, the tracer looks at each choice point with
//! the later bindings undone, so it names only the clauses whose heads fit.
//!
//! The other files receive events, and each keeps a bounded amount however long the search is:
//!
//! | Place | What it makes |
//! |---|---|
//! | `recording.rs` | The record that a debugger steps back through |
//! | `why/` | Proofs and failures: `why/1`, `why_not/1` and `Query::explain` |
//! | `tree/` | The search tree |
//! | `profile.rs` | The counts of `profile/1` |
//!
//! An explanation does not watch a table being filled. It runs the table's clauses again
//! afterwards, and lets each answer use only earlier ones, so that a proof is finite.
//!
//! `observing.rs` has the methods by which a host attaches a tracer to an engine.

mod observing;
mod profile;
mod recording;
pub mod traced;
mod tree;
pub mod why;

pub use profile::{Counts, Profile};
pub use recording::{Breakpoint, Moment, Recording, Target};
pub use tree::{Format, SearchTree};
pub use why::proof::Proof;
pub use why::why_not::WhyNot;

use crate::machine::{Builtin, Topic};

pub const TABLES: &[(Topic, &[Builtin])] =
    &[(Topic::Debugging, traced::BUILTINS), (Topic::Debugging, traced::CONTROLS)];
