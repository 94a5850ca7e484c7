//! The primitives under `load/context.pl`: what a directive or a hook may ask about the load.

use crate::builtins::io::{position_term, read_more, stream_term};
use crate::host::{Format, Input, Newline, Stream};
use crate::machine::{Builtin, Machine, builtin};
use crate::term::{Cell, Fallible};

pub const BUILTINS: &[Builtin] = &[
    builtin("$load_stream(-Stream)", "", load_stream),
    builtin("$term_position(-Position)", "", |machine, arguments| {
        let load = machine.loader.current()?;
        let reading = &mut load.reading;
        let passed = reading.text.text.get(reading.place.bytes..load.span.start).unwrap_or("");
        reading.place.advance(passed);
        reading.place.bytes += passed.len();
        let place = reading.place;
        let position = position_term(machine, place);
        Ok(machine.unify(arguments[0], position))
    }),
    builtin("$is_reloading", "", |machine, _| {
        Ok(machine.loader.open.last().is_some_and(|load| load.is_reload))
    }),
    builtin("$dialect(-Dialect)", "", |machine, arguments| {
        let dialect = machine.loader.open.last().and_then(|load| load.dialect);
        Ok(dialect.is_some_and(|dialect| machine.unify(arguments[0], dialect.into())))
    }),
    builtin("expects_dialect(+Name)", EXPECTS_DIALECT, |machine, arguments| {
        let dialect = machine.expect_atom(arguments[0])?;
        if let Some(load) = machine.loader.open.last_mut() {
            load.dialect = Some(dialect);
        }
        Ok(true)
    }),
];

const EXPECTS_DIALECT: &str = "Says for which system the file was written. Only \
    prolog_load_context/2 heeds it: no other system is emulated.";

/// A stream on the text that is being loaded, which stands after the term last read. Loading goes
/// on after whatever the program reads from it.
fn load_stream(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let reading = machine.loader.current()?.reading.clone();
    let id = match reading.stream.filter(|&id| machine.host.streams.get(id).is_ok()) {
        Some(id) => id,
        None => {
            machine.room(reading.text.text.len() / 8)?;
            let mut stream = Stream::from(Input::memory(reading.text.text.clone()));
            let path = machine.loader.files.get(reading.file).and_then(|file| file.path.as_ref());
            stream.file_name = path.map(|path| path.to_string_lossy().into());
            stream.repositions = true;
            stream.set_format(Format { newline: Newline::Posix, ..stream.format() });
            machine.host.streams.add(stream)
        }
    };
    machine.loader.current()?.reading.stream = Some(id);
    let consumed = machine.host.streams.get(id).map_or(0, |stream| stream.position.bytes);
    let behind = reading.position.saturating_sub(consumed);
    while machine.host.streams.buffered(id).len() < behind && read_more(machine, id)? {}
    if machine.host.streams.buffered(id).is_char_boundary(behind) {
        machine.host.streams.consume(id, behind);
    }
    let stream = stream_term(machine, id);
    Ok(machine.unify(arguments[0], stream))
}

/// Skips the text that the program has read from the load's stream.
pub(super) fn follow_stream(machine: &mut Machine) -> Fallible<()> {
    let reading = &mut machine.loader.current()?.reading;
    if let Some(Ok(stream)) = reading.stream.map(|id| machine.host.streams.get(id))
        && reading.text.text.is_char_boundary(stream.position.bytes)
    {
        reading.position = reading.position.max(stream.position.bytes);
    }
    Ok(())
}
