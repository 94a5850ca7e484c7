//! Finding rules that run without an error and do not mean what they say. `rules.pl` looks at
//! their bodies, and `messages/rules.rs` has the words.

use crate::Engine;
use crate::compile::PredicateId;
use crate::library_calls::LibraryCall;
use crate::messages::{Diagnostic, Result, Signature, rules};
use crate::term::{Atom, Map, OrderedMap, Set};
use crate::values::Term;

/// How many findings of one kind are reported.
const MOST_FOUND: usize = 100;

fn signature((name, arity): (String, usize)) -> Signature {
    Signature { name, arity }
}

/// Which predicates the program's rules call. A predicate's calls of itself are left out.
#[derive(Default)]
pub struct Calls {
    callees: Map<Signature, Set<Signature>>,
    /// The program's own predicates that are called.
    pub own: Set<Signature>,
    pub library: Set<Signature>,
    /// Those that `public/1` has declared to be called from outside.
    pub public: Set<Signature>,
}

impl Calls {
    fn leads_to(&self, caller: &Signature, target: &Signature) -> bool {
        let mut pending = vec![caller];
        let mut seen = Set::default();
        while let Some(next) = pending.pop() {
            let callees = self.callees.get(next).into_iter().flatten();
            pending.extend(callees.filter(|&callee| seen.insert(callee)));
        }
        seen.contains(target)
    }
}

impl Engine {
    /// Raises the error of the first undefined predicate that a query calls, without running it.
    pub(crate) fn expect_defined(&mut self, goal: &Term) -> Result<()> {
        let query = self.query_library(LibraryCall::ExpectDefined, ["_Query"])?;
        query.bind("_Query", Term::compound("call", [goal])).succeeds().map(drop)
    }

    /// Notes that Rust calls a predicate, with values for only the first `inputs` of its arguments.
    pub(crate) fn declare_query(&mut self, name: &str, arity: usize, inputs: usize) -> Result<()> {
        let query = self.query_library(LibraryCall::DeclareQuery, ["Name", "Arity", "Inputs"])?;
        let query = query.bind("Name", Term::atom(name)).bind("Arity", arity);
        query.bind("Inputs", inputs).succeeds().map(drop)
    }

    pub(crate) fn calls(&mut self) -> Result<Calls> {
        let mut calls = Calls::default();
        for row in self.query_library(LibraryCall::ProgramCall, ["From", "To", "Owner"])?.rows() {
            let (caller, callee, owner): (_, _, String) = row?;
            let caller = signature(caller);
            let callee = signature(callee);
            if owner == "system" {
                calls.library.insert(callee);
            } else if caller != callee {
                calls.own.insert(callee.clone());
                calls.callees.entry(caller).or_default().insert(callee);
            }
        }
        let public = self.query_library(LibraryCall::PublicPredicate, ["Name", "Arity"])?.rows();
        calls.public = public.map(|row| row.map(signature)).collect::<Result<_>>()?;
        Ok(calls)
    }

    /// A warning for each rule, newer than this generation of the database, that has a negative
    /// test on a variable which only a later goal binds.
    pub(crate) fn early_tests(&mut self, generation: u64) -> Result<Vec<Diagnostic>> {
        let query =
            self.query_library(LibraryCall::EarlyTest, ["Since", "Rule", "Test", "Index"])?;
        let rows = query.bind("Since", generation).rows::<(Term, String, usize)>();
        let found: Vec<_> = rows.take(MOST_FOUND).collect::<Result<_>>()?;
        let warnings = found.into_iter().map(|(rule, test, index)| {
            self.with_term(&rule, |machine, rule| {
                Ok(rules::early_test(machine, rule, &test, index))
            })
        });
        warnings.filter_map(Result::transpose).collect()
    }

    /// A warning for each predicate that no rule calls, though rules call its name with another
    /// arity. One that itself calls the other is an entry to it, as `sum/2` is to `sum/3`.
    pub(crate) fn unused_namesakes(&mut self) -> Result<Vec<Diagnostic>> {
        let mut by_name = OrderedMap::<String, Vec<(usize, PredicateId)>>::default();
        for (predicate, name, arity) in self.own_predicates() {
            by_name.entry(name.into()).or_default().push((arity, predicate));
        }
        by_name.retain(|_, namesakes| namesakes.len() > 1);
        if by_name.is_empty() {
            return Ok(vec![]);
        }
        let calls = self.calls()?;
        let mut found = Vec::new();
        for (name, namesakes) in &by_name {
            let (called, unused): (Vec<_>, Vec<_>) = (namesakes.iter())
                .map(|&(arity, predicate)| (signature((name.clone(), arity)), predicate))
                .partition(|(signature, _)| calls.own.contains(signature));
            let Some((other, _)) = called.first() else { continue };
            for (signature, predicate) in unused {
                if !calls.public.contains(&signature)
                    && !called.iter().any(|(other, _)| calls.leads_to(&signature, other))
                {
                    found.push(rules::unused_namesake(&self.machine, predicate, other.arity));
                }
            }
        }
        found.truncate(MOST_FOUND);
        Ok(found)
    }

    /// The predicates that the program or the host has defined, with their names and arities.
    pub(crate) fn own_predicates(&self) -> impl Iterator<Item = (PredicateId, &str, usize)> {
        let database = &self.machine.database;
        database.ids().filter_map(|predicate| {
            let (module, functor) = database.key(predicate);
            (module != Atom::SYSTEM && database[predicate].has_clauses())
                .then(|| (predicate, self.machine.atoms.text(functor.name()), functor.arity()))
        })
    }
}
