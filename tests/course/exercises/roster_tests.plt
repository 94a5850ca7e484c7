pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('A test is pending.'), nl, fail.

:- begin_tests(roster).

test(groups, condition(true)) :-
    foldl(enrol, ["Cy", "Ada", "Bo"], [2, 1, 2], [], S), by_year(S, G), G == [1-["Ada"], 2-["Bo", "Cy"]].
test(twice, [fail, condition(pending)]) :-
    enrol("Bo", 1, [2-"Bo"], _).
test(longest, condition(pending)) :-
    longest_first([1-"Cy", 1-"Ada", 2-"Bo"], ["Ada", "Bo", "Cy"]).

:- end_tests(roster).
