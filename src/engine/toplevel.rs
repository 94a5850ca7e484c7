//! What a prompt needs to know of an engine, besides its answers.

use super::{Engine, Error, ErrorKind, Query, Result, Source, Term};
use crate::database::File;
use crate::host::{Encoding, StreamId, decode_source};
use crate::syntax::{ClauseScanner, Dialect, Span, Text, clause_end, is_blank};
use crate::term::Atom;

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

impl Engine {
    /// [`Engine::load`] as a query with one answer, so that a load which a limit or a lack of input
    /// has stopped can be [resumed](Query::resume). The faults of the text go only to
    /// [`Engine::on_diagnostic`]. A [strict](Engine::strict) engine refuses it.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.set_inference_limit(Some(1000));
    /// let mut load = engine.loading(":- forall(between(1, 5000, _), true). done.")?;
    /// while load.next().is_some_and(|outcome| outcome.is_err_and(|error| error.is_limit())) {
    ///     load.resume();
    /// }
    /// drop(load);
    /// assert!(engine.query("done")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn loading(&mut self, source: impl Into<Source>) -> Result<Query<'_>> {
        let source = source.into();
        source.check_values()?;
        if self.strict {
            let reason = "a strict engine loads all or nothing: use `load`";
            return Err(Error::plain(ErrorKind::Load, reason));
        }
        self.close();
        let file = File::new(source.0);
        let goal = Term::compound("$load_file", [self.machine.database.add_file(file)]);
        self.query(Term::compound(":", [Term::atom("system"), goal]))
    }

    /// Where the text's first clause ends, in bytes, or `None` if its full stop is still to come.
    ///
    /// ```
    /// let engine = fourport::Engine::new();
    /// assert_eq!(engine.clause_end("X = 'a. b"), None);
    /// assert_eq!(engine.clause_end("X = 1. Y"), Some(6));
    /// ```
    pub fn clause_end(&self, text: &str) -> Option<usize> {
        clause_end(text, self.machine.flags.dialect())
    }

    /// Whether the text holds nothing but layout and whole comments.
    ///
    /// ```
    /// let engine = fourport::Engine::new();
    /// assert!(engine.is_blank(" /* tea */ % cake") && !engine.is_blank("/* tea"));
    /// ```
    pub fn is_blank(&self, text: &str) -> bool {
        is_blank(text, self.machine.flags.dialect())
    }

    /// As [`Engine::set_terminal_input`], for a line editor. `read` is told what the program has
    /// written on the cursor's line, which an editor must draw again, and gives the next line with
    /// its line feed, or `None` at the end.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.set_line_reader(|shown| Ok(Some(format!("{shown:?}.\n"))));
    /// assert!(engine.query(r#"format("Hello.~nName? "), read("Name? ")"#)?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn set_line_reader(
        &mut self,
        read: impl FnMut(&str) -> std::io::Result<Option<String>> + Send + 'static,
    ) {
        self.machine.host.streams.connect_editor(read);
    }

    /// Takes the text of one clause from `user_input`, and leaves the next line for the program
    /// to read. At the end of the input it gives what is left, and after that `None`.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.set_input("get_char(C).\nx".as_bytes());
    /// let query = engine.read_clause()?.expect("a query");
    /// assert_eq!(engine.query(query)?.rows().first()?, Some('x'));
    /// assert_eq!(engine.read_clause()?, None);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn read_clause(&mut self) -> Result<Option<String>> {
        let dialect = self.machine.flags.dialect();
        let spare_bytes = self.machine.spare_bytes();
        let streams = &mut self.machine.host.streams;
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
    /// engine.end_line()?;
    /// engine.end_line()?;
    /// assert_eq!(engine.take_output(), "tea\n");
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn end_line(&mut self) -> Result<()> {
        let streams = &mut self.machine.host.streams;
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
    /// assert!(fourport::Engine::new().predicates().contains(&("append".into(), 3)));
    /// ```
    pub fn predicates(&self) -> Vec<(String, usize)> {
        let own = self.machine.database.defined().filter(|key| key.0 == Atom::USER);
        let own = own.map(|(_, it)| (self.machine.atoms.text(it.name()).to_owned(), it.arity()));
        let library = self.machine.catalogue.descriptions().into_iter();
        let mut all: Vec<_> =
            own.chain(library.map(|it| (it.name.into_owned(), it.arity))).collect();
        all.sort();
        all.dedup();
        all
    }
}
