% DONALD + GERALD = ROBERT and two other sums, searched a column at a time over a table of digits:
% backtracking through facts, negation and a little arithmetic.
% expect: [[723970],[10652],[158746]]

digit(0). digit(1). digit(2). digit(3). digit(4).
digit(5). digit(6). digit(7). digit(8). digit(9).

puzzle([D,O,_N,A,L,D], [_G,E,R,A,L,D], [R,O,_B,E,R,_T]).
puzzle([_S,E,N,_D], [M,O,_R,E], [M,O,N,E,_Y]).
puzzle([_C,R,O,S,S], [R,O,A,D,S], [D,A,_N,_G,_E,R]).

solve(Top, Bottom, Sum) :-
    backwards(Top, [], As), backwards(Bottom, [], Bs), backwards(Sum, [], Cs),
    columns(As, Bs, Cs, 0, []),
    \+ Top = [0|_], \+ Bottom = [0|_], \+ Sum = [0|_].

columns([], [], [], 0, _).
columns([], [], [C], 1, Used) :- settle(C, 1, Used, _).
columns([A|As], [B|Bs], [C|Cs], Carry, Used0) :-
    choose(A, Used0, Used1),
    choose(B, Used1, Used2),
    Total is A + B + Carry,
    Digit is Total mod 10,
    settle(C, Digit, Used2, Used),
    Next is Total // 10,
    columns(As, Bs, Cs, Next, Used).

choose(Letter, Used, Used) :- nonvar(Letter), !.
choose(Letter, Used, [Letter|Used]) :- digit(Letter), \+ among(Letter, Used).

settle(Letter, Digit, Used, Used) :- nonvar(Letter), !, Letter =:= Digit.
settle(Digit, Digit, Used, [Digit|Used]) :- \+ among(Digit, Used).

among(X, [X|_]).
among(X, [_|Xs]) :- among(X, Xs).

backwards([], Ys, Ys).
backwards([X|Xs], Ys, Zs) :- backwards(Xs, [X|Ys], Zs).

number_of([], N, N).
number_of([Digit|Digits], N0, N) :- N1 is N0 * 10 + Digit, number_of(Digits, N1, N).

sums(Sums) :-
    puzzle(Top, Bottom, Sum),
    findall(N, (solve(Top, Bottom, Sum), number_of(Sum, 0, N)), Sums).

round(All) :- findall(Sums, sums(Sums), All).

main :- times(50), round(_), fail.
main :- round(Result), write(Result), nl.

times(_).
times(N) :- N > 1, M is N - 1, times(M).
