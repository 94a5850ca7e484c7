% Long texts and files. These outcomes are worked out, not recorded.

:- use_module(library(dcg/basics)).

% Characters of one to four bytes, in a pattern that shifts against any power of two.
code_at(Index, Code) :- Place is Index mod 7, nth0(Place, [0'a, 0xe9, 0x20ac, 0'b, 0'c, 0x1f600, 0x3b1], Code).

mixed(Length, Codes) :- findall(Code, (between(1, Length, Index), code_at(Index, Code)), Codes).

is_indexed(Text, Length) :-
    string_length(Text, Length),
    forall(between(1, Length, Index),
           (   code_at(Index, Code), string_code(Index, Text, Code), char_code(Char, Code),
               After is Length - Index, sub_atom(Text, _, 1, After, Char)
           )),
    sub_atom(Text, Length, 0, 0, ''),
    Beyond is Length + 1, \+ string_code(Beyond, Text, _).

% The numbers up to Last, a line each.
with_lines(Last, Options, File, Goal) :-
    tmp_file(lines, File),
    setup_call_cleanup(open(File, write, Out, Options),
                       forall(between(1, Last, N), format(Out, "é ~d ~`-t~60|~n", [N])),
                       close(Out)),
    call_cleanup(once(Goal), delete_file(File)).

lines(Last, Last) --> eos, !.
lines(Before, Last) -->
    "é ", integer(N), { N =:= Before + 1 }, " ", dashes, "\n", lines(N, Last).

dashes --> ( "-" -> dashes ; [] ).

rest(Rest, Rest, []).

% Reads a copy of the input to its end, and consumes nothing.
copied(Last, Input, Input) :- copy_term(Input, Copy), phrase(lines(0, Last), Copy).

case((member(N, [1, 127, 128, 129, 256, 700]), mixed(N, Codes), atom_codes(A, Codes), string_codes(S, Codes),
      is_indexed(A, N), is_indexed(S, N), atom_string(A, S2), S2 == S),
     N, [1, 127, 128, 129, 256, 700]).
case((mixed(20000, Codes), string_codes(S, Codes), open_string(S, In),
      read_string(In, 9001, First), read_string(In, Left, Second), close(In), string_concat(First, Second, S)),
     Left, [10999]).
case((member(Options, [[], [newline(dos), bom(true)], [encoding(utf16le), newline(dos), bom(true)]]),
      with_lines(4600, Options, F, phrase_from_file(lines(0, Last), F))),
     Last, [4600, 4600, 4600]).
case(with_lines(4600, [], F, phrase_from_file((lines(0, _), "more" ; lines(0, Last)), F)), Last, [4600]).
case(with_lines(4600, [], F, phrase_from_file((copied(First), lines(0, Last)), F)), First-Last, [4600-4600]).
case((with_lines(4600, [], F, phrase_from_file(rest(Codes), F)), atom_codes(A, Codes), atom_length(A, N)),
     N, [280600]).
case(with_lines(4600, [], F, phrase_from_file((remainder(Codes), { atom_codes(A, Codes), atom_length(A, N) }), F)),
     N, [280600]).
case(with_lines(4600, [], F, \+ phrase_from_file("é 1", F)), yes, [yes]).
case((with_lines(2, [], F, phrase_from_file((string(_), remainder(_), { \+ stream_property(_, file_name(F)) }), F))),
     yes, [yes]).
case((whole(Whole), with_lines(4600, [], F, phrase_from_file(seen_by(stored, N), F)), N == Whole), yes, [yes]).
case((whole(Whole), with_lines(4600, [], F, phrase_from_file(seen_by(flattened, N), F)), N == Whole), yes, [yes]).
case((whole(Whole), with_lines(4600, [], F, phrase_from_file(seen_by(without_attributes, N), F)), N == Whole), yes, [yes]).
case((whole(Whole), with_lines(4600, [], F, phrase_from_file(seen_by(tested, N), F)), N == Whole), yes, [yes]).

% Each of these needs the whole of a list that has not been read to its end.
seen_by(Way, Length, Input, []) :- call(Way, Input, Seen), once(length(Seen, Length)).
stored(Input, Seen) :- assertz(kept_input(Input)), retract(kept_input(Seen)).
flattened(Input, Seen) :- flatten([Input], Seen).
without_attributes(Input, Seen) :- copy_term_nat(Input, Seen).
tested(Input, Input) :- is_list(Input).
whole(Length) :- with_lines(4600, [], F, ( read_file_to_codes(F, Codes, []), length(Codes, Length) )).
