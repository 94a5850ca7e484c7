//! What the index asks of the checked engine.

use super::model::Predicate;
use crate::library_calls::LibraryCall;
use crate::machine::Machine;
use crate::term::{Atom, Functor, Map};
use crate::{Engine, Result, Term, View};
use std::path::Path;
use std::sync::Arc;

/// An argument that a predicate calls.
#[derive(Clone, Copy)]
pub struct CalledArgument {
    /// From 0.
    pub place: usize,
    /// The module in which it is called.
    pub module: Atom,
    /// How many arguments the call adds, or `None` if it is the body of a grammar rule.
    pub added: Option<usize>,
}

pub struct Program {
    /// Holds the terms that are read. It runs no query, so nothing in it is collected.
    pub machine: Box<Machine>,
    /// Answers the queries, until one of them meets a limit.
    engine: Option<Engine>,
    called: Map<(Atom, Functor), Arc<[CalledArgument]>>,
    /// By the name of a file, the module that its clauses went into.
    modules: Map<String, Atom>,
}

impl Program {
    pub fn new(engine: Engine) -> Program {
        let machine = engine.clone().machine;
        let loader = &machine.loader;
        let declared = loader.modules().filter_map(|(name, module)| Some((module.file?, name)));
        let declared: Map<u32, Atom> = declared.collect();
        let modules = loader.files.iter().filter_map(|(_, file)| {
            let first_asker = || loader.files.get(file.owner)?.ties.loaded_into.first();
            Some((file.text.name.clone()?, *declared.get(&file.owner).or_else(first_asker)?))
        });
        let modules = modules.collect();
        Program { machine, engine: Some(engine), called: Map::default(), modules }
    }

    pub fn module_of(&self, file: Option<&str>) -> Atom {
        file.and_then(|file| self.modules.get(file).copied()).unwrap_or(Atom::USER)
    }

    /// The module of the file that a directive names. Its directory and extension are not compared.
    pub fn module_of_named(&self, name: &str) -> Option<Atom> {
        let stem = Path::new(name).file_stem();
        let named = self.modules.iter().filter(|(file, _)| Path::new(file).file_stem() == stem);
        named.min_by_key(|(file, _)| *file).map(|(_, &module)| module)
    }

    pub fn predicate(&self, module: Atom, name: Atom, arity: usize) -> Predicate {
        let atoms = &self.machine.atoms;
        Predicate { module: atoms.shared(module), name: atoms.shared(name), arity }
    }

    /// The definition that a call reaches from the module in `call`.
    pub fn definition(&mut self, call: &Predicate) -> Option<Predicate> {
        let module = self.machine.atoms.intern(&call.module);
        let name = self.machine.atoms.intern(&call.name);
        let owner = self.owner(module, Functor::new(name, call.arity))?;
        Some(self.predicate(owner, name, call.arity))
    }

    pub fn owner(&mut self, module: Atom, functor: Functor) -> Option<Atom> {
        let found = self.machine.resolve(module, functor)?;
        Some(self.machine.database.key(found).0)
    }

    /// The arguments that are goals, as the check has decided it.
    pub fn called_arguments(&mut self, module: Atom, functor: Functor) -> Arc<[CalledArgument]> {
        if let Some(known) = self.called.get(&(module, functor)) {
            return known.clone();
        }
        let found = self.ask(module, functor).unwrap_or_else(|_| {
            self.engine = None;
            Vec::new()
        });
        self.called.entry((module, functor)).or_insert(found.into()).clone()
    }

    /// Each argument of the goal that is asked about is its own place.
    fn ask(&mut self, module: Atom, functor: Functor) -> Result<Vec<CalledArgument>> {
        let Some(engine) = &mut self.engine else { return Ok(Vec::new()) };
        let atoms = &mut self.machine.atoms;
        let arguments = [
            Term::atom(atoms.text(module)),
            Term::compound(atoms.text(functor.name()), 0..functor.arity() as i64),
            Term::compound(":", ["Module", "Place"].map(Term::variable)),
            Term::variable("Mode"),
        ];
        let goal = Term::compound(LibraryCall::GoalArgument.name(), arguments);
        let mut found = Vec::new();
        for answer in engine.query(Term::compound(":", [Term::atom("system"), goal]))? {
            let answer = answer?;
            if let Some(View::Atom(module)) = answer.term("Module").map(Term::view) {
                found.push(CalledArgument {
                    place: answer.get("Place")?,
                    module: atoms.intern(module),
                    added: answer.get("Mode").ok(),
                });
            }
        }
        Ok(found)
    }
}
