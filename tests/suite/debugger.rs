//! The debugger's keys through a real pseudo-terminal, and traces as the command prints them.

#![cfg(unix)]

use crate::terminal::check;
use std::path::Path;
use std::process::Command;

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn transcripts() {
    crate::command::check(include_str!("../tracing/transcripts.txt"), Path::new("tests/tracing"));
}

#[test]
fn stepping_back_repeats_no_side_effect() {
    check(
        "back",
        &[
            ("trace, flag(n, N, N + 1), insert(a, [], L).\r", "Call: (1) flag(n, N, N+1) ? "),
            ("b", "back\n  The log starts here.\nCall: (1) flag(n, N, N+1) ? "),
            ("c", "creep\nExit: (1) flag(n, 0, 0+1) ? "),
            ("\r", "creep\nCall: (1) insert(a, [], L) ? "),
            ("b", "back\nExit: (1) flag(n, 0, 0+1) [1 back] ? "),
            ("b", "back\nCall: (1) flag(n, N, N+1) [2 back] ? "),
            ("r", "step forward to it first.\nCall: (1) flag(n, N, N+1) [2 back] ? "),
            ("s", "skip\nExit: (1) flag(n, 0, 0+1) [1 back] ? "),
            (" ", "forward\nCall: (1) insert(a, [], L) ? "),
            ("c", "creep\nExit: (1) insert(a, [], [a]) ? "),
            ("d", "detail on\n Take: (1) clause 1 of insert/3 (queens.pl:"),
            ("", "binding L = [a]\nExit: (1) insert(a, [], [a]) ? "),
            ("n", "no debug\nN = 0,\nL = [a].\n?- "),
            ("flag(n, N, N).\r", "N = 1.\n?- "),
        ],
    );
}

#[test]
fn an_arrow_takes_one_step_whatever_is_held_with_it() {
    check(
        "arrows",
        &[
            ("trace, insert(a, [], L), safe([]).\r", "Call: (1) insert(a, [], L) ? "),
            ("\x1b[1;5C", "creep\nExit: (1) insert(a, [], [a]) ? "),
            ("\x1bOC", "creep\nCall: (1) safe([]) ? "),
            ("\x1b[1;2D", "back\nExit: (1) insert(a, [], [a]) [1 back] ? "),
            ("n", "no debug\nL = [a].\n?- "),
        ],
    );
}

#[test]
fn keys_show_the_goals_the_clause_and_the_alternatives() {
    check(
        "views",
        &[
            ("spy(noattack/3).\r", "% Spy point on noattack/3\n[debug] ?- "),
            ("insert(1, [2], P), safe(P).\r", "    Call: (3) noattack(2, [], 1) ? "),
            ("g", "goals\n  (3) noattack(2, [], 1)  in safe/1"),
            ("", "  (2) safe([2])  in safe/1"),
            ("", "  (1) safe([1, 2])\n ? "),
            ("A", "alternatives\n  (1) clause 3 for insert(1, [2], [1, 2])\n ? "),
            ("l", "leap\n    Exit: (3) noattack(2, [], 1) ? "),
            ("l", "leap\n  Call: (2) noattack(1, [2], 1) ? "),
            ("c", "creep\n    Call: (3) 2-1=\\=1 ? "),
            ("L", "|     First - Y =\\= Xdist,\n|     ^^^^^^^^^^^^^^^^^^^\n  Y = 1\n  First = 2\n"),
            ("", "  Dist1 is unbound\n ? "),
            ("u", "up\n  Fail: (2) noattack(1, [2], 1) ? "),
            ("r", "retry\n  Call: (2) noattack(1, [2], 1) ? "),
            ("f", "fail\n  Fail: (2) noattack(1, [2], 1) ? "),
            ("h", "step back"),
            ("", "this help\n ? "),
            ("a", "abort\n% Execution aborted.\n[trace] ?- "),
            ("nodebug.\r", "true.\n?- "),
        ],
    );
}

#[test]
fn the_past_has_its_variables_and_the_inside_of_a_skipped_goal() {
    check(
        "past",
        &[
            ("trace, insert(a, [1], L), L = [1|_].\r", "Call: (1) insert(a, [1], L) ? "),
            ("v", "that began untraced.\n  L is unbound\n ? "),
            ("s", "Exit: (1) insert(a, [1], [a, 1]) ? "),
            ("c", "Call: (1) [a, 1]=[1|_1] ? "),
            ("c", "Fail: (1) [a, 1]=[1|_1] ? "),
            ("c", "Redo: (1) insert(a, [1], [a, 1]) ? "),
            ("s", "skip\nExit: (1) insert(a, [1], [1, a]) ? "),
            ("b", "Exit: (2) insert(a, [], [a]) [1 back] ? "),
            ("b", "Call: (2) insert(a, [], T1) [2 back] ? "),
            ("v", "  the query\n  L = [1|T1]\n"),
            ("", "  T1 is unbound\n ? "),
            ("g", "  (1) insert(a, [1], [1|T1])\n ? "),
            ("u", "up\nExit: (1) insert(a, [1], [1, a]) ? "),
            ("n", "L = [1, a].\n?- "),
        ],
    );
}

#[test]
fn tracing_can_start_at_an_answer_or_an_interrupt() {
    check(
        "break_in",
        &[
            ("insert(a, [1], L).\r", "L = [a, 1] "),
            ("t", ";\nRedo: (1) insert(a, [1], [a, 1]) ? "),
            ("c", "creep\n  Call: (2) insert(a, [], _1) ? "),
            ("u", "up\nExit: (1) insert(a, [1], [1, a]) ? "),
            ("n", "L = [1, a].\n?- "),
            ("print(go), nl, repeat, safe([1, 2]).\r", "go\n"),
            ("\x03", "t to trace, a or Enter to abort? "),
            ("t", "trace\n  Call: (2) "),
            ("", " ? "),
            ("a", "% Execution aborted.\n?- "),
            ("nodebug.\r", "true.\n?- "),
        ],
    );
}

#[test]
fn ports_are_coloured_unless_the_user_declines() {
    for (no_colour, call) in [("", "\x1b[1m\x1b[36mCall:\x1b[0m (1) nl"), ("1", "Call: (1) nl")] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
        command.args(["--trace", "-g", "nl"]).env("TERM", "xterm").env("NO_COLOR", no_colour);
        let mut session = rexpect::session::spawn_command(command, Some(30_000)).unwrap();
        assert_eq!(session.read_line().unwrap(), call);
    }
}
