% Prints what many small clauses do with many arguments. The output, with its counts of inferences,
% must not depend on whether they run as bytecode or as native code.

number_sample(N) :-
    member(E, [ 0, 1, -1, 2, 7, -7, 61, 62, 64, 4096, 2**53, 1 - 2**53, 2**60 - 1, -(2**60), 2**60,
                0.0, -0.0, 2.5, -7.0, 1.0e308, inf, nan ]),
    N is E.

operand(X) :- number_sample(X).
operand(X) :- member(X, [a, 1 + 2]).
operand(_).

term_sample(T) :-
    Big is 2**70,
    member(T, [ _, a, b, [], '.', 0, 3, 4, 8, 1.5, Big, "s", [a], [_|_], [a, b], [f, _], f(a), f(_), f(b), f(-1), g(-1, -2), g(V, V), g(a, b), g(a, _), g(_, _),
                g(f(_), [1.5]), m:t ]).
term_sample(X) :- dif(X, a).
term_sample(T) :- dif(X, b), T = f(X), X = a.

% Each is the arguments of a clause's head, a result and a body.
on_numbers(X, Y, R, Body) :-
    member(Name, [+, -, *, /, //, mod, rem, min, max, <<, >>, /\, \/, xor]),
    E =.. [Name, X, Y],
    Body = ( ( Name == (<<), number(Y), abs(Y) > 99 -> R = skipped ; R is E ) ).
on_numbers(X, Y, R, ( Test -> R = yes ; R = no )) :-
    member(Name, [<, =<, =:=, =\=, >, >=]),
    Test =.. [Name, X, Y].
on_numbers(X, Y, R, ( A is X * 1.5, B is Y - 1, ( A < B -> R is A + B ; R is B / 2 + X ) )).
% Formulas, in which a part may overflow although the whole would not.
on_numbers(X, Y, R, R is E) :-
    member(E, [ X * X - Y * Y + X, 2.0 * X * Y + 1, 1.5 / (X * Y), X * Y * 0.0, (X + 3) / Y / 2,
                (X - Y) * 9007199254740993, X*X + Y*(X + Y*(X + Y*(X + Y*(X + Y*(X + Y*(X + Y*(X + 0.5))))))) ]).
on_numbers(X, Y, R, ( A is X * Y, B is A - X, C is B * A, R = A/B/C )).

on_number(X, R, R is E) :-
    member(Name, [+, -, *, /, //, mod, rem, min, <<, >>, /\, xor]),
    member(Constant, [0, 1, -3, 8, 63, 5000, 1000000000000]),
    \+ ( Name == (<<), Constant > 99 ),
    E =.. [Name, X, Constant].
on_number(X, R, R is E) :- member(E, [X, -X, abs(X), float(X), sqrt(X), truncate(X), 2 - X, X * 0.5,
               X + 18446744073709551615]).
on_number(X, R, ( Test -> R = yes ; R = no )) :- member(Test, [X < 7, X >= -1000000000000, X =:= 2.5]).

on_terms(X, Y, R, ( Test -> R = yes ; R = no )) :-
    member(Test, [X = Y, X \= Y, X == Y, X \== Y, X @< Y, X @>= Y, X = f(_), X = a, X = [Y|_]]).
on_terms(X, Y, R, Body) :-
    member(Body, [ X = Y, X = [Y|R], X = [R|Y], X = [a|Y], X = g(Y, R), X = g(R, R), X = f(1.5), X = [Y, b], R = X-"text"-f(1.5, [a]),
                   arg(Y, [a|b], R), ( X = g(_, _), unify_with_occurs_check(X, Y) ),
                   X =.. Y, X =.. [f|R], R =.. [X|Y], R =.. [X, Y], R =.. [X], functor(R, X, Y), functor(X, f, Y),
                   compare(R, X, Y), compare(X, 3, Y), ( R =.. [g, 1, 2, 3, 4, 5, 6|X], R =.. Y ),
                   arg(1, X, R), arg(Y, g(a, b, c), R), ( functor(X, N, A), R = N/A ),
                   ( X = Y ; X = a ; R = Y ), ( X = f(Z) *-> R = Z ; R = Y ), call(=, X, Y),
                   catch(call(X, Y), error(E, _), R = E) ]).

on_term(X, R, ( Test -> R = yes ; R = no )) :-
    member(Name, [var, nonvar, atom, number, atomic, compound, callable, integer, float, is_list]),
    ( Test =.. [Name, X] ; Inner =.. [Name, X], Test = (\+ Inner) ).
on_term(X, R, key(X, R)).
on_term(X, R, ( nonvar(R) ; atom_number(X, R) ; retract(X) )).
on_term(X, R, guarded(X, R)).
on_term(X, R, qualified(X, R)).
on_term(X, R, ( same(G, H), call(H, X, R) )) :- member(G, [key, user:key, m:key, arg(1), 7:key]).
on_term(X, R, Body) :-
    between(0, 5, Extra), between(3, 11, Own), Own + Extra =:= 11,
    append(Owns, Extras, [0, 1, 2, 3, 4, 5, 6, 7, 8, X, R]), length(Owns, Own),
    G =.. [wide|Owns], Call =.. [call, H|Extras], Body = ( same(G, H), Call ).
% With this many arguments, some are not in the processor's registers.
on_term(X, R, wide(0, 1, 2, 3, 4, 5, 6, 7, 8, X, R)).

key(a, 1). key([], 2). key(3, 3). key(1.5, 4). key("s", 5). key([_|_], 6). key(f(_), 7).
key(g(_, _), 8). key(c, 9). key(d, 10). key(5, 11). key(h(_), 12). key(_:_, 13). key(i(_), 14).

same(X, X).

guarded(X, same) :- X == a.
guarded(X, small) :- integer(X), X < 4.
guarded(X, free) :- var(X), !.
guarded(g(X, X), twins).

:- meta_predicate qualified(:, -).
qualified(X, X).

wide(A, B, C, D, E, F, G, H, I, [X|Xs], R) :- nonvar(X), wide(B, C, D, E, F, G, H, I, A, Xs, S), R = X-S.
wide(A, B, C, D, E, F, G, H, I, f(X), R) :- N is A + B * C - D + E * F - G + H mod (I + 1), R = X/N.
wide(A, _, _, _, _, _, _, _, I, X, A-I) :- atomic(X).

% Each is the arguments of a clause, its body, and the goal that gives its inputs.
trial([X, Y, R], Body, ( operand(X), operand(Y) )) :- on_numbers(X, Y, R, Body).
trial([X, R], Body, operand(X)) :- on_number(X, R, Body).
trial([X, Y, R], Body, ( term_sample(X), term_sample(Y) )) :- on_terms(X, Y, R, Body).
trial([X, R], Body, term_sample(X)) :- on_term(X, R, Body).

numbered_trial(Head, Body, Inputs) :-
    findall(Arguments-Goals-Given, trial(Arguments, Goals, Given), All),
    nth1(N, All, Arguments-Body-Inputs),
    atom_concat(trial_, N, Name),
    Head =.. [Name|Arguments].

print_clauses :- forall(numbered_trial(Head, Body, _), portray_clause((Head :- Body))).

print_outcomes :-
    forall(( numbered_trial(Head, _, Inputs), call(Inputs) ), print_outcome(Head)).

print_outcome(Head) :-
    statistics(inferences, Before),
    catch(findall(Head, Head, Answers), error(Formal, Context), Answers = Formal-Context),
    statistics(inferences, After),
    Count is After - Before,
    copy_term_nat(Head-Answers, Plain),
    numbervars(Plain, 0, _),
    print(Plain-Count), nl.
