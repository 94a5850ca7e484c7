//! The general case of each instruction that the inner loop does not finish, and the services.
//!
//! An instruction that needs a goal run in the middle of a clause interrupts it: a frame of the
//! machine's own keeps the clause's state until `Resume`. Its `y[0]` is a term that holds the
//! live registers, `y[1]` the address to go on at, `y[2]` that for a failed test, and `y[3]` the
//! newest choice point. These and the safe points are the only places where a woken goal runs.

use super::code_store::{Address, INSTRUCTION_BYTES, Stub};
use super::limits::Watch;
use super::numbers::{small_value, wide_value};
use super::stack::*;
use super::{Machine, Stop};
use crate::compile::{Instruction, Jump, Operator, Service};
use crate::library_calls::LibraryCall;
use crate::term::{Atom, Cell, Evaluator, Fallible, Fault, Number, compare};

impl Machine {
    /// Built-ins are by far the commonest case, so they alone are part of the caller.
    #[inline(always)]
    pub(super) fn slow_path(&mut self, instruction: &Instruction) {
        let here = self.execution.next;
        self.execution.next += INSTRUCTION_BYTES;
        self.expect_delay();
        let outcome = match *instruction {
            Instruction::Inline { ref arguments, builtin } => {
                let mut cells = [Cell::NIL; 4];
                arguments.each(|index, register| cells[index] = self.register(register));
                self.catalogue.function(builtin)(self, &cells[..arguments.items().len()])
            }
            Instruction::Service(Service::Builtin { builtin, arity, module }) => {
                self.call_builtin(builtin, arity.into(), module)
            }
            Instruction::Service(service) => self.service(service),
            _ => self.slow_case(instruction, here),
        };
        // Taken apart at once: moving it whole would wait for its bytes to be written.
        match outcome {
            Ok(holds) if self.execution.occurs_error.is_none() => self.go_on(holds),
            Ok(holds) => self.end_with_error(Ok(holds), here),
            Err(fault) => self.end_with_error(Err(fault), here),
        }
    }

    #[inline(always)]
    fn go_on(&mut self, holds: bool) {
        if !holds {
            self.execution.next = Stub::Fail.address();
        } else if self.execution.next == Stub::Proceed.address()
            && self.heap_top() < self.execution.heap_limit
        {
            // Most services end by proceeding, so that is done here if it needs no safe point.
            self.execution.next = self.execution.continuation;
        }
    }

    #[cold]
    fn end_with_error(&mut self, outcome: Fallible<bool>, here: Address) {
        match self.with_occurs_error(outcome).map_err(|fault| *fault) {
            Ok(holds) => self.go_on(holds),
            Err(Fault::Interrupted(steps)) => self.stop_before(here, steps),
            Err(fault) => self.raise(fault, Some(here)),
        }
    }

    #[inline(always)]
    fn register(&self, register: u8) -> Cell {
        self.heap.resolve(self.execution.registers[register as usize])
    }

