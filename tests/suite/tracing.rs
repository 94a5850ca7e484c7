//! The event stream, and steering a query through it from Rust.

mod recording;
mod why;

use fourport::Engine;
use fourport::trace::{Action, Event, Failure, Inspector, Interest, Kind, Profile, Proof, Tracer};

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine.capture_output();
    engine.load(include_str!("../tracing/small.pl")).unwrap();
    engine.load(include_str!("../../programs/queens.pl")).unwrap();
    engine
}

/// Answers each port with the next action, and creeps when there are no more.
struct Script(std::vec::IntoIter<Action>, Vec<String>);

impl Tracer for Script {
    fn event(&mut self, event: &Event, _: &mut dyn Inspector) -> Action {
        self.1.push(event.to_string());
        self.0.next().unwrap_or(Action::Creep)
    }

    fn interest(&self) -> Interest {
        Interest::Ports
    }
}

/// Compares the ports of a query's first answer, and then its outcome.
fn check(engine: &mut Engine, query: &str, actions: &[Action], expected: &str) {
    let script = Script(Vec::from(actions).into_iter(), vec![]);
    let (outcome, script) = engine.observe(script, |engine| engine.query(query)?.succeeds());
    let outcome =
        outcome.map_or_else(|error| error.term().unwrap().to_string(), |it| it.to_string());
    assert_eq!(format!("{} | {outcome}", script.1.join(" | ")), expected, "{query}");
}

#[test]
fn actions_steer_the_query() {
    use Action::*;
    let cases: &[(&str, &[Action], &str)] = &[
        ("sign(1, S)", &[Skip], "Call: (1) sign(1, S) | Exit: (1) sign(1, plus) | true"),
        ("sign(1, S)", &[Fail], "Call: (1) sign(1, S) | Fail: (1) sign(1, S) | false"),
        ("sign(1, S)", &[NoDebug], "Call: (1) sign(1, S) | true"),
        ("sign(1, S)", &[Leap], "Call: (1) sign(1, S) | true"),
        (
            "catch(nl, _, true)",
            &[Creep, Abort],
            "Call: (1) catch(nl, _1, true) | Call: (2) nl | unwind(abort)",
        ),
        (
            "sign(1, S)",
            &[Creep, Up],
            "Call: (1) sign(1, S) | Call: (2) 1>0 | Exit: (1) sign(1, plus) | true",
        ),
        (
            "parent(bob, C)",
            &[Creep, Fail],
            "Call: (1) parent(bob, C) | Exit: (1) parent(bob, ann) | Fail: (1) parent(bob, C) | false",
        ),
        (
            "X = 1",
            &[Creep, Retry],
            "Call: (1) X=1 | Exit: (1) 1=1 | Call: (1) X=1 | Exit: (1) 1=1 | true",
        ),
        (
            "fail",
            &[Creep, Retry],
            "Call: (1) fail | Fail: (1) fail | Call: (1) fail | Fail: (1) fail | false",
        ),
        (
            "throw(up)",
            &[Creep, Fail],
            "Call: (1) throw(up) | Exception: (1) throw(up) throws up | false",
        ),
        // A short goal that was skipped still has its insides when it is redone.
        (
            "grandparent(tom, C), C == pat",
            &[Skip, Creep, Skip, Creep, Creep, Creep, Creep, NoDebug],
            "Call: (1) grandparent(tom, C) | Exit: (1) grandparent(tom, ann) | Call: (1) ann==pat \
             | Fail: (1) ann==pat | Redo: (1) grandparent(tom, ann) | Redo: (2) parent(bob, ann) \
             | Exit: (2) parent(bob, pat) | Exit: (1) grandparent(tom, pat) | true",
        ),
    ];
    let mut engine = engine();
    cases
        .iter()
        .for_each(|(query, actions, expected)| check(&mut engine, query, actions, expected));
}

#[test]
fn skipping_a_long_goal_takes_bounded_memory() {
    let mut engine = engine();
    engine.set_memory_limit(64 << 20);
    let expected = "Call: (1) count_down(3000000) | Exit: (1) count_down(3000000) | Call: (1) nl | Exit: (1) nl | true";
    check(&mut engine, "count_down(3000000), nl", &[Action::Skip], expected);
}

fn events(engine: &mut Engine, query: &str) -> Vec<Event> {
    let (sender, events) = std::sync::mpsc::channel();
    let tracer = move |event: &Event| sender.send(event.clone()).unwrap();
    _ = engine.observe(tracer, |engine| engine.query(query).unwrap().count());
    events.try_iter().collect()
}

