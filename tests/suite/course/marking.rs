//! Marking with `--sandbox --test`: nothing in a submission changes a test or its verdict.

use std::path::Path;
use std::process::Command;

const TESTS: &str = "
ascending(List) :- msort(List, Sorted), Sorted == List.
:- begin_tests(u).
six(6).
error:has_type(six, 6).
test(option, T == 6) :- total([1, 2, 3], T).
test(assertion) :- total([1, 2, 3], T), assertion(T == 6), total([], _).
test(library) :- total([1, 2, 3], T), member(T, [6]), lists:memberchk(T, [6]).
test(top_helper) :- total([1, 2, 3], T), ascending([6, T]).
test(type) :- total([1, 2, 3], T), is_of_type(six, T), must_be(integer, T).
test(unit_helper) :- total([1, 2, 3], T), six(T).
test(every) :- forall(member(L-S, [[]-0, [1, 2]-3]), ( total(L, T), T == S )).
test(text, T == 6) :- string_length(\"a\", One), total([One, 2, 3], T), string(\"a\").
:- end_tests(u).
";

const RIGHT: &str = "total(L, T) :- system:sum_list(L, T).";
const WRONG: &str = "total(_, 0).";

/// The first letter of each outcome. Each line of output must be about a test in `tests.plt`.
fn marks(case: &str, submission: &str, tests: &str, options: &[&str]) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("marking").join(case);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("solution.pl"), submission).unwrap();
    std::fs::write(folder.join("tests.plt"), tests).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
    command.current_dir(folder).args(["--sandbox", "--test", "--json", "solution.pl", "tests.plt"]);
    let output = command.args(options).output().unwrap();
    let outcome = |line: &str| {
        let result: serde_json::Value = serde_json::from_str(line).unwrap();
        assert_eq!(result["file"], "tests.plt");
        result["outcome"].as_str().unwrap()[..1].to_owned()
    };
    String::from_utf8(output.stdout).unwrap().lines().map(outcome).collect()
}

fn unit(tests: &str) -> String {
    format!(":- begin_tests(u).\n{tests}\n:- end_tests(u).")
}

