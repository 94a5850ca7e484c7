% Text of several lines, templates, and the style of names.

%! indent_lines(+Prefix, +Text, -Indented)
%! indent_lines(:Filter, +Prefix, +Text, -Indented)
%  Indented is Text with Prefix before each line that is not blank, or for which Filter holds.
indent_lines(Prefix, Text, Indented) :- indent_lines(is_filled_line, Prefix, Text, Indented).
indent_lines(Filter, Prefix, Text, Indented) :-
    split_string(Text, "\n", "", Lines),
    indented_lines(Lines, Filter, Prefix, Changed),
    atomics_to_string(Changed, '\n', Indented).

% What follows the last newline is a line only if it is not empty.
indented_lines([], _, _, []).
indented_lines([Line|Lines], Filter, Prefix, [Changed|Rest]) :-
    (   \+ ( Lines == [], string_length(Line, 0) ), call(Filter, Line) -> string_concat(Prefix, Line, Changed)
    ;   Changed = Line
    ),
    indented_lines(Lines, Filter, Prefix, Rest).

is_filled_line(Line) :- split_string(Line, "", " \t", [Rest]), \+ string_length(Rest, 0).

%! dedent_lines(+Text, -Dedented, +Options)
%  Dedented is Text without the indentation that all its lines share. The options are chars(Text),
%  which indentation is made of, and tab(Width), which first turns its tabs into spaces.
dedent_lines(Text, Dedented, Options) :-
    option(tab(Width), Options, 0),
    option(chars(Characters), Options, ' \t'),
    must_be(nonneg, Width),
    string_codes(Characters, Blanks),
    split_string(Text, "\n", "", Lines),
    maplist(line_margin(Blanks, Width), Lines, Pairs),
    findall(Margin, member(Margin-[_|_], Pairs), Margins),
    ( Margins = [First|Others] -> foldl(common_prefix, Others, First, Shared) ; Shared = [] ),
    maplist(line_after(Shared), Pairs, Changed),
    atomics_to_string(Changed, '\n', Dedented).

line_margin(Blanks, Width, Line, Margin-Rest) :-
    string_codes(Line, Codes), margin_codes(Codes, Blanks, Width, 0, Margin, Rest).

margin_codes(Codes, Blanks, Width, Column, Margin, Rest) :-
    (   Codes = [0'\t|Later], Width > 0
    ->  Next is Column + 1,
        Margin = [0'\s|More],
        ( Next mod Width =:= 0 -> Left = Later ; Left = Codes ),
        margin_codes(Left, Blanks, Width, Next, More, Rest)
    ;   Codes = [Code|Later], memberchk(Code, Blanks)
    ->  Next is Column + 1, Margin = [Code|More], margin_codes(Later, Blanks, Width, Next, More, Rest)
    ;   Margin = [], Rest = Codes
    ).

common_prefix(Left, Right, Shared) :-
    (   Left = [Code|Lefts], Right = [Code|Rights] -> Shared = [Code|More], common_prefix(Lefts, Rights, More)
    ;   Shared = []
    ).

line_after(Shared, Margin-Rest, Line) :-
    ( Rest == [] -> Codes = [] ; append(Shared, Own, Margin), append(Own, Rest, Codes) ),
    string_codes(Line, Codes).

%! interpolate_string(:Template, -String, +Values, +Options)
%  String is Template with each `{Name}` or `{Name,Default}` filled in from the Name=Value list,
%  where Name is spelt as a variable. With the option goals(true), `{@Goal}` is what Goal writes.
interpolate_string(Qualified, String, Values, Options) :-
    strip_module(Qualified, Module, Template),
    must_be(list, Values),
    option(goals(RunsGoals), Options, false),
    string_codes(Template, Codes),
    with_output_to(string(String), write_interpolated(Codes, Module, Values, RunsGoals)).

write_interpolated([], _, _, _).
write_interpolated([Code|Codes], Module, Values, RunsGoals) :-
    (   Code == 0'{, template_name(Name, Codes, After), template_default(Default, After, Rest)
    ->  (   memberchk(Name=Value, Values) -> write(Value)
        ;   Default = default(Written) -> format('~s', [Written])
        ;   existence_error(template_var, Name)
        )
    ;   Code == 0'{, RunsGoals == true, Codes = [0'@|Text], append(Spelt, [0'}|Rest], Text),
        catch(term_string(Goal, Spelt, [variable_names(Names)]), error(syntax_error(_), _), fail)
    ->  maplist(template_binding(Values), Names), once(Module:Goal)
    ;   format('~c', [Code]), Rest = Codes
    ),
    write_interpolated(Rest, Module, Values, RunsGoals).

template_name(Name) -->
    [First], { code_type(First, prolog_var_start) }, template_letters(Codes), { atom_codes(Name, [First|Codes]) }.

template_letters(Codes) -->
    ( [Code], { code_type(Code, csym) } -> { Codes = [Code|More] }, template_letters(More) ; { Codes = [] } ).

template_default(none) --> "}".
template_default(default(Codes)) --> ",", string_without("}", Codes), "}".

template_binding(Values, Binding) :- ignore(memberchk(Binding, Values)).

%! write_length(@Term, -Length, +Options)
%  write_term/2 with these Options writes Length characters. Fails if that passes max_length(Most).
write_length(Term, Length, Options) :-
    select_option(max_length(Most), Options, Others, inf),
    with_output_to(string(Text), write_term(Term, Others)),
    string_length(Text, Length),
    Length =< Most.

%! restyle_identifier(+Style, +Name, -Restyled)
%  Restyled has the words of Name in the Style 'OneTwo', oneTwo, one_two, 'One_Two', or
%  style(FirstIsCapital, OthersAreCapital, Separator). A word in capitals stays as it is.
restyle_identifier(Style, Name, Restyled) :-
    must_be(nonvar, Style),
    ( identifier_style(Style, FirstCase, OtherCase, Separator) -> true ; domain_error(identifier_style, Style) ),
    atom_chars(Name, Characters),
    identifier_words([First|Others], Characters, []),
    styled_word(FirstCase, First, Word),
    maplist(styled_word(OtherCase), Others, Words),
    atomic_list_concat([Word|Words], Separator, Whole),
    Restyled = Whole.

identifier_style('OneTwo', true, true, '').
identifier_style(oneTwo, false, true, '').
identifier_style(one_two, false, false, '_').
identifier_style('One_Two', true, true, '_').
identifier_style(style(First, Others, Separator), First, Others, Separator).

identifier_words([[First|Others]|Words]) -->
    [First], { is_word_character(First) }, identifier_word(First, Others), identifier_gap,
    ( eos -> { Words = [] } ; identifier_words(Words) ).

identifier_word(Last, Word) -->
    (   [Next], { is_word_character(Next), \+ ( char_type(Last, lower), char_type(Next, upper) ) }
    ->  { Word = [Next|Others] }, identifier_word(Next, Others)
    ;   { Word = [] }
    ).

identifier_gap --> ( [Next], { \+ is_word_character(Next) } -> identifier_gap ; [] ).

is_word_character(Character) :- char_type(Character, alnum).

styled_word(IsCapital, [First|Others], Word) :-
    (   forall(member(Character, [First|Others]), char_type(Character, upper)) -> atom_chars(Word, [First|Others])
    ;   ( IsCapital == true -> upcase_atom(First, Initial) ; downcase_atom(First, Initial) ),
        atom_chars(Rest, Others), downcase_atom(Rest, Lower), atom_concat(Initial, Lower, Word)
    ).
