% Input and output in the style of DEC-10 Prolog, as older textbooks teach it.

%! see(+File)
%! seeing(-Stream)
%! seen
%  `see` makes File the current input, `seeing` gives that input and `seen` closes it.
see(File) :- edinburgh_select(File, read).
seeing(Stream) :- current_input(Current), edinburgh_name(Current, Stream).
seen :- current_input(Stream), edinburgh_close(Stream).

%! tell(+File)
%! append(+File)
%! telling(-Stream)
%! told
%  `tell` and `append` make File the current output, `telling` gives it and `told` closes it.
tell(File) :- edinburgh_select(File, write).
append(File) :- edinburgh_select(File, append).
telling(Stream) :- current_output(Current), edinburgh_name(Current, Stream).
told :- current_output(Stream), edinburgh_close(Stream).

% edinburgh_file(Stream, File, Restore): Restore selects the stream that was current before.
:- dynamic(edinburgh_file/3).

edinburgh_select(File, Mode) :-
    must_be(nonvar, File),
    (   Mode == read -> current_input(Old), Set = set_input, User = user_input
    ;   current_output(Old), Set = set_output, User = user_output
    ),
    (   File == user -> Stream = User
    ;   is_stream(File) -> Stream = File
    ;   edinburgh_file(Stream, File, call(Set, _)), is_stream(Stream) -> true
    ;   open(File, Mode, Stream),
        asserta(edinburgh_file(Stream, File, call(Set, Old)))
    ),
    call(Set, Stream).

edinburgh_name(Stream, Name) :-
    (   stream_property(Stream, alias(Alias)), ( Alias == user_input ; Alias == user_output )
    ->  Name = user
    ;   Name = Stream
    ).

edinburgh_close(Stream) :-
    (   retract(edinburgh_file(Stream, _, call(Set, Old))), is_stream(Old) -> call(Set, Old)
    ;   true
    ),
    close(Stream).

%! get0(?Code)
%! get0(+Stream, ?Code)
%  Reads a character's code, or -1 at the end.
get0(Code) :- get_code(Code).
get0(Stream, Code) :- get_code(Stream, Code).

%! get(?Code)
%! get(+Stream, ?Code)
%  Reads the code of the next character that is not blank, or -1 at the end.
get(Code) :- current_input(Stream), get(Stream, Code).
get(Stream, Code) :-
    get_code(Stream, Next),
    (   Next >= 0, Next =< 32 -> get(Stream, Code) ; Code = Next ).

%! skip(+Char)
%! skip(+Stream, +Char)
%  Reads up to and including Char, which may be a code.
skip(Char) :- current_input(Stream), skip(Stream, Char).
skip(Stream, Char) :-
    edinburgh_code(Char, Code),
    repeat,
    get_code(Stream, Next),
    ( Next =:= Code ; Next < 0 ), !.

%! put(+Char)
%! put(+Stream, +Char)
%  Writes Char, which may be a code.
put(Char) :- edinburgh_code(Char, Code), put_code(Code).
put(Stream, Char) :- edinburgh_code(Char, Code), put_code(Stream, Code).

edinburgh_code(Char, Code) :- (   atom(Char) -> char_code(Char, Code) ; Code is Char ).

%! ttyflush
%! flush
%  Sends on what the terminal's output, or for `flush` the current output, has buffered.
ttyflush :- flush_output(user_output).
flush :- flush_output.

%! writef(+Format)
%! writef(+Format, +Arguments)
%  Writes Format with `%w`, `%t`, `%p`, `%q`, `%d`, `%s`, `%n`, `%r` and columns such as `%10l`
%  filled from Arguments.
writef(Format) :- writef(Format, []).
writef(Format, Arguments) :- string_chars(Format, Chars), writef_chars(Chars, Arguments).

writef_chars([], _).
writef_chars([Char|Chars], Arguments) :-
    (   Char == '%', writef_directive(Goal, Arguments, Others, Chars, Rest) -> call(Goal)
    ;   Char == (\), writef_escape(Meant, Chars, Rest) -> put_char(Meant), Others = Arguments
    ;   put_char(Char), Rest = Chars, Others = Arguments
    ),
    writef_chars(Rest, Others).

writef_directive(write(Term), [Term|Others], Others) --> [w].
writef_directive(print(Term), [Term|Others], Others) --> ( [p] ; [t] ).
writef_directive(writeq(Term), [Term|Others], Others) --> [q].
writef_directive(write_canonical(Term), [Term|Others], Others) --> [d].
writef_directive(format("~s", [Codes]), [Codes|Others], Others) -->
    [s], { is_list(Codes) ; string(Codes) }.
writef_directive(put(Code), [Code|Others], Others) --> [n].
writef_directive(forall(between(1, Count, _), write(Term)), [Term, Count|Others], Others) --> [r].
writef_directive(ttyflush, Others, Others) --> [f].
writef_directive(writef_column(Side, Width, Term), [Term|Others], Others) -->
    writef_number(Width), [Letter], { downcase_atom(Letter, Side), memberchk(Side, [l, r, c]) }.

% A term that is too wide for its column is followed by a space.
writef_column(Side, Width, Term) :-
    format(string(Text), '~w', [Term]),
    string_length(Text, Length),
    Spare is Width - Length,
    ( Spare < 0 -> Before = 0 ; memberchk(Side-Before, [l-0, r-Spare, c-(Spare + 1) // 2]) ),
    ( Spare < 0 -> After = 1 ; After = Spare - Before ),
    tab(Before), write(Text), tab(After).

writef_escape(Char) -->
    [Letter], { memberchk(Letter-Char, [n-'\n', l-'\n', r-'\r', t-'\t', '%'-'%', (\)-(\)]) }.
writef_escape(Char) --> writef_number(Code), { char_code(Char, Code) }.

writef_number(Number) --> writef_digits([Digit|Digits]), { number_chars(Number, [Digit|Digits]) }.

writef_digits([Digit|Digits]) --> [Digit], { char_type(Digit, digit) }, !, writef_digits(Digits).
writef_digits([]) --> [].
