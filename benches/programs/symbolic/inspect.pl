% Unification, copying and measuring of terms, written out with functor/3, arg/3 and =../2.
% expect: 675823

unify(X, Y) :- var(X), !, ( var(Y) -> true ; absent(Y, X) ), X = Y.
unify(X, Y) :- var(Y), !, absent(X, Y), Y = X.
unify(X, Y) :- functor(X, Name, Arity), functor(Y, Name, Arity), unify_arguments(Arity, X, Y).

unify_arguments(0, _, _) :- !.
unify_arguments(I, X, Y) :-
    arg(I, X, A), arg(I, Y, B), unify(A, B),
    J is I - 1, unify_arguments(J, X, Y).

absent(Term, Variable) :- var(Term), !, Term \== Variable.
absent(Term, Variable) :- functor(Term, _, Arity), absent_in(Arity, Term, Variable).

absent_in(0, _, _) :- !.
absent_in(I, Term, Variable) :-
    arg(I, Term, A), absent(A, Variable),
    J is I - 1, absent_in(J, Term, Variable).

% A copy of the top levels of a term, with new variables below them.
skeleton(0, _, _) :- !.
skeleton(Depth, Term, Copy) :-
    functor(Term, Name, Arity),
    functor(Copy, Name, Arity),
    Less is Depth - 1,
    skeleton_arguments(Arity, Less, Term, Copy).

skeleton_arguments(0, _, _, _) :- !.
skeleton_arguments(I, Depth, Term, Copy) :-
    arg(I, Term, A), arg(I, Copy, B), skeleton(Depth, A, B),
    J is I - 1, skeleton_arguments(J, Depth, Term, Copy).

mirror(Term, Mirrored) :-
    Term =.. [Name|Arguments],
    mirror_all(Arguments, [], Reversed),
    Mirrored =.. [Name|Reversed].

mirror_all([], Done, Done).
mirror_all([A|As], Done, All) :- mirror(A, B), mirror_all(As, [B|Done], All).

weight(Term, W0, W) :-
    (   integer(Term) -> W is (W0 * 3 + Term) mod 1000003
    ;   functor(Term, _, Arity), weight_arguments(1, Arity, Term, W0, W)
    ).

weight_arguments(I, Arity, Term, W0, W) :-
    (   I > Arity -> W = W0
    ;   arg(I, Term, A), weight(A, W0, W1),
        J is I + 1, weight_arguments(J, Arity, Term, W1, W)
    ).

grow(0, Seed, Leaf) :- !, Leaf is Seed mod 100.
grow(Depth, Seed, Term) :-
    Arity is Seed mod 4 + 1,
    arg(Arity, names(f, g, h, k), Name),
    functor(Term, Name, Arity),
    Less is Depth - 1,
    grow_arguments(Arity, Less, Seed, Term).

grow_arguments(0, _, _, _) :- !.
grow_arguments(I, Depth, Seed, Term) :-
    Next is (Seed * 75 + I) mod 65537,
    arg(I, Term, A), grow(Depth, Next, A),
    J is I - 1, grow_arguments(J, Depth, Next, Term).

round(Weight) :-
    grow(8, 7, Term),
    skeleton(5, Term, Top),
    unify(Top, Term),
    mirror(Top, Mirrored),
    mirror(Mirrored, Again),
    unify(Again, Term),
    weight(Mirrored, 0, Weight).

main :- times(80), round(_), fail.
main :- round(Result), write(Result), nl.

times(_).
times(N) :- N > 1, M is N - 1, times(M).
