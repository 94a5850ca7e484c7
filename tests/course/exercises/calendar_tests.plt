pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(calendar).

test(billion, condition(true)) :-
    later(date(2001, 9, 9, 1, 46, 40), 10 ** 9, D), D == date(2033, 5, 18, 3, 33, 20).
test(leap, condition(pending)) :-
    last_weekday(2024, 2, 4, "Thursday 29 February 2024").
test(no_such_day, [fail, condition(pending)]) :-
    real_day(2023, 2, 29).

:- end_tests(calendar).
