//! The tasks: loading a program, and then answering or explaining a query, or running the tests.

use crate::channel::{Channel, Stopped};
use crate::clock::Browser;
use crate::looping::WatchedTree;
use crate::protocol::{Goal, Item, Subject, Task, Wait, clause_span, site_span};
use crate::recorder::Recorder;
use crate::workspace::{self, Workspace};
use fourport::trace::Tracer;
use fourport::trace::{Action, Event, Failure, Inspector, Interest, Mode, Proof};
use fourport::{Engine, Error, ErrorKind, Query, Shown, TimeSource};
use std::io::BufReader;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The longest value, in bytes, that an answer shows whole.
const LONGEST_VALUE: usize = 10_000;
const TEST_TIME: Duration = Duration::from_secs(5);
/// How long a failed query may run again without a cut.
const TRIAL_TIME: Duration = Duration::from_secs(1);
/// This many results of tests are sent at once, in case the next test loops. A reply costs the page
/// far more than a quick test costs, so later ones are sent a slice at a time.
const PROMPT_RESULTS: usize = 20;

/// Why a job ends early.
enum Ending {
    Stopped,
    Error(Error),
}

type Outcome<Value = ()> = Result<Value, Ending>;

impl From<Stopped> for Ending {
    fn from(_: Stopped) -> Ending {
        Ending::Stopped
    }
}

impl From<Error> for Ending {
    fn from(error: Error) -> Ending {
        Ending::Error(error)
    }
}

/// A tracer that can be looked at while a query has the engine.
struct Shared<Kind>(Arc<Mutex<Kind>>);

impl<Kind: Tracer> Shared<Kind> {
    fn attach(tracer: Kind, engine: &mut Engine) -> Shared<Kind> {
        let shared = Arc::new(Mutex::new(tracer));
        engine.frontend().set_observer(Shared(shared.clone()));
        Shared(shared)
    }

    fn get(&self) -> MutexGuard<'_, Kind> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<Kind: Tracer> Tracer for Shared<Kind> {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        self.get().event(event, query)
    }

    fn interest(&self) -> Interest {
        self.get().interest()
    }
}

/// Starts tracing, without the filters that the program has set. Spy points stay.
fn listen(engine: &mut Engine, tracer: impl Tracer) {
    engine.set_tracer(tracer);
    engine.change_tracing(|settings| {
        let spies = std::mem::take(settings).spies;
        settings.mode = Mode::Trace;
        settings.spies = spies;
    });
}

pub async fn run(task: Task, subject: Subject, workspace: Workspace, channel: Channel) {
    let job = Job { subject, workspace, channel };
    match job.run(task).await {
        Err(Ending::Error(error)) => {
            job.report(&error);
            job.channel.send(Item::Unfinished);
        }
        Ok(()) | Err(Ending::Stopped) => {}
    }
}

struct Job {
    subject: Subject,
    workspace: Workspace,
    channel: Channel,
}

impl Job {
    async fn run(&self, task: Task) -> Outcome {
        let loaded = match task {
            Task::Answers => self.workspace.take(&self.subject.program),
            Task::Tests => None,
            _ => self.workspace.copy(&self.subject),
        };
        let mut engine = match loaded {
            Some(engine) => self.connect(engine),
            None => self.load().await?,
        };
        match task {
            Task::Answers => self.answer_on(engine).await,
            Task::Steps => {
                let channel = self.channel.clone();
                let canceller = engine.canceller();
                listen(&mut engine, Recorder::new(channel, canceller));
                self.answers(&mut engine, || {}).await
            }
            Task::Proofs => {
                let proof = Shared::attach(Proof::default(), &mut engine);
                self.answers(&mut engine, || self.send_proof(&proof.get())).await
            }
            Task::Failure => self.failure(&mut engine).await,
            Task::Tree => self.tree(&mut engine).await,
            Task::Tests => self.tests(&mut engine).await,
        }
    }

    fn connect(&self, mut engine: Engine) -> Engine {
        let channel = self.channel.clone();
        engine.set_output(channel.clone());
        engine.set_error_output(channel.clone());
        engine.frontend().set_terminal_input(BufReader::new(channel.clone()));
        engine.on_diagnostic(move |diagnostic| channel.report(diagnostic));
        engine
    }

    /// As at a prompt, faulty clauses are reported and the rest of the program can be asked.
    async fn load(&self) -> Outcome<Engine> {
        self.channel.send(Item::Loading);
        let mut engine = self.connect(workspace::new_engine(workspace::SLICE));
        match self
            .next(&mut engine.frontend().loading(self.subject.program.source())?, || true)
            .await
        {
            // A script ends its `main` like this, and can still be asked about.
            Err(Ending::Error(error)) if matches!(error.kind(), ErrorKind::Halt(_)) => {
                self.report(&error)
            }
            outcome => drop(outcome?),
        }
        engine.frontend().end_line()?;
        Ok(engine)
    }

