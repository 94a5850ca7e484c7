% Tabling: routes on a map with loops, and a grammar that is left-recursive. Without their
% `table` lines, none of these predicates would come to an end.
%
%   ?- setof(Town, reachable(oslo, Town), Towns).
%   Towns = [bergen, oslo, stavanger, trondheim].
%
%   ?- distance(stavanger, trondheim, Km).
%   Km = 910.
%
%   ?- route(stavanger, trondheim, Route).
%   Route = 910-[stavanger, bergen, trondheim].
%
%   ?- phrase(expression(Value), [10, -, 2, *, 3, -, 1]).
%   Value = 3.

road(oslo, bergen, 460).
road(oslo, stavanger, 550).
road(oslo, trondheim, 490).
road(bergen, stavanger, 210).
road(bergen, trondheim, 700).

% leg(From, To, Km): a road, in either direction.
leg(From, To, Km) :- road(From, To, Km).
leg(From, To, Km) :- road(To, From, Km).

% reachable(From, To): some roads lead from the one to the other.
:- table reachable/2.
reachable(From, To) :- leg(From, To, _).
reachable(From, To) :- reachable(From, Via), leg(Via, To, _).

% distance(From, To, Km): the table keeps only the least Km for each pair of towns.
:- table distance(_, _, min).
distance(Town, Town, 0).
distance(From, To, Km) :- distance(From, Via, Before), leg(Via, To, Last), Km is Before + Last.

% route(From, To, Km-Towns): the least pair is the one with the least Km.
:- table route(_, _, min).
route(Town, Town, 0-[Town]).
route(From, To, Km-[From | Towns]) :-
    leg(From, Via, First),
    route(Via, To, Best), % an argument with a mode must be unbound in the call
    Best = Rest-Towns,
    Km is First + Rest.

% Subtraction groups to the left, and the rules can say just that.
:- table expression//1, term//1.
expression(Value) --> expression(Left), [-], term(Right), { Value is Left - Right }.
expression(Value) --> term(Value).

term(Value) --> term(Left), [*], [Right], { Value is Left * Right }.
term(Value) --> [Value], { integer(Value) }.
