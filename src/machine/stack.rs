//! The one stack of frames and choice points.
//!
//! Each is known by the index just past its end, so the top of the stack is the higher of the
//! current frame and the newest choice point, and fields are counted downwards:
//!
//! ```text
//! frame         ... y[1]  y[0]  continuation  previous |
//! choice point  x[0] ... x[n-1]  n+flags  trail  heap  continuation  frame  previous  alternative |
//! ```
//!
//! A frame's continuation tells which slots of the previous frame are live; so does a choice
//! point's for its frame. An empty frame and the query's own choice point lie at the bottom.

use super::code_store::{Address, Stub};
use super::{Execution, Machine};
use crate::term::{Attributes, Cell, Fallible};

pub const PREVIOUS_FRAME: usize = 1;
pub const FRAME_CONTINUATION: usize = 2;
pub const FRAME_WORDS: usize = 2;

pub const ALTERNATIVE: usize = 1;
pub const PREVIOUS_CHOICE: usize = 2;
pub const FRAME: usize = 3;
pub const CONTINUATION: usize = 4;
pub const HEAP: usize = 5;
pub const TRAIL: usize = 6;
pub const COUNT: usize = 7;
pub const CHOICE_WORDS: usize = 7;

/// Exceptions stop at this choice point while its `x[0]` is unbound.
pub const CATCH: u64 = 1 << 8;
/// Exceptions stop here, and cutting it makes the handler in its `x[0]` due.
pub const CLEANUP: u64 = 1 << 9;
/// The query's own choice point, which nothing cuts.
pub const BASE: u64 = 1 << 10;
/// An exception is on its way past this choice point.
pub const DOOMED: u64 = 1 << 11;

/// No cut removes this choice point; see `continuations`.
pub const FENCE: u64 = 1 << 12;
/// While its `x[0]` is unbound, a goal runs under a limit, which backtracking to it lifts.
pub const LIMIT: u64 = 1 << 13;
/// A fence that is only a copy of a [`CATCH`] or [`LIMIT`] choice point.
pub const RESTORED: u64 = 1 << 14;

pub const BASE_FRAME: usize = FRAME_WORDS;
pub const BASE_CHOICE: usize = BASE_FRAME + 1 + CHOICE_WORDS;
/// Room for the largest frame or choice point.
pub const STACK_MARGIN: usize = 300;

/// Bindings that are undone for a while, with the trail left as it is.
pub(super) struct Rewound {
    /// The trail's entries from here on are undone.
    length: usize,
    /// The cells that this has changed, with what they held.
    present: Vec<(usize, Cell)>,
}

impl Execution {
    pub fn top(&self) -> usize {
        self.frame.max(self.choice)
    }

    /// A field of the frame or choice point that ends at `end`.
    #[inline]
    pub fn field(&self, end: usize, field: usize) -> usize {
        self.stack[end - field] as usize
    }

    /// The choice points, newest first.
    pub fn choices(&self) -> impl Iterator<Item = usize> + '_ {
        let previous =
            |&choice: &usize| (choice > BASE_CHOICE).then(|| self.field(choice, PREVIOUS_CHOICE));
        std::iter::successors(Some(self.choice), previous)
    }

    /// Where in the stack a choice point keeps its registers.
    pub fn register_range(&self, choice: usize) -> std::ops::Range<usize> {
        choice - CHOICE_WORDS - self.field(choice, COUNT) % 256..choice - CHOICE_WORDS
    }

    #[inline]
    pub fn set_choice(&mut self, choice: usize) {
        self.choice = choice;
        self.trail_below = self.stack[choice - HEAP].max(self.trail_floor);
    }
}

impl Machine {
    /// The newest choice point, as `'$choice'/1` gives it.
    pub fn choice(&self) -> usize {
        self.execution.choice
    }

    pub fn is_at_fence(&self) -> bool {
        self.execution.stack[self.execution.choice - COUNT] & FENCE != 0
    }

    pub fn choice_registers(&self, choice: usize) -> &[Cell] {
        bytemuck::cast_slice(&self.execution.stack[self.execution.register_range(choice)])
    }

    /// Visits the choice points newer than `barrier` that could give an answer, newest first, with
    /// their registers. Each sees the terms as backtracking to it would leave them, and must undo
    /// what it binds. Afterwards all is as it was.
    pub fn look_back(
        &mut self,
        barrier: usize,
        mut visit: impl FnMut(&mut Machine, usize, &[Cell]) -> std::ops::ControlFlow<()>,
    ) {
        let mut choice = self.execution.choice;
        let mut rewound = self.start_rewinding();
        while choice > barrier.max(BASE_CHOICE) {
            self.rewind_to(choice, &mut rewound);
            let only_fails = self.execution.stack[choice - COUNT] & (CATCH | CLEANUP | LIMIT) != 0
                || self.execution.field(choice, ALTERNATIVE) == Stub::TrustAndFail.address();
            let registers = self.choice_registers(choice).to_vec();
            if !only_fails && visit(self, choice, &registers).is_break() {
                break;
            }
            choice = self.execution.field(choice, PREVIOUS_CHOICE);
        }
        self.end_rewinding(rewound);
    }

    /// Lets `look` see the terms as backtracking to a choice point would leave them, or as they are
    /// if there is no such choice point. It must bind nothing.
    pub fn as_at_choice<Seen>(
        &mut self,
        choice: usize,
        look: impl FnOnce(&mut Machine) -> Seen,
    ) -> Seen {
        let mut open = self.execution.choice;
        while open > choice.max(BASE_CHOICE) {
            open = self.execution.field(open, PREVIOUS_CHOICE);
        }
        let mut rewound = self.start_rewinding();
        if open == choice && choice > BASE_CHOICE {
            self.rewind_to(choice, &mut rewound);
        }
        let seen = look(self);
        self.end_rewinding(rewound);
        seen
    }

