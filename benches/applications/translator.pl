% Runs a small functional language by translating each equation to a clause and asserting it. A
% function that is passed as a value is looked up and called at run time.
% expect: [121393,33750375000,783,31,59049]
:- dynamic function/2.

main :-
    findall(Left = Right, equation(Left = Right), Equations),
    forall(member(Left = _, Equations), declare(Left)),
    maplist(define, Equations),
    maplist(evaluate, [ fibonacci(26),
                        fold(plus, 0, map(compose(plus(1), times(3)), range(1, 150000))),
                        size(primes(range(2, 6000))),
                        depth(fold(insert, leaf, map(scatter, range(1, 15000)))),
                        decimal(power(succ(succ(succ(zero))), unary(10))) ], Values),
    writeln(Values).

equation(fibonacci(N) = if(N < 2, N, fibonacci(N - 1) + fibonacci(N - 2))).
equation(plus(X, Y) = X + Y).
equation(times(X, Y) = X * Y).
equation(scatter(X) = X * X * 7919 mod 100003).
equation(compose(F, G, X) = apply(F, [apply(G, [X])])).
equation(range(Low, High) = if(Low > High, [], [Low | range(Low + 1, High)])).
equation(map(_, []) = []).
equation(map(F, [X | Xs]) = [apply(F, [X]) | map(F, Xs)]).
equation(fold(_, Sum, []) = Sum).
equation(fold(F, Sum, [X | Xs]) = fold(F, apply(F, [X, Sum]), Xs)).
equation(filter(_, []) = []).
equation(filter(F, [X | Xs]) = if(apply(F, [X]), [X | filter(F, Xs)], filter(F, Xs))).
equation(size([]) = 0).
equation(size([_ | Xs]) = 1 + size(Xs)).
equation(spares(P, X) = (X mod P > 0)).
equation(primes([]) = []).
equation(primes([P | Xs]) = [P | primes(filter(spares(P), Xs))]).
equation(insert(X, leaf) = node(leaf, X, leaf)).
equation(insert(X, node(L, Y, R)) = if(X < Y, node(insert(X, L), Y, R), node(L, Y, insert(X, R)))).
equation(depth(leaf) = 0).
equation(depth(node(L, _, R)) = 1 + max(depth(L), depth(R))).
equation(add(zero, Y) = Y).
equation(add(succ(X), Y) = succ(add(X, Y))).
equation(multiply(zero, _) = zero).
equation(multiply(succ(X), Y) = add(Y, multiply(X, Y))).
equation(power(_, zero) = succ(zero)).
equation(power(X, succ(Y)) = multiply(X, power(X, Y))).
equation(unary(N) = if(N > 0, succ(unary(N - 1)), zero)).
equation(decimal(zero) = 0).
equation(decimal(succ(X)) = 1 + decimal(X)).

declare(Left) :- functor(Left, Name, Arity), ( function(Name, Arity) -> true ; assertz(function(Name, Arity)) ).

define(Left = Right) :-
    Left =.. [Name | Patterns],
    goal_of(Name, Patterns, Value, Head),
    body_of(Right, Value, Body),
    assertz((Head :- Body)).

evaluate(Expression, Value) :- body_of(Expression, Value, Goal), once(Goal).

goal_of(Name, Arguments, Value, Goal) :-
    atom_concat('fn ', Name, Predicate),
    append(Arguments, [Value], All),
    Goal =.. [Predicate | All].

body_of(Expression, Value, Body) :-
    phrase(translated(Expression, Result), Goals),
    foldl([Goal, (Goal, Rest), Rest]>>true, Goals, Body, Value = Result).

translated(X, X) --> { var(X) ; atomic(X) }, !.
translated(if(Test, Then, Else), Value) --> !,
    translated(Test, Truth),
    { body_of(Then, Value, Yes), body_of(Else, Value, No) },
    [( Truth == true -> Yes ; No )].
translated(Expression, Value) -->
    { Expression =.. [Name | Parts], length(Parts, Arity) },
    foldl(translated, Parts, Values),
    { Term =.. [Name | Values] },
    (   { memberchk(Name, [+, -, *, mod, max]) } -> [Value is Term]
    ;   { memberchk(Name, [<, >]) } -> [( Term -> Value = true ; Value = false )]
    ;   { Term = apply(Function, Arguments) } -> [reduce(Function, Arguments, Value)]
    ;   { function(Name, Arity) } -> { goal_of(Name, Values, Value, Goal) }, [Goal]
    ;   { Value = Term }
    ).

% With too few arguments, the application is itself a value.
reduce(Function, Arguments, Value) :-
    Function =.. [Name | Given],
    append(Given, Arguments, All),
    length(All, Arity),
    (   function(Name, Arity) -> goal_of(Name, All, Value, Goal), call(Goal)
    ;   Value =.. [Name | All]
    ).
