pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(numerals).

test(year, condition(true)) :-
    numeral(1972, "MCMLXXII").
test(zero, [throws(_), condition(pending)]) :-
    numeral(0, _).

:- end_tests(numerals).
