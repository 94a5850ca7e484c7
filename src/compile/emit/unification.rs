//! Unification: a variable that is not set yet takes its value without a test.

use super::{Ahead, Emitter};
use crate::compile::form::{Step, Value, Variable};
use crate::compile::registers::Location;
use crate::compile::{
    Declined, Instruction, NIL_REGISTER, OperandKind, PredicateId, Register, SCRATCH,
};
use crate::term::{BitSet, Cell, Functor};

impl Emitter<'_> {
    pub(super) fn unify(
        &mut self,
        left: Variable,
        right: Value,
        before: &BitSet,
        ahead: Ahead,
    ) -> Result<(), Declined> {
        let locations = &self.state.locations;
        let instruction = match right {
            Value::Constant(constant) if !locations.is_set(left) => {
                let to = self.write(left, ahead)?;
                self.push(Instruction::PutConstant { to, constant });
                return Ok(());
            }
            Value::Constant(constant) => {
                Instruction::GetConstant { on: self.read(left, before, ahead)?, constant }
            }
            Value::Variable(right) if left == right => return Ok(()),
            Value::Variable(right) if locations.is_set(left) && locations.is_set(right) => {
                let left = self.read(left, before, ahead)?;
                let right = self.read(right, before, ahead)?;
                Instruction::Unify { left, right }
            }
            Value::Variable(right) => {
                let (new, known) =
                    if locations.is_set(left) { (right, left) } else { (left, right) };
                self.state.locations.of[new].register = Some(self.read(known, before, ahead)?);
                return Ok(());
            }
        };
        self.push(instruction);
        self.state.woken = self.state.exposed;
        Ok(())
    }

    pub(super) fn compound(
        &mut self,
        on: Variable,
        functor: Functor,
        values: &[Value],
        before: &BitSet,
        ahead: Ahead,
    ) -> Result<(), Declined> {
        let matches = self.state.locations.is_set(on) || values.contains(&Value::Variable(on));
        let source = matches.then(|| self.read(on, before, ahead)).transpose()?;
        self.state.woken |= matches && self.state.exposed;
        if functor == Functor::LIST
            && self.list(source, on, [values[0], values[1]], before, ahead)?
        {
            return Ok(());
        }
        // Operands are handled in turn, so a fresh one must spare those that come after it.
        let mut needed = ahead.live.clone();
        Step::Call(PredicateId::default(), values.to_vec()).mentions(&mut needed);
        let mut operands = Vec::new();
        for (position, &value) in values.iter().enumerate() {
            let (kind, index, constant) = match value {
                Value::Constant(constant) => (OperandKind::Constant, 0, constant),
                Value::Variable(variable) => {
                    let (kind, index) = match self.state.locations.of[variable] {
                        Location { register: Some(register), .. } => (OperandKind::Value, register),
                        Location { slot: Some(slot), saved: true, .. } => {
                            (OperandKind::Saved, slot)
                        }
                        _ if !ahead.live.has(variable)
                            && !values[position + 1..].contains(&value) =>
                        {
                            (OperandKind::Fresh, SCRATCH)
                        }
                        _ => (
                            OperandKind::Fresh,
                            self.state.locations.define(variable, &needed, ahead.call)?,
                        ),
                    };
                    (kind, index, Cell::default())
                }
            };
            operands.push(Instruction::Operand { kind, index, constant });
        }
        let instruction = match source {
            Some(on) => Instruction::GetStructure { on, functor },
            None => Instruction::PutStructure { to: self.write(on, ahead)?, functor },
        };
        self.push(instruction);
        operands.into_iter().for_each(|operand| self.push(operand));
        Ok(())
    }

    /// Emits one of the short forms for a list cell, if one fits.
    fn list(
        &mut self,
        source: Option<Register>,
        to: Variable,
        values: [Value; 2],
        before: &BitSet,
        ahead: Ahead,
    ) -> Result<bool, Declined> {
        let fresh = values.map(|value| matches!(value, Value::Variable(variable) if !self.state.locations.is_set(variable)));
        let constant =
            values.map(|value| matches!(value, Value::Constant(constant) if constant != Cell::NIL));
        let fits = match source {
            Some(_) => {
                let repeated = fresh[0] && values[0] == values[1];
                !(repeated || constant[1] || constant[0] && !fresh[1])
            }
            None => fresh == [false; 2] && constant == [false; 2],
        };
        if !fits {
            return Ok(false);
        }
        let mut registers = [NIL_REGISTER; 2];
        for writing in [false, true] {
            for index in (0..2).filter(|&index| fresh[index] == writing) {
                if let Value::Variable(variable) = values[index] {
                    registers[index] = if writing {
                        self.write(variable, ahead)?
                    } else {
                        self.read(variable, before, ahead)?
                    };
                }
            }
        }
        let [head, tail] = registers;
        let instruction = match (source, fresh, values[0]) {
            (None, ..) => Instruction::PutList { to: self.write(to, ahead)?, head, tail },
            (Some(on), [_, true], Value::Constant(head)) => {
                Instruction::GetListConstantFresh { on, tail, head }
            }
            (Some(on), [true, true], _) => Instruction::GetListFreshFresh { on, head, tail },
            (Some(on), [false, true], _) => Instruction::GetListValueFresh { on, head, tail },
            (Some(on), [true, false], _) => Instruction::GetListFreshValue { on, head, tail },
            (Some(on), [false, false], _) => Instruction::GetListValueValue { on, head, tail },
        };
        self.push(instruction);
        Ok(true)
    }
}
