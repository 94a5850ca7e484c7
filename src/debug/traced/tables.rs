//! Tabled goals in the traced form. `debug/traced/tracing.pl` has the ways in which they run.

use super::TracedQuery;
use super::frames::{Field, Frame};
use super::registers::Register;
use crate::database::strip_module;
use crate::events::{Action, Interest, Kind, Mute, TableEvent};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible};

/// How a tracer can ask for a tabled goal to run, with the word for it in `tracing.pl`.
const WISHES: [(Action, &str); 4] = [
    (Action::Creep, "show"),
    (Action::LookUp, "look_up"),
    (Action::Refute, "refute"),
    (Action::Prove, "prove"),
];
/// In place of the clause last tried, a tabled goal's frame has its wish, counted down from here.
const FIRST_WISH: i64 = -10;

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
    let goal = arguments[0];
    let module = query.machine.expect_atom(arguments[1])?;
    let Some(functor) = query.machine.heap.functor(goal) else { return Ok(false) };
    let predicate = query.machine.resolve(module, functor);
    let running = query.register(Register::Running)?;
    let caller = query.frame(running);
    let frame = match caller.filter(|&frame| query.walked(frame) == predicate) {
        Some(frame) => frame.cell(),
        None => {
            let number =
                |field| Cell::small(caller.map_or(0, |caller| query.number(caller, field)));
            let predicate = predicate.map_or(-1, |found| found.0.into());
            let zero = Cell::small(0);
            let invocation = number(Field::Invocation);
            let depth = number(Field::Depth);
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

/// Stops all events, or lets them go on, and tells which it was. `tracing.pl` has the words.
pub fn mute(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let words = [(Mute::Off, "off"), (Mute::Compiled, "compiled"), (Mute::Traced, "traced")];
    let wanted = machine.atoms.text(machine.expect_atom(arguments[1])?);
    let Some(&(mute, _)) = words.iter().find(|word| word.1 == wanted) else { return Ok(false) };
    let old = std::mem::replace(&mut machine.tracing.mute, mute);
    machine.update_tracing();
    let old = machine.atom(words[old as usize].1);
    Ok(machine.unify(arguments[0], old))
}

/// Succeeds the first time that a goal like this one fails, within the outermost failure.
pub fn refutes(query: &mut TracedQuery, frame: Frame, arguments: &[Cell]) -> Fallible<bool> {
    let shape = query.shape(frame);
    let refuted = &mut query.machine.tracing.refuted;
    let is_outermost = arguments[0] == Cell::NIL;
    if is_outermost {
        refuted.clear();
    }
    Ok(shape.map_or(is_outermost, |shape| refuted.insert(shape)))
}

impl TracedQuery<'_> {
    pub(super) fn is_tabled(&self, frame: Frame) -> bool {
        self.walked(frame).is_some_and(|predicate| self.machine.is_tabled(predicate))
    }

    /// Keeps a tracer's answer to the Call of a goal, if the goal is tabled.
    pub(super) fn note_wish(&mut self, frame: Frame, action: Action) {
        if self.is_tabled(frame) {
            let index = WISHES.iter().position(|wish| wish.0 == action).unwrap_or(0);
            self.put(frame, Field::Tried, FIRST_WISH - index as i64);
        }
    }

    /// The term by which `trace_inside/2` runs a tabled goal.
    pub(super) fn tabled_way(&mut self, frame: Frame, [goal, module, head]: [Cell; 3]) -> Cell {
        let index = usize::try_from(FIRST_WISH - self.number(frame, Field::Tried)).unwrap_or(0);
        let wish = self.machine.atom(WISHES[index % WISHES.len()].1);
        let goal = self.machine.heap.compound(Atom::COLON, &[module, goal]);
        self.machine.structure("tabled", &[wish, goal, head])
    }

    fn report_table(&mut self, frame: Frame, event: TableEvent, goal: Cell) -> Fallible<()> {
        let least = if event.is_detail() { Interest::Steps } else { Interest::Ports };
        let kind = |query: &mut TracedQuery| {
            let goal = strip_module(&query.machine.heap, goal, Atom::USER).1;
            Kind::Table { event, goal: query.shown(goal, 1200) }
        };
        self.report_step(least, Some(frame), self.place(frame), kind).map(drop)
    }
}
