//! Arithmetic in the inner loop: small integers first, then floats and integers of two words, and else the general case.

use super::raw::{Exit, Flow, Raw, slow_unless};
use crate::compile::{Jump, Operator, Orders, Register};
use crate::machine::numbers::{both_small, on_floats, on_integers, wide_value};
use crate::term::{Cell, Tag};

impl<const CHECKED: bool> Raw<'_, CHECKED> {
    #[inline(always)]
    pub(super) fn operate(
        &mut self,
        operator: Operator,
        to: Register,
        mut left: Cell,
        mut right: Cell,
    ) -> Flow {
        if !both_small(left, right) {
            left = self.resolve(left);
            right = self.resolve(right);
            if !both_small(left, right) {
                let floats = self.float(left).zip(self.float(right));
                let value = floats.and_then(|(left, right)| on_floats(operator, left, right));
                let Some(value) = value else {
                    return self.operate_wide(operator, to, left, right);
                };
                let float = self.new_float(value);
                self.set_x(to, float);
                return Ok(());
            }
        }
        let value = match on_integers(operator, left, right) {
            Some(value) => value,
            None if operator == Operator::Divide => self.divide(left, right).ok_or(Exit::Slow)?,
            None => return self.operate_wide(operator, to, left, right),
        };
        self.set_x(to, value);
        Ok(())
    }

    #[inline(always)]
    fn operate_wide(&mut self, operator: Operator, to: Register, left: Cell, right: Cell) -> Flow {
        std::hint::cold_path();
        // Below its limit the heap has room to spare, and so does not move.
        slow_unless(self.top + 24 < self.machine.execution.heap_limit)?;
        self.publish();
        let value = wide_value(&mut self.machine.heap, operator, left, right).ok_or(Exit::Slow)?;
        self.top = self.machine.heap_top();
        self.set_x(to, value);
        Ok(())
    }

    /// `/` on small integers, which outside ISO mode gives an integer when it can.
    #[inline(always)]
    fn divide(&mut self, left: Cell, right: Cell) -> Option<Cell> {
        if on_integers(Operator::Rem, left, right)? == Cell::small(0) && !self.machine.flags.iso {
            return on_integers(Operator::IntegerDivide, left, right);
        }
        let quotient = self.float(left)? / self.float(right)?;
        Some(self.new_float(quotient))
    }

    #[inline(always)]
    pub(super) fn compare(
        &mut self,
        mut left: Cell,
        mut right: Cell,
        accept: Orders,
        otherwise: &Jump,
        unknown: &Jump,
    ) -> Flow {
        if !both_small(left, right) {
            left = self.resolve(left);
            right = self.resolve(right);
            if !both_small(left, right) {
                let floats = self.float(left).zip(self.float(right));
                return match floats.and_then(|(left, right)| left.partial_cmp(&right)) {
                    Some(order) => self.test(accept.accepts(Some(order)), otherwise),
                    None if *unknown == Jump::FAIL => Err(Exit::Slow),
                    None => self.go(unknown),
                };
            }
        }
        self.test(accepts_cells(accept, left, right), otherwise)
    }
}

/// Lets the optimiser drop the test of a constant's tag.
#[inline(always)]
pub(super) fn small(constant: Cell) -> Cell {
    // SAFETY: the compiler puts only small integers in arithmetic instructions.
    unsafe { std::hint::assert_unchecked(constant.is(Tag::Integer)) };
    constant
}

/// Compares tagged small integers.
#[inline(always)]
pub(super) fn accepts_cells(accept: Orders, left: Cell, right: Cell) -> bool {
    let left = left.bits() as i64;
    let right = right.bits() as i64;
    let outcome = if left < right { 1 } else { 2 << u8::from(left > right) };
    accept.0 & outcome != 0
}
