% Dicts. builtins/dicts.rs finds their keys and makes new ones.

%! get_dict(?Key, +Dict, ?Value)
%  Dict has Value under Key.
get_dict(Key, Dict, Value) :-
    (   var(Key), is_dict(Dict)
    ->  dict_size(Dict, Size),
        between(1, Size, Index),
        ValueAt is 2 * Index,
        KeyAt is ValueAt + 1,
        arg(KeyAt, Dict, Key),
        arg(ValueAt, Dict, Value)
    ;   '$get_dict'(Key, Dict, Value)
    ).

%! get_dict(+Key, +Old, ?Value, -Dict, +NewValue)
%  Old has Value under Key, and Dict is Old with NewValue in its place.
get_dict(Key, Old, Value, Dict, NewValue) :-
    del_dict(Key, Old, Value, Rest),
    put_dict(Key, Rest, NewValue, Dict).

%! b_set_dict(+Key, +Dict, +Value)
%  Replaces the value under Key in Dict itself, until backtracking.
b_set_dict(Key, Dict, Value) :- dict_argument(Key, Dict, Position), setarg(Position, Dict, Value).

%! nb_set_dict(+Key, +Dict, +Value)
%! nb_link_dict(+Key, +Dict, +Value)
%  Replaces the value under Key in Dict itself with a copy of Value, for good.
nb_set_dict(Key, Dict, Value) :- dict_argument(Key, Dict, Position), nb_setarg(Position, Dict, Value).
nb_link_dict(Key, Dict, Value) :- nb_set_dict(Key, Dict, Value).

dict_argument(Key, Dict, Position) :-
    ( '$dict_argument'(Key, Dict, Position) -> true ; missing_key(Key, Dict) ).

missing_key(Key, Dict) :- throw(error(existence_error(key, Key, Dict), _)).

%! dict_size(+Dict, -Size)
%  Dict has Size keys.
dict_size(Dict, Size) :- must_be(dict, Dict), functor(Dict, _, Arity), Size is Arity // 2.

%! dict_keys(+Dict, -Keys)
%  Keys are those of Dict, in order.
dict_keys(Dict, Keys) :- must_be(dict, Dict), dict_pairs(Dict, _, Pairs), pairs_keys(Pairs, Keys).

%! mapdict(:Goal, +Dict)
%! mapdict(:Goal, +Dict, -New)
%  call(Goal, Key, Value) holds for each key of Dict, or call(Goal, Key, Value, NewValue) does.
mapdict(Goal, Dict) :-
    dict_pairs(Dict, _, Pairs),
    pairs_keys_values(Pairs, Keys, Values),
    maplist(Goal, Keys, Values).
mapdict(Goal, Dict, New) :-
    dict_pairs(Dict, Tag, Pairs),
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(NewPairs, Keys, NewValues),
    dict_create(New, Tag, NewPairs),
    maplist(Goal, Keys, Values, NewValues).

%! dicts_same_tag(+Dicts, ?Tag)
%  Each of Dicts has this Tag.
dicts_same_tag(Dicts, Tag) :- maplist(dict_tagged(Tag), Dicts).

dict_tagged(Tag, Dict) :- is_dict(Dict, Tag).

%! dicts_same_keys(+Dicts, ?Keys)
%  Each of Dicts has just these Keys.
dicts_same_keys(Dicts, Keys) :- maplist(dict_keyed(Keys), Dicts).

dict_keyed(Keys, Dict) :- dict_keys(Dict, Keys).

%! dicts_to_same_keys(+Dicts, :Filler, -Filled)
%  Filled has each of Dicts with the keys of all. call(Filler, Key, Dict, Value) gives what one lacks.
dicts_to_same_keys(Dicts, Filler, Filled) :-
    dicts_keys(Dicts, Keys),
    maplist(dict_filled(Keys, Filler), Dicts, Filled).

dicts_keys(Dicts, Keys) :- maplist(dict_keys, Dicts, Lists), append(Lists, All), sort(All, Keys).

dict_filled(Keys, Filler, Dict, Filled) :-
    maplist(filled_value(Dict, Filler), Keys, Values),
    pairs_keys_values(Pairs, Keys, Values),
    put_dict(Pairs, Dict, Filled).

filled_value(Dict, Filler, Key, Value) :-
    ( get_dict(Key, Dict, Own) -> Value = Own ; call(Filler, Key, Dict, Value) ).

%! dict_fill(+Default, +Key, +Dict, -Value)
%  A filler whose Value is a copy of Default.
dict_fill(Default, _, _, Value) :- copy_term(Default, Value).

%! dict_no_fill(+Key, +Dict, -Value)
%  A filler that throws an error.
dict_no_fill(Key, Dict, _) :- missing_key(Key, Dict).

%! dicts_join(+Key, +Dicts, -Joined)
%! dicts_join(+Key, +Dicts, +More, -Joined)
%  Joined has one dict for each value under Key, in order, which merges the dicts with that value.
%  Fails if these disagree.
dicts_join(Key, Dicts, Joined) :-
    map_list_to_pairs(required_value(Key), Dicts, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(joined_group, Groups, Joined).
dicts_join(Key, Dicts, More, Joined) :- append(Dicts, More, All), dicts_join(Key, All, Joined).

required_value(Key, Dict, Value) :- filled_value(Dict, dict_no_fill, Key, Value).

joined_group(_-[First|Others], Joined) :- foldl(joined_dicts, Others, First, Joined).

joined_dicts(New, Old, Joined) :- New >:< Old, put_dict(New, Old, Joined).

%! dicts_slice(+Keys, +Dicts, -Slices)
%  Slices has each of Dicts with only those keys that are among Keys.
dicts_slice(Keys, Dicts, Slices) :- sort(Keys, Set), maplist(dict_slice(Set), Dicts, Slices).

dict_slice(Keys, Dict, Slice) :-
    convlist(dict_pair(Dict), Keys, Pairs),
    is_dict(Dict, Tag),
    dict_create(Slice, Tag, Pairs).

dict_pair(Dict, Key, Key-Value) :- get_dict(Key, Dict, Value).

%! dicts_to_compounds(?Dicts, ?Keys, :Filler, ?Compounds)
%  Each compound has the values of its dict under Keys, and is named after its tag, or else `row`.
dicts_to_compounds(Dicts, Keys, Filler, Compounds) :-
    (   is_list(Dicts)
    ->  ( var(Keys) -> dicts_keys(Dicts, Keys) ; true ),
        maplist(dict_to_compound(Keys, Filler), Dicts, Compounds)
    ;   must_be(list, Compounds),
        must_be(list, Keys),
        maplist(compound_to_dict(Keys), Compounds, Dicts)
    ).

dict_to_compound(Keys, Filler, Dict, Compound) :-
    maplist(filled_value(Dict, Filler), Keys, Values),
    is_dict(Dict, Tag),
    ( var(Tag) -> Name = row ; Name = Tag ),
    compound_name_arguments(Compound, Name, Values).

compound_to_dict(Keys, Compound, Dict) :-
    compound_name_arguments(Compound, Tag, Values),
    pairs_keys_values(Pairs, Keys, Values),
    dict_create(Dict, Tag, Pairs).
