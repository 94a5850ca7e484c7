//! The owned [`Term`] of the public API, and Rust values to and from it.
//!
//! `term` defines the type, and the other files each add one thing that can be done with it.
//! `compare` orders and hashes terms, `text` reads and prints them, `heap` builds them on a
//! machine's heap, `export` copies them out of one, and `dict` makes and reads dicts.
//!
//! Rust values cross through serde: `serialize` makes a term and `deserialize` reads one, each in
//! a single pass that never guesses. A plain type crosses by the positions of its fields. A type
//! that needs its names crosses inside a [`Document`], and is refused elsewhere. A value makes the
//! same term by every route, since all routes call [`Term::of`].
//!
//! `depth` keeps serde's recursion within the stack, `json` knows what `serde_json` does outside
//! serde's data model, and `foreign` lets a `Term` itself be part of a value or be written as JSON.

mod compare;
mod depth;
mod deserialize;
mod dict;
mod document;
mod export;
mod foreign;
mod heap;
mod json;
mod serialize;
mod term;
mod text;

pub(crate) use deserialize::{Decoder, are_aliases, is_unbound};
pub use document::Document;
pub(crate) use export::Exporter;
pub(crate) use foreign::Wide;
pub(crate) use heap::Variables;
pub(crate) use serialize::{Row, snake_case};
pub use term::{Term, View};
