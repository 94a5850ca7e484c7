//! Arithmetic on small integers and on floats, in the cases that `machine/numbers.rs` has.
//!
//! A small integer `n` is the word `8n + 1`, so overflow of the word is overflow of the cell. A
//! result is made in a spare register, and written only once nothing can go wrong.

use super::{Kinds, Lane, Lowering, Value, constant};
use crate::compile::{self, Instruction, Jump, Operator, Orders};
use crate::jit::assembler::{Condition::*, *};
use crate::machine::native_entry::Field;
use crate::term::{Atom, Cell, Tag};

/// A register, or else a small integer.
pub type Operand = Result<compile::Register, Cell>;

/// Of the tags of a small integer and of a box, only the first has this bit.
const SMALL_BIT: i32 = 1;

/// Whether native code has this function of one argument.
pub fn knows(function: Option<Atom>) -> bool {
    matches!(function, None | Some(Atom::MINUS | Atom::ABS | Atom::FLOAT | Atom::SQRT))
}

/// The operator, the register of the result and the two operands, of a binary operation.
pub fn operation(
    instruction: &Instruction,
) -> Option<(Operator, compile::Register, compile::Register, Operand)> {
    use Instruction as Do;
    Some(match *instruction {
        Do::Add { to, left, right } => (Operator::Add, to, left, Ok(right)),
        Do::Subtract { to, left, right } => (Operator::Subtract, to, left, Ok(right)),
        Do::Multiply { to, left, right } => (Operator::Multiply, to, left, Ok(right)),
        Do::AddConstant { to, left, right } => (Operator::Add, to, left, Err(right)),
        Do::Operate { to, left, right, operator } => (operator, to, left, Ok(right)),
        Do::OperateConstant { to, left, operator, right } => (operator, to, left, Err(right)),
        _ => return None,
    })
}

pub fn on_floats(operator: Operator) -> Option<FloatFunction> {
    match operator {
        Operator::Add => Some(FloatFunction::Add),
        Operator::Subtract => Some(FloatFunction::Subtract),
        Operator::Multiply => Some(FloatFunction::Multiply),
        Operator::Divide => Some(FloatFunction::Divide),
        _ => None,
    }
}

/// When a comparison of ordered values is not accepted; or else whether it always is.
fn refusal(accept: Orders) -> Result<Condition, bool> {
    let refused = usize::from(accept.negated().0 & Orders::ORDERED.0);
    [Err(true), Ok(Less), Ok(Equal), Ok(AtMost), Ok(Greater), Ok(Unequal), Ok(AtLeast), Err(false)]
        [refused]
}

