//! Running a program's unit tests, with their results as data: see [`Engine::run_tests`].
//!
//! Each step of a run is a query of its own, so each test has the engine's limits to itself, and no
//! test can catch them or halt the run. A clone of the engine is kept aside meanwhile, and takes over
//! if the step is stopped or leaves the memory full.

use super::supervision::Supervisor;
use crate::engine::Engine;
use crate::library_calls::LibraryCall;
use crate::messages::{Diagnostic, ErrorKind, Result};
use crate::syntax::Text;
use crate::term::Map;
use crate::values::{Term, View};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::thread::JoinHandle;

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
    /// The name of the file or the [`Source`](crate::engine::Source).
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

/// The first steps of a run, and the text of each file that they may stand in.
pub(crate) struct Plan {
    steps: Vec<Term>,
    texts: Map<u32, Arc<Text>>,
}

/// The tests of a program, each of which runs when its result is asked for.
pub struct Tests<'engine> {
    engine: &'engine mut Engine,
    plan: Arc<Plan>,
    /// The next step comes last.
    steps: Vec<Term>,
    results: VecDeque<TestResult>,
    /// What the steps since the last result have written.
    output: String,
    supervisor: Option<Supervisor>,
}

/// The further steps and the results that a step gives.
type Yield = [Vec<Term>; 2];

/// What came of taking a step.
struct Attempt {
    outcome: Result<Option<Yield>>,
    diagnostics: Vec<Diagnostic>,
    output: String,
}

impl Engine {
    /// Runs the loaded unit tests in order, each within the engine's limits. An error ends the
    /// run, and means that it was cancelled or that its output failed. If a test reaches a limit,
    /// halts or leaves the memory full, its changes to the program are undone.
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
        let plan = match self.services.marking_plan.clone() {
            Some(plan) => plan,
            None => {
                let answer = self.query_library(LibraryCall::TestPlan, ["Steps"])?.first()?;
                Arc::new(self.plan(elements(answer.as_ref().and_then(|it| it.term("Steps")))))
            }
        };
        let steps = plan.steps.iter().rev().cloned().collect();
        Ok(Tests {
            engine: self,
            plan,
            steps,
            results: VecDeque::new(),
            output: String::new(),
            supervisor: None,
        })
    }

    pub(super) fn plan(&self, steps: Vec<Term>) -> Plan {
        let files = self.machine.loader.files.iter();
        Plan { steps, texts: files.map(|(number, file)| (number, file.text.clone())).collect() }
    }

    fn attempt(&mut self, step: &Term) -> Attempt {
        let (outcome, diagnostics) = self.gathering(|engine| {
            let query = engine.query_library(LibraryCall::TakeStep, ["Step", "More", "Results"])?;
            let answer = query.bind("Step", step).first()?;
            Ok(answer.map(|answer| ["More", "Results"].map(|name| elements(answer.term(name)))))
        });
        Attempt { outcome, diagnostics, output: self.take_output() }
    }

    /// The results of a step that did not come to its end.
    fn stop_step(&mut self, step: &Term, why: &str) -> Result<Vec<Term>> {
        let query = self.query_library(LibraryCall::StopStep, ["Step", "Why", "Results"])?;
        let answer = query.bind("Step", step).bind("Why", why).first()?;
        Ok(elements(answer.as_ref().and_then(|answer| answer.term("Results"))))
    }

    /// Whether, garbage aside, the engine holds this many bytes more than `former` does.
    fn has_outgrown(&mut self, former: &Engine, bytes: usize) -> bool {
        let most = former.memory_used().saturating_add(bytes);
        self.memory_used() > most && {
            self.tidy();
            self.memory_used() > most
        }
    }

    /// Takes the program of an earlier clone, and keeps the streams, the canceller and the tracer.
    fn go_back_to(&mut self, former: Engine) {
        let latest = std::mem::replace(&mut self.machine, former.machine);
        self.machine.host = latest.host;
        self.machine.limits.cancel = latest.limits.cancel;
        self.machine.tracing.tracer = latest.tracing.tracer;
    }
}

