% Names from older versions of SWI-Prolog and from other systems, which textbooks still use.

%! abort
%  Ends the query, and returns to the prompt.
abort :- throw(unwind(abort)).

%! unknown(?Old, +New)
%  Reads and sets what calling an undefined predicate does: `trace` is an error, or it may `fail`.
unknown(Old, New) :-
    ( current_prolog_flag(unknown, fail) -> Old = fail ; Old = trace ),
    ( New == trace -> set_prolog_flag(unknown, error) ; set_prolog_flag(unknown, New) ).

%! mode(+Heads)
%! det(+Indicators)
%! set_prolog_stack(+Stack, +Property)
%  Advice for other compilers: accepted, and without effect. The flag stack_limit bounds memory.
mode(_).
det(_).
set_prolog_stack(_, _).

%! trim_stacks
%  Accepted, and without effect: garbage collection sizes the stacks.
trim_stacks.

%! redefine_system_predicate(+Head)
%  Accepted, since a program's own definition wins anyway over all but the core of ISO Prolog.
redefine_system_predicate(Head) :- must_be(callable, Head).

%! prolog_flag(?Flag, ?Value)
%  An old name for current_prolog_flag/2.
prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).

%! on_exception(?Ball, :Goal, :Recovery)
%! raise_exception(+Ball)
%  Old names for catch/3 and throw/1.
on_exception(Ball, Goal, Recovery) :- catch(Goal, Ball, Recovery).
raise_exception(Ball) :- throw(Ball).

%! 'C'(?List, ?Head, ?Tail)
%  List is [Head|Tail], as the textbooks' translation of grammar rules has it.
'C'([Head|Tail], Head, Tail).

%! write_ln(+Term)
%  An old name for writeln/1.
write_ln(Term) :- writeln(Term).

%! concat(?Left, ?Right, ?Whole)
%! atomic_concat(+Left, +Right, -Whole)
%  Whole is the atom of Left followed by Right.
concat(Left, Right, Whole) :- atom_concat(Left, Right, Whole).
atomic_concat(Left, Right, Whole) :- atomic_list_concat([Left, Right], Whole).

%! sformat(-String, +Format)
%! sformat(-String, +Format, :Arguments)
%  String is what format/2 would write.
sformat(String, Format) :- sformat(String, Format, []).
sformat(String, Format, Arguments) :- format(string(String), Format, Arguments).

%! swritef(-String, +Format)
%! swritef(-String, +Format, +Arguments)
%  String is what writef/2 would write.
swritef(String, Format) :- swritef(String, Format, []).
swritef(String, Format, Arguments) :- with_output_to(string(String), writef(Format, Arguments)).

%! write_to_chars(+Term, -Codes)
%! write_to_codes(+Term, -Codes)
%  Codes are those of the characters that write/1 would write.
write_to_chars(Term, Codes) :- write_to_codes(Term, Codes).
write_to_codes(Term, Codes) :- format(codes(Codes), '~w', [Term]).

%! format_to_chars(+Format, +Arguments, -Codes)
%! format_to_codes(+Format, +Arguments, -Codes)
%  Codes are those of the characters that format/2 would write.
format_to_chars(Format, Arguments, Codes) :- format(codes(Codes), Format, Arguments).
format_to_codes(Format, Arguments, Codes) :- format(codes(Codes), Format, Arguments).

%! with_output_to_chars(:Goal, -Codes)
%! with_output_to_codes(:Goal, -Codes)
%  Codes are those of the characters that Goal writes.
with_output_to_chars(Goal, Codes) :- with_output_to(codes(Codes), Goal).
with_output_to_codes(Goal, Codes) :- with_output_to(codes(Codes), Goal).

%! read_from_chars(+Codes, -Term)
%! read_from_codes(+Codes, -Term)
%  Term is read from the text Codes.
read_from_chars(Codes, Term) :- read_from_codes(Codes, Term).
read_from_codes(Codes, Term) :- text_to_string(Codes, Text), term_string(Term, Text).

%! read_term_from_chars(+Codes, -Term, +Options)
%! read_term_from_codes(+Codes, -Term, +Options)
%  As read_term/2, from the text Codes.
read_term_from_chars(Codes, Term, Options) :- read_term_from_codes(Codes, Term, Options).
read_term_from_codes(Codes, Term, Options) :- text_to_string(Codes, Text), read_term_from_atom(Text, Term, Options).

%! sublist(:Goal, +List, -Kept)
%  An old name for include/3.
sublist(Goal, List, Kept) :- include(Goal, List, Kept).

%! merge(+Sorted1, +Sorted2, -Merged)
%  Merged holds the elements of two sorted lists in order, duplicates included.
merge(Sorted1, Sorted2, Merged) :- append(Sorted1, Sorted2, Both), msort(Both, Merged).

%! merge_set(+Set1, +Set2, -Union)
%  An old name for ord_union/3.
merge_set(Set1, Set2, Union) :- ord_union(Set1, Set2, Union).

%! free_variables(?Term, -Variables)
%  An old name for term_variables/2.
free_variables(Term, Variables) :- term_variables(Term, Variables).

%! is_alnum(?Code)
%! is_alpha(?Code)
%! is_digit(?Code)
%! is_lower(?Code)
%! is_upper(?Code)
%! is_punct(?Code)
%! is_space(?Code)
%! is_white(?Code)
%! is_endline(?Code)
%! is_ascii(?Code)
%! is_graph(?Code)
%! is_csym(?Code)
%! is_csymf(?Code)
%! is_period(?Code)
%! is_quote(?Code)
%  Code is of that class of characters. Here `alpha` means a letter.
is_alnum(Code) :- code_type(Code, alnum).
is_alpha(Code) :- code_type(Code, alnum), \+ code_type(Code, digit).
is_digit(Code) :- code_type(Code, digit).
is_lower(Code) :- code_type(Code, lower).
is_upper(Code) :- code_type(Code, upper).
is_punct(Code) :- code_type(Code, punct).
is_space(Code) :- code_type(Code, space).
is_white(Code) :- code_type(Code, white).
is_endline(Code) :- code_type(Code, end_of_line).
is_ascii(Code) :- code_type(Code, ascii).
is_graph(Code) :- code_type(Code, graph).
is_csym(Code) :- code_type(Code, csym).
is_csymf(Code) :- code_type(Code, csymf).
is_period(Code) :- code_type(Code, period).
is_quote(Code) :- code_type(Code, quote).

%! to_lower(+Code, ?Lower)
%! to_upper(+Code, ?Upper)
%  The code of the same character in lower or in upper case.
to_lower(Code, Lower) :- code_in_case(downcase_atom, Code, Lower).
to_upper(Code, Upper) :- code_in_case(upcase_atom, Code, Upper).

code_in_case(Change, Code, Changed) :-
    atom_codes(Char, [Code]),
    call(Change, Char, Text),
    ( atom_codes(Text, [One]) -> Changed = One ; Changed = Code ).

%! upper_lower(?Upper, ?Lower)
%  The codes are the two cases of one letter.
upper_lower(Upper, Lower) :-
    (   var(Upper) -> is_lower(Lower), to_upper(Lower, Upper)
    ;   is_upper(Upper), to_lower(Upper, Lower)
    ).

%! concat_atom(+List, -Atom)
%! concat_atom(?List, +Separator, ?Atom)
%  An old name of `atomic_list_concat`.
concat_atom(List, Atom) :- atomic_list_concat(List, Atom).
concat_atom(List, Separator, Atom) :- atomic_list_concat(List, Separator, Atom).
