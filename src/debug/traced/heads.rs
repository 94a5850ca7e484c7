//! Matches a traced goal against a clause's head, and reports the heads that do not match.

use super::TracedQuery;
use super::frames::{Field, Frame};
use super::inspector::Occasion;
use crate::compile::{PredicateId, is_control};
use crate::database::{ClauseSlot, Source};
use crate::events::{Event, Interest, Kind};
use crate::machine::OccursCheck;
use crate::machine::stored_body::unwrapped;
use crate::term::{Atom, Cell, Fallible, Functor, Heap};

/// How many heads in a row are reported not to match, unless all are asked for.
const MAX_MISSES: usize = 32;
/// How many goals of a body are numbered. One that shares its parts may have endlessly many.
const MAX_NUMBERED: usize = 100_000;

pub fn unify_head(query: &mut TracedQuery, frame: Frame, arguments: &[Cell]) -> Fallible<bool> {
    let &[goal, reference, ..] = arguments else { return Ok(false) };
    let Some((predicate, slot, clause)) = query.machine.referenced_clause(reference) else {
        return Ok(false);
    };
    let born = clause.born;
    let source = clause.source.clone();
    let interest = query.machine.tracing.interest();
    report_misses(query, frame, goal, Some(slot))?;
    query.put(frame, Field::Tried, born as i64);
    let wants_steps = interest == Some(Interest::Steps);
    let unbound = if wants_steps { query.unbound(goal) } else { vec![] };
    let start = query.machine.heap.top();
    let Some([term, head, written]) = instantiate(query, predicate, slot) else {
        return Ok(false);
    };
    let has_source = source.is_some();
    let source = source.filter(|_| {
        interest > Some(Interest::Counts) || query.machine.tracing.runaway.is_sampling()
    });
    let variables = if source.is_some() { query.machine.heap.variables(term) } else { vec![] };
    let mut body =
        if written == Cell::TRUE { written } else { query.machine.wrap_goals(written)? };
    let unifies = if is_single_sided(&query.machine.heap, term, head) {
        query.machine.match_rule(start, [head, written], goal)
    } else {
        query.machine.attempt(|machine, _| {
            let unifies = machine.unify(head, goal);
            (unifies, unifies)
        })
    };
    if !unifies {
        if wants_steps {
            report_miss(query, frame, goal, predicate, slot)?;
        }
        return Ok(false);
    }
    let previous = query.next_event(Some(frame))?;
    name_variables(query, source.as_deref(), &variables);
    if body != Cell::TRUE && (has_source || wants_steps) {
        body = number_goals(&mut query.machine.heap, body);
    }
    let parts = [frame.cell(), reference, query.machine.heap.goal(Atom::NIL, &variables), body];
    let scope = query.machine.heap.compound(Atom::TRACE_SCOPE, &parts);
    if let Some(audience) = query.audience(None, Some(frame))
        && let Some(clause) = query.describe(predicate, slot)
    {
        let mut variables = query.scope_values(scope);
        let place = query.place(frame);
        variables.retain(|binding| !is_renaming(&binding.name, &binding.value));
        let bindings = query.bindings(&unbound);
        query.remember(&bindings);
        let event =
            query.event(Kind::Unify { clause, variables }, previous, Some(frame), place, audience);
        query.tell(Event { bindings, ..event }, Some(frame), place, Occasion::Entered(scope))?;
    }
    let module = query.machine.database.key(predicate).0;
    Ok(query.give(&arguments[2..], [body, module.into(), scope]))
}

impl TracedQuery<'_> {
    /// Unifies only to find something out, so a cycle is no error whatever `occurs_check` says.
    /// The caller undoes the bindings of a success.
    fn try_unify(&mut self, left: Cell, right: Cell) -> bool {
        let is_checked = self.machine.flags.occurs_check != OccursCheck::False;
        let quiet = if is_checked { OccursCheck::True } else { OccursCheck::False };
        let flag = std::mem::replace(&mut self.machine.flags.occurs_check, quiet);
        let unifies = self.machine.attempt(|machine, _| {
            let unifies = machine.unify(left, right);
            (unifies, unifies)
        });
        self.machine.flags.occurs_check = flag;
        unifies
    }

    /// Whether the head of a clause would unify with the goal.
    pub(super) fn head_fits(
        &mut self,
        goal: Cell,
        predicate: PredicateId,
        slot: ClauseSlot,
    ) -> bool {
        let top = self.machine.heap.top();
        let fits = instantiate(self, predicate, slot).is_some_and(|[term, head, body]| {
            self.machine.attempt(|machine, _| match is_single_sided(&machine.heap, term, head) {
                true => (machine.match_rule(top, [head, body], goal), false),
                false => (TracedQuery { machine }.try_unify(head, goal), false),
            })
        });
        self.machine.heap.release(top);
        fits
    }
}

/// Gives their source's names to the variables of a clause that its head has left unbound.
fn name_variables(query: &mut TracedQuery, source: Option<&Source>, variables: &[Cell]) {
    for (name, &variable) in source.iter().flat_map(|source| &source.names).zip(variables) {
        if let Some(name) =
            name.as_ref().filter(|_| query.machine.heap.resolve(variable) == variable)
        {
            query.machine.tracing.names.get_mut().give(variable, name, query.machine.tracing.count);
        }
    }
}

