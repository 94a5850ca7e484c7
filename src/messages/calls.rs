//! The goals of the program that led to an error.
//!
//! The machine keeps no record of a clause whose last goal is running. Such goals are found in the
//! program instead, by following last goals from the innermost call that the machine knows.

use super::wording::Parts;
use super::{Excerpt, owner_text};
use crate::compile::{Orders, PredicateId};
use crate::database::{Clause, Definition, body_goals, strip_module};
use crate::machine::{Caller, Machine};
use crate::term::{Atom, Cell, Functor, OrderedMap, Set};
use std::sync::Arc;

/// How many callers a message lists.
const MOST_LISTED: usize = 5;
/// How many clauses the search for a last goal looks at.
const MOST_SEARCHED: usize = 5000;
/// How many of the goals inside one goal it looks at.
const MOST_NESTED: usize = 32;

/// A goal in a clause.
#[derive(Clone)]
pub struct Call {
    pub place: Excerpt,
    /// The clause's predicate, as `name/arity`.
    pub owner: String,
    /// Whether the goal itself raised the error, and not something that it called.
    pub is_culprit: bool,
    /// The variable that arithmetic found unbound.
    pub unbound: Option<String>,
    clause: Arc<Clause>,
    goal: usize,
}

impl Call {
    /// A fresh copy of the goal, and the names of its clause's variables.
    pub fn written(&self, machine: &mut Machine) -> (Option<Cell>, Vec<(Arc<str>, Cell)>) {
        let (head, body) = self.clause.instantiate(&mut machine.heap);
        let whole = machine.heap.pair(head, body);
        let names = self.clause.source.iter().flat_map(|source| &source.names);
        let names = names.zip(machine.heap.variables(whole));
        let names =
            names.filter_map(|(name, cell)| Some((name.as_deref()?.into(), cell))).collect();
        (goals(machine, body).get(self.goal).map(|goal| goal.0), names)
    }
}

fn call(
    machine: &Machine,
    predicate: PredicateId,
    clause: &Arc<Clause>,
    goal: usize,
) -> Option<Call> {
    let source = clause.source.as_ref()?;
    let file = machine.loader.files.get(clause.origin.file)?;
    let place = Excerpt(file.text.clone(), source.goals.get(goal).copied().unwrap_or(source.span));
    let owner = owner_text(machine, predicate);
    Some(Call { place, owner, is_culprit: false, unbound: None, clause: clause.clone(), goal })
}

/// A fresh copy of each goal of a body, and whether it is a last goal.
pub fn goals(machine: &mut Machine, body: Cell) -> Vec<(Cell, bool)> {
    let holder = machine.heap.compound(Atom::CALL, &[body]);
    let goals = body_goals(&machine.heap, holder.address() + 1).into_iter();
    goals.map(|(address, is_last)| (machine.heap[address], is_last)).collect()
}

/// The first variable that a query evaluates before any goal could have bound it.
pub fn evaluated_too_soon(machine: &mut Machine, query: Cell) -> Option<Cell> {
    let mut seen = Set::default();
    goals(machine, query).into_iter().find_map(|(goal, _)| {
        let heap = &machine.heap;
        let name = machine.heap.functor(goal)?.name();
        let evaluated = match heap.arguments(goal) {
            [_, expression] if name == Atom::IS => heap.variables(*expression),
            [_, _] if Orders::of_values(name).is_some() => heap.variables(goal),
            _ => vec![],
        };
        let unbound = evaluated.into_iter().find(|variable| !seen.contains(variable));
        seen.extend(heap.variables(goal));
        unbound
    })
}

/// The call that a caller stands for, with its goal.
fn recorded(machine: &mut Machine, caller: Caller) -> Option<(Call, Cell)> {
    let clause = Arc::new(machine.clause_of(caller)?.clone());
    let name = |index: usize| Some(clause.source.as_ref()?.names.get(index)?.as_deref()?.into());
    let call = call(machine, caller.predicate, &clause, caller.goal)?;
    let body = clause.instantiate(&mut machine.heap).1;
    let goal = goals(machine, body).get(caller.goal)?.0;
    let module = machine.database.key(caller.predicate).0;
    let goal = machine.heap.compound(Atom::COLON, &[module.into(), goal]);
    Some((Call { unbound: caller.unbound.and_then(name), ..call }, goal))
}

