//! The hooks: predicates that the system calls, and to which any file may add clauses.

use super::{Machine, Placement};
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
    ("user", "message_hook", &[3]),
    ("prolog", "message", &[3]),
    ("prolog", "error_message", &[3]),
    ("error", "has_type", &[2]),
];

impl Machine {
    /// Makes the hooks of a new machine, all multifile and dynamic.
    pub(super) fn with_hooks(mut self) -> Machine {
        for &(module, name, arities) in HOOKS {
            let module = self.atoms.intern(module);
            let name = self.atoms.intern(name);
            for &arity in arities {
                let predicate = self.predicate(module, Functor::new(name, arity));
                self.database.define(predicate, Definition::Dynamic);
                let entry = &mut self.database[predicate];

                entry.multifile = true;
                entry.is_hook = true;
            }
        }
        // Programs define their types in terms of the library's by calling `error:has_type/2`.
        let top = self.heap.top();
        let arguments = [self.heap.variable(), self.heap.variable()];
        let parts = ["has_type", "is_library_type"].map(|name| self.structure(name, &arguments));
        let clause = self.heap.compound(Atom::NECK, &parts);
        let module = self.atoms.intern("error");
        self.add_clause(clause, module, Placement::Last).expect("a new machine has room");
        self.heap.release(top);
        self
    }
}
