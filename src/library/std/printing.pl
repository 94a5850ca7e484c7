% Writing with options, which may let a program write some terms its own way.

%! write_term(+Term, +Options)
%! write_term(+Stream, +Term, +Options)
%  Writes Term; options are quoted, ignore_ops, numbervars, variable_names, max_depth, priority,
%  spacing, fullstop, nl, portray, partial, cycles and module.
write_term(Term, Options) :- current_output(Stream), write_term(Stream, Term, Options).
write_term(Stream, Term, Options) :-
    '$write_term'(term, Stream, Term, Options, Portrayed),
    ( var(Portrayed) -> true ; write_portrayed(term, Stream, Term, Options) ).

%! portray_clause(+Stream, +Clause, +Options)
%  As portray_clause/2, with the options of write_term/2 and indent(Columns).
portray_clause(Stream, Clause, Options) :-
    '$write_term'(clause, Stream, Clause, Options, Portrayed),
    ( var(Portrayed) -> true ; write_portrayed(clause, Stream, Clause, Options) ).

%! term_string(?Term, ?String, +Options)
%  As term_string/2, with the options of read_term/2 or write_term/2.
term_string(Term, String, Options) :-
    (   var(String)
    ->  with_output_to(string(String), write_term(Term, [quoted(true)|Options]))
    ;   read_term_from_atom(String, Term, Options)
    ).

%! print(+Term)
%  As writeq/1, but the program's portray/1 may write any part of Term. The flag
%  print_write_options chooses other options of write_term/2.
print(Term) :- current_output(Stream), print(Stream, Term).

%! print(+Stream, +Term)
%  As print/1, to Stream.
print(Stream, Term) :-
    (   '$stored_flag'(print_write_options, Options) -> write_term(Stream, Term, Options)
    ;   may_portray -> write_term(Stream, Term, [portray(true), quoted(true)])
    ;   writeq(Stream, Term)
    ).

%! current_format_predicate(?Code, :Head)
%  format_predicate/2 has made this character a directive.
current_format_predicate(Code, Qualified) :-
    '$format_predicates'(Pairs),
    open_module(Qualified, Module, Head),
    member(Code-(Module:Name/Arity), Pairs),
    functor(Head, Name, Arity).

may_portray :- \+ '$predicates'(user, portray, 1, []).

%! portray_text(+Bool)
%  While this is on, print/1 and portray/1 write a list of three or more codes as text in back quotes.
%  Importing library(portray_text) turns it on.
portray_text(IsOn) :-
    must_be(boolean, IsOn),
    ( is_text_portrayal_chosen -> true ; assertz(is_text_portrayal_chosen) ),
    Clause = (portray(Codes) :- system:portray_codes(Codes)),
    ignore(retract(user:Clause)),
    ( IsOn == true -> assertz(user:Clause) ; true ).

:- dynamic(is_text_portrayal_chosen/0).

portray_codes(Codes) :-
    is_list(Codes),
    length(Codes, Length),
    Length >= 3,
    forall(member(Code, Codes), ( integer(Code), ( between(32, 126, Code) ; memberchk(Code, [9, 10, 13]) ) )),
    string_codes(Whole, Codes),
    (   Length > 30
    ->  sub_string(Whole, 0, 25, _, Start), sub_string(Whole, _, 5, 0, End),
        atomic_list_concat([Start, '...', End], Text)
    ;   Text = Whole
    ),
    string_chars(Text, Characters),
    put_char('`'),
    forall(member(Character, Characters),
           (   memberchk(Character-Escape, ['\n'-n, '\t'-t, '\r'-r, '`'-'`', (\)-(\)])
           ->  put_char(\), put_char(Escape)
           ;   put_char(Character)
           )),
    put_char('`').

write_portrayed(Layout, Stream, Term, Options) :-
    (   may_portray
    ->  '$cycles'(Term, Compounds),
        pairs_keys(Cycles, Compounds),
        portrayed(Cycles, Term, Shown, Texts, Later),
        foldl(portrayed_anew(Cycles), Cycles, Later, [])
    ;   Shown = Term, Texts = []
    ),
    '$write_term'(Layout, Stream, Shown, Options, Texts).

% Each part that portray/1 writes becomes a variable, whose name is that text. Cycles pairs each
% compound that contains itself with its copy, which is made only once.
portrayed(Cycles, Term, Shown) -->
    (   { var(Term) } -> { Shown = Term }
    ;   { cycle_copy(Cycles, Term, Copy) } -> { Shown = Copy }
    ;   portrayed_anew(Cycles, Term-Shown)
    ).

cycle_copy([Compound-Own|Cycles], Term, Copy) :-
    ( same_term(Compound, Term) -> Copy = Own ; cycle_copy(Cycles, Term, Copy) ).

portrayed_anew(Cycles, Term-Shown) -->
    (   { findall(Text, with_output_to(atom(Text), user:portray(Term)), [Text]) }
    ->  [Text=Shown]
    ;   { Term = [_|_] }
    ->  portrayed_list(Cycles, Term, Shown)
    ;   { compound(Term) }
    ->  { compound_name_arguments(Term, Name, Arguments) },
        foldl(portrayed(Cycles), Arguments, Parts),
        { compound_name_arguments(Shown, Name, Parts) }
    ;   { Shown = Term }
    ).

% The tails of a list are not offered to portray/1.
portrayed_list(Cycles, [Term|Terms], [Part|Parts]) -->
    portrayed(Cycles, Term, Part),
    (   { Terms == [] } -> { Parts = [] }
    ;   { nonvar(Terms), Terms = [_|_], \+ cycle_copy(Cycles, Terms, _) } -> portrayed_list(Cycles, Terms, Parts)
    ;   portrayed(Cycles, Terms, Parts)
    ).
