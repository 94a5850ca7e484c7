//! Any text can be loaded, and each of its lines asked as a query. The engine works afterwards.

#![no_main]

use std::hint::black_box;

/// The directives compile, once, the parts of the library that most inputs need.
const PROGRAM: &str = "
    case_runs :- case(Goal, _, _), catch(Goal, _, true), fail.
    :- listing, catch(case_runs, _, true), findall(X, member(X, [a]), _), must_be(list, []).
";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut engine = fourport_fuzz::engine(PROGRAM);
    if text.len() % 4 == 0 {
        engine.set_flag("collect_always", true).unwrap();
        engine.set_inference_limit(Some(300));
    }
    black_box(engine.load(text).map_err(|error| error.to_string())).ok();
    for goal in text.lines().rev().take(2).chain(["case_runs", "listing"]) {
        if let Ok(query) = engine.query(goal) {
            for answer in query.shown(1000).take(3) {
                black_box(answer.map_or_else(|error| error.to_string(), |shown| shown.to_string()));
            }
        }
    }
    engine.take_output();
    match engine.query("1 == 1").and_then(|query| query.succeeds()) {
        Ok(succeeds) => assert!(succeeds),
        Err(error) => assert!(error.is_limit() || error.term().is_some(), "{error}"),
    }
});
