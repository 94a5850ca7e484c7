% Reading whole lines, streams and files.

%! read_line_to_codes(+Stream, -Codes, ?Tail)
%  Reads a line with its newline into Codes, before Tail; at the end of Stream, Tail is `[]`.
read_line_to_codes(Stream, Codes, Tail) :-
    get_code(Stream, Code),
    (   Code =:= -1 -> Codes = [], Tail = []
    ;   Code =:= 10 -> Codes = [Code|Tail]
    ;   Codes = [Code|Rest], read_line_to_codes(Stream, Rest, Tail)
    ).

%! read_stream_to_codes(+Stream, -Codes)
%! read_stream_to_codes(+Stream, -Codes, ?Tail)
%  Codes are all that is left to read of Stream.
read_stream_to_codes(Stream, Codes) :- read_stream_to_codes(Stream, Codes, []).
read_stream_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, _, String),
    format(codes(Codes, Tail), "~s", [String]).

%! read_file_to_string(+File, -String, +Options)
%! read_file_to_codes(+File, -Codes, +Options)
%! read_file_to_terms(+File, -Terms, +Options)
%  Reads all of File, which is opened with Options.
read_file_to_string(File, String, Options) :-
    read_whole_file(File, Options, [], Stream, read_string(Stream, _, String)).
read_file_to_codes(File, Codes, Options) :-
    option(tail(Tail), Options, []),
    read_whole_file(File, Options, [], Stream, read_stream_to_codes(Stream, Codes, Tail)).
read_file_to_terms(File, Terms, Options) :-
    option(tail(Tail), Options, []),
    Own = [double_quotes, back_quotes, syntax_errors, module, cycles],
    include(is_option_of(Own), Options, Reading),
    read_whole_file(File, Options, Own, Stream, read_remaining_terms(Stream, Reading, Terms, Tail)).

read_whole_file(File, Options, Own, Stream, Goal) :-
    setup_call_cleanup(open_to_read(File, Options, Own, Stream), Goal, close(Stream)).

open_to_read(File, Options, Own, Stream) :-
    absolute_file_name(File, Path, [access(read)|Options]),
    exclude(is_option_of([tail, access, extensions, file_type, file_errors, relative_to, expand|Own]),
            Options, Settings),
    open(Path, read, Stream, Settings).

is_option_of(Names, Option) :-
    nonvar(Option), ( Option = (Name = _) -> true ; functor(Option, Name, 1) ), memberchk(Name, Names).

read_remaining_terms(Stream, Options, Terms, Tail) :-
    read_term(Stream, Term, Options),
    (   Term == end_of_file -> Terms = Tail
    ;   Terms = [Term|Rest], read_remaining_terms(Stream, Options, Rest, Tail)
    ).

%! readln(-Tokens)
%  Reads a line as a list of words, numbers and punctuation marks.
readln(Tokens) :-
    current_input(Stream),
    read_line_to_codes(Stream, Line),
    (   Line == end_of_file -> Tokens = [end_of_file] ; readln_tokens(Tokens, Line, []) ).

readln_tokens(Tokens) --> blanks, ( eos -> { Tokens = [] } ; readln_token(Token),
                                    { Tokens = [Token|Rest] }, readln_tokens(Rest) ).

