% Collecting the answers of a goal, and summarising them.

age(ann, 11).
age(bob, 7).
age(cat, 11).
age(dan, 5).

likes(bob, tea, hot).
likes(ann, milk, cold).
likes(bob, milk, hot).
likes(ann, tea, hot).
likes(bob, tea, cold).

case(findall(N-A, age(N, A), List), List, [[ann-11, bob-7, cat-11, dan-5]]).
case(findall(_, fail, List), List, [[]]).
case(findall(X, member(X, [Y, Y]), List), List, [[_, _]]).
case(findall(X, member(X, [1, 2]), List, Tail), [List, Tail], [[[1, 2|V1], V1]]).
case(findall(L, (member(N, [1, 2]), findall(X, between(1, N, X), L)), Lists),
     Lists, [[[1], [1, 2]]]).
case(findall(X, (age(X, _), !), List), List, [[ann]]).
case(findall(X, member(X, [1, 2]), [_]), yes, []).
case(findall(_, _, _), yes, error(instantiation_error)).
case(findall(_, 1, _), yes, error(type_error(callable, 1))).
case(bagof(N, age(N, Age), Names), [Age, Names], [[5, [dan]], [7, [bob]], [11, [ann, cat]]]).
case(bagof(N, A^age(N, A), Names), Names, [[ann, bob, cat, dan]]).
case(bagof(_, fail, _), yes, []).
case(bagof(D, T^likes(Who, D, T), Drinks),
     [Who, Drinks], [[ann, [milk, tea]], [bob, [tea, milk, tea]]]).
case(bagof(D, likes(Who, D, How), Drinks),
     [Who, How, Drinks], [[ann, cold, [milk]], [ann, hot, [tea]], [bob, cold, [tea]], [bob, hot, [tea, milk]]]).
case(bagof(X, (X = Y ; X = Z), List), [Y, Z, List], [[V1, V2, [V1, V2]]]).
case(bagof(X, member(X-Y, [1-f(_), 2-g, 3-f(_)]), List),
     [Y, List], [[g, [2]], [f(_), [1]], [f(_), [3]]]).
case(bagof(_, _, _), yes, error(instantiation_error)).
case(setof(A, N^age(N, A), Ages), Ages, [[5, 7, 11]]).
case(setof(A-Ns, setof(N, age(N, A), Ns), Groups), Groups, [[5-[dan], 7-[bob], 11-[ann, cat]]]).
case(setof(D, W^T^likes(W, D, T), Drinks), Drinks, [[milk, tea]]).
case(setof(W, [D, T]^likes(W, D, T), People), People, [[ann, bob]]).
case(setof(X, member(X, []), _), yes, []).
case(aggregate_all(count, age(_, _), Count), Count, [4]).
case(aggregate_all(count, fail, Count), Count, [0]).
case(aggregate_all(sum(A * 2), age(_, A), Sum), Sum, [68]).
case(aggregate_all(sum(A), member(A, [1, 2.5]), Sum), Sum, [3.5]).
case((aggregate_all(max(A), age(_, A), Max), aggregate_all(min(A), age(_, A), Min)),
     [Max, Min], [[11, 5]]).
case(aggregate_all(max(X), member(X, [1 + 1, 3 - 2]), Max), Max, [2]).
case(aggregate_all(max(_), fail, _), yes, []).
case(aggregate_all(max(A, N), age(N, A), Max), Max, [max(11, ann)]).
case(aggregate_all(min(A, N), age(N, A), Min), Min, [min(5, dan)]).
case(aggregate_all(min(_, _), fail, _), yes, []).
case((aggregate_all(bag(A), age(_, A), Bag), aggregate_all(set(A), age(_, A), Set)),
     [Bag, Set], [[[11, 7, 11, 5], [5, 7, 11]]]).
case(aggregate_all(bag(N), A^age(N, A), Bag), Bag, [[ann, bob, cat, dan]]).
case(aggregate_all(all(count, sum(A), max(A), bag(N), min(A, N)), age(N, A), All),
     All, [all(4, 34, 11, [ann, bob, cat, dan], min(5, dan))]).
