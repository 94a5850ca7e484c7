//! What a strict engine asks of the names under which Rust gives it facts and closures.

use super::Engine;
use super::indicator::Indicator;
use crate::messages::{Refusal, Result, Signature};
use crate::syntax::quote_atom;
use crate::term::{Atom, Functor};
use crate::values::Term;

/// Shorter names differ by one letter too often for that to mean anything.
const SHORTEST_MISSPELT: usize = 5;

/// Who has a name defined.
#[derive(Clone, Copy, PartialEq)]
pub enum Supplier {
    Engine,
    /// The name comes in a term, which always shows an arity.
    Assertion,
    /// No rules are loaded during a scope, so they cannot come to use a new name.
    Scope,
}

impl Engine {
    /// Refuses a new predicate that is likely a slip, if the engine is strict.
    pub(super) fn check_name(
        &mut self,
        indicator: Indicator,
        arity: usize,
        supplier: Supplier,
    ) -> Result<()> {
        if !self.strict {
            return Ok(());
        }
        let Some(is_hiding) = self.is_new(indicator, arity) else { return Ok(()) };
        let name = indicator.name;
        let new = Signature { name: name.into(), arity };
        if supplier == Supplier::Scope {
            return Err(Refusal::UnknownToScope(new).into());
        }
        // A name that comes with its arity is taken to be spelled as it is meant.
        let is_bare = indicator.arity.is_none();
        if is_bare && quote_atom(name, false) != name {
            return Err(Refusal::NeedsQuotes(new).into());
        }
        let is_misspelling = |other: &str| {
            let is_word =
                |text: &str| text.len() >= SHORTEST_MISSPELT && !text.ends_with(char::is_numeric);
            is_word(name)
                && is_word(other)
                && name.len().abs_diff(other.len()) <= 1
                && strsim::osa_distance(name, other) == 1
        };
        let may_be_misspelt = is_bare || supplier == Supplier::Assertion;
        let similar: Vec<_> = (self.own_predicates())
            .filter(|&(_, other, other_arity)| match other_arity == arity {
                true => may_be_misspelt && is_misspelling(other),
                false => other == name,
            })
            .map(|(_, other, arity)| Signature { name: other.into(), arity })
            .collect();
        if !is_hiding && similar.is_empty() {
            return Ok(());
        }
        let calls = self.without_limits(Engine::calls)?;
        if is_hiding && calls.library.contains(&new) {
            return Err(Refusal::HidesLibrary(new).into());
        }
        if calls.public.contains(&new) {
            return Ok(());
        }
        let called = similar.iter().find(|other| calls.own.contains(*other));
        let namesake = similar.iter().find(|other| is_bare && other.name == name);
        Err(match (called, namesake) {
            (Some(other), _) if other.name == name => Refusal::OtherArityIsCalled(new, other.arity),
            (Some(other), _) | (_, Some(other)) => Refusal::Resembles(new, other.clone()),
            (None, None) => return Ok(()),
        }
        .into())
    }

    /// The same for the head of a fact. A rule is program, and may define what it likes.
    pub(super) fn check_fact(&mut self, clause: &Term, supplier: Supplier) -> Result<()> {
        match Indicator::of_clause(clause) {
            Some((indicator, arity, false)) => self.check_name(indicator, arity, supplier),
            _ => Ok(()),
        }
    }

    /// Refuses to remove clauses from a predicate that does not exist, if the engine is strict.
    pub(super) fn check_removal(&mut self, clause: &Term) -> Result<()> {
        match Indicator::of_clause(clause).filter(|_| self.strict) {
            Some((indicator, arity, _)) if self.is_new(indicator, arity).is_some() => {
                Err(Refusal::NothingToRemove(Signature { name: indicator.name.into(), arity })
                    .into())
            }
            _ => Ok(()),
        }
    }

    /// Refuses a name that has neither an arity nor a row to show one, unless it is known.
    pub(super) fn check_empty_table(&self, indicator: Indicator) -> Result<()> {
        let is_known = || self.own_predicates().any(|(_, known, _)| known == indicator.name);
        if self.strict && indicator.arity.is_none() && !is_known() {
            return Err(Refusal::NoRows(indicator.name).into());
        }
        Ok(())
    }

    /// `None` if the program has this predicate, and else whether the library has.
    fn is_new(&mut self, indicator: Indicator, arity: usize) -> Option<bool> {
        self.close();
        let machine = &mut *self.machine;
        let module = machine.atoms.intern(indicator.module);
        let functor = Functor::new(machine.atoms.intern(indicator.name), arity);
        match machine.resolve(module, functor) {
            Some(found) => (machine.database.key(found).0 == Atom::SYSTEM).then_some(true),
            None => Some(false),
        }
    }
}
