% The flag occurs_check holds from the moment it is set, and its errors do not linger.

with(Value, Goal) :- setup_call_cleanup(check(Value), once(Goal), check(false)).
check(Value) :- set_prolog_flag(occurs_check, Value).

after_call(Value, X) :- check(Value), X = f(X).
after_call_list(Value, X) :- check(Value), X = [a|X].
after_call_pair(Value, X, Y) :- check(Value), X = Y.
in_next_clause(Value, _, _) :- check(Value), fail.
in_next_clause(_, X, f(X)).

stale(N) :- numlist(1, N, List), catch(?=(X, f(X, List)), _, true), fail.
stale(_).

raised(Goal) :- catch(( Goal, fail ), error(occurs_check(_, _), _), true).

case(with(false, after_call(true, _)), yes, []).
case(with(false, after_call_list(true, _)), yes, []).
case(with(false, after_call_pair(true, X, g(X))), yes, []).
case(with(false, in_next_clause(true, X, X)), yes, []).
case(with(false, raised(after_call(error, _))), yes, [yes]).
case(with(true, after_call(false, _)), yes, [yes]).
case(with(error, raised(?=(X, f(X)))), yes, [yes]).
case(with(error, raised(X \= f(X))), yes, [yes]).
case(with(error, unify_with_occurs_check(X, f(X))), yes, []).
case(with(error, subsumes_term(X, f(X))), yes, []).
case(with(error, ( stale(200), atom_length(abc, 2) )), yes, []).
