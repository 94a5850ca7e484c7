% Operators, character conversions, grammar rules and print/1.

%! current_op(?Priority, ?Specifier, ?Name)
%  Name is an operator of this priority and kind.
current_op(Priority, Specifier, Name) :-
    '$operators'(Priority, Specifier, Name, Operators),
    member(op(Priority, Specifier, Name), Operators).

%! current_char_conversion(?From, ?To)
%  char_conversion/2 maps From to To.
current_char_conversion(From, To) :-
    '$char_conversions'(From, To, Pairs),
    (   nonvar(From),
        current_prolog_flag(iso, false),
        \+ memberchk(From-_, Pairs)
    ->  To = From
    ;   member(From-To, Pairs)
    ).

%! phrase(:Grammar, ?List)
%  Grammar describes List.
phrase(Grammar, List) :- phrase_between(Grammar, List, []).

%! phrase(:Grammar, ?List, ?Rest)
%  Grammar describes the part of List before Rest.
phrase(Grammar, List, Rest) :- phrase_between(Grammar, List, Rest).

phrase_between(Grammar, List, Rest) :-
    strip_module(Grammar, Module, Body),
    '$grammar_body'(Body, List, Rest, Goal),
    call(Module:Goal).

%! dcg_translate_rule(+Rule, -Clause)
%  Clause is what the grammar rule stands for.
dcg_translate_rule(Rule, Clause) :-
    Rule = (_ --> _),
    '$grammar_rule'(Rule, Clause).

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
