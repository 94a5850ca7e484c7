//! Fourport's terms, its reader, its writer and its diagnostics.
//!
//! This crate is an internal part of `fourport`. It is separate so that a macro can read Prolog
//! without an engine, and it promises no stable interface.
//!
//! The machine's inner loop reads cells through [`term`]. What that loop calls must be `#[inline]`,
//! or an embedder who builds without link-time optimisation pays for a call each time.

pub mod checking;
pub mod layered;
pub mod syntax;
pub mod term;
