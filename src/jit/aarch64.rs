//! The back end for aarch64. It uses only the base instruction set, and leaves x18 to the system.
//!
//! A conditional jump reaches a megabyte. Code that is longer fails to assemble, and stays bytecode.
#![allow(clippy::useless_conversion, reason = "dynasm converts each register that it is given")]

use super::assembler::*;
use crate::machine::Machine;
use dynasmrt::aarch64::{Aarch64Relocation, encode_logical_immediate_64bit};
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler, dynasm};

pub type Entry = unsafe extern "C" fn(*mut Machine, isize);

pub const KEPT_REGISTERS: u8 = 8;
/// The processor's number for each portable register. The first six are those that a call keeps.
/// `LEFT`, `RIGHT` and `SPARE` are those of a call's arguments.
const NUMBERS: [u8; 9 + KEPT_REGISTERS as usize] =
    [19, 20, 21, 22, 23, 24, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
/// The scratch registers. Working out an address uses the second.
const FIRST: u8 = 16;
const SECOND: u8 = 17;

fn number(register: Register) -> u8 {
    NUMBERS[usize::from(register.0)]
}

/// A function has to keep d8 to d15 for its caller, but none above them.
fn float(register: u8) -> u8 {
    16 + register
}

macro_rules! emit {
    ($encoder:expr, $($text:tt)*) => { dynasm!($encoder.bytes; .arch aarch64; $($text)*) };
}

/// Emits a load or a store, given the names of its scaled and unscaled forms.
macro_rules! emit_with {
    ($encoder:expr, $scaled:ident $unscaled:ident, $class:ident($value:expr), $memory:expr) => {
        match $encoder.reach($memory) {
            Reach::Near(base, offset) => emit!($encoder, $unscaled $class($value), [XSP(base), offset]),
            Reach::Bytes(base, index) => emit!($encoder, $scaled $class($value), [XSP(base), X(index)]),
            Reach::Words(base, index) => emit!($encoder, $scaled $class($value), [XSP(base), X(index), lsl 3]),
        }
    };
}

/// An address in a form that an instruction can hold: a base register, and what is added to it.
enum Reach {
    Near(u8, i32),
    Bytes(u8, u8),
    Words(u8, u8),
}

/// A constant that adding, subtracting and comparing can hold.
fn narrow(place: Place) -> Option<u32> {
    if let Place::Constant(value @ 0..4096) = place { Some(value as u32) } else { None }
}

struct Encoder {
    bytes: VecAssembler<Aarch64Relocation>,
    labels: Vec<DynamicLabel>,
    offsets: Vec<usize>,
}

/// The machine code, and the offset of each label in it.
pub fn encode(assembler: Assembler) -> Option<(Vec<u8>, Vec<usize>)> {
    let mut bytes = VecAssembler::new(0);
    let labels = (0..assembler.labels).map(|_| bytes.new_dynamic_label()).collect();
    let mut encoder = Encoder { bytes, labels, offsets: vec![0; assembler.labels] };
    assembler.operations.into_iter().for_each(|operation| encoder.operation(operation));
    Some((encoder.bytes.finalize().ok()?, encoder.offsets))
}

impl Encoder {
    fn operation(&mut self, operation: Operation) {
        match operation {
            Operation::Label(label) => {
                self.offsets[label.0] = self.bytes.offset().0;
                emit!(self, =>self.labels[label.0])
            }
            Operation::Align => {}
            Operation::Copy { to: Place::Register(to), from } => self.load(number(to), from),
            Operation::Copy { to: Place::Memory(to), from } => {
                let from = self.fetch(from, FIRST);
                emit_with!(self, str stur, X(from), to)
            }
            Operation::Copy { to: Place::Constant(_), .. } => unreachable!("it is never written"),
            Operation::Offset { to, from, offset } => self.add(number(to), number(from), offset),
            Operation::Compute { function, to, with, overflow } => {
                self.compute(function, number(to), with, overflow)
            }
            Operation::Divide => emit!(self, sdiv x16, x0, x1; msub x2, x16, x1, x0; mov x0, x16),
            Operation::CountDown(register, to) => {
                let register = number(register);
                emit!(self, subs X(register), XSP(register), 1);
                self.jump_if(Condition::Less, to)
            }
            Operation::Branch(left, test, right, to) => {
                let left = self.fetch(left, FIRST);
                if let Some(value) = narrow(right) {
                    emit!(self, cmp XSP(left), value)
                } else {
                    let right = self.fetch(right, SECOND);
                    emit!(self, cmp X(left), X(right))
                }
                self.jump_if(test, to)
            }
            Operation::Test { on, minus, mask, if_zero, to } => {
                let mut on = self.fetch(on, FIRST);
                if minus != 0 {
                    self.add(FIRST, on, -minus);
                    on = FIRST;
                }
                emit!(self, tst X(on), mask as u64);
                self.jump_if(if if_zero { Condition::Equal } else { Condition::Unequal }, to)
            }
            Operation::Jump(to) => emit!(self, b =>self.labels[to.0]),
            Operation::JumpTo(place) => {
                let to = self.fetch(place, FIRST);
                emit!(self, br X(to))
            }
            Operation::Call(routine) => {
                self.constant(FIRST, routine as i64);
                emit!(self, blr x16)
            }
            Operation::Return => emit!(self, ret),
            Operation::CallRust(helper) => {
                self.constant(FIRST, helper as usize as i64);
                emit!(self, str x30, [sp, -16]!; blr x16; ldr x30, [sp], 16)
            }
            Operation::Enter => emit!(self,
                stp x29, x30, [sp, -64]!; mov x29, sp;
                stp x19, x20, [sp, 16]; stp x21, x22, [sp, 32]; stp x23, x24, [sp, 48];
                mov x19, x0; mov x0, x1
            ),
            Operation::Leave => emit!(self,
                ldp x19, x20, [sp, 16]; ldp x21, x22, [sp, 32]; ldp x23, x24, [sp, 48];
                ldp x29, x30, [sp], 64; ret
            ),

            Operation::FloatFromBits(to, Place::Memory(from)) => {
                emit_with!(self, ldr ldur, D(float(to)), from)
            }
            Operation::FloatFromBits(to, from) => {
                let from = self.fetch(from, FIRST);
                emit!(self, fmov D(float(to)), X(from))
            }
            Operation::FloatFromInteger(to, from) => {
                emit!(self, scvtf D(float(to)), X(number(from)))
            }
            Operation::FloatCompute { function, to, left, right } => {
                let [to, left, right] = [to, left, right].map(float);
                match function {
                    FloatFunction::Add => emit!(self, fadd D(to), D(left), D(right)),
                    FloatFunction::Subtract => emit!(self, fsub D(to), D(left), D(right)),
                    FloatFunction::Multiply => emit!(self, fmul D(to), D(left), D(right)),
                    FloatFunction::Divide => emit!(self, fdiv D(to), D(left), D(right)),
                    FloatFunction::SquareRoot => emit!(self, fsqrt D(to), D(left)),
                }
            }
            Operation::FloatToBits(to, from) => emit!(self, fmov X(number(to)), D(float(from))),
            Operation::FloatBranch(test, to, unordered) => {
                emit!(self, fcmp D(float(0)), D(float(1)); b.vs =>self.labels[unordered.0]);
                self.jump_if(test, to)
            }
        }
    }

    fn jump_if(&mut self, test: Condition, to: Label) {
        let to = self.labels[to.0];
        match test {
            Condition::Equal => emit!(self, b.eq =>to),
            Condition::Unequal => emit!(self, b.ne =>to),
            Condition::Less => emit!(self, b.lt =>to),
            Condition::AtMost => emit!(self, b.le =>to),
            Condition::Greater => emit!(self, b.gt =>to),
            Condition::AtLeast => emit!(self, b.ge =>to),
        }
    }

    /// Starts from all zeros or all ones, and sets each other group of sixteen bits that differs.
    fn constant(&mut self, to: u8, value: i64) {
        let group = |shift: u32| u32::from((value >> shift) as u16);
        let filler = if value < 0 { 0xffff } else { 0 };
        if value < 0 {
            emit!(self, movn X(to), group(0) ^ filler)
        } else {
            emit!(self, movz X(to), group(0))
        }
        for shift in [16, 32, 48].into_iter().filter(|&shift| group(shift) != filler) {
            emit!(self, movk X(to), group(shift), lsl shift)
        }
    }

    fn add(&mut self, to: u8, from: u8, offset: i32) {
        match offset {
            0..4096 => emit!(self, add XSP(to), XSP(from), offset.unsigned_abs()),
            -4095..0 => emit!(self, sub XSP(to), XSP(from), offset.unsigned_abs()),
            _ => {
                self.constant(SECOND, offset.into());
                emit!(self, add X(to), X(from), X(SECOND))
            }
        }
    }

    fn reach(&mut self, Memory { base, index, offset }: Memory) -> Reach {
        let base = number(base);
        let is_near = (-256..256).contains(&offset);
        let (index, shift) = match index {
            Index::None if is_near => return Reach::Near(base, offset),
            Index::None => {
                self.add(SECOND, base, offset);
                return Reach::Near(SECOND, 0);
            }
            Index::Bytes(index) if offset == 0 => return Reach::Bytes(base, number(index)),
            Index::Words(index) if offset == 0 => return Reach::Words(base, number(index)),
            Index::Bytes(index) => (number(index), 0),
            Index::Words(index) => (number(index), 3),
        };
        if is_near {
            emit!(self, add X(SECOND), X(base), X(index), lsl shift);
            return Reach::Near(SECOND, offset);
        }
        self.constant(SECOND, offset.into());
        emit!(self, add X(SECOND), X(SECOND), X(index), lsl shift);
        Reach::Bytes(base, SECOND)
    }

    fn load(&mut self, to: u8, from: Place) {
        match from {
            Place::Register(from) => emit!(self, mov X(to), X(number(from))),
            Place::Constant(value) => self.constant(to, value),
            Place::Memory(from) => emit_with!(self, ldr ldur, X(to), from),
        }
    }

    /// The register that the place is, or else the scratch register with its content.
    fn fetch(&mut self, place: Place, scratch: u8) -> u8 {
        if let Place::Register(register) = place {
            return number(register);
        }
        self.load(scratch, place);
        scratch
    }

    fn compute(&mut self, function: Function, to: u8, with: Place, overflow: Option<Label>) {
        let is_mask = |bits: i64| encode_logical_immediate_64bit(bits as u64).is_some();
        match (function, with) {
            (Function::ShiftLeft, Place::Constant(count)) => {
                return emit!(self, lsl X(to), X(to), count as u32);
            }
            (Function::ShiftRight, Place::Constant(count)) => {
                return emit!(self, asr X(to), X(to), count as u32);
            }
            (Function::And, Place::Constant(bits)) if is_mask(bits) => {
                return emit!(self, and XSP(to), X(to), bits as u64);
            }
            _ => {}
        }
        let with = self.fetch(with, FIRST);
        match function {
            Function::Add => emit!(self, adds X(to), X(to), X(with)),
            Function::Subtract => emit!(self, subs X(to), X(to), X(with)),
            // It fits if its high word only repeats the sign of its low word.
            Function::Multiply => emit!(self,
                smulh x17, X(to), X(with); mul X(to), X(to), X(with); cmp x17, X(to), asr 63
            ),
            Function::And => emit!(self, and X(to), X(to), X(with)),
            Function::Or => emit!(self, orr X(to), X(to), X(with)),
            Function::Xor => emit!(self, eor X(to), X(to), X(with)),
            Function::ShiftLeft => emit!(self, lsl X(to), X(to), X(with)),
            Function::ShiftRight => emit!(self, asr X(to), X(to), X(with)),
            Function::Min => emit!(self, cmp X(to), X(with); csel X(to), X(to), X(with), le),
            Function::Max => emit!(self, cmp X(to), X(with); csel X(to), X(to), X(with), ge),
        }
        match overflow {
            Some(to) if function == Function::Multiply => self.jump_if(Condition::Unequal, to),
            Some(to) => emit!(self, b.vs =>self.labels[to.0]),
            None => {}
        }
    }
}
