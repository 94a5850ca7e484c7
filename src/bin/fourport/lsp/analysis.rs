//! Checking and indexing one program, where it can neither do harm nor hold up the server.

use super::documents::{Document, Documents, Stamp};
use crate::arguments::Options;
use fourport::editing::{FileIndex, Index, Survey};
use fourport::{Diagnostic, Engine, ErrorKind, Source};
use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(5);
const MEMORY_LIMIT: usize = 512 << 20;
/// As much as the main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;

const TOO_SLOW: &str = "the check took too long, and is off until this file is saved; \
                        an expansion hook or an `:- if` condition may not end";

#[derive(Clone, Copy)]
pub struct Settings {
    time_limit: Duration,
    memory: usize,
    iso: bool,
}

/// The files that a check has asked for.
#[derive(Default)]
struct Inputs {
    stamps: Vec<(PathBuf, Stamp)>,
    /// By identity.
    documents: HashMap<PathBuf, Arc<Document>>,
    bytes: usize,
}

impl Inputs {
    /// Once the files have filled the memory limit, no further one is found.
    fn read(&mut self, path: &Path, from: &Documents, most_bytes: usize) -> Option<Source> {
        self.stamps.push((path.into(), from.stamp(path)));
        let document = (self.bytes < most_bytes).then(|| from.read(path))??;
        self.bytes += document.text().len();
        let first = self.documents.entry(document.identity.clone()).or_insert(document);
        Some(first.positions.source.clone())
    }
}

/// A file with all that it loads.
pub struct Analysis {
    /// The identity of that file.
    pub root: PathBuf,
    pub diagnostics: Vec<Diagnostic>,
    /// Why the check did not finish.
    pub stop: Option<String>,
    /// Whether that was for lack of time.
    pub is_slow: bool,
    stamps: Vec<(PathBuf, Stamp)>,
    /// By the name of the source.
    documents: HashMap<String, Arc<Document>>,
    settings: Settings,
    survey: Cell<Option<Survey>>,
    index: OnceCell<Index>,
}

impl Settings {
    pub fn of(options: &Options) -> Settings {
        Settings {
            time_limit: options.time_limit.unwrap_or(TIME_LIMIT),
            memory: options.memory.unwrap_or(MEMORY_LIMIT),
            iso: options.iso,
        }
    }

    /// Runs a job on a thread of its own. The engine's time limit cannot stop one long built-in,
    /// so a thread that takes twice that time is left behind.
    fn supervise<Outcome: Send + 'static>(
        self,
        job: impl FnOnce() -> Outcome + Send + 'static,
    ) -> Option<Outcome> {
        let (sender, receiver) = mpsc::channel();
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = builder.spawn(move || _ = sender.send(job())).ok()?;
        let outcome = receiver.recv_timeout(self.time_limit.saturating_mul(2));
        outcome.inspect_err(|_| crate::testing::set_aside(thread)).ok()
    }

    /// Without `may_run`, the files are read and nothing is loaded.
    fn survey(self, path: &Path, documents: &Documents, may_run: bool) -> Option<(Survey, Inputs)> {
        let documents = documents.clone();
        let paths = match crate::testing::is_tests(path) {
            true => crate::testing::files(&[path.into()]),
            false => vec![path.into()],
        };
        self.supervise(move || {
            let mut engine = Engine::new();
            engine.set_flag("iso", self.iso).ok()?;
            engine.set_memory_limit(self.memory);
            engine.set_time_limit(Some(self.time_limit));
            engine.set_inference_limit((!may_run).then_some(0));
            let inputs = Arc::new(Mutex::new(Inputs::default()));
            let shared = Arc::clone(&inputs);
            let survey = engine.frontend().survey(&paths, move |path| {
                let mut inputs = shared.lock().unwrap_or_else(PoisonError::into_inner);
                inputs.read(path, &documents, self.memory)
            });
            let mut inputs = inputs.lock().unwrap_or_else(PoisonError::into_inner);
            Some((survey, std::mem::take(&mut *inputs)))
        })?
    }
}

impl Analysis {
    /// A program that `was_slow` is only read, so that each keystroke does not wait for it.
    pub fn new(path: &Path, documents: &Documents, settings: Settings, was_slow: bool) -> Analysis {
        let checked = (!was_slow).then(|| settings.survey(path, documents, true)).flatten();
        let stop = checked.as_ref().and_then(|(survey, _)| survey.stop.as_ref());
        let is_slow = checked.is_none() || stop.is_some_and(|it| it.kind() == ErrorKind::TimeLimit);
        let stop = match stop {
            _ if is_slow => Some(TOO_SLOW.into()),
            Some(error) => error
                .diagnostics()
                .first()
                .map(|cause| format!("the check was stopped before the end: {}", cause.message())),
            None => None,
        };
        let (mut survey, inputs) =
            checked.or_else(|| settings.survey(path, documents, false)).unzip();
        let Inputs { stamps, documents, .. } = inputs.unwrap_or_default();
        let by_name = |it: Arc<Document>| (it.path.to_string_lossy().into_owned(), it);
        Analysis {
            root: super::addresses::identity(path),
            diagnostics: survey.iter_mut().flat_map(|it| it.diagnostics.drain(..)).collect(),
            stop,
            is_slow,
            stamps,
            documents: documents.into_values().map(by_name).collect(),
            settings,
            survey: Cell::new(survey),
            index: OnceCell::new(),
        }
    }

    /// Whether none of its files has changed, and none that was missing has appeared.
    pub fn is_current(&self, documents: &Documents) -> bool {
        self.stamps.iter().all(|(path, stamp)| documents.stamp(path) == *stamp)
    }

    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.documents.values()
    }

    pub fn has(&self, identity: &Path) -> bool {
        self.documents().any(|document| document.identity == identity)
    }

    /// The document that a diagnostic is about. One that names no file is about the root.
    pub fn document_of(&self, diagnostic: &Diagnostic) -> Option<&Arc<Document>> {
        let named = diagnostic.file().and_then(|name| self.documents.get(name));
        named.or_else(|| self.documents().find(|document| document.identity == self.root))
    }

    pub fn files(&self) -> impl Iterator<Item = (&Arc<Document>, &FileIndex)> {
        let index = self.index.get_or_init(|| {
            let survey = self.survey.take();
            survey.and_then(|it| self.settings.supervise(|| it.index())).unwrap_or_default()
        });
        index.files.iter().filter_map(|file| Some((self.documents.get(file.source.name()?)?, file)))
    }

    pub fn file(&self, identity: &Path) -> Option<&FileIndex> {
        self.files().find(|(document, _)| document.identity == identity).map(|(_, file)| file)
    }
}
