:- use_module(library(clpfd)).

right(Sum, [A, B, C]) :-
    [A, B, C] ins 1..Sum, A #< B, A + B + C #= Sum, A * A + B * B #= C * C,
    label([A, B, C]).

half(Whole, Half) :- Whole #= 2 * Half.
