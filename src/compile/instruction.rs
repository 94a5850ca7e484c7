//! The instruction set. Every instruction takes 16 bytes: an opcode, then its fields in order.
//!
//! `x[r]` is a register and `y[s]` a slot of the current frame. Arguments arrive in `x[0]`
//! upwards. Only moves and operands touch slots. An instruction may replace a register's content
//! with its resolved value, and reads all of its sources before it writes.

use super::{Cases, Jump, Operator, Orders, PredicateId, Types};
use crate::term::{Atom, Cell, Functor};
use std::fmt::{self, Debug, Formatter};

pub type Register = u8;
pub type Slot = u8;

/// How many registers clauses may use: a multiple of four, as choice points copy them in fours.
pub const REGISTERS: usize = 252;
/// Takes what nothing reads.
pub const SCRATCH: Register = 254;
/// Always holds `[]`.
pub const NIL_REGISTER: Register = 255;
/// A wider predicate gets its whole goal in `x[0]` instead.
pub const MAX_REGISTER_ARITY: usize = 200;
/// No clause's instructions build more cells than this between two safe points.
pub const HEAP_MARGIN: usize = 1 << 14;

#[derive(Clone, Debug, PartialEq)]
#[repr(u8)]
pub enum Instruction {
    /// On a list cell, unpacks it and goes on; otherwise jumps.
    SwitchList {
        on: Register,
        head: Register,
        tail: Register,
        unbound: Jump,
        nil: Jump,
        other: Jump,
    },
    /// Goes on when the [`key`](super::key) of `x[on]` is this one; otherwise jumps.
    SwitchKey {
        on: Register,
        unbound: Jump,
        other: Jump,
        key: Cell,
    },
    /// Jumps by the [`key`](super::key) of `x[on]`.
    Switch {
        on: Register,
        unbound: Jump,
        cases: Box<Cases>,
    },
    /// Goes on when the terms are identical; jumps when they cannot unify, or when unsure.
    Same {
        left: Register,
        right: Register,
        different: Jump,
        unknown: Jump,
    },

    /// Pushes a choice point that keeps the first `count` registers.
    Try {
        count: u8,
        alternative: Jump,
    },
    /// `Try` in a clause that has a frame.
    Branch {
        count: u8,
        alternative: Jump,
    },
    /// Gives the newest choice point its next alternative.
    Retry {
        alternative: Jump,
    },
    /// Pops the newest choice point: at its last alternative, or as a cut.
    Trust,
    /// `x[to]` = the newest choice point, or the one before it.
    Mark {
        to: Register,
        skip_own: bool,
    },
    /// Pops the choice points newer than `x[barrier]`.
    Cut {
        barrier: Register,
    },
    /// Disables just the choice point `x[choice]`.
    SoftCut {
        choice: Register,
    },
    Jump(Jump),
    Fail,

    /// Unifies `x[on]` with a list cell. A fresh part is written to its register; a value is read.
    GetListFreshFresh {
        on: Register,
        head: Register,
        tail: Register,
    },
    GetListValueFresh {
        on: Register,
        head: Register,
        tail: Register,
    },
    GetListFreshValue {
        on: Register,
        head: Register,
        tail: Register,
    },
    GetListValueValue {
        on: Register,
        head: Register,
        tail: Register,
    },
    GetListConstantFresh {
        on: Register,
        tail: Register,
        head: Cell,
    },
    /// Unifies `x[on]` with a structure. One `Operand` for each argument follows.
    GetStructure {
        on: Register,
        functor: Functor,
    },
    GetConstant {
        on: Register,
        constant: Cell,
    },
    Unify {
        left: Register,
        right: Register,
    },
    /// Copies arguments of the resolved compound `x[from]`, from its cell `first` on.
    Unpack {
        from: Register,
        first: u8,
        to: Batch<Register, 12>,
    },
    /// An argument of the structure before it; never dispatched.
    Operand {
        kind: OperandKind,
        index: u8,
        constant: Cell,
    },

    PutList {
        to: Register,
        head: Register,
        tail: Register,
    },
    /// One `Operand` for each argument follows.
    PutStructure {
        to: Register,
        functor: Functor,
    },
    PutConstant {
        to: Register,
        constant: Cell,
    },
    PutFloat {
        to: Register,
        value: f64,
    },
    /// A copy of a ground flat term.
    PutLiteral {
        to: Register,
        term: Box<Literal>,
    },
    /// A new variable.
    Fresh {
        to: Register,
    },
    /// A new variable, also kept in a slot.
    FreshSaved {
        to: Register,
        slot: Slot,
    },
    /// `x[to] = x[from]`, in order.
    Move(Batch<Transfer, 7>),
    /// `x[to] = y[from]`.
    Load(Batch<Transfer, 7>),
    /// `y[to] = x[from]`.
    Save(Batch<Transfer, 7>),

    /// Pushes a frame of `size` slots, and fills the first ones from registers.
    Allocate {
        size: u8,
        from: Batch<Register, 13>,
    },
    /// Loads, then calls. Each of the four calls is a safe point.
    Call {
        loads: Batch<Transfer, 5>,
        predicate: PredicateId,
    },
    /// Loads, pops the frame, then goes to the predicate.
    LastCall {
        loads: Batch<Transfer, 5>,
        predicate: PredicateId,
    },
    /// Moves, then goes to the predicate.
    Execute {
        moves: Batch<Transfer, 5>,
        predicate: PredicateId,
    },
    /// `Execute` of this same code.
    Loop {
        moves: Batch<Transfer, 4>,
        start: Jump,
        predicate: PredicateId,
    },
    /// Goes to the continuation: a safe point.
    Proceed,
    /// Pops the frame, then proceeds.
    Return,
    /// Runs the goals that bindings have woken, if any.
    Wake,

