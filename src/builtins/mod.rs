//! The built-in predicates that are written in Rust, one file a topic.
//!
//! Each is a function of the machine and its arguments, which succeeds, fails or returns an error.
//! It uses only the machine's public methods. It never runs a goal and never collects garbage, so
//! the cells that it holds stay valid until it returns.
//!
//! A file lists its predicates in a table, with the text that `help/1` shows, and `TABLES` gathers
//! those tables.

mod assoc;
mod bytecode;
mod continuations;
mod control;
mod csv;
pub mod database;
mod dates;
pub mod dicts;
mod flag_rules;
pub mod flags;
#[cfg(feature = "regex-and-hashes")]
mod hashes;
mod help;
pub mod io;
mod iso_8601;
mod json;
mod lambdas;
mod lazy_lists;
mod lists;
mod operators;
mod ranking;
#[cfg(feature = "regex-and-hashes")]
mod regex;
mod shell;
mod solutions;
mod sorting;
mod system;
mod terms;
mod testing;
pub mod text;
mod unification;
pub mod variables;

use crate::machine::Topic;
pub use crate::machine::{Builtin, builtin};

pub const TABLES: &[(Topic, &[Builtin])] = &[
    (Topic::Control, control::BUILTINS),
    (Topic::Control, continuations::BUILTINS),
    (Topic::Comparison, unification::BUILTINS),
    (Topic::Comparison, unification::ORDER_TESTS),
    (Topic::Arithmetic, unification::VALUE_TESTS),
    (Topic::Terms, unification::TYPE_TESTS),
    (Topic::Terms, terms::BUILTINS),
    (Topic::Lists, sorting::BUILTINS),
    (Topic::Lists, lambdas::BUILTINS),
    (Topic::Lists, lists::BUILTINS),
    (Topic::Collections, assoc::BUILTINS),
    (Topic::Collections, dicts::BUILTINS),
    (Topic::Solutions, solutions::BUILTINS),
    (Topic::Text, text::conversion::BUILTINS),
    (Topic::Text, text::joining::BUILTINS),
    (Topic::Text, text::substrings::BUILTINS),
    (Topic::Text, text::characters::BUILTINS),
    #[cfg(feature = "regex-and-hashes")]
    (Topic::Text, regex::BUILTINS),
    #[cfg(feature = "regex-and-hashes")]
    (Topic::Text, hashes::BUILTINS),
    (Topic::InputAndOutput, io::writing::BUILTINS),
    (Topic::InputAndOutput, io::format::BUILTINS),
    (Topic::InputAndOutput, io::reading::BUILTINS),
    (Topic::InputAndOutput, io::characters::BUILTINS),
    (Topic::InputAndOutput, io::streams::BUILTINS),
    (Topic::System, system::BUILTINS),
    (Topic::System, shell::BUILTINS),
    (Topic::InputAndOutput, csv::BUILTINS),
    (Topic::InputAndOutput, json::BUILTINS),
    (Topic::System, dates::BUILTINS),
    (Topic::Database, database::BUILTINS),
    (Topic::Debugging, bytecode::BUILTINS),
    (Topic::Variables, variables::BUILTINS),
    (Topic::System, flags::BUILTINS),
    (Topic::Grammars, operators::BUILTINS),
    (Topic::Testing, testing::BUILTINS),
    (Topic::Help, help::BUILTINS),
];
