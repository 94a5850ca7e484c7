% Bytes as text in base64.

%! base64(?Plain, ?Encoded)
%! base64url(?Plain, ?Encoded)
%  The atom Encoded is Plain in base64. base64/2 takes each character as a byte; base64url/2 takes
%  UTF-8, and has `-` and `_` in place of `+` and `/`.
base64(Plain, Encoded) :- base64_encoded(Plain, Encoded, [as(atom), encoding(iso_latin_1)]).
base64url(Plain, Encoded) :- base64_encoded(Plain, Encoded, [as(atom), charset(url)]).

%! base64_encoded(?Plain, ?Encoded, +Options)
%  As base64/2, with the options as(string or atom), encoding(utf8 or iso_latin_1),
%  charset(classic or url) and padding(true or false), of which the first values are the defaults.
base64_encoded(Plain, Encoded, Options) :-
    base64_options(Options, Alphabet, Pads),
    option(encoding(Encoding), Options, utf8),
    must_be(oneof([utf8, iso_latin_1, octet]), Encoding),
    option(as(Type), Options, string),
    must_be(oneof([string, atom]), Type),
    (   nonvar(Plain)
    ->  must_be(text, Plain), '$to_base64'(Alphabet, Pads, Encoding, Plain, Text), Result = Encoded
    ;   must_be(text, Encoded), '$from_base64'(Alphabet, Pads, Encoding, Encoded, Text), Result = Plain
    ),
    (   nonvar(Result) -> text_to_string(Result, Text)
    ;   Type == atom -> atom_string(Result, Text)
    ;   Result = Text
    ).

base64_options(Options, Alphabet, Pads) :-
    option(charset(Alphabet), Options, classic),
    ( ( Alphabet == classic ; Alphabet == url ) -> true ; lacking_feature(base64_charset, Alphabet) ),
    option(padding(Pads), Options, true),
    must_be(boolean, Pads).

%! base64(?Bytes)//
%! base64url(?Bytes)//
%! base64_encoded(?Bytes, +Options)//
%  The codes that spell Bytes in base64. base64url//1 has no padding.
base64(Bytes) --> base64_encoded(Bytes, []).
base64url(Bytes) --> base64_encoded(Bytes, [charset(url), padding(false)]).
base64_encoded(Bytes, Options, Codes, Rest) :-
    base64_options(Options, Alphabet, Pads),
    (   is_list(Bytes)
    ->  '$to_base64'(Alphabet, Pads, octet, Bytes, Text), string_codes(Text, Own), append(Own, Rest, Codes)
    ;   must_be(nonvar, Codes),
        ( Alphabet == url -> Marks = "-_" ; Marks = "+/" ),
        ( Pads == true -> Allowed = [0'=|Marks] ; Allowed = Marks ),
        base64_digits(Allowed, Own, Codes, After),
        '$from_base64'(Alphabet, Pads, octet, Own, Text), string_codes(Text, Bytes), Rest = After
    ).

base64_digits(Marks, Codes) -->
    (   [Code], { integer(Code), ( memberchk(Code, Marks) -> true ; Code < 128, Code \== 0'_, code_type(Code, csym) ) }
    ->  { Codes = [Code|More] }, base64_digits(Marks, More)
    ;   { Codes = [] }
    ).
