//! The two routines that walk a pair of compounds: unifying them, and a short look at them.
//!
//! Each takes terms in `LEFT` and `RIGHT`, and returns a number in `LEFT`. It borrows the registers
//! of the first five arguments, and the machine's spare words.

use super::assembler::{Condition::*, *};
use super::idioms::{restore, save};
use super::processor::KEPT_REGISTERS;
use crate::machine::native_entry::{self, Field, MAX_LOOKS, SPARE_WORDS};
use crate::term::Tag;

/// How many compounds a unification enters before it starts again in Rust, which knows of cycles.
const MAX_COMPOUNDS: i64 = 1000;

/// A word with a header's tag.
const NO_TERM: i64 = -1;

const BORROWED: u8 = 5;
/// The arguments still to be walked run from `HERE` to `END`, and from `THERE`.
const HERE: Register = kept(0);
const THERE: Register = kept(1);
const END: Register = kept(2);
/// The position of the first spare word, in words from `MACHINE`.
const SPARES: i32 = (Field::SpareWords as i32 - Field::Registers as i32) / 8;

fn spare_word(index: i32) -> Place {
    at(MACHINE, 8 * (SPARES + index))
}

/// Begins the arguments of two terms that have this tag, and for structures this header.
fn begin(code: &mut Assembler, terms: [Register; 2], tag: Tag) {
    let skipped = if tag == Tag::Structure { 8 } else { 0 };
    if tag == Tag::Structure {
        code.arity_in_bytes(END, cell(terms[0], tag, 0));
    }
    code.offset(HERE, terms[0], skipped - tag as i32);
    code.offset(THERE, terms[1], skipped - tag as i32);
    if tag == Tag::Structure {
        code.compute(Function::Add, END, HERE)
    } else {
        code.offset(END, HERE, 16)
    }
}

fn take_arguments(code: &mut Assembler) {
    for (term, address) in [(LEFT, HERE), (RIGHT, THERE)] {
        code.copy(term, cell(address, Tag::Variable, 0));
        code.offset(address, address, 8);
    }
}

/// Of bound terms that are not one cell, goes on with those that have the same tag and point
/// somewhere. The others cannot unify.
fn expect_like_pointers(code: &mut Assembler, otherwise: Label) {
    code.if_constant(LEFT, otherwise);
    code.copy(SPARE, LEFT);
    code.compute(Function::Xor, SPARE, RIGHT);
    code.if_any(SPARE, 7, otherwise);
}

fn finish(code: &mut Assembler, label: Label, outcome: i64) {
    code.place(label);
    code.copy(LEFT, outcome);
    restore(code, 0..BORROWED);
    code.emit(Operation::Return);
}

/// Gives the outcome of a look at two structures if their own cells tell it: if they hold different
/// constants in one argument, or nothing but constants and unbound variables. That settles most
/// looks of a search, with one jump that is hard to predict where the full look has several for
/// each argument.
fn scan_structures(code: &mut Assembler, terms: [Register; 2], outcomes: [Label; 3]) {
    let [different, unsure, identical] = outcomes;
    let [again, ended, done] = code.labels();
    [LEFT, RIGHT].into_iter().for_each(|term| code.unless_tag(term, Tag::Structure, done));
    code.branch(cell(LEFT, Tag::Structure, 0), Unequal, cell(RIGHT, Tag::Structure, 0), different);
    code.copy(terms[0], LEFT);
    code.copy(terms[1], RIGHT);
    begin(code, terms, Tag::Structure);
    code.branch(HERE, Equal, END, identical);
    code.place(again);
    take_arguments(code);
    // One less than a constant has bits 1 and 2 clear. `LEFT` becomes all ones if both have.
    code.copy(SPARE, LEFT);
    code.compute(Function::Xor, SPARE, RIGHT);
    [LEFT, RIGHT].into_iter().for_each(|term| code.offset(term, term, -1));
    code.compute(Function::Or, LEFT, RIGHT);
    code.compute(Function::And, LEFT, 6);
    code.offset(LEFT, LEFT, -1);
    code.compute(Function::ShiftRight, LEFT, 63);
    code.compute(Function::And, LEFT, SPARE);
    code.branch(LEFT, Unequal, 0, different);
    code.branch(HERE, Unequal, END, again);

    // The bits in which any two arguments differ.
    let differences = spare_word(0);
    code.copy(differences, 0);
    begin(code, terms, Tag::Structure);
    let again = code.here();
    for (term, address) in [(LEFT, HERE), (RIGHT, THERE)] {
        // One of the two numbers is zero for a constant, and the other for an unbound variable.
        code.copy(term, cell(address, Tag::Variable, 0));
        code.offset(SPARE, term, -1);
        code.compute(Function::And, SPARE, 6);
        code.compute(Function::Xor, term, address);
        code.compute(Function::Min, term, SPARE);
    }
    code.compute(Function::Or, LEFT, RIGHT);
    code.branch(LEFT, Unequal, 0, ended);
    take_arguments(code);
    code.compute(Function::Xor, LEFT, RIGHT);
    code.compute(Function::Or, LEFT, differences);
    code.copy(differences, LEFT);
    code.branch(HERE, Unequal, END, again);
    code.branch(LEFT, Equal, 0, identical);
    code.jump(unsure);

    code.place(ended);
    code.copy(LEFT, terms[0]);
    code.copy(RIGHT, terms[1]);
    code.place(done);
}

