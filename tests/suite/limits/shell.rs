//! `shell/2` runs only under its grant, and within the limits. Links in trees of files are here
//! too, since a shell makes them.

use super::{check, expect, outcome};
use fourport::{Engine, ErrorKind, Grant};
use std::path::PathBuf;
use std::time::Duration;

const REFUSED: &str = "permission_error(run, shell_command,";

/// An engine with every grant but that of the standard streams, in a new directory.
fn engine_in(name: &str) -> (Engine, PathBuf) {
    let directory = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&directory);
    std::fs::create_dir_all(&directory).unwrap();
    let mut engine = Engine::new();
    [Grant::Files, Grant::Environment, Grant::Shell].into_iter().for_each(|it| engine.grant(it));
    let entered = engine.query("cd(D)").unwrap().bind("D", directory.to_str().unwrap()).succeeds();
    assert!(entered.unwrap());
    (engine, directory)
}

#[test]
fn a_command_has_the_engines_directory_and_variables() {
    let (mut engine, _) = engine_in("shell_runs");
    let cases = [
        ("shell('exit 3', 3), shell(true)", "yes"),
        ("shell('exit 3')", "no"),
        ("shell('kill -9 $$', 137)", "yes"),
        ("setenv(word, 'a b'), shell('printf %s \"$word\" > f'), size_file(f, 3)", "yes"),
        ("open(g, write, S), write(S, x), shell('test -s g'), close(S)", "yes"),
        ("shell(_)", "instantiation_error"),
    ];
    check(cases, |(goal, expected)| expect(&mut engine, goal, expected));
}

#[test]
fn the_other_grants_do_not_allow_a_command() {
    let mut engine = Engine::new();
    engine.grant(Grant::Files);
    engine.grant(Grant::Environment);
    assert!(outcome(&mut engine, "shell(true)").starts_with(REFUSED));
}

#[test]
fn a_command_sees_no_environment_that_was_not_granted() {
    let goal = "shell('test -n \"$CARGO_MANIFEST_DIR\"')";
    let mut engine = Engine::new();
    engine.grant(Grant::Shell);
    assert_eq!(outcome(&mut engine, goal), "no");
    engine.grant(Grant::Environment);
    assert_eq!(outcome(&mut engine, goal), "yes");
}

#[test]
fn a_check_runs_no_command() {
    let (mut engine, directory) = engine_in("shell_check");
    let program = ":- if(shell('touch made')).\n:- endif.";
    assert!(engine.check(program).unwrap()[0].message().contains("shell"));
    assert!(!directory.join("made").exists());
    engine.load(program).unwrap();
    assert!(directory.join("made").exists());
}

#[test]
fn a_submission_runs_no_command() {
    let (_, directory) = engine_in("shell_marking");
    let made = directory.join("made");
    let files = ["submission.pl", "tests.plt"].map(|name| directory.join(name));
    std::fs::write(&files[0], format!(":- shell('touch \"{}\"').", made.display())).unwrap();
    std::fs::write(&files[1], "").unwrap();
    let mut engine = Engine::new();
    engine.grant(Grant::Shell);
    engine.frontend().load_for_marking([&files[0]], [&files[1]]).unwrap();
    assert!(!made.exists());
    assert!(outcome(&mut engine, "shell(true)").starts_with(REFUSED));
}

#[test]
fn a_limit_ends_a_command() {
    let (mut engine, directory) = engine_in("shell_limit");
    let goal = "catch(call_with_time_limit(0.05, shell('sleep 60')), time_limit_exceeded, fail)";
    assert_eq!(outcome(&mut engine, goal), "no");
    let canceller = engine.canceller();
    let watcher = std::thread::spawn(move || {
        while !directory.join("id").exists() {
            std::thread::sleep(Duration::from_millis(5));
        }
        canceller.cancel();
    });
    let goal = "shell('echo $$ > new; mv new id; exec sleep 60')";
    assert_eq!(engine.query(goal).unwrap().succeeds().unwrap_err().kind(), ErrorKind::Cancelled);
    watcher.join().unwrap();
    assert_eq!(outcome(&mut engine, "shell('kill -0 $(cat id)')"), "no");
}

#[test]
fn links_in_a_tree_do_no_harm() {
    let (mut engine, _) = engine_in("shell_links");
    let make = "mkdir kept tree; echo x > kept/f; ln -s ../kept tree/out; ln -s . tree/loop; \
                ln kept/f twin";
    let cases = [
        (&*format!("shell('{make}')"), "yes"),
        ("read_link('tree/out', '../kept', Target), same_file(Target, kept)", "yes"),
        (
            "findall(P, directory_member(tree, P, [recursive(true)]), Paths), \
             Paths == ['tree/loop', 'tree/out', 'tree/out/f']",
            "yes",
        ),
        ("copy_file('kept/f', 'tree/out')", "permission_error(overwrite"),
        ("copy_file('kept/f', twin)", "permission_error(overwrite"),
        ("directory_member('', _, [file_errors(error)])", "existence_error(directory, '')"),
        ("delete_directory_and_contents(tree), size_file('kept/f', 2)", "yes"),
    ];
    check(cases, |(goal, expected)| expect(&mut engine, goal, expected));
}
