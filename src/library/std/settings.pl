% library(settings): typed values with defaults, which belong to a module and can be kept in a file.

% Module:Name and its properties; a value and a default that were set later; the last file loaded.
:- dynamic(declared_setting/3).
:- dynamic(setting_value/3).
:- dynamic(setting_default/3).
:- dynamic(settings_file/1).

%! setting(:Name, +Type, +Default, +Comment)
%  Declares a setting, of a Type that must_be/2 knows. Default may be env(Variable),
%  env(Variable, Otherwise), setting(Other), arithmetic for a number, or `A + B` for an atom.
setting(Qualified, Type, Default, Comment) :-
    strip_module(Qualified, Module, Name),
    must_be(atom, Name),
    evaluated_setting(Default, Module, Type, Value),
    must_be(Type, Value),
    ( source_location(File, Line) -> Source = [source(File:Line)] ; Source = [] ),
    retractall(declared_setting(Name, Module, _)),
    assertz(declared_setting(Name, Module, [type(Type), default(Default), comment(Comment)|Source])).

evaluated_setting(Default, Module, Type, Value) :-
    must_be(acyclic, Default),
    (   var(Default) -> Value = Default
    ;   ( Default = env(Variable) ; Default = env(Variable, _) ), getenv(Variable, Text)
    ->  convert_setting_text(Type, Text, Value)
    ;   Default = env(Variable) -> existence_error(environment_variable, Variable)
    ;   Default = env(_, Otherwise) -> evaluated_setting(Otherwise, Module, Type, Value)
    ;   Default = setting(Other) -> must_be(ground, Other), setting(Module:Other, Value)
    ;   is_numeric_type(Type), callable(Default)
    ->  Default =.. [Function|Operands],
        maplist(evaluated_operand(Module, number), Operands, Numbers),
        Expression =.. [Function|Numbers],
        setting_number(Type, Expression, Value)
    ;   Type == atom, Default = Left + Right
    ->  maplist(evaluated_operand(Module, atom), [Left, Right], Parts), atomic_list_concat(Parts, Value)
    ;   Value = Default
    ).

evaluated_operand(Module, Type, Operand, Value) :- evaluated_setting(Operand, Module, Type, Value).

is_numeric_type(Type) :- nonvar(Type), memberchk(Type, [integer, nonneg, positive_integer, float, number, between(_, _)]).

setting_number(Type, Expression, Value) :-
    (   Type == float -> Value is float(Expression)
    ;   memberchk(Type, [integer, nonneg, positive_integer]) -> Value is integer(Expression)
    ;   Value is Expression
    ).

%! convert_setting_text(+Type, +Text, -Value)
%  Value is what Text spells, as a setting of this Type.
convert_setting_text(Type, Text, Value) :-
    (   Type == atom -> atom_string(Found, Text)
    ;   Type == string -> text_to_string(Text, Found)
    ;   term_to_atom(Term, Text), ( is_numeric_type(Type) -> setting_number(Type, Term, Found) ; Found = Term )
    ),
    must_be(Type, Found),
    Value = Found.

setting_parts(Qualified, Module, Name, Properties) :-
    strip_module(Qualified, Module, Name),
    must_be(atom, Name),
    ( declared_setting(Name, Module, Found) -> Properties = Found ; existence_error(setting, Module:Name) ).

%! setting(:Name, ?Value)
%  The setting Name has this Value.
setting(Qualified, Value) :-
    open_module(Qualified, Module, Name),
    ( ground(Module:Name) -> true ; current_setting(Module:Name) ),
    (   setting_value(Name, Module, Found) -> true
    ;   setting_parts(Module:Name, _, _, [type(Type)|_]),
        setting_property(Module:Name, default(Default)),
        evaluated_setting(Default, Module, Type, Found)
    ),
    Value = Found.

%! current_setting(:Name)
%  Name has been declared as a setting.
current_setting(Qualified) :- open_module(Qualified, Module, Name), declared_setting(Name, Module, _).

%! setting_property(:Name, ?Property)
%  The setting has the type(Type), default(Default), comment(Comment) and source(File:Line).
setting_property(Qualified, Property) :-
    open_module(Qualified, Module, Name),
    declared_setting(Name, Module, [Type, default(Declared)|Others]),
    ( setting_default(Name, Module, Default) -> true ; Default = Declared ),
    Properties = [Type, default(Default)|Others],
    ( var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) ).

