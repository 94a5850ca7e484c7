//! What libraries are built on: hooks, expansion, the context of a load, and modules' operators.
//! The expected outputs are those of SWI-Prolog 9.0.4, except where a test says otherwise.

use crate::loading::{check, engine_with};

#[test]
fn each_library_adds_to_the_hooks() {
    let library = |name: &str| {
        format!(
            ":- module({name}, []).
             :- use_module(library(error)).
             user:term_expansion({name}, seen({name})).
             user:goal_expansion({name}(X), X = {name}).
             user:portray(secret({name})) :- write(hidden).
             user:file_search_path({name}, sub).
             prolog:message({name}) --> [{name}].
             error:has_type({name}, {name})."
        )
    };
    let main = ":- use_module(a), use_module(b).\na. b.\np([X, Y]) :- a(X), b(Y).";
    let goal = "[main], forall(seen(X), write(X)), p(L), print([secret(a), secret(b)|L]), \
                forall(member(N, L), (file_search_path(N, sub), phrase(prolog:message(N), [N]), \
                                      must_be(N, N), \\+ is_of_type(N, c)))";
    let files = [("a.pl", &*library("a")), ("b.pl", &library("b")), ("main.pl", main)];
    check(&files, goal, "ab[hidden,hidden,a,b]", &[]);
}

#[test]
fn hooks_without_clauses_are_not_part_of_the_program() {
    let goal = "listing, \\+ (current_predicate(user:Name/_), Name == portray), \\+ portray(_), \
                predicate_property(term_expansion(_, _), multifile), current_predicate(portray/1)";
    check(&[], goal, "", &[]);
}

#[test]
fn a_term_passes_through_its_module_then_user_then_system() {
    let text = ":- module(a, []).
        system:term_expansion(step(2), [done(s), [done(t)]]).
        user:term_expansion(step(1), P, step(2), P).
        user:term_expansion(step(1), wrong).
        term_expansion(step(0), [step(1), done(m)]).
        term_expansion(step(2), wrong).
        step(0).";
    check(&[("a.pl", text)], "[a], forall(a:done(X), write(X))", "stm", &[]);
}

#[test]
fn hooks_see_both_ends_of_a_file() {
    let hooks = "term_expansion(begin_of_file, p(first)).
                 term_expansion(end_of_file, [p(last), end_of_file]) :- current_predicate(p/1).";
    let files = [("hooks.pl", hooks), ("a.pl", "p(middle).")];
    check(&files, "[hooks, a], forall(p(X), write(X))", "firstmiddlelast", &[]);
}

#[test]
fn goals_are_expanded_wherever_they_will_be_called() {
    let text = "system:goal_expansion(twice(X, Y), P, times(2, X, Y), P).
        goal_expansion(times(A, X, Y), Y is A * X).
        :- use_module(library(apply)).
        :- meta_predicate run(0).
        run(G) :- G.
        p(Y) :- run(twice(1, Y)).
        p(Y) :- other:twice(2, Y).
        p(L) :- N = 3, maplist(times(N), [1, 2], L).
        p(L) :- setof(Y, X^(member(X, [4]), twice(X, Y)), L).
        q(X, Z), twice(X, Y), Y > 4 => Z = Y.
        :- if(twice(1, 2)).
        r(yes).
        :- endif.";
    let goal = "[a], forall((p(X) ; q(5, X) ; r(X)), print(X))";
    check(&[("a.pl", text)], goal, "24[3,6][8]10yes", &[]);
}

#[test]
fn a_hook_may_give_a_meaning_to_what_is_no_clause() {
    let text = "term_expansion((A:_ ; B:_), [A, B]).\np(1):0.5 ; p(2):0.5.\np(3) : q.";
    check(&[("a.pl", text)], "[a], forall(p(X), write(X))", "12", &["`:` does not make a rule"]);
}

#[test]
fn a_running_test_expands_terms_as_its_unit_would() {
    let text = "term_expansion(where, Module) :- prolog_load_context(module, Module).
        :- begin_tests(u).\ntest(a) :- expand_term(where, plunit_u).\n:- end_tests(u).";
    check(&[("a.pl", text)], "[a], expand_term(where, user), run_tests", "", &[]);
}

