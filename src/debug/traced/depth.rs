//! The limit of `call_with_depth_limit/3`, whose goal runs in traced form.
//!
//! A register holds `limit(Start, Most, Deepest)`; or `[]` outside any limit; or another atom while
//! a table is filled, since a table that lacked its deeper answers would be wrong for later calls.

use super::TracedQuery;
use super::frames::{Field, Frame};
use super::registers::Register;
use crate::term::{Atom, Cell, Fallible, Functor};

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
        let &[start, most, deepest] = heap.arguments(limit) else { return Ok(true) };
        let [start, most] = [start, most].map(|it| heap.resolve(it).as_small().unwrap_or(0));
        let depth = (depth - start).clamp(0, Cell::MAX_INTEGER);
        if deepest.as_small().is_some_and(|deepest| depth > deepest) {
            heap.set(heap.resolve(limit).address() + 3, Cell::small(depth));
        }
        Ok(depth <= most)
    }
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
