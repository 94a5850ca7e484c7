% Tables of comma-separated values.

%! csv(?Rows)//
%! csv(?Rows, +Options)//
%  The rest of the input is a table, and Rows has a term `row(Field, ...)` for each line. Options
%  are separator(Code), convert(Bool), strip(Bool), case(preserve, up or down), functor(Name),
%  arity(Count), match_arity(Bool), ignore_quotes(Bool) and skip_header(Prefix).
csv(Rows) --> csv(Rows, []).
csv(Rows, Options, Codes, Rest) :-
    csv_options(Checked, Options),
    (   var(Codes)
    ->  csv_text(Rows, Checked, Text), string_codes(Text, Own), append(Own, Rest, Codes)
    ;   text_to_string(Codes, Text), csv_records(Text, Checked, Records), Records \= unclosed(_),
        csv_rows(Records, []-1, Checked, Found), Rows-Rest = Found-[]
    ).

%! csv_read_file(+File, -Rows)
%! csv_read_file(+File, -Rows, +Options)
%! csv_read_stream(+Stream, -Rows, +Options)
%  Reads a table as csv//2 does. A file whose name ends in `.tsv` or `.TSV` is separated by tabs.
csv_read_file(File, Rows) :- csv_read_file(File, Rows, []).
csv_read_file(File, Rows, Options) :-
    with_csv_file(File, read, Options, Stream, Checked, csv_read_stream(Stream, Rows, Checked)).

csv_read_stream(Stream, Rows, Options) :-
    csv_options(Checked, Options),
    csv_start(Stream, Start),
    read_string(Stream, _, Text),
    csv_records(Text, Checked, Records),
    csv_rows(Records, Start, Checked, Found),
    Rows = Found.

% Stream may be given by an old name such as `user`, which has no properties.
csv_start(Stream, Start) :- ( is_stream(Stream) -> line_count(Stream, Line), Start = Stream-Line ; Start = []-1 ).

% The place of a record is that many lines after the start.
csv_error(Formal, Source-First, Offset, Format, Arguments) :-
    Line is First + Offset,
    format(string(Words), Format, Arguments),
    (   Source \== [], stream_property(Source, file_name(File))
    ->  format(atom(Text), '~w:~d: ~w', [File, Line, Words])
    ;   format(atom(Text), 'line ~d: ~w', [Line, Words])
    ),
    throw(error(Formal, context(_, Text))).

%! csv_read_file_row(+File, -Row, +Options)
%  Row is each row of File in turn. The option line(Number) counts them.
csv_read_file_row(File, Row, Options) :-
    select_option(line(Number), Options, Others, _),
    csv_read_file(File, Rows, [match_arity(false)|Others]),
    nth1(Number, Rows, Row).

%! csv_read_row(+Stream, -Row, +Options)
%  Row is the next row of Stream, or `end_of_file`.
csv_read_row(Stream, Row, Options) :-
    csv_options(Checked, Options),
    csv_start(Stream, Start),
    % Only the first lines of a stream are a header.
    ( Start = _-1 -> Own = Checked ; exclude(is_option_of([skip_header]), Checked, Own) ),
    csv_next_row(Stream, Start, Own, [], Found),
    Row = Found.

% A row goes on while a quoted field is open, and only a line with a quote can close that.
csv_next_row(Stream, Start, Options, Earlier, Row) :-
    '$csv_line'(Stream, Line),
    (   string_length(Line, 0)
    ->  ( Earlier == [] -> Row = end_of_file ; csv_rows(unclosed(0), Start, Options, _) )
    ;   ( Earlier == [] -> true ; sub_string(Line, _, _, _, '"') -> true ),
        reverse([Line|Earlier], Parts), atomics_to_string(Parts, Text),
        csv_records(Text, Options, Records), Records \= unclosed(_)
    ->  (   Records == []
        ->  csv_start(Stream, Next), csv_next_row(Stream, Next, Options, [], Row)
        ;   csv_rows(Records, Start, Options, [Row])
        )
    ;   csv_next_row(Stream, Start, Options, [Line|Earlier], Row)
    ).

