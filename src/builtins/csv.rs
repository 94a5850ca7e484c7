//! The primitives under `library/std/csv.pl`: text to records of strings, and back.

use super::text::{Form, check_text, text_of, unify_text};
use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::term::{Cell, Fallible, Fault};
use csv::{ReaderBuilder, StringRecord, Terminator, WriterBuilder};

pub const BUILTINS: &[Builtin] = &[
    builtin("$csv_read(+Text, +Separator, +IgnoresQuotes, -Records)", "", read),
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

/// Fails if a quoted field is never closed.
fn read(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = format!("{}\n{END}", text_of(machine, arguments[0])?);
    let mut reader = ReaderBuilder::new()
        .delimiter(separator(machine, arguments[1])?)
        .quoting(arguments[2] != Cell::TRUE)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut record, mut records, mut is_end) = (StringRecord::new(), Vec::new(), false);
    while reader.read_record(&mut record).map_err(fault)? {
        machine.room(6 * record.len() + record.as_slice().len() / 8 + 2)?;
        let fields: Vec<Cell> = record.iter().map(|field| machine.heap.string(field)).collect();
        records.push(machine.heap.list(fields));
        is_end = record.iter().eq([END]);
    }
    machine.work(text.len());
    records.pop();
    Ok(is_end && machine.unify_list(arguments[3], records)?)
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
