//! Checks of Prolog text that need no engine, so that a macro can make them.
//!
//! [`Reading`] reads whole texts and follows their operators. [`check_program`] then checks the
//! clauses against the declarations of a typed program. `program!` calls it when it compiles, and the
//! generated code calls it again at each reload, so the two cannot disagree.
//!
//! All that is known of the library is in `library.txt`, which a test makes from the engine.

mod calls;
mod declarations;
mod library;
mod program;
mod reading;
mod types;

pub use calls::terminal_strings;
pub use declarations::{Argument, Declaration, Finding, Fits, Place, Role};
pub use program::check_program;
pub use reading::Reading;
