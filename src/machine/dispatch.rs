//! The inner loop: the common case of every instruction.
//!
//! Whatever is rare or may allocate leaves for `general`, which starts the same instruction again
//! with checked access. Jumps are matched by reference, so that they are loaded only when taken.
//!
//! The `*_if_next` methods run one kind of instruction if it comes next. They serve its own arm,
//! and the arms that it was counted to follow most often, which saves those a dispatch.

use super::linking::Stub;
use super::numbers::{both_small, on_float, on_floats, on_integer, on_integers};
use super::raw::{Exit, Flow, Raw};
use super::stack::*;
use super::{Machine, OccursCheck};
use crate::compile::{
    Batch, Instruction, Jump, MAX_REGISTER_ARITY, OperandKind, Operator, Orders, PredicateId,
    Register, Transfer,
};
use crate::term::{Atom, Cell, Functor, Tag};
use std::cmp::Ordering;
use std::hint::cold_path;

impl Machine {
    /// Runs instructions until one of them stops the machine.
    #[inline(never)]
    pub(super) fn dispatch(&mut self) {
        while self.thread.stop.is_none() {
            let mut raw = Raw::new(self);
            loop {
                match raw.step() {
                    Ok(()) => {}
                    Err(Exit::Fail) => raw.retry(),
                    Err(Exit::General) => break,
                }
            }
            cold_path();
            raw.publish();
            let instruction = raw.instruction();
            self.thread.next = std::ptr::from_ref(instruction) as usize;
            self.general(instruction);
        }
    }
}

