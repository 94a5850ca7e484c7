//! Adding and removing clauses from Rust.

use super::Engine;
use super::indicator::Indicator;
use super::names::Supplier;
use crate::compile::PredicateId;
use crate::database::ClauseSlot;
use crate::machine::{Machine, Placement};
use crate::messages::{Error, ErrorKind, HostError, Result};
use crate::term::{Atom, Fault};
use crate::values::{Row, Term};
use serde::Serialize;

impl Engine {
    /// Adds a dynamic fact for each row. The parts of a tuple or a struct become the arguments,
    /// and any other value is the only one.
    ///
    /// With an arity, as in `road/2`, rows are checked against it, and the predicate exists even
    /// if there are none. `acme:road` is `road` in the module `acme`. A row that is a `Result` gives
    /// its value, or stops with its error. After an error the rows before it stay.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.facts("road", [("oslo", "bergen"), ("bergen", "Mo i Rana")])?;
    /// engine.facts("closed/1", Vec::<String>::new())?;
    /// assert!(engine.query(r"road(oslo, To), \+ closed(To)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn facts(&mut self, name: &str, rows: impl IntoIterator<Item: Serialize>) -> Result<()> {
        self.add_rows(Indicator::new(name), rows, Supplier::Engine, |_, _| {})
    }

    /// Adds a fact for each row, and passes on where each is stored.
    pub(super) fn add_rows(
        &mut self,
        indicator: Indicator,
        rows: impl IntoIterator<Item: Serialize>,
        supplier: Supplier,
        mut on_added: impl FnMut(&Engine, (PredicateId, ClauseSlot)),
    ) -> Result<()> {
        let mut checked_arity = indicator.arity;
        if let Some(arity) = indicator.arity {
            self.check_name(indicator, arity, supplier)?;
            let find = match supplier {
                Supplier::Scope => Machine::changeable_predicate,
                _ => Machine::own_predicate,
            };
            self.with_machine(|machine, _| indicator.make_dynamic(machine, find))?;
        }
        for values in rows {
            let row = Row::of(values)?;
            let arity = row.arguments.len();
            let fact = indicator.fact(row, self.strict)?;
            if checked_arity.replace(arity) != Some(arity) {
                self.check_name(indicator, arity, supplier)?;
            }
            let added = self.add_clause(&fact)?;
            on_added(self, added);
        }
        if checked_arity.is_none() { self.check_empty_table(indicator) } else { Ok(()) }
    }

    /// As [`Engine::facts`], for rows whose reading may fail. The first error stops it, and comes
    /// back as the [`source`](std::error::Error::source) of an [`ErrorKind::Row`].
    ///
    /// ```
    /// use std::error::Error;
    ///
    /// let mut engine = fourport::Engine::new();
    /// let error = engine.try_facts("port", "80 http 443".split(' ').map(str::parse::<u16>));
    /// assert!(error.unwrap_err().source().unwrap().is::<std::num::ParseIntError>());
    /// assert_eq!(engine.query("port(_)")?.count(), 1);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn try_facts(
        &mut self,
        name: &str,
        rows: impl IntoIterator<Item = Result<impl Serialize, impl Into<HostError>>>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        let values = (1_usize..).zip(rows).map_while(|(number, row)| {
            let cause: HostError = match row {
                Ok(values) => return Some(values),
                Err(error) => error.into(),
            };
            let message = format!("row {number} of {name} is an error: {cause}");
            outcome = Err(Error::plain(ErrorKind::Row, message).with_cause(Some(cause)));
            None
        });
        let added = self.facts(name, values);
        outcome.and(added)
    }

    /// Adds a fact or a [rule](Term::rule) after the others of its predicate, as `assertz/1` does.
    ///
    /// ```
    /// use fourport::{Engine, Term};
    ///
    /// let mut engine = Engine::new();
    /// let likes = |drink| Term::compound("likes", [Term::atom("sam"), drink]);
    /// for drink in ["tea", "milk", "coffee"] {
    ///     engine.assert(likes(Term::atom(drink)))?;
    /// }
    /// assert!(engine.retract(likes(Term::atom("tea")))?);
    /// assert_eq!(engine.query("likes(sam, Drink)")?.count(), 2);
    /// engine.retract_all(likes(Term::variable("_")))?;
    /// assert!(!engine.query("likes(sam, _)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn assert(&mut self, clause: Term) -> Result<()> {
        self.check_fact(&clause, Supplier::Assertion)?;
        self.add_clause(&clause).map(drop)
    }

    pub(crate) fn add_clause(&mut self, clause: &Term) -> Result<(PredicateId, ClauseSlot)> {
        self.with_term(clause, |machine, clause| {
            if machine.used_bytes() >= machine.limits.memory {
                return Fault::Resource("memory").raise();
            }
            machine.add_clause(clause, Atom::USER, Placement::Last)
        })
    }

    /// Removes the first clause that unifies, and tells whether there was one.
    /// [`Engine::assert`] has an example.
    pub fn retract(&mut self, clause: Term) -> Result<bool> {
        self.holds("retract", clause)
    }

    /// Removes every clause whose head unifies. [`Engine::assert`] has an example.
    pub fn retract_all(&mut self, head: Term) -> Result<()> {
        self.holds("retractall", head).map(drop)
    }

    fn holds(&mut self, name: &str, argument: Term) -> Result<bool> {
        self.check_removal(&argument)?;
        self.query(Term::compound(name, [argument]))?.succeeds()
    }
}
