//! Deep, long, cyclic and heavily shared terms, on a thread with a small stack.

use super::{check, expect};
use fourport::{Engine, Term};

const PROGRAM: &str = r"
    :- dynamic kept/1.
    grown(0, _, Term, Term) :- !.
    grown(N, Shape, Part, Term) :- step(Shape, Part, Next), M is N - 1, grown(M, Shape, Next, Term).
    step(first, Part, Part + 1).
    step(last, Part, 1 + Part).
    step(nested, Part, [Part]).
    step(long, Part, [1|Part]).
    step(shared, Part, Part + Part).
    step(front, Part, (Part, true)).
    step(back, Part, (true, Part)).
    step(negated, Part, \+ \+ Part).
    step(branch, Part, (fail -> fail ; Part)).
    step(choice, Part, (Part ; Part)).
    term(cyclic, _, Term) :- !, Term = Term + 1.
    term(ring, _, Term) :- !, Term = [1|Term].
    term(shared, _, Term) :- !, grown(100, shared, 1, Term).
    term(Shape, Size, Term) :- grown(Size, Shape, [], Term).
    same(Term, Term).
";

/// Each holds for two equal terms of any shape.
const WALKS: &[&str] = &[
    "A = B, A == B, compare(=, A, B), A =@= B, subsumes_term(A, B), ?=(A, B), \\+ dif(A, B)",
    "unify_with_occurs_check(_, A), ground(A), term_variables(A, []), numbervars(A, 0, 0)",
    "sort([A, B], [_]), msort([A, B], [_, _]), term_hash(A, H), term_hash(B, H)",
    "copy_term(A, B), findall(A, true, [B]), setof(A, true, [B]), A =.. L, B =.. L",
    "assertz(kept(A)), kept(B), retract(kept(B)), nb_setval(k, A), nb_getval(k, B)",
    "catch(throw(A), B, true), garbage_collect, same(A, B)",
];
/// Each holds for two equal trees.
const TEXTS: &[&str] = &[
    "format(string(S), '~q', [A]), term_string(C, S), C == B",
    "assertz(kept(A)), with_output_to(string(_), (listing(kept/1), print(A), write_canonical(A)))",
];

pub fn on_small_stack(job: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(job).unwrap().join().unwrap();
}

pub fn engine(memory: usize) -> Engine {
    let mut engine = Engine::new();
    engine.load(PROGRAM).unwrap();
    engine.set_memory_limit(memory);
    engine
}

fn check_shape(shape: &str, size: usize, goals: &[&str], memory: usize) {
    let made = format!("term({shape}, {size}, A)");
    check(goals, |goal| {
        expect(&mut engine(memory), &format!("{made}, term({shape}, {size}, B), {goal}"), "yes")
    });
    let mut engine = engine(memory);
    let shown = engine.query(&made).unwrap().shown(1000).first().unwrap().unwrap();
    assert!(shown.to_string().len() < 2000, "{shape}");
    check(
        [
            "trace, same(A, B), notrace",
            "why(same(A, B))",
            "why_not(same(A, f(A)))",
            "profile(same(A, B))",
        ],
        |goal| expect(&mut engine, &format!("{made}, ignore(({goal}))"), "yes"),
    );
    for goal in ["throw(A)", "atom_length(f(A), _)", "undefined(A)"] {
        let error = engine.query(format!("{made}, {goal}")).unwrap().succeeds().unwrap_err();
        assert!(error.to_string().len() < 2000, "{shape}: {goal}");
    }
}

fn check_trees(depth: usize, length: usize) {
    for (shape, size) in [("first", depth), ("last", depth), ("nested", depth), ("long", length)] {
        check_shape(shape, size, &[WALKS, TEXTS].concat(), 1 << 30);
        let mut engine = engine(1 << 30);
        let answer = engine.query(format!("term({shape}, {size}, A)")).unwrap().first().unwrap();
        let term = answer.unwrap().term("A").unwrap().clone();
        assert!(term.to_string().parse::<Term>().unwrap() == term, "{shape}");
        engine.assert(Term::compound("kept", [term])).unwrap();
        assert_eq!(expect(&mut engine, &format!("term({shape}, {size}, A), kept(A)"), "yes"), None);
    }
    check(["first", "last"], |shape| {
        expect(
            &mut engine(1 << 30),
            &format!("grown({depth}, {shape}, 0, A), A =:= {depth}"),
            "yes",
        )
    });
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn deep_and_long_terms() {
    on_small_stack(|| check_trees(20_000, 20_000));
}

#[test]
#[ignore = "takes minutes"]
fn terms_a_million_deep_and_ten_million_long() {
    on_small_stack(|| check_trees(1_000_000, 10_000_000));
}

#[test]
fn cyclic_and_shared_terms() {
    on_small_stack(|| {
        for shape in ["cyclic", "ring", "shared"] {
            check_shape(shape, 0, WALKS, 8 << 20);
        }
        let cases = [
            ("term(shared, 0, A), A =:= 2 ** 100", "yes"),
            ("term(shared, 0, A), write(A)", "resource_error("),
            ("term(cyclic, 0, A), _ is A", "type_error(expression,"),
            ("term(ring, 0, A), length(A, _)", "type_error(list,"),
            ("term(ring, 0, A), memberchk(2, A)", "type_error(list,"),
            ("term(ring, 0, A), last(A, _)", "type_error(list,"),
            ("term(ring, 0, A), delete(A, 1, _)", "type_error(list,"),
            ("A = [A], consult(A)", "domain_error(acyclic_term,"),
            ("A = [p/0|A], dynamic(A)", "domain_error(acyclic_term,"),
            ("G = ([], G), phrase(G, _)", "resource_error("),
            ("length(L, 9000), term_variables(L + L, V), V == L", "yes"),
            ("G = (true, G), call(G)", "representation_error(acyclic_term)"),
            ("grown(100, choice, G, Body), assertz((kept(G) :- Body)), kept(true)", "yes"),
        ];
        check(cases, |(goal, expected)| expect(&mut engine(8 << 20), goal, expected));
    });
}

#[test]
fn a_message_abridges_a_huge_integer() {
    let error =
        engine(8 << 20).query("A is 1 << 400000, throw(f(A))").unwrap().first().unwrap_err();
    assert!(error.to_string().contains("f(<integer of about 1204"), "{error}");
}

/// The compiler recurses, up to a depth at which it declines the clause.
#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn deep_clauses_on_both_sides_of_the_compilers_limit() {
    on_small_stack(|| {
        for depth in [20, 33, 49, 95, 99, 101, 5000] {
            check(["front", "back", "negated", "branch", "first", "last", "nested"], |shape| {
                let clause = match shape {
                    "first" | "last" => "p(X) :- X = 1, _ is T, q(T)",
                    "nested" => "p(T) :- X = 1, q(T)",
                    _ => "p(X) :- T",
                };
                let leaf = if clause.ends_with('T') { "q(X)" } else { "X" };
                let goal =
                    format!("grown({depth}, {shape}, {leaf}, T), portray_clause(({clause}))");
                let mut engine = engine(1 << 30);
                engine.capture_output();
                expect(&mut engine, &goal, "yes").or_else(|| {
                    let text = engine.take_output() + "q(_).";
                    engine.load(text).unwrap();
                    expect(&mut engine, "p(_)", "yes")
                })
            });
        }
    });
}