    pub(super) fn start_rewinding(&self) -> Rewound {
        Rewound { length: self.execution.trail.len(), present: Vec::new() }
    }

    /// Leaves the terms as backtracking to this choice point would, until `end_rewinding`.
    pub(super) fn rewind_to(&mut self, choice: usize, rewound: &mut Rewound) {
        while rewound.length > self.execution.field(choice, TRAIL) {
            let entry = self.execution.trail[rewound.length - 1];
            rewound.length -= 1 + usize::from(entry.is(crate::term::Tag::Header));
            rewound.present.push((entry.address(), self.heap[entry.address()]));
            self.heap.set(entry.address(), self.execution.trail[rewound.length]);
        }
    }

    pub(super) fn end_rewinding(&mut self, rewound: Rewound) {
        for (address, value) in rewound.present.into_iter().rev() {
            self.heap.set(address, value);
        }
    }

    /// Sets the [`CATCH`], [`CLEANUP`] and [`LIMIT`] flags of the newest choice point.
    pub fn flag_choice(&mut self, flags: u64) {
        let count = &mut self.execution.stack[self.execution.choice - COUNT];
        if *count & (BASE | FENCE) == 0 && *count & 255 > 0 {
            *count = (*count % 256) | flags & (CATCH | CLEANUP | LIMIT);
        }
    }

    pub(super) fn heap_top(&self) -> u64 {
        8 * self.heap.top() as u64
    }

    pub(super) fn open_stack(&mut self, keep: Cell) {
        if self.execution.stack.is_empty() {
            self.execution.stack.resize(2 * STACK_MARGIN, 0);
        }
        let execution = &mut self.execution;
        execution.frame = BASE_FRAME;
        execution.choice = 0;
        execution.continuation = Stub::Answer.address();
        execution.registers[0] = keep;
        self.push_choice(1, Stub::Exhausted.address());
        self.execution.stack[BASE_CHOICE - COUNT] |= BASE;
    }

    pub(super) fn close_stack(&mut self) {
        while self.execution.choice > BASE_CHOICE {
            self.execution.stack[self.execution.choice - COUNT] &= !FENCE;
            self.cut(BASE_CHOICE);
        }
        self.with_tabling(|tabling, machine| tabling.unwind(machine, 0));
        self.undo(0);
        self.execution.choice = 0;
        self.close_cursors();
        self.bags.clear();
        self.solver_state = Default::default();
        self.rejuvenate();
        let execution = &mut self.execution;
        execution.next = Stub::Exhausted.address();
        execution.stop = None;
        execution.ball = None;
        execution.trail_below = 0;
        self.heap.release(execution.heap_floor as usize / 8);
    }

    #[inline]
    pub(super) fn has_stack_room(&self) -> bool {
        self.execution.top() + STACK_MARGIN <= self.execution.stack.len()
    }

    /// Makes room for one more frame or choice point.
    #[inline]
    pub(super) fn stack_room(&mut self) -> Fallible<()> {
        if !self.has_stack_room() {
            self.grow_stack(self.execution.stack.len().min(1 << 14))?;
        }
        Ok(())
    }

    /// Pushes a choice point that keeps `count` registers. There must be room.
    #[inline]
    pub(super) fn push_choice(&mut self, count: usize, alternative: Address) {
        let heap = self.heap_top();
        let execution = &mut self.execution;
        let start = execution.top();
        let (registers, fields) =
            execution.stack[start..][..count + CHOICE_WORDS].split_at_mut(count);
        registers.iter_mut().zip(&execution.registers).for_each(|(word, cell)| *word = cell.bits());
        let words = [
            count,
            execution.trail.len(),
            heap as usize,
            execution.continuation,
            execution.frame,
            execution.choice,
            alternative,
        ];
        fields.copy_from_slice(&words.map(|word| word as u64));
        execution.choice = start + count + CHOICE_WORDS;
        execution.trail_below = heap;
    }

    /// Pops the choice points newer than `barrier`, as far as a fence. Any number is safe to give.
    /// Returns the clean-up handlers that this makes due.
    pub(super) fn pop_choices(&mut self, barrier: usize) -> Vec<Cell> {
        let mut choice = self.execution.choice;
        let mut handlers = Vec::new();
        while choice > barrier && self.execution.stack[choice - COUNT] & (BASE | FENCE) == 0 {
            if self.execution.stack[choice - COUNT] & CLEANUP != 0 {
                handlers.push(self.choice_registers(choice)[0]);
            }
            choice = self.execution.field(choice, PREVIOUS_CHOICE);
        }
        self.execution.set_choice(choice);
        handlers
    }

    /// A cut from outside a clause. Copies of the due handlers wait for the next safe point, since
    /// backtracking may come first.
    pub fn cut(&mut self, barrier: usize) {
        for handler in self.pop_choices(barrier) {
            let handler = self.flattener.flatten(&mut self.heap, handler, Attributes::Keep);
            self.execution.cleanups.push(handler);
            self.execution.request_safe_point();
        }
    }

    /// Takes the alternative away from one choice point, and leaves the newer ones.
    pub(super) fn soft_cut(&mut self, choice: usize) {
        if choice == self.execution.choice {
            self.cut(choice - 1);
        } else if choice > BASE_CHOICE
            && self
                .execution
                .choices()
                .take_while(|&found| self.execution.stack[found - COUNT] & FENCE == 0)
                .find(|&found| found <= choice)
                == Some(choice)
        {
            self.execution.stack[choice - ALTERNATIVE] = Stub::TrustAndFail.address() as u64;
        }
    }
}
