pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(spoken_sum).

test(chain, [true(V == -8), condition(true)]) :-
    answer("What is -3 plus 1 times 4?", V).
test(strings, condition(pending)) :-
    string("units read strings").
test(syntax, [throws(error(syntax_error(_), _)), condition(pending)]) :-
    answer("What is plus?", _).
test(zero, [error(evaluation_error(zero_divisor)), condition(pending)]) :-
    answer("What is 1 over 0?", _).

:- end_tests(spoken_sum).
