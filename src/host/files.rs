//! Files and directories.
//!
//! A program's name for a file becomes a [`Location`] only if the host grants files, and all that
//! can be done to a file is done to its location.

use super::{Host, Input, OpenMode, Output, Stream};
use std::ffi::OsString;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// An absolute, [portable] path without `.` and `..`, which the engine may use.
#[derive(Clone, Debug)]
pub struct Location(PathBuf);

/// An advisory lock on a whole file, which lasts until its stream is closed.
#[derive(Clone, Copy)]
pub enum Lock {
    Shared,
    Exclusive,
}

/// A path as Prolog programs write it, which on Windows is with `/` and without the prefix `\\?\`.
pub fn portable(path: PathBuf) -> PathBuf {
    let Some(text) = path.to_str().filter(|_| cfg!(windows)) else { return path };
    let text = text.replace('\\', "/");
    match text.strip_prefix("//?/") {
        Some(rest) if let Some(share) = rest.strip_prefix("UNC/") => format!("//{share}").into(),
        // A volume that has no letter cannot do without the prefix.
        Some(rest) if rest.get(1..2) == Some(":") => rest.into(),
        // `NUL` and `CON` become such names, and with a slash after them they would be directories.
        None if text.starts_with("//./") => text.trim_end_matches('/').into(),
        _ => text.into(),
    }
}

impl Host {
    /// The file that a program means by this name.
    pub fn locate(&self, name: impl AsRef<Path>) -> io::Result<Location> {
        self.expect_files()?;
        let name = name.as_ref();
        let at_home = name.strip_prefix("~").ok().and_then(|rest| Some(self.home()?.join(rest)));
        match (at_home, &self.directory) {
            (Some(path), _) => Location::granted(&path),
            (None, Some(directory)) => Location::granted(&directory.0.join(name)),
            (None, None) => Location::granted(&Path::new(".").join(name)),
        }
    }

    /// The file that a program means by this name, if it is only to be loaded.
    pub fn locate_source(&self, name: impl AsRef<Path>) -> io::Result<Location> {
        match self.source_reader {
            Some(_) if !self.files => Location::granted(name.as_ref()),
            _ => self.locate(name),
        }
    }

    /// Whether there is a file to load here.
    pub fn has_source(&self, location: &Location) -> bool {
        match &self.source_reader {
            Some(read) => read(&location.0).is_some(),
            None => location.metadata().is_ok_and(|it| !it.is_dir()),
        }
    }

    /// The first path by which this same file was asked for, through whatever symbolic links, so
    /// that it loads only once.
    pub fn first_path(&mut self, location: Location) -> Location {
        let Ok(target) = fs::canonicalize(&location.0) else { return location };
        match self.first_paths.get(&target) {
            Some(first) if fs::canonicalize(&first.0).is_ok_and(|now| now == target) => {
                first.clone()
            }
            _ => {
                Arc::make_mut(&mut self.first_paths).insert(target, location.clone());
                location
            }
        }
    }

    /// Opens a file as a text stream, ready for [`Streams::add`](super::Streams::add).
    pub fn open(&self, name: &str, mode: OpenMode, lock: Option<Lock>) -> io::Result<Stream> {
        let location = self.locate(name)?;
        if name.is_empty() {
            return Err(ErrorKind::NotFound.into());
        }
        let mut options = OpenOptions::new();
        match mode {
            OpenMode::Read => options.read(true),
            OpenMode::Write => options.write(true).create(true).truncate(lock.is_none()),
            OpenMode::Append => options.append(true).create(true),
            OpenMode::Update => options.write(true).create(true).truncate(false),
        };
        let file = options.open(location.0)?;
        // A device of Windows, such as `NUL`, has no metadata.
        let kind = file.metadata().ok();
        let is_file = kind.as_ref().is_some_and(Metadata::is_file);
        if kind.is_some_and(|kind| kind.is_dir()) {
            return Err(ErrorKind::IsADirectory.into());
        }
        match lock {
            Some(Lock::Shared) => file.try_lock_shared()?,
            Some(Lock::Exclusive) => file.try_lock()?,
            None => {}
        }
        // A file that another holds must not be emptied, so this waits for the lock.
        if lock.is_some() && mode == OpenMode::Write && is_file {
            file.set_len(0)?;
        }
        let mut stream = match mode {
            OpenMode::Read => Stream::from(Input::file(file)),
            _ => Stream::from(Output::file(file)),
        };
        stream.mode = mode;
        stream.file_name = Some(name.into());
        stream.repositions = is_file && mode != OpenMode::Append;
        Ok(stream)
    }

