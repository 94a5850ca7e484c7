//! Reading and writing characters, codes, bytes and lines.
//!
//! Where a predicate has a form with a stream, the stream is its first argument.

use super::{checked_stream, input_stream, output_stream, put_text, read_more, stream_fault};
use crate::builtins::text::joining::Characters;
use crate::builtins::text::{
    Form, character_of, character_of_code, check_text, text_of, unify_text, with_buffer,
};
use crate::host::StreamId;
use crate::machine::{Builtin, Machine, builtin};
use crate::term::{Atom, Cell, Fallible, Fault, Indexed, Number, View};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    builtin("get_char(?Char)", "Reads a character, or `end_of_file`.", get::<CHAR, true>),
    builtin("get_char(+Stream, ?Char)", "Reads a character from Stream, or `end_of_file`.", get::<CHAR, true>),
    builtin("get_code(?Code)", "Reads a character's code, or -1 at the end.", get::<CODE, true>),
    builtin("get_code(+Stream, ?Code)", "Reads a character's code from Stream, or -1 at the end.", get::<CODE, true>),
    builtin("get_byte(?Byte)", "Reads a byte, or -1 at the end.", get::<BYTE, true>),
    builtin("get_byte(+Stream, ?Byte)", "Reads a byte from a binary Stream, or -1 at the end.", get::<BYTE, true>),
    builtin("peek_char(?Char)", "Char is what `get_char/1` would read.", get::<CHAR, false>),
    builtin("peek_char(+Stream, ?Char)", "Char is what `get_char/2` would read.", get::<CHAR, false>),
    builtin("peek_code(?Code)", "Code is what `get_code/1` would read.", get::<CODE, false>),
    builtin("peek_code(+Stream, ?Code)", "Code is what `get_code/2` would read.", get::<CODE, false>),
    builtin("peek_byte(?Byte)", "Byte is what `get_byte/1` would read.", get::<BYTE, false>),
    builtin("peek_byte(+Stream, ?Byte)", "Byte is what `get_byte/2` would read.", get::<BYTE, false>),
    builtin("put_char(+Char)", "Writes a character.", put::<CHAR>),
    builtin("put_char(+Stream, +Char)", "Writes a character to Stream.", put::<CHAR>),
    builtin("put_code(+Code)", "Writes the character with this code.", put::<CODE>),
    builtin("put_code(+Stream, +Code)", "Writes the character with this code to Stream.", put::<CODE>),
    builtin("put_byte(+Byte)", "Writes a byte.", put::<BYTE>),
    builtin("put_byte(+Stream, +Byte)", "Writes a byte to a binary Stream.", put::<BYTE>),
    builtin("nl", "Starts a new line.", nl),
    builtin("nl(+Stream)", "Starts a new line on Stream.", nl),
    builtin("tab(+Count)", "Writes Count spaces; Count may be an expression.", tab),
    builtin("tab(+Stream, +Count)", "Writes Count spaces to Stream.", tab),
    builtin("at_end_of_stream", "The current input has no more to read.", at_end_of_stream),
    builtin("at_end_of_stream(+Stream)", "Stream has no more to read.", at_end_of_stream),
    builtin("$pending(+Stream, -Count)", "", pending),
    builtin("$copy_some(+From, +To, +Most, -Count)", "", copy_some),
    builtin("get_single_char(-Code)", "Reads one key press without waiting for Enter.", get_single_char),
    builtin("read_line_to_string(+Stream, -String)", "Reads a line without its line end, or `end_of_file`.", |machine, arguments| read_line(machine, arguments, Form::String)),
    builtin("read_line_to_codes(+Stream, -Codes)", "Reads a line's codes without the line end, or `end_of_file`.", |machine, arguments| read_line(machine, arguments, Form::Codes)),
    builtin("read_string(+Stream, ?Length, -String)", "Reads Length characters, or all that are left.", read_counted),
    builtin("read_string(+Stream, +Separators, +Padding, -End, -String)", "Reads up to a separator, whose code is End, and strips Padding.", read_separated),
    builtin("prompt(-Old, +New)", "Sets the prompt that reading from the terminal shows.", prompt),
    builtin("prompt1(+Prompt)", "Sets the prompt for the next line read from the terminal.", prompt1),
];

const CHAR: u8 = 0;
const CODE: u8 = 1;
const BYTE: u8 = 2;

/// The stream, if one is given, and the last argument.
fn split(arguments: &[Cell]) -> (Option<Cell>, Cell) {
    ((arguments.len() == 2).then_some(arguments[0]), arguments[arguments.len() - 1])
}

