//! Regular expressions: what is refused, and how a search meets the limits.

use super::shapes::on_small_stack;
use super::{check, expect};
use fourport::{Engine, ErrorKind};
use std::time::Duration;

/// Binds `T` to so many of the letter `a`.
fn letters(count: usize) -> String {
    format!("format(string(T), '~*c', [{count}, 0'a])")
}

#[test]
fn a_pattern_that_cannot_be_honoured_is_an_error() {
    let mut engine = Engine::new();
    let lacking = ["(a(?R)?b)", "(a)(?1)", "(?|(a)|(b))", "a(*SKIP)b", "(a)?(?(1)b)", "\\\\X"];
    check(lacking, |pattern| {
        let goal = format!("re_match('{pattern}', ab)");
        expect(&mut engine, &goal, "domain_error(regular_expression")
    });
    let invalid = ["[a", "a)", "a**", "{2}", "a{3,2}", "\\\\y", "\\\\2", "[z-a]", "\\\\p{Nope}"];
    check(invalid, |pattern| {
        expect(&mut engine, &format!("re_match('{pattern}', ab)"), "syntax_error")
    });
    let option = "re_match(a, a, [newline(crlf)])";
    assert_eq!(expect(&mut engine, option, "domain_error(regex_option"), None);
}

#[test]
fn an_empty_match_does_not_hide_the_next() {
    let mut engine = Engine::new();
    let goals = [r#"re_replace("x*"/g, -, axé, "-a--é-")"#, r#"re_replace("|a"/g, -, a, "---")"#];
    check(goals, |goal| expect(&mut engine, goal, "yes"));
}

#[test]
fn a_search_stops_at_the_limits() {
    // The first backtracks without end, and the second scans the rest of the text at each step.
    let searches = [(40, r"^(a|aa|(?=a)a)*\\1(?=b)"), (300_000, r"(?=.*b)a(?<=a)a")];
    for (count, pattern) in searches {
        let goal = format!("{}, re_match('{pattern}', T)", letters(count));
        let mut engine = Engine::new();
        engine.set_time_limit(Some(Duration::from_millis(30)));
        let stopped = engine.query(&*goal).unwrap().succeeds();
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::TimeLimit, "{pattern}");
    }
    let mut engine = Engine::new();
    engine.set_inference_limit(Some(10_000));
    let goal = format!("{}, re_match('{}', T)", letters(40), searches[0].1);
    let stopped = engine.query(&*goal).unwrap().succeeds();
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::InferenceLimit);
}

#[test]
fn patterns_and_matches_stay_within_memory_and_stack() {
    on_small_stack(|| {
        let mut engine = Engine::new();
        engine.set_memory_limit(1 << 20);
        let nested =
            |depth| format!("re_match('{}a{}', aa)", "(b|".repeat(depth), ")+c?".repeat(depth));
        let cases = [
            (nested(50), "yes"),
            (nested(51), "domain_error(regular_expression"),
            ("re_match('((a{99}){99}){99}', a)".into(), "resource_error(memory)"),
            (format!("{}, re_split('(((a)))', T, _)", letters(100_000)), "resource_error(memory)"),
        ];
        check(cases, |(goal, expected)| expect(&mut engine, &goal, expected));
    });
}
