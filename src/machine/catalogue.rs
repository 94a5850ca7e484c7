//! The index of the built-in predicates, in Rust and in Prolog. The Prolog files look like this:
//!
//! ```text
//! %! maplist(:Goal, ?List)
//! %  Goal holds for each element.
//! maplist(Goal, List) :- ...
//! ```
//!
//! A `%!` line makes a predicate public, and `:` marks an argument that arrives with its caller's
//! module. Clause heads and `:- dynamic(name/arity).` start in column 0, in canonical form, which
//! is how `build.rs` finds the names without parsing the files.

use super::Machine;
use super::library_keys::{defined_name, key, split_name};
use crate::term::{Cell, Fallible, Map};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::ops::Range;

type Function = fn(&mut Machine, &[Cell]) -> Fallible<bool>;

/// A deterministic predicate in Rust. Its arguments arrive resolved; it never collects and never
/// runs Prolog. A name that starts with `$` is private to the library.
pub struct Builtin {
    signature: &'static str,
    description: &'static str,
    function: Function,
}

pub const fn builtin(
    signature: &'static str,
    description: &'static str,
    function: Function,
) -> Builtin {
    Builtin { signature, description, function }
}

/// The ISO built-ins that only compute on terms, so compiled code may call them in mid-clause.
const PURE: [&str; 10] = [
    "=",
    "unify_with_occurs_check",
    "functor",
    "=..",
    "compare",
    "copy_term",
    "ground",
    "atom_length",
    "atom_codes",
    "char_code",
];

/// A section of the reference page, in the order in which a learner meets them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Help,
    Control,
    Comparison,
    Arithmetic,
    Lists,
    Terms,
    Solutions,
    Text,
    InputAndOutput,
    Database,
    Grammars,
    Collections,
    Errors,
    Debugging,
    Testing,
    Constraints,
    Tabling,
    Variables,
    Loading,
    System,
    Legacy,
}

/// What `help/1` says of a public predicate.
#[derive(Clone, Debug)]
pub struct Description {
    pub name: Cow<'static, str>,
    pub arity: usize,
    pub signature: &'static str,
    pub text: String,
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the reference page"))]
    pub topic: Topic,
}

