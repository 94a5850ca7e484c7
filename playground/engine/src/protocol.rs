//! What the page and the engine say to each other. `src/engine/protocol.ts` is the other side, and
//! describes the fields.

use fourport::testing::{TestOutcome, TestResult};
use fourport::trace::{Clause, Site};
use fourport::{Description, Diagnostic, Source};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Program {
    name: String,
    pub text: String,
}

impl Program {
    pub fn source(&self) -> Source {
        Source::named(&self.name, &self.text)
    }
}

#[derive(Deserialize)]
pub struct Subject {
    pub program: Program,
    pub query: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Answers,
    Steps,
    Proofs,
    Failure,
    Tree,
    Tests,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Order {
    Go,
    Type { text: Option<String> },
    Find { answers: usize },
    Seek(Target),
    Stop,
}

/// The step that a skip or a leap is looking for.
#[derive(Deserialize)]
pub struct Target {
    pub depth: usize,
    pub lines: Vec<usize>,
    pub spies: bool,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Request {
    Start { task: Task, subject: Subject },
    Resume { task: Task, order: Order },
    Forget,
    Check { program: Program },
    Describe,
    Decode { name: String, bytes: Vec<u8> },
}

#[derive(Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Wait {
    Time,
    Answer,
    Input,
    #[default]
    Nothing,
}

#[derive(Default, Serialize)]
pub struct Reply {
    pub items: Vec<Item>,
    pub waits: Wait,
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

#[derive(Serialize)]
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

#[derive(Serialize)]
pub struct Goal {
    pub depth: usize,
    pub text: String,
    pub span: Option<Span>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clause: Option<String>,
}

#[derive(Serialize)]
pub struct Step {
    pub depth: usize,
    pub text: String,
    pub span: Option<Span>,
    pub label: &'static str,
    pub port: bool,
    pub spied: bool,
    pub line: Option<usize>,
    pub scope: Option<String>,
    pub variables: Vec<(String, String)>,
    pub stack: Vec<Goal>,
}

#[derive(Serialize)]
#[serde(tag = "is", rename_all = "lowercase")]
pub enum Item {
    Output { text: String },
    Omission,
    Loading,
    Unfinished,
    Note { text: String },
    Message { error: bool, cause: String, help: Option<String>, text: String, span: Option<Span> },
    Answer { parts: Vec<String>, cut: bool },
    False,
    Step(Step),
    Proof { goals: Vec<Goal>, complete: bool },
    Failure { report: String, span: Option<Span> },
    Tree { page: String },
    Test { name: String, outcome: &'static str, report: String, line: usize },
    Description { name: String, arity: usize, signature: String, text: String },
    Text { text: String, warning: Option<String> },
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
            TestOutcome::Passed | TestOutcome::Failed => result.outcome.name(),
            _ => "skipped",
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
