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
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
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
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn a_program_that_damages_the_solver_harms_only_itself() {
    let mut engine = engine(
        "posted([X, Y, Z]) :-
             [X, Y, Z] ins 1..9, all_different([X, Y, Z]), X #\\= Y + 1, X + Y #> Z, X * Y #= _, X + 1 #= W,
             W #= 3 #<==> _, A #<==> X + 2 #=< Z, B #<==> Z + 1 #=< X, A + B #= 1.
         posted([X, Y, Z]) :-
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
         used(Variables) :-
             copy_term(Variables, _, _),
             forall(limit(20, system:fd_steps(long(Variables), search(ff, up, 0, 100000), none)), true),
             label(Variables).",
    );
    let goal =
        "forall(damaged(Vs), ignore(catch(call_with_inference_limit(used(Vs), 2000, _), _, true)))";
    assert!(holds(&mut engine, &format!("{goal}, garbage_collect, posted(Fresh), used(Fresh)")));
}

/// `hopeless/1` has its one conflict, five pigeons in four holes, behind 3^30 ways to begin.
/// `spread/2` has `N!` answers, and is long enough to be packed from `N = 6` on.
const LONG: &str = "
    hopeless(Variables) :-
        length(Free, 30), Free ins 1..3, length(Pigeons, 5), Pigeons ins 1..4, all_different(Pigeons),
        append(Free, Pigeons, Variables).
    spread(N, Variables) :- length(Variables, N), Variables ins 1..N, all_different(Variables).
    is_packed :- spread(9, Variables), call_nth(label(Variables), 5000).";

#[test]
fn a_dead_end_is_not_met_again_and_again() {
    let mut engine = engine(LONG);
    engine.set_inference_limit(Some(300_000));
    for options in ["[]", "[ff]", "[down]", "[min]"] {
        assert!(!holds(&mut engine, &format!("hopeless(Vs), labeling({options}, Vs)")));
    }
    assert!(!holds(
        &mut engine,
        "hopeless(Vs), Vs = [A, B, C, D|_], A #\\= B, C #\\= D, B = C, label(Vs)"
    ));
}

