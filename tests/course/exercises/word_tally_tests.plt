pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(word_tally).

test(tally, condition(true)) :-
    tally("b a\n  B", [b-2, a-1]).
same_pairs(Xs, Ys) :- msort(Xs, Sorted), msort(Ys, Sorted).
test(helper, condition(pending)) :-
    tally("x y x", R), assertion(same_pairs(R, [y-1, x-2])).

:- end_tests(word_tally).
