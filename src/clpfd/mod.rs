//! Constraints over integers: `library(clpfd)`.
//!
//! Each constrained variable has a domain, the values that it may still take. Each constraint is one
//! or more propagators, which remove values from domains. A change to a domain queues the
//! propagators that wait for it, and the queue runs until nothing changes. Labelling then tries a
//! value for a variable, and propagates again. Two constraints are so common that they have cheaper
//! forms: `X #\= Y + C` is a link in each variable (`difference`), and `X + C #=< Y` is queued only
//! when a bound has moved far enough to matter (`precedence`).
//!
//! The solver's state is terms on the heap (`layout`), changed by assignments that backtracking
//! undoes. So backtracking, garbage collection and copying need to know nothing of it. A program can
//! reach those terms, so their shape is checked before they are used, and a misshapen one makes the
//! goal fail. Only a long search leaves the heap, for `packed`.
//!
//! The rest of the engine meets this folder in these places:
//!
//! | Place | What happens there |
//! |---|---|
//! | `parts.rs`, `library/files.rs` | The predicates are listed. They join the library when a program imports it (`import.pl`) |
//! | `load/libraries.pl`, `load/loading.pl`, `builtins/control.rs` | The loader calls `import.pl`, which adds them by `'$extend_library'/0` |
//! | `library_calls.rs` | A long propagation pauses at a safe point, and goes on in `'$fd_resume'/1` |
//! | `library/core/control.pl`, `coroutining.pl` | Unifying a variable that has the attribute `'$domain'` calls `fd_unify_hook/2`, and an answer lists its constraints by `'$fd_pending'/2` |
//! | `compile/relations.rs` | A relation in a clause becomes plain arithmetic when its variables are integers |
//! | `machine/solver_state.rs` | The machine keeps the tables of a packed search |
//! | `debug/traced/narrowing.rs` | The solver tells the tracer what it has narrowed |
//! | `debug/why/trials.rs` | Common constraints are listed among the goals that are safe to run again |
//! | `messages/constraints.rs` | Its errors are put into words |
//! | `messages/unknown.rs`, the reader's `advice.rs` | A program that lacks the import is told to add it |
//!
//! A good order to read in: `layout`, `variable`, `propagator`, `narrowing`, `solver`, `linear`,
//! `form`, `posting`, `labeling`, `packed`.

mod cumulative;
mod difference;
mod distinct;
mod form;
mod functions;
mod gaps;
mod graph;
mod integer;
mod labeling;
mod layout;
mod linear;
mod membership;
mod narrowing;
mod packed;
mod pending;
mod posting;
mod precedence;
mod propagator;
mod reading;
mod selection;
mod set;
mod small_sums;
mod solver;
mod unifying;
mod variable;

use crate::debug::traced::lend_origin;
use crate::machine::{Builtin, Machine, builtin};
use crate::term::{Atom, Cell, Fallible, Fault};
use form::Form;
use integer::{Extended, Integer};
use layout::{Event, Kind, Variable};
use posting::{either_relation, relate};
use set::{Set, is_integer};
use solver::{Cells, Failure, Solver, solve};

