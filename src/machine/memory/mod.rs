//! Memory: the garbage collector, the memory limit, and when to collect.
//!
//! Backtracking frees the heap above a choice point's saved top. The collector is for the rest, and
//! runs only at a safe point. It marks the live cells and slides them down in order, so choice
//! points still divide the heap by age. Some collections also sweep: they free the atoms, undefined
//! predicates and replaced code that nothing mentions.
//!
//! The cells that have survived a collection are old, and lie below all young ones. Most collections
//! look only at the young. The limit is checked exactly only after a collection of the whole heap,
//! since garbage must not count against it.
//!
//! | File | Its job |
//! |---|---|
//! | `collector.rs` | One collection, and sweeping |
//! | `roots.rs`, `marks.rs` | Where marking starts; marking and sliding |
//! | `generations.rs` | Which cells are old, and which of those point at young ones |
//! | `policy.rs` | When to collect, when to sweep, and when to give memory back |
//! | `accounts.rs` | What counts against the limit, and who may exceed it for a while |
//! | `verify.rs` | Checking the heap, in a build with debug assertions |

mod accounts;
mod collector;
mod generations;
mod marks;
mod policy;
mod roots;
mod verify;

use accounts::Reprieve;
pub(super) use generations::OldGeneration;
pub(super) use policy::Schedule;
