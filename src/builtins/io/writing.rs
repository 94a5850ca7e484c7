//! Writing terms to streams.
//!
//! A term is turned into text whole, within the memory limit, before any of it is written.

use super::reading::{named_options, option_word};
use super::{output_stream, put_text};
use crate::builtins::text::with_buffer;
use crate::machine::{Builtin, Machine, builtin};
use crate::syntax::{TooLong, WriteOptions, is_symbol, letter_names, write_clause, write_term};
use crate::term::{Atom, Cell, Fallible, Fault, ListEnd, Map};

pub const BUILTINS: &[Builtin] = &[
    builtin("write(+Term)", "Writes Term without quotes.", write),
    builtin("write(+Stream, +Term)", "Writes Term to Stream without quotes.", write),
    builtin("writeln(+Term)", "Writes Term without quotes, and ends the line.", writeln),
    builtin("writeln(+Stream, +Term)", "As writeln/1, to Stream.", writeln),
    builtin("writeq(+Term)", "Writes Term with the quotes that reading it back needs.", writeq),
    builtin("writeq(+Stream, +Term)", "As writeq/1, to Stream.", writeq),
    builtin(
        "write_canonical(+Term)",
        "Writes Term with quotes and without operators.",
        write_canonical,
    ),
    builtin("write_canonical(+Stream, +Term)", "As write_canonical/1, to Stream.", write_canonical),
    builtin("display(+Term)", "Writes Term without operators or list notation.", display),
    builtin("display(+Stream, +Term)", "As display/1, to Stream.", display),
    builtin(
        "write_term(+Term, +Options)",
        "Writes Term; options are quoted, ignore_ops, numbervars, variable_names, max_depth, priority, spacing, fullstop and nl.",
        write_with,
    ),
    builtin("write_term(+Stream, +Term, +Options)", "As write_term/2, to Stream.", write_with),
    builtin(
        "portray_clause(+Clause)",
        "Writes Clause as in a program, one goal a line.",
        |machine, arguments| portray_clause(machine, None, arguments[0], Cell::NIL),
    ),
    builtin(
        "portray_clause(+Stream, +Clause)",
        "As portray_clause/1, to Stream.",
        |machine, arguments| portray_clause(machine, Some(arguments[0]), arguments[1], Cell::NIL),
    ),
    builtin(
        "portray_clause(+Stream, +Clause, +Options)",
        "As portray_clause/2, with the option variable_names.",
        |machine, arguments| {
            portray_clause(machine, Some(arguments[0]), arguments[1], arguments[2])
        },
    ),
];

impl From<TooLong> for Box<Fault> {
    fn from(_: TooLong) -> Box<Fault> {
        Box::new(Fault::Resource("memory"))
    }
}

/// What the options of `write_term/2` ask for.
struct Style {
    options: WriteOptions<'static>,
    names: Map<Cell, String>,
    full_stop: bool,
    line_end: bool,
}

/// The term as text, within the memory limit.
pub fn written_text(machine: &mut Machine, term: Cell, options: WriteOptions) -> Fallible<String> {
    let mut text = String::new();
    append_written(machine, term, options, &mut text).map(|()| text)
}

fn append_written(
    machine: &mut Machine,
    term: Cell,
    options: WriteOptions,
    text: &mut String,
) -> Fallible<()> {
    let options = capped(machine, options);
    write_term(&machine.heap, &machine.atoms, &machine.operators, term, &options, text)?;
    machine.work(text.len() / 8);
    Ok(())
}

/// The term as text, with a list of `write_term/2` options laid over the defaults.
pub fn written_with(
    machine: &mut Machine,
    term: Cell,
    defaults: WriteOptions<'static>,
    list: Cell,
) -> Fallible<String> {
    let Style { options, names, full_stop, line_end } = writing_style(machine, defaults, list)?;
    let mut text = written_text(
        machine,
        term,
        WriteOptions { names: Some(&|cell| names.get(&cell).cloned()), ..options },
    )?;
    if full_stop {
        text += if text.ends_with(is_symbol) { " ." } else { "." };
    }
    if full_stop || line_end {
        text.push(if line_end { '\n' } else { ' ' });
    }
    Ok(text)
}

/// The term as `write_canonical/1` writes it.
pub fn written_canonical(machine: &mut Machine, term: Cell) -> Fallible<String> {
    let iso = machine.flags.iso;
    let options =
        capped(machine, WriteOptions { iso, quoted: true, ignore_ops: true, ..Default::default() });
    let names = if iso {
        Map::default()
    } else {
        letter_names(&machine.heap, &machine.atoms, &machine.operators, term, &options)?
    };
    written_text(
        machine,
        term,
        WriteOptions { names: Some(&|cell| names.get(&cell).cloned()), ..options },
    )
}

/// Leaves room for the text's buffer to double.
fn capped<'names>(machine: &Machine, options: WriteOptions<'names>) -> WriteOptions<'names> {
    WriteOptions { max_bytes: options.max_bytes.min(machine.spare_bytes() / 2), ..options }
}

