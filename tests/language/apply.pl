% Higher-order predicates and lambdas.

bit(0).
bit(1).

sum(A, B, C, Sum) :- Sum is A + B + C.

push(X, List, [X|List]).

half(X, Half) :- 0 =:= X mod 2, Half is X // 2.

% The library must call this definition, not its own.
last(X, last(X)).

case((maplist(atom, [a, b]), \+ maplist(atom, [a, 1])), yes, [yes]).
case((length(List, 2), maplist(bit, List)), List, [[0, 0], [0, 1], [1, 0], [1, 1]]).
case(limit(3, maplist(=(x), List)), List, [[], [x], [x, x]]).
case((maplist(succ, [1, 2], Up), maplist(succ, Down, [1, 2])), [Up, Down], [[[2, 3], [0, 1]]]).
case(maplist(succ, [1], [_, _]), yes, []).
case(maplist(plus, [1, 2], [10, 20], Sums), Sums, [[11, 22]]).
case(maplist(sum, [1], [2], [3], Sums), Sums, [[6]]).
case(maplist(maplist(succ), [[1], [2, 3]], Rows), Rows, [[[2], [3, 4]]]).
case(maplist(last, [a], List), List, [[last(a)]]).
case(maplist(_, []), yes, [yes]).
case(maplist(_, [a]), yes, error(instantiation_error)).
case(maplist(succ, [a], _), yes, error(type_error(integer, a))).
case(foldl(plus, [1, 2, 3], 0, Sum), Sum, [6]).
case(foldl(push, [a, b], [], List), List, [[b, a]]).
case(foldl(sum, [1, 2], [10, 20], 0, Sum), Sum, [33]).
case(scanl(plus, [1, 2, 3], 0, Sums), Sums, [[0, 1, 3, 6]]).
case((include(integer, [a, 1, b, 2], In), exclude(integer, [a, 1, b, 2], Out)),
     [In, Out], [[[1, 2], [a, b]]]).
case(include(bit, [X, 2], In), [X, In], [[0, [0]]]).
case(partition(>(3), [1, 5, 2, 3], Small, Large), [Small, Large], [[[1, 2], [5, 3]]]).
case(partition([X, O]>>compare(O, X, 2), [1, 2, 3, 0], Less, Equal, Greater),
     [Less, Equal, Greater], [[[1, 0], [2], [3]]]).
case(convlist(half, [1, 2, 3, 4], Halves), Halves, [[1, 2]]).
case(maplist(write, [a, b, c]), yes, output(abc)).

case(maplist([X, Y]>>(Y is X * X), [1, 2, 3], Squares), Squares, [[1, 4, 9]]).
case((N = 10, maplist([X, Y]>>(Y is X + N), [1, 2], Sums)), Sums, [[11, 12]]).
case(foldl([X, A, B]>>(B is max(A, X)), [3, 7, 2], 0, Largest), Largest, [7]).
case((maplist([X]>>(X = Local), [1, 2]), var(Local)), yes, [yes]).
case(maplist({Shared}/[X]>>(X = Shared), [1, 2]), yes, []).
case(maplist({Shared}/[X]>>(X = Shared), [1, Other]), [Shared, Other], [[1, 1]]).
case(maplist([K-_, K]>>true, [a-1, b-2], Keys), Keys, [[a, b]]).
case(call([X]>>plus(X), 1, 2, Sum), Sum, [3]).
case(call([]>>bit, X), X, [0, 1]).
case((call([X]>>(bit(X), !), Y) ; Y = after), Y, [0, after]).
case(maplist([R, S]>>maplist([X, Y]>>succ(X, Y), R, S), [[1], [2, 3]], Rows),
     Rows, [[[2], [3, 4]]]).
case(call([a]>>true, b), yes, []).
case(call(nothing>>true, 1), yes, error(type_error(list, nothing))).
