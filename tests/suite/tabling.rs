//! Tables from Rust: they are never stale, never half filled, and within the memory limit.
//! `tests/language/tabling.pl` has what SWI-Prolog does alike.

use fourport::{Engine, Grant};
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

/// A chain of three tables over facts, a rule and a predicate with no definition.
const CHAIN: &str = "
    :- table top/1, middle/1, bottom/1.
    :- dynamic fact/1, empty/1, rule/1, log/1.
    top(X) :- write(t), middle(X).
    middle(X) :- bottom(X).
    bottom(X) :- fact(X) ; empty(X) ; rule(X) ; catch(absent(X), error(existence_error(_, _), _), fail).
    fact(a). fact(b).
    rule(X) :- inner:deep(X).
    :- dynamic inner:deep/1.";

#[test]
fn tables_follow_every_kind_of_change_within_a_query() {
    let cases = [
        ("assertz(fact(c))", "abc"),
        ("asserta(fact(c))", "abc"),
        ("retract(fact(a))", "b"),
        ("retractall(fact(_))", ""),
        (
            "forall(between(1, 20, _), assertz(fact(c))), top(c), \\+ \\+ top(_), retractall(fact(_))",
            "",
        ),
        ("clause(fact(b), true, _R), erase(_R)", "a"),
        ("abolish(fact/1), dynamic(fact/1)", ""),
        ("assertz(empty(c))", "abc"),
        ("assertz(absent(c))", "abc"),
        ("assertz(inner:deep(c))", "abc"),
        ("abolish(inner:deep/1), assertz(deep(c)), \\+ \\+ top(_), assertz(deep(d))", "abcd"),
        ("open_string(\"absent(c).\", _S), load_files(more, [stream(_S)])", "abc"),
        ("abolish_table_subgoals(bottom(_)), assertz(fact(c))", "abc"),
        ("assertz(fact(c)), bottom(c), retract(fact(a))", "bc"),
    ];
    for (change, expected) in cases {
        let goal = format!("\\+ \\+ ( top(_), {change} ), top(X)");
        assert_eq!(ask(&mut engine(CHAIN), &goal).0, expected, "{change}");
    }
}

#[test]
fn a_table_follows_a_predicate_that_it_only_asked_about() {
    for test in
        ["clause(late, _)", "current_predicate(late/0)", "predicate_property(late, defined)"]
    {
        let mut engine = engine(&format!(":- table seen/1. seen(yes) :- {test}."));
        assert_eq!(ask(&mut engine, "\\+ seen(_), assertz(late), seen(X)").0, "yes", "{test}");
    }
}

#[test]
fn an_unrelated_change_leaves_the_tables() {
    let goal = "\\+ \\+ top(_), assertz(log(1)), assertz(other:fact(c)), assertz(deep(c)), top(X)";
    assert_eq!(ask(&mut engine(CHAIN), goal), pair("ab", "t"));
}

#[test]
fn a_call_keeps_the_answers_that_it_began_with() {
    let goal =
        "top(X), retractall(fact(_)), assertz(fact(z)), top(z), \\+ top(a), garbage_collect_atoms";
    assert_eq!(ask(&mut engine(CHAIN), goal).0, "ab");
}

#[test]
fn side_effects_do_not_undo_the_remembering() {
    let mut engine = engine(
        ":- table even/1, odd/1, seen/1. :- dynamic calls/1, step/1.
         calls(0). step(1).
         count :- calls(Old), retractall(calls(_)), New is Old + 1, assertz(calls(New)).
         even(N) :- ( N =< 0 -> true ; step(S), M is N - S, odd(M), count, odd(M) ), count.
         odd(N) :- count, M is N - 1, even(M).
         seen(Text) :- calls(N), atom_number(Text, N).",
    );
    let calls = |engine: &mut Engine, goal: &str| ask(engine, &format!("{goal}, seen(Calls)")).0;
    // Five calls of even/1 count twice, the last one once, and five of odd/1 once.
    assert_eq!(calls(&mut engine, "seen(_), even(10)"), "16");
    assert_eq!(calls(&mut engine, "even(10), odd(9)"), "16");
    assert_eq!(calls(&mut engine, "odd(11), even(10)"), "17");
    assert_eq!(calls(&mut engine, "retract(step(1)), assertz(step(9)), even(10)"), "21");
}

#[test]
fn a_table_stays_linked_to_those_that_it_drops_while_it_is_filled() {
    let program = format!("{CHAIN} :- table both/1. both(X) :- top(X) ; assertz(empty(c)), fail.");
    let goal = "\\+ \\+ both(_), \\+ top(z), retract(fact(a)), both(X)";
    assert_eq!(ask(&mut engine(&program), goal).0, "bc");
}

