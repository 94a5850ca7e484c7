pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(divisors).

test(perfect, [set(N == [28, 6]), condition(true)]) :-
    between(1, 100, N), kind(N, perfect).
test(triple, [nondet, condition(pending)]) :-
    triple(12, [3, 4, 5]).

:- end_tests(divisors).
