//! Owned terms into a heap and out of it, and so to and from text. Both ways keep sharing.

use super::{HEAVIEST, Node, Term};
use crate::engine::{Error, Result, Source};
use crate::syntax::{Diagnostic, Dialect, Operators, Reader, Span, WriteOptions};
use crate::syntax::{clause_end, is_blank, write_term};
use crate::term::{Atom, Atoms, Cell, Functor, Heap, Map, Tag, View, shared_addresses};
use std::fmt;
use std::sync::Arc;

/// Named variables of a heap, in order of first occurrence.
#[derive(Default)]
pub struct Variables {
    pub named: Vec<(Arc<str>, Cell)>,
    /// Made only once `named` is too long to search.
    by_name: Option<Map<Arc<str>, Cell>>,
}

impl Variables {
    pub fn new(named: Vec<(Arc<str>, Cell)>) -> Variables {
        Variables { named, by_name: None }
    }

    fn cell(&mut self, name: &Arc<str>, heap: &mut Heap) -> Cell {
        let known = if self.named.len() < 16 {
            self.named.iter().find(|entry| entry.0 == *name).map(|entry| entry.1)
        } else {
            let all = || self.named.iter().cloned().collect();
            self.by_name.get_or_insert_with(all).get(name).copied()
        };
        known.unwrap_or_else(|| {
            let variable = heap.variable();
            if &**name != "_" {
                self.named.push((name.clone(), variable));
                self.by_name.as_mut().map(|by_name| by_name.insert(name.clone(), variable));
            }
            variable
        })
    }
}

impl Term {
    /// Builds the term on the heap. Names that `variables` lacks are added to it.
    pub(crate) fn build(
        &self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        variables: &mut Variables,
    ) -> Cell {
        let (mut root, mut built) = (Cell::NIL, None::<Map<usize, Cell>>);
        // Runs of sibling terms, each with the address of the cell that the first belongs in.
        let (mut pending, mut next) = (Vec::new(), Some((std::slice::from_ref(self), None)));
        while let Some((terms, address)) = next.take().or_else(|| pending.pop()) {
            let [term, rest @ ..] = terms else { continue };
            if !rest.is_empty() {
                next = Some((rest, address.map(|address| address + 1)));
            }
            let sharing = term.sharing();
            let earlier = sharing.and_then(|identity| built.as_ref()?.get(&identity).copied());
            let cell = earlier.unwrap_or_else(|| {
                let name = match &term.0 {
                    Node::Nil => return Cell::NIL,
                    Node::Variable(name) => return variables.cell(name, heap),
                    Node::Integer(value) => return heap.integer(*value),
                    Node::Float(value) => return heap.float(*value),
                    Node::Big(value) => return heap.number(&value.as_ref().clone().into()),
                    Node::Atom(text) => return atoms.intern(text).into(),
                    Node::String(text) => return heap.string(text),
                    Node::Pair(..) => Atom::DOT,
                    Node::Compound(_, parts) => atoms.intern(parts[0].text()),
                };
                let arguments = term.arguments();
                let cell = heap.open_compound(Functor::new(name, arguments.len()));
                pending.extend(next.replace((arguments, Some(heap.top()))));
                heap.cells.resize(heap.top() + arguments.len(), Cell::NIL);
                cell
            });
            if let Some(identity) = sharing {
                built.get_or_insert_default().insert(identity, cell);
            }
            *address.map_or(&mut root, |address| &mut heap.cells[address]) = cell;
        }
        root
    }

    /// Reads the one term of a text, whose full stop is optional. It leaves the heap as it was.
    pub(crate) fn read(source: &Source, mut reader: Reader) -> Result<Term> {
        let (text, top) = (source.text(), reader.heap.top());
        let read = reader.read_text(text).map_err(|error| Error::syntax(&error, source))?;
        let empty =
            || Error::unreadable("end_of_file", Diagnostic::error("the text is empty"), source);
        let read = read.ok_or_else(empty)?;
        let mut exporter = Exporter { anonymous: true, ..Exporter::new(reader.heap, reader.atoms) };
        for variable in &read.variables {
            exporter.name(variable.cell, &variable.name.of(text).into());
        }
        let term = exporter.export(read.term);
        reader.heap.cells.truncate(top);
        let end = clause_end(&text[read.span.end..], reader.dialect).map(|end| read.span.end + end);
        if let Some(end) = end.filter(|&end| !is_blank(&text[end..], reader.dialect)) {
            let words = Diagnostic::error("text follows the full stop")
                .at(Span::new(end - 1, end), "the term ends here")
                .with_help("goals are joined by a comma");
            return Err(Error::unreadable("end_of_file_expected", words, source));
        }
        Ok(term)
    }

    /// The term as `Display` shows it, cut after `max_bytes`.
    pub(crate) fn abridged(&self, max_bytes: usize) -> String {
        let (mut heap, mut atoms, mut variables) = Default::default();
        let operators = Operators::new(&mut atoms, false);
        let term = self.build(&mut heap, &mut atoms, &mut variables);
        let names: Map<Cell, &str> = variables.named.iter().map(|it| (it.1, &*it.0)).collect();
        let names = |cell| Some(names.get(&cell).unwrap_or(&"_").to_string());
        let spaced = WriteOptions::spaced(false);
        let options = WriteOptions { names: Some(&names), numbervars: false, max_bytes, ..spaced };
        let mut text = String::new();
        if write_term(&heap, &atoms, &operators, term, &options, &mut text).is_err() {
            text.push_str("...");
        }
        text
    }
}

