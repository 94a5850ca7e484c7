//! What an engine is made of: the built-in predicates, and the parts that stand beside the core.

use crate::machine::{Catalogue, Topic};
use crate::{builtins, constraints, library};
use std::sync::OnceLock;

/// The index of the predicates that need no import, made on first use.
pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: OnceLock<Catalogue> = OnceLock::new();
    CATALOGUE.get_or_init(|| {
        let core = Catalogue::default().with(builtins::TABLES, library::FILES, None);
        core.with(&[], &[(Topic::Constraints, constraints::IMPORT)], Some(with_constraints))
    })
}

fn with_constraints() -> &'static Catalogue {
    static CATALOGUE: OnceLock<Catalogue> = OnceLock::new();
    CATALOGUE.get_or_init(|| {
        let files = constraints::FILES.map(|file| (Topic::Constraints, file));
        catalogue().clone().with(&[(Topic::Constraints, constraints::BUILTINS)], &files, None)
    })
}
