//! The ports of a traced goal, and the cuts and branches between them.

use super::TracedQuery;
use super::alternatives::Reach;
use super::frames::{ANSWERS, CLAUSES, Field, Frame, ScopedGoal};
use super::heads::{number_goals, report_misses};
use super::registers::Register;
use crate::compile::{PredicateId, is_control};
use crate::database::{prepare_body, strip_module};
use crate::events::{Action, Branch, Interest, Kind, Mode, Port};
use crate::machine::{CATCH, Caller, Purpose, Stop, stored_body};
use crate::term::{Atom, Cell, Fallible, Functor};

/// What a frame has in place of a predicate: the goal is called whole, or is to fail at once.
const OPAQUE: i64 = -1;
const DOOMED: i64 = -2;
/// A built-in has this in place of the clause last tried, if it is to succeed without running.
const OMITTED: i64 = -4;
/// The query as a whole is a goal at depth 0, whose ports show once a user breaks in.
const QUERY: i64 = -3;
/// What it has in place of a choice point once it is to start again.
const RETRY: i64 = -1;
/// The debugger's own predicates, which have no ports.
pub const DEBUGGER_GOALS: [&str; 11] = [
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

impl TracedQuery<'_> {
    /// The predicate that a goal calls, if it has clauses of the program.
    pub(super) fn own(&mut self, module: Atom, functor: Functor) -> Option<PredicateId> {
        let found = self.machine.resolve(module, functor)?;
        let database = &self.machine.database;
        (database.key(found).0 != Atom::SYSTEM && database[found].has_clauses()).then_some(found)
    }
}

/// Makes the scope of a query, or of a goal that the library calls.
pub fn scope(query: &mut TracedQuery, arguments: &[Cell]) -> Fallible<bool> {
    let wants_steps = query.machine.tracing.wants_steps();
    let unbound = if wants_steps { query.unbound(arguments[0]) } else { vec![] };
    let heap = &mut query.machine.heap;
    let is_body = wants_steps && heap.functor(arguments[0]).is_some_and(is_control);
    let body = if is_body { number_goals(heap, arguments[0]) } else { arguments[0] };
    let variables = heap.goal(Atom::NIL, &unbound);
    let parts = [query.register(Register::Running)?, Cell::NIL, variables, body];
    let scope = query.machine.heap.compound(Atom::TRACE_SCOPE, &parts);
    Ok(query.machine.unify(arguments[1], scope))
}

/// Takes a leaf `Module:Body` apart, and makes the scope in which its body goes on from the leaf.
pub fn qualified_body(query: &mut TracedQuery, arguments: &[Cell]) -> Fallible<bool> {
    let &[leaf, outer, ..] = arguments else { return Ok(false) };
    let (module, body) = strip_module(&query.machine.heap, query.bare(leaf), Atom::SYSTEM);
    let owner = query.owner(outer).map_or(Cell::NIL, Frame::cell);
    let heap = &mut query.machine.heap;
    if module == Atom::SYSTEM || !heap.functor(body).is_some_and(is_control) {
        return Ok(false);
    }
    let body = prepare_body(heap, body)?;
    let within = heap.compound(Atom::MINUS, &[leaf, outer]);
    let body = number_goals(heap, body);
    let scope = heap.compound(Atom::TRACE_SCOPE, &[owner, within, Cell::NIL, body]);
    Ok(query.give(&arguments[2..], [body, module.into(), scope]))
}

/// Makes the frame of the query as a whole.
pub fn whole_query(query: &mut TracedQuery, arguments: &[Cell]) -> Fallible<bool> {
    let [zero, user] = [Cell::small(0), Atom::USER.into()];
    let fields = [
        zero,
        zero,
        arguments[0],
        user,
        Cell::NIL,
        Cell::small(QUERY),
        zero,
        zero,
        Cell::NIL,
        zero,
    ];
    let frame = query.machine.heap.compound(Atom::TRACE_FRAME, &fields);
    query.set_register(Register::Running, frame)?;
    Ok(query.machine.unify(arguments[1], frame))
}

