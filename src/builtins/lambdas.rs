//! The primitives under `library/std/yall.pl` and `foreach/2`: the copy that each call works on.
//!
//! Only the variables are new in it. A part without any is the caller's own, so `setarg/3` reaches it.

use super::{Builtin, builtin};
use crate::database::strip_module;
use crate::library_calls::LibraryCall;
use crate::machine::Machine;
use crate::term::{Atom, Attributes, Cell, Fallible, Fault, Set};

/// What a step of renaming may take: a copied cell, and its share of the stack.
const BYTES_PER_STEP: usize = 32;

pub const BUILTINS: &[Builtin] = &[
    builtin("$capture(+Closure, +SharedCount, @List, -Safe)", "", capture),
    builtin("$rename(+Mask, +Compound, +Shared, -Copy)", "", |machine, arguments| {
        let mask = machine.expect_integer(arguments[0])?;
        let copy = rename(machine, mask, arguments[1], arguments[2])?;
        Ok(machine.unify(arguments[3], copy))
    }),
    builtin("$renamings(+Count, +Compound, +Shared, -Copies)", "", renamings),
];

/// Safe is the closure of a compiled lambda, in a wrapper that renames before each call if need be.
/// Whatever is ground now stays so for all calls, and is not looked at again.
fn capture(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let heap = &machine.heap;
    let closure = strip_module(heap, arguments[0], Atom::SYSTEM).1;
    let parts = heap.arguments(closure);
    let (shared, captured) = parts.split_at(machine.expect_count(arguments[1])?.min(parts.len()));
    // Most likely there will be no call for an empty list, so a large term is not walked for one.
    let is_open = |&term: &Cell| {
        let term = heap.resolve(term);
        term.is_pointer() && (arguments[2] == Cell::NIL || heap.contains(term, Cell::is_variable))
    };
    let bits = (shared.len()..60).zip(captured).filter(|entry| is_open(entry.1));
    let mask: i64 = bits.map(|entry| 1 << entry.0).sum();
    if mask == 0 {
        return Ok(machine.unify(arguments[3], arguments[0]));
    }
    let shared: Vec<Cell> = shared.iter().copied().filter(is_open).collect();
    let parts = [Cell::small(mask), closure, machine.heap.list(shared)];
    let safe = machine.system_goal(LibraryCall::LambdaRenaming, &parts);
    Ok(machine.unify(arguments[3], safe))
}

/// Renames, in the arguments whose bits are set, the variables that are not in `shared`.
fn rename(machine: &mut Machine, mask: i64, term: Cell, shared: Cell) -> Fallible<Cell> {
    let functor = machine.heap.functor(term).filter(|_| term.is_compound());
    let functor = functor.ok_or_else(|| Fault::expected("compound", term))?;
    let kept: Option<Set<Cell>> =
        shared.is_pointer().then(|| machine.heap.variables(shared).into_iter().collect());
    let keeps = |variable: Cell| kept.as_ref().is_some_and(|kept| kept.contains(&variable));
    let start = machine.heap.top();
    // Only cycles and heavy sharing take more steps than the heap has cells.
    let budget = 4096 + (2 * start).min(machine.spare_bytes() / BYTES_PER_STEP);
    let heap = &mut machine.heap;
    let copy = heap.open_compound(functor);
    heap.extend_from(heap.argument_addresses(term));
    let places = heap.argument_addresses(copy).zip(0..60).filter(|entry| mask >> entry.1 & 1 == 1);
    if heap.rename(start, places.map(|entry| entry.0), keeps, budget) {
        machine.work(machine.heap.top() - start);
        return Ok(copy);
    }
    heap.release(start);
    let kept = heap.list(kept.into_iter().flatten());
    let whole = heap.pair(kept, term);
    let copy = machine.copy(whole, Attributes::Drop)?;
    // The copies of the kept variables are new and plain, so this only binds them to the originals.
    machine.unify(machine.heap[copy.address()], kept);
    Ok(machine.heap.tail(copy))
}

/// Only the first copy walks the term, so the others cost nothing for the parts that they share.
fn renamings(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let count = machine.expect_count(arguments[0])?;
    let start = machine.heap.top();
    let first = rename(machine, -1, arguments[1], arguments[2])?;
    let stretch = start..machine.heap.top();
    machine.room(count.saturating_mul(stretch.len()))?;
    let copies = (0..count).map(|_| machine.heap.repeat(stretch.clone(), first)).collect();
    machine.unify_list(arguments[3], copies)
}
