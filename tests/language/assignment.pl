% Backtracking does not undo nb_setarg/3, so later clauses and later branches see what it did.

:- discontiguous(case/3).

increment(Counter) :- arg(1, Counter, Old), New is Old + 1, nb_setarg(1, Counter, New).

count(Goal, Counter, _) :- call(Goal), increment(Counter), fail.
count(_, c(0), none) :- !.
count(_, c(Count), some(Count)).

count_apart(Counter, Goal, _) :- Counter = c(0), call(Goal), increment(Counter), fail.
count_apart(c(Count), _, Count).

collect(State, Goal, Item, _) :- call(Goal), arg(1, State, Old), nb_setarg(1, State, [Item|Old]), fail.
collect(s([]), _, _, empty).
collect(s([First|Rest]), _, _, [First|Rest]).

through_goal(Goal, c(0)) :- call(Goal), fail.
through_goal(_, c(1)).

after_success(Counter, first) :- increment(Counter).
after_success(c(1), second).

nested(outer(Counter), _) :- increment(Counter), fail.
nested(outer(c(Count)), positive) :- Count > 0.

reaches(Counter, _) :- increment(Counter), fail.
reaches(Counter, Counter).

% The caller changes the term between two answers.
value(c(Count), Count).
value(c(Count), again(Count)) :- Count >= 0.

case(count(member(_, [a, b, c]), c(0), R), R, [some(3)]).
case(count(fail, c(0), R), R, [none]).
case(count_apart(c(0), member(_, [a, b, c]), N), N, [3]).
case(collect(s([]), member(X, [1, 5, 2]), X, L), L, [[2, 5, 1]]).
case((C = c(0), through_goal(increment(C), C)), yes, [yes]).
case(after_success(c(0), R), R, [first, second]).
case(nested(outer(c(0)), R), R, [positive]).
case(reaches(c(0), c(1)), yes, [yes]).
case((C = c(0), value(C, V), increment(C)), V, [0, again(1)]).

% A table large enough for an index on the inside of its argument.
:- dynamic(level/2).
level(Counter, _) :- increment(Counter), fail.
level(c(0), a). level(c(1), b). level(c(2), c). level(c(3), d). level(c(4), e). level(c(5), f).
level(c(6), g). level(c(7), h). level(c(8), i). level(c(9), j). level(c(10), k). level(c(11), l).

case((member(N, [0, 5]), duplicate_term(c(N), C), level(C, L)), L, [b, g]).

% The earlier clause takes the compound apart, and reaches it by another way.
spoil(Counter) :- increment(Counter), fail.
by_key(_, c(0), Alias, none) :- spoil(Alias).
by_key(_, c(1), _, one).
by_guard(c(N), none) :- N =:= 0, nb_getval(counter, Alias), spoil(Alias).
by_guard(c(N), some(N)) :- N =\= 0.
by_caller(_, c(0), zero).
by_caller(_, c(1), one).

case((duplicate_term(c(0), C), by_key(x, C, C, R)), R, [one]).
case((nb_setval(counter, c(0)), nb_getval(counter, C), by_guard(C, R)), R, [some(1)]).
case((duplicate_term(c(0), C), by_caller(x, C, R), increment(C)), R, [zero, one]).

% A term in a body is built each time that its goal is reached, but one in the goal of findall/3 is
% built once.
count_to(Most, Counter, Count) :- ( between(1, Most, _), increment(Counter), fail ; arg(1, Counter, Count) ).

each_time(Count) :- member(Most, [3, 3]), Counter = c(0), count_to(Most, Counter, Count).
in_negation :- \+ ( member(Most, [3, 3]), count_to(Most, c(0), Count), Count =\= 3 ).
in_findall(Counts) :- findall(Count, ( member(Most, [3, 3]), count_to(Most, c(0), Count) ), Counts).
in_bagof(Counts) :- bagof(Count, Most^( member(Most, [3, 3]), count_to(Most, c(0), Count) ), Counts).

:- dynamic(stored_each_time/1).
:- dynamic(stored_in_negation/0).
:- dynamic(keeps_its_variable/2).
stored_each_time(Count) :- member(Most, [3, 3]), Counter = c(0), count_to(Most, Counter, Count).
stored_in_negation :- \+ ( member(Most, [3, 3]), count_to(Most, c(0), Count), Count =\= 3 ).
keeps_its_variable(s(s(s(s(Start)))), Start-Count) :- count_to(2, c(Start), Count).

case(each_time(N), N, [3, 3]).
case(stored_each_time(N), N, [3, 3]).
case(in_negation, yes, [yes]).
case(stored_in_negation, yes, [yes]).
case(in_findall(L), L, [[3, 6]]).
case(in_bagof(L), L, [[3, 6]]).
case(keeps_its_variable(s(s(s(s(1)))), R), R, [1-3]).
