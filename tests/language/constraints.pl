:- use_module(library(clpfd)).

factorial(0, 1).
factorial(N, F) :- N #> 0, M #= N - 1, F #= N * G, factorial(M, G).

count([], 0).
count([_|List], N) :- N #> 0, N #= M + 1, count(List, M).

collatz(N, M) :- ( N mod 2 #= 0 -> M #= N // 2 ; M #= 3 * N + 1 ).
ratio(A, B, C) :- C #= A // B.

pairs(Options, Pairs) :- X in -2..0, Y in -2 \/ 0..1, X #\= Y, findall(X/Y, labeling(Options, [X, Y]), Pairs).
domains(Variables, Domains) :- maplist(fd_dom, Variables, Domains).

case(( X #> 3, X #< 8, X #\= 5, fd_dom(X, D) ), D, [4 \/ 6..7]).
case(12 #= X * 3, X, [4]).
case(X #= 2 ^ 100 + 1, X, [1267650600228229401496703205377]).
case(2 ^ X #= 1024, X, [10]).
case(X ^ 3 #= -27, X, [-3]).
case(( X * X #= 144, fd_dom(X, D) ), D, [-12 \/ 12]).
case(( X // 3 #= 2, Y div 3 #= -2, domains([X, Y], Ds) ), Ds, [[6..8, -6.. -4]]).
case(( X #= Y + 1, Y in 1 \/ 5, fd_dom(X, D) ), D, [2 \/ 6]).
case(( X #> 0, fd_inf(X, I), fd_sup(X, S), fd_size(X, N) ), I-S-N, [1-sup-sup]).
case(factorial(N, 120), N, [5]).
case(factorial(N, 1), N, [0, 1]).
case(factorial(_, 3), yes, []).
case(factorial(20, F), F, [2432902008176640000]).
case(count(L, 2), L, [[_, _]]).
case(( collatz(6, A), collatz(7, B) ), A-B, [3-22]).
case(( ratio(7, 2, A), \+ ratio(7, 0, _), ratio(10, B, 3) ), A-B, [3-3]).
case(ratio(7.0, 2, _), yes, error(domain_error(clpfd_expression, 7.0))).
case(( X #> Y, Y #> X, X #> 0 ), yes, [yes]).
case(( X #= Y * Y, Y #> X, Y #> 1 ), yes, [yes]).
case(( X #< Y, X = Y ), yes, []).
case(( X #\= Y, X = Y ), yes, []).
case(( X in 1..5, Y in 3..9, X = Y, fd_dom(X, D) ), D, [3..5]).
case(( X in 1..2, dif(X, 1), freeze(X, write(X)), X #\= 1 ), yes, output('2')).
case(B #<==> (_ // 0 #= 1), B, [0]).
case(( X in 1..3, B #<==> X #> 5 ), B, [0]).
case(( X #= 1 #\/ X #= 2, X #\= 1 ), X, [2]).
case(( X in 1..2, Y in 3..4, zcompare(O, X, Y) ), O, [<]).
case(( zcompare(O, X, 2), O = (=) ), X, [2]).
case(( [X, Y] ins 1 \/ 3, Z in 1..3, all_distinct([X, Y, Z]) ), Z, [2]).
case(( [X, Y, Z] ins 1..2, all_distinct([X, Y, Z]) ), yes, []).
case(( element(I, [1, 3, 5], V), V #> 1, domains([I, V], Ds) ), Ds, [[2..3, 3 \/ 5]]).
case(( element(I, [_, B], V), I = 2, V == B ), yes, [yes]).
case(( X #\= 5, X #\= 7, X #\= 6, X #>= 5, fd_dom(X, D) ), D, [8..sup]).
case(( X #\= 5, X #\= 9, X #=< 9, fd_dom(X, D) ), D, [inf..4 \/ 6..8]).
case(( X in 1 \/ 100000 \/ 200000, X #> 1, X #< 200000 ), X, [100000]).
case(( X in 1 \/ 100000, X #> 1, X #< 100000 ), yes, []).
case(( tuples_in([[X, Y]], [[3, 0], [4, 1]]), tuples_in([[X, Y]], [[4, 1], [5, 1]]) ), X-Y, [4-1]).
case(( L = [_, _, _], global_cardinality(L, [1-2, 3-_]), label(L) ), L, [[1, 1, 3], [1, 3, 1], [3, 1, 1]]).
case(( L = [_, _, _], circuit(L), label(L) ), L, [[2, 3, 1], [3, 1, 2]]).
case(( L = [_, _, _], L ins 1..3, chain(L, #<) ), L, [[1, 2, 3]]).
case(( [X, Y] ins 0..2, serialized([X, Y], [2, 3]), label([X, Y]) ), X-Y, [0-2]).
case(( [X, Y] ins 0..2, cumulative([task(X, 2, _, 2, _), task(Y, 3, _, 1, _)], [limit(2)]), label([X, Y]) ), X-Y, [0-2]).
case(( [X, Y] ins 0..1, disjoint2([r(0, 1, 0, 1), r(X, 1, Y, 1)]), label([X, Y]) ), X-Y, [0-1, 1-0, 1-1]).
case(( X in 1..3, Y #> X, copy_term([X, Y], [A, B], Goals), maplist(call, Goals), B = 2 ), A, [1]).
case(pairs([down], P), P, [[0/1, 0/ -2, -1/1, -1/0, -1/ -2, -2/1, -2/0]]).
case(pairs([ff], P), P, [[-2/0, -2/1, -1/ -2, -1/0, -1/1, 0/ -2, 0/1]]).
case(pairs([max, down], P), P, [[0/1, -1/1, -2/1, 0/ -2, -1/0, -2/0, -1/ -2]]).
case(pairs([min], P), P, [[-2/0, -2/1, -1/ -2, 0/ -2, -1/0, -1/1, 0/1]]).
case(pairs([min, enum], P), P, [[-2/0, -2/1, -1/ -2, -1/0, -1/1, 0/ -2, 0/1]]).
case(( [X, Y] ins 0..1, labeling([max(X + Y), min(Y)], [X, Y]) ), X-Y, [1-1, 1-0, 0-1, 0-0]).
case(( X #> 0, label([X]) ), yes, error(instantiation_error)).
case(labeling([ff, ffc], []), yes, error(domain_error(consistent_labeling_options, [ff, ffc]))).
case(_ #= a, yes, error(domain_error(clpfd_expression, a))).
case(( X in 1..3, X = 1.0 ), yes, error(type_error(integer, 1.0))).
case(_ in 1.0..2, yes, error(domain_error(clpfd_domain, 1.0..2))).
case(2 #<==> _, yes, error(domain_error(clpfd_reifiable_expression, 2))).
case(( X in 1..2 \/ 5 \/ 60, Y in 0..99, Y #= X + 30, labeling([down], [X]) ), X-Y, [60-90, 5-35, 2-32, 1-31]).
case(( X in 0..200, Y in 0..200, X + Y #= 200, X #> 196, X #\= 198, label([Y]) ), X-Y, [200-0, 199-1, 197-3]).
case(( X in 1..4, freeze(X, ( X mod 2 =:= 1, member(Y, [a, b]) )), label([X]) ), X-Y, [1-a, 1-b, 3-a, 3-b]).
case(( length(Xs, 6), Xs ins 0..9, sum(Xs, #=, 30), Xs = [9, 8, 7, A, B, C], A = B, C = 2 ), A, [2]).
case(( numlist(1, 60, Known), append(Known, [A, B], Xs), Xs ins 1..62, all_different(Xs), label(Xs) ),
     A-B, [61-62, 62-61]).
% A search that leaves some of them open does not count their values.
case(( length(Xs, 6), Xs ins 1..9, [A, B, C] ins 1..2, all_different([A, B, C|Xs]), once(label(Xs)) ),
     Xs, [[3, 4, 5, 6, 7, 8]]).
