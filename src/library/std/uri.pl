% URIs, by the grammar of RFC 3986. A part that a URI does not have is left unbound.

%! uri_encoded(+Component, ?Value, ?Encoded)
%  Encoded is Value with percent escapes for all that a `query_value`, a `fragment`, a `path` or a
%  `segment` of a path may not hold.
uri_encoded(Component, Value, Encoded) :-
    must_be(atom, Component),
    ( uri_marks(Component, Marks) -> true ; domain_error(uri_component, Component) ),
    (   nonvar(Value)
    ->  must_be(atomic, Value), atom_string(Value, Text), string_bytes(Text, Bytes, utf8),
        foldl(uri_escaped(Marks), Bytes, Codes, []), atom_codes(Atom, Codes), Encoded = Atom
    ;   atom_codes(Encoded, Codes), uri_unescaped(Codes, Component, Plain), atom_codes(Value, Plain)
    ).

% What stands for itself, besides letters and digits.
uri_marks(query_value, "-._~!$'()*,/?@").
uri_marks(fragment, "-._~!$'()*,/?@&+;=:").
uri_marks(path, "-._~!$'()*,/@&+;=").
uri_marks(segment, "-._~!$'()*,@&+;=").

uri_escaped(Marks, Byte, Codes, Tail) :-
    (   Byte < 128, ( code_type(Byte, csym) ; memberchk(Byte, Marks) ) -> Codes = [Byte|Tail]
    ;   High is Byte >> 4, Low is Byte /\ 15, format(codes(Codes, Tail), '%~16R~16R', [High, Low])
    ).

uri_unescaped([], _, []).
uri_unescaped([Code|Codes], Component, [Plain|Others]) :-
    (   uri_character(Plain, [Code|Codes], Rest) -> true
    ;   Code == 0'+, Component == query_value -> Plain = 0'\s, Rest = Codes
    ;   Plain = Code, Rest = Codes
    ),
    uri_unescaped(Rest, Component, Others).

% Escapes that are not UTF-8 are taken for Latin-1, as older URIs have it.
uri_character(Code) -->
    uri_byte(First),
    (   { uri_lead(First, Count, Least), Start is First /\ (0x3F >> Count) },
        uri_continued(Count, Start, Whole),
        { between(Least, 0x10FFFF, Whole), \+ between(0xD800, 0xDFFF, Whole) }
    ->  { Code = Whole }
    ;   { Code = First }
    ).

uri_lead(Byte, 1, 0x80) :- between(0xC0, 0xDF, Byte).
uri_lead(Byte, 2, 0x800) :- between(0xE0, 0xEF, Byte).
uri_lead(Byte, 3, 0x10000) :- between(0xF0, 0xF7, Byte).

uri_continued(Count, Start, Whole) -->
    (   { Count =:= 0 } -> { Whole = Start }
    ;   uri_byte(Byte),
        { Byte >> 6 =:= 2, Next is Start << 6 \/ (Byte /\ 0x3F), Left is Count - 1 },
        uri_continued(Left, Next, Whole)
    ).

uri_byte(Byte) --> "%", xdigit(High), xdigit(Low), { Byte is High * 16 + Low }.

