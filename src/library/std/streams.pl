% Formatted output, capturing output, and the properties of streams.

%! format(+Format)
%! format(+Format, :Arguments)
%! format(+Output, +Format, :Arguments)
%  Writes Format with `~w`, `~a`, `~d`, `~2f`, `~n` and other directives filled from Arguments.
format(Format) :- format_to([], Format, []).
format(Format, Arguments) :- format_to([], Format, Arguments).
format(Output, Format, Arguments) :- format_to(Output, Format, Arguments).

% The output `[]` is the current one. A lone argument such as `key:value` is not taken for a module's.
format_to(Output, Format, Qualified) :-
    (   Qualified = Module:Arguments, atom(Module), ( Module == user ; is_list(Arguments) ; current_module(Module) )
    ->  true
    ;   Module = user, Arguments = Qualified
    ),
    '$format'(Output, Format, Arguments, [], Goals),
    (   Goals == [] -> true
    ;   format_goal_texts(Goals, Module, Texts),
        '$format'(Output, Format, Arguments, Texts, _)
    ).

format_goal_texts([], _, []).
format_goal_texts([Goal|Goals], Module, [Text|Texts]) :-
    ( Module == system -> Caller = user ; Caller = Module ),
    with_output_to(string(Text), Caller:Goal),
    format_goal_texts(Goals, Module, Texts).

%! ansi_format(+Attributes, +Format, :Arguments)
%  As `format/2`; on a terminal, with Attributes such as `bold`, `fg(red)` or `bg(blue)`.
ansi_format(Attributes, Format, Arguments) :-
    current_output(Stream),
    (   stream_property(Stream, tty(true)), \+ getenv('NO_COLOR', _)
    ->  flatten([Attributes], List),
        convlist(ansi_code, List, Codes),
        atomic_list_concat(Codes, ';', Start),
        format("~c[~am~@~c[0m", [27, Start, format(Format, Arguments), 27])
    ;   format(Format, Arguments)
    ).

ansi_code(Attribute, Code) :-
    (   nth1(Code, [bold, faint, italic, underline], Attribute) -> true
    ;   member(Attribute-Base, [fg(Colour)-30, bg(Colour)-40, hfg(Colour)-90, hbg(Colour)-100]),
        nth0(Index, [black, red, green, yellow, blue, magenta, cyan, white], Colour)
    ->  Code is Base + Index
    ).

%! with_output_to(?Sink, :Goal)
%  Runs Goal once, and gives what it writes to `atom(A)`, `string(S)`, `codes(C)` or `chars(C)`.
%  Sink may also be a stream, which is then the current output while Goal runs.
with_output_to(Sink, Goal) :-
    '$start_capture'(Sink, Old, New),
    cleaning(_-'$end_capture'(Old, New), capture_output(New, Goal, Sink)).

capture_output(New, Goal, Sink) :- call(Goal), !, ( New == [] -> true ; '$captured'(New, Sink) ).

%! stream_property(?Stream, ?Property)
%  Stream is open and has a Property such as `alias(A)`, `mode(M)` or `position(P)`.
stream_property(Stream, Property) :-
    '$stream_properties'(Stream, Property, Pairs),
    member(Stream-Property, Pairs).

%! stream_position_data(?Field, +Position, -Value)
%  Value is the `char_count`, `line_count`, `line_position` or `byte_count` of Position.
stream_position_data(char_count, '$stream_position'(Count, _, _, _), Count).
stream_position_data(line_count, '$stream_position'(_, Count, _, _), Count).
stream_position_data(line_position, '$stream_position'(_, _, Count, _), Count).
stream_position_data(byte_count, '$stream_position'(_, _, _, Count), Count).

%! character_count(+Stream, -Count)
%! line_count(+Stream, -Line)
%! line_position(+Stream, -Column)
%  How far Stream has been read or written. Lines count from 1 and columns from 0.
character_count(Stream, Count) :- stream_counter(Stream, char_count, Count).
line_count(Stream, Line) :- stream_counter(Stream, line_count, Line).
line_position(Stream, Column) :- stream_counter(Stream, line_position, Column).

stream_counter(Stream, Field, Value) :-
    must_be(nonvar, Stream),
    (   atom(Stream), stream_property(Named, alias(Stream)) -> true ; Named = Stream ),
    stream_property(Named, position(Position)),
    stream_position_data(Field, Position, Value).

%! tmp_file_stream(+Encoding, -File, -Stream)
%! tmp_file_stream(-File, -Stream, +Options)
%  Opens a new temporary File to write, in an Encoding, `text` or `binary`. The options are
%  encoding(Encoding) and extension(Extension).
tmp_file_stream(Encoding, File, Stream) :- nonvar(Encoding), !, tmp_file_stream(File, Stream, [encoding(Encoding)]).
tmp_file_stream(File, Stream, Options) :-
    must_be(list, Options),
    select_option(extension(Extension), Options, Others, ''),
    select_option(encoding(Encoding), Others, Unknown, text),
    forall(member(Option, Unknown), lacking_feature(tmp_file_option, Option)),
    tmp_file(stream, Base),
    ( Extension == '' -> File = Base ; file_name_extension(Base, Extension, File) ),
    ( Encoding == binary -> Setting = type(binary) ; Setting = encoding(Encoding) ),
    open(File, write, Stream, [Setting]).

%! fill_buffer(+Stream)
%  Waits until Stream has text, or has ended.
fill_buffer(Stream) :- '$pending'(Stream, _).

%! read_pending_codes(+Stream, -Codes, ?Tail)
%! read_pending_chars(+Stream, -Chars, ?Tail)
%  Reads the text that Stream has at hand, waiting only if it has none. At the end both lists are [].
read_pending_codes(Stream, Codes, Tail) :- read_pending(Stream, codes(Codes, Tail)).
read_pending_chars(Stream, Chars, Tail) :- read_pending(Stream, chars(Chars, Tail)).

read_pending(Stream, Sink) :-
    '$pending'(Stream, Count),
    ( Count =:= 0 -> Sink =.. [_, [], []] ; read_string(Stream, Count, Text), format(Sink, '~s', [Text]) ).

%! copy_stream_data(+From, +To)
%! copy_stream_data(+From, +To, +Count)
%  Writes to the stream To all that is left of the stream From, or at most Count characters.
copy_stream_data(From, To) :-
    '$copy_some'(From, To, 65536, Copied), ( Copied =:= 0 -> true ; copy_stream_data(From, To) ).
copy_stream_data(From, To, Count) :-
    '$copy_some'(From, To, Count, Copied), ( Copied =:= 0 -> true ; Left is Count - Copied, copy_stream_data(From, To, Left) ).
