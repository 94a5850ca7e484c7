//! The primitives under the traced form of a program, which `debug/traced/tracing.pl` runs.
//!
//! The tracer keeps its place in terms, which the collector and backtracking look after. This is
//! all that Rust holds of the heap:
//!
//! - A `Frame`, a `ScopedGoal` and an `Inspector` live within one primitive. No primitive collects
//!   or backtracks, and a tracer cannot run the query, so they cannot go stale.
//! - The values that must follow backtracking, such as the running goal, are the arguments of a
//!   term in a global variable (`Register` in `events.rs`), which the collector updates. They are
//!   looked up at each use, and changed by trailed assignment.
//! - `NameTable` maps heap addresses to the names of variables. The collector updates the
//!   addresses, and after backtracking the next event drops the names that were undone. An address
//!   is only used as a key or read with a bounds check, so a stale one could at worst give a wrong
//!   name.
//! - A constraint keeps the frame of the goal that posted it (`origin`) in the solver's own terms.
//!   A call that waits for a table has its frames copied as terms. The choice point that a copied
//!   frame records (`Choice`) is out of date, so `exit` ignores it.
//! - Events own their text, and know clauses by generation.
//!
//! A few heap cells are overwritten without a trail entry. Each such write replaces one small
//! integer by another, so backtracking cannot leave a dangling address there.

mod alternatives;
mod controls;
mod depth;
mod events;
mod frames;
mod heads;
mod inspector;
mod narrowing;
mod ports;
mod registers;
mod resolvent;
mod slips;
mod tables;
mod texts;
mod variables;

pub use controls::CONTROLS;
pub use inspector::kept_goals;
pub use narrowing::{lend_origin, narrowed, origin};
pub use tables::tabled;

use crate::events::Port;
use crate::machine::Machine;
use crate::machine::{Builtin, builtin};
use crate::term::{Cell, Fallible};
use frames::Frame;
use registers::Register;

/// The machine as the tracer sees it, for the length of one primitive.
pub struct TracedQuery<'machine> {
    machine: &'machine mut Machine,
}

impl TracedQuery<'_> {
    /// Unifies a primitive's last arguments with a body, its module and its scope.
    fn give(&mut self, arguments: &[Cell], results: [Cell; 3]) -> bool {
        arguments.iter().zip(results).all(|(&wanted, value)| self.machine.unify(wanted, value))
    }
}

pub const BUILTINS: &[Builtin] = &[
    builtin("$trace_scope(+Body, -Scope)", "", |machine, arguments| {
        ports::scope(&mut TracedQuery { machine }, arguments)
    }),
    builtin("$trace_qualified(+Leaf, +Outer, -Body, -Module, -Scope)", "", |machine, arguments| {
        ports::qualified_body(&mut TracedQuery { machine }, arguments)
    }),
    builtin("$trace_latest(-Event)", "", |machine, arguments| {
        let latest = TracedQuery { machine }.register(Register::Latest)?;
        Ok(machine.unify(arguments[0], latest))
    }),
    builtin("$trace_query(+Goal, -Frame)", "", |machine, arguments| {
        ports::whole_query(&mut TracedQuery { machine }, arguments)
    }),
    builtin("$trace_call(+Leaf, +Module, +Scope, -Frame)", "", |machine, arguments| {
        ports::call(&mut TracedQuery { machine }, arguments)
    }),
    builtin("$trace_enter(+Frame, -Way)", "", |machine, arguments| {
        with_frame(machine, arguments, ports::enter)
    }),
    builtin("$trace_clauses(+Frame, +Head, -Reference)", "", |machine, arguments| {
        with_frame(machine, arguments, ports::clauses)
    }),
    builtin(
        "$trace_head(+Frame, +Head, +Reference, -Body, -Module, -Scope)",
        "",
        |machine, arguments| with_frame(machine, arguments, heads::unify_head),
    ),
    builtin("$trace_single_sided(+Frame, -Module)", "", |machine, arguments| {
        with_frame(machine, arguments, |query, frame, arguments| {
            let database = &query.machine.database;
            let found = query.walked(frame).filter(|&found| database[found].is_single_sided);
            let module = found.map(|found| database.key(found).0);
            Ok(module.is_some_and(|module| query.machine.unify(arguments[0], module.into())))
        })
    }),
    builtin("$depth_limit(-Old, +New)", "", |machine, arguments| {
        depth::replace_limit(&mut TracedQuery { machine }, arguments)
    }),
    builtin("$depth_way(+Qualified, +Depth, +Limit, -Way, -Module, -Goal)", "", depth::way),
    builtin("$call_depth(-Depth)", "", |machine, arguments| {
        let depth = depth::of_next_call(&mut TracedQuery { machine })?;
        Ok(machine.unify(arguments[0], Cell::small(depth)))
    }),
    builtin("$follow_depth_limit", "", |machine, _| depth::follow(&mut TracedQuery { machine })),
    builtin("$trace_exit(+Frame, -Open)", "", |machine, arguments| {
        with_frame(machine, arguments, ports::exit)
    }),
    builtin("$trace_redo(+Frame)", "", |machine, arguments| {
        with_frame(machine, arguments, |query, frame, _| ports::pass(query, Port::Redo, frame))
    }),
    builtin("$trace_leave(+Frame, +Balls, -Next)", "", |machine, arguments| {
        with_frame(machine, arguments, ports::leave)
    }),
    builtin("$trace_table_frame(+Goal, +Module, -Frame)", "", |machine, arguments| {
        tables::table_frame(&mut TracedQuery { machine }, arguments)
    }),
    builtin("$trace_took(+Frame)", "", |machine, arguments| {
        with_frame(machine, arguments, tables::took_answer)
    }),
    builtin("$trace_mute(-Old, +New)", "", tables::mute),
    builtin("$trace_replay(-Replay)", "", |machine, arguments| {
        let replay = TracedQuery { machine }.register(Register::Replay)?;
        Ok(machine.unify(arguments[0], replay))
    }),
    builtin("$trace_set_replay(+Replay)", "", |machine, arguments| {
        TracedQuery { machine }.set_register(Register::Replay, arguments[0]).map(|()| true)
    }),
    builtin("$trace_may_replay", "", |machine, _| Ok(machine.tracing.may_replay())),
    builtin("$trace_refutes(+Frame, +Replay)", "", |machine, arguments| {
        with_frame(machine, arguments, tables::refutes)
    }),
    builtin("$trace_cut(+Leaf, +Scope, +Barrier, -Height)", "", |machine, arguments| {
        ports::cut(&mut TracedQuery { machine }, arguments)
    }),
    builtin("$trace_branch(+Side, +Body, +Scope, +Barrier, +Else)", "", |machine, arguments| {
        ports::branch(&mut TracedQuery { machine }, arguments)
    }),
];

/// Runs a primitive whose first argument is a frame. It fails if that is some other term.
fn with_frame(
    machine: &mut Machine,
    arguments: &[Cell],
    primitive: fn(&mut TracedQuery, Frame, &[Cell]) -> Fallible<bool>,
) -> Fallible<bool> {
    let query = &mut TracedQuery { machine };
    query.frame(arguments[0]).map_or(Ok(false), |frame| primitive(query, frame, &arguments[1..]))
}
