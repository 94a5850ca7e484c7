//! The thread that loads the program and runs the query.

use super::sources::name_of;
use super::wire::Wire;
use anyhow::{Context, ensure};
use fourport::trace::{Action, Event, Inspector, Recording, Tracer};
use fourport::{Canceller, Engine, Error, ErrorKind, Flusher, Grant, Result, Shown};
use serde::Deserialize;
use std::collections::VecDeque;
use std::io::{self, BufReader, Cursor, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// As much as the main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;

const HALTED_EARLY: &str = "% The program halted while it was loading, where no breakpoint stops, so the query did not run.\n\
    % Start it with `:- initialization(main, main).`, which leaves `main` for you to give as the query.\n";

/// The arguments of `launch`.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    pub program: PathBuf,
    pub query: String,
    #[serde(default)]
    args: Vec<String>,
    cwd: Option<PathBuf>,
    input: Option<String>,
    #[serde(default)]
    pub iso: bool,
    #[serde(default)]
    sandbox: bool,
    #[serde(default)]
    pub stop_on_entry: bool,
    #[serde(default)]
    pub no_debug: bool,
}

/// What the thread has to tell.
pub enum Report {
    /// The files are loaded, and the query starts.
    Started,
    /// A move has ended, at the newest moment of the record.
    Arrived,
    NeedsInput,
    Outcome(Outcome),
    /// The program has halted or could not be run, with this exit status.
    Ended(i32),
}

/// Where the search for an answer has led.
pub enum Outcome {
    Answer { shown: Shown, is_last: bool },
    NoAnswer,
    Error(String),
}

type Reporter = Arc<dyn Fn(Report) + Send + Sync>;

/// The main thread's hold on the program.
pub struct Program {
    recording: Arc<Mutex<Recording>>,
    has_gap: Arc<AtomicBool>,
    resumer: Sender<()>,
    /// The lines that are typed, unless the launch gave the whole input.
    pub typist: Option<Sender<String>>,
    /// Breaks into a query that is running as compiled code, and makes it give events again.
    pub canceller: Canceller,
    pub flusher: Flusher,
}

/// What the thread and its tracer share.
#[derive(Clone)]
struct Link {
    recording: Arc<Mutex<Recording>>,
    has_gap: Arc<AtomicBool>,
    resumptions: Arc<Mutex<Receiver<()>>>,
    reporter: Reporter,
}

struct TypedInput {
    lines: Receiver<String>,
    unread: VecDeque<u8>,
    reporter: Reporter,
}

fn lock<Value>(shared: &Mutex<Value>) -> MutexGuard<'_, Value> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Launch {
    /// Goes to the working directory, which is the program's own unless one is given.
    pub fn enter(&mut self) -> anyhow::Result<()> {
        self.program =
            std::path::absolute(self.cwd.clone().unwrap_or_default().join(&self.program))?;
        ensure!(self.program.is_file(), "there is no file {}", self.program.display());
        let directory = self.cwd.as_deref().or(self.program.parent()).unwrap_or(&self.program);
        std::env::set_current_dir(directory)
            .with_context(|| format!("cannot work in {}", directory.display()))
    }

    fn engine(&self, wire: &Wire) -> Result<Engine> {
        let mut engine = Engine::new();
        if !self.sandbox {
            engine.grant(Grant::Files);
            engine.grant(Grant::Environment);
            engine.grant(Grant::Shell);
        }
        // A command shares the process's streams, which are no longer the protocol's.
        engine.grant(Grant::StandardStreams);
        engine.set_output(wire.console("stdout"));
        engine.set_error_output(wire.console("stderr"));
        let wire = wire.clone();
        engine.on_diagnostic(move |diagnostic| wire.print("stderr", &format!("{diagnostic}\n")));
        engine.set_flag("iso", self.iso)?;
        engine.set_flag("argv", &self.args)?;
        // With this flag, loading leaves `initialization(Goal, main)` to the query.
        engine.set_flag("toplevel_goal", "default")?;
        Ok(engine)
    }
}

