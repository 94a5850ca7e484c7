% Prints nested data as JSON, and parses it back with a grammar over library(dcg/basics).
% expect: same 1555564
:- use_module(library(dcg/basics)).

size(12000).

main :-
    size(Count),
    findall(Record, ( between(1, Count, I), record(I, Record) ), Records),
    with_output_to(string(Text), emit(Records)),
    string_codes(Text, Codes),
    phrase(( value(Back), blanks ), Codes),
    ( Back == Records -> Same = same ; Same = different ),
    string_length(Text, Length),
    format("~w ~d~n", [Same, Length]).

record(I, object([id-I, name-Name, price-Price, tags-[A, B, true], owner-object([city-"Oslo"])])) :-
    format(string(Name), "item ~d of ~a", [I, stock]),
    Price is I / 8.0, A is I mod 97, B is -I.

emit(object(Pairs)) :- !, write('{'), emit_each(Pairs), write('}').
emit(Key-Value) :- !, format('"~w": ', [Key]), emit(Value).
emit(List) :- is_list(List), !, write('['), emit_each(List), write(']').
emit(Text) :- string(Text), !, format('"~s"', [Text]).
emit(Other) :- write(Other).

emit_each([]).
emit_each([First|Rest]) :- emit(First), ( Rest == [] -> true ; write(',\n  ') ), emit_each(Rest).

value(Value) --> blanks, bare(Value).

bare(object(Pairs)) --> "{", !, members(Pairs), blanks, "}".
bare(List) --> "[", !, elements(List), blanks, "]".
bare(Text) --> quoted(Codes), !, { string_codes(Text, Codes) }.
bare(true) --> "true", !.
bare(Number) --> number(Number).

quoted(Codes) --> "\"", string_without("\"", Codes), "\"".

members([Key-Value|Pairs]) -->
    blanks, quoted(Codes), { atom_codes(Key, Codes) }, blanks, ":", value(Value),
    ( "," -> members(Pairs) ; { Pairs = [] } ).

elements([Value|Values]) --> value(Value), ( "," -> elements(Values) ; { Values = [] } ).
