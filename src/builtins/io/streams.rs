//! Opening, closing, selecting and describing streams.

use super::settings::{BUFFERINGS, END_ACTIONS, MODES, NEWLINES, Setting};
use super::settings::{bound_options, meaning, option_words, word};
use super::{
    checked_stream, expect_stream, file_fault, open_stream, position_term, stream_fault, stream_id,
    stream_term,
};
use crate::builtins::text::{Form, deliver, listed_text, text_of};
use crate::host::{
    Buffering, EndAction, Format, Input, Newline, OpenMode, Output, Position, Stream, StreamId,
};
use crate::machine::{Builtin, Machine, builtin};
use crate::term::{Cell, Fallible, Fault, Functor};
use std::io;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    builtin("open(+File, +Mode, -Stream)", "Opens File to `read`, `write` or `append`.", open),
    builtin("open(+File, +Mode, -Stream, +Options)", "Opens File with options: `alias`, `type`, `encoding`, `bom`, `newline`, `eof_action`, `buffer`, `reposition`, `lock`.", open),
    builtin("open_string(+Text, -Stream)", "Opens a stream that reads Text.", open_string),
    builtin("open_null_stream(-Stream)", "Opens a stream that drops what is written to it.", |machine, arguments| unify_new_stream(machine, arguments[0], Output::writer(io::sink(), Buffering::Full))),
    builtin("close(+Stream)", "Closes Stream.", close),
    builtin("close(+Stream, +Options)", "Closes Stream; with `force(true)`, errors are ignored.", close),
    builtin("is_stream(@Term)", "Term is an open stream or the alias of one.", |machine, arguments| Ok(expect_stream(machine, arguments[0]).is_ok())),
    builtin("current_input(?Stream)", "Stream is the current input.", |machine, arguments| current(machine, arguments[0], machine.host.streams.current_input)),
    builtin("current_output(?Stream)", "Stream is the current output.", |machine, arguments| current(machine, arguments[0], machine.host.streams.current_output)),
    builtin("set_input(+Stream)", "Makes Stream the current input.", set_input),
    builtin("set_output(+Stream)", "Makes Stream the current output.", set_output),
    builtin("flush_output", "Sends on what the current output has buffered.", flush_output),
    builtin("flush_output(+Stream)", "Sends on what Stream has buffered.", flush_output),
    builtin("set_stream(+Stream, +Property)", "Sets the `alias`, `type`, `encoding`, `newline`, `eof_action`, `buffer`, `file_name` or `line_position` of Stream.", set_stream),
    builtin("set_stream_position(+Stream, +Position)", "Moves Stream to a position that `stream_property/2` gave.", set_stream_position),
    builtin("$stream_properties(?Stream, ?Property, -Pairs)", "", stream_properties),
    builtin("$start_capture(+Sink, -Old, -New)", "", start_capture),
    builtin("$captured(+Stream, ?Sink)", "", captured),
    builtin("$end_capture(+Old, +New)", "", end_capture),
];

fn unify_new_stream(
    machine: &mut Machine,
    term: Cell,
    stream: impl Into<Stream>,
) -> Fallible<bool> {
    if !term.is_variable() {
        return Fault::Uninstantiation(term).raise();
    }
    machine.room(size_of::<Stream>())?;
    let id = machine.host.streams.add(stream);
    let stream = stream_term(machine, id);
    Ok(machine.unify(term, stream))
}

fn open(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let file = arguments[0];
    let mode = arguments[1];
    let iso = machine.flags.iso;
    if file.is_variable() {
        return Fault::Instantiation.raise();
    }
    let mode_name = machine.expect_atom(mode)?;
    let options = bound_options(machine, arguments.get(3))?;
    if !arguments[2].is_variable() {
        return Fault::Uninstantiation(arguments[2]).raise();
    } else if iso && file.as_atom().is_none() {
        return Fault::Domain("source_sink", file).raise();
    }
    let name = text_of(machine, file)?;
    let known = meaning(&MODES[..4 - usize::from(iso)], machine.atoms.text(mode_name));
    let mode = known.ok_or(Fault::Domain("io_mode", mode))?;
    let mut settings = Vec::from_iter(iso.then_some((Setting::End(EndAction::Error), Cell::NIL)));
    for option in options {
        settings.push((Setting::read(machine, option)?, option));
    }
    let has_encoding =
        |it: &(Setting, Cell)| matches!(it.0, Setting::Encoding(_) | Setting::Binary(true));
    if !settings.iter().any(has_encoding) {
        let encoding = machine.atom(machine.flags.encoding.name());
        let option = machine.structure("encoding", &[encoding]);
        settings.push((Setting::Encoding(machine.flags.encoding), option));
    }
    // All is checked before the file is opened, because opening may empty it.
    let existing = || machine.host.locate(&*name).and_then(|file| file.metadata());
    for (setting, option) in &settings {
        let is_refused = match setting {
            Setting::Alias(alias) => machine.host.streams.aliases.contains_key(alias),
            Setting::Reposition(true) => existing().is_ok_and(|data| !data.is_file()),
            _ => false,
        };
        if is_refused || setting.contradicts(mode, &settings) {
            return Fault::Permission("open", "source_sink", *option).raise();
        }
    }
    // A mark is written only at the start of a file.
    if mode == OpenMode::Append && existing().is_ok_and(|data| data.len() > 0) {
        settings.retain(|setting| !matches!(setting.0, Setting::Mark(_)));
    }
    machine.room(size_of::<Stream>())?;
    let lock = settings.iter().find_map(|setting| match setting.0 {
        Setting::Lock(lock) => Some(lock),
        _ => None,
    });
    let stream = machine.host.open(&name, mode, lock).map_err(|error| {
        let action = if error.kind() == io::ErrorKind::WouldBlock { "lock" } else { "open" };
        file_fault(action, "source_sink", file, &error)
    })?;
    let id = machine.host.streams.add(stream);
    // The mark is written in the stream's encoding, so it comes last.
    settings.sort_by_key(|setting| matches!(setting.0, Setting::Mark(_)));
    settings.into_iter().try_for_each(|setting| setting.0.apply(machine, id))?;
    let stream = stream_term(machine, id);
    Ok(machine.unify(arguments[2], stream))
}

