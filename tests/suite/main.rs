//! The integration tests, as one binary so that they link once.

mod agreement;
#[cfg(feature = "cli")]
mod command;
mod compiler;
mod constraints;
mod course;
#[cfg(feature = "cli")]
mod debugger;
mod embedding;
mod interrupts;
mod language;
mod laws;
mod limits;
mod loading;
mod messages;
mod primitives;
mod programs;
#[cfg(feature = "cli")]
mod syntax;
mod tabling;
#[cfg(feature = "cli")]
mod terminal;
mod tracing;
mod tree;
