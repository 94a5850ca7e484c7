//! Proofs and failures as data.

use fourport::trace::{Failure, Proof, SearchTree};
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
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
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

#[test]
fn a_deep_failure_keeps_its_two_ends() {
    let mut engine = engine();
    let why = engine.query("walk(L)").unwrap().bind("L", Term::list(0..100)).explain().unwrap();
    let depths = Vec::from_iter(why.failure.as_ref().unwrap().path().map(|goal| goal.depth));
    assert_eq!(depths, Vec::from_iter((1..=24).chain(95..=102)));
    assert!(!why.is_complete);

    // Here the deep reason of each goal is not the one that got furthest.
    engine.load("slide([_|Rest]) :- slide(Rest).  slide(_) :- true, fail.").unwrap();
    let why = engine.query("slide(L)").unwrap().bind("L", Term::list(0..100)).explain().unwrap();
    assert!(why.to_string().matches("slide(").count() <= 32);
}

#[test]
fn a_failure_names_the_cut_before_it() {
    let why = explain("allow(sam, write)");
    let reasons = &json!(why)["failure"]["reasons"];
    assert!(reasons[0].get("failure").is_none());
    assert_eq!(
        reasons[2]["failure"]["cut"],
        json!({"file": null, "line": 3, "dropped": "clause 4 for allow(sam, write)"})
    );
    assert!(why.to_string().ends_with("(line 3) dropped clause 4 for allow(sam, write)\n"));
}

#[test]
fn a_denial_is_a_few_lines_without_its_secrets() {
    let mut engine = Engine::new();
    let program = "\
grant(Claim, Doc) :- Claim = claim(User, Header), atom_concat('Bearer ', Token, Header), signed(User, Token, Doc).
grant(claim(User, Header), Doc) :- \\+ logged(Header, User), open_to_all(Doc).
grant(Claim, _) :- between(1, 20, N), key(N, Claim).
signed(User, Token, _) :- issued(Token, User).
signed(User, Token, _) :- issued(Token, User).
issued(other, ann).
logged(_, eve).
key(0, none).
";
    engine.load(program).unwrap();
    let claim = Term::compound("claim", ["eve", "Bearer s3cr3t-t0k3n"]);
    let why = engine.query("grant(C, plan)").unwrap().bind("C", &claim).explain().unwrap();
    assert!(why.causes().to_string().contains("s3cr3t"));
    let expected = [
        "issued(<hidden>, eve) fails, in signed/3 (line 4)",
        "issued(<hidden>, eve) fails, in signed/3 (line 5)",
        "logged(<hidden>, eve) holds, in grant/2 (line 2)",
        "key(1, claim(eve, <hidden>)) fails, in grant/2 (line 3)",
    ];
    assert_eq!(why.causes().hide("claim/2", 2).lines(), expected);
    assert_eq!(why.causes().hide_value("s3cr3t-t0k3n").lines(), expected);
    let misspelt = why.causes().hide("clam/2", 2).lines();
    assert_eq!(misspelt[0], "issued(<hidden>, <hidden>) fails, in signed/3 (line 4)");
    let all_hidden = why.causes().hide("grant", 1);
    let shown = format!("{all_hidden}{all_hidden:?}");
    assert!(shown.contains("issued") && !shown.contains("s3cr3t") && !shown.contains("eve"));
    assert!(explain("allow(root, read)").causes().lines().is_empty());

    engine.load(String::from_iter((0..30).map(|it| format!("many :- {it} < 0.\n")))).unwrap();
    let lines = engine.query("many").unwrap().explain().unwrap().causes().lines();
    assert_eq!((lines.len(), &*lines[8]), (9, "and 22 more"));
}

/// What `why/1`, `why_not/1`, the tree and `explain` say, where `SWITCH` stands for a goal or none.
fn explanations(switch: &str) -> Vec<String> {
    let program = "\
pick(X) :- SWITCH member(X, [1, 2]), SWITCH big(X).
pick(X) :- X = 0, big(X).
big(X) :- SWITCH SWITCH X > 0.
stuck(X) :- SWITCH SWITCH fail, X = 1.
stuck(X) :- pick(X), SWITCH X > 2.
";
    let mut engine = Engine::new();
    engine.capture_output();
    engine.load(program.replace("SWITCH", switch)).unwrap();
    let all = |engine: &mut Engine| engine.query("pick(X)").unwrap().take(2).count();
    let stuck = |engine: &mut Engine| engine.query("stuck(X)").unwrap().count();
    let mut reports = vec![
        engine.observe(Proof::default(), all).1.to_string(),
        engine.observe(Failure::default(), stuck).1.to_string(),
        engine.observe(SearchTree::default(), all).1.to_dot(),
        engine.query("stuck(X)").unwrap().explain().unwrap().to_string(),
    ];
    for query in ["forall(why(pick(X)), true)", "why_not(stuck(X))"] {
        engine.query(query).unwrap().succeeds().unwrap();
        reports.push(engine.take_output());
        engine.query("notrace").unwrap().succeeds().unwrap();
    }
    let unquoted =
        |report: &String| String::from_iter(report.lines().filter(|it| !it.contains(" | ")));
    reports.iter().map(unquoted).collect()
}

#[test]
fn trace_and_notrace_change_no_explanation() {
    let plain = explanations("");
    assert!(plain[0].starts_with("pick(2)") && plain[1].starts_with("It got furthest at 1>2"));
    assert_eq!(explanations("notrace,"), plain);
    assert_eq!(explanations("trace,"), plain);

    let last = |engine: &mut Engine| engine.query("member(X, [1, 2]), notrace").unwrap().count();
    assert_eq!(engine().observe(SearchTree::default(), last).1.to_string(), "3 nodes, 2 answers.");
}

#[test]
fn proving_a_chain_of_tabled_answers_searches_once_for_each() {
    let mut engine = Engine::new();
    engine.capture_output();
    let program = ":- table path/2.
        path(X, Y) :- edge(X, Y).
        path(X, Z) :- path(X, Y), flag(tries, N, N + 1), edge(Y, Z).
        edge(X, Y) :- X < 40, Y is X + 1.";
    engine.load(program).unwrap();
    let query = "forall(why(path(0, _)), true), flag(tries, Tries, Tries)";
    let tries: usize = engine.query(query).unwrap().rows().first().unwrap().unwrap();
    // Filling the table tries each answer. A search tries those before its own, and a proof has
    // one more try on each of its first 24 levels.
    let later = || 1..40_usize;
    assert_eq!(tries, 40 + later().sum::<usize>() + later().map(|it| it.min(24)).sum::<usize>());
    assert!(engine.take_output().contains("path(0, 40)  by clause 2"));
}
