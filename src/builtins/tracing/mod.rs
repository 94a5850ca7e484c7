//! The primitives under the traced form of a program, which `library/core/tracing.pl` runs.

mod controls;
mod events;
mod frames;
mod heads;
mod resolvent;

pub use controls::CONTROLS;

use super::{Builtin, builtin};
use crate::compile::is_control;
use crate::database::strip_module;
use crate::machine::{CATCH, Caller, Machine, Purpose, Stop};
use crate::term::{Atom, Cell, Fallible, Functor};
use crate::trace::{Action, Branch, Interest, Kind, Mode, Port};
use frames::{ANSWERS, CLAUSES, Field, Frame, Place};
use heads::{report_misses, unify_head};

/// What a frame has in place of a predicate: the goal is called whole, or is to fail at once.
const OPAQUE: i64 = -1;
const DOOMED: i64 = -2;
/// The query as a whole is a goal at depth 0, whose ports show once a user breaks in.
const QUERY: i64 = -3;
/// What it has in place of a choice point once it is to start again.
const RETRY: i64 = -1;
/// How many alternatives a cut names.
const MAX_PRUNED: usize = 8;
/// The debugger's own predicates, which have no ports.
const HIDDEN: [&str; 12] = [
    "!",
    "trace",
    "notrace",
    "debug",
    "nodebug",
    "debugging",
    "tracing",
    "spy",
    "nospy",
    "nospyall",
    "leash",
    "visible",
];

pub const BUILTINS: &[Builtin] = &[
    builtin("$trace_scope(+Body, -Scope)", "", |machine, arguments| {
        let wants_steps = machine.tracing.interest() == Some(Interest::Steps);
        let unbound = if wants_steps { machine.unbound(arguments[0]) } else { vec![] };
        let variables = machine.heap.goal(Atom::NIL, &unbound);
        let parts = [machine.running()?, Cell::NIL, variables, arguments[0]];
        let scope = machine.heap.compound(Atom::TRACE_SCOPE, &parts);
        Ok(machine.unify(arguments[1], scope))
    }),
    builtin("$trace_query(+Goal, -Frame)", "", |machine, arguments| {
        let [zero, user] = [Cell::small(0), Atom::USER.into()];
        let fields =
            [zero, zero, arguments[0], user, Cell::NIL, Cell::small(QUERY), zero, zero, Cell::NIL];
        let frame = machine.heap.compound(Atom::TRACE_FRAME, &fields);
        machine.set_running(frame)?;
        Ok(machine.unify(arguments[1], frame))
    }),
    builtin("$trace_call(+Leaf, +Module, +Scope, -Frame)", "", call),
    builtin("$trace_enter(+Frame, -Way)", "", |machine, arguments| {
        with_frame(machine, arguments, enter)
    }),
    builtin("$trace_clauses(+Frame, +Head, -Reference)", "", |machine, arguments| {
        with_frame(machine, arguments, clauses)
    }),
    builtin(
        "$trace_head(+Frame, +Head, +Reference, -Body, -Module, -Scope)",
        "",
        |machine, arguments| with_frame(machine, arguments, unify_head),
    ),
    builtin("$trace_exit(+Frame, -Open)", "", |machine, arguments| {
        with_frame(machine, arguments, exit)
    }),
    builtin("$trace_redo(+Frame)", "", |machine, arguments| {
        with_frame(machine, arguments, |machine, frame, _| pass(machine, Port::Redo, frame))
    }),
    builtin("$trace_leave(+Frame, +Balls, -Next)", "", |machine, arguments| {
        with_frame(machine, arguments, leave)
    }),
    builtin("$trace_cut(+Leaf, +Scope, +Barrier)", "", cut),
    builtin("$trace_branch(+Side, +Body, +Scope, +Barrier)", "", branch),
];

fn with_frame(
    machine: &mut Machine,
    arguments: &[Cell],
    primitive: fn(&mut Machine, Frame, &[Cell]) -> Fallible<bool>,
) -> Fallible<bool> {
    machine
        .frame(arguments[0])
        .map_or(Ok(false), |frame| primitive(machine, frame, &arguments[1..]))
}

