% Atoms, strings and characters

% The answers of atom_concat/3 and string_concat/3 for a Whole of Total characters.
text_split(Form, Left, Right, Whole, Total) :-
    between(0, Total, Length),
    '$split_text'(Form, Whole, Length, Left, Right).

%! sub_atom(+Atom, ?Before, ?Length, ?After, ?Part)
%  Part is the Length characters of Atom that have Before before them and After after them.
sub_atom(Atom, Before, Length, After, Part) :- sub_text(atom, Atom, Before, Length, After, Part).

%! sub_string(+String, ?Before, ?Length, ?After, ?Part)
%  As `sub_atom/5`, and Part is a string.
sub_string(String, Before, Length, After, Part) :-
    sub_text(string, String, Before, Length, After, Part).

sub_text(Form, Text, Before, Length, After, Part) :-
    '$first_span'(Form, Text, Before, Length, After, Part, First),
    (   var(First) -> true
    ;   text_span(Text, Before, Length, After, Part, First, Span),
        Span = -(Before, Length, After, Start, End),
        '$span_text'(Form, Text, Start, End, Part)
    ).

% Looks one span ahead, so that the last answer leaves no choice point.
text_span(Text, Before, Length, After, Part, This, Span) :-
    (   '$next_span'(Text, Before, Length, After, Part, This, Next)
    ->  (   Span = This ; text_span(Text, Before, Length, After, Part, Next, Span) )
    ;   Span = This
    ).

%! sub_atom_icasechk(+Text, ?Before, +Part)
%  Part occurs in Text after Before characters, ignoring case.
sub_atom_icasechk(Text, Before, Part) :-
    string_lower(Text, LowerText),
    string_lower(Part, LowerPart),
    sub_string(LowerText, Before, _, _, LowerPart), !.

%! text_concat(?Left, ?Right, ?Whole)
%  As `atom_concat/3`, but the results are strings or lists if an argument is one.
text_concat(Left, Right, Whole) :-
    atom(Left), Left \== [], atom(Right), Right \== [], var(Whole),
    !,
    atom_concat(Left, Right, Whole).
text_concat(Left, Right, Whole) :-
    string(Left), string(Right), var(Whole),
    !,
    string_concat(Left, Right, Whole).
text_concat(Left, Right, Whole) :-
    Texts = [Left, Right, Whole],
    (   member(Text, Texts), string(Text) -> Convert = text_to_string
    ;   member(Text, Texts), nonvar(Text), Text = [First|_]
    ->  (   atom(First) -> Convert = string_chars ; Convert = string_codes )
    ;   Convert = string_to_atom
    ),
    maplist(text_as_string, Texts, [LeftString, RightString, WholeString]),
    string_concat(LeftString, RightString, WholeString),
    maplist(string_as_text(Convert), [LeftString, RightString, WholeString], Texts).

string_as_text(Convert, String, Text) :- ( var(Text) -> call(Convert, String, Text) ; true ).

text_as_string(Text, String) :- (   var(Text) -> true ; text_to_string(Text, String) ).

%! string_lines(?String, ?Lines)
%  Lines are the lines of String, each of which ends in a newline there.
string_lines(String, Lines) :-
    (   var(String)
    ->  append(Lines, [''], Ended),
        atomics_to_string(Ended, '\n', String)
    ;   split_string(String, "\n", "\r", Parts),
        (   append(Front, [Last], Parts), string_length(Last, 0) -> Lines = Front ; Lines = Parts )
    ).

%! char_type(?Char, ?Type)
%  Char has a Type such as `alpha`, `digit`, `space`, `punct`, `upper(Lower)` or `digit(Weight)`.
char_type(Char, Type) :-
    (   nonvar(Char), nonvar(Type) -> '$character_type'(true, Char, Type)
    ;   character_has_type(true, Char, Type)
    ).

