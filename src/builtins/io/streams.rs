//! Opening, closing, selecting and describing streams.

use super::{
    checked_stream, expect_stream, file_fault, open_stream, position_term, put_text, stream_fault,
    stream_term,
};
use crate::builtins::text::{Form, deliver, listed_text, text_of};
use crate::host::{
    Buffering, Encoding, EndAction, Input, OpenMode, Output, Position, Stream, StreamId,
};
use crate::machine::{Builtin, Machine, builtin};
use crate::term::{Cell, Fallible, Fault, Functor, ListEnd};
use std::io;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    builtin("open(+File, +Mode, -Stream)", "Opens File to `read`, `write` or `append`.", open),
    builtin("open(+File, +Mode, -Stream, +Options)", "Opens File with options: `alias`, `type`, `encoding`, `eof_action`, `reposition`.", open),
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
    builtin("set_stream(+Stream, +Property)", "Sets the `alias`, `type`, `encoding`, `eof_action` or `buffer` of Stream.", set_stream),
    builtin("set_stream_position(+Stream, +Position)", "Moves Stream to a position that `stream_property/2` gave.", set_stream_position),
    builtin("$stream_properties(?Stream, ?Property, -Pairs)", "", stream_properties),
    builtin("$start_capture(+Sink, -Old, -New)", "", start_capture),
    builtin("$captured(+Stream, ?Sink)", "", captured),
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

/// The elements of a list of options, each of which is bound.
fn bound_options(machine: &Machine, list: Option<&Cell>) -> Fallible<Vec<Cell>> {
    let list = list.copied().unwrap_or(Cell::NIL);
    let mut options = Vec::new();
    match machine.heap.walk_list(list, |option| options.push(option)) {
        _ if options.iter().any(|option| option.is_variable()) => Fault::Instantiation.raise(),
        ListEnd::Nil => Ok(options),
        ListEnd::Unbound(_) => Fault::Instantiation.raise(),
        ListEnd::Other(_) => Fault::Type("list", list).raise(),
    }
}

/// The two words of an option, which are empty for any other bound term.
fn option_words(machine: &Machine, option: Cell) -> Fallible<(&str, &str)> {
    let Some((name, value)) = machine.split_option(option)? else { return Ok(("", "")) };
    if value.is_variable() {
        return Fault::Instantiation.raise();
    }
    Ok(value.as_atom().map_or(("", ""), |value| (name, machine.atoms.text(value))))
}

/// An option of `open/4` or `set_stream/2`.
enum Setting {
    Alias(String),
    Binary(bool),
    Encoding(Encoding),
    End(EndAction),
    Buffering(Buffering),
    Reposition(bool),
    Mark(bool),
}

const END_ACTIONS: [(&str, EndAction); 3] =
    [("error", EndAction::Error), ("eof_code", EndAction::Code), ("reset", EndAction::Reset)];
const BUFFERINGS: [(&str, Buffering); 3] =
    [("full", Buffering::Full), ("line", Buffering::Line), ("false", Buffering::None)];
const MODES: [(&str, OpenMode); 4] = [
    ("read", OpenMode::Read),
    ("write", OpenMode::Write),
    ("append", OpenMode::Append),
    ("update", OpenMode::Update),
];

fn meaning<Value: Copy>(table: &[(&str, Value)], word: &str) -> Option<Value> {
    table.iter().find(|row| row.0 == word).map(|row| row.1)
}

