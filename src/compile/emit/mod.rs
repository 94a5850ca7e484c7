//! From the lowered form of one clause, a list of `form::Step`s, to instructions.
//!
//! The steps are translated in order, in one pass. At each step the pass knows which variables are
//! needed later, and which call comes next.

mod branches;
mod head;
mod unification;

use super::assemble::Assembler;
use super::form::{Lowered, Step, Test, Value, Variable};
use super::knowledge::Knowledge;
use super::registers::{Location, Locations};
use super::standing::Standing;
use super::{
    Batch, Conditions, Declined, Instruction, Jump, Operator, PredicateId, Register, SCRATCH, Site,
    StackMark,
};
use crate::term::{Atom, BitSet, Cell, Functor, Tag};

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
    clause: &'job Lowered,
    state: State,
    loops: bool,
    /// The steps of the head, if the probes have shown that they wake no goal.
    quiet: std::ops::Range<*const Step>,
    goal: (usize, Option<Functor>),
    stack: StackMark,
}

pub fn clause(
    assembler: &mut Assembler,
    clause: &Lowered,
    knowledge: &Knowledge,
    entry: Entry,
    conditions: Conditions,
) -> Result<(), Declined> {
    let standing = Standing::of(clause, knowledge, conditions).ok_or(Declined)?;
    let clause = standing.clause;
    let mut sequence = head::head(clause, knowledge, conditions.occurs_check);
    let quiet_steps = if standing.is_quiet { sequence.steps.len() } else { 0 };
    sequence.steps.extend_from_slice(&clause.body[2 * standing.guards_held..]);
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
        exposed: conditions.coroutining || knowledge.may_hold_attributes,
        woken: false,
        called: false,
        reachable: true,
    };
    let ahead = Ahead { live: &BitSet::default(), call: &[], last: true, otherwise: Jump::FAIL };
    let quiet = sequence.steps[..quiet_steps].as_ptr_range();
    let loops = neck.is_some() && conditions.may_loop;
    let stack = StackMark::here();
    Emitter { assembler, clause, state, loops, quiet, goal: (0, None), stack }
        .sequence(&sequence.steps, ahead)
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
        let clause = self.clause.index;
        let (goal, inline) = self.goal;
        self.assembler.site(Site {
            clause,
            goal,
            inline,
            operands,
            ..self.state.locations.site(live)
        });
    }

    fn sequence(&mut self, steps: &[Step], end: Ahead) -> Result<(), Declined> {
        self.stack.check()?;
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
                self.state.woken &= !self.quiet.contains(&std::ptr::from_ref(step));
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
        // A woken goal must not see the bindings of the goals after the one that woke it.
        let binds_more = matches!(step, Step::Goal(_, goal) if goal.name() == Atom::EQUALS);
        if (binds_more || !only_unifies) && std::mem::take(&mut self.state.woken) {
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
                        To::PutFloat { to, value: f64::from_bits(bits.bits()) }
                    }
                    _ => To::PutLiteral { to, term: Box::new(literal.clone()) },
                });
            }
            Step::Operate { to, operator, left: first, right: Value::Variable(second) } => {
                let left = read(self, first)?;
                let right = read(self, second)?;
                let to = self.write(to, ahead)?;
                let instruction = match operator {
                    Operator::Add => To::Add { to, left, right },
                    Operator::Subtract => To::Subtract { to, left, right },
                    Operator::Multiply => To::Multiply { to, left, right },
                    _ => To::Operate { to, left, right, operator },
                };
                self.push_site(instruction, ahead.live, &[(left, first), (right, second)]);
            }
            Step::Operate { to, operator, left: first, right: Value::Constant(right) } => {
                let left = read(self, first)?;
                let to = self.write(to, ahead)?;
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
            Step::Evaluate { to, from: source, function } => {
                let from = read(self, source)?;
                let to = self.write(to, ahead)?;
                self.push_site(To::Evaluate { to, from, function }, ahead.live, &[(from, source)]);
            }
            Step::Argument { to, index, term } => {
                // An unbound index enumerates, through a goal that leaves a choice point.
                self.leave_neck(before, ahead.call)?;
                let index = read(self, index)?;
                let term = read(self, term)?;
                let to = self.write(to, ahead)?;
                self.push_site(To::Argument { to, index, term }, ahead.live, &[]);
            }
            Step::Principal { name, arity, term } => {
                let term = read(self, term)?;
                let name = self.write(name, ahead)?;
                let arity = self.write(arity, ahead)?;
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
                let left = read(self, first)?;
                let unknown = Jump::FAIL;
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
            Step::Test(Test::Fits(on, functor)) => {
                let on = read(self, on)?;
                self.push_site(To::Fits { on, otherwise, functor }, ahead.live, &[]);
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
                let left = read(self, left)?;
                let right = read(self, right)?;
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
                match step {
                    Step::Cut(_) => self.push_site(To::Cut { barrier }, ahead.live, &[]),
                    _ => self.push(To::SoftCut { choice: barrier }),
                }
            }
            Step::Fail => {
                self.push(To::Fail);
                self.state.reachable = false;
            }
            Step::If([ref tests, ref then, ref rest]) => {
                self.branches(step, Some(tests), [then, rest], before, ahead)?
            }
            Step::Or([ref first, ref second], _) => {
                self.branches(step, None, [first, second], before, ahead)?
            }
        }
        Ok(())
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
        state.exposed = true;
        state.called = true;
        state.woken = false;
        state.reachable = !ahead.last;
        Ok(())
    }
}
