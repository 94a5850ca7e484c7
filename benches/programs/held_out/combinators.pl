% A compiler from lambda terms to combinators, and a reducer whose graph shares work through
% logic variables. Its rules are found and applied with functor/3 and arg/3.
% expect: 377

% A node is a number, a combinator, or ap(Function, Argument, Value), Value being bound once known.
compile(lambda(X, Body), Code) :- !, compile(Body, Inner), abstract(Inner, X, Code).
compile([F|Arguments], Code) :- !, compile(F, Head), compile_all(Arguments, Head, Code).
compile(Leaf, Leaf).

compile_all([], Code, Code).
compile_all([A|As], F, Code) :- compile(A, X), compile_all(As, ap(F, X, _), Code).

abstract(v(X), X, i) :- !.
abstract(ap(F, A, _), X, Code) :- !, abstract(F, X, G), abstract(A, X, B), combine(G, B, Code).
abstract(Leaf, _, ap(k, Leaf, _)).

combine(ap(k, F, _), ap(k, A, _), ap(k, ap(F, A, _), _)) :- !.
combine(ap(k, F, _), i, F) :- !.
combine(ap(k, F, _), A, ap(ap(b, F, _), A, _)) :- !.
combine(F, ap(k, A, _), ap(ap(c, F, _), A, _)) :- !.
combine(F, A, ap(ap(s, F, _), A, _)).

% A value is a number, a truth value, or a combinator holding the arguments that it has so far.
evaluate(ap(F, A, Known), Value) :-
    !,
    ( var(Known) -> evaluate(F, Function), supply(Function, A, Known) ; true ),
    Value = Known.
evaluate(Value, Value).

supply(Function, Argument, Value) :-
    functor(Function, Name, Held),
    Count is Held + 1,
    functor(Fuller, Name, Count),
    arg(Count, Fuller, Argument),
    share(Held, Function, Fuller),
    ( needs(Name, Count) -> reduce(Fuller, Next), evaluate(Next, Value) ; Value = Fuller ).

share(0, _, _) :- !.
share(N, From, To) :- arg(N, From, X), arg(N, To, X), M is N - 1, share(M, From, To).

needs(i, 1).
needs(k, 2).
needs(s, 3).
needs(b, 3).
needs(c, 3).
needs(y, 1).
needs(if, 3).
needs(plus, 2).
needs(minus, 2).
needs(less, 2).

reduce(i(X), X).
reduce(k(X, _), X).
reduce(s(F, G, X), ap(ap(F, X, _), ap(G, X, _), _)).
reduce(b(F, G, X), ap(F, ap(G, X, _), _)).
reduce(c(F, G, X), ap(ap(F, X, _), G, _)).
reduce(y(F), ap(F, ap(y, F, _), _)).
reduce(if(Test, Then, Else), Next) :- ( evaluate(Test, yes) -> Next = Then ; Next = Else ).
reduce(plus(X, Y), Z) :- evaluate(X, A), evaluate(Y, B), Z is A + B.
reduce(minus(X, Y), Z) :- evaluate(X, A), evaluate(Y, B), Z is A - B.
reduce(less(X, Y), Z) :- evaluate(X, A), evaluate(Y, B), ( A < B -> Z = yes ; Z = no ).

fibonacci([y, lambda(f, lambda(n,
    [if, [less, v(n), 2], v(n),
         [plus, [v(f), [minus, v(n), 1]], [v(f), [minus, v(n), 2]]]]))]).

round(Value) :- fibonacci(F), compile([F, 14], Graph), evaluate(Graph, Value).

main :- times(42), round(_), fail.
main :- round(Result), write(Result), nl.

times(_).
times(N) :- N > 1, M is N - 1, times(M).
