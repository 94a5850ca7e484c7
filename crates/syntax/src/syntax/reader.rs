//! Tokens to terms, by operator precedence with an explicit stack.
//!
//! The parser alternates between two states: it wants an operand, or it has one and looks for an
//! operator. A construct whose parts are still being read waits as a frame, and its finished
//! parts wait on the operand stack.

use super::constants::mark_constants;
use super::is_reserved_word;
use super::lexer::Lexer;
use super::recovery::recover;
use super::text::{Text, Values};
use super::tokens::{Kind, Token, is_symbol};
use super::{Dialect, Fixity, Operator, Operators, Problem, Quotes, Span, Specifier, SyntaxError};
use crate::term::{Atom, Atoms, Cell, Functor, Heap, Map, Tag, compare_keys};

pub struct Reader<'engine> {
    pub heap: &'engine mut Heap,
    pub atoms: &'engine mut Atoms,
    pub operators: &'engine Operators,
    pub dialect: Dialect,
}

#[derive(Clone, Debug)]
pub struct Read {
    pub term: Cell,
    /// The term's text, without the full stop.
    pub span: Span,
    /// In order of first occurrence, without `_`.
    pub variables: Vec<NamedVariable>,
    /// The heap address of each argument cell with the text of that argument, by rising address.
    /// The tails between a list's elements have none.
    pub spans: Vec<(usize, Span)>,
    /// Whether the term holds a function on a dict, such as `Point.x`.
    pub has_functions: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct NamedVariable {
    /// The first occurrence.
    pub name: Span,
    pub cell: Cell,
    pub occurrences: usize,
}

impl Read {
    /// The text of the argument whose cell is at this heap address.
    pub fn span_at(&self, address: usize) -> Option<Span> {
        let index = self.spans.binary_search_by_key(&address, |entry| entry.0).ok()?;
        Some(self.spans[index].1)
    }
}

impl Reader<'_> {
    /// The clause at `position`, which moves past it, even after an error. `None` at the end.
    pub fn read(&mut self, text: &str, position: &mut usize) -> Parsed<Option<Read>> {
        self.read_until(text, None, position, Kind::End)
    }

    /// The first term of a text in which the full stop may be left out.
    pub fn read_text(&mut self, text: &str) -> Parsed<Option<Read>> {
        self.read_until(text, None, &mut 0, Kind::EndOfText)
    }

    /// As [`Reader::read`], with the source's values in place of their placeholders.
    pub fn read_source(&mut self, source: &Text, position: &mut usize) -> Parsed<Option<Read>> {
        self.read_until(&source.text, source.values.as_deref(), position, Kind::End)
    }

    /// The same for [`Reader::read_text`].
    pub fn read_source_term(&mut self, source: &Text) -> Parsed<Option<Read>> {
        self.read_until(&source.text, source.values.as_deref(), &mut 0, Kind::EndOfText)
    }

    fn read_until(
        &mut self,
        text: &str,
        values: Option<&dyn Values>,
        position: &mut usize,
        end: Kind,
    ) -> Parsed<Option<Read>> {
        let mut lexer = Lexer::new(text, *position, self.dialect.iso);
        let token = lexer.token();
        let start = token.span.start;
        let top = self.heap.top();
        if token.kind == Kind::EndOfText {
            *position = text.len();
            return Ok(None);
        }
        let mut parser = Parser {
            heap: self.heap,
            atoms: self.atoms,
            operators: self.operators,
            dialect: self.dialect,
            values,
            lexer,
            token,
            previous: Span::new(start, start),
            place: Surroundings::WHOLE,
            frames: Vec::with_capacity(8),
            operands: Vec::with_capacity(16),
            variables: Vec::new(),
            variable_index: None,
            spans: Vec::with_capacity(8),
            has_functions: false,
        };
        match parser.clause(end) {
            Ok(Operand { term, span }) => {
                *position = parser.token.span.end;
                let Parser { variables, spans, has_functions, .. } = parser;
                let read = Read { term, span, variables, spans, has_functions };
                if self.dialect.strict {
                    mark_constants(parser.heap, parser.atoms, term, text, |it| read.span_at(it));
                }
                Ok(Some(read))
            }
            Err(problem) => {
                let opened = parser.frames.iter().rev().find_map(|frame| frame.bracket);
                let Parser { token: Token { span, kind }, previous, .. } = parser;
                let problem = match kind {
                    Kind::Bad(problem) => problem,
                    Kind::EndOfText if problem == Problem::OperatorExpected && opened.is_none() => {
                        Problem::MissingStop
                    }
                    Kind::EndOfText => Problem::EndOfFile,
                    _ => problem,
                };
                let iso = self.dialect.iso;
                let mut error = SyntaxError { problem, span, previous, opened, clause: start, iso };
                *position = recover(&mut error, text, iso);
                parser.heap.release(top);
                Err(Box::new(error))
            }
        }
    }
}

