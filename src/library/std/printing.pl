% print/1,2, which let a program write some terms its own way.

%! print(+Term)
%  As writeq/1, but the program's portray/1 may write any part of Term.
print(Term) :- current_output(Stream), print(Stream, Term).

%! print(+Stream, +Term)
%  As print/1, to Stream.
print(Stream, Term) :-
    (   current_predicate(user:portray/1),
        acyclic_term(Term)
    ->  portrayed(Term, Shown, Names, []),
        write_term(Stream, Shown, [quoted(true), numbervars(true), variable_names(Names)])
    ;   writeq(Stream, Term)
    ).

% Each part that portray/1 writes becomes a variable, whose name is that text.
portrayed(Term, Shown) -->
    (   { var(Term) }
    ->  { Shown = Term }
    ;   { findall(Text, with_output_to(atom(Text), user:portray(Term)), [Text]) }
    ->  [Text=Shown]
    ;   { Term = [_|_] }
    ->  portrayed_list(Term, Shown)
    ;   { compound(Term) }
    ->  { compound_name_arguments(Term, Name, Arguments) },
        portrayed_list(Arguments, Parts),
        { compound_name_arguments(Shown, Name, Parts) }
    ;   { Shown = Term }
    ).

portrayed_list(List, Shown) -->
    (   { nonvar(List), List = [Term|Terms] }
    ->  { Shown = [Part|Parts] },
        portrayed(Term, Part),
        portrayed_list(Terms, Parts)
    ;   { Shown = List }
    ).
