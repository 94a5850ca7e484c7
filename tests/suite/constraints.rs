//! What `library(clpfd)` does beyond SWI-Prolog's: how it is imported, shown, compiled and limited.

use fourport::Engine;

fn engine(program: &str) -> Engine {
    let mut engine = Engine::new();
    engine.load(format!(":- use_module(library(clpfd)).\n{program}")).unwrap();
    engine
}

fn holds(engine: &mut Engine, goal: &str) -> bool {
    engine.query(goal).unwrap().succeeds().unwrap()
}

#[test]
fn answers_show_the_pending_constraints() {
    let cases = [
        ("X #> 3, X #< 8, X #\\= 5", "X in 4\\/6..7"),
        ("X #= Y + 1", "Y+1#=X"),
        ("X #\\= Y + 2", "X#\\=Y+2"),
        ("X + 2 * Y #< Z", "X+2*Y#<Z"),
        ("B #<==> X #> 3", "B in 0..1, X#>=4#<==>B"),
        ("X #< Y, X in 1..2, Y in 3..4", "X in 1..2, Y in 3..4"),
        (
            "[X, Y] ins 1..2, Z #> 0, all_distinct([X, Y, Z])",
            "X in 1..2, all_distinct([X, Y, Z]), Y in 1..2, Z in 3..sup",
        ),
        ("X + 2 #=< Y #\\/ Y + 3 #=< X", "X+2#=<Y#\\/Y+3#=<X"),
        ("X #< Y #\\/ Y #< Z, Y #< 3, X #> 5", "X in 6..sup, Y in inf..2, Y#<Z"),
        ("B #<==> X #< Y, B = 0", "B = 0, Y#=<X"),
        ("X + Y #= 10, Z in 1..2, X = Z", "X = Z, Z in 1..2, Z+Y#=10, Y in 8..9"),
        ("all_different([X, Y])", "all_different([X, Y])"),
    ];
    for (goal, wanted) in cases {
        let shown = engine("").query(goal).unwrap().shown(1000).first().unwrap().unwrap();
        assert_eq!(shown.parts().join(", "), wanted);
    }
}

#[test]
fn a_program_keeps_its_own_names() {
    let mut plain = Engine::new();
    plain.load("in(a, b). label(mine).").unwrap();
    assert!(holds(
        &mut plain,
        "in(a, b), label(mine), \\+ current_op(_, _, in), \\+ current_op(_, _, #=)"
    ));
    assert!(holds(&mut plain, "catch(sum(_, _, _), error(existence_error(_, _), _), true)"));

    let mut own = engine("sum(a, b, c). less(X) :- X #< 2.");
    assert!(holds(&mut own, "sum(a, b, c), less(1), \\+ less(3)"));
    own.load("_ #< _.").unwrap();
    assert!(holds(&mut own, "less(3), X #= 1 + 1, X == 2"));
}

#[test]
fn a_loop_on_integers_is_arithmetic() {
    let mut engine = engine(
        "down(N, Sum, Total) :- N #> 0, M #= N - 1, More #= Sum + N, down(M, More, Total).
         down(N, Sum, Sum) :- N #=< 0.",
    );
    engine.set_memory_limit(1 << 20);
    engine.set_inference_limit(Some(110_000));
    let mut query = engine.query("down(100000, 0, 5000050000)").unwrap();
    assert!(query.next().unwrap().is_ok() && !query.has_alternatives());
    drop(query);
    assert!(holds(
        &mut engine,
        "N #< 9, once(down(N, 0, 10)), N == 4, clause(down(_, _, _), (_ #> 0, _))"
    ));
}

#[test]
fn a_variable_that_lives_long_forgets_what_is_settled() {
    let mut engine = engine(
        "again(0, _) :- !.
         again(N, X) :- [Y, Z] ins 0..90, Y #< X, X #< Z, X + 1 #< Z #<==> B, X + Y #\\= Z,
             B = 1, Y = 0, Z = 90, M is N - 1, again(M, X).",
    );
    engine.set_memory_limit(2 << 20);
    assert!(holds(&mut engine, "X in 1..50, again(20000, X), fd_degree(X, 0)"));
}

#[test]
fn long_propagation_obeys_the_limits() {
    let mut engine = engine("");
    engine.set_memory_limit(2 << 20);
    assert!(!holds(&mut engine, "[X, Y] ins 0..100000, ( X #> Y, Y #> X ; fail )"));
    for most in ["1000000000000", "1000000000000000000000000"] {
        assert!(holds(&mut engine, &format!("[X, Y] ins 0..{most}, X #> Y, Y #> X")));
    }
    engine.set_inference_limit(Some(50_000));
    let endless = "[X, Y] ins 0..16000000, X #> Y, Y #> X";
    assert!(engine.query(endless).unwrap().succeeds().unwrap_err().is_limit());
    for goal in ["X #= 9 ^ (9 ^ 12)", "E = E + 1, E #= 0", "E = E * E, E #= 0"] {
        assert!(engine.query(goal).unwrap().succeeds().is_err(), "{goal}");
    }
}

/// `get_attr/3` and `setarg/3` reach every term of the solver.
#[test]
fn a_program_that_damages_the_solver_harms_only_itself() {
    let mut engine = engine(
        "posted([X, Y, Z]) :-
             X in 1..9, Y in 0 \\/ 2..200, Z in 1..3 \\/ 100000, X #\\= Y + 1, X + Y #> Z, X * Y #= _,
             all_distinct([X, Y, Z]), element(X, [Y, Z, 4], _), X + 1 #= W, W #= 3 #<==> _,
             X + 2 #=< Z #\\/ Z + 1 #=< X.
         inside(Term, _, Term) :- compound(Term).
         inside(Term, Depth, Part) :- Depth > 0, compound(Term), Less is Depth - 1, arg(_, Term, Next), inside(Next, Less, Part).
         damaged(Variables) :-
             posted(Variables), member(Variable, Variables), get_attr(Variable, '$domain', Record),
             inside(Record, 2, Part), functor(Part, _, Arity), between(1, Arity, Index),
             member(Junk, [_, a, -1, 1152921504606846975, Part, 1 \\/ 2]),
             setarg(Index, Part, Junk).
         used(Variables) :- copy_term(Variables, _, _), label(Variables).",
    );
    let goal =
        "forall(damaged(Vs), ignore(catch(call_with_inference_limit(used(Vs), 2000, _), _, true)))";
    assert!(holds(&mut engine, &format!("{goal}, garbage_collect, posted(Fresh), used(Fresh)")));
}
