% Runs the facts case(Goal, Template, Expected) of a language test, in order. Expected is one of:
%
%   [...]          Template for every answer of Goal, in order, without constraints
%   error(Formal)  Goal throws error(Formal, _)
%   thrown(Ball)   Goal throws Ball
%   output(Text)   Goal succeeds, having printed the atom Text
%
% Outcomes are compared as variants. They were recorded from SWI-Prolog 9.0.4, which can run the
% files too:
%
%   swipl -g check_cases -t halt support/check.pl lists.pl

% Prints every mismatch, and fails if there is one or if there are no cases.
check_cases :-
    \+ \+ case(_, _, _),
    findall(mismatch, (case(Goal, Template, Expected), check_mismatch(Goal, Template, Expected)), All),
    All == [].

check_mismatch(Goal, Template, Expected) :-
    copy_term(Goal-Template, Fresh-FreshTemplate),
    catch(check_outcome(Expected, Fresh, FreshTemplate, Got), Ball, check_ball(Ball, Got)),
    Got \=@= Expected,
    format("~q~n    expected ~q~n    got      ~q~n", [Goal, Expected, Got]).

check_outcome(output(_), Goal, _, Got) :-
    !,
    ( with_output_to(atom(Text), Goal) -> Got = output(Text) ; Got = [] ).
check_outcome(_, Goal, Template, Answers) :-
    findall(Plain, (Goal, copy_term_nat(Template, Plain)), Answers).

check_ball(Ball, Got) :- ( Ball = error(Formal, _) -> Got = error(Formal) ; Got = thrown(Ball) ).
