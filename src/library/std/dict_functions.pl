% Functions on dicts, such as Point.x. Loading takes each out of the goal that holds it, and puts a
% call of '.'/3 before that goal.

%! '.'(+Dict, +Function, -Value)
%  Value is Dict.Function, where Function is a key, `get(Path)`, `get(Path, Default)`, `put(New)`,
%  `put(Path, Value)` or a method that the module of the tag defines with `:=`.
'.'(Dict, Function, Value) :-
    (   '$dict_value'(Function, Dict, Found) -> Value = Found
    ;   is_dict(Dict) -> dict_function(Function, Dict, Value)
    ;   is_list(Dict) -> dict_create(Converted, _, Dict), '.'(Converted, Function, Value)
    ;   var(Dict) -> throw(error(instantiation_error, context('.'/3, 'there is no dict before the dot yet')))
    ;   throw(error(type_error(dict, Dict), context('.'/3, _)))
    ).

dict_function(Key, Dict, Value) :- var(Key), !, get_dict(Key, Dict, Value).
dict_function(get(Path), Dict, Value) :- !, dict_path(Path, Dict, Value).
dict_function(get(Path, Default), Dict, Value) :-
    !,
    (   ground(Path) -> ( dict_path(Path, Dict, Found) -> true ; Found = Default )
    ;   dict_path(Path, Dict, Found) *-> true
    ;   Found = Default
    ),
    Value = Found.
dict_function(put(New), Old, Dict) :- !, put_dict(New, Old, Dict).
dict_function(put(Path, Value), Old, Dict) :- !, path_keys(Path, Keys, []), put_keys(Keys, Old, Value, Dict).
dict_function(Method, Dict, Value) :-
    compound(Method),
    !,
    is_dict(Dict, Tag),
    (   atom(Tag) -> method_head(Method, Dict, Value, Goal), call(Tag:Goal)
    ;   functor(Method, Name, Arity),
        throw(error(existence_error(dict_function, Name/Arity, Dict), _))
    ).
dict_function(Key, Dict, _) :- \+ get_dict(Key, Dict, _), missing_key(Key, Dict).

dict_path(Path, Dict, Value) :-
    (   nonvar(Path), Path = Outer/Inner -> dict_path(Outer, Dict, Part), dict_path(Inner, Part, Value)
    ;   get_dict(Path, Dict, Value)
    ).

path_keys(Path, Keys, Rest) :-
    (   nonvar(Path), Path = Outer/Inner -> path_keys(Outer, Keys, Middle), path_keys(Inner, Middle, Rest)
    ;   Keys = [Path|Rest]
    ).

% Where the path meets no dict, it makes one.
put_keys([Key|Keys], Old, Value, Dict) :-
    (   Keys == [] -> New = Value
    ;   ( '$dict_value'(Key, Old, Inner), is_dict(Inner) -> true ; Inner = [] ),
        put_keys(Keys, Inner, Value, New)
    ),
    put_dict(Key, Old, New, Dict).

method_head(Method, Dict, Value, Head) :-
    compound_name_arguments(Method, Name, Arguments),
    append(Arguments, [Dict, Value], All),
    Head =.. [Name|All].

% Clause is the clause or directive Term without functions, for loading into Module.
functional_clause((:- Goal), Module, (:- Plain)) :- !, functional_goal(Module, Goal, Plain).
functional_clause((?- Goal), Module, (?- Plain)) :- !, functional_goal(Module, Goal, Plain).
functional_clause((Left => Body), Module, (PlainLeft => PlainBody)) :-
    !,
    (   nonvar(Left), Left = (Head, Guard)
    ->  functional_goal(Module, Guard, PlainGuard), PlainLeft = (PlainHead, PlainGuard)
    ;   Head = Left, PlainLeft = PlainHead
    ),
    functional_rule(Module, Head, Body, PlainHead, PlainBody).
functional_clause((Head :- Body), Module, (PlainHead :- PlainBody)) :-
    !,
    functional_rule(Module, Head, Body, PlainHead, PlainBody).
functional_clause(Fact, Module, (Head :- Body)) :- functional_rule(Module, Fact, true, Head, Body).