    /// The query's next row, with a pause for the page at the end of each slice and for each line
    /// of input. It gives up at the end of a slice if the row is no longer `wanted`.
    async fn next<Row>(
        &self,
        query: &mut Query<'_, Row>,
        wanted: impl Fn() -> bool,
    ) -> Outcome<Option<Row>> {
        loop {
            let waits = match query.next().transpose() {
                Err(error) if error.kind() == ErrorKind::WaitingForInput => Wait::Input,
                Err(error) if error.is_limit() && wanted() => Wait::Time,
                Err(error) if error.is_limit() => return Ok(None),
                outcome => return Ok(outcome?),
            };
            self.channel.pause(waits).await?;
            query.resume();
        }
    }

    fn ask<'engine>(&self, engine: &'engine mut Engine) -> Outcome<Query<'engine, Shown>> {
        Ok(engine.query(self.subject.query.trim())?.shown(LONGEST_VALUE))
    }

    /// Answers on the workspace's own engine, which keeps what the query changes.
    async fn answer_on(&self, mut engine: Engine) -> Outcome {
        self.workspace.begin(&self.subject, &engine);
        let outcome = self.answers(&mut engine, || {}).await;
        _ = engine.frontend().end_line();
        // After a runaway assertion, keeping it would leave no room for the next query.
        if engine.memory_used() < workspace::MEMORY / 2 {
            self.workspace.give_back(engine);
        } else {
            let text = "The database is nearly full, so the next query starts from the program.";
            self.channel.send(Item::Note { text: text.into() });
            self.workspace.forget();
        }
        outcome
    }

    /// Sends the answers one at a time, with what `explain` adds to each.
    async fn answers(&self, engine: &mut Engine, explain: impl Fn()) -> Outcome {
        let mut query = self.ask(engine)?;
        while let Some(answer) = self.next(&mut query, || true).await? {
            query.end_line()?;
            self.send_answer(&answer);
            explain();
            if !query.has_alternatives() {
                return Ok(());
            }
            if !self.channel.wants_another_answer() {
                self.channel.pause(Wait::Answer).await?;
                query.resume();
            }
        }
        self.channel.send(Item::False);
        Ok(())
    }

    async fn failure(&self, engine: &mut Engine) -> Outcome {
        let failure = Shared::attach(Failure::default(), engine);
        if let Some(answer) = self.next(&mut self.ask(engine)?, || true).await? {
            self.send_answer(&answer);
            return Ok(());
        }
        while failure.get().begin_trial() {
            let deadline = Browser.steady() + TRIAL_TIME;
            let is_in_time = || Browser.steady() < deadline;
            let has_failed = match self.next(&mut self.ask(engine)?, is_in_time).await {
                Err(Ending::Stopped) => return Err(Ending::Stopped),
                outcome => matches!(outcome, Ok(None)) && is_in_time(),
            };
            failure.get().end_trial(has_failed);
        }
        let failure = failure.get();
        let span = failure.culprit().and_then(|goal| site_span(goal.site.as_ref()?));
        self.channel.send(Item::Failure { report: failure.to_string(), span });
        Ok(())
    }

    /// The tree is sent however the search ends, which it does when the tree is full or loops.
    async fn tree(&self, engine: &mut Engine) -> Outcome {
        let watched = Shared::attach(WatchedTree::new(engine.canceller()), engine);
        let mut query = self.ask(engine)?;
        let outcome = loop {
            match self.next(&mut query, || watched.get().is_growing()).await {
                Ok(Some(_)) => {}
                outcome => break outcome.map(drop),
            }
        };
        drop(query);
        self.channel.send(Item::Tree { page: watched.get().tree.to_html() });
        if let Some(text) = watched.get().diagnosis.take() {
            self.channel.send(Item::Note { text });
        }
        outcome
    }

    /// A test cannot be resumed, so each has a time limit in place of slices, and no input.
    async fn tests(&self, engine: &mut Engine) -> Outcome {
        engine.set_time_limit(Some(TEST_TIME));
        engine.set_input(std::io::empty());
        let mut slice_start = Browser.steady();
        for (index, result) in engine.run_tests()?.enumerate() {
            self.channel.send(Item::from(result?));
            if index < PROMPT_RESULTS || Browser.steady() > slice_start + workspace::SLICE {
                self.channel.pause(Wait::Time).await?;
                slice_start = Browser.steady();
            }
        }
        Ok(())
    }

    fn send_answer(&self, answer: &Shown) {
        self.channel.send(Item::Answer { parts: answer.parts().into(), cut: answer.is_cut() });
    }

    fn send_proof(&self, proof: &Proof) {
        let goals = proof.steps().iter().map(|step| Goal {
            depth: step.depth,
            text: step.text.clone(),
            span: step.clause.as_deref().and_then(clause_span),
            clause: step.clause.as_ref().map(ToString::to_string),
        });
        self.channel.send(Item::Proof { goals: goals.collect(), complete: proof.is_complete() });
    }

    fn report(&self, error: &Error) {
        if let ErrorKind::Halt(_) = error.kind() {
            let text = "The program called halt, which here ends only the goal that was running.";
            self.channel.send(Item::Note { text: text.into() });
        } else {
            error.diagnostics().iter().for_each(|diagnostic| self.channel.report(diagnostic));
        }
    }
}
