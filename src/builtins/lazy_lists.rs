//! Built-ins that need the whole of a list which `phrase_from_file/2` is reading bit by bit.

use super::variables::attribute;
use crate::library_calls::LibraryCall;
use crate::machine::Machine;
use crate::term::{Atom, Cell};

/// If the first argument holds a list that is not read to its end, arranges for that to be read
/// and for the built-in `name` to be called again. Tells whether it did.
#[inline(always)]
pub fn read_first(machine: &mut Machine, name: &str, arguments: &[Cell]) -> bool {
    machine.flags.coroutining && read_if_unread(machine, name, arguments)
}

fn read_if_unread(machine: &mut Machine, name: &str, arguments: &[Cell]) -> bool {
    if !machine.globals.contains_key(&Atom::UNREAD) {
        return false;
    }
    let mut variables = machine.heap.variables(arguments[0]).into_iter();
    let unread = variables.find(|&variable| attribute(machine, variable, Atom::UNREAD).is_some());
    let Some(unread) = unread else { return false };
    let goal = machine.structure(name, arguments);
    let goal = machine.heap.compound(Atom::COLON, &[machine.context.into(), goal]);
    machine.enter_library(LibraryCall::ReadFirst, &[unread, goal]);
    true
}
