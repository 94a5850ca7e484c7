//! The integration tests, as one binary so that they link once.

mod agreement;
#[cfg(feature = "cli")]
mod command;
mod compiler;
mod constraints;
mod course;
#[cfg(feature = "cli")]
mod debugger;
#[cfg(feature = "cli")]
mod editors;
mod embedding;
mod hooks;
mod interrupts;
mod language;
mod laws;
mod layout;
mod limits;
mod loading;
mod messages;
#[cfg(jit)]
mod native;
mod primitives;
mod programs;
#[cfg(feature = "cli")]
mod syntax;
mod tabling;
#[cfg(feature = "cli")]
mod terminal;
mod tracing;
mod tree;
#[cfg(all(windows, feature = "cli"))]
mod windows;

/// A goal after which all code is translated at once, in a build that can translate.
const TRANSLATE_ALL: &str = if cfg!(jit) { "set_prolog_flag(native_code, always)" } else { "true" };
