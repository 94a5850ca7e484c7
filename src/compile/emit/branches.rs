//! If-then-else and disjunction.
//!
//! Branches start from copies of the state. Where they meet again, the variables that they set
//! are in agreed slots if a branch calls, and in agreed registers if none does.

use super::{Ahead, Emitter, State, including};
use crate::compile::form::{Step, Variable};
use crate::compile::registers::{copy, copy_all};
use crate::compile::{Declined, Instruction, Jump, NIL_REGISTER, Register, Transfer};
use crate::term::BitSet;

impl Emitter<'_> {
    pub(super) fn branches(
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
        let second = self.assembler.label()?;
        let end = self.assembler.label()?;
        self.assembler.denials.extend(matches!(step, Step::Or(_, true)).then_some(second));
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
        let mut joined = State { reachable: false, ..start.clone() };
        let mut registers = Vec::new();
        for (index, steps) in branches.into_iter().enumerate() {
            if index == 1 {
                // The first branch may have stored an attributed variable with `nb_setarg/3`.
                let exposed = if tests.is_none() { self.state.exposed } else { start.exposed };
                self.state = State { exposed, ..start.clone() };
                self.assembler.place(second);
                tests.is_none().then(|| self.push(Instruction::Trust));
            }
            self.sequence(steps, ahead)?;
            if !self.state.reachable {
                continue;
            }
            self.hand_over(&results, (!in_slots).then_some(&mut registers), ahead)?;
            (index == 0).then(|| self.push(Instruction::Jump(end)));
            // A choice point inside the branch may have let go of a register that copied a slot.
            for (start, end) in joined.locations.of.iter_mut().zip(&self.state.locations.of) {
                start.register =
                    start.register.filter(|_| !start.saved || start.register == end.register);
            }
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
            location.register = registers.get(index).copied();
            location.saved = in_slots;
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