readln_token(Token) -->
    (   digits([Digit|Digits]), ".", digits([First|Fraction])
    ->  { append([Digit|Digits], [0'., First|Fraction], Codes) }
    ;   readln_word(Codes), { Codes \== [] } -> []
    ;   [Code], { Codes = [Code] }
    ),
    { name(Token, Codes) }.

readln_word([Code|Codes]) --> [Code], { code_type(Code, csym) }, !, readln_word(Codes).
readln_word([]) --> [].

%! expand_file_name(+Pattern, -Files)
%  Files are the sorted paths that match Pattern, as in wildcard_match/2, after `~` and `$Name` are
%  filled in. A pattern without wildcards gives itself, whether or not that file exists.
expand_file_name(Pattern, Files) :-
    atom_codes(Pattern, Written),
    ( phrase(at_home(Codes, Rest), Written, After), phrase(with_variables(Rest), After) -> true ),
    atom_codes(Path, Codes),
    (   has_wildcard(Path)
    ->  prolog_to_os_filename(Portable, Path),
        atomic_list_concat(Parts, /, Portable),
        findall(File, ( matching_path(Parts, '', File), access_file(File, exist) ), Found),
        sort(Found, Files)
    ;   Files = [Path]
    ).

has_wildcard(Text) :- member(Mark, [*, ?, '[', '{']), sub_atom(Text, _, _, _, Mark), !.

at_home(Codes, Tail) -->
    (   "~", ( eos ; \+ \+ "/" )
    ->  { absolute_file_name(~, Home), format(codes(Codes, Tail), '~w', [Home]) }
    ;   { Codes = Tail }
    ).

with_variables(Codes) -->
    (   "$", readln_word(Word), { Word \== [] }
    ->  { atom_codes(Name, Word),
          ( getenv(Name, Value) -> true ; existence_error(variable, Name) ),
          format(codes(Codes, Rest), '~w', [Value]) },
        with_variables(Rest)
    ;   [Code] -> { Codes = [Code|Rest] }, with_variables(Rest)
    ;   { Codes = [] }
    ).

% Before is empty or ends in a slash. A hidden file matches only a part that starts with a dot.
matching_path([Part|Parts], Before, Path) :-
    (   has_wildcard(Part)
    ->  atom_concat(Before, '.', Directory),
        absolute_file_name(Directory, Absolute),
        exists_directory(Absolute),
        directory_files(Absolute, Names),
        member(Name, Names),
        ( sub_atom(Name, 0, 1, _, '.') -> sub_atom(Part, 0, 1, _, '.'), \+ memberchk(Name, ['.', '..']) ; true ),
        (   current_prolog_flag(windows, true)
        ->  downcase_atom(Part, Pattern), downcase_atom(Name, Lower), wildcard_match(Pattern, Lower)
        ;   wildcard_match(Part, Name)
        )
    ;   Name = Part
    ),
    (   Parts == [] -> atom_concat(Before, Name, Path)
    ;   atomic_list_concat([Before, Name, /], Deeper), matching_path(Parts, Deeper, Path)
    ).

%! wildcard_match(+Pattern, +Text)
%  Text matches Pattern, in which `*` is any text, `?` any character, `[a-z_]` one of those
%  characters and `{one,two}` one of those patterns.
wildcard_match(Pattern, Text) :-
    atom_codes(Pattern, Written),
    ( phrase(wildcards(top, Parts), Written) -> true ; domain_error(wildcard_pattern, Pattern) ),
    atom_codes(Text, Codes),
    foldl(wildcard_step, Parts, [Codes], Rests),
    memberchk([], Rests).

wildcards(Depth, [Part|Parts]) --> wildcard(Depth, Part), !, wildcards(Depth, Parts).
wildcards(_, []) --> [].

wildcard(_, any) --> "*".
wildcard(_, one([0-0x10ffff])) --> "?".
wildcard(_, one(Ranges)) --> "[", !, wildcard_ranges(Ranges).
wildcard(_, choice(Choices)) --> "{", !, wildcard_choices(Choices).
wildcard(Depth, one([Code-Code])) --> ( "\\" -> [Code] ; [Code], { Depth == top -> true ; \+ memberchk(Code, `,}`) } ).

wildcard_ranges([]) --> "]", !.
wildcard_ranges([Low-High|Ranges]) -->
    [Low], ( "-", [High], { High \== 0'] } -> [] ; { High = Low } ), wildcard_ranges(Ranges).

wildcard_choices([Parts|Choices]) -->
    wildcards(inner, Parts), ( "," -> wildcard_choices(Choices) ; "}", { Choices = [] } ).

% Each step takes all the rests of the text that are possible so far, so that none is tried twice.
wildcard_step(Part, Rests, Next) :-
    findall(Rest, ( member(Codes, Rests), wildcard_rest(Part, Codes, Rest) ), Found), sort(Found, Next).

wildcard_rest(any, Codes, Rest) :- append(_, Rest, Codes).
wildcard_rest(one(Ranges), [Code|Rest], Rest) :- member(Low-High, Ranges), between(Low, High, Code).
wildcard_rest(choice(Choices), Codes, Rest) :-
    member(Parts, Choices), foldl(wildcard_step, Parts, [Codes], Rests), member(Rest, Rests).
