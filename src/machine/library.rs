//! The built-in predicates, in Rust and in Prolog, and their lazy loading into module `system`.
//!
//! The Prolog files are cut into sections, each starting at a run of `%!` lines:
//!
//! ```text
//! %! maplist(:Goal, ?List)
//! %  Goal holds for each element.
//! maplist(Goal, List) :- ...
//! ```
//!
//! A `%!` line makes a predicate public, and `:` marks an argument that arrives with its caller's
//! module. Clause heads and `:- dynamic(name/arity).` start in column 0, in canonical form, which
//! is how names are found without reading. The first use of a name reads the sections that define
//! it, under the default operators and with double quotes as codes.

use super::{Machine, Placement};
use crate::compile::{MAX_REGISTER_ARITY, PredicateId};
use crate::database::{Definition, Origin, prepare_body, split_clause};
use crate::syntax::{Dialect, Operators, Quotes, Reader, translate_grammar_rule};
use crate::term::{Atom, Cell, Fallible, Fault, Functor, Map};
use std::borrow::Cow;
use std::sync::Arc;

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

/// What `help/1` says of a public predicate.
#[derive(Clone, Debug)]
pub struct Description {
    pub name: Cow<'static, str>,
    pub arity: usize,
    pub signature: &'static str,
    pub text: String,
    /// The first line of the file that it comes from, or the topic of its table.
    pub topic: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Builtin(u16),
    Section(u16),
}

