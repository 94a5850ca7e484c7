//! The macros, and what their code calls at run time.
//!
//! `macros` has the three macros with their documentation, and `fourport-macros` expands them. The
//! expansion of `prolog!` gives its text and its Rust values to a [`SourceBuilder`]. A macro cannot
//! see a type's definition, so the term for a pattern such as `Expr::If { cond: C, .. }` is found
//! at run time: `samples` makes a value of the type, and `patterns` looks at the term that it
//! converts to.
//!
//! The module that `program!` generates is a typed wrapper around a [`Program`]. That is a strict
//! engine, together with the declarations that its rules are checked against. Nothing here runs
//! Prolog in a way of its own.
//!
//! These items are public only so that the generated code can reach them.

#![allow(missing_docs)]

mod building;
mod constants;
mod macros;
mod patterns;
mod program;
mod samples;
#[cfg(test)]
mod tests;

pub use building::SourceBuilder;
pub use constants::{Readable, Type, Unreadable};
pub use fourport_macros::{include_prolog, program, prolog};
pub use fourport_syntax::checking::Role;
pub use program::{Program, Scope, Snapshot, answers, expect_answer};