type Parsed<Value> = Result<Value, Box<SyntaxError>>;

/// Clauses with more variables than this look them up by hash.
const FEW_VARIABLES: usize = 16;

/// What the term being read may hold.
#[derive(Clone, Copy)]
struct Surroundings {
    priority: u16,
    comma_ends: bool,
    bar_ends: bool,
}

impl Surroundings {
    const WHOLE: Surroundings = Surroundings { priority: 1200, comma_ends: false, bar_ends: false };
}

#[derive(Clone, Copy)]
enum Construct {
    /// A prefix or infix operator, with its priority.
    Operation(Atom, u16),
    /// The postfix operator `[]` or `{}` with its priority, as in `Row[1]`.
    Block(Atom, u16),
    Arguments(Atom),
    Elements,
    Tail,
    Curly,
    /// Its parts are the tag, and then each key with its value.
    Dict,
    Round,
}

#[derive(Clone, Copy)]
struct Frame {
    construct: Construct,
    /// Where its text starts, and its opening bracket.
    start: usize,
    bracket: Option<usize>,
    /// Where its parts start on the operand stack.
    base: usize,
    outer: Surroundings,
}

#[derive(Clone, Copy)]
struct Operand {
    term: Cell,
    span: Span,
}

struct Parser<'read> {
    heap: &'read mut Heap,
    atoms: &'read mut Atoms,
    operators: &'read Operators,
    dialect: Dialect,
    values: Option<&'read dyn Values>,
    /// Stands just after `token`.
    lexer: Lexer<'read>,
    token: Token,
    previous: Span,
    place: Surroundings,
    frames: Vec<Frame>,
    operands: Vec<Operand>,
    variables: Vec<NamedVariable>,
    variable_index: Option<Map<&'read str, usize>>,
    spans: Vec<(usize, Span)>,
    has_functions: bool,
}

