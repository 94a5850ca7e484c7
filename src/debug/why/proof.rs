//! The tree that `why/1` prints: the steps of the latest answer's proof.

use super::Step;
use super::recorder::{Purpose, Recorder};
use crate::events::{Action, Event, Inspector, Tracer};
use std::fmt;

/// How many steps and levels are printed.
const MAX_LINES: usize = 120;
const MAX_LEVELS: usize = 24;

/// A [`Tracer`] that holds the proof of the latest answer. It displays as the tree of `why/1`.
#[derive(Clone, Debug)]
pub struct Proof {
    recorder: Recorder,
    /// The depth beyond which a tabled answer is taken without its proof.
    table_levels: usize,
}

impl Default for Proof {
    fn default() -> Proof {
        Proof { recorder: Recorder::new(Purpose::Proof), table_levels: usize::MAX }
    }
}

impl Proof {
    /// A proof that spends no time on tabled answers that are too deep to be printed.
    pub(crate) fn for_printing() -> Proof {
        Proof { table_levels: MAX_LEVELS, ..Proof::default() }
    }

    /// The goals in the order that they were called, each with its text but not its term.
    pub fn steps(&self) -> &[Step] {
        self.recorder.proof()
    }

    /// Whether the proof was small enough to keep whole.
    pub fn is_complete(&self) -> bool {
        let is_unproved = |step: &Step| step.is_from_table && step.depth > self.table_levels;
        self.recorder.has_all_steps() && !self.steps().iter().any(is_unproved)
    }
}

impl Tracer for Proof {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        match self.recorder.event(event, query) {
            Action::Prove if event.depth > self.table_levels => Action::LookUp,
            action => action,
        }
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let within = |levels: usize| self.steps().iter().filter(move |step| step.depth <= levels);
        let levels = (2..=MAX_LEVELS).rfind(|&levels| within(levels).count() <= MAX_LINES);
        let shown: Vec<&Step> = within(levels.unwrap_or(2).max(2)).take(MAX_LINES).collect();
        for (index, step) in shown.iter().enumerate() {
            let goes_on = |depth: usize| {
                let next = shown[index + 1..].iter().find(|later| later.depth <= depth);
                next.is_some_and(|next| next.depth == depth)
            };
            for depth in 2..=step.depth {
                let strokes =
                    if depth == step.depth { ["└─ ", "├─ "] } else { ["   ", "│  "] };
                formatter.write_str(strokes[usize::from(goes_on(depth))])?;
            }
            match &step.clause {
                Some(clause) => writeln!(formatter, "{}  by {clause}", step.text)?,
                None if step.is_from_table => {
                    writeln!(formatter, "{}  from its table, with its proof left out", step.text)?
                }
                None => writeln!(formatter, "{}", step.text)?,
            }
        }
        match self.steps().len() - shown.len() {
            0 if self.is_complete() => Ok(()),
            hidden => {
                let over = if self.is_complete() { "" } else { "Over " };
                writeln!(
                    formatter,
                    "{over}{hidden} more steps are left out. Ask why/1 about a goal above to see its own."
                )
            }
        }
    }
}
