//! Telling the arithmetic constants that a program writes from data that is spelled the same.
//!
//! A strict engine evaluates no atom, since the host's text `inf` would pass `Level >= 3`. So that
//! `X < inf` still works, the strict dialect reads a constant in an arithmetic goal as `inf()`. No
//! Rust value makes a compound without arguments.

use super::Span;
use crate::term::{Atom, Atoms, Cell, Functor, Heap, is_constant};

#[derive(Clone, Copy)]
enum Role {
    Goal,
    /// A head, or an argument of any other goal, which may be a lambda or a call of `between/3`.
    Argument,
    Expression,
    /// The upper bound of `between/3`, where only infinity has a meaning.
    Bound,
}

/// Marks the constants of a clause, a directive or a query that has just been read from `text`.
/// `span_at` gives the place of the argument at a heap address.
pub fn mark_constants(
    heap: &mut Heap,
    atoms: &Atoms,
    term: Cell,
    text: &str,
    span_at: impl Fn(usize) -> Option<Span>,
) {
    let mut pending = vec![(term, Role::Goal)];
    while let Some((term, parent)) = pending.pop() {
        let Some(functor) = heap.functor(term) else { continue };
        let name = atoms.text(functor.name());
        for (position, address) in heap.argument_addresses(term).enumerate() {
            let role = role_of_argument(parent, name, functor.arity(), position);
            // The inside of a Rust value has no place in the text.
            let Some((role, span)) = role.zip(span_at(address)) else { continue };
            let is_written = |name: &str| {
                span.of(text).trim_matches(|it: char| "()'".contains(it) || it.is_whitespace())
                    == name
            };
            let has_value = |&atom: &Atom| match role {
                Role::Expression => is_constant(atom),
                Role::Bound => matches!(atom, Atom::INF | Atom::INFINITE),
                Role::Goal | Role::Argument => false,
            };
            match heap[address].as_atom().filter(has_value) {
                Some(constant) if is_written(atoms.text(constant)) => {
                    let marked = heap.open_compound(Functor::new(constant, 0));
                    heap.set(address, marked);
                }
                _ => pending.push((heap[address], role)),
            }
        }
    }
}

fn role_of_argument(parent: Role, name: &str, arity: usize, position: usize) -> Option<Role> {
    Some(match (parent, name, arity, position) {
        // In `Point.e` the name is a key.
        (_, ".", 2, _) => return None,
        (Role::Expression, ..) => Role::Expression,
        (Role::Bound, ..) => return None,
        (_, ">>", 2, 1) => Role::Goal,
        (_, "between", 3, 1) => Role::Bound,
        (Role::Argument, ..) | (_, "is", 2, 0) => return None,
        (_, ":-" | "-->", 2, 0) => Role::Argument,
        (_, "is" | "<" | ">" | "=<" | ">=" | "=:=" | "=\\=", 2, _) => Role::Expression,
        (_, ":-" | "?-" | "=>" | "-->" | "{}" | ":" | "^" | "," | ";" | "|" | "->" | "*->", ..)
        | (_, "\\+" | "not" | "once" | "ignore" | "call" | "assertion" | "initialization", 1, _)
        | (_, "forall" | "foreach" | "call_cleanup" | "setup_call_cleanup", ..)
        | (_, "freeze" | "when" | "limit" | "offset" | "distinct" | "order_by", 2, 1)
        | (_, "findall" | "bagof" | "setof" | "aggregate" | "aggregate_all", 3, 1)
        | (_, "findnsols", 4, 2)
        | (_, "call_nth", 2, 0)
        | (_, "catch", 3, 0 | 2) => Role::Goal,
        _ => Role::Argument,
    })
}
