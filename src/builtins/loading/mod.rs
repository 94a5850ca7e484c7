//! The primitives under the loader, which is Prolog: `library/core/loading.pl` and `modules.pl`.

pub mod clauses;
mod forgotten;
pub mod modules;
pub mod sources;
mod unloading;
