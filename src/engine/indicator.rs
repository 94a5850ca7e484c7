//! The names, such as `acme:staff/1`, by which Rust refers to a predicate.

use crate::compile::PredicateId;
use crate::database::Definition;
use crate::machine::Machine;
use crate::messages::{Error, Refusal, Result};
use crate::term::{Atom, Fallible, Functor};
use crate::values::{Row, Term, View, snake_case};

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

    /// The predicate of a clause, with its arity, and whether the clause is a rule.
    pub fn of_clause(clause: &'text Term) -> Option<(Self, usize, bool)> {
        let mut module = "user";
        let mut is_rule = false;
        let mut rest = clause;
        let (name, arity) = loop {
            match rest.view() {
                View::Compound(":", [qualifier, inner])
                    if let View::Atom(name) = qualifier.view() =>
                {
                    module = name;
                    rest = inner;
                }
                View::Compound(":-" | "=>" | ",", [head, body]) => {
                    is_rule |= body.view() != View::Atom("true");
                    rest = head;
                }
                View::Compound(name, arguments) => break (name, arguments.len()),
                View::Atom(name) => break (name, 0),
                _ => return None,
            }
        };
        Some((Indicator { whole: name, module, name, arity: Some(arity) }, arity, is_rule))
    }

    /// The clause for a row.
    pub fn fact(self, row: Row, is_strict: bool) -> Result<Term> {
        let Row { arguments, struct_name } = row;
        // `UserId { id: 7 }` is `user_id(7)` as a parameter, which the fact `banned(7)` would miss.
        if let (true, [_], Some(kind)) = (is_strict, &arguments[..], struct_name)
            && snake_case(kind) != self.name
        {
            return Err(Refusal::LoneField(self.name, kind).into());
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
