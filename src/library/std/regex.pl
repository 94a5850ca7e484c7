% Regular expressions, with the interface of library(pcre). Every form of pattern is first brought
% to '$regex'(Text, Options), which is also what re_compile/3 gives.

% Letters pairs the flags after `/` that only this caller takes with their options.
regex_parts(Regex, Letters, Given, Pattern, Options) :-
    must_be(list, Given),
    must_be(nonvar, Regex),
    (   Regex = Plain/Flags
    ->  must_be(atom, Flags), atom_chars(Flags, Chars), maplist(regex_flag(Letters), Chars, First)
    ;   Plain = Regex, First = []
    ),
    (   nonvar(Plain), Plain = '$regex'(Pattern, Last) -> must_be(list, Last)
    ;   must_be(text, Plain), Pattern = Plain, Last = []
    ),
    append([First, Given, Last], All),
    maplist(regex_option, All, Options).

regex_flag(Letters, Letter, Option) :-
    (   memberchk(Letter-Found, Letters) -> Option = Found
    ;   memberchk(Letter-Found, [i-caseless(true), m-multiline(true), s-dotall(true), x-extended(true),
                                 a-capture_type(atom), r-capture_type(range), t-capture_type(term)])
    ->  Option = Found
    ;   existence_error(re_flag, Letter)
    ).

regex_option(Given, Option) :-
    must_be(callable, Given), ( atom(Given) -> Option =.. [Given, true] ; option_canonical(Given, Option) ).

% The options as the primitives take them. Of two with one name, the first holds.
regex_modes(Options, Modes) :-
    ( Options == [] -> Modes = [] ; merge_options(Options, [], Distinct), convlist(regex_mode, Distinct, Modes) ).

regex_mode(Option, Mode) :-
    Option =.. [Name, Value],
    (   regex_switch(Name, On, Mode)
    ->  (   atom(Value), memberchk(Value-Truth, [true-true, false-false, on-true, off-false]) -> Truth == On
        ;   must_be(bool, Value)
        )
    ;   regex_lacks(Name, Usual), \+ memberchk(Value, Usual)
    ->  lacking_feature(regex_option, Option)
    ).

regex_switch(caseless, true, i).
regex_switch(multiline, true, m).
regex_switch(dotall, true, s).
regex_switch(extended, true, x).
regex_switch(auto_capture, false, n).
regex_switch(no_auto_capture, true, n).
regex_switch(greedy, false, 'U').
regex_switch(ungreedy, true, 'U').
regex_switch(anchored, true, anchored).
regex_switch(endanchored, true, endanchored).
regex_switch(dollar_endonly, true, dollar_endonly).
regex_switch(ucp, true, ucp).
regex_switch(bol, false, notbol).
regex_switch(eol, false, noteol).
regex_switch(empty, false, notempty).
regex_switch(empty_atstart, false, notempty_atstart).

% The options that would change what matches, with the values that ask for what happens anyway.
regex_lacks(newline, [lf]).
regex_lacks(newline2, [lf]).
regex_lacks(bsr, [unicode]).
regex_lacks(bsr2, [unicode]).
regex_lacks(compat, []).
regex_lacks(Name, [false]) :-
    memberchk(Name, [firstline, dupnames, literal, extended_more, alt_bsux, alt_circumflex, allow_empty_class,
                     match_unset_backref, partial_soft, partial_hard]).

% Each match is a list of Start-Length, one for each group.
regex_matches(Pattern, Options, Text, All, String, Matches) :-
    must_be(text, Text),
    ( string(Text) -> String = Text ; text_to_string(Text, String) ),
    regex_modes(Options, Modes),
    option(start(Start), Options, 0),
    '$regex_matches'(Pattern, Modes, String, Start, All, Matches).

% Key-Type for each group, the whole match first. A name such as `year_I` gives its group a type.
regex_keys(Pattern, Options, Keys) :-
    option(capture_type(Default), Options, string),
    ( is_of_type(oneof([string, atom, range, term]), Default) -> true ; domain_error(capture_type, Default) ),
    regex_modes(Options, Modes),
    '$regex_names'(Pattern, Modes, Names),
    foldl(regex_key(Default), [''|Names], Keys, 0, _).

