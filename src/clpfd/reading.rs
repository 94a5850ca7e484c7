//! Reading the solver's terms, which is most of what it does.
//!
//! A program can put any term in any field, so what a field points to is taken for a record or a
//! propagator only once its tag and header say so. No program can make a pointer that leaves the
//! heap, though, and the heap does not shrink under a built-in. So these reads need no bounds check.

use super::layout::{ARGUMENTS, FIELDS, Propagator, RECORD, Variable};
use super::solver::{Failure, Propagation, Solver};
use crate::term::{Atom, Cell, Functor, Tag};

impl Solver<'_> {
    /// The cells must belong to one term.
    #[inline(always)]
    fn cells<const COUNT: usize>(&self, address: usize) -> &[Cell; COUNT] {
        let cells = self.machine.heap.as_slice();
        debug_assert!(address + COUNT <= cells.len());
        // SAFETY: each caller in this file knows a term of that many cells to start there.
        unsafe { &*cells.as_ptr().add(address).cast() }
    }

    #[inline(always)]
    fn header(&self, term: Cell) -> Option<Cell> {
        term.is(Tag::Structure).then(|| self.cells::<1>(term.address())[0])
    }

    /// The header and the arguments of a compound, which must have this functor.
    #[inline(always)]
    pub fn shaped<const COUNT: usize>(
        &self,
        term: Cell,
        functor: Functor,
    ) -> Propagation<&[Cell; COUNT]> {
        let fits = COUNT == 1 + functor.arity() && self.header(term) == Some(functor.0);
        fits.then(|| self.cells(term.address())).ok_or(Failure)
    }

    /// The head and the tail of a list cell.
    #[inline(always)]
    pub fn pair(&self, list: Cell) -> Option<[Cell; 2]> {
        list.is(Tag::List).then(|| *self.cells(list.address()))
    }

    /// The attributes of a term that is itself an unbound attributed variable.
    #[inline(always)]
    pub fn attributes(&self, term: Cell) -> Option<Cell> {
        let [own, chain] = term.is(Tag::Attributed).then(|| *self.cells(term.address()))?;
        (own == term).then_some(chain)
    }

    /// Fails for a term that only a program can have put in a record's place.
    #[inline(always)]
    pub fn of_record(&self, record: Cell) -> Propagation<Variable> {
        self.shaped::<{ FIELDS + 1 }>(record, RECORD).map(|_| Variable(record.address()))
    }

    #[inline(always)]
    pub fn fields(&self, variable: Variable) -> &[Cell; FIELDS + 1] {
        self.cells(variable.0)
    }

    #[inline(always)]
    pub fn of_term(&self, term: Cell) -> Option<Propagator> {
        // Headers of one name are ordered by arity.
        let headers = Functor::new(Atom::CONSTRAINT, ARGUMENTS - 1).0
            ..=Functor::new(Atom::CONSTRAINT, Functor::MAX_ARITY).0;
        headers.contains(&self.header(term)?).then_some(Propagator(term.address()))
    }

    /// The header, or a field that comes before the arguments.
    #[inline(always)]
    pub fn part(&self, propagator: Propagator, field: usize) -> Cell {
        self.cells::<ARGUMENTS>(propagator.0)[field]
    }

    #[inline(always)]
    pub fn argument_cells(&self, propagator: Propagator) -> &[Cell] {
        let cells = self.machine.heap.as_slice();
        let arguments = self.arguments(propagator);
        debug_assert!(cells.get(arguments.clone()).is_some());
        // SAFETY: the header counts the cells of the term.
        unsafe { cells.get_unchecked(arguments) }
    }
}