macro_rules! relation {
    ($signature:literal, $description:literal, $name:ident) => {
        builtin($signature, $description, |machine, arguments| {
            solve(machine, |solver| relate(solver, Atom::$name, [arguments[0], arguments[1]], None))
        })
    };
}

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    builtin("#=(?Left, ?Right)", "The integer expressions are equal. Like all of this topic, it needs `:- use_module(library(clpfd)).`", |machine, arguments| {
        let sides = [arguments[0], arguments[1]];
        solve(machine, |solver| solver.unify_quietly(sides).unwrap_or_else(|| relate(solver, Atom::FD_EQUAL, sides, None)))
    }),
    relation!("#\\=(?Left, ?Right)", "The integer expressions differ.", FD_UNEQUAL),
    relation!("#<(?Left, ?Right)", "Left is less than Right.", FD_LESS),
    relation!("#>(?Left, ?Right)", "Left is greater than Right.", FD_GREATER),
    relation!("#=<(?Left, ?Right)", "Left is at most Right.", FD_AT_MOST),
    relation!("#>=(?Left, ?Right)", "Left is at least Right.", FD_AT_LEAST),
    builtin("in(?Variable, +Domain)", "Variable is in Domain: an integer, Low..High, where `inf` and `sup` are no bound, or `Domain \\/ Domain`.", |machine, arguments| {
        confine(machine, &arguments[..1], arguments[1])
    }),
    builtin("ins(+Variables, +Domain)", "Each of the Variables is in Domain.", |machine, arguments| {
        confine(machine, &elements(machine, arguments[0])?, arguments[1])
    }),
    builtin("fd_var(@Term)", "Term is a variable with constraints over integers.", |machine, arguments| {
        Ok(Solver::new(machine).known(arguments[0]).is_some())
    }),
    builtin("fd_dom(?Variable, -Domain)", "The values that Variable may still take.", |machine, arguments| {
        describe(machine, arguments, |set, heap| set.to_term(heap))
    }),
    builtin("fd_inf(?Variable, -Least)", "The least value that Variable may take, or `inf`.", |machine, arguments| {
        describe(machine, arguments, |set, heap| set.bounds().map_or(Cell::NIL, |it| it.0.write(heap)))
    }),
    builtin("fd_sup(?Variable, -Greatest)", "The greatest value that Variable may take, or `sup`.", |machine, arguments| {
        describe(machine, arguments, |set, heap| set.bounds().map_or(Cell::NIL, |it| it.1.write(heap)))
    }),
    builtin("fd_size(?Variable, -Size)", "How many values Variable may take, or `sup`.", |machine, arguments| {
        describe(machine, arguments, |set, heap| set.size().write(heap))
    }),
    builtin("fd_degree(?Variable, -Count)", "How many constraints wait on Variable.", |machine, arguments| {
        let solver = Solver::new(machine);
        let count = solver.known(arguments[0]).map_or(0, |variable| solver.degree(variable));
        Ok(machine.unify(arguments[1], Cell::count(count)))
    }),
    builtin("$fd_reify(+Relation, ?Left, ?Right, ?Truth)", "", |machine, arguments| {
        let relation = machine.expect_atom(arguments[0])?;
        solve(machine, |solver| {
            let truth = (arguments[3] != Cell::small(1)).then(|| solver.variable_within(arguments[3], 0, 1));
            relate(solver, relation, [arguments[1], arguments[2]], truth.transpose()?)
        })
    }),
    builtin("$fd_either(+First, +Second, -IsPosted)", "", |machine, arguments| solve(machine, |solver| {
        let is_posted = solver.post_either([arguments[0], arguments[1]])? || either_relation(solver, [arguments[0], arguments[1]])?;
        let is_posted = if is_posted { Atom::TRUE } else { Atom::FALSE };
        solver.machine.unify(arguments[2], is_posted.into()).then_some(()).ok_or(Failure)
    })),
    builtin("$fd_is_short_sum(+Left, +Right)", "", |machine, arguments| {
        Ok(Form::default().read_small(&machine.heap, Atom::FD_EQUAL, [arguments[0], arguments[1]]).is_some())
    }),
    builtin("$fd_reify_in(?Variable, +Domain, ?Truth)", "", |machine, arguments| {
        let list = Set::of_term(&machine.heap, arguments[1])?.to_list(&mut machine.heap);
        solve(machine, |solver| {
            let variables = [solver.variable(arguments[0])?, solver.variable_within(arguments[2], 0, 1)?];
            solver.post(Kind::IsMember, Event::Any, [Cell::NIL, list], &variables.map(Variable::record))
        })
    }),
    builtin("$fd_normal(+Domain, -Normal)", "", |machine, arguments| {
        let normal = Set::of_term(&machine.heap, arguments[0])?.to_term(&mut machine.heap);
        Ok(machine.unify(arguments[1], normal))
    }),
    builtin("$fd_post(+Kind, +Goal, +Data, +Variables)", "", post),
    builtin("$fd_are_bounded(+Variables)", "", labeling::are_bounded),
    builtin("$fd_select(+Variables, +Search, -Choice)", "", labeling::select),
    builtin("$fd_take(+Choice, +Search, -Next)", "", labeling::branch::<true>),
    builtin("$fd_leave(+Choice, +Search, -Next)", "", labeling::branch::<false>),
    builtin("$fd_pack(+Labelled, +Cost, +Search, +Steps, -Made)", "", packed::pack),
    builtin("$fd_find(+Packed, -Found)", "", packed::find),
    builtin("$fd_adopt(+Packed)", "", packed::adopt),
    builtin("$fd_replace(+Packed)", "", packed::replace),
    builtin("$fd_forget(+Number)", "", |machine, arguments| {
        machine.solver_state.remove(arguments[0].address());
        Ok(true)
    }),
    builtin("$fd_is_traced", "", |machine, _| Ok(machine.flags.tracing)),
    builtin("$fd_unified(+Record, ?Other, -Goals)", "", |machine, arguments| solve(machine, |solver| {
        let goals = solver.unified(arguments[0], arguments[1])?;
        let goals = solver.machine.heap.list(goals);
        solver.machine.unify(arguments[2], goals).then_some(()).ok_or(Failure)
    })),
    builtin("$fd_lend_origin(+Origin)", "", |machine, arguments| lend_origin(machine, arguments[0]).map(|()| true)),
    builtin("$fd_resume(+Propagators)", "", |machine, arguments| {
        let terms = machine.heap.elements(arguments[0])?;
        solve(machine, |solver| {
            terms.into_iter().try_for_each(|term| solver.of_term(term).map(|it| solver.enqueue(it))).ok_or(Failure)
        })
    }),
    builtin("$fd_pending(+Variable, -Goals)", "", |machine, arguments| {
        let mut solver = Solver::new(machine);
        let goals = solver.known(arguments[0]).map(|variable| solver.pending(variable));
        machine.unify_list(arguments[1], goals.unwrap_or_default())
    }),
];

