//! The calls of `catch/3` and the limits around a continuation, which hold again each time it runs.
//!
//! Each of them is a flagged choice point, whose `x[0]` is unbound until its goal exits. It is copied
//! with its own frames and with the bindings made since it undone, so the recovery of a `catch/3` sees
//! the terms as they were at its call. Only `x[0]` is shared with the continuation, which binds it.

use super::Frames;
use crate::machine::Machine;
use crate::machine::code_store::Address;
use crate::machine::stack::*;
use crate::term::{Atom, Cell, Clock, Fallible};

pub(super) struct Surroundings {
    /// From the outermost.
    pub choices: Vec<SavedChoice>,
    /// What was left of the limits, if one of the choice points sets any.
    allowance: Option<Allowance>,
}

pub(super) struct SavedChoice {
    /// The term kept with them holds the choice point's registers.
    pub frames: Frames,
    pub alternative: Address,
    flags: u64,
}

#[derive(Clone, Copy)]
struct Allowance {
    inferences: u64,
    seconds: Option<f64>,
}

impl Machine {
    /// Whether the choice point has one of these flags, and its goal has not exited. The tracer's
    /// are left out, since a goal that waits has already been shown to fail.
    #[inline]
    pub(super) fn surrounds(&self, choice: usize, flags: u64) -> bool {
        self.execution.stack[choice - COUNT] & flags != 0
            && self.heap.resolve(self.choice_registers(choice)[0]).is_variable()
            && !self.is_traced_goal(choice)
    }

    /// Copies these choice points, which come newest first.
    #[cold]
    pub(super) fn copy_surroundings(&mut self, choices: &[usize]) -> Option<Surroundings> {
        let mut rewound = self.start_rewinding();
        let mut save = |&choice: &usize| {
            self.rewind_to(choice, &mut rewound);
            let registers = self.choice_registers(choice).to_vec();
            let registers = self.heap.compound(Atom::MINUS, &registers);
            let [frame, address, alternative, count] = [FRAME, CONTINUATION, ALTERNATIVE, COUNT]
                .map(|field| self.execution.field(choice, field));
            let frames = self.copy_frames(frame, address, registers, |_, _| false).ok()?;
            Some(SavedChoice { frames, alternative, flags: count as u64 & (CATCH | LIMIT) })
        };
        let saved: Option<Vec<SavedChoice>> = choices.iter().map(&mut save).collect();
        self.end_rewinding(rewound);
        let mut choices = saved?;
        choices.reverse();
        let is_limited = choices.iter().any(|choice| choice.flags & LIMIT != 0);
        Some(Surroundings { choices, allowance: is_limited.then(|| self.allowance()) })
    }

    fn allowance(&mut self) -> Allowance {
        let alarm = self.set_alarm(u64::MAX);
        self.set_alarm(alarm);
        Allowance {
            inferences: alarm.saturating_sub(self.inferences()),
            seconds: self.meters.time_alarm.map(|due| due - self.host.clock(Clock::Wall)),
        }
    }

    /// Sets the alarms anew, but no later than they are.
    fn grant(&mut self, allowance: Allowance) {
        let outer = self.set_alarm(u64::MAX);
        self.set_alarm(outer.min(self.inferences().saturating_add(allowance.inferences)));
        if let Some(seconds) = allowance.seconds {
            let due = self.host.clock(Clock::Wall) + seconds;
            self.set_time_alarm(Some(self.meters.time_alarm.map_or(due, |outer| outer.min(due))));
        }
    }

    /// Pushes the choice points again, with these variables as their `x[0]`. They are fences, since
    /// the cuts in a continuation reach down to the nearest one.
    #[cold]
    pub(super) fn restore_surroundings(
        &mut self,
        surroundings: &Surroundings,
        exits: &[Cell],
    ) -> Fallible<()> {
        let frame = self.execution.frame;
        let continuation = self.execution.continuation;
        for (saved, &exit) in surroundings.choices.iter().zip(exits) {
            let kept = self.push_frames(&saved.frames)?;
            self.stack_room()?;
            let registers = self.heap.arguments(kept);
            self.execution.registers[..registers.len()].copy_from_slice(registers);
            self.execution.registers[0] = exit;
            self.push_choice(registers.len(), saved.alternative);
            self.execution.stack[self.execution.choice - COUNT] |= saved.flags | FENCE | RESTORED;
        }
        self.execution.frame = frame;
        self.execution.continuation = continuation;
        surroundings.allowance.into_iter().for_each(|allowance| self.grant(allowance));
        Ok(())
    }
}
