//! All that makes, records or explains the tracer's events.
//!
//! `traced` runs a program so that it makes events. The rest are folds over those events, each of
//! which keeps a bounded amount however long the search is.

mod failure;
mod profile;
mod proof;
pub mod traced;
mod tree;
pub mod why;

pub use failure::Failure;
pub use profile::{Counts, Profile};
pub use proof::{Proof, Step};
pub use tree::{Format, SearchTree};

use crate::machine::{Builtin, Topic};

pub const TABLES: &[(Topic, &[Builtin])] =
    &[(Topic::Debugging, traced::BUILTINS), (Topic::Debugging, traced::CONTROLS)];
