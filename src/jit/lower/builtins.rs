//! The common cases of the built-ins that symbolic programs call most: `compare/3`, and `functor/3`
//! and `=..` on small structures. Calling the built-in would cost more than these do.

use super::terms::PARKED;
use super::{Kinds, Lowering};
use crate::compile;
use crate::jit::assembler::{Condition::*, *};
use crate::machine::native_entry::Field;
use crate::term::{Atom, Cell, Functor, Tag};

/// The built-ins count the work on a wider structure.
const MAX_ARITY: i64 = 7;

impl Lowering<'_> {
    pub(super) fn builtin(
        &mut self,
        builtin: u16,
        arguments: &[compile::Register],
    ) -> Option<usize> {
        let is = |name| self.catalogue.inline(name, arguments.len()) == Some(builtin);
        match *arguments {
            [order, left, right] if is("compare") => self.compare_terms(order, left, right),
            [term, name, arity] if is("functor") => self.skeleton(term, name, arity),
            [term, list] if is("=..") => self.univ(term, list),
            _ => return self.give_up(),
        }
        Some(1)
    }

    /// The heap's margin does not cover built-ins.
    fn expect_room(&mut self) {
        let slow = self.slow();
        self.offset(LEFT, TOP, 16 * (MAX_ARITY as i32 + 1));
        self.branch(LEFT, AtLeast, Field::HeapLimit, slow);
    }

    fn compare_terms(
        &mut self,
        order: compile::Register,
        left: compile::Register,
        right: compile::Register,
    ) {
        let slow = self.slow();
        let [compared, found] = self.labels();
        self.expect_plain_variable(order, slow, slow);
        let general = self.aside(|code| {
            code.call_on(code.routines.compare, left, right);
            code.jump(compared);
        });
        [left, right].into_iter().for_each(|side| self.small(side, general, general));
        self.copy(LEFT, x(left));
        self.compute(Function::ShiftRight, LEFT, 3);
        self.copy(RIGHT, x(right));
        self.compute(Function::ShiftRight, RIGHT, 3);
        self.compute(Function::Subtract, LEFT, RIGHT);
        self.place(compared);
        for (name, condition) in [(Atom::LESS, Less), (Atom::GREATER, Greater)] {
            self.copy(RIGHT, Cell::atom(name));
            self.branch(LEFT, condition, 0, found);
        }
        self.copy(RIGHT, Cell::atom(Atom::EQUALS));
        self.place(found);
        self.copy(LEFT, x(order));
        self.bind(LEFT, RIGHT.into());
    }

    /// Binds the variable in a register to the structure from the top to `RIGHT`, whose arguments
    /// are written. Its name is in `LEFT`.
    fn close_structure(&mut self, term: compile::Register) {
        let slow = self.slow();
        self.unless_tag(LEFT, Tag::Atom, slow);
        self.branch(LEFT, Equal, Cell::atom(Functor::LIST.name()), slow);
        // A header has sixteen times the arity.
        self.offset(SPARE, RIGHT, -8);
        self.compute(Function::Subtract, SPARE, TOP);
        self.compute(Function::ShiftLeft, SPARE, 1);
        self.compute(Function::Add, LEFT, SPARE);
        self.compute(Function::Or, LEFT, Tag::Header as i64);
        self.copy(cell(TOP, Tag::Variable, 0), LEFT);
        self.offset(SPARE, TOP, Tag::Structure as i32);
        self.copy(TOP, RIGHT);
        self.copy(LEFT, x(term));
        self.bind(LEFT, SPARE.into());
    }

    fn skeleton(
        &mut self,
        term: compile::Register,
        name: compile::Register,
        arity: compile::Register,
    ) {
        let slow = self.slow();
        self.expect_plain_variable(term, slow, slow);
        self.resolve(self.value(name), slow);
        self.small(arity, slow, slow);
        self.expect_room();
        self.copy(LEFT, x(arity));
        self.compute(Function::ShiftRight, LEFT, 3);
        self.branch(LEFT, AtMost, 0, slow);
        self.branch(LEFT, Greater, MAX_ARITY, slow);
        self.offset(RIGHT, TOP, 8);
        let again = self.here();
        self.copy(cell(RIGHT, Tag::Variable, 0), RIGHT);
        self.offset(RIGHT, RIGHT, 8);
        self.offset(LEFT, LEFT, -1);
        self.branch(LEFT, Greater, 0, again);
        self.copy(LEFT, x(name));
        self.close_structure(term);
    }

    fn univ(&mut self, term: compile::Register, list: compile::Register) {
        let slow = self.slow();
        let [unbound, done] = self.labels();
        self.expect_room();
        self.resolve(self.value(term), unbound);
        self.list_of_parts(term);
        // The built-in decides between failure and an error.
        self.unify_or(self.value(list), (RIGHT.into(), Kinds::LIST), slow);
        self.jump(done);
        self.place(unbound);
        self.unless_tag(x(term), Tag::Variable, slow);
        self.structure_of_parts(term, list);
        self.place(done);
    }

    /// Sets `RIGHT` to the list of a constant's or a structure's name and arguments.
    fn list_of_parts(&mut self, term: compile::Register) {
        let slow = self.slow();
        let [again, ended] = self.labels();
        // The arguments still to copy run from `LEFT` to `RIGHT`, and `SPARE` is the next element.
        self.copy(SPARE, x(term));
        self.copy(LEFT, 0);
        self.copy(RIGHT, 0);
        self.copy(x(PARKED), TOP);
        self.if_constant(SPARE, again);
        self.unless_tag(SPARE, Tag::Structure, slow);
        self.offset(LEFT, SPARE, 8 - Tag::Structure as i32);
        self.copy(SPARE, cell(SPARE, Tag::Structure, 0));
        self.arity_in_bytes(RIGHT, SPARE.into());
        self.branch(RIGHT, Greater, 8 * MAX_ARITY, slow);
        self.compute(Function::Add, RIGHT, LEFT);
        self.name_in_header(SPARE);
        self.place(again);
        self.copy(cell(TOP, Tag::Variable, 0), SPARE);
        self.branch(LEFT, Equal, RIGHT, ended);
        self.offset(SPARE, TOP, 16 + Tag::List as i32);
        self.copy(cell(TOP, Tag::Variable, 1), SPARE);
        self.copy(SPARE, cell(LEFT, Tag::Variable, 0));
        self.offset(LEFT, LEFT, 8);
        self.offset(TOP, TOP, 16);
        self.jump(again);
        self.place(ended);
        self.copy(cell(TOP, Tag::Variable, 1), Cell::NIL);
        self.offset(TOP, TOP, 16);
        self.copy(RIGHT, x(PARKED));
        self.offset(RIGHT, RIGHT, Tag::List as i32);
    }

    fn structure_of_parts(&mut self, term: compile::Register, list: compile::Register) {
        let slow = self.slow();
        let [again, ended] = self.labels();
        // The name and the arguments are copied above the top, up to `RIGHT`.
        self.copy(LEFT, x(list));
        self.copy(RIGHT, TOP);
        self.place(again);
        self.resolve((LEFT.into(), Kinds::ANY), slow);
        self.unless_tag(LEFT, Tag::List, ended);
        self.offset(SPARE, TOP, 8 * MAX_ARITY as i32);
        self.branch(RIGHT, Greater, SPARE, slow);
        self.copy(cell(RIGHT, Tag::Variable, 0), cell(LEFT, Tag::List, 0));
        self.copy(LEFT, cell(LEFT, Tag::List, 1));
        self.offset(RIGHT, RIGHT, 8);
        self.jump(again);
        self.place(ended);
        self.branch(LEFT, Unequal, Cell::NIL, slow);
        self.branch(RIGHT, Equal, TOP, slow);
        self.copy(LEFT, cell(TOP, Tag::Variable, 0));
        self.resolve((LEFT.into(), Kinds::ANY), slow);
        let [compound, done] = self.labels();
        self.offset(SPARE, TOP, 8);
        self.branch(RIGHT, Greater, SPARE, compound);
        self.copy(RIGHT, LEFT);
        self.unless_constant(LEFT, slow);
        self.copy(LEFT, x(term));
        self.bind(LEFT, RIGHT.into());
        self.jump(done);
        self.place(compound);
        self.close_structure(term);
        self.place(done);
    }
}
