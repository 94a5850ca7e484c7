% Assertions, and messages that are switched on by topic.

%! assertion(:Goal)
%  Throws an error unless Goal holds, or in a unit test fails that test. Keeps no bindings.
assertion(Goal) :-
    (   \+ \+ catch(Goal, error(Formal, Context), assertion_broken(error(Formal, Context), Goal))
    ->  true
    ;   assertion_broken(fail, Goal)
    ).

assertion_broken(Reason, Goal) :-
    Ball = error(assertion_error(Reason, Goal), _),
    ( running_test(Subject) -> fail_assertion(Subject, Ball) ; throw(Ball) ).

%! debug(+Topic)
%  Switches on the messages of debug/3 about Topic.
debug(Topic) :- nodebug(Topic), assertz(debug_topic(Topic)).

:- dynamic(debug_topic/1).

%! nodebug(+Topic)
%  Switches off the messages of debug/3 about Topic.
nodebug(Topic) :- retractall(debug_topic(Topic)).

%! debugging(?Topic)
%  The messages about Topic are on.
debugging(Topic) :- debug_topic(Topic).

%! debug(+Topic, +Format, :Arguments)
%  Prints a line to standard error, as format/2 would, if Topic is on.
debug(Topic, Format, Arguments) :-
    (   \+ debug_topic(Topic) -> true
    ;   format(atom(Text), Format, Arguments),
        format(user_error, '% ~w~n', [Text])
    ).