impl Lowering<'_> {
    fn operand(&self, operand: Operand) -> Value {
        operand.map_or_else(constant, |register| self.value(register))
    }

    /// Resolves a register to a small integer, or else jumps.
    pub(super) fn small(&mut self, register: compile::Register, unbound: Label, other: Label) {
        if !self.known.of(register).is(Kinds::SMALL) {
            self.expect_tag(register, Tag::Integer, unbound, other);
            self.known.set(register, Kinds::SMALL);
        }
    }

    /// Resolves a register to a small integer or a float, or else jumps.
    fn number(&mut self, register: compile::Register, other: Label) {
        if self.known.of(register).is(Kinds::NUMBER) {
            return;
        }
        let again = self.here();
        let done = self.label();
        let no_box = self.aside(|code| {
            code.if_tag(x(register), Tag::Integer, done);
            code.if_any(x(register), NONVAR_BITS, other);
            code.follow(x(register), other);
            code.jump(again);
        });
        self.unless_tag(x(register), Tag::Boxed, no_box);
        let term = self.fetch(x(register), SPARE);
        self.branch(cell(term, Tag::Boxed, 0), Unequal, Cell::FLOAT_HEADER, other);
        self.place(done);
        self.known.set(register, Kinds::NUMBER);
    }

    /// In the first lane, resolves the operands to small integers, or changes lane if one is not.
    /// `None` if it never goes on.
    fn integers(&mut self, operands: &[Operand], unbound: Label) -> Option<()> {
        for &register in operands.iter().flatten() {
            if !self.known.of(register).may_be(Kinds::SMALL | Kinds::VARIABLE) {
                return self.change_lane();
            } else if !self.known.of(register).is(Kinds::SMALL) {
                let other = self.label_at(Lane::Numbers, self.position);
                self.small(register, unbound, other);
            }
        }
        Some(())
    }

    fn change_lane(&mut self) -> Option<()> {
        let label = self.label_at(Lane::Numbers, self.position);
        self.jump(label);
        None
    }

    /// In the second lane, resolves the operands and loads the float registers. If all are small
    /// integers it goes to `integers`, which may come back to the label that is returned.
    fn floats(&mut self, operands: &[Operand], integers: Label, other: Label) -> Label {
        operands.iter().flatten().for_each(|&register| self.number(register, other));
        let values: Vec<Value> = operands.iter().map(|&operand| self.operand(operand)).collect();
        let convert = self.label();
        if values.iter().all(|value| value.1.may_be(Kinds::SMALL)) {
            let unsure = values.iter().filter(|value| !value.1.is(Kinds::SMALL));
            self.copy(LEFT, i64::from(SMALL_BIT));
            unsure.for_each(|value| self.compute(Function::And, LEFT, value.0));
            self.if_any(LEFT, SMALL_BIT, integers);
        }
        self.place(convert);
        for (to, &(place, kinds)) in (0..).zip(&values) {
            let term = self.fetch(place, LEFT);
            let done = self.label();
            if kinds.may_be(Kinds::SMALL) {
                let small = self.aside(|code| {
                    // A float holds the integer exactly if it lies within 2^53 either way.
                    code.copy(LEFT, term);
                    code.branch(LEFT, AtLeast, Cell::small(1 << 53), other);
                    code.branch(LEFT, AtMost, Cell::small(-1 << 53), other);
                    code.compute(Function::ShiftRight, LEFT, 3);
                    code.emit(Operation::FloatFromInteger(to, LEFT));
                    code.jump(done);
                });
                self.if_any(term, SMALL_BIT, small);
            }
            self.emit(Operation::FloatFromBits(to, cell(term, Tag::Boxed, 1)));
            self.place(done);
        }
        convert
    }

    /// Boxes the float whose bits are in `LEFT`, if it is finite.
    fn set_float(&mut self, to: compile::Register) {
        let slow = self.slow();
        self.unless_finite(slow);
        self.put_float(to, LEFT.into());
    }

    /// Tests the float whose bits are in `LEFT`. Uses `RIGHT`.
    pub(super) fn unless_finite(&mut self, to: Label) {
        self.copy(RIGHT, LEFT);
        self.compute(Function::ShiftRight, RIGHT, 52);
        self.emit(Operation::Test { on: RIGHT.into(), minus: -1, mask: 0x7ff, if_zero: true, to });
    }

    /// Sets a register to the integer in `value`, which is known to fit.
    pub(super) fn set_small(&mut self, to: compile::Register, value: Register) {
        self.compute(Function::ShiftLeft, value, 3);
        self.set_offset(to, value, Tag::Integer as i32, Kinds::SMALL);
    }

    /// Sets a register to the value of a small integer, and returns where that is.
    fn untagged(&mut self, to: Register, place: Place) -> Place {
        if let Place::Constant(bits) = place {
            return Place::Constant(bits >> 3);
        }
        self.copy(to, place);
        self.compute(Function::ShiftRight, to, 3);
        to.into()
    }

    pub(super) fn operate(
        &mut self,
        operator: Operator,
        to: compile::Register,
        left: compile::Register,
        right: Operand,
    ) -> Option<()> {
        let slow = self.slow();
        let operands = [Ok(left), right];
        let Some(function) = on_floats(operator) else {
            operands.into_iter().flatten().for_each(|register| self.small(register, slow, slow));
            self.on_integers(operator, to, x(left), self.operand(right).0, slow);
            return Some(());
        };
        if self.lane == Lane::Integers {
            if operator == Operator::Divide {
                return self.change_lane();
            }
            self.integers(&operands, slow)?;
            self.on_integers(operator, to, x(left), self.operand(right).0, slow);
            return Some(());
        }
        let [integers, done] = self.labels();
        let inexact = self.floats(&operands, integers, slow);
        let is_float = operands.iter().any(|&operand| self.operand(operand).1.is(Kinds::FLOAT));
        self.aside(|code| {
            code.place(integers);
            code.on_integers(operator, to, x(left), code.operand(right).0, inexact);
            code.jump(done);
        });
        self.emit(Operation::FloatCompute { function, to: 0, left: 0, right: 1 });
        self.emit(Operation::FloatToBits(LEFT, 0));
        self.set_float(to);
        self.place(done);
        self.known.set(to, if is_float { Kinds::FLOAT } else { Kinds::NUMBER });
        Some(())
    }

    /// `/` jumps to `inexact` if its result is a float.
    fn on_integers(
        &mut self,
        operator: Operator,
        to: compile::Register,
        left: Place,
        right: Place,
        inexact: Label,
    ) {
        let slow = self.slow();
        let tag = Tag::Integer as i32;
        let without_tag = |code: &mut Self, place: Place| {
            let from = code.fetch(place, LEFT);
            code.offset(LEFT, from, -tag);
        };
        // What is still to be added to `LEFT`, to make it the result's cell.
        let missing = match (operator, right) {
            (Operator::Add, Place::Constant(bits)) => {
                self.copy(LEFT, left);
                self.checked(Function::Add, LEFT, (bits - i64::from(tag)).into(), slow);
                0
            }
            (Operator::Add, _) => {
                without_tag(self, left);
                self.checked(Function::Add, LEFT, right, slow);
                0
            }
            (Operator::Subtract, _) => {
                self.copy(LEFT, left);
                self.checked(Function::Subtract, LEFT, right, slow);
                tag
            }
            (Operator::Multiply, _) => {
                let factor = self.untagged(RIGHT, right);
                without_tag(self, left);
                self.checked(Function::Multiply, LEFT, factor, slow);
                tag
            }
            (Operator::Mod, Place::Constant(bits)) if bits > 8 && (bits >> 3).count_ones() == 1 => {
                self.copy(LEFT, left);
                self.compute(Function::And, LEFT, bits - 8);
                0
            }
            (Operator::Divide | Operator::IntegerDivide | Operator::Mod | Operator::Rem, _) => {
                return self.divide(operator, to, left, right, inexact);
            }
            (Operator::ShiftLeft | Operator::ShiftRight, _) => {
                let count = self.untagged(RIGHT, right);
                if !matches!(count, Place::Constant(0..62)) {
                    self.copy(RIGHT, count);
                    self.branch(RIGHT, Less, 0, slow);
                    self.branch(RIGHT, AtLeast, 62, slow);
                }
                let count =
                    if matches!(count, Place::Constant(0..62)) { count } else { RIGHT.into() };
                without_tag(self, left);
                if operator == Operator::ShiftLeft {
                    self.copy(SPARE, 1);
                    self.compute(Function::ShiftLeft, SPARE, count);
                    self.checked(Function::Multiply, LEFT, SPARE.into(), slow);
                } else {
                    self.compute(Function::ShiftRight, LEFT, count);
                    self.compute(Function::And, LEFT, -8);
                }
                tag
            }
            (Operator::Min | Operator::Max | Operator::And | Operator::Or | Operator::Xor, _) => {
                let (function, missing) = match operator {
                    Operator::Min => (Function::Min, 0),
                    Operator::Max => (Function::Max, 0),
                    Operator::And => (Function::And, 0),
                    Operator::Or => (Function::Or, 0),
                    _ => (Function::Xor, tag),
                };
                self.copy(LEFT, left);
                self.compute(function, LEFT, right);
                missing
            }
        };
        self.set_offset(to, LEFT, missing, Kinds::SMALL);
    }

    fn divide(
        &mut self,
        operator: Operator,
        to: compile::Register,
        left: Place,
        right: Place,
        inexact: Label,
    ) {
        let slow = self.slow();
        let divisor = self.untagged(RIGHT, right);
        self.copy(RIGHT, divisor);
        if !matches!(divisor, Place::Constant(1..)) {
            self.branch(RIGHT, AtMost, 0, slow);
        }
        self.untagged(LEFT, left);
        self.emit(Operation::Divide);
        match operator {
            Operator::Divide => {
                self.branch(SPARE, Unequal, 0, inexact);
                self.if_any(Field::Iso, 1, inexact);
            }
            Operator::Rem => self.copy(LEFT, SPARE),
            Operator::Mod => {
                // A negative remainder takes one more divisor.
                self.copy(LEFT, SPARE);
                self.compute(Function::ShiftRight, LEFT, 63);
                self.compute(Function::And, LEFT, RIGHT);
                self.compute(Function::Add, LEFT, SPARE);
            }
            _ => {}
        }
        self.set_small(to, LEFT);
    }

    pub(super) fn evaluate(
        &mut self,
        to: compile::Register,
        from: compile::Register,
        function: Option<Atom>,
    ) -> Option<()> {
        let slow = self.slow();
        let keeps_integers = !matches!(function, Some(Atom::FLOAT | Atom::SQRT));
        let on_integer = |code: &mut Self| {
            if function.is_none() {
                return code.set(to, (x(from), Kinds::SMALL));
            }
            // -(8n + 1) + 2 is the cell of -n.
            code.copy(LEFT, 2);
            code.checked(Function::Subtract, LEFT, x(from), slow);
            if function == Some(Atom::ABS) {
                code.compute(Function::Max, LEFT, x(from));
            }
            code.set(to, (LEFT.into(), Kinds::SMALL));
        };
        if self.lane == Lane::Integers {
            if keeps_integers {
                self.integers(&[Ok(from)], slow)?
            } else {
                self.change_lane()?
            }
            on_integer(self);
            return Some(());
        }
        let [integer, done] = self.labels();
        let convert = self.floats(&[Ok(from)], integer, slow);
        self.aside(|code| {
            code.place(integer);
            if keeps_integers {
                on_integer(code);
            }
            code.jump(if keeps_integers { done } else { convert });
        });
        if function == Some(Atom::SQRT) {
            let function = FloatFunction::SquareRoot;
            self.emit(Operation::FloatCompute { function, to: 0, left: 0, right: 0 });
        }
        self.emit(Operation::FloatToBits(LEFT, 0));
        match function {
            Some(Atom::MINUS) => self.compute(Function::Xor, LEFT, i64::MIN),
            Some(Atom::ABS) => self.compute(Function::And, LEFT, i64::MAX),
            _ => {}
        }
        self.set_float(to);
        self.place(done);
        self.known.set(to, if keeps_integers { Kinds::NUMBER } else { Kinds::FLOAT });
        Some(())
    }

    /// Jumps unless the order of two small integers is accepted.
    pub(super) fn unless_ordered(
        &mut self,
        left: Place,
        accept: Orders,
        right: Place,
        otherwise: Label,
    ) {
        match refusal(accept) {
            Ok(condition) => self.branch(left, condition, right, otherwise),
            Err(true) => {}
            Err(false) => self.jump(otherwise),
        }
    }

    pub(super) fn compare(
        &mut self,
        left: compile::Register,
        right: Operand,
        accept: Orders,
        otherwise: Jump,
        unknown: Jump,
    ) -> Option<()> {
        let operands = [Ok(left), right];
        let right = self.operand(right).0;
        let unknown = if unknown == Jump::FAIL { self.slow() } else { self.target(unknown) };
        if self.lane == Lane::Integers {
            self.integers(&operands, unknown)?;
            let otherwise = self.target(otherwise);
            self.unless_ordered(x(left), accept, right, otherwise);
            return Some(());
        }
        let [integers, done] = self.labels();
        self.floats(&operands, integers, unknown);
        let otherwise = self.target(otherwise);
        self.aside(|code| {
            code.place(integers);
            code.unless_ordered(x(left), accept, right, otherwise);
            code.jump(done);
        });
        let (condition, to, after) = match refusal(accept) {
            Ok(condition) => (condition, otherwise, done),
            Err(true) => (Equal, done, done),
            Err(false) => (Equal, otherwise, otherwise),
        };
        self.emit(Operation::FloatBranch(condition, to, unknown));
        self.jump(after);
        self.place(done);
        Some(())
    }
}
