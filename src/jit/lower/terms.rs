//! Matching, building and unifying terms.
//!
//! Only plain variables are bound here. An attributed one goes to the machine, or to the shared
//! routine for unification and from there to Rust.

use super::{Kinds, Lowering, Value, constant, y};
use crate::compile::{self, Instruction, Jump, OperandKind, SCRATCH, Slot};
use crate::jit::assembler::{Condition::*, *};
use crate::machine::native_entry::Field;
use crate::term::{Atom, Cell, Functor, Tag};

/// Keeps a compound while its own register is overwritten. No bytecode uses it.
pub const PARKED: compile::Register = SCRATCH - 1;
const _: () = assert!(PARKED as usize >= compile::REGISTERS);

/// Whether native code copies this flat term. The machine counts a longer one as work, and a
/// cyclic one may point at its first cell, which native code does not copy.
pub fn can_copy(flat: &[Cell]) -> bool {
    flat.len() < 16 && !flat.iter().any(|part| part.is_pointer() && part.address() == 0)
}

/// An argument of a compound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Fresh(compile::Register),
    Value(compile::Register),
    Saved(Slot),
    Constant(Cell),
}

/// Each with the number of its cell, in the order in which they are dealt with.
type Parts = [(usize, Part)];

fn tag_of(functor: Functor) -> Tag {
    if functor == Functor::LIST { Tag::List } else { Tag::Structure }
}

