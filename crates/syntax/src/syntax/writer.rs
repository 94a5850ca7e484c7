//! Terms to text, with an explicit stack.
//!
//! Brackets and spaces appear only where reading needs them, or where the dialect's custom has
//! them. A cyclic term is written as `@(Template, Substitutions)` unless the caller names its
//! cycles or limits the depth.

use super::spelling::{is_variable_name, quote};
use super::tokens::{is_alphanumeric, is_solo, is_symbol};
use super::{
    Fixity, Operator, Operators, Specifier, append_number, format_number, quote_atom, variable_name,
};
use crate::term::{Atom, Atoms, Cell, Fault, Functor, Heap, Map, Number, Tag, View};

/// A text this short and of limited depth leaves cycles unnamed.
const GLANCE_BYTES: usize = 512;

/// Gives names to variables, and to the compounds that [`Heap::cycles`] finds.
pub type VariableNames<'names> = &'names dyn Fn(Cell) -> Option<String>;

/// The default is what `write_term/2` does without options.
#[derive(Clone, Copy)]
pub struct WriteOptions<'names> {
    pub iso: bool,
    pub quoted: bool,
    pub ignore_ops: bool,
    /// A list cell is written as `.(Head,Tail)`.
    pub dot_lists: bool,
    pub numbervars: bool,
    /// A space after each comma: `spacing(next_argument)`.
    pub spacing: bool,
    /// Deeper subterms and later elements become `...`; 0 sets no limit.
    pub max_depth: usize,
    /// Below 999 the term is an operand, so an atom that is an operator gets brackets too.
    pub priority: u16,
    /// A named cycle is written as its name, except where it is the whole term.
    pub names: Option<VariableNames<'names>>,
    /// The most bytes to add.
    pub max_bytes: usize,
}

impl Default for WriteOptions<'_> {
    fn default() -> Self {
        WriteOptions {
            iso: false,
            quoted: false,
            ignore_ops: false,
            dot_lists: false,
            numbervars: false,
            spacing: false,
            max_depth: 0,
            priority: 1200,
            names: None,
            max_bytes: 1 << 30,
        }
    }
}

impl WriteOptions<'_> {
    /// As `write/1` writes.
    pub fn plain(iso: bool) -> Self {
        WriteOptions { iso, numbervars: true, ..Default::default() }
    }

    /// As `writeq/1` writes.
    pub fn quoted(iso: bool) -> Self {
        WriteOptions { quoted: true, ..Self::plain(iso) }
    }

    /// As answers, trace lines and listings are written.
    pub fn spaced(iso: bool) -> Self {
        WriteOptions { spacing: true, ..Self::quoted(iso) }
    }
}

/// The text would pass `max_bytes`. Its start has been added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLong;

impl From<TooLong> for Box<Fault> {
    fn from(_: TooLong) -> Box<Fault> {
        Box::new(Fault::Resource("memory"))
    }
}

/// As [`write_term`], but a text that is too long ends in `...`. Tells whether it is whole.
pub fn write_abridged(
    heap: &Heap,
    atoms: &Atoms,
    operators: &Operators,
    term: Cell,
    options: &WriteOptions,
    output: &mut String,
) -> bool {
    let is_whole = write_term(heap, atoms, operators, term, options, output).is_ok();
    if !is_whole {
        output.push_str("...");
    }
    is_whole
}

/// Appends the term to `output`.
pub fn write_term(
    heap: &Heap,
    atoms: &Atoms,
    operators: &Operators,
    term: Cell,
    options: &WriteOptions,
    output: &mut String,
) -> Result<(), TooLong> {
    let term = heap.resolve(term);
    let limit = output.len().saturating_add(options.max_bytes);
    let tasks = Vec::new();
    let cycles = Map::default();
    let last = ' ';
    let mut writer =
        Writer { heap, atoms, operators, options, output, tasks, cycles, last, prefix: None };
    let place = Context { priority: options.priority, operand: options.priority < 999, depth: 1 };
    if term.is_compound() && writer.substitute_cycles(term) {
        writer.token("@(");
    } else {
        writer.expand(term, place);
    }
    // Only a term with shared parts takes this many steps, and its text may be hopelessly long.
    let mut patience = 4 * heap.top() + (1 << 20);
    while writer.output.len() <= limit {
        patience = patience.wrapping_sub(1);
        if patience == 0 && !limits_depth(options) && writer.subterms(term) > options.max_bytes {
            break;
        }
        match writer.tasks.pop() {
            Some(task) => writer.take(task),
            None => return Ok(()),
        }
    }
    while output.len() > limit {
        output.pop();
    }
    Err(TooLong)
}

