//! `system:` reaches the library's private primitives. No sequence of wrong calls may panic, or
//! leave the engine unable to answer the next query.
//!
//! `PROPTEST_CASES` sets how many sequences are tried.

use fourport::Engine;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

/// What to pass; the variables carry one primitive's results to the next.
const ARGUMENTS: &str = "A B C A B C _ _ _ 0 0 1 1 2 3 -1 11 40 4294967296 1152921504606846975 \
    100000000000000000000 1.5 [] [a] [A|B] [1-2] user user system true ! atom fact/1 fact(_) \
    user:fact(_) rule(_) \"aé\" f(A,B) (!,fact(A)) 0-0 '$clause'(0,0,0) Cyclic";

/// What surrounds the calls, which stand at `@`.
const PLACES: &[&str] = &[
    "@",
    "fact(_), @, garbage_collect",
    "findall(A, (rule(_), @), _)",
    "catch((retract(fact(_)), @, throw(ball)), _, true)",
    "call_cleanup((fact(_), @), true), !",
    "set_prolog_flag(run_traced, true), rule((@))",
    "least((@), _)",
    "A in 1..9, A #> B, get_attr(A, '$domain', C), @",
    "freeze(W, (@)), tested(W)",
    "A in 1..9, system:'$fd_pack'([A], none, search(0, 0, 0), 999, [N, V, _]), B = packed(N, V, C, _), @",
    "set_prolog_flag(occurs_check, error), call_cleanup(fact(_), (@)), !, garbage_collect",
];

const PROGRAM: &str = "
:- use_module(library(clpfd)).
:- table least(_, sum).
least(Goal, N) :- fact(N), integer(N), call(Goal).
:- dynamic(fact/1).
fact(1). fact(f(2.5)). fact(3).
rule(Goal) :- fact(X), ( callable(Goal) *-> call(Goal) ; true ), fact(X).
rule(_).
tested(X) :- ( X = a -> !, fail ; true ).
tested(_).
try(Goal) :- ( catch(system:Goal, _, true) *-> true ; true ).
";

/// Each `"$name(Arguments)"` in the tables of built-ins, with its arity.
fn primitives(folder: &std::path::Path, found: &mut Vec<(String, usize)>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            primitives(&path, found);
            continue;
        }
        for row in std::fs::read_to_string(path).unwrap().split("builtin(").skip(1) {
            if let Some(row) = row.trim_start().strip_prefix("\"$") {
                let parts: Vec<&str> = row.split('"').next().unwrap().split(['(', ',']).collect();
                found.push((format!("'${}'", parts[0]), parts.len() - 1));
            }
        }
    }
}

#[test]
fn misuse_of_private_primitives_is_harmless() {
    let mut names = vec![("'$body'".to_string(), 3), ("'$wake'".to_string(), 3)];
    primitives("src".as_ref(), &mut names);
    names.sort();
    assert!(names.len() > 40);
    let arguments = prop::collection::vec(select(ARGUMENTS.split(' ').collect::<Vec<_>>()), 8);
    let call = (select(names), arguments).prop_map(|((name, arity), arguments)| match arity {
        0 => format!("try({name})"),
        _ => format!("try({name}({}))", arguments[..arity].join(", ")),
    });
    let query = (select(PLACES), prop::collection::vec(call, 1..8)).prop_map(|(place, calls)| {
        format!("Cyclic = f(Cyclic), {}, fail", place.replace('@', &calls.join(", ")))
    });
    let mut prepared = Engine::new();
    prepared.load(PROGRAM).unwrap();
    prepared.set_memory_limit(1 << 24);
    let mut runner = TestRunner::deterministic();
    let mut harmful = Vec::new();
    for _ in 0..ProptestConfig::default().cases {
        let query = query.new_tree(&mut runner).unwrap().current();
        let mut engine = prepared.clone();
        let survives = catch_unwind(AssertUnwindSafe(|| {
            engine.set_inference_limit(Some(5000));
            engine.set_time_limit(Some(Duration::from_millis(100)));
            _ = engine.query(&*query).unwrap().succeeds();
            engine.set_inference_limit(None);
            engine.set_time_limit(None);
            engine.query("findall(X, member(X, [1, 2]), [1, 2]), garbage_collect")?.succeeds()
        }));
        if !matches!(survives, Ok(Ok(true))) {
            println!("{query} gave {survives:?}");
            harmful.push(query);
        }
    }
    assert!(harmful.is_empty(), "{} harmful queries", harmful.len());
}

/// A woken goal may cut away the choice point of the clause whose test woke it.
#[test]
fn a_forged_cut_inside_an_inline_test_is_harmless() {
    for test in ["X = a", "X \\= b", "X = f(_)", "arg(X, f(a), _)", "X = a, true"] {
        let mut engine = Engine::new();
        engine.load(format!("p(X) :- ( {test} -> !, fail ; !, fail ). p(_).")).unwrap();
        let goal = "freeze(X, system:'$body'(!, user, 0)), p(X)";
        assert!(!engine.query(goal).unwrap().succeeds().unwrap(), "{test}");
    }
}
