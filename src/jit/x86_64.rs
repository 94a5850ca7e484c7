//! The back end for x86-64. It uses nothing newer than SSE2.
//!
//! Rust enters by the System V convention on every system. Native code then runs with the stack
//! eight bytes off alignment, so that inside a routine it is aligned for calling Rust.
#![allow(clippy::useless_conversion, reason = "dynasm converts each register that it is given")]

use super::assembler::*;
use crate::machine::Machine;
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler, dynasm};

pub type Entry = unsafe extern "sysv64" fn(*mut Machine, isize);

pub const KEPT_REGISTERS: u8 = 5;
/// The processor's number for each portable register. The first six are those that a call keeps.
/// `LEFT`, `RIGHT` and `SPARE` are rax, rcx and rdx, as dividing and shifting need.
const NUMBERS: [u8; 9 + KEPT_REGISTERS as usize] = [3, 12, 13, 14, 15, 5, 0, 1, 2, 6, 7, 8, 9, 10];
/// r11.
const SCRATCH: u8 = 11;

fn number(register: Register) -> u8 {
    NUMBERS[usize::from(register.0)]
}

macro_rules! emit {
    ($encoder:expr, $($text:tt)*) => { dynasm!($encoder.bytes; .arch x64; $($text)*) };
}

/// Emits an instruction with a memory operand between the two groups of tokens.
macro_rules! emit_with {
    ($encoder:expr, [$($before:tt)*] $memory:ident [$($after:tt)*]) => {{
        let base = number($memory.base);
        let offset = $memory.offset;
        match ($memory.index, i8::try_from(offset)) {
            (Index::None, Ok(near)) => emit!($encoder, $($before)* QWORD [BYTE Rq(base) + near] $($after)*),
            (Index::None, _) => emit!($encoder, $($before)* QWORD [Rq(base) + offset] $($after)*),
            (Index::Bytes(index), Ok(near)) => emit!($encoder, $($before)* QWORD [BYTE Rq(base) + Rq(number(index)) * 1 + near] $($after)*),
            (Index::Bytes(index), _) => emit!($encoder, $($before)* QWORD [Rq(base) + Rq(number(index)) * 1 + offset] $($after)*),
            (Index::Words(index), Ok(near)) => emit!($encoder, $($before)* QWORD [BYTE Rq(base) + Rq(number(index)) * 8 + near] $($after)*),
            (Index::Words(index), _) => emit!($encoder, $($before)* QWORD [Rq(base) + Rq(number(index)) * 8 + offset] $($after)*),
        }
    }};
}

/// Emits an instruction on a register and any place.
macro_rules! emit_on {
    ($encoder:expr, $name:ident $to:expr, $with:expr) => {{
        if let Some(value) = narrow($with) {
            emit!($encoder, $name Rq($to), value)
        } else {
            let with = $encoder.fetch($with);
            emit!($encoder, $name Rq($to), Rq(with))
        }
    }};
}

/// A constant that fits in an instruction.
fn narrow(place: Place) -> Option<i32> {
    if let Place::Constant(value) = place { value.try_into().ok() } else { None }
}

/// The same test with its sides exchanged.
fn mirrored(test: Condition) -> Condition {
    match test {
        Condition::Less => Condition::Greater,
        Condition::AtMost => Condition::AtLeast,
        Condition::Greater => Condition::Less,
        Condition::AtLeast => Condition::AtMost,
        Condition::Equal | Condition::Unequal => test,
    }
}

struct Encoder {
    bytes: VecAssembler<X64Relocation>,
    labels: Vec<DynamicLabel>,
    offsets: Vec<usize>,
}

/// The machine code, and the offset of each label in it.
pub fn encode(assembler: Assembler) -> Option<(Vec<u8>, Vec<usize>)> {
    let mut bytes = VecAssembler::new(0);
    let labels = (0..assembler.labels).map(|_| bytes.new_dynamic_label()).collect();
    let mut encoder = Encoder { bytes, labels, offsets: vec![0; assembler.labels] };
    assembler.operations.into_iter().for_each(|operation| encoder.operation(operation));
    let bytes = encoder.bytes.finalize();
    debug_assert_eq!(bytes.as_ref().err(), None);
    Some((bytes.ok()?, encoder.offsets))
}

