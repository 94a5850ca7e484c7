% library(record): predicates for the named arguments of a term, made as its declaration is loaded.

:- dynamic(declared_record/2).

%! record(+Declarations)
%  After `use_module(library(record))`, the directive `:- record point(x:integer=0, y)` defines
%  point_x/2, set_x_of_point/2,3 and nb_set_x_of_point/2 for each field, and default_point/1,
%  make_point/2,3, is_point/1, point_data/3, set_point_field/3 and set_point_fields/3,4.
record(Declarations) :-
    throw(error(permission_error(call, directive, record(Declarations)),
                context(_, 'it works only as a directive, after use_module(library(record))'))).

enable_records(Imports) :-
    ( is_imported(op(1150, fx, record), Imports) -> op(1150, fx, record) ; true ),
    ( library_expansion(_, expanded_records) -> true ; asserta(library_expansion(_, expanded_records)) ).

expanded_records(Module, (:- Directive), Clauses) :-
    nonvar(Directive), Directive = record(Declarations),
    comma_list(Declarations, List),
    foldl(record_clauses(Module), List, Clauses, []).

record_clauses(Module, Declaration) -->
    { record_fields(Declaration, Name, Fields),
      findall(Clause, record_clause(Name, Fields, Clause), Clauses),
      retractall(declared_record(Name, Module:_)),
      assertz(declared_record(Name, Module:Declaration)) },
    foldl(record_emitted, Clauses).

record_emitted(Clause) --> [Clause].

% A field is field(Name, Type, Default), where Default is [Value] or [].
record_fields(Declaration, Name, Fields) :-
    must_be(callable, Declaration), Declaration =.. [Name|Arguments], maplist(record_field, Arguments, Fields).

record_field(Argument, field(Name, Type, Default)) :-
    ( nonvar(Argument), Argument = (Typed = Value) -> Default = [Value] ; Typed = Argument, Default = [] ),
    ( nonvar(Typed), Typed = Name:Type -> true ; Name = Typed, Type = any ),
    must_be(atom, Name).

record_goal(Words, Arguments, Goal) :- atomic_list_concat(Words, '_', Name), Goal =.. [Name|Arguments].

% The clauses of one predicate come together.
record_clause(Name, Fields, Clause) :-
    same_length(Fields, Values),
    Record =.. [Name|Values],
    (   record_whole_clause(Name, Fields, Values, Record, Clause)
    ;   member(Kind, [get, data, set, setarg, nb_setarg, set_field]),
        nth1(Index, Fields, field(Field, Type, _)),
        nth1(Index, Values, Old, Others),
        nth1(Index, Changed, New, Others),
        Result =.. [Name|Changed],
        ( Type == any -> Check = true ; Check = system:must_be(Type, New) ),
        record_field_clause(Kind, Name, Field, change(Record, Index, Old, New, Result, Check), Clause)
    ).

record_whole_clause(Name, Fields, Values, Record, Head) :-
    maplist(record_default, Fields, Values), record_goal([default, Name], [Record], Head).
record_whole_clause(Name, Fields, Values, Record, (Head :- nonvar(Term), Tests)) :-
    record_goal([is, Name], [Term], Head),
    foldl(record_test, Fields, Values, Term = Record, Tests).
record_whole_clause(Name, _, _, _, (Head :- Make)) :-
    record_goal([make, Name], [Given, Record], Head), record_goal([make, Name], [Given, Record, []], Make).
record_whole_clause(Name, _, _, _, (Head :- Default, Set)) :-
    record_goal([make, Name], [Given, Record, Rest], Head),
    record_goal([default, Name], [Start], Default),
    record_goal([set, Name, fields], [Given, Start, Record, Rest], Set).
record_whole_clause(Name, _, _, _, (Head :- Set)) :-
    record_goal([set, Name, fields], [Given, Old, New], Head),
    record_goal([set, Name, fields], [Given, Old, New, []], Set).
record_whole_clause(Name, Fields, _, _, (Head :- Body)) :-
    record_goal([set, Name, fields], [Given, Old, New, Rest], Head),
    ( Fields == [] -> Set = fail ; record_goal([set, Name, field], [First, Old, Next], Set) ),
    record_goal([set, Name, fields], [Later, Next, New, Unused], Again),
    Body = (   Given == [] -> New = Old, Rest = []
           ;   var(Given) -> system:instantiation_error(Given)
           ;   Given = [First|Later], ( Set -> Rest = Unused ; Next = Old, Rest = [First|Unused] ), Again
           ).

record_default(field(_, _, Default), Value) :- ( Default = [Value] -> true ; true ).

record_test(field(_, Type, _), Value, Before, After) :-
    ( Type == any -> After = Before ; mkconj(Before, system:is_of_type(Type, Value), After) ).

record_field_clause(get, Name, Field, change(Record, _, Old, _, _, _), Head) :-
    record_goal([Name, Field], [Record, Old], Head).
record_field_clause(data, Name, Field, change(Record, _, Old, _, _, _), Head) :-
    record_goal([Name, data], [Field, Record, Old], Head).
record_field_clause(set, Name, Field, change(Record, _, _, New, Result, Check), (Head :- Check)) :-
    record_goal([set, Field, of, Name], [New, Record, Result], Head).
record_field_clause(setarg, Name, Field, change(_, Index, _, New, _, Check), (Head :- Body)) :-
    record_goal([set, Field, of, Name], [New, Term], Head), mkconj(Check, setarg(Index, Term, New), Body).
record_field_clause(nb_setarg, Name, Field, change(_, Index, _, New, _, Check), (Head :- Body)) :-
    record_goal([nb, set, Field, of, Name], [New, Term], Head), mkconj(Check, nb_setarg(Index, Term, New), Body).
record_field_clause(set_field, Name, Field, change(Record, _, _, New, Result, Check), (Head :- Check)) :-
    Setting =.. [Field, New], record_goal([set, Name, field], [Setting, Record, Result], Head).

%! current_record(?Name, :Declaration)
%  The record Name has been declared so.
current_record(Name, Qualified) :- open_module(Qualified, Module, Declaration), declared_record(Name, Module:Declaration).

%! current_record_predicate(?Name, :Indicator)
%  The declaration of the record Name has defined this predicate.
current_record_predicate(Name, Qualified) :-
    open_module(Qualified, Module, Indicator),
    declared_record(Name, Module:Declaration),
    record_fields(Declaration, Name, Fields),
    findall(Found, ( record_clause(Name, Fields, Clause), ( Clause = (Head :- _) -> true ; Head = Clause ),
                     pi_head(Found, Head) ), All),
    list_to_set(All, Indicators),
    member(Indicator, Indicators).
