//! The table of open streams, with their aliases and positions and the current input and output.
//!
//! An identifier is never used twice. The three standard streams are always open, and so are the
//! current ones and those that the standard aliases name. Operations give `io::Error`s, in which
//! `UnexpectedEof` means reading past the end and `OutOfMemory` the memory limit.

use super::editor::{EditedLines, OpenLine};
use super::encoding::{Format, Newline};
use super::{Buffering, Encoding, EndAction, Flusher, Input, Output};
use crate::syntax::{Dialect, first_outside_comments};
use crate::term::OrderedMap;
use std::io::{self, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StreamId(pub usize);

impl StreamId {
    pub const INPUT: StreamId = StreamId(0);
    pub const OUTPUT: StreamId = StreamId(1);
    pub const ERROR: StreamId = StreamId(2);
}

const STANDARD_ALIASES: [&str; 3] = ["user_input", "user_output", "user_error"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenMode {
    Read,
    Write,
    Append,
    Update,
}

/// How far a stream has been read or written. All four count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub characters: usize,
    pub line: usize,
    pub column: usize,
    pub bytes: usize,
}

impl Position {
    #[inline]
    pub fn advance(&mut self, text: &str) {
        for byte in text.bytes() {
            // The bytes from 128 to 191 go on with a character that has been counted.
            let starts = usize::from(byte as i8 >= -64);
            self.characters += starts;
            if byte >= b' ' {
                self.column += starts;
                continue;
            }
            self.line += usize::from(byte == b'\n');
            self.column = match byte {
                b'\n' | b'\r' => 0,
                b'\t' => (self.column | 7) + 1,
                b'\x08' => self.column.saturating_sub(1),
                _ => self.column + 1,
            };
        }
    }
}

pub enum Direction {
    Input(Input),
    Output(Output),
}

pub struct Stream {
    pub direction: Direction,
    pub mode: OpenMode,
    pub binary: bool,
    format: Format,
    pub repositions: bool,
    pub file_name: Option<String>,
    pub position: Position,
    /// For writing a term that must not join the token before it.
    pub last_written: char,
    /// Its part of the table's memory.
    counted: usize,
}

impl Stream {
    fn new(direction: Direction, mode: OpenMode) -> Stream {
        let newline = if mode == OpenMode::Read { Newline::Detect } else { Newline::Posix };
        Stream {
            direction,
            mode,
            binary: false,
            format: Format { encoding: Encoding::Utf8, newline },
            repositions: false,
            file_name: None,
            position: Position::default(),
            last_written: ' ',
            counted: 0,
        }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Takes effect at the next byte.
    pub fn set_format(&mut self, format: Format) {
        if std::mem::replace(&mut self.format, format) != format {
            _ = self.input().map(Input::undecode);
        }
    }

    /// Whether a person is at the other end.
    pub fn is_terminal(&mut self) -> &mut bool {
        match &mut self.direction {
            Direction::Input(input) => &mut input.interactive,
            Direction::Output(output) => &mut output.is_terminal,
        }
    }

    /// The position after the first `length` bytes of the buffered text.
    #[inline]
    pub fn position_after(&self, length: usize) -> Position {
        let mut position = self.position;
        if let Direction::Input(input) = &self.direction {
            position.advance(&input.buffered()[..length]);
            position.bytes = input.offset_after(length);
        }
        position
    }

    /// The error for invalid bytes at this place in the buffered text.
    #[cold]
    pub fn damage_error(&self, offset: usize) -> io::Error {
        let line = self.position_after(offset).line + 1;
        let encoding = self.format.encoding.title();
        let words = match &self.file_name {
            Some(name) => format!(
                "{name}:{line}: the text is not valid {encoding}; save the file as UTF-8, or name \
                 its encoding with an option such as encoding(cp1252)"
            ),
            None => format!(
                "line {line} of the input is not valid {encoding}; convert it to UTF-8, or name its \
                 encoding as in set_stream(user_input, encoding(cp1252))"
            ),
        };
        io::Error::new(ErrorKind::InvalidData, words)
    }

    #[inline]
    fn consume(&mut self, length: usize) {
        if let Direction::Input(input) = &mut self.direction {
            self.position.advance(&input.buffered()[..length]);
            self.position.bytes = input.offset_after(length);
            input.consume(length, self.position.bytes);
        }
    }

    #[inline]
    pub fn input(&mut self) -> io::Result<&mut Input> {
        match &mut self.direction {
            Direction::Input(input) => Ok(input),
            Direction::Output(_) => Err(ErrorKind::Unsupported.into()),
        }
    }

    pub fn output(&mut self) -> io::Result<&mut Output> {
        match &mut self.direction {
            Direction::Output(output) => Ok(output),
            Direction::Input(_) => Err(ErrorKind::Unsupported.into()),
        }
    }

    /// Brings the table's `total` up to date.
    #[inline]
    fn recount(&mut self, total: &mut usize) {
        let buffer = match &self.direction {
            Direction::Input(input) => input.memory_held(),
            Direction::Output(output) => output.bytes(),
        };
        let bytes = buffer + 2 * size_of::<Stream>();
        *total = *total + bytes - std::mem::replace(&mut self.counted, bytes);
    }
}

impl From<Input> for Stream {
    fn from(input: Input) -> Stream {
        Stream::new(Direction::Input(input), OpenMode::Read)
    }
}

impl From<Output> for Stream {
    fn from(output: Output) -> Stream {
        Stream::new(Direction::Output(output), OpenMode::Append)
    }
}

pub struct Streams {
    pub current_input: StreamId,
    pub current_output: StreamId,
    pub aliases: OrderedMap<String, StreamId>,
    /// Shown at the start of a line when an interactive stream is read.
    pub prompt: String,
    /// Shown once in place of `prompt`.
    pub next_prompt: Option<String>,
    /// Set when standard input had no text yet, until the machine has stopped for that.
    pub starved: bool,
    /// Kept only while standard input is an editor.
    open_line: Option<OpenLine>,
    open: OrderedMap<StreamId, Stream>,
    /// Where in `open` streams were last found, by the low bits of their identifiers.
    recent: [usize; 8],
    unreported: Option<io::Error>,
    flusher: Option<Flusher>,
    made: usize,
    bytes: usize,
}

impl Streams {
    /// Only the standard streams, connected to nothing.
    pub(super) fn new() -> Streams {
        let aliases = STANDARD_ALIASES.into_iter().zip(0..);
        let mut streams = Streams {
            current_input: StreamId::INPUT,
            current_output: StreamId::OUTPUT,
            aliases: aliases.map(|(alias, index)| (alias.into(), StreamId(index))).collect(),
            prompt: "|: ".into(),
            next_prompt: None,
            starved: false,
            open_line: None,
            open: OrderedMap::default(),
            recent: [0; 8],
            unreported: None,
            flusher: None,
            made: STANDARD_ALIASES.len(),
            bytes: 0,
        };
        streams.connect_input(Input::reader(io::empty(), false));
        streams.connect_output(Output::writer(io::sink(), Buffering::Full));
        streams.connect_error(Output::writer(io::sink(), Buffering::Full));
        streams
    }

    pub fn connect_input(&mut self, input: Input) {
        self.open_line = None;
        self.put(StreamId::INPUT, input.into());
    }

    pub fn connect_editor(
        &mut self,
        editor: impl FnMut(&str) -> io::Result<Option<String>> + Send + 'static,
    ) {
        let shown = OpenLine::default();
        let lines = EditedLines { editor, shown: shown.clone(), line: Default::default() };
        self.connect_input(Input::reader(io::BufReader::new(lines), true));
        self.open_line = Some(shown);
    }

    pub fn connect_output(&mut self, output: Output) {
        self.put(StreamId::OUTPUT, output.into());
    }

    pub fn connect_error(&mut self, output: Output) {
        self.put(StreamId::ERROR, output.into());
    }

    /// A flusher of the open streams and of all later ones. From now on each write takes a lock.
    pub fn flusher(&mut self) -> Flusher {
        let flusher = self.flusher.get_or_insert_default();
        for output in self.open.values_mut().filter_map(|stream| stream.output().ok()) {
            flusher.add(output);
        }
        flusher.clone()
    }

    fn put(&mut self, id: StreamId, mut stream: Stream) {
        if let (Some(flusher), Ok(output)) = (&self.flusher, stream.output()) {
            flusher.add(output);
        }
        stream.recount(&mut self.bytes);
        self.bytes -= self.open.insert(id, stream).map_or(0, |old| old.counted);
    }

    pub fn add(&mut self, stream: impl Into<Stream>) -> StreamId {
        self.made += 1;
        self.put(StreamId(self.made - 1), stream.into());
        StreamId(self.made - 1)
    }

    #[inline]
    pub fn get(&mut self, id: StreamId) -> io::Result<&mut Stream> {
        let position = self.position_of(id)?;
        Ok(&mut self.open[position])
    }

    #[inline(always)]
    fn position_of(&mut self, id: StreamId) -> io::Result<usize> {
        let position = &mut self.recent[id.0 % self.recent.len()];
        if self.open.get_index(*position).is_none_or(|entry| *entry.0 != id) {
            *position = self.open.get_index_of(&id).ok_or(ErrorKind::NotFound)?;
        }
        Ok(*position)
    }

    /// The open streams, oldest first.
    pub fn ids(&self) -> impl Iterator<Item = StreamId> + use<> {
        let mut ids: Vec<StreamId> = self.open.keys().copied().collect();
        ids.sort_unstable();
        ids.into_iter()
    }

    /// The memory that the streams hold, for the memory limit.
    pub fn bytes(&self) -> usize {
        self.bytes + 96 * self.aliases.len()
    }

    /// Runs an operation that may change how much memory the stream holds.
    #[inline]
    fn counting<Value>(
        &mut self,
        id: StreamId,
        operation: impl FnOnce(&mut Stream) -> io::Result<Value>,
    ) -> io::Result<Value> {
        let position = self.position_of(id)?;
        let stream = &mut self.open[position];
        let outcome = operation(stream);
        stream.recount(&mut self.bytes);
        outcome
    }

    /// Closes the stream even if its last bytes cannot be written. A standard one stays open.
    pub fn close(&mut self, id: StreamId) -> io::Result<()> {
        let flushed = self.flush(id);
        if id > StreamId::ERROR {
            self.bytes -= self.open.swap_remove(&id).map_or(0, |stream| stream.counted);
            self.aliases.retain(|alias, named| {
                if *named == id
                    && let Some(index) = STANDARD_ALIASES.iter().position(|it| it == alias)
                {
                    *named = StreamId(index);
                }
                *named != id
            });
            if self.current_input == id {
                self.current_input = self.aliases["user_input"];
            }
            if self.current_output == id {
                self.current_output = self.aliases["user_output"];
            }
        }
        flushed
    }

    /// Writes text; a stream in memory may grow by `spare_bytes`.
    pub fn write(&mut self, id: StreamId, text: &str, spare_bytes: usize) -> io::Result<()> {
        if id == StreamId::ERROR {
            // The message must get out, so a failure of the other stream waits for `flush_all`.
            self.unreported = self.flush(StreamId::OUTPUT).err().or(self.unreported.take());
        }
        if let Some(line) = self.open_line.as_ref().filter(|_| id <= StreamId::ERROR) {
            line.add(text);
        }
        self.counting(id, |stream| {
            let Format { encoding, newline } = stream.format;
            let with_returns = (newline == Newline::Dos).then(|| text.replace('\n', "\r\n"));
            let written = with_returns.as_deref().unwrap_or(text);
            stream.position.bytes += stream.output()?.write(written, encoding, spare_bytes)?;
            stream.position.advance(text);
            stream.last_written = text.chars().next_back().unwrap_or(stream.last_written);
            Ok(())
        })
    }

    pub fn flush(&mut self, id: StreamId) -> io::Result<()> {
        self.counting(id, |stream| stream.output().map_or(Ok(()), Output::flush))
    }

    /// Flushes every stream, and gives the first failure with the file's name in it.
    pub fn flush_all(&mut self) -> io::Result<()> {
        let mut outcome = self.unreported.take().map_or(Ok(()), Err);
        for id in self.ids() {
            let stream = self.get(id)?;
            let flushed = stream.output().map_or(Ok(()), Output::flush);
            let name = stream.file_name.as_deref().unwrap_or("standard output");
            let named = |error: io::Error| {
                io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
            };
            outcome = outcome.and(flushed.map_err(named));
        }
        outcome
    }

    /// Whether standard output is a pipe that nobody reads any more.
    pub fn output_closed(&self) -> bool {
        matches!(&self.open[&StreamId::OUTPUT].direction, Direction::Output(output) if output.broken)
    }

    /// Empties a stream that writes to memory.
    pub fn take_text(&mut self, id: StreamId) -> String {
        self.counting(id, |stream| Ok(stream.output()?.take_text())).unwrap_or_default()
    }

    /// Starts a reading operation: applies the stream's action if it is past its end.
    pub fn begin_reading(&mut self, id: StreamId) -> io::Result<()> {
        let input = self.get(id)?.input()?;
        match input.end_action {
            EndAction::Error if input.past_end => return Err(ErrorKind::UnexpectedEof.into()),
            EndAction::Reset if input.past_end => (input.past_end, input.ended) = (false, false),
            _ => {}
        }
        Ok(())
    }

    /// The text that has been read from the source and not consumed.
    pub fn buffered(&self, id: StreamId) -> &str {
        match self.open.get(&id).map(|stream| &stream.direction) {
            Some(Direction::Input(input)) => input.buffered(),
            _ => "",
        }
    }

    /// Adds a line or more to the buffered text, or tells that the source has ended. The buffered text
    /// must fit `spare_bytes` once more, which leaves room for the buffer to double.
    pub fn read_more(&mut self, id: StreamId, spare_bytes: usize) -> io::Result<bool> {
        let input = self.get(id)?.input()?;
        if input.ended {
            return Ok(false);
        } else if input.buffered().len() > spare_bytes {
            return Err(ErrorKind::OutOfMemory.into());
        }
        let asked = input.interactive;
        if asked && self.get(StreamId::OUTPUT)?.position.column == 0 {
            let prompt = self.next_prompt.take().unwrap_or_else(|| self.prompt.clone());
            self.write(StreamId::OUTPUT, &prompt, spare_bytes)?;
        }
        if id == StreamId::INPUT {
            self.flush(StreamId::OUTPUT)?;
        }
        let more = self.counting(id, |stream| match &mut stream.direction {
            Direction::Input(input) => input.fill(&mut stream.format),
            Direction::Output(_) => Ok(false),
        });
        // A read that must wait stays on the line of its prompt, and so does not show it again.
        if asked && !more.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
            // The terminal has echoed the Enter key.
            self.get(StreamId::OUTPUT)?.position.column = 0;
            self.get(StreamId::ERROR)?.position.column = 0;
        }
        more
    }

    /// Fails if the first `length` bytes of the buffered text stand for any invalid bytes.
    #[inline]
    pub fn check(&mut self, id: StreamId, length: usize) -> io::Result<()> {
        let stream = self.get(id)?;
        let first = stream.input()?.damage(length).next();
        first.map_or(Ok(()), |offset| Err(stream.damage_error(offset)))
    }

    /// As [`check`](Self::check), for text that is read as a clause and so may have comments.
    pub fn check_clause(
        &mut self,
        id: StreamId,
        length: usize,
        dialect: Dialect,
    ) -> io::Result<()> {
        let stream = self.get(id)?;
        let input = stream.input()?;
        let first = first_outside_comments(input.buffered(), 0, input.damage(length), dialect);
        first.map_or(Ok(()), |offset| Err(stream.damage_error(offset)))
    }

    /// Consumes the first `length` bytes of the buffered text.
    #[inline]
    pub fn consume(&mut self, id: StreamId, length: usize) {
        _ = self.get(id).map(|stream| stream.consume(length));
    }

    /// Consumes the end itself, once it has been given to the program.
    pub fn consume_end(&mut self, id: StreamId) {
        if let Ok(input) = self.get(id).and_then(Stream::input) {
            input.past_end = true;
        }
    }

    /// The next character or byte, or `None` at the end.
    #[inline]
    pub fn peek(&mut self, id: StreamId) -> io::Result<Option<char>> {
        let next = self.peek_unchecked(id)?;
        if next == Some(char::REPLACEMENT_CHARACTER) {
            self.check(id, 1)?;
        }
        Ok(next)
    }

    #[inline]
    fn peek_unchecked(&mut self, id: StreamId) -> io::Result<Option<char>> {
        if let Some(character) = self.get(id)?.input()?.ready() {
            return Ok(Some(character));
        }
        self.begin_reading(id)?;
        if self.buffered(id).is_empty() {
            self.read_more(id, usize::MAX)?;
        }
        Ok(self.buffered(id).chars().next())
    }

    /// As [`peek`](Self::peek), and consumes it. Invalid bytes are consumed too, so that a program
    /// which catches the error can read on.
    #[inline]
    pub fn next(&mut self, id: StreamId) -> io::Result<Option<char>> {
        let next = self.peek_unchecked(id)?;
        match next {
            Some(character @ char::REPLACEMENT_CHARACTER) => {
                let checked = self.check(id, 1);
                self.consume(id, character.len_utf8());
                checked?;
            }
            Some(character) => self.consume(id, character.len_utf8()),
            None => self.consume_end(id),
        }
        Ok(next)
    }

    /// Goes to a position that the stream has had.
    pub fn reposition(&mut self, id: StreamId, target: Position) -> io::Result<()> {
        let stream = self.get(id)?;
        match &mut stream.direction {
            Direction::Output(output) => output.seek(target.bytes as u64)?,
            Direction::Input(_) if target.bytes > 0 && stream.format.encoding.has_shifts() => {
                let reason = "this encoding can only be read from the start of the file";
                return Err(io::Error::new(ErrorKind::NotSeekable, reason));
            }
            Direction::Input(input) => input.seek(target.bytes)?,
        }
        stream.position = target;
        Ok(())
    }
}