impl Encoder {
    fn operation(&mut self, operation: Operation) {
        match operation {
            Operation::Label(label) => {
                self.offsets[label.0] = self.bytes.offset().0;
                emit!(self, =>self.labels[label.0])
            }
            Operation::Align => self.bytes.align(16, 0x90),
            Operation::Copy { to: Place::Register(to), from } => self.load(number(to), from),
            Operation::Copy { to: Place::Memory(to), from } => match narrow(from) {
                Some(value) => emit_with!(self, [mov] to [, value]),
                None => {
                    let from = self.fetch(from);
                    emit_with!(self, [mov] to [, Rq(from)])
                }
            },
            Operation::Copy { to: Place::Constant(_), .. } => unreachable!("it is never written"),
            Operation::Offset { to, from, offset } => match i8::try_from(offset) {
                Ok(near) => emit!(self, lea Rq(number(to)), [BYTE Rq(number(from)) + near]),
                Err(_) => emit!(self, lea Rq(number(to)), [Rq(number(from)) + offset]),
            },
            Operation::Compute { function, to, with, overflow } => {
                self.compute(function, number(to), with);
                if let Some(overflow) = overflow {
                    emit!(self, jo =>self.labels[overflow.0])
                }
            }
            Operation::Divide => emit!(self, cqo; idiv rcx),
            Operation::CountDown(register, to) => {
                emit!(self, sub Rq(number(register)), 1; jl =>self.labels[to.0])
            }
            Operation::Branch(left, test, right, to) => {
                let test = self.compare(left, test, right);
                let to = self.labels[to.0];
                match test {
                    Condition::Equal => emit!(self, je =>to),
                    Condition::Unequal => emit!(self, jne =>to),
                    Condition::Less => emit!(self, jl =>to),
                    Condition::AtMost => emit!(self, jle =>to),
                    Condition::Greater => emit!(self, jg =>to),
                    Condition::AtLeast => emit!(self, jge =>to),
                }
            }
            Operation::Test { on, minus, mask, if_zero, to } => {
                let mut on = self.fetch(on);
                let to = self.labels[to.0];
                if minus != 0 {
                    emit!(self, lea r11d, [BYTE Rq(on) + -minus as i8]);
                    on = SCRATCH;
                }
                match i8::try_from(mask) {
                    Ok(mask) => emit!(self, test Rb(on), mask),
                    Err(_) => emit!(self, test Rd(on), mask),
                }
                if if_zero { emit!(self, jz =>to) } else { emit!(self, jnz =>to) }
            }
            Operation::Jump(to) => emit!(self, jmp =>self.labels[to.0]),
            Operation::JumpTo(place) => {
                let to = self.fetch(place);
                emit!(self, jmp Rq(to))
            }
            Operation::Call(routine) => emit!(self, mov r11, QWORD routine as i64; call r11),
            Operation::Return => emit!(self, ret),
            Operation::CallRust(helper) => {
                emit!(self, mov r11, QWORD helper as usize as i64);
                if cfg!(windows) {
                    // Windows takes arguments in other registers, and wants room for four.
                    emit!(self, mov r8, rdx; mov rdx, rcx; mov rcx, rax; sub rsp, 32; call r11; add rsp, 32)
                } else {
                    emit!(self, mov rdi, rax; mov rsi, rcx; call r11)
                }
            }
            Operation::Enter => emit!(self,
                push rbx; push rbp; push r12; push r13; push r14; push r15;
                mov rbx, rdi; mov rax, rsi
            ),
            Operation::Leave => {
                emit!(self, pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; ret)
            }

            Operation::FloatFromBits(to, Place::Memory(from)) => {
                emit_with!(self, [movsd Rx(to),] from [])
            }
            Operation::FloatFromBits(to, from) => {
                let from = self.fetch(from);
                emit!(self, movq Rx(to), Rq(from))
            }
            Operation::FloatFromInteger(to, from) => {
                // Clearing it first spares the wait for its old value.
                emit!(self, xorps Rx(to), Rx(to); cvtsi2sd Rx(to), Rq(number(from)))
            }
            Operation::FloatCompute { function, to, left, right } => {
                if to != left {
                    emit!(self, movaps Rx(to), Rx(left))
                }
                match function {
                    FloatFunction::Add => emit!(self, addsd Rx(to), Rx(right)),
                    FloatFunction::Subtract => emit!(self, subsd Rx(to), Rx(right)),
                    FloatFunction::Multiply => emit!(self, mulsd Rx(to), Rx(right)),
                    FloatFunction::Divide => emit!(self, divsd Rx(to), Rx(right)),
                    FloatFunction::SquareRoot => emit!(self, sqrtsd Rx(to), Rx(to)),
                }
            }
            Operation::FloatToBits(to, from) => emit!(self, movq Rq(number(to)), Rx(from)),
            Operation::FloatBranch(test, to, unordered) => {
                let to = self.labels[to.0];
                emit!(self, ucomisd xmm0, xmm1; jp =>self.labels[unordered.0]);
                match test {
                    Condition::Equal => emit!(self, je =>to),
                    Condition::Unequal => emit!(self, jne =>to),
                    Condition::Less => emit!(self, jb =>to),
                    Condition::AtMost => emit!(self, jbe =>to),
                    Condition::Greater => emit!(self, ja =>to),
                    Condition::AtLeast => emit!(self, jae =>to),
                }
            }
        }
    }

