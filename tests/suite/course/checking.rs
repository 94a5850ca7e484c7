//! The search for undefined predicates: what it finds, and what it must let pass.

use crate::loading::engine_with;
use fourport::Engine;

/// The predicates that are reported of a text, which must have no other fault.
fn undefined(text: &str) -> String {
    let found = Engine::new().check(text).unwrap();
    let names =
        found.iter().map(|found| match found.message().strip_prefix("unknown procedure ") {
            Some(name) if found.code() == "undefined_call" => name,
            _ => panic!("{text}\n{found}"),
        });
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn calls_are_found_wherever_they_stand() {
    for (text, expected) in [
        ("p :- a, ( b -> c ; \\+ d ), ( e *-> true ; true ).", "a/0 b/0 c/0 d/0 e/0"),
        ("p :- findall(X, a(X), _), forall(b, c), catch(d, _, e).", "a/1 b/0 c/0 d/0 e/0"),
        ("p(L) :- setof(X, Y^a(X, Y), L), aggregate_all(count, b(_), _).", "a/2 b/1"),
        ("p(L) :- maplist(a(1), L, _), foldl(b, L, 0, _), include(c, L, _).", "a/3 b/3 c/1"),
        ("p(L) :- call(a, L), predsort(b, L, _), apply(c, [1, 2]).", "a/1 b/3 c/2"),
        ("p(L) :- maplist([X]>>a(X), L, _), maplist({L}/b(L), L).", "a/2 b/2"),
        ("s --> a, [x], { b }, call(c, 1), \\+ d(_).", "a/2 b/0 c/3 d/3"),
        ("p :- phrase((a, [x], b(1)), _).", "a/2 b/3"),
        ("p :- m:a, lists:append(_, _, _).", "m:a/0"),
        ("p(X), a(X) => b.", "a/1 b/0"),
        (":- a. :- initialization(b). :- initialization(c, main).", "a/0 b/0 c/0"),
        (":- meta_predicate each(1, ?). each(_, _). p :- each(a, b).", "a/1"),
        ("map(_, []). map(G, [X|Xs]) :- call(G, X), map(G, Xs). p :- map(a, []).", "a/1"),
        ("twice(G) :- G, G. often(G) :- twice(twice(G)). p :- often(a).", "a/0"),
        ("p :- label([]).", "label/1"),
        (":- table p/0. p :- tnot(a).", "a/0"),
        ("p(1, 2). q :- p(1), p(2).", "p/1"),
        (
            ":- begin_tests(u). test(t, setup(a)) :- b, h. h. :- end_tests(u). p :- h.",
            "b/0 a/0 h/0",
        ),
        ("keep(F) :- assertz(F). p :- keep(a(1)), a(_), b(_).", "b/1"),
        ("parent(a). p :- consult(more), parnet(_), other(_).", "parnet/1"),
    ] {
        assert_eq!(undefined(text), expected, "{text}");
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn there_are_no_false_alarms() {
    for text in [
        "p :- q. q.",
        ":- table a/1, b(_, min). p :- a(_), tnot(b(_, _)).",
        ":- use_module(library(clpfd)). p(X) :- X in 1..2, X #\\= 1, label([X]).",
        ":- dynamic a/1, b//0. :- multifile c/0. :- discontiguous d/0. p :- a(_), b(_, _), c, d.",
        ":- op(700, xfx, likes), dynamic(a/0). x likes y. p :- a, _ likes _.",
        "p :- assertz(a(1)), asserta((b :- true)), retractall(c(_)), dynamic(d/0). q :- a(_), b, c(_), d.",
        ":- forall(member(X, [1]), assertz(a(X))). p :- a(_).",
        "start(at(home)). p :- forall(start(F), assertz(F)), at(_).",
        "p :- F =.. [at, home], assertz(F), at(_).",
        "p :- read(T), assertz(T), a.",
        "p(F) :- consult(F), a.",
        "p :- ( current_predicate(a/0) -> a ; predicate_property(b, defined) -> b ; true ).",
        "p :- catch(a, error(existence_error(_, _), _), true).",
        ":- set_prolog_flag(unknown, fail). p :- a.",
        "prove(true) :- !. prove(G) :- call(G). p :- prove(a).",
        "prove(G) :- known(G), !, G. prove(_). known(true). p :- prove(a).",
        "p(G, M) :- G, call(G, 1), M:a, maplist(G, []), phrase(G, _).",
        "p :- X = a(1), write(b), findall(c, true, X).",
        "include(_, _, _). p :- include(a, b, c).",
        ":- if(fail). p :- a. :- endif.",
        "term_expansion(make(N), [N]). make(a). p :- a.",
        "goal_expansion(a, true). p :- a.",
        ":- module(m, []). own. :- begin_tests(u). test(t) :- own, late. :- end_tests(u). late.",
        ":- begin_tests(u). test(t, error(existence_error(procedure, a/0))) :- a. :- end_tests(u).",
    ] {
        assert_eq!(undefined(text), "", "{text}");
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn the_projects_own_programs_are_clean() {
    for folder in ["programs", "benches/programs", "benches/programs/symbolic"] {
        let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.extension() == Some("pl".as_ref())) {
            let mut engine = Engine::new();
            engine.grant(fourport::Grant::Files);
            let found = engine.frontend().check_files([&path]).unwrap();
            assert!(found.iter().all(|it| it.code() != "undefined_call"), "{}", found[0]);
        }
    }
}

#[test]
fn a_finding_marks_the_name_and_suggests_another() {
    let text = "parent(a, b).\nkin(L) :-\n    findall(X, parnet(X, _), L),\n    parent(L).";
    let found = Engine::new().check(text).unwrap();
    let marked: Vec<_> = found.iter().map(|it| (it.line(), &text[it.span().unwrap()])).collect();
    assert_eq!(marked, [(Some(3), "parnet"), (Some(4), "parent")]);
    assert_eq!(found[0].help(), Some("did you mean parent/2?"));
    assert_eq!(found[1].help(), Some("there is parent/2, but this call has 1 argument"));
}

#[test]
fn a_flood_of_findings_is_cut_short_with_a_count() {
    let text: String = (0..205).map(|index| format!("p :- q{index}.\n")).collect();
    let found = Engine::new().check(text).unwrap();
    assert!(found.len() == 201 && found[200].message().starts_with("5 more calls"));
}

#[test]
fn a_broken_clause_or_a_missing_file_is_one_finding() {
    for (text, codes) in [
        ("p :- q(_), r.\nq(X) :-\n    X = [1 a].\n", &["syntax", "undefined_call"][..]),
        (":- use_module(library(nothing)).\np :- q.", &["other"]),
        (":- ensure_loaded(absent).\np :- q.", &["other"]),
        ("p(X).", &["singletons"]),
    ] {
        let found = Engine::new().check(text).unwrap();
        assert_eq!(found.iter().map(|it| it.code()).collect::<Vec<_>>(), codes, "{text}");
    }
}

#[test]
fn checking_runs_nothing_and_leaves_the_engine_alone() {
    let (mut engine, messages, folder) = engine_with(&[("b.pl", b":- write(b), halt. b.")]);
    engine.load("old :- absent. known.").unwrap();
    let text = ":- [b]. :- open(made, write, _), write(a). :- initialization(halt(3)).
                :- op(200, xfx, of). message_hook(_, _, _). new :- b, known, gone.";
    let found = engine.check(text).unwrap();
    assert_eq!(
        found.iter().map(|it| it.message()).collect::<Vec<_>>(),
        ["unknown procedure gone/0"]
    );
    assert!(!folder.join("made").exists() && engine.take_output().is_empty());
    assert!(messages.lock().unwrap().is_empty());
    assert!(
        !engine
            .query("current_op(_, _, of) ; current_predicate(new/0)")
            .unwrap()
            .succeeds()
            .unwrap()
    );
}
