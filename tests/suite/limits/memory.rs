//! One limit covers everything, and loops that keep nothing run in constant space.

use super::{check, expect};
use fourport::{Engine, Grant};

const LIMIT: usize = 2 << 20;
const FULL: &str = "resource_error(memory)";
const PROGRAM: &str = r#"
    :- dynamic fact/1, rule/1.
    each(N) :- between(1, inf, N).
    name_for(N, Name) :- atom_concat(a_name_that_no_one_has_used_, N, Name).
    deep :- deep, deep.
    choices :- (true ; true), choices.
    walks :- fact(_), walks.
    hoard(List) :- hoard([x|List]).
    hoard_names(N, List) :- name_for(N, Name), M is N + 1, hoard_names(M, [Name|List]).
    assigns(Term) :- (true ; true), forall(fail, true), setarg(1, Term, x), assigns(Term).
    nested :- findall(x, nested, _).
    square(X) :- Y is X * X, square(Y).
    double(X) :- atom_concat(X, X, Y), double(Y).
    use(Size) :- length(List, Size), last(List, _).

    loop(0, _) :- !.
    loop(N, Step) :- \+ \+ true, call(Step, N), M is N - 1, loop(M, Step).
    through_catch(N) :- catch(N > 0, _, true), catch(throw(f(N)), f(_), true).
    through_cleanup(N) :- setup_call_cleanup(true, N > 0, true).
    through_condition(N) :- Goal = (N mod 2 =:= 0 -> true ; N > 0), Goal.
    through_findall(N) :- findall(X, member(X, [N, N]), _), setof(X, member(X, [N]), _).
    backtrackable(N) :- b_setval(key, f(N)).
    durable(N) :- nb_setval(key, f(N, "text")).
    globals(N) :- name_for(N, Name), nb_setval(Name, f(N)), nb_delete(Name).
    facts(N) :- assertz(fact(N)), retract(fact(N)), !.
    queue(N) :- assertz(fact(N)), retract(fact(_)), !.
    rules(N) :- assertz((rule(X) :- X > 0, N > 0)), forall(between(1, 14, X), rule(X)), retractall(rule(_)).
    closures(N) :-
        assertz((rule(X) :- maplist([Y]>>(Y is X + N), [_]))), forall(between(1, 14, X), rule(X)), retractall(rule(_)).
    texts(N) :- name_for(N, Name), atom_string(Name, Text), string_concat(Text, Text, _).
    undefined(N) :- name_for(N, Name), catch(Name, error(existence_error(_, _), _), true).
    modules(N) :- name_for(N, Name), Name:succ(N, _).
    predicates(N) :- name_for(N, Name), assertz(Name), Name, abolish(Name/0).
    streams(N) :- with_output_to(string(_), write(N)), open_string("a.", In), read(In, a), close(In).
    big(N) :- _ is N << 1000.
    constraints(N) :- dif(X, N), when(ground(X), true), X = a.
    settled(0, _) :- !.
    settled(N, Kept) :- dif(f(Kept, X), f(1, N)), X = 0, M is N - 1, settled(M, Kept).
    flags(N) :- flag(count, _, N), set_prolog_flag(own, f(N)).
    records(N) :- recorda(key, N, Reference), erase(Reference).
    reload(_) :- consult('benches/programs/nrev.pl').

    produce(0, []) :- !.
    produce(N, [N|Rest]) :- M is N - 1, produce(M, Rest).
    consume(Stream) :- freeze(Stream, (Stream = [_|Rest] -> consume(Rest) ; true)).
    pipeline(N) :- consume(Stream), produce(N, Stream).
"#;

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine.grant(Grant::Files);
    engine.load(PROGRAM).unwrap();
    engine.set_memory_limit(LIMIT);
    engine
}

