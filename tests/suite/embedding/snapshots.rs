//! Snapshots, and the shared clauses, indexes and atoms under them.

use super::{check, term};
use fourport::{Engine, Result, Term};
use proptest::prelude::*;

#[test]
fn engines_of_a_snapshot_change_only_themselves() -> Result<()> {
    let mut engine = Engine::new();
    engine.facts("age", (0..1000).map(|n| (format!("user{n}"), n)))?;
    engine.load("old(Name) :- age(Name, Age), Age > 997.")?;
    let snapshot = engine.snapshot();
    engine.retract_all(term("age(_, _)"))?;
    let mut first = snapshot.engine();
    let mut second = snapshot.engine();
    check(&mut first, &[("retract(age(user998, _)), asserta(age(ada, 1000))", "true")]);
    check(&mut second, &[("assertz(age(bob, 2000))", "true")]);
    check(&mut first, &[("old(N)", "N = ada ; N = user999"), ("age(N, 998)", "")]);
    check(&mut second, &[("old(N)", "N = user998 ; N = user999 ; N = bob"), ("age(ada, _)", "")]);
    check(&mut snapshot.engine(), &[("age(N, 998)", "N = user998"), ("age(bob, _)", "")]);
    check(&mut engine, &[("old(_)", "")]);
    Ok(())
}

#[test]
fn threads_share_a_snapshot() -> Result<()> {
    let mut engine = Engine::new();
    engine.facts("square", (0..2000).map(|n| (format!("n{n}"), n * n)))?;
    let snapshot = &engine.snapshot();
    std::thread::scope(|threads| {
        for n in (0..4).map(|thread| thread * 500) {
            threads.spawn(move || {
                let goal = format!("square(N, {})", n * n);
                let expected = format!("N = n{n}");
                (0..20).for_each(|_| check(&mut snapshot.engine(), &[(&goal, &expected)]));
            });
        }
    });
    Ok(())
}

#[test]
fn shared_atoms_are_reclaimed_and_keep_their_identity() -> Result<()> {
    let mut engine = Engine::new();
    let mut sizes = Vec::new();
    for round in 0..40 {
        engine.retract_all(term("key(_)"))?;
        engine.facts("key", (0..300).map(|n| format!("key {round} {n}")))?;
        engine.facts("kept", [format!("kept {round}")])?;
        engine = engine.snapshot().engine();
        let goal =
            format!("atom_concat('kept ', {}, _K), kept(_K), key('key {round} 7')", round / 2);
        check(&mut engine, &[(&goal, "true")]);
        sizes.push(engine.memory_used());
    }
    assert!(sizes[39] < sizes[5] + 100_000, "{sizes:?}");
    Ok(())
}

/// An argument of a fact or a goal, from few enough that many unify.
fn argument() -> impl Strategy<Value = String> {
    let leaf = || {
        prop_oneof![
            8 => (0..4_u8).prop_map(|n| n.to_string()),
            2 => prop::sample::select(&["a", "1.5", "2.5", "\"s\"", "[]"][..]).prop_map(String::from),
            2 => Just("_".to_owned()),
        ]
    };
    prop_oneof![
        3 => leaf(),
        2 => (leaf(), leaf()).prop_map(|(first, second)| format!("f({first}, {second})")),
        1 => leaf().prop_map(|only| format!("f(g({only}))")),
        2 => (leaf(), leaf()).prop_map(|(head, tail)| format!("[{head}|{tail}]")),
    ]
}

/// Applies each step to `p/4`, which has indexes, and to a list, which has none.
const MODEL: &str = r"
    :- dynamic p/4.
    :- nb_setval(facts, []).
    step(Kind, Goal) :- nb_getval(facts, Old), step(Kind, Goal, Old, New), nb_setval(facts, New).
    step(last, Fact, Old, New) :- assertz(Fact), append(Old, [Fact], New).
    step(first, Fact, Old, [Fact|Old]) :- asserta(Fact).
    step(erase, Goal, Old, New) :-
        ignore(\+ \+ retract(Goal)),
        ( append(Front, [Fact|Back], Old), \+ Fact \= Goal -> append(Front, Back, New) ; New = Old ).
    step(churn, Goal, Old, New) :-
        findall(Id, ( Goal, arg(4, Goal, Id), retract(p(_, _, _, Id)) ), Ids),
        findall(Id, ( member(Goal, Old), arg(4, Goal, Id) ), Ids),
        exclude(unifies(Goal), Old, New).
    step(find, Goal, Old, Old) :-
        arg(4, Goal, Id), findall(Id, Goal, Ids), findall(Id, member(Goal, Old), Ids).
    unifies(Goal, Fact) :- \+ Fact \= Goal.
";

proptest! {
    #![proptest_config(ProptestConfig { cases: 5, failure_persistence: None, ..Default::default() })]

    #[test]
    #[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
    fn indexes_agree_with_a_list_across_snapshots(
        steps in prop::collection::vec((0..100, [argument(), argument(), argument()]), 500)
    ) {
        let mut engine = Engine::new();
        engine.load(MODEL).unwrap();
        let mut snapshots = vec![engine.snapshot()];
        for (id, (kind, arguments)) in steps.into_iter().enumerate() {
            let (kind, id) = match kind {
                0..35 => ("last", Term::from(id)),
                35..45 => ("first", Term::from(id)),
                45..55 => ("erase", Term::variable("_")),
                55 => ("churn", Term::variable("_")),
                56..93 => ("find", Term::variable("_")),
                93..96 => { snapshots.push(engine.snapshot()); continue }
                _ => { engine = snapshots[snapshots.len() - 1].engine(); continue }
            };
            let goal = format!("step({kind}, p({}, {id}))", arguments.join(", "));
            prop_assert!(engine.query(&goal).unwrap().succeeds().unwrap(), "{goal}");
        }
    }
}

/// Without an index, a look-up would leave the later clauses of the same functors to try.
#[test]
fn keys_are_found_across_arguments_and_inside_terms() -> Result<()> {
    let mut engine = Engine::new();
    engine.load(
        ":- forall(( between(1, 20, X), between(1, 20, Y) ), assertz(cell(x(X), y(Y), open))).
         :- forall(between(1, 100, N), ( assertz(item(book(N, title))), assertz(word([N|R], R)) )).",
    )?;
    for goal in ["cell(x(3), y(4), _)", "item(book(7, _))", "word([7, 8], _)"] {
        let mut query = engine.query(goal)?;
        assert!(query.next().is_some_and(|it| it.is_ok()) && !query.has_alternatives(), "{goal}");
    }
    Ok(())
}