/// The inner loop's `identical`, for bound terms that are not one cell: 1 if they are identical,
/// 0 if they cannot unify, and -1 if it cannot tell.
pub fn short_look(code: &mut Assembler) {
    // The pair to look into next. The left is `NO_TERM` while there is none.
    let inner = [kept(3), kept(4)];
    let looks = spare_word(0);
    let incomplete = spare_word(1);
    let [pair, bound, alike, keep, next, run_ended, list, none_left] = code.labels();
    let [different, unsure, identical] = code.labels();
    let [variables, resolved] = [(); 2].map(|()| code.labels::<2>());
    save(code, 0..BORROWED);
    scan_structures(code, inner, [different, unsure, identical]);
    for (place, value) in [
        (HERE.into(), 0),
        (END.into(), 0),
        (inner[0].into(), NO_TERM),
        (looks, MAX_LOOKS as i64),
        (incomplete, 0),
    ] {
        code.copy(place, value);
    }

    code.place(bound);
    expect_like_pointers(code, different);
    code.if_tag(LEFT, Tag::List, alike);
    code.copy(SPARE, LEFT);
    code.compute(Function::And, SPARE, -8);
    code.copy(SPARE, cell(SPARE, Tag::Variable, 0));
    let boxes = code.label();
    code.if_tag(LEFT, Tag::Boxed, boxes);
    code.branch(SPARE, Unequal, cell(RIGHT, Tag::Structure, 0), different);
    code.place(alike);
    code.branch(inner[0], Equal, NO_TERM, keep);
    code.copy(incomplete, 1);
    code.place(keep);
    code.copy(inner[0], LEFT);
    code.copy(inner[1], RIGHT);

    code.place(next);
    code.branch(HERE, Equal, END, run_ended);
    code.place(pair);
    take_arguments(code);
    for (side, term) in [LEFT, RIGHT].into_iter().enumerate() {
        code.if_none(term, NONVAR_BITS, variables[side]);
        code.place(resolved[side]);
    }
    code.branch(LEFT, Equal, RIGHT, next);
    [LEFT, RIGHT].into_iter().for_each(|term| code.if_none(term, NONVAR_BITS, alike));
    code.jump(bound);
    for (side, term) in [LEFT, RIGHT].into_iter().enumerate() {
        code.place(variables[side]);
        code.follow(term.into(), resolved[side]);
        code.if_none(term, NONVAR_BITS, variables[side]);
        code.jump(resolved[side]);
    }
    code.place(boxes);
    code.branch(SPARE, Equal, cell(RIGHT, Tag::Boxed, 0), alike);
    code.jump(different);

    code.place(run_ended);
    code.copy(SPARE, looks);
    code.emit(Operation::CountDown(SPARE, unsure));
    code.copy(looks, SPARE);
    code.branch(inner[0], Equal, NO_TERM, none_left);
    code.if_none(inner[1], NONVAR_BITS, unsure);
    code.if_tag(inner[0], Tag::List, list);
    code.unless_tag(inner[0], Tag::Structure, unsure);
    begin(code, inner, Tag::Structure);
    code.copy(inner[0], NO_TERM);
    code.jump(next);
    code.place(list);
    begin(code, inner, Tag::List);
    code.copy(inner[0], NO_TERM);
    code.jump(pair);

    code.place(none_left);
    code.branch(incomplete, Unequal, 0, unsure);
    for (label, outcome) in [(identical, 1), (different, 0), (unsure, -1)] {
        finish(code, label, outcome);
    }
}

