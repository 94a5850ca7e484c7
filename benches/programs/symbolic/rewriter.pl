% A rewriter in the style of Boyer and Moore's prover: it unfolds a formula with a table of
% lemmas, innermost first, and checks that the resulting conditional is a tautology.
% expect: 11556

rewrite(Term, Term) :- atomic(Term), !.
rewrite(Term, Normal) :-
    Term =.. [Name|Arguments],
    rewrite_all(Arguments, Rewritten),
    Middle =.. [Name|Rewritten],
    ( lemma(Middle, Next) -> rewrite(Next, Normal) ; Normal = Middle ).

rewrite_all([], []).
rewrite_all([Term|Terms], [Normal|Normals]) :- rewrite(Term, Normal), rewrite_all(Terms, Normals).

lemma(both(P, Q), if(P, if(Q, yes, no), no)).
lemma(either(P, Q), if(P, yes, if(Q, yes, no))).
lemma(never(P), if(P, no, yes)).
lemma(entails(P, Q), if(P, if(Q, yes, no), yes)).
lemma(if(if(A, B, C), D, E), if(A, if(B, D, E), if(C, D, E))).
lemma(add(zero, Y), Y).
lemma(add(next(X), Y), next(add(X, Y))).
lemma(add(add(X, Y), Z), add(X, add(Y, Z))).
lemma(multiply(zero, _), zero).
lemma(multiply(next(X), Y), add(Y, multiply(X, Y))).
lemma(multiply(X, add(Y, Z)), add(multiply(X, Y), multiply(X, Z))).
lemma(join(nil, Y), Y).
lemma(join(cons(H, T), Y), cons(H, join(T, Y))).
lemma(join(join(X, Y), Z), join(X, join(Y, Z))).
lemma(mirror(nil), nil).
lemma(mirror(cons(H, T)), join(mirror(T), cons(H, nil))).
lemma(mirror(join(X, Y)), join(mirror(Y), mirror(X))).
lemma(size(nil), zero).
lemma(size(cons(_, T)), next(size(T))).
lemma(size(join(X, Y)), add(size(X), size(Y))).
lemma(size(mirror(X)), size(X)).
lemma(within(_, nil), no).
lemma(within(X, cons(H, T)), either(same(X, H), within(X, T))).
lemma(within(X, join(Y, Z)), either(within(X, Y), within(X, Z))).
lemma(within(X, mirror(Y)), within(X, Y)).
lemma(below(next(X), next(Y)), below(X, Y)).
lemma(below(add(X, Y), add(X, Z)), below(Y, Z)).

tautology(yes, _, _) :- !.
tautology(if(Test, Then, Else), True, False) :-
    !,
    (   ( Test == yes ; has(True, Test) ) -> tautology(Then, True, False)
    ;   ( Test == no ; has(False, Test) ) -> tautology(Else, True, False)
    ;   tautology(Then, [Test|True], False),
        tautology(Else, True, [Test|False])
    ).
tautology(Term, True, _) :- has(True, Term).

has([X|_], X) :- !.
has([_|Xs], X) :- has(Xs, X).

tests(if(_, Then, Else), N0, N) :- !, N1 is N0 + 1, tests(Then, N1, N2), tests(Else, N2, N).
tests(_, N, N).

theorem(entails(both(entails(A, B), both(entails(B, C), entails(C, D))), either(never(A), D))) :-
    A = below(multiply(next(next(zero)), add(x, y)), add(add(x, y), z)),
    B = within(x, mirror(join(u, v))),
    C = same(size(mirror(cons(x, cons(y, join(u, v))))), multiply(x, add(y, z))),
    D = below(size(join(join(u, v), w)), add(size(u), next(x))).

round(Tests) :-
    theorem(Formula),
    rewrite(Formula, Normal),
    tautology(Normal, [], []),
    tests(Normal, 0, Tests).

main :- times(11), round(_), fail.
main :- round(Result), write(Result), nl.

times(_).
times(N) :- N > 1, M is N - 1, times(M).
