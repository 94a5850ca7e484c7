//! Laws that hold for all terms and numbers, tried on seeded random ones.

use fourport::Engine;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

const LAWS: &str = r"
same(Left, Right) :- ( \+ \+ Left -> \+ \+ Right ; \+ Right ).
implies(Premise, Conclusion) :- \+ ( Premise, \+ Conclusion ).
outcome(Goal, Value, Outcome) :-
    catch(( Goal -> Outcome = Value ; Outcome = failed ), error(Outcome, _), true).
agree(First, Second, Value) :-
    findall(Outcome, ( member(Goal, [First, Second]), outcome(Goal, Value, Outcome) ), [One, Other]),
    One =@= Other.

unification(reflexive, A, _, _) :- A = A, copy_term(A, Copy), Copy =@= A, Copy = A.
unification(symmetric, A, B, _) :- same(A = B, B = A), same(A \= B, \+ A = B).
unification(identifies, A, B, _) :- implies(A = B, ( A == B, compare(=, A, B) )).
unification(in_any_order, A, B, C) :- agree(( A = B, B = C ), ( C = B, A = C ), A-B-C).
unification(occurs_check, A, B, _) :-
    same(unify_with_occurs_check(A, B), ( A = B, acyclic_term(A) )).
unification(unifier, A, B, _) :- agree(A = B, ( unifiable(A, B, Unifier), maplist(call, Unifier) ), A-B).
unification(most_general, A, B, _) :- copy_term(A, Before), implies(A = B, subsumes_term(Before, B)).
unification(variant, A, B, _) :-
    copy_term(A, First), copy_term(B, Second), numbervars(First, 0, _), numbervars(Second, 0, _),
    same(A =@= B, First == Second).
unification(hash, A, _, _) :-
    duplicate_term(A, Copy), term_hash(A-A, One), term_hash(A-Copy, Other),
    ( ground(A) -> One == Other ; var(One) ).
unification(dif, A, B, C) :- same(( dif(A, B), B = C ), ( B = C, A \== B )).

order(antisymmetric, A, B, _) :-
    compare(Forth, A, B), compare(Back, B, A), memberchk(Forth-Back, [(<)-(>), (=)-(=), (>)-(<)]).
order(transitive, A, B, C) :- implies(( A @=< B, B @=< C ), A @=< C).
order(equal_if_identical, A, B, _) :- same(compare(=, A, B), A == B).
order(lexicographic, A, B, C) :- compare(Order, A, B), compare(Order, f(C, A), f(C, B)).
order(sorts, A, B, C) :- msort([A, B, C], [X, Y, Z]), X @=< Y, Y @=< Z, sort([C, A, B, A], Set), sort([X, Y, Z], Same), Set == Same.
order(lasts, A, B, _) :- compare(Order, A, B), garbage_collect, compare(Order, A, B).
";

/// Integers around the bounds of a cell, of 64 bits and of a float's precision.
fn integer() -> impl Strategy<Value = i128> + Clone {
    let parts = (
        select(&[0, 1, 5, 30, 31, 32, 53, 59, 60, 61, 62, 63, 64][..]),
        -2..=2i128,
        select(&[1, -1][..]),
    );
    parts.prop_map(|(bits, offset, sign)| sign * (1i128 << bits) + offset)
}

/// Integers of up to twenty words, with the runs of zeros and ones that carries pass through.
fn long_integer() -> impl Strategy<Value = String> {
    let word = prop_oneof![Just(0), Just(1), Just(1 << 63), Just(u64::MAX), any::<u64>()];
    let length = prop_oneof![1..4_usize, 1..10_usize, 1..20_usize];
    let words = length.prop_flat_map(move |length| prop::collection::vec(word.clone(), length));
    let long = (select(&["", "-"][..]), words).prop_map(|(sign, words)| {
        format!("{sign}0x{}", String::from_iter(words.iter().map(|word| format!("{word:016x}"))))
    });
    prop_oneof![4 => long, 1 => (-3..700).prop_map(|small: i32| small.to_string())]
}

fn number() -> impl Strategy<Value = String> + Clone {
    let floats = select(&["0.0", "-0.0", "0.5", "-2.5", "1.0e308", "5.0e-324", "inf", "nan"][..]);
    prop_oneof![
        4 => integer().prop_map(|value| value.to_string()),
        1 => integer().prop_map(|value| format!("{value}.0")),
        1 => floats.prop_map(|text| text.replace("inf", "1.0Inf").replace("nan", "1.5NaN")),
    ]
}

fn term() -> impl Strategy<Value = String> {
    let leaves = ["X", "Y", "Z", "X", "Y", "Z", "_", "a", "b", "[]", "\"a\"", "1", "1.0"];
    let leaf = prop_oneof![6 => select(leaves.to_vec()).prop_map(String::from), 1 => number()];
    leaf.prop_recursive(3, 12, 2, |inner| {
        (select(&["f(@)", "f(@, #)", "f(@, #)", "[@|#]"][..]), inner.clone(), inner)
            .prop_map(|(shape, first, second)| shape.replace('@', &first).replace('#', &second))
    })
}

