//! What an engine is made of: the built-in predicates, and the parts that stand beside the core.

use crate::host::Host;
use crate::machine::{Catalogue, Machine, Topic};
use crate::{builtins, constraints, library, tabling};
use std::sync::OnceLock;

/// A machine with all its parts.
pub fn machine(host: Host) -> Machine {
    let machine = Machine::new(host, catalogue());
    #[cfg(all(
        feature = "native",
        any(target_arch = "x86_64", all(target_arch = "aarch64", unix))
    ))]
    let machine = machine.with_translator(crate::native::TRANSLATOR);
    machine
}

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
