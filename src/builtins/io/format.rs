//! The primitive behind `format/1,2,3`: directives, numbers and columns.
//!
//! A built-in cannot run Prolog, which `~p`, `~k`, `~W`, `~@` and a program's own directives need. So a first call that meets
//! one of them writes nothing and gives their goals, and the library calls again with the text
//! that each goal wrote.

use super::{open_stream, output_stream, put_text};
use crate::builtins::database::expect_head;
use crate::builtins::text::{
    Form, append_text, blame, character_of, character_of_code, check_text, deliver, with_buffer,
};
use crate::host::Position;
use crate::machine::{Builtin, Machine, builtin};
use crate::syntax::{WriteOptions, append_number, write_term};
use crate::term::{Atom, Cell, Fallible, Fault, ListEnd, Number, Tag};
use dashu_int::IBig;
use std::iter::repeat_n;
use std::str::Chars;

pub const BUILTINS: &[Builtin] = &[
    builtin("$format(+Output, +Format, +Arguments, +Texts, -Goals)", "", |machine, arguments| {
        let arity = if arguments[0] == Cell::NIL { 2 } else { 3 };
        with_buffer(machine, |machine, template| {
            with_buffer(machine, |machine, text| format(machine, arguments, template, text))
        })
        .map_err(|fault| blame(machine, "format", arity, fault))
    }),
    builtin(
        "format_predicate(+Character, :Head)",
        "Adds a directive to format/2. Head's predicate gets the column argument, or `default`, \
         and then as many of the arguments as it has room for.",
        format_predicate,
    ),
    builtin("$format_predicates(-Pairs)", "", |machine, arguments| {
        let Machine { flags, heap, .. } = machine;
        let pairs = flags.format_directives.iter().map(|(&character, &(module, functor))| {
            let indicator = heap.indicator(functor);
            let indicator = heap.compound(Atom::COLON, &[module.into(), indicator]);
            heap.compound(Atom::MINUS, &[Cell::count(character as usize), indicator])
        });
        let pairs = pairs.collect();
        machine.unify_list(arguments[0], pairs)
    }),
];

/// The characters that have a meaning after a tilde. The library relies on them, so they stay.
const BUILT_IN: &str = "~nNt|+iwqascdDIrRefgpkW@*`:0123456789";

fn format_predicate(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let character = character_of(machine, arguments[0]);
    let character = character.ok_or_else(|| Fault::expected("character", arguments[0]))?;
    let (module, head, functor) = expect_head(machine, arguments[1])?;
    if functor.arity() == 0 {
        return Fault::Type("compound", head).raise();
    }
    // A submission cannot take over a directive of the tests that mark it.
    let is_taken =
        machine.marking.is_some() && machine.flags.format_directives.contains_key(&character);
    if is_taken || BUILT_IN.contains(character) {
        return Fault::Permission("modify", "format_character", arguments[0]).raise();
    }
    machine.atoms.pin(functor.name());
    machine.flags.format_directives.insert(character, (machine.atoms.pin(module), functor));
    Ok(true)
}

fn format(
    machine: &mut Machine,
    arguments: &[Cell],
    template: &mut String,
    text: &mut String,
) -> Fallible<bool> {
    let output = arguments[0];
    let stream = match Form::of_sink(machine, output) {
        Some(_) => None,
        None => Some(output_stream(machine, (output != Cell::NIL).then_some(output))?),
    };
    append_text(machine, arguments[1], Form::String, template)?;
    let column = stream.map_or(0, |id| open_stream(machine, id).position.column);
    let position = Position { column, ..Position::default() };
    let mut formatter = Formatter {
        arguments: match machine.heap.walk_list(arguments[2], drop) {
            ListEnd::Nil => arguments[2],
            _ => machine.heap.pair(arguments[2], Cell::NIL),
        },
        texts: arguments[3],
        machine,
        goals: Vec::new(),
        page: Page { text, position, measured: 0, last_stop: 0, fills: Vec::new() },
    };
    let outcome = formatter.run(template);
    let goals = formatter.goals;
    let delivered = match stream {
        _ if !goals.is_empty() => true,
        Some(id) => put_text(machine, id, text).map(|()| true)?,
        None => outcome.is_err() || deliver(machine, output, text)?,
    };
    if goals.is_empty() {
        outcome?;
    }
    let goals = machine.heap.list(goals);
    Ok(delivered && machine.unify(arguments[4], goals))
}

