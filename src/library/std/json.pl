% JSON. As a term, an object is json([Key=Value, ...]), a text an atom, and a constant @(true),
% @(false) or @(null). With dicts, a text is a string and a constant is an atom.

%! json_read(+Stream, -Term)
%! json_read(+Stream, -Term, +Options)
%  Reads the next JSON value, with `json(Pairs)` for an object. The options are `null`, `true`,
%  `false`, `value_string_as` and `end_of_file`.
json_read(Stream, Term) :- json_read(Stream, Term, []).
json_read(Stream, Term, Options) :- json_input(term, Stream, Term, Options).

%! json_read_dict(+Stream, -Dict)
%! json_read_dict(+Stream, -Dict, +Options)
%  As json_read/3, with a dict for an object, and the further options `tag` and `default_tag`.
json_read_dict(Stream, Dict) :- json_read_dict(Stream, Dict, []).
json_read_dict(Stream, Dict, Options) :- json_input(dict, Stream, Dict, Options).

json_input(Form, Stream, Term, Options) :-
    json_mapping(Form, Options, Mapping),
    '$json_read'(Stream, Mapping, Values),
    (   Values = [Value] -> Term = Value
    ;   option(end_of_file(End), Options), End \== error -> Term = End
    ;   throw(error(syntax_error(json(unexpected_end_of_file)), context(_, 'there is no JSON value')))
    ).

json_mapping(Form, Options, [Form, Texts, Null, True, False, TagKey, DefaultTag]) :-
    json_defaults(Form, UsualTexts, UsualNull, UsualTrue, UsualFalse),
    option(value_string_as(Texts), Options, UsualTexts),
    must_be(oneof([atom, string]), Texts),
    option(null(Null), Options, UsualNull),
    option(true(True), Options, UsualTrue),
    option(false(False), Options, UsualFalse),
    option(tag(TagKey), Options, ''),
    must_be(atom, TagKey),
    option(default_tag(DefaultTag), Options, _).

json_defaults(term, atom, @(null), @(true), @(false)).
json_defaults(dict, string, null, true, false).

%! json_write(+Stream, +Term)
%! json_write(+Stream, +Term, +Options)
%  Writes Term as JSON. The options are `null`, `true`, `false`, `tag`, `serialize_unknown`, `indent`,
%  `step`, `tab` and `width`; `width(0)` gives one line.
json_write(Stream, Term) :- json_write(Stream, Term, []).
json_write(Stream, Term, Options) :- json_output(term, Stream, Term, Options).

%! json_write_dict(+Stream, +Dict)
%! json_write_dict(+Stream, +Dict, +Options)
%  As json_write/3, where the atoms `true`, `false` and `null` are the constants.
json_write_dict(Stream, Dict) :- json_write_dict(Stream, Dict, []).
json_write_dict(Stream, Dict, Options) :- json_output(dict, Stream, Dict, Options).

json_output(Form, Stream, Term, Options) :-
    json_mapping(Form, Options, Mapping),
    option(width(Width), Options, 72),
    option(indent(Indent), Options, 0),
    option(step(Step), Options, 2),
    option(tab(Tab), Options, 8),
    option(serialize_unknown(Unknown), Options, false),
    must_be(boolean, Unknown),
    '$json_write'(Stream, Term, Mapping, [Width, Indent, Step, Tab, Unknown]).

%! atom_json_term(?Text, ?Term, +Options)
%! atom_json_dict(?Text, ?Dict, +Options)
%  Text is the JSON for Term or Dict. The option `as` makes it an `atom`, a `string`, `codes` or `chars`.
atom_json_term(Text, Term, Options) :- json_text(term, Text, Term, Options).
atom_json_dict(Text, Dict, Options) :- json_text(dict, Text, Dict, Options).

json_text(Form, Text, Term, Options) :-
    (   nonvar(Text)
    ->  setup_call_cleanup(open_string(Text, Stream), json_input(Form, Stream, Term, Options), close(Stream))
    ;   option(as(Kind), Options, atom),
        must_be(oneof([atom, string, codes, chars]), Kind),
        Sink =.. [Kind, Text],
        with_output_to(Sink, ( current_output(Stream), json_output(Form, Stream, Term, Options) ))
    ).

%! is_json_term(@Term)
%! is_json_term(@Term, +Options)
%  Term is one that json_read/3 can give with these Options.
is_json_term(Term) :- is_json_term(Term, []).
is_json_term(Term, Options) :-
    json_mapping(term, Options, [_, _, Null, True, False|_]),
    acyclic_term(Term),
    json_value([Null, True, False], Term).

json_value(Constants, Term) :-
    (   var(Term) -> fail
    ;   atomic(Term) -> true
    ;   member(Constant, Constants), Constant == Term -> true
    ;   Term = json(Pairs) -> is_list(Pairs), maplist(json_pair(Constants), Pairs)
    ;   is_list(Term), maplist(json_value(Constants), Term)
    ).

json_pair(Constants, Pair) :- nonvar(Pair), Pair = (Key = Value), atom(Key), json_value(Constants, Value).
