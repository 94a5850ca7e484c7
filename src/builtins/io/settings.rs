//! The options of `open/4` and `set_stream/2`. Each one is honoured or refused, never ignored.

use super::options::usual_word;
use super::{lacking_option, open_stream, put_text};
use crate::builtins::dicts::option_list;
use crate::builtins::text::text_of;
use crate::host::{Buffering, Encoding, EndAction, Format, Lock, Newline, OpenMode, StreamId};
use crate::machine::Machine;
use crate::term::{Cell, Fallible, Fault, ListEnd};

pub const END_ACTIONS: [(&str, EndAction); 3] =
    [("error", EndAction::Error), ("eof_code", EndAction::Code), ("reset", EndAction::Reset)];
pub const BUFFERINGS: [(&str, Buffering); 3] =
    [("full", Buffering::Full), ("line", Buffering::Line), ("false", Buffering::None)];
pub const NEWLINES: [(&str, Newline); 3] =
    [("posix", Newline::Posix), ("dos", Newline::Dos), ("detect", Newline::Detect)];
pub const MODES: [(&str, OpenMode); 4] = [
    ("read", OpenMode::Read),
    ("write", OpenMode::Write),
    ("append", OpenMode::Append),
    ("update", OpenMode::Update),
];

pub fn meaning<Value: Copy>(table: &[(&str, Value)], word: &str) -> Option<Value> {
    table.iter().find(|row| row.0 == word).map(|row| row.1)
}

pub fn word<Value: PartialEq>(table: &[(&'static str, Value)], value: Value) -> &'static str {
    table.iter().find(|row| row.1 == value).map_or("", |row| row.0)
}

/// The elements of a list of options, each of which is bound.
pub fn bound_options(machine: &mut Machine, list: Option<&Cell>) -> Fallible<Vec<Cell>> {
    let list = option_list(machine, list.copied().unwrap_or(Cell::NIL))?;
    let mut options = Vec::new();
    match machine.heap.walk_list(list, |option| options.push(option)) {
        _ if options.iter().any(|option| option.is_variable()) => Fault::Instantiation.raise(),
        ListEnd::Nil => Ok(options),
        ListEnd::Unbound(_) => Fault::Instantiation.raise(),
        ListEnd::Other(_) => Fault::Type("list", list).raise(),
    }
}

/// The two words of an option, which are empty for any other bound term.
pub fn option_words(machine: &Machine, option: Cell) -> Fallible<(&str, &str)> {
    let Some((name, value)) = machine.split_option(option)? else { return Ok(("", "")) };
    if value.is_variable() {
        return Fault::Instantiation.raise();
    }
    Ok(match value.as_atom() {
        Some(value) if name == "alias" => (name, machine.atoms.text(value)),
        Some(value) => (name, usual_word(machine, value)),
        None => ("", ""),
    })
}

pub enum Setting {
    Alias(String),
    Binary(bool),
    Encoding(Encoding),
    Newline(Newline),
    End(EndAction),
    Buffering(Buffering),
    Reposition(bool),
    Mark(bool),
    FileName(String),
    Column(usize),
    Terminal(bool),
    Lock(Lock),
    /// It asks for what every stream does.
    Usual,
}

impl Setting {
    pub fn read(machine: &Machine, option: Cell) -> Fallible<Setting> {
        let (name, value) = option_words(machine, option)?;
        let setting = match (name, value) {
            ("alias", _) => Some(Setting::Alias(value.into())),
            ("type", "text" | "binary") => Some(Setting::Binary(value == "binary")),
            ("encoding", "bom") if !machine.flags.iso => Some(Setting::Mark(true)),
            ("encoding", _) => Encoding::named(value).map(Setting::Encoding),
            ("eof_action", _) => meaning(&END_ACTIONS, value).map(Setting::End),
            ("buffer", _) => meaning(&BUFFERINGS, value).map(Setting::Buffering),
            ("reposition", _) => value.parse().ok().map(Setting::Reposition),
            ("bom", _) => value.parse().ok().map(Setting::Mark),
            _ if machine.flags.iso => None,
            ("newline", _) => meaning(&NEWLINES, value).map(Setting::Newline),
            ("tty", _) => value.parse().ok().map(Setting::Terminal),
            ("lock", "read" | "shared") => Some(Setting::Lock(Lock::Shared)),
            ("lock", "write" | "exclusive") => Some(Setting::Lock(Lock::Exclusive)),
            // No other program is ever started, so none inherits a stream.
            ("close_on_exec", "true" | "false")
            | ("close_on_abort", "false")
            | ("lock", "none")
            | ("wait", "false")
            | ("record_position", "true")
            | ("representation_errors" | "write_errors", "error")
            | ("timeout", "infinite" | "inf") => Some(Setting::Usual),
            _ => match machine.split_option(option)? {
                Some(("file_name", name)) => {
                    Some(Setting::FileName(text_of(machine, name)?.to_string()))
                }
                Some(("line_position", column)) => {
                    Some(Setting::Column(machine.expect_count(column)?))
                }
                Some(_) => return Err(lacking_option("stream_option", option)),
                None => None,
            },
        };
        setting.ok_or_else(|| Fault::Domain("stream_option", option).into())
    }

    /// Whether it cannot hold in a file that is opened in this mode, with those other settings.
    pub fn contradicts(&self, mode: OpenMode, others: &[(Setting, Cell)]) -> bool {
        let is_binary = others.iter().any(|other| matches!(other.0, Setting::Binary(true)));
        let has_no_mark =
            |other: &(Setting, Cell)| matches!(other.0, Setting::Encoding(it) if !it.is_unicode());
        match self {
            Setting::Encoding(encoding) => is_binary && *encoding != Encoding::Octet,
            Setting::Newline(newline) => is_binary && *newline != Newline::Posix,
            Setting::Mark(true) => {
                is_binary || mode != OpenMode::Read && others.iter().any(has_no_mark)
            }
            Setting::Reposition(true) => mode == OpenMode::Append,
            _ => false,
        }
    }

    pub fn apply(self, machine: &mut Machine, id: StreamId) -> Fallible<()> {
        let stream = open_stream(machine, id);
        let format = stream.format();
        match self {
            Setting::Alias(alias) => drop(machine.host.streams.aliases.insert(alias, id)),
            Setting::Binary(binary) if binary == stream.binary => {}
            Setting::Binary(binary) => {
                stream.binary = binary;
                let encoding = if binary { Encoding::Octet } else { Encoding::Utf8 };
                stream.set_format(Format { encoding, ..format });
            }
            Setting::Encoding(encoding) => {
                stream.binary &= encoding == Encoding::Octet;
                stream.set_format(Format { encoding, ..format });
            }
            Setting::Newline(newline) => stream.set_format(Format { newline, ..format }),
            Setting::End(action) => drop(stream.input().map(|input| input.end_action = action)),
            Setting::Buffering(kind) => drop(stream.output().map(|output| output.buffering = kind)),
            Setting::Reposition(wanted) => stream.repositions &= wanted,
            Setting::Mark(true) if stream.mode != OpenMode::Read => {
                put_text(machine, id, "\u{feff}")?
            }
            Setting::Mark(heeds) => {
                drop(stream.input().map(|input| input.heeds_mark = Some(heeds)))
            }
            Setting::FileName(name) => stream.file_name = Some(name),
            Setting::Column(column) => stream.position.column = column,
            Setting::Terminal(is) => *stream.is_terminal() = is,
            // A lock is taken as the file opens.
            Setting::Lock(_) | Setting::Usual => {}
        }
        Ok(())
    }
}