/// Fails with the bindings of `counterexample`, if it has an answer.
fn refute(program: &str, counterexample: &str) -> Result<(), TestCaseError> {
    thread_local!(static ENGINE: Engine = {
        let mut engine = Engine::new();
        engine.load(LAWS).unwrap();
        // A shift by a large count is then refused, not computed.
        engine.set_memory_limit(1 << 24);
        engine
    });
    let mut engine = ENGINE.with(Engine::clone);
    engine.load(program)?;
    let answer = engine.query(counterexample)?.first()?;
    prop_assert!(answer.is_none(), "{program} {counterexample} gave {answer:?}");
    Ok(())
}

fn laws_hold(kind: &str, terms: [String; 3]) -> Result<(), TestCaseError> {
    let head = format!("{kind}(Law, {})", terms.join(", "));
    refute("", &format!("clause({kind}(Law, _, _, _), _), \\+ {head}"))
}

const OPERATORS: &[&str] =
    &["+", "-", "*", "/", "//", "mod", "rem", "div", ">>", "<<", "/\\", "\\/", "xor", "min", "max"];
const COMPARISONS: &[&str] = &["<", "=<", "=:=", "=\\=", ">", ">="];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn unification(terms in [term(), term(), term()]) {
        laws_hold("unification", terms)?;
    }

    #[test]
    fn standard_order(terms in [term(), term(), term()]) {
        laws_hold("order", terms)?;
    }

    #[test]
    fn standard_order_of_numbers(terms in [number(), number(), number()]) {
        laws_hold("order", terms)?;
    }

    /// Unifying the result also shows that each integer has one representation.
    #[test]
    fn integers_are_exact(left in integer(), right in integer()) {
        let results = [
            ("+", left.checked_add(right)), ("-", left.checked_sub(right)), ("*", left.checked_mul(right)),
            ("//", left.checked_div(right)), ("rem", left.checked_rem(right)),
            ("mod", left.checked_rem(right).map(|rest| (rest + right) % right)),
            ("/\\", Some(left & right)), ("\\/", Some(left | right)), ("xor", Some(left ^ right)),
            ("<<", (0..62).contains(&right).then(|| left << right)),
            (">>", (0..127).contains(&right).then(|| left >> right)),
        ];
        let clause = |(name, result): (&str, Option<i128>)| {
            Some(format!("wrong(A, B, ({name}), Got) :- Got is {name}(A, B), Got \\= {}.\n", result?))
        };
        let program: String = results.into_iter().filter_map(clause).collect();
        refute(&program, &format!("wrong({left}, {right}, Operator, Got)"))?;
    }

    /// A clause computes on the heap's words, and a goal that is called has the evaluator do it.
    #[test]
    fn long_integers_are_the_same_in_place(left in long_integer(), right in long_integer()) {
        let functions = ["+", "-", "*", "//", "mod", "rem", "/\\", ">>"].map(|name| format!("C is {name}(A, B)"));
        let tests = COMPARISONS.iter().map(|test| format!("A {test} B"));
        let clause = |goal: String| format!("run(({goal}), A, B, C) :- {goal}.\n");
        let program: String = functions.into_iter().chain(tests).map(clause).collect();
        refute(&program, &format!("
            ( B = {right} ; member(Near, [A, -A, A + 1, 1 - A]), A = {left}, B is Near ), A = {left},
            clause(run(Goal, A, B, C), _), \\+ ( Goal = (_ is _ >> _), B < 0 ),
            \\+ agree(run(Goal, A, B, C), Goal, C)"))?;
    }

    /// Each operand is a variable in one clause and a constant in another.
    #[test]
    fn compiled_arithmetic_is_evaluated_arithmetic(
        left in number(), right in number(), name in select(OPERATORS), test in select(COMPARISONS),
    ) {
        let mut program = String::new();
        for (form, (first, second)) in [("A", "B"), ("A", &*right), (&*left, "B")].iter().enumerate() {
            let head = format!("{}, {}", first.replace(&left, "_"), second.replace(&right, "_"));
            program += &format!("value{form}({head}, C) :- C is {name}({first}, {second}).
                guard{form}({head}, C) :- {first} {test} {second}, !, C = yes.
                guard{form}(_, _, no).\n");
        }
        refute(&program, &format!("
            (   member(Name, [value0, value1, value2]), Goal = (C is {name}({left}, {right}))
            ;   member(Name, [guard0, guard1, guard2]), Goal = ({left} {test} {right} -> C = yes ; C = no)
            ),
            \\+ agree(call(Name, {left}, {right}, C), Goal, C)"))?;
    }
}
