% SEND + MORE = MONEY, posted and solved many times.
% expect: 40000
:- use_module(library(clpfd)).

puzzle([S, E, N, D, M, O, R, Y]) :-
    Letters = [S, E, N, D, M, O, R, Y], Letters ins 0..9, all_different(Letters), S #\= 0, M #\= 0,
    1000*S + 100*E + 10*N + D + 1000*M + 100*O + 10*R + E #= 10000*M + 1000*O + 100*N + 10*E + Y,
    label(Letters).

main :- findall(x, (between(1, 40000, _), puzzle(_)), All), length(All, Count), write(Count), nl.
