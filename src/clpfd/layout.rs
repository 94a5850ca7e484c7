//! The two kinds of term in which the solver keeps its state on the heap.
//!
//! A constrained variable has a record:
//!
//! ```text
//! '$domain'(Term, Min, Max, Holes, Base, Differences,
//!           OnValue, OnBounds, OnAny, OnRise, OnFall, NextFixed)
//! ```
//!
//! The record is the variable's attribute, and propagators point straight at it. `Min` and `Max`
//! are members of the domain, or `inf` and `sup`. `Holes` tells which values between them are:
//!
//! | `Holes` | The members |
//! |---|---|
//! | `[]` | all |
//! | [`RANGE`] | all, and the bounds are small integers that are not vastly far apart |
//! | an integer | those whose bit is set; bit 0 stands for `Base` |
//! | `\/(Word, ...)` | likewise, with [`WORD_BITS`] values to a word |
//! | `[Tree]` | those in none of its `gaps` |
//!
//! Among several words, bits outside the bounds mean nothing, so moving a bound leaves them alone.
//! A vast or infinite domain has no bits, and counts in `Base` how often its changes have woken others.
//!
//! A propagator is the part of a constraint that narrows domains:
//!
//! ```text
//! '$constraint'(State, Kind, Origin, Goal, Data, Argument...)
//! ```
//!
//! `Origin` is where the tracer saw it posted, and `Goal` how a global constraint was written.

use crate::term::{Atom, Cell, Functor, Tag};

pub const TERM: usize = 1;
pub const MIN: usize = 2;
pub const MAX: usize = 3;
pub const HOLES: usize = 4;
pub const BASE: usize = 5;

/// The constraints `This #\= Other + Offset`, which are too common to be propagators.
pub const DIFFERENCES: usize = 6;

/// In place of the differences, once the variable has been unified with another that took them over.
pub const HANDED_OVER: Cell = Cell::TRUE;

/// Links the variables whose new values have yet to be passed on. It is changed without a trail.
pub const NEXT_FIXED: usize = 12;
pub const FIELDS: usize = 12;

/// The holes of a domain whose bounds are quickest to move.
pub const RANGE: Cell = Cell::TRUE;

/// How many bits a cell holds as an integer that is not negative.
pub const WORD_BITS: i64 = 60;

/// What a propagator waits for. Each is the field of the record that lists those who do.
#[derive(Clone, Copy)]
pub enum Event {
    Value = 7,
    Bounds = 8,
    Any = 9,
    /// The least value has risen. Only a precedence waits for this or the next.
    Rise = 10,
    Fall = 11,
}

/// The address of a record whose header has been checked, good until the running built-in returns.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(pub usize);

impl Variable {
    pub fn record(self) -> Cell {
        Cell::pointer(Tag::Structure, self.0)
    }
}

/// The lowest `count` bits.
#[inline(always)]
pub fn low_bits(count: i64) -> u64 {
    (1 << count.clamp(0, WORD_BITS)) - 1
}

/// The contents of a cell that the solver itself filled with an integer.
#[inline(always)]
pub fn number(cell: Cell) -> i64 {
    cell.assume_small()
}

pub const RECORD: Functor = Functor::new(Atom::DOMAIN, FIELDS);

pub const STATE: usize = 1;
pub const KIND: usize = 2;
pub const ORIGIN: usize = 3;
pub const GOAL: usize = 4;
pub const DATA: usize = 5;
pub const ARGUMENTS: usize = 6;

pub const IDLE: Cell = Cell::small(-1);
pub const RETIRED: Cell = Cell::small(-2);

/// Added to the kind once the propagator's arithmetic is sure to fit machine words.
pub const IN_WORDS: i64 = 32;

/// Added to the kind of a propagator that runs only when no cheap one is waiting.
pub const COSTLY: i64 = 64;

/// The kinds from `Element` on are costly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Equal,
    AtMost,
    Unequal,
    IsValue,
    IsMember,
    Function,
    Order,
    Precedence,
    AllDifferent,
    Element,
    Tuples,
    AllDistinct,
    Cardinality,
    Circuit,
    Cumulative,
}

pub const KINDS: [Kind; 15] = {
    use Kind::*;
    [
        Equal,
        AtMost,
        Unequal,
        IsValue,
        IsMember,
        Function,
        Order,
        Precedence,
        AllDifferent,
        Element,
        Tuples,
        AllDistinct,
        Cardinality,
        Circuit,
        Cumulative,
    ]
};

/// How a propagator stands after it has run.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// The constraint holds whatever values its variables take.
    Entailed,
    /// Running again now would change nothing.
    Settled,
    /// It runs again if it has changed something.
    Open,
}

/// The address of a propagator whose header has been checked, good until the running built-in returns.
#[derive(Clone, Copy)]
pub struct Propagator(pub usize);
