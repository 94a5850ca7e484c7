//! What a prompt, a page or an editor needs of an engine, and an embedder does not.
//!
//! These methods are on `Frontend`, which borrows an engine, so that the documentation of `Engine`
//! shows only what an embedder needs.
//!
//! | Place | Its job |
//! |---|---|
//! | `shown.rs` | Answers as a prompt writes them |
//! | `descriptions.rs` | What `help/1` says, as data |
//! | `survey.rs` | Checking a program whose files an editor supplies |
//! | `index/` | Where each predicate and variable of that program is written |

mod descriptions;
#[cfg(feature = "cli")]
pub mod index;
mod shown;
#[cfg(feature = "cli")]
mod survey;

pub use descriptions::Description;
pub use shown::Shown;
#[cfg(feature = "cli")]
pub use survey::Survey;

use crate::engine::{Engine, Query, Source};
use crate::events::Tracer;
use crate::host::{Encoding, Flusher, Input, StreamId, Time, TimeSource, decode_source};
use crate::library_calls::LibraryCall;
use crate::load::files::File;
use crate::messages::{Error, ErrorKind, Result};
use crate::syntax::{ClauseScanner, Dialect, Span, Text, clause_end, is_blank};
use crate::term::{Atom, Random};
use crate::values::Term;
use std::any::Any;
use std::io::{self, BufRead};
use std::sync::Arc;

/// The methods of an engine that only a prompt, a page or an editor needs. [`Engine::frontend`]
/// gives it.
pub struct Frontend<'engine> {
    pub(crate) engine: &'engine mut Engine,
}

impl Engine {
    /// The further methods that a program like the `fourport` command is built on.
    pub fn frontend(&mut self) -> Frontend<'_> {
        Frontend { engine: self }
    }
}

impl Source {
    /// The text of a file's bytes, decoded as `consult/1` does it. Invalid bytes become U+FFFD. If
    /// any are outside comments, a message gives the first one's line and the fix, and loading the
    /// source reports each clause that has some.
    ///
    /// ```
    /// use fourport::{Engine, Source};
    ///
    /// let (source, fault) = Source::from_bytes("old.pl", b":- encoding(cp1252).\r\ncaf\xe9.");
    /// assert_eq!((source.text(), fault), (":- encoding(cp1252).\ncafé.", None));
    ///
    /// let (source, fault) = Source::from_bytes("old.pl", b"% caf\xe9\ncaf\xe9.");
    /// assert!(fault.is_some_and(|words| words.starts_with("line 2: this text is not valid UTF-8")));
    /// assert!(Engine::new().load(source).is_err());
    /// ```
    pub fn from_bytes(name: &str, bytes: &[u8]) -> (Source, Option<String>) {
        let text = Text::decoded(Some(name.into()), decode_source(bytes, Encoding::Utf8));
        let whole = Span::new(0, text.text.len());
        let fault = text.damage.error(&text.text, whole, Dialect::default()).map(|error| {
            let line = text.lines().locate(&text.text, error.span.unwrap_or_default().start).0;
            format!("line {line}: {}; {}", error.message, error.help.unwrap_or_default())
        });
        (Source::of(text), fault)
    }
}

