% Arithmetic, both called as a term and compiled in a clause, where it takes other paths.

compiled(X, Y, [Sum, Difference, Product]) :- Sum is X + Y, Difference is X - Y, Product is X * Y.

divided(X, Y, [Truncated, Floored, Modulus, Remainder]) :-
    Truncated is X // Y, Floored is X div Y, Modulus is X mod Y, Remainder is X rem Y.

bits(X, Y, [Left, Right, And, Or]) :- Left is X << Y, Right is X >> Y, And is X /\ Y, Or is X \/ Y.

unary(X, [Negated, Size, Next]) :- Negated is -X, Size is abs(X), Next is X + 1.

ordered(X, Y, less) :- X < Y.
ordered(X, Y, equal) :- X =:= Y.
ordered(X, Y, greater) :- X > Y.

through_big(X, Y) :- Y is X * X * X // (X * X).

is_three(X) :- 3 is X + 1.

factorial(0, 1) :- !.
factorial(N, F) :- M is N - 1, factorial(M, G), F is N * G.

case(X is 1 + 2 * 3 - 4, X, [3]).
case((X is 8 / 2, Y is 7 / 2, Z is 8 / 2.0), [X, Y, Z], [[4, 3.5, 4.0]]).
case((X is 2 ** 3, Y is 2 ** -1, Z is 2 ** 0.5), [X, Y, Z], [[8, 0.5, 1.4142135623730951]]).
case(X is 2 ^ 100, X, [1267650600228229401496703205376]).
case(X is 2 ^ -1, X, [0.5]).
case((X is -1 ^ -3, Y is 0 ^ 0), [X, Y], [[-1, 1]]).
case((X is max(1, 2.0), Y is min(1, 2.0), Z is sign(-2.5)), [X, Y, Z], [[2.0, 1, -1.0]]).
case((X is round(2.5), Y is round(-2.5), Z is truncate(-2.7)), [X, Y, Z], [[3, -3, -2]]).
case((X is ceiling(2.1), Y is floor(-2.1), Z is integer(1.0e20)),
     [X, Y, Z], [[3, -3, 100000000000000000000]]).
case((X is float_integer_part(-2.5), Y is float_fractional_part(-2.5)), [X, Y], [[-2.0, -0.5]]).
case((X is sqrt(16), Y is exp(0), Z is cos(0)), [X, Y, Z], [[4.0, 1.0, 1.0]]).
case((X is gcd(12, -18), Y is msb(1000), Z is \ 5), [X, Y, Z], [[6, 9, -6]]).
case((X is 5 xor 3, Y is truncate(pi * 100), Z is float(3)), [X, Y, Z], [[6, 314, 3.0]]).
case(X is [7] + 1, X, [8]).
case((E = 1 + 2, X is E * 2), X, [6]).
case((1 =:= 1.0, 1 =\= 2, 1 < 1.5, 2 >= 2), yes, [yes]).
case(1 is 1.0, yes, []).
case(_ is _ + 1, yes, error(instantiation_error)).
case(_ is a + 1, yes, error(type_error(evaluable, a/0))).
case(_ is f(1), yes, error(type_error(evaluable, f/1))).
case(_ is 1 / 0, yes, error(evaluation_error(zero_divisor))).
case(_ is 1.0 / 0, yes, error(evaluation_error(zero_divisor))).
case(_ is 1 mod 0, yes, error(evaluation_error(zero_divisor))).
case(_ is 1.5 mod 2, yes, error(type_error(integer, 1.5))).
case(_ is sqrt(-1), yes, error(evaluation_error(undefined))).
case(_ is log(-1), yes, error(evaluation_error(undefined))).
case(_ is 1.0e308 * 10, yes, error(evaluation_error(float_overflow))).
case(1 < a, yes, error(type_error(evaluable, a/0))).
case(compiled(7, 2, Results), Results, [[9, 5, 14]]).
case(compiled(1.5, 2, Results), Results, [[3.5, -0.5, 3.0]]).
case(compiled(1 + 1, 3, Results), Results, [[5, -1, 6]]).
case(compiled(1152921504606846975, 1, Results),
     Results, [[1152921504606846976, 1152921504606846974, 1152921504606846975]]).
