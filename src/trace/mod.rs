//! The event stream of a traced query, and the views that are folds over it.
//!
//! Nothing here knows the machine. Events own their text, so they outlive the query, and every
//! view keeps a bounded amount however long the search is.

mod constraints;
mod event;
mod failure;
mod names;
mod profile;
mod proof;
mod runaway;
mod settings;
mod slip;
mod state;
mod tables;
mod tracer;
mod tree;

pub use constraints::Constrained;
pub use event::{
    Alternative, Binding, Branch, Clause, Event, Kind, OpenGoal, Port, Predicate, Site,
};
pub use failure::Failure;
pub use profile::{Counts, Profile};
pub use proof::{Proof, Step};
pub use runaway::{Diagnosis, Runaway};
pub use settings::{Mode, Pattern, Settings};
pub use slip::Slip;
pub(crate) use state::{Audience, Terms, Tracing};
pub use tables::TableEvent;
pub use tracer::{Action, Inspector, Interest, Tracer};
pub use tree::{Format, SearchTree};
