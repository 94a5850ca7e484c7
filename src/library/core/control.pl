% Control

% The compiler and call/1 handle these four themselves; the clauses only give them a definition.

%! ','(:First, :Second)
%  First and then Second.
','(First, Second) :- call(First), call(Second).

%! ;(:Either, :Or)
%  Either, and on backtracking Or. After Condition -> Then, Or is the else branch.
';'(Either, Or) :- ( call(Either) ; call(Or) ).

%! ->(:Condition, :Then)
%  Then, for the first answer of Condition.
'->'(Condition, Then) :- ( call(Condition) -> call(Then) ).

%! *->(:Condition, :Then)
%  Then, for each answer of Condition. An else branch runs only if there is none.
'*->'(Condition, Then) :- call(Condition), call(Then).

% Runs a body that was not compiled. Its cuts go back to the choice point Cut.
% call_with_depth_limit/3 gives a term of its own for the module.
%! '$body'(+Body, +Module, +Cut)
'$body'((First, Second), Module, Cut) :- !,
    '$body'(First, Module, Cut),
    '$body'(Second, Module, Cut).
'$body'((Either ; Or), Module, Cut) :- !,
    either_or(Either, Or, Module, Cut).
'$body'((Condition -> Then), Module, Cut) :- !,
    ( '$choice'(Local), '$body'(Condition, Module, Local) -> '$body'(Then, Module, Cut) ).
'$body'((Condition *-> Then), Module, Cut) :- !,
    '$choice'(Local),
    '$body'(Condition, Module, Local),
    '$body'(Then, Module, Cut).
'$body'(!, _, Cut) :- !,
    '$cut'(Cut).
'$body'(Goal, bounded(Module, Depth, Counter), _) :- !,
    bounded_goal(Goal, Module, Depth, Counter).
'$body'(Goal, Module, _) :-
    call(Module:Goal).

either_or((Condition -> Then), Else, Module, Cut) :- !,
    (   '$choice'(Local), '$body'(Condition, Module, Local)
    ->  '$body'(Then, Module, Cut)
    ;   '$body'(Else, Module, Cut)
    ).
either_or((Condition *-> Then), Else, Module, Cut) :- !,
    (   '$choice'(Local), '$body'(Condition, Module, Local)
    *-> '$body'(Then, Module, Cut)
    ;   '$body'(Else, Module, Cut)
    ).
either_or(Either, Or, Module, Cut) :-
    (   '$body'(Either, Module, Cut)
    ;   '$body'(Or, Module, Cut)
    ).

% Runs the `=>` rules of a predicate that was not compiled. Each body has a cut after its guard.
%! '$run_rules'(+Goal, +Module)
'$run_rules'(Goal, Module) :-
    '$choice'(Cut),
    ( '$matching_rule'(Goal, Module, Body), '$body'(Body, Module, Cut) ; '$no_rule'(Goal, Module) ).

%! '$no_rule'(+Goal, +Module)
'$no_rule'(Goal, Module) :-
    ( Module == user -> Culprit = Goal ; Culprit = Module:Goal ),
    throw(error(existence_error(matching_rule, Culprit), _)).

%! call(:Goal)
%! call(:Closure, ?Argument)
%  Calls a goal, after adding any further arguments to it. A cut inside is local to it.

%! \+(:Goal)
%! not(:Goal)
%  Goal has no answer.
'\\+'(Goal) :- \+ call(Goal).
not(Goal) :- \+ call(Goal).

%! \=(@Left, @Right)
%  The terms do not unify.
'\\='(Left, Right) :- Left \= Right.

%! once(:Goal)
%  The first answer of Goal.
once(Goal) :- call(Goal), !.

%! ignore(:Goal)
%  The first answer of Goal, or success if it has none.
ignore(Goal) :- ( call(Goal) -> true ; true ).

%! forall(:Condition, :Action)
%  Action holds for every answer of Condition.
forall(Condition, Action) :- \+ ( call(Condition), \+ call(Action) ).

%! apply(:Closure, +Arguments)
%  Calls Closure with the list's elements as further arguments.
apply(Closure, Arguments) :- Goal =.. [call, Closure|Arguments], call(Goal).

%! repeat
%  Succeeds again on every backtracking.
repeat.
repeat :- repeat.

%! halt
%! halt(+Status)
%  Ends the program, with exit status 0 or Status.
halt :- halt(0).
halt(Status) :- '$halt'(Status).

%! catch(:Goal, ?Catcher, :Recovery)
%  Runs Goal; if it throws a ball that unifies with Catcher, runs Recovery instead.
catch(Goal, Catcher, Recovery) :- catching(_, Goal, Catcher, Recovery).

% The choice point catches while Exited is unbound, so again after backtracking into Goal.
catching(Exited, Goal, _, _) :-
    '$flag_catch'(Own),
    call(Goal),
    '$choice'(Newest),
    ( Newest == Own -> ! ; Exited = true ).
catching(_, _, Catcher, Recovery) :-
    '$pass_ball'(Catcher),
    '$caught'(Ball),
    ( Ball = Catcher -> call(Recovery) ; '$rethrow'(Ball) ).

