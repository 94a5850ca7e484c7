% Debugging

% The traced form of a program: its stored clauses, run goal by goal. The machine sends calls and
% bodies here while tracing is on. The terms are described in debug/traced/frames.rs.

%! '$trace'(+Goal, +Module)
%! '$trace_body'(+Body, +Module, +Cut)
'$trace'(Goal, Module) :- '$trace_scope'(Goal, Scope), trace_goal(Goal, Goal, Module, Scope).

'$trace_body'(Body, Module, Cut) :-
    '$trace_scope'(Body, Scope),
    Scope = '$scope'(_, _, _, Numbered),
    trace_body(Numbered, Module, Cut, Scope).

% Runs a query so that it can have ports as a whole, should the user break in to trace it.
traceable_query(Goal) :- '$trace_query'(Goal, Frame), trace_box(_, Frame).

trace_goal(Leaf, Goal, Module, Scope) :-
    (   '$trace_call'(Leaf, Module, Scope, Frame)
    ->  trace_box(_, Frame)
    ;   '$trace_qualified'(Leaf, Scope, Body, Qualifier, Inner)
    ->  '$choice'(Cut), trace_body(Body, Qualifier, Cut, Inner)
    ;   '$call_untraced'(Goal, Module)
    ).

% Like catch/3, the choice point sees exceptions while Exited is unbound.
trace_box(Exited, Frame) :-
    '$trace_enter'(Frame, Way),
    trace_inside(Way, Frame),
    '$trace_exit'(Frame, Open),
    ( Open == [] -> ! ; Exited = true, trace_exited(Open) ).
trace_box(_, Frame) :-
    ( '$caught'(Ball) -> Balls = [Ball] ; Balls = [] ),
    '$trace_leave'(Frame, Balls, Next),
    trace_next(Next).

trace_next(throw(Ball)) :- '$rethrow'(Ball).
trace_next(retry(Leaf, Module, Scope)) :- trace_body(Leaf, Module, 0, Scope).

trace_exited(_).
trace_exited('$open'(_, Frame, _)) :- '$trace_redo'(Frame), fail.

trace_inside(Module:Goal, _) :- '$call_untraced'(Goal, Module).
trace_inside(call(Query), _) :- call(Query).
trace_inside(tabled(Wish, Goal, Head), Frame) :-
    '$trace_replay'(Replay),
    '$depth_limit'(Limit, none),
    ( Limit == [] -> '$depth_limit'(_, []) ; true ),
    trace_tabled(Replay, Wish, Goal, Head, Frame),
    '$depth_limit'(_, Limit).
trace_inside([Head], Frame) :-
    '$choice'(Cut),
    (   '$trace_single_sided'(Frame, Module)
    ->  ( trace_clause(Head, Frame, Cut) ; '$no_rule'(Head, Module) )
    ;   trace_clause(Head, Frame, Cut)
    ).

trace_clause(Head, Frame, Cut) :-
    '$trace_clauses'(Frame, Head, Reference),
    '$trace_head'(Frame, Head, Reference, Body, Module, Scope),
    ( Body == true -> true ; trace_body(Body, Module, Cut, Scope) ).

trace_body((First, Second), Module, Cut, Scope) :- !,
    trace_body(First, Module, Cut, Scope),
    trace_body(Second, Module, Cut, Scope).
trace_body((Either ; Or), Module, Cut, Scope) :- !,
    trace_either(Either, Or, Module, Cut, Scope).
trace_body((Condition -> Then), Module, Cut, Scope) :- !,
    (   trace_condition(Condition, Then, none, Module, Scope)
    ->  trace_body(Then, Module, Cut, Scope)
    ).
trace_body((Condition *-> Then), Module, Cut, Scope) :- !,
    '$choice'(Local),
    trace_body(Condition, Module, Local, Scope),
    trace_side(2, Then, Module, Cut, Scope).
trace_body(Leaf, Module, Cut, Scope) :-
    ( Leaf = '$goal'(Written, _, _) -> true ; Written = Leaf ),
    ( Written = '$built'(_, _, _) -> '$build_goal'(Written, Goal) ; Goal = Written ),
    (   Goal == !
    ->  '$trace_cut'(Leaf, Scope, Cut, Height), '$cut'(Height)
    ;   trace_goal(Leaf, Goal, Module, Scope)
    ).

% The sides are numbered: either, or, then, else.
trace_either((Condition -> Then), Else, Module, Cut, Scope) :- !,
    '$trace_latest'(Since),
    (   trace_condition(Condition, Then, Since-Else, Module, Scope)
    ->  trace_body(Then, Module, Cut, Scope)
    ;   trace_side(3, Else, Module, Cut, Scope)
    ).
trace_either((Condition *-> Then), Else, Module, Cut, Scope) :- !,
    '$trace_latest'(Since),
    Dropped = Since-Else,
    (   '$choice'(Local), trace_body(Condition, Module, Local, Scope)
    *-> '$trace_branch'(2, Then, Scope, none, Dropped),
        nb_setarg(1, Dropped, none),    % Only the first answer drops it.
        trace_body(Then, Module, Cut, Scope)
    ;   trace_side(3, Else, Module, Cut, Scope)
    ).