    #[inline(never)]
    fn slow_case(&mut self, instruction: &Instruction, here: Address) -> Fallible<bool> {
        use Instruction as Do;
        let (holds, otherwise) = match *instruction {
            Do::Meta { extra, module } => {
                return self.call_closure(extra.into(), module).map(|()| true);
            }
            Do::Fail => return Ok(false),
            Do::Proceed => return self.safe_point(None),
            Do::Try { .. } | Do::Branch { .. } | Do::Allocate { .. } => {
                self.execution.next = here;
                return self.stack_room().map(|()| true);
            }
            Do::Cut { barrier } => {
                self.stack_room()?;
                let handlers = self.pop_choices(self.register(barrier).address());
                if handlers.is_empty() {
                    return Ok(true);
                }
                let handlers = self.heap.list(handlers);
                let goal = self.library_goal(LibraryCall::CleanUpEach, &[handlers]);
                return self.interrupt(goal, Cell::NIL, here);
            }
            Do::SoftCut { choice } => {
                self.soft_cut(self.register(choice).address());
                return Ok(true);
            }
            Do::PutLiteral { to, ref term } => {
                self.room(term.0.len())?;
                self.execution.registers[to as usize] = self.heap.unflatten(&term.0);
                return Ok(true);
            }
            Do::Wake if !self.has_woken() => {
                self.execution.woken_from = usize::MAX;
                return Ok(true);
            }
            Do::Wake => return self.interrupt(Cell::TRUE, Cell::NIL, here),
            Do::Add { to, left, right } => {
                return self.operate(Operator::Add, to, left, self.register(right));
            }
            Do::Subtract { to, left, right } => {
                return self.operate(Operator::Subtract, to, left, self.register(right));
            }
            Do::Multiply { to, left, right } => {
                return self.operate(Operator::Multiply, to, left, self.register(right));
            }
            Do::AddConstant { to, left, right } => {
                return self.operate(Operator::Add, to, left, right);
            }
            Do::Operate { to, left, right, operator } => {
                return self.operate(operator, to, left, self.register(right));
            }
            Do::OperateConstant { to, left, operator, right } => {
                return self.operate(operator, to, left, right);
            }
            Do::Evaluate { to, from, function } => {
                let argument = self.register(from);
                let term = function.map_or(argument, |name| self.heap.compound(name, &[argument]));
                return self.evaluate_into(to, term);
            }
            Do::Fits { on, otherwise, functor } => {
                let skeleton = self.heap.skeleton(functor);
                let test = self.heap.compound(Atom::EQUALS, &[self.register(on), skeleton]);
                return self.decide(test, target(here, otherwise));
            }
            Do::Compare { left, right, accept, otherwise, .. } => (
                accept.accepts(self.compare_values(self.register(left), self.register(right))?),
                otherwise,
            ),
            Do::CompareConstant { left, accept, otherwise, right, .. } => {
                (accept.accepts(self.compare_values(self.register(left), right)?), otherwise)
            }
            Do::Order { left, right, accept, otherwise } => (
                accept.accepts(Some(self.compare(self.register(left), self.register(right)))),
                otherwise,
            ),
            Do::Unifies { left, right, otherwise } | Do::Differs { left, right, otherwise } => {
                let sides = [self.register(left), self.register(right)];
                let keeps = matches!(instruction, Do::Unifies { .. });
                let Some(unifies) = self.try_unify(sides[0], sides[1], keeps) else {
                    let test = self.heap.compound(Atom::EQUALS, &sides);
                    let test =
                        if keeps { test } else { self.heap.compound(Atom::NOT_PROVABLE, &[test]) };
                    return self.decide(test, target(here, otherwise));
                };
                (unifies == keeps, otherwise)
            }
            Do::Argument { to, index, term } => {
                let index = self.register(index);
                let term = self.register(term);
                if let (Some(index @ 0..), true) = (index.as_small(), term.is_compound()) {
                    let position = usize::try_from(index - 1).unwrap_or(usize::MAX);
                    let argument = self.heap.arguments(term).get(position);
                    return Ok(argument
                        .map(|&argument| self.execution.registers[to as usize] = argument)
                        .is_some());
                }
                self.execution.registers[to as usize] = self.heap.variable();
                let goal = self
                    .heap
                    .compound(Atom::ARG, &[index, term, self.execution.registers[to as usize]]);
                return self.interrupt(goal, Cell::NIL, self.execution.next);
            }
            Do::Principal { .. } => return Fault::Instantiation.raise(),
            _ => unreachable!("the inner loop finishes every other instruction"),
        };
        if !holds {
            self.execution.next = target(here, otherwise);
        }
        Ok(true)
    }

