% The eight queens, with a board as a list of squares X:Y. Each column X has exactly one queen,
% so only the rows are searched, and a queen is tested as soon as it is placed.
%
%   ?- solution(Board).
%   Board = [1:4, 2:2, 3:7, 4:3, 5:6, 6:8, 7:5, 8:1] .
%
%   ?- aggregate_all(count, solution(_), N).
%   N = 92.

% solution(Board): Board places eight queens so that none attacks another.
solution(Board) :-
    Board = [1:_, 2:_, 3:_, 4:_, 5:_, 6:_, 7:_, 8:_],
    placed(Board).

% placed(Queens): each of Queens has a row in which it attacks none of the others.
placed([]).
placed([X:Y | Others]) :-
    placed(Others),
    member(Y, [1, 2, 3, 4, 5, 6, 7, 8]),
    noattack(X:Y, Others).

% noattack(Queen, Queens): Queen shares no row and no diagonal with Queens.
noattack(_, []).
noattack(X:Y, [X1:Y1 | Others]) :-
    Y =\= Y1,
    abs(Y1 - Y) =\= abs(X1 - X),
    noattack(X:Y, Others).
