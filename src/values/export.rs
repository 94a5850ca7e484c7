//! Copies terms out of a heap. A copy keeps the sharing, and is cut where a cycle closes.

use super::heap::Variables;
use super::term::{Node, Term};
use crate::term::{Atom, Atoms, Cell, Heap, Map, Tag, View, shared_addresses};
use std::sync::Arc;

/// Copies terms out of a heap, giving each variable one name throughout.
pub struct Exporter<'heap> {
    heap: &'heap Heap,
    atoms: &'heap Atoms,
    names: Option<Map<Cell, Arc<str>>>,
    /// Whether a variable without a name becomes `_`, not `_G` and its address.
    pub anonymous: bool,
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
        let mut steps = Vec::with_capacity(16);
        let mut copies = Vec::with_capacity(16);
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
