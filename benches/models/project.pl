% Every plan of eight tasks for four workers, with a truth for each task and hour; fifteen times.
% expect: 129930
:- use_module(library(clpfd)).

plan(Starts) :-
    Starts = [A, B, C, D, E, F, G, H], Starts ins 0..8,
    A + 2 #=< C, A + 2 #=< D, B + 3 #=< F, C + 2 #=< G, D + 1 #=< H, E + 3 #=< H,
    hours(0, Starts), label(Starts).

hours(10, _) :- !.
hours(Hour, Starts) :-
    busy(Starts, [2, 3, 2, 1, 3, 2, 2, 1], [2, 1, 2, 3, 1, 2, 1, 2], Hour, Workers), Workers #=< 4,
    Next is Hour + 1, hours(Next, Starts).

busy([], [], [], _, 0).
busy([Start|Starts], [Length|Lengths], [Need|Needs], Hour, Need * Runs + Others) :-
    Runs #<==> (Start #=< Hour #/\ Hour #< Start + Length),
    busy(Starts, Lengths, Needs, Hour, Others).

main :- findall(x, (between(1, 15, _), plan(_)), All), length(All, Count), write(Count), nl.