/// Writes the term so that it reads back, with the default operators. A term so heavily shared
/// that its text would fill the memory is cut short.
impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Node::Integer(value) => value.fmt(formatter),
            _ if self.weight() > HEAVIEST => formatter.pad(&self.abridged(1 << 16)),
            _ => formatter.pad(&self.abridged(usize::MAX)),
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Reads one term, with the default operators. The full stop is optional.
impl std::str::FromStr for Term {
    type Err = Error;

    fn from_str(text: &str) -> Result<Term> {
        let (heap, atoms) = (&mut Heap::default(), &mut Atoms::default());
        let (operators, dialect) = (&Operators::new(atoms, false), Dialect::default());
        Term::read(&text.into(), Reader { heap, atoms, operators, dialect })
    }
}

/// Copies terms out of a heap, giving each variable one name throughout.
pub struct Exporter<'heap> {
    heap: &'heap Heap,
    atoms: &'heap Atoms,
    names: Option<Map<Cell, Arc<str>>>,
    /// Whether a variable without a name becomes `_`, not `_G` and its address.
    anonymous: bool,
    /// Whether a cycle has been met. Where one closes, the copy has the atom `...`.
    pub cyclic: bool,
    /// How many subterms have been copied.
    pub copied: usize,
}

impl<'heap> Exporter<'heap> {
    pub fn new(heap: &'heap Heap, atoms: &'heap Atoms) -> Self {
        Exporter { heap, atoms, names: None, anonymous: false, cyclic: false, copied: 0 }
    }

    /// Names the term if it is an unbound variable that has no name yet.
    pub fn name(&mut self, term: Cell, name: &Arc<str>) {
        let term = self.heap.resolve(term);
        if term.is_variable() {
            self.names.get_or_insert_default().entry(term).or_insert_with(|| name.clone());
        }
    }

    /// The variables that have been met, by which a copy can go back to the same heap.
    pub fn into_variables(self) -> Variables {
        Variables::new(self.names.into_iter().flatten().map(|(cell, name)| (name, cell)).collect())
    }

    pub fn export(&mut self, term: Cell) -> Term {
        // Finding what is shared costs a bitmap of the heap, so small terms go without.
        let small = self.leaf(term).or_else(|| self.copy(term, 1024 + self.heap.top() / 256, None));
        small.unwrap_or_else(|| {
            let shared = shared_addresses(self.heap, term).into_keys();
            let mut shared = shared.map(|address| (address, None)).collect();
            self.copy(term, usize::MAX, Some(&mut shared)).unwrap_or(Term::NIL)
        })
    }

    fn atom(&self, atom: Atom) -> Term {
        if atom == Atom::NIL { Term::NIL } else { Term(Node::Atom(self.atoms.shared(atom))) }
    }

    /// The copy, unless the term is compound.
    fn leaf(&mut self, term: Cell) -> Option<Term> {
        Some(match self.heap.view(term) {
            View::Compound(..) => return None,
            View::Atom(atom) => self.atom(atom),
            View::Integer(value) => value.into(),
            View::String(text) => Term::string(text),
            View::Big | View::Float(_) => Term::number(self.heap.as_number(term)?),
            View::Variable(cell) => {
                let fresh = || match self.anonymous {
                    true => "_".into(),
                    false => format!("_G{}", cell.address()).into(),
                };
                let name = self.names.get_or_insert_default().entry(cell).or_insert_with(fresh);
                Term(Node::Variable(name.clone()))
            }
        })
    }

    /// Copies children before parents, and gives up after `budget` cells.
    fn copy(
        &mut self,
        term: Cell,
        mut budget: usize,
        mut shared: Option<&mut Map<usize, Option<Term>>>,
    ) -> Option<Term> {
        let heap = self.heap;
        let (mut steps, mut copies) = (Vec::with_capacity(16), Vec::with_capacity(16));
        steps.push((heap.resolve(term), false));
        while let Some((term, entered)) = steps.pop() {
            let has_identity = term.is_compound() || term.is(Tag::Boxed);
            let table = shared.as_mut().filter(|_| has_identity);
            let mut memory = table.and_then(|shared| shared.get_mut(&term.address()));
            let arguments = heap.arguments(term);
            let copy = if entered && term.is(Tag::List) {
                let tail = copies.pop()?;
                Term::pair(copies.pop()?, tail)
            } else if entered {
                let name = self.atom(heap.functor(term)?.name());
                Term::structure(name, copies.drain(copies.len() - arguments.len()..))
            } else if let Some(Some(copy)) = memory {
                self.cyclic |= matches!(copy.0, Node::Atom(_));
                copy.clone()
            } else if let Some(copy) = self.leaf(term) {
                let cells = if has_identity { heap.box_cells(term).len() } else { 0 };
                budget = budget.checked_sub(cells)?;
                copy
            } else {
                budget = budget.checked_sub(1 + arguments.len())?;
                if let Some(memory) = &mut memory {
                    **memory = Some(Term::atom("..."));
                }
                steps.push((term, true));
                steps.extend(arguments.iter().rev().map(|&cell| (heap.resolve(cell), false)));
                continue;
            };
            if let Some(memory) = memory {
                *memory = Some(copy.clone());
            }
            copies.push(copy);
            self.copied += 1;
        }
        copies.pop()
    }
}
