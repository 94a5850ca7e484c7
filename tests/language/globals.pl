% Global variables and changing terms in place.

count_answers(Goal, Count) :-
    State = count(0),
    (   call(Goal), arg(1, State, Old), New is Old + 1, nb_setarg(1, State, New), fail
    ;   arg(1, State, Count)
    ).

case((nb_setval(v, 1), nb_getval(v, X)), X, [1]).
case(( nb_setval(v, f("text", 1.5, [a])), fail ; nb_getval(v, X) ), X, [f("text", 1.5, [a])]).
case((nb_setval(v, f(X)), X = 1, nb_getval(v, Y)), Y, [f(_)]).
case((nb_setval(v, 0), forall(between(1, 50, N), (nb_getval(v, S), T is S + N, nb_setval(v, T))), nb_getval(v, Sum)),
     Sum, [1275]).
case(catch((nb_setval(v, kept), throw(out)), out, nb_getval(v, X)), X, [kept]).
case((nb_setval(v, [1, 2]), garbage_collect, nb_current(v, X)), X, [[1, 2]]).
case(nb_current(never_set, _), yes, []).
case(nb_getval(never_set, _), yes, error(existence_error(variable, never_set))).
case((b_setval(w, 1), b_getval(w, X)), X, [1]).
case((b_setval(w, 1), ( b_setval(w, 2), b_getval(w, X) ; b_getval(w, X) )), X, [2, 1]).
case((b_setval(w, f(X)), X = 1, b_getval(w, Y)), Y, [f(1)]).
case((b_setval(w, old), catch((b_setval(w, new), throw(out)), out, b_getval(w, X))), X, [old]).
case((T = f(a, b), setarg(1, T, c)), T, [f(c, b)]).
case((T = f(a), ( setarg(1, T, b) ; true )), T, [f(b), f(a)]).
case((T = f(a), ( setarg(1, T, g(1)), setarg(1, T, g(2)), garbage_collect, fail ; true )),
     T, [f(a)]).
case((T = f(a), ( nb_setarg(1, T, g([1, 2])), fail ; length(_, 20) )), T, [f(g([1, 2]))]).
case((T = f(a), nb_setarg(1, T, g(X)), X = 1), T, [f(g(_))]).
case((T = f(a), duplicate_term(T, U), setarg(1, U, b)), [T, U], [[f(a), f(b)]]).
case(setarg(2, f(a), b), yes, []).
case(setarg(1, a, b), yes, []).
case((count_answers(between(1, 5, _), First), count_answers(member(_, [a, b]), Second)),
     [First, Second], [[5, 2]]).
