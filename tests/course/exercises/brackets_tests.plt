pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(brackets).

test(nested, condition(true)) :-
    balanced("f([a], {b})").
test(crossed, [fail, condition(pending)]) :-
    balanced("([)]").

:- end_tests(brackets).