fn word<Value: PartialEq>(table: &[(&'static str, Value)], value: Value) -> &'static str {
    table.iter().find(|row| row.1 == value).map_or("", |row| row.0)
}

impl Setting {
    /// `None` for an option that the default dialect ignores.
    fn read(machine: &Machine, option: Cell) -> Fallible<Option<Setting>> {
        let (name, value) = option_words(machine, option)?;
        let setting = match name {
            "alias" => Some(Setting::Alias(value.into())),
            "type" => meaning(&[("text", false), ("binary", true)], value).map(Setting::Binary),
            "encoding" => Encoding::named(value).map(Setting::Encoding),
            "eof_action" => meaning(&END_ACTIONS, value).map(Setting::End),
            "buffer" => meaning(&BUFFERINGS, value).map(Setting::Buffering),
            "reposition" => value.parse().ok().map(Setting::Reposition),
            "bom" => value.parse().ok().map(Setting::Mark),
            _ if !machine.flags.iso && option.is_compound() => return Ok(None),
            _ => None,
        };
        setting.map(Some).ok_or_else(|| Fault::Domain("stream_option", option).into())
    }

    fn apply(self, machine: &mut Machine, id: StreamId) -> Fallible<()> {
        let stream = open_stream(machine, id);
        match self {
            Setting::Alias(alias) => drop(machine.host.streams.aliases.insert(alias, id)),
            Setting::Binary(binary) if binary == stream.binary => {}
            Setting::Binary(binary) => {
                stream.binary = binary;
                stream.encoding = if binary { Encoding::Octet } else { Encoding::Utf8 };
            }
            Setting::Encoding(_) if stream.binary => {}
            Setting::Encoding(encoding) => stream.encoding = encoding,
            Setting::End(action) => drop(stream.input().map(|input| input.end_action = action)),
            Setting::Buffering(kind) => drop(stream.output().map(|output| output.buffering = kind)),
            Setting::Reposition(wanted) => stream.repositions &= wanted,
            Setting::Mark(true) if stream.mode == OpenMode::Write => {
                put_text(machine, id, "\u{feff}")?
            }
            Setting::Mark(wanted) => drop(stream.input().map(|input| input.expects_mark = wanted)),
        }
        Ok(())
    }
}

fn open(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (file, mode, iso) = (arguments[0], arguments[1], machine.flags.iso);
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
    let mut settings = Vec::from_iter(iso.then_some(Setting::End(EndAction::Error)));
    // All is checked before the file is opened, because opening may empty it.
    for option in options {
        let setting = Setting::read(machine, option)?;
        let refused = match &setting {
            Some(Setting::Alias(alias)) => machine.host.streams.aliases.contains_key(alias),
            Some(Setting::Reposition(true)) => {
                let kind = machine.host.locate(&*name).and_then(|file| file.metadata());
                mode == OpenMode::Append || kind.is_ok_and(|kind| !kind.is_file())
            }
            _ => false,
        };
        if refused {
            return Fault::Permission("open", "source_sink", option).raise();
        }
        settings.extend(setting);
    }
    machine.room(size_of::<Stream>())?;
    let stream = machine
        .host
        .open(&name, mode)
        .map_err(|error| file_fault("open", "source_sink", file, &error))?;
    let id = machine.host.streams.add(stream);
    // The mark is written in the stream's encoding, so it comes last.
    settings.sort_by_key(|setting| matches!(setting, Setting::Mark(_)));
    settings.into_iter().try_for_each(|setting| setting.apply(machine, id))?;
    let stream = stream_term(machine, id);
    Ok(machine.unify(arguments[2], stream))
}

fn open_string(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = listed_text(machine, arguments[0])?;
    machine.room(text.len() / 8)?;
    let mut stream = Stream::from(Input::memory(text.to_string()));
    stream.repositions = true;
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
    let Some(setting) = Setting::read(machine, arguments[1])? else { return Ok(true) };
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
    machine.work(bytes / 64);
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
        "encoding" => Some(stream.encoding.name()),
        "buffer" => stream.output().ok().map(|output| word(&BUFFERINGS, output.buffering)),
        _ => stream.input().is_ok_and(|input| input.interactive).then_some("true"),
    };
    Vec::from_iter(value.map(|value| machine.atoms.intern(value).into()))
}

fn stream_properties(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (stream, property) = (arguments[0], arguments[1]);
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

fn start_capture(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    Form::of_sink(machine, arguments[0]).ok_or_else(|| Fault::expected("output", arguments[0]))?;
    let old = stream_term(machine, machine.host.streams.current_output);
    Ok(machine.unify(arguments[1], old)
        && unify_new_stream(machine, arguments[2], Output::memory())?)
}

fn captured(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let id = expect_stream(machine, arguments[0])?;
    let text = machine.host.streams.take_text(id);
    deliver(machine, arguments[1], &text)
}
