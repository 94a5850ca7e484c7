//! The primitives under the loader, which is Prolog: `library/core/loading.pl` and `modules.pl`.

pub mod clauses;
pub mod modules;
pub mod sources;
