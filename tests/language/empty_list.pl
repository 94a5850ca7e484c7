% The empty list is a constant of its own, and not the atom '[]'.

kind(X, atom) :- atom(X), !.
kind(X, callable) :- callable(X), !.
kind([], empty) :- !.
kind(_, other).

not_atom(X) :- \+ atom(X).
constant(X) :- atomic(X).

case((member(X, [a, '[]', [], f(x), 1]), kind(X, K)), K, [atom, atom, empty, callable, other]).
case((member(X, [a, [], 1, '[]', 1.5]), not_atom(X)), X, [[], 1, 1.5]).
case(constant([]), yes, [yes]).
case(atom([]), yes, []).
case(callable([]), yes, []).
case([] = '[]', yes, []).
case(is_list('[]'), yes, []).
case(must_be(atom, []), yes, error(type_error(atom, []))).
case(atom_chars(X, ['[', ']']), X, ['[]']).
case(atom_to_term('[]', X, _), X, [[]]).
case(msort([h, g, f, e, d, c, '[]', 'A', [], ''], L), L, [[[], '', 'A', '[]', c, d, e, f, g, h]]).
case(msort([a, '[]', 'A', [], "s", 1], L), L, [[1, "s", [], 'A', '[]', a]]).
case(writeq(['[]', [], '[]'(a)]), yes, output('[\'[]\',[],\'[]\'(a)]')).
case(atom_length([], N), N, [0]).
case(atom_length('[]', N), N, [2]).
case(atom_string([], S), S, [""]).
case(atom_codes([], _), yes, error(type_error(atom, []))).
case(atomic_list_concat([[], a], _), yes, error(type_error(text, []))).
