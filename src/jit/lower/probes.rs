//! Looking at terms: switches, type tests, comparisons of terms, `arg/3` and `functor/3`.

use super::{Kinds, Lane, Lowering};
use crate::compile::{self, Cases, Jump, Orders, Types};
use crate::jit::assembler::{Condition::*, *};
use crate::term::{Cell, Functor, Tag};

/// Up to this many keys are tried one after another, and more are halved.
const KEYS_IN_A_ROW: usize = 4;

/// The tag of the terms that have this key.
fn tag_of_key(key: Cell) -> Tag {
    match Kinds::of_key(key) {
        Kinds::LIST => Tag::List,
        Kinds::STRUCTURE => Tag::Structure,
        Kinds::BOUND => Tag::Boxed,
        _ => key.tag(),
    }
}

impl Lowering<'_> {
    pub(super) fn switch_list(&mut self, on: compile::Register, jumps: [Jump; 3]) {
        let [unbound, nil, other] = jumps.map(|jump| self.target(jump));
        let again = self.here();
        let no_list = self.aside(|code| {
            let variable = code.label();
            code.if_none(x(on), NONVAR_BITS, variable);
            code.branch(x(on), Equal, Cell::NIL, nil);
            code.jump(other);
            code.place(variable);
            code.follow(x(on), unbound);
            code.jump(again);
        });
        self.unless_tag(x(on), Tag::List, no_list);
        self.known.set(on, Kinds::LIST);
    }

    /// Resolves a register, and goes on if its key is this one. Uses `SPARE`.
    pub(super) fn expect_key(
        &mut self,
        on: compile::Register,
        key: Cell,
        unbound: Label,
        other: Label,
    ) {
        let tag = tag_of_key(key);
        let kinds = Kinds::of_key(key);
        if kinds.is(Kinds::CONSTANT) {
            self.resolve(self.value(on), unbound);
            self.branch(x(on), Unequal, key, other);
        } else if tag == Tag::Boxed || !self.known.of(on).is(kinds) {
            self.expect_tag(on, tag, unbound, other);
        }
        if matches!(tag, Tag::Structure | Tag::Boxed) {
            let term = self.fetch(x(on), SPARE);
            self.branch(cell(term, tag, 0), Unequal, key, other);
        }
        self.known.set(on, kinds);
    }

    pub(super) fn switch(
        &mut self,
        on: compile::Register,
        unbound: Jump,
        cases: &Cases,
    ) -> Option<usize> {
        let unbound = self.target(unbound);
        self.resolve(self.value(on), unbound);
        self.known.narrow(on, Kinds::BOUND);
        let (free, used): (Vec<_>, Vec<_>) =
            cases.0.iter().partition(|case| case.0 == Cell::default());
        let other = self.target(free.first().map_or(Jump::FAIL, |case: &(Cell, Jump)| case.1));
        let mut keys: Vec<(Cell, Label)> = Vec::new();
        for (key, jump) in used {
            self.known.set(on, Kinds::of_key(key));
            keys.push((key, self.target(jump)));
        }
        keys.sort_by_key(|case| case.0.bits() as i64);
        self.copy(LEFT, x(on));
        for tag in [Tag::List, Tag::Structure, Tag::Boxed] {
            let own: Vec<_> = keys.extract_if(.., |case| tag_of_key(case.0) == tag).collect();
            let Some(&(_, first)) = own.first() else { continue };
            if tag == Tag::List {
                self.if_tag(LEFT, tag, first);
                continue;
            }
            let rest = self.label();
            self.unless_tag(LEFT, tag, rest);
            self.copy(LEFT, cell(LEFT, tag, 0));
            self.search(&own, other);
            self.place(rest);
        }
        self.search(&keys, other);
        None
    }

    /// Jumps by the key in `LEFT`. The keys are in order.
    fn search(&mut self, keys: &[(Cell, Label)], other: Label) {
        if keys.len() <= KEYS_IN_A_ROW {
            keys.iter().for_each(|&(key, label)| self.branch(LEFT, Equal, key, label));
            return self.jump(other);
        }
        let (lower, upper) = keys.split_at(keys.len() / 2);
        let in_upper = self.label();
        self.branch(LEFT, AtLeast, upper[0].0, in_upper);
        self.search(lower, other);
        self.place(in_upper);
        self.search(upper, other);
    }

    /// Resolves two registers into `LEFT` and `RIGHT`, and goes on if they are identical. Else it
    /// jumps: if they cannot unify, if one is unbound, or if a short look cannot tell.
    pub(super) fn look(
        &mut self,
        left: compile::Register,
        right: compile::Register,
        different: Label,
        variable: Label,
        unsure: Label,
    ) {
        let kinds = [left, right].map(|side| self.known.of(side));
        let done = self.label();
        for (register, side) in [(LEFT, left), (RIGHT, right)] {
            let resolved = self.label();
            self.resolve(self.value(side), resolved);
            self.place(resolved);
            self.copy(register, x(side));
        }
        self.branch(LEFT, Equal, RIGHT, done);
        for (register, kinds) in [LEFT, RIGHT].into_iter().zip(kinds) {
            if kinds.may_be(Kinds::VARIABLE) {
                self.if_none(register, NONVAR_BITS, variable);
            }
        }
        if kinds.iter().any(|kinds| kinds.is(Kinds::CONSTANT)) {
            self.jump(different);
        } else {
            self.if_constant(LEFT, different);
            self.if_constant(RIGHT, different);
            let routine = self.routines.short_look;
            self.emit(Operation::Call(routine));
            self.branch(LEFT, Equal, 0, different);
            self.branch(LEFT, Less, 0, unsure);
        }
        self.place(done);
    }

    /// Calls a routine on the terms in two registers.
    pub(super) fn call_on(
        &mut self,
        routine: usize,
        left: compile::Register,
        right: compile::Register,
    ) {
        self.copy(LEFT, x(left));
        self.copy(RIGHT, x(right));
        self.emit(Operation::Call(routine));
    }

    pub(super) fn order(
        &mut self,
        left: compile::Register,
        right: compile::Register,
        accept: Orders,
        otherwise: Jump,
    ) {
        let otherwise = self.target(otherwise);
        let done = self.label();
        let general = self.aside(|code| {
            code.call_on(code.routines.compare, left, right);
            code.unless_ordered(LEFT.into(), accept, 0.into(), otherwise);
            code.jump(done);
        });
        match Orders(accept.0 & Orders::ORDERED.0) {
            Orders::EQUAL => self.look(left, right, otherwise, otherwise, general),
            Orders::LESS_OR_GREATER => {
                self.look(left, right, done, done, general);
                self.jump(otherwise);
            }
            _ => {
                let before = self.known;
                [left, right].into_iter().for_each(|side| self.small(side, general, general));
                self.unless_ordered(x(left), accept, x(right), otherwise);
                self.known = before;
            }
        }
        self.place(done);
    }

    /// `Unifies` if it `binds`, and else `Differs`.
    pub(super) fn unifies(
        &mut self,
        left: compile::Register,
        right: compile::Register,
        otherwise: Jump,
        binds: bool,
    ) {
        let slow = self.slow();
        let otherwise = self.target(otherwise);
        let done = self.label();
        let (unify, differ) = if binds { (done, otherwise) } else { (otherwise, done) };
        let general = self.aside(|code| {
            let routine = if binds { code.routines.unifies } else { code.routines.differs };
            code.call_on(routine, left, right);
            code.branch(LEFT, Equal, 0, differ);
            code.branch(LEFT, Greater, 0, unify);
            code.jump(slow);
        });
        let variable = self.aside(|code| {
            let in_order = code.label();
            code.if_none(LEFT, NONVAR_BITS, in_order);
            code.swap_sides();
            code.place(in_order);
            code.unless_tag(LEFT, Tag::Variable, general);
            code.if_none(RIGHT, NONVAR_BITS, general);
            if binds {
                code.bind(LEFT, RIGHT.into());
            }
            code.jump(unify);
        });
        self.look(left, right, differ, variable, general);
        self.jump(unify);
        self.place(done);
    }

    pub(super) fn fits(&mut self, on: compile::Register, functor: Functor, otherwise: Jump) {
        let slow = self.slow();
        let otherwise = self.target(otherwise);
        let done = self.label();
        let before = self.known;
        let unbound = self.aside(|code| {
            code.if_tag(x(on), Tag::Variable, done);
            code.jump(slow);
        });
        self.expect_key(on, functor.0, unbound, otherwise);
        self.known = before;
        self.place(done);
    }

    pub(super) fn test_type(
        &mut self,
        on: compile::Register,
        accept: Types,
        otherwise: Jump,
        unbound: Jump,
    ) {
        let refused = self.target(otherwise);
        let done = self.label();
        let accepts = |bit: u16| accept.0 >> bit & 1 == 1;
        let verdict = |tag: Tag| if accepts(tag as u16) { done } else { refused };
        let passes_variable = unbound == Jump::FAIL && accept.meets(Types::VARIABLE);
        let unbound = if unbound != Jump::FAIL {
            self.target(unbound)
        } else if verdict(Tag::Variable) == verdict(Tag::Attributed) {
            verdict(Tag::Variable)
        } else {
            self.aside(|code| {
                code.if_tag(x(on), Tag::Variable, verdict(Tag::Variable));
                code.jump(verdict(Tag::Attributed));
            })
        };
        if !accept.negated().meets(Types::BOUND) {
            self.resolve(self.value(on), unbound);
        } else if !accept.meets(Types::BOUND) && unbound != refused {
            self.expect_plain_variable(on, unbound, refused);
            self.jump(if passes_variable { verdict(Tag::Variable) } else { unbound });
        } else {
            // The first lane goes on only with a small integer, so as to know that it has one.
            let is_numeric = self.lane == Lane::Integers
                && !passes_variable
                && accepts(Tag::Integer as u16)
                && !accepts(Tag::Atom as u16)
                && !accept.meets(Types::NIL);
            if accept.meets(Types::NIL) != accepts(Tag::Atom as u16) {
                self.resolve(self.value(on), unbound);
                let verdict = if accept.meets(Types::NIL) { done } else { refused };
                self.branch(x(on), Equal, Cell::NIL, verdict);
            }
            let boxed =
                if is_numeric { self.label_at(Lane::Numbers, self.position + 1) } else { done };
            let tags = [Tag::Integer, Tag::Atom, Tag::Structure, Tag::List];
            let tags: Vec<Tag> = tags.into_iter().filter(|&tag| accepts(tag as u16)).collect();
            let other = self.aside(|code| {
                tags.iter().skip(1).for_each(|&tag| code.if_tag(x(on), tag, boxed));
                code.unless_tag(x(on), Tag::Boxed, refused);
                // The bits of `Types` from 8 on stand for the kinds of box.
                for kind in (0..3).filter(|kind| accepts(8 + kind)) {
                    let term = code.fetch(x(on), LEFT);
                    let on = cell(term, Tag::Boxed, 0);
                    let minus = i32::from(kind << 4);
                    code.emit(Operation::Test {
                        on,
                        minus,
                        mask: 3 << 4,
                        if_zero: true,
                        to: boxed,
                    });
                }
                code.jump(refused);
            });
            match tags.first() {
                Some(&tag) => self.expect_tag(on, tag, unbound, other),
                None => {
                    self.resolve(self.value(on), unbound);
                    self.jump(other);
                }
            }
            if is_numeric {
                self.known.set(on, Kinds::SMALL);
            }
        }
        self.place(done);
        if !passes_variable {
            self.known.narrow(on, Kinds::BOUND);
        }
    }

    /// Resolves a register, and goes on if it is a plain unbound variable. Uses `LEFT` and `SPARE`.
    pub(super) fn expect_plain_variable(
        &mut self,
        on: compile::Register,
        attributed: Label,
        bound: Label,
    ) {
        let again = self.here();
        let not_plain = self.aside(|code| {
            code.if_any(x(on), NONVAR_BITS, bound);
            code.follow(x(on), attributed);
            code.jump(again);
        });
        let followed = self.aside(|code| {
            code.copy(x(on), SPARE);
            code.jump(again);
        });
        let term = self.fetch(x(on), LEFT);
        self.unless_tag(term, Tag::Variable, not_plain);
        self.copy(SPARE, cell(term, Tag::Variable, 0));
        self.branch(SPARE, Unequal, term, followed);
    }

    pub(super) fn argument(
        &mut self,
        to: compile::Register,
        index: compile::Register,
        term: compile::Register,
    ) {
        let slow = self.slow();
        let fail = self.target(Jump::FAIL);
        self.small(index, slow, slow);
        let measured = self.label();
        // A list cell is read as if a header came before it.
        let list = self.aside(|code| {
            code.unless_tag(x(term), Tag::List, slow);
            code.copy(LEFT, x(term));
            code.offset(LEFT, LEFT, Tag::Structure as i32 - Tag::List as i32 - 8);
            code.copy(SPARE, 16);
            code.jump(measured);
        });
        self.expect_tag(term, Tag::Structure, slow, list);
        self.copy(LEFT, x(term));
        self.arity_in_bytes(SPARE, cell(LEFT, Tag::Structure, 0));
        self.place(measured);
        self.copy(RIGHT, x(index));
        self.offset(RIGHT, RIGHT, -(Tag::Integer as i32));
        self.branch(RIGHT, AtMost, 0, slow);
        self.branch(RIGHT, Greater, SPARE, fail);
        self.compute(Function::Add, LEFT, RIGHT);
        self.set(to, (cell(LEFT, Tag::Structure, 0), Kinds::ANY));
    }

    pub(super) fn principal(
        &mut self,
        name: compile::Register,
        arity: compile::Register,
        term: compile::Register,
    ) {
        let slow = self.slow();
        let [compound, done] = self.labels();
        self.resolve(self.value(term), slow);
        self.copy(LEFT, x(term));
        let other = self.aside(|code| {
            code.copy(SPARE, 0);
            code.unless_tag(LEFT, Tag::List, done);
            code.copy(LEFT, Functor::LIST.0);
            code.jump(compound);
        });
        self.unless_tag(LEFT, Tag::Structure, other);
        self.copy(LEFT, cell(LEFT, Tag::Structure, 0));
        self.place(compound);
        self.arity_in_bytes(SPARE, LEFT.into());
        self.name_in_header(LEFT);
        self.place(done);
        self.set(name, (LEFT.into(), Kinds::BOUND));
        self.set_offset(arity, SPARE, Tag::Integer as i32, Kinds::SMALL);
    }
}
