//! The heap: where terms are built and looked at.
//!
//! Every variable lives here. Methods that take a term resolve it first unless they say otherwise,
//! and terms that they hand out of a list or a compound are resolved too. Building never checks
//! the memory limit; a caller that builds a lot asks the machine for room first.

use super::cell::BoxKind;
use super::{Atom, Cell, Functor, Indexed, Number, Tag};
use dashu_int::{IBig, Sign, UBig};

/// A resolved term, for matching.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View<'heap> {
    /// Unbound, with or without attributes; the cell is its identity.
    Variable(Cell),
    Atom(Atom),
    Integer(i64),
    /// An integer beyond 61 bits; [`Heap::as_number`] gives its value.
    Big,
    Float(f64),
    String(&'heap str),
    /// A name and unresolved arguments. A list cell is `Compound(Atom::LIST, [head, tail])`.
    Compound(Atom, &'heap [Cell]),
}

/// What follows the last element of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListEnd {
    Nil,
    Unbound(Cell),
    /// Any other term, or a list cell of a cycle.
    Other(Cell),
}

impl ListEnd {
    #[inline]
    fn of(rest: Cell) -> ListEnd {
        match rest {
            Cell::NIL => ListEnd::Nil,
            _ if rest.is_variable() => ListEnd::Unbound(rest),
            _ => ListEnd::Other(rest),
        }
    }
}

/// Appends cells, with no call of `memcpy` for the few that most compounds have.
#[inline(always)]
pub(super) fn push_cells(block: &mut Vec<Cell>, cells: &[Cell]) {
    match *cells {
        [first] => block.push(first),
        [first, second] => block.extend([first, second]),
        [first, second, third] => block.extend([first, second, third]),
        [first, second, third, fourth] => block.extend([first, second, third, fourth]),
        _ => block.extend_from_slice(cells),
    }
}

/// The integer whose box holds these two cells.
#[inline(always)]
pub(super) fn wide_of(low: Cell, high: Cell) -> i128 {
    i128::from(u64::from_le(high.0) as i64) << 64 | i128::from(u64::from_le(low.0))
}

/// `heap[address]` reads a cell as it is stored, unresolved.
#[derive(Clone, Debug, Default)]
pub struct Heap {
    pub(super) cells: Vec<Cell>,
}

impl std::ops::Index<usize> for Heap {
    type Output = Cell;

    #[inline(always)]
    fn index(&self, address: usize) -> &Cell {
        &self.cells[address]
    }
}

impl Heap {
    /// The address of the next cell to be made.
    #[inline]
    pub fn top(&self) -> usize {
        self.cells.len()
    }

    /// Follows bound variables to a value or an unbound variable.
    #[inline]
    pub fn resolve(&self, mut term: Cell) -> Cell {
        while term.is_variable() {
            let next = self.cells[term.address()];
            if next == term {
                break;
            }
            term = next;
        }
        term
    }

