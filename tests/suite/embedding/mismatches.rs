//! Terms that look as if they match a Rust value and do not, or the other way round. Under `\+`,
//! each would let a request through.

use super::{check, term};
use fourport::{Document, Engine, Result, Term};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::{HashMap, HashSet};
use std::fmt::Debug;

#[derive(Serialize, Deserialize)]
enum Action {
    Read,
    #[serde(alias = "edit")]
    Write,
    #[serde(other)]
    Unknown,
}

#[derive(Serialize, Deserialize)]
enum Resource {
    #[serde(alias = "document")]
    File(String),
    Span(u8, u8),
    Page {
        book: String,
        number: u8,
    },
}

#[derive(Serialize, Deserialize)]
struct Uid(u32);

#[derive(Serialize, Deserialize)]
struct Gid(u32);

const MIN_LEVEL: u8 = 3;

fourport::program! {
    mod policy;
    facts text(it: &str);
    facts owner(it: Option<String>);
    facts reader(it: Option<&str>);
    facts action(it: Action);
    facts resource(it: Resource);
    facts target(it: Option<Resource>);
    facts risk(it: f64);
    facts level(it: u8);
    facts net(it: (u8, u8));
    facts actions(it: Vec<Action>);
    facts uid(it: Option<Uid>);
    facts gid(it: Option<Gid>);
    query allow(user: &str) -> bool;
    query users() -> Vec<String>;
    query all() -> bool;
    rules {
        allow(User) :- ~+ memberchk(User, [root]), ~+ deny(User).
        all :-
            text(_), owner(_), reader(_), action(_), resource(_), target(_), risk(_), net(_),
            actions(_), uid(_), gid(_), level(self::MIN_LEVEL).
    }
    include "mismatches.pl";
}

const SOUND: &str = include_str!("mismatches.pl");

#[track_caller]
fn refused(outcome: Result<impl Debug>, words: &str) {
    let message = outcome.expect_err(words).to_string();
    assert!(message.contains(words), "expected {words} in {message}");
}

fn denying(body: &str) -> String {
    SOUND.replace("text(User).\n\n", &format!("text(User), {body}.\n"))
}

