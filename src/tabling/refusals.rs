//! The calls that cannot wait for a table, and the errors that say why.

use crate::compile::PredicateId;
use crate::machine::{Machine, Obstacle};
use crate::messages::indicator_text;
use crate::term::{Atom, Fault, OrderedMap};

/// Predicates of the library, each with the name that programs know it by. Where one is written
/// with another, it comes first.
type Names = &'static [(&'static str, &'static str)];

/// These keep something from one answer of their goal to the next, or until the goal has ended. To
/// them, a call that waits would seem to have ended.
const STATEFUL: Names = &[
    ("findnsols", "findnsols/4"),
    ("limit", "limit/2"),
    ("offset", "offset/2"),
    ("counted_call", "call_nth/2"),
    ("distinct", "distinct/2"),
    ("call_residue_vars", "call_residue_vars/2"),
    ("capture_output", "with_output_to/2"),
    ("cleaning", "setup_call_cleanup/3 or call_cleanup/2"),
];

/// Only for the message: the compiler marks negations, and compiles some of these in place.
const NEGATING: Names = &[
    ("order_by", "order_by/2"),
    ("foreach", "foreach/2"),
    ("aggregate", "aggregate/3"),
    ("aggregate_all", "aggregate_all/3"),
    ("aggregate_running", "aggregate_all/3"),
    ("setof", "setof/3"),
    ("bagof", "bagof/3"),
    ("findall", "findall/3"),
    ("forall", "forall/2"),
    ("ignore", "ignore/1"),
];

const LIMITING: Names =
    &[("timed_call", "call_with_time_limit/2"), ("within_limit", "call_with_inference_limit/3")];

#[inline(always)]
fn position_in(names: Names, machine: &Machine, predicate: PredicateId) -> Option<usize> {
    let (module, functor) = machine.database.key(predicate);
    let text = (module == Atom::SYSTEM).then(|| machine.atoms.text(functor.name()))?;
    names.iter().position(|name| name.0 == text)
}

#[inline(always)]
pub fn is_stateful(machine: &Machine, predicate: PredicateId) -> bool {
    position_in(STATEFUL, machine, predicate).is_some()
}

/// The first of these that the running call is under.
fn enclosing(names: Names, machine: &Machine) -> Option<&'static str> {
    let found = machine.delimited_callers().filter_map(|it| position_in(names, machine, it));
    found.min().map(|position| names[position].1)
}

/// The error for a call that cannot wait. `members` are the predicates of its cycle.
#[cold]
pub fn refusal(
    machine: &mut Machine,
    called: PredicateId,
    members: impl Iterator<Item = PredicateId>,
    obstacle: Obstacle,
) -> Box<Fault> {
    let members: OrderedMap<PredicateId, ()> = members.map(|member| (member, ())).collect();
    let names = members
        .keys()
        .chain(members.keys().take(1))
        .map(|&it| indicator_text(machine, machine.database.key(it).1));
    let cycle = names.collect::<Vec<_>>().join(" -> ");
    let cannot_join =
        |subject: &str| ("wait_for", format!("{subject} cannot take part in the cycle {cycle}"));
    let (action, words) = match obstacle {
        Obstacle::Negation => {
            let name = enclosing(NEGATING, machine).unwrap_or("negation or aggregate");
            ("negate", format!("it depends on its own {name}, in the cycle {cycle}"))
        }
        Obstacle::State => cannot_join(enclosing(STATEFUL, machine).unwrap_or("its caller")),
        Obstacle::NestedLimit => {
            let name = enclosing(LIMITING, machine).unwrap_or("a limit");
            cannot_join(&format!("{name} within another limit"))
        }
        Obstacle::Interruption => cannot_join("a woken goal or a handler"),
    };
    let culprit = machine.heap.indicator(machine.database.key(called).1);
    Fault::Explained(Fault::Permission(action, "incomplete_table", culprit).into(), words).into()
}
