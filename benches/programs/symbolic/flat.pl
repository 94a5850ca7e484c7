% Big flat clauses: a 4 by 4 sliding grid held in one wide term and permuted by wide facts, a
% matrix product written out in one body, and a circuit of forty gates in another.
% expect: 1158-1736

slide(grid(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P),
      grid(B, C, D, A, E, F, G, H, I, J, K, L, M, N, O, P)).
slide(grid(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P),
      grid(E, B, C, D, I, F, G, H, M, J, K, L, A, N, O, P)).
slide(grid(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P),
      grid(A, B, C, D, F, G, H, E, I, J, K, L, M, N, O, P)).
slide(grid(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P),
      grid(A, F, C, D, E, J, G, H, I, N, K, L, M, B, O, P)).
slide(grid(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P),
      grid(A, B, C, D, E, F, G, H, J, K, L, I, M, N, O, P)).
slide(grid(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P),
      grid(A, B, G, D, E, F, K, H, I, J, O, L, M, N, C, P)).
slide(grid(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P),
      grid(A, B, C, D, E, F, G, H, I, J, K, L, N, O, P, M)).
slide(grid(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P),
      grid(A, B, C, H, E, F, G, L, I, J, K, P, M, N, O, D)).

slides(0, Grid, Grid) :- !.
slides(N, Grid0, Grid) :- slide(Grid0, Grid1), M is N - 1, slides(M, Grid1, Grid).

square(grid(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P),
       grid(S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11, S12, S13, S14, S15, S16)) :-
    S1 is (A * A + B * E + C * I + D * M) mod 251,
    S2 is (A * B + B * F + C * J + D * N) mod 251,
    S3 is (A * C + B * G + C * K + D * O) mod 251,
    S4 is (A * D + B * H + C * L + D * P) mod 251,
    S5 is (E * A + F * E + G * I + H * M) mod 251,
    S6 is (E * B + F * F + G * J + H * N) mod 251,
    S7 is (E * C + F * G + G * K + H * O) mod 251,
    S8 is (E * D + F * H + G * L + H * P) mod 251,
    S9 is (I * A + J * E + K * I + L * M) mod 251,
    S10 is (I * B + J * F + K * J + L * N) mod 251,
    S11 is (I * C + J * G + K * K + L * O) mod 251,
    S12 is (I * D + J * H + K * L + L * P) mod 251,
    S13 is (M * A + N * E + O * I + P * M) mod 251,
    S14 is (M * B + N * F + O * J + P * N) mod 251,
    S15 is (M * C + N * G + O * K + P * O) mod 251,
    S16 is (M * D + N * H + O * L + P * P) mod 251.

both(0, 0, 0). both(0, 1, 0). both(1, 0, 0). both(1, 1, 1).
either(0, 0, 0). either(0, 1, 1). either(1, 0, 1). either(1, 1, 1).
differ(0, 0, 0). differ(0, 1, 1). differ(1, 0, 1). differ(1, 1, 0).

adder(byte(A0, A1, A2, A3, A4, A5, A6, A7), byte(B0, B1, B2, B3, B4, B5, B6, B7), C0,
      byte(S0, S1, S2, S3, S4, S5, S6, S7), C8) :-
    differ(A0, B0, P0), both(A0, B0, G0), differ(P0, C0, S0), both(P0, C0, T0), either(G0, T0, C1),
    differ(A1, B1, P1), both(A1, B1, G1), differ(P1, C1, S1), both(P1, C1, T1), either(G1, T1, C2),
    differ(A2, B2, P2), both(A2, B2, G2), differ(P2, C2, S2), both(P2, C2, T2), either(G2, T2, C3),
    differ(A3, B3, P3), both(A3, B3, G3), differ(P3, C3, S3), both(P3, C3, T3), either(G3, T3, C4),
    differ(A4, B4, P4), both(A4, B4, G4), differ(P4, C4, S4), both(P4, C4, T4), either(G4, T4, C5),
    differ(A5, B5, P5), both(A5, B5, G5), differ(P5, C5, S5), both(P5, C5, T5), either(G5, T5, C6),
    differ(A6, B6, P6), both(A6, B6, G6), differ(P6, C6, S6), both(P6, C6, T6), either(G6, T6, C7),
    differ(A7, B7, P7), both(A7, B7, G7), differ(P7, C7, S7), both(P7, C7, T7), either(G7, T7, C8).

marked(Start) :-
    slides(4, Start, Grid),
    square(Grid, Squared),
    Squared = grid(X, _, _, _, _, Y, _, _, _, _, _, _, _, _, _, _),
    X < Y.

count([], N, N).
count([_|Xs], N0, N) :- N1 is N0 + 1, count(Xs, N1, N).

round(Grids-Sums) :-
    findall(x, marked(grid(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)), Marked),
    count(Marked, 0, Grids),
    findall(x, adder(_, _, 0, byte(_, 0, _, 1, _, 0, 1, _), 1), Carries),
    count(Carries, 0, Sums).

main :- times(48), round(_), fail.
main :- round(Result), write(Result), nl.

times(_).
times(N) :- N > 1, M is N - 1, times(M).
