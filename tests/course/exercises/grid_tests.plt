pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(grid).

test(saddle, condition(true)) :-
    saddles([[9, 8], [5, 3]], [(2, 1)]).
test(pascal, condition(pending)) :-
    pascal(3, Rows), last(Rows, [1, 3, 3, 1]).

:- end_tests(grid).
