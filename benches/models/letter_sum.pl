% DONALD + GERALD = ROBERT as one equation, searched to the end four times.
% expect: 4
:- use_module(library(clpfd)).

puzzle(Letters) :-
    Letters = [B, A, N, E, O, R, G, L, T, D],
    Letters ins 0..9, all_different(Letters), D #> 0, G #> 0,
    100000*D + 10000*O + 1000*N + 100*A + 10*L + D + 100000*G + 10000*E + 1000*R + 100*A + 10*L + D
        #= 100000*R + 10000*O + 1000*B + 100*E + 10*R + T,
    label(Letters).

main :- findall(x, (between(1, 4, _), puzzle(_)), All), length(All, Count), write(Count), nl.
