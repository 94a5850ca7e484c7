//! Memory: the garbage collector, the memory limit, and when to collect.
//!
//! Backtracking frees the heap above a choice point's saved top. The collector is for the rest, and
//! runs only at a safe point. It marks the live cells and slides them down in order, so choice
//! points still divide the heap by age. Some collections also sweep: they free the atoms, undefined
//! predicates and replaced code that nothing mentions.
//!
//! A collection takes time in proportion to the live data, so the heap may grow by a multiple of
//! that before the next one. The limit is checked exactly only after a collection, since garbage
//! must not count against it.
//!
//! | File | Its job |
//! |---|---|
//! | `collector.rs` | Marking, sliding and sweeping |
//! | `policy.rs` | When to collect, when to sweep, and when to give memory back |
//! | `accounts.rs` | What counts against the limit, and who may exceed it for a while |
//! | `verify.rs` | Checking the heap, in a build with debug assertions |

mod accounts;
mod collector;
mod policy;
mod verify;

use accounts::Reprieve;
pub(super) use policy::Schedule;
