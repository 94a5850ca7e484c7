//! What is known before an instruction on every native path to it, which spares later tests.
//!
//! Nothing is known where the machine can come in, so no knowledge outlives a call.

use crate::compile::{NIL_REGISTER, Register};
use crate::term::{Cell, Functor, Tag};
use std::ops::BitOr;

/// The kinds of cell that a register may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    /// A variable cell, which may be unbound or lead to any term.
    pub const VARIABLE: Kinds = Kinds(1);
    pub const SMALL: Kinds = Kinds(2);
    pub const ATOM: Kinds = Kinds(4);
    pub const LIST: Kinds = Kinds(8);
    pub const STRUCTURE: Kinds = Kinds(16);
    pub const FLOAT: Kinds = Kinds(32);
    pub const CONSTANT: Kinds = Kinds(Kinds::SMALL.0 | Kinds::ATOM.0);
    pub const NUMBER: Kinds = Kinds(Kinds::SMALL.0 | Kinds::FLOAT.0);
    pub const BOUND: Kinds = Kinds(!Kinds::VARIABLE.0);
    pub const ANY: Kinds = Kinds(u8::MAX);

    /// Of the terms that have this key.
    pub fn of_key(key: Cell) -> Kinds {
        match key.tag() {
            Tag::Integer => Kinds::SMALL,
            Tag::Atom => Kinds::ATOM,
            _ if key == Functor::LIST.0 => Kinds::LIST,
            _ if key.mentioned_atom().is_some() => Kinds::STRUCTURE,
            _ => Kinds::BOUND,
        }
    }

    pub fn is(self, wider: Kinds) -> bool {
        self.0 & !wider.0 == 0
    }

    pub fn may_be(self, other: Kinds) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Kinds {
    type Output = Kinds;

    fn bitor(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }
}

#[derive(Clone, Copy)]
pub struct Knowledge {
    /// Of the higher registers, nothing is known.
    kinds: [Kinds; 32],
    /// The position of the newest choice point's alternative, if this code has just set it.
    pub alternative: Option<usize>,
}

impl Knowledge {
    pub const NONE: Knowledge = Knowledge { kinds: [Kinds::ANY; _], alternative: None };

    pub fn of(&self, register: Register) -> Kinds {
        let otherwise = if register == NIL_REGISTER { Kinds::ATOM } else { Kinds::ANY };
        self.kinds.get(usize::from(register)).copied().unwrap_or(otherwise)
    }

    pub fn set(&mut self, register: Register, kinds: Kinds) {
        if let Some(known) = self.kinds.get_mut(usize::from(register)) {
            *known = kinds;
        }
    }

    /// A test has shown the register to be of these kinds.
    pub fn narrow(&mut self, register: Register, kinds: Kinds) {
        self.set(register, Kinds(self.of(register).0 & kinds.0));
    }

    /// Keeps what also holds on another path.
    pub fn meet(&mut self, other: &Knowledge) {
        self.kinds.iter_mut().zip(other.kinds).for_each(|(own, other)| *own = *own | other);
        self.alternative = self.alternative.filter(|_| self.alternative == other.alternative);
    }
}