impl Parser<'_> {
    #[inline(always)]
    fn advance(&mut self) {
        self.previous = self.token.span;
        self.token = self.lexer.token();
    }

    fn accept(&mut self, punctuation: u8) -> bool {
        let found = matches!(self.token.kind, Kind::Punctuation(found) if found == punctuation);
        if found {
            self.advance();
        }
        found
    }

    fn clause(&mut self, end: Kind) -> Result<Operand, Problem> {
        'operand: loop {
            let mut start = self.token.span.start;
            let Some(mut term) = self.primary()? else { continue };
            let mut priority = 0;
            loop {
                let operand = Operand { term, span: Span::new(start, self.previous.end) };
                if let Some((name, operator)) = self.operator_after(priority) {
                    if name == Atom::PERIOD && self.is_stray_stop(term, operator) {
                        return Err(Problem::OperatorExpected);
                    }
                    self.advance();
                    let base = self.operands.len();
                    if operator.specifier.fixity() == Fixity::Infix {
                        self.open_operation(name, operator, start);
                        self.operands.push(operand);
                        continue 'operand;
                    }
                    self.operands.push(operand);
                    term = self.compound(name, base);
                    priority = operator.priority;
                    continue;
                }
                if let Kind::Punctuation(b'[' | b'{') = self.token.kind
                    && self.open_block(operand, priority)
                {
                    continue 'operand;
                }
                let Some(&frame) = self.frames.last() else {
                    let ends = matches!(self.token.kind, Kind::End) || self.token.kind == end;
                    return if ends { Ok(operand) } else { Err(self.obstacle()) };
                };
                self.operands.push(operand);
                priority = 0;
                term = match frame.construct {
                    Construct::Operation(name, own) => {
                        priority = own;
                        self.compound(name, frame.base)
                    }
                    Construct::Block(name, own) => {
                        priority = own;
                        self.block(name, frame.base)
                    }
                    Construct::Arguments(_) | Construct::Elements if self.accept(b',') => {
                        continue 'operand;
                    }
                    Construct::Elements if self.accept(b'|') => {
                        self.frames.pop();
                        self.frames.push(Frame { construct: Construct::Tail, ..frame });
                        continue 'operand;
                    }
                    Construct::Arguments(name) if self.accept(b')') => {
                        let is_cell = self.dialect.dot_lists
                            && name == Atom::PERIOD
                            && self.operands.len() == frame.base + 2;
                        let name = if is_cell { Atom::LIST } else { name };
                        let term = self.compound(name, frame.base);
                        self.value(frame.start, term).unwrap_or(term)
                    }
                    Construct::Elements if self.accept(b']') => self.list(frame.base, false),
                    Construct::Tail if self.accept(b']') => self.list(frame.base, true),
                    Construct::Curly if self.accept(b'}') => self.compound(Atom::CURLY, frame.base),
                    Construct::Dict if self.accept(b',') => {
                        self.key()?;
                        continue 'operand;
                    }
                    Construct::Dict if self.accept(b'}') => self.dict(frame.base)?,
                    Construct::Round if self.accept(b')') => {
                        self.operands.pop();
                        term
                    }
                    _ => return Err(self.obstacle()),
                };
                self.frames.pop();
                start = frame.start;
                self.place = frame.outer;
            }
        }
    }

    /// Why the token cannot follow a complete term.
    #[cold]
    fn obstacle(&mut self) -> Problem {
        let in_tail = matches!(self.frames.last(), Some(Frame { construct: Construct::Tail, .. }));
        let token = self.token;
        match token.kind {
            Kind::Punctuation(b',' | b'|') if in_tail => Problem::ListTail,
            Kind::Punctuation(b')' | b']' | b'}') | Kind::End => Problem::Unbalanced,
            _ if self.continues_term(token) => Problem::PriorityClash,
            _ => Problem::OperatorExpected,
        }
    }

    #[inline(always)]
    fn name(&mut self, token: Token) -> Option<Atom> {
        match token.kind {
            Kind::Name => Some(self.atoms.intern(token.span.of(self.lexer.text))),
            Kind::Quoted(b'\'') => Some(self.atoms.intern(&self.lexer.unquote(token.span))),
            _ => None,
        }
    }

    fn is_operator(&mut self, token: Token, fixity: Fixity) -> bool {
        self.name(token).is_some_and(|name| self.operators.get(name, fixity).is_some())
    }

    fn continues_term(&mut self, token: Token) -> bool {
        self.is_operator(token, Fixity::Infix) || self.is_operator(token, Fixity::Postfix)
    }

    /// Whether the token is best taken as the start of a term. `after` stands just after it.
    fn starts_term(&mut self, token: Token, after: Lexer) -> bool {
        let is_sign = token.span.of(after.text) == "-"
            && after.text[after.position..].starts_with(|next: char| next.is_ascii_digit());
        !is_closer(token)
            && (after.at_arguments()
                || is_sign
                || after.at_entries() && !token.span.of(after.text).starts_with(is_symbol)
                || !self.continues_term(token)
                || self.is_operator(token, Fixity::Prefix))
    }

    /// Whether the token after the current one is best taken as the start of a term.
    fn term_follows(&mut self) -> bool {
        let mut ahead = self.lexer;
        let token = ahead.token();
        self.starts_term(token, ahead)
    }

    /// The infix or postfix operator at hand, if it takes the operand before it in this place.
    #[inline]
    fn operator_after(&mut self, left: u16) -> Option<(Atom, Operator)> {
        let name = match self.token.kind {
            Kind::Punctuation(b',') if !self.place.comma_ends => Atom::COMMA,
            Kind::Punctuation(b'|') if !self.place.bar_ends => Atom::BAR,
            _ => match self.name(self.token) {
                Some(Atom::COMMA) | None => return None,
                Some(name) => name,
            },
        };
        let get = |fixity| self.operators.get(name, fixity);
        let operator = match (get(Fixity::Infix), get(Fixity::Postfix)) {
            (Some(infix), Some(postfix)) => Some(if self.term_follows() { infix } else { postfix }),
            (infix, postfix) => infix.or(postfix),
        };
        let fits = |found: &Operator| found.priority <= self.place.priority && left <= found.left();
        operator.filter(fits).map(|operator| (name, operator))
    }

    fn open_operation(&mut self, name: Atom, operator: Operator, start: usize) {
        let construct = Construct::Operation(name, operator.priority);
        let base = self.operands.len();
        self.frames.push(Frame { construct, start, bracket: None, base, outer: self.place });
        self.place.priority = operator.right();
    }

    /// Takes the bracket at hand for a postfix operator, if a program has made it one that fits.
    #[cold]
    fn open_block(&mut self, operand: Operand, left: u16) -> bool {
        let name = if self.token.kind == Kind::Punctuation(b'[') { Atom::NIL } else { Atom::CURLY };
        let fits = |found: &Operator| found.priority <= self.place.priority && left <= found.left();
        let Some(operator) = self.operators.get(name, Fixity::Postfix).filter(fits) else {
            return false;
        };
        let construct = Construct::Block(name, operator.priority);
        let start = operand.span.start;
        let base = self.operands.len();
        self.frames.push(Frame { construct, start, bracket: None, base, outer: self.place });
        self.operands.push(operand);
        // No operator may take the bracketed term for its own operand.
        self.place.priority = 0;
        true
    }

    /// `Row[1]` is `[]([1], Row)`, and `Row[]` is `[](Row)`.
    #[cold]
    fn block(&mut self, name: Atom, base: usize) -> Cell {
        self.operands.pop_if(|inside| inside.term == name.into());
        self.operands[base..].reverse();
        self.compound(name, base)
    }

    /// Starts a construct whose opening bracket was the last token.
    fn open(&mut self, construct: Construct, start: usize) -> Result<Option<Cell>, Problem> {
        let bracket = Some(self.previous.start);
        let base = self.operands.len();
        self.frames.push(Frame { construct, start, bracket, base, outer: self.place });
        let priority = if self.dialect.iso { 999 } else { 1200 };
        self.place = match construct {
            Construct::Arguments(_) | Construct::Dict => {
                Surroundings { priority, comma_ends: true, bar_ends: false }
            }
            Construct::Elements => Surroundings { priority, comma_ends: true, bar_ends: true },
            _ => Surroundings::WHOLE,
        };
        Ok(None)
    }

    /// A term without operators, or `None` once a construct is opened that wants an operand.
    #[inline]
    fn primary(&mut self) -> Result<Option<Cell>, Problem> {
        let token @ Token { kind, span } = self.token;
        let term = match kind {
            Kind::Integer(value) => self.heap.integer(value),
            Kind::Variable if self.lexer.at_entries() => {
                let tag = self.variable(span);
                return self.open_dict(tag);
            }
            Kind::Variable => self.variable(span),
            Kind::Quoted(b'"') => match self.value(span.start, Cell::NIL) {
                Some(value) => value,
                None => self.text(span, self.dialect.double_quotes),
            },
            Kind::Quoted(b'`') if self.dialect.iso => return Err(Problem::Character),
            Kind::Quoted(b'`') => self.text(span, self.dialect.back_quotes),
            Kind::Punctuation(bracket @ (b'(' | b'[' | b'{')) => {
                self.advance();
                return match (bracket, self.token.kind) {
                    (b'[', Kind::Punctuation(b']')) => self.named(Atom::NIL, span.start),
                    (b'{', Kind::Punctuation(b'}')) => self.named(Atom::CURLY, span.start),
                    (b'[', _) => self.open(Construct::Elements, span.start),
                    (b'{', _) => self.open(Construct::Curly, span.start),
                    _ => self.open(Construct::Round, span.start),
                };
            }
            _ => match self.name(token) {
                Some(name) => return self.named(name, span.start),
                None => {
                    self.heap.number(&self.lexer.number(token, false).ok_or(Problem::TermExpected)?)
                }
            },
        };
        self.advance();
        Ok(Some(term))
    }

    /// What starts with the name at hand: a compound, a negative number, an operation or an atom.
    fn named(&mut self, name: Atom, start: usize) -> Result<Option<Cell>, Problem> {
        if self.lexer.at_entries() && self.is_tag(name) {
            return self.open_dict(name.into());
        }
        let iso = self.dialect.iso;
        let functional = self.lexer.at_arguments();
        let token = self.token;
        let before = self.previous;
        self.advance();
        if functional {
            self.advance();
            if !iso && self.accept(b')') {
                return Ok(Some(self.heap.compound(name, &[])));
            }
            return self.open(Construct::Arguments(name), start);
        }
        if name == Atom::MINUS
            && (iso || self.token.span.start == start + 1)
            && let Some(number) = self.lexer.number(self.token, true)
        {
            self.advance();
            return Ok(Some(self.heap.number(&number)));
        }
        let alone = is_closer(self.token);
        let problem = match if alone { None } else { self.prefix_operator(name) } {
            Some(operator) if operator.priority <= self.place.priority => {
                self.open_operation(name, operator, start);
                return Ok(None);
            }
            // A key may be any atom, as in `Seat.table - 1`.
            Some(_) if before.of(self.lexer.text) == "." && !iso => return Ok(Some(name.into())),
            Some(_) => Problem::PriorityClash,
            None if iso && name != Atom::COMMA && self.operators.contains(name) => {
                let is_operand = self.frames.last().is_some_and(|frame| frame.bracket.is_none());
                let separator = match self.token.kind {
                    Kind::Punctuation(b',') => self.place.comma_ends,
                    Kind::Punctuation(b'|') => self.place.bar_ends,
                    _ => alone,
                };
                if separator && !is_operand {
                    return Ok(Some(name.into()));
                }
                Problem::BareOperator
            }
            None => return Ok(Some(name.into())),
        };
        self.token = token;
        self.previous = before;
        Err(problem)
    }

    /// The prefix operator that the name just passed stands for, given what follows it.
    fn prefix_operator(&mut self, name: Atom) -> Option<Operator> {
        let Some(operator) = self.operators.get(name, Fixity::Prefix) else {
            // `not G` would be an error if `not` were an atom, so no valid program changes.
            let negation = !self.dialect.iso
                && self.atoms.text(name) == "not"
                && !self.continues_term(self.token);
            return negation.then_some(Operator { priority: 900, specifier: Specifier::Fy });
        };
        // Before an infix operator with a right operand, as in `- = x`, the name is an atom.
        let is_atom = !self.dialect.iso
            && !self.starts_term(self.token, self.lexer)
            && (!self.is_operator(self.token, Fixity::Infix) || self.term_follows());
        (!is_atom).then_some(operator)
    }

    fn variable(&mut self, span: Span) -> Cell {
        let text = self.lexer.text;
        let count = self.variables.len();
        let name = span.of(text);
        if name == "_" {
            return self.heap.variable();
        }
        let mut names = self.variables.iter().map(|variable| variable.name.of(text));
        let index = if count <= FEW_VARIABLES {
            names.position(|known| known == name).unwrap_or(count)
        } else {
            let index = self.variable_index.get_or_insert_with(|| names.zip(0..).collect());
            *index.entry(name).or_insert(count)
        };
        if index == count {
            let cell = self.heap.variable();
            self.variables.push(NamedVariable { name: span, cell, occurrences: 0 });
        }
        self.variables[index].occurrences += 1;
        self.variables[index].cell
    }

    /// The value for the placeholder that starts here, if one does, given its arguments.
    #[inline]
    fn value(&mut self, start: usize, placeholder: Cell) -> Option<Cell> {
        let values = self.values?;
        let arguments = self.heap.arguments(placeholder).to_vec();
        values.build(start, &arguments, self.heap, self.atoms, self.dialect)
    }

    fn text(&mut self, span: Span, meaning: Quotes) -> Cell {
        let text = self.lexer.unquote(span);
        match meaning {
            Quotes::Codes => self.heap.list(text.chars().map(|code| Cell::small(code as i64))),
            Quotes::Chars => {
                self.heap.list(text.chars().map(|character| self.atoms.character(character).into()))
            }
            Quotes::Atom if self.dialect.strict && is_reserved_word(&text) => {
                self.heap.string(&text)
            }
            Quotes::Atom => self.atoms.intern(&text).into(),
            Quotes::String => self.heap.string(&text),
        }
    }

    /// Makes the operands from `base` on the arguments of a compound.
    fn compound(&mut self, name: Atom, base: usize) -> Cell {
        let functor = Functor::new(name, self.operands.len() - base);
        self.has_functions |= functor == Functor::DOT;
        let term = self.heap.open_compound(functor);
        for operand in self.operands.drain(base..) {
            self.spans.push((self.heap.top(), operand.span));
            self.heap.push(operand.term);
        }
        term
    }

    fn list(&mut self, base: usize, has_tail: bool) -> Cell {
        let tail = self.operands.pop_if(|_| has_tail);
        let top = self.heap.top();
        let elements = &self.operands[base..];
        self.spans.extend((top..).step_by(2).zip(elements.iter().map(|element| element.span)));
        let elements = self.operands.drain(base..).map(|element| element.term);
        let list = self.heap.list_with_tail(elements, tail.map_or(Cell::NIL, |tail| tail.term));
        self.spans.extend(tail.map(|tail| (self.heap.top() - 1, tail.span)));
        list
    }
}

