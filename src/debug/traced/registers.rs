//! The tracer's values that must follow backtracking. They are the arguments of a global variable.

use super::TracedQuery;
use crate::term::{Atom, Cell, Fallible};

/// The parts of the global variable.
#[derive(Clone, Copy)]
pub enum Register {
    /// The running goal, which the library's calls take as their parent.
    Running,
    /// The number of the latest event.
    Latest,
    /// The goals that a tracer has asked to keep, newest first.
    Kept,
    /// What a table's clauses are being run again for, if they are; `tracing.pl` has the terms.
    Replay,
    /// `Running-Origin`, while that running goal has the constraint of that origin posted again.
    Reposted,
    /// The limit of `call_with_depth_limit/3`; `depth.rs` has the terms.
    DepthLimit,
}

impl TracedQuery<'_> {
    fn register_address(&mut self, register: Register) -> Fallible<usize> {
        let machine = &mut *self.machine;
        let blank = [Cell::NIL, Cell::small(0), Cell::NIL, Cell::NIL, Cell::NIL, Cell::NIL];
        let holder = match machine.globals.get(&Atom::TRACE_SCOPE) {
            // A program may have made a global variable of this name first.
            Some(&holder) if machine.heap.arguments(holder).len() == blank.len() => holder,
            _ => {
                let holder = machine.heap.compound(Atom::MINUS, &blank);
                let holder = machine.durable_copy(holder)?;
                machine.globals.insert(Atom::TRACE_SCOPE, holder);
                holder
            }
        };
        Ok(machine.heap.argument_addresses(holder).start + register as usize)
    }

    pub(super) fn register(&mut self, register: Register) -> Fallible<Cell> {
        self.register_address(register).map(|address| self.machine.heap[address])
    }

    /// Changes a register until backtracking.
    pub(super) fn set_register(&mut self, register: Register, value: Cell) -> Fallible<()> {
        self.register_address(register).map(|address| self.machine.assign(address, value))
    }
}
