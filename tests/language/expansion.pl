% A program's expansions apply from the very next term on.

term_expansion(pair(X), [single(X), single(f(X))]).
pair(1).

goal_expansion(old(X), X = new).
guarded(X) :- catch(once(old(X)), _, fail).

larger(X, Y, Z), X >= Y => Z = X.
larger(_, Y, Z) => Z = Y.

case(single(X), X, [1, f(1)]).
case(larger(1, 2, X), X, [2]).
case(guarded(X), X, [new]).
