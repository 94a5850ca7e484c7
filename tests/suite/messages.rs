//! The words and the places of errors that are not about syntax.

use crate::loading::engine_with;

const PROGRAM: &str = r#"parent(tom, bob).
go :- first(1), nl.
first(X) :- second(X).
second(X) :- parnet(X, _).
len([], 0).
len([_|T], N) :- N is M + 1, len(T, M).
size(X) :- atom_length(_, X).
count(N) --> [a], rest, { N > 0 }, "x".
rest --> [].
down(0) :- throw(bottom).
down(N) :- M is N - 1, down(M), nl.
"#;

/// All that is reported about loading the text and running the goal.
fn report(text: &str, goal: &str) -> String {
    let (mut engine, messages, _) = engine_with(&[("a.pl", text.as_bytes())]);
    assert!(engine.query("[a]").unwrap().succeeds().unwrap());
    let error = engine.query(goal).unwrap().succeeds().err();
    let mut messages = messages.lock().unwrap().clone();
    messages.extend(error.map(|error| error.diagnostics()[0].to_string()));
    messages.join("\n")
}

#[test]
fn an_unknown_procedure_is_shown_with_its_callers() {
    let expected = "\
error: unknown procedure parnet/2
 --> a.pl:4:14
  |
4 | second(X) :- parnet(X, _).
  |              ^^^^^^^^^^^^ called here, in second/1
  |
  = note: reached from `second(X)` in first/1 at a.pl:3
                  from `first(1)` in go/0 at a.pl:2
  = help: did you mean parent/2?";
    assert_eq!(report(PROGRAM, "go"), expected);
}

#[test]
fn a_goal_before_true_keeps_its_place() {
    assert!(report("go :- missing, true.", "go").contains("a.pl:1:7"));
}

#[test]
fn a_function_on_a_dict_has_the_place_of_its_goal() {
    assert!(report("go :- D = t{}, nl, write(D.a), nl.", "go").contains("a.pl:1:20"));
}

#[test]
fn callers_at_the_same_offset_of_two_files_stay_apart() {
    let files: [(&str, &[u8]); 3] =
        [("a.pl", b"x :- y, nl."), ("b.pl", b"y :- z, nl."), ("c.pl", b"z :- foo, nl.")];
    let (mut engine, ..) = engine_with(&files);
    assert!(engine.query("[a, b, c]").unwrap().succeeds().unwrap());
    let error = engine.query("x").unwrap().succeeds().unwrap_err();
    assert!(error.diagnostics()[0].to_string().contains("from `y` in x/0 at a.pl:1"));
}

