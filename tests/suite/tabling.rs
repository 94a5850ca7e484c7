//! Tables from Rust: they are never stale, never half filled, and within the memory limit.
//! `tests/language/tabling.pl` has what SWI-Prolog does alike.

use fourport::Engine;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const ROADS: &str = "
    :- table path/2, far/1, big/1.
    :- dynamic road/2, size/2, broken/0.
    path(A, B) :- write(p), road(A, B).
    path(A, C) :- path(A, B), ( broken -> throw(broken) ; true ), road(B, C).
    big(Town) :- write(b), size(Town, large).
    far(Town) :- write(f), path(a, Town), big(Town).
    road(a, b). road(b, c). road(c, a). size(c, large).";

fn engine(program: &str) -> Engine {
    let mut engine = Engine::new();
    engine.capture_output();
    engine.load(program).unwrap();
    engine
}

/// The values of the goal's one variable, and the letters of the tables that were filled for it.
fn ask(engine: &mut Engine, goal: &str) -> (String, String) {
    let mut values: Vec<String> = engine.query(goal).unwrap().rows().map(Result::unwrap).collect();
    values.sort();
    (values.concat(), engine.take_output())
}

fn error(engine: &mut Engine, goal: &str) -> String {
    engine.query(goal).unwrap().succeeds().unwrap_err().to_string()
}

fn pair(values: &str, filled: &str) -> (String, String) {
    (values.into(), filled.into())
}

#[test]
fn a_change_drops_just_the_tables_that_depend_on_it() {
    let mut engine = engine(ROADS);
    assert_eq!(ask(&mut engine, "far(T)"), pair("c", "fpbbb"));
    assert_eq!(ask(&mut engine, "far(T)"), pair("c", ""));
    engine.facts("size", [("b", "large")]).unwrap();
    assert_eq!(ask(&mut engine, "far(T)"), pair("bc", "fbbb"));
    assert!(engine.query("retract(road(b, c))").unwrap().succeeds().unwrap());
    assert_eq!(ask(&mut engine, "far(T)"), pair("b", "fp"));
    engine.load("unrelated(1).").unwrap();
    assert_eq!(ask(&mut engine, "far(T)"), pair("b", ""));
}

#[test]
fn a_table_sees_new_clauses_however_it_reached_them() {
    let mut engine = engine(
        ":- table any/2. :- multifile role/1. :- set_prolog_flag(unknown, fail).
         any(Name, X) :- Goal =.. [Name, X], once(maplist(call, [true])), call(Goal).
         role(a).",
    );
    assert_eq!(ask(&mut engine, "any(role, X) ; any(later, X)").0, "a");
    engine.load("role(b).").unwrap();
    assert_eq!(ask(&mut engine, "any(role, X) ; any(later, X)").0, "ab");
    engine.load("later(c).").unwrap();
    assert_eq!(ask(&mut engine, "any(role, X) ; any(later, X)").0, "abc");
}

#[test]
fn a_table_that_used_a_closure_does_not_outlive_its_query() {
    let mut engine =
        engine(":- table may/1, staff/1. may(U) :- staff(U). staff(ann) :- write(s), active(ann).");
    let active = Arc::new(AtomicBool::new(true));
    let seen = active.clone();
    engine.predicate("active", move |_: String| seen.load(Ordering::Relaxed)).unwrap();
    assert_eq!(ask(&mut engine, "may(_), may(U)"), pair("ann", "s"));
    active.store(false, Ordering::Relaxed);
    assert_eq!(ask(&mut engine, "may(U)"), pair("", "s"));
}

#[test]
fn an_evaluation_that_is_cut_short_leaves_no_table() {
    let mut engine = engine(ROADS);
    let goal = "assertz(broken), catch(path(a, _), broken, true), retract(broken), path(a, T)";
    assert_eq!(ask(&mut engine, goal), pair("abc", "pp"));
    for limit in 1..40 {
        assert!(engine.query("abolish_all_tables").unwrap().succeeds().unwrap());
        engine.set_inference_limit(Some(limit));
        _ = engine.query("far(_)").unwrap().succeeds();
        engine.set_inference_limit(None);
        assert_eq!(ask(&mut engine, "far(T) ; path(a, T)").0, "abcc", "{limit}");
    }
}

#[test]
fn clones_have_tables_of_their_own() {
    let mut engine = engine(ROADS);
    assert_eq!(ask(&mut engine, "path(a, T)").0, "abc");
    let mut clone = engine.clone();
    clone.facts("road", [("c", "d")]).unwrap();
    assert_eq!(ask(&mut clone, "path(a, T)").0, "abcd");
    assert_eq!(ask(&mut engine, "path(a, T)"), pair("abc", ""));
}

#[test]
fn negation_within_a_cycle_is_an_error_that_names_it() {
    let bodies = [
        "\\+ q",
        "tnot(q)",
        "findall(x, q, [])",
        "aggregate_all(count, q, 0)",
        "( q -> fail ; true )",
        "forall(q, fail)",
        "neg(q)",
        "G = (true, \\+ q), G",
        "setof(x, q, _)",
    ];
    for body in bodies {
        let mut engine = engine(&format!(
            ":- table p/0, q/0. p :- {body}. q :- p. neg(G) :- G, !, fail. neg(_)."
        ));
        for _ in 0..2 {
            assert!(error(&mut engine, "p").contains("p/0 -> q/0 -> p/0"), "{body}");
        }
    }
}

#[test]
fn a_cut_after_a_waiting_call_is_local_to_each_answer() {
    let mut engine = engine(
        ":- table p/1. p(a). p(Y) :- p(X), step(X, Y), !.
         step(a, b). step(a, x). step(b, c). step(b, y).",
    );
    assert_eq!(ask(&mut engine, "p(X)").0, "abc");
}

#[test]
fn an_endless_table_meets_the_memory_limit_and_is_named() {
    let mut engine = engine(
        ":- table wide/1, deep/1, long/1, many/1.
         wide(0). wide(N) :- wide(M), N is M + 1.
         deep(N) :- M is N + 1, deep(M).
         long([]). long([a|L]) :- long(L).
         many(_).",
    );
    engine.set_memory_limit(2 << 20);
    for (goal, name) in [
        ("wide(_)", "wide/1"),
        ("deep(0)", "deep/1"),
        ("long(_)", "long/1"),
        ("between(1, inf, N), many(N), fail", "many/1"),
    ] {
        let words = error(&mut engine, goal);
        assert!(words.contains("memory") && words.contains(name), "{words}");
        assert!(
            engine.query("numlist(1, 30000, _), many(a)").unwrap().succeeds().unwrap(),
            "{goal}"
        );
    }
}

#[test]
fn sweeps_keep_the_atoms_and_the_code_of_tables() {
    let mut engine = engine(
        ":- table name/1. :- dynamic rule/1.
         name(A) :- atom_concat(only, here, A).
         name(A) :- between(1, 14, _), rule(A).
         name(_) :- retractall(rule(_)), garbage_collect, fail.
         rule(A) :- name(B), atom_length(B, 8), atom_concat(B, too, A).",
    );
    assert_eq!(ask(&mut engine, "name(_), garbage_collect, !, name(A)").0, "onlyhereonlyheretoo");
}