#[test]
fn a_hook_adds_helpers_between_clauses() {
    let text = "goal_expansion(lookup(X), found(X)) :- compile_aux_clauses([found(7)]).
                p(1).\np(X) :- lookup(X).\np(9).";
    check(&[("a.pl", text)], "[a], [a], forall(p(X), write(X))", "179", &[]);
}

#[test]
fn a_hook_knows_the_term_that_it_expands() {
    let text = "term_expansion(named(X, _), p(Name, Line, Offset)) :-
            prolog_load_context(variable_names, Names), member(Name=V, Names), V == X,
            prolog_load_context(term, Term), Term = named(Same, _), Same == X,
            prolog_load_context(term_position, Position),
            stream_position_data(line_count, Position, Line),
            stream_position_data(line_position, Position, Offset).
  named(Who, [Other, Other, Who]).
        :- prolog_load_context(reloading, true) -> write(again) ; prolog_load_context(script, S), write(S).";
    check(&[("a.pl", text)], "[a], [a], p(N, L, O), print(N-L-O)", "falseagain'Who'-7-2", &[]);
}

#[test]
fn loading_goes_on_after_what_a_directive_reads() {
    let text = "take :- prolog_load_context(stream, S), read(S, T), write(T).
                p(é).\n:- take.\nfirst.\np(2).\n:- take, take.\nsecond. third.\np(3).";
    let goal = "findall(S, stream_property(S, input), Before), [a], forall(p(X), write(X)), \
                \\+ current_predicate(first/0), findall(S, stream_property(S, input), Before)";
    check(&[("a.pl", text)], goal, "firstsecondthirdé23", &[]);
}

#[test]
fn a_library_directory_comes_before_the_library() {
    let files = [("sub/own.pl", ":- module(own, [p/1]). p(1)."), ("sub/heaps.pl", "q(2).")];
    let goal = "assertz(library_directory(sub)), use_module(library(own)), \
                ensure_loaded(library(heaps)), use_module(library(lists)), p(1), q(2)";
    check(&files, goal, "", &[]);
}

#[test]
fn the_library_is_known_once_it_is_imported_or_called() {
    let goal = "current_predicate(succ/2), findall(A, current_predicate(msort/A), [2]), \
                \\+ current_predicate(last/2), \\+ current_predicate(why/1), \
                current_predicate(_, last(_, _)), \\+ current_predicate(_, why(_)), \
                use_module(library(lists), [last/2]), current_predicate(last/2), \
                \\+ current_predicate(nextto/3), call(nextto, a, b, [a, b]), \
                current_predicate(nextto/3), \\+ current_predicate(pairs_keys/2), \
                use_module(library(pairs)), current_predicate(pairs_keys/2), \
                set_prolog_flag(iso, true), \\+ current_predicate(succ/2)";
    check(&[], goal, "", &[]);
}

#[test]
fn operators_belong_to_the_module_that_is_named() {
    let outer = ":- module(a, []).
        :- op(700, xfx, likes), op(700, xfx, user:owns), use_module(b).
        p(x likes y, x hates y).";
    let inner = ":- module(b, []).
        :- \\+ current_op(_, _, likes), op(700, xfx, [likes]), op(700, xfx, a:hates).";
    let goal = "[a], T = [likes(x, y), owns(x, y), hates(x, y)], op(200, xfy, b:hates), \
                forall(member(M, [user, a, b]), write_term(T, [module(M)])), \
                current_op(700, xfx, a:likes), \\+ current_op(_, _, likes), \
                term_string(likes(x, y), \"x likes y\", [module(b)])";
    let output = "[likes(x,y),x owns y,hates(x,y)]\
                  [x likes y,x owns y,x hates y][x likes y,x owns y,x hates y]";
    check(&[("a.pl", outer), ("b.pl", inner)], goal, output, &[]);
}