/// Whether the engine still works, and holds little.
fn recovered(engine: &mut Engine) -> Option<String> {
    let used = |engine: &Engine| Some(engine.memory_used()).filter(|&used| used > LIMIT / 2);
    expect(engine, "use(30000), garbage_collect_atoms", "yes")
        .or_else(|| used(engine).map(|used| format!("{used} bytes are still in use")))
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn whatever_grows_meets_the_limit_and_is_given_back() {
    let goals = [
        "deep",
        "choices",
        "assertz(fact(1)), assertz(fact(2)), walks",
        "hoard([])",
        "hoard_names(0, [])",
        "assigns(f(_))",
        "nested",
        "findall(N, each(N), _)",
        "square(3)",
        "double(ab)",
        "with_output_to(string(_), (repeat, tab(99), fail))",
        "format(atom(A), '~*c', [100000, 0'[]), term_to_atom(_, A)",
        "_ is 2 ** (2 ** 40)",
        "N is 10 ** 12, length(_, N)",
        "N is 10 ** 10, functor(_, f, N)",
        "format(atom(_), '~*c', [1000000000000, 0'x])",
    ];
    check(goals, |goal| {
        let engine = &mut engine();
        expect(engine, goal, FULL)
            .or_else(|| {
                expect(engine, &format!(r"catch(({goal}, fail), error({FULL}, _), true)"), "yes")
            })
            .or_else(|| Some(format!("{goal}: {}", recovered(engine)?)))
    });
}

#[test]
fn the_answers_of_foreach_share_their_goal() {
    let goal = "numlist(1, 3000, L), foreach(member(X, L), (X > 0, L = [_|_])), \
                phrase(foreach(member(Y, L), {Y > 0, L = [_|_]}), [])";
    assert_eq!(expect(&mut engine(), goal, "yes"), None);
}

#[test]
fn a_grammar_reads_a_file_in_constant_space() {
    let engine = &mut engine();
    engine
        .load("count(N0, N) --> [_], !, { N1 is N0 + 1 }, count(N1, N). count(N, N) --> [].")
        .unwrap();
    engine.set_memory_limit(6 * LIMIT);
    let goal = "tmp_file_stream(text, F, S), format(S, '~*c', [1000000, 0'x]), close(S), \
                call_cleanup(phrase_from_file(count(0, 1000000), F), delete_file(F))";
    assert_eq!(expect(engine, goal, "yes"), None);
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn a_program_can_remove_what_filled_the_memory() {
    let cases = [
        ("assertz(fact(N))", "retractall(fact(_))"),
        ("name_for(N, A), assertz(fact(A))", "forall(retract(fact(_)), true)"),
        ("name_for(N, A), nb_setval(A, f(N))", "forall(nb_current(A, _), nb_delete(A))"),
        ("A is 1 << 400000, assertz(fact(A))", "retractall(fact(_))"),
        ("recordz(key, N)", "forall(recorded(key, _, R), erase(R))"),
        (
            "name_for(N, A), assertz(A)",
            "forall((between(1, 9000, M), name_for(M, A)), abolish(A/0))",
        ),
    ];
    check(cases, |(store, remove)| {
        let engine = &mut engine();
        let fill = format!("each(N), {store}, fail");
        let caught = format!("catch(({fill}), error({FULL}, _), ({remove}))");
        let mut queries =
            [(&*caught, "yes"), (&fill, FULL), (&fill, FULL), (remove, "yes")].into_iter();
        (queries.find_map(|(goal, expected)| expect(engine, goal, expected)))
            .or_else(|| Some(format!("{store}: {}", recovered(engine)?)))
    });
}

#[test]
fn indexes_give_way_to_the_program() {
    let engine = &mut engine();
    let program = ":- dynamic row/8.
        fill(From, To) :- forall(between(From, To, I), assertz(row(I, I, I, I, I, I, I, I))).
        row_with(Place, Key, Row) :- functor(Row, row, 8), arg(Place, Row, Key), Row.
        ask :- forall(between(1, 8, Place), findall(Row, row_with(Place, 7, Row), [row(7, _, _, _, _, _, _, 7)])).";
    engine.load(program).unwrap();
    engine.set_memory_limit(4 * LIMIT);
    // The rows fit with half of their indexes at most, and the lists and later rows with none.
    let goals = [
        "fill(1, 25000), ask",
        "use(100000), ask",
        "assertz(row(0, 9, 9, 9, 9, 9, 9, 9)), findall(A, (row(A, 9, _, _, _, _, _, _), use(50000), ask), [9, 0])",
        "fill(25001, 35000), ask",
    ];
    check(goals, |goal| {
        expect(engine, goal, "yes").or_else(|| {
            let used = engine.memory_used();
            (used > 4 * LIMIT).then(|| format!("{goal}: {used} bytes are in use"))
        })
    });
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn tables_count_against_the_limit() {
    let stores = [
        "create_prolog_flag(A, N, [])",
        "op(200, xfy, A)",
        "flag(A, _, N)",
        "open_string(A, _)",
        "set_stream(user_output, alias(A))",
    ];
    check(stores, |store| {
        expect(&mut engine(), &format!("between(1, 30000, N), name_for(N, A), {store}, fail"), FULL)
    });
}

#[test]
fn garbage_is_no_cause_for_an_error() {
    // Each list takes nearly half of the limit.
    let goals = [
        "use(55000), use(55000), use(55000), use(55000)",
        "use(90000), use(55000)",
        "use(90000), findall(N, between(1, 40000, N), _)",
        "use(90000), numlist(100000, 125000, L), term_to_atom(L, A), term_to_atom(M, A), M == L",
        "use(90000), _ is 1 << 2000000",
        "use(90000), format(atom(_), '~*c', [300000, 0'x])",
    ];
    check(goals, |goal| expect(&mut engine(), goal, "yes"));
}

/// A leak of 50 bytes a round would leave more than half of the limit in use.
#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn loops_run_in_constant_space() {
    let steps = "through_catch through_cleanup through_condition through_findall backtrackable \
        durable globals facts queue rules texts undefined modules predicates streams big \
        constraints flags records";
    let loops = steps.split(' ').map(|step| format!("loop(25000, {step})"));
    let others = [
        "loop(1000, reload)",
        "loop(5000, closures)",
        "pipeline(200000)",
        "settled(50000, _)",
        "assertz(fact(a)), assertz(fact(b)), fact(_), loop(50000, queue)",
    ];
    check(loops.chain(others.map(String::from)), |goal| {
        let engine = &mut engine();
        expect(engine, &goal, "yes").or_else(|| Some(format!("{goal}: {}", recovered(engine)?)))
    });
}
