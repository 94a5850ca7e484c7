//! What the compiler emits, read through `vm_list/1`, and which calls leave no choice point.

use fourport::Engine;

/// The opcodes from the start of the predicate to its first transfer of control, after `sample`.
fn first_path(program: &str, sample: &str, predicate: &str) -> Vec<String> {
    let mut engine = Engine::new();
    engine.capture_output();
    engine.load(program).unwrap();
    assert!(engine.query(format!("{sample}, vm_list({predicate})")).unwrap().succeeds().unwrap());
    let mut opcodes = Vec::new();
    for line in engine.take_output().lines().skip(1) {
        let opcode = line.split([' ', '(']).filter(|word| !word.is_empty()).nth(1).unwrap();
        opcodes.push(opcode.to_owned());
        if ["Loop", "Execute", "LastCall", "Proceed", "Return"].contains(&opcode) {
            break;
        }
    }
    opcodes
}

#[test]
fn hot_paths_are_short() {
    let cases = [
        (
            "app([], L, L). app([H|T], L, [H|R]) :- app(T, L, R).",
            "app([a], [], _)",
            "app/3",
            "SwitchList GetListValueFresh Loop",
        ),
        (
            include_str!("../../programs/queens.pl"),
            "noattack(1, [3], 1)",
            "noattack/3",
            "SwitchList Subtract Compare Subtract Compare AddConstant Loop",
        ),
        (
            "max(X, Y, X) :- X >= Y, !. max(_, Y, Y).",
            "max(2, 1, _)",
            "max/3",
            "Compare Type Unify Proceed",
        ),
        (
            "first(L, X) :- ( L = [H|_] -> X = H ; X = none ).",
            "first([a], _)",
            "first/2",
            "Fits GetListFreshFresh Unify Proceed",
        ),
    ];
    for (program, sample, predicate, expected) in cases {
        assert_eq!(first_path(program, sample, predicate).join(" "), expected, "{predicate}");
    }
}

#[test]
fn a_choice_point_is_left_only_where_a_clause_remains() {
    let program = "
        colour(red, warm). colour(blue, cold). colour(green, cold).
        sign(X, negative) :- X < 0. sign(0, zero). sign(X, positive) :- X > 0.
        simple(0 + X, X). simple(1 * X, X). simple(1 + _, more).
        same(X, Y, yes) :- X == Y. same(X, Y, no) :- X \\== Y.
        slot(1, pair(X, _), X). slot(2, pair(_, X), X).
        :- dynamic at/2. at(p(1, 1), a). at(q(1, 2), b).";
    let cases = [
        ("colour(red, _)", false),
        ("colour(_, warm)", false),
        ("colour(_, cold)", true),
        ("sign(-1, _)", false),
        ("sign(0, _)", false),
        ("simple(0 + a, _)", false),
        ("same(f(a, [1, 2]), f(a, [1, 2]), _)", false),
        ("once(slot(_, pair(a, b), _)), slot(1, pair(a, b), _)", false),
        ("at(p(_, _), _)", false),
        ("at(_, a)", false),
        ("at(_, _)", true),
    ];
    for (goal, remains) in cases {
        let mut engine = Engine::new();
        engine.load(program).unwrap();
        let mut query = engine.query(goal).unwrap();
        query.next().unwrap().unwrap();
        assert_eq!(query.has_alternatives(), remains, "{goal}");
    }
}

#[test]
fn inline_comparisons_of_compounds_agree_with_the_built_ins() {
    let mut engine = Engine::new();
    let program = r"
        inline(==, X, Y) :- X == Y.
        inline(\==, X, Y) :- X \== Y.
        inline(\=, X, Y) :- X \= Y.
        inline(=, X, Y) :- ( X = Y -> true ; fail ).
        sample(V, T) :- member(T, [f(V), f(_), f(a), f(1.5), f(g(a), g(b)), f(g(b), g(b)),
                                   f(g(V), g(b)), f(V, V), f(a, b), [a|V], [a, b], f()]).
        sample(V, T) :- member(N, [11, 12, 13]), member(E, [V, a]), numlist(1, N, L), append(L, [E], T).
        sample(_, T) :- T = f(T).
        holds(G, R) :- ( \+ G -> R = no ; R = yes ).
        outcome(Inline-Called) :-
            sample(V, X), sample(V, Y), member(Test, [==, \==, \=, =]),
            holds(inline(Test, X, Y), Inline), holds(call(Test, X, Y), Called).";
    engine.load(program).unwrap();
    let goal = "setof(O, outcome(O), [no-no, yes-yes])";
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
}

