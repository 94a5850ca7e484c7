% Lists of Key-Value pairs.

%! pairs_keys_values(?Pairs, ?Keys, ?Values)
%  Pairs joins Keys and Values, position by position.
pairs_keys_values(Pairs, Keys, Values) :-
    (   nonvar(Pairs) -> true
    ;   nonvar(Keys) -> true
    ;   nonvar(Values) -> same_length(Values, Pairs)
    ;   instantiation_error(Pairs)
    ),
    pairs_zip(Pairs, Keys, Values).

pairs_zip([], [], []).
pairs_zip([Key-Value|Pairs], [Key|Keys], [Value|Values]) :- pairs_zip(Pairs, Keys, Values).

%! pairs_keys(?Pairs, ?Keys)
%  Keys has the key of each pair.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :- pairs_keys(Pairs, Keys).

%! pairs_values(?Pairs, ?Values)
%  Values has the value of each pair.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :- pairs_values(Pairs, Values).

%! group_pairs_by_key(+Pairs, -Groups)
%  Groups has a pair Key-Values for each run of Pairs with the same key.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    pairs_group(Pairs, Key, Values, Groups).

pairs_group([], _, [], []).
pairs_group([Next-Value|Pairs], Key, Values, Groups) :-
    (   Next == Key -> Values = [Value|More], pairs_group(Pairs, Key, More, Groups)
    ;   Values = [], group_pairs_by_key([Next-Value|Pairs], Groups)
    ).

%! transpose_pairs(+Pairs, -Flipped)
%  Flipped has Value-Key for each pair, sorted by its new key.
transpose_pairs(Pairs, Flipped) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Unsorted, Values, Keys),
    keysort(Unsorted, Flipped).

%! map_list_to_pairs(:KeyOf, +List, -Pairs)
%  Pairs has Key-Element for each element of List, where call(KeyOf, Element, Key) holds.
map_list_to_pairs(KeyOf, List, Pairs) :-
    maplist(KeyOf, List, Keys),
    pairs_zip(Pairs, Keys, List).
