% Debugging

% The traced form of a program: its stored clauses, run goal by goal. The machine sends calls and
% bodies here while tracing is on. The terms are described in builtins/tracing/frames.rs.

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
trace_inside(tabled(Goal, Module), Frame) :- '$call_untraced'(Goal, Module), '$trace_took'(Frame).
trace_inside([Head], Frame) :-
    '$choice'(Cut),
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
    ( Leaf = '$goal'(Goal, _, _) -> true ; Goal = Leaf ),
    (   Goal == !
    ->  '$trace_cut'(Leaf, Scope, Cut), '$cut'(Cut)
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
