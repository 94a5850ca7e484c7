% Control constructs, and how far a cut reaches.

digit(1).
digit(2).
digit(3).

first(X) :- digit(X), !.
first(none).

in_branch(X) :- ( digit(X), X > 1, ! ; X = other ).
in_branch(last).

in_else_branch(X) :- ( X = left ; digit(X), ! ; X = never ).
in_else_branch(last).

in_condition(X) :- ( digit(X), !, X > 1 -> true ; X = else ).
in_condition(last).

in_then(X) :- digit(X), ( X >= 2 -> ! ; true ).
in_then(last).

in_soft_then(X) :- ( digit(X) *-> X >= 2, ! ; X = else ).
in_soft_then(last).

in_soft_condition(X) :- ( digit(X), ! *-> true ; X = else ).
in_soft_condition(last).

in_negation(X) :- digit(X), \+ ( digit(Y), !, Y = X ).

in_call(X) :- digit(X), call(!).

in_variable(X) :- Cut = !, digit(X), Cut.

twice(X, Y) :- digit(X), !, digit(Y), Y > X, !.

soft(X, Y) :- ( digit(X), X > Y *-> true ; X = none ).

classify(X, negative) :- X < 0, !.
classify(0, zero) :- !.
classify(_, positive).

overlapping(X, small) :- X =< 2.
overlapping(X, large) :- X >= 2.

guard_after_head(X, X, Y, guarded) :- var(Y), !.
guard_after_head(_, _, _, other).

undone(X, Y) :- ( X = 1, fail -> Y = then ; Y = else ).

first_seen_in_branch(Z) :- ( digit(X), X > 2, Y = X ; Y = f(X) ), Z = X-Y.

rotate(A, B, C, 0, [A, B, C]) :- !.
rotate(A, B, C, N, Result) :- M is N - 1, rotate(B, C, A, M, Result).

kind(a, atom).
kind(1, integer).
kind(_, anything).
kind(1.0, float).
kind("a", string).
kind([], empty).
kind([_|_], list).
kind(f(_), one).
kind(f(_, _), two).
kind(100000000000000000000, big).

seven(A, B, C, D, E, F, [A, B, C, D, E, F]).

depth(0, 0) :- !.
depth(N, Depth) :- M is N - 1, depth(M, Below), Depth is Below + 1.

% A bar between goals is a disjunction.
bar_choice(X) :- ( X = 1 | X = 2, ! | X = 3 ).
bar_negated(X) :- \+ ( X = 1 | X = 2 ).

case((digit(X), digit(Y), X < Y), [X, Y], [[1, 2], [1, 3], [2, 3]]).
case((X = 1 ; X = 2 ; fail ; X = 3), X, [1, 2, 3]).
case(first(X), X, [1]).
case(first(none), yes, [yes]).
case(in_branch(X), X, [2]).
case(in_else_branch(X), X, [left, 1]).
case(in_condition(X), X, [else, last]).
case(in_then(X), X, [1, 2]).
case(in_soft_then(X), X, [2]).
case(in_soft_condition(X), X, [1, last]).
case(in_negation(X), X, [2, 3]).
case(in_call(X), X, [1, 2, 3]).
case(in_variable(X), X, [1, 2, 3]).
case(twice(X, Y), [X, Y], [[1, 2]]).
case(soft(X, 1), X, [2, 3]).
case(soft(X, 3), X, [none]).
case((member(X, [-1, 0, 1]), classify(X, Class)),
     [X, Class], [[-1, negative], [0, zero], [1, positive]]).
case(classify(-1, positive), yes, [yes]).
case((member(X, [1, 2, 3]), overlapping(X, Size)),
     [X, Size], [[1, small], [2, small], [2, large], [3, large]]).
