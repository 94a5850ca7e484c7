% A program's own types, directives of format/2 and arithmetic functions.

:- use_module(library(error)).
:- use_module(library(arithmetic)).

:- multifile error:has_type/2.
error:has_type(odd, X) :- error:has_type(integer, X), X mod 2 =:= 1.

:- format_predicate(0'Z, bracketed(_, _, _)).
bracketed(Column, X, Y) :- format("<~w ~w ~w>", [Column, X, Y]).

:- arithmetic_function(e/0).
e(5).
euler(X) :- X is e.

case((euler(X), X < 3), yes, [yes]).
case((member(E, [1 + _, pi, a, 1 + a, [1], f(1)]), arithmetic:evaluable(E)), E, [1 + _, pi, [1]]).
case(is_of_type(odd, 3), yes, [yes]).
case(is_of_type(list(odd), [3, 4]), yes, []).
case((member(T, [atom, odd, even]), clause(error:has_type(T, _), _)), T, [atom, odd]).
case(must_be(odd, 4), yes, error(type_error(odd, 4))).
case(must_be(odd, _), yes, error(instantiation_error)).
case(must_be(even, 4), yes, error(existence_error(type, even))).
case(format("~Z~w~3Z", [a, b, -, c, d]), yes, output('<default a b>-<3 c d>')).
case(current_format_predicate(Code, user:Head), Code-Head, [90-bracketed(_, _, _)]).
case((assertz(frozen_fact(1)), compile_predicates([frozen_fact/1]), frozen_fact(X)), X, [1]).
case(assertz(frozen_fact(2)), yes, error(permission_error(modify, static_procedure, frozen_fact/1))).
case((portray_text(true), print(f(`a\nc`, `ab`, [1, 2, 3])), portray_text(false), print(`abc`)), yes,
     output('f(`a\\nc`,[97,98],[1,2,3])[97,98,99]')).