%! csv_write_file(+File, +Rows)
%! csv_write_file(+File, +Rows, +Options)
%! csv_write_stream(+Stream, +Rows, +Options)
%  Writes the arguments of each of Rows as a line.
csv_write_file(File, Rows) :- csv_write_file(File, Rows, []).
csv_write_file(File, Rows, Options) :-
    % A row that cannot be written must not cost the file what it holds.
    maplist(csv_fields, Rows, _),
    with_csv_file(File, write, Options, Stream, Checked, csv_write_stream(Stream, Rows, Checked)).

csv_write_stream(Stream, Rows, Options) :-
    csv_options(Checked, Options), csv_text(Rows, Checked, Text), write(Stream, Text).

with_csv_file(File, Mode, Options, Stream, Checked, Goal) :-
    file_name_extension(_, Extension, File),
    ( downcase_atom(Extension, tsv) -> append(Options, [separator(0'\t)], All) ; All = Options ),
    csv_options(Checked, All),
    findall(One, ( member(One, [encoding(_), bom(_)]), memberchk(One, Checked) ), Opening),
    setup_call_cleanup(open(File, Mode, Stream, Opening), Goal, close(Stream)).

%! csv_options(-Checked, +Options)
%  Checked holds the options, ready for csv_read_row/3.
csv_options(Checked, Given) :-
    '$option_list'(Given, Options),
    must_be(list, Options),
    maplist(csv_option, Options, Plain),
    % The first row binds the arity, which later calls of csv_read_row/3 then hold their rows to.
    ( memberchk(arity(_), Plain) -> Checked = Plain ; Checked = [arity(_)|Plain] ).

csv_option(Given, Option) :-
    must_be(nonvar, Given),
    option_canonical(Given, Option),
    (   Option =.. [Name, Value],
        memberchk(Name-Type, [separator-between(1, 127), convert-boolean, strip-boolean, functor-atom,
                              case-oneof([preserve, up, down]), arity-any, match_arity-boolean,
                              ignore_quotes-boolean, skip_header-text, encoding-atom, bom-boolean])
    ->  must_be(Type, Value)
    ;   domain_error(csv_option, Given)
    ).

csv_records(Text, Options, Records) :-
    option(separator(Separator), Options, 0',),
    option(ignore_quotes(IgnoresQuotes), Options, false),
    ( memberchk(skip_header(Given), Options) -> text_to_string(Given, Prefix), Header = [Prefix] ; Header = [] ),
    '$csv_read'(Text, Separator, IgnoresQuotes, Header, Records).

csv_rows(unclosed(Offset), Start, _, _) :-
    !,
    csv_error(syntax_error(csv), Start, Offset, 'a quoted field is never closed', []).
csv_rows(Records, Start, Options, Rows) :-
    option(functor(Name), Options, row),
    memberchk(arity(Arity), Options),
    option(match_arity(Matches), Options, true),
    option(strip(Strips), Options, false),
    option(case(Case), Options, preserve),
    option(convert(Converts), Options, true),
    maplist(csv_row(Start, Name, Arity, Matches, csv_value(Strips, Case, Converts)), Records, Rows).

csv_row(Start, Name, Arity, Matches, Convert, Offset-Fields, Row) :-
    length(Fields, Count),
    (   ( Matches == false ; Count = Arity ) -> true
    ;   csv_error(domain_error(row_arity(Arity), Count), Start, Offset, 'its fields are ~W',
                  [Fields, [quoted(true), max_depth(6)]])
    ),
    maplist(Convert, Fields, Values),
    Row =.. [Name|Values].

csv_value(Strips, Case, Converts, Field, Value) :-
    ( Strips == true -> split_string(Field, '', ' \t', [Text]) ; Text = Field ),
    (   Converts == true, atom_number(Text, Number) -> Value = Number
    ;   Case == up -> upcase_atom(Text, Value)
    ;   Case == down -> downcase_atom(Text, Value)
    ;   atom_string(Value, Text)
    ).

csv_text(Rows, Options, Text) :-
    option(separator(Separator), Options, 0',),
    must_be(list, Rows),
    maplist(csv_fields, Rows, Records),
    '$csv_write'(Records, Separator, Text).

csv_fields(Row, Fields) :- must_be(compound, Row), Row =.. [_|Fields], must_be(list(atomic), Fields).
