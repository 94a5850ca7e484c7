//! Reading terms from streams and from text.
//!
//! A read takes from its stream exactly the text up to the full stop, also after a syntax error.

use super::options::{named_options, option_word};
use super::writing::written_text;
use super::{input_stream, open_stream, position_term, put_text, read_more, stream_fault};
use crate::builtins::flags::{QUOTE_NAMES, QUOTES};
use crate::builtins::text::{Form, text_of, unify_text};
use crate::host::{Position, StreamId};
use crate::machine::{Builtin, Machine, builtin};
use crate::syntax::{
    ClauseScanner, Dialect, Quotes, Read, Reader, SyntaxError, WriteOptions, comments,
    convert_characters, first_token,
};
use crate::term::{Atom, Cell, Fallible, Fault};

pub const BUILTINS: &[Builtin] = &[
    builtin(
        "read(-Term)",
        "Reads a term that ends in a full stop, or gives end_of_file.",
        |machine, arguments| read(machine, None, arguments[0], Cell::NIL),
    ),
    builtin("read(+Stream, -Term)", "Reads a term from Stream.", |machine, arguments| {
        read(machine, Some(arguments[0]), arguments[1], Cell::NIL)
    }),
    builtin(
        "read_term(-Term, +Options)",
        "Reads a term; options are variable_names, variables, singletons, term_position, comments, double_quotes, back_quotes, syntax_errors, cycles, dotlists and module.",
        |machine, arguments| read(machine, None, arguments[0], arguments[1]),
    ),
    builtin(
        "read_term(+Stream, -Term, +Options)",
        "As read_term/2, from Stream.",
        |machine, arguments| read(machine, Some(arguments[0]), arguments[1], arguments[2]),
    ),
    builtin(
        "read_term_from_atom(+Text, -Term, +Options)",
        "As read_term/2, from Text.",
        |machine, arguments| read_text(machine, arguments[0], arguments[1], arguments[2]),
    ),
    builtin(
        "atom_to_term(+Text, -Term, -Bindings)",
        "Text spells Term, whose variables are listed as Name=Variable.",
        |machine, arguments| {
            let option = machine.structure("variable_names", &arguments[2..]);
            let options = machine.heap.list([option]);
            read_text(machine, arguments[0], arguments[1], options)
        },
    ),
    builtin("term_to_atom(?Term, ?Atom)", "Atom spells Term.", |machine, arguments| {
        term_text(machine, arguments[0], arguments[1], Form::Atom)
    }),
    builtin("term_string(?Term, ?String)", "String spells Term.", |machine, arguments| {
        term_text(machine, arguments[0], arguments[1], Form::String)
    }),
];

/// A reader with the operators and flags now in force.
pub fn term_reader(machine: &mut Machine) -> Reader<'_> {
    let dialect = machine.flags.dialect();
    Reader {
        heap: &mut machine.heap,
        atoms: &mut machine.atoms,
        operators: &machine.operators,
        dialect,
    }
}

/// The `syntax_error` to throw, which carries the explanation as its message.
pub fn syntax_fault(machine: &mut Machine, error: &SyntaxError, text: &str) -> Box<Fault> {
    let name = machine.atom(error.problem.name());
    let formal = Fault::Formal(machine.structure("syntax_error", &[name]));
    Box::new(Fault::Explained(Box::new(formal), error.summary(text)))
}

