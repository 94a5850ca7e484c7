//! The primitives under `library/std/csv.pl`: text to records of strings, and back.

use super::io::characters::read_until;
use super::io::{input_stream, open_stream};
use super::text::{Form, check_text, text_of, unify_text};
use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Fault};
use csv::{ReaderBuilder, StringRecord, Terminator, WriterBuilder};

pub const BUILTINS: &[Builtin] = &[
    builtin("$csv_read(+Text, +Separator, +IgnoresQuotes, +Header, -Records)", "", read),
    builtin("$csv_line(+Stream, -Line)", "", read_line),
    builtin("$csv_write(+Records, +Separator, -Text)", "", write),
];

/// A last line that is added to the text. A quote that is never closed swallows it.
const END: &str = "\0";

fn separator(machine: &Machine, term: Cell) -> Fallible<u8> {
    let byte = u8::try_from(machine.expect_integer(term)?).ok();
    let is_usable = |byte: &u8| byte.is_ascii() && !b"\0\"\r\n".contains(byte);
    Ok(byte.filter(is_usable).ok_or(Fault::Domain("csv_separator", term))?)
}

fn fault(error: impl ToString) -> Box<Fault> {
    Fault::Explained(Fault::Representation("csv").into(), error.to_string()).into()
}

/// How many lines end in these bytes, with LF, CR LF or CR alone.
fn line_ends(bytes: &[u8]) -> usize {
    let is_end = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\r', b'\n', bytes).filter(is_end).count()
}

/// The text after its first lines that are blank or start with the prefix.
fn after_header<'text>(mut text: &'text str, prefix: &str) -> &'text str {
    loop {
        text = text.trim_start_matches(['\r', '\n']);
        if text.is_empty() || !text.starts_with(prefix) {
            return text;
        }
        text = text.trim_start_matches(|character| character != '\r' && character != '\n');
    }
}

/// Records has `Line-Fields` for each record, with lines counted from 0, or is `unclosed(Line)` if
/// a quoted field is never closed. Header is a list of no or one prefix of lines to skip.
fn read(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let given = text_of(machine, arguments[0])?;
    let mut start = 0;
    if let Some(&prefix) = machine.heap.elements(arguments[3])?.first() {
        start = given.len() - after_header(&given, &text_of(machine, prefix)?).len();
    }
    let text = format!("{given}\n{END}");
    let mut reader = ReaderBuilder::new()
        .delimiter(separator(machine, arguments[1])?)
        .quoting(arguments[2] != Cell::TRUE)
        .has_headers(false)
        .flexible(true)
        .from_reader(&text.as_bytes()[start..]);
    let mut record = StringRecord::new();
    let mut records = Vec::new();
    let mut is_end = false;
    let mut line = 0;
    let mut counted = 0;
    while reader.read_record(&mut record).map_err(fault)? {
        machine.room(6 * record.len() + record.as_slice().len() / 8 + 5)?;
        // The crate's position is before any blank lines, and its count of lines misses a lone CR.
        let before = start + record.position().map_or(0, |position| position.byte() as usize);
        let first = text.len() - text[before..].trim_start_matches(['\r', '\n']).len();
        line += line_ends(&text.as_bytes()[counted..first]);
        counted = first;
        let fields: Vec<Cell> = record.iter().map(|field| machine.heap.string(field)).collect();
        let fields = machine.heap.list(fields);
        records.push(machine.heap.compound(Atom::MINUS, &[Cell::count(line), fields]));
        is_end = record.iter().eq([END]);
    }
    machine.work(text.len());
    if !is_end {
        let unclosed = machine.structure("unclosed", &[Cell::count(line)]);
        return Ok(machine.unify(arguments[4], unclosed));
    }
    records.pop();
    machine.unify_list(arguments[4], records)
}

/// The next line with its end, which may be a lone CR. It is empty at the end of the stream.
fn read_line(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let id = input_stream(machine, Some(arguments[0]))?;
    let mut line = String::new();
    let find_end = |text: &str| memchr::memchr2(b'\r', b'\n', text.as_bytes());
    let end = read_until(machine, id, &mut line, find_end)?;
    line.extend(end);
    if end == Some('\r') {
        // A stream never ends a piece of buffered text between CR and LF.
        if machine.host.streams.buffered(id).starts_with('\n') {
            machine.host.streams.consume(id, 1);
            line.push('\n');
        } else {
            open_stream(machine, id).position.line += 1;
        }
    }
    unify_text(machine, arguments[1], Form::String, &line)
}

fn write(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let mut writer = WriterBuilder::new()
        .delimiter(separator(machine, arguments[1])?)
        .terminator(Terminator::CRLF)
        .flexible(true)
        .from_writer(Vec::new());
    for record in machine.heap.elements(arguments[0])? {
        for field in machine.heap.elements(record)? {
            writer.write_field(text_of(machine, field)?.as_bytes()).map_err(fault)?;
            check_text(machine, writer.get_ref().len())?;
        }
        writer.write_record(None::<&[u8]>).map_err(fault)?;
    }
    let text = String::from_utf8(writer.into_inner().map_err(fault)?).map_err(fault)?;
    unify_text(machine, arguments[2], Form::String, &text)
}
