//! Runs every file of `tests/language`, whose form `support/check.pl` describes, in each of the
//! ways that the engine can run a program.

use fourport::{Engine, Grant, Result};
use std::path::Path;

/// What the file's cases printed about their mismatches, if there were any.
fn mismatches(file: &Path, goal: &str) -> Result<Option<String>> {
    let mut engine = Engine::new();
    engine.grant(Grant::Files);
    engine.capture_output();
    engine.load_file("tests/language/support/check.pl")?;
    engine.load_file(file)?;
    let passed = engine.query(goal)?.succeeds()?;
    Ok((!passed).then(|| engine.take_output()))
}

fn check(folder: &str, goal: &str) {
    let entries = std::fs::read_dir(folder).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.filter(|path| path.extension() == Some("pl".as_ref())).collect();
    assert!(!files.is_empty());
    let mut report = String::new();
    for file in files {
        if let Some(text) = mismatches(&file, goal).unwrap_or_else(|error| Some(error.to_string()))
        {
            report += &format!("== {}\n{text}\n", file.display());
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn optimised() {
    check("tests/language", "check_cases");
}

/// Collecting at every safe point would take time quadratic in the size of these terms.
#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn large_terms() {
    check("tests/language/large", "check_cases");
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn collecting_at_every_safe_point() {
    check("tests/language", "set_prolog_flag(collect_always, true), check_cases");
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn translated_at_once() {
    check("tests/language", &format!("{}, check_cases", crate::TRANSLATE_ALL));
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn stored_clauses_compiled_at_once() {
    check("tests/language", "set_prolog_flag(compile_always, true), check_cases");
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn traced() {
    check("tests/language", "set_prolog_flag(run_traced, true), check_cases");
}

#[test]
fn the_checker_refuses_wrong_outcomes_and_empty_files() {
    let wrong = [
        "case(X = 1, X, [2]).",
        "case(member(X, [1, 2]), X, [1]).",
        "case(true, f(_, _), [f(X, X)]).",
        "case(throw(a), yes, thrown(b)).",
        "case(true, yes, error(instantiation_error)).",
        "case(write(a), yes, output(b)).",
        ":- dynamic(case/3).",
    ];
    for cases in wrong {
        let mut engine = Engine::new();
        engine.load_file("tests/language/support/check.pl").unwrap();
        engine.load(cases).unwrap();
        assert!(!engine.query("check_cases").unwrap().succeeds().unwrap(), "{cases}");
    }
}

#[test]
#[cfg(feature = "regex-and-hashes")]
fn optional_libraries() {
    check("tests/language/optional", "check_cases");
}
