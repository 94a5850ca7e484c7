% A planner for the blocks world. A state is an ordered set of facts, and an action deletes some
% and adds others. The search is breadth first, so the plan is a shortest one.
%
%   ?- plan([on(c, a), on(a, table), on(b, table)], [on(a, b), on(b, c)], Plan).
%   Plan = [move(c, a, table), move(b, table, c), move(a, table, b)].
%
%   ?- plan([on(a, table), on(b, table)], [on(a, b), on(b, a)], Plan).
%   false.

% action(State, Action, Deleted, Added): Action is possible in State, and has this effect.
action(State, move(Block, From, To), [on(Block, From)], [on(Block, To)]) :-
    member(on(Block, From), State),
    clear(State, Block),
    has_room(State, To),
    To \== Block,
    To \== From.

clear(State, Block) :- \+ memberchk(on(_, Block), State).

has_room(_, table).
has_room(State, Block) :- member(on(Block, _), State), clear(State, Block).

% plan(Facts, Goals, Plan): from the state with these Facts, Plan makes all Goals true.
plan(Facts, Goals, Plan) :-
    sort(Facts, Start),
    sort(Goals, Wanted),
    search([Start-[]], [Start], Wanted, Reversed),
    reverse(Reversed, Plan).

% search(Frontier, Seen, Wanted, Actions): Frontier has the states that were first reached in the
% last step, each with the actions that led there, the latest first.
search(Frontier, _, Wanted, Actions) :-
    member(State-Actions, Frontier),
    ord_subset(Wanted, State),
    !.
search(Frontier, Seen, Wanted, Actions) :-
    findall(Node, successor(Frontier, Seen, Node), Nodes),
    Nodes \== [],
    sort(1, @<, Nodes, Next),
    pairs_keys(Next, States),
    ord_union(Seen, States, AllSeen),
    search(Next, AllSeen, Wanted, Actions).

successor(Frontier, Seen, Next-[Action | Actions]) :-
    member(State-Actions, Frontier),
    action(State, Action, Deleted, Added),
    ord_subtract(State, Deleted, Kept),
    ord_union(Kept, Added, Next),
    \+ ord_memberchk(Next, Seen).