fn writing_style(
    machine: &mut Machine,
    options: WriteOptions<'static>,
    list: Cell,
) -> Fallible<Style> {
    let known = [
        "quoted",
        "ignore_ops",
        "numbervars",
        "variable_names",
        "max_depth",
        "priority",
        "spacing",
        "fullstop",
        "nl",
    ];
    let mut style = Style { options, names: Map::default(), full_stop: false, line_end: false };
    for (name, value, option) in named_options(machine, list, "write_option", &known)? {
        let invalid = Fault::Domain("write_option", option);
        let choose =
            |words| Fallible::Ok(option_word(machine, value, words, invalid.clone())? == 1);
        let truth = || choose(&["false", "true"]);
        match name {
            "quoted" => style.options.quoted = truth()?,
            "ignore_ops" => style.options.ignore_ops = truth()?,
            "numbervars" => style.options.numbervars = truth()?,
            "fullstop" => style.full_stop = truth()?,
            "nl" => style.line_end = truth()?,
            "spacing" => style.options.spacing = choose(&["standard", "next_argument"])?,
            "max_depth" => style.options.max_depth = machine.expect_count(value)?,
            "priority" => style.options.priority = machine.expect_count(value)?.min(1200) as u16,
            _ => style.names = variable_names(machine, value, invalid)?,
        }
    }
    Ok(style)
}

/// The first name that a list of `Name=Variable` gives each variable.
fn variable_names(machine: &Machine, list: Cell, invalid: Fault) -> Fallible<Map<Cell, String>> {
    let (mut names, mut bindings) = (Map::default(), Vec::new());
    match machine.heap.walk_list(list, |binding| bindings.push(binding)) {
        ListEnd::Nil => {}
        ListEnd::Unbound(_) => return Fault::Instantiation.raise(),
        ListEnd::Other(_) => return invalid.raise(),
    }
    for binding in bindings {
        let [name, variable] = match machine.heap.unpack(binding, Atom::EQUALS) {
            Some(pair) => pair,
            None if binding.is_variable() => return Fault::Instantiation.raise(),
            None => return invalid.raise(),
        };
        match name.as_atom() {
            Some(_) if !variable.is_variable() => {}
            Some(name) => _ = names.entry(variable).or_insert(machine.atoms.text(name).into()),
            None if name.is_variable() => return Fault::Instantiation.raise(),
            None => return invalid.raise(),
        }
    }
    Ok(names)
}

/// Writes the text of the last argument, to the stream before it if there is one.
fn emit(
    machine: &mut Machine,
    arguments: &[Cell],
    text: impl FnOnce(&mut Machine, Cell) -> Fallible<String>,
) -> Fallible<bool> {
    let stream = output_stream(machine, (arguments.len() == 2).then(|| arguments[0]))?;
    let text = text(machine, arguments[arguments.len() - 1])?;
    put_text(machine, stream, &text).map(|()| true)
}

/// As [`emit`], for the commonest ways of writing, which allocate nothing for a short text.
fn emit_simply(
    machine: &mut Machine,
    arguments: &[Cell],
    options: WriteOptions,
    end: &str,
) -> Fallible<bool> {
    let stream = output_stream(machine, (arguments.len() == 2).then(|| arguments[0]))?;
    with_buffer(machine, |machine, text| {
        append_written(machine, arguments[arguments.len() - 1], options, text)?;
        text.push_str(end);
        put_text(machine, stream, text).map(|()| true)
    })
}

fn write(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    emit_simply(machine, arguments, WriteOptions::plain(machine.flags.iso), "")
}

fn writeln(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    emit_simply(machine, arguments, WriteOptions::plain(machine.flags.iso), "\n")
}

fn writeq(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    emit_simply(machine, arguments, WriteOptions::quoted(machine.flags.iso), "")
}

fn write_canonical(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    emit(machine, arguments, written_canonical)
}

fn display(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let options = WriteOptions { iso: true, quoted: true, ignore_ops: true, ..Default::default() };
    emit_simply(machine, arguments, options, "")
}

fn write_with(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (arguments, options) = arguments.split_at(arguments.len() - 1);
    let defaults = WriteOptions { iso: machine.flags.iso, ..Default::default() };
    emit(machine, arguments, |machine, term| written_with(machine, term, defaults, options[0]))
}

fn portray_clause(
    machine: &mut Machine,
    stream: Option<Cell>,
    clause: Cell,
    options: Cell,
) -> Fallible<bool> {
    let stream = output_stream(machine, stream)?;
    let Style { options, names, .. } =
        writing_style(machine, WriteOptions::spaced(machine.flags.iso), options)?;
    let names = |cell| names.get(&cell).cloned();
    let (mut text, options) =
        (String::new(), capped(machine, WriteOptions { names: Some(&names), ..options }));
    write_clause(&machine.heap, &machine.atoms, &machine.operators, clause, &options, &mut text)?;
    machine.work(text.len() / 8);
    put_text(machine, stream, &text).map(|()| true)
}