fn open_string(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = listed_text(machine, arguments[0])?;
    machine.room(text.len() / 8)?;
    let mut stream = Stream::from(Input::memory(text.to_string()));
    stream.repositions = true;
    stream.set_format(Format { newline: Newline::Posix, ..stream.format() });
    unify_new_stream(machine, arguments[1], stream)
}

fn close(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    if arguments[0].is_variable() {
        return Fault::Instantiation.raise();
    }
    let mut force = false;
    for option in bound_options(machine, arguments.get(1))? {
        force = match option_words(machine, option)? {
            ("force", value @ ("true" | "false")) => value == "true",
            _ => return Fault::Domain("close_option", option).raise(),
        };
    }
    let id = match expect_stream(machine, arguments[0]) {
        Err(fault) if force && matches!(*fault, Fault::Existence(..)) => return Ok(true),
        found => found?,
    };
    match machine.host.streams.close(id) {
        Err(error) if !force => Err(stream_fault(machine, "write", id, error)),
        _ => Ok(true),
    }
}

fn current(machine: &mut Machine, term: Cell, id: StreamId) -> Fallible<bool> {
    if term.is_variable() {
        let stream = stream_term(machine, id);
        return Ok(machine.unify(term, stream));
    }
    match expect_stream(machine, term) {
        Ok(found) if !machine.flags.iso || term.is_compound() => Ok(found == id),
        _ => Fault::Domain("stream", term).raise(),
    }
}

fn set_input(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    machine.host.streams.current_input = checked_stream(machine, Some(arguments[0]), true, None)?;
    Ok(true)
}

fn set_output(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    machine.host.streams.current_output = checked_stream(machine, Some(arguments[0]), false, None)?;
    Ok(true)
}

fn flush_output(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let id = checked_stream(machine, arguments.first().copied(), false, None)?;
    machine.host.streams.flush(id).map_err(|error| stream_fault(machine, "write", id, error))?;
    Ok(true)
}

fn set_stream(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let id = expect_stream(machine, arguments[0])?;
    if arguments[1].is_variable() {
        return Fault::Instantiation.raise();
    }
    let setting = Setting::read(machine, arguments[1])?;
    if matches!(setting, Setting::Reposition(true)) && !open_stream(machine, id).repositions {
        return Fault::Permission("reposition", "stream", arguments[0]).raise();
    }
    if matches!(setting, Setting::Lock(_)) {
        return Fault::Domain("stream_property", arguments[1]).raise();
    }
    // A byte order mark comes first or not at all.
    if matches!(setting, Setting::Mark(_)) && open_stream(machine, id).position.bytes > 0 {
        return Fault::Permission("encoding", "stream", arguments[0]).raise();
    }
    if let Setting::Alias(alias) = &setting
        && let "user_input" | "user_output" | "user_error" = alias.as_str()
    {
        checked_stream(machine, Some(arguments[0]), alias == "user_input", None)?;
    }
    setting.apply(machine, id).map(|()| true)
}

fn set_stream_position(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    if arguments.iter().any(|argument| argument.is_variable()) {
        return Fault::Instantiation.raise();
    }
    let count = |cell: Cell| machine.heap.resolve(cell).as_small()?.try_into().ok();
    let position = match machine.name_of(arguments[1]) {
        Some(("$stream_position", &[characters, line, column, bytes])) => {
            [characters, line, column, bytes].map(count)
        }
        _ => [None; 4],
    };
    let [Some(characters), Some(line @ 1..), Some(column), Some(bytes)] = position else {
        return Fault::Domain("stream_position", arguments[1]).raise();
    };
    let id = expect_stream(machine, arguments[0])?;
    if !open_stream(machine, id).repositions {
        return Fault::Permission("reposition", "stream", arguments[0]).raise();
    }
    let moved =
        machine.host.streams.reposition(id, Position { characters, line: line - 1, column, bytes });
    moved.map(|()| true).map_err(|error| stream_fault(machine, "reposition", id, error))
}