    fn load(&mut self, to: u8, from: Place) {
        match from {
            Place::Register(from) => emit!(self, mov Rq(to), Rq(number(from))),
            Place::Memory(from) => emit_with!(self, [mov Rq(to),] from []),
            Place::Constant(value) => match u32::try_from(value) {
                Ok(value) => emit!(self, mov Rd(to), value as i32),
                Err(_) => emit!(self, mov Rq(to), QWORD value),
            },
        }
    }

    /// The register that the place is, or else the scratch register with its content.
    fn fetch(&mut self, place: Place) -> u8 {
        if let Place::Register(register) = place {
            return number(register);
        }
        self.load(SCRATCH, place);
        SCRATCH
    }

    fn compute(&mut self, function: Function, to: u8, with: Place) {
        match (function, narrow(with)) {
            (Function::Add, _) => emit_on!(self, add to, with),
            (Function::Subtract, _) => emit_on!(self, sub to, with),
            (Function::And, _) => emit_on!(self, and to, with),
            (Function::Or, _) => emit_on!(self, or to, with),
            (Function::Xor, _) => emit_on!(self, xor to, with),
            (Function::ShiftLeft, Some(count)) => emit!(self, shl Rq(to), count as i8),
            (Function::ShiftLeft, None) => emit!(self, shl Rq(to), cl),
            (Function::ShiftRight, Some(count)) => emit!(self, sar Rq(to), count as i8),
            (Function::ShiftRight, None) => emit!(self, sar Rq(to), cl),
            (Function::Multiply, _) => {
                let with = self.fetch(with);
                emit!(self, imul Rq(to), Rq(with))
            }
            (Function::Min, _) => {
                let with = self.fetch(with);
                emit!(self, cmp Rq(to), Rq(with); cmovg Rq(to), Rq(with))
            }
            (Function::Max, _) => {
                let with = self.fetch(with);
                emit!(self, cmp Rq(to), Rq(with); cmovl Rq(to), Rq(with))
            }
        }
    }

    /// Sets the flags, and returns the condition to look for in them. At most one side may be a
    /// constant.
    fn compare(&mut self, left: Place, test: Condition, right: Place) -> Condition {
        // Only one side can go through the scratch register, and only the right can stay in memory.
        let is_mirrored = matches!(left, Place::Memory(_))
            && !matches!(right, Place::Memory(_))
            && narrow(right).is_none();
        let (left, right) = if is_mirrored { (right, left) } else { (left, right) };
        let left = self.fetch(left);
        match right {
            Place::Memory(right) => emit_with!(self, [cmp Rq(left),] right []),
            Place::Constant(0) => emit!(self, test Rq(left), Rq(left)),
            _ => emit_on!(self, cmp left, right),
        }
        if is_mirrored { mirrored(test) } else { test }
    }
}
