//! Tabling: a predicate declared with `table/1` finds each answer once, and remembers it.
//!
//! The method is SLG resolution, which `evaluation` describes. The clauses of a tabled predicate are
//! compiled and run like any others. A call that needs the answers of an unfinished table waits: the
//! rest of its clause is copied out as a continuation, and is run later for each answer. That is
//! wrong where failure means "there is no answer", as under `\+`. The compiler marks those places,
//! and waiting in one is an error (`refusals`).
//!
//! The rest of the engine meets this folder in these places:
//!
//! | Place | What happens there |
//! |---|---|
//! | `parts.rs`, `library/files.rs`, `library_calls.rs` | The predicates are listed |
//! | `compile/` | Code lists the choice points at which failure means "no answer" (`denials`), and a tabled predicate's call of itself is not compiled to a jump |
//! | `machine/tabling_hooks.rs` | The machine calls the [`TablingHooks`](crate::machine::TablingHooks): for a tabled call, an answer or a retry (`slow_path.rs`), when an exception or the query's end unwinds the stack, to count or free memory, to learn what a sweep must keep, and to clone an engine |
//! | `machine/resolving.rs`, `machine/clauses.rs` | The machine notes which predicates a table uses, and which of those change (`uses`) |
//! | `machine/resolving.rs` | The entry of a tabled predicate leads to the hooks, and not to its clauses |
//! | `machine/continuations/` | Continuations are copied out and put back |
//! | `debug/traced/` | The tracer is told of waits and answers, and a proof runs the clauses again on a table's earlier answers |
//! | `load/`, `library/std/database.pl` | Reloading a file forgets its declarations, and `predicate_property/2` asks for them |
//!
//! A good order to read in: `answers`, `store`, `evaluation`, `uses`.

mod answers;
mod dropping;
mod evaluation;
mod modes;
mod refusals;
mod store;
mod subgoals;
mod uses;
mod variants;

use crate::builtins::database::expect_head;
use crate::compile::{MAX_REGISTER_ARITY, PredicateId};
use crate::machine::{Builtin, Machine, builtin};
use crate::term::{Atom, Cell, Fallible, Fault, Set};
use evaluation::Tables;
use std::any::Any;
use store::{Declaration, Keep, State, Table, Tabled, call_of};
use uses::IfOpen;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    builtin("abolish_all_tables", "Forgets the answers of all tables.", |machine, _| {
        with_tables(machine, |tables, machine| {
            let all = (0..tables.predicates.len()).collect();
            tables.abolish_with_users(machine, all, IfOpen::Defer);
            Ok(true)
        })
    }),
    builtin("$table(+Head, +Modes)", "", declare),
    builtin("$untable(+Head)", "", |machine, arguments| {
        let Some(predicate) = tabled(machine, arguments[0])? else { return Ok(true) };
        machine.set_tabled(predicate, false);
        with_tables(machine, |tables, machine| {
            let own = Set::from_iter(tables.predicates.get_index_of(&predicate));
            tables.abolish_with_users(machine, own, IfOpen::Defer);
            Ok(true)
        })
    }),
    builtin("$is_tabled(+Head)", "", |machine, arguments| {
        let (module, _, functor) = expect_head(machine, arguments[0])?;
        machine.note_name(module, functor);
        Ok(tabled(machine, arguments[0])?.is_some())
    }),
    builtin("$abolish_subgoals(+Head)", "", abolish_subgoals),
    builtin("$table_settle(+Template)", "", |machine, arguments| {
        with_tables(machine, |tables, machine| tables.settle(machine, arguments[0]))
    }),
    builtin("$table_calls(+Head, -Calls)", "", calls),
    builtin("$table_contents(+Head, -Template, -Answers)", "", contents),
];

/// Succeeds at once in a program that has no tables.
fn with_tables(
    machine: &mut Machine,
    job: impl FnOnce(&mut Tables, &mut Machine) -> Fallible<bool>,
) -> Fallible<bool> {
    let outcome = machine.with_tabling(|tabling, machine| {
        Some(job((tabling as &mut dyn Any).downcast_mut()?, machine))
    });
    outcome.unwrap_or(Ok(true))
}

/// The tabled predicate that a goal calls.
fn tabled(machine: &mut Machine, goal: Cell) -> Fallible<Option<PredicateId>> {
    let (module, _, functor) = expect_head(machine, goal)?;
    Ok(machine.resolve(module, functor).filter(|&predicate| machine.is_tabled(predicate)))
}

