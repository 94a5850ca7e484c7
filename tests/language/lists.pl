% The list library, in every mode that it has.

by_length(Order, A, B) :- atom_length(A, M), atom_length(B, N), compare(Order, M, N).

keeping_ties(Order, A-_, B-_) :- ( A =< B -> Order = (<) ; Order = (>) ).

case(member(X, [a, b, a]), X, [a, b, a]).
case(limit(3, member(a, List)), List, [[a|_], [_, a|_], [_, _, a|_]]).
case(member(_, nothing), yes, []).
case(memberchk(f(X), [g(1), f(2), f(3)]), X, [2]).
case(memberchk(a, List), List, [[a|_]]).
case(memberchk(a, [b|c]), yes, error(type_error(list, c))).
case(append([a], [b], List), List, [[a, b]]).
case(append(Front, Back, [1, 2]), [Front, Back], [[[], [1, 2]], [[1], [2]], [[1, 2], []]]).
case(append(Front, [c], [a, b, c]), Front, [[a, b]]).
case(limit(2, append(Front, [z], List)), [Front, List], [[[], [z]], [[V1], [V1, z]]]).
case(append([[a], [], [b, c]], List), List, [[a, b, c]]).
case(append([X, Y], [1]), [X, Y], [[[], [1]], [[1], []]]).
case(append(_, [1]), yes, error(instantiation_error)).
case(prefix(Front, [a, b]), Front, [[], [a], [a, b]]).
case(length([a, b], N), N, [2]).
case(length(List, 2), List, [[_, _]]).
case(limit(2, length([a|Tail], N)), [Tail, N], [[[], 1], [[_], 2]]).
case(length(_, -1), yes, error(domain_error(not_less_than_zero, -1))).
case(length(a, _), yes, error(type_error(list, a))).
case(length([a], a), yes, error(type_error(integer, a))).
case((proper_length([a, b], N), \+ proper_length([a|_], _)), N, [2]).
case(same_length([a, b], List), List, [[_, _]]).
case(reverse([1, 2, 3], List), List, [[3, 2, 1]]).
case(once(reverse(List, [1, 2])), List, [[2, 1]]).
case((nth0(1, [a, b, c], X), nth1(6, [a, b, c, d, e, f], Y)), [X, Y], [[b, f]]).
case(nth0(Index, [a, b, a], a), Index, [0, 2]).
case(nth1(Index, [a, b], X), [Index, X], [[1, a], [2, b]]).
case(nth0(2, List, x), List, [[_, _, x|_]]).
case(nth0(3, [a], _), yes, []).
case(nth1(0, [a], _), yes, []).
case(nth1(a, [a], _), yes, error(type_error(integer, a))).
case(nth0(1, [a, b, c], X, Others), [X, Others], [[b, [a, c]]]).
case(nth1(Index, [a, b], X, Others), [Index, X, Others], [[1, a, [b]], [2, b, [a]]]).
case(nth1(Index, List, x, [a, b]), [Index, List], [[1, [x, a, b]], [2, [a, x, b]], [3, [a, b, x]]]).
case(nth1(2, List, x, [a, b]), List, [[a, x, b]]).
case(last([a, b, c], X), X, [c]).
case(last([], _), yes, []).
case(limit(2, last(List, z)), List, [[z], [_, z]]).
case(nextto(X, Y, [1, 2, 3]), [X, Y], [[1, 2], [2, 3]]).
case(select(X, [a, b, c], Others), [X, Others], [[a, [b, c]], [b, [a, c]], [c, [a, b]]]).
case(select(x, List, [a, b]), List, [[x, a, b], [a, x, b], [a, b, x]]).
case(selectchk(a, [b, a, c, a], Others), Others, [[b, c, a]]).
case(select(a, [a, b, a], x, List), List, [[x, b, a], [a, b, x]]).
case(selectchk(a, [a, b, a], x, List), List, [[x, b, a]]).
case(permutation([1, 2, 3], List),
     List, [[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]]).
case(permutation(List, [1, 2, 3]),
     List, [[1, 2, 3], [1, 3, 2], [2, 1, 3], [3, 1, 2], [2, 3, 1], [3, 2, 1]]).
case(permutation([1|Tail], [2, 1]), Tail, [[2]]).
case(permutation([1, 2], [_]), yes, []).
case(limit(4, permutation(List, Other)),
     [List, Other], [[[], []], [[V1], [V1]], [[V2, V3], [V2, V3]], [[V4, V5], [V5, V4]]]).
