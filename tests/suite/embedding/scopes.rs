//! Scopes, the host's errors, declared inputs and the goals that wait in an answer.

use super::{check, term};
use anyhow::Context;
use fourport::{Engine, Error, ErrorKind, Result, Term};
use serde::Deserialize;
use std::error::Error as _;
use std::num::ParseIntError;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Deserialize)]
struct File {
    owner: String,
    size: u32,
}

#[test]
fn temporary_facts_go_after_an_error_or_a_panic() -> Result<()> {
    let mut engine = Engine::new();
    engine.facts("role", [("ann", "staff")])?;
    let failed = (|| {
        let mut scope = engine.scope();
        scope.facts("role", [("ann", "staff"), ("eve", "admin")])?;
        assert_eq!(scope.query("role(_, _)")?.count(), 3);
        scope.query("retract(role(eve, _)), assertz(role(bob, guest)), throw(out)")?.succeeds()
    })();
    assert_eq!(failed.unwrap_err().term(), Some(&term("out")));
    let panicked = catch_unwind(AssertUnwindSafe(|| {
        let mut scope = engine.scope();
        scope.assert(term("role(_, admin) :- true")).unwrap();
        scope.predicate("urgent", || true).unwrap();
        let mut open = scope.query("role(Who, _)").unwrap();
        open.next();
        std::panic::resume_unwind(Box::new(()))
    }));
    assert!(panicked.is_err());
    check(&mut engine, &[("role(W, R)", "W = ann, R = staff ; W = bob, R = guest")]);
    check(&mut engine, &[("current_predicate(urgent/0)", "")]);
    Ok(())
}

#[test]
fn closures_of_a_scope_borrow_and_change() -> Result<()> {
    let mut engine = Engine::new();
    engine.function("limit", || Ok(1))?;
    engine.relation("digit", || Ok(0..2))?;
    engine.load("fixed(1).")?;
    let groups = [String::from("staff"), String::from("ops")];
    let mut log = Vec::new();
    let mut scope = engine.scope();
    scope.function("limit", || Ok(100))?;
    scope.relation("group", |_: &str| Ok(groups.iter()))?;
    scope.predicate("note", |text: &str, numbers: &[u8], more: Option<u8>| {
        log.push(format!("{text} {numbers:?} {more:?}"));
        true
    })?;
    scope.predicate("small", |file: &File, most: u32| file.owner == "ann" && file.size < most)?;
    assert!(scope.predicate("fixed", |_: u8| true).is_err());
    assert!(scope.predicate("atom", |_: u8| true).is_err());
    assert!(scope.facts("fixed/1", [2]).is_err());
    let goal = "limit(L), small(file(ann, 7), L), group(ann, G), digit(D)";
    let rows = scope.query(goal)?.rows::<(u8, String, u8)>().collect::<Result<Vec<_>>>()?;
    assert_eq!(rows.len(), 4);
    assert_eq!(rows[3], (100, "ops".into(), 1));
    assert!(scope.query("call_cleanup(group(a, _), note(done, [1], _))")?.succeeds()?);
    drop(scope);
    assert_eq!(log, ["done [1] None"]);
    check(&mut engine, &[("limit(L)", "L = 1"), ("fixed(N)", "N = 1")]);
    Ok(())
}

#[test]
fn an_engine_and_a_scope_take_the_same_closures() -> Result<()> {
    let small =
        |file: &File, owner: &str, sizes: &[u32]| file.owner == owner && sizes.contains(&file.size);
    let size = |file: Box<File>, _: serde_json::Value| Ok(u8::try_from(file.size)?);
    let goal = "small(file(ann, 7), ann, [7]), size(file(ann, 9), [a-1], 9), \
        catch(size(file(ann, 900), 1, _), error(host_error(_), _), true)";
    let mut engine = Engine::new();
    let mut scope = engine.scope();
    scope.predicate("small", small)?;
    scope.function("size", size)?;
    assert!(scope.query(goal)?.succeeds()?);
    drop(scope);
    engine.predicate("small", small)?;
    engine.function("size", size)?;
    assert!(engine.query(goal)?.succeeds()?);
    Ok(())
}

