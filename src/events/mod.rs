//! The events of a traced query, and the interface of whatever receives them.
//!
//! This folder lies below the machine and knows nothing of it. `debug/` makes the events, and has
//! the debugger and the explanations that use them.
//!
//! The machine calls a [`Tracer`] as soon as it has made an [`Event`]. The tracer can look at the
//! query through an [`Inspector`], and it answers with an [`Action`]. It cannot run the query, so
//! the machine is never re-entered. An event owns its text, and so outlives its query.
//!
//! Each event names the latest earlier event that backtracking has not undone. A proof or a search
//! tree needs to know nothing else about backtracking: it drops what it has kept since that event.
//!
//! Variables get their names from a table of heap addresses (`names.rs`). The collector updates
//! those addresses, but a name does not keep its variable alive. `state.rs` decides who gets which
//! events, and `runaway.rs` uses a few of them to find a recursion that is using up memory.

mod constraints;
mod event;
mod names;
mod program;
mod runaway;
mod settings;
mod slip;
mod state;
mod tables;
mod tracer;

pub use constraints::Constrained;
pub use event::{Alternative, Binding, Branch, Event, Kind, Port};
pub(crate) use names::Terms;
pub use program::{Clause, OpenGoal, Predicate, Site};
pub use runaway::{Diagnosis, Runaway};
pub use settings::{Mode, Pattern, Settings};
pub use slip::Slip;
pub(crate) use state::{Audience, Mute, Tracing};
pub use tables::TableEvent;
pub use tracer::{Action, Inspector, Interest, Tracer};
