//! What an engine is made of: the built-in predicates, and the parts that stand beside the core.

use crate::machine::{Catalogue, Topic};
use crate::{builtins, constraints, library, tabling};
use std::sync::OnceLock;

/// The index of the predicates that need no import, made on first use.
pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: OnceLock<Catalogue> = OnceLock::new();
    CATALOGUE.get_or_init(|| {
        let core = Catalogue::default().with(builtins::TABLES, library::FILES, None);
        let files = [(Topic::Tabling, tabling::FILE), (Topic::Constraints, constraints::IMPORT)];
        core.with(&[(Topic::Tabling, tabling::BUILTINS)], &files, Some(with_constraints))
    })
}

fn with_constraints() -> &'static Catalogue {
    static CATALOGUE: OnceLock<Catalogue> = OnceLock::new();
    CATALOGUE.get_or_init(|| {
        let files = constraints::FILES.map(|file| (Topic::Constraints, file));
        catalogue().clone().with(&[(Topic::Constraints, constraints::BUILTINS)], &files, None)
    })
}
