% Embedding

%! '$host'(+Index, +Inputs, ?Outputs)
'$host'(Index, Inputs, Outputs) :- '$request'(host_call(Index, Inputs, Outputs)).

%! '$host_rows'(+Index, +Inputs, ?Outputs)
'$host_rows'(Index, Inputs, Outputs) :-
    setup_call_cleanup('$request'(host_call(Index, Inputs, Cursor)),
                       host_row(Cursor, Outputs),
                       '$request'(host_close(Cursor))).

host_row(Cursor, Outputs) :-
    repeat,
    (   '$request'(host_next(Cursor, Row, Last))
    ->  ( Last == true -> ! ; true )
    ;   !, fail
    ),
    Outputs = Row.

% Runs a query whose answers are to be shown, with the goals that wait on its variables.
%! '$shown'(+Goal, +Variables, -Shown)
'$shown'(Goal, Variables, Shown) :-
    ( '$stored_flag'(toplevel_module, Module) -> true ; Module = user ),
    ( has_expansion(Module) -> expand_goal(Module:Goal, Run) ; Run = Goal ),
    ( Module == user -> traceable_query(Run) ; traceable_query(Module:Run) ),
    (   term_attvars(Variables, [])
    ->  Shown = Variables-[]
    ;   copy_term(Variables, Copy, Goals),
        Shown = Copy-Goals
    ).
