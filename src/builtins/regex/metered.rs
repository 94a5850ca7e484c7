//! A text that lets the limits stop a search of it.
//!
//! The crate has no way to be interrupted, but it asks for the text at nearly every step. So the
//! text counts the steps, and unwinds out of the search once a limit is spent. Where unwinding
//! would end the process, only the limit on backtracking holds.

use crate::machine::Watch;
use fancy_regex::Input;
use std::cell::Cell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// One step may scan the whole text, so the longer that is, the sooner the next look at the limits.
const BYTES_BETWEEN_LOOKS: usize = 1 << 22;

struct Stopped;

pub struct Metered<'search> {
    text: &'search str,
    watch: Watch<'search>,
    steps: Cell<usize>,
    next_look: Cell<usize>,
}

impl<'search> Metered<'search> {
    pub fn new(text: &'search str, watch: Watch<'search>, steps: usize) -> Metered<'search> {
        Metered { text, watch, steps: Cell::new(steps), next_look: Cell::new(0) }
    }

    pub fn steps(&self) -> usize {
        self.steps.get()
    }

    /// The outcome of a search of this text, unless a limit stops it.
    pub fn run<Outcome>(&self, search: impl FnOnce() -> Outcome) -> Option<Outcome> {
        match catch_unwind(AssertUnwindSafe(search)) {
            Ok(outcome) => Some(outcome),
            Err(payload) if payload.is::<Stopped>() => None,
            Err(payload) => resume_unwind(payload),
        }
    }
}

impl Input for Metered<'_> {
    type Match<'text>
        = Range<usize>
    where
        Self: 'text;

    fn as_bytes(&self) -> &[u8] {
        let steps = self.steps.get() + 1;
        self.steps.set(steps);
        if steps >= self.next_look.get() {
            self.next_look.set(steps + BYTES_BETWEEN_LOOKS / self.text.len().max(1 << 12));
            if cfg!(panic = "unwind") && self.watch.must_stop(steps) {
                resume_unwind(Box::new(Stopped));
            }
        }
        self.text.as_bytes()
    }

    fn len(&self) -> usize {
        self.text.len()
    }

    fn is_char_boundary(&self, offset: usize) -> bool {
        self.text.is_char_boundary(offset)
    }

    fn is_ascii(&self) -> bool {
        self.text.is_ascii()
    }

    fn prev_codepoint_ix(&self, offset: usize) -> usize {
        self.text.prev_codepoint_ix(offset)
    }

    fn make_match(&self, start: usize, end: usize) -> Range<usize> {
        start..end
    }

    fn advance_position(&self, offset: usize) -> usize {
        self.text.advance_position(offset)
    }
}
