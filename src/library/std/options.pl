% Options: a list whose elements are Name(Value) or Name = Value, or a dict.

%! option(?Option, +Options)
%! option(?Option, +Options, +Default)
%  Option matches the first of Options with its name; without one its value is Default.
option(Option, Options) :- select_option(Option, Options, _).
option(Option, Options, Default) :- select_option(Option, Options, _, Default).

%! select_option(?Option, +Options, -Others)
%! select_option(?Option, +Options, -Others, +Default)
%  Like option/2 and option/3, and Others is Options without the match.
select_option(Option, Options, Others) :-
    option_take(Option, Options, Found, Others),
    Option = Found.
select_option(Option, Options, Others, Default) :-
    (   option_take(Option, Options, Found, Rest) -> Option = Found, Others = Rest
    ;   arg(1, Option, Default), Others = Options
    ).

option_take(Option, Options, Found, Others) :-
    is_dict(Options),
    !,
    functor(Option, Name, 1),
    del_dict(Name, Options, Value, Others),
    Found =.. [Name, Value].
option_take(Option, Options, Found, Others) :-
    expect_list(Options),
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    select(Element, Options, Rest),
    option_canonical(Element, Found),
    !,
    Others = Rest.

option_canonical(Element, Option) :-
    (   nonvar(Element), Element = (Name = Value) -> Option =.. [Name, Value]
    ;   Option = Element
    ).

%! merge_options(+New, +Old, -Merged)
%  Merged has the options of New, and those of Old with other names.
merge_options(New, Old, Merged) :-
    '$option_list'(New, NewList),
    '$option_list'(Old, OldList),
    append(NewList, OldList, Elements),
    maplist(option_named, Elements, Pairs),
    sort(1, @<, Pairs, Firsts),
    pairs_values(Firsts, Merged).

option_named(Element, Name-Option) :- option_canonical(Element, Option), functor(Option, Name, _).

%! dict_options(?Dict, ?Options)
%  Dict has the same options as the list Options, in which the first of a name counts.
dict_options(Dict, Options) :-
    (   nonvar(Dict) -> must_be(dict, Dict), '$option_list'(Dict, Options)
    ;   must_be(list, Options), merge_options(Options, [], Firsts), dict_create(Dict, _, Firsts)
    ).
