% Rules written with =>, whose heads match a goal without binding it.

kind(Shape, Kind), Shape = circle(_) => Kind = round.
kind(Shape, Kind), square(_) = Shape => Kind = angular.
kind(_, Kind) => Kind = unknown.

twins(X, X, Answer) => Answer = same.
twins(_, _, Answer) => Answer = different.

% Only a unification that opens the guard is part of the head.
later(X, Y), nonvar(Y), X = f(_) => true.
inner(g(X)), X = f(_) => true.

size([], Size) => Size = 0.
size([_|Rest], Size) => size(Rest, Smaller), Size is Smaller + 1.

commits(X) => X = 1.
commits(X) => X = 2.

literal("text", Answer) => Answer = string.
literal(1.5, Answer) => Answer = float.

:- dynamic(stored/2).
stored(a, Answer) => Answer = letter.
stored(X, Answer), X = f(_) => Answer = compound.

:- dynamic(added/1).

case(kind(X, K), X-K, [_-unknown]).
case(kind(circle(1), K), K, [round]).
case(kind(square(1), K), K, [angular]).
case(twins(_, _, A), A, [different]).
case(twins(X, X, A), A, [same]).
case(twins(f(1), f(1), A), A, [same]).
case(twins(f(_), f(1), A), A, [different]).
case(later(X, a), X, [f(_)]).
case(inner(g(X)), X, [f(_)]).
case(size([a, b], N), N, [2]).
case(size([a|_], _), yes, error(existence_error(matching_rule, size(_, _)))).
case(commits(X), X, [1]).
case(commits(2), yes, []).
case(literal("text", A), A, [string]).
case(literal(_, _), yes, error(existence_error(matching_rule, literal(_, _)))).
case((freeze(X, write(woken)), kind(X, K), write(K)), yes, output(unknown)).
case(stored(a, A), A, [letter]).
case(stored(f(1), A), A, [compound]).
case(stored(a, other), yes, []).
case(stored(_, _), yes, error(existence_error(matching_rule, stored(_, _)))).
case((assertz((added(a) => true)), added(a)), yes, [yes]).
case(added(_), yes, error(existence_error(matching_rule, added(_)))).
case(assertz(added(b)), yes, error(permission_error(assert, procedure, added/1))).
case((retractall(added(_)), assertz(added(c)), added(X)), X, [c]).
case(clause(commits(X), Body), X-Body, [Y-(Y = 1), Z-(Z = 2)]).
case(predicate_property(commits(_), ssu), yes, [yes]).
