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
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What to pass; the variables carry one primitive's results to the next.
const ARGUMENTS: &str = "A B C A B C _ _ _ 0 0 1 1 2 3 -1 11 40 4294967296 1152921504606846975 \
    100000000000000000000 1.5 [] [a] [A|B] [1-2] user user system true ! atom fact/1 fact(_) \
    user:fact(_) rule(_) \"aé\" f(A,B) (!,fact(A)) 0-0 '$clause'(0,0,0) Cyclic";

/// What surrounds the calls, which stand at `@`.
const PLACES: &[&str] = &[
    "@",
    "fact(_), @, garbage_collect_atoms",
    "findall(A, (rule(_), @), _)",
    "catch((retract(fact(_)), @, throw(ball)), _, true)",
    "call_cleanup((fact(_), @), true), !",
    "set_prolog_flag(run_traced, true), rule((@))",
    "least((@), _)",
    "A in 1..9, A #> B, get_attr(A, '$domain', C), @",
    "freeze(W, (@)), tested(W)",
    "A in 1..9, system:'$fd_pack'([A], none, search(leftmost, up, 0, 0), 999, [N, V, _]), B = packed(N, V, C, _), @",
    "set_prolog_flag(occurs_check, error), call_cleanup(fact(_), (@)), !, garbage_collect_atoms",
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

/// The text of all source files with this extension.
fn sources(folder: &Path, extension: &str) -> String {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let text = |path: PathBuf| match path.extension() {
        None => sources(&path, extension),
        Some(found) if found == extension => std::fs::read_to_string(path).unwrap(),
        Some(_) => String::new(),
    };
    paths.map(text).collect()
}

/// Each `"$name(Arguments)"` in the tables of built-ins, with its arity.
fn primitives() -> Vec<(String, usize)> {
    let rust = sources("src".as_ref(), "rs");
    let rows = rust.split("builtin(").filter_map(|row| row.trim_start().strip_prefix("\"$"));
    let primitive = |row: &str| {
        let parts: Vec<&str> = row.split('"').next().unwrap().split(['(', ',']).collect();
        (format!("'${}'", parts[0]), parts.len() - 1)
    };
    let mut found: Vec<_> = rows.map(primitive).collect();
    found.extend([("'$body'".to_string(), 3), ("'$wake'".to_string(), 3)]);
    found.sort();
    found
}

/// The engine is asked about each private name in the library, so none escapes the search above.
#[test]
fn every_primitive_that_the_library_calls_is_found() {
    let prolog = sources("src".as_ref(), "pl");
    let found = primitives();
    let mut names: Vec<&str> = prolog.split("'$").filter_map(|it| it.split('\'').next()).collect();
    names.sort_unstable();
    names.dedup();
    let mut engine = Engine::new();
    engine.load(":- use_module(library(clpfd)).").unwrap();
    let mut primitives = 0;
    for name in names.into_iter().skip_while(|name| name.starts_with('%')) {
        let quoted = format!("'${name}'");
        let goal = "between(0, 8, _Arity), functor(_Head, Name, _Arity), system:'$callee'(system, _Head, system, _)";
        if !prolog.contains(&format!("\n{quoted}"))
            && !prolog.contains(&format!("dynamic({quoted}"))
            && engine.query(goal).unwrap().bind("Name", format!("${name}")).succeeds().unwrap()
        {
            assert!(found.iter().any(|it| it.0 == quoted), "{quoted} is never tried");
            primitives += 1;
        }
    }
    assert!(10 * primitives > 9 * found.len(), "{primitives} of {} are used", found.len());
}

#[test]
fn misuse_of_private_primitives_is_harmless() {
    let names = primitives();
    let call = |names: Vec<(String, usize)>| {
        let arguments = prop::collection::vec(select(ARGUMENTS.split(' ').collect::<Vec<_>>()), 8);
        (select(names), arguments).prop_map(|((name, arity), arguments)| match arity {
            0 => format!("try({name})"),
            _ => format!("try({name}({}))", arguments[..arity].join(", ")),
        })
    };
    // Each primitive in turn comes first, where no earlier call can keep it from running.
    let query = |turn: usize| {
        let first = call(vec![names[turn % names.len()].clone()]);
        let others = prop::collection::vec(call(names.clone()), 0..7);
        (select(PLACES), first, others).prop_map(|(place, first, others)| {
            let calls = [vec![first], others].concat().join(", ");
            format!("Cyclic = f(Cyclic), {}, fail", place.replace('@', &calls))
        })
    };
    let mut prepared = Engine::new();
    prepared.load(PROGRAM).unwrap();
    prepared.set_memory_limit(1 << 24);
    let mut runner = TestRunner::deterministic();
    let mut harmful = Vec::new();
    for turn in 0..names.len().max(ProptestConfig::default().cases as usize) {
        let query = query(turn).new_tree(&mut runner).unwrap().current();
        let mut engine = prepared.clone();
        let survives = catch_unwind(AssertUnwindSafe(|| {
            engine.set_inference_limit(Some(5000));
            engine.set_time_limit(Some(Duration::from_millis(100)));
            _ = engine.query(&*query).unwrap().succeeds();
            engine.set_inference_limit(None);
            engine.set_time_limit(None);
            engine.query("findall(X, member(X, [1, 2]), [1, 2]), garbage_collect_atoms")?.succeeds()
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
