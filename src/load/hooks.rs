//! Finding the expansion hooks that apply to a module. `machine/hooks.rs` declares them.

use crate::database::Definition;
use crate::machine::{Builtin, Machine, builtin};
use crate::term::{Atom, Cell, Fallible, Functor};

pub const BUILTINS: &[Builtin] =
    &[builtin("$expansion_hooks(+Module, +Name, -Hooks)", "", expansion_hooks)];

/// Whether a clause with this functor may change how the next term is expanded.
pub(super) fn is_expansion_hook(machine: &Machine, functor: Functor) -> bool {
    matches!(functor.arity(), 2 | 4)
        && matches!(machine.atoms.text(functor.name()), "term_expansion" | "goal_expansion")
}

/// `Owner-Arities` for those of a module, `user` and `system` whose hook of this name has clauses.
/// A hook that one of them imports from another comes only once.
fn expansion_hooks(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let module = machine.expect_atom(arguments[0])?;
    let name = machine.expect_atom(arguments[1])?;
    let mut seen = Vec::new();
    let mut hooks = Vec::new();
    for owner in [module, Atom::USER, Atom::SYSTEM] {
        let mut arities = Vec::new();
        for functor in [4, 2].map(|arity| Functor::new(name, arity)) {
            let own = machine.database.find(owner, functor);
            if own.is_some_and(|own| machine.database[own].definition != Definition::None)
                && let Some(hook) = machine.resolve(owner, functor)
                && machine.database[hook].clause_count() > 0
                && !seen.contains(&hook)
            {
                seen.push(hook);
                arities.push(Cell::count(functor.arity()));
            }
        }
        if !arities.is_empty() {
            let arities = machine.heap.list(arities);
            hooks.push(machine.heap.compound(Atom::MINUS, &[owner.into(), arities]));
        }
    }
    machine.unify_list(arguments[2], hooks)
}
