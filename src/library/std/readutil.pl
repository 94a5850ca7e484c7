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
    Own = [double_quotes, syntax_errors, module],
    include(is_option_of(Own), Options, Reading),
    read_whole_file(File, Options, Own, Stream, read_remaining_terms(Stream, Reading, Terms, Tail)).

read_whole_file(File, Options, Own, Stream, Goal) :-
    absolute_file_name(File, Path, [access(read)|Options]),
    exclude(is_option_of([tail, access, extensions, file_type, file_errors, relative_to|Own]), Options, Settings),
    setup_call_cleanup(open(Path, read, Stream, Settings), Goal, close(Stream)).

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
