% The five houses, posted and solved many times.
% expect: 15000
:- use_module(library(clpfd)).

houses(Zebra) :-
    Nations = [English, Spaniard, Ukrainian, Norwegian, Japanese], Colours = [Red, Green, Ivory, Yellow, Blue],
    Pets = [Dog, Snails, Fox, Horse, Zebra], Drinks = [Coffee, Tea, Milk, Juice, _], Games = [Chess, Go, Poker, Darts, Bridge],
    groups([Nations, Colours, Pets, Drinks, Games], All),
    English #= Red, Spaniard #= Dog, Coffee #= Green, Ukrainian #= Tea, Green #= Ivory + 1, Chess #= Snails,
    Go #= Yellow, Milk #= 3, Norwegian #= 1, beside(Poker, Fox), beside(Go, Horse), Darts #= Juice,
    Japanese #= Bridge, beside(Norwegian, Blue),
    label(All).

groups([], []).
groups([Group|Groups], All) :- Group ins 1..5, all_different(Group), append(Group, Rest, All), groups(Groups, Rest).

beside(A, B) :- A #= B + 1 #\/ A #= B - 1.

main :- findall(x, (between(1, 15000, _), houses(_)), All), length(All, Count), write(Count), nl.