/// A piece of a name's definition.
#[derive(Clone, Copy)]
pub enum Item {
    /// Its number and its signature.
    Builtin(u16, &'static str),
    Signature(&'static str),
    Clauses(&'static str),
}

/// The Prolog files and their index, as `build.rs` writes them.
pub struct Library {
    /// All the files, one after another.
    pub text: &'static str,
    /// Each file's topic, and where it lies in the text.
    pub files: &'static [(Topic, Range<usize>)],
    /// Where the files start that need an import.
    pub imported_from: usize,
    /// For each signature and each run of clauses: the key of its name, its length and its start.
    /// Sorted by key, and then by start.
    pub index: &'static [(u16, u16, u32)],
}

/// Where each name is defined. It never changes, so all engines share one.
#[derive(Clone)]
pub struct Catalogue {
    /// Makes the larger catalogue that has the libraries which need an import. It numbers all that
    /// this one has in the same way, so a machine can change over at any time.
    extension: Option<fn() -> &'static Catalogue>,
    library: &'static Library,
    builtins: Vec<(Topic, &'static Builtin)>,
    /// The numbers of each name's built-ins.
    names: Map<Cow<'static, str>, SmallVec<[u16; 4]>>,
}

/// The name, the arity and the mask of meta-arguments in a signature.
pub fn parse_signature(signature: &'static str) -> (Cow<'static, str>, usize, u32) {
    let (name, rest) = split_name(signature);
    let arguments = rest.strip_prefix('(').into_iter().flat_map(|inside| inside.split(','));
    let (arity, meta) = arguments.fold((0, 0), |(count, meta), argument| {
        (count + 1, meta | u32::from(argument.trim_start().starts_with(':')) << count)
    });
    (name, arity + if rest.ends_with("//") { 2 } else { 0 }, meta)
}

impl Catalogue {
    pub fn new(library: &'static Library) -> Catalogue {
        Catalogue { extension: None, library, builtins: vec![], names: Map::default() }
    }

    /// This catalogue with more tables of built-ins.
    pub fn with(
        mut self,
        tables: &[(Topic, &'static [Builtin])],
        extension: Option<fn() -> &'static Catalogue>,
    ) -> Catalogue {
        // Sized once, since growing them would show in the time to start.
        let count = tables.iter().map(|table| table.1.len()).sum();
        self.builtins.reserve(count);
        self.names.reserve(count);
        for &(topic, table) in tables {
            for builtin in table {
                let name = split_name(builtin.signature).0;
                self.names.entry(name).or_default().push(self.builtins.len() as u16);
                self.builtins.push((topic, builtin));
            }
        }
        Catalogue { extension, ..self }
    }

    pub fn is_extended(&self) -> bool {
        self.extension.is_none()
    }

    pub fn extended(&self) -> &Catalogue {
        self.extension.map_or(self, |extension| extension())
    }

    /// The items of a name, each with a number of its own.
    pub(super) fn items(&self, name: &str) -> impl Iterator<Item = (usize, Item)> + use<> {
        let Library { text, index, imported_from, .. } = *self.library;
        let mut items = SmallVec::<[_; 8]>::new();
        for &number in self.names.get(name).into_iter().flatten() {
            let signature = self.builtins[number as usize].1.signature;
            items.push((index.len() + number as usize, Item::Builtin(number, signature)));
        }
        let wanted = key(name);
        let first = index.partition_point(|entry| entry.0 < wanted);
        let entries = index[first..].iter().take_while(|entry| entry.0 == wanted);
        for (number, &(_, length, start)) in (first..).zip(entries) {
            let piece = &text[start as usize..][..length as usize];
            let is_visible = (start as usize) < imported_from || self.is_extended();
            if is_visible && defined_name(piece) == name {
                let signature = piece.strip_prefix("%! ");
                items.push((number, signature.map_or(Item::Clauses(piece), Item::Signature)));
            }
        }
        items.into_iter()
    }

    #[inline]
    pub(super) fn function(&self, builtin: u16) -> Function {
        self.builtins[builtin as usize].1.function
    }

    /// The number of a built-in that compiled code may call in mid-clause.
    pub fn inline(&self, name: &str, arity: usize) -> Option<u16> {
        PURE.contains(&name).then_some(())?;
        crate::database::is_protected(name, arity).then_some(())?;
        let mut numbers = self.names.get(name)?.iter().copied();
        numbers.find(|&it| parse_signature(self.builtins[it as usize].1.signature).1 == arity)
    }

    /// Every public predicate, with those that need an import; the Rust ones first.
    pub fn descriptions(&self) -> Vec<Description> {
        if !self.is_extended() {
            return self.extended().descriptions();
        }
        let describe = |signature: &'static str, text: String, topic: Topic| {
            let (name, arity, _) = parse_signature(signature);
            Description { name, arity, signature, text, topic }
        };
        let builtins = self.builtins.iter().map(|&(topic, builtin)| {
            describe(builtin.signature, builtin.description.into(), topic)
        });
        let mut found: Vec<Description> = builtins.collect();
        for (topic, file) in self.library.files.iter().cloned() {
            let lines: Vec<&str> = self.library.text[file].lines().collect();
            for (index, line) in lines.iter().enumerate() {
                let Some(signature) = line.strip_prefix("%! ") else { continue };
                let after = lines[index..].iter().skip_while(|line| line.starts_with("%! "));
                let text: Vec<&str> =
                    after.map_while(|line| line.strip_prefix("%  ")).map(str::trim).collect();
                found.push(describe(signature.trim_end(), text.join(" "), topic));
            }
        }
        found.retain(|description| !description.name.starts_with('$'));
        found
    }
}
