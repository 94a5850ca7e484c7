//! The primitives under the loader, which is Prolog: `load/loading.pl` and `modules.pl`.

pub mod clauses;
mod forgotten;
pub mod modules;
pub mod sources;
mod unloading;

use crate::machine::{Builtin, Topic};

pub const TABLES: &[(Topic, &[Builtin])] = &[
    (Topic::Loading, clauses::BUILTINS),
    (Topic::Loading, sources::BUILTINS),
    (Topic::Loading, modules::BUILTINS),
];