#[test]
fn boxes_nest_and_events_know_their_place() {
    let events = events(&mut engine(), "permutation([1, 2, 3, 4], P), safe(P), second(_)");
    let mut running = vec![0];
    for event in &events {
        match event.kind {
            Kind::Call | Kind::Redo => {
                assert_eq!(running.last(), Some(&event.parent), "{event}");
                running.push(event.invocation);
                assert_eq!(running.len() - 1, event.depth, "{event}");
            }
            Kind::Exit | Kind::Fail => assert_eq!(running.pop(), Some(event.invocation), "{event}"),
            _ => {}
        }
        assert!(event.previous < event.number);
    }
    assert_eq!(running, [0]);
    let written = |name: &str| {
        let event = events.iter().find(|event| &*event.predicate.name == name);
        let site = event.and_then(|event| event.site.as_ref()).unwrap();
        &site.clause.text[site.span.clone()]
    };
    assert_eq!(["is", "\\+", "="].map(written), ["Dist1 is Xdist + 1", "\\+ X = a", "\\+ X = a"]);
}

#[test]
fn collecting_changes_no_name() {
    let mut engine = engine();
    let query = "permutation([1, 2, 3], P), clash(_, L)";
    let lines =
        |engine: &mut Engine| Vec::from_iter(events(engine, query).iter().map(Event::to_string));
    let plain = lines(&mut engine);
    engine.set_flag("collect_always", true).unwrap();
    assert_eq!(lines(&mut engine), plain);
}

#[test]
fn goals_are_cut_short() {
    let events = events(
        &mut engine(),
        "numlist(1, 100000, L), X = f(X, L), length(V, 5000), atomic_list_concat(L, A)",
    );
    assert_eq!(events.iter().filter(|event| matches!(event.kind, Kind::Exit)).count(), 4);
    assert!(events.iter().all(|event| event.goal.len() < 500));
}

#[test]
fn a_body_that_shares_its_parts_is_not_unfolded() {
    let mut engine = engine();
    engine.load("twice(_, Goal, (Goal, Goal)).").unwrap();
    let query = "length(L, 60), foldl(twice, L, true, G), why((fail, G))";
    assert!(!engine.query(query).unwrap().succeeds().unwrap());
}

#[test]
fn a_frame_that_is_changed_under_the_tracer_does_no_harm() {
    let running = "b_getval('$scope', F), arg(5, F, '$scope'(Caller, _, _, _))";
    let mut engine = engine();
    engine
        .load(format!("spoil(P) :- {running}, setarg(6, Caller, P), !.  spoil(_).  spoil(_)."))
        .unwrap();
    for predicate in 0..60 {
        let lines = events(&mut engine, &format!("spoil({predicate})"));
        assert!(lines.iter().any(|event| matches!(event.kind, Kind::Cut { .. })));
    }
}

#[test]
fn the_explanations_are_tracers() {
    let mut engine = engine();
    let (_, failure) =
        engine.observe(Failure::default(), |it| it.query("safe([1, 2])")?.succeeds());
    assert_eq!(failure.culprit().unwrap().text, "2-1=\\=1");

    let (_, profile) = engine
        .observe(Profile::default(), |it| it.query("insert(a, [1, 2], _)").map(Iterator::count));
    let (predicate, counts) = &profile.rows()[0];
    assert_eq!((predicate.to_string(), counts.calls, counts.exits), ("insert/3".into(), 3, 6));

    let (_, proof) =
        engine.observe(Proof::default(), |it| it.query("count_down(1000000)")?.succeeds());
    assert!(!proof.is_complete() && proof.steps().len() <= 10_000);
    assert!(proof.to_string().lines().count() < 130);
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn a_runaway_recursion_is_named_even_in_traced_form() {
    for (limit, traced) in [(4 << 20, false), (16 << 20, false), (64 << 20, true)] {
        let mut engine = engine();
        engine.set_flag("run_traced", traced).unwrap();
        engine.set_memory_limit(limit);
        assert!(engine.query("ancestor(tom, X)").unwrap().succeeds().is_err());
        let runaway = engine.runaway().unwrap();
        assert_eq!((runaway.site().unwrap().line(), runaway.repetition().is_some()), (14, true));
        assert!(engine.query("true").unwrap().succeeds().unwrap() && engine.runaway().is_none());
    }
}

#[test]
fn forged_frames_do_no_harm() {
    let frame = "F = '$frame'(-1, -5, F, user, S, P, -9, 7, F), S = '$scope'(F, R, F), R = '$clause'(P, 0, 1)";
    let goals = [
        "trace_box(_, F)",
        "'$trace_redo'(F)",
        "'$trace_leave'(F, [F], _)",
        "'$trace_cut'(F, S, 0, _)",
        "'$trace_head'(F, F, R, _, _, _)",
        "'$trace_branch'(9, F, S, -1)",
    ];
    for (goal, predicate) in
        goals.iter().flat_map(|goal| [-3_i64, -1, 0, 1 << 40].map(|it| (goal, it)))
    {
        let mut engine = engine();
        events(&mut engine, &format!("P = {predicate}, {frame}, system:{goal}"));
        assert!(engine.query("sign(1, plus)").unwrap().succeeds().unwrap());
    }
}
