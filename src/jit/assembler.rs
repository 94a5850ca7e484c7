//! The portable assembler: operations on 64-bit words that each back end can encode directly.
//!
//! No operation leaves flags for the next, and all comparisons are signed. A back end keeps
//! scratch registers of its own, so any place may stand wherever a place is asked for; only a
//! branch needs one side that is not a constant.

use super::processor::KEPT_REGISTERS;
use crate::machine::native_entry::{Field, Helper};
use crate::term::{Cell, Tag};

/// A processor register, by its position in the back end's table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Register(pub u8);

/// Points at the machine's `x[0]`, so that the fields on both sides are near.
pub const MACHINE: Register = Register(0);
/// The address of the heap, and its top in bytes.
pub const HEAP: Register = Register(1);
pub const TOP: Register = Register(2);
/// The address of the stack, and the index of the current frame's end.
pub const STACK: Register = Register(3);
pub const FRAME: Register = Register(4);
pub const FUEL: Register = Register(5);
/// These three hold nothing from one instruction of bytecode to the next.
pub const LEFT: Register = Register(6);
pub const RIGHT: Register = Register(7);
pub const SPARE: Register = Register(8);

/// The processor register that holds `x[index]`, for an index below `KEPT_REGISTERS`.
pub const fn kept(index: u8) -> Register {
    Register(9 + index)
}

/// Float registers are numbered from 0, and hold nothing from one instruction to the next.
pub const FLOAT_REGISTERS: u8 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Register(Register),
    Constant(i64),
    Memory(Memory),
}

/// The word at `base + index + offset`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Memory {
    pub base: Register,
    pub index: Index,
    pub offset: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Index {
    None,
    Bytes(Register),
    Words(Register),
}

impl From<Register> for Place {
    fn from(register: Register) -> Place {
        Place::Register(register)
    }
}

impl From<i64> for Place {
    fn from(value: i64) -> Place {
        Place::Constant(value)
    }
}

impl From<Cell> for Place {
    fn from(cell: Cell) -> Place {
        Place::Constant(cell.bits() as i64)
    }
}

impl From<Field> for Place {
    fn from(field: Field) -> Place {
        at(MACHINE, field as i32 - Field::Registers as i32)
    }
}

pub fn at(base: Register, offset: i32) -> Place {
    Place::Memory(Memory { base, index: Index::None, offset })
}

/// Word number `index + offset` of an array.
pub fn word(base: Register, index: Register, offset: i32) -> Place {
    Place::Memory(Memory { base, index: Index::Words(index), offset: 8 * offset })
}

/// Cell number `index` of a term that has this tag. A bare offset counts as a variable.
pub fn cell(term: Register, tag: Tag, index: usize) -> Place {
    let offset = 8 * index as i32 - tag as i32;
    Place::Memory(Memory { base: HEAP, index: Index::Bytes(term), offset })
}

/// A field of the frame or choice point that ends at this index.
pub fn field(end: Register, field: usize) -> Place {
    word(STACK, end, -(field as i32))
}

/// Where the machine has `x[index]`.
pub fn home(index: u8) -> Place {
    at(MACHINE, 8 * i32::from(index))
}

