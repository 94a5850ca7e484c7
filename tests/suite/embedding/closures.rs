//! Rust closures as predicates.

use super::{check, term};
use fourport::{Engine, Error, HostResult, Result, Term};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

fn engine() -> Result<Engine> {
    let mut engine = Engine::new();
    engine.predicate("even", |n: i64| n % 2 == 0)?;
    engine.predicate("boom", |text: String| -> bool { panic!("{text}") })?;
    engine.function("parse", |text: String| Ok(text.parse::<u8>()?))?;
    engine.function("toss", |ball: Term| -> HostResult<()> { Err(Error::throw(ball).into()) })?;
    engine.function("twice", |term: Term| Ok([term.clone(), term]))?;
    engine.function("split/3", |n: u8| Ok((n / 10, n % 10)))?;
    engine.function("short/3", || Ok((1, 2)))?;
    engine.relation("tagged/3", |tag: Term| Ok((1..=2).map(move |n| (n, tag.clone()))))?;
    engine.relation("fraction", |top: i32| Ok([2, 0].into_iter().map(move |n| top / n)))?;
    engine.relation("half", |n: u8| Ok(n.is_multiple_of(2).then_some(n / 2)))?;
    Ok(engine)
}

const CASES: &[(&str, &str)] = &[
    ("include(even, [1, 2, 4], L)", "L = [2, 4]"),
    ("parse('12', N), split(N, A, B)", "N = 12, A = 1, B = 2"),
    ("split(12, 1, 3)", ""),
    ("twice(f(X, _), [A, f(1, 2)])", "X = 1, A = f(1, 2)"),
    (
        "tagged(f(X), N, T), garbage_collect_atoms, T = f(N)",
        "X = N, N = 1, T = f(1) ; X = N, N = 2, T = f(2)",
    ),
    ("tagged(a, 2, T)", "T = a"),
    ("half(3, H) ; half(4, H)", "H = 2"),
    ("catch(even(_), error(E, context(P, _)), true)", "E = instantiation_error, P = even/1"),
    ("even(a)", "threw error(type_error(i64, a), context(even/1, 'expected i64, found a'))"),
    ("catch(parse(x, _), error(E, _), true)", "E = host_error('invalid digit found in string')"),
    (
        "catch(short(_, _, _), error(E, _), true)",
        "E = host_error('row(1, 2) does not fit the 3 outputs of short/3')",
    ),
    ("catch(toss(up(1), _), up(X), true)", "X = 1"),
    ("catch(boom(bang), error(E, _), true)", "E = host_panic(bang)"),
    (
        "catch(fraction(4, F), error(E, _), true)",
        "F = 2 ; E = host_panic('attempt to divide by zero')",
    ),
    (
        "_X = f(_X), catch(twice(_X, _), error(E, _), true)",
        "E = representation_error(acyclic_term)",
    ),
];

#[test]
fn closures_answer_fail_and_throw() -> Result<()> {
    let mut engine = engine()?;
    check(&mut engine, CASES);
    let mut clone = engine.clone();
    clone.set_flag("collect_always", true)?;
    std::thread::spawn(move || check(&mut clone, CASES)).join().unwrap();
    Ok(())
}

#[test]
fn a_definition_replaces_the_last() -> Result<()> {
    let mut engine = engine()?;
    let mut before = engine.clone();
    engine.relation("even", || Ok([0, 2]))?;
    check(&mut engine, &[("even(N)", "N = 0 ; N = 2")]);
    check(&mut before, &[("even(4)", "true")]);
    assert!(engine.predicate("atom", |_: Term| true).is_err());
    assert!(engine.predicate("odd/2", |_: Term| true).is_err());
    assert!(engine.assert(term("even(1)")).is_err());
    Ok(())
}

#[test]
fn iterators_are_lazy_and_are_dropped() -> Result<()> {
    let mut engine = engine()?;
    let pulled = Arc::new(AtomicUsize::new(0));
    let shared = pulled.clone();
    let holders = Arc::downgrade(&pulled);
    engine.relation("tick", move || {
        let pulled = shared.clone();
        Ok(std::iter::repeat_with(move || pulled.fetch_add(1, Ordering::Relaxed)))
    })?;
    engine.function("holders", move || Ok(holders.strong_count()))?;
    assert_eq!(engine.query("tick(_)")?.take(3).count(), 3);
    assert_eq!((pulled.load(Ordering::Relaxed), Arc::strong_count(&pulled)), (3, 2));
    check(
        &mut engine,
        &[
            ("tick(_), holders(During), !, holders(After)", "During = 3, After = 2"),
            ("catch((tick(_), throw(out)), out, holders(After))", "After = 2"),
        ],
    );
    let mut last = engine.query("half(4, _)")?;
    assert!(last.next().is_some() && !last.has_alternatives());
    Ok(())
}
