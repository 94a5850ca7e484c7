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
//! is how names are found without reading the files.

use super::Machine;
use crate::term::{Cell, Fallible, Map};
use std::borrow::Cow;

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
const PURE: [&str; 9] = [
    "=",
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

/// Where each name is defined. It never changes, so all engines share one.
#[derive(Clone, Default)]
pub struct Catalogue {
    /// Makes the larger catalogue that has the libraries which need an import. It numbers all that
    /// this one has in the same way, so a machine can change over at any time.
    extension: Option<fn() -> &'static Catalogue>,
    builtins: Vec<(Topic, &'static Builtin)>,
    files: Vec<(Topic, &'static str)>,
    /// Each item, with the position of the next one of its name, or 0.
    items: Vec<(Item, usize)>,
    /// The positions of each name's first and last item.
    names: Map<Cow<'static, str>, [usize; 2]>,
}

/// The name at the start of a head or a signature, and what follows it.
fn split_name(text: &'static str) -> (Cow<'static, str>, &'static str) {
    if let Some((name, rest)) = text.strip_prefix('\'').and_then(|quoted| quoted.split_once('\'')) {
        return (
            if name.contains('\\') { name.replace("\\\\", "\\").into() } else { name.into() },
            rest,
        );
    }
    let is_word = text.starts_with(|first: char| first.is_ascii_lowercase() || first == '$');
    let ends = |byte: u8| {
        matches!(byte, b'(' | b' ' | b'\n') || is_word && matches!(byte, b'.' | b'/' | b',')
    };
    let (name, rest) = text.split_at(text.bytes().position(ends).unwrap_or(text.len()));
    (name.into(), rest)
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
    /// This catalogue with more tables of built-ins and more files.
    pub fn with(
        mut self,
        tables: &[(Topic, &'static [Builtin])],
        files: &[(Topic, &'static str)],
        extension: Option<fn() -> &'static Catalogue>,
    ) -> Catalogue {
        // Sized once, since growing them would show in the time to start.
        self.items.reserve(4000_usize.saturating_sub(self.items.len()));
        self.names.reserve(2200_usize.saturating_sub(self.names.len()));
        for &(topic, table) in tables {
            for builtin in table {
                let item = Item::Builtin(self.builtins.len() as u16, builtin.signature);
                self.note(split_name(builtin.signature).0, item);
                self.builtins.push((topic, builtin));
            }
        }
        files.iter().for_each(|file| self.scan(file.1));
        self.files.extend(files);
        Catalogue { extension, ..self }
    }

    pub fn is_extended(&self) -> bool {
        self.extension.is_none()
    }

    pub fn extended(&self) -> &Catalogue {
        self.extension.map_or(self, |extension| extension())
    }

    fn scan(&mut self, file: &'static str) {
        let mut run: Option<(Cow<'static, str>, usize)> = None;
        for start in memchr::memchr_iter(b'\n', file.as_bytes()).map(|end| end + 1) {
            let rest = &file[start..];
            if let Some(signature) = rest.strip_prefix("%! ") {
                let end = memchr::memchr(b'\n', signature.as_bytes()).unwrap_or(signature.len());
                self.note(split_name(signature).0, Item::Signature(signature[..end].trim_end()));
            } else if !matches!(rest.as_bytes(), [] | [b'%' | b' ' | b'\n' | b'\r', ..]) {
                let name = split_name(rest.strip_prefix(":- dynamic(").unwrap_or(rest)).0;
                if let Some((ended, from)) = run.take_if(|run| run.0 != name) {
                    self.note(ended, Item::Clauses(&file[from..start]));
                }
                run.get_or_insert((name, start));
            }
        }
        if let Some((name, from)) = run {
            self.note(name, Item::Clauses(&file[from..]));
        }
    }

    fn note(&mut self, name: Cow<'static, str>, item: Item) {
        let position = self.items.len();
        let [_, last] = self.names.entry(name).or_insert([position; 2]);
        if let Some(previous) = self.items.get_mut(std::mem::replace(last, position)) {
            previous.1 = position;
        }
        self.items.push((item, 0));
    }

    /// The items of a name, each with a number of its own.
    pub(super) fn items(&self, name: &str) -> impl Iterator<Item = (usize, Item)> + use<'_> {
        let next = |&position: &usize| Some(self.items[position].1).filter(|&next| next > 0);
        std::iter::successors(self.names.get(name).map(|ends| ends[0]), next)
            .map(|position| (position, self.items[position].0))
    }

    #[inline]
    pub(super) fn function(&self, builtin: u16) -> Function {
        self.builtins[builtin as usize].1.function
    }

    /// The number of a built-in that compiled code may call in mid-clause.
    pub fn inline(&self, name: &str, arity: usize) -> Option<u16> {
        PURE.contains(&name).then_some(())?;
        self.items(name).find_map(|(_, item)| match item {
            Item::Builtin(index, signature) if parse_signature(signature).1 == arity => {
                crate::database::is_protected(name, arity).then_some(index)
            }
            _ => None,
        })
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
        for &(topic, file) in &self.files {
            let lines: Vec<&str> = file.lines().collect();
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
