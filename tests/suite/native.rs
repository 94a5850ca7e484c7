//! Native code does what bytecode does, and shows only in the time and memory that it takes.

use fourport::trace::{Action, Event, Inspector, Tracer};
use fourport::{Engine, ErrorKind, Grant};

const PROGRAM: &str = "
    count(0) :- !.
    count(N) :- M is N - 1, count(M).
    spin :- spin.
    traced(0) :- !.
    traced(N) :- ( N =:= 3 -> start ; true ), M is N - 1, traced(M).
    start :- trace.
    nest(0, Leaf, Leaf) :- !.
    nest(N, Leaf, f(Inner, N)) :- M is N - 1, nest(M, Leaf, Inner).
    alike(X, X).
    add(0, Sum, Sum) :- !.
    add(N, Sum, Total) :- More is Sum + N, M is N - 1, add(M, More, Total).
";

#[derive(Default)]
struct Lines(String);

impl Tracer for Lines {
    fn event(&mut self, event: &Event, _: &mut dyn Inspector) -> Action {
        self.0 += &format!("{event}\n");
        Action::Creep
    }
}

fn engine(native_code: &str) -> Engine {
    let mut engine = Engine::new();
    engine.grant(Grant::Files);
    engine.capture_output();
    engine.set_flag("native_code", native_code).unwrap();
    engine.load(PROGRAM).unwrap();
    engine
}

fn output(engine: &mut Engine, goal: &str) -> String {
    assert!(engine.query(goal).unwrap().succeeds().unwrap(), "{goal}");
    engine.take_output()
}

/// What a goal prints, which must be the same in all three settings.
fn agreed(run: impl Fn(&mut Engine) -> String) -> String {
    let expected = run(&mut engine("false"));
    for setting in ["true", "always"] {
        let got = run(&mut engine(setting));
        assert_eq!(expected.lines().zip(got.lines()).find(|pair| pair.0 != pair.1), None);
        assert_eq!(expected.len(), got.len());
    }
    expected
}

/// By how much the engine's memory grows for good when it runs the goal.
fn growth(engine: &mut Engine, goal: &str) -> isize {
    output(engine, "count(1), garbage_collect_atoms");
    let before = engine.memory_used();
    output(engine, goal);
    output(engine, "count(1), garbage_collect_atoms");
    engine.memory_used() as isize - before as isize
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn each_instruction_agrees_with_bytecode_on_awkward_arguments() {
    let outcomes = agreed(|engine| {
        engine.load_file("tests/native/instructions.pl").unwrap();
        let clauses = output(engine, "print_clauses");
        engine.load(clauses).unwrap();
        output(engine, "print_outcomes")
    });
    assert!(outcomes.lines().count() > 20_000);
    assert!(outcomes.contains(
        "trial_1(1152921504606846975,1,A)-[trial_1(1152921504606846975,1,1152921504606846976)]"
    ));
}

#[test]
fn deep_long_and_cyclic_terms_unify() {
    let goal = "nest(50, a, A), nest(50, X, B), alike(A, B), nest(50, b, C), \\+ alike(A, C),
        numlist(1, 40000, Long), length(Open, 40000), ( true ; true ), alike(Long, Open), last(Open, Y),
        P = [1|P], Q = [1, Z|Q], alike(P, Q), print(X-Y-Z)";
    assert_eq!(agreed(|engine| output(engine, goal)), "a-40000-1");
}

#[test]
fn a_hot_loop_is_translated_as_it_runs_unless_that_is_turned_off() {
    assert!(growth(&mut engine("true"), "count(100)") < 4096);
    assert!(growth(&mut engine("true"), "count(5000)") >= 4096);
    assert!(growth(&mut engine("false"), "count(5000)") < 4096);
}

/// The big sums make the machine rest the native code, and the loop outlasts that rest.
#[test]
fn a_loop_that_native_code_keeps_leaving_does_the_same_work() {
    let goal = "statistics(inferences, Before), Big is 1 << 70, add(100000, Big, Sum), Gain is Sum - Big,
                add(100000, 0, Small), statistics(inferences, After), Work is After - Before, print(Gain-Small-Work)";
    assert!(agreed(|engine| output(engine, goal)).starts_with("5000050000-5000050000-"));
}

#[test]
fn native_code_is_freed_with_its_predicate() {
    let mut engine = engine("true");
    let round =
        "assertz((turn(N) :- N > 0, M is N - 1, turn(M))), \\+ turn(3000), retractall(turn(_))";
    let rounds = format!("forall(between(1, 50, _), ({round}))");
    // The first rounds also compile parts of the library.
    growth(&mut engine, &rounds);
    assert!(growth(&mut engine, &rounds) < 5 * 4096);
}

#[test]
fn limits_stop_it_at_the_same_inference() {
    let goal = "statistics(inferences, A), call_with_inference_limit(spin, 100001, R),
        statistics(inferences, B), N is B - A, print(R-N)";
    assert!(agreed(|engine| output(engine, goal)).starts_with("inference_limit_exceeded-1000"));
    let mut engine = engine("always");
    engine.set_time_limit(Some(std::time::Duration::from_millis(20)));
    let error = engine.query("spin").unwrap().succeeds().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimeLimit);
}

#[test]
fn the_tracer_can_start_in_the_middle_of_a_hot_loop() {
    let lines = agreed(|engine| {
        engine.set_tracer(Lines::default());
        output(engine, "traced(10000)");
        engine.frontend().tracer::<Lines>().unwrap().0.clone()
    });
    assert!(lines.contains("traced(1)") && !lines.contains("traced(9)"), "{lines}");
}

#[test]
fn engines_on_several_threads_translate_and_share_one_program() {
    let snapshot = engine("true").snapshot();
    std::thread::scope(|threads| {
        for setting in ["true", "true", "false", "true"] {
            let mut engine = snapshot.engine();
            engine.set_flag("native_code", setting).unwrap();
            threads.spawn(move || {
                let goal = "count(200000), nest(9000, a, T), arg(2, T, N), print(N)";
                assert_eq!(output(&mut engine, goal), "9000");
            });
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn no_page_is_writable_and_executable() {
    let mut engine = engine("always");
    output(&mut engine, "count(10)");
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    assert!(
        maps.lines().any(|line| line.contains(" r-xp 00000000 00:00 0 ") && !line.contains('['))
    );
    assert!(!maps.contains(" rwx"), "{maps}");
}
