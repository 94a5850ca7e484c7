% Knights and knaves. On their island a knight always tells the truth and a knave always lies.
% Given what some islanders say, who is what?
%
%   ?- solve(gate, Kinds).
%   Kinds = [first-knave, second-knight] .
%
%   ?- solve(market, Kinds).
%   Kinds = [baker-knight, smith-knave, weaver-knave] .
%
%   ?- solve(paradox, Kinds).
%   false.
%
%   ?- consistent([a, b], [a says b is_a knight], Kinds).
%   Kinds = [a-knight, b-knight] ;
%   Kinds = [a-knave, b-knave].

:- op(690, xfy, says).
:- op(680, xfy, or).
:- op(670, xfy, and).
:- op(660, xfx, is_a).

% puzzle(Name, Islanders, Statements)
puzzle(gate, [first, second],
       [first says first is_a knave and second is_a knave]).
puzzle(market, [baker, smith, weaver],
       [ baker says smith is_a knave or weaver is_a knight,
         smith says knights(2),
         weaver says smith says baker is_a knave and weaver is_a knave or smith is_a knave
       ]).
puzzle(paradox, [stranger],
       [stranger says stranger is_a knave]).

solve(Name, Kinds) :-
    puzzle(Name, Islanders, Statements),
    consistent(Islanders, Statements, Kinds).

% consistent(Islanders, Statements, Kinds): with these Kinds, all Statements could be made.
consistent(Islanders, Statements, Kinds) :-
    maplist(guess, Islanders, Kinds),
    forall(member(Statement, Statements), holds(Statement, Kinds)).

guess(Islander, Islander-knight).
guess(Islander, Islander-knave).

% holds(Claim, Kinds): Claim is true of islanders of these Kinds.
holds(Islander is_a Kind, Kinds) :- memberchk(Islander-Kind, Kinds).
holds(knights(Count), Kinds) :- aggregate_all(count, member(_-knight, Kinds), Count).
holds(Claim and Other, Kinds) :- holds(Claim, Kinds), holds(Other, Kinds).
holds(Claim or Other, Kinds) :- ( holds(Claim, Kinds) -> true ; holds(Other, Kinds) ).
holds(Islander says Claim, Kinds) :-
    (   holds(Islander is_a knight, Kinds) -> holds(Claim, Kinds)
    ;   \+ holds(Claim, Kinds)
    ).