/// Whether the value is only the trace's name for the variable itself.
fn is_renaming(name: &str, value: &str) -> bool {
    let is_suffix =
        |rest: &str| rest.strip_prefix('_').is_some_and(|digits| digits.parse::<u64>().is_ok());
    value.strip_prefix(name).is_some_and(|rest| rest.is_empty() || is_suffix(rest))
}

fn is_single_sided(heap: &Heap, clause: Cell, head: Cell) -> bool {
    clause != head && heap.functor(clause) == Some(Functor::new(Atom::MATCH_ARROW, 2))
}

/// A fresh copy of a clause, its head and its body.
fn instantiate(
    query: &mut TracedQuery,
    predicate: PredicateId,
    slot: ClauseSlot,
) -> Option<[Cell; 3]> {
    let base = query.machine.heap.top();
    let clause = query.machine.database[predicate].clauses.as_ref()?.clause(slot);
    let (head, body) = clause.instantiate(&mut query.machine.heap);
    Some([query.machine.heap[base], head, body])
}

/// A copy of a body with each goal wrapped with its position in the source, which counts inside `\+`.
/// That also tells equal goals apart.
pub fn number_goals(heap: &mut Heap, body: Cell) -> Cell {
    // A control construct is met twice: before its sides are copied, and after.
    let mut pending = vec![(body, false)];
    let mut copies = vec![];
    let mut position = 0;
    let mut entered = 0;
    while let Some((goal, is_entered)) = pending.pop() {
        let copy = match heap.functor(goal).filter(|&functor| is_control(functor)) {
            Some(functor) if is_entered => {
                heap.compound(functor.name(), &copies.split_off(copies.len() - 2))
            }
            Some(_) if entered == MAX_NUMBERED => goal,
            Some(_) => {
                entered += 1;
                pending.push((goal, true));
                pending.extend(heap.arguments(goal).iter().rev().map(|&side| (side, false)));
                continue;
            }
            None => {
                let first = position;
                position += count_written_goals(heap, unwrapped(heap, goal));
                let parts = [goal, Cell::count(first), Cell::count(position.max(1) - 1)];
                heap.compound(Atom::TRACE_GOAL, &parts)
            }
        };
        copies.push(copy);
    }
    copies.pop().unwrap_or(body)
}

/// How many goals of the source a goal stands for: one, or those inside its negation.
fn count_written_goals(heap: &Heap, goal: Cell) -> usize {
    let mut count = 0;
    let mut inside = vec![goal];
    // Bounded, because term expansion can make a negation cyclic.
    for _ in 0..heap.top() {
        let Some(part) = inside.pop() else { break };
        // What the head has bound a variable to is not in the source.
        let functor = heap.functor(part).filter(|_| !part.is_variable());
        match functor.is_some_and(|functor| functor == Functor::NOT || is_control(functor)) {
            true => inside.extend(heap.arguments(part)),
            false => count += 1,
        }
    }
    count
}

/// Reports the clauses that the walk passed over, up to the one that it has found.
pub fn report_misses(
    query: &mut TracedQuery,
    frame: Frame,
    goal: Cell,
    found: Option<ClauseSlot>,
) -> Fallible<()> {
    let wanted = query.machine.tracing.wants_steps() && query.audience(None, Some(frame)).is_some();
    let Some(predicate) = query.walked(frame).filter(|_| wanted) else { return Ok(()) };
    let passed = query.untried(frame).into_iter().take_while(|&slot| Some(slot) != found);
    let most = if query.machine.tracing.reports_all_misses { usize::MAX } else { MAX_MISSES };
    passed.take(most).try_for_each(|slot| report_miss(query, frame, goal, predicate, slot))
}

fn report_miss(
    query: &mut TracedQuery,
    frame: Frame,
    goal: Cell,
    predicate: PredicateId,
    slot: ClauseSlot,
) -> Fallible<()> {
    let Some(clause) = query.describe(predicate, slot) else { return Ok(()) };
    let Some([term, head, _]) = instantiate(query, predicate, slot) else { return Ok(()) };
    let previous = query.next_event(Some(frame))?;
    let Some(audience) = query.audience(None, Some(frame)) else { return Ok(()) };
    let variables = query.machine.heap.variables(term);
    let source = query.machine.database[predicate]
        .clauses
        .as_ref()
        .and_then(|table| table.clause(slot).source.clone());
    let pairs: Vec<(Cell, Cell)> = std::iter::zip(
        query.machine.heap.arguments(goal).to_vec(),
        query.machine.heap.arguments(head).to_vec(),
    )
    .collect();
    let difference = query.machine.attempt(|machine, _| {
        let query = &mut TracedQuery { machine };
        let position = pairs.iter().position(|pair| !query.try_unify(pair.0, pair.1));
        name_variables(query, source.as_deref(), &variables);
        let texts = position.map(|index| {
            (index + 1, query.shown(pairs[index].0, 999), query.shown(pairs[index].1, 999))
        });
        (texts, false)
    });
    query.machine.tracing.names.get_mut().rewind(query.machine.tracing.count - 1);
    let Some((argument, wanted, found)) = difference else { return Ok(()) };
    let kind = Kind::Mismatch { clause, argument, wanted, found };
    let place = query.place(frame);
    let event = query.event(kind, previous, Some(frame), place, audience);
    query.tell(event, Some(frame), place, Occasion::Plain).map(drop)
}
