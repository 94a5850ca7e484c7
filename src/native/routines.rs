//! The routines that all native code shares. They are made once, and never freed.

use super::Pages;
use super::assembler::{Condition::*, *};
use super::processor::{self, KEPT_REGISTERS};
use crate::machine::Machine;
use crate::machine::shortcuts::{self, Field, Helper, SPARE_WORDS};
use crate::term::Tag;
use std::sync::OnceLock;

/// How many compounds a unification enters before it starts again in Rust, which knows of cycles.
const MAX_COMPOUNDS: i64 = 1000;

/// The routines' addresses. Those that are called keep all registers but the three spare ones.
pub struct Routines {
    enter: usize,
    /// A jump here goes back to the machine, which goes on with the bytecode at `LEFT`.
    pub leave: usize,
    /// These two are as in `shortcuts`, on `LEFT` and `RIGHT`, with the outcome in `LEFT`.
    pub unify: usize,
    pub short_look: usize,
    _pages: Pages,
}

static ROUTINES: OnceLock<Option<Routines>> = OnceLock::new();

pub fn shared() -> Option<&'static Routines> {
    let make = || {
        let mut code = Assembler::default();
        let labels = [enter, leave, unify, short_look].map(|routine| {
            code.emit(Operation::Align);
            let label = code.here();
            routine(&mut code);
            label
        });
        let pages = Pages::new(code)?;
        let [enter, leave, unify, short_look] = labels.map(|label| pages.address(label));
        Some(Routines { enter, leave, unify, short_look, _pages: pages })
    };
    ROUTINES.get_or_init(make).as_ref()
}

/// # Safety
/// The shortcut is that of the machine's next step, and the machine's window is open.
pub unsafe fn run(machine: *mut Machine, shortcut: isize) {
    let routines = shared().expect("no shortcut is made without the routines");
    // SAFETY: `enter` was assembled as such a function, and the caller promises the rest.
    unsafe {
        let enter = std::mem::transmute::<usize, processor::Entry>(routines.enter);
        enter(machine.byte_add(Field::Registers as usize), shortcut);
    }
}

/// The registers that native code changes, with the machine's own place for each.
const CHANGING: [(Register, Field); 3] =
    [(TOP, Field::Top), (FRAME, Field::Frame), (FUEL, Field::Fuel)];

fn save(code: &mut Assembler, registers: std::ops::Range<u8>) {
    registers.for_each(|index| code.copy(home(index), kept(index)));
}

fn restore(code: &mut Assembler, registers: std::ops::Range<u8>) {
    registers.for_each(|index| code.copy(kept(index), home(index)));
}

fn enter(code: &mut Assembler) {
    code.emit(Operation::Enter);
    for (register, field) in
        [(HEAP, Field::Heap), (STACK, Field::Stack)].into_iter().chain(CHANGING)
    {
        code.copy(register, field);
    }
    restore(code, 0..KEPT_REGISTERS);
    code.emit(Operation::JumpTo(LEFT.into()));
}

fn leave(code: &mut Assembler) {
    code.copy(Field::Next, LEFT);
    CHANGING.into_iter().for_each(|(register, field)| code.copy(field, register));
    save(code, 0..KEPT_REGISTERS);
    code.emit(Operation::Leave);
}

/// Ends a routine by calling Rust. The first `saved` registers are in the machine already.
fn finish_in_rust(code: &mut Assembler, helper: Helper, saved: u8) {
    save(code, saved..KEPT_REGISTERS);
    code.copy(Field::Top, TOP);
    code.offset(SPARE, MACHINE, -(Field::Registers as i32));
    code.emit(Operation::CallRust(helper));
    restore(code, 0..KEPT_REGISTERS);
    code.emit(Operation::Return);
}

fn short_look(code: &mut Assembler) {
    finish_in_rust(code, shortcuts::short_look, 0);
}

