:- use_module(library(clpfd)).
:- discontiguous(case/3).

domain(Written, Domain) :- X in Written, fd_dom(X, Domain).

case(domain({3, 1, 4}, D), D, [1\/3..4]).
case(domain({1, 3} \/ 5..6, D), D, [1\/3\/5..6]).
case(domain(\ (1..3), D), D, [inf..0\/4..sup]).
case(domain(\ \ (1..3) \/ 9, D), D, [1..3\/9]).
case(domain({1..3}, _), yes, error(domain_error(clpfd_domain, {1..3}))).

case((element(2, [_, B], X), X == B), yes, [yes]).
case(element(3, [_, _], _), yes, []).

% The result of an operation on the sets of two domains, as a domain.
operation(Name, Left, Right, Domain) :-
    range_to_fdset(Left, A), range_to_fdset(Right, B), call(Name, A, B, C), fdset_to_range(C, Domain).
relation(Name, Left, Right) :- range_to_fdset(Left, A), range_to_fdset(Right, B), call(Name, A, B).
of_set(Name, Domain, Value) :- range_to_fdset(Domain, Set), call(Name, Set, Value).

case(operation(fdset_union, 1..3, 4..sup, D), D, [1..sup]).
case(operation(fdset_intersection, inf..3, 0\/2..sup, D), D, [0\/2..3]).
case(operation(fdset_subtract, 1..9, 2..9, D), D, [1]).
case(operation(fdset_subtract, 1..2, 0..9, D), D, [1..0]).
case(relation(fdset_subset, 2..3, 1..4), yes, [yes]).
case(relation(fdset_subset, 2..5, 1..4), yes, []).
case(relation(fdset_disjoint, 1\/3, 2\/4), yes, [yes]).
case(relation(fdset_intersect, 1..3, 3..4), yes, [yes]).
case(relation(fdset_eq, 1\/2\/3, 1..3), yes, [yes]).
case(of_set(fdset_size, 1..3\/7, N), N, [4]).
case(of_set(fdset_size, 1..sup, N), N, [sup]).
case(of_set(fdset_min, inf..3\/7, N), N, [inf]).
case(of_set(fdset_max, inf..3\/7, N), N, [7]).
case(of_set(fdset_to_list, 7\/1..2, L), L, [[1, 2, 7]]).
case(of_set(fdset_singleton, 4..4, N), N, [4]).
case((list_to_fdset([3, 1], S), fdset_member(X, S)), X, [1, 3]).
case((list_to_fdset([3, 1], S), member(X, [2, 3]), fdset_member(X, S)), X, [3]).
case((list_to_fdset([], S), empty_fdset(S), is_fdset(S), \+ fdset_min(S, _)), yes, [yes]).
case((range_to_fdset(1..3\/5..sup, S), fdset_parts(S, L, H, R), fdset_to_range(R, D)), L-H-D, [1-3-(5..sup)]).
case((range_to_fdset(5..6, R), fdset_parts(S, 1, 2, R), fdset_to_range(S, D)), D, [1..2\/5..6]).
case((range_to_fdset(5..6, R), fdset_parts(_, 1, 4, R)), yes, []).
case((fdset_interval(A, 1, 3), fdset_del_element(A, 2, B), fdset_add_element(B, 9, C), X in_set C, indomain(X)), X, [1, 3, 9]).
case((X in 1..4, X #\= 2, fd_set(X, S), fdset_complement(S, C), Y in 1..5, Y in_set C #<==> 1, indomain(Y)), Y, [2, 5]).

case((global_cardinality([X, Y], [1-1, 2-1], [cost(C, [[1, 5], [2, 3]])]), label([X, Y])), X-C, [1-4, 2-7]).
case((global_cardinality([X, 1], [1-1, 2-1], [consistency(value)]), indomain(X)), X, [2]).

no_two_ones(L) :- automaton(L, [source(a), sink(a), sink(b)], [arc(a, 0, a), arc(a, 1, b), arc(b, 0, a)]).
zeros(L, N) :- automaton(_, _, L, [source(s), sink(s)], [arc(s, 0, s, [C + 1]), arc(s, 1, s)], [C], [0], [N]).

case((L = [_, _], no_two_ones(L), label(L)), L, [[0, 0], [0, 1], [1, 0]]).
case(no_two_ones([]), yes, [yes]).
case(automaton([_], [source(a), sink(b)], [arc(a, 0, a)]), yes, []).
case(automaton([_], [source(a), sink(a)], [arc(a, x, a)]), yes, error(type_error(integer, x))).
case(zeros([0, 1, 0], N), N, [2]).
case((L = [_, _, _], zeros(L, 1), label(L)), L, [[0, 1, 1], [1, 0, 1], [1, 1, 0]]).
case(automaton([5-1, 6-2], P-Q, [0, 0], [source(s), sink(s)], [arc(s, 0, s, [C + P * Q])], [C], [0], F), F, [[17]]).

shuffled(Options, Sorted) :-
    X in 1..2\/9, Y in 1..3, X #\= Y, findall(X-Y, labeling(Options, [X, Y]), Found), msort(Found, Sorted).

case((member(Options, [[random_value(1)], [random_variable(2), down], [random_value(3), enum, random_variable(3)]]),
      shuffled(Options, [1-2, 1-3, 2-1, 2-3, 9-1, 9-2, 9-3])), yes, [yes, yes, yes]).
case((X in 1..20, findall(X, labeling([random_value(1)], [X]), L), \+ msort(L, L)), yes, [yes]).
case(labeling([random_value(1), down], []), yes, error(domain_error(consistent_labeling_options, [random_value(1), down]))).
