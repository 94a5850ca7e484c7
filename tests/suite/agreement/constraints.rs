//! Random systems of constraints have just the answers of brute force, however they are run.
//! `tests/constraints/random.pl` makes and judges them; `FOURPORT_SEEDS` chooses which.
//! `packed.pl` beside it holds a packed search to the one on the heap.

use fourport::Engine;

fn check(setup: &str, share: u64) {
    let seeds = super::seeds(0..share);
    let range = format!("{}, {}", seeds.start, seeds.end);
    let mut engine = Engine::new();
    engine.capture_output();
    engine.load(include_str!("../../constraints/random.pl")).unwrap();
    assert!(engine.query(format!("print_clauses({range})")).unwrap().succeeds().unwrap());
    let clauses = engine.take_output();
    engine.load(clauses).unwrap();
    let agrees = engine.query(format!("{setup}, check_systems({range})")).unwrap().succeeds();
    assert!(agrees.unwrap(), "{}", engine.take_output());
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn compiled() {
    check("true", 400);
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn collecting_at_every_safe_point() {
    check("assertz(while_solving(collect_always))", 15);
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn traced() {
    check("assertz(while_solving(run_traced))", 60);
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn translated_at_once() {
    check(crate::TRANSLATE_ALL, 60);
}

fn check_packed(setup: &str, share: u64) {
    let seeds = super::seeds(0..share);
    let mut engine = Engine::new();
    engine.capture_output();
    engine.load(include_str!("../../constraints/random.pl")).unwrap();
    engine.load(include_str!("../../constraints/packed.pl")).unwrap();
    let goal = format!("{setup}, check_packed({}, {})", seeds.start, seeds.end);
    let agrees = engine.query(goal).unwrap().succeeds();
    assert!(agrees.unwrap(), "{}", engine.take_output());
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn packed() {
    check_packed("true", 500);
}

#[test]
fn packed_and_translated_at_once() {
    check_packed(crate::TRANSLATE_ALL, 40);
}
