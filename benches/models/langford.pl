% Every row of the numbers 1 to 11, twice each, in which the two K's have K others between them.
% expect: 35584
:- use_module(library(clpfd)).

row(N) :-
    Length is 2 * N, pairs(N, Length, Firsts, Places), all_different(Places), label(Firsts).

pairs(0, _, [], []) :- !.
pairs(K, Length, [First|Firsts], [First, Second|Places]) :-
    [First, Second] ins 1..Length, Second #= First + K + 1,
    Less is K - 1, pairs(Less, Length, Firsts, Places).

main :- findall(x, row(11), All), length(All, Count), write(Count), nl.
