//! Keeping a submission from changing the tests that mark it.
//!
//! The tests are loaded first, into modules of their own. [`Machine::begin_marking`] then closes
//! the three ways by which the submission, loaded next, could reach them.
//!
//! - **Their clauses.** The tests' predicates are sealed, so nothing adds to them or removes them.
//! - **Their names.** In the tests' modules the library comes before `user`, so a submission's
//!   `msort/2` is not the one that checks its answer.
//! - **The library's insides.** `system:Goal` reaches only public predicates, and those that the
//!   library itself passes around as closures. What a program adds to `system` is dynamic, and runs
//!   as if it stood in `user`.

use super::Machine;
use super::catalogue::Catalogue;
use crate::compile::PredicateId;
use crate::database::{Definition, body_goals};
use crate::library_calls::LibraryCall;
use crate::term::{Atom, Cell, Functor, Set, subterms};

/// The private predicates whose goals are built in Rust, where a program may see them.
const BUILT_IN_RUST: [LibraryCall; 5] = [
    LibraryCall::LambdaRenaming,
    LibraryCall::NoRule,
    LibraryCall::PostFrom,
    LibraryCall::Host,
    LibraryCall::HostRows,
];

#[derive(Clone)]
pub struct Marking {
    /// The modules of the tests.
    modules: Set<Atom>,
    /// What the tests' files define there.
    own: Set<(Atom, Functor)>,
    /// The library as the tests know it, without any part that only the submission imports.
    catalogue: &'static Catalogue,
    /// Whether the running test is about the submission's version of a library predicate.
    tests_overrides: bool,
    /// The private predicates that are known to be closures of the library.
    closures: Set<Functor>,
    /// A second name for `system` that no program knows, for the goals of the machine and the host.
    password: Atom,
}

impl Machine {
    /// Protects what has been loaded outside `user`. Calls in `modules` prefer the library too.
    pub fn begin_marking(&mut self, modules: Set<Atom>) {
        let is_own = |key: &(Atom, Functor)| !matches!(key.0, Atom::USER | Atom::SYSTEM);
        let own: Set<(Atom, Functor)> = self.database.defined().filter(is_own).collect();
        let mut modules = modules;
        modules.extend(own.iter().map(|key| key.0));
        for &(module, functor) in &own {
            let predicate = self.predicate(module, functor);
            // A hook is dynamic without the tests' asking, and must not be open to change for that.
            if self.database[predicate].is_hook {
                self.define(predicate, Definition::Static);
            }
            self.database[predicate].sealed = true;
        }
        let password = self.atoms.intern(&format!("system {:x}", self.host.seed()));
        self.marking = Some(Box::new(Marking {
            modules: modules.into_iter().map(|module| self.atoms.pin(module)).collect(),
            own,
            catalogue: self.catalogue,
            tests_overrides: false,
            closures: Set::default(),
            password: self.atoms.pin(password),
        }));
        self.database.hide_library();
        self.unlink_all();
    }

    /// Joins the loaded submission to the tests, as if `top`, the module of their clauses outside
    /// units, were `user` and had been loaded last. Dynamic predicates are unsealed.
    pub fn join_submission(&mut self, top: Atom) {
        let Some(marking) = self.marking.take() else { return };
        for &(_, functor) in marking.own.iter().filter(|key| key.0 == top) {
            let tests = self.predicate(top, functor);
            let program = self.predicate(Atom::USER, functor);
            let declared = self.database[tests].definition;
            let defined = self.database[program].definition;
            if !self.database[tests].has_clauses() || self.database[program].sealed {
                continue;
            }
            if self.database[tests].clause_count() > 0 || defined == Definition::None {
                self.erase_clauses(program, |_| true);
                self.define(program, Definition::Import(tests));
                continue;
            }
            if declared == Definition::Dynamic && defined == Definition::Static {
                self.define(program, Definition::Dynamic);
            }
            self.define(tests, Definition::Import(program));
        }
        for &(module, functor) in &marking.own {
            let own = self.predicate(module, functor);
            let target = self.resolve(module, functor).unwrap_or(own);
            self.database[own].sealed = self.database[target].definition != Definition::Dynamic;
        }
        marking.modules.iter().for_each(|&module| self.inherit(module, Atom::SYSTEM, Atom::USER));
        self.marking = Some(marking);
    }

    /// Chooses whether the tests call the submission's version of a library predicate.
    pub fn test_overrides(&mut self, wanted: bool) {
        if let Some(marking) = &mut self.marking
            && std::mem::replace(&mut marking.tests_overrides, wanted) != wanted
        {
            self.unlink_all();
        }
    }

