//! Collecting the young cells alone changes nothing that a program can see, but for its memory.

use super::{check, expect};
use fourport::Engine;

const PROGRAM: &str = "
    % Makes garbage until there have been two collections.
    churn :- collections(Now), Last is Now + 2, churn(Last).
    churn(Last) :- ( collections(Last) -> true ; length(List, 2000), List = [_|_], churn(Last) ).
    collections(Count) :- statistics(collections, Count).

    % Runs the goal above so much live data that the collections in it leave the old cells alone.
    above_data(Goal) :- numlist(1, 180000, Data), garbage_collect, Goal, length(Data, _).
    old :- garbage_collect, garbage_collect.
    fresh(Term) :- length(_, 100), numlist(1, 3, Term).

    peak(0, Peak, Peak) :- !.
    peak(N, Most, Peak) :-
        length(List, 2000), List = [_|_], statistics(memory, Bytes),
        More is max(Most, Bytes), M is N - 1, peak(M, More, Peak).
";

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine.load(PROGRAM).unwrap();
    engine
}

#[test]
fn an_old_term_keeps_what_is_put_in_it() {
    let changes = [
        "fresh(L), T = f(L)",
        "member(_, [a, b]), !, fresh(L), T = f(L)",
        "fresh(L), setarg(1, T, L)",
        "( fresh(L), nb_setarg(1, T, L), fail ; true )",
        "( fresh(L), nb_linkarg(1, T, L), fail ; true )",
        "fresh(L), T = f(L), nb_setval(other, g(1))",
        "fresh(L), setarg(1, T, L), ( setarg(1, T, g(L)), churn, fail ; true )",
        "( numlist(1, 50000, Big), old, length(Big, _), fail ; fresh(L), T = f(L) )",
        "( numlist(1, 50000, Big), old, length(Big, _), fail ; nb_setval(other, g(1)), fresh(L), T = f(L) )",
        "catch(( T = f(g(_)), old, throw(ball) ), ball, true), fresh(L), T = f(L)",
    ];
    let held =
        changes.map(|change| format!("functor(T, f, 1), old, {change}, churn, T == f([1, 2, 3])"));
    let others = [
        "nb_setval(v, a), old, ( fresh(L), nb_setval(v, L), fail ; churn, nb_getval(v, [1, 2, 3]) )",
        "b_setval(v, a), old, fresh(L), b_setval(v, L), churn, b_getval(v, [1, 2, 3])",
        "put_attr(X, m, a), old, fresh(L), put_attr(X, m, L), churn, get_attr(X, m, [1, 2, 3])",
        "freeze(X, Y = X), old, fresh(X), churn, Y == [1, 2, 3]",
    ];
    check(held.iter().map(String::as_str).chain(others), |goal| {
        ["true", crate::TRANSLATE_ALL].into_iter().find_map(|setup| {
            expect(&mut engine(), &format!("{setup}, above_data(({goal}))"), "yes")
        })
    });
}

#[test]
fn a_linked_term_is_the_same_after_a_collection() {
    let mut engine = engine();
    engine
        .load(
            "linked(Pause, T) :-
                 functor(T0, f, 2), Pause, T0 = f(X, _), fresh(X), setarg(2, T0, g(X)), nb_linkval(v, T0), fail
             ;   churn, nb_getval(v, T).",
        )
        .unwrap();
    check(["true", "old"], |pause| {
        let goal = format!("above_data(linked({pause}, T)), T == f([1, 2, 3], g([1, 2, 3]))");
        expect(&mut engine, &goal, "yes")
    });
}

#[test]
fn garbage_above_large_data_is_collected_early() {
    let goal = "above_data(( old, statistics(memory, Before), peak(300, 0, Peak) )), \
                Peak < 2 * Before";
    assert_eq!(expect(&mut engine(), goal, "yes"), None);
}

#[test]
fn atoms_are_swept_on_request_or_after_much_change() {
    let freed = |count: usize, collect: &str| {
        format!(
            "forall(between(1, 5000, N), ( atom_concat(kept, N, A), assertz(word(A)) )), garbage_collect, \
             forall(between(1, {count}, N), format(atom(_), '~w~*c', [N, 1000, 0'x])), \
             statistics(memory, Before), {collect}, statistics(memory, After), Before - After > {count} * 900"
        )
    };
    let cases = [
        (freed(20, "garbage_collect_atoms"), "yes"),
        (freed(20, "garbage_collect"), "no"),
        (freed(500, "garbage_collect"), "yes"),
    ];
    check(cases, |(goal, outcome)| expect(&mut engine(), &goal, outcome));
}

#[test]
fn answers_that_outgrow_the_heap_keep_their_parts_and_their_tail() {
    let goal = r#"fresh(L), findall(f(N, X, X, "text", 0.5), between(1, 30000, N), All, Tail),
        Tail = [L], churn, append(_, [Last, [1, 2, 3]], All), Last =@= f(30000, Y, Y, "text", 0.5)"#;
    assert_eq!(expect(&mut engine(), goal, "yes"), None);
}
