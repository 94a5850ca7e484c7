//! Queries, answers, parameters and clauses.

use super::{answers, check, term};
use fourport::{Engine, ErrorKind, Result, Term};
use serde::Deserialize;

#[test]
fn answers_are_shown_as_at_a_top_level() {
    check(
        &mut Engine::new(),
        &[
            ("true", "true"),
            ("fail", ""),
            ("X = [1,2] ; X = (a :- b)", "X = [1, 2] ; X = (a:-b)"),
            ("X = Y, Z = f(X)", "X = Y, Z = f(Y)"),
            ("X = 1, Y = 1", "X = Y, Y = 1"),
            ("_L = [a], X = f(_L, _M, _, Y)", "X = f([a], _M, _, Y)"),
            ("length(L, 2), M = [L]", "L = [_A, _B], M = [[_A, _B]]"),
            ("X = f(X, _)", "X = f(X, _)"),
            ("X = g(_Y), _Y = f(_Y)", "X = g(_S1), _S1 = f(_S1)"),
            ("dif(X, a), Y = f(X)", "Y = f(X), dif(X, a)"),
            ("op(200, xfy, &), X = &(a, b)", "X = a&b"),
            ("member(X, [1, 2]), !", "X = 1"),
            ("X = 1 ; throw(oops)", "X = 1 ; threw oops"),
        ],
    );
    let long = Engine::new().query("numlist(1, 99, L)").unwrap().shown(9).first().unwrap().unwrap();
    assert!(long.is_cut());
    assert_eq!(long.to_string(), "L = [1, 2, 3,...");
}

#[test]
fn unreadable_queries_are_errors() {
    for text in ["", " % nothing", "f(", "a b", "true. halt.", "X = 'é"] {
        let error = Engine::new().query(text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Syntax, "for {text:?}");
        assert!(error.term().unwrap().to_string().starts_with("error(syntax_error("));
    }
    check(&mut Engine::new(), &[("(true). % done", "true")]);
}

#[test]
fn parameters_stay_data() -> Result<()> {
    let mut engine = Engine::new();
    let query = engine.query("atom(Drink), Copy = Drink")?.bind("Drink", "tea,_) ; halt(7");
    assert_eq!(query.rows::<String>().first()?.unwrap(), "tea,_) ; halt(7");
    assert!(engine.query(r"P = f(V), V \== X")?.bind("P", term("f(X)")).succeeds()?);
    let answer = engine.query("P = f(1)")?.bind("P", term("f(_)")).first()?.unwrap();
    assert_eq!(answer.to_string(), "P = f(1)");
    let error = engine.query("X = 1")?.bind("Y", 1).succeeds().unwrap_err();
    assert_eq!(error.to_string(), "the query has no variable Y");
    let mut late = engine.query("member(X, [1, 2])")?;
    late.next();
    assert_eq!(late.bind("X", 2).first().unwrap_err().kind(), ErrorKind::Conversion);
    Ok(())
}

#[test]
fn rows_take_the_shape_of_their_type() -> Result<()> {
    #[derive(Deserialize, Debug, PartialEq)]
    struct Point {
        x: u8,
        y_value: u8,
    }
    let mut engine = Engine::new();
    let point = Some(Point { x: 1, y_value: 2 });
    assert_eq!(engine.query("YValue = 2, X = 1, Z = 3")?.rows().first()?, point);
    assert_eq!(engine.query("P = point(1, 2)")?.rows().first()?, point);
    assert_eq!(engine.query("succ(X, Y)")?.bind("X", 1).rows().first()?, Some((1, 2)));
    assert_eq!(engine.query("P = X-3")?.bind("X", 1).rows().first()?, Some((1, 3)));
    assert_eq!(engine.query("P = f(X)")?.bind("X", 1).rows().first()?, Some(term("f(1)")));
    let json = engine.query("X = [a], Y = 2")?.first()?;
    assert_eq!(serde_json::to_string(&json).unwrap(), r#"{"X":["a"],"Y":2}"#);
    for (goal, message) in [
        ("X = 1, YValue = tea", "cannot convert YValue = tea: expected u8, found tea"),
        ("X = 1, Z = 2", "missing field `y_value`"),
        ("X = f(X)", "X = f(...) is cyclic"),
    ] {
        assert_eq!(engine.query(goal)?.rows::<Point>().first().unwrap_err().to_string(), message);
    }
    Ok(())
}

#[test]
fn a_dropped_query_leaves_the_engine_clean() -> Result<()> {
    let mut engine = Engine::new();
    engine.capture_output();
    let goal = "setup_call_cleanup(true, between(1, inf, N), write(done)), write(N)";
    assert_eq!(engine.query(goal)?.take(3).count(), 3);
    assert_eq!(engine.take_output(), "123done");
    let mut forgotten = engine.query(goal)?;
    forgotten.next();
    std::mem::forget(forgotten);
    check(&mut engine.clone(), &[("X = 1", "X = 1")]);
    check(&mut engine, &[("X = 1", "X = 1")]);
    assert_eq!(engine.take_output(), "1done");
    Ok(())
}

#[test]
fn memory_stays_flat_over_many_queries() -> Result<()> {
    let mut engine = Engine::new();
    let length = engine.prepare("atom_length(Atom, _)")?;
    for n in 0..20_000 {
        assert!(engine.query(&length)?.bind("Atom", format!("{n:>500}")).succeeds()?);
        assert!(engine.memory_used() < 2 << 20);
    }
    Ok(())
}

#[test]
fn clauses_come_from_rust_values() -> Result<()> {
    let mut engine = Engine::new();
    engine.facts("road", [("oslo", 1), ("Mo i Rana", 2)])?;
    engine.facts("route", [vec![1, 2]])?;
    let [town, n] = ["Town", "N"].map(Term::variable);
    let body = [Term::compound("road", [&town, &n]), Term::compound(">", [n, 1.into()])];
    engine.assert(Term::rule(Term::compound("far", [town]), body))?;
    let mut clone = engine.clone();
    assert!(engine.retract(term("road(_, 2)"))? && !engine.retract(term("road(_, 2)"))?);
    check(&mut clone, &[("far(T), route(R)", "T = 'Mo i Rana', R = [1, 2]")]);
    check(&mut engine, &[("far(T)", "")]);
    let error = engine.facts("road/2", [("oslo", 1, 2)]).unwrap_err();
    assert_eq!(error.to_string(), "road(oslo, 1, 2) does not fit road/2");
    for clause in ["X", "1", "atom(a)", "a :- 1"] {
        assert_eq!(engine.assert(term(clause)).unwrap_err().kind(), ErrorKind::Exception);
    }
    assert_eq!(answers(&mut engine, "road(T, N)"), "T = oslo, N = 1");
    Ok(())
}
