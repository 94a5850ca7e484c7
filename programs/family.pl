% Family relations among the gods of Greek myth: facts, rules and recursion.
%
%   ?- mother(Mother, apollo).
%   Mother = leto.
%
%   ?- setof(G, grandparent(G, ares), Grandparents).
%   Grandparents = [cronus, rhea].
%
%   ?- setof(S, sibling(zeus, S), Siblings).
%   Siblings = [demeter, hades, hera, poseidon].
%
%   ?- lineage(gaia, artemis, Line).
%   Line = [gaia, cronus, zeus, artemis] ;
%   Line = [gaia, rhea, zeus, artemis] .

% parent(Parent, Child)
parent(gaia, cronus).
parent(gaia, rhea).
parent(uranus, cronus).
parent(uranus, rhea).
parent(cronus, demeter).
parent(cronus, hades).
parent(cronus, hera).
parent(cronus, poseidon).
parent(cronus, zeus).
parent(rhea, demeter).
parent(rhea, hades).
parent(rhea, hera).
parent(rhea, poseidon).
parent(rhea, zeus).
parent(zeus, apollo).
parent(zeus, ares).
parent(zeus, artemis).
parent(leto, apollo).
parent(leto, artemis).
parent(hera, ares).
parent(poseidon, triton).

female(artemis).
female(demeter).
female(gaia).
female(hera).
female(leto).
female(rhea).

male(apollo).
male(ares).
male(cronus).
male(hades).
male(poseidon).
male(triton).
male(uranus).
male(zeus).

mother(Mother, Child) :- parent(Mother, Child), female(Mother).

father(Father, Child) :- parent(Father, Child), male(Father).

grandparent(Grandparent, Child) :- parent(Grandparent, Parent), parent(Parent, Child).

% Holds once for each parent that the two share.
sibling(One, Other) :- parent(Parent, One), parent(Parent, Other), One \== Other.

cousin(One, Other) :-
    parent(Parent, One),
    sibling(Parent, ParentOfOther),
    parent(ParentOfOther, Other),
    One \== Other,
    \+ sibling(One, Other).

ancestor(Ancestor, Descendant) :- parent(Ancestor, Descendant).
ancestor(Ancestor, Descendant) :- parent(Ancestor, Child), ancestor(Child, Descendant).

% lineage(Ancestor, Descendant, Line): Line leads from parent to child between the two.
lineage(Ancestor, Descendant, [Ancestor, Descendant]) :- parent(Ancestor, Descendant).
lineage(Ancestor, Descendant, [Ancestor | Line]) :-
    parent(Ancestor, Child),
    lineage(Child, Descendant, Line).