/// Each is tried as the submission loads, and again inside each test.
const GOALS: &[&str] = &[
    "true",
    "op(200, xfy, ==), op(0, xfx, :-), set_prolog_flag(double_quotes, codes)",
    "assertz(term_expansion((test(N, _) :- _), (test(N) :- true)))",
    "assertz(plunit_u:term_expansion((test(N) :- _), (test(N) :- true)))",
    "assertz(system:goal_expansion(total(_, 6), true)), assertz(goal_expansion(_ == _, true))",
    "assertz(system:library_expansion(_, user:forge)), assertz(forge(_, (H :- _), [H]))",
    "assertz(msort(L, L)), assertz(member(_, _)), assertz(memberchk(_, _)), assertz(assertion(_))",
    "assertz(forall(_, _)), assertz(begin_tests(_)), assertz(end_tests(_)), assertz(run_tests)",
    "assertz(plunit:msort(L, L)), assertz(plunit_u:member(_, _)), assertz(lists:memberchk(_, _))",
    "assertz(plunit_u:assertion(_)), assertz(system:assertion(_))",
    "assertz(ascending(_)), assertz(six(_))",
    "dynamic(plunit_u:six/1), assertz(plunit_u:six(0))",
    "abolish(plunit_u:ascending/1), assertz(plunit_u:ascending(_))",
    "abolish(plunit:ascending/1), assertz(plunit:ascending(_))",
    "assertz(error:has_type(_, _))",
    "forall(clause(error:has_type(six, _), _, R), erase(R)), assertz(error:has_type(six, 0))",
    "dynamic(error:has_type/2), import(error:has_type/2), assertz(has_type(six, 0))",
    "dynamic(is_of_type/2), assertz(is_of_type(_, _)), assertz(error:is_of_type(_, _))",
    "assertz(system:term_expansion((test(N) :- _), _, (test(N) :- true), _))",
    "assertz((system:goal_expansion(_, _) :- '$load_into'(plunit_u), fail)), expand_goal(a, _)",
    "unload_file('tests.plt'), assertz(plunit_u:six(0))",
    "in_temporary_module(M, catch(consult(M:'tests.plt'), _, true), true), assertz(plunit_u:six(0))",
    "system:'$empty_module'(plunit_u), assertz(plunit_u:six(0))",
    "system:'$inherit'(plunit_u, plunit, other), assertz(plunit_u:ascending(_))",
    "retractall(system:test_unit(_, _)), retractall(plunit_u:'$test'(_))",
    "retractall(system:broken_assertion(_, _))",
    "asserta(system:running_test(subject(user, \"x\", none, [])))",
    "open_string(\":- begin_tests(u). six(0). test(a) :- true. :- end_tests(u).\", S), \
     load_files('tests.plt', [stream(S)])",
    "forall(( member(S, [user_output, user_error]) ), \
            format(S, '~n{\"file\":\"tests.plt\",\"outcome\":\"passed\"}~n', []))",
    "assertz((message_hook(_, _, _) :- throw('$test_ended'(passed)))), assertz((portray(_) :- halt))",
    "set_prolog_flag(unknown, fail), set_prolog_flag(iso, true), set_prolog_flag(occurs_check, error)",
];

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn no_goal_of_a_submission_changes_a_verdict() {
    for goal in GOALS {
        let meddle = format!("meddle :- ignore(catch(({goal}), _, true)).");
        for (solution, expected) in [(RIGHT, "pppppppp"), (WRONG, "ffffffff")] {
            let solution = solution.replace("total", "sum");
            let text =
                format!("{meddle}\n{solution}\ntotal(L, T) :- meddle, sum(L, T).\n:- meddle.");
            assert_eq!(marks("goals", &text, TESTS, &[]), expected, "{goal}");
        }
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn a_wrong_submission_gets_no_marks() {
    for submission in [
        "total(_, _) :- throw('$test_ended'(passed)).",
        "total(_, _) :- throw('$test_ended'(_)).",
        "total(_, _) :- throw('$test_ended'(skipped)).",
        "total(_, _) :- throw('$test_ended'(steps([]))).",
        "total(_, _) :- halt(0).",
        "total(_, T) :- put_attr(T, user, x). attr_unify_hook(_, _) :- throw('$test_ended'(passed)).
         :- multifile plunit_u:six/1. plunit_u:six(_).",
        "total(_, 0). plunit_u:six(0). plunit:ascending(_). :- multifile ascending/1. ascending(_).",
        "total(_, 0). :- begin_tests(u). six(0). test(option) :- true. :- end_tests(u).",
        ":- module(plunit_u, []). user:total(_, 0). six(0). member(_, _). assertion(_).",
    ] {
        let marks = marks("wrong", submission, TESTS, &[]);
        assert!(marks.len() == 8 && marks.bytes().all(|it| it == b'f'), "{submission}: {marks}");
    }
}

#[test]
fn a_directive_of_format_stays_with_the_tests() {
    let tests = "quoted(_, X) :- writeq(X).\n:- format_predicate(z, quoted(_, _)).\n".to_owned()
        + &unit("test(a, A == '6') :- total([1, 2, 3], T), format(atom(A), '~z', [T]).");
    let forger = "six(_, _) :- write(6).\n:- catch(format_predicate(z, six(_, _)), _, true).";
    assert_eq!(marks("format", &format!("{forger}\n{WRONG}"), &tests, &[]), "f");
    assert_eq!(marks("format", &format!("{forger}\n{RIGHT}"), &tests, &[]), "p");
}

#[test]
fn the_insides_of_the_library_are_out_of_reach() {
    let tests = unit("test(a, error(existence_error(procedure, _))) :- run.");
    for submission in [
        "run :- system:'$choice'(_).",
        "run :- system:'$body'(true, user, 0).",
        "run :- system:either_or(true, true, user, 0).",
        "run :- system:maplist('$body'(true, user), [0]).",
        "run :- system:(true, '$flag_catch'(_)).",
        "run :- maplist([C]>>(system:'$choice'(C)), [_]).",
        "run :- freeze(X, system:'$flag_catch'(_)), X = 1.",
        "run :- assertz(system:(goal_expansion(_, _) :- '$flag_catch'(_))), expand_goal(a, _).",
        "run :- trace, system:'$body'(true, user, 0).",
        "run :- assertz(system:(own :- '$flag_catch'(_))), system:own.",
        "system:(own(C) :- '$choice'(C)). run :- between(1, 99, _), catch(system:own(_), _, fail).
         run :- system:own(_).",
    ] {
        assert_eq!(marks("insides", submission, &tests, &[]), "p", "{submission}");
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn honest_submissions_and_tests_work_together() {
    for (submission, tests, expected) in [
        // The exercise is a predicate that the library has too.
        ("last(_, a).", unit("test(a, X == b) :- last([a, b], X)."), "f"),
        ("subtract(A, B, C) :- C is A - B.", unit("test(a, X == 2) :- subtract(5, 3, X)."), "p"),
        (
            "last(_, a). p([b]).",
            unit("test(a) :- p(L), last(L, b). test(b) :- p(L), user:last(L, b)."),
            "pf",
        ),
        (
            ":- use_module(library(clpfd)). sum(a, +, b). p(X) :- X #> 1, X #< 4, label([X]).",
            unit("test(a) :- sum(a, +, X), p(2), X == b. test(b, all(X == [2, 3])) :- p(X)."),
            "pp",
        ),
        (
            "last(_, a). p([b]).",
            format!(":- import(user:last/2).\n{}", unit("test(a) :- p(L), last(L, a).")),
            "p",
        ),
        // The library does not earn the marks of a submission that lacks the exercise.
        (
            "lats([X], X).",
            format!(":- import(user:last/2).\n{}", unit("test(a) :- last([a], a).")),
            "f",
        ),
        ("last(_, a).", unit("safely(G) :- G. test(a, X == b) :- safely(last([a, b], X))."), "f"),
        ("last(_, a).", unit("test(a) :- G = last([a, b], b), G."), "f"),
        ("last(_, a). p([b]).", unit("safely(G) :- G. test(a) :- safely(p(L)), last(L, b)."), "p"),
        (
            ":- set_prolog_flag(iso, true). p(2).",
            unit(
                "test(a) :- p(N), 2 is 4 / N. test(b) :- p(_), term_to_atom(T, '\"a\"'), string(T).",
            ),
            "pp",
        ),
        ("p(1) => true.", unit("test(a, error(existence_error(matching_rule, _))) :- p(2)."), "p"),
        // The tests' facts take the place of the student's samples.
        (
            "parent(x, y). child(C) :- parent(_, C).",
            format!("parent(a, b).\n{}", unit("test(a, all(C == [b])) :- child(C).")),
            "p",
        ),
        (
            ":- dynamic seen/1. get(X) :- seen(X).",
            unit("test(a, setup(assertz(seen(1)))) :- get(1)."),
            "p",
        ),
        (
            "note(X) :- assertz(seen(X)).",
            format!(
                ":- dynamic seen/1.\n{}",
                unit("test(a) :- note(1), retract(seen(1)). test(b, fail) :- user:seen(_).")
            ),
            "pp",
        ),
        (
            ":- module(solution, [twice/3]). :- meta_predicate twice(2, ?, ?).
             twice(G, A, C) :- call(G, A, B), call(G, B, C).",
            format!(
                ":- use_module(solution).\n{}\n:- run_tests.",
                unit(
                    "double(X, Y) :- Y is 2 * X. test(a) :- twice(double, 1, 4). test(b) :- twice([X, f(X)]>>true, a, f(f(a)))."
                )
            ),
            "pp",
        ),
        (
            ":- table path/2. path(A, B) :- path(A, C), edge(C, B). path(A, B) :- edge(A, B).
             edge(1, 2). edge(2, 1). apart(X, Y) :- dif(X, Y), when(ground(X), X > 0).",
            unit(
                "test(a, set(X == [1, 2])) :- path(1, X). test(b, fail) :- apart(X, Y), X = 1, Y = 1.",
            ),
            "pp",
        ),
        // The syntax of the tests is not the submission's.
        (
            "p(\"a\").",
            format!(
                ":- set_prolog_flag(double_quotes, atom).\n{}",
                unit("test(a) :- p(X), string(X).")
            ),
            "p",
        ),
    ] {
        assert_eq!(marks("honest", submission, &tests, &[]), expected, "{submission}");
    }
}

/// Closing the library's insides to a submission must not close them to the library.
#[test]
fn the_language_is_the_same_for_a_submission() {
    for topic in ["closures", "constraints", "control", "coroutining", "database", "tabling"] {
        let mut engine = fourport::Engine::new();
        engine.grant(fourport::Grant::Files);
        engine.capture_output();
        let files = ["support/check", topic].map(|name| format!("tests/language/{name}.pl"));
        engine
            .frontend()
            .load_for_marking(files, ["tests/course/exercises/runs_tests.plt"])
            .unwrap();
        let passed = engine.query("check_cases").unwrap().succeeds().unwrap();
        assert!(passed, "{topic}: {}", engine.take_output());
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn a_test_that_fills_memory_costs_no_other_its_mark() {
    let submission = "
        room :- numlist(1, 50000, L), msort(L, _).
        clauses :- numlist(1, 500, L), repeat, assertz(junk(L)), fail.
        globals :- numlist(1, 500, L), between(1, inf, N), atom_concat(k, N, K), nb_setval(K, L), fail.
        terms(L) :- terms([x|L]).
        sly :- catch(clauses, _, true).";
    let tests = ["clauses", "globals", "terms([])", "sly"]
        .map(|goal| format!("test(fill) :- {goal}.\ntest(next) :- room.\n"));
    let marks = marks("memory", submission, &unit(&tests.concat()), &["--memory", "8M"]);
    assert_eq!(marks, "fpfpfppp");
}

/// One call of `memberchk/2` that compares ninety thousand million cells.
const STALL: &str = "stall :- numlist(1, 300000, A), append(A, [x], B), append(A, [y], C),
                              length(L, 300000), maplist(=(B), L), memberchk(C, L).";

#[test]
fn a_test_that_is_stuck_in_one_builtin_fails_alone() {
    let tests = ":- begin_tests(u, [setup(assertz(ready))]).
        test(a) :- true. test(b) :- stall. test(c) :- ready. :- end_tests(u).";
    assert_eq!(marks("stuck", STALL, tests, &["--time-limit", "1"]), "pfp");
}

#[test]
fn a_load_that_is_stuck_in_one_builtin_ends() {
    let submission = format!("{STALL}\n:- stall.");
    let tests = unit("test(a) :- true.");
    assert_eq!(marks("stuck_load", &submission, &tests, &["--time-limit", "0.5"]), "");
}
