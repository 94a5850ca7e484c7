//! Why a query holds or fails, as data: [`Query::explain`](crate::Query::explain) gives an [`Explanation`].
//!
//! A proof is a list of [`Step`]s, and a [`Failure`] is a tree with a [`Reason`] for each clause.
//! Both can be serialised, and display as indented text. Their size is bounded, and they say where
//! they were cut.

// One recorder builds these from events, and all else is a view of them: `proof.rs` prints `why/1`,
// `why_not.rs` prints the path that got furthest, `causes.rs` the ends of all paths, and
// `formats.rs` the whole.

mod causes;
mod explain;
mod formats;
pub(super) mod proof;
mod recorder;
mod trials;
pub(super) mod why_not;

pub use causes::Causes;

use crate::events::{Clause, Event, OpenGoal, Predicate, Site, Slip};
use crate::values::Term;
use std::sync::{Arc, LazyLock};

/// What stands for a goal that was not copied.
static LEFT_OUT: LazyLock<Term> = LazyLock::new(|| Term::atom("..."));

/// Why a query has an answer, or has none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// Whether it has an answer.
    pub holds: bool,
    /// The proof of the first answer. Empty if there is none.
    pub proof: Vec<Step>,
    /// If there is no answer, the goal of the query that got furthest.
    pub failure: Option<Failure>,
    /// Whether nothing was left out for its size.
    pub is_complete: bool,
}

/// A goal that holds. In a proof, the goals that prove it follow it, one level deeper.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// From 1.
    pub depth: usize,
    /// The goal's predicate.
    pub predicate: Predicate,
    /// The goal, with all the bindings of the proof. It is the atom `...` if it was not copied:
    /// only [`Query::explain`](crate::Query::explain) copies goals, and only up to its limit.
    pub goal: Term,
    /// The goal as the tracer showed it when it exited, cut short if it is long.
    pub text: String,
    /// The clause that proved it; none for a built-in or a closure.
    pub clause: Option<Arc<Clause>>,
    /// Whether it was taken from its table, with its own proof left out.
    pub is_from_table: bool,
}

/// A goal that has no answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// From 1. Where the middle of a very deep failure is left out, it jumps.
    pub depth: usize,
    /// The goal's predicate.
    pub predicate: Predicate,
    /// The goal as it was called, or `...` as in [`Step::goal`].
    pub goal: Term,
    /// The goal as the tracer shows it, cut short if it is long.
    pub text: String,
    /// Where it is written, unless that is in the query.
    pub site: Option<Site>,
    /// One for each clause that was tried, in their order. None for a built-in or a closure, or if
    /// the index of a predicate with hundreds of clauses finds none to try.
    pub reasons: Vec<Reason>,
    /// For a built-in such as `forall/2` or `call/1`, the goal inside it that got furthest.
    pub inside: Option<Box<Failure>>,
    /// For a negation, the proof that its goal had.
    pub refutation: Vec<Step>,
    /// For a built-in that broke a constraint, which one, as the tracer says it.
    pub conflict: Option<String>,
    /// The last cut that dropped something before this goal, in its clause or in the goals before it.
    pub cut: Option<Cut>,
    /// The likely mistake in the goal, if it treats arithmetic as other languages do.
    pub hint: Option<Slip>,
    /// Whether the goal has all of its own reasons.
    pub is_complete: bool,
    sort: Sort,
    /// How many levels it has, counting its own.
    height: usize,
    /// The goal that called it, with the bindings that it had then.
    caller: Option<OpenGoal>,
    /// Which of the reasons got furthest, if a goal failed in any.
    furthest: Option<usize>,
}

/// A cut that dropped something.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cut {
    /// Where it is written, unless that is in the query.
    pub site: Option<Site>,
    /// What it dropped, as the tracer says it.
    pub dropped: String,
}

/// How a goal is run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Sort {
    #[default]
    Clauses,
    Tabled,
    BuiltIn,
    Negation,
}

/// Why one clause gave no answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reason {
    /// The clause.
    pub clause: Arc<Clause>,
    /// What stopped it.
    pub cause: Cause,
}

/// What stopped a clause.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Cause {
    /// Its head does not match the goal.
    #[non_exhaustive]
    Head {
        /// The first argument that differs, counted from 1.
        argument: usize,
        /// That argument of the goal, as text.
        wanted: String,
        /// That argument of the head, as text.
        found: String,
    },
    /// A goal of its body has no answer. Of all that had none, it is the one that got furthest.
    #[non_exhaustive]
    Goal {
        /// The goals of the body that held before it, each without its own proof.
        held: Vec<Step>,
        /// The goal.
        failure: Box<Failure>,
    },
    /// Its head breaks this constraint, as the tracer says it.
    Constraint(String),
    /// No goal was seen to fail: it had no ports, or was left out.
    Unseen,
}

impl Sort {
    fn of(event: &Event) -> Sort {
        match event {
            _ if event.is_negation() => Sort::Negation,
            Event { built_in: true, .. } => Sort::BuiltIn,
            Event { tabled: true, .. } => Sort::Tabled,
            _ => Sort::Clauses,
        }
    }
}

impl Step {
    fn new(depth: usize, predicate: Predicate, text: String) -> Step {
        Step { depth, predicate, goal: LEFT_OUT.clone(), text, clause: None, is_from_table: false }
    }
}

impl Reason {
    fn failure(&self) -> Option<&Failure> {
        match &self.cause {
            Cause::Goal { failure, .. } => Some(failure),
            _ => None,
        }
    }
}

impl Failure {
    fn new(depth: usize, predicate: Predicate, sort: Sort) -> Failure {
        Failure {
            depth,
            predicate,
            goal: LEFT_OUT.clone(),
            text: String::new(),
            site: None,
            reasons: vec![],
            inside: None,
            refutation: vec![],
            conflict: None,
            cut: None,
            hint: None,
            is_complete: true,
            sort,
            height: 1,
            caller: None,
            furthest: None,
        }
    }

    /// This goal, the one that got furthest inside it, and so on inwards. The last is the one that
    /// `why_not/1` blames.
    pub fn path(&self) -> impl Iterator<Item = &Failure> {
        std::iter::successors(Some(self), |failure| match failure.furthest {
            Some(index) => failure.reasons.get(index)?.failure(),
            None => failure.inside.as_deref(),
        })
    }

    /// The next failure on the [path](Failure::path).
    fn into_furthest(mut self) -> Option<Box<Failure>> {
        match self.furthest.map(|index| self.reasons.swap_remove(index).cause) {
            Some(Cause::Goal { failure, .. }) => Some(failure),
            _ => self.inside,
        }
    }

    /// The failures one level further in.
    fn inner(&self) -> impl DoubleEndedIterator<Item = &Failure> {
        self.reasons.iter().filter_map(Reason::failure).chain(self.inside.as_deref())
    }

    /// Whether nothing was left out here, or further in.
    fn is_whole(&self) -> bool {
        self.is_complete && self.inner().all(Failure::is_whole)
    }
}