/// The Call port. Fails if the goal is to run without ports.
pub fn call(query: &mut TracedQuery, arguments: &[Cell]) -> Fallible<bool> {
    let &[leaf, module, scope, result] = arguments else { return Ok(false) };
    let (module, goal) =
        strip_module(&query.machine.heap, query.bare(leaf), query.machine.expect_atom(module)?);
    let functor = query
        .machine
        .heap
        .functor(goal)
        .filter(|_| query.machine.flags.tracing && module != Atom::SYSTEM);
    let Some(functor) =
        functor.filter(|&functor| !is_control(functor) && functor != Functor::QUALIFIED)
    else {
        return Ok(false);
    };
    let own = query.own(module, functor);
    let name = query.machine.atoms.text(functor.name());
    if own.is_none() && (name.starts_with('$') || name == "!" || DEBUGGER_GOALS.contains(&name)) {
        return Ok(false);
    }
    let parent = query.owner(scope);
    let previous = query.next_event(parent)?;
    let wants_bindings = query.machine.tracing.wants_steps();
    let unbound = if wants_bindings { query.unbound(goal) } else { vec![] };
    let call_depth = query.depth_inside(parent);
    let fields = [
        Cell::count(query.machine.tracing.count as usize),
        Cell::small(
            parent.map_or(0, |parent| query.number(parent, Field::Depth) & 0xffff_ffff) + 1,
        ),
        leaf,
        arguments[1],
        scope,
        Cell::small(own.map_or(OPAQUE, |own| own.0.into())),
        Cell::small(0),
        Cell::small(0),
        query.machine.heap.goal(Atom::NIL, &unbound),
        Cell::small(call_depth),
    ];
    let term = query.machine.heap.compound(Atom::TRACE_FRAME, &fields);
    let Some(frame) = query.frame(term) else { return Ok(false) };
    query.set_register(Register::Running, term)?;
    query.machine.tracing.was_traced |= query.machine.tracing.settings.mode != Mode::Off;
    match query.port(Port::Call, Cell::NIL, previous, frame)? {
        Action::Fail => query.put(frame, Field::Tried, DOOMED),
        Action::Omit if own.is_none() => query.put(frame, Field::Tried, OMITTED),
        Action::Abort => abort(query),
        action => query.note_wish(frame, action),
    }
    if query.machine.tracing.limits_depth && !query.reach_depth(call_depth)? {
        query.put(frame, Field::Tried, DOOMED);
    }
    Ok(query.machine.unify(result, term))
}

fn abort(query: &mut TracedQuery) {
    let reason = query.machine.atom("abort");
    let ball = query.machine.structure("unwind", &[reason]);
    query.machine.stop(Stop::Uncaught(ball));
}

/// Makes the newest choice point the goal's own, and gives what `trace_inside/2` is to run.
pub fn enter(query: &mut TracedQuery, frame: Frame, arguments: &[Cell]) -> Fallible<bool> {
    query.machine.flag_choice(CATCH);
    query.put(frame, Field::Choice, query.machine.choice() as i64);
    let module = query.machine.expect_atom(query.get(frame, Field::Module))?;
    let leaf = query.unnumbered_leaf(query.get(frame, Field::Leaf));
    let heap = &query.machine.heap;
    let (module, goal) = strip_module(heap, stored_body::callable(heap, leaf), module);
    let way = match query.walked(frame) {
        _ if query.number(frame, Field::Tried) == DOOMED => return Ok(false),
        _ if query.number(frame, Field::Tried) == OMITTED => {
            query.machine.heap.compound(Atom::COLON, &[Atom::SYSTEM.into(), Cell::TRUE])
        }
        Some(predicate) => {
            let head =
                qualified(query, goal, module, query.machine.database[predicate].meta_arguments);
            if query.is_tabled(frame) {
                query.tabled_way(frame, [goal, module.into(), head])
            } else {
                query.machine.heap.list([head])
            }
        }
        None => {
            let goal = query.machine.heap.compound(Atom::COLON, &[module.into(), goal]);
            let is_query = query.number(frame, Field::Predicate) == QUERY;
            if is_query { query.machine.heap.compound(Atom::CALL, &[goal]) } else { goal }
        }
    };
    Ok(query.machine.unify(arguments[0], way))
}

/// The goal with its caller's module on each meta-argument.
fn qualified(query: &mut TracedQuery, goal: Cell, module: Atom, meta_arguments: u32) -> Cell {
    let heap = &mut query.machine.heap;
    let Some(functor) = heap.functor(goal).filter(|_| meta_arguments != 0) else { return goal };
    let mut arguments = heap.arguments(goal).to_vec();
    for (index, argument) in arguments.iter_mut().enumerate().take(32) {
        if meta_arguments >> index & 1 == 1 && heap.functor(*argument) != Some(Functor::QUALIFIED) {
            *argument = heap.compound(Atom::COLON, &[module.into(), *argument]);
        }
    }
    heap.goal(functor.name(), &arguments)
}

fn marker(query: &mut TracedQuery, kind: Cell, frame: Frame) -> Cell {
    query.machine.heap.compound(Atom::TRACE_OPEN, &[kind, frame.cell(), Cell::NIL])
}

/// Gives each clause that the head may match, with no choice point after the last.
pub fn clauses(query: &mut TracedQuery, frame: Frame, arguments: &[Cell]) -> Fallible<bool> {
    let functor = query.machine.heap.functor(arguments[0]);
    let walked =
        query.walked(frame).filter(|&found| Some(query.machine.database.key(found).1) == functor);
    let Some(predicate) = walked else { return Ok(false) };
    query.put(frame, Field::Tried, 0);
    let terms = [arguments[0], marker(query, CLAUSES, frame), arguments[1]];
    query.machine.inspect_clauses(predicate, Purpose::Refer, terms)
}

