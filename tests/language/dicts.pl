% Dicts and the predicates on them.

:- dynamic kept/1.

case(t{a:1, b:X} = T{b:2, a:Y}, X-T-Y, [2-t-1]).
case(t{a:1} = t{a:1, b:2}, yes, []).
case(t{a:1} = u{a:1}, yes, []).
case(t{b:2, a:1} == t{a:1, b:2}, yes, [yes]).
case(msort([b{a:1}, f(x, y, z), a{a:2}, a{a:1}, a{}, a{a:0, b:0}], L), L,
     [[a{}, a{a:1}, a{a:2}, b{a:1}, f(x, y, z), a{a:0, b:0}]]).
case(t{a:1} =.. [_|Parts], Parts, [[t, 1, a]]).
case(writeq('a b'{z:"s", 'K':(a:-b), 1: -1, k:[1, 2]}), yes,
     output('\'a b\'{1: -1,\'K\': (a:-b),k:[1,2],z:"s"}')).
case(write_canonical(_{a:X, b:X+_}), yes, output('_{a:A,b: +(A,_)}')).
case(writeq([-({a}), \+ {a}, a-{b}]), yes, output('[- {a},\\+ {a},a-{b}]')).
case(portray_clause(f(_{a:1, b:T{c:T}})), yes, output('f(_{a:1, b:A{c:A}}).\n')).
case(portray_clause((p :- f(t{long_enough_to_fill_a_line_1:"and so is this value",
                              long_enough_to_fill_a_line_2:u{c:[1, 2]}}))), yes,
     output('p :-\n    f(t{ long_enough_to_fill_a_line_1:"and so is this value",\n         long_enough_to_fill_a_line_2:u{c:[1, 2]}\n       }).\n')).
case(catch(term_to_atom(_, 't{a:1, a:2}'), error(syntax_error(_), _), E = refused), E, [refused]).
case((assertz(kept(t{a:1})), assertz(kept(t{a:2})), kept(_{a:2})), yes, [yes]).

case((is_dict(t{}), is_dict(t{}, T), \+ is_dict(_), \+ is_dict([a=1]), \+ is_dict(dict(t))), T, [t]).
case(must_be(dict, a), yes, error(type_error(dict, a))).
case(get_dict(b, t{a:1, b:2, c:3}, V), V, [2]).
case(get_dict(d, t{a:1}, V), V, []).
case(setof(K-V, get_dict(K, t{b:1, a:2, 3:x}, V), L), L, [[3-x, a-2, b-1]]).
case(get_dict(a, foo, _), yes, error(type_error(dict, foo))).
case(get_dict(_, _, _), yes, error(instantiation_error)).
case(get_dict("a", t{a:1}, _), yes, error(type_error('dict-key', "a"))).
case(get_dict(a, t{a:1, b:2}, V, D, 3), V-D, [1-t{a:3, b:2}]).
case((member(K, [a, b, c, d, 0]), put_dict(K, t{b:1, d:2}, x, D)), D,
     [t{a:x, b:1, d:2}, t{b:x, d:2}, t{b:1, c:x, d:2}, t{b:1, d:x}, t{0:x, b:1, d:2}]).
case(put_dict(u{b:2, a:0}, t{a:1, c:3}, D), D, [t{a:0, b:2, c:3}]).
case(put_dict([b=2, c-3, d(4), e:5], t{a:1}, D), D, [t{a:1, b:2, c:3, d:4, e:5}]).
case(put_dict(k, [a=1], 2, D), D, [_{a:1, k:2}]).
case(put_dict([b=2, b=3], t{}, _), yes, error(duplicate_key(b))).
case(put_dict([foo], t{}, _), yes, error(type_error('key-value', foo))).
case(put_dict(k, foo, 1, _), yes, error(type_error('dict-data', foo))).
case(put_dict(_, t{}, 1, _), yes, error(instantiation_error)).
case(del_dict(a, t{a:1, b:2}, V, D), V-D, [1-t{b:2}]).
case((del_dict(c, t{a:1}, _, _) ; del_dict(a, t{a:1}, 2, _)), yes, []).
case(dict_pairs(t{b:1, a:2, 3:x}, T, P), T-P, [t-[3-x, a-2, b-1]]).
case(dict_pairs(D, t, [b-1, a-2]), D, [t{a:2, b:1}]).
case(dict_pairs(_, t, [f(x)-1]), yes, error(type_error('dict-key', f(x)))).
case(dict_pairs(_, t, [a=1]), yes, error(type_error(pair, a=1))).
case(dict_pairs(_, t, _), yes, error(instantiation_error)).
case(dict_create(D, t, [a-1, b:2, c(3), d=4]), D, [t{a:1, b:2, c:3, d:4}]).
case(T{a:X} :< t{a:1, b:2}, T-X, [t-1]).
case((u{a:_} :< t{a:1} ; _{c:_} :< t{a:1} ; _{a:2} :< t{a:1}), yes, []).
case(T{a:X, c:3} >:< t{a:1, b:2}, T-X, [t-1]).
case(_{a:1} >:< _{a:2}, yes, []).
case(select_dict(T{a:X}, t{a:1, b:2}, R), T-X-R, [t-1-_{b:2}]).
case((dict_create(D, t, [a=1]), (b_set_dict(a, D, 2) ; true)), D, [t{a:2}, t{a:1}]).
case((dict_create(D, t, [a=1]), (nb_set_dict(a, D, f(2)), fail ; true)), D, [t{a:f(2)}]).
case(b_set_dict(b, t{a:1}, 2), yes, error(existence_error(key, b, t{a:1}))).
case((numlist(1, 60, Ns), foldl([N, D0, D1]>>(atom_concat(k, N, K), put_dict(K, D0, N, D1)), Ns, t{}, D),
      forall(member(M, Ns), (atom_concat(k, M, Key), get_dict(Key, D, M))), dict_size(D, Size)), Size, [60]).

