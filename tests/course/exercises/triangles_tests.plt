pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(triangles).

test(sixty, [all(Sides == [[10, 24, 26], [15, 20, 25]]), condition(true)]) :-
    right(60, Sides).
test(backwards, condition(pending)) :-
    half(Whole, 4), Whole #= 8.
test(odd, [fail, condition(pending)]) :-
    half(7, _).

:- end_tests(triangles).
