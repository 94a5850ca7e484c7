//! Events, and how each reads as a line of the trace.

use super::constraints::{conflict, narrowing};
use super::{Clause, Constrained, OpenGoal, Predicate, Site, TableEvent};
use std::fmt;
use std::sync::Arc;

/// How many alternatives, and how many clauses of each, a line names.
const MAX_NAMED: usize = 8;

/// One thing that happened in a traced query. It displays as a line of the trace.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: Kind,
    /// Rises through a query, with gaps for the events that were not asked for.
    pub number: u64,
    /// The number of the latest event that backtracking has not undone, or 0. The events after
    /// that one were a dead end, so this links the events into the search tree.
    pub previous: u64,
    /// The number of the goal's `Call`. A cut or a branch belongs to the goal whose clause holds
    /// it, and 0 stands for the query itself.
    pub invocation: u64,
    /// The invocation that called the goal, or 0.
    pub parent: u64,
    /// How many goals enclose this one, counting itself.
    pub depth: usize,
    /// The goal's predicate.
    pub predicate: Predicate,
    /// Whether the predicate is built in or part of the library, so that its clauses are hidden.
    pub built_in: bool,
    /// Whether the predicate is tabled.
    pub tabled: bool,
    /// The goal as it now stands, cut short if it is long. Empty under [`Interest::Counts`](super::Interest::Counts).
    pub goal: String,
    /// Where the goal, the cut or the branch is written. A goal that the library calls has the
    /// site of the library's goal.
    pub site: Option<Site>,
    /// The goal's variables that a `Unify` or an `Exit` has bound, or those that an `Undo` frees.
    /// Empty except under [`Interest::Steps`](super::Interest::Steps).
    pub bindings: Vec<Binding>,
    /// Whether a debugger should wait here: the port is leashed, or is that of a spy point.
    pub pauses: bool,
}

/// What an [`Event`] reports.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// A goal starts.
    Call,
    /// A goal has an answer. If it has no alternative left, it is not heard of again.
    Exit,
    /// Backtracking goes into a goal that had exited. It still shows its last answer.
    Redo,
    /// A goal has no further answer.
    Fail,
    /// An exception leaves a goal.
    #[non_exhaustive]
    Exception {
        /// The thrown term.
        ball: String,
    },
    /// A clause was tried and its head unified; its body runs next.
    #[non_exhaustive]
    Unify {
        /// The clause.
        clause: Arc<Clause>,
        /// The values that the head gave to the clause's own variables.
        variables: Vec<Binding>,
    },
    /// A clause was tried and its head did not unify.
    #[non_exhaustive]
    Mismatch {
        /// The clause.
        clause: Arc<Clause>,
        /// The first argument that differs, counted from 1.
        argument: usize,
        /// That argument of the goal.
        wanted: String,
        /// That argument of the head.
        found: String,
    },
    /// Backtracking has undone bindings.
    Undo,
    /// A cut was passed.
    #[non_exhaustive]
    Cut {
        /// What it threw away, newest first: the first [`Alternative::MOST_PRUNED`].
        pruned: Vec<Alternative>,
    },
    /// A branch of a disjunction or of an if-then-else starts.
    #[non_exhaustive]
    Branch {
        /// Which one.
        branch: Branch,
        /// What `->` threw away of its condition, newest first.
        pruned: Vec<Alternative>,
        /// At a `Then`, the else branch that will now not be taken.
        otherwise: Option<Box<Alternative>>,
    },
    /// A constraint has taken values out of a variable's domain.
    #[non_exhaustive]
    Narrow {
        /// The variable.
        variable: Constrained,
        /// The domain that is left.
        after: String,
        /// The goal that posted the constraint, unless it ran untraced or a unification is the cause.
        constraint: Option<Box<OpenGoal>>,
    },
    /// A constraint cannot hold, so the goal that woke it fails.
    #[non_exhaustive]
    Conflict {
        /// The variable that has no value left, if one is to blame.
        emptied: Option<Constrained>,
        /// The value outside its domain that the goal has given it, if that is the conflict.
        value: Option<String>,
        /// The goal that posted the constraint, unless it ran untraced or a unification is the cause.
        constraint: Option<Box<OpenGoal>>,
    },
    /// Something has happened to the table of a goal.
    #[non_exhaustive]
    Table {
        /// What.
        event: TableEvent,
        /// The call, or its answer.
        goal: String,
    },
}

/// The ways into and out of a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Port {
    Call,
    Exit,
    Redo,
    Fail,
    Exception,
}

/// A side of `Either ; Or` or of `Condition -> Then ; Else`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Branch {
    Either,
    Or,
    Then,
    Else,
}

/// A variable and its value, as text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The name that the variable has in the trace.
    pub name: Arc<str>,
    /// Cut short if it is long.
    pub value: String,
    /// Whether the value is a variable: this one, or one that it is the same as.
    pub is_unbound: bool,
}

/// Something that backtracking could still try.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Alternative {
    /// The goal that it would go on with.
    pub goal: OpenGoal,
    /// The first clauses left whose heads fit the goal as it was called. Empty for a built-in and
    /// for a branch.
    pub clauses: Vec<Arc<Clause>>,
    /// Whether more are left than those, which may fit too.
    pub has_more_clauses: bool,
    /// The number of the latest event that would stand on going back to it; for a goal, its `Call`.
    pub since: u64,
    /// Whether it is the other side of a `;`, in which case `goal` has that side's text and site.
    pub is_branch: bool,
}