impl Raw<'_> {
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
                let (left, right) = (self.resolve(self.x(left)), self.resolve(self.x(right)));
                if left != right {
                    return self.jump(if self.alike(left, right) { unknown } else { different });
                }
            }

            Do::Try { count, ref alternative } => {
                self.push_choice(count, self.target_of(alternative))?
            }
            Do::Branch { count, ref alternative } => {
                self.machine.thread.continuation = self.next.wrapping_add(1) as usize;
                self.push_choice(count, self.target_of(alternative))?;
            }
            Do::Retry { ref alternative } => self.set_alternative(alternative),
            Do::Trust => self.pop_choice(),
            Do::Mark { to, skip_own } => {
                let own = self.machine.thread.choice;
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
                self.pop_frame();
                return self.proceed();
            }
            Do::Wake if self.machine.thread.woken_from == usize::MAX => {}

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
                        self.new_float(value.ok_or(Exit::General)?)
                    }
                };
                self.set_x(to, value);
            }
            Do::Compare { .. } => return self.compare_if_next(),
            Do::CompareConstant { left, accept, ref otherwise, ref unknown, right } => {
                return self.compare(self.x(left), small(right), accept, otherwise, unknown);
            }
            Do::Order { left, right, accept, ref otherwise } => {
                let (left, right) = (self.resolve(self.x(left)), self.resolve(self.x(right)));
                if left == right || both_small(left, right) {
                    return self.test(accepts_cells(accept, left, right), otherwise);
                }
                let holds = accept.accepts(Some(Ordering::Less));
                general_unless(holds == accept.accepts(Some(Ordering::Greater)))?;
                general_unless(
                    left.is_variable() || right.is_variable() || !self.alike(left, right),
                )?;
                return self.test(holds, otherwise);
            }
            Do::Type { on, accept, ref otherwise, ref unbound } => {
                let term = match self.bound(self.x(on)) {
                    Err(_) if *unbound != Jump::FAIL => return self.go(unbound),
                    Ok(term) | Err(term) => term,
                };
                self.set_x(on, term);
                let kind = if term.is(Tag::Boxed) {
                    8 + (self.target(term).0 >> 4 & 3)
                } else {
                    term.0 & 7
                };
                return self.test(u32::from(accept.0) >> kind & 1 == 1, otherwise);
            }
            Do::Unifies { left, right, ref otherwise } => {
                let unifies = self.unifies(left, right, true)?;
                return self.test(unifies, otherwise);
            }
            Do::Fits { on, ref otherwise, functor } => match self.bound(self.x(on)) {
                Ok(term) => return self.test(self.key(term) == functor.0, otherwise),
                Err(variable) => general_unless(variable.is(Tag::Variable))?,
            },
            Do::Differs { left, right, ref otherwise } => {
                let unifies = self.unifies(left, right, false)?;
                return self.test(!unifies, otherwise);
            }
            Do::Argument { to, index, term } => {
                let (index, term) = (self.resolve(self.x(index)), self.resolve(self.x(term)));
                general_unless(index.is(Tag::Integer) && term.is(Tag::Structure))?;
                general_unless(
                    index.address().wrapping_sub(1) < Functor(self.target(term)).arity(),
                )?;
                self.set_x(to, self.part(term, Tag::Structure, index.address()));
            }
            Do::Principal { name, arity, term } => {
                let term = self.bound(self.x(term)).map_err(|_| Exit::General)?;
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
                return Err(Exit::General);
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
        let start = (self.x(*from).0 & !7) + 8 * u64::from(*first);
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
        self.machine.thread.continuation = self.next.wrapping_add(1) as usize;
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
    fn target_of(&self, jump: &Jump) -> *const Instruction {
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
    fn retry(&mut self) {
        self.backtrack();
        match self.instruction() {
            Instruction::Trust => self.pop_choice(),
            Instruction::Retry { alternative } => self.set_alternative(alternative),
            _ => return,
        }
        self.next = self.next.wrapping_add(1);
    }

    #[inline(always)]
    fn set_alternative(&mut self, alternative: &Jump) {
        *self.field(self.machine.thread.choice, ALTERNATIVE) = self.target_of(alternative) as u64;
    }

    #[inline(always)]
    fn pop_choice(&mut self) {
        let previous = *self.field(self.machine.thread.choice, PREVIOUS_CHOICE);
        self.set_choice(previous as usize);
    }

    #[inline(always)]
    fn cut(&mut self, barrier: usize) -> Flow {
        let mut choice = self.machine.thread.choice;
        while choice > barrier {
            general_unless(*self.field(choice, COUNT) & (CLEANUP | BASE) == 0)?;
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

    /// The safe point before a predicate.
    #[inline(always)]
    fn count_call(&mut self, predicate: &PredicateId) -> Flow {
        let thread = &mut self.machine.thread;
        thread.fuel -= 1;
        if (thread.fuel | (thread.heap_limit as i64 - 1 - self.top as i64)) < 0 {
            cold_path();
            (thread.predicate, self.next) =
                (*predicate, Stub::Enter.address() as *const Instruction);
            return Err(Exit::General);
        }
        Ok(())
    }

    #[inline(always)]
    fn enter(&mut self, predicate: PredicateId) -> Flow {
        self.machine.thread.predicate = predicate;
        self.count_call(&predicate)?;
        self.next = self.machine.linkage.entries[predicate.0 as usize] as *const Instruction;
        Ok(())
    }

    #[inline(always)]
    fn is_qualified(&self, term: Cell) -> bool {
        term.is(Tag::Structure) && self.target(term) == Functor::QUALIFIED.0
    }

    #[inline(always)]
    fn qualify(&mut self, register: Register, module: Atom) {
        let term = self.resolve(self.x(register));
        if !self.is_qualified(term) {
            let qualified = self.pair(Tag::Structure, Functor::QUALIFIED.0, module.into());
            self.push(term);
            self.set_x(register, qualified);
        }
    }

    /// `call/N` of a predicate that was looked up lately, with up to four extra arguments.
    #[inline(always)]
    fn call_closure(&mut self, extra: usize, mut module: Atom) -> Flow {
        let mut closure = self.resolve(self.x(0));
        if self.is_qualified(closure) {
            module = self
                .resolve(self.part(closure, Tag::Structure, 1))
                .as_atom()
                .ok_or(Exit::General)?;
            closure = self.resolve(self.part(closure, Tag::Structure, 2));
        }
        let own = match closure.as_atom() {
            Some(name) => Functor::new(name, 0),
            None if closure.is(Tag::Structure) => Functor(self.target(closure)),
            None => return Err(Exit::General),
        };
        general_unless(extra <= 4 && own.arity() <= MAX_REGISTER_ARITY)?;
        let functor = Functor::new(own.name(), own.arity() + extra);
        let predicate = self.machine.database.find_recent(module, functor).ok_or(Exit::General)?;
        for (offset, argument) in (0..).zip([1, 2, 3, 4].map(|register| self.x(register))) {
            self.set_x(own.arity() as Register + offset, argument);
        }
        for index in 0..own.arity() {
            self.set_x(
                index as Register,
                self.resolve(self.part(closure, Tag::Structure, 1 + index)),
            );
        }
        self.enter(predicate)
    }

    #[inline(always)]
    fn proceed(&mut self) -> Flow {
        if self.top >= self.machine.thread.heap_limit {
            cold_path();
            self.next = Stub::Proceed.address() as *const Instruction;
            return Err(Exit::General);
        }
        self.next = self.machine.thread.continuation as *const Instruction;
        Ok(())
    }

    #[inline(always)]
    fn get_list(&mut self, on: Register, head: Part, tail: Part) -> Flow {
        let parts = [head, tail];
        let values = match self.bound(self.x(on)) {
            Ok(term) if term.is(Tag::List) => {
                let found = [0, 1].map(|index| self.part(term, Tag::List, index));
                for index in 0..2 {
                    match parts[index] {
                        Part::Value(register) => self.unify(found[index], self.x(register))?,
                        Part::Constant(constant) => self.unify_constant(found[index], constant)?,
                        Part::Fresh(_) => {}
                    }
                }
                found
            }
            Ok(_) => return Err(Exit::Fail),
            Err(variable) => {
                let values = [0, 1].map(|index| match parts[index] {
                    Part::Value(register) => self.x(register),
                    Part::Constant(constant) => constant,
                    Part::Fresh(_) => Cell(self.top + 8 * index as u64),
                });
                let list = self.pair(Tag::List, values[0], values[1]);
                self.bind(variable, list);
                values
            }
        };
        for index in 0..2 {
            if let Part::Fresh(register) = parts[index] {
                self.set_x(register, values[index]);
            }
        }
        Ok(())
    }

    /// Steps to the next operand of a structure.
    #[inline(always)]
    fn operand<'code>(&mut self) -> (OperandKind, u8, &'code Cell) {
        self.next = self.next.wrapping_add(1);
        let Instruction::Operand { kind, index, constant } = self.instruction() else {
            debug_assert!(false, "a structure is followed by its operands");
            // SAFETY: the compiler emits one operand for each argument.
            unsafe { std::hint::unreachable_unchecked() }
        };
        (*kind, *index, constant)
    }

    #[inline(always)]
    fn build(&mut self, functor: Functor) -> Cell {
        let mut term = self.here(Tag::List);
        if functor != Functor::LIST {
            term = self.here(Tag::Structure);
            self.push(functor.0);
        }
        for _ in 0..functor.arity() {
            let (kind, index, constant) = self.operand();
            let argument = if kind == OperandKind::Value {
                self.x(index)
            } else if kind == OperandKind::Fresh {
                self.set_x(index, self.here(Tag::Variable));
                self.here(Tag::Variable)
            } else if kind == OperandKind::Saved {
                self.y(index)
            } else {
                *constant
            };
            self.push(argument);
        }
        term
    }

    #[inline(always)]
    fn get_structure(&mut self, on: Register, functor: Functor) -> Flow {
        let mut offset = match self.bound(self.x(on)) {
            Ok(term) if term.is(Tag::Structure) && self.target(term) == functor.0 => {
                (term.0 & !7) + 8
            }
            Ok(term) if term.is(Tag::List) && functor == Functor::LIST => term.0 & !7,
            Ok(_) => return Err(Exit::Fail),
            Err(variable) => {
                let term = self.build(functor);
                self.bind(variable, term);
                return Ok(());
            }
        };
        for _ in 0..functor.arity() {
            let ((kind, index, constant), argument) = (self.operand(), self.load(offset));
            if kind == OperandKind::Fresh {
                self.set_x(index, argument);
            } else if kind == OperandKind::Constant {
                self.unify_constant(argument, *constant)?;
            } else {
                let value = if kind == OperandKind::Value { self.x(index) } else { self.y(index) };
                self.unify(argument, value)?;
            }
            offset += 8;
        }
        Ok(())
    }

    /// Whether two registers unify, when that takes at most one plain binding to tell.
    #[inline(always)]
    fn unifies(&mut self, left: Register, right: Register, binds: bool) -> Result<bool, Exit> {
        let (left, right) = (self.resolve(self.x(left)), self.resolve(self.x(right)));
        if left == right || !self.alike(left, right) {
            return Ok(left == right);
        }
        let (variable, value) = if left.is_variable() { (left, right) } else { (right, left) };
        let is_plain = variable.is(Tag::Variable) && !value.is_variable();
        general_unless(is_plain && self.machine.flags.occurs_check == OccursCheck::False)?;
        if binds {
            self.bind(variable, value);
        }
        Ok(true)
    }

    #[inline(always)]
    fn operate(
        &mut self,
        operator: Operator,
        to: Register,
        mut left: Cell,
        mut right: Cell,
    ) -> Flow {
        if !both_small(left, right) {
            (left, right) = (self.resolve(left), self.resolve(right));
            if !both_small(left, right) {
                let floats = self.float(left).zip(self.float(right));
                let value = floats.and_then(|(left, right)| on_floats(operator, left, right));
                let float = self.new_float(value.ok_or(Exit::General)?);
                self.set_x(to, float);
                return Ok(());
            }
        }
        let value = match on_integers(operator, left, right) {
            Some(value) => value,
            None if operator == Operator::Divide => {
                self.divide(left, right).ok_or(Exit::General)?
            }
            None => return Err(Exit::General),
        };
        self.set_x(to, value);
        Ok(())
    }

    /// `/` on small integers, which outside ISO mode gives an integer when it can.
    #[inline(always)]
    fn divide(&mut self, left: Cell, right: Cell) -> Option<Cell> {
        if on_integers(Operator::Rem, left, right)? == Cell::small(0) && !self.machine.flags.iso {
            return on_integers(Operator::IntegerDivide, left, right);
        }
        let quotient = self.float(left)? / self.float(right)?;
        Some(self.new_float(quotient))
    }

    #[inline(always)]
    fn compare(
        &mut self,
        mut left: Cell,
        mut right: Cell,
        accept: Orders,
        otherwise: &Jump,
        unknown: &Jump,
    ) -> Flow {
        if !both_small(left, right) {
            (left, right) = (self.resolve(left), self.resolve(right));
            if !both_small(left, right) {
                let floats = self.float(left).zip(self.float(right));
                return match floats.and_then(|(left, right)| left.partial_cmp(&right)) {
                    Some(order) => self.test(accept.accepts(Some(order)), otherwise),
                    None if *unknown == Jump::FAIL => Err(Exit::General),
                    None => self.go(unknown),
                };
            }
        }
        self.test(accepts_cells(accept, left, right), otherwise)
    }
}

/// The head or the tail in a list instruction.
#[derive(Clone, Copy)]
enum Part {
    Fresh(Register),
    Value(Register),
    Constant(Cell),
}

#[inline(always)]
fn general_unless(common: bool) -> Flow {
    if common { Ok(()) } else { Err(Exit::General) }
}

/// Lets the optimiser drop the test of a constant's tag.
#[inline(always)]
fn small(constant: Cell) -> Cell {
    // SAFETY: the compiler puts only small integers in arithmetic instructions.
    unsafe { std::hint::assert_unchecked(constant.is(Tag::Integer)) };
    constant
}

/// Compares tagged small integers.
#[inline(always)]
fn accepts_cells(accept: Orders, left: Cell, right: Cell) -> bool {
    let (left, right) = (left.0 as i64, right.0 as i64);
    let outcome = if left < right { 1 } else { 2 << u8::from(left > right) };
    accept.0 & outcome != 0
}
