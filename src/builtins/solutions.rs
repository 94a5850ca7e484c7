//! The primitives under `library/std/solutions.pl`. Answers are kept off the heap, as a flat list.

use super::{Builtin, builtin};
use crate::database::strip_module;
use crate::machine::{Bag, Machine};
use crate::term::{Atom, Attributes, Cell, Fallible, Fault, Set, Tag};

/// Room for the few answers that most calls have.
const FIRST_CELLS: usize = 64;

pub const BUILTINS: &[Builtin] = &[
    builtin("$open_bag", "", |machine, _| {
        let below = machine.bags.last().map_or(0, |bag| bag.below + bag.cells.len());
        let mut cells = Vec::with_capacity(FIRST_CELLS);
        cells.push(Cell::NIL);
        machine.bags.push(Bag { choice: machine.choice(), below, cells, tail: 0 });
        Ok(true)
    }),
    builtin("$add_to_bag(+Answer)", "", add),
    builtin("$close_bag(-Answers, +Tail)", "", close),
    builtin("$partial_list(@Term)", "", |machine, arguments| {
        if machine.flags.iso {
            machine.expect_partial_list(arguments[0]).map(|()| true)
        } else {
            Ok(true)
        }
    }),
    builtin("$free_variables(+Template, +Quantified, -Goal, -Witness)", "", free_variables),
];

/// Fails, to ask for the next answer.
fn add(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some(Bag { cells, tail, .. }) = machine.bags.last_mut() else { return Ok(false) };
    let start = cells.len();
    cells.try_reserve(1 << 4).map_err(|_| Fault::Resource("memory"))?;
    cells[std::mem::replace(tail, start + 1)] = Cell::pointer(Tag::List, start);
    cells.extend([arguments[0], Cell::NIL]);
    if arguments[0].is_pointer() {
        machine.flattener.append(&mut machine.heap, arguments[0], Attributes::Keep, cells);
        cells[start] = cells[start + 2];
    }
    // Failing passes no safe point, so the limit is checked here, every few pages.
    let end = cells.len();
    machine.work(end - start);
    if start >> 12 != end >> 12 {
        machine.afford(1)?;
    }
    Ok(false)
}

fn close(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some(bag) = machine.bags.pop() else { return Ok(false) };
    let base = machine.absorb(bag.cells)?;
    machine.heap.set(base + bag.tail, arguments[1]);
    Ok(machine.unify(arguments[0], machine.heap[base]))
}

/// The variables of the goal that are neither in the template nor before a `^`, as `v(...)` or, if
/// there is just one, as itself.
fn free_variables(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let mut bound: Set<Cell> = machine.heap.variables(arguments[0]).into_iter().collect();
    let (mut module, mut goal) = strip_module(&machine.heap, arguments[1], Atom::USER);
    let mut seen = Set::default();
    while let Some([quantified, inner]) =
        machine.heap.unpack(goal, Atom::CARET).filter(|_| seen.insert(goal))
    {
        bound.extend(machine.heap.variables(quantified));
        (module, goal) = strip_module(&machine.heap, inner, module);
    }
    let mut free = machine.heap.variables(goal);
    free.retain(|variable| !bound.contains(variable));
    let witness =
        if let [only] = free[..] { only } else { machine.heap.goal(Atom(u32::from(b'v')), &free) };
    let goal = machine.heap.compound(Atom::COLON, &[module.into(), goal]);
    Ok(machine.unify(arguments[2], goal) && machine.unify(arguments[3], witness))
}
