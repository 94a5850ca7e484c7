% Red-black trees, in the shape that SWI-Prolog gives them. A tree is t(Nil, Root), a node is
% red(Left, Key, Value, Right) or black(Left, Key, Value, Right), and Nil is black('', _, _, '').

%! rb_new(-Tree)
%! rb_empty(?Tree)
%  Tree is a red-black tree without keys.
rb_new(t(Nil, Nil)) :- Nil = black('', _, _, '').
rb_empty(Tree) :- rb_new(Tree).

rb_parts(Tree, Nil, Root) :-
    (   var(Tree) -> instantiation_error(Tree)
    ;   Tree = t(Nil, Root), compound(Root) -> true
    ;   type_error(rbtree, Tree)
    ).

rb_node(red(Left, Key, Value, Right), red, Left, Key, Value, Right).
rb_node(black(Left, Key, Value, Right), black, Left, Key, Value, Right).

rb_is_nil(black(Left, _, _, _)) :- Left == ''.

rb_blackened(red(Left, Key, Value, Right), black(Left, Key, Value, Right)).
rb_blackened(black(Left, Key, Value, Right), black(Left, Key, Value, Right)).

%! is_rbtree(@Term)
%  Term is a balanced red-black tree with its keys in order.
is_rbtree(Term) :-
    nonvar(Term), Term = t(_, Root), acyclic_term(Term),
    rb_height(Root, black, _),
    rb_keys(Term, Keys),
    is_ordset(Keys).

rb_height(Node, Colour, Height) :-
    nonvar(Node),
    rb_node(Node, Colour, Left, _, _, Right),
    (   rb_is_nil(Node) -> Height = 0
    ;   Colour == red -> rb_height(Left, black, Height), rb_height(Right, black, Height)
    ;   rb_height(Left, _, Below), rb_height(Right, _, Below), Height is Below + 1
    ).

%! rb_lookup(+Key, -Value, +Tree)
%  Tree maps Key to Value.
rb_lookup(Key, Value, Tree) :- rb_parts(Tree, _, Root), rb_find(Root, Key, Value).

rb_find(red(Left, K, V, Right), Key, Value) :-
    compare(Order, Key, K), rb_find(Order, Left, V, Right, Key, Value).
rb_find(black(Left, K, V, Right), Key, Value) :-
    Left \== '', compare(Order, Key, K), rb_find(Order, Left, V, Right, Key, Value).

rb_find(<, Left, _, _, Key, Value) :- rb_find(Left, Key, Value).
rb_find(=, _, Value, _, _, Value).
rb_find(>, _, _, Right, Key, Value) :- rb_find(Right, Key, Value).

%! rb_min(+Tree, -Key, -Value)
%! rb_max(+Tree, -Key, -Value)
%  Key is the smallest key of Tree, or the largest.
rb_min(Tree, Key, Value) :- rb_parts(Tree, _, Root), rb_outermost(Root, <, none, Key-Value).
rb_max(Tree, Key, Value) :- rb_parts(Tree, _, Root), rb_outermost(Root, >, none, Key-Value).

rb_outermost(Node, Side, Last, Pair) :-
    (   rb_is_nil(Node) -> Pair = Last
    ;   rb_node(Node, _, Left, Key, Value, Right),
        ( Side == (<) -> Child = Left ; Child = Right ),
        rb_outermost(Child, Side, Key-Value, Pair)
    ).

%! rb_next(+Tree, +Key, -Next, -Value)
%! rb_previous(+Tree, +Key, -Previous, -Value)
%  Tree has Key, and maps the key after it, or before it, to Value.
rb_next(Tree, Key, Next, Value) :-
    rb_parts(Tree, _, Root), rb_neighbour(Root, Key, <, none, Next-Value).
rb_previous(Tree, Key, Previous, Value) :-
    rb_parts(Tree, _, Root), rb_neighbour(Root, Key, >, none, Previous-Value).

% Key lies on this Side of its neighbour. Nearest is the best one on the way down.
rb_neighbour(Node, Key, Side, Nearest, Pair) :-
    rb_node(Node, _, Left, K, V, Right),
    Left \== '',
    compare(Order, Key, K),
    ( Side == (<) -> Near = Left, Far = Right ; Near = Right, Far = Left ),
    (   Order == (=) -> rb_outermost(Far, Side, Nearest, Pair)
    ;   Order == Side -> rb_neighbour(Near, Key, Side, K-V, Pair)
    ;   rb_neighbour(Far, Key, Side, Nearest, Pair)
    ).

