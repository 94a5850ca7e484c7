//! What a marking script sees of messages: `message_hook/3` and the counts of `statistics/2`.

use crate::loading::engine_with;

const FLAWED: &[u8] = b"p(X).\nq(1 a).\nr.\np(1).\n:- fail.\n:- throw(error(oops, _)).";

/// What a goal writes with this hook in place, and how many messages are shown.
fn run(hook: &str, goal: &str) -> (String, usize) {
    let (mut engine, messages, _) = engine_with(&[("a.pl", FLAWED)]);
    engine.load(hook).unwrap();
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
    let shown = messages.lock().unwrap().len();
    (engine.take_output(), shown)
}

const COUNTS: &str = "[a], statistics(errors, E), statistics(warnings, W), write(E-W)";

#[test]
fn a_hook_sees_each_message_of_a_load_and_may_keep_it() {
    let hook = "user:message_hook(M, Kind, _) :- functor(M, Name, _), write(Kind:Name), nl, Kind == error.";
    let seen = "warning:singletons\nerror:error\nwarning:(discontiguous)\nwarning:goal_failed\nerror:error\n";
    assert_eq!(run(hook, COUNTS), (format!("{seen}0-3"), 3));
    assert_eq!(run("", COUNTS), ("2-3".into(), 5));
}

#[test]
fn a_hook_gets_the_words_and_the_place() {
    let hook = "message_hook(error(syntax_error(_), file(_, Line, _, _)), error, Lines) :-
                    write(Line), print_message_lines(user_output, ' ', Lines).";
    let (output, shown) = run(hook, "[a]");
    assert!(output.starts_with("2 a.pl:2: syntax error") && shown == 4, "{output}");
}

#[test]
fn a_hook_may_report_and_throw() {
    let again = "message_hook(M, _, _) :- print_message(error, M).";
    assert_eq!(run(again, "print_message(warning, format(x, []))").1, 1);
    let throwing = "message_hook(_, _, _) :- throw(up).";
    let goal = "catch(print_message(error, error(oops, _)), up, write(caught))";
    assert_eq!(run(throwing, goal), ("caught".into(), 1));
}

#[test]
fn a_message_can_be_had_as_text() {
    let goal = "catch(_ is 1 / 0, E, true), message_to_string(E, S), write(S)";
    assert_eq!(run("", goal).0, "division by zero");
}
