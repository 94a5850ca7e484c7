//! What the constraint solver tells the tracer.

use super::TracedQuery;
use super::events::Register;
use crate::machine::Machine;
use crate::term::{Cell, Fallible};
use crate::trace::Kind;

/// The term for a constraint that is being posted to keep, by which events name it and its place.
pub fn origin(machine: &mut Machine) -> Cell {
    if !machine.tracing.wants_steps() {
        return Cell::NIL;
    }
    TracedQuery { machine }.register(Register::Running).unwrap_or(Cell::NIL)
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
        let constraint =
            posted.map(|posted| Box::new(query.open_goal(Some(posted), query.place(posted))));
        let variable = variable.is_variable().then(|| query.variable_name(variable));
        match (variable, after) {
            (Some(variable), Some(after)) => Kind::Narrow { variable, before, after, constraint },
            (variable, _) => {
                Kind::Conflict { emptied: variable.map(|name| (name, before)), constraint }
            }
        }
    })
}
