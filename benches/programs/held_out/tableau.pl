% A tableau prover for propositional logic, on the pigeonhole principle and on chains of equivalences.
% expect: [128,54]

normal(not(not(A)), N) :- !, normal(A, N).
normal(not(and(A, B)), or(C, D)) :- !, normal(not(A), C), normal(not(B), D).
normal(not(or(A, B)), and(C, D)) :- !, normal(not(A), C), normal(not(B), D).
normal(not(iff(A, B)), N) :- !, normal(or(and(A, not(B)), and(not(A), B)), N).
normal(not(implies(A, B)), N) :- !, normal(and(A, not(B)), N).
normal(implies(A, B), N) :- !, normal(or(not(A), B), N).
normal(iff(A, B), N) :- !, normal(or(and(A, B), and(not(A), not(B))), N).
normal(and(A, B), and(C, D)) :- !, normal(A, C), normal(B, D).
normal(or(A, B), or(C, D)) :- !, normal(A, C), normal(B, D).
normal(not(A), no(A)) :- !.
normal(A, yes(A)).

% closes(Formula, Waiting, True, False, Branches0, Branches)
closes(and(A, B), Waiting, Ts, Fs, N0, N) :- closes(A, [B|Waiting], Ts, Fs, N0, N).
closes(or(A, B), Waiting, Ts, Fs, N0, N) :-
    closes(A, Waiting, Ts, Fs, N0, N1),
    closes(B, Waiting, Ts, Fs, N1, N).
closes(yes(A), _, _, Fs, N0, N) :- among(A, Fs), !, N is N0 + 1.
closes(yes(A), [Next|Waiting], Ts, Fs, N0, N) :- closes(Next, Waiting, [A|Ts], Fs, N0, N).
closes(no(A), _, Ts, _, N0, N) :- among(A, Ts), !, N is N0 + 1.
closes(no(A), [Next|Waiting], Ts, Fs, N0, N) :- closes(Next, Waiting, Ts, [A|Fs], N0, N).

among(X, [X|_]) :- !.
among(X, [_|Xs]) :- among(X, Xs).

proves(Formula, Branches) :- normal(not(Formula), N), closes(N, [], [], [], 0, Branches).

chain(1, p(1), p(1)) :- !.
chain(N, iff(p(N), A), iff(B, p(N))) :- M is N - 1, chain(M, A, B).

housed(P, or(in(P, a), in(P, b))).
shared(H, or(and(in(1, H), in(2, H)), or(and(in(1, H), in(3, H)), and(in(2, H), in(3, H))))).

theorem(iff(A, B)) :- chain(4, A, B).
theorem(implies(and(A, and(B, C)), or(D, E))) :-
    housed(1, A), housed(2, B), housed(3, C), shared(a, D), shared(b, E).

times(_).
times(N) :- N > 1, M is N - 1, times(M).

main :- times(2500), theorem(T), proves(T, _), fail.
main :- findall(N, ( theorem(T), proves(T, N) ), Ns), write(Ns), nl.