    #[inline]
    pub fn view(&self, term: Cell) -> View<'_> {
        let term = self.resolve(term);
        let address = term.address();
        match term.tag() {
            Tag::Integer => View::Integer(term.0 as i64 >> 3),
            Tag::Atom => View::Atom(Functor(term).name()),
            Tag::List => View::Compound(Atom::LIST, &self.cells[address..address + 2]),
            Tag::Structure => {
                let functor = Functor(self.cells[address]);
                View::Compound(functor.name(), &self.cells[address + 1..][..functor.arity()])
            }
            Tag::Boxed => match self.cells[address].box_kind() {
                BoxKind::Float => View::Float(f64::from_bits(self.cells[address + 1].0)),
                BoxKind::BigInteger => View::Big,
                BoxKind::String | BoxKind::AsciiString => View::String(self.indexed(term).text),
            },
            Tag::Variable | Tag::Attributed | Tag::Header => View::Variable(term),
        }
    }

    /// The name and arity of a compound, or of an atom as arity 0.
    #[inline]
    pub fn functor(&self, term: Cell) -> Option<Functor> {
        let term = self.resolve(term);
        // Not a `match`, whose table of jumps is slower than these tests.
        if term.is(Tag::Structure) {
            return Some(Functor(self.cells[term.address()]));
        }
        let atom = term.as_atom().map(|name| Functor::new(name, 0));
        if term.is(Tag::List) { Some(Functor::LIST) } else { atom }
    }

    /// The addresses of a resolved term's arguments; none unless it is compound.
    #[inline]
    pub fn argument_addresses(&self, term: Cell) -> std::ops::Range<usize> {
        let address = term.address();
        match term.tag() {
            Tag::List => address..address + 2,
            Tag::Structure => address + 1..address + 1 + Functor(self.cells[address]).arity(),
            _ => 0..0,
        }
    }

    /// The unresolved arguments; none unless the term is compound.
    #[inline]
    pub fn arguments(&self, term: Cell) -> &[Cell] {
        &self.cells[self.argument_addresses(self.resolve(term))]
    }

    /// The resolved arguments, if the term is a compound with this name and `ARITY`.
    #[inline]
    pub fn unpack<const ARITY: usize>(&self, term: Cell, name: Atom) -> Option<[Cell; ARITY]> {
        match self.view(term) {
            View::Compound(found, arguments) if found == name => {
                Some(<[Cell; ARITY]>::try_from(arguments).ok()?.map(|cell| self.resolve(cell)))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn as_number(&self, term: Cell) -> Option<Number> {
        match self.view(term) {
            View::Integer(value) => Some(Number::Integer(value)),
            View::Float(value) => Some(Number::Float(value)),
            View::Big => Some(self.big_value(self.resolve(term))),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn big_value(&self, term: Cell) -> Number {
        if let Some(wide) = self.as_wide(term) {
            return wide.into();
        }
        let cells = self.box_cells(term);
        let sign = if cells[1].0 == 0 { Sign::Positive } else { Sign::Negative };
        Number::Big(IBig::from_parts(sign, UBig::from_words(bytemuck::cast_slice(&cells[2..]))))
    }

    /// The header and raw cells of a resolved box. Boxes are equal when these are.
    #[inline]
    pub fn box_cells(&self, term: Cell) -> &[Cell] {
        let address = term.address();
        &self.cells[address..=address + self.cells[address].raw_cells()]
    }

    /// The resolved tail of a resolved list cell.
    #[inline(always)]
    pub fn tail(&self, list: Cell) -> Cell {
        self.resolve(self.cells[list.address() + 1])
    }

    /// Passes up to `most` cells of a list. Returns how many that were, and the resolved rest.
    #[inline]
    pub fn skip(&self, list: Cell, most: usize) -> (usize, Cell) {
        let mut rest = self.resolve(list);
        let mut count = 0;
        while count < most && rest.is(Tag::List) {
            // Where the cells lie in a row, as they mostly do, no step has to wait for a load.
            let mut address = rest.address();
            count += 1;
            while count < most && self.cells[address + 1] == Cell::pointer(Tag::List, address + 2) {
                address += 2;
                count += 1;
            }
            rest = self.resolve(self.cells[address + 1]);
        }
        (count, rest)
    }

    /// The length of a list and how it ends. The length of a cyclic one means nothing.
    #[inline]
    pub fn measure(&self, list: Cell) -> (usize, ListEnd) {
        let (length, rest) = self.skip(list, self.top());
        (length, ListEnd::of(rest))
    }

    /// Calls `visit` on each element and tells how the list ends. On a cyclic list it stops
    /// after a few rounds.
    #[inline]
    pub fn walk_list(&self, list: Cell, mut visit: impl FnMut(Cell)) -> ListEnd {
        let mut rest = self.resolve(list);
        let mut landmark = rest;
        let mut steps = 0_usize;
        while rest.is(Tag::List) {
            visit(self.resolve(self.cells[rest.address()]));
            rest = self.resolve(self.cells[rest.address() + 1]);
            if rest == landmark {
                break;
            }
            steps += 1;
            if steps & (steps - 1) == 0 {
                landmark = rest;
            }
        }
        ListEnd::of(rest)
    }

    /// A new unbound variable.
    #[inline]
    pub fn variable(&mut self) -> Cell {
        let variable = Cell::pointer(Tag::Variable, self.top());
        self.cells.push(variable);
        variable
    }

    /// Starts a compound; the caller pushes its arguments next.
    #[inline]
    pub fn open_compound(&mut self, functor: Functor) -> Cell {
        if functor == Functor::LIST {
            return Cell::pointer(Tag::List, self.top());
        }
        self.cells.push(functor.0);
        Cell::pointer(Tag::Structure, self.top() - 1)
    }

    /// A compound; with no arguments it is `name()`, not the atom.
    #[inline]
    pub fn compound(&mut self, name: Atom, arguments: &[Cell]) -> Cell {
        let term = self.open_compound(Functor::new(name, arguments.len()));
        push_cells(&mut self.cells, arguments);
        term
    }

    /// A compound whose arguments are new variables.
    pub fn skeleton(&mut self, functor: Functor) -> Cell {
        let term = self.open_compound(functor);
        let addresses = self.top()..self.top() + functor.arity();
        self.cells.extend(addresses.map(|address| Cell::pointer(Tag::Variable, address)));
        term
    }

    /// A list cell.
    #[inline]
    pub fn pair(&mut self, head: Cell, tail: Cell) -> Cell {
        self.cells.extend([head, tail]);
        Cell::pointer(Tag::List, self.top() - 2)
    }

    /// A compound, or the atom when there are no arguments.
    pub fn goal(&mut self, name: Atom, arguments: &[Cell]) -> Cell {
        if arguments.is_empty() { name.into() } else { self.compound(name, arguments) }
    }

    /// `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Cell {
        self.compound(Atom::SLASH, &[functor.name().into(), Cell::count(functor.arity())])
    }

    pub fn list(&mut self, elements: impl IntoIterator<Item = Cell>) -> Cell {
        self.list_with_tail(elements, Cell::NIL)
    }

    #[inline]
    pub fn list_with_tail(&mut self, elements: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        let start = self.top();
        let elements = elements.into_iter();
        self.cells.reserve(2 * elements.size_hint().0);
        let pair = |(index, element): (usize, Cell)| {
            [element, Cell::pointer(Tag::List, start + 2 * index + 2)]
        };
        self.cells.extend(elements.enumerate().flat_map(pair));
        match self.cells[start..].last_mut() {
            Some(last) => *last = tail,
            None => return tail,
        }
        Cell::pointer(Tag::List, start)
    }

    /// A list of the first elements of a resolved one that has that many, and then `tail`.
    pub fn copy_front(&mut self, mut list: Cell, count: usize, tail: Cell) -> Cell {
        let start = self.top();
        self.cells.resize(start + 2 * count, tail);
        for address in (start..self.top()).step_by(2) {
            self.cells[address] = self.cells[list.address()];
            if address + 2 < self.top() {
                self.cells[address + 1] = Cell::pointer(Tag::List, address + 2);
            }
            list = self.tail(list);
        }
        if count > 0 { Cell::pointer(Tag::List, start) } else { tail }
    }

    #[inline]
    pub fn integer(&mut self, value: i64) -> Cell {
        self.wide(value.into())
    }

    #[inline]
    pub fn float(&mut self, value: f64) -> Cell {
        self.cells.extend([Cell::FLOAT_HEADER, Cell(value.to_bits())]);
        Cell::pointer(Tag::Boxed, self.top() - 2)
    }

    pub fn number(&mut self, number: &Number) -> Cell {
        match number {
            Number::Integer(value) => self.integer(*value),
            Number::Big(value) => self.big(value),
            Number::Float(value) => self.float(*value),
        }
    }

    pub fn string(&mut self, text: &str) -> Cell {
        let address = self.top();
        self.cells.push(Cell::box_header(BoxKind::AsciiString, text.len()));
        self.push_bytes(text.as_bytes());
        if !text.is_ascii() {
            let indexed = Indexed::new(text);
            let lengths = [indexed.characters as u64, text.len() as u64];
            self.cells.extend(indexed.find_milestones().chain(lengths).map(Cell));
            self.cells[address] = Cell::box_header(BoxKind::String, 8 * (self.top() - address - 1));
        }
        Cell::pointer(Tag::Boxed, address)
    }

    /// The text of a resolved string.
    #[inline]
    fn indexed(&self, string: Cell) -> Indexed<'_> {
        let header = self.cells[string.address()];
        let raw = &self.box_cells(string)[1..];
        let (bytes, characters, milestones) = match bytemuck::cast_slice::<_, u64>(raw) {
            [before @ .., characters, bytes] if header.box_kind() == BoxKind::String => {
                (*bytes as usize, *characters as usize, &before[bytes.div_ceil(8) as usize..])
            }
            _ => (header.box_bytes(), header.box_bytes(), &[][..]),
        };
        // SAFETY: only `Heap::string` makes such a box, from a `str`, and it never changes.
        let text = unsafe { std::str::from_utf8_unchecked(&bytemuck::cast_slice(raw)[..bytes]) };
        Indexed { text, characters, milestones }
    }

    /// The text of a resolved term, if it is a string.
    #[inline]
    pub fn as_string(&self, term: Cell) -> Option<Indexed<'_>> {
        let kind = term.is(Tag::Boxed).then(|| self.cells[term.address()].box_kind())?;
        matches!(kind, BoxKind::String | BoxKind::AsciiString).then(|| self.indexed(term))
    }

    /// The value of a resolved integer, if it fits two words.
    #[inline]
    pub fn as_wide(&self, term: Cell) -> Option<i128> {
        if !term.is(Tag::Boxed) {
            return term.as_small().map(i128::from);
        }
        match self.cells[term.address()..] {
            [Cell::WIDE_HEADER, low, high, ..] => Some(wide_of(low, high)),
            _ => None,
        }
    }

    #[inline]
    pub fn wide(&mut self, value: i128) -> Cell {
        if let Some(small) = i64::try_from(value).ok().filter(|&value| Cell::fits(value)) {
            return Cell::small(small);
        }
        self.cells.extend([
            Cell::WIDE_HEADER,
            Cell((value as u64).to_le()),
            Cell(((value >> 64) as u64).to_le()),
        ]);
        Cell::pointer(Tag::Boxed, self.top() - 3)
    }

    /// A value that fits two words always takes just those, so that equal values have equal boxes.
    pub(super) fn big(&mut self, value: &IBig) -> Cell {
        if let Ok(wide) = i128::try_from(value) {
            return self.wide(wide);
        }
        let address = self.top();
        let (sign, words) = value.as_sign_words();
        let header = Cell::box_header(BoxKind::BigInteger, 8 + size_of_val(words));
        self.cells.extend([header, Cell((sign == Sign::Negative).into())]);
        self.push_bytes(bytemuck::cast_slice(words));
        Cell::pointer(Tag::Boxed, address)
    }

    /// Appends raw cells, and fills the last one up with zeros.
    #[inline]
    fn push_bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        self.cells.extend(words.iter().map(|word| Cell(u64::from_ne_bytes(*word))));
        if !rest.is_empty() {
            let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            self.cells.push(Cell(last.to_le()));
        }
    }
}
