//! Proofs and failures as data.

use fourport::why::{Cause, Explanation};
use fourport::{Engine, Term};
use serde_json::json;

const POLICY: &str = "\
allow(User, read) :- member_of(User, Group), reads(Group), \\+ banned(User).
allow(root, _).
allow(User, _) :- suspended(User), !, fail.
allow(User, write) :- owner(User).
member_of(eve, guests).
member_of(eve, staff).
reads(staff).
banned(User) :- listed(User).
listed(eve).
suspended(sam).
walk([]) :- fail.
walk([_|Rest]) :- walk(Rest).
visit([]).
visit([_|Rest]) :- visit(Rest).
";

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine.load(POLICY).unwrap();
    engine.predicate("owner", |user: String| user == "ann").unwrap();
    engine
}

fn explain(query: &str) -> Explanation {
    engine().query(query).unwrap().explain().unwrap()
}

#[test]
fn a_failure_has_a_reason_for_each_clause_that_was_tried() {
    assert_eq!(
        explain("allow(eve, read)").to_string(),
        "\
allow(eve, read) fails
  clause 1 of allow/2 (line 1):
    member_of(eve, staff) holds by clause 2 of member_of/2 (line 6)
    reads(staff) holds by clause 1 of reads/1 (line 7)
    \\+banned(eve) fails, because of
      banned(eve) holds by clause 1 of banned/1 (line 8)
        listed(eve) holds by clause 1 of listed/1 (line 9)
  clause 2 of allow/2 (line 2): argument 1 differs
  clause 3 of allow/2 (line 3):
    suspended(eve) fails
      clause 1 of suspended/1 (line 10): argument 1 differs
  clause 4 of allow/2 (line 4): argument 2 differs
"
    );
    // The cut keeps the fourth clause from being tried.
    let reasons = explain("allow(sam, write)").failure.unwrap().reasons;
    assert_eq!(reasons.len(), 3);
    assert!(reasons[2].to_string().ends_with("(line 10)\n  fail fails\n"));
    assert_eq!(
        explain("forall(member(X, [1, 2]), X < 2)").to_string(),
        "forall(member(X, [1, 2]), X<2) fails\n  2<2 fails\n"
    );
}

#[test]
fn a_closure_is_a_leaf() {
    let proof = explain("allow(ann, write)").to_string();
    assert_eq!(
        proof,
        "allow(ann, write) holds by clause 4 of allow/2 (line 4)\n  owner(ann) holds\n"
    );
    assert!(
        explain("allow(bob, write)").to_string().ends_with("(line 4):\n    owner(bob) fails\n")
    );
}

#[test]
fn both_serialise() {
    let goal = |name, argument| json!({"functor": name, "args": [argument]});
    let clause = json!({"predicate": "listed/1", "number": 1, "file": null, "line": 9, "text": "listed(eve)."});
    let step =
        json!({"depth": 1, "text": "listed(eve)", "goal": goal("listed", "eve"), "clause": clause});
    assert_eq!(
        json!(explain("listed(Who)")),
        json!({"holds": true, "proof": [step], "failure": null, "complete": true})
    );
    let failure = &json!(explain("banned(bob)"))["failure"]["reasons"][0]["failure"];
    assert_eq!(
        *failure,
        json!({"text": "listed(bob)", "goal": goal("listed", "bob"), "file": null, "line": 8,
            "reasons": [{"clause": clause, "cause": "head", "argument": 1}],
            "inside": null, "refutation": [], "conflict": null, "complete": true})
    );
}

#[test]
fn goals_are_whole_and_explanations_bounded() {
    let mut engine = engine();
    let numbers = Term::list(0..30_000);
    let mut explain = |query| engine.query(query).unwrap().bind("L", &numbers).explain().unwrap();
    let proved = explain("visit(L)");
    assert_eq!(proved.proof[0].goal, Term::compound("visit", [&numbers]));
    assert!(proved.holds && !proved.is_complete && proved.proof.len() == 10_000);

    let failed = explain("walk(L)");
    assert!(!failed.holds && !failed.is_complete);
    assert!(failed.to_string().contains("the rest is left out"));
    let failure = failed.failure.unwrap();
    assert_eq!(failure.goal, Term::compound("walk", [&numbers]));
    assert!(matches!(failure.reasons[1].cause, Cause::Goal { .. }));
}

#[test]
fn a_large_table_is_one_leaf_and_a_small_one_is_whole() {
    for (facts, reasons) in [(20_000, 0), (100, 100)] {
        let mut engine = Engine::new();
        engine.facts("user", (0..facts).map(|number| (number,))).unwrap();
        let why = engine.query("user(-1)").unwrap().explain().unwrap();
        assert_eq!((why.is_complete, why.failure.unwrap().reasons.len()), (true, reasons));
    }
}

#[test]
fn explaining_leaves_the_engine_as_it_was() {
    let mut engine = engine();
    engine.set_flag("collect_always", true).unwrap();
    assert!(engine.query("throw(up)").unwrap().explain().is_err());
    let mut started = engine.query("member_of(eve, _)").unwrap();
    started.next();
    assert!(started.explain().is_err());
    let why = engine.query("banned(Who), Pair = Who-Other").unwrap().explain().unwrap();
    assert_eq!(why.proof[2].goal.to_string(), "eve-Other=eve-Other");
    assert!(!engine.query("tracing").unwrap().succeeds().unwrap());
}

#[test]
fn tables_and_constraints_are_explained() {
    let mut engine = Engine::new();
    engine.load(include_str!("../../tracing/tables.pl")).unwrap();
    engine.load(include_str!("../../tracing/constraints.pl")).unwrap();
    let mut explain = |query| engine.query(query).unwrap().explain().unwrap();
    let proved = explain("reach(b, b)");
    let goals = Vec::from_iter(proved.proof.iter().map(|step| step.goal.to_string()));
    assert_eq!(goals, ["reach(b, b)", "edge(b, a)", "reach(a, b)", "edge(a, b)"]);
    assert!(proved.is_complete);
    // The cycle is followed once.
    assert_eq!(explain("reach(a, c)").to_string().matches("reach(a, c) fails").count(), 2);
    let conflict = &json!(explain("X in 1..3, large(X)"))["failure"]["reasons"][0]["conflict"];
    assert_eq!(conflict, "X in 1..3 cannot be 5");
}
