pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(check_digit).

test(valid, condition(true)) :-
    valid("4 2").
test(letter, [fail, condition(pending)]) :-
    valid("4a2").
test(ones, [Count == 64, condition(pending)]) :-
    Number is 2 ** 64 - 1, ones(Number, Count).

:- end_tests(check_digit).
