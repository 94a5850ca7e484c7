//! The built-in predicates that are written in Rust, one file a topic.

mod arguments;
mod control;
mod database;
mod flags;
mod loading;
mod solutions;
mod sorting;
mod terms;
mod unification;
mod variables;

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
    ("The database", database::BUILTINS),
    ("Global and attributed variables", variables::BUILTINS),
    ("Flags and statistics", flags::BUILTINS),
    ("Loading", loading::BUILTINS),
];

/// The index of these built-ins and of the Prolog library, made on first use.
pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: OnceLock<Catalogue> = OnceLock::new();
    CATALOGUE.get_or_init(|| Catalogue::new(TABLES, crate::library::FILES))
}
