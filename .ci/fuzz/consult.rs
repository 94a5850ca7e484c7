//! Any text can be loaded, and its queries asked. The engine works afterwards.

#![no_main]

use std::hint::black_box;

/// The directives compile, once, the parts of the library that most inputs need.
const PROGRAM: &str = r"
    :- use_module(library(clpfd)).
    case_runs :- case(Goal, _, _), catch(Goal, _, true), fail.
    :- table warm/1.
    warm(X) :- X in 1..2, label([X]), dif(X, _), X #= 1 #\/ X #= 2.
    :- dynamic(cold/0), catch(case_runs, _, true), findall(X, warm(X), _), must_be(list, []).
";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut engine = fourport_fuzz::engine(PROGRAM);
    engine.set_inference_limit(Some(1500));
    // The length chooses the way of running, so that the fuzzer can vary that too.
    match text.len() % 16 {
        0 => {
            engine.set_flag("collect_always", true).unwrap();
            engine.set_inference_limit(Some(150));
        }
        1 => engine.set_flag("run_traced", true).unwrap(),
        2 => engine.set_flag("occurs_check", "error").unwrap(),
        3..=9 => engine.set_flag("native_code", "always").unwrap(),
        10 | 11 => engine.set_flag("compile_always", true).unwrap(),
        _ => {}
    }
    black_box(engine.load(text).is_ok());
    let samples = text.lines().filter_map(|line| line.strip_prefix("%   ?- "));
    let usual = [("main :-", "main"), ("case(", "case_runs")].into_iter();
    for goal in samples.take(2).chain(usual.filter(|it| text.contains(it.0)).map(|it| it.1)) {
        if let Ok(query) = engine.query(goal) {
            for answer in query.shown(1000).take(2) {
                black_box(answer.map_or_else(|error| error.to_string(), |shown| shown.to_string()));
            }
        }
    }
    engine.take_output();
    // The collection checks the heap that is left.
    match engine.query("system:garbage_collect, 1 == 1").and_then(|query| query.succeeds()) {
        Ok(succeeds) => assert!(succeeds),
        Err(error) => assert!(error.is_limit() || error.term().is_some(), "{error}"),
    }
});
