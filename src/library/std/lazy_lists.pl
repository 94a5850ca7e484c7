% Lists whose elements are made when a unification asks for them.
%
% The unmade part is a frozen variable. What it turns out to be is kept through backtracking, so each
% step runs once and may have side effects.

%! lazy_list(:Next, -List)
%  List grows by call(Next, Elements, Tail), which ends it by binding Tail to [].
lazy_list(Next, List) :- freeze(List, lazy_part(part(Next, unmade), List)).

lazy_part(Part, List) :-
    (   Part = part(Next, unmade)
    ->  once(lazy_step(Next, Elements)), nb_setarg(2, Part, Elements)
    ;   true
    ),
    arg(2, Part, List).

lazy_step(system:lazy_state(Next, State), Elements) :- !,
    ( call(Next, State, Later, Head) -> Elements = [Head|Tail], lazy_list(Next, Later, Tail) ; Elements = [] ).
lazy_step(Next, Elements) :-
    call(Next, Made, Tail),
    (   Tail == [] -> Elements = Made
    ;   Made == Tail -> lazy_step(Next, Elements)
    ;   Elements = Made, lazy_list(Next, Tail)
    ).

%! lazy_list(:Next, +State, -List)
%  Each element of List comes from call(Next, State, NextState, Element), until that fails.
lazy_list(Next, State, List) :- freeze(List, lazy_part(part(system:lazy_state(Next, State), unmade), List)).

%! lazy_list_materialize(?List)
%! lazy_list_length(?List, -Length)
%  Makes all of List, which then has Length elements.
lazy_list_materialize(List) :-
    '$skip_list'(List, _, Tail),
    (   Tail == [] -> true
    ;   attvar(Tail) -> ( Tail = [_|Later] -> lazy_list_materialize(Later) ; Tail = [] )
    ;   type_error(list, Tail)
    ).
lazy_list_length(List, Length) :- lazy_list_materialize(List), length(List, Length).

%! lazy_get_codes(+Stream, +Count, -Codes, -Tail)
%! lazy_read_lines(+Stream, +Options, -Lines, -Tail)
%! lazy_read_terms(+Stream, +Options, -Terms, -Tail)
%  Steps for lazy_list/2 that read from Stream. The option chunk(Count) says how many at a time.
%  Lines are strings, or as(atom), as(codes) or as(chars). Terms take the options of read_term/3.
lazy_get_codes(Stream, Count, Codes, Tail) :- lazy_items(Count, get_code(Stream), -1, Codes, Tail).
lazy_read_lines(Stream, Options, Lines, Tail) :-
    option(chunk(Count), Options, 10),
    option(as(Type), Options, string),
    must_be(oneof([string, atom, codes, chars]), Type),
    lazy_items(Count, lazy_line(Stream, Type), -1, Lines, Tail).
lazy_read_terms(Stream, Options, Terms, Tail) :-
    select_option(chunk(Count), Options, Reading, 10),
    lazy_items(Count, lazy_term(Stream, Reading), end_of_file, Terms, Tail).

lazy_items(Count, Read, End, Items, Tail) :-
    must_be(positive_integer, Count),
    call(Read, Item),
    (   Item == End -> Items = [], Tail = []
    ;   Count =:= 1 -> Items = [Item|Tail]
    ;   Items = [Item|Later], Left is Count - 1, lazy_items(Left, Read, End, Later, Tail)
    ).

lazy_line(Stream, Type, Line) :-
    read_line_to_string(Stream, Text),
    ( Text == end_of_file -> Line = -1 ; Sink =.. [Type, Line], format(Sink, '~s', [Text]) ).

lazy_term(Stream, Options, Term) :- read_term(Stream, Term, Options).
