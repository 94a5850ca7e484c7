//! The part of the system that is written in Prolog, one file a topic.
//!
//! `core/` is what the engine needs to run, and `std/` what programs call. The Prolog of the
//! loader, the messages and the tracer lies beside their Rust. `files.rs` lists them all, and
//! `machine/catalogue.rs` describes their form.
//!
//! All files form one module, which is read lazily, a name at a time. `build.rs` makes the index of
//! the names, so a file costs a program nothing until it calls something there.

use crate::machine::{Library, Topic};

pub static LIBRARY: Library = include!(concat!(env!("OUT_DIR"), "/library.rs"));
