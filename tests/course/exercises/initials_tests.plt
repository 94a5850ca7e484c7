pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(initials).

test(plain, condition(true)) :-
    initials("warren abstract machine", R), R == "WAM".
test(marks, condition(pending)) :-
    initials("Last-call, _tail_ trimming", R), R == "LCTT".

:- end_tests(initials).