impl Kind {
    /// The port, unless this is a step between ports.
    pub fn port(&self) -> Option<Port> {
        Some(match self {
            Kind::Call => Port::Call,
            Kind::Exit => Port::Exit,
            Kind::Redo => Port::Redo,
            Kind::Fail => Port::Fail,
            Kind::Exception { .. } => Port::Exception,
            _ => return None,
        })
    }
}

impl Alternative {
    /// How many alternatives a cut lists.
    pub const MOST_PRUNED: usize = 10_000;
}

impl Port {
    /// Every port.
    pub const ALL: &[Port] = &[Port::Call, Port::Exit, Port::Redo, Port::Fail, Port::Exception];

    /// As `leash/1` takes them.
    pub(crate) fn names(ports: &[Port]) -> Vec<String> {
        ports.iter().map(|port| format!("{port:?}").to_lowercase()).collect()
    }
}

impl Event {
    /// The invocation whose body has just got past a goal or a cut, or 0 for the query.
    pub(crate) fn proving(&self) -> Option<u64> {
        match self.kind {
            Kind::Exit => Some(self.parent),
            Kind::Cut { .. } => Some(self.invocation),
            _ => None,
        }
    }

    /// Whether the goal is a negation, which fails because of what it has proved.
    pub(crate) fn is_negation(&self) -> bool {
        self.built_in && matches!(&*self.predicate.name, "\\+" | "not")
    }

    /// Whether the goals inside this one are meant to fail in the end, and so are never to blame.
    pub(crate) fn is_exhaustive(&self) -> bool {
        self.is_negation()
            || self.built_in && matches!(&*self.predicate.name, "findall" | "aggregate_all")
    }

    /// What a cut has dropped, in words.
    pub(crate) fn list_dropped(pruned: &[Alternative]) -> String {
        abridged(pruned, "; ", false)
    }

    /// The word that its line starts with.
    pub fn label(&self) -> &'static str {
        match self.kind {
            Kind::Call => "Call",
            Kind::Exit => "Exit",
            Kind::Redo => "Redo",
            Kind::Fail => "Fail",
            Kind::Exception { .. } => "Exception",
            Kind::Unify { .. } => "Take",
            Kind::Mismatch { .. } => "Miss",
            Kind::Undo => "Undo",
            Kind::Cut { .. } => "Cut",
            Kind::Branch { branch: Branch::Either, .. } => "Either",
            Kind::Branch { branch: Branch::Or, .. } => "Or",
            Kind::Branch { branch: Branch::Then, .. } => "Then",
            Kind::Branch { branch: Branch::Else, .. } => "Else",
            Kind::Narrow { .. } => "Narrow",
            Kind::Conflict { .. } => "Conflict",
            Kind::Table { .. } => "Table",
        }
    }

    /// What its line says after the label and the depth. With `detail`, a built-in's Exit names its
    /// bindings, as the alternate format `{:#}` does.
    pub fn text(&self, detail: bool) -> String {
        let after = |lead: &str, list: String| match list.is_empty() {
            true => list,
            false => format!("{lead}{list}"),
        };
        let site = Site::or_query(self.site.as_ref());
        match &self.kind {
            Kind::Exit if (self.built_in || self.tabled) && detail => {
                self.goal.clone() + &after(", binding ", joined(&self.bindings, ", "))
            }
            Kind::Exception { ball } => format!("{} throws {ball}", self.goal),
            Kind::Unify { clause, .. } => {
                clause.to_string() + &after(", binding ", joined(&self.bindings, ", "))
            }
            Kind::Mismatch { clause, argument, wanted, found } => {
                clause.mismatch(*argument, wanted, found)
            }
            Kind::Table { event, goal } => format!("{goal} {}", event.words()),
            Kind::Undo => joined(&self.bindings, ", "),
            Kind::Cut { pruned } if pruned.is_empty() => format!("{site}, with nothing to drop"),
            Kind::Cut { pruned } | Kind::Branch { pruned, .. } => {
                site + &after(", dropping ", Event::list_dropped(pruned))
            }
            Kind::Narrow { variable, after, constraint } => {
                narrowing(variable, after, constraint.as_deref())
            }
            Kind::Conflict { emptied, value, constraint } => {
                conflict(emptied.as_ref(), value.as_deref(), constraint.as_deref())
            }
            _ => self.goal.clone(),
        }
    }
}

pub(super) fn joined(items: &[impl fmt::Display], separator: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

/// As [`joined`], for the first few. It says so if there are more, here or `elsewhere`.
fn abridged(items: &[impl fmt::Display], separator: &str, elsewhere: bool) -> String {
    let (first, rest) = items.split_at(items.len().min(MAX_NAMED));
    match rest.len() {
        _ if elsewhere => format!("{} and more", joined(first, separator)),
        0 => joined(first, separator),
        count => format!("{} and {count} more", joined(first, separator)),
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: ({}) {}", self.label(), self.depth, self.text(formatter.alternate()))
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} = {}", self.name, self.value)
    }
}

impl fmt::Display for Alternative {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let numbers: Vec<usize> = self.clauses.iter().filter_map(|clause| clause.number).collect();
        let goal = &self.goal.text;
        match numbers[..] {
            _ if self.is_branch => write!(formatter, "the branch {goal}"),
            [] => write!(formatter, "other answers of {goal}"),
            [number] if !self.has_more_clauses => write!(formatter, "clause {number} for {goal}"),
            _ => write!(
                formatter,
                "clauses {} for {goal}",
                abridged(&numbers, ", ", self.has_more_clauses)
            ),
        }
    }
}
