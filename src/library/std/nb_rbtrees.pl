% Red-black trees that are changed in place, and stay so through backtracking.

%! nb_rb_insert(+Tree, +Key, +Value)
%  Adds copies of Key and Value to Tree, even if it has that key already.
nb_rb_insert(Tree, Key, Value) :-
    rb_parts(Tree, _, Root),
    duplicate_term(Key-Value, OwnKey-OwnValue),
    nb_rb_put(Root, OwnKey, OwnValue, Grown),
    rb_node(Grown, _, Left, K, V, Right),
    nb_rb_node(black, Left, K, V, Right, Black),
    nb_linkarg(2, Tree, Black).

nb_rb_put(Node, Key, Value, New) :-
    rb_node(Node, Colour, Left, K, V, Right),
    (   Left == '' -> nb_rb_node(red, Node, Key, Value, Node, New)
    ;   Key @< K -> nb_rb_put(Left, Key, Value, Grown), nb_rb_balanced(Colour, Grown, K, V, Right, New)
    ;   nb_rb_put(Right, Key, Value, Grown), nb_rb_balanced(Colour, Left, K, V, Grown, New)
    ).

% A black node over two red ones in a row becomes a red node over two black ones.
nb_rb_balanced(Colour, Left, Key, Value, Right, New) :-
    (   Colour == black, nb_rb_row(Left, Key, Value, Right, row(A, K1, V1, B, K2, V2, C, K3, V3, D))
    ->  nb_rb_node(black, A, K1, V1, B, Less),
        nb_rb_node(black, C, K3, V3, D, More),
        nb_rb_node(red, Less, K2, V2, More, New)
    ;   nb_rb_node(Colour, Left, Key, Value, Right, New)
    ).

nb_rb_row(red(red(A, K1, V1, B), K2, V2, C), K3, V3, D, row(A, K1, V1, B, K2, V2, C, K3, V3, D)).
nb_rb_row(red(A, K1, V1, red(B, K2, V2, C)), K3, V3, D, row(A, K1, V1, B, K2, V2, C, K3, V3, D)).
nb_rb_row(A, K1, V1, red(red(B, K2, V2, C), K3, V3, D), row(A, K1, V1, B, K2, V2, C, K3, V3, D)).
nb_rb_row(A, K1, V1, red(B, K2, V2, red(C, K3, V3, D)), row(A, K1, V1, B, K2, V2, C, K3, V3, D)).

% The parts are linked and not unified, since backtracking would undo a binding.
nb_rb_node(Colour, Left, Key, Value, Right, Node) :-
    Node =.. [Colour, 0, 0, 0, 0],
    nb_linkarg(1, Node, Left), nb_linkarg(2, Node, Key), nb_linkarg(3, Node, Value), nb_linkarg(4, Node, Right).

%! nb_rb_get_node(+Tree, +Key, -Node)
%  Node holds Key in Tree, until the next insertion.
nb_rb_get_node(Tree, Key, Node) :- rb_parts(Tree, _, Root), nb_rb_find(Root, Key, Node).

nb_rb_find(Node, Key, Found) :-
    rb_node(Node, _, Left, K, _, Right),
    Left \== '',
    ( Key == K -> Found = Node ; Key @< K -> nb_rb_find(Left, Key, Found) ; nb_rb_find(Right, Key, Found) ).

%! nb_rb_node_value(+Node, -Value)
%! nb_rb_set_node_value(+Node, +Value)
%  Reads the value in Node, or replaces it with a copy of Value.
nb_rb_node_value(Node, Value) :- arg(3, Node, Value).
nb_rb_set_node_value(Node, Value) :- nb_setarg(3, Node, Value).
