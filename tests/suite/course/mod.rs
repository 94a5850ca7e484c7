//! What a course needs: checking before running, unit tests, message hooks and marking.

mod checking;
#[cfg(all(unix, feature = "cli"))]
mod commands;
mod hooks;
#[cfg(feature = "cli")]
mod marking;
mod testing;
