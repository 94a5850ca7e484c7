% A sudoku that needs no search, posted and solved many times.
% expect: 8000
:- use_module(library(clpfd)).

grid([[5,3,_,_,7,_,_,_,_],
      [6,_,_,1,9,5,_,_,_],
      [_,9,8,_,_,_,_,6,_],
      [8,_,_,_,6,_,_,_,3],
      [4,_,_,8,_,3,_,_,1],
      [7,_,_,_,2,_,_,_,6],
      [_,6,_,_,_,_,2,8,_],
      [_,_,_,4,1,9,_,_,5],
      [_,_,_,_,8,_,_,7,9]]).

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


main :- findall(x, (between(1, 8000, _), grid(Rows), sudoku(Rows)), All), length(All, Count), write(Count), nl.
