% An Earley parser whose chart is lists of items, on an ambiguous grammar of English: matching
% structures against lists, with a table of rules.
% expect: 1113

rule(s, [np, vp]).
rule(s, [s, conj, s]).
rule(np, [det, nominal]).
rule(np, [name]).
rule(np, [np, pp]).
rule(np, [np, conj, np]).
rule(np, [np, that, vp]).
rule(nominal, [noun]).
rule(nominal, [adjective, nominal]).
rule(vp, [verb]).
rule(vp, [verb, np]).
rule(vp, [vp, pp]).
rule(pp, [preposition, np]).

word(the, det).
word(a, det).
word(old, adjective).
word(old, noun).
word(boat, noun).
word(man, noun).
word(man, verb).
word(saw, noun).
word(saw, verb).
word(river, noun).
word(ada, name).
word(near, preposition).
word(with, preposition).
word(and, conj).
word(that, that).

% The chart is a list of Position-Items, the latest first. An item is item(Head, Needed, Origin).
parse(Words, Chart) :-
    close_set([item(top, [s], 0)], 0, [], [], Items),
    shift(Words, 0, [0-Items], Chart).

shift([], _, Chart, Chart).
shift([Word|Words], Here, Chart0, Chart) :-
    findall(item(Category, [], Here), word(Word, Category), Agenda),
    Next is Here + 1,
    close_set(Agenda, Next, Chart0, [], Items),
    shift(Words, Next, [Next-Items|Chart0], Chart).

close_set([], _, _, Items, Items).
close_set([Item|Agenda], Here, Chart, Items0, Items) :-
    (   has(Items0, Item) -> close_set(Agenda, Here, Chart, Items0, Items)
    ;   follow(Item, Here, Chart, Agenda, More),
        close_set(More, Here, Chart, [Item|Items0], Items)
    ).

follow(item(Head, [], Origin), _, Chart, Agenda, More) :-
    !,
    has(Chart, Origin-Waiting),
    advance(Waiting, Head, Agenda, More).
follow(item(_, [Wanted|_], _), Here, _, Agenda, More) :-
    findall(Body, rule(Wanted, Body), Bodies),
    predict(Bodies, Wanted, Here, Agenda, More).

predict([], _, _, Agenda, Agenda).
predict([Body|Bodies], Head, Here, Agenda, [item(Head, Body, Here)|More]) :-
    predict(Bodies, Head, Here, Agenda, More).

advance([], _, Agenda, Agenda).
advance([item(Head, [Found|Needed], Origin)|Items], Found, Agenda, [item(Head, Needed, Origin)|More]) :-
    !,
    advance(Items, Found, Agenda, More).
advance([_|Items], Found, Agenda, More) :- advance(Items, Found, Agenda, More).

has([X|_], X) :- !.
has([_|Xs], X) :- has(Xs, X).

size([], Size, Size).
size([_-Items|Chart], Size0, Size) :- count(Items, Size0, Size1), size(Chart, Size1, Size).

count([], N, N).
count([_|Xs], N0, N) :- N1 is N0 + 1, count(Xs, N1, N).

text(0, [ada, saw, the, river]) :- !.
text(N, [the, old, man, that, saw, a, boat, near, the, river, saw, ada, with, a, saw, and|Words]) :-
    M is N - 1,
    text(M, Words).

round(Size) :-
    text(4, Words),
    parse(Words, Chart),
    Chart = [_-Last|_],
    has(Last, item(top, [], 0)),
    size(Chart, 0, Size).

main :- times(150), round(_), fail.
main :- round(Result), write(Result), nl.

times(_).
times(N) :- N > 1, M is N - 1, times(M).
