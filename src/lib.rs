//! A small, fast Prolog to embed in Rust, with rules that the compiler checks.
//!
//! [`program!`] declares what Rust gives the rules and what it asks of them. A misspelt predicate
//! or an argument of the wrong type does not compile.
//!
//! ```
//! fourport::program! {
//!     mod map;
//!
//!     facts road(from: &str, to: &str);
//!     fn closed(town: &str) -> bool;
//!     query path(from: &str) -> Vec<String>;
//!
//!     rules {
//!         path(A, B) :- road(A, B).
//!         path(A, C) :- road(A, B), not(closed(B)), path(B, C).
//!     }
//! }
//!
//! let mut map = map::Program::new(map::Closures { closed: |town: &str| town == "Mo i Rana" })?;
//! map.set_road([("oslo", "bergen"), ("bergen", "Mo i Rana"), ("Mo i Rana", "bodø")])?;
//! assert_eq!(map.path("oslo")?, ["bergen", "Mo i Rana"]);
//! # Ok::<(), fourport::Error>(())
//! ```
//!
//! Inside it is an [`Engine`], which can also be used directly, like a database driver. It loads any
//! Prolog and runs any query.
//!
//! ```
//! let mut engine = fourport::Engine::strict();
//! engine.load(fourport::prolog! { double(X, Y) :- Y is 2 * X. })?;
//! assert_eq!(engine.query("double(X, Y)")?.bind("X", 21).rows().first()?, Some(42));
//! # Ok::<(), fourport::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | write rules | [`prolog!`], [`include_prolog!`], [`Engine::load`], [`Engine::load_file`] |
//! | make slips errors | [`Engine::strict`], [`Prepared::inputs`], [`Engine::declare`] |
//! | add data | [`Engine::facts`], [`Engine::assert`], [`Term`], [`Document`] |
//! | ask | [`Engine::query`], [`Engine::prepare`], [`Query`], [`Answer`] |
//! | call Rust from Prolog | [`Engine::predicate`], [`Engine::function`], [`Engine::relation`] |
//! | serve requests | [`Engine::snapshot`], [`Engine::scope`], [`Engine::replace`] |
//! | say why | [`Query::explain`] |
//! | hold an untrusted program | [`Engine::set_time_limit`] and its kin, [`Engine::canceller`] |
//! | open the sandbox | [`Engine::grant`], [`Engine::capture_output`] |
//!
//! The default feature `cli` builds the `fourport` binary. A library that embeds the engine sets
//! `default-features = false`, and builds none of the terminal's crates. Of the other default
//! features, `native` translates hot predicates to native code, which gives the same answers sooner,
//! and `regex-and-hashes` adds regular expressions, hashes and base64.

#![warn(missing_docs)]

mod builtins;
mod clpfd;
mod compile;
mod database;
mod debug;
#[doc(hidden)]
pub mod dsl;
mod engine;
mod events;
mod frontend;
mod host;
#[cfg(jit)]
mod jit;
mod library;
mod library_calls;
mod load;
mod machine;
mod messages;
mod parts;
mod tabling;
mod teaching;
mod values;

use fourport_syntax::{layered, syntax, term};

/// What a language server needs: a check of unsaved text, and an index of what is written where.
#[cfg(feature = "cli")]
pub mod editing {
    pub use crate::frontend::Survey;
    pub use crate::frontend::index::{
        Clause, ClauseKind, FileIndex, Index, Mention, Predicate, Role,
    };
    pub use crate::syntax::Fix;
}

/// The events of a traced query, and the views that are made of them.
pub mod trace {
    pub use crate::debug::{Breakpoint, Moment, Recording, Target};
    pub use crate::debug::{Counts, Format, Profile, Proof, SearchTree, WhyNot as Failure};
    pub use crate::events::*;
}

pub use debug::why;
pub use engine::{Answer, Canceller, Engine, Grant, Prepared, Query, Scope, Snapshot, Source};
pub use engine::{Closure, Goal, Verdict};
pub use frontend::{Description, Frontend, Shown};
pub use host::{Flusher, TimeSource};
pub use messages::{Diagnostic, Error, ErrorKind, HostError, HostResult, Result};
pub use teaching::testing;
pub use values::{Document, Term, View};

/// Keeps the guide's examples true.
#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct Guide;
