//! Writing a term as JSON, in SWI-Prolog's layout: an array or an object is on one line if it fits
//! the width, and otherwise has a line for each part.

use super::{CONSTANTS, Mapping};
use crate::builtins::io::writing::written_text;
use crate::builtins::io::{open_stream, output_stream, put_text};
use crate::builtins::text::check_text;
use crate::machine::Machine;
use crate::syntax::{WriteOptions, format_number};
use crate::term::{Atom, Cell, Fallible, Fault, ListEnd, Tag, View};

/// Layout is `[Width, Indent, Step, Tab, SerializeUnknown]`. Nothing is written after an error.
pub fn write(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let stream = output_stream(machine, Some(arguments[0]))?;
    let mapping = Mapping::new(machine, arguments[2])?;
    let [width, indent, step, tab, unknown] = machine.heap.elements(arguments[3])?[..] else {
        return Fault::Domain("json_layout", arguments[3]).raise();
    };
    if !machine.heap.cycles(arguments[1]).is_empty() {
        return Fault::Type("acyclic_term", arguments[1]).raise();
    }
    let indent = machine.expect_count(indent)?;
    let mut writer = Writer {
        width: machine.expect_count(width)?,
        step: machine.expect_count(step)?,
        tab: machine.expect_count(tab)?,
        writes_unknown: unknown == Cell::TRUE,
        starts_line: [0, indent].contains(&open_stream(machine, stream).position.column),
        text: String::new(),
        mapping,
        machine,
    };
    writer.whole(arguments[1], indent)?;
    let text = writer.text;
    put_text(machine, stream, &text).map(|()| true)
}

/// What a term stands for.
enum Value {
    /// A number or a constant.
    Literal(String),
    Text(String),
    Nested(Nested),
}

/// An array or an object, with the parts that are still to come.
struct Nested {
    is_object: bool,
    is_empty: bool,
    /// The parts of a dict, the last one first, with their keys.
    entries: Vec<(Cell, Cell)>,
    /// The elements of an array, or the pairs of `json(Pairs)`.
    list: Cell,
}

/// An array or an object that is being written.
struct Open {
    nested: Nested,
    /// The indentation of its closing bracket, or `None` if it is on one line.
    indent: Option<usize>,
    is_started: bool,
}

struct Writer<'machine> {
    machine: &'machine mut Machine,
    mapping: Mapping,
    /// 0 puts everything on one line.
    width: usize,
    step: usize,
    tab: usize,
    /// Whether a term that is no JSON value is written as a string.
    writes_unknown: bool,
    /// Whether the next value is the first thing on its line.
    starts_line: bool,
    text: String,
}

