//! Writing terms to streams.
//!
//! A term is turned into text whole, within the memory limit, before any of it is written.

use super::options::{named_options, option_word};
use super::{open_stream, output_stream, put_text};
use crate::builtins::text::with_buffer;
use crate::machine::{Builtin, Machine, builtin};
use crate::syntax::{WriteOptions, is_symbol, letter_names, needs_space, write_clause, write_term};
use crate::term::{Atom, Cell, Fallible, Fault, Functor, ListEnd, Map};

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
        "$write_term(+Layout, +Stream, +Term, +Options, ?Portrayed)",
        "",
        |machine, arguments| {
            write_with(machine, arguments).map_err(|fault| blamed(machine, arguments[0], *fault))
        },
    ),
    builtin("$cycles(+Term, -Compounds)", "", |machine, arguments| {
        let compounds = machine.heap.cycles(arguments[0]);
        machine.unify_list(arguments[1], compounds)
    }),
    builtin(
        "portray_clause(+Clause)",
        "Writes Clause as in a program, one goal a line.",
        portray_clause,
    ),
    builtin("portray_clause(+Stream, +Clause)", "As portray_clause/1, to Stream.", portray_clause),
];

/// What the options of `write_term/2` ask for.
#[derive(Default)]
struct Style {
    options: WriteOptions<'static>,
    names: Map<Cell, String>,
    full_stop: bool,
    line_end: bool,
    portrays: bool,
    is_partial: bool,
    refuses_cycles: bool,
    module: Option<Atom>,
    indent: usize,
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

fn styled_term(machine: &mut Machine, term: Cell, style: &Style) -> Fallible<String> {
    let Style { options, ref names, full_stop, line_end, .. } = *style;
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
        "portray",
        "portrayed",
        "partial",
        "cycles",
        "module",
        "indent",
        "dotlists",
        "character_escapes",
    ];
    let mut style = Style { options, ..Style::default() };
    let mut numbers_variables = None;
    let mut without_escapes = None;
    for (name, value, option) in named_options(machine, list, "write_option", &known)? {
        let invalid = Fault::Domain("write_option", option);
        let choose =
            |words| Fallible::Ok(option_word(machine, value, words, invalid.clone())? == 1);
        let truth = || choose(&["false", "true"]);
        match name {
            "quoted" => style.options.quoted = truth()?,
            "ignore_ops" => style.options.ignore_ops = truth()?,
            "dotlists" => style.options.dot_lists = truth()?,
            "numbervars" => numbers_variables = Some(truth()?),
            "portray" | "portrayed" => style.portrays = truth()?,
            "character_escapes" if machine.flags.iso => return invalid.raise(),
            "character_escapes" => without_escapes = (!truth()?).then_some(option),
            "partial" => style.is_partial = truth()?,
            "cycles" => style.refuses_cycles = !truth()?,
            "module" => style.module = Some(machine.expect_atom(value)?),
            "indent" => style.indent = machine.expect_count(value)?,
            "fullstop" => style.full_stop = truth()?,
            "nl" => style.line_end = truth()?,
            "spacing" => style.options.spacing = choose(&["standard", "next_argument"])?,
            "max_depth" => style.options.max_depth = machine.expect_count(value)?,
            "priority" => style.options.priority = machine.expect_count(value)?.min(1200) as u16,
            _ => style.names = variable_names(machine, value, invalid)?,
        }
    }
    // Only quoted text has escapes.
    if let Some(option) = without_escapes.filter(|_| style.options.quoted) {
        return Err(super::lacking_option("write_option", option));
    }
    style.options.numbervars = numbers_variables.unwrap_or(options.numbervars || style.portrays);
    Ok(style)
}

/// The first name that a list of `Name=Variable` gives each variable.
fn variable_names(machine: &Machine, list: Cell, invalid: Fault) -> Fallible<Map<Cell, String>> {
    let mut names = Map::default();
    let mut bindings = Vec::new();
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

/// Layout is `term` or `clause`. If the options ask for `portray/1` and Portrayed is unbound, it
/// becomes `ask` and nothing is written. The library then calls again with `Text=Variable` pairs.
fn write_with(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let &[layout, stream, term, list, portrayed] = arguments else { return Ok(false) };
    let stream = output_stream(machine, Some(stream))?;
    let iso = machine.flags.iso;
    let is_clause = is_clause(machine, layout);
    let defaults = if is_clause {
        WriteOptions::spaced(iso)
    } else {
        WriteOptions { iso, ..Default::default() }
    };
    let mut style = writing_style(machine, defaults, list)?;
    if style.refuses_cycles && style.options.max_depth == 0 && !machine.heap.cycles(term).is_empty()
    {
        return Fault::Domain("cyclic_term", term).raise();
    }
    if !portrayed.is_variable() {
        style.names.extend(variable_names(machine, portrayed, Fault::Type("list", portrayed))?);
    } else if style.portrays {
        let ask = machine.atom("ask");
        return Ok(machine.unify(portrayed, ask));
    }
    let styled = if is_clause { styled_clause } else { styled_term };
    let mut text = machine.with_syntax_of(style.module, |machine| styled(machine, term, &style))?;
    if style.is_partial && needs_space(open_stream(machine, stream).last_written, &text) {
        text.insert(0, ' ');
    }
    put_text(machine, stream, &text).map(|()| true)
}

/// Makes an error name the predicate that the program called, in place of the primitive.
fn blamed(machine: &mut Machine, layout: Cell, fault: Fault) -> Box<Fault> {
    if matches!(fault, Fault::Resource(_) | Fault::Interrupted(_)) {
        return fault.into();
    }
    let name = if is_clause(machine, layout) { "portray_clause" } else { "write_term" };
    let place = machine.heap.indicator(Functor::new(machine.atoms.intern(name), 3));
    Fault::Ball(fault.into_ball(Some(place), &mut machine.heap, &mut machine.atoms)).into()
}

fn is_clause(machine: &Machine, layout: Cell) -> bool {
    matches!(machine.name_of(layout), Some(("clause", _)))
}

fn portray_clause(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let style = Style { options: WriteOptions::spaced(machine.flags.iso), ..Style::default() };
    emit(machine, arguments, |machine, clause| styled_clause(machine, clause, &style))
}

fn styled_clause(machine: &mut Machine, clause: Cell, style: &Style) -> Fallible<String> {
    let names = |cell| style.names.get(&cell).cloned();
    let options = capped(machine, WriteOptions { names: Some(&names), ..style.options });
    let mut text = String::new();
    write_clause(&machine.heap, &machine.atoms, &machine.operators, clause, &options, &mut text)?;
    machine.work(text.len() / 8);
    if style.indent > 0 {
        machine.room(style.indent.saturating_mul(text.lines().count()) / 4)?;
        let margin = " ".repeat(style.indent);
        text = text.split_inclusive('\n').flat_map(|line| [&*margin, line]).collect();
    }
    Ok(text)
}
