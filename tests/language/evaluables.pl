% Evaluable functions at their edges.

case(X is 0.0 / 0, X, error(evaluation_error(undefined))).
case(X is 1 / 0.0, X, error(evaluation_error(zero_divisor))).
case(X is 0 ^ -1, X, error(evaluation_error(zero_divisor))).
case(X is 2.0 ^ 2, X, [4.0]).
case(X is -8 ** 0.5, X, error(evaluation_error(undefined))).
case(X is log(0), X, error(evaluation_error(float_overflow))).
case(X is log(-1), X, error(evaluation_error(undefined))).
case(X is sqrt(-1), X, error(evaluation_error(undefined))).
case(X is atan2(0, 0), X, [0.0]).
case(X is max(1, 1.0), X, [1.0]).
case(X is max(nan, 1), X, [1]).
case(X is integer(2.5), X, [3]).
case(X is truncate(1.0e20), X, [100000000000000000000]).
case(X is float(10 ** 400), X, error(evaluation_error(float_overflow))).
case(X is 10 ** 400 / 10 ** 399, X, [10]).
case(X is 1 << -1, X, [0]).
case(X is -1 >> 200, X, [-1]).
case(X is -(2 ** 70) >> 300, X, [-1]).
case(X is -(2 ** 70) >> 69, X, [-2]).
case(X is 1 << 63, X, [9223372036854775808]).
case(X is -(2 ** 70) div 3, X, [-393530540239137101142]).
case(X is -(2 ** 70) mod 3, X, [2]).
case(X is 2 ** 70 rem -3, X, [1]).
case(X is -9223372036854775808 // -1, X, [9223372036854775808]).
case(X is abs(-9223372036854775808), X, [9223372036854775808]).
case(X is \ (2 ** 64), X, [-18446744073709551617]).
case(X is msb(2 ** 70), X, [70]).
case(X is msb(0), X, error(domain_error(not_less_than_one, 0))).
case(X is popcount(255), X, [8]).
case(X is gcd(0, 0), X, [0]).
case(X is gcd(-4, 0), X, [4]).
case(X is gcd(2 ** 70, -6), X, [2]).
case(X is lcm(-4, 6), X, [12]).
case(X is -1 ** (2 ** 70), X, [1]).
case(X is 0 ** (2 ** 70), X, [0]).
case(X is "a" + [0'a] + [a], X, [291]).
case(X is [1, 2], X, error(type_error([], [1, 2]))).
case(X is 1.0 >> 1, X, error(type_error(integer, 1.0))).
case(X is foo(1), X, error(type_error(evaluable, foo/1))).
case(X is 1.0e308 * 10, X, error(evaluation_error(float_overflow))).
