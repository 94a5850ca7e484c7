//! Reading one JSON value from a stream, which is left just after it.

use super::{CONSTANTS, Mapping};
use crate::builtins::dicts::unordered_dict;
use crate::builtins::io::{input_stream, open_stream, read_more, stream_fault};
use crate::builtins::text::check_text;
use crate::host::StreamId;
use crate::machine::Machine;
use crate::term::{Atom, Cell, Entry, Fallible, Fault, Number, View};
use dashu_int::IBig;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::borrow::Cow;
use std::io::{self, BufReader};

/// After this many bytes of small values, the memory limit is looked at.
const STRETCH: usize = 1 << 12;

/// Values becomes a list of the next value, or `[]` if only white space is left.
pub fn read(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let mapping = Mapping::new(machine, arguments[1])?;
    let stream = input_stream(machine, Some(arguments[0]))?;
    let mut source = Lookahead { machine, stream, seen: 0, fault: None };
    let mut checker =
        serde_json::Deserializer::from_reader(BufReader::with_capacity(256, &mut source));
    let checked = IgnoredAny::deserialize(&mut checker);
    let Lookahead { seen, fault, .. } = source;
    fault.map_or(Ok(()), Err)?;
    let buffered = machine.host.streams.buffered(stream);
    let text = buffered[..buffered.floor_char_boundary(seen)].to_owned();
    let mut builder = Builder { machine, mapping, text: &text, position: 0 };
    let outcome = match checked {
        Ok(_) => builder.value().map(Some),
        Err(_) if text.bytes().all(is_space) => {
            builder.position = text.len();
            Ok(None)
        }
        Err(error) => Err(builder.slip(0, &error)),
    };
    let length = builder.position;
    let outcome = outcome.map_err(|slip| match slip {
        Slip::Syntax(name, words) => syntax_fault(machine, stream, length, name, &words),
        Slip::Other(fault) => fault,
    });
    let undamaged = machine.host.streams.check(stream, length);
    machine.host.streams.consume(stream, length);
    undamaged.map_err(|error| stream_fault(machine, "read", stream, error))?;
    machine.work(length / 4);
    machine.unify_list(arguments[2], Vec::from_iter(outcome?))
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

/// The error for a fault that ends `length` bytes into the buffered text.
fn syntax_fault(
    machine: &mut Machine,
    stream: StreamId,
    length: usize,
    name: &str,
    words: &str,
) -> Box<Fault> {
    let position = open_stream(machine, stream).position_after(length);
    let name = machine.atom(name);
    let problem = machine.structure("json", &[name]);
    let formal = Fault::Formal(machine.structure("syntax_error", &[problem]));
    let words =
        format!("{words} at line {}, column {} of the JSON", position.line + 1, position.column);
    Fault::Explained(formal.into(), words).into()
}

/// Shows a stream's text without consuming it, and asks for a line only when one is needed.
struct Lookahead<'machine> {
    machine: &'machine mut Machine,
    stream: StreamId,
    seen: usize,
    fault: Option<Box<Fault>>,
}

impl io::Read for Lookahead<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.seen == self.machine.host.streams.buffered(self.stream).len()
            && let Err(fault) = read_more(self.machine, self.stream)
        {
            self.fault = Some(fault);
            return Err(io::ErrorKind::Other.into());
        }
        let mut unseen = &self.machine.host.streams.buffered(self.stream).as_bytes()[self.seen..];
        unseen.read(buffer).inspect(|count| self.seen += count)
    }
}

enum Slip {
    /// The name in `syntax_error(json(Name))`, and what is wrong just before the position.
    Syntax(&'static str, String),
    Other(Box<Fault>),
}

impl From<Box<Fault>> for Slip {
    fn from(fault: Box<Fault>) -> Slip {
        Slip::Other(fault)
    }
}

/// Makes the term for a text that starts with a valid value.
struct Builder<'read> {
    machine: &'read mut Machine,
    mapping: Mapping,
    text: &'read str,
    position: usize,
}

impl<'read> Builder<'read> {
    /// Moves past an error that serde_json found in the text from `start` on.
    fn slip(&mut self, start: usize, error: &serde_json::Error) -> Slip {
        let lines = self.text[start..].split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = start + lines.map(str::len).sum::<usize>() + error.column();
        self.position = self.text.ceil_char_boundary(offset);
        let words = error.to_string();
        let words = words.split(" at line ").next().unwrap_or_default();
        Slip::Syntax(
            if error.is_eof() { "unexpected_end_of_file" } else { "illegal_json" },
            words.into(),
        )
    }

