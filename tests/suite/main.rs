//! The integration tests, as one binary so that they link once.

mod agreement;
mod embedding;
mod language;
mod programs;
#[cfg(feature = "cli")]
mod syntax;
