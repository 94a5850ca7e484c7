% Random choices: which values can come out. Missing one in 300 draws is less likely than 1e-20.

outcomes(Template, Goal, Set) :- findall(Template, (between(1, 300, _), Goal), All), sort(All, Set).

case((random(X), float(X), X > 0, X < 1), yes, [yes]).
case((random(2.0, 3, X), float(X), X >= 2, X < 3), yes, [yes]).
case(outcomes(X, random(1, 4, X), Set), Set, [[1, 2, 3]]).
case(outcomes(X, random_between(-1, 1, X), Set), Set, [[-1, 0, 1]]).
case(random_between(2, 1, _), yes, []).
case(random_between(1, a, _), yes, error(type_error(integer, a))).
case(outcomes(X, random_member(X, [a, b, c]), Set), Set, [[a, b, c]]).
case(random_member(_, []), yes, []).
case(outcomes(X-R, random_select(X, [a, b], R), Set), Set, [[a-[b], b-[a]]]).
case(outcomes(L, random_select(x, L, [a, b]), Set), Set, [[[a, b, x], [a, x, b], [x, a, b]]]).
case(outcomes(L, random_permutation([1, 2, 3], L), Set),
     Set, [[[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]]]).
case(outcomes(L, randset(2, 3, L), Set), Set, [[[1, 2], [1, 3], [2, 3]]]).
case(outcomes(L, randseq(2, 3, L), Set), Set, [[[1, 2], [1, 3], [2, 1], [2, 3], [3, 1], [3, 2]]]).
case(randseq(5, 3, _), yes, []).
case(outcomes(X, ( maybe -> X = heads ; X = tails ), Set), Set, [[heads, tails]]).
case((maybe(1.0), \+ maybe(0.0), maybe(3, 3), \+ maybe(0, 3)), yes, [yes]).
case((set_random(seed(7)), random(X), set_random(seed(7)), random(Y), X == Y), yes, [yes]).
