//! The library's predicates and operators, as `library.txt` lists them.
//!
//! ```text
//! findall/3 ? 0 ?
//! library clpfd clp/clpfd
//! op 700 xfx #=
//! ```
//!
//! After a predicate come the modes of its arguments, if it calls any. The lines after `library`
//! hold only once one of the libraries named there is imported.

use crate::syntax::{Operator, Specifier};
use crate::term::Map;
use std::sync::LazyLock;

/// What a predicate does with an argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Data,
    /// Calls it with this many more arguments.
    Goal(usize),
    Grammar,
    /// May call some part of it, as `apply/2` and `assertz/1` may.
    Unknown,
}

/// The part of the library that needs no import, or what one import adds.
#[derive(Default)]
pub struct Section {
    names: Vec<&'static str>,
    pub operators: Vec<(&'static str, Operator)>,
    /// The arities of each name, with their modes.
    pub predicates: Map<&'static str, Vec<(usize, Vec<Mode>)>>,
}

static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(|| {
    let mut sections = Vec::new();
    let mut section = Section::default();
    for line in include_str!("library.txt").lines().filter(|line| !line.starts_with('%')) {
        match &line.split(' ').collect::<Vec<_>>()[..] {
            ["library", names @ ..] => {
                let next = Section { names: names.to_vec(), ..Section::default() };
                sections.push(std::mem::replace(&mut section, next));
            }
            ["op", priority, specifier, name] => {
                let priority = priority.parse().expect("a priority");
                let specifier = Specifier::named(specifier).expect("a specifier");
                section.operators.push((name, Operator { priority, specifier }));
            }
            [indicator, modes @ ..] => {
                let (name, arity) = indicator.rsplit_once('/').expect("an indicator");
                let arity = arity.parse().expect("an arity");
                let modes = modes.iter().map(|text| mode(text)).collect();
                section.predicates.entry(name).or_default().push((arity, modes));
            }
            [] => {}
        }
    }
    sections.push(section);
    sections
});

fn mode(text: &str) -> Mode {
    match text {
        "//" => Mode::Grammar,
        ":" => Mode::Unknown,
        _ => text.parse().map_or(Mode::Data, Mode::Goal),
    }
}

/// What a program can call, given what it has imported.
#[derive(Default)]
pub struct Library {
    imported: Vec<&'static Section>,
}

impl Library {
    /// Imports `library(Name)`, and gives the operators that come with it.
    pub fn import(&mut self, name: &str) -> &'static [(&'static str, Operator)] {
        let section = SECTIONS.iter().find(|section| section.names.contains(&name));
        self.imported.extend(section);
        section.map_or(&[], |section| &section.operators)
    }

    fn sections(&self) -> impl Iterator<Item = &'static Section> {
        std::iter::once(&SECTIONS[0]).chain(self.imported.iter().copied())
    }

    /// The modes of a predicate that the library has. They are empty if it calls no argument.
    pub fn modes(&self, name: &str, arity: usize) -> Option<&'static [Mode]> {
        let mut known =
            self.sections().filter_map(|section| section.predicates.get(name)).flatten();
        known.find(|entry| entry.0 == arity).map(|entry| &entry.1[..])
    }

    pub fn predicates(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let names = self.sections().flat_map(|section| &section.predicates);
        names.flat_map(|(name, arities)| arities.iter().map(|entry| (*name, entry.0)))
    }
}
