//! Short sequences of operations on cells, which the lowering and the routines both use.

use super::assembler::{Condition::*, *};
use crate::machine::native_entry::Field;
use crate::term::Tag;

impl Assembler {
    /// Replaces a variable with what it is bound to, or else jumps. Uses `SPARE`.
    pub fn follow(&mut self, variable: Place, unbound: Label) {
        self.copy(SPARE, variable);
        self.compute(Function::And, SPARE, -8);
        self.copy(SPARE, cell(SPARE, Tag::Variable, 0));
        self.branch(SPARE, Equal, variable, unbound);
        self.copy(variable, SPARE);
    }

    /// Likewise, but jumps elsewhere on an attributed variable, bound or not.
    pub fn follow_plain(&mut self, variable: Register, unbound: Label, attributed: Label) {
        self.if_any(variable, Tag::Attributed as i32, attributed);
        self.copy(SPARE, cell(variable, Tag::Variable, 0));
        self.branch(SPARE, Equal, variable, unbound);
        self.copy(variable, SPARE);
    }

    /// Pushes a variable on the trail. Uses `RIGHT`, and leaves the new length in `SPARE`.
    pub fn trail(&mut self, variable: Register) {
        self.copy(SPARE, Field::TrailLength);
        self.copy(RIGHT, Field::Trail);
        self.copy(word(RIGHT, SPARE, 0), variable);
        self.offset(SPARE, SPARE, 1);
        self.copy(Field::TrailLength, SPARE);
    }

    /// Exchanges `LEFT` and `RIGHT`. Uses `SPARE`.
    pub fn swap_sides(&mut self) {
        self.copy(SPARE, LEFT);
        self.copy(LEFT, RIGHT);
        self.copy(RIGHT, SPARE);
    }

    /// Replaces a header with the atom that is its name.
    pub fn name_in_header(&mut self, header: Register) {
        self.compute(Function::And, header, -1 << 32);
        self.offset(header, header, Tag::Atom as i32);
    }

    /// Sets a register to the arity in a header, times eight.
    pub fn arity_in_bytes(&mut self, to: Register, header: Place) {
        self.copy(to, header);
        self.compute(Function::ShiftRight, to, 1);
        self.compute(Function::And, to, 0x7fff_fff8);
    }
}

pub fn save(code: &mut Assembler, registers: std::ops::Range<u8>) {
    registers.for_each(|index| code.copy(home(index), kept(index)));
}

pub fn restore(code: &mut Assembler, registers: std::ops::Range<u8>) {
    registers.for_each(|index| code.copy(kept(index), home(index)));
}
