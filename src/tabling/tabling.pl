% Declaring tables, the modes that need Prolog, and negation.

:- dynamic(table_modes/2).
:- dynamic(tabled_by/2).

%! table(:Specifications)
%  Makes predicates remember their answers and give each once, so that left recursion and cyclic
%  data come to an end. Each is Name/Arity, Name//Arity, or a head whose arguments are `_` or say
%  which answer to keep: `min`, `max`, `first`, `last`, `sum`, lattice(Join/3) or po(Better/2).
%  The tables follow changes to the predicates that they used, with or without `as incremental`.
table(Specifications) :- must_be(acyclic, Specifications), each_table(Specifications, [], declare_table).

%! untable(:Specifications)
%  Makes tabled predicates ordinary again.
untable(Specifications) :- must_be(acyclic, Specifications), each_table(Specifications, [], remove_table).

each_table(Qualified, Options, Action) :-
    strip_module(Qualified, Module, Specification),
    must_be(nonvar, Specification),
    (   Specification == [] -> true
    ;   ( Specification = (First, Rest) ; Specification = [First|Rest] )
    ->  each_table(Module:First, Options, Action), each_table(Module:Rest, Options, Action)
    ;   Specification = as(Inner, More)
    ->  table_options(More, All, Options), each_table(Module:Inner, All, Action)
    ;   table_head(Specification, Head), call(Action, Module:Head, Options)
    ).

table_options(Option, Options, Rest) :-
    must_be(nonvar, Option),
    (   Option = (First, Second) -> table_options(First, Options, Middle), table_options(Second, Middle, Rest)
    ;   memberchk(Option, [incremental, dynamic, variant, private, shared]) -> Options = [Option|Rest]
    ;   domain_error(table_option, Option)
    ).

table_head(Specification, Head) :-
    (   ( Specification = Name/Count, Extra = 0 ; Specification = Name//Count, Extra = 2 )
    ->  must_be(atom, Name), must_be(nonneg, Count), Arity is Count + Extra, functor(Head, Name, Arity)
    ;   must_be(callable, Specification), Head = Specification
    ).

declare_table(Module:Head, Options) :-
    Head =.. [Name|Written],
    maplist(table_mode, Written, Modes),
    length(Modes, Arity),
    ( memberchk(dynamic, Options) -> dynamic(Module:Name/Arity) ; true ),
    '$table'(Module:Head, Modes),
    exclude(==(index), Modes, Kept),
    retractall(table_modes(Module:Name/Arity, _)),
    assertz(table_modes(Module:Name/Arity, Kept)),
    ( '$loading'(File, _, _), '$source_path'(File, _) -> assertz(tabled_by(File, Module:Head)) ; true ).

remove_table(Head, _) :- '$untable'(Head).

% A file that is loaded again declares its tables anew.
forget_tables(File) :- forall(retract(tabled_by(File, Head)), '$untable'(Head)).

table_mode(Written, Mode) :-
    (   ( var(Written) ; Written == (+) ) -> Mode = index
    ;   Written == (-) -> Mode = first
    ;   memberchk(Written, [index, first, last, min, max, sum]) -> Mode = Written
    ;   Written = lattice(Join) -> table_closure(Join, 3, Closure), Mode = lattice(Closure)
    ;   Written = po(Better) -> table_closure(Better, 2, Closure), Mode = po(Closure)
    ;   domain_error(tabled_mode, Written)
    ).

table_closure(Written, Arity, Closure) :-
    must_be(callable, Written),
    (   Written = Module:Inner -> table_closure(Inner, Arity, Name), Closure = Module:Name
    ;   Written = Name/Count, atom(Name), Count == Arity -> Closure = Name
    ;   ( atom(Written) ; functor(Written, _, Arity), Written \= _/_ ) -> functor(Written, Closure, _)
    ;   domain_error(tabled_mode, Written)
    ).

% The machine calls this in place of going on after an answer, so it always fails.
'$table_join'(Module:Indicator, Indexes, Old, New) :-
    (   table_modes(Module:Indicator, Modes), maplist(table_join(Module), Modes, Old, New, Joined)
    ->  append(Indexes, Joined, Values), Template =.. [-|Values], '$table_settle'(Template)
    ;   true
    ),
    fail.

table_join(_, first, Old, _, Old).
table_join(_, last, _, New, New).
table_join(_, min, Old, New, Joined) :- ( New @< Old -> Joined = New ; Joined = Old ).
table_join(_, max, Old, New, Joined) :- ( New @> Old -> Joined = New ; Joined = Old ).
table_join(_, sum, Old, New, Joined) :- Joined is Old + New.
table_join(Module, lattice(Join), Old, New, Joined) :- call(Module:Join, Old, New, Joined).
table_join(Module, po(Better), Old, New, Joined) :- ( call(Module:Better, Old, New) -> Joined = Old ; Joined = New ).

%! tnot(:Goal)
%  The tabled Goal has no answer. It is an error for Goal to depend on this very negation.
tnot(Goal) :-
    (   '$is_tabled'(Goal)
    ->  \+ Goal
    ;   strip_module(Goal, _, Plain), functor(Plain, Name, Arity),
        throw(error(permission_error(tnot, non_tabled_procedure, Name/Arity), context(tnot/1, _)))
    ).

%! not_exists(:Goal)
%! tfindall(?Template, :Goal, -List)
%  As `\+` and findall/3, which see complete tables.
not_exists(Goal) :- \+ Goal.
tfindall(Template, Goal, List) :- findall(Template, Goal, List).

%! current_table(:Goal, -Table)
%  There is a complete table for Goal, or for a call that differs only in its variables' names. An
%  unbound Goal is each such call in turn. Table is a term that names it.
current_table(Qualified, '$table'(Module:Goal)) :-
    strip_module(Qualified, Context, Plain),
    ( nonvar(Plain), Plain = Module:Goal -> true ; Module = Context, Goal = Plain ),
    (   nonvar(Module), nonvar(Goal)
    ->  \+ \+ '$table_contents'(Module:Goal, _, _)
    ;   table_modes(Module:Name/Arity, _), functor(Head, Name, Arity),
        '$table_calls'(Module:Head, Calls), member(Call, Calls),
        ( var(Goal) -> Goal = Call ; Goal =@= Call )
    ).

%! abolish_module_tables(+Module)
%! abolish_private_tables
%  Forgets the complete tables of a module's predicates; or all tables, as there is one thread.
abolish_module_tables(Module) :-
    must_be(atom, Module),
    forall(( table_modes(Module:Name/Arity, _), functor(Head, Name, Arity) ), abolish_table_subgoals(Module:Head)).
abolish_private_tables :- abolish_all_tables.

%! abolish_table_subgoals(:Goal)
%  Forgets the complete tables whose calls unify with Goal.
abolish_table_subgoals(Goal) :- '$abolish_subgoals'(Goal).

% Each answer of a tabled goal with its serial number, which is above those that it came from.
'$table_answer'(Goal, Serial) :-
    \+ \+ Goal,
    '$table_contents'(Goal, Template, Answers),
    member(Serial-Template, Answers).
