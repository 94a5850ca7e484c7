//! Calls, exits, frames and choice points.
//!
//! To go to an address of bytecode, native code jumps to that step's native entry, or else goes back to
//! the machine. To fail, it goes to the alternative, whose own code undoes the bindings.

use super::{Kinds, Knowledge, Lane, Lowering, land};
use crate::compile::{self, Instruction, Jump, PredicateId, StoredInstruction};
use crate::jit::assembler::{Condition::*, FRAME, *};
use crate::machine::Stub;
use crate::machine::native_entry::{Field, Served};
use crate::machine::stack::{self, *};
use crate::term::Tag;

/// The labels of what the instructions of one predicate share.
#[derive(Clone, Copy)]
pub struct Exits {
    pub fail: Label,
    /// Goes back to the machine, at the address in `LEFT`.
    pub leave: Label,
    /// Likewise, for a call of the predicate in `RIGHT`.
    leave_by_call: Label,
    /// Go to the safe point before the predicate in `RIGHT`, and to that before the continuation.
    stop_on_call: Label,
    stop_on_exit: Label,
}

impl Exits {
    pub fn new(assembler: &mut Assembler) -> Exits {
        let [fail, leave, leave_by_call, stop_on_call, stop_on_exit] = assembler.labels();
        Exits { fail, leave, leave_by_call, stop_on_call, stop_on_exit }
    }
}