/// Reports an Exit or a Redo. Fails if the goal is to be given up or tried again.
pub fn pass(query: &mut TracedQuery, port: Port, frame: Frame) -> Fallible<bool> {
    let previous = query.next_event(Some(frame))?;
    let action = query.port(port, Cell::NIL, previous, frame)?;
    match action {
        Action::Fail | Action::Retry => {
            query.machine.cut(query.number(frame, Field::Choice) as usize);
            query.put(frame, Field::Tried, DOOMED);
            if action == Action::Retry {
                query.put(frame, Field::Choice, RETRY);
            }
            return Ok(false);
        }
        Action::Abort => abort(query),
        _ => {}
    }
    Ok(true)
}

/// The Exit port. Gives `[]` if the goal has no alternative, and else a mark for its Redo.
pub fn exit(query: &mut TracedQuery, frame: Frame, arguments: &[Cell]) -> Fallible<bool> {
    // A goal that waited for a table goes on as a copy, which has no choice point of its own.
    let held = query.machine.choice_registers(query.machine.choice()).get(1);
    let is_closed = held.is_some_and(|&held| query.machine.heap.resolve(held) == frame.cell());
    let open = if is_closed { Cell::NIL } else { marker(query, ANSWERS, frame) };
    query.set_register(Register::Running, query.parent(frame).map_or(Cell::NIL, Frame::cell))?;
    Ok(pass(query, Port::Exit, frame)? && query.machine.unify(arguments[0], open))
}

/// The Exception port if there is a ball, and else the Fail port. Gives what is to follow.
pub fn leave(query: &mut TracedQuery, frame: Frame, arguments: &[Cell]) -> Fallible<bool> {
    let ball = query.machine.heap.arguments(arguments[0]).first().copied();
    let action = if query.number(frame, Field::Choice) == RETRY {
        Action::Retry
    } else {
        match ball {
            Some(_) => note_caller(query, frame),
            None => report_misses(query, frame, query.plain_goal(frame), None)?,
        }
        let previous = query.next_event(Some(frame))?;
        let port = ball.map_or(Port::Fail, |_| Port::Exception);
        query.port(port, ball.unwrap_or(Cell::NIL), previous, frame)?
    };
    let next = match (action, ball) {
        (Action::Retry, _) => {
            let parts =
                [Field::Leaf, Field::Module, Field::Scope].map(|field| query.get(frame, field));
            query.machine.structure("retry", &parts)
        }
        (Action::Abort, _) => {
            abort(query);
            return Ok(true);
        }
        (Action::Fail, _) | (_, None) => return Ok(false),
        (_, Some(ball)) => query.machine.structure("throw", &[ball]),
    };
    Ok(query.machine.unify(arguments[1], next))
}

/// Adds the goal to the exception's backtrace, as a frame of compiled code would be.
fn note_caller(query: &mut TracedQuery, frame: Frame) {
    let ScopedGoal { leaf, scope } = query.place(frame);
    let caller = || {
        let (predicate, _, clause) = query
            .machine
            .referenced_clause(query.machine.heap.unpack::<4>(scope, Atom::TRACE_SCOPE)?[1])?;
        let goal = query.machine.heap.unpack::<3>(leaf, Atom::TRACE_GOAL)?[1].as_small()? as usize;
        Some(Caller { predicate, clause: clause.born, goal, unbound: None })
    };
    if let Some(caller) = caller() {
        query.machine.add_caller(caller);
    }
}

/// Reports a cut, and gives the choice point that it is to cut back to.
pub fn cut(query: &mut TracedQuery, arguments: &[Cell]) -> Fallible<bool> {
    let place = ScopedGoal { leaf: arguments[0], scope: arguments[1] };
    let barrier = query.machine.expect_count(arguments[2])?;
    let frame = query.owner(place.scope);
    let kind =
        |query: &mut TracedQuery| Kind::Cut { pruned: query.alternatives(Reach::of_cut(barrier)) };
    if query.report_step(Interest::Steps, frame, place, kind)? == Action::Omit {
        let newest = Cell::count(query.machine.choice());
        return Ok(query.machine.unify(arguments[3], newest));
    }
    if let Some(frame) = frame.filter(|&frame| query.number(frame, Field::Choice) == barrier as i64)
    {
        query.put(frame, Field::Tried, DOOMED);
    }
    Ok(query.machine.unify(arguments[3], arguments[2]))
}

pub fn branch(query: &mut TracedQuery, arguments: &[Cell]) -> Fallible<bool> {
    let sides = [Branch::Either, Branch::Or, Branch::Then, Branch::Else];
    let branch = sides[query.machine.expect_count(arguments[0])? % sides.len()];
    let place = ScopedGoal { leaf: arguments[1], scope: arguments[2] };
    let barrier = arguments[3].as_small().map_or(usize::MAX, |barrier| barrier as usize);
    let kind = |query: &mut TracedQuery| Kind::Branch {
        branch,
        pruned: query.alternatives(Reach::of_cut(barrier)),
        otherwise: query.other_branch(arguments[4], place.scope).map(Box::new),
    };
    query.step(query.owner(place.scope), place, kind).map(|()| true)
}
