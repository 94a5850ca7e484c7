//! Checking a program without running it, running its unit tests, and marking it.
//!
//! The search for undefined calls and the running of each test are Prolog, in `library/std/`.

mod checking;
mod marking;
mod rules;
mod supervision;
pub mod testing;
