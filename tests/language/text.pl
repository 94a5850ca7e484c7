% Atoms, strings and characters.

answers_det(Goal, Det) :- call_cleanup(Goal, Done = true), ( Done == true -> Det = true ; Det = false ).

case(atom_length('héllo', N), N, [5]).
case(atom_length(1.5, N), N, [3]).
case(atom_length(f(x), _), yes, error(type_error(text, f(x)))).
case(atom_length(a, a), yes, error(type_error(integer, a))).
case(string_length("héllo", N), N, [5]).
case(string_length([a, b], N), N, [2]).
case((string("ascii"), string("é"), atomic("ascii"), nonvar("ascii")), yes, [yes]).
case(atom_chars(X, ['1']), X, ['1']).
case(atom_chars(abc, [a|X]), X, [[b, c]]).
case(atom_chars(_, [a, 1]), yes, error(type_error(character, 1))).
case(atom_chars(_, [a|b]), yes, error(type_error(list, [a|b]))).
case(atom_chars(_, [a|_]), yes, error(instantiation_error)).
case(atom_chars(f(x), _), yes, error(type_error(atom, f(x)))).
case(atom_codes(X, "ab"), X, [ab]).
case(atom_codes(12, X), X, [[49, 50]]).
case(atom_codes(_, [-1]), yes, error(type_error(character_code, -1))).
case(char_code(X, 233), X, [é]).
case(char_code(_, -1), yes, error(type_error(character_code, -1))).
case(atom_number('0x1A', X), X, [26]).
case(atom_number('+1', X), X, [1]).
case(atom_number('-1.5', X), X, [-1.5]).
case(atom_number(' 1', X), X, []).
case(atom_number(a, X), X, []).
case(atom_number(X, 1), X, ['1']).
case(atom_number(_, _), yes, error(instantiation_error)).
case(number_codes(X, " 12"), X, [12]).
case(number_codes(X, "123456789012345678901234567890"), X, [123456789012345678901234567890]).
case(number_codes(_, "1 "), yes, error(syntax_error(illegal_number))).
case(number_chars(12, X), X, [['1', '2']]).
case(number_string(X, "a"), X, []).
case(name(X, "12"), X, [12]).
case(name(X, "1a"), X, ['1a']).
case(name(1.5, X), X, [[49, 46, 53]]).
case(atom_string(1, X), X, ["1"]).
case(atom_string(X, "1"), X, ['1']).
case(string_codes(X, []), X, [""]).
case(string_chars(ab, X), X, [[a, b]]).
case(string_to_atom(X, a), X, ["a"]).
case(text_to_string([], X), X, [""]).
case(string_code(2, "aéb", X), X, [233]).
case(string_code(0, a, X), X, []).
case(upcase_atom('aß', X), X, ['Aß']).
case(string_lower("AB", X), X, ["ab"]).
case(normalize_space(atom(X), "  a  b\n"), X, ['a b']).
case(atom_concat(1, 2, X), X, ['12']).
case(atom_concat(X, 2, 12), X, ['1']).
case(atom_concat(a, X, abc), X, [bc]).
case(atom_concat(X, Y, 'aé'), [X, Y], [['', aé], [a, é], [aé, '']]).
case(atom_concat(X, X, abab), X, [ab]).
case(atom_concat(_, a, _), yes, error(instantiation_error)).
case(atom_concat(f(x), a, _), yes, error(type_error(atomic, f(x)))).
case(string_concat(X, Y, a), [X, Y], [["", "a"], ["a", ""]]).
case(atomic_list_concat([a, "b", 1.0], X), X, ['ab1.0']).
case(atomic_list_concat([a, b], ', ', X), X, ['a, b']).
case(atomic_list_concat(X, ',', 'a,,b'), X, [[a, '', b]]).
case(atomic_list_concat([a, X], ',', 'a,1'), X, ['1']).
case(atomic_list_concat([a, _], _), yes, error(instantiation_error)).
case(atomic_list_concat([f(x)], _), yes, error(type_error(text, f(x)))).
case(atomic_list_concat(_, '', a), yes, error(domain_error(non_empty_atom, ''))).
case(atomics_to_string([a, 1], X), X, ["a1"]).
case(sub_atom('aé', B, L, A, X),
     [B, L, A, X], [[0, 0, 2, ''], [0, 1, 1, a], [0, 2, 0, aé], [1, 0, 1, ''], [1, 1, 0, é], [2, 0, 0, '']]).
