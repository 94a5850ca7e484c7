//! `shift/1` in long loops, and continuations that outlive their code or have been tampered with.

use super::{check, expect};
use fourport::Engine;

const PROGRAM: &str = "
drain(Goal) :- reset(Goal, _, Rest), !, ( Rest == 0 -> true ; drain(Rest) ).
count(Step, N) :- ( N =:= 0 -> true ; call(Step, N), !, M is N - 1, count(Step, M) ).
guarded(N) :- catch(shift(N), _, true).
nested(N) :- reset(shift(N), other, _).
choosing(N) :- member(_, [a, b]), shift(N).
descend(N) :- ( N =:= 0 -> true ; shift(N), M is N - 1, descend(M), shift(N) ).
:- table tabled/0.
tabled :- shift(a).
";

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine.load(PROGRAM).unwrap();
    engine
}

#[test]
fn a_generator_runs_in_constant_space() {
    let mut engine = engine();
    engine.set_memory_limit(1 << 20);
    check(["shift", "guarded", "nested", "choosing"], |step| {
        expect(&mut engine, &format!("drain(count({step}, 8000))"), "yes")
    });
    assert_eq!(expect(&mut engine, "drain(catch(count(shift, 8000), _, true))", "yes"), None);
}

#[test]
fn a_shift_copies_only_the_new_frames() {
    let mut engine = engine();
    engine.set_inference_limit(Some(200_000));
    assert_eq!(expect(&mut engine, "drain(descend(3000))", "yes"), None);
}

#[test]
fn a_continuation_outlives_its_clause() {
    let mut engine = engine();
    engine.load("gone(X) :- shift(a), X = old.").unwrap();
    assert_eq!(expect(&mut engine, "reset(gone(X), _, C), nb_setval(kept, X-C)", "yes"), None);
    let goal = "abolish(gone/1), garbage_collect_atoms, nb_getval(kept, X-C), C, X == old";
    assert_eq!(expect(&mut engine, goal, "yes"), None);
}

#[test]
fn what_cannot_be_left_or_resumed_is_an_error() {
    let mut engine = engine();
    let cases = [
        ("reset(tabled, _, _)", "existence_error(reset, a)"),
        ("reset(call_with_inference_limit(shift(a), 99, _), _, _)", "existence_error(reset, a)"),
        ("call_continuation([0, '$rest'(99, -)])", "type_error(continuation"),
        (
            "reset(descend(1), _, call_continuation([H, '$rest'(S, _)|_])), \
          call_continuation([H, '$rest'(S, f(_, _, _, _, _))])",
            "type_error(continuation",
        ),
        ("call_continuation([1000000000000])", "resource_error(memory)"),
    ];
    check(cases, |(goal, expected)| expect(&mut engine, goal, expected));
}
