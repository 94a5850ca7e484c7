% Association lists as AVL trees. A tree is `t` or t(Key, Value, Lean, Left, Right), where Lean
% is < if Left is one level higher, > if Right is, and - if they are level.

%! empty_assoc(?Assoc)
%  Assoc has no keys.
empty_assoc(t).

assoc_expect(Assoc) :-
    (   var(Assoc) -> instantiation_error(Assoc)
    ;   Assoc = t(_, _, _, _, _) -> true
    ;   Assoc == t -> true
    ;   type_error(assoc, Assoc)
    ).

%! is_assoc(?Term)
%  Term is a balanced association list with its keys in order.
is_assoc(Term) :-
    acyclic_term(Term),
    assoc_height(Term, _),
    assoc_to_keys(Term, Keys),
    is_ordset(Keys).

assoc_height(Tree, Height) :-
    (   Tree == t -> Height = 0
    ;   nonvar(Tree),
        Tree = t(_, _, Lean, Left, Right),
        assoc_height(Left, LeftHeight),
        assoc_height(Right, RightHeight),
        abs(LeftHeight - RightHeight) =< 1,
        assoc_lean(LeftHeight, RightHeight, Expected),
        Lean == Expected,
        Height is max(LeftHeight, RightHeight) + 1
    ).

assoc_lean(LeftHeight, RightHeight, Lean) :-
    (   LeftHeight > RightHeight -> Lean = (<)
    ;   LeftHeight < RightHeight -> Lean = (>)
    ;   Lean = (-)
    ).

%! get_assoc(+Key, +Assoc, -Value)
%  Assoc maps Key to Value.
get_assoc(Key, Assoc, Value) :- '$get_assoc'(Key, Assoc, Value).

%! get_assoc(+Key, +Old, ?OldValue, -New, ?NewValue)
%  Old maps Key to OldValue, and New is the same but for mapping it to NewValue.
get_assoc(Key, Old, OldValue, New, NewValue) :-
    get_assoc(Key, Old, OldValue),
    put_assoc(Key, Old, NewValue, New).

%! put_assoc(+Key, +Old, ?Value, -New)
%  New is Old with Key mapped to Value.
put_assoc(Key, Old, Value, New) :- '$put_assoc'(Key, Old, Value, New).

%! del_assoc(+Key, +Old, ?Value, -New)
%  Old maps Key to Value, and New is Old without Key.
del_assoc(Key, Old, Value, New) :- '$del_assoc'(Key, Old, Value, New).

%! min_assoc(+Assoc, -Key, -Value)
%  Key is the smallest key of Assoc.
min_assoc(t(K, V, _, Left, _), Key, Value) :-
    ( Left == t -> Key = K, Value = V ; nonvar(Left), min_assoc(Left, Key, Value) ).

%! max_assoc(+Assoc, -Key, -Value)
%  Key is the largest key of Assoc.
max_assoc(t(K, V, _, _, Right), Key, Value) :-
    ( Right == t -> Key = K, Value = V ; nonvar(Right), max_assoc(Right, Key, Value) ).

%! del_min_assoc(+Old, -Key, -Value, -New)
%  New is Old without its smallest Key.
del_min_assoc(Old, Key, Value, New) :- min_assoc(Old, Key, Value), del_assoc(Key, Old, _, New).

%! del_max_assoc(+Old, -Key, -Value, -New)
%  New is Old without its largest Key.
del_max_assoc(Old, Key, Value, New) :- max_assoc(Old, Key, Value), del_assoc(Key, Old, _, New).

%! list_to_assoc(+Pairs, -Assoc)
%  Assoc holds the Key-Value Pairs, whose keys must differ.
list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    (   '$ordered_assoc'(Sorted, Tree) -> Assoc = Tree
    ;   domain_error(unique_key_pairs, Pairs)
    ).

%! ord_list_to_assoc(+Pairs, -Assoc)
%  Assoc holds the Key-Value Pairs, whose keys must be strictly ascending.
ord_list_to_assoc(Pairs, Assoc) :-
    expect_list(Pairs),
    (   '$ordered_assoc'(Pairs, Tree) -> Assoc = Tree
    ;   domain_error(key_ordered_pairs, Pairs)
    ).

%! assoc_to_list(+Assoc, -Pairs)
%  Pairs has the Key-Value pairs of Assoc in ascending order of keys.
assoc_to_list(Assoc, Pairs) :- assoc_expect(Assoc), assoc_pairs_onto(Assoc, [], Pairs).

assoc_pairs_onto(t, Pairs, Pairs).
assoc_pairs_onto(t(Key, Value, _, Left, Right), Tail, Pairs) :-
    assoc_pairs_onto(Right, Tail, Later),
    assoc_pairs_onto(Left, [Key-Value|Later], Pairs).

%! assoc_to_keys(+Assoc, -Keys)
%  Keys has the keys of Assoc in ascending order.
assoc_to_keys(Assoc, Keys) :- assoc_to_list(Assoc, Pairs), pairs_keys(Pairs, Keys).

%! assoc_to_values(+Assoc, -Values)
%  Values has the values of Assoc in ascending order of their keys.
assoc_to_values(Assoc, Values) :- assoc_to_list(Assoc, Pairs), pairs_values(Pairs, Values).

%! gen_assoc(?Key, +Assoc, ?Value)
%  Assoc maps Key to Value; enumerates in ascending order of keys.
gen_assoc(Key, Assoc, Value) :-
    (   ground(Key) -> get_assoc(Key, Assoc, Value)
    ;   assoc_to_list(Assoc, Pairs), member(Key-Value, Pairs)
    ).

%! map_assoc(:Goal, +Assoc)
%! map_assoc(:Goal, +Old, -New)
%  Goal holds for each value, or relates each value of Old to that of New.
map_assoc(Goal, Assoc) :- assoc_to_values(Assoc, Values), maplist(Goal, Values).
map_assoc(Goal, Old, New) :- assoc_expect(Old), assoc_map(Old, Goal, New).

assoc_map(t, _, t).
assoc_map(t(Key, Value, Lean, Left, Right), Goal, t(Key, NewValue, Lean, NewLeft, NewRight)) :-
    assoc_map(Left, Goal, NewLeft),
    call(Goal, Value, NewValue),
    assoc_map(Right, Goal, NewRight).