    /// The library's predicate, if this call is a test's and must reach that whatever else exists.
    #[cold]
    pub(super) fn reserved_for_tests(
        &mut self,
        module: Atom,
        functor: Functor,
    ) -> Option<PredicateId> {
        let marking = self.marking.as_ref()?;
        let name = self.atoms.text(functor.name());
        let is_reserved = marking.modules.contains(&module)
            && (!marking.tests_overrides || name == "assertion")
            && !marking.own.contains(&(module, functor))
            && marking.catalogue.items(name).next().is_some();
        is_reserved.then_some(())?;
        self.library_predicate(functor).filter(|&found| self.database[found].public)
    }

    /// Whether the tests have imported this name from the submission. If that lacks it, the
    /// library's predicate must not earn the marks in its place.
    #[cold]
    pub(super) fn is_imported_by_tests(&self, module: Atom, functor: Functor) -> bool {
        self.marking.as_ref().is_some_and(|marking| marking.own.contains(&(module, functor)))
    }

    /// What a program's attempt to define a predicate comes to, if it is allowed.
    pub(super) fn allowed_definition(
        &self,
        predicate: PredicateId,
        wanted: Definition,
    ) -> Option<Definition> {
        let entry = &self.database[predicate];
        if self.marking.is_none() {
            Some(wanted)
        } else if self.database.key(predicate).0 == Atom::SYSTEM {
            (entry.definition == Definition::None).then_some(Definition::Dynamic)
        } else {
            (!entry.sealed).then_some(wanted)
        }
    }

    /// The module in which to compile a predicate's clauses, which claim to stand in `module`.
    pub(super) fn compiling_module(&self, predicate: PredicateId, module: Atom) -> Atom {
        let entry = &self.database[predicate];
        let is_programs = entry.is_closure || entry.definition == Definition::Dynamic;
        let is_forged = self.marking.is_some() && module == Atom::SYSTEM && is_programs;
        if is_forged { Atom::USER } else { module }
    }

    /// The module in which `call/N` looks for a predicate, when it is asked for `module`.
    #[cold]
    pub(super) fn calling_module(&mut self, module: Atom, functor: Functor) -> Atom {
        match &self.marking {
            Some(marking) if module == marking.password => Atom::SYSTEM,
            Some(marking) if module == Atom::SYSTEM && !marking.closures.contains(&functor) => {
                let Some(found) = self.library_predicate(functor) else { return module };
                let entry = &self.database[found];
                if entry.public || entry.is_closure || entry.definition == Definition::Dynamic {
                    return module;
                } else if !self.is_library_closure(functor.name()) {
                    return Atom::USER;
                }
                self.marking.iter_mut().for_each(|marking| _ = marking.closures.insert(functor));
                module
            }
            _ => module,
        }
    }

    /// Lets a goal of the machine or the host, which stands in `context`, be a private one.
    pub(super) fn authorised(&mut self, goal: Cell, context: Atom) -> Cell {
        let Some(marking) = &self.marking else { return goal };
        let [module, plain] = self.heap.unpack(goal, Atom::COLON).unwrap_or([context.into(), goal]);
        if module != Atom::SYSTEM.into() || plain == Cell::TRUE {
            return goal;
        }
        self.heap.compound(Atom::COLON, &[marking.password.into(), plain])
    }

    /// Whether a clause of the library has this name inside an argument.
    fn is_library_closure(&mut self, name: Atom) -> bool {
        let count = |cells: &[Cell]| {
            subterms(cells).filter(|cell| cell.mentioned_atom() == Some(name)).count()
        };
        let Machine { database, heap, atoms, .. } = self;
        let library = database.ids().filter(|&predicate| {
            let entry = &database[predicate];
            database.key(predicate).0 == Atom::SYSTEM
                && entry.definition == Definition::Static
                && !entry.is_closure
        });
        let mut clauses = library.flat_map(|predicate| database[predicate].live_clauses());
        BUILT_IN_RUST.iter().any(|call| call.name() == atoms.text(name))
            || clauses.any(|(_, clause)| {
                let mentions = count(&clause.cells);
                if mentions == 0 {
                    return false;
                }
                let top = heap.top();
                let (head, body) = clause.instantiate(heap);
                let holder = heap.compound(Atom::CALL, &[body]);
                let goals = body_goals(heap, holder.address() + 1);
                let called = goals.into_iter().map(|(address, _)| heap[address]).chain([head]);
                let is_named = |&goal: &Cell| heap.functor(goal).map(Functor::name) == Some(name);
                let calls = called.filter(is_named).count();
                heap.release(top);
                mentions > calls
            })
    }
}
