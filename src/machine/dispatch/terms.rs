//! Matching and building compounds in the inner loop, with a loop each for reading and writing.

use super::raw::{Exit, Flow, Raw, slow_unless};
use crate::compile::{Instruction, OperandKind, Register};
use crate::machine::native_entry::MAX_LOOKS;
use crate::term::{Cell, Functor, Tag};

impl<const CHECKED: bool> Raw<'_, CHECKED> {
    #[inline(always)]
    pub(super) fn get_list(&mut self, on: Register, head: Part, tail: Part) -> Flow {
        let parts = [head, tail];
        let values = match self.bound(self.x(on)) {
            Ok(term) if term.is(Tag::List) => {
                // Here and below, not `array::map`, which a build for size leaves as a call.
                let found = [self.part(term, Tag::List, 0), self.part(term, Tag::List, 1)];
                for index in 0..2 {
                    match parts[index] {
                        Part::Value(register) => self.unify(found[index], self.x(register))?,
                        Part::Constant(constant) => self.unify_constant(found[index], constant)?,
                        Part::Fresh(_) => {}
                    }
                }
                found
            }
            Ok(_) => return Err(Exit::Fail),
            Err(variable) => {
                let value = |part, index: u64| match part {
                    Part::Value(register) => self.x(register),
                    Part::Constant(constant) => constant,
                    Part::Fresh(_) => Cell::at_byte_offset(Tag::Variable, self.top + 8 * index),
                };
                let values = [value(head, 0), value(tail, 1)];
                let list = self.pair(Tag::List, values[0], values[1]);
                self.bind_term(variable, list)?;
                values
            }
        };
        for index in 0..2 {
            if let Part::Fresh(register) = parts[index] {
                self.set_x(register, values[index]);
            }
        }
        Ok(())
    }

    /// Steps to the next operand of a structure.
    #[inline(always)]
    fn operand<'code>(&mut self) -> (OperandKind, u8, &'code Cell) {
        self.next = self.next.wrapping_add(1);
        let Instruction::Operand { kind, index, constant } = self.instruction() else {
            debug_assert!(false, "a structure is followed by its operands");
            // SAFETY: the compiler emits one operand for each argument.
            unsafe { std::hint::unreachable_unchecked() }
        };
        (*kind, *index, constant)
    }

    #[inline(always)]
    pub(super) fn build(&mut self, functor: Functor) -> Cell {
        let mut term = self.here(Tag::List);
        if functor != Functor::LIST {
            term = self.here(Tag::Structure);
            self.push(functor.0);
        }
        for _ in 0..functor.arity() {
            let (kind, index, constant) = self.operand();
            let argument = if kind == OperandKind::Value {
                self.x(index)
            } else if kind == OperandKind::Fresh {
                self.set_x(index, self.here(Tag::Variable));
                self.here(Tag::Variable)
            } else if kind == OperandKind::Saved {
                self.y(index)
            } else {
                *constant
            };
            self.push(argument);
        }
        term
    }

    #[inline(always)]
    pub(super) fn get_structure(&mut self, on: Register, functor: Functor) -> Flow {
        let mut offset = match self.bound(self.x(on)) {
            Ok(term) if term.is(Tag::Structure) && self.target(term) == functor.0 => {
                term.byte_offset() + 8
            }
            Ok(term) if term.is(Tag::List) && functor == Functor::LIST => term.byte_offset(),
            Ok(_) => return Err(Exit::Fail),
            Err(variable) => {
                let term = self.build(functor);
                return self.bind_term(variable, term);
            }
        };
        for _ in 0..functor.arity() {
            let (kind, index, constant) = self.operand();
            let argument = self.load(offset);
            if kind == OperandKind::Fresh {
                self.set_x(index, argument);
            } else if kind == OperandKind::Constant {
                self.unify_constant(argument, *constant)?;
            } else {
                let value = if kind == OperandKind::Value { self.x(index) } else { self.y(index) };
                self.unify(argument, value)?;
            }
            offset += 8;
        }
        Ok(())
    }

    /// What a short look tells of resolved terms, whatever is bound later: that they are identical,
    /// or that they do not unify. It compares their arguments, and then those of the last pair of
    /// compounds among them, which for lists goes along the spine.
    #[inline(always)]
    pub(super) fn identical(&self, left: Cell, right: Cell) -> Option<bool> {
        if left == right || !self.alike(left, right) {
            return Some(left == right);
        }
        let mut inner = (left, right);
        let mut complete = true;
        for _ in 0..MAX_LOOKS {
            let (left, right) = std::mem::replace(&mut inner, (Cell::NIL, Cell::NIL));
            let cells = match (left.tag(), right.tag()) {
                (Tag::List, Tag::List) => 0..2,
                (Tag::Structure, Tag::Structure) => {
                    1..1 + Functor(self.target(left)).arity() as u64
                }
                _ => return (complete && left == right).then_some(true),
            };
            for index in cells {
                let part = |term: Cell| self.resolve(self.load(term.byte_offset() + 8 * index));
                let left = part(left);
                let right = part(right);
                if left == right {
                    continue;
                } else if !self.alike(left, right) {
                    return Some(false);
                }
                complete &= inner.0 == Cell::NIL;
                inner = (left, right);
            }
        }
        None
    }

    /// Whether two registers unify, when that takes at most one plain binding to tell.
    #[inline(always)]
    pub(super) fn unifies(
        &mut self,
        left: Register,
        right: Register,
        binds: bool,
    ) -> Result<bool, Exit> {
        let left = self.resolve(self.x(left));
        let right = self.resolve(self.x(right));
        if let Some(identical) = self.identical(left, right) {
            return Ok(identical);
        }
        let (variable, value) = if left.is_variable() { (left, right) } else { (right, left) };
        let is_plain = variable.is(Tag::Variable) && !value.is_variable();
        slow_unless(is_plain && !CHECKED)?;
        if binds {
            self.bind(variable, value);
        }
        Ok(true)
    }
}

/// The head or the tail in a list instruction.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Fresh(Register),
    Value(Register),
    Constant(Cell),
}
