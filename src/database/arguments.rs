//! The arguments of a goal or of a stored head, and comparing the two without copying either.

use crate::term::{Cell, Functor, Tag};
use smallvec::SmallVec;

/// Arguments, with the heap or the flat term that they lie in.
#[derive(Clone, Copy)]
pub struct Arguments<'cells> {
    pub cells: &'cells [Cell],
    pub terms: &'cells [Cell],
}

impl<'cells> Arguments<'cells> {
    /// The argument, unless it is unbound.
    #[inline]
    pub(super) fn bound(self, argument: usize) -> Option<Cell> {
        self.resolve(self.terms[argument])
    }

    #[inline(always)]
    pub(super) fn resolve(self, mut term: Cell) -> Option<Cell> {
        while term.is_variable() {
            term = Some(self.cells[term.address()]).filter(|&next| next != term)?;
        }
        Some(term)
    }

    /// The arguments of a bound term that lies in the same cells.
    #[inline(always)]
    pub(super) fn inside(self, term: Cell) -> Arguments<'cells> {
        let cells = self.cells;
        let address = term.address();
        let terms = match term.tag() {
            Tag::List => &cells[address..address + 2],
            Tag::Structure => &cells[address + 1..][..Functor(cells[address]).arity()],
            _ => &[],
        };
        Arguments { cells, terms }
    }

    /// Whether a stored head agrees with this goal wherever both are bound. Each other pair of a
    /// stored cell and a term goes to `put_off`, in the order in which unification would meet it.
    ///
    /// Only `budget` pairs of compounds are entered, since both sides may be cyclic. Any more are
    /// put off too.
    #[inline(always)]
    pub fn agree(
        self,
        head: Arguments,
        mut budget: usize,
        mut put_off: impl FnMut(Cell, Cell),
    ) -> bool {
        let mut outer = SmallVec::<[(&[Cell], &[Cell]); 8]>::new();
        let mut run = (head.terms, self.terms);
        loop {
            let (&[stored, ref more_stored @ ..], &[term, ref more_terms @ ..]) = run else {
                let Some(rest) = outer.pop() else { return true };
                run = rest;
                continue;
            };
            run = (more_stored, more_terms);
            let bound = if stored.is_variable() { None } else { self.resolve(term) };
            let Some(term) = bound else {
                put_off(stored, term);
                continue;
            };
            if !stored.is_pointer() || stored.tag() != term.tag() {
                if stored != term {
                    return false;
                }
            } else if !stored.is(Tag::List)
                && head.cells[stored.address()] != self.cells[term.address()]
            {
                return false;
            } else if stored.is(Tag::Boxed) {
                let length = 1 + head.cells[stored.address()].raw_cells();
                if head.cells[stored.address()..][..length]
                    != self.cells[term.address()..][..length]
                {
                    return false;
                }
            } else if budget == 0 {
                put_off(stored, term);
            } else {
                budget -= 1;
                if !more_terms.is_empty() {
                    outer.push(run);
                }
                run = (head.inside(stored).terms, self.inside(term).terms);
            }
        }
    }

    /// Whether a key of some shape might tell a stored head from this goal.
    pub(super) fn differs(self, head: Arguments) -> bool {
        !self.agree(head, head.cells.len(), |_, _| {})
    }
}
