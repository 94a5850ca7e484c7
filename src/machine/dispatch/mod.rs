//! The inner loop: the common case of every instruction.
//!
//! A case that is rare or may allocate goes to `slow_path`, which starts the same instruction again
//! with checked access. The `match` binds an instruction's jump targets with `ref`, so that a
//! target is read from memory only if the jump is taken.
//!
//! Each `*_if_next` method runs one kind of instruction, if that is the next one. The arm for that
//! kind calls it. So do the arms of the instructions that most often come just before that kind,
//! which saves them a trip through the `match`.

mod arithmetic;
mod calls;
mod raw;
mod terms;

use super::code_store::Stub;
use super::numbers::{both_small, on_float, on_integer};
use super::stack::*;
use super::{Machine, OccursCheck};
use crate::compile::{Batch, Instruction, Jump, Operator, Register, StoredInstruction, Transfer};
use crate::term::{Cell, Functor, Tag};
use arithmetic::{accepts_cells, small};
use raw::{Exit, Flow, Raw, slow_unless};
use std::cmp::Ordering;
use std::hint::cold_path;
use terms::Part;

impl Machine {
    /// Runs instructions until one of them stops the machine.
    pub(super) fn dispatch(&mut self) {
        while self.execution.stop.is_none() {
            if self.checks_occurs() {
                self.dispatch_while::<true>()
            } else {
                self.dispatch_while::<false>()
            }
        }
    }

    #[inline(always)]
    pub(super) fn checks_occurs(&self) -> bool {
        self.flags.occurs_check != OccursCheck::False
    }

    /// The loop exists twice, so that the occurs check costs nothing while it is off, and holds
    /// from the very next instruction once it is on.
    #[inline(never)]
    fn dispatch_while<const CHECKED: bool>(&mut self) {
        while self.execution.stop.is_none() && self.checks_occurs() == CHECKED {
            if !CHECKED && self.may_enter_native_code() {
                self.run_native_code();
                if self.execution.stop.is_some() || self.checks_occurs() {
                    return;
                }
            }
            let mut raw = Raw::<CHECKED>::new(self);
            let is_slow = loop {
                match raw.step() {
                    Ok(()) => {}
                    Err(Exit::Fail) if CHECKED && raw.machine.execution.occurs_error.is_some() => {
                        raw.next = Stub::Fail.address() as *const StoredInstruction;
                        break true;
                    }
                    Err(Exit::Fail) if raw.retry().is_ok() => {}
                    Err(Exit::Slow) => break true,
                    Err(Exit::Fail | Exit::Hot) => break false,
                }
            };
            cold_path();
            raw.publish();
            let instruction = raw.instruction();
            self.execution.next = std::ptr::from_ref(instruction) as usize;
            if is_slow {
                self.slow_path(instruction);
            }
        }
    }

    /// Restores the state of the newest choice point, whose alternative becomes the next step.
    #[inline(always)]
    pub(super) fn backtrack(&mut self) {
        let mut raw = Raw::<false>::new(self);
        raw.backtrack();
        raw.publish();
        self.execution.next = raw.next as usize;
    }
}