impl<'engine> Frontend<'engine> {
    /// [`Engine::load`] as a query with one answer, so that a load which a limit or a lack of input
    /// has stopped can be [resumed](Query::resume). The faults of the text go only to
    /// [`Engine::on_diagnostic`]. A [strict](Engine::strict) engine refuses it.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.set_inference_limit(Some(1000));
    /// let mut load = engine.frontend().loading(":- forall(between(1, 5000, _), true). done.")?;
    /// while load.next().is_some_and(|outcome| outcome.is_err_and(|error| error.is_limit())) {
    ///     load.resume();
    /// }
    /// drop(load);
    /// assert!(engine.query("done")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn loading(self, source: impl Into<Source>) -> Result<Query<'engine>> {
        let source = source.into();
        self.engine.admit(&source)?;
        if self.engine.strict {
            let reason = "a strict engine loads all or nothing: use `load`";
            return Err(Error::plain(ErrorKind::Load, reason));
        }
        self.engine.close();
        let file = File::new(source.0);
        let number = self.engine.machine.loader.files.add(file);
        let goal = Term::compound(LibraryCall::LoadFile.name(), [number]);
        self.engine.query(Term::compound(":", [Term::atom("system"), goal]))
    }

    /// Where the text's first clause ends, in bytes, or `None` if its full stop is still to come.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// assert_eq!(engine.frontend().clause_end("X = 'a. b"), None);
    /// assert_eq!(engine.frontend().clause_end("X = 1. Y"), Some(6));
    /// ```
    pub fn clause_end(&self, text: &str) -> Option<usize> {
        clause_end(text, self.engine.machine.flags.dialect())
    }

    /// Whether the text holds nothing but layout and whole comments.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// assert!(engine.frontend().is_blank(" /* tea */ % cake") && !engine.frontend().is_blank("/* tea"));
    /// ```
    pub fn is_blank(&self, text: &str) -> bool {
        is_blank(text, self.engine.machine.flags.dialect())
    }

    /// As [`Frontend::set_terminal_input`](crate::Frontend::set_terminal_input), for a line editor. `read` is told what the program has
    /// written on the cursor's line, which an editor must draw again, and gives the next line with
    /// its line feed, or `None` at the end.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.frontend().set_line_reader(|shown| Ok(Some(format!("{shown:?}.\n"))));
    /// assert!(engine.query(r#"format("Hello.~nName? "), read("Name? ")"#)?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn set_line_reader(
        &mut self,
        read: impl FnMut(&str) -> std::io::Result<Option<String>> + Send + 'static,
    ) {
        self.engine.machine.host.streams.connect_editor(read);
    }

    /// Takes the text of one clause from `user_input`, and leaves the next line for the program
    /// to read. At the end of the input it gives what is left, and after that `None`.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.set_input("get_char(C).\nx".as_bytes());
    /// let query = engine.frontend().read_clause()?.expect("a query");
    /// assert_eq!(engine.query(query)?.rows().first()?, Some('x'));
    /// assert_eq!(engine.frontend().read_clause()?, None);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn read_clause(&mut self) -> Result<Option<String>> {
        let dialect = self.engine.machine.flags.dialect();
        let spare_bytes = self.engine.machine.spare_bytes();
        let streams = &mut self.engine.machine.host.streams;
        let mut scanner = ClauseScanner::default();
        streams.begin_reading(StreamId::INPUT)?;
        let end = loop {
            match scanner.scan(streams.buffered(StreamId::INPUT), dialect) {
                None if streams.read_more(StreamId::INPUT, spare_bytes)? => {}
                end => break end,
            }
        };
        let buffered = streams.buffered(StreamId::INPUT);
        let (clause, rest) = buffered.split_at(end.unwrap_or(buffered.len()));
        let blank = rest.split_inclusive('\n').next().filter(|line| line.trim().is_empty());
        let length = clause.len() + blank.map_or(0, str::len);
        let clause = clause.to_owned();
        let checked = streams.check_clause(StreamId::INPUT, length, dialect);
        streams.consume(StreamId::INPUT, length);
        checked?;
        Ok(Some(clause).filter(|clause| !is_blank(clause, dialect)))
    }

    /// Ends the line on `user_output` and on `user_error`, if the program has left one open, so
    /// that what the host prints next starts on a fresh line.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.capture_output();
    /// engine.query("write(tea)")?.succeeds()?;
    /// engine.frontend().end_line()?;
    /// engine.frontend().end_line()?;
    /// assert_eq!(engine.take_output(), "tea\n");
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn end_line(&mut self) -> Result<()> {
        let streams = &mut self.engine.machine.host.streams;
        for id in [StreamId::OUTPUT, StreamId::ERROR] {
            if streams.get(id)?.position.column > 0 {
                streams.write(id, "\n", usize::MAX)?;
                streams.flush(id)?;
            }
        }
        Ok(())
    }

    /// The name and arity of each predicate that a query can call, sorted.
    ///
    /// ```
    /// assert!(fourport::Engine::new().frontend().predicates().contains(&("append".into(), 3)));
    /// ```
    pub fn predicates(&self) -> Vec<(String, usize)> {
        let own = self.engine.machine.database.defined().filter(|key| key.0 == Atom::USER);
        let own =
            own.map(|(_, it)| (self.engine.machine.atoms.text(it.name()).to_owned(), it.arity()));
        let library = self.engine.machine.catalogue.descriptions().into_iter();
        let mut all: Vec<_> =
            own.chain(library.map(|it| (it.name.into_owned(), it.arity))).collect();
        all.sort();
        all.dedup();
        all
    }

    /// As [`Engine::set_input`], for what a person types: reading shows the prompt `|: `, and
    /// an [interrupted](io::ErrorKind::Interrupted) read is an error, not tried again.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.capture_output();
    /// engine.frontend().set_terminal_input("tea.\n".as_bytes());
    /// assert!(engine.query("read(tea)")?.succeeds()?);
    /// assert_eq!(engine.take_output(), "|: ");
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn set_terminal_input(&mut self, reader: impl BufRead + Send + 'static) {
        self.engine.machine.host.streams.connect_input(Input::reader(reader, true));
    }

    /// Lets `get_single_char/1` take a key without waiting for Enter. `None` is the end of input.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.frontend().set_key_reader(|| Ok(Some('y')));
    /// assert!(engine.query("get_single_char(0'y)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn set_key_reader(
        &mut self,
        read: impl FnMut() -> io::Result<Option<char>> + Send + 'static,
    ) {
        self.engine.machine.host.key_reader = Some(Box::new(read));
    }

    /// Replaces the system's clocks and its sleep, here and in later clones, and seeds the random
    /// numbers anew. In a browser, time stands still and no time limit holds until this is called.
    pub fn set_time_source(&mut self, source: impl TimeSource + 'static) {
        self.engine.machine.host.time = Time(Some(Arc::new(source)));
        self.engine.machine.random = Random::new(self.engine.machine.host.seed());
    }

    /// A handle that flushes this engine's streams and files from another thread, for a host that
    /// may have to end the process while a long built-in runs. Each write then takes a lock.
    ///
    /// ```
    /// let flusher = fourport::Engine::new().frontend().flusher();
    /// std::thread::spawn(move || flusher.flush());
    /// ```
    pub fn flusher(&mut self) -> Flusher {
        self.engine.machine.host.streams.flusher()
    }

    /// The tracer that was set, if it has this type.
    pub fn tracer<Kind: Tracer>(self) -> Option<&'engine mut Kind> {
        (&mut **self.engine.machine.tracing.tracer.as_mut()? as &mut dyn Any).downcast_mut()
    }
}
