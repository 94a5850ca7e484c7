% Search with a bounded depth. Plain clauses are run here, goal by goal. Any goal that needs more,
% such as findall/3 or a tabled one, runs in traced form, where debug/traced/depth.rs counts.

%! call_with_depth_limit(:Goal, +Limit, -Result)
%  Runs Goal, failing any call nested deeper than Limit. Result is the greatest depth reached, or
%  depth_limit_exceeded if Goal fails after the limit has cut it short. A predicate of the library
%  and a tabled goal are one call each.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    Most is max(-1, min(Limit, 0xffffffff)),
    ( is_called_as_body(Goal) -> Depth = 2 ; Depth = 1 ),
    Counter = limit(0, Most, 0),
    '$choice'(Entry),
    (   '$choice'(Before),
        bounded_goal(Goal, user, Depth, Counter),
        '$choice'(After),
        % Only what is cut short after this answer counts against the next.
        arg(3, Counter, Deepest),
        ( Deepest > Most -> nb_setarg(3, Counter, Most) ; true ),
        ( After == Before -> '$cut'(Entry) ; true ),
        Result = Deepest
    ;   arg(3, Counter, Deepest), Deepest > Most, Result = depth_limit_exceeded
    ).

bounded_goal(Qualified, Outer, Depth, Counter) :-
    '$depth_way'(Outer:Qualified, Depth, Counter, Way, Module, Goal),
    bounded_way(Way, Goal, Module, Depth, Counter).

bounded_way(library, Goal, Module, _, _) :- call(Module:Goal).
bounded_way(negation, \+ Goal, Module, Depth, Counter) :- \+ bounded_goal(Goal, Module, Depth, Counter).
bounded_way(body, Body, Module, Depth, Counter) :-
    '$choice'(Cut),
    '$body'(Body, bounded(Module, Depth, Counter), Cut).
bounded_way(clauses, Head, Module, Depth, Counter) :-
    '$choice'(Cut),
    clause(Module:Head, Body),
    ( Body == true -> true ; Inner is Depth + 1, '$body'(Body, bounded(Module, Inner, Counter), Cut) ).
bounded_way(traced, Goal, Module, Depth, Counter) :-
    '$call_depth'(Next),
    Start is Next - Depth,
    setarg(1, Counter, Start),
    '$choice'(Entry),
    (   '$choice'(Before),
        catch(within_depth(Module:Goal, Counter), Ball, ( '$follow_depth_limit', '$rethrow'(Ball) )),
        '$choice'(After),
        ( After == Before -> '$cut'(Entry) ; ( true ; follow_depth_limit(Counter), fail ) )
    ;   '$follow_depth_limit', fail
    ).

within_depth(Goal, Counter) :-
    '$depth_limit'(Outer, Counter), '$follow_depth_limit',
    call(Goal),
    '$depth_limit'(_, Outer), '$follow_depth_limit'.

follow_depth_limit(Counter) :- '$depth_limit'(_, Counter), '$follow_depth_limit'.

% SWI-Prolog counts a level for calling a control construct.
is_called_as_body(Qualified) :-
    strip_module(Qualified, _, Goal),
    compound(Goal),
    compound_name_arity(Goal, Name, _),
    memberchk(Name, [',', ;, ->, *->, \+, call]).
