pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(shift_cipher).

test(shift, condition(true)) :-
    shifted("Hi, z!", 1, "Ij, a!").
test(blocks, condition(pending)) :-
    blocks(abcdefg, [abc, def, g]).

:- end_tests(shift_cipher).
