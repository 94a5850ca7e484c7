//! The commands that a course runs.

use crate::command::check;
use std::path::Path;
use std::process::Command;

/// Each is a solution beside its tests, of which all but the first wait for `--all`.
#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn exercises_pass_under_the_command_that_swipl_takes() {
    let mut count = 0;
    for entry in std::fs::read_dir("tests/course/exercises").unwrap() {
        let path = entry.unwrap().path();
        let Some(base) = path.to_str().unwrap().strip_suffix(".pl") else { continue };
        let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
        command.args(["-f", &format!("{base}.pl"), "-s", &format!("{base}_tests.plt")]);
        command.args(["-g", "check,run_tests,halt", "-t", "halt(1)", "--", "--all"]);
        let output = command.output().unwrap();
        let report = String::from_utf8_lossy(&output.stderr);
        let is_clean =
            report.lines().all(|line| line.starts_with("% ")) && output.stdout.is_empty();
        assert!(
            output.status.success() && is_clean && report.contains("passed"),
            "{base}: {report}"
        );
        count += 1;
    }
    assert!(count > 10);
}

/// In the page, a block of code names its file in its first comment, and a `console` block is a
/// transcript.
#[test]
fn the_teachers_page_is_true() {
    let page = std::fs::read_to_string("docs/teaching.md").unwrap();
    let mut transcripts = String::new();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("teaching");
    std::fs::create_dir_all(&folder).unwrap();
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("console", text) => transcripts += text,
            (_, text) => std::fs::write(
                folder.join(text.split([' ', '\n']).find(|it| it.contains('.')).unwrap()),
                text,
            )
            .unwrap(),
        }
    }
    check(&transcripts, &folder);
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn transcripts() {
    check(include_str!("../../course/transcripts.txt"), Path::new("tests/course"));
}
