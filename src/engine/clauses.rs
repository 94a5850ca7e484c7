//! Adding and removing clauses from Rust.

use super::cause::HostError;
use super::{Engine, Error, ErrorKind, Result, Term, View};
use crate::compile::PredicateId;
use crate::database::{ClauseSlot, Definition};
use crate::machine::{Machine, Placement};
use crate::term::{Atom, Fallible, Fault, Functor};
use crate::values::{Row, snake_case};
use serde::Serialize;

/// The parts of `acme:staff/1`. The module and the arity may be left out.
#[derive(Clone, Copy)]
pub struct Indicator<'text> {
    whole: &'text str,
    pub module: &'text str,
    pub name: &'text str,
    pub arity: Option<usize>,
}

impl<'text> Indicator<'text> {
    pub fn new(whole: &'text str) -> Self {
        let (name, arity) =
            match whole.rsplit_once('/').map(|(name, arity)| (name, arity.parse::<u16>())) {
                Some((name, Ok(arity))) => (name, Some(arity.into())),
                _ => (whole, None),
            };
        let is_word = |text: &str| text.starts_with(char::is_alphanumeric);
        let qualified =
            name.split_once(':').filter(|(module, name)| is_word(module) && is_word(name));
        let (module, name) = qualified.unwrap_or(("user", name));
        Indicator { whole, module, name, arity }
    }

    /// The clause for a row.
    pub fn fact(self, values: impl Serialize, is_strict: bool) -> Result<Term> {
        let Row { arguments, struct_name } = Row::of(values)?;
        // `UserId { id: 7 }` is `user_id(7)` as a parameter, which the fact `banned(7)` would miss.
        if let (true, [_], Some(name)) = (is_strict, &arguments[..], struct_name)
            && snake_case(name) != self.name
        {
            return Err(Error::conversion(format!(
                "a row of {} is a `{name}`, whose one field could be the argument or a part of it; \
                 pass `(value,)` for the whole struct, or else pass the field",
                self.name
            )));
        }
        let fact = Term::compound(self.name, arguments);
        self.arity.map_or(Ok(()), |arity| check_arity(self.whole, &fact, arity))?;
        let clause = Term::compound(":-", [fact, Term::from(true)]);
        Ok(if self.module == "user" {
            clause
        } else {
            Term::compound(":", [Term::atom(self.module), clause])
        })
    }

    /// Makes the predicate dynamic if the arity is known, unless `find` refuses it.
    pub fn make_dynamic(
        self,
        machine: &mut Machine,
        find: fn(&mut Machine, Atom, Functor) -> Fallible<PredicateId>,
    ) -> Fallible<()> {
        let Some(arity) = self.arity else { return Ok(()) };
        let [module, name] = [self.module, self.name].map(|text| machine.atoms.intern(text));
        let predicate = find(machine, module, Functor::new(name, arity))?;
        if machine.database[predicate].definition != Definition::Dynamic {
            machine.define(predicate, Definition::Dynamic);
        }
        Ok(())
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
        let indicator = Indicator::new(name);
        self.with_machine(|machine, _| indicator.make_dynamic(machine, Machine::own_predicate))?;
        rows.into_iter().try_for_each(|values| self.assert(indicator.fact(values, self.strict)?))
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
        self.facts(name, values).and(outcome)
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
        self.query(Term::compound(name, [argument]))?.succeeds()
    }
}
