% Search with a bounded depth.

%! call_with_depth_limit(:Goal, +Limit, -Result)
%  Runs Goal, failing any call nested deeper than Limit. Result is the greatest depth reached, or
%  depth_limit_exceeded if Goal fails after the limit has cut it short.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    Reached = reached(0, Limit),
    (   depth_call(Goal, 1, Reached), arg(1, Reached, Deepest),
        % Only what is cut short after this answer counts against the next.
        Within is min(Deepest, Limit), nb_setarg(1, Reached, Within),
        Result = Deepest
    ;   arg(1, Reached, Deepest), Deepest > Limit, Result = depth_limit_exceeded
    ).

% The program's clauses are interpreted. A library predicate counts as one call, and the limit
% reaches the goals that it is given only where depth_inner_goals/3 lists it.
depth_call(Qualified, Depth, Reached) :-
    strip_module(Qualified, Module, Goal),
    '$choice'(Cut),
    depth_body(Goal, Module, Cut, Depth, Reached).

depth_body(Goal, Module, Cut, Depth, Reached) :-
    (   \+ callable(Goal) -> must_be(callable, Goal)
    ;   Goal = _:_ -> depth_call(Module:Goal, Depth, Reached)
    ;   Goal == ! -> '$cut'(Cut)
    ;   Goal = (First, Second)
    ->  depth_body(First, Module, Cut, Depth, Reached),
        depth_body(Second, Module, Cut, Depth, Reached)
    ;   Goal = (If -> Then) -> depth_body((If -> Then ; fail), Module, Cut, Depth, Reached)
    ;   Goal = (If *-> Then) -> depth_body((If *-> Then ; fail), Module, Cut, Depth, Reached)
    ;   Goal = (Either ; Or)
    ->  (   nonvar(Either), Either = (If -> Then)
        ->  ( depth_call(Module:If, Depth, Reached) -> Side = Then ; Side = Or )
        ;   nonvar(Either), Either = (If *-> Then)
        ->  ( depth_call(Module:If, Depth, Reached) *-> Side = Then ; Side = Or )
        ;   ( Side = Either ; Side = Or )
        ),
        depth_body(Side, Module, Cut, Depth, Reached)
    ;   Reached = reached(Deepest, Limit),
        ( Depth > Deepest -> nb_setarg(1, Reached, Depth) ; true ),
        Depth =< Limit,
        Deeper is Depth + 1,
        depth_goal(Goal, Module, Deeper, Reached)
    ).

depth_goal(Goal, Module, Depth, Reached) :-
    (   predicate_property(Module:Goal, number_of_clauses(_))
    ->  predicate_property(Module:Goal, implementation_module(Owner)),
        '$choice'(Cut),
        clause(Owner:Goal, Body),
        ( Body == true -> true ; depth_body(Body, Owner, Cut, Depth, Reached) )
    ;   Goal =.. [call, Closure|Extra]
    ->  strip_module(Module:Closure, Owner, Plain),
        must_be(callable, Plain),
        Plain =.. Parts, append(Parts, Extra, All), Whole =.. All,
        depth_call(Owner:Whole, Depth, Reached)
    ;   depth_inner_goals(Goal, Limited, Pairs)
    ->  maplist(depth_wrapped(Module, Depth, Reached), Pairs),
        call(Module:Limited)
    ;   call(Module:Goal)
    ).

depth_inner_goals(\+ A, \+ B, [A-B]).
depth_inner_goals(not(A), not(B), [A-B]).
depth_inner_goals(once(A), once(B), [A-B]).
depth_inner_goals(ignore(A), ignore(B), [A-B]).
depth_inner_goals(findall(Template, A, List), findall(Template, B, List), [A-B]).
depth_inner_goals(forall(A, C), forall(B, D), [A-B, C-D]).
depth_inner_goals(catch(A, Ball, C), catch(B, Ball, D), [A-B, C-D]).

depth_wrapped(Module, Depth, Reached, Goal-(system:depth_call(Module:Goal, Depth, Reached))).
