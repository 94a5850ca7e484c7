pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(rearranged).

test(some, condition(true)) :-
    rearranged("Stone", ["notes", "stone", "ONSET", "tons"], R), R == ["notes", "ONSET"].
test(accents, [R == ["ÉTÉS"], condition(pending)]) :-
    rearranged("séét", ["ÉTÉS", "etes"], R).

:- end_tests(rearranged).