%! rb_update(+Old, +Key, ?Value, -New)
%! rb_update(+Old, +Key, -OldValue, ?Value, -New)
%  Old has Key, and New is the same but for mapping it to Value.
rb_update(Old, Key, Value, New) :- rb_update(Old, Key, _, Value, New).
rb_update(Old, Key, OldValue, Value, New) :-
    rb_parts(Old, Nil, Root), rb_replace(Root, Key, OldValue, Value, Changed), New = t(Nil, Changed).

rb_replace(Node, Key, OldValue, Value, New) :-
    rb_node(Node, Colour, Left, K, V, Right),
    Left \== '',
    compare(Order, Key, K),
    (   Order == (<)
    ->  rb_node(New, Colour, Changed, K, V, Right), rb_replace(Left, Key, OldValue, Value, Changed)
    ;   Order == (>)
    ->  rb_node(New, Colour, Left, K, V, Changed), rb_replace(Right, Key, OldValue, Value, Changed)
    ;   OldValue = V, rb_node(New, Colour, Left, K, Value, Right)
    ).

%! rb_apply(+Old, +Key, :Goal, -New)
%  New is Old with the value of Key changed by call(Goal, OldValue, Value).
rb_apply(Old, Key, Goal, New) :- rb_update(Old, Key, OldValue, Value, New), call(Goal, OldValue, Value).

%! rb_partial_map(+Old, +Keys, :Goal, -New)
%  As rb_apply/4, for each of the Keys, which are in ascending order.
rb_partial_map(Old, Keys, Goal, New) :-
    must_be(list, Keys), is_ordset(Keys), foldl(rb_apply_to(Goal), Keys, Old, New).

rb_apply_to(Goal, Key, Old, New) :- once(rb_apply(Old, Key, Goal, New)).

%! rb_insert(+Old, +Key, ?Value, -New)
%! rb_insert_new(+Old, +Key, ?Value, -New)
%  New is Old with Key mapped to Value. rb_insert_new/4 fails if Old has Key.
rb_insert(Old, Key, Value, New) :- rb_inserted(Old, Key, Value, _, New).
rb_insert_new(Old, Key, Value, New) :- rb_inserted(Old, Key, Value, false, New).

rb_inserted(Old, Key, Value, WasThere, New) :-
    rb_parts(Old, Nil, Root),
    rb_put(Root, Key, Value, WasThere, Grown),
    rb_blackened(Grown, Black),
    New = t(Nil, Black).

% The result may be a red node with a red child, which the black node above it mends.
rb_put(red(Left, K, V, Right), Key, Value, WasThere, New) :-
    compare(Order, Key, K),
    (   Order == (<) -> New = red(Grown, K, V, Right), rb_put(Left, Key, Value, WasThere, Grown)
    ;   Order == (>) -> New = red(Left, K, V, Grown), rb_put(Right, Key, Value, WasThere, Grown)
    ;   WasThere = true, New = red(Left, K, Value, Right)
    ).
rb_put(Node, Key, Value, WasThere, New) :-
    Node = black(Left, K, V, Right),
    (   Left == '' -> New = red(Node, Key, Value, Node)
    ;   compare(Order, Key, K),
        (   Order == (<) -> rb_put(Left, Key, Value, WasThere, Grown), rb_left_grown(Grown, K, V, Right, New)
        ;   Order == (>) -> rb_put(Right, Key, Value, WasThere, Grown), rb_right_grown(Left, K, V, Grown, New)
        ;   WasThere = true, New = black(Left, K, Value, Right)
        )
    ).

rb_left_grown(Left, Key, Value, Right, New) :-
    (   Left = red(Outer, K, V, Inner), ( Outer = red(_, _, _, _) ; Inner = red(_, _, _, _) )
    ->  (   Right = red(_, _, _, _)
        ->  rb_blackened(Right, Black), New = red(black(Outer, K, V, Inner), Key, Value, Black)
        ;   Inner = red(Less, MiddleKey, MiddleValue, More)
        ->  New = black(red(Outer, K, V, Less), MiddleKey, MiddleValue, red(More, Key, Value, Right))
        ;   New = black(Outer, K, V, red(Inner, Key, Value, Right))
        )
    ;   New = black(Left, Key, Value, Right)
    ).

rb_right_grown(Left, Key, Value, Right, New) :-
    (   Right = red(Inner, K, V, Outer), ( Outer = red(_, _, _, _) ; Inner = red(_, _, _, _) )
    ->  (   Left = red(_, _, _, _)
        ->  rb_blackened(Left, Black), New = red(Black, Key, Value, black(Inner, K, V, Outer))
        ;   Inner = red(Less, MiddleKey, MiddleValue, More)
        ->  New = black(red(Left, Key, Value, Less), MiddleKey, MiddleValue, red(More, K, V, Outer))
        ;   New = black(red(Left, Key, Value, Inner), K, V, Outer)
        )
    ;   New = black(Left, Key, Value, Right)
    ).