impl Tests<'_> {
    /// Runs the tests on another thread, so that the time limit holds even for a test that is
    /// stuck inside one built-in. Such a test fails, and the rest go on in a clone of the engine.
    ///
    /// The stuck thread keeps its memory until the built-in returns. It is handed to `abandon`,
    /// which may lower its priority or just drop it.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.set_time_limit(Some(std::time::Duration::from_secs(10)));
    /// engine.load(":- begin_tests(u). test(a) :- true. :- end_tests(u).")?;
    /// assert_eq!(engine.run_tests()?.supervised(drop).count(), 1);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn supervised(self, abandon: fn(JoinHandle<()>)) -> Self {
        Tests { supervisor: Some(Supervisor::new(abandon)), ..self }
    }

    /// Leaves out each test for whose unit and name `keep` is false, and each unit that then has none.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.load(":- begin_tests(u). test(a) :- true. test(b) :- true. :- end_tests(u).")?;
    /// let mut tests = engine.run_tests()?.only(|_, name| name.to_string() == "b");
    /// assert_eq!(tests.next().unwrap()?.name, "b");
    /// assert!(tests.next().is_none());
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn only(mut self, mut keep: impl FnMut(&str, &Term) -> bool) -> Self {
        // Until a unit starts, it is the step `unit(unit(Name, Module, Options, Place), Tests)`.
        self.steps.retain_mut(|step| {
            let View::Compound("unit", [unit, tests]) = step.view() else { return true };
            let name = arguments::<4>(unit).and_then(|[name, ..]| name.to::<String>().ok());
            let name = name.unwrap_or_default();
            let mut tests = elements(Some(tests));
            tests.retain(|test| arguments::<5>(test).is_some_and(|test| keep(&name, &test[0])));
            let has_tests = !tests.is_empty();
            *step = Term::compound("unit", [unit.clone(), Term::list(tests)]);
            has_tests
        });
        self
    }

    /// Takes a step, and adds the steps and the results that it gives.
    fn take_step(&mut self, step: Term) -> Result<()> {
        let engine = &mut *self.engine;
        let options = test_options(&step);
        engine.close();
        engine.machine.test_overrides(options.contains(&Term::atom("overrides")));
        engine.share();
        let mut former = Some(engine.clone());
        let attempt = match &mut self.supervisor {
            Some(supervisor) => {
                let step = step.clone();
                supervisor.run(engine, &mut former, move |engine| engine.attempt(&step))
            }
            None => Some(engine.attempt(&step)),
        };
        let Attempt { outcome, mut diagnostics, output } = attempt.unwrap_or_else(|| Attempt {
            outcome: Err(ErrorKind::TimeLimit.into()),
            diagnostics: Vec::new(),
            output: String::new(),
        });
        let results: Vec<TestResult> = match outcome {
            Ok(Some([more, results])) => {
                self.steps.extend(more.into_iter().rev());
                let results: Vec<_> =
                    results.iter().filter_map(|it| self.plan.result(it)).collect();
                // Later tests may need what one that passed has stored, so that may store more.
                if let (Some(result), Some(former)) = (results.first(), former) {
                    let share = if result.outcome == TestOutcome::Passed { 2 } else { 16 };
                    if engine.has_outgrown(&former, former.machine.free_bytes() / share) {
                        engine.go_back_to(former);
                    }
                }
                results
            }
            stopped => {
                let why = why_stopped(stopped)?;
                former.into_iter().for_each(|former| engine.go_back_to(former));
                let (results, blame) = engine.gathering(|engine| engine.stop_step(&step, &why));
                diagnostics.extend(blame);
                results?.iter().filter_map(|result| self.plan.result(result)).collect()
            }
        };
        self.results.extend(results);
        match self.results.front_mut() {
            Some(first) => {
                first.diagnostics = diagnostics;
                first.output = std::mem::take(&mut self.output) + &output;
            }
            // They are about a unit's setup or cleanup.
            None => {
                self.output += &output;
                engine.services.reporter.handler.iter().for_each(|handler| {
                    diagnostics.iter().for_each(|diagnostic| handler(diagnostic))
                })
            }
        }
        Ok(())
    }
}

/// Words why a step gave nothing, unless that ends the whole run.
fn why_stopped(outcome: Result<Option<Yield>>) -> Result<String> {
    let Err(error) = outcome else { return Ok("it could not be run".into()) };
    Ok(match error.kind() {
        ErrorKind::Cancelled | ErrorKind::Io(_) => return Err(error),
        ErrorKind::TimeLimit => "it did not end within the time limit".into(),
        ErrorKind::InferenceLimit => "it did not end within the limit of inferences".into(),
        _ => error.message().to_owned(),
    })
}

/// The options of the step `test(Unit, test(Name, Options, Goal, Checks, Place))`.
fn test_options(step: &Term) -> Vec<Term> {
    let test = arguments::<2>(step).and_then(|[_, test]| arguments::<5>(test));
    elements(test.map(|[_, options, ..]| options))
}

impl Plan {
    fn result(&self, result: &Term) -> Option<TestResult> {
        use TestOutcome::{Blocked, Failed, Fixme, Passed, Skipped};
        let [unit, name, place, outcome, reason, sides] = arguments(result)?;
        let [file, start, _] = arguments(place)?;
        let text = self.texts.get(&file.to::<u32>().ok()?)?;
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

pub(super) fn elements(list: Option<&Term>) -> Vec<Term> {
    list.and_then(Term::as_list).into_iter().flatten().cloned().collect()
}

fn arguments<const ARITY: usize>(term: &Term) -> Option<&[Term; ARITY]> {
    let View::Compound(_, arguments) = term.view() else { return None };
    arguments.try_into().ok()
}

impl Iterator for Tests<'_> {
    type Item = Result<TestResult>;

    fn next(&mut self) -> Option<Result<TestResult>> {
        while self.results.is_empty() {
            let step = self.steps.pop()?;
            if let Err(error) = self.take_step(step) {
                self.steps.clear();
                return Some(Err(error));
            }
        }
        self.results.pop_front().map(Ok)
    }
}

impl fmt::Debug for Tests<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Tests").finish_non_exhaustive()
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
