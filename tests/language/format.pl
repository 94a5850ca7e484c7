% The directives of format/2, and writef/2.

case(format("~w ~q ~a ~p", ['A b', 'A b', 'A b', 'A b']), _, output('A b \'A b\' A b \'A b\'')).
case(format("~w", hello), _, output(hello)).
case(format("~w", "ab"), _, output(ab)).
case(format("~k ~W", [1+'B', 'A', [quoted(true)]]), _, output('+(1,\'B\') \'A\'')).
case(format("a~@c", [write(b)]), _, output(abc)).
case(format("~d ~2d ~D ~2D ~I", [1+2, -5, 1234567, -1234567, 1000000]),
     _, output('3 -0.05 1,234,567 -12,345.67 1_000_000')).
case(format("~2f ~0f ~1f ~f ~2f", [1, 2.5, 0.25, 1/3, inf]), _, output('1.00 2 0.2 0.333333 inf')).
case(format("~2f ~20f", [10**30, 0.1]),
     _, output('1000000000000000000000000000000.00 0.10000000000000000555')).
case(format("~e ~3e ~0e", [1.5, 100, 15]), _, output('1.500000e+00 1.000e+02 2e+01')).
case(format("~g ~g ~g ~g", [1.5, 1.0e10, 0.0001, 123456.789]),
     _, output('1.5 1e+10 0.0001 123457')).
case(format("~s~s~s", ["ab", [0'c], []]), _, output(abc)).
case(format("~c~3c~*c", [65, 66, 2, 67]), _, output('ABBBCC')).
case(format("~8r ~16r ~16R", [-64, 255, 255]), _, output('-100 ff FF')).
case(format("~i~w~~~2n", [a, b]), _, output('b~\n\n')).
case(format("a~Nb~N~N"), _, output('a\nb\n')).
case(format("~w~10|~w", [a, b]), _, output('a         b')).
case(format("~t~w~10|~w", [a, b]), _, output('         ab')).
case(format("~t~w~t~10|~w", [a, b]), _, output('    a     b')).
case(format("~`-t~w~`*t~w~t~12|", [a, b]), _, output('---a****b   ')).
case(format("~w~+~w~+~w", [a, b, c]), _, output('a       b       c')).
case(format("~w~2|~w~4+~w", [abcd, b, c]), _, output('abcdb   c')).
case(format("~w~|~t~w~4+", [ab, c]), _, output('ab   c')).
case(format("a~4+b~nc~4+d"), _, output('a   b\nc       d')).
case(format("~t~p~6|", ['A']), _, output('   \'A\'')).
case((write(ab), format("~t~w~6|", [c])), _, output('ab   c')).
case(format("~w", []), _, error(format('not enough arguments'))).
case(format(atom(_), "~w", [a, b]), yes, error(format('too many arguments'))).
case(format("~a", [f(x)]), _, error(format_argument_type(a, f(x)))).
case(format("~d", [1.0]), _, error(format_argument_type(d, 1.0))).
case(format("~d", [a]), _, error(type_error(evaluable, a/0))).
case(format("~c", [a]), _, error(format_argument_type(c, a))).
case(format("~*c", [a, 65]), _, error(format('no or negative integer for `*\' argument'))).
case(format("~37r", [1]), _, error(domain_error(radix, 37))).
case(format("~z"), _, error(existence_error(format_character, z))).
case(format(_, []), _, error(instantiation_error)).
case(format(atom(X), "~w", [1]), X, ['1']).
case(format(string(X), "~w", [1]), X, ["1"]).
case(format(codes(X, [0'z]), "~w", [1]), X, [[49, 122]]).
case(format(chars(X), "~w", [1]), X, [['1']]).
case(writef("a%wb%d\\n%10l|%5r|%5c|\\65", [x, y, a, b, c]),
     _, output('axby\na         |    b|  c  |A')).
case(writef("%s %n %r %w", [[97, 98], 97, ab, 2]), _, output('ab a abab %w')).
case(ansi_format([bold], "a~w", [b]), _, output(ab)).
case((tab(1+1), put_char(a), put(98), nl), _, output('  ab\n')).
case(format("~`at~`bt~`ct~`dt~7|"), _, output(aabccdd)).