%! catch_with_backtrace(:Goal, ?Catcher, :Recovery)
%  The same as catch/3.
catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).

%! call_cleanup(:Goal, :Cleanup)
%! setup_call_cleanup(:Setup, :Goal, :Cleanup)
%! setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup)
%  Runs Setup once and then Goal, and Cleanup as soon as Goal has ended in any way. Catcher must
%  unify with that way: exit, fail, ! or exception(Ball).
call_cleanup(Goal, Cleanup) :- setup_call_catcher_cleanup(true, Goal, _, Cleanup).
setup_call_cleanup(Setup, Goal, Cleanup) :- setup_call_catcher_cleanup(Setup, Goal, _, Cleanup).
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    once(Setup),
    strip_module(Cleanup, _, Plain),
    ( callable(Plain) -> true ; must_be(callable, Plain) ),
    cleaning(Catcher-Cleanup, Goal).

cleaning(Handler, Goal) :-
    '$flag_cleanup'(Own),
    call(Goal),
    '$choice'(Newest),
    ( Newest == Own -> '$unflag'(Own), !, clean_up(Handler, exit) ; true ).
cleaning(Handler, _) :-
    (   '$caught'(Ball)
    ->  catch(clean_up(Handler, exception(Ball)), _, true), '$rethrow'(Ball)
    ;   clean_up(Handler, fail), fail
    ).

clean_up(Catcher-Cleanup, Ending) :- ( Catcher = Ending, call(Cleanup) -> true ; true ).

% The machine calls this with the attributes of the variables just bound, the handlers that a cut
% made due, and the goal that it was about to run.
'$wake'(Woken, Handlers, Goal) :-
    clean_up_each(Handlers),
    wake_each(Woken),
    ( Goal == true -> true ; call(Goal) ).

clean_up_each([]).
clean_up_each([Handler|Handlers]) :- clean_up(Handler, !), clean_up_each(Handlers).

wake_each([]).
wake_each([Attributes-Value|Woken]) :- wake_attributes(Attributes, Value), wake_each(Woken).

wake_attributes([], _).
wake_attributes(att(Module, Attribute, More), Value) :-
    (   memberchk(Module, [freeze, dif, when, '$domain', '$unread'])
    ->  library_unify_hook(Module, Attribute, Value)
    ;   call(Module:attr_unify_hook(Attribute, Value))
    ),
    wake_attributes(More, Value).

% An inline test whose unification woke a goal.
'$decide'(Test, Failed) :- ( decide_slowly(Test) -> true ; Failed = true ).

decide_slowly(Left = Right) :- Left = Right.
decide_slowly(\+ Test) :- \+ decide_slowly(Test).

%! call_with_inference_limit(:Goal, +Limit, -Result)
%  Runs Goal for at most Limit inferences an answer. Result is !, true if more answers may follow,
%  or inference_limit_exceeded.
call_with_inference_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    '$alarm'(Outer, 0x7ffffffffffffff),
    catch(within_limit(_, Goal, Limit, Outer, Outcome), Ball, limit_caught(Ball, Outer, Outcome)),
    Result = Outcome.

% As in catching/4, Exited tells whether Goal is running, for a call in it that waits for a table.
within_limit(Exited, Goal, Limit, Outer, Outcome) :-
    '$flag_limit'(Own),
    set_alarm_after(Limit, Outer),
    call(Goal),
    '$alarm'(_, Outer),
    '$choice'(Newest),
    (   Newest == Own
    ->  !, Outcome = !
    ;   Exited = true,
        ( Outcome = true ; set_alarm_after(Limit, Outer), fail )
    ).
within_limit(_, _, _, Outer, _) :- '$alarm'(_, Outer), fail.

set_alarm_after(Limit, Outer) :-
    '$inferences'(Now),
    Alarm is min(Now + Limit + 2, Outer),
    '$alarm'(_, Alarm).

limit_caught(Ball, Outer, Ball) :-
    '$inferences'(Now),
    (   Ball == inference_limit_exceeded, Now =< Outer
    ->  '$alarm'(_, Outer)
    ;   Now =< Outer
    ->  '$alarm'(_, Outer), '$rethrow'(Ball)
    ;   '$rethrow'(Ball)
    ).

%! call_with_time_limit(+Seconds, :Goal)
%  The first answer of Goal; throws time_limit_exceeded if that takes longer than Seconds.
call_with_time_limit(Seconds, Goal) :-
    get_time(Now),
    Own is Now + Seconds,
    ( Own > Now -> true ; throw(time_limit_exceeded) ),
    '$time_alarm'(Outer, []),
    ( Outer == [] -> Due = Own ; Due is min(Own, Outer) ),
    catch(timed_call(_, Due, Goal, Outer), Ball, timed_rethrow(Ball, Outer)).

timed_call(Exited, Due, Goal, Outer) :-
    '$flag_limit'(_),
    '$time_alarm'(_, Due),
    call(Goal),
    '$time_alarm'(_, Outer),
    !,
    Exited = true.
timed_call(_, _, _, Outer) :- '$time_alarm'(_, Outer), fail.

timed_rethrow(Ball, Outer) :- '$time_alarm'(_, Outer), '$rethrow'(Ball).