trace_either(Either, Or, Module, Cut, Scope) :-
    '$trace_latest'(Since),
    trace_or('$open'(2, Scope, Since-Or), Either, Module, Cut).

trace_or('$open'(_, Scope, _), Either, Module, Cut) :- trace_side(0, Either, Module, Cut, Scope).
trace_or('$open'(_, Scope, _-Or), _, Module, Cut) :- trace_side(1, Or, Module, Cut, Scope).

trace_condition(Condition, Then, Else, Module, Scope) :-
    '$choice'(Local),
    trace_body(Condition, Module, Local, Scope),
    '$trace_branch'(2, Then, Scope, Local, Else).

trace_side(Side, Body, Module, Cut, Scope) :-
    '$trace_branch'(Side, Body, Scope, none, none),
    trace_body(Body, Module, Cut, Scope).

% Runs the clauses of a tabled goal for its table.
%! '$table_clauses'(+Goal, +Module)
'$table_clauses'(Goal, Module) :-
    '$trace_table_frame'(Goal, Module, Frame),
    trace_inside([Goal], Frame).

% An explanation does not watch a table being filled, where calls wait and go on out of order. It
% runs the clauses again afterwards, with every tabled call answered from a complete table. Replay
% is [] outside of that, `refuting` for a goal with no answer, and else a term deriving/4.
%
% Count numbers the tabled calls of a derivation. Plan says which answer some of them are to take,
% and what Count had reached when an earlier search took it. Used lists those taken, in that form.
trace_tabled(deriving(Before, Count, Plan, Used), Wish, Goal, Head, Frame) :- !,
    arg(1, Count, Last),
    Call is Last + 1,
    nb_setarg(1, Count, Call),
    (   memberchk(took(Call, Reached, Serial, Answer), Plan)
    ->  nb_setarg(1, Count, Reached), Manner = Wish
    ;   trace_answer(Goal, Answer, Serial), Serial < Before,
        arg(1, Count, Reached), Manner = look_up
    ),
    copy_term(Answer, Copy),
    trace_take(Manner, Goal, Head, Frame, Answer, Serial),
    '$trace_set_replay'(deriving(Before, Count, Plan, [took(Call, Reached, Serial, Copy)|Used])).
trace_tabled(_, show, Module:Goal, _, Frame) :- !,
    '$call_untraced'(Goal, Module),
    '$trace_took'(Frame).
trace_tabled(Replay, Wish, Goal, Head, Frame) :-
    (   trace_answer(Goal, Answer, Serial)
    *-> trace_take(Wish, Goal, Head, Frame, Answer, Serial)
    ;   Wish \== look_up, '$trace_may_replay', '$trace_refutes'(Frame, Replay),
        '$trace_set_replay'(refuting),
        trace_inside([Head], Frame),
        fail
    ).

% A copy of each answer, from a table that is filled unseen.
trace_answer(Goal, Answer, Serial) :-
    trace_muted(compiled, findall(Found-Goal, trace_found(Goal, Found), Answers)),
    member(Serial-Answer, Answers).

trace_found(Goal, Serial) :- '$trace_set_replay'([]), '$table_answer'(Goal, Serial).

% Runs Goal without events. The program's clauses run in the Form `compiled` or `traced`.
trace_muted(Form, Goal) :- setup_call_cleanup('$trace_mute'(Old, Form), Goal, '$trace_mute'(_, Old)).

% For a proof the clauses run twice. The first run searches, without events, for the tabled answers
% that the proof needs. The second takes just those, and proves them.
trace_take(Wish, Goal, Head, Frame, Answer, Serial) :-
    (   Wish == prove, '$trace_may_replay',
        trace_plan(Goal-Answer, Head, Frame, Serial, Plan),
        trace_derive(Goal-Answer, Head, Frame, Serial, Plan, _)
    ->  true
    ;   Goal = Answer, '$trace_took'(Frame)
    ).

% The proofs of a table's answers share most of their steps, so why/1 keeps the plans while it runs.
:- dynamic(keeps_plans/0).
:- dynamic(kept_plan/2).

trace_plan(_, _, _, Serial, Plan) :- kept_plan(Serial, Kept), !, Plan = Kept.
trace_plan(Pair, Head, Frame, Serial, Plan) :-
    Search = once(trace_derive(Pair, Head, Frame, Serial, [], Used)),
    trace_muted(traced, findall(Used, Search, [Plan])),
    ( keeps_plans -> assertz(kept_plan(Serial, Plan)) ; true ).

keeping_plans(Goal) :-
    setup_call_cleanup(assertz(keeps_plans), Goal,
                       ( once(retract(keeps_plans)), retractall(kept_plan(_, _)) )).

% Only earlier answers may be used, so a proof never leads back to itself.
trace_derive(Goal-Answer, Head, Frame, Serial, Plan, Used) :-
    '$trace_replay'(Outer),
    '$trace_set_replay'(deriving(Serial, count(0), Plan, [])),
    trace_inside([Head], Frame),
    Goal =@= Answer,
    '$trace_replay'(deriving(_, _, _, Used)),
    '$trace_set_replay'(Outer).
