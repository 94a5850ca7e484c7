//! Unit tests: each option, the reports, and the two ways of running them.

use crate::loading::engine_with;
use fourport::Engine;
use fourport::testing::TestResult;

const PROGRAM: &str = "
:- dynamic seen/1.
two(1). two(2).
positive(X) :- X > 0.
broken(N) :- N is _ + 1.
test(own).
:- set_prolog_flag(double_quotes, codes).
";

fn engine_for(options: &str, tests: &str) -> Engine {
    let mut engine = Engine::new();
    engine.capture_output();
    engine
        .load(format!("{PROGRAM}:- begin_tests(u, {options}).\n{tests}\n:- end_tests(u)."))
        .unwrap();
    engine
}

fn results(engine: &mut Engine) -> Vec<TestResult> {
    engine.run_tests().unwrap().map(Result::unwrap).collect()
}

/// The first letter of each outcome, with `x` for `fixme`.
fn outcomes(engine: &mut Engine) -> String {
    let names = results(engine).into_iter().map(|it| it.outcome.name().replace("fixme", "x"));
    names.map(|name| name[..1].to_owned()).collect()
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn each_option_passes_and_fails_as_it_should() {
    for (tests, expected) in [
        ("test(a) :- true. test(a) :- fail. test(b, []) :- throw(x).", "pff"),
        ("test(a, fail) :- fail. test(b, [fail]) :- true. test(c, fail) :- throw(x).", "pff"),
        ("test(a, X == 1) :- two(X). test(b, [nondet, X == 2]) :- two(X).", "pf"),
        ("test(a) :- two(X), X == 2. test(b) :- two(X), !, X == 2.", "pf"),
        ("test(a, X =:= 1.0) :- X = 1. test(b, true(X =@= f(_))) :- X = f(a).", "pf"),
        ("test(a, true(positive(X))) :- X = 1. test(b, true(X < 1)) :- X = 1.", "pf"),
        ("test(a, all(X == [1, 2])) :- two(X). test(b, all(X == [2, 1])) :- two(X).", "pf"),
        ("test(a, set(X == [2, 1, 1])) :- two(X). test(b, set(X == [1])) :- two(X).", "pf"),
        ("test(a, throws(f(_))) :- throw(f(1)). test(b, throws(f(1))) :- throw(f(_)).", "pf"),
        ("test(a, error(instantiation_error)) :- broken(_). test(b, error(_)) :- true.", "pf"),
        ("test(a, [forall(two(X)), true(X < 2)]) :- true. test(b, forall(fail)) :- fail.", "pf"),
        ("test(a, condition(fail)) :- fail. test(b, condition(two(X))) :- X == 1.", "sp"),
        ("test(a, condition(absent)) :- true. test(b, setup(fail)) :- true.", "ff"),
        ("test(a, blocked(why)) :- halt. test(b, fixme(why)) :- fail.", "bx"),
        (
            "test(a, [setup(assertz(seen(1))), cleanup(retract(seen(1)))]) :- user:seen(1), fail.
          test(b, fail) :- seen(_).",
            "fp",
        ),
        ("test(a) :- assertion(two(1)). test(b) :- catch(assertion(two(3)), _, true).", "pf"),
        ("test(a) :- string(\"s\"), test(own), helper. helper.", "p"),
        ("test(a, timeout(0.01)) :- repeat, fail. test(b) :- true.", "fp"),
        ("test(a) :- assertz(seen(1)), fail. test(b, all(X == [1])) :- seen(X).", "fp"),
    ] {
        let mut engine = engine_for("[]", tests);
        assert_eq!(outcomes(&mut engine.clone()), expected, "{tests}");
        let passes = engine.query("run_tests").unwrap().succeeds().unwrap();
        assert_eq!(passes, !expected.contains('f'), "{tests}");
    }
}

#[test]
fn tests_end_alike_in_each_way_of_running() {
    let tests = "test(a, all(X == [1, 2])) :- two(X). test(b) :- two(3).";
    for flag in ["iso", "collect_always", "run_traced"] {
        let mut engine = engine_for("[]", tests);
        engine.set_flag(flag, true).unwrap();
        assert_eq!(outcomes(&mut engine), "pf", "{flag}");
    }
}

#[test]
fn a_units_options_hold_for_all_its_tests() {
    let tests = "test(a) :- seen(1). test(b) :- seen(1).";
    for (options, expected) in [
        ("[setup(assertz(seen(1))), cleanup(retract(seen(1)))]", "pp"),
        ("[setup(fail)]", "ff"),
        ("[condition(fail)]", "ss"),
        ("[blocked(why)]", "bb"),
    ] {
        let mut engine = engine_for(options, tests);
        assert_eq!(outcomes(&mut engine), expected, "{options}");
        assert!(!engine.query("seen(_)").unwrap().succeeds().unwrap());
    }
}

#[test]
fn a_unit_keeps_its_helpers_and_its_quotes_to_itself() {
    let mut engine = engine_for("[]", "two(3). test(a, all(X == [3])) :- two(X).");
    assert_eq!(outcomes(&mut engine), "p");
    assert!(engine.query("findall(X, two(X), [1, 2]), \"a\" == [97]").unwrap().succeeds().unwrap());
}

#[test]
fn no_test_can_stop_the_run_or_catch_its_limit() {
    let tests = "spin :- catch((repeat, fail), _, spin).
        test(a, cleanup(write(tidy))) :- spin. test(b) :- op(0, xfy, :), halt. test(c) :- write(c).";
    let mut engine = engine_for("[]", tests);
    engine.set_inference_limit(Some(50_000));
    let results = results(&mut engine);
    assert!(results[0].diagnostics[0].message().contains("limit of inferences"));
    assert!(results[1].diagnostics[0].message().contains("halted"));
    let ends: Vec<_> = results.iter().map(|it| (it.outcome.name(), &*it.output)).collect();
    assert_eq!(ends, [("failed", "tidy"), ("failed", ""), ("passed", "c")]);
}

#[test]
fn a_test_that_fills_memory_fails_alone() {
    let tests =
        "test(a) :- repeat, tab(5000), fail. test(b) :- length(_, 9000000). test(c) :- true.";
    let mut engine = engine_for("[]", tests);
    engine.set_memory_limit(4 << 20);
    assert_eq!(outcomes(&mut engine), "ffp");
}

#[test]
fn a_time_limit_around_the_run_ends_it() {
    let mut engine = engine_for("[]", "test(a) :- repeat, fail. test(b) :- repeat, fail.");
    let goal = "catch(call_with_time_limit(0.02, run_tests), time_limit_exceeded, true)";
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
}

#[test]
fn a_failure_says_what_differed_or_where_it_stuck() {
    for (test, phrases) in [
        (
            "test(a) :- append([1], [3], L), L == [1, 2].",
            &["expected [1, 2]\n", "got [1, 3]\n"][..],
        ),
        ("test(a) :- succ(1, N), 3 == N.", &["expected 3\n", "got 2\n"]),
        (
            "test(a, X == f(\"s\")) :- X = f(s).",
            &["a string was expected there, but it is an atom"],
        ),
        ("test(a, L == M) :- numlist(1, 900, L), numlist(1, 901, M).", &["900, 901]", "got ..."]),
        ("test(a) :- two(X), Y is -X, positive(Y).", &["has no answer", "in positive/1"]),
        ("test(a) :- broken(_).", &["instantiation error", "in broken/1", "test `a` is at line 9"]),
        ("test(a) :- tow(_).", &["unknown procedure tow/1", "did you mean two/1?"]),
        ("test(a) :- two(X), assertion(X == 2), !.", &["assertion failed: 1==2", "expected 2\n"]),
        ("test(a, throws(x)) :- throw(y).", &["wrong error", "expected x\n"]),
        ("test(a, X == a) :- X = f(X).", &["wrong answer"]),
        ("test(a) :- two(_).", &["warning: test `a` passed, but left a choice point"]),
    ] {
        let result = results(&mut engine_for("[]", test)).remove(0);
        assert_eq!((result.line, result.diagnostics.len()), (9, 1), "{test}");
        let report = result.diagnostics[0].to_string();
        assert!(phrases.iter().all(|it| report.contains(it)) && report.len() < 1000, "{report}");
    }
}

#[test]
fn explaining_a_failure_repeats_no_output() {
    assert_eq!(results(&mut engine_for("[]", "test(a) :- write(once), two(3)."))[0].output, "once");
}

#[test]
fn tests_are_chosen_by_name_and_replaced_by_loading_again() {
    let text = b":- begin_tests(u). test(a) :- write(a). test(b) :- write(b). :- end_tests(u).
                 :- begin_tests(v). test(c) :- write(c). :- end_tests(v).";
    let (mut engine, messages, _) = engine_with(&[("a.plt", text)]);
    let goal = "['a.plt'], ['a.plt'], run_tests, run_tests(v), run_tests([u:b, v:[c]])";
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
    assert_eq!(engine.take_output(), "abccbc");
    assert_eq!(*messages.lock().unwrap(), [""; 0]);
    for goal in ["run_tests(w)", "run_tests(u:c)"] {
        let error = engine.query(goal).unwrap().succeeds().unwrap_err();
        assert!(error.to_string().contains("does not exist"), "{error}");
    }
}

#[test]
fn a_malformed_unit_is_named() {
    for (text, phrase) in [
        (":- begin_tests(u). test(a, nondte) :- true. :- end_tests(u).", "a test option"),
        (":- begin_tests(u). test(a, [fail, throws(x)]) :- true. :- end_tests(u).", "one thing"),
        (":- begin_tests(u). test(a). :- end_tests(u).", "has no body"),
        (":- begin_tests(u). :- end_tests(v).", "`u` is the one that is open"),
        (":- begin_tests(u). test(a) :- true.", "never closed"),
        (":- begin_tests(u). :- end_tests(u). test(a) :- true.", "outside any unit"),
        (":- end_tests(u).", "no `:- begin_tests`"),
    ] {
        let found = Engine::new().check(text).unwrap();
        assert!(found.len() == 1 && found[0].message().contains(phrase), "{text}: {found:?}");
    }
}
