% Goals that wait for variables, and the moment and order in which they wake.

cut_first(1, first) :- !.
cut_first(_, second).

tested_after_head(1, Y, bound) :- nonvar(Y), !.
tested_after_head(_, _, unbound).

added_after_head(1, Y, Z) :- Z is Y + 1.

in_condition(X, Branch) :- ( X = 1 -> Branch = then ; Branch = else ).

negated(X) :- \+ X = 1.

differs(X) :- X \= 1.

computed(X, Y, Seen) :- X is 1 + 1, ( var(Y) -> Seen = unbound ; Seen = Y ).

both(1, 2) :- write(body).

doubles(Numbers, Doubles) :- freeze(Numbers, double_next(Numbers, Doubles)).

double_next([], []).
double_next([N|Numbers], [D|Doubles]) :- D is 2 * N, doubles(Numbers, Doubles).

% A small solver on attributes: a variable ranges over a list of values.
among(X, Values) :- put_attr(Y, among, Values), X = Y.

among:attr_unify_hook(Values, Other) :-
    (   get_attr(Other, among, Others)
    ->  intersection(Values, Others, Common), Common \== [], put_attr(Other, among, Common)
    ;   var(Other) -> put_attr(Other, among, Values)
    ;   memberchk(Other, Values)
    ).

among:attribute_goals(X, [among(X, Values)|Goals], Goals) :- get_attr(X, among, Values).

case((freeze(X, Y = woken), X = 1), [X, Y], [[1, woken]]).
case(freeze(1, Y = now), Y, [now]).
case((freeze(X, fail), X = 1), yes, []).
case((freeze(X, fail), X = _), yes, [yes]).
case((freeze(X, member(Y, [a, b])), X = 1), [X, Y], [[1, a], [1, b]]).
case((freeze(X, X > 1), member(X, [1, 2, 3])), X, [2, 3]).
case((freeze(X, X > 1), between(1, 3, X)), X, [2, 3]).
case((freeze(X, throw(woken)), catch(X = 1, Ball, true)), Ball, [woken]).
case((freeze(X, !), member(X, [1, 2])), X, [1, 2]).
case((freeze(X, fail), cut_first(X, Clause)), Clause, [second]).
case((freeze(X, Y = 1), tested_after_head(X, Y, Seen)), Seen, [bound]).
case((freeze(X, Y = 1), added_after_head(X, Y, Z)), Z, [2]).
case((freeze(X, fail), in_condition(X, Branch)), Branch, [else]).
case((freeze(X, fail), negated(X), differs(X)), yes, [yes]).
case((freeze(X, Y = woken), computed(X, Y, Seen)), Seen, [woken]).
case((freeze(X, fail), atom_length(abc, X)), yes, []).
case(( freeze(X, fail), fail ; X = 1 ), yes, [yes]).
case((doubles(Numbers, Doubles), Numbers = [1, 2|More], More = [3]), Doubles, [[2, 4, 6]]).
case((freeze(X, fail), copy_term(X, Y), Y = 1), yes, []).
case((freeze(X, fail), copy_term_nat(X, Y), Y = 1), Y, [1]).
case((findall(X, freeze(X, fail), [Y]), Y = 1), yes, []).
case((freeze(X, write(a)), freeze(X, write(b)), write(before), X = 1, write(after)),
     yes, output(beforeabafter)).
case((freeze(X, write(x)), freeze(Y, write(y)), f(X, Y) = f(1, 2)), yes, output(xy)).
case((freeze(X, write(x)), freeze(Y, write(y)), f(Y, X) = f(1, 2)), yes, output(yx)).
case((freeze(X, write(x)), freeze(Y, write(y)), X = Y, write(joined), Y = 1),
     yes, output(joinedxy)).
case((freeze(X, write(x)), freeze(Y, write(y)), both(Y, X)), yes, output(yxbody)).
case((freeze(X, (write(x), Y = 1, write(done))), freeze(Y, write(y)), X = 1), yes, output(xydone)).
case(frozen(_, Goal), Goal, [true]).
case((freeze(X, a), freeze(X, b), frozen(X, Goal)),
     [X, Goal], [[V1, (freeze(V1, user:a), freeze(V1, user:b))]]).
case((freeze(X, goal(X, _)), copy_term(X, Y, Goals)),
     [Y, Goals], [[V1, [freeze(V1, user:goal(V1, _))]]]).
case(copy_term(f(_), Copy, Goals), [Copy, Goals], [[f(_), []]]).