    /// A new name in this directory, or else in the system's for temporary files.
    pub fn temporary(&self, directory: Option<&str>, base: &str) -> io::Result<Location> {
        // This comes first, since asking a browser for that directory panics.
        self.locate(".")?;
        let directory = directory.map_or_else(std::env::temp_dir, Into::into);
        self.locate(directory.join(format!("fourport_{base}_{:x}", self.seed())))
    }

    fn expect_files(&self) -> io::Result<()> {
        let reason = "This engine has no access to files";
        if self.files { Ok(()) } else { Err(io::Error::new(ErrorKind::PermissionDenied, reason)) }
    }

    /// Windows has no variable `HOME`, but the standard library knows where home is.
    fn home(&self) -> Option<PathBuf> {
        let of_system = || std::env::home_dir().filter(|_| self.environment);
        self.variable("HOME").map(PathBuf::from).or_else(of_system)
    }
}

impl Location {
    /// A path that needs no grant, because the embedder chose it.
    pub fn granted(path: &Path) -> io::Result<Location> {
        let mut plain = PathBuf::new();
        for part in std::path::absolute(path)?.components() {
            match part {
                Component::ParentDir => drop(plain.pop()),
                _ => plain.push(part),
            }
        }
        Ok(Location(portable(plain)))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        self.0.metadata()
    }

    pub fn is_file(&self) -> bool {
        self.0.is_file()
    }

    pub fn is_directory(&self) -> bool {
        self.0.is_dir()
    }

    pub fn modified(&self) -> io::Result<SystemTime> {
        self.metadata()?.modified()
    }

    pub fn is_readable(&self) -> bool {
        // Opening a pipe would wait for its writer.
        if self.is_file() { File::open(&self.0).is_ok() } else { self.0.exists() }
    }

    /// Whether the file may be written, or else made.
    pub fn is_writable(&self) -> bool {
        let nearest = self.0.parent().filter(|_| !self.0.exists()).unwrap_or(&self.0);
        nearest.metadata().is_ok_and(|data| !data.permissions().readonly())
    }

    /// Fails unless it is a directory that may be entered.
    pub fn check_entry(&self) -> io::Result<()> {
        let is_directory = self.0.join(".").metadata()?.is_dir();
        if is_directory { Ok(()) } else { Err(ErrorKind::NotADirectory.into()) }
    }

    /// All the bytes of the file, which must be fewer than `most`.
    pub fn read(&self, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let length = File::open(&self.0)?.take(most as u64).read_to_end(&mut bytes)?;
        if length == most { Err(ErrorKind::OutOfMemory.into()) } else { Ok(bytes) }
    }

    /// The names in a directory, in no order.
    pub fn entries(&self) -> io::Result<Vec<OsString>> {
        fs::read_dir(&self.0)?.map(|entry| Ok(entry?.file_name())).collect()
    }

    /// The Prolog source in the same directory whose name is a slip or two away from this one's.
    pub fn near_source(&self) -> Option<String> {
        let stem = |path: &Path| Some(path.file_stem()?.to_str()?.to_lowercase());
        let wanted = stem(&self.0)?;
        let names = Location(self.0.parent()?.into()).entries().ok()?;
        // An editor on Windows hides that it has saved `family.pl.txt`.
        let distance = |name: String| {
            let lowered = name.to_lowercase();
            let other = [".pl", ".pl.txt", ".pro", ".prolog"]
                .iter()
                .find_map(|it| lowered.strip_suffix(it))?;
            Some((strsim::osa_distance(&wanted, other), name))
        };
        let nearest =
            names.into_iter().filter_map(|name| distance(name.into_string().ok()?)).min()?;
        (nearest.0 <= (wanted.len() / 3).min(2)).then_some(nearest.1)
    }

    /// The path with every symbolic link in it followed.
    pub fn resolved(&self) -> io::Result<PathBuf> {
        fs::canonicalize(&self.0)
    }

    /// Whether both lead to one file that exists. Hard links are told only on Unix.
    pub fn is_same_file(&self, other: &Location) -> bool {
        #[cfg(unix)]
        let identity = |file: &Location| {
            use std::os::unix::fs::MetadataExt;
            file.metadata().map(|data| (data.dev(), data.ino()))
        };
        #[cfg(not(unix))]
        let identity = Location::resolved;
        matches!((identity(self), identity(other)), (Ok(own), Ok(others)) if own == others)
    }

    /// What a symbolic link holds.
    pub fn link(&self) -> io::Result<PathBuf> {
        fs::read_link(&self.0)
    }

    pub fn rename(&self, new: &Location) -> io::Result<()> {
        fs::rename(&self.0, &new.0)
    }

    pub fn delete_file(&self) -> io::Result<()> {
        fs::remove_file(&self.0)
    }

    pub fn make_directory(&self) -> io::Result<()> {
        fs::create_dir(&self.0)
    }

    pub fn delete_directory(&self) -> io::Result<()> {
        fs::remove_dir(&self.0)
    }
}