case(compiled(-1152921504606846976, 1, Results),
     Results, [[-1152921504606846975, -1152921504606846977, -1152921504606846976]]).
case(compiled(9223372036854775807, 9223372036854775807, Results),
     Results, [[18446744073709551614, 0, 85070591730234615847396907784232501249]]).
case(compiled(4294967296, 4294967296, Results), Results, [[8589934592, 0, 18446744073709551616]]).
case(compiled(_, 1, _), yes, error(instantiation_error)).
case(compiled(a, 1, _), yes, error(type_error(evaluable, a/0))).
case((member(X, [7, -7]), member(Y, [2, -2]), divided(X, Y, Results)),
     Results, [[3, 3, 1, 1], [-3, -4, -1, 1], [-3, -4, 1, -1], [3, 3, -1, -1]]).
case(divided(-1152921504606846976, -1, Results),
     Results, [[1152921504606846976, 1152921504606846976, 0, 0]]).
case(divided(-9223372036854775808, -1, Results),
     Results, [[9223372036854775808, 9223372036854775808, 0, 0]]).
case(divided(-100000000000000000000, 7, Results),
     Results, [[-14285714285714285714, -14285714285714285715, 5, -2]]).
case(divided(1, 0, _), yes, error(evaluation_error(zero_divisor))).
case(divided(1.0, 2, _), yes, error(type_error(integer, 1.0))).
case(bits(5, 2, Results), Results, [[20, 1, 0, 7]]).
case(bits(-5, 70, Results), Results, [[-5902958103587056517120, -1, 66, -1]]).
case(bits(3, 62, Results), Results, [[13835058055282163712, 0, 2, 63]]).
case(unary(-1152921504606846976, Results),
     Results, [[1152921504606846976, 1152921504606846976, -1152921504606846975]]).
case(unary(-2.5, Results), Results, [[2.5, 2.5, -1.5]]).
case(ordered(1, 1.0, Order), Order, [equal]).
case(ordered(100000000000000000000, 5, Order), Order, [greater]).
case(ordered(2 * 3, 7.5, Order), Order, [less]).
case(ordered(a, 1, _), yes, error(type_error(evaluable, a/0))).
case((through_big(10000000000, Y), Y == 10000000000), Y, [10000000000]).
case((member(X, [1, 2, 2.0]), is_three(X)), X, [2]).
case(factorial(25, F), F, [15511210043330985984000000]).
case((succ(3, X), succ(Y, 3)), [X, Y], [[4, 2]]).
case(succ(_, 0), yes, []).
case(succ(_, _), yes, error(instantiation_error)).
case(succ(a, _), yes, error(type_error(integer, a))).
case((plus(1, 2, X), plus(1, Y, 5), plus(Z, 2, 1)), [X, Y, Z], [[3, 4, -1]]).
case(divmod(-7, 2, Quotient, Remainder), [Quotient, Remainder], [[-4, 1]]).
case(divmod(1, 0, _, _), yes, error(evaluation_error(zero_divisor))).
case(nth_integer_root_and_remainder(2, 1000000000000000000000001, Root, Remainder),
     [Root, Remainder], [[1000000000000, 1]]).
case(nth_integer_root_and_remainder(3, -30, Root, Remainder), [Root, Remainder], [[-3, -3]]).
case(abs(-3, X), X, [3]).
case((member(E, [127, 128, 191, 192]), member(S, [1, -1]), X is S * 2 ^ E, Y is (X + 1) - 1, X == Y,
      Z is X // 2 ^ (E - 1)),
     Z, [2, -2, 2, -2, 2, -2, 2, -2]).
