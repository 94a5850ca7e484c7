//! `prolog!` and `include_prolog!`. What they refuse to compile is in `tests/compiling/`.

use super::{check, term};
use fourport::{Document, Engine, ErrorKind, Source, Term, include_prolog, prolog};
use serde::{Deserialize, Serialize};

#[test]
fn tokens_read_as_the_prolog_they_stand_for() {
    let cases: &[(Source, &str)] = &[
        (
            prolog!(A =~= B, ~+ a, ~+ (a, b), A ~= B, A ~== B),
            r"A =\= B, \+ a, \+ (a, b), A \= B, A \== B",
        ),
        (prolog!(X is 7 / / 2 /~ 1 ~/ ~ 4), r"X is 7 // 2 /\ 1 \/ \ 4"),
        (
            prolog!(X =.. [a | T], X =< 1.5, X >= 1.0e-3, X @< Y),
            "X =.. [a|T], X =< 1.5, X >= 0.001, X @< Y",
        ),
        (
            prolog! { f(-1, - 1, 2 - 1, a - -1, -(1), - (a)) },
            "f(-1, - 1, 2 - 1, a - -1, -(1), - (a))",
        ),
        (prolog!(a --> [x], {b}, (c -> d ; e *-> f), !.), "a --> [x], {b}, (c -> d ; e *-> f), !"),
        (
            prolog!(move(a), type(X), X mod (2), [X]>>g, m:p, X^q),
            "move(a), type(X), X mod 2, [X]>>g, m:p, X^q",
        ),
        (
            prolog!(f("a~b. / / %", "\u{e9}\x41\0\n\\\"", '~', '\'', 'A')),
            r#"f("a~b. / / %", "éA\0\\n\\\"", ~, '\'', 'A')"#,
        ),
        (
            prolog!(f(r"'Mo i Rana'", r"0'a", r#"\+ "~""#, 0xff, blåbær)),
            r#"f('Mo i Rana', 97, \+ "~", 255, blåbær)"#,
        ),
    ];
    for (source, expected) in cases {
        assert_eq!(
            source.text().parse::<Term>().unwrap(),
            term(expected),
            "for {}",
            source.text().trim()
        );
    }
}

#[test]
fn full_stops_end_clauses() {
    let mut engine = Engine::new();
    let program = prolog! {
        a(1). a(2).
        /// Documentation is a comment too.
        :- dynamic b/1.
        b(X) :- X = 1. b(X) :- Y = 2.5, X = Y.
        b(X) :- X = 3, !.
        c --> [].
    };
    engine.load(program).unwrap();
    engine.load(prolog! { a(3). }).unwrap();
    engine.load(prolog! {}).unwrap();
    check(
        &mut engine,
        &[
            ("a(X)", "X = 1 ; X = 2 ; X = 3"),
            ("b(X)", "X = 1 ; X = 2.5 ; X = 3"),
            ("c([], [])", "true"),
        ],
    );
}

#[test]
fn a_load_reports_each_fault_on_its_line_and_goes_on() {
    let mut engine = Engine::new();
    let start = line!() as usize;
    let program = prolog! {
        drink(tea).
        :- X = "a\nb", atom_length(X, 0), X = 1
           ; throw(spilt).
        drink(water).
        atom(tea).
    };
    let error = engine.load(program).unwrap_err();
    let places: Vec<_> = error.diagnostics().iter().map(|it| (it.file(), it.line())).collect();
    assert_eq!(places, [3, 6].map(|line| (Some(file!()), Some(start + line))), "{error}");
    assert_eq!(error.kind(), ErrorKind::Load);
    check(&mut engine, &[("drink(D)", "D = tea ; D = water")]);
}

#[test]
#[expect(deprecated, reason = "the macro warns of the singleton")]
fn a_clause_that_a_rust_keyword_names_has_its_line_and_column() {
    let start = line!() as usize;
    let program = prolog! {
        type(int).
        type(Oops).
    };
    let error = Engine::strict().load(program).unwrap_err();
    let singleton = &error.diagnostics()[0];
    assert_eq!((singleton.line(), singleton.column()), (Some(start + 3), Some(14)));
}

#[test]
fn comments_in_words_may_follow_a_term() {
    let mut engine = Engine::new();
    let program = prolog! {
        sign(N, Sign) :-
            (   N < 0 // below zero
            ->  Sign = minus /* 2 */
            ;   Sign = plus
            ). // 2
    };
    engine.load(program).unwrap();
    check(&mut engine, &[("sign(-1, S)", "S = minus")]);
}

#[test]
fn another_macro_can_supply_tokens() {
    macro_rules! twice {
        ($name:ident, $number:expr) => {
            prolog! { $name($number). $name(f($number)). }
        };
    }
    let mut engine = Engine::new();
    engine.load(twice!(level, -1)).unwrap();
    check(&mut engine, &[("level(L)", "L = -1 ; L = f(-1)")]);
}

#[test]
fn operators_from_elsewhere_are_named_at_the_start() {
    let mut engine = Engine::new();
    let program = prolog! { :- use_module(library(clpfd)). :- op(700, xfx, costs). tea costs 3. };
    engine.load(program).unwrap();
    let query = prolog! {
        #![use_module(library(clpfd))]
        #![op(700, xfx, costs)]
        tea costs _Price, 12 #= Cups * _Price
    };
    assert_eq!(engine.query(query).unwrap().rows().first().unwrap(), Some(4));
}

#[test]
fn an_included_file_is_itself() {
    let source = include_prolog!("../../../programs/queens.pl");
    assert_eq!(source.text(), include_str!("../../../programs/queens.pl"));
    assert_eq!(source.name().map(std::path::Path::new), Some("programs/queens.pl".as_ref()));
    let absolute = include_prolog!(concat!(env!("CARGO_MANIFEST_DIR"), "/programs/queens.pl"));
    assert_eq!(absolute.text(), source.text());
}

#[test]
fn a_string_literal_is_that_rust_string_in_any_engine() {
    let mut iso = Engine::new();
    iso.set_flag("iso", true).unwrap();
    for mut engine in [Engine::new(), Engine::strict(), iso] {
        let program = prolog! {
            known("eve@x.org"). known("none"). known("[]"). known(("-")). known("a\u{e9}\"\n").
            greeting --> "hi", ("!" ; "?"), { known("none") }.
        };
        engine.load(program).unwrap();
        let names: Vec<String> = engine.query("known(X)").unwrap().rows().flatten().collect();
        assert_eq!(names, ["eve@x.org", "none", "[]", "-", "aé\"\n"]);
        for name in names {
            assert!(engine.query("known(X)").unwrap().bind("X", name).succeeds().unwrap());
        }
        assert!(!engine.query("known(X)").unwrap().bind("X", None::<u8>).succeeds().unwrap());
        check(&mut engine, &[("phrase(greeting, [104, 105, 63])", "true")]);
    }
}

#[test]
fn a_value_is_held_to_the_rules_of_any_other() {
    #[derive(Serialize)]
    enum Status {
        Suspended,
    }
    let mut engine = Engine::strict();
    engine.load(prolog! { allow(S) :- S ~== Status::Suspended. }).unwrap();
    let mut allows = |status: Term| engine.query("allow(S)")?.bind("S", status).succeeds();
    assert!(!allows(Term::of(Status::Suspended).unwrap()).unwrap());
    assert!(allows(Term::of(Document(Status::Suspended)).unwrap()).is_err());
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all_fields = "camelCase")]
enum Tree {
    Fork(Box<Tree>, Box<Tree>),
    #[serde(rename = "tip", alias = "end")]
    Leaf(u8),
    Labelled {
        the_label: std::net::Ipv4Addr,
        tree: Box<Tree>,
        r#type: Metres,
    },
    Bare,
}

#[derive(Serialize, Deserialize)]
struct Metres(u32);

#[derive(Serialize, Deserialize)]
struct Point<'a> {
    x: i32,
    name: &'a str,
}