/// Whether a token that ends in `last` and one that starts with `first` would read as one.
#[inline]
fn joins(last: char, first: char) -> bool {
    match first {
        '\'' => last == '\'' || last.is_ascii_digit(),
        _ if is_alphanumeric(first) => is_alphanumeric(last),
        _ => is_symbol(first) && is_symbol(last),
    }
}

/// Whether the text of a term needs a space before it, after other text that ends in `last`.
pub fn needs_space(last: char, text: &str) -> bool {
    match text.chars().next() {
        Some('(') => !last.is_whitespace() && !"()[]{},|".contains(last),
        Some('"') => last == '"',
        first => first.is_some_and(|first| joins(last, first)),
    }
}

fn is_bracket_pair(name: Atom) -> bool {
    name == Atom::NIL || name == Atom::CURLY
}

/// Whether the depth limit is low enough to be what ends a cyclic term's text.
fn limits_depth(options: &WriteOptions) -> bool {
    (1..1 << 16).contains(&options.max_depth)
}

#[derive(Clone, Copy)]
struct Context {
    priority: u16,
    operand: bool,
    depth: u32,
}

impl Context {
    fn argument(depth: u32) -> Context {
        Context { priority: 999, operand: false, depth }
    }

    fn operand(priority: u16, depth: u32) -> Context {
        Context { priority, operand: true, depth }
    }
}

#[derive(Clone, Copy)]
enum Task {
    Term(Cell, Context),
    /// A term that is written out even if it is a named cycle.
    Expand(Cell, Context),
    /// A compound's arguments from this index on, at this depth.
    Arguments(Cell, u32, u32),
    /// What follows a list's element of this depth.
    Tail(Cell, u32),
    /// A dict's entries from this index on, at this depth.
    Entries(Cell, u32, u32),
    /// The colon before this value. As after a prefix operator, a bracket may not touch it.
    Colon(Cell),
    Infix(Atom),
    Postfix(Atom),
    /// The bracketed term after the operand of `[]` or `{}`, at this depth.
    Block(Cell, u32),
    Punctuation(char),
}

struct Writer<'write> {
    heap: &'write Heap,
    atoms: &'write Atoms,
    operators: &'write Operators,
    options: &'write WriteOptions<'write>,
    output: &'write mut String,
    tasks: Vec<Task>,
    cycles: Map<Cell, String>,
    last: char,
    /// The last token, if it was a prefix operator.
    prefix: Option<Atom>,
}

