//! The sandbox and the limits.

use super::{answers, check};
use fourport::{Engine, ErrorKind, Result};
use std::time::Duration;

fn stop(engine: &mut Engine, goal: &str) -> ErrorKind {
    engine.query(goal).unwrap().succeeds().expect_err(goal).kind()
}

#[test]
fn a_new_engine_reaches_nothing() {
    let mut engine = Engine::new();
    for goal in ["open('Cargo.toml', read, _)", "see('Cargo.toml')", "tell('target/never')"] {
        assert!(answers(&mut engine, goal).starts_with("threw error(permission_error("), "{goal}");
    }
    check(&mut engine, &[("getenv('PATH', _)", ""), ("get_char(C)", "C = end_of_file")]);
    assert_eq!(stop(&mut engine, "catch(halt(7), _, true)"), ErrorKind::Halt(7));
    assert_eq!(engine.load(":- halt.").unwrap_err().kind(), ErrorKind::Halt(0));
    check(&mut engine, &[("X = 1", "X = 1")]);
}

#[test]
fn limits_cannot_be_caught_or_dodged() {
    let mut engine = Engine::new();
    engine.set_inference_limit(Some(2000));
    engine.relation("natural", || Ok(0_u64..)).unwrap();
    for goal in [
        "catch((repeat, fail), _, true)",
        r"\+ (repeat, fail)",
        "findall(X, repeat, _)",
        "natural(_), fail",
        "setup_call_cleanup(true, (repeat, fail), (repeat, fail))",
        "call_with_inference_limit((repeat, fail), 1000000, _)",
        "length(L, 500000), msort(L, _)",
        "_ is 7 ** 1000000",
        "format('~t~5000000|')",
    ] {
        assert_eq!(stop(&mut engine, goal), ErrorKind::InferenceLimit, "for {goal}");
    }
    assert_eq!(engine.load(":- repeat, fail.").unwrap_err().kind(), ErrorKind::InferenceLimit);
    engine.set_inference_limit(None);
    engine.set_time_limit(Some(Duration::from_millis(2)));
    for goal in ["catch((repeat, fail), _, true)", "natural(_), fail", "sleep(1000)"] {
        assert_eq!(stop(&mut engine, goal), ErrorKind::TimeLimit, "for {goal}");
    }
}

#[test]
fn a_stopped_query_resumes_without_losing_answers() -> Result<()> {
    let mut engine = Engine::new();
    engine.relation("below", |n: u32| Ok(0..n))?;
    engine.set_inference_limit(Some(7));
    let canceller = engine.canceller();
    let mut query =
        engine.query("below(50, N), numlist(0, N, _L), sum_list(_L, Sum)")?.rows::<(u32, u32)>();
    let mut rows = Vec::new();
    let mut pauses = 0;
    while let Some(row) = query.next() {
        match row {
            Ok(row) => rows.push(row),
            Err(error) => {
                assert!(error.is_limit() && query.next().is_none());
                query.resume();
                pauses += 1;
                if pauses % 5 == 0 {
                    canceller.cancel();
                }
            }
        }
    }
    assert_eq!(rows, (0..50).map(|n| (n, n * (n + 1) / 2)).collect::<Vec<_>>());
    assert!(pauses > 50);
    Ok(())
}

#[test]
fn a_cancellation_stops_one_query_of_one_engine() {
    let mut engine = Engine::new();
    let canceller = engine.canceller();
    canceller.cancel();
    check(&mut engine.clone(), &[("true", "true")]);
    check(&mut engine, &[("true", "the query was cancelled"), ("true", "true")]);
    canceller.cancel();
    canceller.reset();
    check(&mut engine, &[("true", "true")]);
}

#[test]
fn memory_is_limited_and_given_back() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_memory_limit(2 << 20);
    engine.capture_output();
    engine.load("grow(L) :- grow([x|L]), L = [].")?;
    engine.function("huge", || Ok(vec![0; 200_000]))?;
    for goal in
        ["grow([])", "findall(x, repeat, _)", "huge(L), length(L, _)", "repeat, tab(999), fail"]
    {
        assert!(answers(&mut engine, goal).starts_with("threw error(resource_error("), "{goal}");
        engine.take_output();
        assert!(engine.memory_used() < 1 << 20);
    }
    assert_eq!(stop(&mut engine, "set_prolog_flag(stack_limit, 9000000)"), ErrorKind::Exception);
    assert_eq!(engine.facts("natural", 0..).unwrap_err().kind(), ErrorKind::Exception);
    Ok(())
}
