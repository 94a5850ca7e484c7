% The eight queens, by generate and test. A placement lists the row of the queen in each column.
% No two queens of a permutation share a row or a column, so only the diagonals need a test.
%
%   ?- solution(P).
%   P = [5, 2, 6, 1, 7, 4, 8, 3] ;
%   P = [6, 3, 5, 7, 1, 4, 2, 8] .
%
%   ?- findall(P, solution(P), _L), length(_L, N).
%   N = 92.
%
%   ?- trace, permutation([1,2,3], P).

% insert(X, List, Longer): Longer is List with X at some place.
insert(X, [ ], [X]).
insert(X, [H | T], [X, H | T]).
insert(X, [H | T], [H | T1]):-
    insert(X, T, T1).

% permutation(List, P): P has the elements of List in some order.
permutation([ ],[ ]).
permutation([H|T], P):-
    permutation(T,L),insert(H,L,P).

% solution(P): P places eight queens so that none attacks another.
solution(P):-
    permutation([1,2,3,4,5,6,7,8], P),
    safe(P).

% safe(Queens): no two of Queens share a diagonal.
safe([]).
safe([Queen | Others]):-
    safe(Others),
    noattack(Queen, Others, 1). % the others start in the next column

% noattack(Y, Queens, Xdist): the queen in row Y shares no diagonal with Queens, the first of
% which stands Xdist columns away.
noattack(_, [ ], _).
noattack(Y, [First | Rest], Xdist) :-
    First - Y =\= Xdist,
    Y - First =\= Xdist,
    Dist1 is Xdist + 1,
    noattack(Y, Rest, Dist1).