case(aggregate_all(count-sum(_), fail, All), All, [0-0]).
case(aggregate_all(count, W, likes(W, _, _), Count), Count, [2]).
case(aggregate_all(sum(A), A, age(_, A), Sum), Sum, [23]).
case(aggregate_all(median, true, _), yes, error(domain_error(aggregate_template, median))).
case(aggregate_all(_, true, _), yes, error(instantiation_error)).
case(aggregate(count, N^age(N, Age), Count), [Age, Count], [[5, 1], [7, 1], [11, 2]]).
case(aggregate(max(A, N), age(N, A), Max), Max, [max(11, ann)]).
case(aggregate(count, fail, _), yes, []).
case(aggregate(count, D, T^likes(Who, D, T), Count), [Who, Count], [[ann, 2], [bob, 2]]).
case(foreach(member(X, [1, 2]), memberchk(X, List)), List, [[1, 2|_]]).
case(foreach(member(X, [1, 2]), X = _), yes, []).
case((foreach(member(X, [1, 2]), dif(X, Y)), member(Y, [1, 2, 3])), Y, [3]).
case(foreach(fail, fail), yes, [yes]).
case((L = [a, f(1.5)], R = r(_, _), foreach(member(X, [1, 2]), arg(X, R, L)), R = r(A, B), same_term(A, L), same_term(B, L)), yes, [yes]).
case((C = f(C, 1.5, Y), foreach(member(X, [1, 2]), (X > 0, C = f(f(_, 1.5, y), _, _)))), Y, [y]).
case(foreach(member(X-Y, [1-A, 2-A]), Y = X), yes, [yes]).

% Sequences of answers.
case(limit(2, between(1, inf, X)), X, [1, 2]).
case(limit(5, age(_, X)), X, [11, 7, 11, 5]).
case(limit(0, true), yes, []).
case(offset(2, age(X, _)), X, [cat, dan]).
case(limit(2, offset(3, between(1, inf, X))), X, [4, 5]).
case(offset(-1, true), yes, error(domain_error(not_less_than_zero, -1))).
case((member(X, [a, b]), limit(2, between(1, 5, Y))), [X, Y], [[a, 1], [a, 2], [b, 1], [b, 2]]).
case(call_nth(age(X, 11), Nth), [X, Nth], [[ann, 1], [cat, 2]]).
case(call_nth(between(5, inf, X), 3), X, [7]).
case(call_nth(true, 2), yes, []).
case(call_nth(true, 0), yes, error(domain_error(not_less_than_one, 0))).
case(distinct(member(X, [b, a, b, 1, 1.0, a, f(x), f(x)])), X, [b, a, 1, 1.0, f(x)]).
case(distinct(Who, likes(Who, What, _)), [Who, What], [[bob, tea], [ann, milk]]).
case(distinct(X, member(X, [f(A, A), f(_, _), f(B, B)])), X, [f(V1, V1), f(_, _)]).
case(limit(3, distinct(X, (between(1, inf, N), X is N // 3))), X, [0, 1, 2]).
case(order_by([asc(Age)], age(Name, Age)), [Age, Name], [[5, dan], [7, bob], [11, ann], [11, cat]]).
case(order_by([desc(Age), desc(Name)], age(Name, Age)),
     [Age, Name], [[11, cat], [11, ann], [7, bob], [5, dan]]).
case(order_by([sideways], true), yes, error(domain_error(order_specifier, sideways))).
case(findnsols(2, X, between(1, 5, X), List), List, [[1, 2], [3, 4], [5]]).
case(findnsols(2, X, between(1, 4, X), List), List, [[1, 2], [3, 4]]).
case(findnsols(2, _, fail, List), List, [[]]).
case(once(findnsols(9, X, between(1, inf, X), List)), List, [[1, 2, 3, 4, 5, 6, 7, 8, 9]]).
case(findnsols(3, X, age(X, _), List, [end]), List, [[ann, bob, cat, end], [dan, end]]).
