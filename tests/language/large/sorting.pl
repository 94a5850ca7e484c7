% Sorts and trees agree with plain comparison, on keys of every shape.

key(small, I, K) :- K is I * I mod 23 - 9.
key(wide, I, K) :- K is (I * I mod 5 - 2) * (1 << 58) + I mod 7.
key(big, I, K) :- K is (I mod 3 - 1) * (1 << 70) + I mod 11.
key(float, I, K) :- K is (I * I mod 17 - 8) / 4.0.
key(zero, I, K) :- At is I mod 3, nth0(At, [0.0, -0.0, -1.0e-300], K).
key(number, I, K) :- ( I mod 2 =:= 0 -> K is I mod 7 ; K is float(I mod 5) ).
key(atom, I, K) :- N is I * 7 mod 31, atom_concat(a_prefix_of_more_than_sixteen_, N, K).
key(letter, I, K) :- At is I * I mod 7, nth0(At, [b, 'A', '', ab, a, 'a\0\', '\xe9\'], K).
key(string, I, K) :- N is I * 7 mod 31, string_concat("a longer prefix", N, K).
key(pair(Left, Right), I, A-B) :- J is I // 3, key(Left, J, A), key(Right, I, B).
key(list, I, K) :- Length is I mod 4 + 1, findall(D, ( between(1, Length, P), D is I * P mod 3 ), K).
key(long, I, K) :- findall(D, ( between(1, 40, P), D is I * (P // 39) mod 5 ), K).
key(deep, I, f(f(f(f(f(f(K, 0), J), 0), 0), 0), 0)) :- K is I mod 3, J is I mod 4.
key(mixed, I, K) :- At is I * I mod 7, nth0(At, [f(1), g(0), 3, f(a), f(1, 1), z, [1]], K).

shape(Shape) :- plain(Shape).
shape(pair(Left, Right)) :- plain(Left), member(Right, [small, wide, atom]).

plain(Shape) :- member(Shape, [small, wide, big, float, zero, number, atom, letter, string, list, long, deep, mixed]).

% Ties go by position, so that predsort/3 is stable and drops nothing.
rising(Order, A, B) :- compare(Order, A, B).
falling(Order, A-I, B-J) :- compare(Order, B-I, A-J).

firsts([], []).
firsts([Key-Value|Pairs], [Key-Value|Firsts]) :- exclude(has_key(Key), Pairs, Others), firsts(Others, Firsts).

has_key(Key, Other-_) :- Other == Key.

sorts_wrongly(Shape-Count) :-
    shape(Shape), member(Count, [8, 9, 70]),
    findall(Key-I, ( between(1, Count, I), key(Shape, I, Key) ), Pairs),
    predsort(rising, Pairs, Up), predsort(falling, Pairs, Down),
    firsts(Up, UpFirsts), firsts(Down, DownFirsts),
    maplist(pairs_keys, [Pairs, Up, UpFirsts], [Keys, UpKeys, Set]),
    \+ (   keysort(Pairs, Up), msort(Pairs, Up), sort(1, @>=, Pairs, Down),
           sort(1, @<, Pairs, UpFirsts), sort(1, @>, Pairs, DownFirsts),
           msort(Keys, UpKeys), sort(Keys, Set)
       ).

% Adds and removes keys in an order that meets every rotation, beside a list of the same pairs.
toggle(I, Tree0-Pairs0, Tree-Pairs) :-
    Key is (I * I * I + I // 7) mod 61,
    (   selectchk(Key-Value, Pairs0, Pairs)
    ->  get_assoc(Key, Tree0, Value), del_assoc(Key, Tree0, Value, Tree)
    ;   \+ del_assoc(Key, Tree0, _, _), put_assoc(Key, Tree0, old, Tree1), put_assoc(Key, Tree1, I, Tree),
        ord_add_element(Pairs0, Key-I, Pairs)
    ),
    is_assoc(Tree), assoc_to_list(Tree, Pairs).

% With so many keys, those that differ in few bits are sorted by counting.
many_sort_wrongly(Shape) :-
    member(Shape, [small, wide, atom, pair(small, atom), name]),
    findall(Key-I, ( between(1, 1100, I), J is I * 7919 mod 1103, many_key(Shape, J, Key) ), Pairs),
    predsort(rising, Pairs, Up), predsort(falling, Pairs, Down),
    \+ ( keysort(Pairs, Up), sort(1, @>=, Pairs, Down), msort(Up, Up), sort(0, @>, Up, Back), reverse(Back, Up) ).

many_key(Shape, I, Key) :- ( Shape == name -> atom_concat(item_, I, Key) ; key(Shape, I, Key) ).

case(many_sort_wrongly(Shape), Shape, []).
case(sorts_wrongly(Which), Which, []).
case((numlist(1, 1500, Steps), foldl(toggle, Steps, t-[], _)), yes, [yes]).
case((length(Variables, 20), reverse(Variables, Reversed), append(Variables, Reversed, All), sort(All, Set), length(Set, N)), N, [20]).
