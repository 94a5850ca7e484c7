//! The predicates that the compiler makes of lambdas and conjunctions; see `compile/closures.rs`.
//!
//! Each lives in the library's module, which hides it from listings, traces and backtraces, and has
//! the one clause `Head :- Module:Body`. It lasts as long as something else mentions its name.

use super::{Clause, Database, Definition};
use crate::term::{Atom, Atoms, Attributes, Cell, Flattener, Functor, Heap};

impl Database {
    /// Stores a closure's clause under a new name, and returns that.
    pub fn add_closure(
        &mut self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        module: Atom,
        arguments: &[Cell],
        body: Cell,
    ) -> Atom {
        let functor = loop {
            self.generation += 1;
            let name = atoms.intern(&format!("$closure {}", self.generation));
            let functor = Functor::new(name, arguments.len());
            if self.find(Atom::SYSTEM, functor).is_none() {
                break functor;
            }
        };
        let head = heap.goal(functor.name(), arguments);
        let body = heap.compound(Atom::COLON, &[module.into(), body]);
        let term = heap.compound(Atom::NECK, &[head, body]);
        let cells = Flattener::default().flatten(heap, term, Attributes::Drop);
        let clause = Clause { born: self.generation, ..Clause::new(&cells, true) };
        let predicate = self.intern(Atom::SYSTEM, functor);
        self[predicate].definition = Definition::Static;
        self[predicate].is_closure = true;
        self.change(predicate, |table| table.add(clause, false));
        functor.name()
    }
}
