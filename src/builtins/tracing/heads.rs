//! Matches a traced goal against a clause's head, and reports the heads that do not match.

use super::frames::{Field, Frame};
use crate::compile::{PredicateId, is_control};
use crate::database::{ClauseSlot, Source};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Functor};
use crate::trace::{Event, Interest, Kind};

/// How many heads in a row are reported not to match.
const MAX_MISSES: usize = 32;

pub fn unify_head(machine: &mut Machine, frame: Frame, arguments: &[Cell]) -> Fallible<bool> {
    let &[goal, reference, ..] = arguments else { return Ok(false) };
    let Some((predicate, slot, clause)) = machine.referenced_clause(reference) else {
        return Ok(false);
    };
    let (born, source, interest) = (clause.born, clause.source.clone(), machine.tracing.interest());
    report_misses(machine, frame, goal, Some(slot))?;
    machine.put(frame, Field::Tried, born as i64);
    let wants_steps = interest == Some(Interest::Steps);
    let unbound = if wants_steps { machine.unbound(goal) } else { vec![] };
    let Some([term, head, mut body]) = instantiate(machine, predicate, slot) else {
        return Ok(false);
    };
    let source = source
        .filter(|_| interest > Some(Interest::Counts) || machine.tracing.runaway.is_sampling());
    let variables = if source.is_some() { machine.heap.variables(term) } else { vec![] };
    let unifies = machine.attempt(|machine, _| {
        let unifies = machine.unify(head, goal);
        (unifies, unifies)
    });
    if !unifies {
        if wants_steps {
            report_miss(machine, frame, goal, predicate, slot)?;
        }
        return Ok(false);
    }
    let previous = machine.next_event(Some(frame))?;
    name_variables(machine, source.as_deref(), &variables);
    if body != Cell::TRUE
        && machine.referenced_clause(reference).is_some_and(|found| found.2.source.is_some())
    {
        body = number_goals(machine, body);
    }
    let parts = [frame.cell(), reference, machine.heap.goal(Atom::NIL, &variables), body];
    let scope = machine.heap.compound(Atom::TRACE_SCOPE, &parts);
    if let Some(audience) = machine.audience(None, Some(frame))
        && let Some(clause) = machine.describe(predicate, slot)
    {
        let (mut variables, place) = (machine.scope_values(scope), machine.place(frame));
        variables.retain(|binding| !is_renaming(&binding.name, &binding.value));
        let bindings = machine.bindings(&unbound);
        machine.remember(&bindings);
        let event = machine.event(
            Kind::Unify { clause, variables },
            previous,
            Some(frame),
            place,
            audience,
        );
        machine.tell(Event { bindings, ..event }, Some(frame), place)?;
    }
    let results = [body, machine.database.key(predicate).0.into(), scope];
    Ok(results
        .into_iter()
        .zip(&arguments[2..])
        .all(|(value, &wanted)| machine.unify(wanted, value)))
}

/// Gives their source's names to the variables of a clause that its head has left unbound.
fn name_variables(machine: &mut Machine, source: Option<&Source>, variables: &[Cell]) {
    for (name, &variable) in source.iter().flat_map(|source| &source.names).zip(variables) {
        if let Some(name) = name.as_ref().filter(|_| machine.heap.resolve(variable) == variable) {
            machine.tracing.names.get_mut().give(variable, name, machine.tracing.count);
        }
    }
}

/// Whether the value is only the trace's name for the variable itself.
fn is_renaming(name: &str, value: &str) -> bool {
    let is_suffix =
        |rest: &str| rest.strip_prefix('_').is_some_and(|digits| digits.parse::<u64>().is_ok());
    value.strip_prefix(name).is_some_and(|rest| rest.is_empty() || is_suffix(rest))
}

/// A fresh copy of a clause, its head and its body.
fn instantiate(
    machine: &mut Machine,
    predicate: PredicateId,
    slot: ClauseSlot,
) -> Option<[Cell; 3]> {
    let (base, clause) =
        (machine.heap.top(), machine.database[predicate].clauses.as_ref()?.clause(slot));
    let (head, body) = clause.instantiate(&mut machine.heap);
    Some([machine.heap[base], head, body])
}