case(sub_atom('éaéa', B, _, A, a), [B, A], [[1, 2], [3, 0]]).
case(sub_atom(aaa, B, L, A, aa), [B, L, A], [[0, 2, 1], [1, 2, 0]]).
case(sub_atom(ab, B, _, _, ''), B, [0, 1, 2]).
case(sub_atom('éèa', B, 2, _, X), [B, X], [[0, éè], [1, èa]]).
case(sub_atom('éèa', 1, L, _, X), [L, X], [[0, ''], [1, è], [2, èa]]).
case(sub_atom('éèa', B, _, 1, X), [B, X], [[0, éè], [1, è], [2, '']]).
case(sub_atom('éèa', 1, _, 1, X), X, [è]).
case(sub_atom(abc, 4, _, _, X), X, []).
case(sub_atom(abc, _, 4, _, X), X, []).
case(sub_atom(abc, N, N, _, X), [N, X], [[0, ''], [1, b]]).
case(sub_atom(123, 1, 1, _, X), X, ['2']).
case(sub_atom(abc, -1, _, _, _), yes, error(domain_error(not_less_than_zero, -1))).
case(sub_atom(_, _, _, _, _), yes, error(instantiation_error)).
case(sub_string("héllo", 1, 3, A, X), [A, X], [[1, "éll"]]).
case(answers_det(sub_atom(ab, _, 1, _, _), Det), Det, [false, true]).
case(sub_atom_icasechk('ABC', B, b), B, [1]).
case(split_string("/a//b/", "/", "", X), X, [["", "a", "", "b", ""]]).
case(split_string("  a  b ", " ", " ", X), X, [["a", "b"]]).
case(split_string("a, b , ,c", ",", " ", X), X, [["a", "b", "", "c"]]).
case(split_string(" a ", "", " ", X), X, [["a"]]).
case(split_string("", "", "", X), X, [[""]]).
case(string_lines("a\nb\n", X), X, [["a", "b"]]).
case(string_lines(X, [a, b]), X, ["a\nb\n"]).
case(char_type(X, digit(5)), X, ['5']).
case(char_type(X, to_lower('A')), X, [a]).
case(char_type(X, to_upper(a)), X, ['A']).
case(char_type(a, to_lower(X)), X, ['A']).
case(char_type('A', upper(X)), X, [a]).
case(char_type(X, upper(a)), X, ['A']).
case(char_type(a, upper(X)), X, []).
case((char_type(X, upper(L)), X @> 'Y', !), X-L, ['Z'-z]).
case(( code_type(X, space), X > 8287 ), X, [12288]).
case(code_type(X, end_of_file), X, [-1]).
case(string_concat(X, Y, 12), X-Y, [""-"12", "1"-"2", "12"-""]).
case((atom_codes(A, [97, 0]), atom_codes(B, [97, 0, 0]), sort([B, A, a], L), maplist(atom_length, L, Ns)), Ns, [[1, 2, 3]]).
case((atom_concat(sixteen_letters, X, sixteen_lettersé), atom_concat(sixteen_letters, X, A), A == sixteen_lettersé, A @> sixteen_letterss), X, [é]).
case(char_type(X, white), X, ['\t', ' ']).
case((char_type('é', alpha), char_type("a", alpha), char_type('_', csym), char_type(!, punct)),
     yes, [yes]).
case(code_type(0'7, digit(X)), X, [7]).
case(code_type(X, end_of_file), X, [-1]).
case(char_type(a, foo), yes, error(type_error(char_type, foo))).
case(char_type(ab, alpha), yes, error(type_error(character, ab))).
case((format(atom(_A), "~300caèb~300c", [233, 233]), member(_I, [301, 302, 300, 0, 602]), sub_atom(_A, _I, 1, _, X)),
     X, [è, b, a, é, é]).
case(string_code(2, `éa`, C), C, [97]).
case(text_concat([], a, X), X, [a]).
case(text_concat([a], "b", X), X, ["ab"]).
case(char_type(→, prolog_symbol), yes, [yes]).

% A numeral that is no digit, or an invisible mark, is a name by itself.
case(term_to_atom(T, 'f(\xBD\, \xB2\, \xAD\, \x2082\, \x200E\)'), T,
     [f('\xBD\', '\xB2\', '\xAD\', '\x2082\', '\x200E\')]).
case(catch(term_to_atom(_, 'm\xB2\'), error(syntax_error(_), _), R = refused), R, [refused]).
case(term_to_atom(T, 'e\x301\\x663\'), T, ['e\x301\\x663\']).
case(writeq(['\xBD\'+'\xB3\', '\xAD\', '\x2082\', 'm\xB2\', '\xBD\\xBD\']), _,
     output('[\xBD\+\xB3\,\xAD\,\'\x2082\\',\'m\xB2\\',\'\xBD\\xBD\\']')).
case(writeq('a\xAD\b\x200E\'), _, output('\'a\\xAD\\b\\x200E\\\'')).
case((op(200, xf, '\xB3\'), term_to_atom(T, 'x\xB3\'), term_to_atom(T, A), op(0, xf, '\xB3\')), T-A,
     ['\xB3\'(x)-'x\xB3\']).
