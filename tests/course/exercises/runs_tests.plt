pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(runs).

test(encode, condition(true)) :-
    encode("aaab  c", "3ab2 c").
test(decode, condition(pending)) :-
    decode("12ab", R), R == "aaaaaaaaaaaab".
test(empty, condition(pending)) :-
    encode("", E), decode(E, "").

:- end_tests(runs).
