% Throwing and catching.

digit(1).
digit(2).
digit(3).

sink(0) :- throw(bottom).
sink(N) :- N > 0, M is N - 1, sink(M), digit(_).

fussy(X) :- digit(X), ( X =:= 2 -> throw(two) ; true ).

after_exit(X) :- catch(digit(X), _, X = wrongly_caught), throw(outside(X)).

kept(Before, Result) :- Term = f(Before, [1.5, "text"]), catch(sink(20), Ball, true), Result = Term-Ball.

case(throw(ball), yes, thrown(ball)).
case(throw(f(X, _, X)), yes, thrown(f(V1, _, V1))).
case(throw(_), yes, error(instantiation_error)).
case(catch(true, _, fail), yes, [yes]).
case(catch(fail, _, true), yes, []).
case(catch(digit(X), _, true), X, [1, 2, 3]).
case(catch(throw(a), Ball, true), Ball, [a]).
case(catch(throw(a), b, true), yes, thrown(a)).
case(catch(catch(throw(a), b, Where = inner), a, Where = outer), Where, [outer]).
case(catch(catch(throw(a), a, throw(b)), Ball, true), Ball, [b]).
case(catch(catch(throw(f(1, 2)), f(X, X), true), Ball, true), Ball, [f(1, 2)]).
case((catch((X = 1, throw(f(X))), f(Y), true), var(X)), Y, [1]).
case((catch(throw(f(X)), f(Y), true), X \== Y), yes, [yes]).
case(catch(throw(a), _, digit(X)), X, [1, 2, 3]).
case(catch(throw(a), _, fail), yes, []).
case((catch((digit(X), !), _, true) ; X = after), X, [1, after]).
case((catch(throw(a), _, (digit(X), !)) ; X = after), X, [1, after]).
case(catch(fussy(X), two, X = caught), X, [1, caught]).
case(catch(sink(100), Ball, true), Ball, [bottom]).
case(after_exit(_), yes, thrown(outside(1))).
case(kept(start, Result), Result, [f(start, [1.5, "text"])-bottom]).
case((digit(X), catch(throw(X), Y, true)), [X, Y], [[1, 1], [2, 2], [3, 3]]).
case((catch(findall(X, fussy(X), _), Ball, true), findall(Y, digit(Y), After)),
     [Ball, After], [[two, [1, 2, 3]]]).
case(findall(X-B, (digit(X), catch(findall(Y, fussy(Y), _), B, true)), Pairs),
     Pairs, [[1-two, 2-two, 3-two]]).
case(catch(\+ throw(a), Ball, true), Ball, [a]).
case(catch(forall(digit(X), throw(X)), Ball, true), Ball, [1]).
case(catch(( throw(a) -> true ; true ), Ball, true), Ball, [a]).
case(catch(_, error(Formal, _), true), Formal, [instantiation_error]).
case(catch(1, error(Formal, _), true), Formal, [type_error(callable, 1)]).
case(catch(throw(a), _, _), yes, error(instantiation_error)).
case(catch(atom_length(_, _), error(Formal, _), true), Formal, [instantiation_error]).
case(catch(_ is 1 / 0, error(Formal, _), true), Formal, [evaluation_error(zero_divisor)]).
case((Big is 2 ^ 100, catch(throw(f(Big, 1.5, "text")), Ball, true)),
     Ball, [f(1267650600228229401496703205376, 1.5, "text")]).
case(catch((write(a), throw(x), write(b)), x, write(c)), yes, output(ac)).

% The library's throwers and type checks.
case(type_error(integer, a), yes, error(type_error(integer, a))).
case(domain_error(positive, -1), yes, error(domain_error(positive, -1))).
case(existence_error(file, missing), yes, error(existence_error(file, missing))).
case(permission_error(open, door, front), yes, error(permission_error(open, door, front))).
case(instantiation_error(_), yes, error(instantiation_error)).
case((must_be(integer, 1), must_be(callable, f(x)), must_be(list(atom), [a]), must_be(between(0.0, 1.0), 1)),
     yes, [yes]).
case(must_be(integer, _), yes, error(instantiation_error)).
case(must_be(integer, 1.0), yes, error(type_error(integer, 1.0))).
case(must_be(positive_integer, 0), yes, error(type_error(positive_integer, 0))).
case(must_be(nonneg, -1), yes, error(type_error(nonneg, -1))).
case(must_be(between(1, 3), 5), yes, error(type_error(between(1, 3), 5))).
case(must_be(between(1, 3), 2.0), yes, error(type_error(between(1, 3), 2.0))).
case(must_be(oneof([a, b]), c), yes, error(type_error(oneof([a, b]), c))).
case(must_be(boolean, 1), yes, error(type_error(boolean, 1))).
case(must_be(list, [a|b]), yes, error(type_error(list, [a|b]))).
case(must_be(list, [a|_]), yes, error(instantiation_error)).
case(must_be(list(integer), [1, a]), yes, error(type_error(integer, a))).
case(must_be(list(integer), nothing), yes, error(type_error(list(integer), nothing))).
case(must_be(list_or_partial_list, [a|_]), yes, [yes]).
case(must_be(chars, [a, 1]), yes, error(type_error(char, 1))).
case(must_be(var, 1), yes, error(uninstantiation_error(1))).
case(must_be(ground, f(_)), yes, error(instantiation_error)).
case(must_be(pair, 1), yes, error(type_error(pair, 1))).
case(must_be(no_such_type, 1), yes, error(existence_error(type, no_such_type))).
case((member(X, [a, 1, "s", [a], [97], f(x)]), is_of_type(text, X)), X, [a, "s", [a], [97]]).
case(is_of_type(nonneg, _), yes, []).
case((assertion(X = 1), var(X)), yes, [yes]).
