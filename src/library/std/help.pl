% Help and listings

%! help
%  Says where to begin.
help :-
    forall(( help_line(Query, Words), \+ ( needs_terminal(Query), in_browser ) ),
           format('~w~t~30|~w~n', [Query, Words])).

in_browser :-
    \+ current_prolog_flag(unix, true),
    \+ current_prolog_flag(windows, true).

needs_terminal('[family].').
needs_terminal('make.').
needs_terminal('[user].').
needs_terminal('search_tree(Goal, \'t.html\').').
needs_terminal('halt.').

help_line('[family].', 'load the file family.pl').
help_line('make.', 'load again the files that have changed').
help_line('[user].', 'type clauses here, and end with Ctrl-D').
help_line('listing(parent).', 'show the clauses of a predicate').
help_line('trace, Goal.', 'run Goal a step at a time').
help_line('why(Goal).', 'show the proof of each answer').
help_line('why_not(Goal).', 'show where a failing Goal gets stuck').
help_line('search_tree(Goal, \'t.html\').', 'draw the search for all answers').
help_line('check.', 'find calls of predicates that do not exist').
help_line('run_tests.', 'run the unit tests that are loaded').
help_line('help(append).', 'describe a built-in predicate').
help_line('apropos(sort).', 'find built-in predicates by a word').
help_line('halt.', 'leave').

%! listing
%! listing(:Predicates)
%  Prints the clauses of the whole program, or of Name, Name/Arity, a head or a list of these.
listing :- listing(user:_).
listing(Qualified) :-
    must_be(acyclic, Qualified),
    strip_module(Qualified, Module, What),
    (   is_list(What)
    ->  flatten(What, Flat), forall(member(One, Flat), listing(Module:One))
    ;   findall(Head, listed_head(Module, What, Head), Heads),
        (   Heads == [], nonvar(What)
        ->  existence_error(procedure, What)
        ;   forall(member(Head, Heads), list_predicate(Module:Head))
        )
    ).

listed_head(Module, What, Head) :-
    (   ( var(What) ; atom(What) ) -> Name = What
    ;   What = Name/Arity -> true
    ;   What = Name//Count -> Arity is Count + 2
    ;   must_be(callable, What), Head = What, functor(Head, Name, Arity)
    ),
    (   program_predicate(Module:Name/Arity)
    *-> functor(Head, Name, Arity),
        ( var(What) -> \+ predicate_property(Module:Head, imported_from(_)) ; true )
    ;   atom(Name), between(0, 9, Arity), functor(Head, Name, Arity),
        predicate_property(Module:Head, defined)
    ).

list_predicate(Module:Head) :-
    functor(Head, Name, Arity),
    findall(Word, ( member(Word, [dynamic, multifile]), predicate_property(Module:Head, Word) ),
            Words),
    forall(member(Word, Words), format(':- ~w ~q.~n', [Word, Name/Arity])),
    ( Words == [] -> true ; nl ),
    (   predicate_property(Module:Head, foreign)
    ->  format('% ~q is built in, and has no clauses.~n', [Name/Arity])
    ;   forall('$clause_reference'(Module:Head, Reference), '$list_clause'(Reference))
    ),
    nl.