/// The Call port. Fails if the goal is to run without ports.
fn call(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let &[leaf, module, scope, result] = arguments else { return Ok(false) };
    let (module, goal) =
        strip_module(&machine.heap, machine.bare(leaf), machine.expect_atom(module)?);
    let functor =
        machine.heap.functor(goal).filter(|_| machine.flags.tracing && module != Atom::SYSTEM);
    let Some(functor) =
        functor.filter(|&functor| !is_control(functor) && functor != Functor::QUALIFIED)
    else {
        return Ok(false);
    };
    let found = machine.resolve(module, functor);
    let own = found.filter(|&found| {
        machine.database.key(found).0 != Atom::SYSTEM && machine.database[found].has_clauses()
    });
    let name = machine.atoms.text(functor.name());
    if own.is_none() && (name.starts_with('$') || HIDDEN.contains(&name)) {
        return Ok(false);
    }
    let parent = machine.owner(scope);
    let previous = machine.next_event(parent)?;
    let wants_bindings = machine.tracing.interest() == Some(Interest::Steps);
    let unbound = if wants_bindings { machine.unbound(goal) } else { vec![] };
    let fields = [
        Cell::count(machine.tracing.count as usize),
        Cell::small(
            parent.map_or(0, |parent| machine.number(parent, Field::Depth) & 0xffff_ffff) + 1,
        ),
        leaf,
        arguments[1],
        scope,
        Cell::small(own.map_or(OPAQUE, |own| own.0.into())),
        Cell::small(0),
        Cell::small(0),
        machine.heap.goal(Atom::NIL, &unbound),
    ];
    let term = machine.heap.compound(Atom::TRACE_FRAME, &fields);
    let Some(frame) = machine.frame(term) else { return Ok(false) };
    machine.set_running(term)?;
    machine.tracing.was_traced |= machine.tracing.settings.mode != Mode::Off;
    match machine.port(Port::Call, Cell::NIL, previous, frame)? {
        Action::Fail => machine.put(frame, Field::Tried, DOOMED),
        Action::Abort => abort(machine),
        _ => {}
    }
    Ok(machine.unify(result, term))
}

fn abort(machine: &mut Machine) {
    let reason = machine.atom("abort");
    let ball = machine.structure("unwind", &[reason]);
    machine.stop(Stop::Uncaught(ball));
}

/// Makes the newest choice point the goal's own, and gives what `trace_inside/2` is to run.
fn enter(machine: &mut Machine, frame: Frame, arguments: &[Cell]) -> Fallible<bool> {
    machine.flag_choice(CATCH);
    machine.put(frame, Field::Choice, machine.choice() as i64);
    let module = machine.expect_atom(machine.get(frame, Field::Module))?;
    let (module, goal) = strip_module(&machine.heap, machine.written_goal(frame), module);
    let way = match machine.walked(frame) {
        _ if machine.number(frame, Field::Tried) == DOOMED => return Ok(false),
        Some(predicate) => {
            let head = qualified(machine, goal, module, machine.database[predicate].meta_arguments);
            machine.heap.list([head])
        }
        None => {
            let goal = machine.heap.compound(Atom::COLON, &[module.into(), goal]);
            let is_query = machine.number(frame, Field::Predicate) == QUERY;
            if is_query { machine.heap.compound(Atom::CALL, &[goal]) } else { goal }
        }
    };
    Ok(machine.unify(arguments[0], way))
}

/// The goal with its caller's module on each meta-argument.
fn qualified(machine: &mut Machine, goal: Cell, module: Atom, meta_arguments: u32) -> Cell {
    let heap = &mut machine.heap;
    let Some(functor) = heap.functor(goal).filter(|_| meta_arguments != 0) else { return goal };
    let mut arguments = heap.arguments(goal).to_vec();
    for (index, argument) in arguments.iter_mut().enumerate().take(32) {
        if meta_arguments >> index & 1 == 1 && heap.functor(*argument) != Some(Functor::QUALIFIED) {
            *argument = heap.compound(Atom::COLON, &[module.into(), *argument]);
        }
    }
    heap.goal(functor.name(), &arguments)
}

fn marker(machine: &mut Machine, kind: Cell, frame: Frame) -> Cell {
    machine.heap.compound(Atom::TRACE_OPEN, &[kind, frame.cell(), Cell::NIL])
}

/// Gives each clause that the head may match, with no choice point after the last.
fn clauses(machine: &mut Machine, frame: Frame, arguments: &[Cell]) -> Fallible<bool> {
    let functor = machine.heap.functor(arguments[0]);
    let walked =
        machine.walked(frame).filter(|&found| Some(machine.database.key(found).1) == functor);
    let Some(predicate) = walked else { return Ok(false) };
    let terms = [arguments[0], marker(machine, CLAUSES, frame), arguments[1]];
    machine.inspect_clauses(predicate, Purpose::Refer, terms)
}

