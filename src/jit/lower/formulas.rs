//! A formula: several operations in a row that make one value, such as `X * X - Y * Y + C`.
//!
//! If its inputs are all floats, it is computed in the processor's registers, and nothing is written
//! until the result is known to be finite. Otherwise its instructions run one by one.

use super::arithmetic::{Operand, on_floats, operation};
use super::{Kinds, Lane, Lowering};
use crate::compile::{self, Instruction, StoredInstruction};
use crate::jit::assembler::*;
use crate::term::{Cell, Tag};

/// A value of a formula. Its position among them is the number of its float register.
#[derive(Clone, Copy)]
enum Node {
    Input(compile::Register),
    Constant(f64),
    Result(FloatFunction, u8, u8),
}

#[derive(Clone, Default)]
struct Formula {
    nodes: Vec<Node>,
    /// The node that each register holds.
    held: Vec<(compile::Register, u8)>,
    /// The nodes that instructions have made, and no later one has read.
    unread: Vec<u8>,
    length: usize,
}

impl Formula {
    /// The longest that these steps begin with.
    fn at(steps: &[StoredInstruction]) -> Option<Formula> {
        let mut formula = Formula::default();
        let mut longest = None;
        for step in steps {
            if formula.add(&step.instruction).is_none() {
                break;
            } else if formula.unread.len() == 1 && formula.length > 1 {
                longest = Some(formula.clone());
            }
        }
        longest
    }

    fn add(&mut self, instruction: &Instruction) -> Option<()> {
        if let Instruction::PutFloat { to, value } = *instruction {
            return self.write(to, Node::Constant(value));
        }
        let (operator, to, left, right) = operation(instruction)?;
        let result = Node::Result(on_floats(operator)?, self.read(Ok(left))?, self.read(right)?);
        self.write(to, result)
    }

    fn read(&mut self, operand: Operand) -> Option<u8> {
        let register = match operand {
            Ok(register) => register,
            Err(constant) => {
                let exact = constant.as_small().filter(|value| value.abs() < 1 << 53)?;
                return self.node(Node::Constant(exact as f64));
            }
        };
        if let Some(&(_, node)) = self.held.iter().find(|held| held.0 == register) {
            self.unread.retain(|&unread| unread != node);
            return Some(node);
        }
        let node = self.node(Node::Input(register))?;
        self.held.push((register, node));
        Some(node)
    }

    fn write(&mut self, register: compile::Register, node: Node) -> Option<()> {
        let node = self.node(node)?;
        self.held.retain(|held| held.0 != register);
        self.held.push((register, node));
        self.unread.push(node);
        self.length += 1;
        Some(())
    }

    fn node(&mut self, node: Node) -> Option<u8> {
        self.nodes.push(node);
        Some(self.nodes.len() as u8 - 1).filter(|&number| number < FLOAT_REGISTERS)
    }
}

impl Lowering<'_> {
    /// Lowers the formula that begins at the current instruction, if one does. The code falls
    /// through where it does not apply.
    pub(super) fn formula(&mut self) {
        let Some(formula) = Formula::at(&self.steps[self.position..]) else { return };
        let is_integer = |node: &Node| match *node {
            Node::Input(from) => self.known.of(from).is(Kinds::SMALL),
            _ => false,
        };
        if formula.nodes.iter().any(is_integer) {
            return;
        }
        let before = self.known;
        let one_by_one = self.label();
        // A value that is not finite spoils all that are made from it, except as a divisor.
        let check = |code: &mut Self, node: u8| {
            code.emit(Operation::FloatToBits(LEFT, node));
            code.unless_finite(one_by_one);
        };
        for (to, &node) in (0..).zip(&formula.nodes) {
            match node {
                Node::Input(from) => self.load_float(to, from, one_by_one),
                Node::Constant(value) => {
                    self.emit(Operation::FloatFromBits(to, (value.to_bits() as i64).into()))
                }
                Node::Result(function, left, right) => {
                    if function == FloatFunction::Divide {
                        check(self, right);
                    }
                    self.emit(Operation::FloatCompute { function, to, left, right });
                }
            }
        }
        check(self, formula.unread[0]);
        for &(register, node) in &formula.held {
            if !matches!(formula.nodes[usize::from(node)], Node::Input(_)) {
                self.emit(Operation::FloatToBits(LEFT, node));
                self.put_float(register, LEFT.into());
            }
        }
        self.formula_end = self.position + formula.length;
        let end = self.label_at(Lane::Numbers, self.formula_end);
        self.jump(end);
        self.known = before;
        self.place(one_by_one);
    }

    fn load_float(&mut self, to: u8, from: compile::Register, other: Label) {
        if !self.known.of(from).is(Kinds::FLOAT) {
            self.expect_key(from, Cell::FLOAT_HEADER, other, other);
        }
        let term = self.fetch(x(from), LEFT);
        self.emit(Operation::FloatFromBits(to, cell(term, Tag::Boxed, 1)));
        self.known.set(from, Kinds::FLOAT);
    }
}
