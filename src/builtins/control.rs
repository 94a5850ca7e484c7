//! The primitives under `library/core/control.pl`: exceptions, clean-up, limits and requests.

use super::{Builtin, builtin};
use crate::database::strip_module;
use crate::machine::stack::LIMIT;
use crate::machine::{CATCH, CLEANUP, Machine, Stop};
use crate::term::{Cell, Fallible, Fault, View};

pub const BUILTINS: &[Builtin] = &[
    builtin("true", "Succeeds.", |_, _| Ok(true)),
    builtin("otherwise", "Succeeds.", |_, _| Ok(true)),
    builtin("!", "Commits to the choices made since the clause was entered.", |_, _| Ok(true)),
    builtin("fail", "Fails.", |_, _| Ok(false)),
    builtin("false", "Fails.", |_, _| Ok(false)),
    builtin("throw(+Ball)", "Passes a copy of Ball to the newest catch/3 that accepts it.", throw),
    builtin("strip_module(+Term, -Module, -Plain)", "Takes the module prefixes off a term.", strip),
    builtin("$extend_library", "", |machine, _| {
        machine.catalogue = machine.catalogue.extended();
        Ok(true)
    }),
    builtin("$halt(+Status)", "", |machine, arguments| {
        let status = machine.expect_integer(arguments[0])?;
        machine.stop(Stop::Halt(status as i32));
        Ok(true)
    }),
    builtin("$request(+Term)", "", |machine, arguments| {
        machine.stop(Stop::Request(arguments[0]));
        Ok(true)
    }),
    builtin("$flag_catch(-Choice)", "", |machine, arguments| flag(machine, CATCH, arguments[0])),
    builtin("$flag_cleanup(-Choice)", "", |machine, arguments| {
        flag(machine, CLEANUP, arguments[0])
    }),
    builtin("$flag_limit(-Choice)", "", |machine, arguments| flag(machine, LIMIT, arguments[0])),
    builtin("$unflag(+Choice)", "", |machine, arguments| flag(machine, 0, arguments[0])),
    builtin("$caught(-Ball)", "", |machine, arguments| {
        Ok(machine.take_ball().is_some_and(|ball| machine.unify(arguments[0], ball)))
    }),
    builtin("$pass_ball(?Catcher)", "", |machine, arguments| {
        machine.pass_ball(arguments[0]);
        Ok(true)
    }),
    builtin("$rethrow(+Ball)", "", |machine, arguments| {
        machine.throw(arguments[0]);
        Ok(true)
    }),
    builtin("$call_untraced(+Goal, +Module)", "", |machine, arguments| {
        machine.call_untraced(arguments[0], machine.expect_atom(arguments[1])?)
    }),
    builtin("$build_goal(+Wrapped, -Goal)", "", |machine, arguments| {
        let goal = machine.build_goal(arguments[0])?;
        Ok(machine.unify(arguments[1], goal))
    }),
    builtin("$time_alarm(-Old, +New)", "", |machine, arguments| {
        let new =
            if let View::Float(due) = machine.heap.view(arguments[1]) { Some(due) } else { None };
        let old = machine.set_time_alarm(new).map_or(Cell::NIL, |due| machine.heap.float(due));
        Ok(machine.unify(arguments[0], old))
    }),
    builtin("$alarm(-Old, +New)", "", |machine, arguments| {
        let old = machine.set_alarm(machine.expect_count(arguments[1])? as u64);
        Ok(machine.unify(arguments[0], Cell::small(old.min(Cell::MAX_INTEGER as u64) as i64)))
    }),
];

fn throw(_: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    if arguments[0].is_variable() { Fault::Instantiation } else { Fault::Ball(arguments[0]) }
        .raise()
}

fn strip(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (module, plain) = strip_module(&machine.heap, arguments[0], machine.context);
    Ok(machine.unify(arguments[1], module.into()) && machine.unify(arguments[2], plain))
}

fn flag(machine: &mut Machine, flags: u64, choice: Cell) -> Fallible<bool> {
    machine.flag_choice(flags);
    Ok(machine.unify(choice, Cell::count(machine.choice())))
}
