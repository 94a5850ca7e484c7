//! The inner loop: the common case of every instruction, on raw pointers.
//!
//! Whatever is rare or may allocate leaves for `general`, which starts the same instruction again
//! with checked access. The unchecked accesses here rest on four invariants, which a build with
//! debug assertions checks:
//!
//! - Code comes from the compiler, so jumps stay inside it, slots inside their frame, and every
//!   register that is read holds a term.
//! - Every address in a term is below the heap's top.
//! - At least `HEAP_MARGIN` cells are free at each safe point and after each visit to `general`.
//! - Frames and choice points lie within the stack's length, which is checked as they are pushed.

use super::Machine;
use super::linking::Stub;
use super::numbers::{both_small, on_floats, on_integers};
use super::stack::*;
use crate::compile::{Instruction, Jump, OperandKind, Operator, Register, key};
use crate::term::{Cell, Functor, Tag};
use std::cmp::Ordering;

/// The heap while the loop runs. Offsets are in bytes, as a variable cell's bits are.
#[derive(Clone, Copy)]
struct RawHeap {
    base: *mut u8,
    top: u64,
    #[cfg(debug_assertions)]
    capacity: u64,
}

impl RawHeap {
    #[inline(always)]
    unsafe fn at(self, offset: u64) -> *mut Cell {
        #[cfg(debug_assertions)]
        assert!(offset < self.capacity && offset.is_multiple_of(8));
        unsafe { self.base.add(offset as usize).cast() }
    }

    /// Cell number `index` of a term known to have this tag.
    #[inline(always)]
    unsafe fn part(self, term: Cell, tag: Tag, index: usize) -> Cell {
        let offset = term.0 - tag as u64 + 8 * index as u64;
        debug_assert!(term.is(tag) && offset < self.top);
        unsafe { *self.at(offset) }
    }

    /// The cell that any pointer points at.
    #[inline(always)]
    unsafe fn target(self, term: Cell) -> Cell {
        debug_assert!(term.0 & !7 < self.top);
        unsafe { *self.at(term.0 & !7) }
    }

    #[inline(always)]
    unsafe fn resolve(self, mut term: Cell) -> Cell {
        while term.is_variable() {
            let next = unsafe { self.target(term) };
            if next == term {
                break;
            }
            term = next;
        }
        term
    }

    #[inline(always)]
    unsafe fn key(self, term: Cell) -> Cell {
        key(term, |_| unsafe { self.target(term) })
    }

    /// The value of a resolved float, or of an integer that a float holds exactly.
    #[inline(always)]
    unsafe fn float(self, term: Cell) -> Option<f64> {
        unsafe {
            if term.is(Tag::Boxed) && self.part(term, Tag::Boxed, 0) == Cell::FLOAT_HEADER {
                return Some(f64::from_bits(self.part(term, Tag::Boxed, 1).0));
            }
        }
        term.as_small().filter(|value| value.unsigned_abs() < 1 << 53).map(|value| value as f64)
    }

    #[inline(always)]
    unsafe fn push(&mut self, cell: Cell) {
        unsafe { *self.at(self.top) = cell };
        self.top += 8;
    }

    /// A cell with this tag that points at what is pushed next.
    #[inline(always)]
    fn next(self, tag: Tag) -> Cell {
        Cell(self.top + tag as u64)
    }

    #[inline(always)]
    unsafe fn fresh(&mut self) -> Cell {
        let variable = self.next(Tag::Variable);
        unsafe { self.push(variable) };
        variable
    }

    #[inline(always)]
    unsafe fn pair(&mut self, tag: Tag, first: Cell, second: Cell) -> Cell {
        let term = self.next(tag);
        unsafe { [first, second].into_iter().for_each(|cell| self.push(cell)) };
        term
    }
}

impl Machine {
    /// Runs instructions until one of them stops the machine.
    pub(super) fn dispatch(&mut self) {
        // SAFETY: see the module's invariants.
        unsafe { self.dispatch_unchecked() }
    }

