//! The command line, against the transcripts in `tests/command/transcripts.txt`.
//!
//! A transcript is a `$` line for the shell, then all that it prints to both streams, then
//! `[status]` unless that is 0. Lines that start with `#` are comments.
//!
//! `FOURPORT_WINE_FOLDER` names a folder whose `fourport` runs the Windows build. That leaves out
//! each transcript that names `/dev/stdin`, or follows a comment `# Not under Wine: REASON`.

#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};

/// Runs each command of the text in `folder`, and compares what it prints.
pub fn check(transcripts: &str, folder: &Path) {
    let binary = Path::new(env!("CARGO_BIN_EXE_fourport"));
    let wine = std::env::var("FOURPORT_WINE_FOLDER").ok();
    let first = wine.as_deref().or(binary.parent().unwrap().to_str()).unwrap();
    let path = format!("{first}:{}", std::env::var("PATH").unwrap());
    let mut is_marked = false;
    let mut is_left_out = false;
    let lines = transcripts.lines().filter(|line| {
        if line.starts_with("$ ") {
            is_left_out = wine.is_some() && (is_marked || line.contains("/dev/stdin"));
        }
        is_marked = line.starts_with("# Not under Wine: ");
        !is_left_out && !line.starts_with('#')
    });
    let text: String = lines.map(|line| format!("\n{line}")).collect();
    let mut faults = String::new();
    assert!(text.contains("\n$ "), "there is no command");
    for transcript in text.split("\n$ ").skip(1) {
        let (command, expected) = transcript.split_once('\n').unwrap_or((transcript, ""));
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(folder);
        shell.env("PATH", &path).env("NO_COLOR", "1").stdin(Stdio::null());
        let output = shell.output().unwrap();
        let mut actual = String::from_utf8_lossy(&output.stdout).into_owned();
        if !output.status.success() {
            actual += &format!("[{}]", output.status.code().unwrap_or(-1));
        }
        if actual.trim_end() != expected.trim_end() {
            faults += &format!("$ {command}\n--- expected\n{expected}\n--- actual\n{actual}\n\n");
        }
    }
    assert!(faults.is_empty(), "\n{faults}");
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn transcripts() {
    check(include_str!("../command/transcripts.txt"), Path::new("tests/command"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    check(include_str!("../command/full_disk.txt"), Path::new("tests/command"));
}

/// In the docs a `console` block shows commands, and after one the queries typed at its prompt.
#[test]
fn the_docs_transcripts_are_true() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("docs");
    std::fs::create_dir_all(folder.join("programs")).unwrap();
    for file in std::fs::read_dir("programs").unwrap() {
        let path = file.unwrap().path();
        std::fs::copy(&path, folder.join(&path)).unwrap();
    }
    for page in [
        "docs/tutorial.md",
        "docs/usage.md",
        "docs/search-tree.md",
        "docs/debugger.md",
        "docs/constraints.md",
        "docs/tabling.md",
        "docs/dicts.md",
        "docs/architecture.md",
    ] {
        let page = std::fs::read_to_string(page).unwrap();
        let mut transcripts = String::new();
        // A block without a command goes on at the same prompt.
        let mut command = "";
        for block in page.split("```console\n").skip(1) {
            let lines = block.split("```").next().unwrap().lines();
            let (queries, mut shown): (Vec<_>, Vec<_>) =
                lines.partition(|it| it.starts_with("?- "));
            if !queries.is_empty() {
                if shown[0].starts_with("$ ") {
                    command = &shown.remove(0)[2..];
                }
                let quoted =
                    queries.iter().map(|it| format!("'{}' ", it[3..].replace('\'', r"'\''")));
                transcripts +=
                    &format!("$ printf '%s\\n' {}| {command}\n", quoted.collect::<String>());
            }
            transcripts += &(shown.join("\n") + "\n");
        }
        check(&transcripts, &folder);
    }
    // To renew the picture, run the first command of docs/search-tree.md.
    let picture = std::fs::read_to_string(folder.join("permutation.svg")).unwrap();
    assert!(picture == include_str!("../../docs/permutation.svg"), "the picture is out of date");
}
