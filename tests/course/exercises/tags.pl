:- dynamic taken/1.

new_tag(Tag) :-
    repeat,
    random_between(0'A, 0'Z, Letter), random_between(0, 99, Number),
    format(string(Tag), "~c~|~`0t~d~2+", [Letter, Number]),
    \+ taken(Tag), !,
    assertz(taken(Tag)).

forget :- retractall(taken(_)).
