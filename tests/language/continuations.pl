% reset/3 and shift/1.

yields(Goal, Items) :-
    reset(Goal, Item, Rest), ( Rest == 0 -> Items = [] ; Items = [Item|Later], yields(Rest, Later) ).

walk(leaf).
walk(node(Left, X, Right)) :- walk(Left), shift(X), walk(Right).

first_after(X) :- shift(pause), member(X, [1, 2, 3]), X > 1, !.

chosen(X) :- ( shift(test(X)), X > 0 -> write(then) ; write(else) ).

guarded :- catch((shift(1), shift(2), throw(inner)), inner, shift(caught)), shift(after).

count(N) :- ( N =:= 0 -> true ; catch(shift(N), _, true), M is N - 1, count(M) ).

deep(0, Goal) :- !, call(Goal).
deep(N, Goal) :- M is N - 1, deep(M, Goal), true.

:- dynamic(kept/1).

case(reset(true, _, C), C, [0]).
case(reset(member(X, [1, 2]), _, C), X-C, [1-0, 2-0]).
case(yields(walk(node(node(leaf, a, leaf), b, node(leaf, c, leaf))), L), L, [[a, b, c]]).
case(yields(maplist(shift, [1, 2, 3]), L), L, [[1, 2, 3]]).
case((reset((shift(X), Y is X + 1), 41, C), call(C)), Y, [42]).
case((reset((shift(a), write(x)), _, C), call(C), call(C)), yes, output(xx)).
case(reset((member(X, [1, 2]), shift(X)), B, _), B, [1, 2]).
case(reset(reset(shift(a), b, _), X, _), X, [a]).
case((reset((reset((shift(a), shift(b), write(x)), b, I), write(inner), call(I)), a, O), write(outer), call(O)),
     yes, output(outerinnerx)).
case(reset(shift(a), b, _), yes, error(existence_error(reset, a))).
case(reset(findall(X, (member(X, [1]), shift(X)), _), _, _), yes, error(existence_error(reset, 1))).
case(reset(with_output_to(string(_), shift(a)), _, _), yes, error(existence_error(reset, a))).

% A cut in a continuation removes the choices made since it was called, and no others.
case((reset(first_after(X), _, C), member(Y, [a, b]), call(C)), X-Y, [2-a, 2-b]).
case((deep(9, (member(_, [1]), reset(first_after(X), _, C))), call(C)), X, [2]).
case((reset((shift(a), member(X, [1, 2])), _, C), once(C)), X, [1]).
case((reset((shift(a), member(X, [1, 2]), shift(b)), _, C), reset(C, _, _)), X, [1, 2]).
case((reset(chosen(_), test(1), C), call(C)), yes, output(then)).

% catch/3 holds inside a continuation, and not outside it.
case(yields(guarded, L), L, [[1, 2, caught, after]]).
case(yields(count(4), L), L, [[4, 3, 2, 1]]).
case((reset(catch(shift(a), _, write(wrong)), _, _), throw(outer)), yes, thrown(outer)).
case((reset(catch(call_cleanup(shift(a), true), _, write(wrong)), _, _), throw(outer)), yes, thrown(outer)).

case((reset(first_after(X), _, C), assertz(kept(X-C)), garbage_collect_atoms, retract(kept(Y-D)), call(D)), Y, [2]).
case((reset((shift(X), Y = got(X)), B, C), copy_term(t(B, C, Y), t(1, D, Z)), call(D), var(Y)), Z, [got(1)]).
