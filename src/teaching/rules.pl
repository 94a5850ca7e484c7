% Finding rules that run without an error and do not mean what they say. `rules.rs` asks these.

% A rule of Caller calls Callee, which the module Owner defines. Both are Name/Arity.
program_call(Name/Arity, CalleeName/CalleeArity, Owner) :-
    '$rules'(0, Rules),
    member(Module-Rule, Rules),
    clause(Qualified, Body, Rule),
    strip_module(Qualified, _, Head),
    functor(Head, Name, Arity),
    called(Body, 0, Module, goal(Context, Goal)),
    '$callee'(Context, Goal, Owner, _),
    functor(Goal, CalleeName, CalleeArity).

%! public(+Indicators)
%  Declares predicates that are called from outside the program. A strict engine then allows one
%  that no rule calls, though rules call its name with another arity.
public(Indicators) :-
    forall(( sub_term(Part, Indicators), public_signature(Part, Name, Arity), \+ public_predicate(Name, Arity) ),
           assertz(public_predicate(Name, Arity))).

:- dynamic(public_predicate/2).

public_signature(Indicator, Name, Arity) :-
    ( Indicator = Qualified/Written, Added = 0 ; Indicator = Qualified//Written, Added = 2 ),
    integer(Written),
    strip_module(Qualified, _, Name),
    atom(Name),
    Arity is Written + Added.

% Rust calls Name/Arity, and gives values to only the first Inputs of its arguments.
declare_query(Name, Arity, Inputs) :-
    assertz(public_predicate(Name, Arity)),
    assertz(query_inputs(Name, Arity, Inputs)).

:- dynamic(query_inputs/3).

% Given holds the arguments of Head that every caller may have bound.
given_arguments(Qualified, Given) :-
    strip_module(Qualified, _, Head),
    (   functor(Head, Name, Arity), query_inputs(Name, Arity, Inputs)
    ->  Head =.. [_|Arguments], length(Given, Inputs), append(Given, _, Arguments)
    ;   Given = Head
    ).

% Raises the error of the first undefined predicate that a query would call, without running it.
expect_defined(Query) :-
    (   called(Query, 0, user, goal(Module, Goal)),
        \+ '$callee'(Module, Goal, _, _),
        functor(Goal, Name, Arity),
        \+ ( ( called(Query, 0, user, goal(_, Other)), goal_excuse(Other, Query, Excuse) ; excuse(Excuse) ),
             memberchk(Excuse, [Name/Arity, Name/any, data, anything]) )
    ->  call(Module:Goal)
    ;   true
    ).

% A rule newer than Generation applies the negative test Name to a variable that only a later goal
% binds. Index counts the clause's variables from 0.
early_test(Generation, Rule, Name, Index) :-
    '$rules'(Generation, Rules),
    member(_-Rule, Rules),
    clause(Head, Body, Rule),
    given_arguments(Head, Given),
    once(tested_early(Body, [head(Given)], [], Test, Variable)),
    functor(Test, Name, _),
    term_variables(Head-Body, Variables),
    once(( nth0(Index, Variables, Same), Same == Variable )).

% Before and After are the goals that run before and after Goal, on the same path.
tested_early(Goal, Before, After, Test, Variable) :-
    nonvar(Goal),
    (   in_sequence(Goal, First, Second)
    ->  (   tested_early(First, Before, [Second|After], Test, Variable)
        ;   tested_early(Second, [First|Before], After, Test, Variable)
        )
    ;   control_part(Goal, Branch)
    *-> tested_early(Branch, Before, After, Test, Variable)
    ;   is_negative_test(Goal),
        After \== [],
        term_variables(Goal, Variables),
        member(Variable, Variables),
        \+ may_bind(Before, Variable),
        may_bind(After, Variable),
        Test = Goal
    ;   enclosed_goal(Goal, Inner),
        tested_early(Inner, Before, [], Test, Variable)
    ).

in_sequence((First, Second), First, Second).
in_sequence((First -> Second), First, Second).
in_sequence((First *-> Second), First, Second).

% A double negation undoes its bindings on purpose.
is_negative_test(\+ Goal) :- \+ subsumes_term(\+ _, Goal).
is_negative_test(not(_)).
is_negative_test(_ \== _).
is_negative_test(_ \= _).

enclosed_goal(\+ Goal, Goal).
enclosed_goal(not(Goal), Goal).
enclosed_goal(once(Goal), Goal).
enclosed_goal(ignore(Goal), Goal).
enclosed_goal(call(Goal), Goal).
enclosed_goal(catch(Goal, _, _), Goal).
enclosed_goal(forall(Condition, Action), (Condition, Action)).
enclosed_goal(findall(_, Goal, _), Goal).
enclosed_goal(aggregate_all(_, Goal, _), Goal).
enclosed_goal(bagof(_, Goal, _), Goal).
enclosed_goal(setof(_, Goal, _), Goal).
enclosed_goal(_ ^ Goal, Goal).

may_bind(Goals, Variable) :- member(Goal, Goals), goal_may_bind(Goal, Variable), !.

goal_may_bind(Goal, Variable) :-
    (   var(Goal) -> Goal == Variable
    ;   control_part(Goal, Part) *-> goal_may_bind(Part, Variable)
    ;   bindable_part(Goal, Part) -> occurs_among_variables(Variable, Part)
    ;   occurs_among_variables(Variable, Goal)
    ).

occurs_among_variables(Variable, Term) :-
    term_variables(Term, Variables), member(Other, Variables), Other == Variable, !.

% The goals that can bind only a part of themselves, or nothing.
bindable_part(\+ _, []).
bindable_part(not(_), []).
bindable_part(forall(_, _), []).
bindable_part(_ \== _, []).
bindable_part(_ \= _, []).
bindable_part(_ == _, []).
bindable_part(findall(_, _, Results), Results).
bindable_part(aggregate_all(_, _, Result), Result).
