//! The prompt, through a real pseudo-terminal.

#![cfg(unix)]

use rexpect::session::{Options, PtySession, spawn_with_options};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A history file that does not exist yet.
fn new_history(name: &str) -> PathBuf {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.history"));
    _ = std::fs::remove_file(&file);
    file
}

/// Runs `command` on a terminal where Ctrl-C works. A background job ignores that signal and so do
/// its children, but a handler is not handed down: setting one here gives them the default.
fn spawn(command: Command, options: Options) -> PtySession {
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always).unwrap();
    spawn_with_options(command, options).unwrap()
}

/// Starts the command with the queens loaded, and waits for its prompt.
fn start(history: &Path) -> PtySession {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
    command.arg("programs/queens.pl").env("FOURPORT_HISTORY", history).env("TERM", "xterm");
    let options = Options::new().timeout_ms(Some(30_000)).strip_ansi_escape_codes(true);
    let mut session = spawn(command, options);
    session.exp_string("?- ").unwrap();
    session
}

/// Types each text, and waits for its reply. A reply that ends the query ends in `?- `.
fn converse(session: &mut PtySession, steps: &[(&str, &str)]) {
    for (typed, reply) in steps {
        // A control key means something else until the terminal has been made raw.
        if typed.starts_with(['\x03', '\x04']) {
            std::thread::sleep(std::time::Duration::from_millis(200));
        }
        session.send(typed).unwrap();
        session.flush().unwrap();
        for line in reply.split_inclusive('\n') {
            let outcome = session.exp_string(&line.replace('\n', "\r\n"));
            outcome.unwrap_or_else(|error| panic!("after {typed:?}: {error}"));
        }
    }
}

pub fn check(name: &str, steps: &[(&str, &str)]) {
    let mut session = start(&new_history(name));
    converse(&mut session, steps);
    converse(&mut session, &[("halt.\r", "")]);
    session.exp_eof().unwrap();
}

#[test]
fn single_keys_choose_the_answers() {
    check(
        "keys",
        &[
            ("solution(P).\r", "P = [5, 2, 6, 1, 7, 4, 8, 3] "),
            (";", ";\nP = [6, 3, 5, 7, 1, 4, 2, 8] "),
            ("\r", ".\n\n?- "),
            ("between(1, 4, N).\r", "N = 1 "),
            ("?", "the next answer\nAction? "),
            (" ", ";\nN = 2 "),
            ("a", ";\nN = 3 ;\nN = 4.\n\n?- "),
            ("X = 1 ; fail.\r", "X = 1 "),
            (";", ";\nfalse.\n?- "),
        ],
    );
}

/// Ctrl-Right, F1, F5, Shift-F5, Alt-Left with two escapes, and F1 on the Linux console. If one
/// were read in pieces, it would ask twice, or its `;` would bring the next answer.
#[test]
fn an_escape_sequence_is_one_key() {
    let mut session = start(&new_history("sequences"));
    for key in ["\x1b[1;5C", "\x1bOP", "\x1b[15~", "\x1b[15;2~", "\x1b\x1b[D", "\x1b[[A"] {
        converse(&mut session, &[("between(1, 3, N).\r", "N = 1 "), (key, "Action? ")]);
        converse(&mut session, &[(";", "")]);
        assert_eq!(session.exp_string("N = 2 ").unwrap(), ";\r\n", "{key:?}");
        converse(&mut session, &[("\r", ".\n\n?- "), ("print(1+1), get_single_char(C).\r", "1+1")]);
        converse(&mut session, &[(&format!("{key}y"), "C = 121.\n?- ")]);
    }
}

/// As keys, the pasted text would ask for all the answers, and abort the trace.
#[test]
fn a_paste_is_one_key_that_means_nothing() {
    let paste = "\x1b[200~a; b.\r\x1b[201~";
    check(
        "paste-as-key",
        &[
            ("between(1, 4, N).\r", "N = 1 "),
            (paste, "the next answer\nAction? "),
            (";", ";\nN = 2 "),
            ("\r", ".\n\n?- "),
            ("trace, atom(a).\r", "atom(a) ? "),
            (paste, "atom(a) ? "),
            ("c", "creep\n"),
            ("n", "no debug\ntrue.\n"),
        ],
    );
}

#[test]
fn a_query_may_span_lines_or_share_one() {
    check(
        "lines",
        &[
            ("X = 'a. b',\r", "|    "),
            ("Y = 2. Z is 1 + 2.\r", "X = 'a. b',\nY = 2.\nZ = 3.\n?- "),
            ("unfinished(\r", "|    "),
            ("\x03", "?- "),
            ("X = 3. /* three */\r", "X = 3.\n?- "),
            ("write(open).\r", "open\ntrue.\n?- "),
        ],
    );
}