#[test]
fn a_file_can_be_loaded_again_while_its_table_is_open() {
    let mut engine = engine(
        "write_file(File, Text) :- open(File, write, S), write(S, Text), close(S).
         reload(File) :-
             write_file(File, ':- table p/1. p(X) :- p(X). p(new).'), consult(File).
         answers(X) :-
             tmp_file(tables, File),
             format(atom(Text), ':- table p/1. p(old) :- reload(~q).', [File]),
             write_file(File, Text), consult(File),
             call_cleanup(( findall(Y, p(Y), Old), findall(Y, p(Y), New) ), delete_file(File)),
             ( member(X, Old) ; member(X, New) ).",
    );
    engine.grant(Grant::Files);
    assert_eq!(ask(&mut engine, "answers(X)").0, "newold");
}

#[test]
fn dropping_by_goal_takes_just_the_calls_that_unify() {
    let calls =
        ["p(a, _)", "p(b, _)", "p(a, b)", "p(_, b)", "p(f(a), 1.5)", "p(_X, _X)", "p(f(_), b)"];
    let goals =
        ["p(a, _)", "p(a, b)", "p(c, c)", "p(_, a)", "p(f(a), 1.5)", "p(f(_), _)", "p(_Y, _Y)"];
    for count in 1..=calls.len() {
        let mut engine = engine(":- table p/2. p(_, _) :- write(p).");
        for goal in goals {
            calls[..count].iter().for_each(|call| _ = ask(&mut engine, &format!("{call}, Z = z")));
            ask(&mut engine, &format!("abolish_table_subgoals({goal}), Z = z"));
            for call in &calls[..count] {
                let unifies = ask(&mut engine, &format!("{call} = {goal}, Z = p")).0;
                assert_eq!(
                    ask(&mut engine, &format!("{call}, Z = z")).1,
                    unifies,
                    "{call}, {goal}"
                );
            }
        }
    }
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

/// An engine in which `p/1` holds of 0, and of each `X` that the body gives.
fn cycle(body: &str) -> Engine {
    engine(&format!(
        ":- style_check(-singleton). :- table p/1. p(0). p(X) :- {body}.
         spin :- spin.
         answers(Text) :- setof(X, p(X), All), atomic_list_concat(All, ' ', Text)."
    ))
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn what_surrounds_a_waiting_call_holds_for_each_answer() {
    let cases = [
        ("catch(( p(Y), Y < 3, X is 6 // (2 - Y) // 3 ), error(_, _), X = 9)", "0 1 2 9"),
        ("catch(( X = f(Y), p(Y), throw(e) ), e, X = undone)", "0 undone"),
        ("catch(( once(p(Y)), !, Y < 2, ( Y = 1 -> throw(e) ; X = 1 ) ), e, X = 9)", "0 1 9"),
        ("catch(catch(( p(Y), nth0(Y, [a, b], B), throw(B) ), a, X = 1), b, X = 2)", "0 1 2"),
        ("catch(catch(( p(Y), Y < 3, throw(a(Y)) ), a(Z), throw(Z)), W, X is W + 1)", "0 1 2 3"),
        ("catch(( p(A), p(B), A < 2, B < 2, throw(A + B) ), Sum, X is Sum + 1)", "0 1 2 3"),
        ("catch(( p(Y), Y = 0, throw(e) ), e, ( p(Z), Z < 3, X is Z + 1 ))", "0 1 2 3"),
        ("catch(( catch(p(Y), e, X = inner), Y == 0, throw(e) ), e, X = outer)", "0 outer"),
        ("catch(( catch(true ; true, e, X = inner), p(_), throw(e) ), e, X = outer)", "0 outer"),
        ("dif(X, 1), catch(( p(_), X = 2, throw(e) ), e, member(X, [1, 3]))", "0 3"),
        ("G = ( p(Y) -> Y < 3, X is Y + 1 ), G", "0 1 2 3"),
        ("G = ( p(Y) *-> Y < 3, X is Y + 1 ), G", "0 1 2 3"),
        ("G = once(p(Y)), G, Y < 3, X is Y + 1", "0 1 2 3"),
        ("call_with_time_limit(600, p(Y)), Y < 3, X is Y + 1", "0 1 2 3"),
        (
            "catch(call_with_time_limit(0.01, ( p(_), spin )), time_limit_exceeded, X = stopped)",
            "0 stopped",
        ),
        ("call_with_inference_limit(( p(_), spin ), 500, X)", "0 inference_limit_exceeded"),
        // The limit is lifted when its goal exits, and when it fails.
        (
            "call_with_inference_limit(( p(Y), Y < 3 ), 500, _), X is Y + 1,
             forall(between(1, 600, _), true)",
            "0 1 2 3",
        ),
    ];
    let setups = ["true", "set_prolog_flag(run_traced, true)", crate::TRANSLATE_ALL];
    for (body, expected) in cases {
        for setup in setups {
            let mut engine = cycle(body);
            assert!(engine.query(setup).unwrap().succeeds().unwrap());
            let goal = "answers(Text), forall(between(1, 600, _), true)";
            assert_eq!(ask(&mut engine, goal).0, expected, "{setup}: {body}");
        }
    }
}

#[test]
fn a_waiting_call_keeps_its_catch_through_collections() {
    let mut engine = cycle(
        "atom_concat(only, here, A), G = ( p(_), garbage_collect_atoms, throw(e) ), catch(G, e, X = A)",
    );
    let goal = "set_prolog_flag(collect_always, true), answers(Text)";
    assert_eq!(ask(&mut engine, goal).0, "0 onlyhere");
}

#[test]
fn what_cannot_surround_a_waiting_call_is_refused_by_name() {
    let cases = [
        ("findnsols(2, Y, p(Y), X)", "findnsols/4"),
        ("limit(2, p(X))", "limit/2"),
        ("offset(1, p(X))", "offset/2"),
        ("call_nth(p(_), X)", "call_nth/2"),
        ("call_nth(p(X), 2)", "call_nth/2"),
        ("distinct(p(X))", "distinct/2"),
        ("order_by([asc(X)], p(X))", "order_by/2"),
        ("foreach(p(Y), Y = X)", "foreach/2"),
        ("group_by(_, Y, p(Y), X)", "bagof/3"),
        ("aggregate(count, Y^p(Y), X)", "aggregate/3"),
        ("aggregate_all(max(Y), p(Y), X)", "aggregate_all/3"),
        ("setof(Y, p(Y), X)", "setof/3"),
        ("findall(Y, p(Y), X)", "findall/3"),
        ("forall(p(Y), integer(Y))", "negation"),
        ("ignore(p(X))", "ignore/1"),
        ("( p(X) *-> true ; X = 1 )", "negation"),
        ("with_output_to(atom(X), p(_))", "with_output_to/2"),
        ("setup_call_cleanup(true, p(X), true)", "setup_call_cleanup/3"),
        ("call_residue_vars(p(_), X)", "call_residue_vars/2"),
        ("call_with_time_limit(600, call_with_time_limit(600, p(X)))", "call_with_time_limit/2"),
    ];
    for (body, name) in cases {
        let words = error(&mut cycle(body), "p(_)");
        let reason = words.lines().find(|line| line.contains("p/1 -> p/1"));
        assert!(reason.is_some_and(|reason| reason.contains(name)), "{body}: {words}");
    }
    // A call may wait after they have exited, even with answers still to come.
    let body = "limit(2, member(Y, [1, 2, 3])), call_cleanup(member(Z, [0, 2]), true), p(W), W = 0, X is Y + Z";
    assert_eq!(ask(&mut cycle(body), "answers(Text)").0, "0 1 2 3 4");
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
         name(_) :- retractall(rule(_)), garbage_collect_atoms, fail.
         rule(A) :- name(B), atom_length(B, 8), atom_concat(B, too, A).",
    );
    assert_eq!(
        ask(&mut engine, "name(_), garbage_collect_atoms, !, name(A)").0,
        "onlyhereonlyheretoo"
    );
}

#[test]
fn dropping_some_tables_does_not_look_at_the_others() {
    let cases = [
        ("p(I, _)", "p(I, _)"),
        ("p(I, I)", "p(I, _)"),
        ("p(I, I)", "p(_, I)"),
        ("p(f(I, X), X)", "p(f(I, _), _)"),
        ("p([a, I|_], _)", "p([_, I, b], 1.5)"),
    ];
    for (call, goal) in cases {
        let mut engine = engine(&format!(
            ":- table p/2. p(_, _).
             steps(N, Steps) :-
                 forall(between(1, N, I), {call}), statistics(inferences, Before),
                 forall(between(1, N, I), abolish_table_subgoals({goal})),
                 statistics(inferences, After), Steps is After - Before, \\+ current_table(_, _)."
        ));
        let goal = "steps(100, Few), steps(1000, Many), Many < 12 * Few";
        assert!(engine.query(goal).unwrap().succeeds().unwrap(), "{call}");
    }
}
