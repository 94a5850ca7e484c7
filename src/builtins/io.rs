//! The checks and the errors that all input and output share.
//!
//! A stream's term is `'$stream'(Number)`. Where a helper takes an `Option<Cell>`, `None` stands
//! for the current stream.

use crate::host::{Mode, Position, Stream, StreamId};
use crate::machine::{Machine, Stop};
use crate::term::{Atom, Cell, Fallible, Fault};
use std::io::{self, ErrorKind};

impl Machine {
    pub fn stream_term(&mut self, id: StreamId) -> Cell {
        self.structure("$stream", &[Cell::count(id.0)])
    }

    pub(super) fn position_term(&mut self, position: Position) -> Cell {
        let Position { characters, line, column, bytes } = position;
        self.structure("$stream_position", &[characters, line + 1, column, bytes].map(Cell::count))
    }

    /// The identifier in a stream's term, whether or not the stream is still open.
    pub(super) fn stream_id(&self, term: Cell) -> Option<StreamId> {
        let ("$stream", &[number]) = self.name_of(term)? else { return None };
        Some(StreamId(self.heap.resolve(number).as_small()?.try_into().ok()?))
    }

    /// The open stream that a resolved stream term or alias names.
    pub fn stream(&mut self, term: Cell) -> Fallible<StreamId> {
        let id = match (term.as_atom(), self.stream_id(term)) {
            (Some(alias), _) => self.host.streams.aliases.get(self.atoms.text(alias)).copied(),
            (_, Some(id)) => self.host.streams.get(id).ok().map(|_| id),
            _ if term.is_variable() => return Fault::Instantiation.raise(),
            _ => return Fault::Domain("stream_or_alias", term).raise(),
        };
        id.ok_or_else(|| Fault::Existence("stream", term).into())
    }

    /// Whether this is `user`, the old name of both standard input and standard output.
    pub(super) fn is_user(&self, term: Cell) -> bool {
        self.heap.resolve(term) == Atom::USER.into()
            && !self.flags.iso
            && !self.host.streams.aliases.contains_key("user")
    }

    /// An open stream that goes the right way and, if `binary` is given, has that type.
    pub(super) fn checked_stream(
        &mut self,
        term: Option<Cell>,
        reads: bool,
        binary: Option<bool>,
    ) -> Fallible<StreamId> {
        let id = match term {
            Some(term) if self.is_user(term) && reads => StreamId::INPUT,
            Some(term) if self.is_user(term) => StreamId::OUTPUT,
            Some(term) => self.stream(self.heap.resolve(term))?,
            None if reads => self.host.streams.current_input,
            None => self.host.streams.current_output,
        };
        let action = if reads { "input" } else { "output" };
        let stream = self.open_stream(id);
        if (stream.mode == Mode::Read) != reads {
            let culprit = term.unwrap_or_else(|| self.stream_term(id));
            return Fault::Permission(action, "stream", culprit).raise();
        } else if binary == Some(!stream.binary) {
            let kind = if stream.binary { "binary_stream" } else { "text_stream" };
            return Fault::Permission(action, kind, self.stream_term(id)).raise();
        }
        Ok(id)
    }

    pub(super) fn open_stream(&mut self, id: StreamId) -> &mut Stream {
        self.host.streams.get(id).expect("the stream was found open")
    }

    /// A text stream to write to.
    pub fn output_stream(&mut self, term: Option<Cell>) -> Fallible<StreamId> {
        self.checked_stream(term, false, Some(false))
    }

    /// A text stream, ready for one reading operation.
    pub fn input_stream(&mut self, term: Option<Cell>) -> Fallible<StreamId> {
        let id = self.checked_stream(term, true, Some(false))?;
        self.host
            .streams
            .begin_reading(id)
            .map_err(|error| self.stream_fault("read", id, error))?;
        Ok(id)
    }

    /// Once nobody reads standard output, the program halts as if by the signal for that, because
    /// an error could be caught and the program would write on for ever.
    pub fn put_text(&mut self, id: StreamId, text: &str) -> Fallible<()> {
        self.work(text.len() / 64);
        let spare_bytes = self.spare_bytes();
        match self.host.streams.write(id, text, spare_bytes) {
            Ok(()) => {}
            Err(_) if id == StreamId::OUTPUT && self.host.streams.output_closed() => {
                self.stop(Stop::Halt(141))
            }
            Err(error) => return Err(self.stream_fault("write", id, error)),
        }
        Ok(())
    }

    /// Adds a line to the stream's buffered text, or tells that there is no more.
    pub fn read_more(&mut self, id: StreamId) -> Fallible<bool> {
        self.work(1);
        let spare_bytes = self.spare_bytes();
        self.host
            .streams
            .read_more(id, spare_bytes)
            .map_err(|error| self.stream_fault("read", id, error))
    }

    pub(super) fn stream_fault(
        &mut self,
        action: &str,
        id: StreamId,
        error: io::Error,
    ) -> Box<Fault> {
        let (action, stream) = (self.atom(action), self.stream_term(id));
        match error.kind() {
            ErrorKind::UnexpectedEof => {
                Fault::Permission("input", "past_end_of_stream", stream).into()
            }
            ErrorKind::OutOfMemory => Fault::Resource("memory").into(),
            _ => explained(Fault::Formal(self.structure("io_error", &[action, stream])), &error),
        }
    }
}

/// The fault with the system's reason for it.
pub(super) fn explained(fault: Fault, error: &io::Error) -> Box<Fault> {
    let reason = error.to_string();
    let reason = reason.split(" (os error").next().unwrap_or_default();
    Box::new(Fault::Explained(Box::new(fault), reason.into()))
}

/// The error for a file that could not be used.
pub(super) fn file_fault(
    action: &'static str,
    kind: &'static str,
    file: Cell,
    error: &io::Error,
) -> Box<Fault> {
    let fault = match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Fault::Existence(kind, file),
        _ => Fault::Permission(action, kind, file),
    };
    explained(fault, error)
}