/// The text so far, and the column that is still open at its end.
struct Page<'text> {
    text: &'text mut String,
    /// The position at the byte `measured`.
    position: Position,
    measured: usize,
    last_stop: usize,
    /// Where `~t` asked for padding, and with what.
    fills: Vec<(usize, char)>,
}

impl Page<'_> {
    fn column(&mut self) -> usize {
        self.position.advance(&self.text[self.measured..]);
        self.measured = self.text.len();
        self.position.column
    }

    /// Ends the open column. The fills share the padding; what is over goes to the middle on.
    fn stop(&mut self, padding: usize) {
        if self.fills.is_empty() {
            self.fills.push((self.text.len(), ' '));
        }
        let count = self.fills.len();
        let start = self.fills[0].0;
        let content = self.text.split_off(start);
        let mut copied = 0;
        for (index, (offset, fill)) in self.fills.drain(..).enumerate() {
            let extra = (index + count.div_ceil(2)) % count < padding % count;
            self.text.push_str(&content[std::mem::replace(&mut copied, offset - start)..copied]);
            self.text.extend(repeat_n(fill, padding / count + usize::from(extra)));
        }
        self.text.push_str(&content[copied..]);
        self.position.column += padding;
        self.measured = self.text.len();
        self.last_stop = self.position.column;
    }
}

struct Formatter<'machine> {
    machine: &'machine mut Machine,
    /// What is left of the two lists.
    arguments: Cell,
    texts: Cell,
    goals: Vec<Cell>,
    page: Page<'machine>,
}

/// Takes the first element off a resolved list.
fn take_first(machine: &Machine, list: &mut Cell) -> Option<Cell> {
    let address = list.is(Tag::List).then_some(list.address())?;
    *list = machine.heap.resolve(machine.heap[address + 1]);
    Some(machine.heap.resolve(machine.heap[address]))
}

