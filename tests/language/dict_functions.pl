% Functions on dicts. Each is in a clause of its own, since one in a case would run before the case.

:- use_module(library(aggregate)).
:- meta_predicate twice(0).
:- dynamic greeting/1.

field(Dict, Key, Dict.Key).
chain(Dict, X) :- X is Dict.a.b + Dict.put(c, 10).c.
looked_up(Dict, Path, Value) :- Value = Dict.get(Path).
looked_up(Dict, Path, Default, Value) :- Value = Dict.get(Path, Default).
changed(Dict, Path, Value, New) :- New = Dict.put(Path, Value).
merged(Dict, More, New) :- New = Dict
                                 .put(More)
                                 .put(last, yes).
sign(Dict, Sign) :- ( is_dict(Dict), Dict.n > 0 -> Sign = Dict.up ; \+ Dict = none, Sign = Dict.down ).
total(Dicts, Sum) :- aggregate_all(sum(N), ( member(Dict, Dicts), N = Dict.n ), Sum).
all_positive(Dict) :- forall(member(Item, Dict.items), Item.n > 0).
names(Dicts, Names) :- setof(Name, Dict^( member(Dict, Dicts), Name = Dict.name ), Names).
caught(Dict, Key) :- catch(_ = Dict.nothing, error(existence_error(key, Key, _), _), true).
scaled(Dict, List) :- maplist(plus(Dict.by), Dict.list, List).
called(Dict) :- Dict.goal.
twice(Goal) :- Goal, Goal.
shown_twice :- twice(( Dict = _{a:x}, write(Dict.a) )).
guarded(Dict, Size), Dict.n > 9 => Size = Dict.large.
guarded(_, Size) => Size = small.
pair(Dict) --> "<", item(Dict.left), { Right = Dict.right }, item(Right).
item(Code) --> [Code].

Point.scale(Factor) := user{x:X} :- X is Point.x * Factor.
Point.size() := Point.x.
Point.bumped(By) := Point.put(x, X) :- X is Point.x + By.
measured(Point, Size) :- Size = Point.scale(3).bumped(1).size().

:- Dict = _{word:hello}, assertz(greeting(Dict.word)).

case(field(t{a:1}, a, V), V, [1]).
case(setof(K-V, field(t{a:1, b:2}, K, V), L), L, [[a-1, b-2]]).
case(field([a=1], a, V), V, [1]).
case(field(t{a:1}, b, _), yes, error(existence_error(key, b, t{a:1}))).
case(field(t{a:1}, a, 2), yes, []).
case(field(foo, a, _), yes, error(type_error(dict, foo))).
case(field(_, a, _), yes, error(instantiation_error)).
case(chain(t{a:t{b:1}}, X), X, [11]).
case(looked_up(t{a:1}, b, V), V, []).
case(looked_up(t{a:u{b:2}}, a/b, V), V, [2]).
case(looked_up(t{a:1}, a/b, _), yes, error(type_error(dict, 1))).
case((member(Path, [a/b, a/c, d]), looked_up(t{a:u{b:2}}, Path, 0, V)), V, [2, 0, 0]).
case(looked_up(t{a:1}, a, 0, 0), yes, []).
case(changed(t{a:u{b:2}}, a/c/d, 9, D), D, [t{a:u{b:2, c:_{d:9}}}]).
case(changed(t{a:1}, a/c, 9, D), D, [t{a:_{c:9}}]).
case(merged(t{a:1}, [a=2, b=3], D), D, [t{a:2, b:3, last:yes}]).
case((member(D, [_{n:1, up:u}, _{n:0, down:d}, none]), sign(D, S)), S, [u, d]).
case(total([_{n:1}, _{n:2}], S), S, [3]).
case(all_positive(_{items:[_{n:1}, _{n:2}]}), yes, [yes]).
case(all_positive(_{items:[_{n:1}, _{n:0}]}), yes, []).
case(names([t{name:b}, t{name:a}], N), N, [[a, b]]).
case(caught(t{}, K), K, [nothing]).
case(scaled(_{by:1, list:[1, 2]}, L), L, [[2, 3]]).
case(called(_{goal:write(hi)}), yes, output(hi)).
case(shown_twice, yes, output(xx)).
case((member(N, [10, 1]), guarded(_{n:N, large:big}, S)), S, [big, small]).
case(phrase(pair(_{left:0'a, right:0'b}), L), L, [`<ab`]).
case(measured(user{x:2}, S), S, [7]).
case(greeting(G), G, [hello]).
case((term_string(T, "p(D) :- q(D.a)"), expand_term(T, C)), C, [(p(D) :- '.'(D, a, V), q(V))]).
case((term_string(T, "q(D.a)"), expand_goal(T, G)), G, [('.'(_, a, V), q(V))]).
case((term_string(T, "t{a:1}.put(b, 2).b"), writeq(T)), yes, output('t{a:1}.put(b,2).b')).
case((term_string(T, "file.pl"), T =.. L, term_to_atom(T, A)), L-A, [['.', file, pl]-'file.pl']).
