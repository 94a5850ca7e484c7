% Random programs with cuts, and a count of their trees' stumps that does without the tracer.
%
% Each clause has a twin that counts the ways which open, and those which are taken. Once all
% answers are found, the ways that were never taken are the stumps.

:- dynamic p/2, twin/2.

% Makes the program for a seed, and a query of it.
program(Seed, Query) :-
    set_random(seed(Seed)),
    retractall(p(_, _)),
    retractall(twin(_, _)),
    forall(( between(0, 2, Level), between(1, 3, _) ), add_clause(Level)),
    body(3, 3, [_, _], Query).

add_clause(Level) :-
    random_member(Head, [a, b, X, f(a), f(X)]),
    body(Level, Level, [X, _], Body),
    assertz((p(Level, Head) :- Body)),
    counting(Body, Twin),
    assertz((twin(Level, Head) :- count(-1), Twin)).

% A body calls only lower levels, so every search ends.
body(_, 0, _, true) :- !.
body(0, Level, Variables, Goal) :- !,
    random_member(X, Variables),
    Lower is random(Level),
    random_member(Goal, [p(Lower, X), p(Lower, X), p(Lower, f(X)), X = a, X = b, !, true, fail]).
body(Size, Level, Variables, Body) :-
    Smaller is max(0, Size - 1 - random(2)),
    maplist(body(Smaller, Level, Variables), [A, B, C]),
    random_member(Body, [(A, B), (A, B), (A, B), (true, A ; B), (A -> B ; C), (A *-> B ; C),
                         (A -> B), \+ A, once(A), ignore(A), call(A), user:(A, B), forall(A, B),
                         findall(x, A, _), limit(2, A), catch(A, none, true)]).

counting(p(Level, X), (aggregate_all(count, clause(p(Level, X), _), Ways), count(Ways), twin(Level, X))) :- !.
counting((Either ; Or), (count(1), (First ; count(-1), Second))) :- !,
    counting(Either, First),
    counting(Or, Second).
counting(Goal, Twin) :-
    Goal =.. [Name|Arguments],
    (   compound(Goal), Name \== (=)
    ->  maplist(counting_argument, Arguments, Twins), Twin =.. [Name|Twins]
    ;   Twin = Goal
    ).

counting_argument(Argument, Twin) :- ( var(Argument) -> Twin = Argument ; counting(Argument, Twin) ).

count(Change) :- flag(ways, Ways, Ways + Change).

expected(Query, Answers, Stumps) :-
    counting(Query, Twin),
    flag(ways, _, 0),
    aggregate_all(count, Twin, Answers),
    flag(ways, Stumps, Stumps).