regex_key(Default, Name, Key-Type, Number, Next) :-
    Next is Number + 1,
    (   Name == '' -> Key = Number, Type = Default
    ;   sub_atom(Name, Before, 1, 1, '_'), Before > 0
    ->  sub_atom(Name, 0, Before, _, Key), sub_atom(Name, _, 1, 0, Letter),
        (   memberchk(Letter-Type, ['S'-string, 'A'-atom, 'R'-range, 'I'-term, 'F'-term, 'N'-term, 'T'-term]) -> true
        ;   existence_error(re_type_flag, Letter)
        )
    ;   Key = Name, Type = Default
    ).

regex_pairs([], _, _, []).
regex_pairs([Range|Ranges], [Key-Type|Keys], String, [Key-Value|Pairs]) :-
    regex_capture(Type, String, Range, Value), regex_pairs(Ranges, Keys, String, Pairs).

regex_capture(range, _, Range, Range).
regex_capture(string, String, Start-Length, Part) :- sub_string(String, Start, Length, _, Part).
regex_capture(atom, String, Start-Length, Part) :- sub_atom(String, Start, Length, _, Part).
regex_capture(term, String, Start-Length, Term) :- sub_string(String, Start, Length, _, Part), term_string(Term, Part).
regex_capture(number, String, Range, Value) :-
    regex_capture(atom, String, Range, Part), ( atom_number(Part, Number) -> Value = Number ; Value = Part ).

regex_dict(Keys, String, Ranges, Dict) :- regex_pairs(Ranges, Keys, String, Pairs), dict_pairs(Dict, re_match, Pairs).

%! re_compile(+Pattern, -Regex, +Options)
%  Regex stands for Pattern with these Options, such as caseless(true), multiline(true),
%  dotall(true), extended(true), anchored(true), ucp(true) and capture_type(Type).
re_compile(Pattern, Regex, Given) :-
    must_be(text, Pattern),
    text_to_string(Pattern, String),
    regex_parts(String, [], Given, _, Options),
    regex_keys(String, Options, _),
    Regex = '$regex'(String, Options).

%! re_flush
%  Succeeds. Patterns that have been compiled are dropped without being asked.
re_flush.

%! re_match(+Regex, +Text)
%! re_match(+Regex, +Text, +Options)
%  Regex, in PCRE's syntax, matches somewhere in Text. It may be Pattern/Flags, with the letters `i`,
%  `m`, `s` and `x`. The options are those of re_compile/3, and start(Offset).
re_match(Regex, Text) :- re_match(Regex, Text, []).
re_match(Regex, Text, Given) :-
    regex_parts(Regex, [], Given, Pattern, Options), regex_matches(Pattern, Options, Text, false, _, [_]).

%! re_matchsub(+Regex, +Text, -Match)
%! re_matchsub(+Regex, +Text, -Match, +Options)
%  As re_match/3, and the dict Match has each group by its name or number, and the whole as 0. They
%  are strings, or atoms, Start-Length or terms under the flags `a`, `r` and `t`.
re_matchsub(Regex, Text, Match) :- re_matchsub(Regex, Text, Match, []).
re_matchsub(Regex, Text, Match, Given) :-
    regex_parts(Regex, [], Given, Pattern, Options),
    regex_keys(Pattern, Options, Keys),
    regex_matches(Pattern, Options, Text, false, String, [Ranges]),
    regex_dict(Keys, String, Ranges, Found),
    Match = Found.

%! re_foldl(:Goal, +Regex, +Text, +Start, -End, +Options)
%  As foldl/4 over all matches in Text, each a dict as in re_matchsub/4.
re_foldl(Goal, Regex, Text, Start, End, Given) :-
    regex_parts(Regex, [], Given, Pattern, Options),
    regex_keys(Pattern, Options, Keys),
    regex_matches(Pattern, Options, Text, true, String, Matches),
    foldl(regex_step(Goal, Keys, String), Matches, Start, End).