#[test]
fn a_term_that_no_value_of_its_type_matches_is_refused() -> Result<()> {
    let mut policy = policy::Program::new()?;
    for (body, words) in [
        (r#"owner("root")"#, "write `some(root)`"),
        ("owner(some(none))", r#"write `some("none")`"#),
        ("action('Write')", "write `write`"),
        ("action(edit)", "write `write`"),
        ("action(wirte)", "write `unknown`"),
        ("actions([read, 'Write'])", "write `[read, write]`"),
        ("text(none)", r#"write `"none"`"#),
        ("text(true)", r#"write `"true"`"#),
        ("risk(1)", "write `1.0`"),
        ("level(1.0)", "expected an integer"),
        ("level(300)", "expected u8"),
        ("net([1, 2, 3])", "expected a tuple of size 2"),
        ("level(L), risk(L)", "is used as the `it: f64`"),
        ("uid(Id), gid(Id)", "is used as the `it: Option<Gid>`"),
        ("resource(fiel(_))", "found fiel("),
        ("resource(document(_))", "expected file/1 or span/2 or page/2"),
        ("resource(span(_))", "expected span/2"),
        ("resource(page(_))", "page/2"),
        ("owner(sme(_))", "expected none or some/1"),
        ("target(file(_))", "expected none or some/1"),
        ("target(some(fiel(_)))", "found fiel("),
        (r"action(A), A \== 'Write'", "write `write`"),
        ("action(A), edit = A", "write `write`"),
        ("User == 3", "expected an atom or a text"),
        (r"User \= none", r#"write `"none"`"#),
        ("level(L), User == L", "`L` is the `it: u8`"),
        ("owner(None)", "is written `none`"),
        ("owner(None), reader(None)", "is written `none`"),
        ("owner(Some(root))", "`some(1)`"),
        ("~+ text(root)", r"`\+`"),
        ("action(Action::Write)", "`write` for `Action::Write`"),
    ] {
        refused(policy.reload(denying(body)), words);
    }
    for body in [
        r#"owner(some(root)), owner(none), owner(some("none")), text("true")"#,
        "owner(O), reader(O), owner(some(_)), risk(1.0), level(255), net([_, 2])",
        "actions([write|_]), actions([]), actions([_, read])",
        "resource(span(_, 1)), resource(page(_, _)), target(some(file(_)))",
        r"action(A), A \== write, level(L), L = Same, risk(Same)",
    ] {
        policy.reload(denying(body))?;
    }
    Ok(())
}

#[test]
fn a_reload_hides_nothing_that_the_fixed_rules_call() -> Result<()> {
    let mut policy = policy::Program::new()?;
    for hiding in ["memberchk(_, []).", ":- dynamic memberchk/2."] {
        refused(policy.reload(format!("{SOUND}{hiding}")), "memberchk/2 would hide the library's");
    }
    policy.reload(denying("last(User, _)") + "last(_, _).")
}

#[test]
fn the_result_of_a_query_is_not_taken_as_bound() -> Result<()> {
    let users =
        |body| SOUND.replace("users(User) :- text(User)", &format!("users(User) :- {body}"));
    let mut policy = policy::Program::new()?;
    refused(policy.reload(users(r"User \== eve, text(User)")), "tests `User` before");
    policy.reload(users(r"text(User), User \== eve"))
}

#[test]
fn a_built_in_makes_the_text_that_rust_does() -> Result<()> {
    for goal in [
        "atomic_list_concat([U, _], '@', M)",
        "sub_atom(M, 0, _, 2, U)",
        "atom_concat(U, '@x', M)",
        "atom_concat(Name, '@x', M), upcase_atom(Name, Big), downcase_atom(Big, U)",
        "atom_codes(M, Codes), append(Name, `@x`, Codes), atom_codes(U, Name)",
        "atom_concat(Name, '@x', M), format(atom(U), '~w', [Name])",
    ] {
        let mut engine = Engine::strict();
        engine.facts("banned", ["true", "false", "none"])?;
        engine.load(format!(r"allow(M) :- {goal}, \+ banned(U)."))?;
        for mail in ["true@x", "false@x", "none@x", "ann@x"] {
            let is_allowed = engine.query("allow(M)")?.bind("M", mail).succeeds()?;
            assert_eq!(is_allowed, mail == "ann@x", "{goal} for {mail}");
        }
    }
    check(
        &mut Engine::new(),
        &[("atom_concat(tr, ue, true), atom_concat(no, ne, _A), atom(_A)", "true")],
    );
    Ok(())
}

#[test]
fn a_field_that_is_the_text_none_is_not_passed_over() -> Result<()> {
    let mut engine = Engine::strict();
    let token = json!({"alg": "none", "true": 1});
    let mut ask = |goal: &str| engine.query(goal)?.bind("T", &token).succeeds();
    refused(ask(r"\+ get_field(alg, T, none)"), "double quotes");
    assert!(ask(r#"get_field(alg, T, "none"), get_field("true", T, 1)"#)?);
    Ok(())
}

#[test]
fn an_unbound_variable_is_not_none_in_a_strict_engine() -> Result<()> {
    let mut engine = Engine::strict();
    engine.predicate("unowned", |owner: Option<String>| owner.is_none())?;
    engine.predicate("gaps", |owners: Vec<Option<u8>>| owners.contains(&None))?;
    engine.predicate("blank", |value: serde_json::Value| value.is_null())?;
    for goal in ["unowned(_)", "gaps([_])", "blank(_)"] {
        let caught = format!("catch(({goal}, fail), error(instantiation_error, _), true)");
        assert!(engine.query(caught)?.succeeds()?, "{goal}");
    }
    assert!(engine.query("unowned(none)")?.succeeds()?);
    refused(engine.query("var(X)")?.rows::<Option<u8>>().first(), "unbound");
    refused(engine.query("var(X)")?.first()?.unwrap().get::<Option<u8>>("X"), "unbound");
    assert_eq!(Engine::new().query("var(X)")?.rows::<Option<u8>>().first()?, Some(None));
    Ok(())
}

#[test]
fn a_value_that_arithmetic_would_evaluate_is_refused() -> Result<()> {
    #[derive(Serialize)]
    enum Level {
        Exp(u8),
        Max(f64, u8),
        Log(&'static str),
        Rank(u8, u8),
    }
    let mut engine = Engine::strict();
    for level in [Level::Exp(2), Level::Max(1.0, 4)] {
        refused(engine.query("L >= 3")?.bind("L", &level).succeeds(), "would evaluate");
        refused(engine.facts("level", [Some(&level)]), "would evaluate");
        assert!(engine.query("ground(L)")?.bind("L", Document(&level)).succeeds()?);
    }
    let others = (Level::Log("in"), Level::Rank(1, 2));
    assert!(engine.query("L = [log(in), rank(1, 2)]")?.bind("L", others).succeeds()?);
    assert!(engine.query("L >= 3")?.bind("L", term("exp(2)")).succeeds()?);
    Ok(())
}

#[test]
fn values_match_only_if_they_are_equal() -> Result<()> {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Role {
        None,
        True,
    }
    let mut engine = Engine::strict();
    let mut matches =
        |left, right| engine.query("A = B")?.bind("A", left).bind("B", right).succeeds();
    assert!(!matches(Term::of(Role::None)?, Term::of(None::<Role>)?)?);
    assert!(!matches(Term::of(Role::True)?, Term::of(true)?)?);
    assert!(matches(Term::of(Role::None)?, term(r#""none""#))?);
    assert_eq!(Term::of(Role::None)?.to::<Option<Role>>()?, Some(Role::None));

    assert_eq!(Term::of((0..50).collect::<HashSet<u8>>())?, Term::list(0..50));
    let pairs = (0..50).map(|key| Term::compound("-", [key, 0]));
    assert_eq!(
        Term::of((0..50).map(|key| (key, 0)).collect::<HashMap<u8, u8>>())?,
        Term::list(pairs)
    );
    assert_eq!(Term::of(vec![HashSet::from([2]), HashSet::from([1])])?, term("[[2], [1]]"));

    assert!(!engine.query("U > 0.1")?.bind("U", 0.1_f32).succeeds()?);
    for value in [0.1, 7.038531e-26, f32::MAX, f32::MIN_POSITIVE] {
        assert_eq!(Term::of(value)?.to::<f32>()?, value);
    }
    Ok(())
}

#[test]
fn a_syntax_trees_literals_can_be_bound() {
    #[derive(serde::Serialize)]
    enum Literal {
        Integer(i64),
        Float(f64),
    }
    let mut engine = Engine::strict();
    let query = engine.query("Literals == [integer(3), float(1.5)]").unwrap();
    assert!(query.bind("Literals", [Literal::Integer(3), Literal::Float(1.5)]).succeeds().unwrap());
}
