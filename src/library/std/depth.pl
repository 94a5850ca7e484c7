% Search with a bounded depth. The goal runs in traced form, where debug/traced/depth.rs counts.

%! call_with_depth_limit(:Goal, +Limit, -Result)
%  Runs Goal, failing any call nested deeper than Limit. Result is the greatest depth reached, or
%  depth_limit_exceeded if Goal fails after the limit has cut it short. A predicate of the library
%  and a tabled goal are one call each.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    Most is max(-1, min(Limit, 0xffffffff)),
    '$call_depth'(Depth),
    ( is_called_as_body(Goal) -> Start is Depth - 2 ; Start is Depth - 1 ),
    Counter = limit(Start, Most, 0),
    '$choice'(Entry),
    (   '$choice'(Before),
        catch(within_depth(Goal, Counter), Ball, ( '$follow_depth_limit', '$rethrow'(Ball) )),
        '$choice'(After),
        % Only what is cut short after this answer counts against the next.
        arg(3, Counter, Deepest), Within is min(Deepest, Most), nb_setarg(3, Counter, Within),
        ( After == Before -> '$cut'(Entry) ; ( true ; follow_depth_limit(Counter), fail ) ),
        Result = Deepest
    ;   '$follow_depth_limit',
        arg(3, Counter, Deepest), Deepest > Most, Result = depth_limit_exceeded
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
