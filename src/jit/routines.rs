//! The routines that all native code shares. They are made once, and never freed.

use super::Pages;
use super::assembler::*;
use super::compounds::{short_look, unify};
use super::idioms::{restore, save};
use super::processor::{self, KEPT_REGISTERS};
use crate::machine::Machine;
use crate::machine::native_entry::{Field, Helper, compare, serve, try_unify};
use std::sync::OnceLock;

/// The routines' addresses. Those that are called keep all registers but the three spare ones.
pub struct Routines {
    enter: usize,
    /// A jump here goes back to the machine, which goes on with the bytecode at `LEFT`.
    pub leave: usize,
    /// These two are in `compounds`. They work on `LEFT` and `RIGHT`, with the outcome in `LEFT`.
    pub unify: usize,
    pub short_look: usize,
    /// Each of these calls its namesake in `machine/native_entry.rs`.
    pub compare: usize,
    pub unifies: usize,
    pub differs: usize,
    pub serve: usize,
    _pages: Pages,
}

static ROUTINES: OnceLock<Option<Routines>> = OnceLock::new();

pub fn shared() -> Option<&'static Routines> {
    let make = || {
        let mut code = Assembler::default();
        let mut routine = |write: &dyn Fn(&mut Assembler)| {
            code.emit(Operation::Align);
            let label = code.here();
            write(&mut code);
            label
        };
        let own = [enter, leave, unify, short_look].map(|write| routine(&write));
        let helpers: [Helper; 4] = [compare, try_unify::<true>, try_unify::<false>, serve];
        let helpers = helpers.map(|helper| routine(&|code| call_rust(code, helper)));
        let pages = Pages::new(code)?;
        let [enter, leave, unify, short_look] = own.map(|label| pages.address(label));
        let [compare, unifies, differs, serve] = helpers.map(|label| pages.address(label));
        let _pages = pages;
        Some(Routines { enter, leave, unify, short_look, compare, unifies, differs, serve, _pages })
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
    load_state(code);
    code.emit(Operation::JumpTo(LEFT.into()));
}

fn load_state(code: &mut Assembler) {
    for (register, field) in
        [(HEAP, Field::Heap), (STACK, Field::Stack)].into_iter().chain(CHANGING)
    {
        code.copy(register, field);
    }
    restore(code, 0..KEPT_REGISTERS);
}

fn store_state(code: &mut Assembler) {
    CHANGING.into_iter().for_each(|(register, field)| code.copy(field, register));
    save(code, 0..KEPT_REGISTERS);
}

fn call_rust(code: &mut Assembler, helper: Helper) {
    store_state(code);
    code.offset(SPARE, MACHINE, -(Field::Registers as i32));
    code.emit(Operation::CallRust(helper));
    load_state(code);
    code.emit(Operation::Return);
}

fn leave(code: &mut Assembler) {
    code.copy(Field::Next, LEFT);
    store_state(code);
    code.emit(Operation::Leave);
}
