//! The integration tests, as one binary so that they link once.

#[cfg(feature = "cli")]
mod syntax;
