//! The operator table. Its atoms are pinned, and it keeps the order of definition.

use crate::term::{Atom, Atoms, OrderedMap};
use Specifier::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Specifier {
    Fx,
    Fy,
    Xfx,
    Xfy,
    Yfx,
    Xf,
    Yf,
}

impl Specifier {
    pub const ALL: [Specifier; 7] = [Fx, Fy, Xfx, Xfy, Yfx, Xf, Yf];

    pub fn name(self) -> &'static str {
        ["fx", "fy", "xfx", "xfy", "yfx", "xf", "yf"][self as usize]
    }

    pub fn named(name: &str) -> Option<Specifier> {
        Specifier::ALL.into_iter().find(|specifier| specifier.name() == name)
    }

    pub fn fixity(self) -> Fixity {
        match self {
            Fx | Fy => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    pub priority: u16,
    pub specifier: Specifier,
}

impl Operator {
    /// The dot of a function on a dict.
    pub const DOT: Operator = Operator { priority: 100, specifier: Yfx };

    /// The highest priority that the left operand may have.
    pub fn left(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Yfx | Yf))
    }

    /// The highest priority that the right operand may have.
    pub fn right(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Xfy | Fy))
    }
}

const STANDARD: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, ":- -->"),
    (1200, Fx, ":- ?-"),
    (1100, Xfy, ";"),
    (1050, Xfy, "->"),
    (1000, Xfy, ","),
    (900, Fy, "\\+"),
    (700, Xfx, "= \\= == \\== @< @=< @> @>= =.. is =:= =\\= < =< > >="),
    (600, Xfy, ":"),
    (500, Yfx, "+ - /\\ \\/"),
    (400, Yfx, "* / // rem mod div << >>"),
    (200, Xfx, "**"),
    (200, Xfy, "^"),
    (200, Fy, "- + \\"),
];

const EXTENSIONS: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, "=>"),
    (1150, Fx, "dynamic discontiguous initialization meta_predicate module_transparent multifile"),
    (1150, Fx, "public table thread_initialization thread_local volatile"),
    (1105, Xfy, "|"),
    (1050, Xfy, "*->"),
    (800, Xfx, ":="),
    (700, Xfx, "=@= \\=@= as >:< :<"),
    (400, Yfx, "xor rdiv"),
    (1, Fx, "$"),
];

#[derive(Clone, Debug)]
pub struct Operators {
    /// Indexed by fixity. No entry is without a definition.
    table: OrderedMap<Atom, [Option<Operator>; 3]>,
    /// The other table that a program can change its syntax with: that of `char_conversion/2`.
    pub conversions: OrderedMap<char, char>,
}

impl Operators {
    pub fn new(atoms: &mut Atoms, iso: bool) -> Operators {
        let table = OrderedMap::with_capacity_and_hasher(80, Default::default());
        let mut operators = Operators { table, conversions: OrderedMap::default() };
        for &(priority, specifier, names) in
            STANDARD.iter().chain(if iso { &[] } else { EXTENSIONS })
        {
            for name in names.split(' ') {
                let name = atoms.intern(name);
                operators.define(atoms, name, priority, specifier);
            }
        }
        if !iso {
            // Not by its text, which may stand for the name of a list cell.
            operators.define(atoms, Atom::PERIOD, Operator::DOT.priority, Operator::DOT.specifier);
        }
        operators
    }

    /// Adds or changes a definition; priority 0 removes it.
    pub fn define(&mut self, atoms: &mut Atoms, name: Atom, priority: u16, specifier: Specifier) {
        let entry = self.table.entry(atoms.pin(name)).or_default();
        entry[specifier.fixity() as usize] =
            (priority > 0).then_some(Operator { priority, specifier });
        if *entry == [None; 3] {
            self.table.shift_remove(&name);
        }
    }

    #[inline]
    pub fn get(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        self.table.get(&name)?[fixity as usize]
    }

    /// Whether `=>` is the neck of a rule.
    pub fn has_single_sided_rules(&self) -> bool {
        self.get(Atom::MATCH_ARROW, Fixity::Infix).is_some_and(|it| it.priority == 1200)
    }

    #[inline]
    pub fn contains(&self, name: Atom) -> bool {
        self.table.contains_key(&name)
    }

    /// Whether the definition would make the name both infix and postfix, which ISO forbids.
    pub fn has_rival(&self, name: Atom, specifier: Specifier) -> bool {
        match specifier.fixity() {
            Fixity::Prefix => false,
            Fixity::Infix => self.get(name, Fixity::Postfix).is_some(),
            Fixity::Postfix => self.get(name, Fixity::Infix).is_some(),
        }
    }

    /// The definitions that turn an older table into this one. Priority 0 removes an operator.
    pub fn changes_from(&self, older: &Operators) -> Vec<(Atom, Operator)> {
        let removed =
            older.iter().filter(|(name, old)| self.get(*name, old.specifier.fixity()).is_none());
        let changed =
            self.iter().filter(|&(name, new)| older.get(name, new.specifier.fixity()) != Some(new));
        removed.map(|(name, old)| (name, Operator { priority: 0, ..old })).chain(changed).collect()
    }

    /// How many names are operators.
    pub fn count(&self) -> usize {
        self.table.len()
    }

    pub fn named(&self, name: Atom) -> impl Iterator<Item = Operator> + '_ {
        self.table.get(&name).into_iter().flatten().flatten().copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Atom, Operator)> + '_ {
        self.table.iter().flat_map(|(name, entry)| entry.iter().flatten().map(|one| (*name, *one)))
    }
}
