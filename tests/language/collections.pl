% Association lists, ordered sets and heaps.

scattered(Count, Keys) :- findall(Key, (between(1, Count, N), Key is N * 37 mod 61), Keys).

% Each step checks that the tree is still balanced and in order.
put_checked(Key, Old, New) :- put_assoc(Key, Old, value, New), is_assoc(New).

delete_checked(Key, Old, New) :- del_assoc(Key, Old, value, New), is_assoc(New).

letters(Assoc) :- list_to_assoc([c-3, a-1, b-2], Assoc).

case((empty_assoc(Assoc), \+ get_assoc(a, Assoc, _)), Assoc, [t]).
case(letters(Assoc), Assoc, [t(b, 2, -, t(a, 1, -, t, t), t(c, 3, -, t, t))]).
case(list_to_assoc([a-1, b-2, c-3, d-4, e-5, f-6], Assoc),
     Assoc, [t(d, 4, -, t(b, 2, -, t(a, 1, -, t, t), t(c, 3, -, t, t)), t(f, 6, <, t(e, 5, -, t, t), t))]).
case(foldl(put_checked, [1, 2, 3, 5, 4], t, Assoc),
     Assoc, [t(2, value, >, t(1, value, -, t, t), t(4, value, -, t(3, value, -, t, t), t(5, value, -, t, t)))]).
case(list_to_assoc([a-1, a-2], _), yes, error(domain_error(unique_key_pairs, [a-1, a-2]))).
case(ord_list_to_assoc([b-1, a-2], _), yes, error(domain_error(key_ordered_pairs, [b-1, a-2]))).
case((letters(A), get_assoc(b, A, Value), \+ get_assoc(d, A, _)), Value, [2]).
case(get_assoc(a, _, _), yes, error(instantiation_error)).
case((letters(A), put_assoc(b, A, new, B), assoc_to_list(A, Old), assoc_to_list(B, New)),
     [Old, New], [[[a-1, b-2, c-3], [a-1, b-new, c-3]]]).
case((letters(A), get_assoc(a, A, Old, B, new), assoc_to_values(B, Values)),
     [Old, Values], [[1, [new, 2, 3]]]).
case((letters(A), gen_assoc(Key, A, Value)), [Key, Value], [[a, 1], [b, 2], [c, 3]]).
case((letters(A), min_assoc(A, Low, _), max_assoc(A, High, _)), [Low, High], [[a, c]]).
case((letters(A), del_min_assoc(A, Low, _, B), del_max_assoc(B, High, _, C), assoc_to_keys(C, Keys)),
     [Low, High, Keys], [[a, c, [b]]]).
case((letters(A), del_assoc(d, A, _, _)), yes, []).
case((letters(A), map_assoc(integer, A), map_assoc(succ, A, B), assoc_to_list(B, Pairs)),
     Pairs, [[a-2, b-3, c-4]]).
case((numlist(1, 20, Ks), foldl(put_checked, Ks, t, A), foldl(delete_checked, Ks, A, Left)),
     Left, [t]).
case((scattered(24, Ks), foldl(put_checked, Ks, t, A), scattered(19, Ds), foldl(delete_checked, Ds, A, B), assoc_to_keys(B, Keys)),
     Keys, [[8, 21, 34, 45, 58]]).
case(is_assoc(t(a, 1, -, t, t(b, 2, -, t, t))), yes, []).

case((list_to_ord_set([c, a, c], Set), is_ordset(Set), \+ is_ordset([b, a])), Set, [[a, c]]).
case((member(X, [a, b, c, d]), ord_memberchk(X, [b, c])), X, [b, c]).
case(ord_memberchk(_, [a]), yes, []).
case((ord_add_element([a, c], b, Larger), ord_add_element([a], a, Same)),
     [Larger, Same], [[[a, b, c], [a]]]).
case((ord_del_element([a, b], a, Smaller), ord_del_element([a], z, Same)),
     [Smaller, Same], [[[b], [a]]]).
case(ord_selectchk(b, [a, b, c], Others), Others, [[a, c]]).
case(ord_union([a, c, e], [b, c], Set), Set, [[a, b, c, e]]).
case(ord_union([[c], [a, c], []], Set), Set, [[a, c]]).
case(ord_union([a, c], [b, c], Set, New), [Set, New], [[[a, b, c], [b]]]).
case(ord_intersection([a, b, d], [b, c, d], Set), Set, [[b, d]]).
case(ord_intersection([[a, b, c], [b, c], [c, d]], Set), Set, [[c]]).
case(ord_subtract([a, b, c, d], [b, d, e], Set), Set, [[a, c]]).
case(ord_symdiff([a, b], [b, c], Set), Set, [[a, c]]).
case((ord_subset([a, c], [a, b, c]), \+ ord_subset([a, d], [a, b, c])), yes, [yes]).
case((ord_disjoint([a], [b]), ord_intersect([a, b], [b])), yes, [yes]).

case((empty_heap(H), heap_size(H, Size), \+ get_from_heap(H, _, _, _)), Size, [0]).
case((list_to_heap([3-c, 1-a, 4-d, 2-b], H), heap_to_list(H, Pairs), heap_size(H, Size)),
     [Pairs, Size], [[[1-a, 2-b, 3-c, 4-d], 4]]).
case((list_to_heap([1-a, 1-b, 0-z, 1-c, 1-d, 1-e], H), heap_to_list(H, Pairs)),
     Pairs, [[0-z, 1-b, 1-a, 1-c, 1-d, 1-e]]).
case((singleton_heap(H, 5, e), add_to_heap(H, 2, b, I), min_of_heap(I, Priority, Key)),
     [Priority, Key], [[2, b]]).
case((list_to_heap([2-b, 1-a], H), get_from_heap(H, Priority, Key, I), heap_to_list(I, Left)),
     [Priority, Key, Left], [[1, a, [2-b]]]).
case((list_to_heap([1-a, 3-c], H), list_to_heap([2-b], I), merge_heaps(H, I, J), heap_to_list(J, Pairs)),
     Pairs, [[1-a, 2-b, 3-c]]).
case((list_to_heap([1-a, 2-b, 3-c], H), delete_from_heap(H, Priority, b, I), heap_to_list(I, Left)),
     [Priority, Left], [[2, [1-a, 3-c]]]).
case((between(0, 40, N), findall(K-K, between(1, N, K), Pairs), list_to_assoc(Pairs, Tree), \+ ( is_assoc(Tree), assoc_to_list(Tree, Pairs) )), N, []).