#[test]
fn errors_of_queries_are_put_in_words() {
    let cases: &[(&str, &[&str])] = &[
        ("parent(tom)", &["there is parent/2, but this call has 1 argument"]),
        ("lenght([], _)", &["did you mean length/2?"]),
        ("likes(sam, tea)", &["unknown procedure likes/2", "adds no fact"]),
        ("p(X) :- q(X)", &["a rule is not a query", "[user]"]),
        ("exit", &["`halt.`"]),
        ("quit", &["`halt.`"]),
        ("label([])", &["unknown procedure label/1", "`:- use_module(library(clpfd)).`"]),
        ("undefined", &["Fourport has no well-founded semantics"]),
        ("table(p/1 as subsumptive)", &["Fourport has no tables `as subsumptive`"]),
        ("findall(X, first(X), _)", &["parnet/2", "a.pl:4:14"]),
        ("len([a], _)", &["arithmetic needs `M`", "a.pl:6:18", "in len/2"]),
        ("phrase(count(_), [a])", &["arithmetic needs `N`", "a.pl:8:27"]),
        ("size(_)", &["atom_length/2 needs a value", "a.pl:7:12"]),
        ("down(50)", &["uncaught exception: bottom", "a.pl:10:12", "repeatedly"]),
        ("_ is foo + 1", &["`foo` is not a number"]),
        ("X is X + 1", &["arithmetic needs `X`, which has no value"]),
        ("A = 1, X is A + Y, Y = 2", &["arithmetic needs `Y`, which has no value"]),
        ("X = _, Y is X + 1", &["arithmetic met a variable that has no value"]),
        ("arg(a, f(x), _)", &["arg/3 expected an integer"]),
        ("phrase(csv(_), `a;b\\n1,5;2`)", &["has length 2, not 1", "\"5;2\"", "separator(0';)"]),
        ("_ = t{a:1}.b", &["the dict `t{a:1}` has no key `b`", "`Dict.get(Key)`"]),
        ("put_dict(f(x), t{}, 1, _)", &["put_dict/4 expected a key, which is an atom"]),
        ("X = [], _ = X.a.b", &["has no key `a`"]),
        ("X = pl, _ = X.a", &["expected a dict before the dot, but found the atom `pl`"]),
        ("atom_json_term('[1,\n x]', _, [])", &["expected value at line 2, column 2"]),
        ("atom_json_term('[1,]', _, [])", &["syntax error", "line 1, column 4"]),
        ("atom_json_term('\"\\\\ud83d\"', _, [])", &["hex escape at line 1"]),
        ("X is inf, atom_json_term(_, X, [])", &["expected a term that JSON can hold"]),
        ("_ is 1 / 0", &["division by zero"]),
        ("functor(_, f, a)", &["functor/3 expected an integer, but found the atom `a`"]),
        ("op(1201, xfx, a)", &["domain error", "an operator priority"]),
        ("assertz(parent(a, b))", &["static procedure parent/2", ":- dynamic parent/2."]),
        ("open(absent, read, _)", &["the file absent does not exist"]),
        (r"consult('C:\temp\new.pl')", &["does not exist", r"`\t` for a tab", "write `/`"]),
        (r"open('data\new.txt', read, _)", &["does not exist", "write `/`"]),
        (r"cd('C:\temp')", &["does not exist", "write `/`"]),
        ("get_char(user_output, _)", &["no permission", "user_output"]),
        ("atom_to_term('a b', _, _)", &["syntax error"]),
        ("format('~d', [])", &["format error"]),
        ("length(_, 1000000000000)", &["resource error"]),
        ("listing(parnet/2)", &["did you mean parent/2?"]),
        ("catch(size(_), E, print_message(warning, E))", &["warning: instantiation error"]),
        ("print_message(error, format('~w left', [3]))", &["error: 3 left"]),
        ("set_prolog_flag(unknown, warning), absent", &["warning: unknown procedure absent/0"]),
    ];
    for (goal, phrases) in cases {
        let report = report(PROGRAM, goal);
        assert!(phrases.iter().all(|phrase| report.contains(phrase)), "{goal}:\n{report}");
    }
}

#[test]
fn a_clause_is_not_blamed_for_a_goal_of_the_query() {
    let report = report(PROGRAM, "parent(_, _), atom_length(_, _)");
    assert!(report.contains("atom_length/2") && !report.contains("a.pl"), "{report}");
}

#[test]
fn slips_in_files_get_their_likely_fix() {
    for (text, phrase) in [
        ("p(a).\np(X).", "meant as a query"),
        ("go :- nl.\np.\ngo.", "if this is a query"),
        ("p :- nl.\nwrite(a).", "has a `.` where it needs a `,`"),
        ("p :- q, nl.\n:- p.", "while running the directive at a.pl:2"),
        (":- initialization(fail).\np.", "initialization goal failed\n --> a.pl:1:1"),
    ] {
        let report = report(text, "true");
        assert!(report.contains(phrase), "{text}:\n{report}");
    }
}

#[test]
fn huge_and_cyclic_culprits_stay_short() {
    let culprits =
        ["X = f(X, X)", "numlist(1, 100000, X)", "format(atom(X), '~*c', [100000, 0'a])"];
    for culprit in culprits {
        for goal in ["throw(X)", "arg(X, f(a), _)", "throw(error(X, context(X, X)))", "m:X"] {
            let report = report("", &format!("{culprit}, {goal}"));
            assert!((10..1000).contains(&report.len()), "{culprit}, {goal}: {}", report.len());
        }
    }
}

#[test]
fn errors_of_constraints_are_put_in_words() {
    let text = ":- use_module(library(clpfd)).
        pair(A, B) :- A in 1..2, B #> 0, label([A, B]).
        row(Vs) :- Vs = [1, _], labeling([ff], Vs), nl.";
    for (goal, phrases) in [
        ("pair(_, _)", ["`B`, which is in 1..sup", "`B in 1..9`"]),
        ("row(_)", ["element 2 of `Vs`", "`Vs ins 1..9`"]),
        ("indomain(X)", ["`X`, which is in inf..sup", "`X in 1..9`"]),
        ("_ #= 1.5", ["the float `1.5`", "smaller unit"]),
        ("_ #= _ / 2", ["`_/2`", "`//`"]),
        ("_ in [1, 2]", ["expected a domain", "`1..9`"]),
        ("labeling([fast], [])", ["the atom `fast`", "`ffc`"]),
    ] {
        let report = report(text, goal);
        assert!(phrases.iter().all(|phrase| report.contains(phrase)), "{goal}:\n{report}");
    }
}
