//! From bytecode to the portable assembler, an instruction at a time.
//!
//! The likeliest case of an instruction falls through to the next instruction, and the other cases
//! are placed at the end of the code. A rare case is left to the machine. Native code has by then
//! changed nothing, except to dereference registers, so the machine can start that instruction
//! again. After a built-in or the like, native code goes on. After any other case it returns to the
//! interpreter, which runs until the next call, exit, failure or built-in.
//!
//! The code is translated twice, and each version is called a lane. The first lane does arithmetic
//! only on small integers, so it knows that its results are small integers and need not test them
//! again. When it meets any other operand, it jumps to the same instruction in the second lane.
//! That one handles floats too, and runs until the next call.

mod arithmetic;
mod builtins;
mod closures;
mod control;
mod formulas;
mod knowledge;
mod probes;
mod terms;
mod ways;

use super::assembler::*;
use super::routines::Routines;
use crate::compile::{self, Code, Instruction, Jump, PredicateId, StoredInstruction};
use crate::machine::Catalogue;
use crate::machine::native_entry::Field;
use crate::machine::stack::FRAME_WORDS;
use crate::term::{Cell, Functor, Tag};
use control::Exits;
use knowledge::{Kinds, Knowledge};
use terms::Part;
use ways::{Ways, is_rare, is_served, land, survey};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Integers,
    Numbers,
}

/// A term that an instruction reads: where it is, and what it may be.
type Value = (Place, Kinds);

struct Lowering<'code> {
    assembler: Assembler,
    aside: Vec<Operation>,
    predicate: PredicateId,
    steps: &'code [StoredInstruction],
    catalogue: &'code Catalogue,
    routines: &'static Routines,
    exits: Exits,
    ways: Vec<Ways>,
    /// For each lane and position that native code goes to, its label and what is known there.
    targets: [Vec<Option<(Label, Knowledge)>>; 2],
    lane: Lane,
    position: usize,
    /// The position after the latest formula.
    formula_end: usize,
    known: Knowledge,
    /// Leads back to the machine, at the current instruction.
    slow: Option<Label>,
}

impl std::ops::Deref for Lowering<'_> {
    type Target = Assembler;

    fn deref(&self) -> &Assembler {
        &self.assembler
    }
}

impl std::ops::DerefMut for Lowering<'_> {
    fn deref_mut(&mut self) -> &mut Assembler {
        &mut self.assembler
    }
}

/// The operations, and for each step the label that is its native entry.
pub fn lower(
    code: &Code,
    catalogue: &Catalogue,
    routines: &'static Routines,
) -> Option<(Assembler, Vec<Option<Label>>)> {
    let mut assembler = Assembler::default();
    let mut lowering = Lowering {
        exits: Exits::new(&mut assembler),
        ways: survey(&code.steps, &mut assembler)?,
        assembler,
        aside: vec![],
        predicate: code.predicate,
        steps: &code.steps,
        catalogue,
        routines,
        targets: [(); 2].map(|()| vec![None; code.steps.len()]),
        lane: Lane::Integers,
        position: 0,
        formula_end: 0,
        known: Knowledge::NONE,
        slow: None,
    };
    let native_entries =
        (0..code.steps.len()).map(|position| lowering.first_lane(position)).collect();
    lowering.lane = Lane::Numbers;
    (0..code.steps.len()).for_each(|position| lowering.step(position));
    lowering.exits();
    lowering.assembler.operations.append(&mut lowering.aside);
    Some((lowering.assembler, native_entries))
}

fn y(slot: compile::Slot) -> Place {
    field(FRAME, FRAME_WORDS + 1 + usize::from(slot))
}

fn constant(cell: Cell) -> Value {
    (cell.into(), Kinds::of_key(cell))
}

