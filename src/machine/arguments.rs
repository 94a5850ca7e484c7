//! Checks of a built-in's arguments, with the ISO errors.

use super::Machine;
use crate::term::{Atom, Cell, Fallible, Fault, ListEnd, Number};

impl Machine {
    pub fn expect_atom(&self, term: Cell) -> Fallible<Atom> {
        let term = self.heap.resolve(term);
        term.as_atom().ok_or_else(|| Fault::expected("atom", term))
    }

    /// The name and the resolved value of `name(Value)` or, outside ISO, of `name = Value`.
    pub fn split_option(&self, option: Cell) -> Fallible<Option<(&str, Cell)>> {
        let (name, value) = match self.name_of(option) {
            Some((name, &[value])) => (name, value),
            Some(("=", &[name, value])) if !self.flags.iso => {
                (self.atoms.text(self.expect_atom(name)?), value)
            }
            _ => return Ok(None),
        };
        Ok(Some((name, self.heap.resolve(value))))
    }

    /// An integer beyond `i64` gives the nearest value.
    pub fn expect_integer(&self, term: Cell) -> Fallible<i64> {
        if let Some(value) = self.heap.resolve(term).as_small() {
            return Ok(value);
        }
        match self.heap.as_number(term) {
            Some(Number::Integer(value)) => Ok(value),
            Some(Number::Big(value)) => {
                Ok(if value < dashu_int::IBig::ZERO { i64::MIN } else { i64::MAX })
            }
            _ => Err(Fault::expected("integer", self.heap.resolve(term))),
        }
    }

    /// An integer that is not negative.
    pub fn expect_count(&self, term: Cell) -> Fallible<usize> {
        match self.expect_integer(term)? {
            ..0 if self.flags.iso => Fault::Domain("not_less_than_zero", term).raise(),
            ..0 => Fault::Type("not_less_than_zero", term).raise(),
            count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        }
    }

    /// A count, or `None` for an unbound variable.
    pub fn optional_count(&self, term: Cell) -> Fallible<Option<usize>> {
        (!self.heap.resolve(term).is_variable()).then(|| self.expect_count(term)).transpose()
    }

    /// A list, or something that could become one.
    pub fn expect_partial_list(&self, term: Cell) -> Fallible<()> {
        match self.heap.walk_list(term, drop) {
            ListEnd::Other(_) => Fault::Type("list", term).raise(),
            _ => Ok(()),
        }
    }

    /// Unifies `term` with a new list of the elements.
    pub fn unify_list(&mut self, term: Cell, elements: Vec<Cell>) -> Fallible<bool> {
        self.room(2 * elements.len())?;
        let list = self.heap.list(elements);
        Ok(self.unify(term, list))
    }
}