/// 55 is the known optimum of Fisher and Thompson's six jobs on six machines.
#[test]
fn the_shortest_schedule_is_proved_by_labelling_starts() {
    let mut engine = engine(include_str!("../../benches/models/shop_by_starts.pl"));
    engine.set_inference_limit(Some(10_000_000));
    let goal = "End in 0..100, jobs(Jobs), each_job(Jobs, 100, Tasks), apart(Tasks), starts(Tasks, Starts),
        maplist({End}/[task(_, Length, Start)]>>(Start + Length #=< End), Tasks),
        append(Starts, [End], All), once(labeling([min(End)], All)), End == 55";
    assert!(holds(&mut engine, goal));
}

#[test]
fn a_goal_that_watches_a_long_search_sees_all_of_it() {
    let goal = "length(Free, 6), Free ins 1..3, length(Pigeons, 4), Pigeons ins 1..3, all_different(Pigeons),
        last(Free, Last), freeze(Last, flag(seen, N, N + 1)), append(Free, Pigeons, All),
        \\+ label(All), flag(seen, 729, 729)";
    assert!(holds(&mut engine(""), goal));
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn answers_of_a_packed_search_survive_what_runs_between_them() {
    let mut engine = engine(LONG);
    engine.load(":- table known/1. known(Vs) :- spread(6, Vs), label(Vs), known_too. :- table known_too/0. known_too.").unwrap();
    let wanted = "numlist(1, 6, Values), setof(Vs, permutation(Values, Vs), Wanted)";
    for search in [
        "spread(6, Vs), label(Vs), garbage_collect",
        "spread(6, Vs), label(Vs), ( Vs = [_, 1, 2, 3|_] -> is_packed ; true )",
        "spread(6, Vs), label(Vs), catch(( Vs = [6, 5, 4|_] -> is_packed, throw(up) ; true ), up, true)",
        "setof(Ws, known(Ws), All), member(Vs, All)",
    ] {
        assert!(
            holds(&mut engine, &format!("{wanted}, findall(Vs, ({search}), Wanted)")),
            "{search}"
        );
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn a_packed_search_obeys_the_limits_and_is_freed() {
    let mut engine = engine(LONG);
    engine
        .load("often(0) :- !. often(N) :- once(is_packed), Less is N - 1, often(Less), true.")
        .unwrap();
    engine.set_memory_limit(1 << 20);
    assert!(holds(
        &mut engine,
        "forall(between(1, 150, _), is_packed), often(60), numlist(1, 25000, L), sum_list(L, _)"
    ));
    engine.set_inference_limit(Some(200_000));
    for goal in [
        "spread(30, Vs), label(Vs), fail",
        "length(Vs, 30), Vs ins 1..29, maplist([_, 1]>>true, Vs, Ones), serialized(Vs, Ones), label(Vs)",
    ] {
        assert!(engine.query(goal).unwrap().succeeds().unwrap_err().is_limit(), "{goal}");
    }
}

#[test]
fn answers_that_leave_variables_open_do_not_each_pay_for_all_of_them() {
    let mut engine = engine("linked([_]). linked([A, B|Rest]) :- A #\\= B, linked([B|Rest]).");
    engine.set_inference_limit(Some(1_000_000));
    let goal =
        "length(All, 3000), All ins 0..3, linked(All), length(Some, 12), append(Some, _, All),
        call_nth(label(Some), 30000)";
    assert!(holds(&mut engine, goal));
}

#[test]
fn two_truths_of_one_disjunction_still_show_as_three_constraints() {
    let goal = "A #<==> X + 2 #=< Y, B #<==> Y + 3 #=< X, A + B #= 1";
    let shown = engine("").query(goal).unwrap().shown(1000).first().unwrap().unwrap();
    let wanted = "A in 0..1, X+2#=<Y#<==>A, Y+3#=<X#<==>B, A+B#=1, B in 0..1";
    assert_eq!(shown.parts().join(", "), wanted);
    assert!(holds(
        &mut engine(""),
        &format!("{goal}, maplist(fd_degree, [A, B, X, Y], [2, 2, 2, 2])")
    ));
}

#[test]
fn an_equation_of_two_variables_unifies_them() {
    let cases = [
        ("X in 1..5, Y in 3..9", "X == Y, fd_dom(X, 3..5)"),
        ("X in 1..3, Y in 3..9", "X == 3, Y == 3"),
        ("[X, Y, Z] ins 1..3, all_different([Y, Z])", "X = 1, fd_dom(Z, 2..3)"),
        ("[X, Y, Z] ins 1..3, Y #\\= Z", "X = 1, fd_dom(Z, 2..3)"),
        ("[X, Y, Z] ins 1..3, Y #< Z", "X = 2, Z == 3"),
        ("[X, Y] ins 0..9, X + Y #= 8", "X == 4"),
        ("[X, Y] ins 1..3, freeze(Y, Z = woken)", "var(Z), X = 1, Z == woken"),
        ("X in 1..3, Y in 3..9, freeze(X, Z = woken)", "Z == woken"),
    ];
    let mut engine = engine("");
    for equation in ["X #= Y", "Y #= X"] {
        for (before, after) in cases {
            let goal = format!("{before}, \\+ \\+ ({equation}, {after}), X \\== Y");
            assert!(holds(&mut engine, &goal), "{goal}");
        }
        for apart in ["all_different([X, Y])", "X #\\= Y", "X #< Y", "dif(X, Y)", "X #< 3, Y #> 3"]
        {
            let goal = format!("[X, Y] ins 1..9, {apart}, {equation}");
            assert!(!holds(&mut engine, &goal), "{goal}");
        }
    }
}

/// The inferences that a goal takes, which include the solver's steps.
fn inferences(program: &str, goal: &str) -> u64 {
    let goal = format!(
        "statistics(inferences, Before), {goal}, statistics(inferences, After), Count is After - Before"
    );
    let goal = format!("findall(Count, once(({goal})), [Taken])");
    engine(program).query(goal).unwrap().first().unwrap().unwrap().get("Taken").unwrap()
}

#[test]
fn chains_and_wide_domains_take_steps_in_proportion() {
    let program = "
        chain([], 0).
        chain([_|List], N) :- N #> 0, N #= M + 1, chain(List, M).
        chained(N) :- length(List, N), chain(List, Length), Length == N.
        holed(Domain, N) :-
            X in Domain, numlist(1, N, Is), maplist({X}/[I]>>(X #\\= 100 * I), Is),
            maplist({X}/[I]>>(X #>= 100 * I), Is), Least is 100 * N + 1, fd_inf(X, Least).";
    for goal in ["chained(", "holed(0..1000000, ", "holed(inf..sup, "] {
        let [small, large] = [300, 3000].map(|size| inferences(program, &format!("{goal}{size})")));
        assert!(large < 12 * small, "{goal}): {small}, then {large}");
    }
}

/// The values are so far apart that the holes are never bits, until the bounds have closed in.
#[test]
fn a_wide_domain_is_the_set_that_its_changes_leave() {
    let mut engine = engine(
        "changes(0, _, _, _) :- !.
         changes(Count, X, Base, Values) :-
             fd_size(X, Size), length(Values, Size), findall(X, indomain(X), Values),
             random_between(0, 9, Kind), random_member(Member, Values), random_between(-1, 1, Shift),
             Value is Member + Shift,
             (   Kind == 0, Value < Base + 300000 -> Change = (X #>= Value), Test = =<(Value)
             ;   Kind == 1, Value > Base + 600000 -> Change = (X #=< Value), Test = >=(Value)
             ;   Change = (X #\\= Value), Test = =\\=(Value)
             ),
             include(Test, Values, Fewer), Less is Count - 1,
             \\+ \\+ ( Change, changes(Less, X, Base, Fewer) ),
             findall(X, indomain(X), Values).
         changed(Base) :-
             findall(V, ( between(0, 9, I), between(0, 7, J), V is Base + 100000 * I + J ), Values),
             foldl([V, D, D \\/ V]>>true, Values, 1..0, Domain), X in Domain, changes(30, X, Base, Values).",
    );
    let goal =
        "forall(( member(B, [0, -500000, (1 << 60) - 500000, 1 << 70]), between(1, 2, Seed) ),
        ( set_random(seed(Seed)), Base is B, changed(Base) ))";
    assert!(holds(&mut engine, goal));
}

#[test]
fn an_element_with_a_known_index_no_longer_counts_as_a_constraint() {
    for goal in ["element(2, [A, B], _)", "element(I, [A, B], _), I = 2"] {
        assert!(holds(&mut engine(""), &format!("{goal}, fd_degree(A, 0), fd_degree(B, 0)")));
    }
}
