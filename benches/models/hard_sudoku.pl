% A sudoku with one answer and a long search for it.
% expect: 40
:- use_module(library(clpfd)).

grid([[8,_,_,_,_,_,_,_,_],
      [_,_,3,6,_,_,_,_,_],
      [_,7,_,_,9,_,2,_,_],
      [_,5,_,_,_,7,_,_,_],
      [_,_,_,_,4,5,7,_,_],
      [_,_,_,1,_,_,_,3,_],
      [_,_,1,_,_,_,_,6,8],
      [_,_,8,5,_,_,_,1,_],
      [_,9,_,_,_,_,4,_,_]]).

sudoku(Rows) :- rows(Rows, Cells), columns(Rows), bands(Rows), labeling([ff], Cells).

rows([], []).
rows([Row|Rows], Cells) :-
    Row ins 1..9, all_different(Row), append(Row, Rest, Cells), rows(Rows, Rest).

columns([[]|_]).
columns(Rows) :- heads(Rows, Column, Tails), all_different(Column), columns(Tails).

heads([], [], []).
heads([[Head|Tail]|Rows], [Head|Heads], [Tail|Tails]) :- heads(Rows, Heads, Tails).

bands([]).
bands([Top, Middle, Bottom|Rows]) :- boxes(Top, Middle, Bottom), bands(Rows).

boxes([], [], []).
boxes([A,B,C|Top], [D,E,F|Middle], [G,H,I|Bottom]) :-
    all_different([A,B,C,D,E,F,G,H,I]), boxes(Top, Middle, Bottom).


main :- findall(x, (between(1, 40, _), grid(Rows), sudoku(Rows)), All), length(All, Count), write(Count), nl.
