//! The Rust API, as an embedder uses it.

mod closures;
mod compiling;
mod limits;
mod macros;
mod mismatches;
mod policies;
mod queries;
mod scopes;
mod slips;
mod snapshots;
mod terms;
mod typed;
mod values;

use fourport::{Engine, Error, Term};

/// Each answer as a top level shows it, or the error's term, or else its message.
fn answers(engine: &mut Engine, goal: &str) -> String {
    let ball =
        |error: Error| error.term().map_or(error.to_string(), |term| format!("threw {term}"));
    let shown = engine.query(goal).unwrap().shown(1000).take(10);
    let lines =
        shown.map(|answer| answer.map_or_else(ball, |shown| shown.to_string().replace('\n', " ")));
    lines.collect::<Vec<_>>().join(" ; ")
}

#[track_caller]
fn check(engine: &mut Engine, cases: &[(&str, &str)]) {
    for (goal, expected) in cases {
        assert_eq!(answers(engine, goal), *expected, "for {goal}");
    }
}

fn term(text: &str) -> Term {
    text.parse().unwrap()
}

/// Fails to compile if a type loses what the guide promises of threads.
const _: fn() = || {
    fn shared<Value: Send + Sync>() {}
    fn sent<Value: Send>() {}
    shared::<(Term, Error, fourport::Answer, fourport::Prepared, fourport::Canceller)>();
    shared::<fourport::Snapshot>();
    sent::<Engine>();
};

macro_rules! examples {
    ($($name:ident $path:literal)*) => {$(
        #[path = $path]
        mod $name;

        #[test]
        fn $name() {
            $name::main().unwrap();
        }
    )*};
}

examples! {
    access_example "../../../examples/access.rs"
    queens_example "../../../examples/queens.rs"
    threads_example "../../../examples/threads.rs"
    types_example "../../../examples/types.rs"
    untrusted_example "../../../examples/untrusted.rs"
}
