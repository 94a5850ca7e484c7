//! From the steps of one clause to instructions.
//!
//! One pass goes forward, knowing at each step which variables are needed later and which call
//! comes next. Branches start from copies of the state. Where they meet again, the variables
//! that they set are in agreed slots if a branch calls, and in agreed registers if none does.

use super::assemble::Assembler;
use super::form::{Clause, Pattern, Sequence, Step, Test, Value, Variable};
use super::knowledge::{Knowledge, Place};
use super::registers::{Location, Locations, copy, copy_all};
use super::{
    Batch, Declined, Instruction, Jump, Mode, NIL_REGISTER, OperandKind, Operator, PredicateId,
};
use super::{Register, SCRATCH, Site, Transfer};
use crate::term::{BitSet, Cell, Functor, Tag};

/// How a clause is entered, which tells where its cut goes back to.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Selected { own_choice: bool },
    Table,
}

#[derive(Clone)]
struct State {
    locations: Locations,
    /// While no choice point can have been pushed since entry: whether the newest is the clause's own.
    neck: Option<bool>,
    /// Whether attributed variables may be within reach: any call may have made some.
    exposed: bool,
    /// Whether a binding may have woken a goal that has not run yet.
    woken: bool,
    called: bool,
    reachable: bool,
}

/// What comes after a step.
#[derive(Clone, Copy)]
struct Ahead<'steps> {
    live: &'steps BitSet,
    call: &'steps [Value],
    /// Whether the clause ends there.
    last: bool,
    /// Where a failing test goes.
    otherwise: Jump,
}

struct Emitter<'job> {
    assembler: &'job mut Assembler,
    clause: &'job Clause,
    state: State,
    mode: Mode,
    loops: bool,
    goal: (usize, Option<Functor>),
}

pub fn clause(
    assembler: &mut Assembler,
    clause: &Clause,
    knowledge: &Knowledge,
    entry: Entry,
    mode: Mode,
) -> Result<(), Declined> {
    let held = knowledge.standing(clause, mode.coroutining).ok_or(Declined)?.guards_held;
    let mut sequence = head(clause, knowledge, mode);
    sequence.steps.extend_from_slice(&clause.body[2 * held..]);
    let mut locations =
        Locations { of: vec![Location::default(); sequence.variables], frame: None, slots: 0 };
    for register in 0..knowledge.loaded.len() {
        locations.of[clause.variables + register].register = Some(register as Register);
    }
    let neck = if let Entry::Selected { own_choice } = entry { Some(own_choice) } else { None };
    if neck.is_none() {
        locations.of[clause.barrier].register = Some(knowledge.loaded.len() as Register);
    }
    let state = State {
        locations,
        neck,
        exposed: mode.coroutining,
        woken: false,
        called: false,
        reachable: true,
    };
    let ahead = Ahead { live: &BitSet::default(), call: &[], last: true, otherwise: Jump::FAIL };
    Emitter { assembler, clause, state, mode, loops: neck.is_some(), goal: (0, None) }
        .sequence(&sequence.steps, ahead)
}

/// The steps that match what the probes left open. The loaded places are the first temporaries.
fn head(clause: &Clause, knowledge: &Knowledge, mode: Mode) -> Sequence {
    let mut sequence = Sequence::new(clause.variables + knowledge.loaded.len(), mode);
    let loaded = |place: Place| {
        knowledge.register(place).map(|register| clause.variables + register as usize)
    };
    let arguments = clause
        .head
        .iter()
        .map(|(index, pattern)| (Place::argument(*index), clause.variables + index, pattern));
    let mut pending: Vec<(Place, Variable, &Pattern)> = arguments.rev().collect();
    let (mut firsts, mut open): (Vec<(Variable, Place)>, _) = (Vec::new(), Vec::new());
    while let Some((place, on, pattern)) = pending.pop() {
        sequence.seen.insert(on);
        if let Pattern::Variable(variable) = *pattern {
            match firsts.iter().find(|first| first.0 == variable) {
                Some(&(_, first)) if knowledge.same(first, place) == Some(true) => {}
                Some(_) => open.push((on, pattern)),
                None => {
                    firsts.push((variable, place));
                    sequence.push(Step::Unify(variable, Value::Variable(on)));
                }
            }
        } else if let Some(parts) = knowledge.parts(place, pattern) {
            let mut to = Vec::new();
            let start = pending.len();
            for (child, part) in parts {
                let holder = loaded(child).unwrap_or_else(|| sequence.temporary());
                to.push(Some(holder).filter(|_| loaded(child).is_none()));
                pending.insert(start, (child, holder, part));
            }
            if let (Pattern::Compound(functor, _), true) = (pattern, to.iter().any(Option::is_some))
            {
                sequence.push(Step::Unpack(on, *functor, to));
            }
        } else {
            open.push((on, pattern));
        }
    }
    // Cheap matches go first, so that a mismatch wastes little.
    open.sort_by_key(|entry| !matches!(entry.1, Pattern::Constant(_)));
    open.into_iter().for_each(|(on, pattern)| sequence.unify(on, pattern));
    name_parts(&mut sequence.steps);
    sequence
}

