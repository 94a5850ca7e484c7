//! The proof of an answer: the calls that backtracking has not undone.

use crate::events::{Action, Clause, Event, Inspector, Kind, Tracer};
use std::fmt;
use std::sync::Arc;

/// How many steps are kept. Beyond that only the outer levels are, up to twice as many.
const MAX_STEPS: usize = 5000;
const OUTER_LEVELS: usize = 3;
/// How many steps and levels are printed.
const MAX_LINES: usize = 120;
const MAX_LEVELS: usize = 24;

/// A goal of a [`Proof`]. The goals that prove it follow it, one level deeper.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// From 1.
    pub depth: usize,
    /// The goal as it exited.
    pub goal: String,
    /// The clause that proved it; none for a built-in.
    pub clause: Option<Arc<Clause>>,
    /// Whether it was taken from its table, with its own proof left out.
    pub is_from_table: bool,
    invocation: u64,
}

/// A [`Tracer`] that holds the proof of the latest answer. It displays as the tree of `why/1`.
#[derive(Clone, Debug, Default)]
pub struct Proof {
    steps: Vec<Step>,
    /// The first call that was left out.
    overflow: Option<u64>,
}

impl Proof {
    /// The goals in the order that they were called.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether the proof was small enough to keep whole.
    pub fn is_complete(&self) -> bool {
        self.overflow.is_none()
    }
}

impl Tracer for Proof {
    fn event(&mut self, event: &Event, _: &mut dyn Inspector) -> Action {
        let kept = event.previous;
        self.steps.truncate(self.steps.partition_point(|step| step.invocation <= kept));
        self.overflow.take_if(|first| *first > kept);
        let room = if event.depth <= OUTER_LEVELS { 2 * MAX_STEPS } else { MAX_STEPS };
        let found = self.steps.binary_search_by_key(&event.invocation, |step| step.invocation);
        match (&event.kind, found) {
            (Kind::Call, _) if self.steps.len() < room => {
                let Event { depth, invocation, .. } = *event;
                self.steps.push(Step {
                    depth,
                    goal: event.goal.clone(),
                    clause: None,
                    is_from_table: false,
                    invocation,
                });
            }
            (Kind::Call | Kind::Redo, Err(_)) => {
                self.overflow.get_or_insert(event.invocation);
                return Action::Skip;
            }
            (Kind::Exit, Ok(index)) => self.steps[index].goal.clone_from(&event.goal),
            (Kind::Unify { clause, .. }, Ok(index)) => {
                let step = &mut self.steps[index];
                step.clause = Some(clause.clone());
                step.is_from_table = false;
            }
            (Kind::Table { .. }, Ok(index)) => {
                (self.steps[index].clause, self.steps[index].is_from_table) = (None, true)
            }
            _ => {}
        }
        if event.tabled { Action::Prove } else { Action::Creep }
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let within = |levels: usize| self.steps.iter().filter(move |step| step.depth <= levels);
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
                Some(clause) => writeln!(formatter, "{}  by {clause}", step.goal)?,
                None if step.is_from_table => {
                    writeln!(formatter, "{}  from its table, with its proof left out", step.goal)?
                }
                None => writeln!(formatter, "{}", step.goal)?,
            }
        }
        match self.steps.len() - shown.len() {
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