%! rb_delete(+Old, +Key, -New)
%! rb_delete(+Old, +Key, -Value, -New)
%  Old maps Key to Value, and New is Old without Key.
rb_delete(Old, Key, New) :- rb_removed(Old, key(Key), _, New).
rb_delete(Old, Key, Value, New) :- rb_removed(Old, key(Key), _-Value, New).

%! rb_del_min(+Old, -Key, -Value, -New)
%! rb_del_max(+Old, -Key, -Value, -New)
%  New is Old without its smallest Key, or its largest.
rb_del_min(Old, Key, Value, New) :- rb_removed(Old, min, Key-Value, New).
rb_del_max(Old, Key, Value, New) :- rb_removed(Old, max, Key-Value, New).

rb_removed(Old, Which, Pair, New) :-
    rb_parts(Old, Nil, Root), rb_remove(Root, Which, Pair, Rest, _), New = t(Nil, Rest).

% IsShort tells that the paths through New have one black node fewer than those through Node.
rb_remove(Node, Which, Pair, New, IsShort) :-
    rb_node(Node, Colour, Left, Key, Value, Right),
    Left \== '',
    rb_way(Which, Left, Key, Right, Order),
    (   Order == (<)
    ->  rb_remove(Left, Which, Pair, Rest, WasShort),
        rb_left_shrunk(WasShort, Colour, Rest, Key, Value, Right, New, IsShort)
    ;   Order == (>)
    ->  rb_remove(Right, Which, Pair, Rest, WasShort),
        rb_right_shrunk(WasShort, Colour, Left, Key, Value, Rest, New, IsShort)
    ;   Pair = Key-Value,
        (   rb_is_nil(Left) -> rb_lifted(Colour, Right, New, IsShort)
        ;   rb_is_nil(Right) -> rb_lifted(Colour, Left, New, IsShort)
        ;   rb_remove(Right, min, NextKey-NextValue, Rest, WasShort),
            rb_right_shrunk(WasShort, Colour, Left, NextKey, NextValue, Rest, New, IsShort)
        )
    ).

rb_way(key(Wanted), _, Key, _, Order) :- compare(Order, Wanted, Key).
rb_way(min, Left, _, _, Order) :- ( rb_is_nil(Left) -> Order = (=) ; Order = (<) ).
rb_way(max, _, _, Right, Order) :- ( rb_is_nil(Right) -> Order = (=) ; Order = (>) ).

% Puts a child in the place of its parent, which had this colour.
rb_lifted(red, Child, Child, false).
rb_lifted(black, Child, New, IsShort) :-
    ( Child = red(_, _, _, _) -> rb_blackened(Child, New), IsShort = false ; New = Child, IsShort = true ).

rb_left_shrunk(false, Colour, Left, Key, Value, Right, New, false) :-
    rb_node(New, Colour, Left, Key, Value, Right).
rb_left_shrunk(true, Colour, Left, Key, Value, Right, New, IsShort) :-
    rb_node(Right, Sibling, Inner, K, V, Outer),
    (   Sibling == red
    ->  rb_left_shrunk(true, red, Left, Key, Value, Inner, Lower, IsShort), New = black(Lower, K, V, Outer)
    ;   Outer = red(_, _, _, _)
    ->  rb_blackened(Outer, Black), IsShort = false,
        rb_node(New, Colour, black(Left, Key, Value, Inner), K, V, Black)
    ;   Inner = red(Less, MiddleKey, MiddleValue, More)
    ->  IsShort = false,
        rb_node(New, Colour, black(Left, Key, Value, Less), MiddleKey, MiddleValue, black(More, K, V, Outer))
    ;   rb_lifted(Colour, black(Left, Key, Value, red(Inner, K, V, Outer)), New, IsShort)
    ).

rb_right_shrunk(false, Colour, Left, Key, Value, Right, New, false) :-
    rb_node(New, Colour, Left, Key, Value, Right).
rb_right_shrunk(true, Colour, Left, Key, Value, Right, New, IsShort) :-
    rb_node(Left, Sibling, Outer, K, V, Inner),
    (   Sibling == red
    ->  rb_right_shrunk(true, red, Inner, Key, Value, Right, Lower, IsShort), New = black(Outer, K, V, Lower)
    ;   Outer = red(_, _, _, _)
    ->  rb_blackened(Outer, Black), IsShort = false,
        rb_node(New, Colour, Black, K, V, black(Inner, Key, Value, Right))
    ;   Inner = red(Less, MiddleKey, MiddleValue, More)
    ->  IsShort = false,
        rb_node(New, Colour, black(Outer, K, V, Less), MiddleKey, MiddleValue, black(More, Key, Value, Right))
    ;   rb_lifted(Colour, black(red(Outer, K, V, Inner), Key, Value, Right), New, IsShort)
    ).