impl Writer<'_> {
    fn whole(&mut self, term: Cell, indent: usize) -> Fallible<()> {
        let mut open = Vec::from_iter(self.start(term, (self.width > 0).then_some(indent))?);
        while let Some(outer) = open.last_mut() {
            check_text(self.machine, self.text.len())?;
            let Some((key, value)) = self.next_part(&mut outer.nested)? else {
                let Nested { is_object, is_empty, .. } = outer.nested;
                match outer.indent {
                    Some(indent) => self.new_line(indent)?,
                    None if is_object || is_empty => {}
                    None => self.text.push(' '),
                }
                self.text.push(if is_object { '}' } else { ']' });
                open.pop();
                continue;
            };
            if std::mem::replace(&mut outer.is_started, true) {
                self.text.push_str(if outer.indent.is_some() { "," } else { ", " });
            }
            let indent = outer.indent.map(|indent| indent.saturating_add(self.step));
            indent.map_or(Ok(()), |indent| self.new_line(indent))?;
            self.starts_line = indent.is_some() && key.is_none();
            if let Some(key) = key {
                self.string(&key);
                self.text.push(':');
            }
            open.extend(self.start(value, indent)?);
        }
        Ok(())
    }

    /// Writes a simple value, or the opening bracket of another. Only with an indentation may the
    /// value take several lines.
    fn start(&mut self, term: Cell, mut indent: Option<usize>) -> Fallible<Option<Open>> {
        self.machine.work(1);
        match self.value(term)? {
            Value::Literal(text) => self.text.push_str(&text),
            Value::Text(text) => self.string(&text),
            Value::Nested(nested) => {
                if let Some(taken) = indent
                    && self.fits(term, self.width.saturating_sub(taken))?
                {
                    indent = None;
                }
                if !self.starts_line {
                    self.text.push(' ');
                }
                self.text.push(if nested.is_object { '{' } else { '[' });
                return Ok(Some(Open { nested, indent, is_started: false }));
            }
        }
        Ok(None)
    }

    /// Counts as SWI-Prolog does, which is a little less than the text takes.
    fn fits(&mut self, term: Cell, room: usize) -> Fallible<bool> {
        let mut length = 0;
        let mut pending = vec![term];
        while let Some(term) = pending.pop().filter(|_| length <= room) {
            match self.value(term)? {
                Value::Literal(text) => length += text.len(),
                Value::Text(text) => length += 2 + text.chars().count(),
                Value::Nested(mut nested) => {
                    length += if nested.is_empty || nested.is_object { 2 } else { 0 };
                    let mut separator = if nested.is_object { 0 } else { 2 };
                    while length <= room
                        && let Some((key, value)) = self.next_part(&mut nested)?
                    {
                        length += std::mem::replace(&mut separator, 2);
                        length += key.map_or(0, |key| 4 + key.chars().count());
                        pending.push(value);
                    }
                }
            }
        }
        Ok(length <= room)
    }

    fn new_line(&mut self, indent: usize) -> Fallible<()> {
        let tabs = indent.checked_div(self.tab).unwrap_or(0);
        let spaces = indent - tabs * self.tab;
        check_text(self.machine, self.text.len().saturating_add(tabs).saturating_add(spaces))?;
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n('\t', tabs).chain(std::iter::repeat_n(' ', spaces)));
        Ok(())
    }

    /// `</` is escaped too, so that the text cannot end a script in a page.
    fn string(&mut self, text: &str) {
        let quoted = serde_json::to_string(text).expect("any text is a JSON string");
        self.text.push_str(&quoted.replace("</", "<\\/"));
    }

    fn value(&mut self, term: Cell) -> Fallible<Value> {
        let Writer { machine, mapping, .. } = self;
        let term = machine.heap.resolve(term);
        if term.is_variable() {
            return Fault::Instantiation.raise();
        }
        let is_same = |&other: &Cell| {
            crate::term::compare(&machine.heap, &machine.atoms, false, term, other).is_eq()
        };
        if let Some(index) = mapping.constants.iter().position(is_same) {
            return Ok(Value::Literal(CONSTANTS[index].into()));
        }
        let nested = |is_object, entries: Vec<_>, list| {
            let is_empty = entries.is_empty() && list == Cell::NIL;
            Ok(Value::Nested(Nested { is_object, is_empty, entries, list }))
        };
        if let Some(dict) = machine.heap.as_dict(term) {
            let tag = dict.tag(&machine.heap);
            let tagging = mapping.tag_key(machine).filter(|_| !tag.is_variable());
            let entries = dict.entries(&machine.heap).rev().map(|entry| (entry.key, entry.value));
            return nested(true, entries.chain(tagging.map(|key| (key, tag))).collect(), Cell::NIL);
        }
        match (machine.heap.view(term), machine.name_of(term)) {
            _ if machine.heap.measure(term).1 == ListEnd::Nil => nested(false, Vec::new(), term),
            (_, Some(("json", &[pairs]))) => {
                let pairs = machine.heap.resolve(pairs);
                machine.heap.length(pairs)?;
                nested(true, Vec::new(), pairs)
            }
            (_, Some(("#", &[inner]))) => {
                written_text(machine, inner, WriteOptions::plain(false)).map(Value::Text)
            }
            (View::Atom(name), _) => Ok(Value::Text(machine.atoms.text(name).into())),
            (View::String(text), _) => Ok(Value::Text(text.into())),
            (View::Float(float), _) if !float.is_finite() => Fault::Type("json_term", term).raise(),
            _ => match machine.heap.as_number(term) {
                Some(number) => Ok(Value::Literal(format_number(&number, false))),
                None if self.writes_unknown => {
                    written_text(machine, term, WriteOptions::quoted(false)).map(Value::Text)
                }
                None => Fault::Type("json_term", term).raise(),
            },
        }
    }

    /// Takes the next part, with its key if it has one.
    fn next_part(&mut self, nested: &mut Nested) -> Fallible<Option<(Option<String>, Cell)>> {
        let Machine { heap, atoms, .. } = &*self.machine;
        let (key, value) = match nested.entries.pop() {
            Some(entry) => entry,
            None if !nested.list.is(Tag::List) => return Ok(None),
            None => {
                let element = heap.resolve(heap[nested.list.address()]);
                nested.list = heap.tail(nested.list);
                match heap.view(element) {
                    _ if !nested.is_object => return Ok(Some((None, element))),
                    View::Compound(Atom::EQUALS | Atom::MINUS, &[key, value]) => (key, value),
                    View::Compound(name, &[value]) => (name.into(), value),
                    _ => return Err(Fault::expected("pair", element)),
                }
            }
        };
        let key = match heap.view(key) {
            View::Atom(name) => atoms.text(name).into(),
            View::String(text) => text.into(),
            View::Integer(number) => number.to_string(),
            _ => return Err(Fault::expected("text", heap.resolve(key))),
        };
        Ok(Some((Some(key), value)))
    }
}