case(sort([a, 1], @>=, [t{a:f(1)}, u{a:f(3)}, t{a:f(2), b:0}], L), L, [[u{a:f(3)}, t{a:f(2), b:0}, t{a:f(1)}]]).
case(sort(1, @<, [t{1:b}, u{1:a}, v{1:b}], L), L, [[u{1:a}, t{1:b}]]).
case(sort(b, @<, [t{a:1}], _), yes, error(existence_error(key, b, t{a:1}))).
case(sort(a, @<, [f(1)], _), yes, error(type_error(dict, f(1)))).
case(dict_keys(t{b:1, a:2}, K), K, [[a, b]]).
case(dicts_same_tag([t{}, T{}], U), T-U, [t-t]).
case(dicts_same_keys([t{a:1}, u{a:2}], K), K, [[a]]).
case(dicts_same_keys([t{a:1}, u{b:2}], K), K, []).
case(dicts_to_same_keys([t{a:1}, u{b:2}], dict_fill(null), L), L, [[t{a:1, b:null}, u{a:null, b:2}]]).
case(dicts_to_same_keys([t{a:1}, u{b:2}], dict_no_fill, _), yes, error(existence_error(key, b, t{a:1}))).
case(dicts_join(k, [t{k:2, b:2}, t{k:1, a:1}, t{k:1, c:3}], L), L, [[t{a:1, c:3, k:1}, t{b:2, k:2}]]).
case(dicts_join(k, [t{k:2}, t{k:1, b:2}], [t{k:3}, t{k:1, c:2}], L), L, [[t{b:2, c:2, k:1}, t{k:2}, t{k:3}]]).
case(dicts_join(k, [t{k:1, a:1}], [t{k:1, a:2}], L), L, []).
case(dicts_slice([a, c], [t{a:1, b:2}, u{c:1, d:1}], L), L, [[t{a:1}, u{c:1}]]).
case(dicts_to_compounds([t{a:1, b:2}, _{a:3}], [b, a], dict_fill(null), L), L, [[t(2, 1), row(null, 3)]]).
case(dicts_to_compounds(D, [a, b], dict_no_fill, [f(1, 2)]), D, [[f{a:1, b:2}]]).

% Options as dicts.
case((option(a(X), _{a:1}), option(b(Y), _{a:1}, 3), \+ option(b(_), _{a:1})), X-Y, [1-3]).
case(select_option(a(X), t{a:1, b:2}, R), X-R, [1-t{b:2}]).
case(select_option(c(X), t{a:1}, R, 7), X-R, [7-t{a:1}]).
case(merge_options(t{a:1}, u{a:2, b:3}, R), R, [[a(1), b(3)]]).
case(dict_options(D, [a(1), b=2, a(3)]), D, [_{a:1, b:2}]).
case(dict_options(t{a:1, b:2}, L), L, [[a(1), b(2)]]).
case(write_term('a b', _{quoted:true}), yes, output('\'a b\'')).
case(term_string(T, "f(A)", _{variable_names:V}), T-V, [f(X)-['A'=X]]).
case(read_term_from_codes(`f(A)`, T, _{variable_names:V}), T-V, [f(X)-['A'=X]]).
case((absolute_file_name(a/b, F, _{relative_to:'/nowhere/c.pl'}), absolute_file_name('/nowhere/a/b', F)), yes, [yes]).

% The name of a list cell leaves the dot to dicts.
case([a|b] =.. L, L, [['[|]', a, b]]).
case(functor(T, '[|]', 2), T, [[_|_]]).
case((T =.. ['.', a, []], \+ is_list(T), functor(T, N, A)), N/A, ['.'/2]).
case(current_op(P, T, '.'), P-T, [100-yfx]).
