//! The world outside the engine: streams, files, clocks, the random seed, the environment and
//! the shell.
//!
//! Every effect passes through a [`Host`], which refuses what it has not been granted. A host
//! changes nothing that the process shares: it has its own working directory and variables.

mod clock;
mod decoder;
mod editor;
mod encoding;
mod files;
mod flusher;
mod input;
mod output;
mod shell;
mod source;
mod streams;
#[cfg(test)]
mod tests;

pub use clock::{Deadline, Time, TimeSource};
pub use encoding::Encoding;
pub use encoding::{Format, Newline};
pub use files::{Location, Lock, portable};
pub use flusher::Flusher;
pub use input::{EndAction, Input};
pub use output::{Buffering, Output};
pub use source::decode_source;
pub use streams::{OpenMode, Position, Stream, StreamId, Streams};

use crate::syntax::Text;
use crate::term::{Clock, Map};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Reads one key press without waiting for Enter; `None` at the end of input.
pub type KeyReader = Box<dyn FnMut() -> io::Result<Option<char>> + Send>;

/// Gives the text of a source file, or `None` if there is no such file.
pub type SourceReader = Arc<dyn Fn(&Path) -> Option<Arc<Text>> + Send + Sync>;

pub struct Host {
    pub streams: Streams,
    /// Whether files may be looked at, read and written.
    pub files: bool,
    /// Whether the process's environment variables may be read.
    pub environment: bool,
    /// Whether commands of the shell may be run.
    pub shell: bool,
    /// The command that is running.
    pub job: Option<shell::Job>,
    /// Whether the process's standard streams have been granted, which a command then shares.
    has_standard_streams: bool,
    /// Variables that the program has set or unset, which hide the process's.
    pub variables: Map<String, Option<String>>,
    /// Where relative paths start, if not in the process's working directory.
    pub directory: Option<Location>,
    /// Without one, `get_single_char/1` reads standard input.
    pub key_reader: Option<KeyReader>,
    /// With one, loading takes every file from it and needs no grant. No stream can use it.
    pub source_reader: Option<SourceReader>,
    pub time: Time,
    /// For each source file, by its path without links, the path that first led to it.
    first_paths: Arc<Map<PathBuf, Location>>,
}

impl Host {
    /// Grants nothing: no files, environment or shell, empty input, and output that is dropped.
    pub fn sandbox() -> Host {
        // The steady clock counts from its first reading.
        Time::default().steady();
        Host {
            streams: Streams::new(),
            files: false,
            environment: false,
            shell: false,
            job: None,
            has_standard_streams: false,
            variables: Map::default(),
            directory: None,
            key_reader: None,
            source_reader: None,
            time: Time::default(),
            first_paths: Arc::default(),
        }
    }

    /// A host with the same grants, variables and clocks, and no streams of this one.
    pub fn fork(&self) -> Host {
        Host {
            streams: Streams::new(),
            job: None,
            has_standard_streams: false,
            variables: self.variables.clone(),
            directory: self.directory.clone(),
            key_reader: None,
            source_reader: self.source_reader.clone(),
            time: self.time.clone(),
            first_paths: self.first_paths.clone(),
            ..*self
        }
    }

    /// Connects `user_input`, `user_output` and `user_error` to those of the process.
    pub fn grant_standard_streams(&mut self) {
        let input = Input::reader(BufReader::new(LineAtATime), io::stdin().is_terminal());
        let is_seen = io::stdout().is_terminal();
        let buffering = if is_seen { Buffering::Line } else { Buffering::Full };
        let mut output = Output::writer(io::stdout(), buffering);
        let mut error = Output::writer(io::stderr(), Buffering::None);
        output.is_terminal = is_seen;
        error.is_terminal = io::stderr().is_terminal();
        self.has_standard_streams = true;
        self.streams.connect_input(input);
        self.streams.connect_output(output);
        self.streams.connect_error(error);
    }

    /// The reading of a clock in seconds.
    pub fn clock(&self, clock: Clock) -> f64 {
        match clock {
            Clock::Cpu => self.time.processor().as_secs_f64(),
            Clock::Wall => self.time.now().as_secs_f64(),
        }
    }

    /// The seconds that local time is ahead of universal time at a moment; 0 without the
    /// environment.
    pub fn local_offset(&self, moment: chrono::NaiveDateTime) -> i32 {
        use chrono::{Local, TimeZone};
        if self.environment { Local.offset_from_utc_datetime(&moment).local_minus_utc() } else { 0 }
    }

    /// A seed that differs from run to run. In a browser only the time does.
    pub fn seed(&self) -> u64 {
        RandomState::new().hash_one(self.time.now())
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        match self.variables.get(&variable_key(name)) {
            Some(value) => value.clone(),
            None => std::env::var(name).ok().filter(|_| self.environment),
        }
    }
}

/// The key of a name in [`Host::variables`]. To Windows, `Path` and `PATH` are one variable.
pub fn variable_key(name: &str) -> String {
    if cfg!(windows) { name.to_uppercase() } else { name.into() }
}

/// Standard input, taken no further than the end of a line so that other readers can share it.
struct LineAtATime;

impl Read for LineAtATime {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut input = io::stdin().lock();
        let length = first_line(input.fill_buf()?).read(buffer)?;
        input.consume(length);
        Ok(length)
    }
}

/// The bytes up to and including the first line feed.
fn first_line(bytes: &[u8]) -> &[u8] {
    bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default()
}
