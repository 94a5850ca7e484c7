% Grammar rules for the common pieces of text, over lists of codes or of characters.

%! eos//
%  The end of the input.
eos([], []).

%! remainder(-Rest)//
%  All of the remaining input.
remainder(Rest, Rest, []) :- read_to_end(Rest).

%! eol//
%  A line end, or the end of the input.
eol --> ( literal(0'\n) -> [] ; literal(0'\r), literal(0'\n) -> [] ; eos ).

% A code, or its character.
literal(Code) --> [Element], { atom(Element) -> atom_codes(Element, [Code]) ; Element = Code }.

%! string(-Codes)//
%  Any input, the shortest first.
string(Codes, Input, Rest) :- append(Codes, Rest, Input).

%! string_without(+Stops, -Codes)//
%  The longest input that has none of the characters in Stops.
string_without(Stops, Codes) -->
    { string(Stops) -> string_codes(Stops, List) ; List = Stops },
    codes_before(List, Codes).

codes_before(Stops, Codes) -->
    (   [Code], { \+ memberchk(Code, Stops),
                  ( atom(Code) -> \+ ( atom_codes(Code, [Own]), memberchk(Own, Stops) ) ; true ) }
    ->  { Codes = [Code|More] }, codes_before(Stops, More)
    ;   { Codes = [] }
    ).

code_of_type(Type, Code) --> [Code], { nonvar(Code), code_type(Code, Type) }.

codes_of_type(Type, Codes) -->
    (   code_of_type(Type, Code) -> { Codes = [Code|More] }, codes_of_type(Type, More)
    ;   { Codes = [] }
    ).

%! white//
%  A space or a tab.
white --> code_of_type(white, _).

%! whites//
%  Skips spaces and tabs.
whites --> codes_of_type(white, _).

%! blank//
%  A layout character, line ends included.
blank --> code_of_type(space, _).

%! blanks//
%  Skips layout characters, line ends included.
blanks -->
    (   [Code],
        {   integer(Code), Code >= 32, Code < 128 -> Code =:= 32
        ;   Code == 10 -> true
        ;   nonvar(Code), code_type(Code, space)
        }
    ->  blanks
    ;   []
    ).

%! blanks_to_nl//
%  Skips layout up to and including a line end, or up to the end of the input.
blanks_to_nl --> ( literal(0'\n) -> [] ; blank -> blanks_to_nl ; eos ).

%! nonblank(-Code)//
%  A visible character.
nonblank(Code) --> [Code], { code_type(Code, graph) }.

%! nonblanks(-Codes)//
%  As many visible characters as there are.
nonblanks(Codes) --> codes_of_type(graph, Codes).

%! alpha_to_lower(?Lower)//
%  A letter whose lower case is Lower.
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code) -> Code = Lower
    ;   is_alpha(Code),
        ( atom(Code) -> Char = Code ; char_code(Char, Code) ),
        downcase_atom(Char, Small),
        ( atom(Lower) -> Lower = Small ; atom_codes(Small, [Lower]) )
    }.

%! digit(?Code)//
%  A decimal digit.
digit(Code) -->
    [Code],
    {   integer(Code) -> Code >= 0'0, Code =< 0'9
    ;   atom(Code) -> char_type(Code, digit(_))
    ;   between(0'0, 0'9, Code)
    }.

%! digits(?Codes)//
%  As many decimal digits as there are.
digits([Code|Codes]) --> digit(Code), !, digits(Codes).
digits([]) --> [].

%! integer(?Integer)//
%  A decimal integer, with an optional sign.
integer(Integer) -->
    (   { nonvar(Integer) } -> { must_be(integer, Integer) }, atom(Integer)
    ;   [Code], { integer(Code), Code >= 0'0, Code =< 0'9, First is Code - 0'0 },
        short_natural(First, Value)
    ->  { Integer = Value }
    ;   signed_digits(Codes), { number_codes(Integer, Codes) }
    ).

% The usual case needs no list of digits. This fails on any other: characters, or a long number.
short_natural(Sum, Value, Input, Rest) :-
    (   Input = [Code|More], ( integer(Code) -> Code >= 0'0, Code =< 0'9 ; true )
    ->  integer(Code), Sum < 100000000000000000,
        Next is 10 * Sum + Code - 0'0,
        short_natural(Next, Value, More, Rest)
    ;   Value = Sum, Rest = Input
    ).

signed_digits(Codes) -->
    ( literal(0'-) -> { Codes = [0'-|Digits] } ; ( literal(0'+) -> [] ; [] ), { Codes = Digits } ),
    digit_codes(Digits).

digit_codes(Codes) -->
    digits([First|More]),
    { atom(First) -> maplist(char_code, [First|More], Codes) ; Codes = [First|More] }.

%! number(?Number)//
%  A decimal integer or float, with an optional sign and exponent.
number(Number) -->
    (   { nonvar(Number) } -> { must_be(number, Number) }, atom(Number)
    ;   signed_digits(Whole),
        ( literal(0'.), digit_codes(Fraction) -> [] ; { Fraction = none } ),
        ( ( literal(0'e) ; literal(0'E) ), signed_digits(Exponent) -> [] ; { Exponent = none } ),
        { number_parts(Whole, Fraction, Exponent, Codes), number_codes(Number, Codes) }
    ).

number_parts(Whole, none, none, Whole) :- !.
number_parts(Whole, Fraction, Exponent, Codes) :-
    ( Fraction == none -> Decimals = "0" ; Decimals = Fraction ),
    ( Exponent == none -> Power = "0" ; Power = Exponent ),
    append([Whole, ".", Decimals, "e", Power], Codes).

%! float(?Float)//
%  A decimal number with a fraction or an exponent.
float(Float) -->
    (   { nonvar(Float) } -> { must_be(float, Float) }, atom(Float)
    ;   number(Float), { float(Float) }
    ).

%! xdigit(-Weight)//
%  A hexadecimal digit.
xdigit(Weight) --> code_of_type(xdigit(Weight), _).

%! xdigits(-Weights)//
%  As many hexadecimal digits as there are.
xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

%! xinteger(?Integer)//
%  A hexadecimal integer.
xinteger(Integer) -->
    (   { nonvar(Integer) } -> { format(atom(Text), '~16r', [Integer]) }, atom(Text)
    ;   xdigits([First|Weights]), { foldl(xdigit_append, Weights, First, Integer) }
    ).

xdigit_append(Weight, Old, New) :- New is Old * 16 + Weight.

%! atom(+Atomic)//
%  The text of Atomic.
atom(Atomic) --> { nonvar(Atomic), atom_codes(Atomic, Codes) }, foldl(literal, Codes).

%! csym(?Code)//
%  A letter, digit or underscore.
csym(Code) --> [Code], { code_type(Code, csym) }.

%! prolog_var_name(-Name)//
%  The name of a Prolog variable.
prolog_var_name(Name) -->
    [First], { nonvar(First), ( memberchk(First, [0'_, '_']) -> true ; code_type(First, upper) ) },
    codes_of_type(csym, Codes),
    { atom_codes(Name, [First|Codes]) }.

%! optional(:Match, :Default)//
%  Match if it is there, else Default.
optional(Match, Default) --> ( Match -> [] ; Default ).

%! sequence(:Element, ?List)//
%! sequence(:Element, :Separator, ?List)//
%! sequence(:Open, :Element, :Separator, :Close, ?List)//
%  call(Element, X) for each X in List, with Separator between them, inside Open and Close.
sequence(Element, [First|Rest]) --> call(Element, First), sequence(Element, Rest).
sequence(_, []) --> [].
sequence(Element, Separator, [First|Rest]) -->
    call(Element, First),
    sequence_rest(Element, Separator, Rest).
sequence(_, _, []) --> [].
sequence(Open, Element, Separator, Close, List) -->
    Open, sequence(Element, Separator, List), Close, !.

sequence_rest(Element, Separator, [Next|Rest]) -->
    Separator,
    !,
    call(Element, Next),
    sequence_rest(Element, Separator, Rest).
sequence_rest(_, _, []) --> [].

%! foreach(:Generator, :Element)//
%! foreach(:Generator, :Element, :Separator)//
%  Element for each answer of Generator, with Separator between them.
foreach(Generator, Element) --> foreach(Generator, Element, []).
foreach(Generator, Element, Separator) -->
    { foreach_instances(Generator, Element, Elements) },
    foreach_element(Elements, [], Separator).

foreach_element([], _, _) --> [].
foreach_element([Element|Elements], Before, Separator) -->
    Before, Element, foreach_element(Elements, Separator, Separator).

%! call_dcg(:Grammar, ?Before, ?After)
%  As phrase/3, for a state that need not be a list.
call_dcg(Grammar, Before, After) :-
    strip_module(Grammar, Module, Body),
    must_be(nonvar, Body),
    dcg_translate_rule((state --> Body), Clause),
    ( Clause = (state(Before, After) :- Goal) -> call(Module:Goal) ; Clause = state(Before, After) ).