impl Lowering<'_> {
    /// Lowers an instruction with the ways into it, and returns its native entry.
    fn first_lane(&mut self, position: usize) -> Option<Label> {
        let ways = self.ways[position];
        self.known = Knowledge::NONE;
        let entry = ways.from_outside.then(|| self.label_at(Lane::Integers, position));
        if let Some((label, count)) = ways.by_failure {
            self.align();
            self.place(label);
            self.backtrack(position, count);
            self.known.alternative = Some(position);
            let start = self.label_at(Lane::Integers, position);
            self.jump(start);
        } else if ways.from_outside {
            self.align();
        }
        self.step(position);
        // One native entry cannot serve both for backtracking and for going on.
        ways.by_failure.map_or(entry, |(label, _)| Some(label).filter(|_| !ways.plainly))
    }

    fn align(&mut self) {
        self.emit(Operation::Align);
    }

    fn step(&mut self, position: usize) {
        let Some((label, known)) = self.targets[self.lane as usize][position] else { return };
        self.position = position;
        self.known = known;
        self.slow = None;
        self.place(label);
        if self.lane == Lane::Numbers && position >= self.formula_end {
            self.formula();
        }
        if let Some(length) = self.instruction() {
            let next = self.label_at(self.lane, position + length);
            self.jump(next);
        }
    }

    /// Lowers the current instruction. Returns how many steps it takes up, if it can go on.
    fn instruction(&mut self) -> Option<usize> {
        use Instruction as Do;
        let instruction = &self.steps[self.position].instruction;
        if is_rare(instruction) {
            return self.give_up();
        }
        match *instruction {
            Do::SwitchList { on, head, tail, unbound, nil, other } => {
                self.switch_list(on, [unbound, nil, other]);
                self.unpack(on, 0, &[head, tail])
            }
            Do::SwitchKey { on, unbound, other, key } => {
                let [unbound, other] = [unbound, other].map(|jump| self.target(jump));
                self.expect_key(on, key, unbound, other)
            }
            Do::Switch { on, unbound, ref cases } => return self.switch(on, unbound, cases),
            Do::Same { left, right, different, unknown } => {
                let [different, unknown] = [different, unknown].map(|jump| self.target(jump));
                self.look(left, right, different, unknown, unknown)
            }

            Do::Try { count, alternative } => self.push_choice(count, alternative),
            Do::Branch { count, alternative } => {
                self.continue_at_next();
                self.push_choice(count, alternative)
            }
            Do::Retry { alternative } => self.retry(alternative),
            Do::Trust => self.trust(),
            Do::Mark { to, skip_own } => self.mark(to, skip_own),
            Do::Cut { barrier } => self.cut(barrier),
            Do::Jump(jump) => return self.go(jump),
            Do::Fail => return self.go(Jump::FAIL),

            Do::GetListFreshFresh { on, head, tail } => {
                self.get_list(on, Part::Fresh(head), Part::Fresh(tail))
            }
            Do::GetListValueFresh { on, head, tail } => {
                self.get_list(on, Part::Value(head), Part::Fresh(tail))
            }
            Do::GetListFreshValue { on, head, tail } => {
                self.get_list(on, Part::Fresh(head), Part::Value(tail))
            }
            Do::GetListValueValue { on, head, tail } => {
                self.get_list(on, Part::Value(head), Part::Value(tail))
            }
            Do::GetListConstantFresh { on, tail, head } => {
                self.get_list(on, Part::Constant(head), Part::Fresh(tail))
            }
            Do::GetStructure { on, functor } => {
                self.get(on, functor, &self.operands(functor));
                return Some(1 + functor.arity());
            }
            Do::GetConstant { on, constant: cell } => self.unify(self.value(on), constant(cell)),
            Do::Unify { left, right } => self.unify(self.value(left), self.value(right)),
            Do::Unpack { from, first, to } => self.unpack(from, first.into(), to.items()),

            Do::PutList { to, head, tail } => {
                self.put(to, Functor::LIST, &[(0, Part::Value(head)), (1, Part::Value(tail))])
            }
            Do::PutStructure { to, functor } => {
                self.put(to, functor, &self.operands(functor));
                return Some(1 + functor.arity());
            }
            Do::PutConstant { to, constant: cell } => self.set(to, constant(cell)),
            Do::PutFloat { to, value } => self.put_float(to, (value.to_bits() as i64).into()),
            Do::PutLiteral { to, ref term } => self.put_literal(to, &term.0),
            Do::Fresh { to } => self.fresh(to, None),
            Do::FreshSaved { to, slot } => self.fresh(to, Some(slot)),
            Do::Move(moves) => self.moves(moves.items()),
            Do::Load(loads) => self.loads(loads.items()),
            Do::Save(saves) => saves.each(|_, save| self.copy(y(save.to), x(save.from))),

            Do::Allocate { size, from } => {
                self.push_frame(size);
                from.each(|slot, from| self.copy(y(slot as u8), x(from)))
            }
            Do::Call { loads, predicate } => {
                self.loads(loads.items());
                self.continue_at_next();
                return self.enter(predicate);
            }
            Do::LastCall { loads, predicate } => {
                self.loads(loads.items());
                self.pop_frame();
                return self.enter(predicate);
            }
            Do::Execute { moves, predicate } => {
                self.moves(moves.items());
                return self.enter(predicate);
            }
            Do::Loop { moves, predicate, start: _ } => {
                self.moves(moves.items());
                return self.restart(predicate);
            }
            Do::Proceed => return self.proceed(Field::Continuation.into()),
            Do::Return => return self.return_from_frame(),
            Do::Wake => {
                let slow = self.slow();
                self.branch(Field::WokenFrom, Condition::Unequal, -1, slow)
            }

            Do::Add { .. }
            | Do::Subtract { .. }
            | Do::Multiply { .. }
            | Do::AddConstant { .. }
            | Do::Operate { .. }
            | Do::OperateConstant { .. } => {
                let (operator, to, left, right) = arithmetic::operation(instruction)?;
                self.operate(operator, to, left, right)?
            }
            Do::Evaluate { to, from, function } => self.evaluate(to, from, function)?,
            Do::Compare { left, right, accept, otherwise, unknown } => {
                self.compare(left, Ok(right), accept, otherwise, unknown)?
            }
            Do::CompareConstant { left, accept, otherwise, unknown, right } => {
                self.compare(left, Err(right), accept, otherwise, unknown)?
            }

            Do::Order { left, right, accept, otherwise } => {
                self.order(left, right, accept, otherwise)
            }
            Do::Type { on, accept, otherwise, unbound } => {
                self.test_type(on, accept, otherwise, unbound)
            }
            Do::Unifies { left, right, otherwise } => self.unifies(left, right, otherwise, true),
            Do::Differs { left, right, otherwise } => self.unifies(left, right, otherwise, false),
            Do::Fits { on, otherwise, functor } => self.fits(on, functor, otherwise),
            Do::Argument { to, index, term } => self.argument(to, index, term),
            Do::Principal { name, arity, term } => self.principal(name, arity, term),
            Do::Qualify { arguments, module } => (0..32)
                .filter(|index| arguments >> index & 1 == 1)
                .for_each(|index| self.qualify(index, module)),
            Do::Inline { arguments, builtin } => return self.builtin(builtin, arguments.items()),
            Do::Meta { extra, module } => return self.call_closure(extra, module),
            Do::SoftCut { .. } | Do::Operand { .. } | Do::Service(_) => {
                return self.give_up();
            }
        }
        Some(1)
    }

    /// The label of a position, to be reached with what is known now.
    fn label_at(&mut self, lane: Lane, position: usize) -> Label {
        let target = &mut self.targets[lane as usize][position];
        let (label, known) = target.get_or_insert_with(|| (self.assembler.label(), self.known));
        known.meet(&self.known);
        *label
    }

    /// The label that a jump leads to, to be reached with what is known now.
    fn target(&mut self, jump: Jump) -> Label {
        if jump != Jump::FAIL {
            let lane = if jump.0 < 0 { Lane::Integers } else { self.lane };
            return self.label_at(lane, land(self.position, jump));
        }
        let own = self.known.alternative.and_then(|position| self.ways[position].by_failure);
        own.map_or(self.exits.fail, |(label, _)| label)
    }

    fn go(&mut self, jump: Jump) -> Option<usize> {
        let label = self.target(jump);
        self.jump(label);
        None
    }

    /// The address of a step of the bytecode.
    fn address(&self, position: usize) -> i64 {
        std::ptr::from_ref(&self.steps[position]) as i64
    }

    /// Emits code out of the way of the likeliest case. It must end in a jump.
    fn aside(&mut self, emit: impl FnOnce(&mut Self)) -> Label {
        let start = self.operations.len();
        let label = self.here();
        emit(self);
        self.aside.extend_from_slice(&self.assembler.operations[start..]);
        self.operations.truncate(start);
        label
    }

    /// The label that leaves the current instruction to the machine.
    fn slow(&mut self) -> Label {
        let label = self.slow.unwrap_or_else(|| self.aside(|code| _ = code.give_up()));
        *self.slow.insert(label)
    }

    fn give_up(&mut self) -> Option<usize> {
        if is_served(&self.steps[self.position].instruction) {
            return self.serve();
        }
        let address = self.address(self.position);
        let leave = self.exits.leave;
        self.copy(LEFT, address);
        self.jump(leave);
        None
    }

    fn value(&self, register: compile::Register) -> Value {
        (x(register), self.known.of(register))
    }

    fn set(&mut self, register: compile::Register, (place, kinds): Value) {
        self.copy(x(register), place);
        self.known.set(register, kinds);
    }

    /// Sets a register to `from + offset`, by way of `SPARE` if need be.
    fn set_offset(
        &mut self,
        register: compile::Register,
        from: Register,
        offset: i32,
        kinds: Kinds,
    ) {
        let to = if let Place::Register(own) = x(register) { own } else { SPARE };
        self.offset(to, from, offset);
        self.set(register, (to.into(), kinds));
    }

    fn moves(&mut self, moves: &[compile::Transfer]) {
        moves.iter().for_each(|it| self.set(it.to, self.value(it.from)));
    }

    fn loads(&mut self, loads: &[compile::Transfer]) {
        loads.iter().for_each(|it| self.set(it.to, (y(it.from), Kinds::ANY)));
    }

    /// Resolves a term in its place, and jumps if it is unbound. Uses `SPARE`.
    fn resolve(&mut self, (term, kinds): Value, unbound: Label) {
        if kinds.may_be(Kinds::VARIABLE) {
            let again = self.here();
            let variable = self.aside(|code| {
                code.follow(term, unbound);
                code.jump(again);
            });
            self.if_none(term, NONVAR_BITS, variable);
        }
    }

    /// Resolves a register until it has this tag, or else jumps. Uses `SPARE`.
    fn expect_tag(&mut self, register: compile::Register, tag: Tag, unbound: Label, other: Label) {
        let again = self.here();
        let mismatch = if self.known.of(register).may_be(Kinds::VARIABLE) {
            self.aside(|code| {
                code.if_any(x(register), NONVAR_BITS, other);
                code.follow(x(register), unbound);
                code.jump(again);
            })
        } else {
            other
        };
        self.unless_tag(x(register), tag, mismatch);
    }
}
