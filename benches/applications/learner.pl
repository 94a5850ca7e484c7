% Learns rules from examples by best-first search. Settings, candidates and what they cover are kept
% in the database, and a candidate is tested by asserting it and calling it on each example.
% expect: [60-155,120-137,45-113]
:- dynamic setting/2, parent/2, female/1, male/1, example/3, candidate/3, tried/2, best/2, guess/2.

setting(literals, 3).
setting(variables, 4).
setting(expansions, 6).

main :-
    family(90),
    maplist(learn, [grandmother, uncle, sister_with_child], Scores),
    writeln(Scores).

family(Size) :-
    forall(between(1, Size, N), ( N mod 2 =:= 0 -> assertz(female(p(N))) ; assertz(male(p(N))) )),
    forall(( between(11, Size, Child), Mother is (Child - 7) // 4 * 2, member(Parent, [Mother, Mother - 1]) ),
           ( N is Parent, assertz(parent(p(N), p(Child))) )).

holds(grandmother, X, Y) :- female(X), parent(X, Z), parent(Z, Y).
holds(uncle, X, Y) :- male(X), sibling(X, Z), parent(Z, Y).
holds(sister_with_child, X, Y) :- female(X), sibling(X, Y), parent(X, _).

sibling(X, Y) :- parent(Z, X), parent(Z, Y), X \== Y.

usable(parent(_, _)).
usable(sibling(_, _)).
usable(female(_)).
usable(male(_)).

learn(Relation, Score-Tried) :-
    maplist(retractall, [example(_, _, _), candidate(_, _, _), tried(_, _), best(_, _)]),
    forall(( between(1, 90, M), between(1, 90, N), Id is M * 100 + N ),
           (   holds(Relation, p(M), p(N)) -> assertz(example(Id, yes, p(M)-p(N)))
           ;   Id mod 7 =:= 0 -> assertz(example(Id, no, p(M)-p(N)))
           ;   true
           )),
    findall(Id, example(Id, _, _), All),
    assertz(best(0, none)),
    assertz(candidate(0, rule(_, _, []), All)),
    setting(expansions, Most),
    forall(between(1, Most, _), ignore(expand)),
    best(Score, _),
    aggregate_all(count, tried(_, _), Tried).

expand :-
    aggregate_all(max(Promise), candidate(Promise, _, _), Most),
    retract(candidate(Most, Rule, Covered)),
    !,
    forall(( refinement(Rule, Longer), is_new(Longer) ), weigh(Longer, Covered)).

refinement(rule(X, Y, Body), rule(X, Y, Longer)) :-
    term_variables(X-Y-Body, Old),
    usable(Literal),
    Literal =.. [_ | Arguments],
    maplist(argument(Old), Arguments),
    \+ ( Arguments = [One, Other], One == Other ),
    once(( member(Argument, Arguments), member(Variable, Old), Argument == Variable )),
    \+ ( member(Earlier, Body), Earlier == Literal ),
    append(Body, [Literal], Longer),
    term_variables(X-Y-Longer, New), length(New, Count), setting(variables, Most), Count =< Most.

argument(Old, Argument) :- ( member(Argument, Old) ; true ).

is_new(Rule) :-
    copy_term(Rule, rule(X, Y, Body)),
    numbervars(X-Y-Body, 0, _),
    msort(Body, Key),
    term_hash(Key, Hash),
    \+ tried(Hash, Key),
    assertz(tried(Hash, Key)).

weigh(Rule, Before) :-
    Rule = rule(X, Y, Body),
    foldl([Literal, (Literal, Rest), Rest]>>true, Body, Goal, true),
    assertz((guess(X, Y) :- Goal), Reference),
    include(is_covered, Before, Covered),
    erase(Reference),
    partition([Id]>>example(Id, yes, _), Covered, Right, Wrong),
    maplist(length, [Right, Wrong, Body], [Rights, Wrongs, Length]),
    Score is Rights - Wrongs,
    ( best(Record, _), Score > Record -> retractall(best(_, _)), assertz(best(Score, Rule)) ; true ),
    (   setting(literals, Most), Length < Most, Rights > 0
    ->  Promise is 20 * Rights - Wrongs, assertz(candidate(Promise, Rule, Covered))
    ;   true
    ).

is_covered(Id) :- example(Id, _, X-Y), \+ \+ guess(X, Y).
