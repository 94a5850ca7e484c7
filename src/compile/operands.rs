//! The operands of instructions: jumps, predicates, keys, switch tables, operators, and sets of outcomes.

use crate::term::{Atom, Cell, Functor, Heap, Tag, View};
use std::cmp::Ordering;

/// What indexing knows a resolved, bound term by: a constant itself, a compound's functor, or a
/// box's header. Terms with different keys do not unify.
#[inline(always)]
pub fn key(term: Cell, cell_at: impl FnOnce(usize) -> Cell) -> Cell {
    match term.tag() {
        Tag::List => Functor::LIST.0,
        Tag::Structure | Tag::Boxed => cell_at(term.address()),
        _ => term,
    }
}

/// An open hash table from keys to jumps. Free entries have key 0 and the jump for other keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Cases(pub Box<[(Cell, Jump)]>);

impl Cases {
    pub fn new(cases: &[(Cell, Jump)], other: Jump) -> Cases {
        let mut table =
            Cases(vec![(Cell::default(), other); (cases.len() * 4).next_power_of_two()].into());
        for &case in cases {
            table.0[table.position(case.0)] = case;
        }
        table
    }

    #[inline(always)]
    fn position(&self, key: Cell) -> usize {
        let mask = self.0.len() - 1;
        let mut position = (key.bits() >> 32 ^ key.bits() >> 3) as usize & mask;
        while self.0[position].0 != key && self.0[position].0 != Cell::default() {
            position = (position + 1) & mask;
        }
        position
    }

    #[inline(always)]
    pub fn find(&self, key: Cell) -> Jump {
        self.0[self.position(key)].1
    }
}

/// The binary functions with a fast path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    IntegerDivide,
    Mod,
    Rem,
    Min,
    Max,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

impl Operator {
    const NAMES: [(Operator, Atom); 14] = [
        (Operator::Add, Atom::PLUS),
        (Operator::Subtract, Atom::MINUS),
        (Operator::Multiply, Atom::STAR),
        (Operator::Divide, Atom::SLASH),
        (Operator::IntegerDivide, Atom::INTEGER_DIVIDE),
        (Operator::Mod, Atom::MOD),
        (Operator::Rem, Atom::REM),
        (Operator::Min, Atom::MIN),
        (Operator::Max, Atom::MAX),
        (Operator::ShiftLeft, Atom::SHIFT_LEFT),
        (Operator::ShiftRight, Atom::SHIFT_RIGHT),
        (Operator::And, Atom::BIT_AND),
        (Operator::Or, Atom::BIT_OR),
        (Operator::Xor, Atom::XOR),
    ];

    #[inline]
    pub fn named(name: Atom) -> Option<Operator> {
        Operator::NAMES.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    pub fn name(self) -> Atom {
        Operator::NAMES[self as usize].1
    }
}

/// A set of outcomes of a comparison: less, equal, greater, and unordered for NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orders(pub u8);

impl Orders {
    pub const EQUAL: Orders = Orders(2);
    pub const UNEQUAL: Orders = Orders(13);
    #[cfg(jit)]
    pub const LESS_OR_GREATER: Orders = Orders(5);
    pub const ORDERED: Orders = Orders(7);
    const TESTS: [(Atom, Atom, u8); 6] = [
        (Atom::LESS, Atom::BEFORE, 1),
        (Atom::EQUAL_VALUE, Atom::IDENTICAL, 2),
        (Atom::AT_MOST, Atom::NOT_AFTER, 3),
        (Atom::GREATER, Atom::AFTER, 4),
        (Atom::AT_LEAST, Atom::NOT_BEFORE, 6),
        (Atom::UNEQUAL_VALUE, Atom::NOT_IDENTICAL, 13),
    ];

    /// What an arithmetic comparison such as `=<` accepts.
    pub fn of_values(name: Atom) -> Option<Orders> {
        Orders::TESTS.iter().find(|test| test.0 == name).map(|test| Orders(test.2))
    }

    /// What a comparison of terms such as `@=<` accepts.
    pub fn of_terms(name: Atom) -> Option<Orders> {
        Orders::TESTS.iter().find(|test| test.1 == name).map(|test| Orders(test.2))
    }

    #[inline(always)]
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        self.0 >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
    }

    pub fn negated(self) -> Orders {
        Orders(!self.0 & 15)
    }

    /// The same test with its sides exchanged.
    pub fn mirrored(self) -> Orders {
        Orders(self.0 & 10 | (self.0 & 1) << 2 | self.0 >> 2 & 1)
    }
}

/// A set of types: one bit for each tag, but three further bits in place of the box's. No term
/// has a header's tag, so that bit is for `[]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Types(pub u16);

impl Types {
    pub const VARIABLE: Types = Types(1 << Tag::Variable as u16 | 1 << Tag::Attributed as u16);
    pub const PLAIN_VARIABLE: Types = Types(1 << Tag::Variable as u16);
    pub const BOUND: Types = Types::VARIABLE.negated();
    pub const INTEGER: Types = Types(1 << Tag::Integer as u16 | Types::BIG);
    pub const NIL: Types = Types(1 << Tag::Header as u16);
    const FLOAT: u16 = 1 << 8;
    const BIG: u16 = 1 << 9;
    const STRING: u16 = 1 << 10;

    /// What a type test such as `atomic` accepts. Only in ISO Prolog is `[]` an atom.
    pub fn named(name: Atom, iso: bool) -> Option<Types> {
        let atom = 1 << Tag::Atom as u16 | if iso { Types::NIL.0 } else { 0 };
        let integer = Types::INTEGER.0;
        let compound = 1 << Tag::List as u16 | 1 << Tag::Structure as u16;
        Some(Types(match name {
            Atom::VAR => Types::VARIABLE.0,
            Atom::NONVAR => Types::BOUND.0,
            Atom::ATOM => atom,
            Atom::INTEGER => integer,
            Atom::FLOAT => Types::FLOAT,
            Atom::NUMBER => integer | Types::FLOAT,
            Atom::ATOMIC => atom | Types::NIL.0 | integer | Types::FLOAT | Types::STRING,
            Atom::COMPOUND => compound,
            Atom::CALLABLE => atom | compound,
            _ => return None,
        }))
    }

    /// The type of a resolved term.
    pub fn of(heap: &Heap, term: Cell) -> Types {
        Types(match heap.view(term) {
            View::Float(_) => Types::FLOAT,
            View::Big => Types::BIG,
            View::Atom(Atom::NIL) => Types::NIL.0,
            View::String(_) => Types::STRING,
            _ => 1 << term.tag() as u16,
        })
    }

    /// The type of the constants or compounds with this key.
    pub fn of_key(key: Cell) -> Types {
        Types(
            1 << match key.tag() {
                Tag::Header if key == Functor::LIST.0 => Tag::List,
                Tag::Header => Tag::Structure,
                Tag::Atom if key == Cell::NIL => return Types::NIL,
                tag => tag,
            } as u16,
        )
    }

    pub const fn negated(self) -> Types {
        Types(!self.0 & 0b111_1011_1111)
    }

    pub fn meets(self, other: Types) -> bool {
        self.0 & other.0 != 0
    }
}

/// A module, name and arity, by its position in an engine's database.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PredicateId(pub u32);

/// A distance in instructions; a label's number until the code is assembled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump(pub i16);

impl Jump {
    /// Backtrack. In an `unknown` or `unbound` field: decide here, there is nowhere to go.
    pub const FAIL: Jump = Jump(0);
}
