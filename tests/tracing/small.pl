max(X, Y, X) :- X >= Y, !.
max(_, Y, Y).

sign(X, S) :- ( X > 0 -> S = plus ; S = other ).
second(X) :- member(X, [a, b, c]), \+ X = a, !.
pick(X) :- ( X = 1 ; X = 2 ), X > 1.
half(X) :- divide(X, 0), write(never).
divide(X, Y) :- Z is X / Y, write(Z).

parent(tom, bob).
parent(bob, ann).
parent(bob, pat).
grandparent(X, Z) :- parent(X, Y), parent(Y, Z).
ancestor(X, Y) :- ancestor(X, Z), parent(Z, Y).
ancestor(X, Y) :- parent(X, Y).

factorial(N, F) :- M is N - 1, factorial(M, G), F is N * G.
count_down(0) :- !.
count_down(N) :- M is N - 1, count_down(M).

clash(L, L_2) :- fresh(L, L_2).
fresh(A, B) :- garbage_collect, same(A, B, L, L).
same(_, _, _, _).

:- meta_predicate(qualified(0, -)).
qualified(Goal, Goal).

fact(0, 1).
fact(N, F) :- fact(N-1, G), F is N * G.
sum_to(0, 0).
sum_to(N, S) :- N > 0, sum_to(N-1, T), S is T + N.
len([], 0).
len([_|T], N+1) :- len(T, N).
bump(N) :- N is N + 1.
edge(1-2).

shape(X, Kind), X = circle(_) => Kind = round.
shape(_, Kind) => Kind = unknown.

big(X) :- member(X, [1, 2]), !, X > 1.
loud(X) :- member(X, [1, 2]), writeln(X), !, X > 1.
risky(X) :- member(X, [1, 2]), !, X > 1, assertz(done).
first(X) :- member(X, [1, 2]), !.
twice_cut(X) :- first(X), !, X > 1.
endless(X) :- repeat, !, X > 1.
