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
    ;   text_to_string(Codes, Text), csv_rows(Text, Checked, Found), Rows-Rest = Found-[]
    ).

%! csv_read_file(+File, -Rows)
%! csv_read_file(+File, -Rows, +Options)
%! csv_read_stream(+Stream, -Rows, +Options)
%  Reads a table as csv//2 does. A file whose name ends in `.tsv` is separated by tabs.
csv_read_file(File, Rows) :- csv_read_file(File, Rows, []).
csv_read_file(File, Rows, Options) :-
    with_csv_file(File, read, Options, Stream, Checked, csv_read_stream(Stream, Rows, Checked)).

csv_read_stream(Stream, Rows, Options) :-
    csv_options(Checked, Options),
    read_string(Stream, _, Text),
    ( csv_rows(Text, Checked, Found) -> Rows = Found ; csv_unclosed ).

csv_unclosed :- throw(error(syntax_error(csv), context(_, 'a quoted field is never closed'))).

%! csv_read_file_row(+File, -Row, +Options)
%  Row is each row of File in turn. The option line(Number) counts them.
csv_read_file_row(File, Row, Options) :-
    select_option(line(Number), Options, Others, _),
    csv_read_file(File, Rows, [match_arity(false)|Others]),
    nth1(Number, Rows, Row).

%! csv_read_row(+Stream, -Row, +Options)
%  Row is the next row of Stream, or `end_of_file`.
csv_read_row(Stream, Row, Options) :-
    csv_options(Checked, Options), csv_next_row(Stream, Checked, [], Row).

% A row goes on while a quoted field is open, and only a line with a quote can close that.
csv_next_row(Stream, Options, Earlier, Row) :-
    read_line_to_string(Stream, Line),
    (   Line == end_of_file
    ->  ( Earlier == [] -> Row = end_of_file ; csv_unclosed )
    ;   ( Earlier == [] -> true ; sub_string(Line, _, _, _, '"') -> true ),
        reverse([Line|Earlier], Parts), atomics_to_string(Parts, Text), csv_rows(Text, Options, Rows)
    ->  ( Rows = [Found|_] -> Row = Found ; csv_next_row(Stream, Options, [], Row) )
    ;   csv_next_row(Stream, Options, ['\n', Line|Earlier], Row)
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
    ( file_name_extension(_, tsv, File) -> append(Options, [separator(0'\t)], All) ; All = Options ),
    csv_options(Checked, All),
    findall(One, ( member(One, [encoding(_), bom(_)]), memberchk(One, Checked) ), Opening),
    setup_call_cleanup(open(File, Mode, Stream, Opening), Goal, close(Stream)).

%! csv_options(-Checked, +Options)
%  Checked holds the options, ready for csv_read_row/3.
csv_options(Checked, Options) :- must_be(list, Options), maplist(csv_option, Options, Checked).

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

csv_rows(Text, Options, Rows) :-
    option(separator(Separator), Options, 0',),
    option(ignore_quotes(IgnoresQuotes), Options, false),
    (   memberchk(skip_header(Prefix), Options)
    ->  split_string(Text, '\n', '', Lines), csv_body(Lines, Prefix, Kept),
        atomic_list_concat(Kept, '\n', Table)
    ;   Table = Text
    ),
    '$csv_read'(Table, Separator, IgnoresQuotes, Records),
    option(functor(Name), Options, row),
    option(arity(Arity), Options, _),
    option(match_arity(Matches), Options, true),
    option(strip(Strips), Options, false),
    option(case(Case), Options, preserve),
    option(convert(Converts), Options, true),
    maplist(csv_row(Name, Arity, Matches, csv_value(Strips, Case, Converts)), Records, Rows).

csv_body([], _, []).
csv_body([Line|Lines], Prefix, Kept) :-
    ( string_concat(Prefix, _, Line) -> csv_body(Lines, Prefix, Kept) ; Kept = [Line|Lines] ).

csv_row(Name, Arity, Matches, Convert, Fields, Row) :-
    length(Fields, Count),
    (   ( Matches == false ; Count = Arity ) -> true
    ;   format(atom(Text), 'its fields are ~W', [Fields, [quoted(true), max_depth(6)]]),
        throw(error(domain_error(row_arity(Arity), Count), context(_, Text)))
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