#[derive(Default)]
struct ReadOptions {
    double_quotes: Option<Quotes>,
    back_quotes: Option<Quotes>,
    module: Option<Atom>,
    /// Whether `@(Template, Substitutions)` stands for a cyclic term.
    ties_cycles: bool,
    dot_lists: bool,
    /// What `syntax_errors` asks for: `error`, `fail`, `quiet` or `dec10`.
    on_error: &'static str,
    /// The options that report on the term, with the terms to unify.
    reports: Vec<(&'static str, Cell)>,
}

impl ReadOptions {
    /// Runs a reading function under the syntax that the options ask for.
    fn reading<Value>(&self, machine: &mut Machine, read: impl FnOnce(Reader) -> Value) -> Value {
        machine.with_syntax_of(self.module, |machine| {
            let usual = machine.flags.dialect();
            let dialect = Dialect {
                double_quotes: self.double_quotes.unwrap_or(usual.double_quotes),
                back_quotes: self.back_quotes.unwrap_or(usual.back_quotes),
                any_dots: true,
                dot_lists: self.dot_lists,
                ..usual
            };
            read(Reader { dialect, ..term_reader(machine) })
        })
    }
}

fn read_options(machine: &mut Machine, list: Cell) -> Fallible<ReadOptions> {
    let known = [
        "variables",
        "variable_names",
        "singletons",
        "term_position",
        "comments",
        "double_quotes",
        "back_quotes",
        "syntax_errors",
        "module",
        "cycles",
        "dotlists",
    ];
    let mut options = ReadOptions { on_error: "error", ..ReadOptions::default() };
    for (name, value, option) in named_options(machine, list, "read_option", &known)? {
        let choose =
            |words| option_word(machine, value, words, Fault::Domain("read_option", option));
        match name {
            "double_quotes" => options.double_quotes = Some(QUOTES[choose(QUOTE_NAMES)?]),
            "back_quotes" => options.back_quotes = Some(QUOTES[choose(QUOTE_NAMES)?]),
            "module" => options.module = Some(machine.expect_atom(value)?),
            "cycles" => options.ties_cycles = choose(&["false", "true"])? == 1,
            "dotlists" => options.dot_lists = choose(&["false", "true"])? == 1,
            "syntax_errors" => options.on_error = ON_ERROR[choose(ON_ERROR)?],
            _ => options.reports.push((name, value)),
        }
    }
    Ok(options)
}

const ON_ERROR: &[&str] = &["error", "fail", "quiet", "dec10"];

/// Takes the text of the next clause from the stream, asking for no more lines than it needs.
fn take_clause(machine: &mut Machine, stream: StreamId) -> Fallible<String> {
    let mut scanner = ClauseScanner::default();
    let dialect = machine.flags.dialect();
    let length = loop {
        let text = machine.host.streams.buffered(stream);
        let length = text.len();
        match scanner.scan(text, dialect) {
            Some(end) if end < length => break end,
            _ if !read_more(machine, stream)? => break length,
            _ => {}
        }
    };
    Ok(machine.host.streams.buffered(stream)[..length].into())
}

fn read(machine: &mut Machine, stream: Option<Cell>, term: Cell, options: Cell) -> Fallible<bool> {
    if stream.is_some_and(Cell::is_variable) {
        return Fault::Instantiation.raise();
    }
    let options = read_options(machine, options)?;
    let stream = input_stream(machine, stream)?;
    let dialect = machine.flags.dialect();
    loop {
        let text = take_clause(machine, stream)?;
        let start = options
            .reports
            .iter()
            .any(|report| matches!(report.0, "term_position" | "comments"))
            .then(|| open_stream(machine, stream).position_after(first_token(&text, dialect)));
        let start = start.map(|start| [open_stream(machine, stream).position_after(0), start]);
        let checked = machine.host.streams.check_clause(stream, text.len(), dialect);
        machine.host.streams.consume(stream, text.len());
        checked.map_err(|error| stream_fault(machine, "read", stream, error))?;
        let text = converted(machine, text);
        machine.room(cells_to_read(&text))?;
        match options.reading(machine, |mut reader| reader.read(&text, &mut 0)) {
            Ok(read) => {
                if read.is_none() {
                    machine.host.streams.consume_end(stream);
                }
                return report(machine, read, &text, start, term, &options);
            }
            Err(error) if !complain(machine, &error, &text, &options)? => return Ok(false),
            Err(_) => {}
        }
    }
}

fn converted(machine: &Machine, text: String) -> String {
    if !machine.flags.char_conversion || machine.operators.conversions.is_empty() {
        return text;
    }
    let convert = |from| machine.operators.conversions.get(&from).copied().unwrap_or(from);
    convert_characters(&text, machine.flags.iso, convert)
}

/// Throws or prints the error, and tells whether to try the next clause.
fn complain(
    machine: &mut Machine,
    error: &SyntaxError,
    text: &str,
    options: &ReadOptions,
) -> Fallible<bool> {
    match options.on_error {
        "error" => return Err(syntax_fault(machine, error, text)),
        "quiet" => {}
        _ => put_text(
            machine,
            StreamId::ERROR,
            &(error.diagnostic(text).render(text, false) + "\n"),
        )?,
    }
    Ok(options.on_error == "dec10")
}

/// About the most cells that reading a text takes: a list of codes has two for each byte, all else
/// a few for each token, and the reader's own stack more for each open bracket.
fn cells_to_read(text: &str) -> usize {
    if text.len() < 1 << 16 {
        return 2 * text.len();
    }
    let mut breaks = 0;
    let mut depth = 0_usize;
    let mut deepest = 0;
    for byte in text.bytes().filter(|byte| !byte.is_ascii_alphanumeric()) {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' | b'`' => breaks = text.len(),
            _ => {}
        }
        breaks += 1;
        deepest = deepest.max(depth);
    }
    (3 * breaks + text.len() / 8).min(2 * text.len()) + 8 * deepest
}

fn read_text(machine: &mut Machine, text: Cell, term: Cell, options: Cell) -> Fallible<bool> {
    let text = text_of(machine, text)?;
    let options = read_options(machine, options)?;
    machine.room(cells_to_read(&text))?;
    match options.reading(machine, |mut reader| reader.read_text(&text)) {
        Ok(read) => report(machine, read, &text, None, term, &options),
        Err(error) => complain(machine, &error, &text, &options).map(|_| false),
    }
}

/// Unifies the term and the options with what was read from the text. In a stream, `start`
/// is where the text begins and where the term does.
fn report(
    machine: &mut Machine,
    read: Option<Read>,
    text: &str,
    start: Option<[Position; 2]>,
    term: Cell,
    options: &ReadOptions,
) -> Fallible<bool> {
    let (mut found, offset, variables) = match read {
        Some(read) => (read.term, read.span.start, read.variables),
        None => (Atom::END_OF_FILE.into(), text.len(), Vec::new()),
    };
    if options.ties_cycles
        && let Some(("@", &[template, substitutions])) = machine.name_of(found)
    {
        for substitution in machine.heap.elements(substitutions)? {
            let sides = machine.heap.unpack(substitution, Atom::EQUALS);
            let [variable, value] = sides.ok_or(Fault::Type("substitution", substitution))?;
            if !machine.unify(variable, value) {
                return Ok(false);
            }
        }
        found = machine.heap.resolve(template);
    }
    let mut pairs = vec![(term, found)];
    for &(name, wanted) in &options.reports {
        let value = if name == "term_position" {
            let mut in_text = Position { bytes: offset, ..Position::default() };
            in_text.advance(&text[..offset]);
            position_term(machine, start.map_or(in_text, |start| start[1]))
        } else if name == "comments" {
            comment_list(machine, text, start.map_or_else(Position::default, |start| start[0]))?
        } else if name == "variables" {
            machine.heap.list(machine.heap.variables(found))
        } else {
            let chosen = variables.iter().filter(|it| name != "singletons" || it.occurrences == 1);
            let bindings = chosen.map(|variable| {
                let name = machine.atom(variable.name.of(text));
                machine.heap.compound(Atom::EQUALS, &[name, variable.cell])
            });
            let bindings: Vec<Cell> = bindings.collect();
            machine.heap.list(bindings)
        };
        pairs.push((wanted, value));
    }
    Ok(pairs.into_iter().all(|(wanted, value)| machine.unify(wanted, value)))
}

/// `Position-String` for each comment in a text that begins at this position.
fn comment_list(machine: &mut Machine, text: &str, mut position: Position) -> Fallible<Cell> {
    let spans = comments(text, machine.flags.dialect());
    machine.room(16 * spans.len() + text.len() / 8)?;
    let mut passed = 0;
    let pairs = spans.into_iter().map(|span| {
        position.advance(&text[passed..span.start]);
        position.bytes += span.start - passed;
        passed = span.start;
        let pair = [position_term(machine, position), machine.heap.string(span.of(text))];
        machine.heap.compound(Atom::MINUS, &pair)
    });
    let pairs: Vec<Cell> = pairs.collect();
    Ok(machine.heap.list(pairs))
}

fn term_text(machine: &mut Machine, term: Cell, text: Cell, form: Form) -> Fallible<bool> {
    if !text.is_variable() {
        return read_text(machine, text, term, Cell::NIL);
    }
    let options = WriteOptions { numbervars: false, ..WriteOptions::quoted(machine.flags.iso) };
    let written = written_text(machine, term, options)?;
    unify_text(machine, text, form, &written)
}
