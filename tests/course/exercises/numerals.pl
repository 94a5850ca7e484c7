numeral(Number, Text) :- must_be(between(1, 3999), Number), phrase(digits(Number), Parts), !, atomic_list_concat(Parts, Atom), atom_string(Atom, Text).

digits(0) --> [].
digits(N) --> { value(V, S), V =< N, Rest is N - V }, [S], digits(Rest).

value(V, S) :- pairs_keys_values(Pairs, [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1], ['M', 'CM', 'D', 'CD', 'C', 'XC', 'L', 'XL', 'X', 'IX', 'V', 'IV', 'I']), member(V-S, Pairs).
