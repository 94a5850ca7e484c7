% Puzzles on large integers: Fibonacci numbers, digit sums, modular powers and a 64-bit hash.
% expect: 39908
size(1).

main :-
    size(Rounds),
    aggregate_all(sum(S), ( between(1, Rounds, _), round(S) ), Sum),
    writeln(Sum).

round(Sum) :-
    fibonacci(40000, 0, 1, F), digit_sum(F, A),
    aggregate_all(max(D), ( between(1, 99, X), between(1, 99, Y), P is X ^ Y, digit_sum(P, D) ), B),
    aggregate_all(count, ( between(1, 1500, K), N is 2 ** 89 + 2 * K + 1, N1 is N - 1, power(3, N1, N, 1) ), C),
    root_two(3000, 3, 2, 0, E),
    hash(150000, 14695981039346656037, H),
    Sum is A + B + C + E + H mod 1000.

fibonacci(0, A, _, A) :- !.
fibonacci(N, A, B, F) :- C is A + B, M is N - 1, fibonacci(M, B, C, F).

digit_sum(N, Sum) :- number_codes(N, Codes), foldl(add_digit, Codes, 0, Sum).

add_digit(Code, Sum0, Sum) :- Sum is Sum0 + Code - 0'0.

power(_, 0, _, R) :- !, R = 1.
power(B, E, M, R) :-
    Half is E >> 1, Square is B * B mod M, power(Square, Half, M, Q),
    ( E /\ 1 =:= 1 -> R is Q * B mod M ; R = Q ).

% How many convergents of the square root of two have a numerator with more digits.
root_two(0, _, _, Count, Count) :- !.
root_two(K, N, D, Count0, Count) :-
    atom_length(N, Above), atom_length(D, Below),
    ( Above > Below -> Count1 is Count0 + 1 ; Count1 = Count0 ),
    N1 is N + 2 * D, D1 is N + D, K1 is K - 1,
    root_two(K1, N1, D1, Count1, Count).

hash(0, H, H) :- !.
hash(N, H0, H) :-
    H1 is ((H0 xor (N /\ 255)) * 1099511628211) mod 2 ** 64,
    H2 is ((H1 xor (H1 >> 30)) * 0xbf58476d1ce4e5b9) /\ ((1 << 64) - 1),
    M is N - 1, hash(M, H2, H).