impl Formatter<'_> {
    fn run(&mut self, mut template: &str) -> Fallible<()> {
        while let Some(tilde) = template.bytes().position(|byte| byte == b'~') {
            self.page.text.push_str(&template[..tilde]);
            let mut rest = template[tilde + 1..].chars();
            let count = self.count(&mut rest)?;
            // The colon asks for the locale's digit groups, and there is no locale.
            let directive = rest.find(|&character| character != ':').unwrap_or('\0');
            self.directive(directive, count)?;
            self.machine.work(1);
            template = rest.as_str();
        }
        self.page.text.push_str(template);
        if self.arguments != Cell::NIL { self.complain("too many arguments") } else { Ok(()) }
    }

    fn complain<Value>(&mut self, message: &str) -> Fallible<Value> {
        let message = self.machine.atom(message);
        Fault::Formal(self.machine.structure("format", &[message])).raise()
    }

    fn unsuitable<Value>(&mut self, directive: char, argument: Cell) -> Fallible<Value> {
        let directive = self.machine.atoms.character(directive).into();
        Fault::Formal(self.machine.structure("format_argument_type", &[directive, argument]))
            .raise()
    }

    fn argument(&mut self) -> Fallible<Cell> {
        take_first(self.machine, &mut self.arguments)
            .map_or_else(|| self.complain("not enough arguments"), Ok)
    }

    /// The number between the tilde and the directive.
    fn count(&mut self, rest: &mut Chars) -> Fallible<Option<usize>> {
        let text = rest.as_str();
        if text.starts_with('`') {
            return Ok(rest.nth(1).map(|character| character as usize));
        } else if text.starts_with('*') {
            rest.next();
            return match self.argument()?.as_small() {
                Some(count @ 0..) => Ok(Some(usize::try_from(count).unwrap_or(usize::MAX))),
                _ => self.complain("no or negative integer for `*' argument"),
            };
        }
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        *rest = text[digits..].chars();
        Ok((digits > 0).then(|| text[..digits].parse().unwrap_or(usize::MAX)))
    }

    /// Checks that the text may grow by `count` characters.
    fn reserve(&mut self, count: usize) -> Fallible<()> {
        check_text(self.machine, self.page.text.len().saturating_add(count.saturating_mul(2)))?;
        self.machine.work(count / 64);
        Ok(())
    }

    /// Adds the text of a term. `[]` is no text, unless an atom is the likely form.
    fn push_term(&mut self, term: Cell, likely: Form) -> Fallible<Fallible<()>> {
        let start = self.page.text.len();
        let outcome = append_text(self.machine, term, likely, self.page.text);
        if outcome.is_err() {
            self.page.text.truncate(start);
        }
        self.machine.work((self.page.text.len() - start) / 128);
        self.reserve(0).map(|()| outcome)
    }

    fn push(&mut self, text: &str) -> Fallible<()> {
        self.reserve(text.len() / 2).map(|()| self.page.text.push_str(text))
    }

    fn repeat(&mut self, character: char, count: usize) -> Fallible<()> {
        self.reserve(count).map(|()| self.page.text.extend(repeat_n(character, count)))
    }

    fn directive(&mut self, directive: char, count: Option<usize>) -> Fallible<()> {
        match directive {
            '~' => self.push("~"),
            'n' => self.repeat('\n', count.unwrap_or(1)),
            'N' => {
                let needed = self.page.column() > 0;
                self.repeat('\n', needed.into())
            }
            't' => {
                let fill = count.and_then(|code| character_of_code(code as i64));
                self.page.fills.push((self.page.text.len(), fill.unwrap_or(' ')));
                Ok(())
            }
            '|' | '+' => {
                let column = self.page.column();
                let relative = self.page.last_stop.saturating_add(count.unwrap_or(8));
                let target = if directive == '+' { relative } else { count.unwrap_or(column) };
                let padding = target.saturating_sub(column);
                self.reserve(padding).map(|()| self.page.stop(padding))
            }
            'i' => self.argument().map(drop),
            'w' | 'q' => {
                let term = self.argument()?;
                let machine = &*self.machine;
                let max_bytes = (machine.spare_bytes() / 2).saturating_sub(self.page.text.len());
                let options = WriteOptions {
                    quoted: directive == 'q',
                    max_bytes,
                    ..WriteOptions::plain(machine.flags.iso)
                };
                write_term(
                    &machine.heap,
                    &machine.atoms,
                    &machine.operators,
                    term,
                    &options,
                    self.page.text,
                )
                .map_err(|_| Fault::Resource("memory").into())
            }
            'a' | 's' => {
                let term = self.argument()?;
                match directive {
                    'a' if !term.is_compound() && (term != Cell::NIL || self.machine.flags.iso) => {
                        self.push_term(term, Form::Atom)?
                    }
                    's' if self.machine.heap.as_number(term).is_none() => {
                        self.push_term(term, Form::Codes)?
                    }
                    _ => Fault::Instantiation.raise(),
                }
                .or_else(|_| self.unsuitable(directive, term))
            }
            'c' => {
                let code = self.argument()?;
                match code.as_small().and_then(character_of_code) {
                    Some(character) => self.repeat(character, count.unwrap_or(1)),
                    None => self.unsuitable(directive, code),
                }
            }
            'd' | 'D' | 'I' | 'r' | 'R' | 'e' | 'f' | 'g' => self.number(directive, count),
            'p' | 'k' | 'W' | '@' => {
                let term = self.argument()?;
                let options = if directive == 'W' { self.argument()? } else { Cell::NIL };
                if let Some(text) = take_first(self.machine, &mut self.texts) {
                    return self.push_term(text, Form::Atom)?;
                }
                self.goals.push(match directive {
                    'p' => self.machine.structure("print", &[term]),
                    'k' => self.machine.structure("write_canonical", &[term]),
                    'W' => self.machine.structure("write_term", &[term, options]),
                    _ => term,
                });
                Ok(())
            }
            _ => self.own_directive(directive, count),
        }
    }

    /// A directive of the program's. Its predicate takes the count, and then its arguments.
    fn own_directive(&mut self, directive: char, count: Option<usize>) -> Fallible<()> {
        let Some(&(module, functor)) = self.machine.flags.format_directives.get(&directive) else {
            let directive = self.machine.atoms.character(directive);
            return Fault::Existence("format_character", directive.into()).raise();
        };
        let count =
            count.map(|count| self.machine.heap.integer(count.min(i64::MAX as usize) as i64));
        let mut arguments = vec![count.unwrap_or_else(|| self.machine.atom("default"))];
        while arguments.len() < functor.arity() {
            arguments.push(self.argument()?);
        }
        if let Some(text) = take_first(self.machine, &mut self.texts) {
            return self.push_term(text, Form::Atom)?;
        }
        let goal = self.machine.heap.compound(functor.name(), &arguments);
        self.goals.push(self.machine.heap.compound(Atom::COLON, &[module.into(), goal]));
        Ok(())
    }

    fn number(&mut self, directive: char, count: Option<usize>) -> Fallible<()> {
        let term = self.argument()?;
        if let ('d', None, Some(value)) = (directive, count, term.as_small()) {
            append_number(&Number::Integer(value), false, self.page.text);
            return self.reserve(0);
        }
        let number = self.machine.evaluate(term)?;
        self.reserve(count.unwrap_or(0))?;
        let digits = count.unwrap_or(6);
        let integer = match &number {
            Number::Integer(value) => Some(IBig::from(*value)),
            Number::Big(value) => Some(value.clone()),
            Number::Float(_) => None,
        };
        let text = match (directive, integer) {
            ('d', Some(integer)) => decimal(&integer, count.unwrap_or(0), None),
            ('D', Some(integer)) => decimal(&integer, count.unwrap_or(0), Some((3, ','))),
            ('I', Some(integer)) => decimal(&integer, 0, Some((count.unwrap_or(3).max(1), '_'))),
            ('r' | 'R', Some(integer)) => {
                let radix = count.unwrap_or(8);
                if !(2..=36).contains(&radix) {
                    return Fault::Domain("radix", Cell::count(radix.min(u32::MAX as usize)))
                        .raise();
                }
                let text = integer.in_radix(radix as _).to_string();
                if directive == 'R' { text.to_uppercase() } else { text }
            }
            ('f', Some(integer)) if digits == 0 => integer.to_string(),
            ('f', Some(integer)) => format!("{integer}.{}", "0".repeat(digits)),
            ('e' | 'g', Some(integer)) if number.to_float().is_infinite() => {
                beyond_floats(&integer, directive, digits)
            }
            ('e' | 'f' | 'g', _) => float(number.to_float(), directive, digits),
            _ => return self.unsuitable(directive, term),
        };
        self.push(&text)
    }
}

