//! The world outside the engine: streams, files, clocks, the random seed and the environment.
//!
//! Every effect passes through a [`Host`], which refuses what it has not been granted. A host
//! changes nothing that the process shares: it has its own working directory and variables.

mod encoding;
mod input;
mod output;
mod streams;
#[cfg(test)]
mod tests;

pub use encoding::Encoding;
pub use input::{EndAction, Input};
pub use output::{Buffering, Output};
pub use streams::{OpenMode, Position, Stream, StreamId, Streams};

use crate::term::{Clock, Map};
use std::fs::OpenOptions;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Component, Path, PathBuf};
use std::time::{Instant, SystemTime};

/// Reads one key press without waiting for Enter; `None` at the end of input.
pub type KeyReader = Box<dyn FnMut() -> io::Result<Option<char>> + Send>;

pub struct Host {
    pub streams: Streams,
    /// Whether files may be looked at, read and written.
    pub files: bool,
    /// Whether the process's environment variables may be read.
    pub environment: bool,
    /// Variables that the program has set or unset, which hide the process's.
    pub variables: Map<String, Option<String>>,
    /// Where relative paths start, if not in the process's working directory.
    pub directory: Option<PathBuf>,
    /// Without one, `get_single_char/1` reads standard input.
    pub key_reader: Option<KeyReader>,
    started: Instant,
}

impl Host {
    /// Grants nothing: no files, no environment, empty input, and output that is dropped.
    pub fn sandbox() -> Host {
        Host {
            streams: Streams::new(),
            files: false,
            environment: false,
            variables: Map::default(),
            directory: None,
            key_reader: None,
            started: Instant::now(),
        }
    }

    /// Connects `user_input`, `user_output` and `user_error` to those of the process.
    pub fn grant_standard_streams(&mut self) {
        let input = Input::reader(BufReader::new(LineAtATime), io::stdin().is_terminal());
        let buffering = if io::stdout().is_terminal() { Buffering::Line } else { Buffering::Full };
        self.streams.connect_input(input);
        self.streams.connect_output(Output::writer(io::stdout(), buffering));
        self.streams.connect_error(Output::writer(io::stderr(), Buffering::None));
    }

    /// The reading of a clock in seconds. The standard library has no processor clock, so
    /// [`Clock::Cpu`] is the time since the host was made, less that spent waiting.
    pub fn clock(&self, clock: Clock) -> f64 {
        match clock {
            Clock::Cpu => self.started.elapsed().saturating_sub(self.streams.waited).as_secs_f64(),
            Clock::Wall => seconds(SystemTime::now()),
        }
    }

    /// A seed that differs from run to run.
    pub fn seed(&self) -> u64 {
        RandomState::new().hash_one(self.started)
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        match self.variables.get(name) {
            Some(value) => value.clone(),
            None => std::env::var(name).ok().filter(|_| self.environment),
        }
    }

    /// The absolute path of a file name, without `.` and `..`. All file access starts here, so
    /// this is where the grant is checked.
    pub fn path(&self, name: impl AsRef<Path>) -> io::Result<PathBuf> {
        if !self.files {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "This engine has no access to files",
            ));
        }
        let name = name.as_ref();
        let whole = match (name.strip_prefix("~"), self.variable("HOME"), &self.directory) {
            (Ok(rest), Some(home), _) => Path::new(&home).join(rest),
            _ if name.is_absolute() => name.into(),
            (_, _, Some(directory)) => directory.join(name),
            _ => std::env::current_dir()?.join(name),
        };
        Ok(Host::without_dots(&whole))
    }

    /// An absolute path without `.` and `..`.
    pub fn without_dots(whole: &Path) -> PathBuf {
        let mut path = PathBuf::new();
        for part in whole.components() {
            match part {
                Component::ParentDir => drop(path.pop()),
                _ => path.push(part),
            }
        }
        path
    }

    /// Opens a file as a text stream, ready for [`Streams::add`].
    pub fn open(&self, name: &str, mode: OpenMode) -> io::Result<Stream> {
        let path = self.path(name)?;
        if name.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        let mut options = OpenOptions::new();
        match mode {
            OpenMode::Read => options.read(true),
            OpenMode::Write => options.write(true).create(true).truncate(true),
            OpenMode::Append => options.append(true).create(true),
            OpenMode::Update => options.write(true).create(true).truncate(false),
        };
        let file = options.open(path)?;
        let kind = file.metadata()?.file_type();
        if kind.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let mut stream = match mode {
            OpenMode::Read => Stream::from(Input::file(file)),
            _ => Stream::from(Output::file(file)),
        };
        (stream.mode, stream.file_name) = (mode, Some(name.into()));
        stream.repositions = kind.is_file() && mode != OpenMode::Append;
        Ok(stream)
    }
}

/// A moment as seconds since 1970.
pub fn seconds(time: SystemTime) -> f64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs_f64()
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