/// Unifies in the order that `Machine::unify_terms` does, and returns 1 or 0. At anything rare it
/// hands both terms to that, which finds the bindings made so far in place and makes the rest.
pub fn unify(code: &mut Assembler) {
    // `depth` counts the spare words in use: two for the terms, and three for each run put off.
    let [depth, budget] = [3, 4].map(kept);
    let run = |index: i32| word(MACHINE, depth, SPARES + index);
    let [pair, left_bound, left_variable, right_variable, left_unbound, both_unbound] =
        code.labels();
    let [swap, bind, bind_trailed, descend, list, next, load, run_ended] = code.labels();
    let [fail, succeed, rare] = code.labels();
    save(code, 0..BORROWED);
    code.copy(spare_word(0), LEFT);
    code.copy(spare_word(1), RIGHT);
    for (register, value) in [(HERE, 0), (END, 0), (depth, 2), (budget, MAX_COMPOUNDS)] {
        code.copy(register, value);
    }

    code.place(pair);
    code.if_none(LEFT, NONVAR_BITS, left_variable);
    code.place(left_bound);
    code.if_none(RIGHT, NONVAR_BITS, right_variable);
    code.branch(LEFT, Equal, RIGHT, next);
    expect_like_pointers(code, fail);
    code.emit(Operation::CountDown(budget, rare));
    code.branch(HERE, Equal, END, descend);
    code.branch(depth, Greater, SPARE_WORDS as i64 - 3, rare);
    (0..).zip([HERE, THERE, END]).for_each(|(index, register)| code.copy(run(index), register));
    code.offset(depth, depth, 3);
    code.place(descend);
    code.if_tag(LEFT, Tag::List, list);
    code.unless_tag(LEFT, Tag::Structure, rare);
    code.branch(cell(LEFT, Tag::Structure, 0), Unequal, cell(RIGHT, Tag::Structure, 0), fail);
    begin(code, [LEFT, RIGHT], Tag::Structure);

    code.place(next);
    code.branch(HERE, Equal, END, run_ended);
    code.place(load);
    take_arguments(code);
    code.if_any(LEFT, NONVAR_BITS, left_bound);
    code.place(left_variable);
    code.follow_plain(LEFT, left_unbound, rare);
    code.jump(pair);

    code.place(right_variable);
    code.follow_plain(RIGHT, swap, rare);
    code.jump(left_bound);

    code.place(list);
    begin(code, [LEFT, RIGHT], Tag::List);
    code.jump(load);

    code.place(left_unbound);
    code.if_any(RIGHT, NONVAR_BITS, bind);
    code.follow_plain(RIGHT, both_unbound, rare);
    code.jump(left_unbound);
    // The younger is bound to the older.
    code.place(both_unbound);
    code.branch(LEFT, Greater, RIGHT, bind);
    code.branch(LEFT, Equal, RIGHT, next);
    code.place(swap);
    code.swap_sides();
    code.place(bind);
    code.branch(LEFT, Less, Field::TrailBelow, bind_trailed);
    code.copy(cell(LEFT, Tag::Variable, 0), RIGHT);
    code.jump(next);
    code.place(bind_trailed);
    code.branch(Field::TrailLength, AtLeast, Field::TrailLimit, rare);
    code.copy(cell(LEFT, Tag::Variable, 0), RIGHT);
    code.trail(LEFT);
    code.branch(HERE, Unequal, END, load);

    code.place(run_ended);
    code.branch(depth, Equal, 2, succeed);
    code.offset(depth, depth, -3);
    (0..).zip([HERE, THERE, END]).for_each(|(index, register)| code.copy(register, run(index)));
    code.jump(load);

    finish(code, fail, 0);
    finish(code, succeed, 1);
    code.place(rare);
    save(code, BORROWED..KEPT_REGISTERS);
    code.copy(Field::Top, TOP);
    code.copy(LEFT, spare_word(0));
    code.copy(RIGHT, spare_word(1));
    code.offset(SPARE, MACHINE, -(Field::Registers as i32));
    code.emit(Operation::CallRust(native_entry::unify));
    restore(code, 0..KEPT_REGISTERS);
    code.emit(Operation::Return);
}
