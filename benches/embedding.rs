//! What the API costs: `cargo bench --bench embedding`. Each figure is the best of 500 short
//! rounds, so that other work on the machine hardly shows.

#[allow(dead_code)]
#[path = "../examples/access.rs"]
mod access;

use access::{Action, Request, Service, USERS};
use fourport::{Engine, Result, prolog};
use std::hint::black_box;
use std::time::Instant;

fourport::program! {
    mod typed;
    query next(n: u32) -> Option<u32>;
    rules { next(N, M) :- M is N + 1. }
}

/// Prints the time of one of the `count` operations that a round does.
fn measure(name: &str, count: u32, mut round: impl FnMut(u32) -> Result<()>) -> Result<()> {
    let mut best = f64::INFINITY;
    for _ in 0..500 {
        let started = Instant::now();
        round(count)?;
        best = best.min(started.elapsed().as_secs_f64());
    }
    println!("{name:<48}{:>10.2} µs", best * 1e6 / f64::from(count));
    Ok(())
}

/// What the process holds, where the system tells.
fn resident() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("?").trim().into()
}

fn main() -> Result<()> {
    let started = Instant::now();
    let mut engine = Engine::new();
    println!("{:<48}{:>10.2} µs", "the first engine", started.elapsed().as_secs_f64() * 1e6);
    engine.load(prolog! {
        next(N, M) :- M is N + 1.
        tests(0) :- !.
        tests(N) :- positive(N), M is N - 1, tests(M).
        functions(0) :- !.
        functions(N) :- before(N, M), functions(M).
    })?;
    engine.predicate("positive", |n: i64| n > 0)?;
    engine.function("before", |n: i64| Ok(n - 1))?;
    engine.relation("below", |n: u32| Ok(0..n))?;
    let next = engine.prepare("next(N, M)")?;
    let length = engine.prepare("atom_length(A, L)")?;

    measure("a new engine", 20, |count| {
        (0..count).for_each(|_| drop(black_box(Engine::new())));
        Ok(())
    })?;
    measure("a prepared query with one parameter", 1000, |count| {
        (0..count).try_for_each(|n| {
            assert_eq!(engine.query(&next)?.bind("N", n).rows().first()?, Some(n + 1));
            Ok(())
        })
    })?;
    let mut program = typed::Program::new()?;
    measure("the same as a typed query", 1000, |count| {
        (0..count).try_for_each(|n| {
            assert_eq!(program.next(n)?, Some(n + 1));
            Ok(())
        })
    })?;
    measure("the same from text", 1000, |count| {
        (0..count).try_for_each(|n| {
            assert_eq!(engine.query("next(N, M)")?.bind("N", n).rows().first()?, Some(n + 1));
            Ok(())
        })
    })?;
    for (name, goal) in [
        ("a call of a host test", "tests(N)"),
        ("a call of a host function", "functions(N)"),
        ("an answer of a host relation", "forall(below(N, _), true)"),
    ] {
        measure(name, 2000, |count| {
            assert!(engine.query(goal)?.bind("N", count).succeeds()?);
            Ok(())
        })?;
    }

    println!("a million queries, each with a new atom:");
    for n in 1..=1_000_000 {
        assert!(engine.query(&length)?.bind("A", format!("key {n}")).succeeds()?);
        if n % 250_000 == 0 {
            println!(
                "  after {n:>7}: {:>5} kB counted, {} resident",
                engine.memory_used() >> 10,
                resident()
            );
        }
    }

    engine.facts("age", (0..100_000).map(|n| (format!("user{n}"), n % 100)))?;
    measure("a clone of an engine with 100,000 named facts", 1, |_| {
        drop(black_box(engine.clone()));
        Ok(())
    })?;
    let snapshot = engine.snapshot();
    let age = engine.prepare("age(Name, Age)")?;
    measure("an engine from its snapshot", 20, |count| {
        (0..count).for_each(|_| drop(black_box(snapshot.engine())));
        Ok(())
    })?;
    measure("that, a temporary fact and an indexed query", 20, |count| {
        (0..count).try_for_each(|n| {
            let mut engine = snapshot.engine();
            let mut scope = engine.scope();
            scope.facts("age", [("guest", 0)])?;
            let query = scope.query(&age)?.bind("Name", format!("user{}", n * 4999));
            assert_eq!(query.rows().first()?, Some(n * 4999 % 100));
            Ok(())
        })
    })?;
    decisions()
}

/// The service of `examples/access.rs`, with a fresh engine for each request and with kept ones.
fn decisions() -> Result<()> {
    let service = &Service::new()?;
    let decide_all = |is_kept: bool| {
        let mut program = service.program();
        (0..USERS).try_for_each(|user| {
            if !is_kept {
                program = service.program();
            }
            let request = Request::sample(user, Action::Read);
            assert_eq!(request.is_allowed(&mut program)?, user % 2 == 0);
            Ok::<(), fourport::Error>(())
        })
    };
    for (kind, is_kept) in [("fresh", false), ("kept", true)] {
        for threads in [1, std::thread::available_parallelism().map_or(2, usize::from)] {
            let started = Instant::now();
            std::thread::scope(|pool| {
                let workers: Vec<_> =
                    (0..threads).map(|_| pool.spawn(|| decide_all(is_kept))).collect();
                workers.into_iter().try_for_each(|it| it.join().expect("a worker does not panic"))
            })?;
            let rate = threads as f64 * f64::from(USERS) / started.elapsed().as_secs_f64();
            println!(
                "{:<48}{rate:>10.0} a second",
                format!("decisions, {kind} engines, {threads} at once")
            );
        }
    }
    Ok(())
}
