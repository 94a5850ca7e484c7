//! The event stream of a traced query.
//!
//! Nothing here knows the machine. Events own their text, so they outlive the query.

mod constraints;
mod event;
mod names;
mod runaway;
mod settings;
mod slip;
mod state;
mod tables;
mod tracer;

pub use constraints::Constrained;
pub use event::{
    Alternative, Binding, Branch, Clause, Event, Kind, OpenGoal, Port, Predicate, Site,
};
pub use runaway::{Diagnosis, Runaway};
pub use settings::{Mode, Pattern, Settings};
pub use slip::Slip;
pub(crate) use state::{Audience, Terms, Tracing};
pub use tables::TableEvent;
pub use tracer::{Action, Inspector, Interest, Tracer};