    #[inline(never)]
    fn service(&mut self, service: Service) -> Fallible<bool> {
        match service {
            Service::Enter => return self.safe_point(Some(self.execution.predicate)),
            Service::Link => return self.link_call(),
            Service::Builtin { builtin, arity, module } => {
                return self.call_builtin(builtin, arity.into(), module);
            }
            Service::Table(predicate) if self.database[predicate].is_single_sided => {
                return self.run_rules(predicate);
            }
            Service::Table(predicate) => return self.run_stored(predicate),
            Service::Inspect { arity, predicate } => {
                return self.inspect_stored(predicate, self.register(arity));
            }
            Service::NextClause => return self.next_clause(),
            Service::Resume => return Ok(self.resume()),
            Service::Tabled(predicate) => {
                return self.serve_tabling(|tabling, machine| tabling.call(machine, predicate));
            }
            Service::Retry => {
                return self.serve_tabling(|tabling, machine| {
                    tabling.retry(machine, machine.execution.registers[0])
                });
            }
            Service::Delimit => {
                return self.serve_tabling(|tabling, machine| {
                    tabling.delimit(machine, machine.delimiter_term())
                });
            }
            Service::Answer => {
                (self.execution.next, self.execution.stop) =
                    (Stub::Fail.address(), Some(Stop::Answer))
            }
            Service::Exhausted => {
                (self.execution.next, self.execution.stop) =
                    (Stub::Exhausted.address(), Some(Stop::Exhausted))
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn call_builtin(&mut self, builtin: u16, arity: usize, module: Atom) -> Fallible<bool> {
        let mut arguments = [Cell::NIL; 8];
        for (index, argument) in (0..).zip(&mut arguments).take(arity) {
            *argument = self.register(index);
        }
        self.context = module;
        self.execution.next = Stub::Proceed.address();
        self.catalogue.function(builtin)(self, &arguments[..arity])
    }

    pub fn evaluate(&mut self, term: Cell) -> Fallible<Number> {
        if let Some(value) = small_value(&self.heap, term, 4).and_then(Cell::as_small) {
            return Ok(Number::Integer(value));
        }
        let spare_bytes = self.spare_bytes();
        let watch =
            Watch { limits: &self.limits, inferences: self.inferences(), grace: self.meters.grace };
        let mut evaluator = Evaluator {
            iso: self.flags.iso,
            strict: self.flags.strict,
            floats: self.flags.floats,
            spare_bytes,
            random: &mut self.random,
            clock: &|clock| self.host.clock(clock),
            must_stop: &|steps| watch.must_stop(steps),
            work: 0,
            nesting: 0,
        };
        let number = evaluator.evaluate(&mut self.heap, &self.atoms, term);
        let work = evaluator.work;
        if number.as_ref().is_err_and(|fault| matches!(**fault, Fault::Interrupted(_))) {
            return Fault::Interrupted(work).raise();
        }
        self.work(work);
        number
    }

    /// The standard order of terms, in the engine's dialect.
    #[inline]
    pub fn compare(&self, left: Cell, right: Cell) -> std::cmp::Ordering {
        compare(&self.heap, &self.atoms, self.flags.iso, left, right)
    }

    /// Evaluates both sides, and compares them. `None` when one is NaN.
    pub fn compare_values(
        &mut self,
        left: Cell,
        right: Cell,
    ) -> Fallible<Option<std::cmp::Ordering>> {
        if let Some(order) = self.heap.compare_integers(left, right) {
            return Ok(Some(order));
        }
        Ok(self.evaluate(left)?.compare(&self.evaluate(right)?))
    }

    fn operate(&mut self, operator: Operator, to: u8, left: u8, right: Cell) -> Fallible<bool> {
        let left = self.register(left);
        let cells = self.heap.integer_cells(left).zip(self.heap.integer_cells(right));
        self.room(cells.map_or(0, |(left, right)| left + right))?;
        let value = wide_value(&mut self.heap, operator, left, right)
            .or_else(|| self.heap.operate(operator.name(), left, right));
        if let Some(value) = value {
            self.execution.registers[to as usize] = value;
            return Ok(true);
        }
        let term = self.heap.compound(operator.name(), &[left, right]);
        self.evaluate_into(to, term)
    }

    fn evaluate_into(&mut self, to: u8, term: Cell) -> Fallible<bool> {
        let number = self.evaluate(term)?;
        self.execution.registers[to as usize] = self.heap.number(&number);
        Ok(true)
    }

    /// Runs a test whose unification wakes goals.
    fn decide(&mut self, test: Cell, otherwise: Address) -> Fallible<bool> {
        let failed = self.heap.variable();
        let goal = self.library_goal(LibraryCall::Decide, &[test, failed]);
        self.interrupt(goal, failed, otherwise)
    }

    /// Runs the woken goals and then `goal`, and goes on after the current instruction: or at
    /// `otherwise`, if that has made `failed` true.
    fn interrupt(&mut self, goal: Cell, failed: Cell, otherwise: Address) -> Fallible<bool> {
        self.stack_room()?;
        let next = self.execution.next;
        let (_, site) =
            self.codes.site(next).expect("an instruction that can be interrupted has a site");
        let registers =
            site.registers.iter().map(|&register| self.execution.registers[register as usize]);
        let kept = self.heap.compound(Atom::MINUS, &registers.chain([failed]).collect::<Vec<_>>());
        let execution = &mut self.execution;
        let continuation = if site.slots.is_some() { next } else { execution.continuation };
        let words = [
            execution.choice as u64,
            otherwise as u64,
            next as u64,
            kept.bits(),
            continuation as u64,
            execution.frame as u64,
        ];
        let start = execution.top();
        execution.stack[start..][..words.len()].copy_from_slice(&words);
        execution.frame = start + words.len();
        execution.continuation = Stub::Resume.address();
        self.wake(goal);
        Ok(true)
    }

    /// Goes back into an interrupted clause; false if it has to fail instead.
    fn resume(&mut self) -> bool {
        let execution = &mut self.execution;
        let [kept, next, otherwise, choice] =
            [1, 2, 3, 4].map(|slot| execution.stack[execution.frame - FRAME_WORDS - slot]);
        // The clause may be about to pop its own choice point without looking. Only a cut forged
        // through `system:` can have taken that away.
        if execution.choice < choice as usize {
            return false;
        }
        let (_, site) =
            self.codes.site(next as Address).expect("an interrupted clause keeps its code");
        let kept = self.heap.arguments(Cell::from_bits(kept));
        for (&register, &value) in site.registers.iter().zip(kept) {
            execution.registers[register as usize] = value;
        }
        let failed = self.heap.resolve(kept[kept.len() - 1]) == Cell::TRUE;
        execution.next = if failed { otherwise } else { next } as Address;
        execution.continuation = execution.field(execution.frame, FRAME_CONTINUATION);
        execution.frame = execution.field(execution.frame, PREVIOUS_FRAME);
        true
    }
}

fn target(here: Address, jump: Jump) -> Address {
    if jump == Jump::FAIL {
        return Stub::Fail.address();
    }
    here.wrapping_add_signed(jump.0 as isize * INSTRUCTION_BYTES as isize)
}
