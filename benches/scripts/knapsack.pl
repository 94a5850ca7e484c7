% A knapsack and an edit distance by recursion, each remembering its results with assertz/1.
% expect: 2164-172
:- dynamic remembered/3, item/3.

main :- run(60).

run(Items) :-
    forall(between(1, Items, I), ( Weight is I * 37 mod 61 + 3, Value is I * I mod 89 + 5, assertz(item(I, Weight, Value)) )),
    memo(best(Items, 900), Best),
    retractall(remembered(_, _, _)),
    Length is 4 * Items,
    findall(C, ( between(1, Length, I), C is I * I mod 7 ), As), A =.. [word|As],
    findall(C, ( between(1, 200, I), C is I * 5 mod 11 mod 7 ), Bs), B =.. [word|Bs],
    nb_setval(words, A-B),
    memo(distance(Length, 200), Distance),
    writeln(Best-Distance).

memo(Goal, Result) :-
    Goal =.. [_, First, Second], Key is First * 1000 + Second,
    (   remembered(Key, Goal, Known) -> Result = Known
    ;   call(Goal, Result), assertz(remembered(Key, Goal, Result))
    ).

best(0, _, 0) :- !.
best(I, Room, Best) :-
    item(I, Weight, Value),
    J is I - 1,
    memo(best(J, Room), Without),
    (   Weight =< Room
    ->  Left is Room - Weight, memo(best(J, Left), Rest), Best is max(Without, Value + Rest)
    ;   Best = Without
    ).

distance(0, J, J) :- !.
distance(I, 0, I) :- !.
distance(I, J, Distance) :-
    nb_getval(words, A-B), arg(I, A, X), arg(J, B, Y),
    succ(I0, I), succ(J0, J),
    maplist(memo, [distance(I0, J), distance(I, J0), distance(I0, J0)], [Up, Left, Both]),
    ( X == Y -> Change = Both ; Change is Both + 1 ),
    Gap is min(Up, Left) + 1,
    min_list([Gap, Change], Distance).
