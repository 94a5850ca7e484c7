//! The limit of `call_with_depth_limit/3`, and the goals under it that have to run in traced form.
//!
//! A register holds `limit(Start, Most, Deepest)`; or `[]` outside any limit; or another atom while
//! a table is filled, since a table that lacked its deeper answers would be wrong for later calls.

use super::TracedQuery;
use super::frames::{Field, Frame};
use super::registers::Register;
use crate::compile::is_control;
use crate::database::{Definition, prepare_body, strip_module};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Functor, Heap};

impl TracedQuery<'_> {
    /// The depth of the goals that this one calls. As in SWI-Prolog, a negation and `call/N` are
    /// not levels of their own.
    pub(super) fn depth_inside(&self, frame: Option<Frame>) -> i64 {
        let Some(frame) = frame else { return 0 };
        let functor = self.machine.heap.functor(self.plain_goal(frame));
        let is_control = functor.is_some_and(|it| it == Functor::NOT || it.name() == Atom::CALL);
        (self.number(frame, Field::CallDepth) & 0xffff_ffff) + i64::from(!is_control)
    }

    /// Notes that a goal is called at this depth, and tells whether that is within the limit.
    pub(super) fn reach_depth(&mut self, depth: i64) -> Fallible<bool> {
        let limit = self.register(Register::DepthLimit)?;
        let heap = &mut self.machine.heap;
        let Some(&start) = heap.arguments(limit).first() else { return Ok(true) };
        let start = heap.resolve(start).as_small().unwrap_or(0);
        Ok(reach(heap, limit, (depth - start).clamp(0, Cell::MAX_INTEGER)))
    }
}

fn reach(heap: &mut Heap, limit: Cell, depth: i64) -> bool {
    let &[_, most, deepest] = heap.arguments(limit) else { return true };
    if deepest.as_small().is_some_and(|deepest| depth > deepest) {
        heap.set(heap.resolve(limit).address() + 3, Cell::small(depth));
    }
    depth <= heap.resolve(most).as_small().unwrap_or(0)
}

/// Says how `library/std/depth.pl` is to run a goal, and in which module. Fails if it is too deep.
pub fn way(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let &[goal, depth, limit, ref results @ ..] = arguments else { return Ok(false) };
    let (mut module, mut goal) = strip_module(&machine.heap, goal, Atom::USER);
    let flags = &machine.flags;
    // Woken goals count too, and only the traced form builds a goal's terms anew on backtracking.
    let is_plain = !(flags.tracing || flags.coroutining || flags.iso || machine.may_assign())
        && machine.marking.is_none();
    let functor = machine.heap.functor(goal).filter(|_| is_plain);
    let way = match functor {
        Some(Functor::NOT) => Atom::NEGATION,
        Some(functor) if is_control(functor) => {
            goal = prepare_body(&mut machine.heap, goal)?;
            Atom::BODY
        }
        Some(functor) => {
            machine.note_name(module, functor);
            let found = machine.resolve(module, functor).filter(|&found| {
                let entry = &machine.database[found];
                let is_special =
                    entry.is_single_sided || entry.is_closure || machine.is_tabled(found);
                entry.meta_arguments == 0 && entry.definition != Definition::Meta && !is_special
            });
            match found.map(|found| machine.database.key(found).0) {
                Some(Atom::SYSTEM) => Atom::LIBRARY,
                Some(owner) => {
                    module = owner;
                    Atom::CLAUSES
                }
                None => Atom::TRACED,
            }
        }
        None => Atom::TRACED,
    };
    let depth = machine.expect_integer(depth)?.min(Cell::MAX_INTEGER);
    let is_counted = !matches!(way, Atom::BODY | Atom::TRACED);
    let values = [way.into(), module.into(), goal];
    Ok((!is_counted || reach(&mut machine.heap, limit, depth))
        && results.iter().zip(values).all(|(&wanted, value)| machine.unify(wanted, value)))
}

/// The depth of a goal that the library would call now.
pub fn of_next_call(query: &mut TracedQuery) -> Fallible<i64> {
    let running = query.register(Register::Running)?;
    Ok(query.depth_inside(query.frame(running)))
}

pub fn replace_limit(query: &mut TracedQuery, arguments: &[Cell]) -> Fallible<bool> {
    let old = query.register(Register::DepthLimit)?;
    query.set_register(Register::DepthLimit, arguments[1])?;
    Ok(query.machine.unify(arguments[0], old))
}

/// Turns the traced form on or off to suit the register, which backtracking does not do.
pub fn follow(query: &mut TracedQuery) -> Fallible<bool> {
    query.machine.tracing.limits_depth = query.register(Register::DepthLimit)? != Cell::NIL;
    query.machine.update_tracing();
    Ok(true)
}