#[test]
fn errors_and_interrupts_keep_the_program() {
    check(
        "errors",
        &[
            ("assertz(kept(1)).\r", "true.\n?- "),
            ("X is foo + 1.\r", "error"),
            ("", "?- "),
            ("a b.\r", "error"),
            ("", "?- "),
            ("print(1+1), nl, catch((repeat, fail), _, true).\r", "1+1\n"),
            ("\x03", "abort? "),
            ("c", "continue\n"),
            ("\x03", "abort? "),
            ("a", "% Execution aborted.\n?- "),
            ("call_cleanup(member(X, [1, 2]), throw(lost)).\r", "X = 1 "),
            ("\r", "exception: lost"),
            ("", "?- "),
            ("read(X).\r", "|: "),
            ("\x03", "% Execution aborted.\n?- "),
            ("kept(X).\r", "X = 1.\n?- "),
        ],
    );
}

#[test]
fn a_program_reads_the_terminal() {
    check(
        "reading",
        &[
            ("read(X).\r", "|: "),
            ("tea(2).\r", "X = tea(2).\n?- "),
            ("get_char(C).\r", "|: "),
            ("xyz\r", "C = x.\n?- "),
            ("print(1+1), get_single_char(C).\r", "1+1"),
            ("y", "C = 121.\n?- "),
        ],
    );
}

#[test]
fn pasted_and_typed_ahead_lines_reach_the_reader() {
    check(
        "ahead",
        &[
            ("read(X).\rtea(2).\rY = 3.\r", "X = tea(2).\nY = 3.\n?- "),
            ("\x1b[200~[user].\np(1).\np(2).\x1b[201~\r", "|: p(2).\n|: "),
            ("\x04", "true.\n?- "),
            ("findall(X, p(X), L).\r", "L = [1, 2].\n?- "),
        ],
    );
}

/// Runs a line of the shell, in which `$0` is the command and `$1` a file that does not exist yet.
fn shell(name: &str, line: &str) -> (PtySession, PathBuf) {
    let mut command = Command::new("sh");
    let file = new_history(name);
    command.args(["-c", line, env!("CARGO_BIN_EXE_fourport")]).arg(&file).env("TERM", "xterm");
    (spawn(command, Options::new().timeout_ms(Some(30_000))), file)
}

#[test]
fn a_log_of_the_prompt_has_no_escape_codes() {
    let (mut session, log) = shell("log", r#""$0" -q | tee "$1""#);
    converse(&mut session, &[("", "?- "), ("X = 1.\r", "X = 1.\n?- "), ("halt.\r", "")]);
    session.exp_eof().unwrap();
    assert_eq!(std::fs::read_to_string(log).unwrap(), "?- X = 1.\n\n?- ");
}

#[test]
fn ctrl_c_ends_a_goal_and_loses_no_output() {
    for (name, task, written) in [
        (
            "loop",
            r#"-g "writeln(kept), writeln(user_error, ready), write(too), repeat, fail" >"$1""#,
            "too",
        ),
        (
            "tree",
            r#"--query "writeln(ready), read(_)" --tree "$1.dot"; mv "$1.dot" "$1""#,
            "digraph",
        ),
    ] {
        let (mut session, file) = shell(name, &format!(r#"trap : INT; "$0" {task}"#));
        converse(&mut session, &[("", "ready\n"), ("\x03", "")]);
        session.exp_eof().unwrap();
        assert!(std::fs::read_to_string(file).unwrap().contains(written), "{task}");
    }
}

#[test]
fn long_answers_are_wrapped_and_huge_ones_cut() {
    check(
        "long",
        &[
            (
                "findall(P, solution(P), L).\r",
                "L = [[5, 2, 6, 1, 7, 4, 8, 3], [6, 3, 5, 7, 1, 4, 2, 8],\n     [",
            ),
            ("", "[3, 8, 4, 7, 1, 6, 2, 5]].\n?- "),
            ("format(atom(A), '~*c', [60000, 0'a]).\r", "aaa... .\nprint(X)"),
            ("", "?- "),
        ],
    );
}

#[test]
fn tab_completes_predicates_and_files() {
    check("tab", &[("noatt\t(1, [], 1).\r", "true.\n?- "), ("[prog\tfam\t].\r", "true.\n?- ")]);
}

#[test]
fn history_is_kept_between_runs() {
    let history = new_history("history");
    std::fs::write(&history, b"#V2\nX = caf\xe9.\n").unwrap();
    for keys in ["X is 6 * 7.\r", "\x1b[A\r"] {
        let mut session = start(&history);
        converse(&mut session, &[(keys, "X = 42.\n?- "), ("\x04", "")]);
        session.exp_eof().unwrap();
    }
    assert_eq!(std::fs::read(history.with_added_extension("old")).unwrap(), b"#V2\nX = caf\xe9.\n");
    assert!(std::fs::read_to_string(history).unwrap().starts_with("#V2\nX = caf\u{fffd}.\n"));
}
