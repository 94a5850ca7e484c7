//! Why a query holds or fails, as data: [`Query::explain`](crate::Query::explain) gives an [`Explanation`].
//!
//! Every type here can be serialised, and displays as indented text. Goals are whole terms. The
//! size of an explanation is bounded, and it says where it was cut.

mod formats;
mod recorder;

use crate::events::{Clause, Site};
use crate::values::Term;
pub(crate) use recorder::Recorder;
use std::sync::Arc;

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
    /// The goal, with all the bindings of the proof.
    pub goal: Term,
    /// The goal as the tracer showed it when it exited, cut short if it is long.
    pub text: String,
    /// The clause that proved it; none for a built-in or a closure.
    pub clause: Option<Arc<Clause>>,
}

/// A goal that has no answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The goal as it was called.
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
    /// Whether the goal has all of its own reasons.
    pub is_complete: bool,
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
    },
    /// A goal of its body has no answer. Of all that had none, it is the first to be this far on.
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

impl Failure {
    /// Whether nothing was left out here, or further in.
    fn is_whole(&self) -> bool {
        let is_whole = |reason: &Reason| match &reason.cause {
            Cause::Goal { failure, .. } => failure.is_whole(),
            _ => true,
        };
        self.is_complete
            && self.reasons.iter().all(is_whole)
            && self.inside.iter().all(|it| it.is_whole())
    }
}