%! set_setting(:Name, +Value)
%! restore_setting(:Name)
%  Gives a setting a Value, or its default again. A change is broadcast as
%  settings(changed(Module:Name, Old, New)).
set_setting(Qualified, Value) :-
    setting_parts(Qualified, Module, Name, [type(Type)|_]),
    must_be(Type, Value),
    change_setting(Module, Name, [Value]).
restore_setting(Qualified) :- setting_parts(Qualified, Module, Name, _), change_setting(Module, Name, []).

change_setting(Module, Name, Values) :-
    setting(Module:Name, Old),
    retractall(setting_value(Name, Module, _)),
    forall(member(Value, Values), assertz(setting_value(Name, Module, Value))),
    setting(Module:Name, New),
    ( Old =@= New -> true ; broadcast(settings(changed(Module:Name, Old, New))) ).

%! set_setting_default(:Name, +Default)
%  Overrides the default of a setting, which need not have been declared yet.
set_setting_default(Qualified, Default) :-
    strip_module(Qualified, Module, Name),
    must_be(atom, Name),
    retractall(setting_default(Name, Module, _)),
    assertz(setting_default(Name, Module, Default)).

is_changed_setting(Module, Name, Value) :-
    setting_value(Name, Module, Value),
    \+ ( setting_property(Module:Name, type(Type)), setting_property(Module:Name, default(Default)),
         evaluated_setting(Default, Module, Type, Usual), Usual =@= Value ).

%! load_settings(+File)
%! load_settings(+File, +Options)
%  Sets what File holds, if it exists. With undefined(load) or undefined(error), a setting that is
%  not declared is set all the same, or is warned of.
load_settings(File) :- load_settings(File, []).
load_settings(File, Options) :-
    option(undefined(Undeclared), Options, ignore),
    absolute_file_name(File, Path, []),
    retractall(settings_file(_)),
    assertz(settings_file(Path)),
    ( exists_file(Path) -> read_file_to_terms(Path, Terms, []) ; Terms = [] ),
    forall(member(Term, Terms),
           catch(load_setting(Term, Undeclared), error(Formal, Context), print_message(warning, error(Formal, Context)))).

load_setting(Term, Undeclared) :-
    ( subsumes_term(setting(_:_, _), Term) -> Term = setting(Module:Name, Value) ; type_error(setting, Term) ),
    (   ( Undeclared == error ; current_setting(Module:Name) ) -> set_setting(Module:Name, Value)
    ;   Undeclared == load -> retractall(setting_value(Name, Module, _)), assertz(setting_value(Name, Module, Value))
    ;   true
    ).

%! save_settings
%! save_settings(+File)
%  Writes the settings that differ from their defaults to File, or to the one that was last loaded.
save_settings :- ( settings_file(File) -> save_settings(File) ; existence_error(file, settings) ).
save_settings(File) :-
    absolute_file_name(File, Path, []),
    findall(setting(Module:Name, Value), is_changed_setting(Module, Name, Value), Terms),
    setup_call_cleanup(open(Path, write, Stream), forall(member(Term, Terms), save_setting(Stream, Term)), close(Stream)).

save_setting(Stream, setting(Name, Value)) :-
    forall(( setting_property(Name, comment(Comment)), split_string(Comment, "\n", "\r", Lines), member(Line, Lines) ),
           format(Stream, '% ~w~n', [Line])),
    format(Stream, '~k.~n~n', [setting(Name, Value)]).

%! list_settings
%! list_settings(?Module)
%  Prints the settings of all modules, or of one.
list_settings :- list_settings(_).
list_settings(Module) :-
    format('~`=t~72|~nName~26|Value (*=modified) Comment~n~`=t~72|~n'),
    forall(( setting_property(Module:Name, comment(Comment)), setting(Module:Name, Value) ),
           (   ( is_changed_setting(Module, Name, _) -> Mark = (*) ; Mark = '' ),
               format('~q ~26|~q~w ~41|~w~n', [Module:Name, Value, Mark, Comment])
           )).
