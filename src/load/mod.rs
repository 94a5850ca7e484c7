//! Consulting: from the text of a file to clauses, modules and the effects of its directives.
//!
//! A directive may run any goal, and the machine is never re-entered. So the loop over a file's
//! terms is written in Prolog, in `loading.pl`, and calls small primitives in Rust. To keep loading
//! fast, `clauses.rs` reads and adds a whole run of plain clauses at a time. It hands a term to
//! Prolog only if that is a directive or a grammar rule, or if the program has an expansion hook.
//!
//! All that loading remembers is in one type, [`state::Loader`]: the files, the modules, the loads
//! under way, and their messages. The machine holds it, so it is copied into a snapshot and put
//! back after a failed reload together with the clauses. `state.rs` and `files.rs` are plain data
//! and know no machine. They are the only files here that the machine imports.
//!
//! Loading reports a fault and goes on. The words of its messages are in `messages/loading.rs` and
//! `messages/loading.pl`.
//!
//! | File | Its job |
//! |---|---|
//! | `loading.pl`, `sources.rs` | Finding and reading files, directives, and `:- if` |
//! | `clauses.rs`, `forgotten.rs` | Reading terms, checking them, and adding clauses |
//! | `hooks.rs`, `expansion.pl` | Term and goal expansion |
//! | `context.pl`, `context.rs` | What a directive may ask about the load |
//! | `modules.pl`, `modules.rs` | Exports, imports and declarations |
//! | `libraries.pl`, `library_names.pl` | Which `library(Name)` exists, and what importing it makes known |
//! | `unloading.rs` | Taking a file's clauses out again |

mod clauses;
mod context;
pub mod files;
mod forgotten;
mod hooks;
mod modules;
pub mod sources;
pub mod state;
mod unloading;

use crate::machine::{Builtin, Topic};

pub const TABLES: &[(Topic, &[Builtin])] = &[
    (Topic::Loading, clauses::BUILTINS),
    (Topic::Loading, sources::BUILTINS),
    (Topic::Loading, modules::BUILTINS),
    (Topic::Loading, context::BUILTINS),
    (Topic::Loading, hooks::BUILTINS),
];