impl Program {
    /// The thread waits to be [resumed](Program::resume) before it loads anything.
    pub fn start(
        launch: Launch,
        wire: Wire,
        reporter: impl Fn(Report) + Send + Sync + 'static,
    ) -> anyhow::Result<Program> {
        let reporter: Reporter = Arc::new(reporter);
        let mut engine = launch.engine(&wire)?;
        let (typist, lines) = mpsc::channel();
        match launch.input.clone() {
            Some(text) => engine.set_input(Cursor::new(text)),
            None => {
                let typed =
                    TypedInput { lines, unread: VecDeque::new(), reporter: reporter.clone() };
                engine.set_input(BufReader::new(typed));
            }
        }
        let (resumer, resumptions) = mpsc::channel();
        let program = Program {
            recording: Arc::default(),
            has_gap: Arc::default(),
            resumer,
            typist: launch.input.is_none().then_some(typist),
            canceller: engine.canceller(),
            flusher: engine.frontend().flusher(),
        };
        let resumptions = Arc::new(Mutex::new(resumptions));
        let link = Link {
            recording: program.recording.clone(),
            has_gap: program.has_gap.clone(),
            resumptions,
            reporter,
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            if link.wait()
                && let Err(error) = run(&mut engine, &launch, &link, &wire)
            {
                let status = crate::final_status(&error).unwrap_or_else(|| {
                    print_error(&wire, &error);
                    crate::ERROR
                });
                (link.reporter)(Report::Ended(status));
            }
        })?;
        Ok(program)
    }

    pub fn recording(&self) -> MutexGuard<'_, Recording> {
        lock(&self.recording)
    }

    /// Whether events have passed since the newest moment, without a record.
    pub fn has_gap(&self) -> bool {
        self.has_gap.load(Ordering::Relaxed)
    }

    pub fn resume(&self) {
        _ = self.resumer.send(());
    }
}

fn print_error(wire: &Wire, error: &Error) {
    error.diagnostics().iter().for_each(|it| wire.print("stderr", &format!("{it}\n")));
}

fn run(engine: &mut Engine, launch: &Launch, link: &Link, wire: &Wire) -> Result<()> {
    crate::despite_faults(engine.load_file(name_of(&launch.program))).inspect_err(|error| {
        if matches!(error.kind(), ErrorKind::Halt(_)) && !launch.no_debug {
            wire.print("console", HALTED_EARLY);
        }
    })?;
    if !launch.no_debug {
        engine.frontend().set_observer(link.clone());
    }
    let mut query = engine.query(&launch.query)?.shown(crate::answers::READABLE);
    (link.reporter)(Report::Started);
    loop {
        let outcome = match query.next() {
            Some(Ok(shown)) => Outcome::Answer { shown, is_last: !query.has_alternatives() },
            None => Outcome::NoAnswer,
            Some(Err(error)) if error.kind() == ErrorKind::Cancelled => {
                query.trace();
                query.resume();
                continue;
            }
            Some(Err(error)) if error.kind() == ErrorKind::Exception => {
                print_error(wire, &error);
                Outcome::Error(error.diagnostics()[0].message().into())
            }
            Some(Err(error)) => return Err(error),
        };
        query.end_line()?;
        (link.reporter)(Report::Outcome(outcome));
        if !link.wait() {
            return Ok(());
        }
    }
}

impl Link {
    /// Tells whether the session is still there.
    fn wait(&self) -> bool {
        lock(&self.resumptions).recv().is_ok()
    }
}

impl Tracer for Link {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        let mut recording = lock(&self.recording);
        let passing = recording.record(event, query);
        self.has_gap.store(passing.is_some(), Ordering::Relaxed);
        if recording.is_seeking() {
            return passing.unwrap_or(Action::Creep);
        }
        drop(recording);
        (self.reporter)(Report::Arrived);
        if self.wait() { Action::Creep } else { Action::Abort }
    }
}

impl Read for TypedInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            let line = self.lines.try_recv().or_else(|_| {
                (self.reporter)(Report::NeedsInput);
                self.lines.recv()
            });
            self.unread.extend(line.unwrap_or_default().bytes());
        }
        self.unread.read(buffer)
    }
}
