//! Checking a program without running it, running its unit tests, and marking it.
//!
//! The search for undefined calls and the running of each test are Prolog, in `library/std/`.
//! `checking` and `testing` run them and return the results as data. `rules` finds rules that run
//! without an error but are probably wrong. `marking` loads a submission beside tests that it
//! cannot change, and `supervision` runs an engine on another thread, so that a stuck test can be
//! given up.

mod checking;
mod marking;
mod rules;
mod supervision;
pub mod testing;