#[test]
fn a_choice_point_may_keep_nearly_every_register() {
    for count in 246..258 {
        let names: Vec<String> = (0..count).map(|index| format!("V{index}")).collect();
        let bindings: Vec<String> = names.iter().map(|name| format!("{name} = a")).collect();
        let names = names.join(", ");
        let bindings = bindings.join(", ");
        let mut engine = Engine::new();
        engine.load(format!("p(R) :- {bindings}, ( fail ; R = [f({names})] ).")).unwrap();
        assert!(engine.query("p(R), R = [_|T], T == []").unwrap().succeeds().unwrap(), "{count}");
    }
}

#[test]
fn guards_and_cuts_still_select_once_variables_have_attributes() {
    let program = "
        sign(X, negative) :- X < 0. sign(X, other) :- X >= 0.
        part([], _, []). part([H|T], P, [H|L]) :- H < P, part(T, P, L).
        part([H|T], P, L) :- H >= P, part(T, P, L).";
    let mut engine = Engine::new();
    engine.capture_output();
    engine.load(program).unwrap();
    for goal in ["freeze(_, true), sign(-1, _)", "part([1, 5, 2], 3, _)"] {
        let mut query = engine.query(goal).unwrap();
        query.next().unwrap().unwrap();
        assert!(!query.has_alternatives(), "{goal}");
    }
    // A head that wakes a goal does so even though its guard is about to fail.
    assert!(engine.query("freeze(S, write(S)), sign(1, S)").unwrap().succeeds().unwrap());
    assert_eq!(engine.take_output(), "negativeother");
}

#[test]
fn exits_that_backtracking_repeats_count_as_inferences() {
    let mut engine = Engine::new();
    engine.load("m(1). m(N) :- m(M), N is M + 1.").unwrap();
    // The Nth answer leaves N frames, so 1,000 answers are half a million exits but few calls.
    let goal = "call_with_inference_limit((m(N), N >= 1000), 100000, inference_limit_exceeded)";
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
    engine.set_inference_limit(Some(100_000));
    assert!(engine.query("m(N), N >= 1000").unwrap().succeeds().unwrap_err().is_limit());
}

#[test]
fn goals_as_arguments_are_compiled_and_a_programs_own_forall_still_wins() {
    let mut engine = Engine::new();
    let program = "
        all(N) :- forall(between(1, N, X), ( Y is X + 1, Y > X )).
        sum(N, Sum) :- aggregate_all(sum(Y), ( between(1, N, X), Y is 2 * X, Y > 0 ), Sum).
        first(L) :- findall(X, ( member(X, [1, 2]), ! ), L).
        first(again).";
    engine.load(program).unwrap();
    // Run goal by goal, each round would take more than six inferences.
    engine.set_inference_limit(Some(6000));
    for goal in ["all(1000)", "sum(1000, 1001000)", "findall(L, first(L), [[1], again])"] {
        assert!(engine.query(goal).unwrap().succeeds().unwrap(), "{goal}");
    }
    engine.load("forall(_, _) :- fail.").unwrap();
    assert!(!engine.query("all(1)").unwrap().succeeds().unwrap());
}

#[test]
fn lambdas_are_compiled_and_a_programs_own_predicates_still_see_them() {
    let mut engine = Engine::new();
    let program = "
        weigh(N, Sum) :-
            numlist(1, N, Indexes), Array =.. [array|Indexes],
            maplist({Array}/[I, V]>>( arg(I, Array, W), V is W * N ), Indexes, Values),
            foldl([I, Old, New]>>( arg(1, Array, W), New is Old + W * I ), Values, 0, Sum).
        odd(N, Bag) :- bagof(X, ( between(1, N, X), 1 is X mod 2, X > 0, X < 4 ), Bag).
        kept(Kept) :- include([X]>>( X > 1 ), [1, 2], Kept).";
    engine.load(program).unwrap();
    // Copying the array would count as a hundred inferences at each call.
    engine.set_inference_limit(Some(16_000));
    for goal in ["weigh(2000, 4002000000)", "odd(3000, [1, 3])", "kept([2])"] {
        assert!(engine.query(goal).unwrap().succeeds().unwrap(), "{goal}");
    }
    engine.load("'>>'(_, _, 1).").unwrap();
    assert!(engine.query("kept([1])").unwrap().succeeds().unwrap());
    engine.load("include(Test, _, Test).").unwrap();
    assert!(engine.query("kept([_]>>(_ > 1))").unwrap().succeeds().unwrap());
}

