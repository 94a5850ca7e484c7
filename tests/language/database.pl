% Changing the program as it runs. A call sees the clauses as they were when it began.

:- dynamic(item/1).
:- dynamic(edge/2).
:- dynamic(rule/1).

items(List) :- retractall(item(_)), forall(member(X, List), assertz(item(X))).

all(List) :- findall(X, item(X), List).

fixed(1).

case(item(_), yes, []).
case((items([]), assertz(item(1)), asserta(item(0)), assert(item(2)), item(X)), X, [0, 1, 2]).
case((items([1, 2]), item(X), assertz(item(X))), X, [1, 2]).
case(all(List), List, [[1, 2, 1, 2]]).
case((items([1, 2, 3]), item(X), retractall(item(_))), X, [1, 2, 3]).
case((items([1, 2, 3]), item(X), asserta(item(0))), X, [1, 2, 3]).
case((items([1, 2, 3]), retract(item(X)), all(Left)), [X, Left], [[1, [2, 3]], [2, [3]], [3, []]]).
case((items([1, 2, 1]), once(retract(item(1))), all(Left)), Left, [[2, 1]]).
case((items([1, 2]), retract(item(X)), assertz(item(X))), X, [1, 2]).
case((items([1]), retract(item(2))), yes, []).
case((items([f(1), g(1), f(2)]), retractall(item(f(_))), all(Left)), Left, [[g(1)]]).
case((items([f(X, _, X)]), item(Term)), Term, [f(V1, _, V1)]).
case((items([]), assertz(item(X)), X = 1, item(2)), yes, [yes]).
case((items([1.5, "text", 100000000000000000000, [a]]), member(X, ["text", 1.5, 100000000000000000000]), item(X)),
     X, ["text", 1.5, 100000000000000000000]).
case((items([a, _, b, a]), findall(x, item(a), Matches)), Matches, [[x, x, x]]).
case((items([]), catch((assertz(item(kept)), throw(out)), out, true), item(X)), X, [kept]).

% Indexes follow additions and removals.
case(forall(between(1, 40, N), (M is N mod 7, assertz(edge(N, M)))), yes, [yes]).
case(edge(10, Y), Y, [3]).
case(edge(X, 0), X, [7, 14, 21, 28, 35]).
case((asserta(edge(first, 0)), assertz(edge(last, _)), retract(edge(14, 0)), edge(X, 0)),
     X, [first, 7, 21, 28, 35, last]).
case((edge(X, 6), assertz(edge(X, 6))), X, [6, 13, 20, 27, 34, last]).
case((retractall(edge(_, 6)), edge(_, 6)), yes, []).

% Rules.
case((assertz((rule(X) :- member(X, [1, 2, 3]), X > 1, !)), assertz(rule(other)), rule(Y)), Y, [2]).
case(clause(rule(X), Body), [X, Body], [[V1, (member(V1, [1, 2, 3]), V1>1, !)], [other, true]]).
case(retract(rule(X)), X, [other]).
case((retract((rule(_) :- _)), \+ rule(_)), yes, [yes]).
case((assertz((rule(X) :- ( X = 1 ; X = 2, ! ; X = 3 ))), rule(Y)), Y, [1, 2]).
case((retractall(rule(_)), assertz((rule(G) :- G)), clause(rule(X), Body)),
     [X, Body], [[V1, call(V1)]]).
case((retractall(rule(_)), assertz((rule(X) :- retractall(rule(_)), X = survived)), rule(Y)),
     Y, [survived]).
case(clause(fixed(X), Body), [X, Body], [[1, true]]).
case((assertz(fresh(1)), fresh(X), current_predicate(fresh/Arity)), [X, Arity], [[1, 1]]).
case((retractall(made_by_retractall(_)), \+ made_by_retractall(_)), yes, [yes]).
case((dynamic(declared/2), \+ declared(_, _), predicate_property(declared(_, _), dynamic)),
     yes, [yes]).
case(assertz(_), yes, error(instantiation_error)).
case(assertz((_ :- true)), yes, error(instantiation_error)).
case(assertz((1 :- true)), yes, error(type_error(callable, 1))).
case(assertz(fixed(2)), yes, error(permission_error(modify, static_procedure, fixed/1))).
case(assertz(atom_length(a, 1)),
     yes, error(permission_error(modify, static_procedure, atom_length/2))).
case(retract(fixed(1)), yes, error(permission_error(modify, static_procedure, fixed/1))).
case(retract(_), yes, error(instantiation_error)).
case(clause(_, true), yes, error(instantiation_error)).
case(clause(1, true), yes, error(type_error(callable, 1))).

% Flags, generated names and records.
case((flag(total, Old, Old + 5), flag(total, Now, Now)), [Old, Now], [[0, 5]]).
case((flag(key(a), _, word), flag(key(b), Value, Value)), Value, [word]).
case(flag(_, _, 1), yes, error(instantiation_error)).
case((gensym(node, First), gensym(node, Second), reset_gensym(node), gensym(node, Again)),
     [First, Second, Again], [[node1, node2, node1]]).
case((recordz(colour, red), recorda(colour, blue), recordz(shape, round), recorded(colour, X)),
     X, [blue, red]).
case((once(recorded(colour, blue, Reference)), erase(Reference), recorded(colour, X)), X, [red]).
case((recordz(point(1), here), recorded(point(2), X)), X, [here]).
case(recorda(_, value), yes, error(instantiation_error)).
case((forall(between(1, 40, I), assertz(many(I))), many(X), X > 38, retractall(many(_))), X, [39, 40]).
case((forall(between(1, 40, I), assertz(many(I, 1))), retractall(many(X, X)), aggregate_all(count, many(_, _), N)), N, [39]).
case((retractall(many(_, _)), assertz(many(a, b)), many(X, Y)), X-Y, [a-b]).
case((forall(between(1, 3, I), assertz(few(I))), few(X), ( retract(few(Y)) -> assertz(few(new)) )), X-Y, [1-1, 2-2, 3-3]).

% A stored head is compared with the goal in place, and copied only as far as the goal needs.
case((items([f(a, g(1.5)), f(a, g(2.5)), f(b, g(2.5))]), item(f(X, g(2.5)))), X, [a, b]).
case((items([f("one", 1), f("two", 2), f(100000000000000000000, 3)]), item(f("two", X))), X, [2]).
case((items([f(100000000000000000001, 1), f(100000000000000000000, 2)]), item(f(100000000000000000000, X))), X, [2]).
case((items([f(X, g(X), [X|_])]), item(f(Y, Z, [1, 2]))), Y-Z, [1-g(1)]).
case((items([f(X, g(X))]), item(f(1, g(2)))), yes, []).
case((items([f(a, b)]), item(f(Y, Y))), yes, []).
case((items([f(g(X), X)]), item(f(Y, Y)), cyclic_term(Y)), yes, [yes]).
case((items([f(1, 2)]), freeze(X, write(x)), freeze(Y, write(y)), item(f(X, Y))), yes, output(xy)).
case((items([f(X, X)]), dif(Y, Z), item(f(Y, Z))), yes, []).
case((items([f(g(X), X)]), retract(item(f(Y, 7))), all(Left)), Y-Left, [g(7)-[]]).
