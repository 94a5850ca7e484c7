% Lambdas and conjunctions written in clauses, where they are compiled.

bit(0).
bit(1).

age(ann, 30, f).
age(bob, 25, m).
age(cat, 30, f).
age(dan, 41, m).

scaled(K, Xs, Ys) :- maplist([X, Y]>>(Y is X * K), Xs, Ys).
paired(Term, Xs, Ys) :- maplist([X, Y]>>(Y = X-Term), Xs, Ys).
all_same(Shared, Xs) :- maplist({Shared}/[X]>>(X = Shared), Xs).
both(Shared, Copied, Ys) :- length(Ys, 2), maplist({Shared}/[Y]>>(Y = Shared-Copied), Ys).
total(Xs, Sum) :- foldl([X, Old, Sum]>>(Sum is Old + X), Xs, 0, Sum).
same_call(Xs, Sum) :- foldl([X, Old, New]>>(New is Old + X), Xs, 0, New), Sum = New.
reused(Xs, Zs, X) :- maplist([X, Y]>>(Y is X + 1), Xs, Ys), include([Y]>>(Y > 2), Ys, Zs).
later(Xs, Local) :- maplist([X]>>(X = Local), Xs).
unseen(Result) :- maplist([X]>>(X = Local), [1, 2]), Result = Local.
% The first call binds the variable, and the second gets a copy of that value.
bound_meanwhile(Ys) :- maplist([X, Y]>>(X = a, Y = V), [V, _], Ys).
% Backtracking makes the captured term open again.
open_again(Ys) :- ( V = a ; true ), maplist([Y]>>(Y = f(V)), [A, B]), Ys = [A, B].
patterns(Pairs, Keys) :- maplist([K-_, K]>>true, Pairs, Keys).
passed_on(K, Xs, Ys) :- maplist([X]>>plus(K, X), Xs, Ys).
curried(Xs, Ys) :- maplist([X]>>([Y]>>(Y is X * X)), Xs, Ys).
only_shared(Shared, Xs) :- maplist({Shared}/(=(Shared)), Xs).
nested(K, Rows, Sums) :- maplist([Row, Sum]>>foldl([X, A, B]>>(B is A + X * K), Row, 0, Sum), Rows, Sums).
local_cut(Ys) :- maplist([Y]>>(bit(Y), !), [A]), Ys = [A].
local_cut(none).
choices(Ys) :- Ys = [_, _], maplist([Y]>>(bit(Y) ; Y = 2), Ys), sum_list(Ys, 3).
by_length(Lists, Sorted) :- predsort([O, A, B]>>(length(A, M), length(B, N), compare(O, M, N)), Lists, Sorted).
counted(Xs, Count) :-
    functor(Counter, counter, 1), nb_setarg(1, Counter, 0),
    maplist([_]>>(arg(1, Counter, Old), New is Old + 1, nb_setarg(1, Counter, New)), Xs),
    arg(1, Counter, Count).
filled(Array) :- functor(Array, array, 3), maplist({Array}/[I]>>arg(I, Array, I), [1, 2, 3]).
frozen(Xs) :- freeze(V, fail), maplist([X]>>(V = X), Xs), var(V).
cyclic(Y) :- Ring = f(Ring, V), maplist([X]>>(Ring = f(f(_, X), X)), [1, 2]), ( var(V) -> Y = open ; Y = V ).
variable_goal(Goal, Xs) :- maplist([X]>>(Goal, X = 1), Xs).
too_many(Xs) :- maplist([_, _]>>true, Xs).
badly_shared(Xs) :- maplist(a/[_]>>true, Xs).
undefined(Xs) :- maplist([X]>>(true, no_such_predicate(X)), Xs).

by_sex(Sex, Names) :- bagof(Name, Age^(age(Name, Age, Sex), Age < 40), Names).
by_both(Age-Sex-Names) :- setof(Name, (age(Name, Age, Sex), Age < 40), Names).
ages(Set) :- aggregate_all(set(Age), (age(_, Age, _), Age > 26), Set).
first_only(Xs) :- findall(X, (bit(X), !), Xs).
with_tail(Xs) :- findall(Y, (bit(X), Y is X + 1), Xs, [end]).
opaque(X) :- call((bit(X), !)).
opaque(last).
caught(X, Ball) :- catch((bit(X), X > 0, throw(found(X))), Ball, true).

case(scaled(3, [1, 2], Ys), Ys, [[3, 6]]).
case(scaled(1 + 1, [1, 2], Ys), Ys, [[2, 4]]).
case(scaled(_, [], Ys), Ys, [[]]).
case(scaled(_, [1], _), yes, error(instantiation_error)).
case(paired(f(V, V, g(a)), [1, 2], Ys), V-Ys, [_-[1-f(A, A, g(a)), 2-f(B, B, g(a))]]).
case(all_same(S, [1, X]), S-X, [1-1]).
case(all_same(_, [1, 2]), yes, []).
case(both(f(V), g(V, _), Ys), V-Ys, [A-[f(A)-g(A, _), f(A)-g(A, _)]]).
case(total([1, 2, 3], Sum), Sum, [6]).
case(total([1, 2, 3], 6), yes, []).
case(same_call([1, 2, 3], Sum), Sum, [6]).
case(reused([1, 2, 3], Zs, X), Zs-X, [[3, 4]-_]).
case(reused([1, 2, 3], _, 1), yes, []).
case(later([1, 2], Local), Local, [_]).
case(unseen(Result), Result, [_]).
case(bound_meanwhile(Ys), Ys, [[_, a]]).
case(open_again(Ys), Ys, [[f(a), f(a)], [f(_), f(_)]]).
case(patterns([a-1, b-2], Keys), Keys, [[a, b]]).
case(passed_on(10, [1, 2], Ys), Ys, [[11, 12]]).
case(curried([2, 3], Ys), Ys, [[4, 9]]).
case(only_shared(S, [a, X]), S-X, [a-a]).
case(nested(2, [[1, 2], [], [3]], Sums), Sums, [[6, 0, 6]]).
case(local_cut(Ys), Ys, [[0], none]).
case(choices(Ys), Ys, [[1, 2], [2, 1]]).
case(by_length([[a, b], [], [c], [d]], Sorted), Sorted, [[[], [c], [a, b]]]).
case(counted([a, b, c], Count), Count, [3]).
case(filled(Array), Array, [array(1, 2, 3)]).
case(frozen([1, 2]), yes, [yes]).
case(cyclic(Y), Y, [open]).
case(variable_goal(bit(_), [X]), X, [1, 1]).
case(too_many([1]), yes, error(domain_error(lambda_parameters, [_, _]>>(user:true)))).
case(badly_shared([1]), yes, error(type_error(lambda_free, a))).
case(undefined([1]), yes, error(existence_error(procedure, no_such_predicate/1))).
case(clause(scaled(_, _, _), Body), Body, [maplist([X, Y]>>(Y is X * _), _, _)]).
case((scaled(1, [1], _), current_predicate(Name/_), sub_atom(Name, 0, _, _, '$closure ')), Name, []).

case(by_sex(Sex, Names), Sex-Names, [f-[ann, cat], m-[bob]]).
case(by_both(Group), Group, [25-m-[bob], 30-f-[ann, cat]]).
case(ages(Set), Set, [[30, 41]]).
case(first_only(Xs), Xs, [[0]]).
case(with_tail(Xs), Xs, [[1, 2, end]]).
case(opaque(X), X, [0, last]).
case(caught(X, Ball), X-Ball, [_-found(1)]).
