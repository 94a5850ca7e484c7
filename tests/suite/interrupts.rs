//! Limits reach into single long built-ins, which go on to the right answer when resumed.

use fourport::{Engine, ErrorKind};

/// How often the limit stopped the goal before it succeeded.
fn stops(engine: &mut Engine, goal: &str, inferences: u64) -> usize {
    engine.set_inference_limit(Some(inferences));
    let mut query = engine.query(goal).unwrap();
    for stops in 0..100 {
        match query.next().expect("the goal holds") {
            Ok(_) => return stops,
            Err(error) => assert_eq!(error.kind(), ErrorKind::InferenceLimit),
        }
        query.resume();
    }
    panic!("{goal} makes no progress");
}

#[test]
fn a_long_sort_is_stopped_midway_and_resumed() {
    let mut engine = Engine::new();
    let fill = "findall(f(X), (between(1, 30000, I), X is I * 7919 mod 30011), L), nb_setval(l, L)";
    assert!(engine.query(fill).unwrap().succeeds().unwrap());
    // A limit that was only noticed after the sort would stop it once.
    let goal = "nb_getval(l, _L), msort(_L, [f(1), f(2)|_])";
    assert!(stops(&mut engine, goal, 500) > 1);
}

#[test]
fn a_product_too_long_for_one_step_is_exact() {
    let goal = "_A is (1 << 4500000) - 12345, _B is 777 - (1 << 4300000), \
                _A * _B =:= (777 << 4500000) - (1 << 8800000) - 12345 * 777 + (12345 << 4300000)";
    assert!(stops(&mut Engine::new(), goal, 100_000) > 1);
}

#[test]
fn a_power_that_would_take_minutes_is_stopped() {
    let mut engine = Engine::new();
    engine.set_inference_limit(Some(100_000));
    let error = engine.query("catch(_ is 9 ^ 9 ^ 9, _, true)").unwrap().succeeds().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InferenceLimit);
}