impl Lowering<'_> {
    pub(super) fn exits(&mut self) {
        let exits = self.exits;
        let leave = self.routines.leave as i64;
        let [no_code, fail_there] = self.labels();
        self.align();
        self.place(exits.fail);
        self.copy(LEFT, Field::Choice);
        self.copy(LEFT, field(LEFT, ALTERNATIVE));
        self.enter_native_code(no_code);
        self.place(no_code);
        self.branch(LEFT, Unequal, Stub::NextClause.address() as i64, fail_there);
        self.call_machine();
        self.enter_native_code(exits.leave);
        for (label, stub, then) in [
            (fail_there, Stub::Fail, exits.leave),
            (exits.stop_on_exit, Stub::Proceed, exits.leave),
            (exits.stop_on_call, Stub::Enter, exits.leave_by_call),
        ] {
            self.place(label);
            self.copy(LEFT, stub.address() as i64);
            self.jump(then);
        }
        self.place(exits.leave_by_call);
        self.copy(Field::Predicate, RIGHT);
        self.place(exits.leave);
        self.emit(Operation::JumpTo(leave.into()));
    }

    /// Jumps to the native code of the step at `LEFT`, if it has any.
    fn enter_native_code(&mut self, otherwise: Label) -> Option<usize> {
        self.copy(SPARE, at(LEFT, std::mem::offset_of!(StoredInstruction, native_entry) as i32));
        self.branch(SPARE, AtMost, 0, otherwise);
        self.emit(Operation::JumpTo(SPARE.into()));
        None
    }

    /// Has the machine do the current instruction, and goes on wherever that leads.
    pub(super) fn serve(&mut self) -> Option<usize> {
        let instruction = &self.steps[self.position].instruction;
        if let Instruction::Service(_) = instruction {
            // An error names the predicate that was called, which native calls do not note.
            let predicate = i64::from(self.predicate.0);
            self.copy(Field::Predicate, predicate);
        }
        let address = self.address(self.position);
        self.copy(LEFT, address);
        self.call_machine();
        if self.ways[self.position + 1].plainly && self.position + 1 < self.steps.len() {
            let known = std::mem::replace(&mut self.known, Knowledge::NONE);
            let next = self.label_at(Lane::Integers, self.position + 1);
            self.known = known;
            let address = self.address(self.position + 1);
            self.branch(LEFT, Equal, address, next);
        }
        self.enter_native_code(self.exits.leave)
    }

    /// Has the machine do the step at `LEFT`. If native code may go on, `LEFT` is the next step.
    fn call_machine(&mut self) {
        let Exits { fail, leave, .. } = self.exits;
        let routine = self.routines.serve;
        self.emit(Operation::Call(routine));
        self.copy(RIGHT, LEFT);
        self.branch(RIGHT, Equal, Served::Failed as i64, fail);
        self.copy(LEFT, Field::Next);
        self.branch(RIGHT, Equal, Served::Leave as i64, leave);
    }

    pub(super) fn continue_at_next(&mut self) {
        let next = self.address(self.position + 1);
        self.copy(Field::Continuation, next);
    }

    pub(super) fn enter(&mut self, predicate: PredicateId) -> Option<usize> {
        self.copy(RIGHT, i64::from(predicate.0));
        self.find_entry();
        // A recursive call mostly leads to this very code, and a direct jump is quicker.
        if predicate == self.predicate {
            self.known = Knowledge::NONE;
            let start = self.label_at(Lane::Integers, 0);
            let address = self.address(0);
            self.branch(LEFT, Equal, address, start);
        }
        self.enter_native_code(self.exits.leave_by_call)
    }

    /// Enters the predicate in `RIGHT`.
    pub(super) fn enter_found(&mut self) -> Option<usize> {
        self.find_entry();
        self.enter_native_code(self.exits.leave_by_call)
    }

    fn find_entry(&mut self) {
        let exits = self.exits;
        self.emit(Operation::CountDown(FUEL, exits.stop_on_call));
        self.branch(TOP, AtLeast, Field::HeapLimit, exits.stop_on_call);
        self.copy(LEFT, Field::Entries);
        self.copy(LEFT, word(LEFT, RIGHT, 0));
    }

    pub(super) fn restart(&mut self, predicate: PredicateId) -> Option<usize> {
        self.known = Knowledge::NONE;
        let start = self.label_at(Lane::Integers, 0);
        let due = self.label();
        let exits = self.exits;
        self.emit(Operation::CountDown(FUEL, due));
        self.branch(TOP, Less, Field::HeapLimit, start);
        self.place(due);
        self.copy(RIGHT, i64::from(predicate.0));
        self.jump(exits.stop_on_call);
        None
    }

    pub(super) fn proceed(&mut self, continuation: Place) -> Option<usize> {
        let exits = self.exits;
        self.copy(LEFT, continuation);
        self.branch(TOP, AtLeast, Field::HeapLimit, exits.stop_on_exit);
        self.enter_native_code(exits.leave)
    }

    /// An exit counts as a call while a choice point keeps the frame, as in the inner loop.
    pub(super) fn return_from_frame(&mut self) -> Option<usize> {
        let counted = self.label();
        let kept = self.aside(|code| {
            code.offset(FUEL, FUEL, -1);
            code.branch(FUEL, AtLeast, 0, counted);
            code.copy(Field::HeapLimit, 0);
            code.jump(counted);
        });
        self.branch(FRAME, Less, Field::Choice, kept);
        self.place(counted);
        self.pop_frame();
        self.proceed(LEFT.into())
    }

    /// Sets `LEFT` to the end of this many new words of stack, and `RIGHT` to the newest choice.
    fn claim(&mut self, words: usize) {
        let slow = self.slow();
        self.copy(RIGHT, Field::Choice);
        self.copy(LEFT, FRAME);
        self.compute(Function::Max, LEFT, RIGHT);
        self.offset(LEFT, LEFT, words as i32);
        self.branch(LEFT, Greater, Field::StackLength, slow);
    }

    pub(super) fn push_frame(&mut self, size: u8) {
        self.claim(FRAME_WORDS + usize::from(size));
        self.copy(field(LEFT, PREVIOUS_FRAME), FRAME);
        self.copy(field(LEFT, FRAME_CONTINUATION), Field::Continuation);
        self.copy(FRAME, LEFT);
    }

    /// Leaves the continuation in `LEFT` too.
    pub(super) fn pop_frame(&mut self) {
        self.copy(LEFT, field(FRAME, FRAME_CONTINUATION));
        self.copy(Field::Continuation, LEFT);
        self.copy(FRAME, field(FRAME, PREVIOUS_FRAME));
    }

    pub(super) fn push_choice(&mut self, count: u8, alternative: Jump) {
        self.claim(CHOICE_WORDS + usize::from(count));
        (0..count).for_each(|index| self.copy(saved(count, index), x(index)));
        self.copy(field(LEFT, COUNT), i64::from(count));
        self.copy(field(LEFT, TRAIL), Field::TrailLength);
        self.copy(field(LEFT, stack::HEAP), TOP);
        self.copy(field(LEFT, CONTINUATION), Field::Continuation);
        self.copy(field(LEFT, stack::FRAME), FRAME);
        self.copy(field(LEFT, PREVIOUS_CHOICE), RIGHT);
        self.copy(Field::Choice, LEFT);
        self.copy(Field::TrailBelow, TOP);
        self.set_alternative(alternative);
    }

    pub(super) fn retry(&mut self, alternative: Jump) {
        self.copy(LEFT, Field::Choice);
        self.set_alternative(alternative);
    }

    fn set_alternative(&mut self, alternative: Jump) {
        let position = land(self.position, alternative);
        let address = self.address(position);
        self.copy(field(LEFT, ALTERNATIVE), address);
        self.known.alternative = Some(position);
    }

    pub(super) fn trust(&mut self) {
        self.copy(LEFT, Field::Choice);
        self.copy(LEFT, field(LEFT, PREVIOUS_CHOICE));
        self.set_choice();
    }

    /// Makes the choice point at `LEFT` the newest.
    fn set_choice(&mut self) {
        self.copy(Field::Choice, LEFT);
        self.copy(RIGHT, field(LEFT, stack::HEAP));
        self.compute(Function::Max, RIGHT, Field::TrailFloor);
        self.copy(Field::TrailBelow, RIGHT);
        self.known.alternative = None;
    }

    pub(super) fn mark(&mut self, to: compile::Register, skip_own: bool) {
        self.copy(LEFT, Field::Choice);
        if skip_own {
            self.copy(LEFT, field(LEFT, PREVIOUS_CHOICE));
        }
        self.set_small(to, LEFT);
    }

    pub(super) fn cut(&mut self, barrier: compile::Register) {
        let slow = self.slow();
        let [older, done] = self.labels();
        self.small(barrier, slow, slow);
        self.copy(RIGHT, x(barrier));
        self.compute(Function::ShiftRight, RIGHT, 3);
        // The inner loop reads a negative barrier as a huge one.
        self.branch(RIGHT, Less, 0, slow);
        self.copy(LEFT, Field::Choice);
        self.branch(LEFT, AtMost, RIGHT, done);
        self.place(older);
        self.if_any(field(LEFT, COUNT), (CLEANUP | BASE | DOOMED | FENCE) as i32, slow);
        self.copy(LEFT, field(LEFT, PREVIOUS_CHOICE));
        self.branch(LEFT, Greater, RIGHT, older);
        self.set_choice();
        self.place(done);
    }

    /// Restores the state of the newest choice point, whose alternative is at this position.
    pub(super) fn backtrack(&mut self, position: usize, count: u8) {
        // No register is in use until the choice point's are restored.
        let [length, trail, address] = [0, 1, 2].map(kept);
        let [undo, undone, done, freed] = self.labels();
        self.copy(LEFT, Field::Choice);
        self.copy(RIGHT, field(LEFT, TRAIL));
        self.copy(length, Field::TrailLength);
        self.branch(length, AtMost, RIGHT, done);
        self.copy(trail, Field::Trail);
        let pop = |code: &mut Self| {
            code.offset(length, length, -1);
            code.copy(SPARE, word(trail, length, 0));
        };
        let unusual = self.aside(|code| {
            let put_back = code.label();
            code.copy(address, SPARE);
            code.compute(Function::And, address, -8);
            code.if_none(SPARE, NONVAR_BITS, put_back);
            pop(code);
            code.place(put_back);
            code.copy(cell(address, Tag::Variable, 0), SPARE);
            code.jump(undone);
        });
        self.place(undo);
        pop(self);
        self.unless_tag(SPARE, Tag::Variable, unusual);
        self.copy(cell(SPARE, Tag::Variable, 0), SPARE);
        self.place(undone);
        self.branch(length, Greater, RIGHT, undo);
        self.copy(Field::TrailLength, length);
        self.place(done);
        self.copy(TOP, field(LEFT, stack::HEAP));
        let below_floor = self.aside(|code| {
            code.compute(Function::Max, TOP, Field::HeapFloor);
            code.copy(Field::TrailFloor, TOP);
            code.jump(freed);
        });
        self.branch(TOP, Less, Field::TrailFloor, below_floor);
        self.place(freed);
        if self.steps[position].instruction != Instruction::Trust {
            self.copy(Field::TrailBelow, TOP);
        }
        self.copy(Field::Continuation, field(LEFT, CONTINUATION));
        self.copy(FRAME, field(LEFT, stack::FRAME));
        (0..count).for_each(|index| self.set(index, (saved(count, index), Kinds::ANY)));
    }
}

/// Where the choice point at `LEFT` keeps one of its registers.
fn saved(count: u8, index: u8) -> Place {
    field(LEFT, CHOICE_WORDS + usize::from(count - index))
}
