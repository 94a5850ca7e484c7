:- table path/2, reach/2, cost(_, _, min).

path(X, Z) :- path(X, Y), edge(Y, Z).
path(X, Y) :- edge(X, Y).

reach(X, Y) :- edge(X, Y).
reach(X, Z) :- edge(X, Y), reach(Y, Z).

cost(X, Y, 1) :- edge(X, Y).
cost(X, Z, N) :- cost(X, Y, M), edge(Y, Z), N is M + 1.

edge(a, b).
edge(b, a).