%! rb_visit(+Tree, -Pairs)
%  Pairs has the Key-Value pairs of Tree in ascending order of keys.
rb_visit(Tree, Pairs) :- rb_parts(Tree, _, Root), rb_pairs_onto(Root, [], Pairs).

rb_pairs_onto(Node, Tail, Pairs) :-
    rb_node(Node, _, Left, Key, Value, Right),
    (   Left == '' -> Pairs = Tail
    ;   rb_pairs_onto(Right, Tail, Later), rb_pairs_onto(Left, [Key-Value|Later], Pairs)
    ).

%! rb_keys(+Tree, -Keys)
%  Keys has the keys of Tree in ascending order.
rb_keys(Tree, Keys) :- rb_visit(Tree, Pairs), pairs_keys(Pairs, Keys).

%! rb_size(+Tree, -Size)
%  Tree has Size keys.
rb_size(Tree, Size) :- rb_visit(Tree, Pairs), length(Pairs, Size).

%! rb_in(?Key, ?Value, +Tree)
%  Tree maps Key to Value; enumerates in ascending order of keys.
rb_in(Key, Value, Tree) :-
    ( ground(Key), rb_lookup(Key, Found, Tree) -> Value = Found ; rb_parts(Tree, _, Root), rb_member(Root, Key, Value) ).

rb_member(Node, Key, Value) :-
    rb_node(Node, _, Left, K, V, Right),
    Left \== '',
    ( rb_member(Left, Key, Value) ; Key = K, Value = V ; rb_member(Right, Key, Value) ).

%! rb_map(+Tree, :Goal)
%! rb_map(+Old, :Goal, -New)
%  Goal holds for each value, or relates each value of Old to that of New.
rb_map(Tree, Goal) :- rb_map(Tree, rb_holds(Goal), _).
rb_map(Old, Goal, New) :- rb_parts(Old, Nil, Root), rb_mapped(Root, Goal, Mapped), New = t(Nil, Mapped).

rb_holds(Goal, Value, _) :- call(Goal, Value).

rb_mapped(Node, Goal, New) :-
    rb_node(Node, Colour, Left, Key, Value, Right),
    (   Left == '' -> New = Node
    ;   call(Goal, Value, NewValue)
    ->  rb_node(New, Colour, NewLeft, Key, NewValue, NewRight),
        rb_mapped(Left, Goal, NewLeft),
        rb_mapped(Right, Goal, NewRight)
    ).

%! rb_fold(:Goal, +Tree, +Start, -End)
%  As foldl/4 over the Key-Value pairs of Tree, in ascending order of keys.
rb_fold(Goal, Tree, Start, End) :- rb_visit(Tree, Pairs), foldl(Goal, Pairs, Start, End).

%! rb_clone(+Tree, -Clone, -Pairs)
%  Clone has the keys of Tree with new variables as their values, and Pairs lists them.
rb_clone(Tree, Clone, Pairs) :- rb_map(Tree, rb_unrelated, Clone), rb_visit(Clone, Pairs).

rb_unrelated(_, _).

%! list_to_rbtree(+Pairs, -Tree)
%! ord_list_to_rbtree(+Pairs, -Tree)
%  Tree holds the Key-Value Pairs, whose keys should differ. ord_list_to_rbtree/2 takes them sorted.
list_to_rbtree(Pairs, Tree) :- sort(Pairs, Sorted), ord_list_to_rbtree(Sorted, Tree).
ord_list_to_rbtree(Pairs, Tree) :-
    must_be(list(pair), Pairs),
    length(Pairs, Count),
    rb_new(t(Nil, _)),
    Levels is msb(max(Count, 2)),
    rb_built(Count, Levels, Nil, Root, Pairs, []),
    Tree = t(Nil, Root).

% So many Levels are black. Only the one below them may have gaps, so it is red.
rb_built(Count, Levels, Nil, Node) -->
    (   { Count =:= 0 } -> { Node = Nil }
    ;   { Fewer is (Count - 1) // 2, More is Count - 1 - Fewer, Below is Levels - 1 },
        rb_built(Fewer, Below, Nil, Left), [Key-Value], rb_built(More, Below, Nil, Right),
        { Levels > 0 -> Node = black(Left, Key, Value, Right) ; Node = red(Left, Key, Value, Right) }
    ).