/// Where each name is defined. It never changes, so all engines share one.
pub struct Catalogue {
    builtins: Vec<(&'static str, &'static Builtin)>,
    /// The text of each section, with that of its file.
    sections: Vec<(&'static str, &'static str)>,
    names: Map<Cow<'static, str>, Vec<Item>>,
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
fn parse_signature(signature: &'static str) -> (Cow<'static, str>, usize, u32) {
    let (name, rest) = split_name(signature);
    let arguments = rest.strip_prefix('(').into_iter().flat_map(|inside| inside.split(','));
    let (arity, meta) = arguments.fold((0, 0), |(count, meta), argument| {
        (count + 1, meta | u32::from(argument.trim_start().starts_with(':')) << count)
    });
    (name, arity + if rest.ends_with("//") { 2 } else { 0 }, meta)
}

fn signatures(section: &'static str) -> impl Iterator<Item = &'static str> {
    section.lines().map_while(|line| line.strip_prefix("%! ")).map(str::trim_end)
}

impl Catalogue {
    /// Takes the tables of built-ins with their topics, and the library's files.
    pub fn new(tables: &[(&'static str, &'static [Builtin])], files: &[&'static str]) -> Catalogue {
        let builtins = tables
            .iter()
            .flat_map(|&(topic, table)| table.iter().map(move |builtin| (topic, builtin)));
        let mut catalogue =
            Catalogue { builtins: builtins.collect(), sections: vec![], names: Map::default() };
        catalogue.names.reserve(1500);
        let mut note = |text: &'static str, item: Item| {
            let items = catalogue.names.entry(split_name(text).0).or_default();
            if items.last() != Some(&item) {
                items.push(item);
            }
        };
        for (index, (_, builtin)) in catalogue.builtins.iter().enumerate() {
            note(builtin.signature, Item::Builtin(index as u16));
        }
        for &file in files {
            let (mut start, mut end, mut in_header) = (0, 0, false);
            for line in file.split_inclusive('\n') {
                let is_header = line.starts_with("%!");
                if is_header && !in_header {
                    catalogue.sections.push((&file[start..end], file));
                    start = end;
                }
                if !line.starts_with(['%', ' ', '\t', '\n', '\r']) {
                    note(
                        line.strip_prefix(":- dynamic(").unwrap_or(line),
                        Item::Section(catalogue.sections.len() as u16),
                    );
                }
                (end, in_header) = (end + line.len(), is_header);
            }
            catalogue.sections.push((&file[start..], file));
        }
        catalogue
    }

    #[inline]
    pub(super) fn function(&self, builtin: u16) -> Function {
        self.builtins[builtin as usize].1.function
    }

    pub(super) fn inline(&self, name: &str, arity: usize) -> Option<u16> {
        self.names
            .get(name)
            .filter(|_| PURE.contains(&name))?
            .iter()
            .find_map(|item| match *item {
                Item::Builtin(index)
                    if parse_signature(self.builtins[index as usize].1.signature).1 == arity =>
                {
                    Some(index)
                }
                _ => None,
            })
            .filter(|_| crate::database::is_protected(name, arity))
    }

    /// Every public predicate, the Rust ones first.
    pub fn descriptions(&self) -> Vec<Description> {
        let describe = |signature: &'static str, text: String, topic: &'static str| {
            let (name, arity, _) = parse_signature(signature);
            Description { name, arity, signature, text, topic }
        };
        let builtins = self
            .builtins
            .iter()
            .map(|(topic, builtin)| describe(builtin.signature, builtin.description.into(), topic));
        let sections = self.sections.iter().flat_map(|&(section, file)| {
            let lines = section
                .lines()
                .skip(signatures(section).count())
                .map_while(|line| line.strip_prefix("%  "));
            let text = lines.map(str::trim).collect::<Vec<_>>().join(" ");
            let topic = file.lines().next().unwrap_or_default().trim_start_matches(['%', ' ']);
            signatures(section).map(move |signature| describe(signature, text.clone(), topic))
        });
        builtins.chain(sections).filter(|description| !description.name.starts_with('$')).collect()
    }
}

impl Machine {
    /// The library's predicate with this name and arity, public or not.
    pub fn library_predicate(&mut self, functor: Functor) -> Option<PredicateId> {
        let defined = |machine: &Machine| {
            let found = machine.database.find(Atom::SYSTEM, functor);
            found.filter(|&predicate| machine.database[predicate].definition != Definition::None)
        };
        if let Some(predicate) = defined(self) {
            return Some(predicate);
        }
        if functor.name() == Atom::CALL && (1..=MAX_REGISTER_ARITY).contains(&functor.arity()) {
            return Some(self.publish(functor, Definition::Meta, true));
        }
        let catalogue = self.catalogue;
        for &item in catalogue.names.get(self.atoms.text(functor.name()))? {
            match item {
                Item::Builtin(index) => {
                    let (name, arity, _) =
                        parse_signature(catalogue.builtins[index as usize].1.signature);
                    if arity == functor.arity() {
                        return Some(self.publish(
                            functor,
                            Definition::Builtin(index),
                            !name.starts_with('$'),
                        ));
                    }
                }
                Item::Section(index) if self.sections.insert(index.into()) => {
                    let top = self.heap.top();
                    let read = self.read_section(catalogue.sections[index as usize].0);
                    debug_assert!(
                        read.is_ok(),
                        "{read:?} in {}",
                        catalogue.sections[index as usize].0
                    );
                    self.heap.cells.truncate(top);
                }
                Item::Section(_) => {}
            }
        }
        defined(self)
    }

    fn publish(&mut self, functor: Functor, definition: Definition, public: bool) -> PredicateId {
        let predicate = self.predicate(Atom::SYSTEM, functor);
        let entry = &mut self.database[predicate];
        (entry.definition, entry.public) = (definition, entry.public || public);
        predicate
    }

    fn read_section(&mut self, text: &'static str) -> Result<(), String> {
        let operators = self
            .library_operators
            .get_or_insert_with(|| Arc::new(Operators::new(&mut self.atoms, false)))
            .clone();
        let dialect = Dialect { double_quotes: Quotes::Codes, ..Dialect::default() };
        let mut position = 0;
        loop {
            let mut reader = Reader {
                heap: &mut self.heap,
                atoms: &mut self.atoms,
                operators: &operators,
                dialect,
            };
            let Some(read) =
                reader.read(text, &mut position).map_err(|error| format!("{error:?}"))?
            else {
                break;
            };
            self.add_library_clause(read.term).map_err(|fault| format!("{fault:?}"))?;
        }
        for (name, arity, meta_arguments) in signatures(text).map(parse_signature) {
            let functor = Functor::new(self.atoms.intern(&name), arity);
            let predicate = self.predicate(Atom::SYSTEM, functor);
            let entry = &mut self.database[predicate];
            (entry.public, entry.meta_arguments) = (!name.starts_with('$'), meta_arguments);
        }
        Ok(())
    }

    fn add_library_clause(&mut self, mut term: Cell) -> Fallible<()> {
        if let Some([directive]) = self.heap.unpack(term, Atom::NECK) {
            let indicator = self
                .heap
                .arguments(directive)
                .first()
                .and_then(|&only| self.heap.unpack(only, Atom::SLASH));
            let parts = indicator.and_then(|[name, arity]| name.as_atom().zip(arity.as_small()));
            let (name, arity) = parts.ok_or(Fault::Domain("directive", directive))?;
            self.publish(Functor::new(name, arity as usize), Definition::Dynamic, false);
            return Ok(());
        }
        if self.heap.unpack::<2>(term, Atom::GRAMMAR_ARROW).is_some() {
            term = translate_grammar_rule(&mut self.heap, &mut self.atoms, term)?;
        }
        let (_, head, body) = split_clause(&mut self.heap, term, Atom::SYSTEM);
        let functor = self.heap.functor(head).ok_or(Fault::Type("callable", head))?;
        let (predicate, body) =
            (self.predicate(Atom::SYSTEM, functor), prepare_body(&mut self.heap, body)?);
        if self.database[predicate].definition == Definition::None {
            self.database[predicate].definition = Definition::Static;
        }
        self.store_clause(predicate, head, body, Placement::Loaded(Origin::default(), None))
            .map(drop)
    }
}