/// Unpacks straight into the clause's variables, so that they get the registers they are wanted in.
fn name_parts(steps: &mut [Step]) {
    for index in 0..steps.len() {
        let (earlier, later) = steps.split_at_mut(index + 1);
        let Step::Unpack(_, _, to) = &mut earlier[index] else { continue };
        for holder in to.iter_mut().flatten() {
            let is_alias = |step: &&mut Step| matches!(**step, Step::Unify(_, Value::Variable(from)) if from == *holder);
            if let Some(Step::Unify(variable, from)) = later.iter_mut().find(is_alias) {
                (*holder, *from) = (*variable, Value::Variable(*variable));
            }
        }
    }
}

fn including(live: &BitSet, steps: &[Step]) -> BitSet {
    let mut live = live.clone();
    steps.iter().for_each(|step| step.mentions(&mut live));
    live
}

impl Emitter<'_> {
    fn push(&mut self, instruction: Instruction) {
        self.assembler.push(instruction);
    }

    /// Pushes an instruction that the machine may need to know more about.
    fn push_site(
        &mut self,
        instruction: Instruction,
        live: &BitSet,
        operands: &[(Register, Variable)],
    ) {
        self.push(instruction);
        let operands =
            operands.iter().copied().filter(|operand| operand.1 < self.clause.barrier).collect();
        let (clause, (goal, inline)) = (self.clause.index, self.goal);
        self.assembler.site(Site {
            clause,
            goal,
            inline,
            operands,
            ..self.state.locations.site(live)
        });
    }

    fn sequence(&mut self, steps: &[Step], end: Ahead) -> Result<(), Declined> {
        let mut later = vec![(end.live.clone(), end.call)];
        for step in steps.iter().rev() {
            let (live, call) = &later[later.len() - 1];
            later.push((
                including(live, std::slice::from_ref(step)),
                step.first_call().unwrap_or(call),
            ));
        }
        for (step, pair) in steps.iter().zip(later.windows(2).rev()) {
            let last = end.last && std::ptr::eq(step, &steps[steps.len() - 1]);
            if self.state.reachable {
                self.step(
                    step,
                    &pair[1].0,
                    Ahead { live: &pair[0].0, call: pair[0].1, last, ..end },
                )?;
            }
        }
        if end.last && std::mem::take(&mut self.state.reachable) {
            self.push(if self.state.locations.frame.is_some() {
                Instruction::Return
            } else {
                Instruction::Proceed
            });
        }
        Ok(())
    }

    /// The register of a variable, fetched if need be without disturbing the `live` ones.
    fn read(
        &mut self,
        variable: Variable,
        live: &BitSet,
        ahead: Ahead,
    ) -> Result<Register, Declined> {
        if let Some(register) = self.state.locations.of[variable].register {
            return Ok(register);
        }
        let to = self.state.locations.define(variable, live, ahead.call)?;
        self.state.locations.fetch(self.assembler, variable, to);
        Ok(to)
    }

    /// The register for a result.
    fn write(&mut self, variable: Variable, ahead: Ahead) -> Result<Register, Declined> {
        if !ahead.live.has(variable) {
            return Ok(SCRATCH);
        }
        self.state.locations.define(variable, ahead.live, ahead.call)
    }

    /// Notes the cut barrier before anything else can push a choice point.
    fn leave_neck(&mut self, live: &BitSet, call: &[Value]) -> Result<(), Declined> {
        if let (Some(skip_own), true) = (self.state.neck.take(), live.has(self.clause.barrier)) {
            let to = self.state.locations.define(self.clause.barrier, live, call)?;
            self.push(Instruction::Mark { to, skip_own });
        }
        Ok(())
    }

    /// `before` holds the variables of the step as well as those needed after it.
    fn step(&mut self, step: &Step, before: &BitSet, ahead: Ahead) -> Result<(), Declined> {
        use Instruction as To;
        let only_unifies = matches!(
            step,
            Step::Goal(..)
                | Step::Compound(..)
                | Step::Unpack(..)
                | Step::Unify(..)
                | Step::Literal(..)
                | Step::Call(..)
        );
        if !only_unifies && std::mem::take(&mut self.state.woken) {
            self.leave_neck(before, ahead.call)?;
            self.push_site(To::Wake, before, &[]);
        }
        let otherwise = ahead.otherwise;
        let read = |this: &mut Self, variable: Variable| this.read(variable, before, ahead);
        match *step {
            Step::Goal(index, functor) => self.goal = (index, Some(functor)),
            Step::Compound(on, functor, ref values) => {
                self.compound(on, functor, values, before, ahead)?
            }
            Step::Unpack(from, functor, ref parts) => {
                let from = read(self, from)?;
                let mut to = Vec::new();
                for part in parts {
                    to.push(part.map_or(Ok(SCRATCH), |part| self.write(part, ahead))?);
                }
                if let Some(last) = to.iter().rposition(|&to| to != SCRATCH) {
                    let to = Batch::of(&to[..=last]).ok_or(Declined)?;
                    self.push(To::Unpack { from, first: u8::from(functor != Functor::LIST), to });
                }
            }
            Step::Unify(left, right) => self.unify(left, right, before, ahead)?,
            Step::Literal(variable, ref literal) => {
                let to = self.write(variable, ahead)?;
                self.push(match literal.0[..] {
                    [root, Cell::FLOAT_HEADER, bits] if root.is(Tag::Boxed) => {
                        To::PutFloat { to, value: f64::from_bits(bits.0) }
                    }
                    _ => To::PutLiteral { to, term: Box::new(literal.clone()) },
                });
            }
            Step::Operate { to, operator, left: first, right: Value::Variable(second) } => {
                let (left, right, to) =
                    (read(self, first)?, read(self, second)?, self.write(to, ahead)?);
                let instruction = match operator {
                    Operator::Add => To::Add { to, left, right },
                    Operator::Subtract => To::Subtract { to, left, right },
                    Operator::Multiply => To::Multiply { to, left, right },
                    _ => To::Operate { to, left, right, operator },
                };
                self.push_site(instruction, ahead.live, &[(left, first), (right, second)]);
            }
            Step::Operate { to, operator, left: first, right: Value::Constant(right) } => {
                let (left, to) = (read(self, first)?, self.write(to, ahead)?);
                let negated =
                    right.as_small().map(|value| -value).filter(|&value| Cell::fits(value));
                let instruction = match (operator, negated) {
                    (Operator::Add, _) => To::AddConstant { to, left, right },
                    // Adding -0 is not subtracting 0 when the other side is -0.0.
                    (Operator::Subtract, Some(value)) if value != 0 => {
                        To::AddConstant { to, left, right: Cell::small(value) }
                    }
                    _ => To::OperateConstant { to, left, operator, right },
                };
                self.push_site(instruction, ahead.live, &[(left, first)]);
            }
            Step::Evaluate { to, from: source } => {
                let (from, to) = (read(self, source)?, self.write(to, ahead)?);
                self.push_site(To::Evaluate { to, from }, ahead.live, &[(from, source)]);
            }
            Step::Argument { to, index, term } => {
                // An unbound index enumerates, through a goal that leaves a choice point.
                self.leave_neck(before, ahead.call)?;
                let (index, term, to) =
                    (read(self, index)?, read(self, term)?, self.write(to, ahead)?);
                self.push_site(To::Argument { to, index, term }, ahead.live, &[]);
            }
            Step::Principal { name, arity, term } => {
                let (term, name, arity) =
                    (read(self, term)?, self.write(name, ahead)?, self.write(arity, ahead)?);
                self.push_site(To::Principal { name, arity, term }, ahead.live, &[]);
            }
            Step::Inline(builtin, ref variables) => {
                let registers: Result<Vec<_>, _> =
                    variables.iter().map(|&variable| read(self, variable)).collect();
                self.push_site(
                    To::Inline { arguments: Batch::of(&registers?).ok_or(Declined)?, builtin },
                    ahead.live,
                    &[],
                );
                self.state.woken = self.state.exposed;
            }
            Step::Test(Test::Compare(accept, first, second)) => {
                let (left, unknown) = (read(self, first)?, Jump::FAIL);
                match second {
                    Value::Constant(right) => {
                        self.push_site(
                            To::CompareConstant { left, accept, otherwise, unknown, right },
                            ahead.live,
                            &[(left, first)],
                        );
                    }
                    Value::Variable(second) => {
                        let right = read(self, second)?;
                        self.push_site(
                            To::Compare { left, right, accept, otherwise, unknown },
                            ahead.live,
                            &[(left, first), (right, second)],
                        );
                    }
                }
            }
            Step::Test(Test::Type(accept, on)) => {
                let on = read(self, on)?;
                self.push(To::Type { on, accept, otherwise, unbound: Jump::FAIL });
            }
            Step::Test(
                ref test @ (Test::Order(_, left, right)
                | Test::Unifies(left, right)
                | Test::Differs(left, right)),
            ) => {
                let (left, right) = (read(self, left)?, read(self, right)?);
                let instruction = match *test {
                    Test::Order(accept, ..) => To::Order { left, right, accept, otherwise },
                    Test::Unifies(..) => To::Unifies { left, right, otherwise },
                    _ => To::Differs { left, right, otherwise },
                };
                self.push_site(instruction, ahead.live, &[]);
            }
            Step::Call(predicate, ref arguments) => {
                self.call(predicate, arguments, before, ahead)?
            }
            Step::Mark(variable) if ahead.live.has(variable) => {
                let to = self.write(variable, ahead)?;
                self.push(To::Mark { to, skip_own: false });
            }
            Step::Mark(_) => {}
            Step::Cut(variable) if variable == self.clause.barrier && self.state.neck.is_some() => {
                if self.state.neck.replace(false) == Some(true) {
                    self.push(To::Trust);
                }
            }
            Step::Cut(variable) | Step::SoftCut(variable) => {
                self.leave_neck(before, ahead.call)?;
                let barrier = read(self, variable)?;
                self.push(if let Step::Cut(_) = step {
                    To::Cut { barrier }
                } else {
                    To::SoftCut { choice: barrier }
                });
            }
            Step::Fail => {
                self.push(To::Fail);
                self.state.reachable = false;
            }
            Step::If([ref tests, ref then, ref rest]) => {
                self.branches(step, Some(tests), [then, rest], before, ahead)?
            }
            Step::Or([ref first, ref second]) => {
                self.branches(step, None, [first, second], before, ahead)?
            }
        }
        Ok(())
    }

    fn unify(
        &mut self,
        left: Variable,
        right: Value,
        before: &BitSet,
        ahead: Ahead,
    ) -> Result<(), Declined> {
        let locations = &self.state.locations;
        let instruction = match right {
            Value::Constant(constant) if !locations.is_set(left) => {
                let to = self.write(left, ahead)?;
                self.push(Instruction::PutConstant { to, constant });
                return Ok(());
            }
            Value::Constant(constant) => {
                Instruction::GetConstant { on: self.read(left, before, ahead)?, constant }
            }
            Value::Variable(right) if left == right => return Ok(()),
            Value::Variable(right) if locations.is_set(left) && locations.is_set(right) => {
                let (left, right) =
                    (self.read(left, before, ahead)?, self.read(right, before, ahead)?);
                match self.mode.checked_unify {
                    Some(builtin) => Instruction::Inline {
                        arguments: Batch::of(&[left, right]).ok_or(Declined)?,
                        builtin,
                    },
                    None => Instruction::Unify { left, right },
                }
            }
            Value::Variable(right) => {
                let (new, known) =
                    if locations.is_set(left) { (right, left) } else { (left, right) };
                self.state.locations.of[new].register = Some(self.read(known, before, ahead)?);
                return Ok(());
            }
        };
        self.push(instruction);
        self.state.woken = self.state.exposed;
        Ok(())
    }

    fn compound(
        &mut self,
        on: Variable,
        functor: Functor,
        values: &[Value],
        before: &BitSet,
        ahead: Ahead,
    ) -> Result<(), Declined> {
        let matches = self.state.locations.is_set(on) || values.contains(&Value::Variable(on));
        let source = matches.then(|| self.read(on, before, ahead)).transpose()?;
        self.state.woken |= matches && self.state.exposed;
        if functor == Functor::LIST
            && self.list(source, on, [values[0], values[1]], before, ahead)?
        {
            return Ok(());
        }
        // Operands are handled in turn, so a fresh one must spare those that come after it.
        let mut needed = ahead.live.clone();
        Step::Call(PredicateId::default(), values.to_vec()).mentions(&mut needed);
        let mut operands = Vec::new();
        for (position, &value) in values.iter().enumerate() {
            let (kind, index, constant) = match value {
                Value::Constant(constant) => (OperandKind::Constant, 0, constant),
                Value::Variable(variable) => {
                    let (kind, index) = match self.state.locations.of[variable] {
                        Location { register: Some(register), .. } => (OperandKind::Value, register),
                        Location { slot: Some(slot), saved: true, .. } => {
                            (OperandKind::Saved, slot)
                        }
                        _ if !ahead.live.has(variable)
                            && !values[position + 1..].contains(&value) =>
                        {
                            (OperandKind::Fresh, SCRATCH)
                        }
                        _ => (
                            OperandKind::Fresh,
                            self.state.locations.define(variable, &needed, ahead.call)?,
                        ),
                    };
                    (kind, index, Cell(0))
                }
            };
            operands.push(Instruction::Operand { kind, index, constant });
        }
        let instruction = match source {
            Some(on) => Instruction::GetStructure { on, functor },
            None => Instruction::PutStructure { to: self.write(on, ahead)?, functor },
        };
        self.push(instruction);
        operands.into_iter().for_each(|operand| self.push(operand));
        Ok(())
    }

    /// Emits one of the short forms for a list cell, if one fits.
    fn list(
        &mut self,
        source: Option<Register>,
        to: Variable,
        values: [Value; 2],
        before: &BitSet,
        ahead: Ahead,
    ) -> Result<bool, Declined> {
        let fresh = values.map(|value| matches!(value, Value::Variable(variable) if !self.state.locations.is_set(variable)));
        let constant =
            values.map(|value| matches!(value, Value::Constant(constant) if constant != Cell::NIL));
        let fits = match source {
            Some(_) => {
                !constant[1] && (!constant[0] || fresh[1]) && !(fresh[0] && values[0] == values[1])
            }
            None => fresh == [false; 2] && constant == [false; 2],
        };
        if !fits {
            return Ok(false);
        }
        let mut registers = [NIL_REGISTER; 2];
        for writing in [false, true] {
            for index in (0..2).filter(|&index| fresh[index] == writing) {
                if let Value::Variable(variable) = values[index] {
                    registers[index] = if writing {
                        self.write(variable, ahead)?
                    } else {
                        self.read(variable, before, ahead)?
                    };
                }
            }
        }
        let [head, tail] = registers;
        let instruction = match (source, fresh, values[0]) {
            (None, ..) => Instruction::PutList { to: self.write(to, ahead)?, head, tail },
            (Some(on), [_, true], Value::Constant(head)) => {
                Instruction::GetListConstantFresh { on, tail, head }
            }
            (Some(on), [true, true], _) => Instruction::GetListFreshFresh { on, head, tail },
            (Some(on), [false, true], _) => Instruction::GetListValueFresh { on, head, tail },
            (Some(on), [true, false], _) => Instruction::GetListFreshValue { on, head, tail },
            (Some(on), [false, false], _) => Instruction::GetListValueValue { on, head, tail },
        };
        self.push(instruction);
        Ok(true)
    }

    fn call(
        &mut self,
        predicate: PredicateId,
        arguments: &[Value],
        before: &BitSet,
        ahead: Ahead,
    ) -> Result<(), Declined> {
        self.leave_neck(before, arguments)?;
        if !ahead.last {
            self.state.locations.allocate(self.assembler);
        }
        self.state.locations.pass(self.assembler, arguments, ahead.live)?;
        // Only a call can redefine the predicate, so without one its code is still this.
        let loops = self.loops && predicate == self.assembler.predicate && !self.state.called;
        let (loads, moves) = Default::default();
        self.goal.1 = None;
        match (ahead.last, self.state.locations.frame) {
            (false, _) => self.push_site(Instruction::Call { loads, predicate }, ahead.live, &[]),
            (true, Some(_)) => self.push(Instruction::LastCall { loads, predicate }),
            (true, None) if loops => {
                self.push(Instruction::Loop { moves, start: Assembler::START, predicate })
            }
            (true, None) => self.push(Instruction::Execute { moves: loads, predicate }),
        }
        let state = &mut self.state;
        (state.exposed, state.called, state.woken, state.reachable) =
            (true, true, false, !ahead.last);
        Ok(())
    }

    fn branches(
        &mut self,
        step: &Step,
        tests: Option<&[Step]>,
        branches: [&[Step]; 2],
        before: &BitSet,
        ahead: Ahead,
    ) -> Result<(), Declined> {
        let call = step.first_call();
        if tests.is_none() || !ahead.last {
            self.leave_neck(before, call.unwrap_or(ahead.call))?;
        }
        let inside = including(&BitSet::default(), std::slice::from_ref(step));
        let is_result =
            |&variable: &Variable| inside.has(variable) && !self.state.locations.is_set(variable);
        let results: Vec<Variable> = ahead.live.iter().filter(is_result).collect();
        let in_slots = call.is_some() && !ahead.last;
        if in_slots {
            self.state.locations.allocate(self.assembler);
            self.state.locations.save(self.assembler, ahead.live.iter())?;
            for &variable in &results {
                self.state.locations.reserve(self.assembler, variable)?;
            }
        }
        let (second, end) = (self.assembler.label()?, self.assembler.label()?);
        if tests.is_none() {
            self.choose(second, &including(ahead.live, branches[1]), before);
        }
        let start = self.state.clone();
        if let Some(tests) = tests {
            let live = including(&including(ahead.live, branches[0]), branches[1]);
            self.sequence(
                tests,
                Ahead {
                    live: &live,
                    call: call.unwrap_or(ahead.call),
                    last: false,
                    otherwise: second,
                },
            )?;
        }
        let (mut joined, mut registers) = (State { reachable: false, ..start.clone() }, Vec::new());
        for (index, steps) in branches.into_iter().enumerate() {
            if index == 1 {
                self.state = start.clone();
                self.assembler.place(second);
                tests.is_none().then(|| self.push(Instruction::Trust));
            }
            self.sequence(steps, ahead)?;
            if !self.state.reachable {
                continue;
            }
            self.hand_over(&results, (!in_slots).then_some(&mut registers), ahead)?;
            (index == 0).then(|| self.push(Instruction::Jump(end)));
            joined.locations.slots = joined.locations.slots.max(self.state.locations.slots);
            joined.exposed |= self.state.exposed;
            joined.woken |= self.state.woken;
            joined.called |= self.state.called;
            joined.reachable = true;
        }
        self.assembler.place(end);
        if in_slots {
            joined.locations.forget_registers();
        }
        for (index, &variable) in results.iter().enumerate() {
            let location = &mut joined.locations.of[variable];
            (location.register, location.saved) = (registers.get(index).copied(), in_slots);
        }
        self.state = joined;
        Ok(())
    }

    /// Pushes a choice point that keeps what the alternative needs.
    fn choose(&mut self, alternative: Jump, needed: &BitSet, before: &BitSet) {
        let locations = &mut self.state.locations;
        locations
            .of
            .iter_mut()
            .filter(|location| location.saved)
            .for_each(|location| location.register = None);
        let count = locations.occupied(needed).iter().last().map_or(0, |last| last as u8 + 1);
        let occupied = locations.occupied(before);
        // The collector follows every register that a choice point keeps.
        for stale in (0..count).filter(|&register| !occupied.has(register.into())) {
            copy(self.assembler, stale, NIL_REGISTER);
        }
        match locations.frame {
            Some(_) => self.push_site(Instruction::Branch { count, alternative }, needed, &[]),
            None => self.push(Instruction::Try { count, alternative }),
        }
    }

    /// Ends a branch with its `results` in their slots, or in `registers`, which the first branch
    /// to get here chooses.
    fn hand_over(
        &mut self,
        results: &[Variable],
        registers: Option<&mut Vec<Register>>,
        ahead: Ahead,
    ) -> Result<(), Declined> {
        let mut sources = Vec::new();
        for &variable in results {
            if !self.state.locations.of[variable].saved {
                sources.push(self.read(variable, ahead.live, ahead)?);
            }
        }
        let Some(registers) = registers else {
            return self.state.locations.save(self.assembler, results.iter().copied());
        };
        if registers.is_empty() {
            for &variable in results {
                self.state.locations.of[variable].register = None;
            }
            for &variable in results {
                registers.push(self.write(variable, ahead)?);
            }
        }
        copy_all(
            self.assembler,
            registers.iter().zip(sources).map(|(&to, from)| Transfer { to, from }).collect(),
        );
        Ok(())
    }
}
