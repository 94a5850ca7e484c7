% N queens, by constraints. The test is that of queens.pl, with #\= for =\=, but it comes first:
% it is stated while the rows are unknown, and each queen placed then takes rows from the others.
%
%   ?- solution(8, P).
%   P = [1, 5, 8, 6, 3, 7, 2, 4] .
%
%   ?- aggregate_all(count, solution(8, _), N).
%   N = 92.
%
%   ?- solution(100, _P), length(_P, N).
%   N = 100 .

:- use_module(library(clpfd)).

% solution(N, P): P places N queens so that none attacks another.
solution(N, P) :-
    constrained(N, P),
    labeling([ff], P). % the queen with the fewest rows left goes next

% constrained(N, P): P is N unknown rows, with all that must hold of them.
constrained(N, P) :-
    length(P, N),
    P ins 1..N,
    safe(P).

% safe(Queens): no two of Queens share a row or a diagonal.
safe([]).
safe([Queen | Others]) :-
    safe(Others),
    noattack(Queen, Others, 1).

% noattack(Y, Queens, Xdist): the queen in row Y shares no row and no diagonal with Queens, the
% first of which stands Xdist columns away.
noattack(_, [], _).
noattack(Y, [First | Rest], Xdist) :-
    Y #\= First,
    First - Y #\= Xdist,
    Y - First #\= Xdist,
    Dist1 #= Xdist + 1,
    noattack(Y, Rest, Dist1).
