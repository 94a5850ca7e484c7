% The database

%! dynamic(:Indicators)
%  Declares predicates that may have no clauses, and that assert/1 and retract/1 may change.
dynamic(Indicators) :- each_indicator(Indicators, '$dynamic').

% Calls Action on each Module:Name/Arity of a list or a comma sequence.
each_indicator(Indicators, Action) :-
    must_be(acyclic, Indicators),
    each_part(Indicators, Action).

each_part(Indicators, Action) :-
    strip_module(Indicators, Module, Plain),
    (   var(Plain)
    ->  instantiation_error(Plain)
    ;   Plain == []
    ->  true
    ;   ( Plain = [First|Rest] ; Plain = (First, Rest) )
    ->  each_part(Module:First, Action), each_part(Module:Rest, Action)
    ;   Plain = as(First, _)
    ->  each_part(Module:First, Action)
    ;   call(Action, Module:Plain)
    ).

%! retractall(:Head)
%  Removes every clause whose head unifies with Head. An unknown predicate becomes dynamic.
retractall(Head) :- '$changeable'(Head), \+ ( retract((Head :- _)), fail ).

%! abolish(:Name, +Arity)
%  The same as abolish(Name/Arity).
abolish(Name, Arity) :- abolish(Name/Arity).

%! current_predicate(:Indicator)
%! current_predicate(?Name, :Head)
%  Name/Arity, or Head, is a predicate that the program defines.
current_predicate(Qualified) :-
    open_module(Qualified, Outer, Indicator),
    (   Indicator = Left/Arity, open_module(Outer:Left, Module, Name),
        ( var(Name) ; atom(Name) ), ( var(Arity) ; integer(Arity), Arity >= 0 )
    ->  '$predicates'(Module, Name, Arity, Found), member(Module:Name/Arity, Found)
    ;   type_error(predicate_indicator, Indicator)
    ).
current_predicate(Name, Qualified) :-
    open_module(Qualified, Module, Head),
    ( var(Head) -> true ; functor(Head, Name, Arity) ),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity).

% Like strip_module/3, but an unbound module is taken too.
open_module(Qualified, Module, Plain) :-
    strip_module(Qualified, Known, Rest),
    ( nonvar(Rest), Rest = Open:Inner, var(Open) -> Module-Plain = Open-Inner ; Module-Plain = Known-Rest ).

%! predicate_property(:Head, ?Property)
%  Property is one of defined, dynamic, static, built_in, number_of_clauses(N), imported_from(M),
%  meta_predicate(Head), multifile and discontiguous that Head's predicate has.
predicate_property(Qualified, Property) :-
    open_module(Qualified, Module, Head),
    ( nonvar(Module), nonvar(Head) -> true ; current_predicate(_, Module:Head) ),
    '$properties'(Module:Head, Properties),
    ( var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) ).

%! nb_current(?Name, ?Value)
%  Name is a global variable with this value.
nb_current(Name, Value) :-
    ( var(Name) -> '$globals'(Names), member(Name, Names) ; true ),
    '$global'(Name, Value).

%! vm_list(:Indicator)
%  Prints the bytecode of the predicate Name/Arity, or of each predicate called Name.
vm_list(Qualified) :-
    strip_module(Qualified, Module, Indicator),
    (   atom(Indicator)
    ->  forall(current_predicate(Module:Indicator/Arity), vm_list(Module:Indicator/Arity))
    ;   '$bytecode'(Qualified, Lines),
        format('~q:~n', [Indicator]),
        forall(member(Line, Lines), writeln(Line))
    ).
