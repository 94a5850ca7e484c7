% Every way to colour a ring of 22 nodes, with chords of two lengths, in four colours.
% expect: 1732896
:- use_module(library(clpfd)).

colouring(N, Colours) :-
    length(Colours, N), Colours ins 1..4,
    apart(Colours, 1), apart(Colours, 3), apart(Colours, 8),
    labeling([ff], Colours).

% Each node differs from the one this far on.
apart(Colours, Distance) :-
    length(Front, Distance), append(Front, Back, Colours), append(Back, Front, Turned),
    differ(Colours, Turned).

differ([], []).
differ([A|As], [B|Bs]) :- A #\= B, differ(As, Bs).

main :- findall(x, colouring(22, _), All), length(All, Count), write(Count), nl.
