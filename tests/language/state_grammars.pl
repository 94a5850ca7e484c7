% With library(apply_macros), phrase/3 passes any state.

:- use_module(library(apply_macros)).

swap(Left-Right, Right-Left).

swapped(Pair, Swapped) :- phrase(swap, Pair, Swapped).

case(swapped(a-b, Pair), Pair, [b-a]).
