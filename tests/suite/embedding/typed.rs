//! `program!`. A reload makes the checks that the compiler does, so most of them are tested by one.

use fourport::{ErrorKind, Source, prolog};
use serde::{Deserialize, Serialize};
use std::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct UserId {
    id: u32,
}

#[derive(Serialize, Deserialize)]
enum Action {
    Read,
    Write,
}

const ANN: UserId = UserId { id: 1 };
const EVE: UserId = UserId { id: 2 };
const POLICY: &str = include_str!("typed.pl");

fourport::program! {
    mod policy;
    facts member_of(user: UserId, group: &str);
    facts banned(user: UserId);
    fn level(user: UserId) -> u32;
    query allow(user: UserId, action: Action) -> bool;
    query members(group: &str) -> Vec<UserId>;
    rules { members(Group, User) :- member_of(User, Group), allow(User, Action::Read). }
    include "typed.pl";
}

fn unfilled() -> policy::Program {
    policy::Program::new(policy::Closures { level: |user: UserId| 4 - user.id }).unwrap()
}

fn filled() -> policy::Program {
    let mut policy = unfilled();
    policy.set_member_of([(ANN, "staff"), (EVE, "staff"), (ANN, "staff")]).unwrap();
    policy.set_banned([]).unwrap();
    policy
}

#[test]
fn a_table_must_be_set_is_replaced_whole_and_has_no_duplicates() {
    let mut policy = unfilled();
    policy.set_member_of([(EVE, "staff")]).unwrap();
    let error = policy.allow(EVE, Action::Read).unwrap_err();
    assert!(error.to_string().contains("call `set_banned` first"), "{error}");

    let mut policy = filled();
    assert_eq!(policy.members("staff").unwrap(), [ANN, EVE]);
    let before = policy.snapshot();
    policy.set_banned([ANN]).unwrap();
    policy.set_banned([EVE]).unwrap();
    assert_eq!(policy.members("staff").unwrap(), [ANN]);
    assert_eq!(before.program().members("staff").unwrap(), [ANN, EVE]);

    let limit = policy.engine().memory_used() + (1 << 20);
    policy.engine().set_memory_limit(limit);
    assert!(policy.set_banned((3..1_000_000).map(|id| UserId { id })).is_err());
    assert_eq!(policy.members("staff").unwrap(), [ANN]);
}

#[test]
fn a_reload_is_held_to_the_declarations() {
    let slips = [
        ("Level < 3.", "Level < .3", "syntax error"),
        ("banned(User)", "banned(Usr)", "singleton variables `User`, `Usr`"),
        ("banned(User)", "baned(User)", "did you mean banned/1?"),
        ("banned(User)", "banned(User, _)", "unknown procedure banned/2"),
        ("banned(User)", "forall(baned(User), true)", "unknown procedure baned/1"),
        ("banned(User)", "maplist([U]>>baned(U), [User])", "unknown procedure baned/1"),
        ("banned(User)", "phrase(baned, [User])", "unknown procedure baned/2"),
        ("banned(User)", "banned(User), label([])", "unknown procedure label/1"),
        ("deny(User, _)", "deny(User)", "no query can reach deny/1"),
        ("deny(User, _)", "dney(User, _)", "did you mean deny/2?"),
        ("allow(User, Action)", "alow(User, Action)", "no rule defines the query allow/2"),
        ("deny(User, _) :- banned(User).", "", "no query makes use of banned/1"),
        ("(User, staff)", "(staff, User)", "but is used as the `group: &str` of member_of"),
        ("\\+ deny(User, Action)", "\\+ deny(Action, User)", "`Action` is the `action: Action`"),
        ("level(User, Level)", "level(User, high), Level = 1", "expected a number"),
        ("staff).", "staff).\nallow(_, raed).", "`raed` cannot be the `action: Action` of allow"),
        ("deny(User, write)", "deny(User, wirte)", "`wirte` cannot be the `action: Action`"),
        ("< 3.", "< 3.\nbanned(_).", "Rust supplies banned/1"),
        ("< 3.", "< 3.\n:- table level/2.", "Rust supplies level/2"),
        ("< 3.", "< 3, retractall(banned(_)).", "Rust supplies banned/1"),
        ("< 3.", "< 3.\nmembers(_, _).", "members/2 is already defined"),
        ("< 3.", "< 3.\nuser:allow(_, _).", "must start with the name of its predicate"),
        ("< 3.", "< 3.\n:- set_prolog_flag(unknown, fail).", "cannot run this directive"),
        // Only the engine finds this one, after it has loaded the rest.
        ("staff).", "staff).\n:- table deny/2 as nonsense.", "nonsense"),
    ];
    let mut policy = filled();
    policy.set_banned([EVE]).unwrap();
    for (sound, slip, expected) in slips {
        let error = policy.reload(POLICY.replace(sound, slip)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Load);
        assert!(error.to_string().contains(expected), "for {slip}: {error}");
        assert_eq!(policy.members("staff").unwrap(), [ANN], "after {slip}");
    }
}

