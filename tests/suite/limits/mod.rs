//! Heavy loads and hostile terms: each ends with an answer or a clear error.

mod continuations;
mod files;
mod generations;
mod memory;
#[cfg(feature = "regex-and-hashes")]
mod patterns;
mod shapes;
#[cfg(unix)]
mod shell;
mod sweep;

use fourport::Engine;

/// `yes`, `no`, the formal part of an ISO error, or the message of any other stop.
fn outcome(engine: &mut Engine, goal: &str) -> String {
    match engine.query(goal).unwrap().succeeds() {
        Ok(succeeded) => if succeeded { "yes" } else { "no" }.into(),
        Err(error) => match error.term().map(fourport::Term::view) {
            Some(fourport::View::Compound("error", [formal, _])) => formal.to_string(),
            _ => error.to_string(),
        },
    }
}

/// Runs every case, so that one failure does not hide the others.
#[track_caller]
fn check<Case>(cases: impl IntoIterator<Item = Case>, mut run: impl FnMut(Case) -> Option<String>) {
    let faults: Vec<String> = cases.into_iter().filter_map(&mut run).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn expect(engine: &mut Engine, goal: &str, expected: &str) -> Option<String> {
    let found = outcome(engine, goal);
    (!found.starts_with(expected)).then(|| format!("{goal}: {found:.200}, not {expected}"))
}