fn declare(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (module, _, functor) = expect_head(machine, arguments[0])?;
    let keep = |mode: Cell| match machine.name_of(mode) {
        Some(("index", [])) => Keep::Index,
        Some(("first", [])) => Keep::First,
        Some(("last", [])) => Keep::Last,
        Some(("min", [])) => Keep::Min,
        Some(("max", [])) => Keep::Max,
        _ => Keep::Joined,
    };
    let mut modes: Vec<Keep> = machine.heap.elements(arguments[1])?.into_iter().map(keep).collect();
    if functor.arity() > MAX_REGISTER_ARITY || modes.len() != functor.arity() {
        return Fault::Representation("max_arity").raise();
    } else if module == Atom::SYSTEM {
        return Fault::Permission("table", "static_procedure", machine.heap.indicator(functor))
            .raise();
    } else if modes.iter().all(|&keep| keep == Keep::Index) {
        modes.clear();
    }
    let predicate = machine.own_predicate(module, functor)?;
    let declaration = Declaration { predicate, arity: functor.arity(), modes: modes.into() };
    machine.tabling.get_or_insert_with(|| Box::new(Tables::default()));
    with_tables(machine, |tables, machine| {
        machine.set_tabled(predicate, true);
        let entry = tables.predicates.entry(predicate);
        let position = entry.index();
        let entry = entry.or_insert_with(|| Tabled::new(declaration.clone()));
        if entry.open > 0 && entry.declaration.modes != declaration.modes {
            let culprit = machine.heap.indicator(functor);
            let words = "its modes cannot change while one of its tables is being filled";
            let fault = Fault::Permission("table", "incomplete_table", culprit);
            return Fault::Explained(fault.into(), words.into()).raise();
        }
        entry.declaration = declaration;
        tables.abolish_with_users(machine, Set::from_iter([position]), IfOpen::Defer);
        Ok(true)
    })
}

/// Drops the complete tables whose calls unify with the goal.
fn abolish_subgoals(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some(predicate) = tabled(machine, arguments[0])? else { return Ok(true) };
    let goal = expect_head(machine, arguments[0])?.1;
    with_tables(machine, |tables, machine| {
        let Some(entry) = tables.predicates.get_mut(&predicate) else { return Ok(true) };
        tables.bytes -= entry.all_bytes();
        entry.abolish_subgoals(machine, goal);
        tables.bytes += entry.all_bytes();
        Ok(true)
    })
}

/// The calls that have complete tables, of the predicate that a goal calls.
fn calls(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some(predicate) = tabled(machine, arguments[0])? else { return Ok(false) };
    with_tables(machine, |tables, machine| {
        tables.refresh(machine);
        let Some(entry) = tables.predicates.get(&predicate) else { return Ok(false) };
        let mut calls = Vec::new();
        for call in entry.tables.iter().filter_map(Table::cells).map(call_of) {
            machine.room(2 * call.len())?;
            let unbound =
                (0..entry.declaration.arity + call.len()).map(|_| machine.heap.variable());
            let unbound: Vec<Cell> = unbound.collect();
            let template = machine.heap.goal(Atom::MINUS, &unbound);
            calls.push(variants::goal_of(machine, &entry.declaration, call, template)?);
        }
        machine.unify_list(arguments[1], calls)
    })
}

/// The answers of the goal's complete table, as `Serial-Values`. Fails if it has none.
fn contents(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some(predicate) = tabled(machine, arguments[0])? else { return Ok(false) };
    let goal = expect_head(machine, arguments[0])?.1;
    with_tables(machine, |tables, machine| {
        let Some(position) = tables.predicates.get_index_of(&predicate) else { return Ok(false) };
        let given = machine.heap.arguments(goal).to_vec();
        machine.registers(given.len()).copy_from_slice(&given);
        let template = tables.variant(machine, position)?;
        let Some(State::Complete(cells)) = tables.find(position, answers::hash(&tables.buffer))
        else {
            return Ok(false);
        };
        machine.room(cells.len().saturating_mul(8))?;
        let heap = &mut machine.heap;
        let mut pairs = Vec::new();
        for answer in std::iter::successors(answers::next_answer(cells, 0), |it| {
            answers::next_answer(cells, it.end)
        }) {
            let base = heap.place(answer.cells);
            let values = heap.as_slice()[base..][..heap.arguments(template).len()].to_vec();
            let values = heap.compound(Atom::MINUS, &values);
            pairs.push(heap.compound(Atom::MINUS, &[Cell::small(answer.serial as i64), values]));
        }
        Ok(machine.unify(arguments[1], template) && machine.unify_list(arguments[2], pairs)?)
    })
}