%! code_type(?Code, ?Type)
%  As `char_type/2`, for character codes.
code_type(Code, Type) :-
    (   nonvar(Code), nonvar(Type) -> '$character_type'(false, Code, Type)
    ;   character_has_type(false, Code, Type)
    ).

character_has_type(AsChar, Character, Type) :-
    (   nonvar(Type) -> true
    ;   member(Type, [alnum, alpha, csym, csymf, prolog_var_start, prolog_atom_start,
                      prolog_identifier_continue, prolog_symbol, ascii, white, cntrl, digit, space,
                      print, graph, lower, upper, punct, end_of_file, end_of_line, newline, period,
                      quote, lower(_), upper(_), to_lower(_), to_upper(_), paren, digit(_),
                      xdigit(_)])
    ),
    (   nonvar(Character) -> '$character_type'(AsChar, Character, Type)
    ;   '$character_range'(Type, Low, High),
        character_between(Type, Low, High, Code),
        '$character_type'(AsChar, Code, Type),
        (   AsChar == false -> Character = Code
        ;   Code =:= -1 -> Character = end_of_file
        ;   char_code(Character, Code)
        )
    ).

% The codes that may have the Type.
character_between(Type, Low, High, Code) :-
    '$first_of_class'(Type, Low, High, First),
    (   First == High -> Code = First
    ;   ( Code = First ; Next is First + 1, character_between(Type, Next, High, Code) )
    ).

%! get_string_code(+Index, +String, -Code)
%  As string_code/3, but an Index outside the text is an error.
get_string_code(Index, String, Code) :-
    (   string_code(Index, String, Found) -> Code = Found
    ;   string_length(String, Length), domain_error(between(1, Length), Index)
    ).

%! string_bytes(?String, ?Bytes, +Encoding)
%  The list of Bytes spells String in the Encoding `utf8`, `iso_latin_1` or `octet`.
string_bytes(String, Bytes, Encoding) :-
    must_be(atom, Encoding),
    ( memberchk(Encoding, [utf8, iso_latin_1, octet]) -> true ; lacking_feature(encoding, Encoding) ),
    ( var(String) -> must_be(list(between(0, 255)), Bytes), Found = Bytes ; string_codes(String, Codes) ),
    (   (   Encoding == utf8 -> utf8_codes(Codes, Found, []) ; Found = Codes ),
        is_of_type(list(between(0, 255)), Found)
    ->  Bytes = Found, ( var(String) -> string_codes(String, Codes) ; true )
    ;   representation_error(encoding)
    ).

%! utf8_codes(?Codes)//
%  The bytes that spell Codes in UTF-8.
utf8_codes(Codes) -->
    (   { nonvar(Codes), Codes = [] } -> []
    ;   { Codes = [Code|More] }, utf8_code(Code) -> utf8_codes(More)
    ;   { Codes = [] }
    ).

utf8_code(Code) -->
    (   { nonvar(Code) }
    ->  { member(Tails-Mark-Bound, [0-0-0x80, 1-0xc0-0x800, 2-0xe0-0x10000, 3-0xf0-0x110000]), Code < Bound
        ->  First is Mark + Code >> (6 * Tails) },
        [First], utf8_tails(Tails, Code)
    ;   [First], { integer(First) },
        { member(Tails-Mark-Bound, [0-0-0x80, 1-0xc0-0xe0, 2-0xe0-0xf0, 3-0xf0-0xf8]), First < Bound
        ->  Start is First - Mark, Start >= 0 },
        utf8_continued(Tails, Start, Code)
    ).

utf8_tails(Count, Code) -->
    (   { Count =:= 0 } -> []
    ;   { Left is Count - 1, Byte is 0x80 + Code >> (6 * Left) mod 64 }, [Byte], utf8_tails(Left, Code)
    ).

utf8_continued(Count, Start, Code) -->
    (   { Count =:= 0 } -> { Code = Start }
    ;   [Byte], { between(0x80, 0xbf, Byte), Next is 64 * Start + Byte - 0x80, Left is Count - 1 },
        utf8_continued(Left, Next, Code)
    ).