/// The syntax of dicts.
impl Parser<'_> {
    /// Whether the name at hand, which a brace touches, is a tag. `\+{Goal}` has none.
    #[cold]
    fn is_tag(&self, name: Atom) -> bool {
        let Token { kind, span } = self.token;
        let text = self.lexer.text;
        if matches!(kind, Kind::Punctuation(_)) || span.of(text) == "!" {
            return false;
        }
        let mut inside = self.lexer.skip(1).map(|token| token.span.of(text));
        self.operators.get(name, Fixity::Prefix).is_none()
            || !span.of(text).starts_with(is_symbol)
                && (inside.next() == Some("}") || inside.take(2).any(|token| token == ":"))
    }

    /// Passes the tag at hand and its brace, and reads on to the first value.
    fn open_dict(&mut self, tag: Cell) -> Result<Option<Cell>, Problem> {
        let span = self.token.span;
        self.advance();
        self.advance();
        if self.accept(b'}') {
            return Ok(Some(self.heap.ordered_dict(tag, &[]).term));
        }
        self.open(Construct::Dict, span.start)?;
        self.operands.push(Operand { term: tag, span });
        self.key().map(|()| None)
    }

    /// Reads a key and its colon.
    fn key(&mut self) -> Result<(), Problem> {
        let first = self.token;
        let mut ahead = self.lexer;
        let second = ahead.token();
        let is_sign = first.span.of(ahead.text) == "-" && second.span.start == first.span.end;
        let (term, tokens) = match (first.kind, second.kind) {
            (Kind::Integer(value), _) if Cell::fits(value) => (Cell::small(value), 1),
            (_, Kind::Integer(value)) if is_sign && Cell::fits(-value) => (Cell::small(-value), 2),
            (Kind::Punctuation(b'['), Kind::Punctuation(b']')) => (Cell::NIL, 2),
            (Kind::Punctuation(b'{'), Kind::Punctuation(b'}')) => (Atom::CURLY.into(), 2),
            _ => (self.name(first).ok_or(Problem::KeyExpected)?.into(), 1),
        };
        (0..tokens).for_each(|_| self.advance());
        self.operands.push(Operand { term, span: Span::new(first.span.start, self.previous.end) });
        if self.token.span.of(ahead.text) != ":" {
            return Err(Problem::ColonExpected);
        }
        self.advance();
        Ok(())
    }

    /// Makes the operands from `base` on a dict.
    fn dict(&mut self, base: usize) -> Result<Cell, Problem> {
        let (entries, _) = self.operands[base + 1..].as_chunks_mut();
        entries.sort_by(|[left, _], [right, _]| compare_keys(self.atoms, left.term, right.term));
        if let Some(pair) = entries.windows(2).find(|pair| pair[0][0].term == pair[1][0].term) {
            self.token = Token { kind: Kind::Name, span: pair[1][0].span };
            return Err(Problem::DuplicateKey);
        }
        entries.iter_mut().for_each(|entry| entry.reverse());
        Ok(self.compound(Atom::DICT, base))
    }

    /// Whether the dot at hand follows what cannot be a dict, as in `p(a).p(b).` or `file.pl`.
    /// A program that has made the dot an operator of its own may put anything before it.
    #[cold]
    fn is_stray_stop(&self, left: Cell, operator: Operator) -> bool {
        let may_be_dict = left.is_variable()
            || left.is(Tag::List)
            || self.heap.as_dict(left).is_some()
            || self.heap.functor(left) == Some(Functor::DOT);
        !may_be_dict && operator == Operator::DOT && !self.dialect.iso && !self.dialect.any_dots
    }
}

/// Whether no term can start with the token.
fn is_closer(token: Token) -> bool {
    use Kind::{End, EndOfText, Punctuation};
    matches!(token.kind, Punctuation(b')' | b']' | b'}' | b',' | b'|') | End | EndOfText)
}