/// The calls that led to an error in `query`, innermost first.
pub fn leading_to(machine: &mut Machine, parts: &Parts, query: Cell) -> Vec<Call> {
    let outside = machine.loader.open.last().and_then(|load| load.caller);
    let callers = machine.backtrace.clone().into_iter().take_while(|&it| Some(it) != outside);
    let (mut calls, inner): (Vec<_>, Vec<_>) =
        callers.filter_map(|it| recorded(machine, it)).unzip();
    let Some(culprit) = parts.unknown.map(|unknown| unknown.1).or(parts.builtin) else {
        return calls;
    };
    let (module, start) = strip_module(&machine.heap, *inner.first().unwrap_or(&query), Atom::USER);
    let roots: Vec<Cell> = goals(machine, start).into_iter().map(|goal| goal.0).collect();
    let is_arithmetic = calls.first().is_some_and(|call| call.unbound.is_some());
    if is_arithmetic || roots.iter().any(|&root| mentions(machine, root, culprit)) {
        calls.iter_mut().take(1).for_each(|call| call.is_culprit = true);
    } else {
        calls.splice(..0, last_calls(machine, module, roots, culprit, parts.unknown.is_some()));
    }
    calls
}

pub fn mentions(machine: &Machine, goal: Cell, functor: Functor) -> bool {
    machine.heap.contains(goal, |part| machine.heap.functor(part) == Some(functor))
}

/// The program's predicates that a goal calls, itself or through `findall/3` and the like.
fn callees(machine: &mut Machine, module: Atom, goal: Cell) -> Vec<PredicateId> {
    let mut pending = vec![(module, goal)];
    let mut found = Vec::new();
    for _ in 0..MOST_NESTED {
        let Some((module, goal)) = pending.pop() else { break };
        let (module, goal) = strip_module(&machine.heap, goal, module);
        let functor = machine.heap.functor(goal);
        let Some(predicate) = functor.and_then(|it| machine.resolve(module, it)) else { continue };
        if machine.database.key(predicate).0 != Atom::SYSTEM {
            found.push(predicate);
            continue;
        }
        let is_call = machine.database[predicate].definition == Definition::Meta;
        let mask = machine.database[predicate].meta_arguments | u32::from(is_call);
        let arguments = machine.heap.arguments(goal).iter().zip(0..32);
        pending.extend(arguments.filter(|it| mask >> it.1 & 1 == 1).map(|it| (module, *it.0)));
    }
    found
}

/// The chain of last goals from the roots to the culprit, innermost first. A built-in may work in
/// one place and not in another, so it is blamed only if just one place calls it.
fn last_calls(
    machine: &mut Machine,
    module: Atom,
    roots: Vec<Cell>,
    culprit: Functor,
    is_unknown: bool,
) -> Vec<Call> {
    // Each predicate that is reached, with the position of its caller and the call.
    let starts = roots.into_iter().flat_map(|root| callees(machine, module, root));
    let mut reached: OrderedMap<PredicateId, Option<(usize, Call)>> =
        starts.map(|callee| (callee, None)).collect();
    let mut found = Vec::new();
    let mut next = 0;
    let mut budget = MOST_SEARCHED;
    while let Some((&predicate, _)) = reached.get_index(next) {
        let module = machine.database.key(predicate).0;
        let clauses = machine.database[predicate].live_clauses().take(budget).map(|it| it.1);
        let rules: Vec<Clause> =
            clauses.inspect(|_| budget -= 1).filter(|clause| clause.is_rule).cloned().collect();
        for clause in rules.into_iter().map(Arc::new) {
            let body = clause.instantiate(&mut machine.heap).1;
            for (index, (goal, is_last)) in goals(machine, body).into_iter().enumerate() {
                let Some(call) = call(machine, predicate, &clause, index) else { break };
                // The goals of a dynamic rule leave no record either.
                let is_compiled = machine.database[predicate].definition == Definition::Static;
                if is_compiled && !is_last {
                    continue;
                }
                if mentions(machine, goal, culprit) {
                    found.push((next, Call { is_culprit: true, ..call }));
                } else {
                    for callee in callees(machine, module, goal) {
                        reached.entry(callee).or_insert(Some((next, call.clone())));
                    }
                }
            }
        }
        next += 1;
    }
    let first = found.first().filter(|_| is_unknown || found.len() == 1);
    std::iter::successors(first, |link| reached[link.0].as_ref()).map(|it| it.1.clone()).collect()
}

/// A note that lists the calls, with each run of the same goal on one line.
pub fn list(calls: &[Call]) -> Option<String> {
    let runs = calls.chunk_by(|left, right| {
        Arc::ptr_eq(&left.place.0, &right.place.0) && left.place.1 == right.place.1
    });
    let lines = runs.take(MOST_LISTED).map(|run| {
        let Excerpt(text, span) = &run[0].place;
        let goal = text.text.get(span.start..span.end).unwrap_or_default();
        let short: String = goal.lines().next().unwrap_or_default().chars().take(60).collect();
        let cut = if short.len() < goal.len() { "..." } else { "" };
        let again = if run.len() > 1 { ", repeatedly" } else { "" };
        format!("`{short}{cut}` in {} at {}{again}", run[0].owner, text.place(span.start))
    });
    let lines: Vec<String> = lines.collect();
    (!lines.is_empty()).then(|| format!("reached from {}", lines.join("\n        from ")))
}
