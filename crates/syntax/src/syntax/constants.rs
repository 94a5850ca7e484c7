//! Telling the arithmetic constants that a program writes from data that is spelled the same.
//!
//! A strict engine evaluates no atom, since the host's text `inf` would pass `Level >= 3`. So that
//! `X < inf` still works, the strict dialect reads a constant in an arithmetic goal as `inf()`. No
//! Rust value makes a compound without arguments.

use super::Span;
use crate::term::{Atoms, Cell, Functor, Heap, is_constant};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Goal,
    /// An argument of any other goal, which may be a lambda.
    Argument,
    Expression,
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
            match heap[address].as_atom().filter(|&atom| is_constant(atom)) {
                Some(constant) if role == Role::Expression && is_written(atoms.text(constant)) => {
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
        (_, ">>", 2, 1) => Role::Goal,
        (Role::Argument, ..) | (_, ":-" | "-->" | "is", 2, 0) => return None,
        (_, "is" | "<" | ">" | "=<" | ">=" | "=:=" | "=\\=", 2, _) => Role::Expression,
        (_, ":-" | "?-" | "=>" | "-->" | "{}" | ":" | "^" | "," | ";" | "|" | "->" | "*->", ..)
        | (_, "\\+" | "not" | "once" | "ignore" | "call" | "assertion" | "initialization", 1, _)
        | (_, "forall", 2, _)
        | (_, "freeze" | "when" | "limit", 2, 1)
        | (_, "findall" | "bagof" | "setof" | "aggregate_all", 3, 1)
        | (_, "catch", 3, 0 | 2) => Role::Goal,
        _ => Role::Argument,
    })
}