fn confine(machine: &mut Machine, terms: &[Cell], domain: Cell) -> Fallible<bool> {
    let set = Set::of_term(&machine.heap, domain)?;
    machine.room(terms.len().saturating_mul(16 + 6 * set.intervals().len()))?;
    let range = match set.intervals() {
        [(low, high)] => low.small().zip(high.small()),
        _ => None,
    };
    solve(machine, |solver| {
        terms.iter().try_for_each(|&term| match range {
            Some((low, high)) if term.as_small().is_some_and(|it| (low..=high).contains(&it)) => {
                Ok(())
            }
            Some((low, high)) => solver.variable_within(term, low, high).map(drop),
            None => solver.variable(term).and_then(|variable| solver.restrict(variable, &set)),
        })
    })
}

#[inline(always)]
fn elements(machine: &Machine, list: Cell) -> Fallible<Cells> {
    let mut elements = Cells::new();
    machine.heap.walk_list(list, |element| elements.push(element)).expect_nil(list)?;
    Ok(elements)
}

fn describe(
    machine: &mut Machine,
    arguments: &[Cell],
    description: fn(Set<Extended>, &mut crate::term::Heap) -> Cell,
) -> Fallible<bool> {
    let term = arguments[0];
    let solver = Solver::new(machine);
    let set = match solver.known(term) {
        Some(variable) => solver.domain(variable),
        None if term.is_variable() => Set::range(Extended::LOWEST, Extended::HIGHEST),
        None if is_integer(&machine.heap, term) => {
            Set::single(&Extended::read(&machine.heap, term))
        }
        None => return Fault::Type("integer", term).raise(),
    };
    let description = description(set, &mut machine.heap);
    Ok(machine.unify(arguments[1], description))
}

/// Posts a global constraint, whose arguments `global.pl` has checked and arranged.
fn post(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (kind, event) = match machine.atoms.text(machine.expect_atom(arguments[0])?) {
        "all_different" => (Kind::AllDifferent, Event::Value),
        "all_distinct" => (Kind::AllDistinct, Event::Any),
        "cardinality" => (Kind::Cardinality, Event::Any),
        "circuit" => (Kind::Circuit, Event::Value),
        "cumulative" => (Kind::Cumulative, Event::Bounds),
        "element" => (Kind::Element, Event::Any),
        "order" => (Kind::Order, Event::Bounds),
        "tuples" => (Kind::Tuples, Event::Any),
        _ => return Fault::Domain("constraint", arguments[0]).raise(),
    };
    let mut records = elements(machine, arguments[3])?;
    machine.room(16 * records.len())?;
    solve(machine, |solver| {
        for term in &mut records {
            *term = solver.variable(*term)?.record();
        }
        if kind == Kind::AllDifferent && has_repeats(&records) {
            return Err(Failure);
        }
        solver.post(kind, event, [arguments[1], arguments[2]], &records)
    })
}

fn has_repeats(records: &[Cell]) -> bool {
    let mut sorted = Cells::from_slice(records);
    sorted.sort_unstable_by_key(|record| record.address());
    sorted.windows(2).any(|pair| pair[0] == pair[1])
}