/// Wraps each goal of a fresh body with its position in the source, which counts inside `\+`.
fn number_goals(machine: &mut Machine, body: Cell) -> Cell {
    let heap = &mut machine.heap;
    let (root, mut position) = (heap.top(), 0);
    heap.push(body);
    let mut holes = vec![root];
    while let Some(hole) = holes.pop() {
        let goal = heap[hole];
        if heap.functor(goal).is_some_and(is_control) {
            holes.extend(heap.argument_addresses(goal).rev());
            continue;
        }
        let (first, mut inside) = (position, vec![goal]);
        // Bounded, because term expansion can make a negation cyclic.
        for _ in 0..heap.top() {
            let Some(part) = inside.pop() else { break };
            // What the head has bound a variable to is not in the source.
            let functor = heap.functor(part).filter(|_| !part.is_variable());
            match functor.is_some_and(|functor| functor == Functor::NOT || is_control(functor)) {
                true => inside.extend(heap.arguments(part)),
                false => position += 1,
            }
        }
        let numbered = heap.compound(
            Atom::TRACE_GOAL,
            &[goal, Cell::count(first), Cell::count(position.max(1) - 1)],
        );
        heap.set(hole, numbered);
    }
    heap[root]
}

/// Reports the clauses that the walk passed over, up to the one that it has found.
pub fn report_misses(
    machine: &mut Machine,
    frame: Frame,
    goal: Cell,
    found: Option<ClauseSlot>,
) -> Fallible<()> {
    let wanted = machine.tracing.interest() == Some(Interest::Steps)
        && machine.audience(None, Some(frame)).is_some();
    let Some(predicate) = machine.walked(frame).filter(|_| wanted) else { return Ok(()) };
    let passed = machine.untried(frame).into_iter().take_while(|&slot| Some(slot) != found);
    passed.take(MAX_MISSES).try_for_each(|slot| report_miss(machine, frame, goal, predicate, slot))
}

fn report_miss(
    machine: &mut Machine,
    frame: Frame,
    goal: Cell,
    predicate: PredicateId,
    slot: ClauseSlot,
) -> Fallible<()> {
    let Some(clause) = machine.describe(predicate, slot) else { return Ok(()) };
    let Some([term, head, _]) = instantiate(machine, predicate, slot) else { return Ok(()) };
    let previous = machine.next_event(Some(frame))?;
    let Some(audience) = machine.audience(None, Some(frame)) else { return Ok(()) };
    let (variables, source) = (
        machine.heap.variables(term),
        machine.database[predicate]
            .clauses
            .as_ref()
            .and_then(|table| table.clause(slot).source.clone()),
    );
    let pairs: Vec<(Cell, Cell)> = std::iter::zip(
        machine.heap.arguments(goal).to_vec(),
        machine.heap.arguments(head).to_vec(),
    )
    .collect();
    let difference = machine.attempt(|machine, _| {
        let unifies = |machine: &mut Machine, pair: &(Cell, Cell)| {
            machine.attempt(|machine, _| {
                let unifies = machine.unify(pair.0, pair.1);
                (unifies, unifies)
            })
        };
        let position = pairs.iter().position(|pair| !unifies(machine, pair));
        name_variables(machine, source.as_deref(), &variables);
        let texts = position.map(|index| {
            (index + 1, machine.shown(pairs[index].0, 999), machine.shown(pairs[index].1, 999))
        });
        (texts, false)
    });
    machine.tracing.names.get_mut().rewind(machine.tracing.count - 1);
    let Some((argument, wanted, found)) = difference else { return Ok(()) };
    let (kind, place) = (Kind::Mismatch { clause, argument, wanted, found }, machine.place(frame));
    machine
        .tell(machine.event(kind, previous, Some(frame), place, audience), Some(frame), place)
        .map(drop)
}
