//! What an engine is made of: the built-in predicates, in Rust and in Prolog.

use crate::machine::Catalogue;
use crate::{builtins, library};
use std::sync::OnceLock;

/// The index of all built-in predicates, made on first use.
pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: OnceLock<Catalogue> = OnceLock::new();
    CATALOGUE.get_or_init(|| Catalogue::new(builtins::TABLES, library::FILES))
}