#[test]
fn compiled_arithmetic_on_two_words_agrees_with_the_evaluator() {
    let mut engine = Engine::new();
    let operators = ["+", "-", "*", "//", "mod", "rem", "<<", ">>", "/\\", "\\/", "xor"];
    let clause = |name| format!("compiled(({name}), A, B, C) :- C is A {name} B.\n");
    engine.load(operators.map(clause).concat()).unwrap();
    let program = "
        sample(X) :- member(P, [0, 6, 60, 63, 64, 126, 127, 128]), member(D, [-1, 0]), member(S, [1, -1]), X is S * 2 ^ P + D.
        differs :-
            sample(A), sample(B), B =\\= 0, clause(compiled(Name, _, _, _), _),
            ( abs(B) < 200 -> true ; Name \\== (<<), Name \\== (>>) ),
            compiled(Name, A, B, Quick), Sum =.. [Name, A, B], call(is, Slow, Sum), Quick \\== Slow.";
    engine.load(program).unwrap();
    assert!(!engine.query("differs").unwrap().succeeds().unwrap());
}

#[test]
fn a_table_of_facts_is_compiled_once_it_is_hot_and_answers_alike() {
    let mut engine = Engine::new();
    engine.capture_output();
    engine.load((1..=40).map(|n| format!("row({n}, k{}).\n", n % 7)).collect::<String>()).unwrap();
    let mut output = |goal: &str| {
        assert!(engine.query(goal).unwrap().succeeds().unwrap(), "{goal}");
        engine.take_output()
    };
    let ask = "findall(N, row(N, k3), Ns), row(9, K), print(Ns-K)";
    assert_eq!(output(ask), "[3,10,17,24,31,38]-k2");
    assert!(output("vm_list(row/2)").contains("Table"));
    let joined = "aggregate_all(count, (between(1, 80, _), row(_, K), row(_, K)), N), print(N)";
    assert_eq!(output(joined), (80 * (5 * 36 + 2 * 25)).to_string());
    assert!(output("vm_list(row/2)").contains("Switch"));
    assert_eq!(output(ask), "[3,10,17,24,31,38]-k2");
}

/// An engine in which `step/2` has been called and inspected often enough to be compiled for both.
fn with_hot_rules() -> Engine {
    let mut engine = Engine::new();
    engine.capture_output();
    let program = "
        :- dynamic(step/2).
        step(0, first).
        step(0, second).
        step(1, _) :- assertz(step(2, added)), fail.
        step(1, Found) :- step(2, Found).
        warm :- forall(between(1, 5000, _), ( step(0, _), clause(step(0, _), _) -> true )).";
    engine.load(program).unwrap();
    assert!(printed(&mut engine, "vm_list(step/2)").contains("Table"));
    assert!(printed(&mut engine, "warm, vm_list(step/2)").contains("Switch"));
    engine
}

fn printed(engine: &mut Engine, goal: &str) -> String {
    assert!(engine.query(goal).unwrap().succeeds().unwrap(), "{goal}");
    engine.take_output()
}

#[test]
fn a_dynamic_predicate_is_compiled_while_it_stays_unchanged_and_keeps_the_update_view() {
    for (goal, answers) in [
        ("step(0, X), assertz(step(0, third))", "[first,second]"),
        ("step(0, X), retractall(step(0, _))", "[first,second]"),
        ("clause(step(0, X), true), retractall(step(0, _))", "[first,second]"),
        ("once(retract(step(0, _))), step(0, X)", "[second]"),
        ("asserta(step(0, new)), clause(step(0, X), _)", "[new,first,second]"),
        ("clause(step(1, a), X)", "[(assertz(step(2,added)),fail),step(2,a)]"),
        ("step(1, X)", "[added]"),
        ("abolish(step/2), catch(step(0, X), error(existence_error(_, X), _), true)", "[step/2]"),
    ] {
        let goal = format!("findall(X, ({goal}), Xs), print(Xs)");
        assert_eq!(printed(&mut with_hot_rules(), &goal), answers, "{goal}");
    }
}

/// Asserts that a goal leaves no choice point and passes over few clauses, whether or not `warm`
/// has made its predicate hot.
fn assert_is_indexed(program: &str, warm: &str, goal: &str) {
    let mut engine = Engine::new();
    engine.load(program).unwrap();
    let check = format!(
        "call_cleanup(({goal}), Done = true), Done == true, statistics(inferences, Before),
         call(({goal})), statistics(inferences, After), After - Before < 30"
    );
    let warm = format!("forall(between(1, 60000, _), once(({warm})))");
    for (query, when) in [(&check, "cold"), (&warm, "warming"), (&check, "hot")] {
        assert!(engine.query(query).unwrap().succeeds().unwrap(), "{when}: {goal} in {program}");
    }
}

