//! The routines that all native code shares. They are made once, and never freed.

use super::Pages;
use super::assembler::*;
use super::compounds::{short_look, unify};
use super::idioms::{restore, save};
use super::processor::{self, KEPT_REGISTERS};
use crate::machine::Machine;
use crate::machine::native_entry::Field;
use std::sync::OnceLock;

/// The routines' addresses. Those that are called keep all registers but the three spare ones.
pub struct Routines {
    enter: usize,
    /// A jump here goes back to the machine, which goes on with the bytecode at `LEFT`.
    pub leave: usize,
    /// These two are in `compounds`. They work on `LEFT` and `RIGHT`, with the outcome in `LEFT`.
    pub unify: usize,
    pub short_look: usize,
    _pages: Pages,
}

static ROUTINES: OnceLock<Option<Routines>> = OnceLock::new();

pub fn shared() -> Option<&'static Routines> {
    let make = || {
        let mut code = Assembler::default();
        let labels = [enter, leave, unify, short_look].map(|routine| {
            code.emit(Operation::Align);
            let label = code.here();
            routine(&mut code);
            label
        });
        let pages = Pages::new(code)?;
        let [enter, leave, unify, short_look] = labels.map(|label| pages.address(label));
        Some(Routines { enter, leave, unify, short_look, _pages: pages })
    };
    ROUTINES.get_or_init(make).as_ref()
}

/// # Safety
/// The native entry is that of the machine's next step, or of the newest alternative if that step is
/// to fail. The machine's window is open.
pub unsafe fn run(machine: *mut Machine, native_entry: isize) {
    let routines = shared().expect("no native entry is made without the routines");
    // SAFETY: `enter` was assembled as such a function, and the caller promises the rest.
    unsafe {
        let enter = std::mem::transmute::<usize, processor::Entry>(routines.enter);
        enter(machine.byte_add(Field::Registers as usize), native_entry);
    }
}

/// The registers that native code changes, with the machine's own place for each.
const CHANGING: [(Register, Field); 3] =
    [(TOP, Field::Top), (FRAME, Field::Frame), (FUEL, Field::Fuel)];

fn enter(code: &mut Assembler) {
    code.emit(Operation::Enter);
    for (register, field) in
        [(HEAP, Field::Heap), (STACK, Field::Stack)].into_iter().chain(CHANGING)
    {
        code.copy(register, field);
    }
    restore(code, 0..KEPT_REGISTERS);
    code.emit(Operation::JumpTo(LEFT.into()));
}

fn leave(code: &mut Assembler) {
    code.copy(Field::Next, LEFT);
    CHANGING.into_iter().for_each(|(register, field)| code.copy(field, register));
    save(code, 0..KEPT_REGISTERS);
    code.emit(Operation::Leave);
}