#[test]
fn a_declared_predicate_is_an_error_until_it_is_supplied() -> Result<()> {
    let mut engine = Engine::new();
    engine.declare("blocked/1")?;
    engine.load(r"allow(User) :- \+ blocked(User).")?;
    for round in 0..9 {
        let mut scope = engine.scope();
        match round % 3 {
            0 => scope.facts("blocked", [format!("user{round}")])?,
            1 => scope.facts("blocked", Vec::<String>::new())?,
            _ => scope.predicate("blocked", |user: &str| user.starts_with("user"))?,
        }
        let allowed = scope.query("allow(U)")?.bind("U", format!("user{round}")).succeeds()?;
        assert_eq!(allowed, round % 3 == 1);
        drop(scope);
        let error = engine.query("allow(ann)")?.succeeds().unwrap_err();
        assert!(error.to_string().contains("no scope supplies blocked/1"), "{error}");
    }
    assert!(engine.load("blocked(nobody).").is_err() && engine.declare("blocked").is_err());
    Ok(())
}

#[test]
fn the_hosts_error_is_the_source() -> Result<()> {
    fn port(text: &str) -> anyhow::Result<u16> {
        text.parse().context("not a port")
    }
    let mut engine = Engine::new();
    engine.function("boxed", |text: String| Ok(text.parse::<u8>()?))?;
    engine.function("held", |text: &str| Ok(text.parse::<u8>().map_err(anyhow::Error::from)?))?;
    engine.function("port", |text: &str| Ok(port(text)?))?;
    engine.predicate("words", || Err("just words".into()))?;
    let mut scope = engine.scope();
    scope.function("lent", |text: &str| Ok(text.parse::<u8>().map_err(anyhow::Error::from)?))?;
    let mut error = |goal: &str| -> Error { scope.query(goal).unwrap().succeeds().unwrap_err() };
    let rethrown = "catch(boxed(x, _), E, (catch(words, _, true), throw(E)))";
    for goal in ["boxed(x, _)", "held(x, _)", "lent(x, _)", rethrown] {
        assert!(error(goal).source().unwrap().is::<ParseIntError>(), "{goal}");
    }
    let chain = anyhow::Error::from(error("port(x, _)"));
    assert_eq!(chain.source().unwrap().to_string(), "not a port");
    assert!(chain.root_cause().is::<ParseIntError>());
    assert_eq!(error("words").source().unwrap().to_string(), "just words");
    assert!(error("catch(words, _, throw(other))").source().is_none());
    Ok(())
}

#[test]
fn a_name_may_have_a_module() -> Result<()> {
    let mut engine = Engine::new();
    engine.facts("acme:staff", ["ann"])?;
    engine.facts("acme:guest/1", Vec::<String>::new())?;
    engine.predicate("acme:open", || true)?;
    engine.predicate("open", || false)?;
    let cases = [("acme:(staff(N), open)", "N = ann"), ("open ; acme:guest(_)", "")];
    check(&mut engine, &cases);
    check(&mut engine, &[("current_predicate(staff/1)", "")]);
    Ok(())
}

#[test]
fn declared_inputs_must_have_values() -> Result<()> {
    let mut engine = Engine::new();
    let pair = engine.prepare("Pair = User-Action")?.inputs(["User", "Action"])?;
    let error = engine.query(&pair)?.bind("Action", "read").first().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Conversion);
    assert!(error.to_string().contains("User has no value"), "{error}");
    let open = engine.query(&pair)?.bind("Action", 1).bind("User", term("user(_)"));
    assert!(open.succeeds().is_err());
    assert!(engine.query(&pair)?.bind("Action", 1).bind("User", 2).succeeds()?);
    assert!(pair.inputs(["Usr"]).is_err());
    Ok(())
}

#[test]
fn an_answer_has_the_goals_that_wait() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_inference_limit(Some(20));
    let mut query = engine.query("Y = f(X), ( dif(X, a) ; X = b ; dif(X, c), dif(_, d) )")?;
    let mut found: Vec<(Term, Vec<Term>)> = Vec::new();
    while let Some(outcome) = query.next() {
        match outcome {
            Err(error) if error.is_limit() => query.resume(),
            answer => {
                found.extend(answer.map(|it| (it.get("Y").unwrap(), it.residual_goals().into())))
            }
        }
    }
    let waits = |goal| (term("f(X)"), vec![term(goal)]);
    assert_eq!(found, [waits("dif(X, a)"), (term("f(b)"), vec![]), waits("dif(X, c)")]);
    Ok(())
}
