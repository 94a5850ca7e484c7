//! What only Windows has: its paths, its shell and its console. `.ci/windows` runs these under Wine.

mod console;

use crate::loading::{check, engine_with};
use fourport::Grant;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

#[test]
fn paths_come_back_with_forward_slashes() {
    let files = [("sub/a.pl", ":- prolog_load_context(directory, D), assertz(from(D)).\np.")];
    for goal in [
        "absolute_file_name('sub/a.pl', P)",
        r"absolute_file_name('sub\\a', P, [extensions([pl]), access(read)])",
        r"consult('sub\\a'), source_file(p, P)",
        "[sub/a], predicate_property(p, file(P))",
        "[sub/a], from(D), atom_concat(D, '/a.pl', P)",
        "cd(sub), working_directory(D, '..'), atom_concat(D, 'a.pl', P)",
        r"absolute_file_name('sub/a.pl', A), prolog_to_os_filename(A, N), atom_concat('\\\\?\\', N, V), absolute_file_name(V, P)",
    ] {
        let (mut engine, _, folder) =
            engine_with(&files.map(|(name, text)| (name, text.as_bytes())));
        let expected = std::path::absolute(folder.join("sub/a.pl")).unwrap();
        let expected = expected.to_str().unwrap().replace('\\', "/");
        assert!(engine.query(format!("{goal}, write(P)")).unwrap().succeeds().unwrap(), "{goal}");
        assert_eq!(engine.take_output(), expected, "{goal}");
    }
    for (goal, output) in [
        (r"tmp_file(a, F), \+ sub_atom(F, _, _, _, \)", ""),
        (r"expand_file_name('sub\\*.pl', Files), print(Files)", "['sub/a.pl']"),
        (r"file_directory_name('C:\\a\\b\\c.pl', D), write(D)", "C:/a/b"),
        (r"absolute_file_name('\\\\?\\UNC\\server\\share\\a', P), write(P)", "//server/share/a"),
        ("uri_file_name('file:///c%3A/a%20b', F), write(F)", "c:/a b"),
        ("uri_file_name(U, 'C:/a b'), write(U)", "file:///C%3A/a%20b"),
        ("relative_file_name('C:/a/b/c', 'C:/a/d/e', R), write(R)", "../b/c"),
        (r"file_name_extension(_, E, 'a.b\\c'), print(E)", "''"),
        // Wine refuses to empty a device, as the mode `write` asks.
        (
            "absolute_file_name(nul, P), write(P), open(nul, append, S), write(S, lost), close(S)",
            "//./nul",
        ),
        ("setenv('Word', tea), getenv('WORD', V), write(V)", "tea"),
    ] {
        check(&files, goal, output, &[]);
    }
}

#[test]
fn a_file_loads_once_however_its_name_is_written() {
    let goal = r"ensure_loaded(sub/a), ensure_loaded('sub\\a.pl'), ensure_loaded('SUB/A.PL')";
    check(&[("sub/a.pl", ":- write(loaded).")], goal, "loaded", &[]);
}

#[test]
fn patterns_and_extensions_ignore_case() {
    for (goal, output) in [
        ("expand_file_name('*.pl', Files), print(Files)", "['A.PL','b.pl']"),
        ("expand_file_name('B*', Files), print(Files)", "['b.pl']"),
        ("file_name_extension(Base, pl, 'A.PL'), print(Base)", "'A'"),
        ("file_name_extension(_, Extension, 'A.PL'), print(Extension)", "'PL'"),
        ("file_name_extension('A.PL', pl, Name), print(Name)", "'A.PL'"),
    ] {
        check(&[("A.PL", ""), ("b.pl", "")], goal, output, &[]);
    }
}

#[test]
fn the_command_expands_wildcards_in_the_names_of_files() {
    let files: [(&str, &[u8]); 3] =
        [("[1]A.PL", b":- write(a)."), ("[1]b.pl", b":- write(b)."), ("[1]c.txt", b":- write(c).")];
    let (_, _, folder) = engine_with(&files);
    let run = |pattern| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
        let output =
            command.current_dir(&folder).args([pattern, "-g", "write(*)"]).output().unwrap();
        (String::from_utf8(output.stdout).unwrap(), output.status.code())
    };
    assert_eq!(run(r".\[1]*.pl"), ("ab*".into(), Some(0)));
    assert_eq!(run("*.none").1, Some(2));
}

#[test]
fn a_command_runs_in_cmd_with_the_engines_directory_and_variables() {
    let (mut engine, _, folder) = engine_with(&[]);
    engine.grant(Grant::Environment);
    engine.grant(Grant::Shell);
    let goal = r#"shell('exit 3', 3), make_directory('mine øvinger'), cd('mine øvinger'),
        setenv(word, tea), shell('echo %word%>"a b.txt"')"#;
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
    assert_eq!(std::fs::read(folder.join("mine øvinger/a b.txt")).unwrap(), b"tea\r\n");
}

#[test]
fn the_command_loads_what_notepad_saves() {
    let (_, _, folder) = engine_with(&[]);
    let folder = folder.join("Åse Ødegård/課題 1");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("main.pl"), "\u{feff}:- ['blåbær'].\r\n").unwrap();
    std::fs::write(folder.join("blåbær.pl"), "\u{feff}% jam\r\np('sø\\\r\nt').\r\n").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
    let output =
        command.arg(folder.join("main.pl")).args(["-g", "p(X), write(X-é)"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "søt-é");
}

#[test]
fn a_closed_pipe_ends_the_command_without_a_word() {
    for task in [["--query", "between(1, inf, N)"], ["-g", "repeat, writeln(again), fail"]] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
        command.args(task).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(141), "")
        );
    }
}
