% An expression too deep for any native stack.

nested(0, 1) :- !.
nested(Depth, Sum + 1) :- Less is Depth - 1, nested(Less, Sum).

case((nested(100000, E), X is E), X, [100001]).