const PROPERTIES: &[&str] = &[
    "file_name",
    "mode",
    "input",
    "output",
    "alias",
    "position",
    "end_of_stream",
    "eof_action",
    "reposition",
    "type",
    "encoding",
    "buffer",
    "newline",
    "tty",
];

/// The values of one property of one stream.
fn property_values(machine: &mut Machine, id: StreamId, name: &str) -> Vec<Cell> {
    let streams = &mut machine.host.streams;
    let Ok(stream) = streams.get(id) else { return Vec::new() };
    let value = match name {
        "file_name" => stream.file_name.as_deref(),
        "mode" => Some(word(&MODES, stream.mode)),
        "input" | "output" => {
            ((stream.mode == OpenMode::Read) == (name == "input")).then_some(name)
        }
        "alias" => {
            let aliases = streams.aliases.iter().filter(|alias| *alias.1 == id);
            return aliases.map(|alias| machine.atoms.intern(alias.0).into()).collect();
        }
        "position" => {
            let position = stream.position;
            return vec![position_term(machine, position)];
        }
        "end_of_stream" => match stream.input() {
            Ok(input) if input.past_end => Some("past"),
            Ok(input) if input.may_block() => Some("not"),
            Ok(_) => Some(if let Ok(None) = streams.peek(id) { "at" } else { "not" }),
            Err(_) => None,
        },
        "eof_action" => Some(word(
            &END_ACTIONS,
            stream.input().map_or(EndAction::Reset, |input| input.end_action),
        )),
        "reposition" => Some(if stream.repositions { "true" } else { "false" }),
        "type" => Some(if stream.binary { "binary" } else { "text" }),
        "encoding" => Some(stream.format().encoding.name()),
        "newline" => Some(word(&NEWLINES, stream.format().newline)),
        "buffer" => stream.output().ok().map(|output| word(&BUFFERINGS, output.buffering)),
        _ => stream.is_terminal().then_some("true"),
    };
    Vec::from_iter(value.map(|value| machine.atoms.intern(value).into()))
}

fn stream_properties(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let stream = arguments[0];
    let property = arguments[1];
    let ids = match expect_stream(machine, stream) {
        _ if stream.is_variable() => machine.host.streams.ids().collect(),
        Ok(id) if !machine.flags.iso || stream.is_compound() => vec![id],
        _ => return Fault::Domain("stream", stream).raise(),
    };
    let arity = |name: &str| usize::from(!name.ends_with("put"));
    let asked = machine.name_of(property).map(|(name, values)| (name, values.len()));
    let names = PROPERTIES
        .iter()
        .filter(|name| property.is_variable() || asked == Some((name, arity(name))));
    let names: Vec<&str> = names.copied().collect();
    if names.is_empty() {
        return Fault::Domain("stream_property", property).raise();
    }
    machine.room(ids.len() * names.len() * 8)?;
    let mut pairs = Vec::new();
    for id in ids {
        let term = if stream.is_variable() { stream_term(machine, id) } else { stream };
        for name in &names {
            for value in property_values(machine, id, name) {
                let found =
                    if arity(name) == 0 { value } else { machine.structure(name, &[value]) };
                pairs.push(machine.heap.compound(Functor::PAIR.name(), &[term, found]));
            }
        }
    }
    let pairs = machine.heap.list(pairs);
    Ok(machine.unify(arguments[2], pairs))
}

/// Makes a stream in memory the current output. If the sink is a stream, that is used, and New is `[]`.
fn start_capture(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let old = stream_term(machine, machine.host.streams.current_output);
    let mut new = Cell::NIL;
    if Form::of_sink(machine, arguments[0]).is_some() {
        machine.room(size_of::<Stream>())?;
        let id = machine.host.streams.add(Output::memory());
        machine.host.streams.current_output = id;
        new = stream_term(machine, id);
    } else {
        expect_stream(machine, arguments[0])
            .map_err(|_| Fault::expected("output", arguments[0]))?;
        set_output(machine, arguments)?;
    }
    Ok(machine.unify(arguments[1], old) && machine.unify(arguments[2], new))
}

/// The goal may have closed either stream.
fn end_capture(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    if expect_stream(machine, arguments[0]).is_ok() {
        set_output(machine, arguments)?;
    }
    if let Some(new) = stream_id(machine, arguments[1]) {
        _ = machine.host.streams.close(new);
    }
    Ok(true)
}

fn captured(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let id = expect_stream(machine, arguments[0])?;
    let text = machine.host.streams.take_text(id);
    deliver(machine, arguments[1], &text)
}
