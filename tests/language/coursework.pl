% What students' files call beyond the textbooks' core.

:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).
:- arithmetic_function(twice/1).
:- arithmetic_function(ten/0).

twice(X, Y) :- Y is 2 * X.
ten(10).
sum(Z) :- Z is twice(ten + 1) + 1, twice(1) < 3.
doubles(L) :- findall(Y, (member(X, [1, 2]), Y is twice(X)), L).

hidden_constraint :- freeze(_, true).

typed:opt_type(v, verbose, boolean).
typed:opt_type(verbose, verbose, boolean).
typed:opt_type(n, count, nonneg).
typed:opt_type(count, count, nonneg).

case(sum(Z), Z, [23]).
case(doubles(L), L, [[2, 4]]).
case(arithmetic_expression_value(twice(3) + 1, V), V, [7]).

case(phrase(integer(N), ['1', '2']), N, [12]).
case(phrase(digit(_), [a]), yes, []).
case(phrase((digits(D), blanks, nonblanks(W)), ['1', ' ', a, b]), D-W, [['1']-[a, b]]).
case(phrase((xinteger(N), white, prolog_var_name(V)), [f, 'F', ' ', 'A', b]), N-V, [255-'Ab']).
case(phrase(alpha_to_lower(L), ['A']), L, [97]).
case(phrase(alpha_to_lower(_), `_`), yes, []).
case(phrase(foreach(member(X, [1, 2]), integer(X), `,`), C), C, [[49, 44, 50]]).
case(call_dcg(call(succ), 1, S), S, [2]).

case(writef('%t %w %d %q', ['a b', 'a b', 1+2, 'A']), _, output('\'a b\' a b +(1,2) \'A\'')).
case(writef('%2l|%6C|%5c|', [abcd, abc, ab]), _, output('abcd |  abc |  ab |')).
case((X is 10**400, format("~3e", [X])), _, output('1.000e+400')).
case((X is -(10**400), format("~2e", [X])), _, output('-1.00e+400')).
case((X is 12345 * 10**400, format("~1e", [X])), _, output('1.2e+404')).

case(call({Z}/member(Z), [k]), Z, [k]).
case((call({}/member(Z), [k]), var(Z)), yes, [yes]).
case(lambda_calls([X]>>p(X), [1, 2], G), G, [p(1, 2)]).
case((member(L, [[_]>>true, {_}/true, a>>b, _]), ( is_lambda(L) -> R = yes ; R = no )), R, [yes, yes, no, no]).

case(argv_options(['--size=3', rest, '--no-x', '--a-b=c', '--on', '--', '--z'], P, O), P-O,
     [[rest, '--z']-[size(3), x(false), a_b(c), on(true)]]).
case(argv_options(typed:['-vn', '5', a, '--count=6', '--no-verbose', '-n7'], P, O), P-O,
     [[a]-[verbose(true), count(5), count(6), verbose(false), count(7)]]).

case(concurrent_maplist([X, Y]>>member(Y, [X, 0]), [1, 2], L), L, [[1, 2]]).
case(group_by(K, V, member(K-V-_, [b-1-c, a-2-c, b-3-d]), L), K-L, [a-[2], b-[1, 3]]).
case((T = f(_, _), numbervars(T, 0, E, [functor_name(v)])), T-E, [f(v(0), v(1))-2]).
case((T = f(X, _, X), numbervars(T, 3, E, [singletons(true)])), T-E, [f('$VAR'(3), '$VAR'('_'), '$VAR'(3))-4]).
case(varnumbers(f('$VAR'(1), a, '$VAR'(0), '$VAR'(1)), T), T, [f(X, a, _, X)]).
case(term_singletons(f(X, A, g(X, B)), L), A-B-L, [C-D-[C, D]]).
case(context_module(M), M, [user]).
case(elsewhere:context_module(M), M, [elsewhere]).
case(expand_goal((a, \+ b), G), G, [(a, \+ b)]).
case((member(F, [unix, windows]), current_prolog_flag(F, true)), yes, [yes]).
case((current_output(S), print_message_lines(S, '> ', ['a~w'-[1], nl, b])), _, output('> a1\n> b\n')).
case((freeze(Old, true), call_residue_vars((freeze(X, true), freeze(Y, true), Y = 1), Vs), Vs == [X], var(Old)), yes, [yes]).
case((call_residue_vars(hidden_constraint, Vs), length(Vs, N)), N, [1]).
