% Clean-up handlers run once, as soon as their goal can give no more answers.

digit(1).
digit(2).

% Goal leaves no choice point.
settled(Goal) :- call_cleanup(Goal, Done = true), Done == true.

forever :- forever.

cut_by_clause :- call_cleanup(digit(_), write(cleanup)), write(exit), !, write(after).

% A handler that a cut makes due shares the clause's variables.
cut_handler(X-Y) :- setup_call_cleanup(true, member(X, [1, 2]), Y = done(X)), !.

case((setup_call_cleanup(write(setup), write(goal), write(cleanup)), write(after)),
     yes, output(setupgoalcleanupafter)).
case((\+ setup_call_cleanup(true, fail, write(cleanup)), write(after)), yes, output(cleanupafter)).
case(\+ setup_call_cleanup(fail, write(goal), write(cleanup)), yes, output('')).
case(catch(setup_call_cleanup(true, throw(ball), write(cleanup)), ball, write(caught)),
     yes, output(cleanupcaught)).
case(catch(setup_call_cleanup(throw(ball), true, write(cleanup)), ball, write(caught)),
     yes, output(caught)).
case(forall(call_cleanup(digit(X), write(cleanup)), write(X)), yes, output('1cleanup2')).
case((call_cleanup(digit(X), write(cleanup)), write(X), !, write(after)),
     yes, output('1cleanupafter')).
case(cut_by_clause, yes, output(exitcleanupafter)).
case(( call_cleanup(digit(_), write(cleanup)) -> write(then) ; write(else) ),
     yes, output(cleanupthen)).
case(catch((call_cleanup(digit(_), write(cleanup)), throw(ball)), ball, write(caught)),
     yes, output(cleanupcaught)).
case(call_cleanup(call_cleanup(true, write(inner)), write(outer)), yes, output(innerouter)).
case(once((call_cleanup(digit(_), write(first)), call_cleanup(digit(_), write(second)))),
     yes, output(secondfirst)).
case(catch(call_cleanup(call_cleanup(throw(x), write(inner)), write(outer)), x, true),
     yes, output(innerouter)).
case(setup_call_catcher_cleanup(true, true, Why, write(Why)), yes, output(exit)).
case(\+ setup_call_catcher_cleanup(true, fail, Why, write(Why)), yes, output(fail)).
case(once(setup_call_catcher_cleanup(true, digit(_), Why, write(Why))), yes, output(!)).
case(catch(setup_call_catcher_cleanup(true, throw(x), Why, write(Why)), x, true),
     yes, output('exception(x)')).
case(setup_call_cleanup(digit(X), digit(Y), true), [X, Y], [[1, 1], [1, 2]]).
case(call_cleanup(true, fail), yes, [yes]).
case(call_cleanup(true, digit(X)), X, [1]).
case(call_cleanup(true, throw(from_cleanup)), yes, thrown(from_cleanup)).
case(call_cleanup(throw(from_goal), throw(from_cleanup)), yes, thrown(from_goal)).
case(setup_call_cleanup(true, true, _), yes, error(instantiation_error)).
case(call_with_inference_limit(true, 1000, Result), Result, [!]).
case(call_with_inference_limit(digit(X), 1000, Result), [X, Result], [[1, true], [2, !]]).
case(call_with_inference_limit(fail, 1000, _), yes, []).
case(call_with_inference_limit(forever, 1000, Result), Result, [inference_limit_exceeded]).
case(call_with_inference_limit(throw(ball), 1000, _), yes, thrown(ball)).

% The library leaves no choice point with its last answer.
case(settled(member(X, [a, b])), X, [b]).
case(settled(select(X, [a, b], _)), X, [b]).
case(settled(nth1(N, [a, b], _)), N, [2]).
case(settled((append([a], [b], _), reverse([a, b], _), last([a, b], _), nth0(1, [a, b, c], _))),
     yes, [yes]).
case(settled((numlist(1, 3, L), sum_list(L, _), max_list(L, _), max_member(_, L), list_to_set(L, _))),
     yes, [yes]).
case(settled((delete([a, b], a, _), subtract([a, b], [a], _), flatten([a, [b]], _), predsort(compare, [b, a], _))),
     yes, [yes]).
case(settled((maplist(succ, [1], _), maplist(succ, _, [1]), foldl(plus, [1], 0, _), include(atom, [a], _))),
     yes, [yes]).
case(settled((list_to_assoc([a-1, b-2], A), put_assoc(c, A, 3, B), del_assoc(a, B, _, C), assoc_to_keys(C, _))),
     yes, [yes]).
case(settled((list_to_heap([2-a, 1-b], H), heap_to_list(H, _), ord_union([a], [b], _), pairs_keys_values(_, [a], _))),
     yes, [yes]).
case(settled((aggregate_all(count, digit(_), _), aggregate_all(bag(X), digit(X), _), must_be(list, []))),
     yes, [yes]).
case(settled((freeze(X, true), dif(X, a), when(ground(X), true), copy_term(X, _, _), X = b)),
     yes, [yes]).
case(settled(limit(1, digit(_))), yes, [yes]).

case(cut_handler(Pair), Pair, [1-done(1)]).
case((setup_call_cleanup(true, member(X, [1, 2]), Y = 1), !), X-Y, [1-1]).

case(call_with_time_limit(0.01, (repeat, fail)), _, thrown(time_limit_exceeded)).
case(call_with_time_limit(1000, member(X, [1, 2])), X, [1]).
case(call_with_time_limit(1000, fail), _, []).

% A catch/3 that has exited stays out of it, though its goal's handlers still run.
case(catch(( catch(( call_cleanup(member(_, [1, 2]), write(a)), call_cleanup(member(_, [1, 2]), write(b)) ),
                   _, write(inner)),
             throw(x) ), x, write(outer)), _, output(baouter)).