#[test]
fn a_reload_takes_all_ways_of_calling() {
    let ways = [
        "any(banned, [User]). any(Test, List) :- member(X, List), call(Test, X).",
        "phrase(listed, [User]). listed --> [U], { banned(U) }, ([] ; \\+ listed).",
        "include([U]>>banned(U), [User], [_]).",
        "setof(U, X^(banned(U), X = U), All), lists:memberchk(User, All).",
        "last(User, _). last(User, _), banned(User) => true. last(_, _) => fail.",
        "worst(User, _). :- table worst(_, lattice(first/3)). first(A, _, A). worst(U, 1) :- banned(U).",
        "banned(User), \\+ pardoned(User). :- dynamic pardoned/1.",
        "listed(User). :- op(700, xfx, on). listed(U) :- U on list. U on list :- banned(U).",
        "banned(User), Known = _{level: 2}, level(User, Known.level).",
        "ranked(User). :- use_module(library(clpfd)). ranked(U) :- banned(U), N #= 1, label([N]).",
    ];
    for way in ways {
        let mut policy = filled();
        policy.set_banned([EVE]).unwrap();
        let rules =
            POLICY.replace("deny(User, _) :- banned(User).", "") + "deny(User, _) :- " + way;
        policy.reload(rules).unwrap_or_else(|error| panic!("for {way}: {error}"));
        assert_eq!(policy.members("staff").unwrap(), [ANN], "for {way}");
    }
}

#[test]
fn a_reload_replaces_the_included_file() {
    let mut policy = filled();
    assert!(!policy.allow(EVE, Action::Write).unwrap());
    assert!(!policy.explain_allow(EVE, Action::Write).unwrap().holds);
    let least = 2;
    let lenient = prolog! {
        allow(User, _) :- ~+ banned(User), level(User, Level), Level >= %{least}.
    };
    policy.reload(lenient).unwrap();
    assert!(policy.allow(EVE, Action::Write).unwrap());
    policy.reload_file("tests/suite/embedding/typed.pl").unwrap();
    assert!(!policy.allow(EVE, Action::Write).unwrap());

    let error = policy.reload(Source::named("new.pl", "\nallow(U, _) :- baned(U).")).unwrap_err();
    let fault = &error.diagnostics()[0];
    assert_eq!((fault.file(), fault.line(), fault.column()), (Some("new.pl"), Some(2), Some(16)));
    let missing = policy.reload_file("tests/no such file.pl").unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
}

#[test]
fn closures_and_queries_have_each_number_of_answers() {
    // The generated module has a `Request` too.
    #[derive(Serialize)]
    struct Request<'a>(&'a str);

    fourport::program! {
        mod text;
        fn words(text: &str) -> Vec<(usize, String)>;
        fn parse(word: String) -> anyhow::Result<i64>;
        request fn half(number: i64) -> Option<i64>;
        request fn note(number: &i64) -> Result<bool, std::io::Error>;
        request skipped(place: usize);
        query halves(request: Request<'_>) -> Vec<(usize, i64)>;
        query first(request: &Request<'_>) -> Option<i64>;
        query r#final(request: &Request<'_>) -> i64;
        rules {
            halves(Request, Place, Half) :-
                Text = Request, words(Text, Place, Word), ~+ skipped(Place),
                parse(Word, Number), note(Number), half(Number, Half).
            first(Request, Half) :- halves(Request, _, Half).
            final(Request, Half) :- findall(H, first(Request, H), All), last(All, Half).
        }
    }

    let mut program = text::Program::new(text::Closures {
        words: |text: &str| text.split(' ').map(String::from).enumerate().collect(),
        parse: |word: String| Ok(word.parse()?),
    })
    .unwrap();
    let mut noted = Vec::new();
    let supplied = text::Request {
        half: |number: i64| (number % 2 == 0).then_some(number / 2),
        note: |number: &i64| {
            noted.push(*number);
            Ok(true)
        },
        skipped: [1],
    };
    let mut scope = program.request(supplied).unwrap();
    assert_eq!(scope.halves(Request("2 4 5 8")).unwrap(), [(0, 1), (3, 4)]);
    assert_eq!(scope.first(&Request("7")).unwrap(), None);
    assert_eq!(scope.r#final(&Request("2 x 6")).unwrap(), 3);
    assert!(scope.r#final(&Request("7")).unwrap_err().to_string().contains("has no answer"));
    let error = scope.first(&Request("x")).unwrap_err();
    assert!(error.source().unwrap().is::<std::num::ParseIntError>());
    drop(scope);
    assert_eq!(noted, [2, 5, 8, 7, 2, 6, 7]);
}

#[test]
fn a_tabled_rule_follows_its_table() {
    fourport::program! {
        mod graph;
        facts edge(from: u8, to: u8);
        query reach(from: u8) -> Vec<u8>;
        rules {
            :- table reach/2.
            reach(From, To) :- edge(From, To).
            reach(From, To) :- reach(From, Middle), edge(Middle, To).
        }
    }
    let mut graph = graph::Program::new().unwrap();
    graph.set_edge([(1, 2), (2, 1)]).unwrap();
    assert_eq!(graph.reach(1).unwrap().len(), 2);
    graph.set_edge([]).unwrap();
    assert!(graph.reach(1).unwrap().is_empty());
    graph.set_edge([(1, 3)]).unwrap();
    assert_eq!(graph.reach(1).unwrap(), [3]);
}

/// Fails to compile if a type loses what the guide promises of threads.
const _: fn() = || {
    fn shared<Value: Send + Sync>() {}
    fn sent<Value: Send>() {}
    shared::<policy::Snapshot>();
    sent::<policy::Program>();
};
