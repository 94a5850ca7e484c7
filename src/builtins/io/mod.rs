//! The checks and the errors that all input and output share.
//!
//! A stream's term is `'$stream'(Number)`. Where a helper takes an `Option<Cell>`, `None` stands
//! for the current stream.

pub mod characters;
pub mod format;
pub mod options;
pub mod reading;
mod settings;
pub mod streams;
pub mod writing;

use crate::host::{Encoding, OpenMode, Position, Stream, StreamId};
use crate::machine::{Machine, Stop};
use crate::term::{Atom, Cell, Fallible, Fault};
use std::io::{self, ErrorKind};

pub fn stream_term(machine: &mut Machine, id: StreamId) -> Cell {
    machine.heap.compound(Atom::STREAM, &[Cell::count(id.0)])
}

pub fn position_term(machine: &mut Machine, position: Position) -> Cell {
    let Position { characters, line, column, bytes } = position;
    machine.structure("$stream_position", &[characters, line + 1, column, bytes].map(Cell::count))
}

/// The identifier in a stream's term, whether or not the stream is still open.
#[inline]
pub fn stream_id(machine: &Machine, term: Cell) -> Option<StreamId> {
    let [number] = machine.heap.unpack(term, Atom::STREAM)?;
    Some(StreamId(number.as_small()?.try_into().ok()?))
}

/// The open stream that a resolved stream term or alias names.
#[inline]
pub fn expect_stream(machine: &mut Machine, term: Cell) -> Fallible<StreamId> {
    let id = match (term.as_atom(), stream_id(machine, term)) {
        (Some(alias), _) => aliased(machine, machine.atoms.text(alias)),
        (_, Some(id)) => machine.host.streams.get(id).ok().map(|_| id),
        _ if term.is_variable() => return Fault::Instantiation.raise(),
        _ => return Fault::Domain("stream_or_alias", term).raise(),
    };
    id.ok_or_else(|| Fault::Existence("stream", term).into())
}

fn aliased(machine: &Machine, alias: &str) -> Option<StreamId> {
    let streams = &machine.host.streams;
    streams.aliases.get(alias).copied().or(match alias {
        "current_input" if !machine.flags.iso => Some(streams.current_input),
        "current_output" if !machine.flags.iso => Some(streams.current_output),
        _ => None,
    })
}

/// Whether this is `user`, the old name of both standard input and standard output.
pub fn is_user(machine: &Machine, term: Cell) -> bool {
    machine.heap.resolve(term) == Atom::USER.into()
        && !machine.flags.iso
        && !machine.host.streams.aliases.contains_key("user")
}

/// An open stream that goes the right way and, if `binary` is given, has that type.
pub fn checked_stream(
    machine: &mut Machine,
    term: Option<Cell>,
    reads: bool,
    binary: Option<bool>,
) -> Fallible<StreamId> {
    let id = match term {
        Some(term) if is_user(machine, term) && reads => StreamId::INPUT,
        Some(term) if is_user(machine, term) => StreamId::OUTPUT,
        Some(term) => expect_stream(machine, machine.heap.resolve(term))?,
        None if reads => machine.host.streams.current_input,
        None => machine.host.streams.current_output,
    };
    let action = if reads { "input" } else { "output" };
    let iso = machine.flags.iso;
    let stream = open_stream(machine, id);
    // Outside ISO, text whose characters are its bytes may be taken as either.
    let binary =
        binary.filter(|&binary| iso || !binary || stream.format().encoding != Encoding::Octet);
    if (stream.mode == OpenMode::Read) != reads {
        let culprit = term.unwrap_or_else(|| stream_term(machine, id));
        return Fault::Permission(action, "stream", culprit).raise();
    } else if binary == Some(!stream.binary) {
        let kind = if stream.binary { "binary_stream" } else { "text_stream" };
        return Fault::Permission(action, kind, stream_term(machine, id)).raise();
    }
    Ok(id)
}

pub fn open_stream(machine: &mut Machine, id: StreamId) -> &mut Stream {
    machine.host.streams.get(id).expect("the stream was found open")
}

/// A text stream to write to.
pub fn output_stream(machine: &mut Machine, term: Option<Cell>) -> Fallible<StreamId> {
    checked_stream(machine, term, false, Some(false))
}

/// A text stream, ready for one reading operation.
pub fn input_stream(machine: &mut Machine, term: Option<Cell>) -> Fallible<StreamId> {
    let id = checked_stream(machine, term, true, Some(false))?;
    machine
        .host
        .streams
        .begin_reading(id)
        .map_err(|error| stream_fault(machine, "read", id, error))?;
    Ok(id)
}

/// Once nobody reads standard output, the program halts as if by the signal for that, because
/// an error could be caught and the program would write on for ever.
pub fn put_text(machine: &mut Machine, id: StreamId, text: &str) -> Fallible<()> {
    machine.work(text.len() / 64);
    let spare_bytes = machine.spare_bytes();
    match machine.host.streams.write(id, text, spare_bytes) {
        Ok(()) => {}
        Err(_) if id == StreamId::OUTPUT && machine.host.streams.output_closed() => {
            machine.stop(Stop::Halt(141))
        }
        Err(error) => return Err(stream_fault(machine, "write", id, error)),
    }
    Ok(())
}

/// Adds a line to the stream's buffered text, or tells that there is no more.
pub fn read_more(machine: &mut Machine, id: StreamId) -> Fallible<bool> {
    machine.work(1);
    let spare_bytes = machine.spare_bytes();
    machine
        .host
        .streams
        .read_more(id, spare_bytes)
        .map_err(|error| stream_fault(machine, "read", id, error))
}

/// The error for a stream that failed. If standard input merely has no text yet, the machine stops
/// and later starts the built-in again, so one that reads must consume nothing until it has enough.
pub fn stream_fault(
    machine: &mut Machine,
    action: &str,
    id: StreamId,
    error: io::Error,
) -> Box<Fault> {
    let reads_standard_input = action == "read" && id == StreamId::INPUT;
    let action = machine.atom(action);
    let stream = stream_term(machine, id);
    match error.kind() {
        ErrorKind::UnexpectedEof => Fault::Permission("input", "past_end_of_stream", stream).into(),
        ErrorKind::OutOfMemory => Fault::Resource("memory").into(),
        ErrorKind::WouldBlock if reads_standard_input => {
            machine.host.streams.starved = true;
            Fault::Interrupted(0).into()
        }
        _ => explained(Fault::Formal(machine.structure("io_error", &[action, stream])), &error),
    }
}

/// The fault with the system's reason for it.
pub fn explained(fault: Fault, error: &io::Error) -> Box<Fault> {
    let reason = error.to_string();
    let reason = reason.split(" (os error").next().unwrap_or_default();
    Box::new(Fault::Explained(Box::new(fault), reason.into()))
}

/// The error for an option that we cannot honour.
pub fn lacking_option(kind: &'static str, option: Cell) -> Box<Fault> {
    let reason = "Fourport does not have this option, or not with this value";
    Box::new(Fault::Explained(Box::new(Fault::Domain(kind, option)), reason.into()))
}

/// The error for a file that could not be used.
pub fn file_fault(
    action: &'static str,
    kind: &'static str,
    file: Cell,
    error: &io::Error,
) -> Box<Fault> {
    let fault = match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Fault::Existence(kind, file),
        // Windows forbids characters such as `?` and tab, so no file has such a name.
        ErrorKind::InvalidFilename if cfg!(windows) => Fault::Existence(kind, file),
        _ => Fault::Permission(action, kind, file),
    };
    explained(fault, error)
}
