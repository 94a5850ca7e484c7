% A tableau prover for propositional logic, run on the pigeonhole principle and on chains of
% equivalences: clause selection on deep formulas, list search and cuts.
% expect: 33546-49152

% refute(Formulas, True, False, Before, After): every branch closes; the counts are of branches.
refute([Formula|Formulas], True, False, N0, N) :- expand(Formula, Formulas, True, False, N0, N).

expand(and(A, B), Fs, T, F, N0, N) :- expand(A, [B|Fs], T, F, N0, N).
expand(or(A, B), Fs, T, F, N0, N) :- expand(A, Fs, T, F, N0, N1), expand(B, Fs, T, F, N1, N).
expand(yes(P), Fs, T, F, N0, N) :- ( has(F, P) -> N is N0 + 1 ; refute(Fs, [P|T], F, N0, N) ).
expand(no(P), Fs, T, F, N0, N) :- ( has(T, P) -> N is N0 + 1 ; refute(Fs, T, [P|F], N0, N) ).

has([X|_], X) :- !.
has([_|Xs], X) :- has(Xs, X).

positive(not(A), N) :- !, negative(A, N).
positive(and(A, B), and(NA, NB)) :- !, positive(A, NA), positive(B, NB).
positive(or(A, B), or(NA, NB)) :- !, positive(A, NA), positive(B, NB).
positive(implies(A, B), N) :- !, positive(or(not(A), B), N).
positive(iff(A, B), N) :- !, positive(or(and(A, B), and(not(A), not(B))), N).
positive(P, yes(P)).

negative(not(A), N) :- !, positive(A, N).
negative(and(A, B), or(NA, NB)) :- !, negative(A, NA), negative(B, NB).
negative(or(A, B), and(NA, NB)) :- !, negative(A, NA), negative(B, NB).
negative(implies(A, B), N) :- !, positive(and(A, not(B)), N).
negative(iff(A, B), N) :- !, positive(iff(A, not(B)), N).
negative(P, no(P)).

prove(Formula, Branches) :- negative(Formula, Negated), refute([Negated], [], [], 0, Branches).

upto(Low, High, Low) :- Low =< High.
upto(Low, High, X) :- Low < High, Next is Low + 1, upto(Next, High, X).

join([X], _, X) :- !.
join([X|Xs], Name, Joined) :- join(Xs, Name, Rest), Joined =.. [Name, X, Rest].

pigeons(Holes, implies(Housed, Shared)) :-
    Birds is Holes + 1,
    findall(Somewhere,
            ( upto(1, Birds, B), findall(in(B, H), upto(1, Holes, H), Ins), join(Ins, or, Somewhere) ),
            Each),
    join(Each, and, Housed),
    findall(and(in(A, H), in(B, H)),
            ( upto(1, Holes, H), upto(1, Birds, A), Next is A + 1, upto(Next, Birds, B) ),
            Pairs),
    join(Pairs, or, Shared).

parity(Length, iff(Up, Down)) :-
    findall(p(I), upto(1, Length, I), Rising),
    findall(p(J), ( upto(1, Length, I), J is Length + 1 - I ), Falling),
    join(Rising, iff, Up),
    join(Falling, iff, Down).

round(A-B) :- pigeons(3, P), prove(P, A), parity(12, Q), prove(Q, B), !.

main :- times(4), round(_), fail.
main :- round(Result), write(Result), nl.

times(_).
times(N) :- N > 1, M is N - 1, times(M).
