% Differentiates by one variable after another, simplifies to a fixed point, and evaluates.
% expect: -52075452

slope(U + V, X, A + B) :- !, slope(U, X, A), slope(V, X, B).
slope(U - V, X, A - B) :- !, slope(U, X, A), slope(V, X, B).
slope(U * V, X, A * V + U * B) :- !, slope(U, X, A), slope(V, X, B).
slope(power(U, N), X, N * power(U, M) * A) :- !, M is N - 1, slope(U, X, A).
slope(X, X, 1) :- !.
slope(_, _, 0).

tidy(U + V, R) :- !, tidy(U, A), tidy(V, B), rule(A + B, R).
tidy(U - V, R) :- !, tidy(U, A), tidy(V, B), rule(A - B, R).
tidy(U * V, R) :- !, tidy(U, A), tidy(V, B), rule(A * B, R).
tidy(power(U, N), R) :- !, tidy(U, A), rule(power(A, N), R).
tidy(E, E).

rule(0 + A, A) :- !.
rule(A + 0, A) :- !.
rule(A + A, 2 * A) :- !.
rule(A - 0, A) :- !.
rule(A - A, 0) :- !.
rule(0 * _, 0) :- !.
rule(_ * 0, 0) :- !.
rule(1 * A, A) :- !.
rule(A * 1, A) :- !.
rule(A * B, C) :- integer(A), integer(B), !, C is A * B.
rule(A * (B * C), D * C) :- integer(A), integer(B), !, D is A * B.
rule(A * B, B * A) :- integer(B), !.
rule(power(_, 0), 1) :- !.
rule(power(A, 1), A) :- !.
rule(E, E).

settle(E, R) :- tidy(E, T), ( T == E -> R = E ; settle(T, R) ).

slopes([], E, E).
slopes([X|Xs], E, R) :- slope(E, X, D), settle(D, S), slopes(Xs, S, R).

worth(x, 2). worth(y, 3). worth(z, -1).
worth(N, N) :- integer(N).
worth(U + V, W) :- worth(U, A), worth(V, B), W is A + B.
worth(U - V, W) :- worth(U, A), worth(V, B), W is A - B.
worth(U * V, W) :- worth(U, A), worth(V, B), W is A * B.
worth(power(U, N), W) :- worth(U, A), W is A ^ N.

job(W) :-
    slopes([x, y, x, z, y], power(x * y + z, 4) * (x - y * z) * power(x + y * y, 3), E),
    worth(E, W),
    !.

times(_).
times(N) :- N > 1, M is N - 1, times(M).

main :- times(120), job(_), fail.
main :- job(W), write(W), nl.
