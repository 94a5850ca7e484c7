% Reading and writing JSON.

:- use_module(library(http/json)).

written(Term, Options) :- json_write(current_output, Term, Options).
refused(Text) :- catch(( atom_json_term(Text, _, []), fail ), error(syntax_error(_), _), true).

nested(0, Inner, Inner) :- !.
nested(Depth, Inner, Term) :- Next is Depth - 1, nested(Next, json([a=[Inner]]), Term).

case(atom_json_term('{"b":1, "a":[true, false, null, "s"], "b":{}}', T, []), T,
     [json([b=1, a=[@(true), @(false), @(null), s], b=json([])])]).
case(atom_json_dict('{"b":1, "a":[true, null, "s", []], "1":{}}', D, []), D,
     [_{a:[true, null, "s", []], b:1, '1':_{}}]).
case(atom_json_term('[-2, 1.5, 1e3, 1E-2, -0.0, 0.1, 123456789012345678901234567890, -9223372036854775809]', T, []), T,
     [[-2, 1.5, 1000.0, 0.01, -0.0, 0.1, 123456789012345678901234567890, -9223372036854775809]]).
case(atom_json_term('["a\\"\\\\\\/\\n\\u00e9", "]", "", "[]"]', T, []), T, [['a"\\/\né', ']', '', '[]']]).
case(atom_json_term('{"$serde_json::private::Number":"1"}', T, []), T, [json(['$serde_json::private::Number'='1'])]).
case(atom_json_dict('{"a":1, "a":2}', _, []), yes, error(duplicate_key(a))).
case(atom_json_dict('{"b":"x"}', D, [value_string_as(atom), default_tag(json)]), D, [json{b:x}]).
case(atom_json_term('{"b":"x"}', T, [value_string_as(string)]), T, [json([b="x"])]).
case(atom_json_dict('{"type":"pt", "c":{"type":1}}', D, [tag(type)]), D, [pt{c:_{type:1}}]).
case(atom_json_dict('[null, true, false]', L, [null(nil), true(y), false(n)]), L, [[nil, y, n]]).
case(atom_json_dict(' ', T, [end_of_file(done)]), T, [done]).
case(atom_json_dict('', _, []), yes, error(syntax_error(json(unexpected_end_of_file)))).
case(atom_json_term('{a:1}', _, []), yes, error(syntax_error(json(illegal_json)))).
case(maplist(refused, ['[1 2]', '[1', '"abc', '"\\q"', '[tru]', '[1e999]', '{"a" 1}', ']']), yes, [yes]).
case((open_string("1 2 {\"a\":1}[3]\n\"s\" true\nrest", S), length(L, 6), maplist(json_read(S), L),
      read_string(S, _, Rest), close(S)), L-Rest, [[1, 2, json([a=1]), [3], s, @(true)]-"\nrest"]).
case((nested(300, 0, T), atom_json_term(A, T, [width(0)]), atom_json_term(A, U, []), T == U), yes, [yes]).

case(written(json([a=1, b-[1, 2], c(json([])), d=[], e=[[x], json([f= @(null)])]]), [width(0)]), yes,
     output('{"a":1, "b": [1, 2 ], "c": {}, "d": [], "e": [ ["x" ],  {"f":null} ]}')).
case(written(json([k=[1, 2], l=json([m=[1, 2]])]), [width(9)]), yes,
     output('{\n  "k": [1, 2 ],\n  "l": {\n    "m": [\n      1,\n      2\n    ]\n  }\n}')).
case(written(json([a=1, b=2]), [width(16)]), yes, output('{"a":1, "b":2}')).
case(written(json([a=1, b=2]), [width(15), indent(1), step(7)]), yes, output('{\n\t"a":1,\n\t"b":2\n }')).
case((write(x), written([[], json([])], [width(1)])), yes, output('x [\n  [\n  ],\n  {\n  }\n]')).
case(written([true, 1.0e22, 100000000000000000000, #(1), 'a"\\/</\n\x1\'], [width(0)]), yes,
     output('["true", 1.0e+22, 100000000000000000000, "1", "a\\"\\\\/<\\/\\n\\u0001" ]')).
case(json_write_dict(current_output, _{b:[true, null], a:"true", c:x}), yes,
     output('{"a":"true", "b": [true, null ], "c":"x"}')).
case(atom_json_dict(A, t{a:1}, [tag(type), as(string)]), A, ["{\"type\":\"t\", \"a\":1}"]).
case(atom_json_term(A, [nil], [null(nil), as(codes)]), A, [`[null ]`]).
case(atom_json_term(A, f('A'), [serialize_unknown(true)]), A, ['"f(\'A\')"']).
case(atom_json_term(_, [f(x)], []), yes, error(type_error(json_term, f(x)))).
case(atom_json_term(_, [a|b], []), yes, error(type_error(json_term, [a|b]))).
case(atom_json_term(_, [_], []), yes, error(instantiation_error)).
case(atom_json_term(_, json([a]), []), yes, error(type_error(pair, a))).
case(atom_json_term(_, json([f(x)=1]), []), yes, error(type_error(text, f(x)))).
case(is_json_term(json([a=1, b=[x, "s", @(true)]])), yes, [yes]).
case((member(T, [f(x), _, [a|_], json([a=f(x)]), json([1=1])]), is_json_term(T)), T, []).
case(is_json_term([f(nil)], [null(f(nil))]), yes, [yes]).
