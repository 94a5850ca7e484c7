//! Tabled goals in the traced form. `library/core/tracing.pl` has the ways in which they run.

use super::TracedQuery;
use super::events::Register;
use super::frames::{Field, Frame};
use crate::compile::PredicateId;
use crate::database::strip_module;
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible};
use crate::trace::{Interest, Kind, TableEvent};

/// Reports what a table does for the running goal. `goal` is the call, or the answer that is added.
pub fn tabled(machine: &mut Machine, event: TableEvent, goal: Cell) -> Fallible<()> {
    if machine.tracing.interest().is_none() {
        return Ok(());
    }
    let query = &mut TracedQuery { machine };
    let running = query.register(Register::Running)?;
    query.frame(running).map_or(Ok(()), |frame| query.report_table(frame, event, goal))
}

/// Reports that a goal has taken an answer. It may be a copy that has been waiting for one.
pub fn took_answer(query: &mut TracedQuery, frame: Frame, _: &[Cell]) -> Fallible<bool> {
    query.set_register(Register::Running, frame.cell())?;
    query.report_table(frame, TableEvent::Takes, query.written_goal(frame)).map(|()| true)
}

/// Gives the frame under which a table's clauses are to run: its call's, if that had ports.
pub fn table_frame(query: &mut TracedQuery, arguments: &[Cell]) -> Fallible<bool> {
    let (goal, module) = (arguments[0], query.machine.expect_atom(arguments[1])?);
    let Some(functor) = query.machine.heap.functor(goal) else { return Ok(false) };
    let (predicate, running) =
        (query.machine.resolve(module, functor), query.register(Register::Running)?);
    let caller = query.frame(running);
    let frame = match caller.filter(|&frame| query.walked(frame) == predicate) {
        Some(frame) => frame.cell(),
        None => {
            let number =
                |field| Cell::small(caller.map_or(0, |caller| query.number(caller, field)));
            let (predicate, zero) = (predicate.map_or(-1, |found| found.0.into()), Cell::small(0));
            let (invocation, depth) = (number(Field::Invocation), number(Field::Depth));
            let fields = [
                invocation,
                depth,
                goal,
                module.into(),
                Cell::NIL,
                Cell::small(predicate),
                zero,
                zero,
                Cell::NIL,
            ];
            query.machine.heap.compound(Atom::TRACE_FRAME, &fields)
        }
    };
    query.set_register(Register::Running, frame)?;
    Ok(query.machine.unify(arguments[2], frame))
}

impl TracedQuery<'_> {
    pub(super) fn is_tabled(&self, _predicate: PredicateId) -> bool {
        false
    }

    fn report_table(&mut self, frame: Frame, event: TableEvent, goal: Cell) -> Fallible<()> {
        let least = if event.is_detail() { Interest::Steps } else { Interest::Ports };
        self.step_for(least, Some(frame), self.place(frame), |query| {
            let goal = strip_module(&query.machine.heap, goal, Atom::USER).1;
            Kind::Table { event, goal: query.shown(goal, 1200) }
        })
    }
}
