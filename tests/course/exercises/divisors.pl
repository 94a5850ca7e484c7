kind(N, Kind) :-
    N > 0, Half is N // 2,
    aggregate_all(sum(D), ( between(1, Half, D), divmod(N, D, _, 0) ), Sum),
    compare(Order, Sum, N),
    memberchk(Order-Kind, [(<)-deficient, (=)-perfect, (>)-abundant]).

triple(Sum, [A, B, C]) :- between(1, Sum, A), succ(A, From), between(From, Sum, B), plus(A, B, Both), plus(Both, C, Sum), C > B, C ** 2 =:= A ^ 2 + B * B.
