% Draws a placement from any of the three queens programs as a chessboard. Load it beside one:
%
%   fourport programs/queens.pl programs/board.pl
%   ?- solution(P), show_board(P).
%
%   ?- show_board([b, d, a, c]).
%      +---+---+---+---+
%    4 |   |:::| Q |:::|
%      +---+---+---+---+
%    3 |:Q:|   |:::|   |
%      +---+---+---+---+
%    2 |   |:::|   |:Q:|
%      +---+---+---+---+
%    1 |:::| Q |:::|   |
%      +---+---+---+---+
%        a   b   c   d

% show_board(Placement): Placement lists a row for each column, as in [3, 1, 4, 2], squares
% Column:Row, as in [1:3, 2:1, 3:4, 4:2], or a column letter for each row, as in [b, d, a, c].
show_board(Placement) :-
    must_be(list, Placement),
    must_be(ground, Placement),
    length(Placement, Size),
    must_be(between(1, 26), Size),
    numlist(1, Size, Lines),
    maplist(queen_square(Size), Lines, Placement, Queens),
    reverse(Lines, TopFirst),
    draw_rule(Lines),
    forall(member(Row, TopFirst), (draw_row(Row, Lines, Queens), draw_rule(Lines))),
    draw_letters(Lines).

% queen_square(Size, Place, Queen, Square): the Queen at this Place in the list is on Square.
queen_square(Size, Place, Queen, Column:Row) :-
    (   written_square(Queen, Place, Column:Row),
        integer(Column), between(1, Size, Column),
        integer(Row), between(1, Size, Row)
    ->  true
    ;   domain_error(square_on_the_board, Queen)
    ).

written_square(Column:Row, _, Column:Row).
written_square(Row, Column, Column:Row) :- integer(Row).
written_square(Letter, Row, Column:Row) :- atom(Letter), column_letter(Column, Letter).

column_letter(Column, Letter) :-
    atom_chars(abcdefghijklmnopqrstuvwxyz, Letters),
    nth1(Column, Letters, Letter).

draw_rule(Columns) :-
    write('   +'),
    forall(member(_, Columns), write('---+')),
    nl.

draw_row(Row, Columns, Queens) :-
    format("~t~d~2| |", [Row]),
    forall(member(Column, Columns), draw_square(Column:Row, Queens)),
    nl.

draw_square(Column:Row, Queens) :-
    ( (Column + Row) mod 2 =:= 0 -> Shade = (:) ; Shade = ' ' ),
    ( memberchk(Column:Row, Queens) -> Middle = 'Q' ; Middle = Shade ),
    format("~w~w~w|", [Shade, Middle, Shade]).

draw_letters(Columns) :-
    write('  '),
    forall((member(Column, Columns), column_letter(Column, Letter)), format("   ~w", [Letter])),
    nl.
