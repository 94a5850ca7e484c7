//! The hooks: predicates that the system calls, and to which any file may add clauses.
//!
//! Each is multifile and dynamic. It is made when it is first needed, so start-up pays nothing.

use super::{Machine, Placement};
use crate::compile::PredicateId;
use crate::database::Definition;
use crate::term::{Atom, Functor};

/// The module, the name and the arities of each hook.
const HOOKS: &[(&str, &str, &[usize])] = &[
    ("user", "term_expansion", &[2, 4]),
    ("user", "goal_expansion", &[2, 4]),
    ("system", "term_expansion", &[2, 4]),
    ("system", "goal_expansion", &[2, 4]),
    ("user", "portray", &[1]),
    ("user", "file_search_path", &[2]),
    ("user", "library_directory", &[1]),
    ("user", "prolog_file_type", &[2]),
    ("user", "message_hook", &[3]),
    ("prolog", "message", &[3]),
    ("prolog", "error_message", &[3]),
    ("error", "has_type", &[2]),
];

impl Machine {
    /// The module's hook with this functor, if it has one that is not made yet.
    #[cold]
    pub(super) fn make_hook(&mut self, module: Atom, functor: Functor) -> Option<PredicateId> {
        let names = [module, functor.name()].map(|name| self.atoms.text(name));
        HOOKS.iter().find(|hook| [hook.0, hook.1] == names && hook.2.contains(&functor.arity()))?;
        let is_for_types = names[1] == "has_type";
        let is_for_files = names[1] == "prolog_file_type";
        let hook = self.predicate(module, functor);
        let entry = &mut self.database[hook];
        if std::mem::replace(&mut entry.is_hook, true) {
            return None;
        }
        entry.multifile = true;
        self.database.define(hook, Definition::Dynamic);
        if is_for_types {
            self.add_library_types(hook);
        } else if is_for_files {
            self.add_file_types(hook);
        }
        Some(hook)
    }

    /// Gives `prolog_file_type/2` the usual endings of a source file.
    fn add_file_types(&mut self, hook: PredicateId) {
        let top = self.heap.top();
        for ending in ["pl", "prolog"] {
            let arguments = [ending, "prolog"].map(|name| self.atom(name));
            let head = self.structure("prolog_file_type", &arguments);
            self.store_clause(hook, head, Atom::TRUE.into(), Placement::Last)
                .expect("a small clause has room");
        }
        self.heap.release(top);
    }

    /// Gives `error:has_type/2` a clause for each type of the library, since programs call those
    /// and look for them with `clause/2`.
    fn add_library_types(&mut self, hook: PredicateId) {
        let table = Functor::new(self.atoms.intern("type_test"), 3);
        let table = self.library_predicate(table).expect("the library has its table of types");
        let rows: Vec<_> = self.database[table].live_clauses().map(|row| row.1.clone()).collect();
        let top = self.heap.top();
        for row in rows {
            let row = row.instantiate(&mut self.heap).0;
            let arguments = self.heap.arguments(row)[..2].to_vec();
            let head = self.structure("has_type", &arguments);
            let test = self.structure("is_of_type", &arguments);
            let body = self.heap.compound(Atom::COLON, &[Atom::SYSTEM.into(), test]);
            self.store_clause(hook, head, body, Placement::Last).expect("a small clause has room");
        }
        self.heap.release(top);
    }
}
