% Unification, the standard order, and taking terms apart.

same(X, X).

shape(f(X, g(Y, [X|Z]), Z), Y).

case(f(X, b) = f(a, Y), [X, Y], [[a, b]]).
case(f(X, X) = f(a, b), yes, []).
case(f(X, Y, X) = f(Y, Z, 1), [X, Y, Z], [[1, 1, 1]]).
case(1 = 1.0, yes, []).
case("a" = a, yes, []).
case(f(a) = f(a, b), yes, []).
case([H|T] = [1, 2], [H, T], [[1, [2]]]).
case((X is 2 ^ 80, Y is 4 ^ 40, same(X, Y)), yes, [yes]).
case((same(1.5, 1.5), same("text", "text")), yes, [yes]).
case(shape(Term, y), Term, [f(V1, g(y, [V1|V2]), V2)]).
case(shape(f(1, G, []), y), G, [g(y, [1])]).
case(shape(f(X, g(2, [3, 4]), Z), Y), [X, Z, Y], [[3, [4], 2]]).
case(shape(f(1, g(_, [2|_]), _), _), yes, []).
case(a \= b, yes, [yes]).
case((f(X, b) \= f(a, c), var(X)), yes, [yes]).
case(f(_) \= f(1), yes, []).
case(unify_with_occurs_check(X, f(X)), yes, []).
case(unify_with_occurs_check(f(X, Y), f(Y, g(X))), yes, []).
case(unify_with_occurs_check(f(X, a), f(g(Y), Y)), [X, Y], [[g(a), a]]).
case((X = f(X), Y = f(f(Y)), X = Y, X == Y), yes, [yes]).
case((X = [a|X], \+ is_list(X), \+ acyclic_term(X), ground(X)), yes, [yes]).
case(unifiable(f(X, b), f(a, b), Unifier), [X, Unifier], [[V1, [V1=a]]]).
case((?=(a, b), ?=(X, X), \+ ?=(X, a)), yes, [yes]).
case((subsumes_term(f(_), f(a)), \+ subsumes_term(f(a), f(_)), \+ subsumes_term(f(X, X), f(_, _))),
     yes, [yes]).
case((X = f(X, A, A), Y = f(f(Y, B, B), B, B), X =@= Y), yes, [yes]).
case((X = f(X, _), Y = f(f(Y, _), _), X =@= Y), yes, []).
case((G = g(X), f(G, X) =@= f(G, _)), yes, []).
case((G = g(X), f(G, X, Y) =@= f(G, Y, X)), yes, []).
case((G = g(_), f(G, X, Y) =@= f(G, Y, X), G = g(X), f(G, X) =@= f(G, X)), yes, [yes]).
case((numlist(1, 5000, L), term_hash(L-_, H)), H, [_]).
case((f(X, Y) =@= f(Y, X), f(X, X) \=@= f(X, Y)), yes, [yes]).
case((variant(f(_), f(_)), subsumes(f(X), f(a))), X, [a]).

% The standard order.
case(msort([f(x), b, 2, "s", 1.5, a, g(a, b), 1, e(y), 1.0], Sorted),
     Sorted, [[1.0, 1, 1.5, 2, "s", a, b, e(y), f(x), g(a, b)]]).
case(compare(Order, 1, 1.0), Order, [>]).
case(compare(Order, _, 0), Order, [<]).
case(compare(Order, f(b), g(a)), Order, [<]).
case(compare(Order, z(a), a(a, a)), Order, [<]).
case(compare(Order, f(a, b), f(a, b)), Order, [=]).
case(compare(Order, 100000000000000000000, 1.0e10), Order, [>]).
case(compare(wrong, 1, 2), yes, error(domain_error(order, wrong))).
case((abc @< abd, 'Z' @< a, a @=< a, f(2) @> f(1), \+ a @>= b), yes, [yes]).
case(sort([c, a, b, a], Sorted), Sorted, [[a, b, c]]).
case(sort(0, @>=, [1, 3, 2, 3], Sorted), Sorted, [[3, 3, 2, 1]]).
case(sort(1, @<, [f(2, a), f(1, b), f(2, c)], Sorted), Sorted, [[f(1, b), f(2, a)]]).
case(sort(2, @>=, [a-1, b-2, c-1], Sorted), Sorted, [[b-2, a-1, c-1]]).
case(keysort([b-1, a-2, b-0, a-1], Sorted), Sorted, [[a-2, a-1, b-1, b-0]]).
case(keysort([a], _), yes, error(type_error(pair, a))).
case(sort([a|_], _), yes, error(instantiation_error)).
case(msort(nothing, _), yes, error(type_error(list, nothing))).

% Types, and building and inspecting terms.
case((member(X, [a, 1, 1.5, "s", f(x), [a]]), atomic(X)), X, [a, 1, 1.5, "s"]).
case((member(X, [a, 1, 1.5, "s", f(x), [a]]), callable(X)), X, [a, f(x), [a]]).
case((member(X, [a, 1, 1.5, "s", f(x), [a]]), number(X)), X, [1, 1.5]).
case(functor(f(a, b), Name, Arity), [Name, Arity], [[f, 2]]).
case(functor(Term, f, 2), Term, [f(_, _)]).
case(functor(Term, 1.5, 0), Term, [1.5]).
case(functor(_, _, 1), yes, error(instantiation_error)).
case(functor(_, f(x), 1), yes, error(type_error(atomic, f(x)))).
case(arg(2, f(a, b), X), X, [b]).
case(arg(N, f(a, b), X), [N, X], [[1, a], [2, b]]).
case(arg(0, f(a), _), yes, []).
case(arg(a, f(a), _), yes, error(type_error(integer, a))).
case(arg(1, a, _), yes, error(type_error(compound, a))).
case(f(a, g(b)) =.. List, List, [[f, a, g(b)]]).
case(Term =.. [f, X, X], [Term, X], [[f(V1, V1), V1]]).
case(Term =.. [1], Term, [1]).
case(_ =.. [f|_], yes, error(instantiation_error)).
case(_ =.. [1, a], yes, error(type_error(atom, 1))).
case(compound_name_arguments(Term, f, []), Term, [f()]).
case(compound_name_arity(f(a), Name, Arity), [Name, Arity], [[f, 1]]).
case(copy_term(f(X, _, X), Copy), Copy, [f(V1, _, V1)]).
case(term_variables(f(X, g(Y, X), Z), Variables),
     [X, Y, Z, Variables], [[V1, V2, V3, [V1, V2, V3]]]).
case((Term = f(X, _, X), numbervars(Term, 0, End)),
     [Term, End], [[f('$VAR'(0), '$VAR'(1), '$VAR'(0)), 2]]).
case(sub_term(X, f(a, g(b))), X, [f(a, g(b)), a, g(b), b]).
case(occurrences_of_term(g(_), f(g(1), g(g(2))), Count), Count, [3]).
case(occurrences_of_var(X, f(X, _, [X]), Count), Count, [2]).
case((contains_var(a, f(g(a))), free_of_var(a, f(_)), contains_term(a, f(_)), free_of_term(a, f(b))),
     yes, [yes]).
case(mapargs(succ, f(1, 2), Term), Term, [f(2, 3)]).
case(mapsubterms([a, b]>>true, f(a, g(c, a)), Term), Term, [f(b, g(c, b))]).
case((term_hash(f(a, 1.5, "s"), H), term_hash(f(a, 1.5, "s"), I), H == I, term_hash(f(_), J), var(J)),
     yes, [yes]).
case(arg(_, atom, _), yes, error(type_error(compound, atom))).