case(overlapping(_, _), yes, error(instantiation_error)).
case(guard_after_head(A, 1, A, Which), Which, [other]).
case((undone(X, Y), var(X)), Y, [else]).
case(first_seen_in_branch(Z), Z, [3-3, V1-f(V1)]).
case(rotate(a, b, c, 4, Result), Result, [[b, c, a]]).
case(depth(500, Depth), Depth, [500]).

% Indexing keeps the order of the clauses, whichever argument is bound.
case(kind(a, Kind), Kind, [atom, anything]).
case(kind(1, Kind), Kind, [integer, anything]).
case(kind(1.0, Kind), Kind, [anything, float]).
case(kind("a", Kind), Kind, [anything, string]).
case(kind([], Kind), Kind, [anything, empty]).
case(kind([x], Kind), Kind, [anything, list]).
case(kind(f(x, y), Kind), Kind, [anything, two]).
case(kind(g(x), Kind), Kind, [anything]).
case((Big is 10 ^ 20, kind(Big, Kind)), Kind, [anything, big]).
case(kind(Term, one), Term, [f(_)]).

% The same constructs when they are called as terms.
case((digit(X), !), X, [1]).
case((digit(X), ( X > 1, ! ; true )), X, [1, 2]).
case(( digit(X) -> Y = then ; Y = else ), [X, Y], [[1, then]]).
case(( fail -> true ), yes, []).
case(( digit(X) *-> Y = then ; Y = else ), [X, Y], [[1, then], [2, then], [3, then]]).
case(( fail *-> Y = then ; Y = else ), Y, [else]).
case(( digit(X) *-> X > 1 ), X, [2, 3]).
case((call((digit(X), !)) ; X = after), X, [1, after]).
case(call((!, fail ; true)), yes, []).
case((G = (digit(X), !), ( G ; X = after )), X, [1, after]).
case(call((G = !, digit(X), G)), X, [1, 2, 3]).
case(\+ digit(4), yes, [yes]).
case((\+ \+ X = 1, var(X)), yes, [yes]).
case(not(digit(1)), yes, []).
case(once(digit(X)), X, [1]).
case(ignore(digit(4)), yes, [yes]).
case(ignore(digit(X)), X, [1]).
case(forall(digit(X), X > 0), yes, [yes]).
case(forall(digit(X), X > 1), yes, []).
case(call(seven(a, b), c, d, e, f, List), List, [[a, b, c, d, e, f]]).
case(call(seven, a, b, c, d, e, f, List), List, [[a, b, c, d, e, f]]).
case(call(',', digit(X), X > 2), X, [3]).
case(call(;, X = 1, X = 2), X, [1, 2]).
case(call(user:digit, X), X, [1, 2, 3]).
case(apply(seven(a), [b, c, d, e, f, List]), List, [[a, b, c, d, e, f]]).
case(between(1, 3, X), X, [1, 2, 3]).
case(between(3, 1, _), yes, []).
case((between(1, inf, X), X > 2, !), X, [3]).
case(between(1, 3, 2), yes, [yes]).
case(between(1, a, _), yes, error(type_error(integer, a))).
case(between(_, 3, _), yes, error(instantiation_error)).
case((repeat, !), yes, [yes]).
case(call(_), yes, error(instantiation_error)).
case(call(1), yes, error(type_error(callable, 1))).
case(call((fail, 1)), yes, error(type_error(callable, (fail, 1)))).
case(call((digit(_) ; 1)), yes, error(type_error(callable, (digit(_);1)))).
case(call(1, a), yes, error(type_error(callable, 1))).
case(no_such_predicate(1), yes, error(existence_error(procedure, no_such_predicate/1))).
case(forall(digit(X), write(X)), yes, output('123')).
case(( digit(X), write(X), X >= 2 -> write(found) ; write(none) ), yes, output('12found')).

case(bar_choice(X), X, [1, 2]).
case(bar_negated(2), yes, []).
case(bar_negated(3), yes, [yes]).
case(( fail -> X = 1 | X = 2 ), X, [2]).
