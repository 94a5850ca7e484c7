pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(coins).

test(not_greedy, condition(true)) :-
    fewest([1, 4, 5], 8, [4, 4]).
test(impossible, [fail, condition(pending)]) :-
    fewest([5], 7, _).
test(each, [forall(member(N-L, [0-0, 6-2, 15-3])), true(Length =:= L), condition(pending)]) :-
    fewest([1, 5], N, Cs), length(Cs, Length).
test(private, [all(Cs == [[1, 3], [2, 2]]), condition(pending)]) :-
    length(Cs, 2), coins:pay(Cs, [1, 2, 3], 4).

:- end_tests(coins).
