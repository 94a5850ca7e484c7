//! Running a program's unit tests, with their results as data: see [`Engine::run_tests`].
//!
//! Each step of a run is a query of its own, so each test has the engine's limits to itself, and no
//! test can catch them or halt the run.

use super::{Diagnostic, Engine, ErrorKind, Result, Term, View};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::collections::VecDeque;

/// The most bytes of a value or of the output that a serialized result holds.
const VALUE_BYTES: usize = 10_000;

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TestOutcome {
    /// It did what it should.
    Passed,
    /// It did not, or it threw an error, reached a limit or halted.
    Failed,
    /// Its `condition` does not hold, so it did not run.
    Skipped,
    /// It has the option `blocked`, so it did not run.
    Blocked,
    /// It has the option `fixme`, so how it ended does not count.
    Fixme,
}

impl TestOutcome {
    /// `passed`, `failed`, `skipped`, `blocked` or `fixme`.
    pub fn name(self) -> &'static str {
        match self {
            TestOutcome::Passed => "passed",
            TestOutcome::Failed => "failed",
            TestOutcome::Skipped => "skipped",
            TestOutcome::Blocked => "blocked",
            TestOutcome::Fixme => "fixme",
        }
    }
}

/// What became of one test. It serializes as a map of its fields, with terms as text. Terms
/// and the output are cut at 10,000 bytes there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestResult {
    /// The name that `begin_tests/1` gave.
    pub unit: String,
    /// The test's name, and after it the values of a `forall` option.
    pub name: String,
    /// The name of the file or the [`Source`](super::Source).
    pub file: Option<String>,
    /// The line on which the test begins, from 1.
    pub line: usize,
    /// How it ended.
    pub outcome: TestOutcome,
    /// The reason that `blocked` or `fixme` gives.
    pub reason: Option<String>,
    /// The value that it should have had, if it failed a comparison.
    pub expected: Option<Term>,
    /// The value that it had instead.
    pub got: Option<Term>,
    /// Why it failed, and any warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// What it wrote, if the engine [captures output](Engine::capture_output).
    pub output: String,
}

/// The tests of a program, each of which runs when its result is asked for.
#[derive(Debug)]
pub struct Tests<'engine> {
    engine: &'engine mut Engine,
    /// The next step comes last.
    steps: Vec<Term>,
    results: VecDeque<TestResult>,
}

impl Engine {
    /// Runs the loaded unit tests in order, each within the engine's limits. An error ends the
    /// run, and means that it was cancelled or that its output failed.
    ///
    /// ```
    /// use fourport::{Engine, testing::TestOutcome};
    ///
    /// let mut engine = Engine::new();
    /// engine.set_inference_limit(Some(100_000));
    /// engine.load(":- begin_tests(lists).
    ///              test(last, X == c) :- last([a, b], X).
    ///              test(loop) :- repeat, fail.
    ///              test(empty) :- length([], 0).
    ///              :- end_tests(lists).")?;
    /// let results = engine.run_tests()?.collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(results[0].got.as_ref().unwrap().to_string(), "b");
    /// assert!(results[1].diagnostics[0].message().contains("limit"));
    /// assert_eq!((&*results[2].name, results[2].outcome), ("empty", TestOutcome::Passed));
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn run_tests(&mut self) -> Result<Tests<'_>> {
        let plan = self.query_library("test_plan", ["Steps"])?.first()?;
        let steps = elements(plan.as_ref().and_then(|plan| plan.term("Steps")));
        Ok(Tests {
            engine: self,
            steps: steps.into_iter().rev().collect(),
            results: VecDeque::new(),
        })
    }

    /// The further steps and the results that a step gives. What it writes is added to `output`.
    fn take_step(&mut self, step: &Term, output: &mut String) -> Result<[Vec<Term>; 2]> {
        let taken = self
            .query_library("take_step", ["Step", "More", "Results"])?
            .bind("Step", step)
            .first();
        // Output counts as the engine's memory, which a report may need.
        *output += &self.take_output();
        let why = match taken {
            Ok(Some(answer)) => return Ok(["More", "Results"].map(|it| elements(answer.term(it)))),
            Ok(None) => "it could not be run".into(),
            Err(error) => match error.kind() {
                ErrorKind::Cancelled | ErrorKind::Io(_) => return Err(error),
                ErrorKind::TimeLimit => "it did not end within the time limit".into(),
                ErrorKind::InferenceLimit => "it did not end within the limit of inferences".into(),
                _ => error.message().to_owned(),
            },
        };
        let query = self.query_library("stop_step", ["Step", "Why", "Results"])?;
        let answer = query.bind("Step", step).bind("Why", why).first()?;
        Ok([Vec::new(), elements(answer.as_ref().and_then(|answer| answer.term("Results")))])
    }

    fn test_result(&self, result: &Term) -> Option<TestResult> {
        use TestOutcome::{Blocked, Failed, Fixme, Passed, Skipped};
        let [unit, name, place, outcome, reason, sides] = arguments(result)?;
        let [file, start, _] = arguments(place)?;
        let text = &self.machine.database.file(file.to().ok()?)?.text;
        let outcome: String = outcome.to().ok()?;
        let sides = arguments::<2>(sides);
        Some(TestResult {
            unit: unit.to().ok()?,
            name: name.to().ok()?,
            file: text.name.clone(),
            line: text.lines().locate(&text.text, start.to().ok()?).0,
            outcome: [Passed, Failed, Skipped, Blocked, Fixme]
                .into_iter()
                .find(|it| it.name() == outcome)?,
            reason: reason.to().ok().filter(|reason: &String| !reason.is_empty()),
            expected: sides.map(|sides| sides[0].clone()),
            got: sides.map(|sides| sides[1].clone()),
            diagnostics: Vec::new(),
            output: String::new(),
        })
    }
}

