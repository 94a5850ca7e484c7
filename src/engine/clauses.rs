//! Adding and removing clauses from Rust.

use super::{Engine, Error, Result, Term, View, term::row};
use crate::machine::Placement;
use crate::term::{Atom, Fault};
use serde::Serialize;

/// Splits `name/2`; a name may come without an arity.
pub fn split_indicator(indicator: &str) -> (&str, Option<usize>) {
    match indicator.rsplit_once('/').map(|(name, arity)| (name, arity.parse::<u16>())) {
        Some((name, Ok(arity))) => (name, Some(arity.into())),
        _ => (indicator, None),
    }
}

pub fn check_arity(indicator: &str, term: &Term, arity: usize) -> Result<()> {
    match term.view() {
        View::Compound(_, arguments) if arguments.len() == arity => Ok(()),
        View::Atom(_) if arity == 0 => Ok(()),
        _ => Err(Error::conversion(format!("{} does not fit {indicator}", term.abridged(200)))),
    }
}

impl Engine {
    /// Adds a dynamic fact for each row. The parts of a tuple or a struct become the arguments,
    /// and any other value is the only one.
    ///
    /// With an arity, as in `road/2`, rows are checked against it, and the predicate exists even
    /// if there are none. After an error the rows before it stay.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.facts("road", [("oslo", "bergen"), ("bergen", "Mo i Rana")])?;
    /// engine.facts("closed/1", Vec::<String>::new())?;
    /// assert!(engine.query(r"road(oslo, To), \+ closed(To)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn facts(&mut self, name: &str, rows: impl IntoIterator<Item: Serialize>) -> Result<()> {
        let (indicator, (name, arity)) = (name, split_indicator(name));
        if let Some(arity) = arity {
            let indicator = Term::compound("/", [Term::atom(name), arity.into()]);
            self.holds("dynamic", indicator)?;
        }
        rows.into_iter().try_for_each(|values| {
            let fact = row(name, values)?;
            arity.map_or(Ok(()), |arity| check_arity(indicator, &fact, arity))?;
            self.assert(Term::compound(":-", [fact, Term::from(true)]))
        })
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
        self.with_term(&clause, |machine, clause| {
            if machine.used_bytes() >= machine.limits.memory {
                return Fault::Resource("memory").raise();
            }
            machine.add_clause(clause, Atom::USER, Placement::Last).map(drop)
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
        self.query(Term::compound(name, [argument]))?.succeeds()
    }
}