#[test]
fn a_module_loads_a_part_under_its_own_name() {
    let whole = ":- module(a, [p/1]).\n:- op(700, xfx, likes).\n:- load_files(b, [module(a)]).";
    let files = [("a.pl", whole), ("b.pl", ":- module(b, []).\np(x likes y).")];
    check(&files, "[a], p(X), print(X)", "likes(x,y)", &[]);
}

#[test]
fn declarations_of_other_systems_are_no_errors() {
    let text = ":- require([append/3]), expects_dialect(sicstus), prolog_load_context(dialect, D), write(D).
        :- use_module(library(portray_text)), no_style_check(single_var), module(user), license(mit).
        p(X).
        :- begin_tests(u).\ntest(a, [sto(finite_trees)]) :- true.\n:- end_tests(u).
        :- require([absent/1]).";
    check(&[("a.pl", text)], "[a]", "sicstus", &["unknown procedure absent/1"]);
}

#[test]
fn a_thrown_syntax_error_keeps_its_words() {
    let text = ":- syntax_error('No x_y here').\n:- syntax_error(odd_count).";
    check(&[("a.pl", text)], "[a]", "", &["error: No x_y here", "error: odd count"]);
}

/// SWI-Prolog lets a program replace `~w`, which would change what the library writes.
#[test]
fn the_directives_of_format_can_only_be_added_to() {
    let goal =
        "catch((format_predicate(w, f(_, _)), fail), error(permission_error(_, _, _), _), true)";
    check(&[], goal, "", &[]);
}

#[test]
fn a_check_takes_empty_brackets() {
    let text = "ready() :- true.\nmain :- ready(), assertz(seen()), absent().\n:- ready().";
    let found = fourport::Engine::new().check(text).unwrap();
    let found: Vec<_> = found.iter().map(|it| it.message()).collect();
    assert_eq!(found, ["unknown procedure absent/0"]);
}

#[test]
fn replacing_a_file_follows_the_files_that_it_loads() {
    let policy = ":- multifile admin/1.\n:- use_module(staff), ensure_loaded([guests, shared]).";
    let (mut engine, _, folder) = engine_with(&[
        ("policy.pl", policy.as_bytes()),
        ("staff.pl", b":- module(staff, []). :- ensure_loaded(user:sub/names)."),
        ("sub/names.pl", b"admin(ann)."),
        ("guests.pl", b"admin(guest)."),
        ("shared.pl", b"admin(root)."),
    ]);
    let admins = |engine: &mut fourport::Engine| -> Vec<String> {
        let answer = engine.query("setof(X, admin(X), Names)").unwrap().first().unwrap();
        answer.unwrap().get("Names").unwrap()
    };
    engine.load_file(folder.join("policy.pl")).unwrap();
    engine.load_file(folder.join("shared.pl")).unwrap();
    assert_eq!(admins(&mut engine), ["ann", "guest", "root"]);

    std::fs::write(folder.join("policy.pl"), ":- use_module(staff).").unwrap();
    std::fs::write(folder.join("sub/names.pl"), "admin(bo").unwrap();
    assert!(engine.replace_file(folder.join("policy.pl")).is_err());
    assert_eq!(admins(&mut engine), ["ann", "guest", "root"]);

    std::fs::write(folder.join("sub/names.pl"), "admin(bo).").unwrap();
    engine.replace_file(folder.join("policy.pl")).unwrap();
    assert_eq!(admins(&mut engine), ["bo", "root"]);
}

#[test]
fn a_program_can_add_an_ending_for_its_files() {
    let main = ":- multifile(prolog_file_type/2).\nprolog_file_type(rules, prolog).\n:- [part].";
    check(&[("main.pl", main), ("part.rules", "p(1).")], "[main], p(X), write(X)", "1", &[]);
}

#[test]
fn only_the_first_import_of_portray_text_turns_it_on() {
    let goal = "use_module(library(portray_text)), print(`abc`), portray_text(false), \
                use_module(library(portray_text)), print(`abc`)";
    check(&[], goal, "`abc`[97,98,99]", &[]);
}