regex_step(Goal, Keys, String, Ranges, Before, After) :-
    regex_dict(Keys, String, Ranges, Match), once(call(Goal, Match, Before, After)).

%! re_split(+Regex, +Text, -Parts)
%! re_split(+Regex, +Text, -Parts, +Options)
%  Parts are by turns the text between matches and the matches: strings, atoms under the flag `a`,
%  and numbers or atoms under `n`.
re_split(Regex, Text, Parts) :- re_split(Regex, Text, Parts, []).
re_split(Regex, Text, Parts, Given) :-
    regex_parts(Regex, [a-parts(atom), n-parts(number)], Given, Pattern, Options),
    option(parts(Type), Options, string),
    regex_matches(Pattern, Options, Text, true, String, Matches),
    regex_pieces(Matches, String, Type, regex_whole(Type), 0, Found, []),
    Parts = Found.

regex_whole(Type, String, [Range|_]) --> { regex_capture(Type, String, Range, Part) }, [Part].

% The text from offset From on, with what the grammar rule Piece makes of each match.
regex_pieces([], String, Type, _, From) -->
    { string_length(String, End), Length is End - From }, regex_whole(Type, String, [From-Length]).
regex_pieces([Ranges|Matches], String, Type, Piece, From) -->
    { Ranges = [Start-Length|_], Gap is max(Start - From, 0), End is Start + Length },
    regex_whole(Type, String, [From-Gap]),
    call(Piece, String, Ranges),
    regex_pieces(Matches, String, Type, Piece, End).

%! re_replace(+Regex, +With, +Text, -New)
%! re_replace(+Regex, +With, +Text, -New, +Options)
%  New is Text with the first match replaced, or all under the flag `g`. In With, `$1`, `$name` and
%  `${name}` stand for groups, as they do with `\`, and `$$` for `$`. The flag `a` makes New an atom.
re_replace(Regex, With, Text, New) :- re_replace(Regex, With, Text, New, []).
re_replace(Regex, With, Text, New, Given) :-
    regex_parts(Regex, [g-global(true), a-result(atom)], Given, Pattern, Options),
    option(global(All), Options, false),
    regex_keys(Pattern, [capture_type(string)|Options], Keys),
    string_codes(With, Codes),
    regex_template(Template, Codes, []),
    regex_matches(Pattern, Options, Text, All, String, Matches),
    regex_pieces(Matches, String, string, regex_filled(Template, Keys), 0, Pieces, []),
    atomics_to_string(Pieces, Whole),
    ( memberchk(result(atom), Options) -> atom_string(Found, Whole) ; Found = Whole ),
    New = Found.

% A list of characters and group(Key).
regex_template(Template) -->
    (   [Mark], { memberchk(Mark, "$\\") },
        ( [Mark] -> { char_code(Part, Mark) } ; regex_reference(Key), { Part = group(Key) } )
    ->  { Template = [Part|Parts] }, regex_template(Parts)
    ;   [Code]
    ->  { char_code(Part, Code), Template = [Part|Parts] }, regex_template(Parts)
    ;   { Template = [] }
    ).

regex_reference(Key) -->
    (   "{" -> regex_bare_reference(Key), "}" ; regex_bare_reference(Key) ).

regex_bare_reference(Key) -->
    (   digits([First|Digits]) -> { number_codes(Key, [First|Digits]) }
    ;   template_letters([First|Letters]), { atom_codes(Key, [First|Letters]) }
    ).

regex_filled(Template, Keys, String, Ranges) -->
    { memberchk(group(_), Template) -> regex_pairs(Ranges, Keys, String, Pairs) ; Pairs = [] },
    foldl(regex_filling(Keys, Pairs), Template).

regex_filling(Keys, Pairs, Part) -->
    (   { Part = group(Key) }
    ->  (   { memberchk(Key-Value, Pairs) } -> { format(string(Text), '~w', [Value]) }, [Text]
        ;   { memberchk(Key-_, Keys) } -> []
        ;   { dict_pairs(Match, re_match, Pairs), existence_error(key, Key, Match) }
        )
    ;   [Part]
    ).
