% Throwing the standard error terms, and checking the types of arguments.

%! instantiation_error(?Term)
%  Throws the error for an argument that is not instantiated enough.
instantiation_error(_) :- throw(error(instantiation_error, _)).

%! uninstantiation_error(+Culprit)
%  Throws the error for an argument that should have been unbound.
uninstantiation_error(Culprit) :- throw(error(uninstantiation_error(Culprit), _)).

%! type_error(+Type, ?Culprit)
%  Throws the error for a Culprit that is not of Type.
type_error(Type, Culprit) :- throw(error(type_error(Type, Culprit), _)).

%! domain_error(+Domain, ?Culprit)
%  Throws the error for a Culprit of the right type that is outside Domain.
domain_error(Domain, Culprit) :- throw(error(domain_error(Domain, Culprit), _)).

%! existence_error(+Kind, ?Culprit)
%! existence_error(+Kind, ?Culprit, ?Place)
%  Throws the error for a Culprit that does not exist.
existence_error(Kind, Culprit) :- throw(error(existence_error(Kind, Culprit), _)).
existence_error(Kind, Culprit, Place) :- throw(error(existence_error(Kind, Culprit, Place), _)).

%! permission_error(+Action, +Kind, ?Culprit)
%  Throws the error for an Action that is not allowed on Culprit.
permission_error(Action, Kind, Culprit) :-
    throw(error(permission_error(Action, Kind, Culprit), _)).

%! representation_error(+Limit)
%  Throws the error for a value beyond a Limit of the system.
representation_error(Limit) :- throw(error(representation_error(Limit), _)).

%! resource_error(+Resource)
%  Throws the error for a Resource that has run out.
resource_error(Resource) :- throw(error(resource_error(Resource), _)).

%! syntax_error(+Description)
%  Throws the error for text that cannot be read.
syntax_error(Description) :- throw(error(syntax_error(Description), _)).

%! must_be(+Type, ?Term)
%  Throws an error unless Term is of Type, such as integer, nonneg, list(atom) or oneof([a, b]).
must_be(Type, Term) :-
    (   Type == list, is_list(Term) -> true
    ;   Type == integer, integer(Term) -> true
    ;   is_of_type(Type, Term) -> true
    ;   type_complaint(Type, Term)
    ).

type_complaint(Type, _) :- \+ type_test(Type, _, _), \+ '$clause_reference'(error:has_type(Type, _), _), !, existence_error(type, Type).
type_complaint(var, Term) :- !, uninstantiation_error(Term).
type_complaint(Type, Term) :- ( var(Term) ; Type == ground ), !, instantiation_error(Term).
type_complaint(list_or_partial_list, Term) :- !, type_error(list, Term).
type_complaint(acyclic, Term) :- !, domain_error(acyclic_term, Term).
type_complaint(cyclic, Term) :- !, domain_error(cyclic_term, Term).
type_complaint(Type, Term) :-
    list_type_element(Type, ElementType),
    !,
    '$skip_list'(Term, _, End),
    (   var(End) -> instantiation_error(Term)
    ;   End == [] -> maplist(must_be(ElementType), Term)
    ;   type_error(Type, Term)
    ).
type_complaint(Type, Term) :- type_error(Type, Term).

list_type_element(list, any).
list_type_element(proper_list, any).
list_type_element(list(Type), Type).
list_type_element(chars, char).
list_type_element(codes, code).

%! is_of_type(+Type, ?Term)
%  Term is of Type, as must_be/2 understands it. A clause for error:has_type(Type, Term) adds a type.
is_of_type(Type, Term) :-
    (   var(Type) -> instantiation_error(Type)
    ;   type_test(Type, Term, Test) -> once(Test)
    ;   once(error:has_type(Type, Term))
    ).

type_test(any, _, true).
type_test(acyclic, X, acyclic_term(X)).
type_test(atom, X, atom(X)).
type_test(atomic, X, atomic(X)).
type_test(between(Low, High), X, type_in_range(Low, High, X)).
type_test(bool, X, type_among([true, false], X)).
type_test(boolean, X, type_among([true, false], X)).
type_test(callable, X, callable(X)).
type_test(char, X, (atom(X), atom_length(X, 1))).
type_test(chars, X, type_of_elements(char, X)).
type_test(code, X, type_in_range(0, 0x10FFFF, X)).
type_test(codes, X, type_of_elements(code, X)).
type_test(compound, X, compound(X)).
type_test(constant, X, atomic(X)).
type_test(cyclic, X, \+ acyclic_term(X)).
type_test(dict, X, is_dict(X)).
type_test(float, X, float(X)).
type_test(ground, X, ground(X)).
type_test(integer, X, integer(X)).
type_test(list, X, is_list(X)).
type_test(list(Type), X, type_of_elements(Type, X)).
type_test(list_or_partial_list, X, type_list_or_partial(X)).
type_test(negative_integer, X, type_in_range(-inf, -1, X)).
type_test(nonneg, X, type_in_range(0, inf, X)).
type_test(nonvar, X, nonvar(X)).
type_test(number, X, number(X)).
type_test(oneof(Values), X, type_among(Values, X)).
type_test(pair, X, (nonvar(X), X = _-_)).
type_test(positive_integer, X, type_in_range(1, inf, X)).
type_test(proper_list, X, is_list(X)).
type_test(string, X, string(X)).
type_test(symbol, X, atom(X)).
type_test(text, X, (atom(X) ; string(X) ; type_of_elements(char, X) ; type_of_elements(code, X))).
type_test(var, X, var(X)).

type_in_range(Low, High, X) :-
    (   integer(X) -> true
    ;   float(X), ( float(Low) -> true ; float(High) )
    ),
    ( Low == -inf -> true ; X >= Low ),
    ( High == inf -> true ; High == infinite -> true ; X =< High ).

type_among(Values, X) :- nonvar(X), \+ \+ memberchk(X, Values).

type_of_elements(Type, List) :- is_list(List), maplist(is_of_type(Type), List).

type_list_or_partial(List) :- '$skip_list'(List, _, End), ( var(End) -> true ; End == [] ).
