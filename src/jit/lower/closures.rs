//! `call/N` of a small closure whose predicate was looked up lately.

use super::Lowering;
use super::terms::PARKED;
use crate::database::Recent;
use crate::jit::assembler::{Condition::*, *};
use crate::machine::native_entry::Field;
use crate::term::{Atom, Cell, Functor, Tag};

/// The most arguments that a closure may bring, and the most that may be added to them.
const MAX_OWN: u8 = 8;
const MAX_EXTRA: u8 = 4;

impl Lowering<'_> {
    pub(super) fn call_closure(&mut self, extra: u8, module: Atom) -> Option<usize> {
        if extra > MAX_EXTRA {
            return self.give_up();
        }
        let slow = self.slow();
        let [plain, found] = self.labels();
        let resolve =
            |code: &mut Self, term: Register| code.resolve((term.into(), super::Kinds::ANY), slow);
        // The closure goes to `LEFT`, and its module to `RIGHT`.
        self.copy(LEFT, x(0));
        self.copy(RIGHT, Cell::atom(module));
        resolve(self, LEFT);
        self.unless_tag(LEFT, Tag::Structure, plain);
        self.branch(cell(LEFT, Tag::Structure, 0), Unequal, Functor::QUALIFIED.0, plain);
        self.copy(RIGHT, cell(LEFT, Tag::Structure, 1));
        self.copy(LEFT, cell(LEFT, Tag::Structure, 2));
        [RIGHT, LEFT].into_iter().for_each(|term| resolve(self, term));
        self.unless_tag(RIGHT, Tag::Atom, slow);
        self.place(plain);
        self.copy(x(PARKED), LEFT);

        // The functor that is called goes to `LEFT`.
        let added = Functor::new(Atom(0), extra.into()).0.bits() as i32;
        let atom = self.aside(|code| {
            code.unless_tag(LEFT, Tag::Atom, slow);
            code.offset(LEFT, LEFT, added - Tag::Atom as i32);
            code.jump(found);
        });
        self.unless_tag(LEFT, Tag::Structure, atom);
        self.copy(LEFT, cell(LEFT, Tag::Structure, 0));
        self.arity_in_bytes(SPARE, LEFT.into());
        self.branch(SPARE, Greater, 8 * i64::from(MAX_OWN), slow);
        self.offset(LEFT, LEFT, added - Tag::Header as i32);
        self.place(found);
        self.find_recent(slow);

        self.arity_in_bytes(SPARE, LEFT.into());
        self.copy(LEFT, x(PARKED));
        for own in 0..=MAX_OWN {
            let larger = self.label();
            self.branch(SPARE, Greater, 8 * i64::from(own + extra), larger);
            let mut moves: Vec<u8> = (0..extra).collect();
            if own > 0 {
                moves.reverse();
            }
            moves.into_iter().for_each(|index| self.copy(x(own + index), x(1 + index)));
            (0..own).for_each(|index| {
                self.copy(x(index), cell(LEFT, Tag::Structure, 1 + usize::from(index)))
            });
            self.enter_found();
            self.place(larger);
        }
        self.jump(slow);
        None
    }

    /// From a functor in `LEFT` and a module in `RIGHT` to their predicate in `RIGHT`.
    fn find_recent(&mut self, otherwise: Label) {
        let entries = (Field::Recent as i32 - Field::Registers as i32) / 8;
        self.copy(SPARE, RIGHT);
        self.compute(Function::ShiftRight, SPARE, 20);
        self.compute(Function::Add, SPARE, LEFT);
        self.compute(Function::Multiply, SPARE, Recent::SPREAD as i64);
        // Twice the position, as an entry has two words.
        self.compute(Function::ShiftRight, SPARE, 63 - i64::from(Recent::BITS));
        self.compute(Function::And, SPARE, (2 << Recent::BITS) - 2);
        self.branch(LEFT, Unequal, word(MACHINE, SPARE, entries), otherwise);
        self.copy(SPARE, word(MACHINE, SPARE, entries + 1));
        self.compute(Function::ShiftRight, RIGHT, 32);
        self.compute(Function::Xor, RIGHT, SPARE);
        self.compute(Function::ShiftLeft, RIGHT, 32);
        self.branch(RIGHT, Unequal, 0, otherwise);
        self.copy(RIGHT, SPARE);
        self.compute(Function::ShiftRight, RIGHT, 32);
    }
}