/// Where native code has `x[index]`.
pub fn x(index: u8) -> Place {
    if index < KEPT_REGISTERS { kept(index).into() } else { home(index) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(pub usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    /// By a constant or by `RIGHT`, of 0 to 63. Shifting right keeps the sign.
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FloatFunction {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of the left register alone.
    SquareRoot,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Label(Label),
    /// Pads to where the target of a jump is fetched fastest.
    Align,
    Copy {
        to: Place,
        from: Place,
    },
    /// `to = from + offset`.
    Offset {
        to: Register,
        from: Register,
        offset: i32,
    },
    /// `to = function(to, with)`. Adding, subtracting and multiplying can jump on overflow.
    Compute {
        function: Function,
        to: Register,
        with: Place,
        overflow: Option<Label>,
    },
    /// Divides `LEFT` by a positive `RIGHT`: the quotient is `LEFT`, and the remainder `SPARE`.
    Divide,
    /// Takes one from the register, and jumps if that makes it negative.
    CountDown(Register, Label),
    Branch(Place, Condition, Place, Label),
    /// Jumps if `(on - minus) & mask` is zero, or else if it is not. The mask is one run of bits.
    Test {
        on: Place,
        minus: i32,
        mask: i32,
        if_zero: bool,
        to: Label,
    },
    Jump(Label),
    JumpTo(Place),
    /// Calls a routine, which may itself call only Rust.
    Call(usize),
    Return,
    /// `LEFT = helper(LEFT, RIGHT, SPARE)`. Only the registers from `MACHINE` to `FUEL` survive.
    CallRust(Helper),
    /// Begins a function that Rust calls, with its arguments in `MACHINE` and `LEFT`; and ends it.
    Enter,
    Leave,

    /// Sets a float register to these bits, or to this integer's value.
    FloatFromBits(u8, Place),
    FloatFromInteger(u8, Register),
    /// `to = function(left, right)`, where `to` is not `right` unless it is `left` too.
    FloatCompute {
        function: FloatFunction,
        to: u8,
        left: u8,
        right: u8,
    },
    FloatToBits(Register, u8),
    /// Compares float register 0 with 1. NaN takes the second label.
    FloatBranch(Condition, Label, Label),
}

#[derive(Default)]
pub struct Assembler {
    pub operations: Vec<Operation>,
    pub labels: usize,
}

impl Assembler {
    pub fn emit(&mut self, operation: Operation) {
        self.operations.push(operation);
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub fn labels<const COUNT: usize>(&mut self) -> [Label; COUNT] {
        std::array::from_fn(|_| self.label())
    }

    pub fn place(&mut self, label: Label) {
        if matches!(self.operations.last(), Some(&Operation::Jump(to)) if to == label) {
            self.operations.pop();
        }
        self.emit(Operation::Label(label));
    }

    /// A new label, placed here.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    pub fn copy(&mut self, to: impl Into<Place>, from: impl Into<Place>) {
        let to = to.into();
        let from = from.into();
        if to != from {
            self.emit(Operation::Copy { to, from });
        }
    }

    /// The register that the place is, or else `spare` with its content.
    pub fn fetch(&mut self, place: Place, spare: Register) -> Register {
        let register = if let Place::Register(own) = place { own } else { spare };
        self.copy(register, place);
        register
    }

    pub fn offset(&mut self, to: Register, from: Register, offset: i32) {
        self.emit(Operation::Offset { to, from, offset });
    }

    pub fn compute(&mut self, function: Function, to: Register, with: impl Into<Place>) {
        self.emit(Operation::Compute { function, to, with: with.into(), overflow: None });
    }

    pub fn checked(&mut self, function: Function, to: Register, with: Place, overflow: Label) {
        self.emit(Operation::Compute { function, to, with, overflow: Some(overflow) });
    }

    pub fn branch(
        &mut self,
        left: impl Into<Place>,
        test: Condition,
        right: impl Into<Place>,
        to: Label,
    ) {
        self.emit(Operation::Branch(left.into(), test, right.into(), to));
    }

    /// Jumps if any of the bits is set.
    pub fn if_any(&mut self, on: impl Into<Place>, mask: i32, to: Label) {
        self.emit(Operation::Test { on: on.into(), minus: 0, mask, if_zero: false, to });
    }

    pub fn if_none(&mut self, on: impl Into<Place>, mask: i32, to: Label) {
        self.emit(Operation::Test { on: on.into(), minus: 0, mask, if_zero: true, to });
    }

    pub fn if_tag(&mut self, on: impl Into<Place>, tag: Tag, to: Label) {
        self.emit(Operation::Test { on: on.into(), minus: tag as i32, mask: 7, if_zero: true, to });
    }

    pub fn unless_tag(&mut self, on: impl Into<Place>, tag: Tag, to: Label) {
        self.emit(Operation::Test {
            on: on.into(),
            minus: tag as i32,
            mask: 7,
            if_zero: false,
            to,
        });
    }

    /// Jumps on an atom or a small integer, which unifies with no other bound cell.
    pub fn if_constant(&mut self, on: impl Into<Place>, to: Label) {
        self.emit(Operation::Test { on: on.into(), minus: 1, mask: 6, if_zero: true, to });
    }

    pub fn unless_constant(&mut self, on: impl Into<Place>, to: Label) {
        self.emit(Operation::Test { on: on.into(), minus: 1, mask: 6, if_zero: false, to });
    }

    pub fn jump(&mut self, to: Label) {
        self.emit(Operation::Jump(to));
    }
}

/// The bits that are clear in the tag of a variable, plain or attributed.
pub const NONVAR_BITS: i32 = 3;