% The functions in a head are evaluated before the body, and those in a method's result after it.
functional_rule(Module, Head, Body, PlainHead, PlainBody) :-
    functional_goal(Module, Body, Middle),
    (   nonvar(Head), Head = (Call := Result), defined_method(Call, Value, Written)
    ->  functions_in(Result, Value, After, [])
    ;   Written = Head, After = []
    ),
    ( is_function(Written, _, _) -> type_error(callable, Written) ; true ),
    functions_in(Written, PlainHead, Goals, Rest),
    ( Middle == true -> Rest = After ; Rest = [Middle|After] ),
    goals_joined(Goals, PlainBody).

defined_method(Call, Value, Head) :-
    (   nonvar(Call), Call = Module:Inner
    ->  Head = Module:InnerHead, defined_method(Inner, Value, InnerHead)
    ;   is_function(Call, Dict, Method),
        must_be(compound, Method),
        method_head(Method, Dict, Value, Head)
    ).

is_function(Term, Dict, Function) :- nonvar(Term), Term = '.'(Dict, Function).

goals_joined([], true).
goals_joined([Goal|Goals], Body) :-
    ( Goals == [] -> Body = Goal ; Body = (Goal, Rest), goals_joined(Goals, Rest) ).

functional_goal(_, Goal, Goal) :- var(Goal), !.
functional_goal(Module, (First, Second), Plain) :-
    !,
    functional_goal(Module, First, PlainFirst),
    functional_goal(Module, Second, PlainSecond),
    followed_by(PlainFirst, PlainSecond, Plain).
functional_goal(_, Goal, Goal) :- \+ '$has_functions'(Goal), !.
functional_goal(_, Module:Goal, Module:Plain) :- atom(Module), !, functional_goal(Module, Goal, Plain).
functional_goal(Module, Goal, Plain) :-
    (   is_function(Goal, _, _)
    ->  functions_in(Goal, Value, Goals, [call(Value)])
    ;   goal_modes(Module, Goal, Modes)
    ->  Goal =.. [Name|Arguments],
        Modes =.. [_|Kinds],
        foldl(functional_argument(Module, Name), Kinds, Arguments, PlainArguments, Goals, [Last]),
        Last =.. [Name|PlainArguments]
    ;   functions_in(Goal, Last, Goals, [Last])
    ),
    goals_joined(Goals, Plain).

followed_by(First, Last, Body) :-
    (   nonvar(First), First = (Goal, Others) -> Body = (Goal, Rest), followed_by(Others, Last, Rest)
    ;   Body = (First, Last)
    ).

% An argument that is a goal keeps its functions, which may need what its earlier parts bind.
functional_argument(Module, Name, Kind, Argument, Plain, Goals, Rest) :-
    (   ( Kind == (^) ; Kind == 0, memberchk(Name, [bagof, setof, aggregate]) )
    ->  Goals = Rest, functional_quantified(Module, Argument, Plain)
    ;   Kind == 0
    ->  Goals = Rest, functional_goal(Module, Argument, Plain)
    ;   functions_in(Argument, Plain, Goals, Rest)
    ).

% The variables that stand for functions must not tell answers apart.
functional_quantified(Module, Goal, Plain) :-
    (   nonvar(Goal), Goal = Bound^Inner
    ->  Plain = Bound^PlainInner, functional_quantified(Module, Inner, PlainInner)
    ;   functional_goal(Module, Goal, Body),
        term_variables(Goal, Old),
        term_variables(Old-Body, All),
        append(Old, New, All),
        ( New == [] -> Plain = Body ; Plain = New^Body )
    ).

% Plain is Term with a variable for each function, and Goals evaluate these, the inner ones first.
functions_in(Term, Plain, Goals, Rest) :-
    (   is_function(Term, Dict, Function)
    ->  functions_in(Dict, PlainDict, Goals, Middle),
        functions_in(Function, PlainFunction, Middle, ['.'(PlainDict, PlainFunction, Plain)|Rest])
    ;   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        foldl(functions_in, Arguments, PlainArguments, Goals, Rest),
        compound_name_arguments(Plain, Name, PlainArguments)
    ;   Plain = Term, Goals = Rest
    ).
