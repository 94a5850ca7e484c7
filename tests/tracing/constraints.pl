:- use_module(library(clpfd)).

apart(X, Y) :- X #\= Y, X #\= Y + 1.

small(X, Y) :-
    [X, Y] ins 1..3,
    X #< Y,
    Y #< 2.

crowd(X, Y) :- [X, Y] ins 1..2, apart(X, Y), X = 2.

pick(X) :- X in 1..3, large(X).
large(5).

below(X, Y) :- X #< Y.
unlike(X, Y) :- all_different([X, Y]).
beside(X, Y) :- X #= Y + 1 #\/ X #= Y - 1.
