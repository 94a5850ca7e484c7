% Every load of up to three of each of fourteen goods that is light, small and valuable enough.
% expect: 6538
:- use_module(library(clpfd)).

cargo(Counts) :-
    length(Counts, 14), Counts ins 0..3,
    total([23, 31, 29, 44, 53, 38, 63, 85, 89, 82, 17, 41, 72, 12], Counts, Weight), Weight #=< 700,
    total([14, 52, 21, 35, 18, 47, 26, 31, 55, 12, 33, 29, 40, 19], Counts, Volume), Volume #=< 520,
    total([52, 57, 49, 68, 60, 43, 67, 84, 87, 72, 35, 58, 91, 22], Counts, Worth), Worth #>= 1020,
    label(Counts).

total([], [], 0).
total([Each|Others], [Count|Counts], Each * Count + Sum) :- total(Others, Counts, Sum).

main :- findall(x, cargo(_), All), length(All, Count), write(Count), nl.