impl Lowering<'_> {
    /// The operands that follow the current instruction.
    pub(super) fn operands(&self, functor: Functor) -> Vec<(usize, Part)> {
        let parts = self.steps[self.position + 1..][..functor.arity()].iter().map(|step| {
            let Instruction::Operand { kind, index, constant } = step.instruction else {
                unreachable!("the verifier has found one operand for each argument")
            };
            match kind {
                OperandKind::Fresh => Part::Fresh(index),
                OperandKind::Value => Part::Value(index),
                OperandKind::Saved => Part::Saved(index),
                OperandKind::Constant => Part::Constant(constant),
            }
        });
        (usize::from(functor != Functor::LIST)..).zip(parts).collect()
    }

    /// The term that a part stands for, or the register that it is to be written to.
    fn given(&self, part: Part) -> Result<Value, compile::Register> {
        match part {
            Part::Fresh(register) => Err(register),
            Part::Value(register) => Ok(self.value(register)),
            Part::Saved(slot) => Ok((y(slot), Kinds::ANY)),
            Part::Constant(cell) => Ok(constant(cell)),
        }
    }

    pub(super) fn get_list(&mut self, on: compile::Register, head: Part, tail: Part) {
        // A list instruction reads before it writes.
        let mut parts = [(0, head), (1, tail)];
        parts.sort_by_key(|part| matches!(part.1, Part::Fresh(_)));
        self.get(on, Functor::LIST, &parts);
    }

    pub(super) fn get(&mut self, on: compile::Register, functor: Functor, parts: &Parts) {
        let tag = tag_of(functor);
        let fail = self.target(Jump::FAIL);
        if self.known.of(on).is(Kinds::BOUND) {
            self.expect_key(on, functor.0, fail, fail);
            return self.read(on, tag, parts);
        }
        let slow = self.slow();
        let again = self.here();
        let done = self.label();
        let term = self.fetch(x(on), LEFT);
        let bound = self.aside(|code| {
            code.copy(x(on), SPARE);
            code.jump(again);
        });
        let other = self.aside(|code| {
            code.if_any(term, NONVAR_BITS, fail);
            code.follow(x(on), slow);
            code.jump(again);
        });
        let before = self.known;
        let read = |code: &mut Self| {
            code.known = before;
            if tag == Tag::Structure {
                code.branch(cell(term, tag, 0), Unequal, functor.0, fail);
            }
            code.read(on, tag, parts);
        };
        let write = |code: &mut Self| {
            code.known = before;
            code.copy(SPARE, cell(term, Tag::Variable, 0));
            code.branch(SPARE, Unequal, term, bound);
            code.offset(RIGHT, TOP, tag as i32);
            code.bind(term, RIGHT.into());
            let bytes = code.build(functor, parts);
            code.offset(TOP, TOP, bytes);
        };
        // A compound of new variables mostly takes an input apart. Other inputs have been probed.
        if parts.iter().all(|part| matches!(part.1, Part::Fresh(_))) {
            let output = self.aside(|code| {
                code.unless_tag(term, Tag::Variable, other);
                write(code);
                code.jump(done);
            });
            self.unless_tag(term, tag, output);
            read(self);
        } else {
            let input = self.aside(|code| {
                code.unless_tag(term, tag, other);
                read(code);
                code.jump(done);
            });
            self.unless_tag(term, Tag::Variable, input);
            write(self);
        }
        self.place(done);
    }

    /// Matches the parts with the cells of the compound in the register.
    fn read(&mut self, mut from: compile::Register, tag: Tag, parts: &Parts) {
        let mut held = None;
        for (done, &(index, part)) in parts.iter().enumerate() {
            if part == Part::Fresh(SCRATCH) {
                continue;
            }
            if part == Part::Fresh(from) && done + 1 < parts.len() {
                self.copy(RIGHT, x(from));
                held = Some(RIGHT);
                if parts[done..].iter().any(|later| self.given(later.1).is_ok()) {
                    self.copy(x(PARKED), RIGHT);
                }
                from = PARKED;
            }
            let term = held.unwrap_or_else(|| self.fetch(x(from), RIGHT));
            let found = (cell(term, tag, index), Kinds::ANY);
            held = Some(term).filter(|_| matches!(part, Part::Fresh(_)));
            match self.given(part) {
                Ok(value) => self.unify(found, value),
                Err(register) => self.set(register, found),
            }
        }
    }

    pub(super) fn unpack(
        &mut self,
        from: compile::Register,
        first: usize,
        to: &[compile::Register],
    ) {
        let parts: Vec<_> = (first..).zip(to.iter().map(|&to| Part::Fresh(to))).collect();
        match self.known.of(from) {
            Kinds::LIST => self.read(from, Tag::List, &parts),
            Kinds::STRUCTURE => self.read(from, Tag::Structure, &parts),
            _ => {
                self.copy(RIGHT, x(from));
                self.compute(Function::And, RIGHT, -8);
                for (index, &to) in (first..).zip(to).filter(|part| *part.1 != SCRATCH) {
                    self.set(to, (cell(RIGHT, Tag::Variable, index), Kinds::ANY));
                }
            }
        }
    }

    /// Writes a compound at the heap's top, and returns its size in bytes.
    fn build(&mut self, functor: Functor, parts: &Parts) -> i32 {
        let has_header = functor != Functor::LIST;
        if has_header {
            self.copy(cell(TOP, Tag::Variable, 0), functor.0);
        }
        for &(index, part) in parts {
            let value =
                self.given(part).map_or_else(|fresh| self.variable(fresh, index), |value| value.0);
            self.copy(cell(TOP, Tag::Variable, index), value);
        }
        8 * (parts.len() as i32 + i32::from(has_header))
    }

    /// Makes the register refer to this cell above the top. Returns where the reference is.
    fn variable(&mut self, register: compile::Register, index: usize) -> Place {
        if register == SCRATCH {
            self.offset(SPARE, TOP, 8 * index as i32);
        } else {
            self.set_offset(register, TOP, 8 * index as i32, Kinds::VARIABLE);
            // Reading and writing a compound must leave the same knowledge.
            self.known.set(register, Kinds::ANY);
        }
        if let Place::Register(_) = x(register) { x(register) } else { SPARE.into() }
    }

    pub(super) fn put(&mut self, to: compile::Register, functor: Functor, parts: &Parts) {
        let bytes = self.build(functor, parts);
        self.set_offset(to, TOP, tag_of(functor) as i32, Kinds::of_key(functor.0));
        self.offset(TOP, TOP, bytes);
    }

    pub(super) fn put_float(&mut self, to: compile::Register, bits: Place) {
        self.copy(cell(TOP, Tag::Variable, 1), bits);
        self.copy(cell(TOP, Tag::Variable, 0), Cell::FLOAT_HEADER);
        self.set_offset(to, TOP, Tag::Boxed as i32, Kinds::FLOAT);
        self.offset(TOP, TOP, 16);
    }

    /// Copies a ground flat term, but for its first cell, which goes into the register.
    pub(super) fn put_literal(&mut self, to: compile::Register, flat: &[Cell]) {
        let slow = self.slow();
        let bytes = 8 * (flat.len() as i32 - 1);
        let mut raw = 0;
        // The heap's margin does not cover literals.
        self.offset(LEFT, TOP, bytes);
        self.branch(LEFT, AtLeast, Field::HeapLimit, slow);
        let placed = |code: &mut Self, part: Cell| -> Place {
            if !part.is_pointer() {
                return part.into();
            }
            code.offset(SPARE, TOP, part.bits() as i32 - 8);
            SPARE.into()
        };
        for (index, &part) in flat[1..].iter().enumerate() {
            let value = if raw > 0 { part.into() } else { placed(self, part) };
            raw = if raw > 0 { raw - 1 } else { part.raw_cells() };
            self.copy(cell(TOP, Tag::Variable, index), value);
        }
        let root = placed(self, flat[0]);
        self.set(to, (root, Kinds::BOUND));
        self.copy(TOP, LEFT);
    }

    pub(super) fn fresh(&mut self, to: compile::Register, slot: Option<Slot>) {
        self.copy(cell(TOP, Tag::Variable, 0), TOP);
        slot.into_iter().for_each(|slot| self.copy(y(slot), TOP));
        self.set(to, (TOP.into(), Kinds::ANY));
        self.offset(TOP, TOP, 8);
    }

    pub(super) fn qualify(&mut self, register: compile::Register, module: Atom) {
        let [wrap, done] = self.labels();
        self.expect_key(register, Functor::QUALIFIED.0, wrap, wrap);
        self.jump(done);
        self.place(wrap);
        let parts = [(1, Part::Constant(module.into())), (2, Part::Value(register))];
        self.put(register, Functor::QUALIFIED, &parts);
        self.place(done);
    }

    /// Binds a plain variable, which is in neither `RIGHT` nor `SPARE`. Uses both.
    pub(super) fn bind(&mut self, variable: Register, value: Place) {
        let done = self.label();
        let full = self.aside(|code| {
            code.copy(Field::HeapLimit, 0);
            code.jump(done);
        });
        let trail = |code: &mut Self| {
            code.trail(variable);
            code.branch(SPARE, Greater, Field::TrailLimit, full);
            code.jump(done);
        };
        self.copy(cell(variable, Tag::Variable, 0), value);
        // Most variables are older than a choice point that was pushed just now.
        if self.known.alternative.is_some() {
            self.branch(variable, AtLeast, Field::TrailBelow, done);
            trail(self);
        } else {
            let trailed = self.aside(trail);
            self.branch(variable, Less, Field::TrailBelow, trailed);
        }
        self.place(done);
    }

    pub(super) fn unify(&mut self, left: Value, right: Value) {
        let fail = self.target(Jump::FAIL);
        self.unify_or(left, right, fail);
    }

    /// Unifies, or jumps. Uses all three spare registers; neither term may be in `LEFT`.
    pub(super) fn unify_or(&mut self, left: Value, right: Value, fail: Label) {
        let [again, bind, done] = self.labels();
        // The likeliest case is that the left one is bound to the right one.
        let (left, right) = if left.1.is(Kinds::BOUND) { (right, left) } else { (left, right) };
        self.copy(LEFT, left.0);
        if left.1.is(Kinds::BOUND) && (left.1.is(Kinds::CONSTANT) || right.1.is(Kinds::CONSTANT)) {
            return self.branch(LEFT, Unequal, right.0, fail);
        }
        self.copy(RIGHT, right.0);
        let general = self.aside(|code| {
            let routine = code.routines.unify;
            code.emit(Operation::Call(routine));
            code.branch(LEFT, Unequal, 0, done);
            code.jump(fail);
        });
        if right.1.may_be(Kinds::VARIABLE) {
            let start = self.here();
            let variable = self.aside(|code| {
                let [followed, left_variable, both_unbound] = code.labels();
                // Unlike in `follow_plain`, an unbound variable falls through: it is the likelier.
                code.if_any(RIGHT, Tag::Attributed as i32, general);
                code.copy(SPARE, cell(RIGHT, Tag::Variable, 0));
                code.branch(SPARE, Unequal, RIGHT, followed);
                let unbound = code.here();
                code.if_none(LEFT, NONVAR_BITS, left_variable);
                let bound = code.here();
                code.swap_sides();
                code.jump(bind);
                code.place(followed);
                code.copy(RIGHT, SPARE);
                code.jump(start);
                code.place(left_variable);
                code.follow_plain(LEFT, both_unbound, general);
                code.jump(unbound);
                // The younger is bound to the older.
                code.place(both_unbound);
                code.branch(LEFT, Greater, RIGHT, bind);
                code.branch(LEFT, Less, RIGHT, bound);
                code.jump(done);
            });
            self.if_none(RIGHT, NONVAR_BITS, variable);
        }
        let not_plain = self.aside(|code| {
            code.branch(LEFT, Equal, RIGHT, done);
            if right.1.is(Kinds::CONSTANT) {
                code.if_any(LEFT, NONVAR_BITS, fail);
            } else {
                code.if_constant(LEFT, fail);
            }
            code.jump(general);
        });
        let bound = self.aside(|code| {
            code.copy(LEFT, SPARE);
            code.jump(again);
        });
        self.place(again);
        self.unless_tag(LEFT, Tag::Variable, not_plain);
        self.copy(SPARE, cell(LEFT, Tag::Variable, 0));
        self.branch(SPARE, Unequal, LEFT, bound);
        self.place(bind);
        self.bind(LEFT, RIGHT.into());
        self.place(done);
    }
}