    fn value(&mut self) -> Result<Cell, Slip> {
        // The finished parts of the open arrays and objects, and where those of each start.
        let mut parts: Vec<Cell> = Vec::new();
        let mut open: Vec<(usize, bool)> = Vec::new();
        let mut allowed = 0;
        loop {
            let start = self.position;
            if start >= allowed + STRETCH {
                check_text(self.machine, size_of_val(&parts[..]) + size_of_val(&open[..]))?;
                self.machine.room(2 * STRETCH)?;
                allowed = start;
            }
            let first = self.text.as_bytes()[start];
            self.position += 1;
            let value = match first {
                b'[' | b'{' => {
                    open.push((parts.len(), first == b'{'));
                    continue;
                }
                b']' | b'}' => {
                    let (base, is_object) = open.pop().unwrap_or_default();
                    self.machine.room(4 + 3 * (parts.len() - base))?;
                    let inside = &parts[base..];
                    let whole = match is_object {
                        true => self.object(inside)?,
                        false => self.machine.heap.list(inside.iter().copied()),
                    };
                    parts.truncate(base);
                    whole
                }
                b'"' => {
                    let text = self.string(start)?;
                    let is_key = open.last().is_some_and(|&(base, is_object)| {
                        is_object && (parts.len() - base).is_multiple_of(2)
                    });
                    self.machine.room(text.len() / 4)?;
                    match self.mapping.makes_strings && !is_key {
                        true => self.machine.heap.string(&text),
                        false => self.machine.atom(&text),
                    }
                }
                b'-' | b'0'..=b'9' => {
                    let number = self.number(start)?;
                    self.machine.room((self.position - start) / 8)?;
                    self.machine.heap.number(&number)
                }
                _ => {
                    let rest = &self.text[start..];
                    let Some(index) = CONSTANTS.iter().position(|name| rest.starts_with(name))
                    else {
                        continue;
                    };
                    self.position = start + CONSTANTS[index].len();
                    self.mapping.constants[index]
                }
            };
            if open.is_empty() {
                return Ok(value);
            }
            parts.push(value);
        }
    }

    fn string(&mut self, start: usize) -> Result<Cow<'read, str>, Slip> {
        let inside = &self.text[start + 1..];
        if let Some(length) = memchr::memchr2(b'"', b'\\', inside.as_bytes())
            && inside.as_bytes()[length] == b'"'
        {
            self.position += length + 1;
            return Ok(inside[..length].into());
        }
        let mut strings = serde_json::Deserializer::from_str(&self.text[start..]).into_iter();
        let text: Option<String> =
            strings.next().transpose().map_err(|it| self.slip(start, &it))?;
        self.position = start + strings.byte_offset();
        Ok(text.unwrap_or_default().into())
    }

    fn number(&mut self, start: usize) -> Result<Number, Slip> {
        let rest = &self.text[start..];
        let is_part = |byte: &u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        let spelling = &rest[..rest.bytes().take_while(is_part).count()];
        self.position = start + spelling.len();
        let number = match spelling.parse() {
            Ok(integer) => Some(Number::Integer(integer)),
            Err(_) if spelling.contains(['.', 'e', 'E']) => {
                spelling.parse().ok().filter(|float: &f64| float.is_finite()).map(Number::Float)
            }
            Err(_) => spelling.parse::<IBig>().ok().map(Number::from),
        };
        number.ok_or_else(|| Slip::Syntax("illegal_number", "invalid or too large a number".into()))
    }

    /// The term for an object whose keys and values alternate in `parts`.
    fn object(&mut self, parts: &[Cell]) -> Fallible<Cell> {
        let Builder { machine, mapping, .. } = self;
        let (pairs, _) = parts.as_chunks::<2>();
        if !mapping.makes_dicts {
            let pairs: Vec<Cell> =
                pairs.iter().map(|pair| machine.heap.compound(Atom::EQUALS, pair)).collect();
            let pairs = machine.heap.list(pairs);
            return Ok(machine.structure("json", &[pairs]));
        }
        let mut entries: Vec<Entry> =
            pairs.iter().map(|&[key, value]| Entry { key, value }).collect();
        let tag_key = mapping.tag_key(machine);
        let is_text = |value| matches!(machine.heap.view(value), View::Atom(_) | View::String(_));
        let tagging = entries.iter().position(|it| Some(it.key) == tag_key && is_text(it.value));
        let tag = match tagging.map(|index| entries.remove(index).value) {
            Some(text) => match machine.heap.view(text) {
                View::String(text) => machine.atoms.intern(text).into(),
                _ => text,
            },
            None if mapping.default_tag.is_variable() => machine.heap.variable(),
            None => mapping.default_tag,
        };
        Ok(unordered_dict(machine, tag, &mut entries)?.term)
    }
}