/// The integer with a point before its last `places` digits, and the rest in groups.
fn decimal(integer: &IBig, places: usize, groups: Option<(usize, char)>) -> String {
    let mut digits = integer.to_string();
    if places == 0 && groups.is_none() {
        return digits;
    }
    let mut text: String = digits.drain(..usize::from(*integer < IBig::ZERO)).collect();
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    for (digit, left) in digits.chars().zip((0..digits.len()).rev()) {
        text.push(digit);
        match groups {
            _ if left == places && places > 0 => text.push('.'),
            Some((size, mark)) if left > places && (left - places).is_multiple_of(size) => {
                text.push(mark)
            }
            _ => {}
        }
    }
    text
}

/// As `%e` or `%g` would write an integer that is too large for a float.
fn beyond_floats(integer: &IBig, style: char, digits: usize) -> String {
    let (sign, size) = if *integer < IBig::ZERO { ("-", -integer) } else { ("", integer.clone()) };
    let length = size.to_string().len();
    let places = digits.saturating_sub((style == 'g').into());
    let dropped = length.saturating_sub(places + 1);
    let unit = IBig::from(10).pow(dropped);
    let rounded = ((size + &unit / IBig::from(2)) / unit).to_string();
    let fraction: String =
        rounded.chars().skip(1).chain(repeat_n('0', places)).take(places).collect();
    let fraction = if style == 'g' { fraction.trim_end_matches('0') } else { &fraction };
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{}{point}{fraction}e+{}", &rounded[..1], dropped + rounded.len() - 1)
}

/// As C's `%e`, `%f` and `%g` write it.
fn float(value: f64, style: char, digits: usize) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    // No float has more exact digits than this, and the standard library takes few more.
    let exact = digits.min(1100);
    let scientific = |digits: usize| {
        let text = format!("{value:.digits$e}");
        let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
        (mantissa.to_owned(), exponent.parse::<i32>().unwrap_or(0))
    };
    let (mut text, exponent) = match style {
        'f' => (format!("{value:.exact$}"), None),
        'e' => {
            let (mantissa, exponent) = scientific(exact);
            (mantissa, Some(exponent))
        }
        _ => match scientific(exact.max(1) - 1) {
            (_, exponent) if (-4..exact.max(1) as i32).contains(&exponent) => {
                (format!("{value:.*}", (exact.max(1) as i32 - 1 - exponent) as usize), None)
            }
            (mantissa, exponent) => (mantissa, Some(exponent)),
        },
    };
    if style != 'g' {
        text.extend(repeat_n('0', digits - exact));
    } else if text.contains('.') {
        text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    }
    text + &exponent.map_or(String::new(), |exponent| format!("e{exponent:+03}"))
}