case(dif(a, b), yes, [yes]).
case(dif(a, a), yes, []).
case(dif(X, X), yes, []).
case((dif(X, b), member(X, [a, b, c])), X, [a, c]).
case((dif(X, Y), X = Y), yes, []).
case((dif(X, Y), X = Z, Y = Z), yes, []).
case((dif(X, Y), member(X, [1, 2]), member(Y, [1, 2])), [X, Y], [[1, 2], [2, 1]]).
case((dif(f(X, Y), f(1, 2)), member(X, [1, 2]), member(Y, [1, 2])),
     [X, Y], [[1, 1], [2, 1], [2, 2]]).
case((dif(f(X, Y), f(Y, X)), X = Y), yes, []).
case((dif(f(X, Y), f(1, 2)), f(X, Y) = f(1, 2)), yes, []).
case((dif(X, Y), X = f(A, B), Y = f(B, 1), member(A, [1, 2]), B = 1), [A, B], [[2, 1]]).
case((dif([A, B, C], [B, C, A]), A = C, B = C), yes, []).
case((dif(X, f(X)), X = f(X)), yes, []).
case((dif(X, 1), cut_first(X, Clause)), Clause, [second]).
case((length(List, 3), List = [A, B, C], dif(A, B), dif(B, C), maplist(between(0, 1), List)),
     List, [[0, 1, 0], [1, 0, 1]]).
case((dif(X, a), copy_term(X, Y, Goals)), [Y, Goals], [[V1, [dif(V1, a)]]]).
case((dif(X, Y), copy_term(X-Y, Copy, Goals)), [Copy, Goals], [[V1-V2, [dif(V1, V2)]]]).
case((dif(f(X, Y), f(1, 2)), copy_term(X-Y, Copy, Goals)),
     [Copy, Goals], [[V1-V2, [dif(f(V1, V2), f(1, 2))]]]).
case((dif(f(X, Y), f(1, 2)), X = 1, copy_term(Y, Copy, Goals)),
     [Copy, Goals], [[V1, [dif(V1, 2)]]]).
case((dif(f(X, Y), f(1, 2)), X = 3, copy_term(Y, _, Goals)), Goals, [[]]).

case((when(nonvar(X), Y = woken), X = f(_)), [X, Y], [[f(_), woken]]).
case((when(ground(f(X, Y)), Z is X + Y), X = 1, var(Z), Y = 2), [X, Y, Z], [[1, 2, 3]]).
case((when(ground(X), Z = woken), X = f(Y), var(Z), Y = 1), Z, [woken]).
case((when(?=(X, Y), Z = woken), X = Y), Z, [woken]).
case((when(?=(f(X, _), f(1, _)), Z = woken), X = 2), Z, [woken]).
case((when((nonvar(X), nonvar(Y)), Z = woken), Y = 1, var(Z), X = 1), Z, [woken]).
case(when(ground(a), Z = now), Z, [now]).
case((when((nonvar(X) ; nonvar(Y)), write(once)), X = 1, Y = 2), yes, output(once)).
case((when(nonvar(X), write(a)), when(nonvar(X), write(b)), X = 1), yes, output(ab)).
case(when(_, true), yes, error(instantiation_error)).
case(when(sometime, true), yes, error(domain_error(when_condition, sometime))).
case((when((nonvar(X) ; ground(Y)), goal), copy_term(X-Y, Copy, Goals)),
     [Copy, Goals], [[V1-V2, [when((nonvar(V1);ground(V2)), user:goal)]]]).
case((when(ground(X + Y), goal), X = 1, copy_term(Y, Copy, Goals)),
     [Copy, Goals], [[V1, [when(ground(1+V1), user:goal)]]]).

case((among(X, [a, b]), member(X, [b, c])), X, [b]).
case((among(X, [a, b, c]), among(Y, [b, c, d]), X = Y, get_attr(X, among, Values)),
     Values, [[b, c]]).
case((among(X, [a]), among(X, [b])), yes, []).
case((among(X, [a]), copy_term(X, Y, Goals)), [Y, Goals], [[V1, [among(V1, [a])]]]).
case((put_attr(X, note, 1), copy_term(X, Y, Goals)), [Y, Goals], [[V1, [put_attr(V1, note, 1)]]]).
case((put_attr(X, note, 1), ( put_attr(X, note, 2), fail ; get_attr(X, note, Value) )), Value, [1]).
case((put_attr(X, note, 1), attvar(X), var(X), del_attr(X, note), \+ attvar(X)), yes, [yes]).

% A woken goal runs before the next unification of a compiled clause.
wakes_in_time :- freeze(X, var(Y)), X = 1, Y = 2.
wakes_before_failing :- freeze(X, write(woken)), X is 1 + 1, X = 3.

case(wakes_in_time, yes, [yes]).
case(\+ wakes_before_failing, yes, output(woken)).