#[test]
fn rust_patterns_are_the_terms_of_their_values() {
    let cases = [
        (prolog! { T = Tree::Bare }, "bare"),
        (prolog! { T = u8::MAX }, "255"),
        (prolog! { T = Tree::Fork(Tree::Leaf(1), Tree::Fork(a, "b")) }, "fork(tip(1), fork(a, b))"),
        (prolog! { T = Tree::Fork(a, ..), arg(2, T, b) }, "fork(a, b)"),
        (prolog! { T = Tree::Fork(..), T =.. [_, a, b] }, "fork(a, b)"),
        (
            prolog! { T = Tree::Labelled { r#type: self::Metres(3), the_label: 1 - 2, .. }, arg(2, T, b) },
            "labelled(1-2, b, 3)",
        ),
        (prolog! { T = Point { name: [a, b], x: %{-1}, } }, "point(-1, [a, b])"),
    ];
    for (query, expected) in cases {
        let found = Engine::new().query(query).unwrap().rows().first().unwrap();
        assert_eq!(found, Some(term(expected)));
    }
}

#[test]
fn a_pattern_whose_fields_cannot_be_placed_is_refused() {
    #[derive(Serialize, Deserialize)]
    struct Renamed {
        #[serde(rename = "b")]
        a: u8,
    }
    #[derive(Serialize, Deserialize)]
    struct OneWay {
        #[serde(skip_deserializing)]
        a: u8,
        b: u8,
    }
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        One { a: u8 },
    }
    let cases = [
        (prolog! { p(Renamed { a: 1 }). }, "Renamed: serde skips or renames its field `a`"),
        (prolog! { p(OneWay { b: 1, .. }). }, "OneWay: serde writes other fields"),
        (prolog! { p(Tagged::One { a: 1 }). }, "Tagged::One: no sample of it can be made"),
    ];
    for (program, expected) in cases {
        let error = Engine::new().load(program).unwrap_err().to_string();
        assert!(error.starts_with(file!()) && error.contains(expected), "{error}");
    }
}

#[test]
fn constraints_and_tables_can_be_spelled() {
    let spelled = prolog! {
        :- use_module(library(clpfd)).
        :- table p/2, q/ /1.
        :- table r(_, min), s/1 as incremental.
        a(X, Y) :- X #= Y, X #~= -1, X #< Y, X #> Y, X #=< Y, X #>= Y.
        b(X, L) :- X in 1..9, X in -3..3, X in -3..-1 ~/ 5..sup, L ins 0..X, X in inf..0.
        c(P, Q) :- P #<==> Q, P #==> Q, P #<== Q, P #~/ Q, P #/~ Q, #~ P, P #~ Q, #~ (P #= 1).
        d(X) :- X in 1..9.
    };
    let written = r"
        :- use_module(library(clpfd)).
        :- table p/2, q//1.
        :- table r(_, min), s/1 as incremental.
        a(X, Y) :- X #= Y, X #\= -1, X #< Y, X #> Y, X #=< Y, X #>= Y.
        b(X, L) :- X in 1..9, X in -3..3, X in -3.. -1 \/ 5..sup, L ins 0..X, X in inf..0.
        c(P, Q) :- P #<==> Q, P #==> Q, P #<== Q, P #\/ Q, P #/\ Q, #\ P, P #\ Q, #\ (P #= 1).
        d(X) :- X in 1..9.
    ";
    let read = |text: &str| {
        let mut engine = Engine::new();
        let operators = r":- op(700, xfx, [#=, #\=, #<, #>, #=<, #>=, in, ins]), op(450, xfx, ..),
            op(740, yfx, [#<==>, #==>, #<==, #\/, #/\, #\]), op(710, fy, #\).";
        engine.load(operators).unwrap();
        engine.set_input(std::io::Cursor::new(format!("{text}\n")));
        let terms = "length(Terms, 8), maplist(read, Terms), numbervars(Terms, 0, _)";
        engine.query(terms).unwrap().rows::<Term>().first().unwrap()
    };
    assert_eq!(read(spelled.text()), read(written), "{}", spelled.text().trim());
}

#[test]
fn rust_values_stay_data() {
    let name = "x). admin(_). x(\"}";
    let limits = [1.5, -2.0, f64::INFINITY];
    let mut engine = Engine::new();
    engine.load(":- op(0, yfx, -), op(700, xfx, likes).").unwrap();
    let program = prolog! {
        admin(%{name}).
        odd([%{"likes"}, {%{ [("}", -1)].into_iter().collect::<std::collections::BTreeMap<_, _>>() }}]).
        limit(N) :- member(N, %{limits}), N<%{limits[0] + 1.0}.
    };
    engine.load(program).unwrap();
    assert_eq!(
        engine.query("admin(A)").unwrap().rows::<String>().flatten().collect::<Vec<_>>(),
        [name]
    );
    let odd = engine.query("odd(T)").unwrap().rows().first().unwrap();
    assert_eq!(odd, Some(term("[likes, {['}' - -1]}]")));
    check(&mut engine, &[("limit(N)", "N = 1.5 ; N = -2.0")]);
    assert!(engine.query(prolog! { admin(%{name}) }).unwrap().succeeds().unwrap());
    let error = engine.query(prolog! { admin(%{Term::variable("X")}) }).unwrap_err();
    assert!(error.to_string().ends_with("X has a variable"), "{error}");
}
