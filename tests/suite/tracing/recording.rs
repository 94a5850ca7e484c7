//! The recorded debugger's moments and moves.

use super::engine;
use fourport::trace::{Action, Binding, Breakpoint, Event, Inspector, Moment};
use fourport::trace::{Recording, Target, Tracer};

fn record(query: &str) -> Recording {
    let all = |engine: &mut fourport::Engine| engine.query(query).unwrap().next().is_some();
    let mut recording = engine().observe(Recording::default(), all).1;
    while recording.back(&Target::PORT) {}
    recording
}

fn find(recording: &Recording, line: &str) -> Moment {
    recording.later().find(|moment| moment.event.to_string().starts_with(line)).unwrap().clone()
}

fn listed(variables: &[Binding]) -> String {
    Vec::from_iter(variables.iter().map(Binding::to_string)).join(", ")
}

#[test]
fn the_querys_variables_are_shown_and_each_name_is_one_variable() {
    let mut recording = record("permutation([1, 2, 3], P)");
    let first = &recording.moment().unwrap().query_variables[0];
    assert!(&*first.name == "P" && first.is_unbound);

    // The clause's P is the L of its caller, and its own L has a suffix in the trace.
    let exit = find(&recording, "Exit: (3) permutation([3], [3])");
    let names = Vec::from_iter(exit.variables.iter().map(|it| (&*it.name, it.is_unbound)));
    assert!(names.contains(&("P'", true)) && names.contains(&("L_2", false)), "{names:?}");

    recording.go_to_present();
    assert_eq!(listed(&recording.moment().unwrap().query_variables), "P = [1, 2, 3]");
}

#[test]
fn an_undo_shows_no_binding_of_the_next_step() {
    let recording = record("insert(a, [1], L), L = [1|_]");
    let undo = find(&recording, "Undo");
    assert_eq!(undo.goals[0].text, "insert(a, [1], L)");
    assert_eq!(listed(&undo.query_variables), "L = L");
    assert!(find(&recording, "Take: (1) clause 3").event.to_string().ends_with("L = [1|T1]"));

    let undo = find(&record("member(X, [1, 2]), X > 1"), "Undo");
    assert_eq!(undo.goals[0].text, "member(X, [1, 2])");
}

#[test]
fn moves_find_their_targets_in_the_record() {
    let mut recording = record("grandparent(tom, Who), nl");
    let line = |recording: &Recording| recording.moment().unwrap().event.to_string();
    let at = |line| Target::leap(vec![Breakpoint { file: None, line }]);
    assert!(recording.forward(&at(11)));
    assert!(line(&recording).starts_with("Take: (2) clause 2 of parent/2"));
    assert!(recording.back(&at(13)));
    assert_eq!(line(&recording), "Call: (2) parent(bob, Who)");
    assert!(recording.forward(&recording.moment().unwrap().skip()));
    assert_eq!(line(&recording), "Exit: (2) parent(bob, ann)");
    assert!(recording.forward(&recording.moment().unwrap().up()));
    assert_eq!(line(&recording), "Exit: (1) grandparent(tom, ann)");

    let elsewhere = Breakpoint { file: Some("other.pl".into()), line: 11 };
    assert!(!recording.back(&Target::leap(vec![elsewhere])));
    assert_eq!(line(&recording), "Exit: (1) grandparent(tom, ann)");
}

/// Skips the first goal.
struct Skipping(Recording);

impl Tracer for Skipping {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        let action = self.0.event(event, query);
        if self.0.earlier().next().is_none() {
            self.0.seek(self.0.moment().map(Moment::skip));
        }
        action
    }
}

#[test]
fn a_long_skip_records_only_its_start() {
    let skipping = Skipping(Recording::default());
    let (_, Skipping(recording)) =
        engine().observe(skipping, |engine| engine.query("count_down(100000)")?.succeeds());
    let last = recording.moment().unwrap();
    assert_eq!(last.event.to_string(), "Exit: (1) count_down(100000)");
    assert!(last.follows_gap && !recording.is_seeking());
    assert_eq!(recording.earlier().count(), 1 + 2000);
}
