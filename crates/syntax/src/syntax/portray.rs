//! Clauses laid out for people: one goal a line, with control constructs indented.
//!
//! The text always reads back as an equivalent clause. Whatever is not broken over lines is left
//! to the writer.

use super::{
    Fixity, Operators, TooLong, WriteOptions, is_symbol, quote_atom, variable_name, write_term,
};
use crate::term::{Atom, Atoms, Cell, Dict, Entry, Heap, ListEnd, Map, OrderedMap, Set, Tag, View};
use std::cell::RefCell;

/// A goal that would pass this column has its arguments on lines of their own.
const MARGIN: usize = 78;
/// Deeper nesting is not indented further, so the text grows in step with the clause.
const DEEPEST: usize = 120;

/// Predicates whose arguments are laid out as goals.
const CALLERS: &[&str] = &[
    "aggregate_all",
    "bagof",
    "call",
    "call_cleanup",
    "catch",
    "findall",
    "forall",
    "ignore",
    "not",
    "once",
    "setof",
    "setup_call_cleanup",
];

/// A name for each variable: that of `options`, else `_` if it occurs once, else `A`, `B` and so on.
pub fn letter_names(
    heap: &Heap,
    atoms: &Atoms,
    operators: &Operators,
    term: Cell,
    options: &WriteOptions,
) -> Result<Map<Cell, String>, TooLong> {
    // Only writing meets each variable exactly as often as the text will have it.
    let repeated = RefCell::new(OrderedMap::<Cell, bool>::default());
    let note = |cell: Cell| {
        if cell.is_variable() {
            repeated.borrow_mut().entry(cell).and_modify(|again| *again = true).or_default();
        }
        None
    };
    let noting = WriteOptions { names: Some(&note), ..*options };
    write_term(heap, atoms, operators, term, &noting, &mut String::new())?;
    let repeated = repeated.take();
    let given = |cell| options.names.and_then(|names| names(cell));
    let taken: Set<String> = repeated.keys().filter_map(|&cell| given(cell)).collect();
    let mut letters = (0..).map(variable_name).filter(|name| !taken.contains(name));
    let name = |(cell, again)| {
        Some((cell, given(cell).or_else(|| if again { letters.next() } else { Some("_".into()) })?))
    };
    Ok(repeated.into_iter().filter_map(name).collect())
}

/// Appends the clause with its [`letter_names`], its full stop and a line end.
pub fn write_clause(
    heap: &Heap,
    atoms: &Atoms,
    operators: &Operators,
    clause: Cell,
    options: &WriteOptions,
    output: &mut String,
) -> Result<(), TooLong> {
    let names = letter_names(heap, atoms, operators, clause, options)?;
    let options = WriteOptions { names: Some(&|cell| names.get(&cell).cloned()), ..*options };
    let limit = output.len().saturating_add(options.max_bytes);
    let mut layout = Layout { heap, atoms, operators, options, output, pieces: Vec::new() };
    layout.clause(clause);
    while let Some(piece) = layout.pieces.pop() {
        layout.take(piece)?;
        if layout.output.len() > limit {
            return Err(TooLong);
        }
    }
    output.push_str(if output.ends_with(is_symbol) { " .\n" } else { ".\n" });
    Ok(())
}

/// The numbers are columns, except that a flat term has a priority.
#[derive(Clone, Copy)]
enum Piece {
    Text(&'static str),
    Line(usize),
    Flat(Cell, u16),
    /// Branches joined by operators of at most this priority, inside a bracket at this column.
    Branches(Cell, u16, usize),
    /// Goals joined by commas.
    Goals(Cell, usize),
    Goal(Cell, usize),
    Data(Cell, usize),
    /// A key of a dict and its value.
    Pair(Entry, usize),
    /// A dict with a line for each key.
    Entries(Dict, usize),
}
use Piece::{Branches, Data, Entries, Flat, Goal, Goals, Line, Pair, Text};

struct Layout<'write> {
    heap: &'write Heap,
    atoms: &'write Atoms,
    operators: &'write Operators,
    options: WriteOptions<'write>,
    output: &'write mut String,
    pieces: Vec<Piece>,
}

