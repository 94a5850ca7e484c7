% CROSS + ROADS = DANGER, column by column, posted and solved many times.
% expect: 6000
:- use_module(library(clpfd)).

puzzle(Letters) :-
    Letters = [C, R, O, S, A, D, N, G, E], Letters ins 0..9, all_different(Letters),
    [C1, C2, C3, C4] ins 0..1, C #> 0, R #> 0, D #> 0,
    S + S #= R + 10*C1, C1 + S + D #= E + 10*C2, C2 + O + A #= G + 10*C3,
    C3 + R + O #= N + 10*C4, C4 + C + R #= A + 10*D,
    label(Letters).

main :- findall(x, (between(1, 6000, _), puzzle(_)), All), length(All, Count), write(Count), nl.