/// Reports an Exit or a Redo. Fails if the goal is to be given up or tried again.
fn pass(machine: &mut Machine, port: Port, frame: Frame) -> Fallible<bool> {
    let previous = machine.next_event(Some(frame))?;
    let action = machine.port(port, Cell::NIL, previous, frame)?;
    match action {
        Action::Fail | Action::Retry => {
            machine.cut(machine.number(frame, Field::Choice) as usize);
            machine.put(frame, Field::Tried, DOOMED);
            if action == Action::Retry {
                machine.put(frame, Field::Choice, RETRY);
            }
            return Ok(false);
        }
        Action::Abort => abort(machine),
        _ => {}
    }
    Ok(true)
}

/// The Exit port. Gives `[]` if the goal has no alternative, and else a mark for its Redo.
fn exit(machine: &mut Machine, frame: Frame, arguments: &[Cell]) -> Fallible<bool> {
    let is_closed = machine.choice() as i64 == machine.number(frame, Field::Choice);
    let open = if is_closed { Cell::NIL } else { marker(machine, ANSWERS, frame) };
    machine.set_running(machine.parent(frame).map_or(Cell::NIL, Frame::cell))?;
    Ok(pass(machine, Port::Exit, frame)? && machine.unify(arguments[0], open))
}

/// The Exception port if there is a ball, and else the Fail port. Gives what is to follow.
fn leave(machine: &mut Machine, frame: Frame, arguments: &[Cell]) -> Fallible<bool> {
    let ball = machine.heap.arguments(arguments[0]).first().copied();
    let action = if machine.number(frame, Field::Choice) == RETRY {
        Action::Retry
    } else {
        match ball {
            Some(_) => note_caller(machine, frame),
            None => report_misses(machine, frame, machine.plain_goal(frame), None)?,
        }
        let (previous, port) =
            (machine.next_event(Some(frame))?, ball.map_or(Port::Fail, |_| Port::Exception));
        machine.port(port, ball.unwrap_or(Cell::NIL), previous, frame)?
    };
    let next = match (action, ball) {
        (Action::Retry, _) => {
            let parts =
                [Field::Leaf, Field::Module, Field::Scope].map(|field| machine.get(frame, field));
            machine.structure("retry", &parts)
        }
        (Action::Abort, _) => {
            abort(machine);
            return Ok(true);
        }
        (Action::Fail, _) | (_, None) => return Ok(false),
        (_, Some(ball)) => machine.structure("throw", &[ball]),
    };
    Ok(machine.unify(arguments[1], next))
}

/// Adds the goal to the exception's backtrace, as a frame of compiled code would be.
fn note_caller(machine: &mut Machine, frame: Frame) {
    let Place { leaf, scope } = machine.place(frame);
    let caller = || {
        let (predicate, _, clause) =
            machine.referenced_clause(machine.heap.unpack::<4>(scope, Atom::TRACE_SCOPE)?[1])?;
        let goal = machine.heap.unpack::<3>(leaf, Atom::TRACE_GOAL)?[1].as_small()? as usize;
        Some(Caller { predicate, clause: clause.born, goal, unbound: None })
    };
    if let Some(caller) = caller() {
        machine.add_caller(caller);
    }
}

fn cut(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (place, barrier) =
        (Place { leaf: arguments[0], scope: arguments[1] }, machine.expect_count(arguments[2])?);
    let frame = machine.owner(place.scope);
    machine.step(frame, place, |machine| Kind::Cut {
        pruned: machine.alternatives(barrier, MAX_PRUNED),
    })?;
    if let Some(frame) =
        frame.filter(|&frame| machine.number(frame, Field::Choice) == barrier as i64)
    {
        machine.put(frame, Field::Tried, DOOMED);
    }
    Ok(true)
}

fn branch(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let sides = [Branch::Either, Branch::Or, Branch::Then, Branch::Else];
    let branch = sides[machine.expect_count(arguments[0])? % sides.len()];
    let place = Place { leaf: arguments[1], scope: arguments[2] };
    let barrier = arguments[3].as_small().map_or(usize::MAX, |barrier| barrier as usize);
    let kind = |machine: &Machine| Kind::Branch {
        branch,
        pruned: machine.alternatives(barrier, MAX_PRUNED),
    };
    machine.step(machine.owner(place.scope), place, kind).map(|()| true)
}