impl Layout<'_> {
    fn plan(&mut self, pieces: &[Piece]) {
        self.pieces.extend(pieces.iter().rev());
    }

    fn clause(&mut self, clause: Cell) {
        let heap = self.heap;
        match heap.view(clause) {
            _ if !heap.cycles(clause).is_empty() => self.plan(&[Flat(clause, 1200)]),
            View::Compound(Atom::NECK, &[head, body]) if heap.resolve(body) == Cell::TRUE => {
                self.plan(&[Flat(head, 1199)]);
            }
            View::Compound(neck @ (Atom::NECK | Atom::GRAMMAR_ARROW), &[head, body]) => {
                let neck = Text(if neck == Atom::NECK { " :-" } else { " -->" });
                self.plan(&[Flat(head, 1199), neck, Line(4), Goals(body, 4)]);
            }
            View::Compound(Atom::MATCH_ARROW, &[left, body])
                if self.operators.has_single_sided_rules() =>
            {
                self.plan(&[Text(" =>"), Line(4), Goals(body, 4)]);
                match heap.unpack(left, Atom::COMMA) {
                    Some([head, guard]) => {
                        self.plan(&[Flat(head, 999), Text(", "), Flat(guard, 1000)])
                    }
                    None => self.plan(&[Flat(left, 1199)]),
                }
            }
            View::Compound(Atom::NECK, &[body]) => self.plan(&[Text(":- "), Goals(body, 3)]),
            View::Compound(Atom::COMMA, [_, _]) => self.plan(&[Goals(clause, 0)]),
            _ => self.plan(&[Flat(clause, 1200)]),
        }
    }

    /// A choice's two sides, its priority and how its line starts.
    fn choice(&self, term: Cell) -> Option<(Cell, Cell, u16, &'static str)> {
        let View::Compound(name, &[left, right]) = self.heap.view(term) else { return None };
        match name {
            Atom::SEMICOLON => Some((left, right, 1100, ";   ")),
            Atom::ARROW => Some((left, right, 1050, "->  ")),
            Atom::SOFT_ARROW if !self.options.iso => Some((left, right, 1050, "*-> ")),
            _ => None,
        }
    }

    fn is_control(&self, term: Cell) -> bool {
        self.choice(term).is_some() || self.heap.unpack::<2>(term, Atom::COMMA).is_some()
    }

    fn fits(&self, term: Cell, column: usize) -> bool {
        let options = WriteOptions {
            spacing: false,
            max_bytes: MARGIN.saturating_sub(column),
            ..self.options
        };
        column > MARGIN - 20
            || write_term(self.heap, self.atoms, self.operators, term, &options, &mut String::new())
                .is_ok()
    }

    fn take(&mut self, piece: Piece) -> Result<(), TooLong> {
        let heap = self.heap;
        match piece {
            Text(text) => self.output.push_str(text),
            Line(column) => *self.output += &format!("\n{:1$}", "", column.min(DEEPEST)),
            Flat(term, priority) => {
                let options = WriteOptions { priority, ..self.options };
                write_term(heap, self.atoms, self.operators, term, &options, self.output)?;
            }
            Branches(term, priority, column) => match self.choice(term) {
                Some((left, right, own, mark)) if own <= priority => {
                    let left = Branches(left, own - 1, column);
                    let right = Branches(right, own, column);
                    self.plan(&[left, Line(column), Text(mark), right]);
                }
                _ => self.plan(&[Goals(term, column + 4)]),
            },
            Goals(term, column) => match heap.unpack(term, Atom::COMMA) {
                Some([left, right]) => {
                    self.plan(&[
                        Goals(left, column),
                        Text(","),
                        Line(column),
                        Goals(right, column),
                    ]);
                }
                None => self.plan(&[Goal(term, column)]),
            },
            Goal(term, column) => self.goal(term, column),
            Data(term, column) => self.data(term, column, false),
            Pair(Entry { key, value }, column) => {
                let width = self.width_of(key)?;
                self.output.push_str(if self.output.ends_with(is_symbol) { " :" } else { ":" });
                if !self.is_word(value) {
                    self.output.push(' ');
                }
                self.data(value, column + width + 1, false);
            }
            Entries(dict, column) => {
                let column = column + self.width_of(dict.tag(heap))?;
                self.output.push_str("{ ");
                self.plan(&[Line(column), Text("}")]);
                for (index, entry) in (0..dict.size).rev().zip(dict.entries(heap).rev()) {
                    self.pieces.push(Pair(entry, column + 2));
                    if index > 0 {
                        self.plan(&[Text(","), Line(column + 2)]);
                    }
                }
            }
        }
        Ok(())
    }

    /// Writes a term on one line, and gives the columns that it took.
    fn width_of(&mut self, term: Cell) -> Result<usize, TooLong> {
        let start = self.output.len();
        self.take(Flat(term, 999))?;
        Ok(self.output[start..].chars().count())
    }

    /// Whether the term's text can touch a colon before it.
    fn is_word(&self, term: Cell) -> bool {
        let options = WriteOptions { priority: 999, max_bytes: 4, ..self.options };
        let mut start = String::new();
        _ = write_term(self.heap, self.atoms, self.operators, term, &options, &mut start);
        !start.starts_with(|first| is_symbol(first) || first == '(')
    }

    fn goal(&mut self, term: Cell, column: usize) {
        match self.heap.view(term) {
            _ if self.choice(term).is_some() => {
                self.plan(&[Text("(   "), Branches(term, 1100, column), Line(column), Text(")")]);
            }
            View::Compound(Atom::COMMA, [_, _]) => {
                self.plan(&[Text("( "), Goals(term, column + 2), Line(column), Text(")")]);
            }
            View::Compound(Atom::CURLY, &[inside]) => {
                self.plan(&[Text("{ "), Goals(inside, column + 2), Line(column), Text("}")]);
            }
            View::Compound(Atom::NOT_PROVABLE, &[inside]) => {
                let is_loose = self.heap.functor(inside).is_some_and(|functor| {
                    let operators = [Fixity::Prefix, Fixity::Infix, Fixity::Postfix]
                        .map(|fixity| self.operators.get(functor.name(), fixity));
                    operators
                        .into_iter()
                        .flatten()
                        .any(|it| it.priority > 900 || functor.arity() == 0)
                });
                let flat = is_loose && !self.is_control(inside);
                self.plan(&[
                    Text("\\+ "),
                    if flat { Flat(inside, 900) } else { Goal(inside, column + 3) },
                ]);
            }
            View::Compound(name, arguments) => {
                let calls = CALLERS.contains(&self.atoms.text(name))
                    && arguments.iter().any(|&argument| self.is_control(argument));
                self.data(term, column, calls);
            }
            View::Atom(name) if self.operators.contains(name) => self.plan(&[Flat(term, 0)]),
            _ => self.plan(&[Flat(term, 999)]),
        }
    }

    /// A term on one line if it fits, else with a line for each argument or element.
    fn data(&mut self, term: Cell, mut column: usize, calls: bool) {
        let term = self.heap.resolve(term);
        let is_plain = |name| {
            !self.operators.contains(name) && !matches!(name, Atom::CURLY | Atom::NUMBERED_VARIABLE)
        };
        let mut parts = Vec::new();
        match self.heap.view(term) {
            _ if let Some(dict) = self.heap.as_dict(term) => {
                let tag = dict.tag(self.heap);
                let is_broken = dict.size > 0 && self.is_word(tag) && !self.fits(term, column);
                return self.plan(&[if is_broken {
                    Entries(dict, column)
                } else {
                    Flat(term, 999)
                }]);
            }
            View::Compound(name, arguments @ [_, ..])
                if is_plain(name) && (calls || !self.fits(term, column)) =>
            {
                if !term.is(Tag::List) {
                    let opening = quote_atom(self.atoms.text(name), self.options.iso) + "(";
                    self.output.push_str(&opening);
                    column += opening.chars().count();
                    parts.extend(arguments);
                    self.plan(&[Text(")")]);
                } else if self.heap.walk_list(term, |element| parts.push(element)) == ListEnd::Nil {
                    self.output.push_str("[ ");
                    self.plan(&[Line(column), Text("]")]);
                    column += 2;
                } else {
                    return self.plan(&[Flat(term, 999)]);
                }
            }
            _ => return self.plan(&[Flat(term, 999)]),
        }
        for (index, &part) in parts.iter().enumerate().rev() {
            self.pieces.push(if calls && self.is_control(part) {
                Goal(part, column)
            } else {
                Data(part, column)
            });
            if index > 0 {
                self.plan(&[Text(","), Line(column)]);
            }
        }
    }
}
