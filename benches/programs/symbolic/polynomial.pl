% Symbolic arithmetic on sparse polynomials in four variables: a power, its derivative and a
% value, with terms kept in order by merging.
% expect: 1001-196830

% A polynomial is a list of term(Exponents, Coefficient), in rising order of Exponents.
add([], Q, Q).
add([T|P], Q, Sum) :- add_to(Q, T, P, Sum).

add_to([], T, P, [T|P]).
add_to([term(F, B)|Q], term(E, A), P, Sum) :-
    compare(Order, E, F),
    merge_terms(Order, term(E, A), P, term(F, B), Q, Sum).

merge_terms(<, T, P, U, Q, [T|Sum]) :- add(P, [U|Q], Sum).
merge_terms(>, T, P, U, Q, [U|Sum]) :- add_to(Q, T, P, Sum).
merge_terms(=, term(E, A), P, term(_, B), Q, Sum) :-
    C is A + B,
    ( C =:= 0 -> Sum = Rest ; Sum = [term(E, C)|Rest] ),
    add(P, Q, Rest).

multiply([], _, []).
multiply([term(E, A)|P], Q, Product) :-
    scale(Q, E, A, Scaled),
    multiply(P, Q, Rest),
    add(Scaled, Rest, Product).

scale([], _, _, []).
scale([term(F, B)|Q], E, A, [term(G, C)|Scaled]) :-
    C is A * B,
    add_exponents(E, F, G),
    scale(Q, E, A, Scaled).

add_exponents([], [], []).
add_exponents([I|Is], [J|Js], [K|Ks]) :- K is I + J, add_exponents(Is, Js, Ks).

power(1, P, P) :- !.
power(N, P, Power) :- M is N - 1, power(M, P, Lower), multiply(P, Lower, Power).

% By the first variable.
derivative([], []).
derivative([term([0|_], _)|P], D) :- !, derivative(P, D).
derivative([term([I|Is], A)|P], [term([J|Is], B)|D]) :- J is I - 1, B is A * I, derivative(P, D).

value([], _, Value, Value).
value([term(E, A)|P], Point, Value0, Value) :-
    monomial(E, Point, A, Part),
    Value1 is Value0 + Part,
    value(P, Point, Value1, Value).

monomial([], [], A, A).
monomial([0|Is], [_|Xs], A, Value) :- !, monomial(Is, Xs, A, Value).
monomial([I|Is], [X|Xs], A, Value) :- J is I - 1, B is A * X, monomial([J|Is], [X|Xs], B, Value).

size([], N, N).
size([_|P], N0, N) :- N1 is N0 + 1, size(P, N1, N).

% The tenth power of 1 + z - y + x + w.
round(Size-Value) :-
    power(10, [ term([0,0,0,0], 1), term([0,0,0,1], 1), term([0,0,1,0], -1),
                term([0,1,0,0], 1), term([1,0,0,0], 1) ], P),
    size(P, 0, Size),
    derivative(P, D),
    value(D, [1,2,2,1], 0, Value).

main :- times(72), round(_), fail.
main :- round(Result), write(Result), nl.

times(_).
times(N) :- N > 1, M is N - 1, times(M).