impl Writer<'_> {
    /// VariableNames the term's cycles. If the caller leaves some unnamed, plans what follows `@(`.
    fn substitute_cycles(&mut self, term: Cell) -> bool {
        let mut unnamed = Vec::new();
        // Finding cycles takes a walk over the whole term, which a short text is not worth.
        let is_glance = self.options.names.is_none() || self.options.max_bytes <= GLANCE_BYTES;
        if limits_depth(self.options) && is_glance {
            return false;
        }
        for cycle in self.heap.cycles(term) {
            if let Some(name) = self.options.names.and_then(|names| names(cycle)) {
                self.cycles.insert(cycle, name);
            } else if !limits_depth(self.options) {
                unnamed.push(cycle);
                self.cycles.insert(cycle, format!("S_{}", unnamed.len()));
            }
        }
        if unnamed.is_empty() {
            return false;
        }
        self.tasks.extend([')', ']'].map(Task::Punctuation));
        for (index, &cycle) in unnamed.iter().enumerate().rev() {
            let side = Context::operand(699, 1);
            self.tasks.extend([Task::Expand(cycle, side), Task::Infix(Atom::EQUALS)]);
            let separator = Task::Punctuation(if index == 0 { '[' } else { ',' });
            self.tasks.extend([Task::Term(cycle, side), separator]);
        }
        self.tasks.extend([Task::Punctuation(','), Task::Term(term, Context::argument(1))]);
        true
    }

    /// How many subterms the text has at least, found by entering each shared one only once.
    fn subterms(&self, term: Cell) -> usize {
        let mut counts = Map::<Cell, usize>::default();
        let mut pending = vec![(term, false)];
        while let Some((term, entered)) = pending.pop() {
            let parts = self.heap.arguments(term).iter().map(|&part| self.heap.resolve(part));
            if entered {
                let parts = parts.map(|part| counts.get(&part).copied().unwrap_or(1));
                counts.insert(term, parts.fold(1, usize::saturating_add));
            } else if term.is_compound() && counts.try_insert(term, 1).is_ok() {
                pending.push((term, true));
                pending.extend(parts.map(|part| (part, false)));
            }
        }
        counts.get(&term).copied().unwrap_or(1)
    }

    /// Writes a token, after a space if it would join the last one; tells whether it did.
    fn token(&mut self, text: &str) -> bool {
        let Some(first) = text.chars().next() else { return false };
        let last = self.last;
        let spaced = match self.prefix.take() {
            Some(_) if self.opens_arguments(first) => true,
            Some(Atom::MINUS) if first.is_ascii_digit() => true,
            _ => joins(last, first) && (self.options.iso || !is_solo(last) && !is_solo(first)),
        };
        if spaced {
            self.output.push(' ');
        }
        self.output.push_str(text);
        self.last = text.chars().next_back().unwrap_or(first);
        spaced
    }

    /// Whether this character, if it touched a name, would start its arguments or a dict.
    fn opens_arguments(&self, mark: char) -> bool {
        mark == '(' || mark == '{' && !self.options.iso
    }

    fn punctuation(&mut self, mark: char) {
        if self.prefix.take().is_some() && self.opens_arguments(mark) {
            self.output.push(' ');
        }
        self.output.push(mark);
        self.last = mark;
        if mark == ',' && self.options.spacing {
            self.punctuation(' ');
        }
    }

    fn atom(&mut self, atom: Atom) -> bool {
        let text = self.atoms.text(atom);
        match atom {
            _ if !self.options.quoted => self.token(text),
            Atom::QUOTED_NIL => self.token("'[]'"),
            _ => self.token(&quote_atom(text, self.options.iso)),
        }
    }

    fn bracket(&mut self, open: char, close: char) {
        self.punctuation(open);
        self.tasks.push(Task::Punctuation(close));
    }

    fn too_deep(&self, depth: u32) -> bool {
        (1..depth as usize).contains(&self.options.max_depth)
    }

    fn take(&mut self, task: Task) {
        match task {
            Task::Term(term, place) => {
                let term = self.heap.resolve(term);
                match self.cycles.get(&term) {
                    Some(name) => _ = self.token(&name.clone()),
                    None => self.expand(term, place),
                }
            }
            Task::Expand(term, place) => self.expand(term, place),
            Task::Arguments(term, index, depth) => {
                let Some(&argument) = self.heap.arguments(term).get(index as usize) else {
                    return self.punctuation(')');
                };
                if index > 0 {
                    self.punctuation(',');
                }
                let rest = Task::Arguments(term, index + 1, depth);
                self.tasks.extend([rest, Task::Term(argument, Context::argument(depth))]);
            }
            Task::Tail(tail, depth) => {
                let tail = self.heap.resolve(tail);
                let deeper = depth.saturating_add(1);
                if tail.is(Tag::List) && !self.too_deep(deeper) && !self.cycles.contains_key(&tail)
                {
                    self.punctuation(',');
                    self.element(tail, deeper);
                } else if tail != Cell::NIL {
                    self.punctuation('|');
                    let depth = if tail.is(Tag::List) { deeper } else { depth };
                    self.tasks.push(Task::Term(tail, Context::argument(depth)));
                }
            }
            Task::Entries(term, index, depth) => {
                if index == 0 {
                    self.punctuation('{');
                }
                let (entries, _) = self.heap.arguments(term)[1..].as_chunks();
                let Some(&[value, key]) = entries.get(index as usize) else {
                    return self.punctuation('}');
                };
                if index > 0 {
                    self.punctuation(',');
                }
                self.tasks.extend([
                    Task::Entries(term, index + 1, depth),
                    Task::Term(value, Context::argument(depth)),
                    Task::Colon(value),
                    Task::Term(key, Context::argument(depth - 1)),
                ]);
            }
            Task::Colon(value) => {
                self.token(":");
                if self.operator(value).is_some() {
                    self.prefix = Some(Atom::COLON);
                }
            }
            Task::Infix(Atom::PERIOD) if self.is_dot() => _ = self.token("."),
            Task::Infix(Atom::COMMA) => self.punctuation(','),
            Task::Infix(Atom::BAR) => _ = self.token(if self.options.spacing { "| " } else { "|" }),
            Task::Infix(name) => {
                if self.atom(name) && (!self.options.iso || is_alphanumeric(self.last)) {
                    self.punctuation(' ');
                }
            }
            Task::Postfix(name) => _ = self.atom(name),
            Task::Block(inside, depth) => {
                // A brace that touched a name would start a dict.
                if !self.heap.resolve(inside).is(Tag::List) && !")]}".contains(self.last) {
                    self.punctuation(' ');
                }
                self.tasks.push(Task::Term(inside, Context::argument(depth)));
            }
            Task::Punctuation(mark) => self.punctuation(mark),
        }
    }

    fn element(&mut self, list: Cell, depth: u32) {
        let [head, tail] = [0, 1].map(|offset| self.heap[list.address() + offset]);
        self.tasks.extend([Task::Tail(tail, depth), Task::Term(head, Context::argument(depth))]);
    }

    /// Writes the start of a resolved term, and plans the rest.
    fn expand(&mut self, term: Cell, place: Context) {
        let options = self.options;
        match self.heap.view(term) {
            _ if self.too_deep(place.depth) => self.token("..."),
            View::Variable(variable) => {
                let name = options.names.and_then(|names| names(variable));
                self.token(&name.unwrap_or_else(|| format!("_{}", variable.address())))
            }
            View::Atom(atom) => {
                let is_operand = place.operand && !(options.iso && atom == Atom::COMMA);
                if is_operand && self.operators.contains(atom) {
                    self.bracket('(', ')');
                }
                self.atom(atom)
            }
            View::String(text) if options.quoted => self.token(&quote(text, '"', options.iso)),
            View::String(text) => self.token(text),
            View::Compound(name, arguments) => {
                self.compound(term, name, arguments, place);
                false
            }
            // Its first digits cost as much as all of them.
            View::Big
                if limits_depth(options)
                    && options.max_bytes <= GLANCE_BYTES
                    && let bits @ 8192.. =
                        64 * self.heap.box_cells(self.heap.resolve(term)).len() =>
            {
                self.token(&format!("<integer of about {} digits>", bits * 30103 / 100_000))
            }
            // Nothing can join a token that follows these, so it needs no text of its own.
            View::Integer(value) if matches!(self.last, ' ' | ',' | '(' | '[') => {
                append_number(&Number::Integer(value), options.iso, self.output);
                self.last = '0';
                self.prefix = None;
                false
            }
            _ => {
                let number = self.heap.as_number(term);
                number.is_some_and(|number| self.token(&format_number(&number, options.iso)))
            }
        };
    }

    fn numbered_variable(&self, name: Atom, arguments: &[Cell]) -> Option<String> {
        let (Atom::NUMBERED_VARIABLE, &[argument], true) =
            (name, arguments, self.options.numbervars)
        else {
            return None;
        };
        match self.heap.view(argument) {
            View::Integer(number @ 0..) => Some(variable_name(number as u64)),
            _ if self.options.iso => None,
            View::Integer(number) => Some(format!("S_{}", -number)),
            View::Atom(name) => {
                Some(self.atoms.text(name)).filter(|name| is_variable_name(name)).map(String::from)
            }
            _ => None,
        }
    }

    /// The operator that the term is written with.
    fn operator(&self, term: Cell) -> Option<Operator> {
        let View::Compound(name, arguments) = self.heap.view(term) else { return None };
        let get = |fixity| self.operators.get(name, fixity);
        match arguments.len() {
            _ if self.options.ignore_ops || self.heap.resolve(term).is(Tag::List) => None,
            2 if name == Atom::PERIOD && self.is_dot() && !self.is_function(arguments) => None,
            1 if name == Atom::CURLY => None,
            2 if is_bracket_pair(name) => {
                get(Fixity::Postfix).filter(|_| self.is_block(name, arguments[0]))
            }
            1 => get(Fixity::Postfix).or_else(|| get(Fixity::Prefix)),
            2 => get(Fixity::Infix),
            _ => None,
        }
    }

    /// Whether the term is written between this pair of brackets.
    fn is_block(&self, brackets: Atom, term: Cell) -> bool {
        let term = self.heap.resolve(term);
        let functor = if brackets == Atom::NIL { Functor::LIST } else { Functor::new(brackets, 1) };
        self.heap.functor(term) == Some(functor)
            && !self.options.dot_lists
            && !self.cycles.contains_key(&term)
    }

    /// Whether the dot is the operator of functions on dicts.
    fn is_dot(&self) -> bool {
        !self.options.iso && self.operators.get(Atom::PERIOD, Fixity::Infix) == Some(Operator::DOT)
    }

    /// Whether these two terms read back when only a dot is between them.
    fn is_function(&self, arguments: &[Cell]) -> bool {
        let is_word = |name| !quote_atom(self.atoms.text(name), false).starts_with(is_symbol);
        let is_plain = |term| match self.heap.view(term) {
            View::Variable(_) | View::String(_) => true,
            View::Atom(name) => is_word(name),
            View::Compound(name, _) => is_word(name) && !self.operators.contains(name),
            _ => false,
        };
        let is_chain = self.heap.functor(arguments[0]) == Some(Functor::DOT);
        (is_chain || is_plain(arguments[0])) && is_plain(arguments[1])
    }

    fn dict(&mut self, term: Cell, tag: Cell, depth: u32) {
        self.tasks.push(Task::Entries(term, 0, depth));
        match self.heap.view(tag) {
            // Without quotes these would not read as a tag.
            View::Atom(name)
                if self.options.quoted && !self.atoms.text(name).starts_with(is_alphanumeric) =>
            {
                self.token(&quote(self.atoms.text(name), '\'', false));
            }
            _ => self.tasks.push(Task::Term(tag, Context::argument(depth - 1))),
        }
    }

    fn compound(&mut self, term: Cell, name: Atom, arguments: &[Cell], place: Context) {
        let options = self.options;
        let depth = place.depth.saturating_add(1);
        if term.is(Tag::List) && options.dot_lists {
            self.token(".");
            self.punctuation('(');
            self.tasks.push(Task::Arguments(term, 0, depth));
        } else if term.is(Tag::List) && !(options.iso && options.ignore_ops) {
            self.bracket('[', ']');
            self.element(term, depth);
        } else if let Some(name) = self.numbered_variable(name, arguments) {
            self.token(&name);
        } else if let (Atom::CURLY, &[inside], false) = (name, arguments, options.ignore_ops) {
            self.bracket('{', '}');
            self.tasks.push(Task::Term(inside, Context { priority: 1200, operand: false, depth }));
        } else if name == Atom::DICT && arguments.len() % 2 == 1 && !options.iso {
            self.dict(term, arguments[0], depth);
        } else if let Some(operator) = self.operator(term) {
            // A postfix operator that is infix too would take what follows it as an operand.
            let ambiguous = place.operand
                && operator.specifier.fixity() == Fixity::Postfix
                && self.operators.get(name, Fixity::Infix).is_some();
            if operator.priority > place.priority || ambiguous {
                self.bracket('(', ')');
            }
            self.operation(name, operator, arguments, depth);
        } else {
            self.atom(name);
            self.punctuation('(');
            self.tasks.push(Task::Arguments(term, 0, depth));
        }
    }

    fn operation(&mut self, name: Atom, operator: Operator, arguments: &[Cell], depth: u32) {
        let is_block = is_bracket_pair(name) && arguments.len() == 2;
        let first = arguments[usize::from(is_block)];
        let inner = self.operator(first);
        let right = Context::operand(operator.right(), depth);
        match operator.specifier.fixity() {
            Fixity::Prefix => {
                self.atom(name);
                self.prefix = Some(name);
                // In ISO text `- 1` is a number, so the operand must not start with a digit.
                if self.options.iso && name == Atom::MINUS {
                    let unsigned = |number| !format_number(&number, true).starts_with('-');
                    if self.heap.as_number(first).is_some_and(unsigned)
                        || inner.is_some_and(|inner| inner.specifier.fixity() != Fixity::Prefix)
                    {
                        self.bracket('(', ')');
                        let inside = Context { priority: 1200, operand: false, depth };
                        return self.tasks.push(Task::Term(first, inside));
                    }
                }
                return self.tasks.push(Task::Term(first, right));
            }
            Fixity::Infix => {
                self.tasks.extend([Task::Term(arguments[1], right), Task::Infix(name)])
            }
            Fixity::Postfix if is_block => self.tasks.push(Task::Block(arguments[0], depth)),
            Fixity::Postfix => self.tasks.push(Task::Postfix(name)),
        }
        // A left operand that is open to its right at this priority would swallow the operator.
        let open = inner.is_some_and(|it| matches!(it.specifier, Specifier::Fy | Specifier::Xfy));
        let priority = if open { operator.priority - 1 } else { operator.left() };
        self.tasks.push(Task::Term(first, Context::operand(priority, depth)));
    }
}
