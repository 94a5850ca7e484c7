//! What an engine is made of: the built-in predicates, and the parts that stand beside the core.

use crate::host::Host;
use crate::machine::{Catalogue, Machine, Topic};
use crate::{builtins, clpfd, debug, library, load, tabling};
use std::sync::OnceLock;

/// A machine with all its parts.
pub fn machine(host: Host) -> Machine {
    let machine = Machine::new(host, catalogue());
    #[cfg(jit)]
    let machine = machine.with_translator(crate::jit::TRANSLATOR);
    machine
}

/// The index of the predicates that need no import, made on first use.
pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: OnceLock<Catalogue> = OnceLock::new();
    CATALOGUE.get_or_init(|| {
        let tabling = [(Topic::Tabling, tabling::BUILTINS)];
        let tables = [builtins::TABLES, load::TABLES, debug::TABLES, &tabling].concat();
        Catalogue::new(&library::LIBRARY).with(&tables, Some(with_constraints))
    })
}

fn with_constraints() -> &'static Catalogue {
    static CATALOGUE: OnceLock<Catalogue> = OnceLock::new();
    CATALOGUE
        .get_or_init(|| catalogue().clone().with(&[(Topic::Constraints, clpfd::BUILTINS)], None))
}
