% Whole searches, against a count or another way of finding the same answers.

:- use_module(library(clpfd)).

case(( member(N, [6, 62]), length(Xs, N), Xs ins 0..1, sum(Xs, #=, 2), aggregate_all(count, label(Xs), Count) ),
     Count, [15, 1891]).
% Bisection knows nothing of the values that a permutation must use.
case(( member(Order, [up, down]), member(Least, [-4, 1]), Most is Least + 7, length(Xs, 8), Xs ins Least..Most,
       Xs = [A, B, C, D, E, F, G, H], all_different(Xs), B #= A + 3, D #= C + 2, E #< F, G #> H + 2,
       findall(Xs, labeling([Order], [H, A, C, E, F, G]), Found),
       findall(Xs, labeling([Order, bisect], [H, A, C, E, F, G]), Wanted),
       ( Found == Wanted, Found = [_|_] -> Same = yes ; Same = no ) ),
     Same, [yes, yes, yes, yes]).
case(( member(Relation-Test, [(#=)-(=:=), (#=<)-(=<), (#>)-(>)]), between(-40, 40, Total),
       Xs = [A, B, C, D, E], Values = [-2, -1, 1, 3], Sum = 11 * A - 7 * B + 5 * C + 3 * D - 2 * E,
       findall(Xs, ( Xs ins -2.. -1 \/ 1 \/ 3, call(Relation, Sum, Total), label(Xs) ), Found),
       findall(Xs, ( maplist(member, Xs, [Values, Values, Values, Values, Values]), call(Test, Sum, Total) ), Wanted),
       Found \== Wanted ),
     Total, []).
