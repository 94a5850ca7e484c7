% Tables give their answers in no promised order, so most cases sort them.

:- table left/2, right/2, double/2, even/1, odd/1, sum//1, general/2, fib/2, unreached/1, guarded/1.
:- table route(_, _, min), longest(_, max), one(_, first), latest(_, last), total(_, sum),
         joined(_, lattice(union_of/3)), best(_, po(no_worse/2)), both(_, max, min).
:- table (member_of/2) as incremental.
:- dynamic in_group/2 as incremental.
:- table counted/1, plain/1.

edge(a, b, 1). edge(b, c, 1). edge(c, a, 1). edge(a, c, 5). edge(c, d, 2).
node(N) :- member(N, [a, b, c, d, e]).

left(X, Z) :- left(X, Y), edge(Y, Z, _).
left(X, Y) :- edge(X, Y, _).
right(X, Y) :- edge(X, Y, _).
right(X, Z) :- edge(X, Y, _), right(Y, Z).
double(X, Z) :- double(X, Y), double(Y, Z).
double(X, Y) :- edge(X, Y, _).
even(0).
even(N) :- odd(M), M < 6, N is M + 1.
odd(N) :- even(M), N is M + 1.
sum(V) --> sum(A), [-], [B], { V is A - B }.
sum(V) --> [V].
general(X, X).
general(X, f(X, _)).
general(X, Y) :- general(X, Y).
fib(0, 0) :- !.
fib(1, 1) :- !.
fib(N, F) :- A is N - 1, B is N - 2, fib(A, G), fib(B, H), F is G + H.
unreached(N) :- node(N), tnot(left(a, N)).
guarded(a).
guarded(Y) :- guarded(X), catch(( right(X, Y), ( Y == d -> throw(no) ; true ) ), no, fail).

route(X, Y, C) :- edge(X, Y, C).
route(X, Z, C) :- route(X, Y, A), route(Y, Z, B), C is A + B.
longest(k, N) :- member(N, [2, 3, 1]).
one(k, N) :- member(N, [2, 3, 1]).
latest(k, N) :- member(N, [2, 3, 1]).
total(k, N) :- member(N, [2, 2, 1]).
joined(X, [Y]) :- edge(X, Y, _).
joined(X, Set) :- edge(X, Y, _), joined(Y, Set).
union_of(A, B, C) :- ord_union(A, B, C).
best(k, N) :- member(N, [2, 1, 3]).
no_worse(Old, New) :- Old =< New.
both(k, N, N) :- member(N, [2, 3, 1]).

member_of(X, G) :- in_group(X, G).
member_of(X, G) :- member_of(X, H), in_group(H, G).
counted(N) :- flag(fillings, N, N + 1).
plain(1). plain(1).

sorted(Template, Goal, Sorted) :- findall(Template, Goal, All), msort(All, Sorted).

:- table listed/2.
listed(1, a).
listed(2, b).

:- table followed/1 as incremental.
followed(1).

case(sorted(Y, left(a, Y), L), L, [[a, b, c, d]]).
case(sorted(Y, right(b, Y), L), L, [[a, b, c, d]]).
case(sorted(X, double(X, X), L), L, [[a, b, c]]).
case(aggregate_all(count, double(_, _), N), N, [12]).
case(( once(right(c, _)), sorted(Y, right(c, Y), L) ), L, [[a, b, c, d]]).
case(left(d, _), yes, []).
case(sorted(N, odd(N), L), L, [[1, 3, 5, 7]]).
case(phrase(sum(V), [7, -, 2, -, 1]), V, [4]).
case(aggregate_all(count, general(_, _), N), N, [2]).
case(( general(X, Y), nonvar(Y) ), X-Y, [A-f(A, _)]).
case(fib(100, F), F, [354224848179261915075]).
case(unreached(N), N, [e]).
case(sorted(X, guarded(X), L), L, [[a, b, c]]).
case(sorted(Y-C, route(a, Y, C), L), L, [[a-3, b-1, c-2, d-4]]).
case(( longest(k, A), one(k, B), latest(k, C), total(k, D), best(k, E) ), [A, B, C, D, E], [[3, 2, 1, 5, 1]]).
case(both(k, A, B), A-B, [3-1]).
case(joined(b, Set), Set, [[a, b, c, d]]).
case(longest(k, 3), yes, error(uninstantiation_error(3))).
case(( assertz(in_group(ann, staff)), assertz(in_group(staff, all)), sorted(G, member_of(ann, G), A),
       retract(in_group(staff, all)), sorted(G, member_of(ann, G), B) ), A-B, [[all, staff]-[staff]]).
case(( counted(A), counted(B), abolish_all_tables, counted(C), abolish_table_subgoals(counted(_)), counted(D) ),
     [A, B, C, D], [[0, 0, 1, 2]]).
case(( findall(X, plain(X), A), untable(plain/1), findall(X, plain(X), B) ), A-B, [[1]-[1, 1]]).
case(catch(( dif(X, b), left(a, X) ), error(type_error(Type, _), _), true), Type, [free_of_attvar]).
case(tnot(edge(a, a, 1)), yes, error(permission_error(tnot, non_tabled_procedure, edge/3))).
case(table(wrong(mode)), yes, error(domain_error(tabled_mode, mode))).

case(predicate_property(followed(_), incremental), yes, [yes]).
case((member(N, [1, 3]), not_exists(listed(N, _))), N, [3]).
case((tfindall(N, listed(N, _), L), msort(L, Sorted)), Sorted, [[1, 2]]).
case((abolish_all_tables, listed(1, _), member(N, [1, 2]), current_table(listed(N, _), _)), N, [1]).
case((abolish_all_tables, listed(2, _), current_table(G, _)), G, [listed(2, _)]).
case((listed(2, _), context_module(M), abolish_module_tables(M), current_table(listed(2, _), _)), yes, []).