    #[allow(unsafe_op_in_unsafe_fn)]
    #[inline(never)]
    unsafe fn dispatch_unchecked(&mut self) {
        use Instruction as Do;
        self.heap_margin();
        'resume: loop {
            let mut next = self.thread.next as *const Instruction;
            let mut heap = RawHeap {
                base: self.heap.cells.as_mut_ptr().cast(),
                top: self.heap_top(),
                #[cfg(debug_assertions)]
                capacity: 8 * self.heap.cells.capacity() as u64,
            };
            let mut frame = self.thread.stack.as_mut_ptr().add(self.thread.frame);

            macro_rules! x {
                ($register:expr) => {
                    self.thread.registers[$register as Register as usize]
                };
            }
            // A word of the stack, counted down from the end of a frame or choice point.
            macro_rules! word {
                ($end:expr, $field:expr) => {
                    *{
                        let word = $end.sub($field as usize);
                        debug_assert!(self.thread.stack.as_mut_ptr_range().contains(&word));
                        word
                    }
                };
            }
            macro_rules! y {
                ($slot:expr) => {
                    word!(frame, FRAME_WORDS + 1 + $slot as usize)
                };
            }
            macro_rules! end_of {
                ($index:expr) => {
                    self.thread.stack.as_mut_ptr().add($index as usize)
                };
            }
            macro_rules! publish_heap {
                () => {
                    self.heap.cells.set_len(heap.top as usize / 8)
                };
            }

            'run: loop {
                'general: {
                    'fail: {
                        macro_rules! go {
                            ($distance:expr) => {{
                                next = next.offset($distance as isize);
                                continue 'run;
                            }};
                        }
                        macro_rules! jump {
                            ($jump:expr) => {{
                                if $jump == Jump::FAIL {
                                    break 'fail;
                                }
                                go!($jump.0)
                            }};
                        }
                        macro_rules! test {
                            ($holds:expr, $otherwise:expr) => {
                                if $holds { go!(1) } else { jump!($otherwise) }
                            };
                        }
                        macro_rules! bind {
                            ($variable:expr, $value:expr) => {{
                                let (variable, value) = ($variable, $value);
                                if variable.is(Tag::Variable) {
                                    *heap.at(variable.0) = value;
                                    if variable.0 < self.thread.trail_below {
                                        self.thread.trail.push(variable);
                                    }
                                } else {
                                    publish_heap!();
                                    self.bind_attributed(variable, value);
                                }
                            }};
                        }
                        macro_rules! unify {
                            ($left:expr, $right:expr) => {{
                                let (left, right) = (heap.resolve($left), heap.resolve($right));
                                if left == right {
                                } else if left.is_variable() && !right.is_variable() {
                                    bind!(left, right)
                                } else if right.is_variable() && !left.is_variable() {
                                    bind!(right, left)
                                } else {
                                    publish_heap!();
                                    if !left.is_pointer() || !self.unify_terms::<false>(left, right)
                                    {
                                        break 'fail;
                                    }
                                }
                            }};
                        }
                        macro_rules! constant {
                            ($term:expr, $constant:expr) => {{
                                let (term, constant) = (heap.resolve($term), $constant);
                                if term != constant {
                                    if !term.is_variable() {
                                        break 'fail;
                                    }
                                    bind!(term, constant)
                                }
                            }};
                        }
                        // Follows `$term` until it has the tag, is unbound, or is something else.
                        macro_rules! follow {
                            ($term:ident, $tag:expr, $found:block, $unbound:block, $other:block) => {
                                loop {
                                    if $term.is($tag) $found
                                    if !$term.is_variable() $other
                                    let target = heap.target($term);
                                    if target == $term $unbound
                                    $term = target;
                                }
                            };
                        }
                        macro_rules! get_list {
                            ($on:expr, |$head:ident, $tail:ident| $read:block, $write:block) => {{
                                let mut term = x!($on);
                                follow!(
                                    term,
                                    Tag::List,
                                    {
                                        let ($head, $tail) = (heap.part(term, Tag::List, 0), heap.part(term, Tag::List, 1));
                                        $read
                                        go!(1)
                                    },
                                    {
                                        let list = heap.next(Tag::List);
                                        $write
                                        bind!(term, list);
                                        go!(1)
                                    },
                                    { break 'fail }
                                )
                            }};
                        }
                        macro_rules! operands {
                            ($functor:expr, |$kind:ident, $index:ident, $constant:ident| $each:block) => {
                                for _ in 0..$functor.arity() {
                                    next = next.add(1);
                                    let Do::Operand {
                                        kind: $kind,
                                        index: $index,
                                        constant: $constant,
                                    } = *next
                                    else {
                                        debug_assert!(
                                            false,
                                            "a structure is followed by its operands"
                                        );
                                        std::hint::unreachable_unchecked()
                                    };
                                    $each
                                }
                            };
                        }
                        macro_rules! build {
                            ($functor:expr) => {{
                                let is_list = $functor == Functor::LIST;
                                let term =
                                    heap.next(if is_list { Tag::List } else { Tag::Structure });
                                if !is_list {
                                    heap.push($functor.0);
                                }
                                operands!($functor, |kind, index, constant| {
                                    if kind == OperandKind::Value {
                                        heap.push(x!(index));
                                    } else if kind == OperandKind::Fresh {
                                        x!(index) = heap.fresh();
                                    } else {
                                        heap.push(if kind == OperandKind::Saved {
                                            Cell(y!(index))
                                        } else {
                                            constant
                                        });
                                    }
                                });
                                term
                            }};
                        }
                        macro_rules! operate {
                            ($operator:expr, $to:expr, $left:expr, $right:expr) => {{
                                let (mut left, mut right) = ($left, $right);
                                if !both_small(left, right) {
                                    (left, right) = (heap.resolve(left), heap.resolve(right));
                                    if !both_small(left, right) {
                                        let (Some(left), Some(right)) =
                                            (heap.float(left), heap.float(right))
                                        else {
                                            break 'general;
                                        };
                                        let Some(value) = on_floats($operator, left, right) else {
                                            break 'general;
                                        };
                                        x!($to) = heap.pair(
                                            Tag::Boxed,
                                            Cell::FLOAT_HEADER,
                                            Cell(value.to_bits()),
                                        );
                                        go!(1)
                                    }
                                }
                                let Some(value) = on_integers($operator, left, right) else {
                                    break 'general;
                                };
                                x!($to) = value;
                                go!(1)
                            }};
                        }
                        macro_rules! compare {
                            ($left:expr, $right:expr, $accept:expr, $otherwise:expr, $unknown:expr) => {{
                                let (mut left, mut right) = ($left, $right);
                                if !both_small(left, right) {
                                    (left, right) = (heap.resolve(left), heap.resolve(right));
                                    if !both_small(left, right) {
                                        let floats = heap.float(left).zip(heap.float(right));
                                        match floats
                                            .and_then(|(left, right)| left.partial_cmp(&right))
                                        {
                                            Some(order) => {
                                                test!($accept.accepts(Some(order)), $otherwise)
                                            }
                                            None if $unknown == Jump::FAIL => break 'general,
                                            None => go!($unknown.0),
                                        }
                                    }
                                }
                                test!(
                                    $accept.accepts(Some((left.0 as i64).cmp(&(right.0 as i64)))),
                                    $otherwise
                                )
                            }};
                        }
                        macro_rules! enter {
                            ($predicate:expr, $entry:expr) => {{
                                self.thread.fuel -= 1;
                                if self.thread.fuel < 0 || heap.top >= self.thread.heap_limit {
                                    self.thread.predicate = $predicate;
                                    next = Stub::Enter.address() as *const Instruction;
                                    break 'general;
                                }
                                next = $entry;
                                continue 'run;
                            }};
                            ($predicate:expr) => {{
                                self.thread.predicate = $predicate;
                                debug_assert!(($predicate.0 as usize) < self.linkage.entries.len());
                                enter!(
                                    $predicate,
                                    *self.linkage.entries.get_unchecked($predicate.0 as usize)
                                        as *const Instruction
                                )
                            }};
                        }
                        macro_rules! pop_frame {
                            () => {{
                                self.thread.continuation =
                                    word!(frame, FRAME_CONTINUATION) as usize;
                                self.thread.frame = word!(frame, PREVIOUS_FRAME) as usize;
                                frame = end_of!(self.thread.frame);
                            }};
                        }
                        macro_rules! proceed {
                            () => {{
                                if heap.top >= self.thread.heap_limit {
                                    next = Stub::Proceed.address() as *const Instruction;
                                    break 'general;
                                }
                                next = self.thread.continuation as *const Instruction;
                                continue 'run;
                            }};
                        }
                        macro_rules! set_choice {
                            ($choice:expr) => {{
                                self.thread.choice = $choice;
                                self.thread.trail_below = word!(end_of!(self.thread.choice), HEAP)
                                    .max(self.thread.heap_floor);
                            }};
                        }
                        macro_rules! push_choice {
                            ($count:expr, $alternative:expr) => {{
                                let (start, count) = (self.thread.top(), $count as usize);
                                let choice = start + count + CHOICE_WORDS;
                                if choice > self.thread.stack.len() {
                                    break 'general;
                                }
                                let end = end_of!(choice);
                                copy_registers(
                                    self.thread.registers.as_ptr(),
                                    end_of!(start).cast(),
                                    count,
                                );
                                word!(end, COUNT) = count as u64;
                                word!(end, TRAIL) = self.thread.trail.len() as u64;
                                word!(end, HEAP) = heap.top;
                                word!(end, CONTINUATION) = self.thread.continuation as u64;
                                word!(end, FRAME) = self.thread.frame as u64;
                                word!(end, PREVIOUS_CHOICE) = self.thread.choice as u64;
                                word!(end, ALTERNATIVE) =
                                    next.offset($alternative.0 as isize) as u64;
                                (self.thread.choice, self.thread.trail_below) = (choice, heap.top);
                                go!(1)
                            }};
                        }

                        match *next {
                            Do::SwitchList { on, head, tail, unbound, nil, other } => {
                                let mut term = x!(on);
                                follow!(
                                    term,
                                    Tag::List,
                                    {
                                        x!(on) = term;
                                        (x!(head), x!(tail)) = (
                                            heap.part(term, Tag::List, 0),
                                            heap.part(term, Tag::List, 1),
                                        );
                                        go!(1)
                                    },
                                    { jump!(unbound) },
                                    { if term == Cell::NIL { jump!(nil) } else { jump!(other) } }
                                )
                            }
                            Do::SwitchKey { on, unbound, other, key } => {
                                let term = heap.resolve(x!(on));
                                if term.is_variable() {
                                    jump!(unbound)
                                }
                                x!(on) = term;
                                test!(heap.key(term) == key, other)
                            }
                            Do::Switch { on, unbound, ref cases } => {
                                let term = heap.resolve(x!(on));
                                if term.is_variable() {
                                    jump!(unbound)
                                }
                                x!(on) = term;
                                let case = cases.find(heap.key(term));
                                jump!(case)
                            }
                            Do::Same { left, right, different, unknown } => {
                                let (left, right) =
                                    (heap.resolve(x!(left)), heap.resolve(x!(right)));
                                if left == right {
                                    go!(1)
                                }
                                let unsure = left.is_variable()
                                    || right.is_variable()
                                    || heap.key(left) == heap.key(right);
                                if unsure { jump!(unknown) } else { jump!(different) }
                            }

                            Do::Try { count, alternative } => push_choice!(count, alternative),
                            Do::Branch { count, alternative } => {
                                self.thread.continuation = next.add(1) as usize;
                                push_choice!(count, alternative)
                            }
                            Do::Retry { alternative } => {
                                word!(end_of!(self.thread.choice), ALTERNATIVE) =
                                    next.offset(alternative.0 as isize) as u64;
                                go!(1)
                            }
                            Do::Trust => {
                                set_choice!(
                                    word!(end_of!(self.thread.choice), PREVIOUS_CHOICE) as usize
                                );
                                go!(1)
                            }
                            Do::Mark { to, skip_own } => {
                                let own = self.thread.choice;
                                x!(to) = Cell::count(if skip_own {
                                    word!(end_of!(own), PREVIOUS_CHOICE) as usize
                                } else {
                                    own
                                });
                                go!(1)
                            }
                            Do::Cut { barrier } => {
                                let (barrier, mut choice) =
                                    (heap.resolve(x!(barrier)).address(), self.thread.choice);
                                while choice > barrier {
                                    if word!(end_of!(choice), COUNT) & (CLEANUP | BASE) != 0 {
                                        break 'general;
                                    }
                                    choice = word!(end_of!(choice), PREVIOUS_CHOICE) as usize;
                                }
                                set_choice!(choice);
                                go!(1)
                            }
                            Do::Jump(distance) => go!(distance.0),
                            Do::Fail => break 'fail,

                            Do::GetListFreshFresh { on, head, tail } => get_list!(
                                on,
                                |first, rest| {
                                    (x!(head), x!(tail)) = (first, rest);
                                },
                                {
                                    (x!(head), x!(tail)) = (heap.fresh(), heap.fresh());
                                }
                            ),
                            Do::GetListValueFresh { on, head, tail } => get_list!(
                                on,
                                |first, rest| {
                                    unify!(first, x!(head));
                                    x!(tail) = rest;
                                },
                                {
                                    heap.push(x!(head));
                                    x!(tail) = heap.fresh();
                                }
                            ),
                            Do::GetListFreshValue { on, head, tail } => get_list!(
                                on,
                                |first, rest| {
                                    unify!(rest, x!(tail));
                                    x!(head) = first;
                                },
                                {
                                    let rest = x!(tail);
                                    x!(head) = heap.fresh();
                                    heap.push(rest);
                                }
                            ),
                            Do::GetListValueValue { on, head, tail } => get_list!(
                                on,
                                |first, rest| {
                                    unify!(first, x!(head));
                                    unify!(rest, x!(tail));
                                },
                                {
                                    heap.pair(Tag::List, x!(head), x!(tail));
                                }
                            ),
                            Do::GetListConstantFresh { on, tail, head } => get_list!(
                                on,
                                |first, rest| {
                                    constant!(first, head);
                                    x!(tail) = rest;
                                },
                                {
                                    heap.push(head);
                                    x!(tail) = heap.fresh();
                                }
                            ),
                            Do::GetStructure { on, functor } => {
                                let term = heap.resolve(x!(on));
                                if term.is_variable() {
                                    bind!(term, build!(functor));
                                    go!(1)
                                }
                                let mut argument =
                                    if term.is(Tag::Structure) && heap.target(term) == functor.0 {
                                        heap.at(term.0 - Tag::Structure as u64).add(1)
                                    } else if term.is(Tag::List) && functor == Functor::LIST {
                                        heap.at(term.0 - Tag::List as u64)
                                    } else {
                                        break 'fail;
                                    };
                                operands!(functor, |kind, index, constant| {
                                    if kind == OperandKind::Fresh {
                                        x!(index) = *argument;
                                    } else if kind == OperandKind::Constant {
                                        constant!(*argument, constant);
                                    } else {
                                        unify!(
                                            *argument,
                                            if kind == OperandKind::Value {
                                                x!(index)
                                            } else {
                                                Cell(y!(index))
                                            }
                                        );
                                    }
                                    argument = argument.add(1);
                                });
                                go!(1)
                            }
                            Do::GetConstant { on, constant } => {
                                constant!(x!(on), constant);
                                go!(1)
                            }
                            Do::Unify { left, right } => {
                                unify!(x!(left), x!(right));
                                go!(1)
                            }
                            Do::Unpack { from, first, ref to } => {
                                let arguments = heap.at(x!(from).0 & !7).add(first as usize);
                                to.each(|index, to| x!(to) = *arguments.add(index));
                                go!(1)
                            }

                            Do::PutList { to, head, tail } => {
                                x!(to) = heap.pair(Tag::List, x!(head), x!(tail));
                                go!(1)
                            }
                            Do::PutStructure { to, functor } => {
                                x!(to) = build!(functor);
                                go!(1)
                            }
                            Do::PutConstant { to, constant } => {
                                x!(to) = constant;
                                go!(1)
                            }
                            Do::PutFloat { to, value } => {
                                x!(to) = heap.pair(
                                    Tag::Boxed,
                                    Cell::FLOAT_HEADER,
                                    Cell(value.to_bits()),
                                );
                                go!(1)
                            }
                            Do::Fresh { to } => {
                                x!(to) = heap.fresh();
                                go!(1)
                            }
                            Do::FreshSaved { to, slot } => {
                                let variable = heap.fresh();
                                (x!(to), y!(slot)) = (variable, variable.0);
                                go!(1)
                            }
                            Do::Move(ref moves) => {
                                moves.each(|_, each| x!(each.to) = x!(each.from));
                                go!(1)
                            }
                            Do::Load(ref loads) => {
                                loads.each(|_, each| x!(each.to) = Cell(y!(each.from)));
                                go!(1)
                            }
                            Do::Save(ref saves) => {
                                saves.each(|_, each| y!(each.to) = x!(each.from).0);
                                go!(1)
                            }

                            Do::Allocate { size, ref from } => {
                                let end = self.thread.top() + FRAME_WORDS + size as usize;
                                if end > self.thread.stack.len() {
                                    break 'general;
                                }
                                frame = end_of!(end);
                                word!(frame, PREVIOUS_FRAME) = self.thread.frame as u64;
                                word!(frame, FRAME_CONTINUATION) = self.thread.continuation as u64;
                                self.thread.frame = end;
                                from.each(|slot, from| y!(slot) = x!(from).0);
                                go!(1)
                            }
                            Do::Call { ref loads, predicate } => {
                                loads.each(|_, each| x!(each.to) = Cell(y!(each.from)));
                                self.thread.continuation = next.add(1) as usize;
                                enter!(predicate)
                            }
                            Do::LastCall { ref loads, predicate } => {
                                loads.each(|_, each| x!(each.to) = Cell(y!(each.from)));
                                pop_frame!();
                                enter!(predicate)
                            }
                            Do::Execute { ref moves, predicate } => {
                                moves.each(|_, each| x!(each.to) = x!(each.from));
                                enter!(predicate)
                            }
                            Do::Loop { ref moves, start, predicate } => {
                                moves.each(|_, each| x!(each.to) = x!(each.from));
                                enter!(predicate, next.offset(start.0 as isize))
                            }
                            Do::Proceed => proceed!(),
                            Do::Return => {
                                pop_frame!();
                                proceed!()
                            }
                            Do::Wake if self.thread.woken.is_empty() => go!(1),

                            Do::Add { to, left, right } => {
                                operate!(Operator::Add, to, x!(left), x!(right))
                            }
                            Do::Subtract { to, left, right } => {
                                operate!(Operator::Subtract, to, x!(left), x!(right))
                            }
                            Do::Multiply { to, left, right } => {
                                operate!(Operator::Multiply, to, x!(left), x!(right))
                            }
                            Do::AddConstant { to, left, right } => {
                                std::hint::assert_unchecked(right.is(Tag::Integer));
                                operate!(Operator::Add, to, x!(left), right)
                            }
                            Do::Operate { to, left, right, operator } => {
                                operate!(operator, to, x!(left), x!(right))
                            }
                            Do::OperateConstant { to, left, operator, right } => {
                                operate!(operator, to, x!(left), right)
                            }
                            Do::Evaluate { to, from } => {
                                let term = heap.resolve(x!(from));
                                if !term.is(Tag::Integer) {
                                    break 'general;
                                }
                                x!(to) = term;
                                go!(1)
                            }
                            Do::Compare { left, right, accept, otherwise, unknown } => {
                                compare!(x!(left), x!(right), accept, otherwise, unknown)
                            }
                            Do::CompareConstant { left, accept, otherwise, unknown, right } => {
                                std::hint::assert_unchecked(right.is(Tag::Integer));
                                compare!(x!(left), right, accept, otherwise, unknown)
                            }
                            Do::Order { left, right, accept, otherwise } => {
                                let (left, right) =
                                    (heap.resolve(x!(left)), heap.resolve(x!(right)));
                                if left == right || both_small(left, right) {
                                    test!(
                                        accept
                                            .accepts(Some((left.0 as i64).cmp(&(right.0 as i64)))),
                                        otherwise
                                    )
                                }
                                let holds = accept.accepts(Some(Ordering::Less));
                                let only_identity =
                                    holds == accept.accepts(Some(Ordering::Greater));
                                if only_identity
                                    && (left.is_variable()
                                        || right.is_variable()
                                        || heap.key(left) != heap.key(right))
                                {
                                    test!(holds, otherwise)
                                }
                                break 'general;
                            }
                            Do::Type { on, accept, otherwise, unbound } => {
                                let term = heap.resolve(x!(on));
                                if term.is_variable() && unbound != Jump::FAIL {
                                    go!(unbound.0)
                                }
                                x!(on) = term;
                                let kind = if term.is(Tag::Boxed) {
                                    8 + (heap.target(term).0 >> 4 & 3)
                                } else {
                                    term.0 & 7
                                };
                                test!(accept.0 >> kind & 1 == 1, otherwise)
                            }
                            Do::Unifies { left, right, otherwise }
                            | Do::Differs { left, right, otherwise } => {
                                let (left, right) =
                                    (heap.resolve(x!(left)), heap.resolve(x!(right)));
                                if left != right
                                    && (left.is_variable()
                                        || right.is_variable()
                                        || heap.key(left) == heap.key(right))
                                {
                                    break 'general;
                                }
                                test!(
                                    (left == right) == matches!(*next, Do::Unifies { .. }),
                                    otherwise
                                )
                            }
                            Do::Argument { to, index, term } => {
                                let (index, term) =
                                    (heap.resolve(x!(index)), heap.resolve(x!(term)));
                                let position = index.address();
                                if !index.is(Tag::Integer)
                                    || !term.is(Tag::Structure)
                                    || position.wrapping_sub(1)
                                        >= Functor(heap.target(term)).arity()
                                {
                                    break 'general;
                                }
                                x!(to) = heap.part(term, Tag::Structure, position);
                                go!(1)
                            }
                            Do::Principal { name, arity, term } => {
                                let term = heap.resolve(x!(term));
                                (x!(name), x!(arity)) = if term.is_compound() {
                                    let functor = Functor(heap.key(term));
                                    (functor.name().into(), Cell::count(functor.arity()))
                                } else if term.is_variable() {
                                    break 'general;
                                } else {
                                    (term, Cell::count(0))
                                };
                                go!(1)
                            }
                            Do::Wake
                            | Do::SoftCut { .. }
                            | Do::PutLiteral { .. }
                            | Do::Inline { .. }
                            | Do::Operand { .. }
                            | Do::Service(_) => break 'general,
                        }
                    }

                    let end = end_of!(self.thread.choice);
                    let length = word!(end, TRAIL) as usize;
                    let mut remaining = self.thread.trail.len();
                    while remaining > length {
                        let entry = *self.thread.trail.as_ptr().add(remaining - 1);
                        if !entry.is(Tag::Variable) {
                            self.thread.trail.set_len(remaining);
                            publish_heap!();
                            self.undo(length);
                            break;
                        }
                        *heap.at(entry.0) = entry;
                        remaining -= 1;
                    }
                    self.thread.trail.set_len(length);
                    heap.top = word!(end, HEAP).max(self.thread.heap_floor);
                    self.thread.trail_below = heap.top;
                    self.thread.continuation = word!(end, CONTINUATION) as usize;
                    self.thread.frame = word!(end, FRAME) as usize;
                    frame = end_of!(self.thread.frame);
                    let count = word!(end, COUNT) as u8 as usize;
                    copy_registers(
                        end.sub(CHOICE_WORDS + count).cast(),
                        self.thread.registers.as_mut_ptr(),
                        count,
                    );
                    next = word!(end, ALTERNATIVE) as *const Instruction;
                    continue 'run;
                }

                publish_heap!();
                self.thread.next = next as usize;
                self.general(&*next);
                if self.thread.stop.is_some() {
                    return;
                }
                self.heap_margin();
                continue 'resume;
            }
        }
    }
}

/// Copies four cells at a time without a call, so up to three beyond `count`: a choice point's
/// fields follow its registers, and the registers beyond its count are dead.
#[inline(always)]
unsafe fn copy_registers(from: *const Cell, to: *mut Cell, count: usize) {
    let mut done = 0;
    loop {
        // SAFETY: both sides have three cells to spare, as said above.
        unsafe {
            for index in done..done + 4 {
                to.add(index).write(from.add(index).read_volatile());
            }
        }
        done += 4;
        if done >= count {
            break;
        }
    }
}