impl<const CHECKED: bool> Raw<'_, CHECKED> {
    #[inline(always)]
    fn step(&mut self) -> Flow {
        use Instruction as Do;
        match *self.instruction() {
            Do::SwitchList { .. } => return self.switch_list_if_next(),
            Do::SwitchKey { on, ref unbound, ref other, ref key } => {
                let Ok(term) = self.bound(self.x(on)) else { return self.jump(unbound) };
                self.set_x(on, term);
                if self.key(term) != *key {
                    return self.jump(other);
                }
                self.advance()?;
                return self.unpack_if_next();
            }
            Do::Switch { on, ref unbound, ref cases } => {
                let Ok(term) = self.bound(self.x(on)) else { return self.jump(unbound) };
                self.set_x(on, term);
                self.jump(&cases.find(self.key(term)))?;
                return self.unpack_if_next();
            }
            Do::Same { left, right, ref different, ref unknown } => {
                let left = self.resolve(self.x(left));
                let right = self.resolve(self.x(right));
                match self.identical(left, right) {
                    Some(true) => {}
                    Some(false) => return self.jump(different),
                    None => return self.jump(unknown),
                }
            }

            Do::Try { count, ref alternative } => {
                self.push_choice(count, self.target_of(alternative))?
            }
            Do::Branch { count, ref alternative } => {
                self.machine.execution.continuation = self.next.wrapping_add(1) as usize;
                self.push_choice(count, self.target_of(alternative))?;
            }
            Do::Retry { ref alternative } => self.set_alternative(alternative),
            Do::Trust => self.pop_choice(),
            Do::Mark { to, skip_own } => {
                let own = self.machine.execution.choice;
                let choice =
                    if skip_own { *self.field(own, PREVIOUS_CHOICE) as usize } else { own };
                self.set_x(to, Cell::count(choice));
            }
            Do::Cut { barrier } => self.cut(self.resolve(self.x(barrier)).address())?,
            Do::Jump(ref jump) => return self.go(jump),
            Do::Fail => return Err(Exit::Fail),

            Do::GetListFreshFresh { on, head, tail } => {
                self.get_list(on, Part::Fresh(head), Part::Fresh(tail))?
            }
            Do::GetListValueFresh { on, head, tail } => {
                self.get_list(on, Part::Value(head), Part::Fresh(tail))?;
                self.advance()?;
                return self.loop_if_next();
            }
            Do::GetListFreshValue { on, head, tail } => {
                self.get_list(on, Part::Fresh(head), Part::Value(tail))?
            }
            Do::GetListValueValue { on, head, tail } => {
                self.get_list(on, Part::Value(head), Part::Value(tail))?
            }
            Do::GetListConstantFresh { on, tail, head } => {
                self.get_list(on, Part::Constant(head), Part::Fresh(tail))?
            }
            Do::GetStructure { on, functor } => self.get_structure(on, functor)?,
            Do::GetConstant { on, constant } => {
                self.unify_constant(self.x(on), constant)?;
                self.advance()?;
                return self.proceed_if_next();
            }
            Do::Unify { left, right } => {
                self.unify(self.x(left), self.x(right))?;
                self.advance()?;
                return self.proceed_if_next();
            }
            Do::Unpack { .. } => return self.unpack_if_next(),

            Do::PutList { to, head, tail } => {
                let list = self.pair(Tag::List, self.x(head), self.x(tail));
                self.set_x(to, list);
            }
            Do::PutStructure { to, functor } => {
                let term = self.build(functor);
                self.set_x(to, term);
            }
            Do::PutConstant { to, constant } => self.set_x(to, constant),
            Do::PutFloat { to, value } => {
                let float = self.new_float(value);
                self.set_x(to, float);
            }
            // A short string, or an integer of two words.
            Do::PutLiteral { to, ref term } if term.0.len() <= 4 && term.0[0].is(Tag::Boxed) => {
                slow_unless(self.top + 24 < self.machine.execution.heap_limit)?;
                self.set_x(to, self.here(Tag::Boxed));
                term.0[1..].iter().for_each(|&cell| self.push(cell));
            }
            Do::Fresh { to } => {
                let variable = self.fresh();
                self.set_x(to, variable);
            }
            Do::FreshSaved { .. } => return self.fresh_or_call_if_next(),
            Do::Move(ref moves) => self.moves(moves),
            Do::Load(ref loads) => self.loads(loads),
            Do::Save(ref saves) => saves.each(|_, save| self.set_y(save.to, self.x(save.from))),

            Do::Allocate { size, ref from } => {
                self.push_frame(size)?;
                from.each(|slot, from| self.set_y(slot as u8, self.x(from)));
                self.advance()?;
                return self.fresh_or_call_if_next();
            }
            Do::Call { .. } => return self.call_if_next(),
            Do::LastCall { ref loads, ref predicate } => {
                self.loads(loads);
                self.pop_frame();
                return self.enter(*predicate);
            }
            Do::Execute { ref moves, ref predicate } => {
                self.moves(moves);
                return self.enter(*predicate);
            }
            Do::Loop { .. } => return self.loop_if_next(),
            Do::Proceed => return self.proceed(),
            Do::Return => {
                return self.return_from_frame();
            }
            Do::Wake if self.machine.execution.woken_from == usize::MAX => {}

            Do::Add { to, left, right } => {
                self.operate(Operator::Add, to, self.x(left), self.x(right))?
            }
            Do::Subtract { to, left, right } => {
                self.operate(Operator::Subtract, to, self.x(left), self.x(right))?;
                self.advance()?;
                return self.compare_if_next();
            }
            Do::Multiply { to, left, right } => {
                self.operate(Operator::Multiply, to, self.x(left), self.x(right))?
            }
            Do::AddConstant { to, left, right } => {
                self.operate(Operator::Add, to, self.x(left), small(right))?;
                self.advance()?;
                return self.loop_if_next();
            }
            Do::Operate { to, left, right, operator } => {
                self.operate(operator, to, self.x(left), self.x(right))?
            }
            Do::OperateConstant { to, left, operator, right } => {
                self.operate(operator, to, self.x(left), small(right))?
            }
            Do::Evaluate { to, from, function } => {
                let argument = self.resolve(self.x(from));
                let value = match argument.as_small().and_then(|value| on_integer(function, value))
                {
                    Some(value) => Cell::small(value),
                    None => {
                        let value =
                            self.float(argument).and_then(|value| on_float(function, value));
                        self.new_float(value.ok_or(Exit::Slow)?)
                    }
                };
                self.set_x(to, value);
            }
            Do::Compare { .. } => return self.compare_if_next(),
            Do::CompareConstant { left, accept, ref otherwise, ref unknown, right } => {
                return self.compare(self.x(left), small(right), accept, otherwise, unknown);
            }
            Do::Order { left, right, accept, ref otherwise } => {
                let left = self.resolve(self.x(left));
                let right = self.resolve(self.x(right));
                if left == right || both_small(left, right) {
                    return self.test(accepts_cells(accept, left, right), otherwise);
                }
                let holds = accept.accepts(Some(Ordering::Less));
                slow_unless(holds == accept.accepts(Some(Ordering::Greater)))?;
                let identical = !left.is_variable()
                    && !right.is_variable()
                    && self.identical(left, right).ok_or(Exit::Slow)?;
                let equal_holds = accept.accepts(Some(Ordering::Equal));
                return self.test(if identical { equal_holds } else { holds }, otherwise);
            }
            Do::Type { on, accept, ref otherwise, ref unbound } => {
                let term = match self.bound(self.x(on)) {
                    Err(_) if *unbound != Jump::FAIL => return self.go(unbound),
                    Ok(term) | Err(term) => term,
                };
                self.set_x(on, term);
                // The bit of `Types` for this term: its tag, unless it is a box or `[]`.
                let kind = if term.is(Tag::Boxed) {
                    8 + (self.target(term).bits() >> 4 & 3)
                } else if term == Cell::NIL {
                    Tag::Header as u64
                } else {
                    term.tag() as u64
                };
                return self.test(u32::from(accept.0) >> kind & 1 == 1, otherwise);
            }
            Do::Unifies { left, right, ref otherwise } => {
                let unifies = self.unifies(left, right, true)?;
                return self.test(unifies, otherwise);
            }
            Do::Fits { on, ref otherwise, functor } => match self.bound(self.x(on)) {
                Ok(term) => return self.test(self.key(term) == functor.0, otherwise),
                Err(variable) => slow_unless(variable.is(Tag::Variable))?,
            },
            Do::Differs { left, right, ref otherwise } => {
                let unifies = self.unifies(left, right, false)?;
                return self.test(!unifies, otherwise);
            }
            Do::Argument { to, index, term } => {
                let index = self.resolve(self.x(index));
                let term = self.resolve(self.x(term));
                slow_unless(index.is(Tag::Integer) && term.is(Tag::Structure))?;
                // An index below 1 wraps round to a huge one.
                let position = (index.address() as u64).wrapping_sub(1);
                slow_unless(position < Functor(self.target(term)).arity() as u64)?;
                self.set_x(to, self.part(term, Tag::Structure, index.address()));
            }
            Do::Principal { name, arity, term } => {
                let term = self.bound(self.x(term)).map_err(|_| Exit::Slow)?;
                let functor = term.is_compound().then(|| Functor(self.key(term)));
                self.set_x(name, functor.map_or(term, |functor| functor.name().into()));
                self.set_x(arity, Cell::count(functor.map_or(0, Functor::arity)));
            }
            Do::Meta { extra, module } => return self.call_closure(extra.into(), module),
            Do::Qualify { mut arguments, module } => {
                while arguments != 0 {
                    self.qualify(arguments.trailing_zeros() as Register, module);
                    arguments &= arguments - 1;
                }
            }
            Do::Wake
            | Do::SoftCut { .. }
            | Do::PutLiteral { .. }
            | Do::Inline { .. }
            | Do::Operand { .. }
            | Do::Service(_) => {
                return Err(Exit::Slow);
            }
        }
        self.advance()
    }

    #[inline(always)]
    fn switch_list_if_next(&mut self) -> Flow {
        let Instruction::SwitchList { on, head, tail, unbound, nil, other } = self.instruction()
        else {
            return Ok(());
        };
        let mut term = self.x(*on);
        if !term.is(Tag::List) {
            let Ok(bound) = self.bound(term) else { return self.jump(unbound) };
            if !bound.is(Tag::List) {
                return self.jump(if bound == Cell::NIL { nil } else { other });
            }
            term = bound;
            self.set_x(*on, term);
        }
        self.set_x(*head, self.part(term, Tag::List, 0));
        self.set_x(*tail, self.part(term, Tag::List, 1));
        self.advance()
    }

    #[inline(always)]
    fn unpack_if_next(&mut self) -> Flow {
        let Instruction::Unpack { from, first, to } = self.instruction() else { return Ok(()) };
        let start = self.x(*from).byte_offset() + 8 * u64::from(*first);
        to.each(|index, to| self.set_x(to, self.load(start + 8 * index as u64)));
        self.advance()
    }

    #[inline(always)]
    fn fresh_or_call_if_next(&mut self) -> Flow {
        while let Instruction::FreshSaved { to, slot } = *self.instruction() {
            let variable = self.fresh();
            self.set_x(to, variable);
            self.set_y(slot, variable);
            self.advance()?;
        }
        self.call_if_next()
    }

    #[inline(always)]
    fn call_if_next(&mut self) -> Flow {
        let Instruction::Call { loads, predicate } = self.instruction() else { return Ok(()) };
        self.loads(loads);
        self.machine.execution.continuation = self.next.wrapping_add(1) as usize;
        self.enter(*predicate)
    }

    #[inline(always)]
    fn loop_if_next(&mut self) -> Flow {
        let Instruction::Loop { moves, start, predicate } = self.instruction() else {
            return Ok(());
        };
        self.moves(moves);
        self.count_call(predicate)?;
        self.go(start)?;
        self.arrive()?;
        self.switch_list_if_next()
    }

    #[inline(always)]
    fn proceed_if_next(&mut self) -> Flow {
        if let Instruction::Proceed = self.instruction() { self.proceed() } else { Ok(()) }
    }

    #[inline(always)]
    fn compare_if_next(&mut self) -> Flow {
        let Instruction::Compare { left, right, accept, otherwise, unknown } = self.instruction()
        else {
            return Ok(());
        };
        self.compare(self.x(*left), self.x(*right), *accept, otherwise, unknown)
    }

    #[inline(always)]
    fn advance(&mut self) -> Flow {
        self.next = self.next.wrapping_add(1);
        Ok(())
    }

    #[inline(always)]
    fn target_of(&self, jump: &Jump) -> *const StoredInstruction {
        self.next.wrapping_offset(jump.0.into())
    }

    /// Takes a jump that is not failure.
    #[inline(always)]
    fn go(&mut self, jump: &Jump) -> Flow {
        self.next = self.target_of(jump);
        Ok(())
    }

    #[inline(always)]
    fn jump(&mut self, jump: &Jump) -> Flow {
        if *jump == Jump::FAIL { Err(Exit::Fail) } else { self.go(jump) }
    }

    #[inline(always)]
    fn test(&mut self, holds: bool, otherwise: &Jump) -> Flow {
        if holds { self.advance() } else { self.jump(otherwise) }
    }

    /// Backtracks, and does the instruction that nearly every alternative starts with.
    #[inline(always)]
    fn retry(&mut self) -> Flow {
        self.backtrack();
        self.arrive()?;
        match self.instruction() {
            Instruction::Trust => self.pop_choice(),
            Instruction::Retry { alternative } => self.set_alternative(alternative),
            _ => return Ok(()),
        }
        self.advance()
    }

    #[inline(always)]
    fn set_alternative(&mut self, alternative: &Jump) {
        *self.field(self.machine.execution.choice, ALTERNATIVE) =
            self.target_of(alternative) as u64;
    }

    #[inline(always)]
    fn pop_choice(&mut self) {
        let previous = *self.field(self.machine.execution.choice, PREVIOUS_CHOICE);
        self.set_choice(previous as usize);
    }

    #[inline(always)]
    fn cut(&mut self, barrier: usize) -> Flow {
        let mut choice = self.machine.execution.choice;
        while choice > barrier {
            slow_unless(*self.field(choice, COUNT) & (CLEANUP | BASE | FENCE) == 0)?;
            choice = *self.field(choice, PREVIOUS_CHOICE) as usize;
        }
        self.set_choice(choice);
        Ok(())
    }

    #[inline(always)]
    fn moves<const LIMIT: usize>(&mut self, moves: &Batch<Transfer, LIMIT>) {
        moves.each(|_, transfer| self.set_x(transfer.to, self.x(transfer.from)));
    }

    #[inline(always)]
    fn loads<const LIMIT: usize>(&mut self, loads: &Batch<Transfer, LIMIT>) {
        loads.each(|_, transfer| {
            let value = self.y(transfer.from);
            self.set_x(transfer.to, value);
        });
    }
}
