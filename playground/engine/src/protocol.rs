//! What the page and the engine say to each other. The build writes these types out in TypeScript
//! for the page, so this is their only definition.
//!
//! The page asks and the engine replies, always once and after about one slice of time. So the
//! engine can never send more than the page has taken, however much a program writes.

use fourport::testing::{TestOutcome, TestResult};
use fourport::trace::{Clause, Site};
use fourport::{Description, Diagnostic, Source};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Deserialize, Tsify)]
pub struct Program {
    name: String,
    pub text: String,
}

impl Program {
    pub fn source(&self) -> Source {
        Source::named(&self.name, &self.text)
    }
}

/// A program with a query about it.
#[derive(Deserialize, Tsify)]
pub struct Subject {
    pub program: Program,
    pub query: String,
}

/// What to make of a subject. One job of each task can be open at a time.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Answers,
    Steps,
    Proofs,
    Failure,
    Tree,
    Tests,
}

/// How an open job is to go on.
#[derive(Deserialize, Tsify)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Order {
    Go,
    /// A line of input, or without a text the end of the input.
    Type {
        text: Option<String>,
    },
    /// Pause at an answer only after this many.
    Find {
        answers: usize,
    },
    Seek(Target),
    Stop,
}

/// The step that a skip or a leap is looking for: one that is this shallow, on one of the lines, or
/// spied on if `spies`.
#[derive(Deserialize, Tsify)]
pub struct Target {
    pub depth: usize,
    pub lines: Vec<usize>,
    pub spies: bool,
}

#[derive(Deserialize, Tsify)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Request {
    Start { task: Task, subject: Subject },
    Resume { task: Task, order: Order },
    Forget,
    Check { program: Program },
    Describe,
    Decode { bytes: Vec<u8> },
}

/// Why a job has paused. One that waits for nothing is over.
#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Wait {
    Time,
    Answer,
    Input,
    #[default]
    Nothing,
}

#[derive(Default, Serialize, Tsify)]
pub struct Reply {
    pub items: Vec<Item>,
    pub waits: Wait,
    /// The milliseconds for which the program wants to sleep before it goes on.
    pub sleep: f64,
}

impl FromIterator<Item> for Reply {
    fn from_iter<Items: IntoIterator<Item = Item>>(items: Items) -> Reply {
        Reply { items: items.into_iter().collect(), ..Reply::default() }
    }
}

impl From<Item> for Reply {
    fn from(item: Item) -> Reply {
        Reply::from_iter([item])
    }
}

/// A part of the program: its bytes in UTF-8, from and to, or else its lines.
#[derive(Serialize, Tsify)]
#[serde(untagged)]
pub enum Span {
    Bytes(usize, usize),
    Lines { first: usize, last: usize },
}

/// Of a fact without variables the engine keeps only the line, and of an asserted clause nothing.
pub fn clause_span(clause: &Clause) -> Option<Span> {
    let line = (clause.line > 0).then_some(Span::Lines { first: clause.line, last: clause.line });
    clause.offset.map(|start| Span::Bytes(start, start + clause.text.len())).or(line)
}

pub fn site_span(Site { clause, span, .. }: &Site) -> Option<Span> {
    let start = clause.offset.filter(|_| !span.is_empty());
    start.map(|start| Span::Bytes(start + span.start, start + span.end)).or(clause_span(clause))
}

#[derive(Serialize, Tsify)]
pub struct Goal {
    pub depth: usize,
    pub text: String,
    pub span: Option<Span>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clause: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct Variable {
    pub name: String,
    pub value: String,
    /// Whether the value is only a variable's name.
    pub unbound: bool,
}

#[derive(Serialize, Tsify)]
pub struct Step {
    pub depth: usize,
    pub text: String,
    pub span: Option<Span>,
    pub label: &'static str,
    pub port: bool,
    pub spied: bool,
    /// The line on which a breakpoint would stop here.
    pub line: Option<usize>,
    /// The depths of the targets of Skip and of Up from here.
    pub skip: usize,
    pub up: usize,
    /// Whether steps before it were passed over without a record.
    pub gap: bool,
    /// The clause that `variables` belong to. A goal of the query has none.
    pub scope: Option<String>,
    pub variables: Vec<Variable>,
    /// The variables of the query.
    pub query: Vec<Variable>,
    /// Innermost first.
    pub stack: Vec<Goal>,
}

/// How a unit test has ended.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Failed,
    Skipped,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "is", rename_all = "lowercase")]
pub enum Item {
    Output {
        text: String,
    },
    /// Some output was dropped here.
    Omission,
    /// The job starts from the program's text, without what earlier queries asserted.
    Loading,
    /// An error or `halt` has ended the job.
    Unfinished,
    Note {
        text: String,
    },
    /// `text` is all of the message, as a terminal would show it.
    Message {
        error: bool,
        cause: String,
        help: Option<String>,
        text: String,
        span: Option<Span>,
    },
    Answer {
        parts: Vec<String>,
        cut: bool,
    },
    False,
    Step(Step),
    Proof {
        goals: Vec<Goal>,
        complete: bool,
    },
    Failure {
        report: String,
        span: Option<Span>,
    },
    Tree {
        page: String,
    },
    Test {
        name: String,
        outcome: Verdict,
        report: String,
        line: usize,
    },
    Description {
        name: String,
        arity: usize,
        signature: String,
        text: String,
    },
    Text {
        text: String,
    },
}

impl From<&Diagnostic> for Item {
    fn from(diagnostic: &Diagnostic) -> Item {
        Item::Message {
            error: diagnostic.is_error(),
            cause: diagnostic.message().into(),
            help: diagnostic.help().map(String::from),
            text: diagnostic.to_string(),
            // Only the program has a name. A span without one is in the query.
            span: diagnostic.file().and(diagnostic.span()).map(|it| Span::Bytes(it.start, it.end)),
        }
    }
}

impl From<TestResult> for Item {
    fn from(result: TestResult) -> Item {
        let outcome = match result.outcome {
            TestOutcome::Passed => Verdict::Passed,
            TestOutcome::Failed => Verdict::Failed,
            _ => Verdict::Skipped,
        };
        let reports = result.diagnostics.iter().map(ToString::to_string).chain(result.reason);
        Item::Test {
            name: format!("{}: {}", result.unit, result.name),
            outcome,
            report: reports.collect::<Vec<_>>().join("\n"),
            line: result.line,
        }
    }
}

impl From<Description> for Item {
    fn from(Description { name, arity, signature, text, .. }: Description) -> Item {
        Item::Description { name, arity, signature, text }
    }
}
