% The library on long lists and on many answers. These outcomes are worked out, not recorded.

numbers(List) :- numlist(1, 30000, List).

case((numbers(L), append(L, L, Twice), list_to_set(Twice, L)), yes, [yes]).
case((numbers(L), reverse(L, R), predsort(compare, R, L)), yes, [yes]).
case((numbers(L), findall(X, distinct(X, (member(X, L) ; member(X, L))), L)), yes, [yes]).
case((numbers(L), once(findnsols(30000, X, between(1, inf, X), L))), yes, [yes]).
case((numbers(L), same_length(L, V), dif(V, L), maplist(=, V, L)), yes, []).
case((numbers(L), same_length(L, V), when(ground(V), sum_list(V, S)), maplist(=, V, L)),
     S, [450015000]).
