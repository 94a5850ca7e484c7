% Finds a shortest plan for stacking blocks, breadth first. States are sorted lists of facts. Those
% that have been seen, and the queue of those still to be expanded, are in the database.
% expect: 7-32097
:- dynamic seen/3, queued/2.

main :-
    towers([[a, b, c], [d, e], [f, g]], Start),
    towers([[c, e, a, g], [f, b, d]], Goal),
    visit(Start, start),
    assertz(queued(Start, 0)),
    search(Goal, Length),
    plan_to(Goal, [], Plan),
    length(Plan, Length),
    aggregate_all(count, seen(_, _, _), Seen),
    writeln(Length-Seen).

towers(Towers, State) :- setof(Fact, Tower^( member(Tower, Towers), tower_fact(Tower, Fact) ), State).

tower_fact([Top | _], clear(Top)).
tower_fact(Tower, on(Upper, Lower)) :- nextto(Upper, Lower, Tower).
tower_fact(Tower, down(Bottom)) :- last(Tower, Bottom).

% action(Name, Needs, Test, Removes, Adds)
action(move(X, From, To), [clear(X), on(X, From), clear(To)], X \== To, [on(X, From), clear(To)], [on(X, To), clear(From)]).
action(unstack(X, From), [clear(X), on(X, From)], true, [on(X, From)], [down(X), clear(From)]).
action(stack(X, To), [clear(X), down(X), clear(To)], X \== To, [down(X), clear(To)], [on(X, To)]).

search(Goal, Length) :-
    once(retract(queued(State, Steps))),
    (   State == Goal
    ->  Length = Steps
    ;   Further is Steps + 1,
        forall(( successor(State, Action, Next), visit(Next, Action-State) ), assertz(queued(Next, Further))),
        search(Goal, Length)
    ).

visit(State, Origin) :- term_hash(State, Hash), \+ seen(Hash, State, _), assertz(seen(Hash, State, Origin)).

successor(State, Action, Next) :-
    action(Action, Needs, Test, Removes, Adds),
    all_in(Needs, State),
    call(Test),
    subtract(State, Removes, Kept),
    append(Adds, Kept, Facts),
    sort(Facts, Next).

all_in([], _).
all_in([Fact | Facts], State) :- member(Fact, State), all_in(Facts, State).

plan_to(State, Later, Plan) :-
    term_hash(State, Hash),
    ( seen(Hash, State, Action-Before) -> plan_to(Before, [Action | Later], Plan) ; Plan = Later ).
