% Modules and declarations

%! module(+Name, +Exports)
%  As a file's first directive, makes it a module. Exports lists Name/Arity, Name//Arity and op/3.
module(Declared, Exports) :-
    must_be(atom, Declared),
    must_be(list, Exports),
    maplist(plain_export, Exports, Plain),
    '$enter_module'(Declared, Name),
    load_place(Place),
    forall(member(Export, Plain), '$export'(Name, Export, Place)),
    forall(member(op(Priority, Kind, Operator), Plain), op(Priority, Kind, Operator)).

file_module(File, Module) :- '$module_files'(File, Module, Pairs), member(File-Module, Pairs).

module_export(Module, Export, Place) :- '$exports'(Module, Exports), member(Export-Place, Exports).

%! module(+Name)
%  Makes the prompt run its queries in this module.
module(Name) :- must_be(atom, Name), create_prolog_flag(toplevel_module, Name, []).

%! set_module(+Property)
%  Accepts class(Class), and base(user) or base(system). Every module sees `user` and the library.
set_module(Qualified) :-
    strip_module(Qualified, _, Property),
    must_be(ground, Property),
    (   memberchk(Property, [class(_), base(user), base(system)]) -> true
    ;   lacking_feature(module_property, Property)
    ).

plain_export(Export, Plain) :-
    must_be(nonvar, Export),
    (   Export = op(_, _, _) -> Plain = Export
    ;   Export = as(Inner, Name) -> plain_export(Inner, Old), Plain = as(Old, Name)
    ;   ( Export = Name/Count, Extra = 0 ; Export = Name//Count, Extra = 2 )
    ->  must_be(atom, Name), must_be(nonneg, Count), Arity is Count + Extra, Plain = Name/Arity
    ;   type_error(predicate_indicator, Export)
    ).

check_exports(File) :-
    forall(( file_module(File, Module), module_export(Module, Name/Arity, Place),
             functor(Head, Name, Arity), \+ predicate_property(Module:Head, defined) ),
           report_load_error(undefined_export(Name/Arity), Place)).

%! export(:Indicators)
%  Adds to what the module exports.
export(Indicators) :- each_indicator(Indicators, export_one).

export_one(Module:Export) :-
    plain_export(Export, Plain),
    load_place(Place),
    '$export'(Module, Plain, Place).

%! import(:Indicator)
%  Makes Module:Name/Arity callable without its module.
import(Indicator) :- source_module(Module), '$import'(Indicator, Module).

%! use_module(:Files)
%! use_module(:File, +Imports)
%! autoload(:Files)
%! autoload(:File, +Imports)
%  Loads a module once, and imports its exports: all, a list, or except(List). `Name/Arity as New`
%  renames. The library needs no import.
use_module(Files) :- load_each(Files, [if(not_loaded)]).
use_module(File, Imports) :- load_each(File, [if(not_loaded), imports(Imports)]).
autoload(Files) :- use_module(Files).
autoload(File, Imports) :- use_module(File, Imports).

%! reexport(:Files)
%! reexport(:File, +Imports)
%  As use_module/1,2, and exports what it imports.
reexport(Files) :- reexport(Files, all).
reexport(File, Imports) :- load_each(File, [if(not_loaded), imports(Imports), reexport(true)]).

import_file(File, Into, Options) :-
    '$note_asked'(File),
    (   file_module(File, From)
    ->  option(imports(Imports), Options, all),
        findall(Export, module_export(From, Export, _), Exports),
        chosen_imports(Imports, Exports, Chosen),
        import_each(Chosen, From, Into, Clashes),
        (   memberchk(reexport(true), Options)
        ->  forall(member(One, Chosen),
                   ( One = as(_/Arity, New) -> export_one(Into:New/Arity) ; export_one(Into:One) ))
        ;   true
        ),
        ( Clashes = [Ball|_] -> throw(Ball) ; true )
    ;   true
    ).

import_library(Name, Into, Options) :-
    (   memberchk(imports(Imports), Options)
    ->  chosen_imports(Imports, [], Chosen),
        forall(member(as(Old, New), Chosen), import_one(as(Old, New), system, Into))
    ;   Imports = all
    ),
    ( Name == record -> enable_records(Imports) ; true ),
    ( Name == portray_text, \+ is_text_portrayal_chosen -> portray_text(true) ; true ),
    '$note_library'(Into, Name-Imports).

chosen_imports(Imports, Exports, Chosen) :-
    must_be(nonvar, Imports),
    (   Imports == all
    ->  Chosen = Exports
    ;   Imports = except(List)
    ->  must_be(list, List), maplist(plain_export, List, Plain),
        findall(One, ( member(Export, Exports), \+ memberchk(Export, Plain),
                       ( memberchk(as(Export, New), Plain) -> One = as(Export, New) ; One = Export ) ),
                Chosen)
    ;   must_be(list, Imports), maplist(plain_export, Imports, Plain),
        findall(One, ( member(One, Plain), ( One = op(_, _, _), \+ ground(One) -> member(One, Exports) ; true ) ),
                Chosen)
    ).

% One clash does not keep the other predicates out.
import_each(Chosen, From, Into, Clashes) :-
    findall(error(Formal, Context),
            ( member(One, Chosen), catch(( import_one(One, From, Into), fail ), error(Formal, Context), true) ),
            Clashes).

import_one(op(Priority, Kind, Name), _, _) :- op(Priority, Kind, Name).
import_one(Name/Arity, From, Into) :- '$import'(From:Name/Arity, Into).
import_one(as(Name/Arity, New), From, Into) :-
    length(Arguments, Arity),
    Head =.. [New|Arguments],
    Goal =.. [Name|Arguments],
    retractall(Into:Head),
    assertz(Into:(Head :- From:Goal)).

%! current_module(?Module)
%  Module exists.
current_module(Module) :-
    '$modules'(Mentioned),
    findall(Declared, file_module(_, Declared), Modules, [user, system|Mentioned]),
    sort(Modules, Sorted),
    ( var(Module) -> member(Module, Sorted) ; memberchk(Module, Sorted) ).

%! module_property(?Module, ?Property)
%  Property is file(Path), exports(Indicators), exported_operators(Operators) or class(Class).
module_property(Module, Property) :-
    (   nonvar(Property), \+ memberchk(Property, [file(_), exports(_), exported_operators(_), class(_)])
    ->  lacking_feature(module_property, Property)
    ;   true
    ),
    current_module(Module),
    findall(Property, property_of_module(Property, Module), Properties),
    member(Property, Properties).

property_of_module(file(Path), Module) :- file_module(File, Module), '$source_path'(File, Path).
property_of_module(class(Class), Module) :-
    ( Module == system -> Class = system ; '$is_temporary'(Module) -> Class = temporary ; Class = user ).
property_of_module(exports(List), Module) :-
    findall(Name/Arity, module_export(Module, Name/Arity, _), List).
property_of_module(exported_operators(List), Module) :-
    findall(op(Priority, Kind, Name), module_export(Module, op(Priority, Kind, Name), _), List),
    List \== [].

%! in_temporary_module(?Module, :Setup, :Goal)
%  Runs Setup once and then Goal, with Module a new one in which they assert and load. Once Goal
%  is finished, all that is in Module is gone.
in_temporary_module(Module, Setup, Goal) :-
    ( var(Module) -> gensym('tmp-', Module) ; must_be(atom, Module) ),
    (   ( memberchk(Module, [user, system]) ; '$predicates'(Module, _, _, [_|_]) )
    ->  refuse_load(permission_error(create, temporary_module, Module), not_empty)
    ;   true
    ),
    setup_call_cleanup(
        ( '$make_temporary'(Module), module_settings(Settings) ),
        ( call_within(Module, Setup) -> call_within(Module, Goal) ),
        ( drop_module(Module), restore_settings(Settings) )).

% What SWI-Prolog keeps for each module, and we keep for all.
module_settings(Operators-Flags) :-
    findall(op(Priority, Kind, Name), current_op(Priority, Kind, Name), Found),
    sort(Found, Operators),
    findall(Flag-Value, ( member(Flag, [double_quotes, back_quotes, unknown]), current_prolog_flag(Flag, Value) ),
            Flags).

restore_settings(Operators-Flags) :-
    module_settings(Now-_),
    (   Now == Operators -> Added = [], Lost = []
    ;   ord_subtract(Now, Operators, Added), ord_subtract(Operators, Now, Lost)
    ),
    forall(member(op(_, Kind, Name), Added), op(0, Kind, Name)),
    maplist(call, Lost),
    forall(member(Flag-Value, Flags), set_prolog_flag(Flag, Value)).

call_within(Module, Qualified) :-
    strip_module(Qualified, Caller, Goal), goal_within(Goal, Caller, Module, Placed), call(Placed).

% Built-ins act on Module, while the caller's own predicates stay the caller's.
goal_within(Goal, Caller, Module, Placed) :-
    (   compound(Goal), Goal =.. [Control|Parts], length(Parts, Arity),
        memberchk(Control/Arity, [(',')/2, (;)/2, (->)/2, (*->)/2, (\+)/1])
    ->  goals_within(Parts, Caller, Module, New), Placed =.. [Control|New]
    ;   Goal == ! -> Placed = !
    ;   callable(Goal), Goal \= _:_, program_head(Caller:Goal) -> Placed = Caller:Goal
    ;   Placed = Module:Goal
    ).

goals_within([], _, _, []).
goals_within([Goal|Goals], Caller, Module, [Placed|Rest]) :-
    goal_within(Goal, Caller, Module, Placed), goals_within(Goals, Caller, Module, Rest).

% A file that only this module has loaded goes too, even if it is a module of its own.
drop_module(Module) :-
    '$release_files'(Module, Files),
    forall(member(File, Files),
           ( findall(Own, file_module(File, Own), Inner), '$unload'(File),
             forall(( member(Own, Inner), Own \== user ), drop_module(Own)) )),
    '$empty_module'(Module).

%! discontiguous(:Indicators)
%  Declares predicates whose clauses need not stand together.
discontiguous(Indicators) :- each_indicator(Indicators, '$discontiguous').

%! multifile(:Indicators)
%  Declares predicates to which several files add clauses.
multifile(Indicators) :- each_indicator(Indicators, '$multifile').

%! meta_predicate(:Heads)
%  Declares which arguments are goals (0 to 9, `:`, `^` or `//`); they arrive as Module:Goal.
meta_predicate(Heads) :- each_indicator(Heads, declare_meta_predicate).

%! thread_local(:Indicators)
%  The same as dynamic/1.
thread_local(Indicators) :- dynamic(Indicators).

%! volatile(+Indicators)
%! module_transparent(+Indicators)
%  Accepted, and without effect.
volatile(_).
module_transparent(_).