/// Unifies in the order that `Machine::unify_terms` does. At anything rare it hands both terms to
/// that, which finds the bindings made so far in place and makes the rest.
fn unify(code: &mut Assembler) {
    const BORROWED: u8 = 5;
    // The arguments still to unify run from `here` to `end`, and from `there`. `depth` counts the
    // spare words in use: two for the terms, and three for each run that is put off.
    let [here, there, end, depth, budget] = [0, 1, 2, 3, 4].map(kept);
    let spare = (Field::SpareWords as i32 - Field::Registers as i32) / 8;
    let [pair, next, load, bound, both_bound, left_unbound, swap, bind, bind_trailed] =
        code.labels();
    let [list, descend, replace, run_ended, fail, succeed, rare, left_variable, right_variable] =
        code.labels();
    save(code, 0..BORROWED);
    code.copy(at(MACHINE, 8 * spare), LEFT);
    code.copy(at(MACHINE, 8 * spare + 8), RIGHT);
    [(here, 0), (end, 0), (depth, 2), (budget, MAX_COMPOUNDS)]
        .into_iter()
        .for_each(|(register, value)| code.copy(register, value));
    // Goes on with what a plain variable is bound to.
    let follow = |code: &mut Assembler, term: Register, unbound: Label| {
        code.if_any(term, Tag::Attributed as i32, rare);
        code.copy(SPARE, cell(term, Tag::Variable, 0));
        code.branch(SPARE, Equal, term, unbound);
        code.copy(term, SPARE);
    };

    code.place(pair);
    code.if_none(LEFT, BOUND, left_variable);
    code.place(bound);
    code.if_none(RIGHT, BOUND, right_variable);
    code.place(both_bound);
    code.branch(LEFT, Equal, RIGHT, next);
    code.if_constant(LEFT, fail);
    code.copy(SPARE, LEFT);
    code.compute(Function::Xor, SPARE, RIGHT);
    code.if_any(SPARE, 7, fail);
    code.if_tag(LEFT, Tag::List, list);
    code.unless_tag(LEFT, Tag::Structure, rare);
    code.copy(SPARE, cell(LEFT, Tag::Structure, 0));
    code.branch(SPARE, Unequal, cell(RIGHT, Tag::Structure, 0), fail);
    // The arity, in bytes.
    code.compute(Function::ShiftRight, SPARE, 1);
    code.compute(Function::And, SPARE, 0x7fff_fff8);
    [LEFT, RIGHT].into_iter().for_each(|term| code.offset(term, term, 8 - Tag::Structure as i32));
    code.place(descend);
    code.emit(Operation::CountDown(budget, rare));
    code.branch(here, Equal, end, replace);
    code.branch(depth, Greater, SPARE_WORDS as i64 - 3, rare);
    for (index, register) in (0..).zip([here, there, end]) {
        code.copy(word(MACHINE, depth, spare + index), register);
    }
    code.offset(depth, depth, 3);
    code.place(replace);
    [(here, LEFT), (there, RIGHT), (end, SPARE)]
        .into_iter()
        .for_each(|(to, from)| code.copy(to, from));
    code.compute(Function::Add, end, LEFT);

    code.place(next);
    code.branch(here, Equal, end, run_ended);
    code.place(load);
    for (term, address) in [(LEFT, here), (RIGHT, there)] {
        code.copy(term, cell(address, Tag::Variable, 0));
        code.offset(address, address, 8);
    }
    code.if_any(LEFT, BOUND, bound);
    code.place(left_variable);
    follow(code, LEFT, left_unbound);
    code.jump(pair);

    code.place(right_variable);
    follow(code, RIGHT, swap);
    code.jump(bound);

    code.place(list);
    code.copy(SPARE, 16);
    [LEFT, RIGHT].into_iter().for_each(|term| code.offset(term, term, -(Tag::List as i32)));
    code.jump(descend);

    // Of two variables, the younger is bound to the older.
    let both_unbound = code.label();
    code.place(left_unbound);
    code.if_any(RIGHT, BOUND, bind);
    follow(code, RIGHT, both_unbound);
    code.jump(left_unbound);
    code.place(both_unbound);
    code.branch(LEFT, Greater, RIGHT, bind);
    code.branch(LEFT, Equal, RIGHT, next);
    code.place(swap);
    [(SPARE, LEFT), (LEFT, RIGHT), (RIGHT, SPARE)]
        .into_iter()
        .for_each(|(to, from)| code.copy(to, from));
    code.place(bind);
    code.branch(LEFT, Less, Field::TrailBelow, bind_trailed);
    code.copy(cell(LEFT, Tag::Variable, 0), RIGHT);
    code.jump(next);
    code.place(bind_trailed);
    code.copy(SPARE, Field::TrailLength);
    code.branch(SPARE, AtLeast, Field::TrailLimit, rare);
    code.copy(cell(LEFT, Tag::Variable, 0), RIGHT);
    code.copy(RIGHT, Field::Trail);
    code.copy(word(RIGHT, SPARE, 0), LEFT);
    code.offset(SPARE, SPARE, 1);
    code.copy(Field::TrailLength, SPARE);
    code.branch(here, Unequal, end, load);

    code.place(run_ended);
    code.branch(depth, Equal, 2, succeed);
    code.offset(depth, depth, -3);
    for (index, register) in (0..).zip([here, there, end]) {
        code.copy(register, word(MACHINE, depth, spare + index));
    }
    code.jump(load);

    for (label, outcome) in [(fail, 0), (succeed, 1)] {
        code.place(label);
        code.copy(LEFT, outcome);
        restore(code, 0..BORROWED);
        code.emit(Operation::Return);
    }
    code.place(rare);
    code.copy(LEFT, at(MACHINE, 8 * spare));
    code.copy(RIGHT, at(MACHINE, 8 * spare + 8));
    finish_in_rust(code, shortcuts::unify, BORROWED);
}
