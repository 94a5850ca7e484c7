saddles(Rows, Points) :-
    findall((R, C), ( nth1(R, Rows, Row), max_list(Row, Top), nth1(C, Row, Top),
                      maplist(nth1(C), Rows, Column), min_member(Top, Column) ), Points).

pascal(N, Rows) :- length(Steps, N), scanl([_, Row, Next]>>( append(Row, [0], Right), maplist(plus, [0|Row], Right, Next) ), Steps, [1], Rows).