fn elements(list: Option<&Term>) -> Vec<Term> {
    list.and_then(Term::as_list).into_iter().flatten().cloned().collect()
}

fn arguments<const ARITY: usize>(term: &Term) -> Option<&[Term; ARITY]> {
    let View::Compound(_, arguments) = term.view() else { return None };
    arguments.try_into().ok()
}

impl Iterator for Tests<'_> {
    type Item = Result<TestResult>;

    fn next(&mut self) -> Option<Result<TestResult>> {
        let mut output = String::new();
        while self.results.is_empty() {
            let (step, engine) = (self.steps.pop()?, &mut *self.engine);
            let (taken, diagnostics) =
                engine.gathering(|engine| engine.take_step(&step, &mut output));
            let [more, results] = match taken {
                Ok(taken) => taken,
                Err(error) => {
                    self.steps.clear();
                    return Some(Err(error));
                }
            };
            self.steps.extend(more.into_iter().rev());
            self.results.extend(results.iter().filter_map(|result| engine.test_result(result)));
            match self.results.front_mut() {
                Some(first) => {
                    (first.diagnostics, first.output) = (diagnostics, std::mem::take(&mut output))
                }
                // They are about a unit's setup or cleanup.
                None => engine.services.reporter.handler.iter().for_each(|handler| {
                    diagnostics.iter().for_each(|diagnostic| handler(diagnostic))
                }),
            }
        }
        self.results.pop_front().map(Ok)
    }
}

impl Serialize for TestResult {
    fn serialize<Sink: Serializer>(&self, sink: Sink) -> Result<Sink::Ok, Sink::Error> {
        let text = |term: &Option<Term>| term.as_ref().map(|term| term.abridged(VALUE_BYTES));
        let mut map = sink.serialize_map(Some(10))?;
        map.serialize_entry("unit", &self.unit)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("file", &self.file)?;
        map.serialize_entry("line", &self.line)?;
        map.serialize_entry("outcome", self.outcome.name())?;
        map.serialize_entry("reason", &self.reason)?;
        map.serialize_entry("expected", &text(&self.expected))?;
        map.serialize_entry("got", &text(&self.got))?;
        map.serialize_entry("diagnostics", &self.diagnostics)?;
        map.serialize_entry(
            "output",
            &self.output[..self.output.floor_char_boundary(VALUE_BYTES)],
        )?;
        map.end()
    }
}
