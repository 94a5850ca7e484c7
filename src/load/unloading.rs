//! Taking a file's clauses out of the program, for good or to load the file again.
//!
//! What the program has asserted stays, and so do the declarations `dynamic` and `multifile`.

use crate::compile::PredicateId;
use crate::database::{Clause, Definition};
use crate::machine::Machine;
use crate::term::{Atom, Set};

/// The numbers of a file and of those that it includes.
fn parts(machine: &Machine, owner: u32) -> Set<u32> {
    machine.loader.files.iter().filter(|file| file.1.owner == owner).map(|file| file.0).collect()
}

/// Erases the clauses that a file and its included files gave. For each predicate in which others
/// came after them, gives how many came before.
pub fn erase_file(machine: &mut Machine, owner: u32) -> Vec<(PredicateId, usize)> {
    let files = parts(machine, owner);
    let mut places = Vec::new();
    let is_own = |clause: &Clause| files.contains(&clause.origin.file);
    for predicate in machine.database.ids() {
        let first = machine.database[predicate].live_clauses().position(|it| is_own(it.1));
        let Some(before) = first.filter(|_| !is_marking(machine, predicate)) else { continue };
        machine.erase_clauses(predicate, is_own);
        let entry = &machine.database[predicate];
        if entry.clause_count() > before {
            places.push((predicate, before));
        } else if before == 0 && entry.definition != Definition::Dynamic && !entry.multifile {
            undefine(machine, predicate);
        }
    }
    for included in files.into_iter().filter(|&file| file != owner) {
        machine.loader.files.vacate(included);
    }
    places
}

/// Puts the clauses of a file that was loaded again in the places that [`erase_file`] gave.
pub fn restore_places(machine: &mut Machine, owner: u32, places: Vec<(PredicateId, usize)>) {
    let files = if places.is_empty() { Set::default() } else { parts(machine, owner) };
    for (predicate, before) in places {
        let live = machine.database[predicate].live_clauses().enumerate();
        let leading =
            live.filter(|(index, it)| *index < before || files.contains(&it.1.origin.file));
        let leading: Vec<_> = leading.map(|(_, (slot, clause))| (slot, clause.clone())).collect();
        // A table takes a clause only at one of its ends.
        for (slot, mut clause) in leading.into_iter().rev() {
            machine.erase_clause(predicate, slot);
            machine.database.generation += 1;
            clause.born = machine.database.generation;
            machine.database.change(predicate, |table| table.add(clause, true));
        }
    }
}

/// Erases a file's clauses and the imports of its predicates, and forgets the file.
pub fn unload(machine: &mut Machine, file: u32) {
    let imported = |machine: &Machine, predicate: PredicateId| {
        let (module, functor) = machine.database.key(predicate);
        matches!(machine.database[predicate].definition, Definition::Import(_))
            .then_some((predicate, module, functor))
    };
    let imports: Vec<_> = machine.database.ids().filter_map(|id| imported(machine, id)).collect();
    let targets = |machine: &mut Machine| -> Vec<_> {
        imports.iter().map(|&(_, module, functor)| machine.resolve(module, functor)).collect()
    };
    let before = targets(machine);
    erase_file(machine, file);
    for module in machine.loader.disown_modules(file) {
        machine.loader.clear_exports(module);
    }
    machine.loader.files.vacate(file);
    for ((import, old), new) in imports.iter().zip(before).zip(targets(machine)) {
        if old != new {
            undefine(machine, import.0);
        }
    }
}

/// Removes all that is defined in a module, or imported into it.
pub fn empty_module(machine: &mut Machine, module: Atom) {
    for predicate in machine.database.ids() {
        if machine.database.key(predicate).0 == module && !is_marking(machine, predicate) {
            machine.erase_clauses(predicate, |_| true);
            undefine(machine, predicate);
        }
    }
}

/// Whether the predicate belongs to the tests that mark the program, which cannot take it away.
fn is_marking(machine: &Machine, predicate: PredicateId) -> bool {
    machine.marking.is_some() && machine.database[predicate].sealed
}

fn undefine(machine: &mut Machine, predicate: PredicateId) {
    let entry = &mut machine.database[predicate];
    entry.meta_arguments = 0;
    entry.discontiguous = false;
    entry.is_called = false;
    entry.multifile = entry.is_hook;
    let definition = if entry.is_hook { Definition::Dynamic } else { Definition::None };
    machine.define(predicate, definition);
}
