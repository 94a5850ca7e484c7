pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(tags).

test(shape, [cleanup(forget), condition(true)]) :-
    new_tag(T), string_chars(T, [L|Ds]), char_type(L, upper(_)), maplist([D]>>char_type(D, digit(_)), Ds).
test(distinct, [setup(forget), condition(pending)]) :-
    length(Ts, 200), maplist(new_tag, Ts), is_set(Ts), aggregate_all(count, taken(_), 200).

:- end_tests(tags).
