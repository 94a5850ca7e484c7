//! The strict engine, and replacing and unloading sources.

use super::{check, term};
use fourport::{Engine, ErrorKind, Result, Source, Term, prolog};

#[test]
fn all_text_is_the_same_in_a_strict_engine() -> Result<()> {
    let mut engine = Engine::strict();
    engine.load(prolog! {
        banned("eve@x.org").
        closed("y.org").
        allow(U) :- ~+ banned(U), split_string(U, "@", "", [_, Domain]), ~+ closed(Domain).
    })?;
    engine.load(r#":- module(m, [word/1]). word("tea")."#)?;
    for (user, allowed) in [("eve@x.org", false), ("bob@y.org", false), ("ann@x.org", true)] {
        assert_eq!(engine.query("allow(U)")?.bind("U", user).succeeds()?, allowed);
        assert_eq!(engine.query("allow(U)")?.bind("U", Term::string(user)).succeeds()?, allowed);
    }
    check(&mut engine, &[("word(tea)", "true")]);
    Ok(())
}

#[test]
fn a_function_on_a_dict_reads_a_document_in_a_strict_engine() -> Result<()> {
    let mut engine = Engine::strict();
    engine.load("small(Request) :- Request.size.e < e.")?;
    for (size, is_small) in [(2, true), (3, false)] {
        let request = serde_json::json!({"size": {"e": size}});
        assert_eq!(engine.query("small(R)")?.bind("R", request).succeeds()?, is_small);
    }
    Ok(())
}

#[test]
fn slips_are_errors_and_change_nothing() -> Result<()> {
    let mut strict = Engine::strict();
    let mut lenient = Engine::new();
    for engine in [&mut strict, &mut lenient] {
        engine.set_inference_limit(Some(200_000));
        engine.predicate("is_admin", |user: String| user == "root")?;
        engine.load("owner(ann, notes).")?;
    }
    for (text, words) in [
        ("may(User, Doc) :- owner(Usr, Doc).", "singleton"),
        ("may(User, Doc) :- forall(ownr(User, Doc), true).", "unknown procedure ownr/2"),
        ("is_admin(_).", "is_admin/1"),
        (":- dynamic is_admin/1.", "is_admin/1"),
        ("may(a, b). other. may(c, d).", "not together"),
    ] {
        let text = format!("added. {text}");
        let error = strict.load(&text).unwrap_err();
        assert!(error.kind() == ErrorKind::Load && error.diagnostics()[0].is_error());
        assert!(error.to_string().contains(words), "{error}");
        check(&mut strict, &[("current_predicate(added/0) ; is_admin(eve)", "")]);
    }
    assert!(strict.predicate("owner", |_: Term, _: Term| true).is_err());
    assert!(strict.query("assertz(is_admin(eve))")?.succeeds().is_err());
    assert!(strict.query("owner(User, notes)")?.succeeds().is_err());
    assert!(strict.query("owner(_User, notes)")?.succeeds()?);
    assert!(lenient.query("owner(User, notes)")?.succeeds()?);
    Ok(())
}

#[test]
fn a_replacement_is_all_or_nothing() -> Result<()> {
    for mut engine in [Engine::new(), Engine::strict()] {
        engine.capture_output();
        let canceller = engine.canceller();
        engine.load(Source::named("policy", "admin(ann). admin(eve). old."))?;
        engine.load(prolog! { guest(bob). })?;
        engine.replace("policy", prolog! { admin(ann). })?;
        let faulty = ":- op(700, xfx, is_a), assertz(mark), write(hello). admin(eve). admin(.";
        let error = engine.replace("policy", faulty).unwrap_err();
        assert_eq!(error.diagnostics()[0].file(), Some("policy"));
        assert_eq!(engine.take_output(), "hello");
        let traces =
            "current_predicate(old/0) ; current_predicate(mark/0) ; current_op(_, _, is_a)";
        check(&mut engine, &[("admin(A), guest(G)", "A = ann, G = bob"), (traces, "")]);
        canceller.cancel();
        assert!(engine.replace("policy", "admin(eve).").unwrap_err().is_limit());
        check(&mut engine, &[("admin(A)", "A = ann")]);
        engine.unload("policy")?;
        check(&mut engine, &[("current_predicate(admin/1) ; guest(G)", "G = bob")]);
        assert!(engine.unload("policy").is_err());
    }
    Ok(())
}

#[test]
fn a_strict_engine_keeps_what_other_rules_call() -> Result<()> {
    let mut engine = Engine::strict();
    engine.load(Source::named("bans", "banned(bob)."))?;
    engine.load(Source::named("bans", "banned(eve)."))?;
    engine.load(r"allow(User) :- \+ banned(User).")?;
    assert!(engine.unload("bans").is_err() && engine.replace("bans", "baned(eve).").is_err());
    check(&mut engine, &[("allow(eve)", ""), ("allow(bob)", "true")]);
    Ok(())
}

#[test]
fn files_are_replaced_and_unloaded() -> Result<()> {
    let path = std::env::temp_dir().join(format!("fourport-policy-{}.pl", std::process::id()));
    let mut engine = Engine::new();
    std::fs::write(&path, "admin(ann). admin(eve).")?;
    engine.load_file(&path)?;
    std::fs::write(&path, "admin(ann). admin(.")?;
    assert!(engine.replace_file(&path).is_err());
    check(&mut engine, &[("admin(A)", "A = ann ; A = eve")]);
    std::fs::write(&path, "admin(bob).")?;
    engine.replace_file(&path)?;
    std::fs::remove_file(&path)?;
    assert!(engine.replace_file(&path).is_err());
    check(&mut engine, &[("admin(A)", "A = bob")]);
    engine.unload_file(path.with_extension(""))?;
    check(&mut engine, &[("current_predicate(admin/1)", "")]);
    Ok(())
}

#[test]
fn a_thousand_replacements_leave_memory_flat() -> Result<()> {
    let mut engine = Engine::new();
    let padding = "x".repeat(2000);
    let mut most = [0, 0];
    for round in 0..1000 {
        engine.replace("policy", format!("p(X) :- q{round}(X). q{round}(a{round}{padding})."))?;
        assert!(engine.query(term("p(_)"))?.succeeds()?);
        most[round / 500] = most[round / 500].max(engine.memory_used());
    }
    assert!(most[1] < most[0] + most[0] / 4, "{most:?}");
    Ok(())
}

#[test]
fn any_engine_lists_the_findings() -> Result<()> {
    for mut engine in [Engine::new(), Engine::strict()] {
        engine.predicate("is_admin", |user: String| user == "root")?;
        let found = engine.check("is_admin(_).\nmay(User) :- is_admin(Usr).\nown :- ownr.")?;
        let mut lines: Vec<_> = found.iter().filter_map(|finding| finding.line()).collect();
        lines.dedup();
        assert_eq!(lines, [1, 2, 3], "{found:?}");
    }
    Ok(())
}
