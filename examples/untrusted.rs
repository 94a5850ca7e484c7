//! An untrusted program, held by the sandbox and by limits.

use fourport::{Engine, ErrorKind, Result};
use std::time::Duration;

const PROGRAM: &str = r#"
    spin :- catch((repeat, fail), _, spin).
    hoard(List) :- hoard([more, more, more, more|List]), keep(List).
    snoop :- open('secret.txt', read, _).
    quit :- halt(3).
    greet :- format("hello from the sandbox~n").
    count(N, N) :- !.
    count(I, N) :- J is I + 1, count(J, N).
"#;

pub fn main() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_memory_limit(8 << 20);
    engine.set_inference_limit(Some(1_000_000));
    engine.set_time_limit(Some(Duration::from_secs(60)));
    engine.capture_output();
    engine.load(PROGRAM)?;

    for (goal, expected) in [
        ("spin", ErrorKind::InferenceLimit),
        ("hoard([])", ErrorKind::Exception),
        ("snoop", ErrorKind::Exception),
        ("quit", ErrorKind::Halt(3)),
    ] {
        let error = engine.query(goal)?.succeeds().expect_err("the engine stops it");
        assert_eq!(error.kind(), expected);
        println!("{goal}: {error}");
    }

    assert!(engine.query("greet")?.succeeds()?);
    print!("greet wrote: {}", engine.take_output());

    // A limit is a pause: the host decides whether the query gets more.
    let mut query = engine.query("count(0, 2500000)")?;
    let mut slices = 1;
    while let Some(Err(error)) = query.next() {
        assert!(error.is_limit());
        query.resume();
        slices += 1;
    }
    println!("count finished in {slices} slices");
    Ok(())
}
