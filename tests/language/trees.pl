% Red-black trees, hash tables and sets that survive backtracking.

scattered(Step, Keys) :- findall(Key, (between(1, 22, N), Key is N * Step mod 23), Keys).

% Each step checks that the tree is still balanced and in order.
insert_checked(Key, Old, New) :- rb_insert_new(Old, Key, Key, New), is_rbtree(New).

delete_checked(Key, Old, New) :- rb_delete(Old, Key, Key, New), is_rbtree(New).

emptied(In, Out, Tree) :-
    scattered(In, Ins), scattered(Out, Outs), rb_new(Empty),
    foldl(insert_checked, Ins, Empty, Full), foldl(delete_checked, Outs, Full, Tree).

letters(Tree) :- list_to_rbtree([c-3, a-1, b-2], Tree).

table(Table) :- ht_pairs(Table, [b-1, a-2, f(x)-3]).

case(rb_new(T), T, [t(black('', A, B, ''), black('', A, B, ''))]).
case(list_to_rbtree([a-1, b-2, c-3, d-4], T),
     T, [t(black('', A, B, ''), black(black(black('', A, B, ''), a, 1, black('', A, B, '')), b, 2, black(black('', A, B, ''), c, 3, red(black('', A, B, ''), d, 4, black('', A, B, '')))))]).
case((rb_new(E), foldl(insert_checked, [1, 2, 3, 4], E, T)),
     T, [t(black('', A, B, ''), black(black(black('', A, B, ''), 1, 1, black('', A, B, '')), 2, 2, black(black('', A, B, ''), 3, 3, red(black('', A, B, ''), 4, 4, black('', A, B, '')))))]).
case((member(In-Out, [7-10, 22-1]), emptied(In, Out, T), rb_empty(T)), In, [7, 22]).
case((letters(T), rb_lookup(b, V, T), \+ rb_lookup(d, _, T), rb_size(T, N), rb_keys(T, Ks)),
     V-N-Ks, [2-3-[a, b, c]]).
case((letters(T), rb_min(T, K, V), rb_max(T, L, W)), [K-V, L-W], [[a-1, c-3]]).
case((rb_new(T), ( rb_min(T, _, _) ; rb_del_max(T, _, _, _) ; rb_delete(T, a, _) )), yes, []).
case((letters(T), member(K, [a, aa, b, c]), rb_next(T, K, N, V)), N-V, [b-2, c-3]).
case((letters(T), member(K, [a, b, bb, c]), rb_previous(T, K, N, V)), N-V, [a-1, b-2]).
case((letters(T), rb_insert(T, b, new, U), rb_visit(U, L), \+ rb_insert_new(T, b, new, _)),
     L, [[a-1, b-new, c-3]]).
case((letters(T), rb_update(T, a, Old, new, U), rb_visit(U, L), \+ rb_update(T, z, 1, _)),
     Old-L, [1-[a-new, b-2, c-3]]).
case((letters(T), rb_apply(T, c, succ, U), rb_partial_map(U, [a, c], succ, W), rb_visit(W, L)),
     L, [[a-2, b-2, c-5]]).
case((letters(T), rb_del_min(T, K, _, U), rb_del_max(U, L, _, W), rb_visit(W, Rest)), K-L-Rest, [a-c-[b-2]]).
case((letters(T), rb_in(K, V, T)), K-V, [a-1, b-2, c-3]).
case((letters(T), rb_map(T, succ, U), rb_fold([P, Ps, [P|Ps]]>>true, U, [], L), rb_map(T, integer)),
     L, [[c-4, b-3, a-2]]).
case((letters(T), rb_clone(T, U, Pairs), rb_lookup(b, here, U)), Pairs, [[a-_, b-here, c-_]]).
case((is_rbtree(foo) ; is_rbtree(_)), yes, []).

case((table(H), ht_get(H, f(x), V), \+ ht_get(H, f(_), _), ht_size(H, N), ht_keys(H, Ks)),
     V-N-Ks, [3-3-[a, b, f(x)]]).
case((table(H), ( ht_put(H, c, 1), ht_del(H, a, _), fail ; ht_pairs(H, L) )), L, [[a-2, b-1, f(x)-3]]).
case((table(H), ht_put(H, a, 5), ht_del(H, b, V), ht_update(H, f(x), Old, 0), ht_pairs(H, L)),
     V-Old-L, [1-3-[a-5, f(x)-0]]).
case((table(H), ( ht_put_new(H, a, 1) ; ht_update(H, z, _, _) ; ht_del(H, z, _) )), yes, []).
case((ht_new(H), ht_put(H, k, [x|T], [], T), ht_put(H, k, [y|U], [], U), ht_get(H, k, V)), V, [[y, x]]).
case((table(H), findall(K-V, ht_gen(H, K, V), L), msort(L, Sorted), ht_is_hashtable(H)),
     Sorted, [[a-2, b-1, f(x)-3]]).
case((numlist(1, 20, Ks), pairs_keys_values(L, Ks, Ks), ht_pairs(H, L), ht_pairs(H, L), ht_get(H, 17, V)),
     V, [17]).
case((ht_new(H), ht_put(H, _, 1)), yes, error(instantiation_error)).

case((empty_nb_set(S), forall(member(X, [b, f(_), 1, f(_), b]), add_nb_set(X, S)), nb_set_to_list(S, L)),
     L, [[1, b, f(_)]]).
case((empty_nb_set(S), member(X, [a, b, a]), add_nb_set(X, S, New)), New, [true, true, false]).
case((empty_nb_set(S), \+ add_nb_set(a, S, false), empty_nb_set(S), size_nb_set(S, N)), N, [0]).
case((empty_nb_set(S), forall((between(1, 40, N), K is N mod 19), add_nb_set(K, S)), size_nb_set(S, Size)),
     Size, [19]).
case((empty_nb_set(S), add_nb_set(b, S), add_nb_set(a, S), gen_nb_set(S, X)), X, [a, b]).
case((rb_new(T), scattered(7, Ks), forall(member(K, Ks), nb_rb_insert(T, K, f(K))), is_rbtree(T), rb_size(T, N),
      rb_lookup(5, V, T)), N-V, [22-f(5)]).
case((rb_new(T), nb_rb_insert(T, a, 1), \+ \+ (nb_rb_get_node(T, a, N), nb_rb_node_value(N, V), nb_rb_set_node_value(N, s(V))),
      rb_visit(T, P)), P, [[a-s(1)]]).
case((letters(T), nb_rb_get_node(T, z, _)), yes, []).
