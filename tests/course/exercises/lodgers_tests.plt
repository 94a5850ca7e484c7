pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(lodgers).

test(cat, [all(Name == [bo]), condition(true)]) :-
    lodger(cat, Name).
test(later, [blocked("needs a fourth room"), condition(pending)]) :-
    lodger(newt, _).

:- end_tests(lodgers).