case(permutation(a, _), yes, error(type_error(list, a))).
case(flatten([a, [b, [[], c]], [X]], List), [X, List], [[V1, [a, b, c, V1]]]).
case(flatten(a, List), List, [[a]]).
case(flatten([a, [b]], [a, [b]]), yes, []).
case(delete([a, f(1), b, f(2)], f(_), List), List, [[a, b]]).
case(clumped([a, a, b, a], Runs), Runs, [[a-2, b-1, a-1]]).
case(numlist(2, 5, List), List, [[2, 3, 4, 5]]).
case(numlist(3, 1, _), yes, []).
case(numlist(1, a, _), yes, error(type_error(integer, a))).
case((sum_list([1, 2.5], X), sumlist([], Y)), [X, Y], [[3.5, 0]]).
case(sum_list([a], _), yes, error(type_error(evaluable, a/0))).
case((max_list([1, 3, 2], X), min_list([2, 1.5], Y)), [X, Y], [[3, 1.5]]).
case(max_list([], _), yes, []).
case((max_member(X, [1, f(a), b]), min_member(Y, [b, 1, f(a)])), [X, Y], [[f(a), 1]]).
case((max_member(@>=, X, [2, 1, 3]), min_member(@>=, Y, [2, 1, 3])), [X, Y], [[1, 3]]).
case(max_member(_, []), yes, []).
case((is_set([a, b, _]), \+ is_set([a, b, a]), \+ is_set([a|_])), yes, [yes]).
case(list_to_set([b, X, 1, b, 1.0, X, a], Set), [X, Set], [[V1, [b, V1, 1, 1.0, a]]]).
case(list_to_set(nothing, _), yes, error(type_error(list, nothing))).
case(subtract([a, b, c, a], [a, d], List), List, [[b, c]]).
case(intersection([a, b, a], [a, c], List), List, [[a, a]]).
case(union([a, b, a], [b, c], List), List, [[a, a, b, c]]).
case((subset([a, c], [c, b, a]), \+ subset([d], [a])), yes, [yes]).
case(predsort(by_length, [ccc, a, bb, d, ee], List), List, [[a, bb, ccc]]).
case(predsort(keeping_ties, [2-a, 1-b, 2-c, 1-d, 2-e], List), List, [[1-b, 1-d, 2-a, 2-c, 2-e]]).
case(predsort(compare, [], List), List, [[]]).
case(predsort([_, _, _]>>fail, [a, b], _), yes, []).

% Pairs and options.
case(pairs_keys_values([a-1, b-2], Keys, Values), [Keys, Values], [[[a, b], [1, 2]]]).
case(pairs_keys_values(Pairs, [a, b], _), Pairs, [[a-_, b-_]]).
case((pairs_keys([a-1, b-2], Keys), pairs_values([a-1, b-2], Values)),
     [Keys, Values], [[[a, b], [1, 2]]]).
case(group_pairs_by_key([a-1, a-2, b-3, a-4], Groups), Groups, [[a-[1, 2], b-[3], a-[4]]]).
case(transpose_pairs([a-2, b-1], Pairs), Pairs, [[1-b, 2-a]]).
case(map_list_to_pairs(atom_length, [abc, d], Pairs), Pairs, [[3-abc, 1-d]]).
case((option(size(X), [colour(red), size(2), size(3)]), option(depth(Y), [depth = 4])),
     [X, Y], [[2, 4]]).
case(option(size(X), [], 1), X, [1]).
case(option(size(2), [size(1)], 2), yes, []).
case(select_option(a(X), [b(1), a(2)], Others), [X, Others], [[2, [b(1)]]]).
case(merge_options([a(1), c(2)], [b(1), a(2)], Merged), Merged, [[a(1), b(1), c(2)]]).
case((freeze(X, X > 1), memberchk(X, [1, 2, 3])), X, [2]).
case((freeze(X, fail), memberchk(f(a, Y), [f(X, 1), g(a, 2), f(b, 3), f(a, 4)])), Y, [4]).
case(memberchk(f(X, X), [f(1, 2), a, [b], 1.5, f(3, 3)]), X, [3]).
case(memberchk(f(_, 1.5), [f(a, 2.5), f(b, "text"), X]), X, [f(_, 1.5)]).
case(nth0(2, List, x, [a, b, c]), List, [[a, b, x, c]]).
case(nth0(2, [a|Tail], x, [Y, b, c]), Y-Tail, [a-[b, x, c]]).
case(nth0(2, [a, b], _, _), yes, []).
case(nth1(3, [a|Tail], x), Tail, [[_, x|_]]).
case((List = [a, b|List], is_list(List)), yes, []).
case((numlist(1, 5, Front), append(Front, Tail, List), Tail = [6, 7], length(List, N), nth1(6, List, X)), N-X, [7-6]).