fn get<const UNIT: u8, const CONSUMES: bool>(
    machine: &mut Machine,
    arguments: &[Cell],
) -> Fallible<bool> {
    let (stream, item) = split(arguments);
    if stream.is_some_and(Cell::is_variable) {
        return Fault::Instantiation.raise();
    }
    match (UNIT, machine.heap.view(item)) {
        (_, View::Variable(_)) | (CHAR, View::Atom(Atom::END_OF_FILE)) => {}
        (CHAR, View::Atom(atom)) if machine.atoms.characters(atom) == 1 => {}
        (CHAR, _) => return Fault::Type("in_character", item).raise(),
        (BYTE, View::Integer(-1..=255)) => {}
        (BYTE, _) => return Fault::Type("in_byte", item).raise(),
        _ => {
            let code = machine.expect_integer(item)?;
            if code != -1 && character_of_code(code).is_none() {
                return Fault::Representation("in_character_code").raise();
            }
        }
    }
    let id = checked_stream(machine, stream, true, Some(UNIT == BYTE))?;
    let streams = &mut machine.host.streams;
    let next = if CONSUMES { streams.next(id) } else { streams.peek(id) };
    let next = match next.map_err(|error| stream_fault(machine, "read", id, error))? {
        Some(character) if UNIT == CHAR => machine.atoms.character(character).into(),
        None if UNIT == CHAR => Atom::END_OF_FILE.into(),
        next => code_or_end(next),
    };
    Ok(machine.unify(item, next))
}

fn code_or_end(character: Option<char>) -> Cell {
    Cell::small(character.map_or(-1, |character| character as i64))
}

fn put<const UNIT: u8>(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (stream, item) = split(arguments);
    let id = checked_stream(machine, stream, false, Some(UNIT == BYTE));
    let character = match (UNIT, character_of(machine, item)) {
        _ if item.is_variable() || stream.is_some_and(Cell::is_variable) => {
            return id.and(Fault::Instantiation.raise());
        }
        (BYTE, _) => {
            let byte = item.as_small().and_then(|byte| u8::try_from(byte).ok());
            byte.ok_or(Fault::Type("byte", item))?.into()
        }
        (_, Some(character))
            if !machine.flags.iso || (UNIT == CHAR) == item.as_atom().is_some() =>
        {
            character
        }
        (CHAR, _) => return Fault::Type("character", item).raise(),
        _ => {
            return machine
                .expect_integer(item)
                .and(Fault::Representation("character_code").raise());
        }
    };
    put_text(machine, id?, character.encode_utf8(&mut [0; 4])).map(|()| true)
}

fn nl(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let id = output_stream(machine, arguments.first().copied())?;
    put_text(machine, id, "\n").map(|()| true)
}

fn tab(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (stream, count) = split(arguments);
    let id = output_stream(machine, stream)?;
    let count = match machine.evaluate(count)? {
        Number::Float(count) => return Fault::Type("integer", machine.heap.float(count)).raise(),
        count => count.to_float() as usize,
    };
    machine.room(count / 4)?;
    put_text(machine, id, &" ".repeat(count)).map(|()| true)
}

fn at_end_of_stream(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let id = match checked_stream(machine, arguments.first().copied(), true, None) {
        Err(fault) if machine.flags.iso && matches!(*fault, Fault::Permission(..)) => {
            return Ok(false);
        }
        found => found?,
    };
    Ok(machine.host.streams.buffered(id).is_empty() && !read_more(machine, id)?)
}

/// Consumes text into an empty buffer, up to and including a character that is given apart. `stop`
/// is shown each piece in turn, and says at which byte that character lies. Text that has invalid
/// bytes is consumed all the same, so that a program which catches the error can read on.
pub fn read_until(
    machine: &mut Machine,
    id: StreamId,
    text: &mut String,
    mut stop: impl FnMut(&str) -> Option<usize>,
) -> Fallible<Option<char>> {
    let mut seen = 0;
    let mut checked = Ok(());
    let mut consume = |machine: &mut Machine, length| {
        if checked.is_ok() {
            checked = machine.host.streams.check(id, length);
        }
        machine.host.streams.consume(id, length);
    };
    let stop = loop {
        let fresh = &machine.host.streams.buffered(id)[seen..];
        let length = stop(fresh).unwrap_or(fresh.len());
        let stop = fresh[length..].chars().next();
        check_text(machine, text.len() + length)?;
        text.push_str(&fresh[..length]);
        seen += length + stop.map_or(0, char::len_utf8);
        // Only standard input can make the read start again, and so must keep its text.
        if id != StreamId::INPUT {
            consume(machine, std::mem::take(&mut seen));
        }
        if stop.is_some() || !read_more(machine, id)? {
            break stop;
        }
    };
    if seen > 0 {
        consume(machine, seen);
    }
    checked.map_err(|error| stream_fault(machine, "read", id, error))?;
    if stop.is_none() && text.is_empty() {
        machine.host.streams.consume_end(id);
    }
    Ok(stop)
}

fn line_end(text: &str) -> Option<usize> {
    memchr::memchr(b'\n', text.as_bytes())
}

