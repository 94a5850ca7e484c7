//! The built-in predicates that are written in Rust, one file a topic.

mod arguments;
mod bytecode;
mod characters;
mod control;
mod database;
mod flags;
mod format;
mod help;
mod io;
mod loading;
mod modules;
mod operators;
mod pieces;
mod reading;
mod solutions;
mod sorting;
mod sources;
mod streams;
mod system;
mod terms;
mod text;
mod tracing;
mod transfer;
mod unification;
mod variables;
mod writing;

use crate::machine::Catalogue;
pub use crate::machine::{Builtin, builtin};
use std::sync::OnceLock;

const TABLES: &[(&str, &[Builtin])] = &[
    ("Control", control::BUILTINS),
    ("Unification and comparison", unification::BUILTINS),
    ("Unification and comparison", unification::ORDER_TESTS),
    ("Unification and comparison", unification::VALUE_TESTS),
    ("Terms", unification::TYPE_TESTS),
    ("Terms", terms::BUILTINS),
    ("Sorting", sorting::BUILTINS),
    ("All solutions", solutions::BUILTINS),
    ("Text", text::BUILTINS),
    ("Text", pieces::BUILTINS),
    ("Text", characters::BUILTINS),
    ("Streams", streams::BUILTINS),
    ("Streams", transfer::BUILTINS),
    ("Streams", format::BUILTINS),
    ("Files and time", system::BUILTINS),
    ("The database", database::BUILTINS),
    ("The database", bytecode::BUILTINS),
    ("Global and attributed variables", variables::BUILTINS),
    ("Flags and statistics", flags::BUILTINS),
    ("Reading and writing terms", reading::BUILTINS),
    ("Reading and writing terms", writing::BUILTINS),
    ("Operators and grammars", operators::BUILTINS),
    ("Loading programs", loading::BUILTINS),
    ("Loading programs", sources::BUILTINS),
    ("Modules and declarations", modules::BUILTINS),
    ("Help and listings", help::BUILTINS),
    ("Debugging", tracing::BUILTINS),
    ("Debugging", tracing::CONTROLS),
];

/// The index of these built-ins and of the Prolog library, made on first use.
pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: OnceLock<Catalogue> = OnceLock::new();
    CATALOGUE.get_or_init(|| Catalogue::new(TABLES, crate::library::FILES))
}