#[test]
fn a_call_that_a_walk_settles_gains_no_choice_point_when_its_predicate_gets_hot() {
    let keys = [
        ("number_string(N, K)", "\"7\""),
        ("K is N + 0.5", "7.5"),
        ("K is N << 70", "8264141345021879123968"),
        ("format(codes(K), 'a long common start ~d', [N])", "`a long common start 7`"),
    ];
    for (make, key) in keys {
        let program = format!(":- forall((between(1, 60, N), {make}), assertz(p(K, N))).");
        for goal in
            [format!("p({key}, 7)"), format!("p({key}, _)"), format!("clause(p({key}, _), _)")]
        {
            assert_is_indexed(&program, &goal, &goal);
        }
    }
    let pairs = ":- dynamic(p/2). p(a, 1). p(a, 2). p(b, 1).";
    assert_is_indexed(pairs, "p(a, _)", "p(a, 1)");
    assert_is_indexed(pairs, "clause(p(a, _), _)", "clause(p(a, 1), _)");
    let grid =
        ":- forall((between(1, 15, X), between(1, 15, Y), Z is 15 * X + Y), assertz(p(X, Y, Z))).";
    for goal in ["p(2, 3, _)", "p(_, _, 33)", "p(_, 3, 33)", "p(14, _, 213)"] {
        assert_is_indexed(grid, "p(2, _, _), p(_, 3, _), p(_, _, 33)", goal);
    }
}

#[test]
fn a_clause_with_a_debugging_message_is_compiled() {
    let mut engine = Engine::new();
    engine.capture_output();
    engine.load("p(X, Y) :- debug(topic, '~w', [X]), Y is X + 1.").unwrap();
    assert!(printed(&mut engine, "p(1, 2), vm_list(p/2)").contains("AddConstant"));
}

#[test]
fn strings_and_floats_choose_among_static_clauses() {
    let program = r#"
        p("one", 1). p("two", 2). p("three", X) :- X = 3.
        q(0.5) => true. q(1.5) => true. q(_) => fail."#;
    for goal in [r#"p("one", 1)"#, r#"p("two", _)"#, r#"p(_, 3)"#, "q(1.5)", r"\+ q(2.5)"] {
        assert_is_indexed(program, r#"p("two", _)"#, goal);
    }
}

#[test]
fn a_few_clauses_that_cut_after_a_string_take_one_inference_a_call() {
    let mut engine = Engine::new();
    engine.load(r#"skip([]). skip(["a"|T]) :- !, skip(T). skip(["b"|T]) :- !, skip(T). skip([_|T]) :- skip(T)."#).unwrap();
    let goal =
        r#"length(L, 1000), maplist(=("b"), L), call_with_inference_limit(skip(L), 1100, !)"#;
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
}

#[test]
fn the_occurs_check_names_clause_2_however_hot_it_is() {
    let mut engine = Engine::new();
    engine.capture_output();
    engine.load(":- dynamic(p/2). p(X, f(X)).").unwrap();
    let goal =
        "forall(between(1, 9000, _), clause(p(a, _), _)), set_prolog_flag(occurs_check, error),
        catch(clause(p(Y, Y), _), error(_, context(Culprit, _)), true), print(Culprit)";
    assert_eq!(printed(&mut engine, goal), "clause/2");
}

#[test]
fn ground_facts_that_differ_only_far_down_are_indexed() {
    let mut engine = Engine::new();
    engine.capture_output();
    let program = "
        :- dynamic(number/2).
        peano(0, zero) :- !.
        peano(N, [s, Inner]) :- M is N - 1, peano(M, Inner).
        :- forall(( between(1, 200, N), peano(N, Term) ), assertz(number(Term, N))).";
    engine.load(program).unwrap();
    // Each clause that a call passes over counts as an inference, and a scan would pass 150.
    let goal = "peano(180, Term), forall(between(1, 50, _), number(Term, _)),
        statistics(inferences, Before), number(Term, N), statistics(inferences, After),
        After - Before < 30, print(N)";
    assert_eq!(printed(&mut engine, goal), "180");
}

#[test]
fn a_register_that_a_nested_choice_point_drops_is_loaded_again() {
    let mut engine = Engine::new();
    let program = "
        p(X, Y) :- q(Z), X > Z, ( Z > 0 -> ( true ; true ) ; true ), Y = X.
        q(1).
        clobber(_, _, _, _, _).";
    engine.load(program).unwrap();
    let goal = "findall(Y, (p(7, Y), clobber(a, b, c, d, e)), [7, 7])";
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
}

#[test]
fn a_head_fails_before_a_later_argument_would_close_a_cycle() {
    let mut engine = Engine::new();
    engine.set_flag("occurs_check", "error").unwrap();
    engine.load("p([X|_], f(l), X).").unwrap();
    assert!(!engine.query("p(V, V, V)").unwrap().succeeds().unwrap());
}