/// Reads this many characters into an empty buffer, or all that are left.
fn read_characters(
    machine: &mut Machine,
    id: StreamId,
    text: &mut String,
    count: usize,
) -> Fallible<()> {
    let Some(mut before_last) = count.checked_sub(1) else { return Ok(()) };
    let last = read_until(machine, id, text, |piece| {
        // No more of the piece than this can be wanted, and so has to be counted.
        let most = piece.ceil_char_boundary(before_last.saturating_add(1).saturating_mul(4));
        let piece = Indexed::new(&piece[..most]);
        let stop = (before_last < piece.characters).then(|| piece.offset(before_last));
        before_last = before_last.saturating_sub(piece.characters);
        stop
    })?;
    text.extend(last);
    Ok(())
}

/// Copies what can be read without waiting twice, which is nothing only at the end.
fn copy_some(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let from = checked_stream(machine, Some(arguments[0]), true, None)?;
    let to = checked_stream(machine, Some(arguments[1]), false, None)?;
    let most = machine.expect_count(arguments[2])?.min(1 << 16);
    if most > 0 && machine.host.streams.buffered(from).is_empty() {
        read_more(machine, from)?;
    }
    let text: String = machine.host.streams.buffered(from).chars().take(most).collect();
    let checked = machine.host.streams.check(from, text.len());
    machine.host.streams.consume(from, text.len());
    checked.map_err(|error| stream_fault(machine, "read", from, error))?;
    put_text(machine, to, &text)?;
    Ok(machine.unify(arguments[3], Cell::count(text.chars().count())))
}

fn get_single_char(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let flushed = machine.host.streams.flush(StreamId::OUTPUT);
    flushed.map_err(|error| stream_fault(machine, "write", StreamId::OUTPUT, error))?;
    let key = match &mut machine.host.key_reader {
        Some(read_key) => {
            read_key().map_err(|error| stream_fault(machine, "read", StreamId::INPUT, error))?
        }
        None => {
            let alias = machine.atom("user_input");
            let id = input_stream(machine, Some(alias))?;
            let mut line = String::new();
            let end = read_until(machine, id, &mut line, line_end)?;
            line.trim_start().chars().next().or(end)
        }
    };
    Ok(machine.unify(arguments[0], code_or_end(key)))
}

fn read_line(machine: &mut Machine, arguments: &[Cell], form: Form) -> Fallible<bool> {
    let id = input_stream(machine, Some(arguments[0]))?;
    with_buffer(machine, |machine, line| match read_until(machine, id, line, line_end)? {
        None if line.is_empty() => Ok(machine.unify(arguments[1], Atom::END_OF_FILE.into())),
        _ => unify_text(machine, arguments[1], form, line.trim_end_matches('\r')),
    })
}

fn read_counted(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let id = checked_stream(machine, Some(arguments[0]), true, None)?;
    machine
        .host
        .streams
        .begin_reading(id)
        .map_err(|error| stream_fault(machine, "read", id, error))?;
    let wanted = machine.optional_count(arguments[1])?;
    with_buffer(machine, |machine, text| {
        read_characters(machine, id, text, wanted.unwrap_or(usize::MAX))?;
        Ok((wanted.is_some() || machine.unify(arguments[1], Cell::count(text.chars().count())))
            && unify_text(machine, arguments[2], Form::String, text)?)
    })
}

fn read_separated(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let id = input_stream(machine, Some(arguments[0]))?;
    let separators = Characters::of(machine, arguments[1])?;
    let padding = Characters::of(machine, arguments[2])?;
    let mut leading = true;
    let mut stops = |character| {
        leading &= padding.has(character);
        !leading && separators.has(character)
    };
    with_buffer(machine, |machine, text| {
        let end = read_until(machine, id, text, |piece| piece.find(&mut stops))?;
        let text = text.trim_matches(|character| padding.has(character));
        Ok(machine.unify(arguments[3], code_or_end(end))
            && unify_text(machine, arguments[4], Form::String, text)?)
    })
}

fn prompt(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let old = machine.atoms.intern(&machine.host.streams.prompt);
    if !machine.unify(arguments[0], old.into()) {
        return Ok(false);
    }
    machine.host.streams.prompt = text_of(machine, arguments[1])?.to_string();
    Ok(true)
}

fn prompt1(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    machine.host.streams.next_prompt = Some(text_of(machine, arguments[0])?.to_string());
    Ok(true)
}

/// How many characters the stream has at hand, up to a block. It has none only at its end.
fn pending(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let stream = input_stream(machine, Some(arguments[0]))?;
    while machine.host.streams.buffered(stream).is_empty() && read_more(machine, stream)? {}
    let count = machine.host.streams.buffered(stream).chars().take(4096).count();
    Ok(machine.unify(arguments[1], Cell::count(count)))
}
