//! What the constraint solver tells the tracer.

use super::TracedQuery;
use super::frames::Frame;
use super::registers::Register;
use crate::events::{Constrained, Kind};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible};
use std::sync::Arc;

/// The term for a constraint that is being posted to keep, by which events name it and its place.
pub fn origin(machine: &mut Machine) -> Cell {
    if !machine.tracing.wants_steps() {
        return Cell::NIL;
    }
    let [running, reposted] = [Register::Running, Register::Reposted]
        .map(|register| TracedQuery { machine }.register(register).unwrap_or(Cell::NIL));
    match machine.heap.unpack(reposted, Atom::MINUS) {
        Some([during, origin]) if during == running => origin,
        _ => running,
    }
}

/// Gives an earlier constraint's origin to those that the running goal posts; `[]` ends that.
pub fn lend_origin(machine: &mut Machine, origin: Cell) -> Fallible<()> {
    let query = &mut TracedQuery { machine };
    let running = query.register(Register::Running)?;
    let reposted = match origin {
        Cell::NIL => Cell::NIL,
        _ => query.machine.heap.compound(Atom::MINUS, &[running, origin]),
    };
    query.set_register(Register::Reposted, reposted)
}

/// Reports that the constraint of this [`origin`] narrows a domain, before the variable is bound.
/// With nothing `after`, the constraint fails; then `variable` may be any other term.
pub fn narrowed(
    machine: &mut Machine,
    variable: Cell,
    before: String,
    after: Option<String>,
    origin: Cell,
) -> Fallible<()> {
    let query = &mut TracedQuery { machine };
    let running = query.register(Register::Running)?;
    let Some(frame) = query.frame(running) else { return Ok(()) };
    query.step(Some(frame), query.place(frame), |query| {
        let posted = query.frame(origin).filter(|&posted| query.invocation(Some(posted)) > 0);
        let value = query.machine.heap.resolve(variable);
        // The goal has bound the variable itself, so no constraint is at work yet.
        let is_unified = origin == running && variable.is_variable() && !value.is_variable();
        let posted = posted.filter(|_| !is_unified);
        let constraint =
            posted.map(|posted| Box::new(query.open_goal(Some(posted), query.place(posted))));
        let variable = variable.is_variable().then(|| Constrained {
            name: query.variable_name(variable),
            written: posted.and_then(|posted| query.name_in_clause(posted, value)),
            domain: before,
        });
        match (variable, after) {
            (Some(variable), Some(after)) => Kind::Narrow { variable, after, constraint },
            (emptied, _) => Kind::Conflict {
                emptied,
                value: is_unified.then(|| query.shown(value, 699)),
                constraint,
            },
        }
    })
}

impl TracedQuery<'_> {
    /// What the clause in which a goal is written calls an unbound variable.
    fn name_in_clause(&self, frame: Frame, variable: Cell) -> Option<Arc<str>> {
        let heap = &self.machine.heap;
        let [_, reference, variables, _] =
            heap.unpack(self.place(frame).scope, Atom::TRACE_SCOPE)?;
        let names = &self.machine.referenced_clause(reference)?.2.source.as_ref()?.names;
        let mut pairs = names.iter().zip(heap.arguments(variables));
        let found =
            pairs.find(|pair| variable.is_variable() && heap.resolve(*pair.1) == variable)?;
        Some(found.0.as_deref()?.into())
    }
}