%! uri_components(?URI, ?Components)
%  Components is uri_components(Scheme, Authority, Path, Search, Fragment). Escapes stay as they are.
uri_components(URI, Components) :-
    Parts = uri_components(Scheme, Authority, Path, Search, Fragment),
    (   nonvar(URI)
    ->  atom_codes(URI, Codes),
        ( uri_part(":/?#", Scheme, Codes, [0':|Located]), Scheme \== '' -> true ; Located = Codes ),
        ( Located = [0'/, 0'/|Named] -> uri_part("/?#", Authority, Named, Local) ; Local = Located ),
        uri_part("?#", Path, Local, Asked),
        ( Asked = [0'?|Query] -> uri_part("#", Search, Query, End) ; End = Asked ),
        ( End = [0'#|Name] -> atom_codes(Fragment, Name) ; true ),
        Components = Parts
    ;   uri_given(Components, Parts),
        % Without a slash the path would become a part of the host's name.
        ( nonvar(Authority), nonvar(Path), sub_atom(Path, 0, 1, _, First), First \== (/) -> Slash = (/) ; Slash = '' ),
        uri_joined([[Scheme, :], [//, Authority], [Slash, Path], [?, Search], [#, Fragment]], URI)
    ).

uri_part(Ends, Part) --> string_without(Ends, Codes), { atom_codes(Part, Codes) }.

uri_given(Term, Parts) :-
    must_be(nonvar, Term),
    ( Term = Parts -> true ; functor(Parts, Name, _), type_error(Name, Term) ).

% A group with an unbound part is left out whole.
uri_joined(Groups, Text) :- include(ground, Groups, Given), append(Given, Pieces), atomic_list_concat(Pieces, Text).

%! uri_data(?Field, +Components, ?Value)
%! uri_data(+Field, +Components, +Value, -Changed)
%  Reads or replaces the `scheme`, `authority`, `path`, `search` or `fragment` of Components.
uri_data(Field, uri_components(S, A, P, Q, F), Value) :-
    uri_field(Field, [scheme-S, authority-A, path-P, search-Q, fragment-F], Value).
uri_data(Field, uri_components(S, A, P, Q, F), Value, uri_components(S1, A1, P1, Q1, F1)) :-
    selectchk(Field-_, [scheme-S, authority-A, path-P, search-Q, fragment-F],
              Field-Value, [scheme-S1, authority-A1, path-P1, search-Q1, fragment-F1]).

uri_field(Field, Pairs, Value) :- ( var(Field) -> member(Field-Value, Pairs) ; memberchk(Field-Value, Pairs) ).

%! uri_authority_components(?Authority, ?Components)
%  Components is uri_authority(User, Password, Host, Port). A port of digits is a number.
uri_authority_components(Authority, Components) :-
    Parts = uri_authority(User, Password, Host, Port),
    (   nonvar(Authority)
    ->  atom_codes(Authority, Codes),
        (   string_without("@", Login, Codes, [0'@|Place])
        ->  uri_part(":", User, Login, Secret), ( Secret = [_|Word] -> atom_codes(Password, Word) ; true )
        ;   Place = Codes
        ),
        ( Place = [0'[|Address], uri_part("]", Host, Address, [_|End]) -> true ; uri_part(":", Host, Place, End) ),
        (   End = [0':, Digit|Digits]
        ->  ( digits(_, [Digit|Digits], []) -> number_codes(Port, [Digit|Digits]) ; atom_codes(Port, [Digit|Digits]) )
        ;   true
        ),
        Components = Parts
    ;   uri_given(Components, Parts),
        ( var(Password) -> Login = [User, @] ; Login = [User, :, Password, @] ),
        ( nonvar(Host), sub_atom(Host, _, _, _, :) -> Place = ['[', Host, ']'] ; Place = [Host] ),
        uri_joined([Login, Place, [:, Port]], Authority)
    ).

%! uri_authority_data(?Field, +Components, ?Value)
%  Value is the `user`, `password`, `host` or `port` of Components.
uri_authority_data(Field, uri_authority(User, Password, Host, Port), Value) :-
    uri_field(Field, [user-User, password-Password, host-Host, port-Port], Value).

%! uri_query_components(?Query, ?Pairs)
%  Query is the text `a=1&b=2` for the list of Name=Value. Name-Value and Name(Value) may be given too.
uri_query_components(Query, Pairs) :-
    (   nonvar(Query)
    ->  atom_codes(Query, Codes),
        ( uri_pairs(Found, Codes, []) -> Pairs = Found ; syntax_error(illegal_uri_query) )
    ;   must_be(list, Pairs), maplist(uri_pair_text, Pairs, Texts), atomic_list_concat(Texts, &, Query)
    ).

uri_pairs([], [], []) :- !.
uri_pairs([Name=Value|Pairs]) -->
    uri_part("=", Left), "=", uri_part("&;", Right),
    { uri_encoded(query_value, Name, Left), uri_encoded(query_value, Value, Right) },
    ( [_] -> uri_pairs(Pairs) ; { Pairs = [] } ).

uri_pair_text(Pair, Text) :-
    must_be(nonvar, Pair),
    (   ( Pair = (Name = Value) ; Pair = Name-Value ; Pair =.. [Name, Value] ) -> true
    ;   type_error(name_value, Pair)
    ),
    uri_encoded(query_value, Name, Left),
    uri_encoded(query_value, Value, Right),
    atomic_list_concat([Left, =, Right], Text).

%! uri_is_global(+URI)
%  URI has a scheme. A single letter is taken for a drive.
uri_is_global(URI) :-
    atom_codes(URI, Codes),
    string_without(":", [First, Second|Others], Codes, [_|_]),
    forall(member(Code, [First, Second|Others]), ( Code < 128, code_type(Code, alnum) ; memberchk(Code, "+-.") )).

%! uri_file_name(?URI, ?File)
%  URI is the `file:` URI of a local File.
uri_file_name(URI, File) :-
    (   nonvar(URI)
    ->  uri_components(URI, uri_components(Scheme, Host, Path, _, _)),
        Scheme == file, once(( Host = '' ; Host = localhost )),
        uri_encoded(path, Found, Path),
        % On Windows the URI has a slash before the drive, and the file's name has none.
        (   current_prolog_flag(windows, true), atom_concat(/, OnDrive, Found), sub_atom(OnDrive, 1, 1, _, :)
        ->  File = OnDrive
        ;   File = Found
        )
    ;   absolute_file_name(File, Absolute), uri_encoded(path, Absolute, Path),
        uri_components(URI, uri_components(file, '', Path, _, _))
    ).

%! uri_resolve(+Reference, +Base, -URI)
%  URI is what Reference means in the document at Base.
uri_resolve(Reference, Base, URI) :-
    must_be(nonvar, Reference),
    must_be(nonvar, Base),
    uri_components(Reference, uri_components(Scheme, Authority, Path, Search, Fragment)),
    uri_components(Base, uri_components(BaseScheme, BaseAuthority, BasePath, BaseSearch, _)),
    (   nonvar(Scheme) -> Whole = Path
    ;   Scheme = BaseScheme,
        (   nonvar(Authority) -> Whole = Path
        ;   Authority = BaseAuthority,
            (   Path == '' -> Whole = BasePath, ignore(Search = BaseSearch)
            ;   sub_atom(Path, 0, 1, _, /) -> Whole = Path
            ;   atomic_list_concat(Segments, /, BasePath), once(append(Folders, [_], Segments)),
                append(Folders, [Path], Merged), atomic_list_concat(Merged, /, Whole)
            )
        )
    ),
    ( atom_concat(/, Relative, Whole) -> Root = (/) ; Root = '', Relative = Whole ),
    atomic_list_concat(Steps, /, Relative),
    uri_walked(Steps, [], Walked),
    atomic_list_concat(Walked, /, Below),
    atom_concat(Root, Below, Plain),
    uri_components(Found, uri_components(Scheme, Authority, Plain, Search, Fragment)),
    URI = Found.

% Takes `.` and `..` out of a path. One that ends in either names a folder.
uri_walked([], Passed, Segments) :- reverse(Passed, Segments).
uri_walked([Step|Steps], Passed, Segments) :-
    (   memberchk(Step, ['.', '..'])
    ->  ( Step == '..', Passed = [_|Kept] -> true ; Kept = Passed ),
        ( Steps == [] -> Later = [''] ; Later = Steps )
    ;   Kept = [Step|Passed], Later = Steps
    ),
    uri_walked(Later, Kept, Segments).