    /// Arithmetic evaluates its operands, whatever terms they are.
    Add {
        to: Register,
        left: Register,
        right: Register,
    },
    Subtract {
        to: Register,
        left: Register,
        right: Register,
    },
    Multiply {
        to: Register,
        left: Register,
        right: Register,
    },
    AddConstant {
        to: Register,
        left: Register,
        right: Cell,
    },
    Operate {
        to: Register,
        left: Register,
        right: Register,
        operator: Operator,
    },
    OperateConstant {
        to: Register,
        left: Register,
        operator: Operator,
        right: Cell,
    },
    /// The value of `x[from]`, or of a function of one argument on it.
    Evaluate {
        to: Register,
        from: Register,
        function: Option<Atom>,
    },

    /// Compares values. As a probe it takes `unknown` unless both are numbers already.
    Compare {
        left: Register,
        right: Register,
        accept: Orders,
        otherwise: Jump,
        unknown: Jump,
    },
    CompareConstant {
        left: Register,
        accept: Orders,
        otherwise: Jump,
        unknown: Jump,
        right: Cell,
    },
    /// Compares in the standard order of terms.
    Order {
        left: Register,
        right: Register,
        accept: Orders,
        otherwise: Jump,
    },
    Type {
        on: Register,
        accept: Types,
        otherwise: Jump,
        unbound: Jump,
    },
    /// Unifies without a choice point, keeping the bindings; a failure undoes them and jumps.
    Unifies {
        left: Register,
        right: Register,
        otherwise: Jump,
    },
    /// `Unifies` with a compound of new variables, but leaves the work to the instruction after it.
    Fits {
        on: Register,
        otherwise: Jump,
        functor: Functor,
    },
    /// `\=`.
    Differs {
        left: Register,
        right: Register,
        otherwise: Jump,
    },
    /// `arg/3` into a register.
    Argument {
        to: Register,
        index: Register,
        term: Register,
    },
    /// `functor/3` into registers.
    Principal {
        name: Register,
        arity: Register,
        term: Register,
    },
    /// A pure built-in, on any registers.
    Inline {
        arguments: Batch<Register, 4>,
        builtin: u16,
    },

    /// `call/N`: the closure is in `x[0]`, and this many extra arguments follow it.
    Meta {
        extra: u8,
        module: Atom,
    },
    /// Wraps each argument in the mask with the module, unless it has one.
    Qualify {
        arguments: u32,
        module: Atom,
    },

    /// Work that the machine does outside its inner loop.
    Service(Service),
}

const _: () = assert!(size_of::<Instruction>() == 16);

/// The entries of predicates that have no compiled clauses, and the machine's own continuations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Service {
    /// Finds or compiles the code of the predicate just called.
    Link,
    /// The safe point before the predicate just called.
    Enter,
    /// A built-in on the argument registers; then proceeds.
    Builtin { arity: u8, builtin: u16, module: Atom },
    /// Tries the stored clauses of a predicate.
    Table(PredicateId),
    /// The same for `clause/2`. The body follows the `arity` arguments.
    Inspect { arity: u8, predicate: PredicateId },
    /// Goes on with the newest walk over stored clauses.
    NextClause,
    /// Restores the registers of a clause that was interrupted to run a goal.
    Resume,
    /// Asks the tables for the answers of a predicate.
    Tabled(PredicateId),
    /// Backtracking has reached a choice point of the tables.
    Retry,
    /// A tabled predicate's clause has found an answer.
    Delimit,
    /// The query has an answer.
    Answer,
    /// The query has no more answers.
    Exhausted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    /// The value of `x[index]`.
    Value,
    /// A first occurrence, written to `x[index]`.
    Fresh,
    /// The value of `y[index]`.
    Saved,
    Constant,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Transfer {
    pub to: u8,
    pub from: u8,
}

impl Debug for Transfer {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} <- {}", self.to, self.from)
    }
}

/// A ground term in flat form.
#[derive(Clone, PartialEq)]
pub struct Literal(pub Vec<Cell>);

impl Debug for Literal {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} cells", self.0.len())
    }
}

/// Up to `LIMIT` items held inside an instruction.
#[derive(Clone, Copy, PartialEq)]
pub struct Batch<Item, const LIMIT: usize> {
    count: u8,
    items: [Item; LIMIT],
}

impl<Item: Copy + Default, const LIMIT: usize> Batch<Item, LIMIT> {
    /// `None` when they do not fit.
    pub fn of(items: &[Item]) -> Option<Self> {
        let mut batch = Self::default();
        items.iter().all(|&item| batch.push(item)).then_some(batch)
    }

    pub fn push(&mut self, item: Item) -> bool {
        let Some(free) = self.items.get_mut(self.count as usize) else { return false };
        *free = item;
        self.count += 1;
        true
    }

    pub fn items(&self) -> &[Item] {
        &self.items[..self.count as usize]
    }

    /// A loop of fixed length, so that it unrolls and each exit is predicted on its own.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize, Item)) {
        let count = self.count as usize;
        for index in 0..LIMIT {
            if index >= count {
                break;
            }
            visit(index, self.items[index]);
        }
    }
}

impl<Item: Copy + Default, const LIMIT: usize> Default for Batch<Item, LIMIT> {
    fn default() -> Self {
        Batch { count: 0, items: [Item::default(); LIMIT] }
    }
}

impl<Item: Debug, const LIMIT: usize> Debug for Batch<Item, LIMIT> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        self.items[..self.count as usize].fmt(formatter)
    }
}
