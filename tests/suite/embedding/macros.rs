//! The `prolog!` macro. These tests pin what the compiler's `stringify!` must keep.

use super::{check, term};
use fourport::{Engine, ErrorKind, Source, Term, prolog};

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
        (prolog!(a --> [x], {b}, (c -> d ; e *-> f), !), "a --> [x], {b}, (c -> d ; e *-> f), !"),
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
fn errors_name_the_rust_file_and_line() {
    let start = line!() as usize;
    let query = prolog! {
        write("a\nb"),

        member(X, [1, 2]),
            between(1 2, X),
        print(X)
    };
    let error = Engine::new().query(query).unwrap_err();
    let diagnostic = &error.diagnostics()[0];
    assert_eq!((diagnostic.file(), diagnostic.line()), (Some(file!()), Some(start + 5)));
    assert!(error.to_string().contains("            between(1 2, X),"), "{error}");
    let comment = Engine::new().query(prolog!(true % hides the rest)).unwrap_err();
    assert_eq!(comment.kind(), ErrorKind::Syntax);
}

#[test]
fn a_load_reports_each_fault_on_its_line_and_goes_on() {
    let mut engine = Engine::new();
    let start = line!() as usize;
    let program = prolog! {
        drink(tea).
        drink(milk coffee).
        drink(water).
        atom(tea).
    };
    let error = engine.load(program).unwrap_err();
    let places: Vec<_> = error.diagnostics().iter().map(|it| (it.file(), it.line())).collect();
    assert_eq!(places, [3, 5].map(|line| (Some(file!()), Some(start + line))), "{error}");
    assert_eq!(error.kind(), ErrorKind::Load);
    check(&mut engine, &[("drink(D)", "D = tea ; D = water")]);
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
