% Looking into terms, and comparing their generality.

%! arg(?Index, +Term, ?Argument)
%  Argument is the one at position Index of the compound Term, counting from 1.
arg(Index, Term, Argument) :-
    (   var(Index), compound(Term), \+ current_prolog_flag(iso, true)
    ->  functor(Term, _, Arity), between(1, Arity, Index)
    ;   true
    ),
    '$argument'(Index, Term, Argument).

%! sub_term(?Part, +Term)
%  Part is Term or a term within it, at any depth.
sub_term(Part, Term) :- must_be(acyclic, Term), sub_term_within(Term, Part).

sub_term_within(Term, Part) :-
    (   compound(Term) -> ( Part = Term ; arg(_, Term, Argument), sub_term_within(Argument, Part) )
    ;   Part = Term
    ).

%! sub_var(?Part, +Term)
%! contains_var(?Part, +Term)
%  Part is identical to a term within Term.
sub_var(Part, Term) :- sub_term(Found, Term), Found == Part, !.
contains_var(Part, Term) :- sub_var(Part, Term).

%! contains_term(?Part, +Term)
%  Part unifies with a term within Term.
contains_term(Part, Term) :- sub_term(Part, Term), !.

%! free_of_term(?Part, +Term)
%  Part unifies with no term within Term.
free_of_term(Part, Term) :- \+ sub_term(Part, Term).

%! free_of_var(?Part, +Term)
%  Part is identical to no term within Term.
free_of_var(Part, Term) :- \+ sub_var(Part, Term).

%! occurrences_of_term(?Part, +Term, -Count)
%  Part unifies with Count terms within Term.
occurrences_of_term(Part, Term, Count) :- aggregate_all(count, sub_term(Part, Term), Count).

%! occurrences_of_var(?Part, +Term, -Count)
%  Part is identical to Count terms within Term.
occurrences_of_var(Part, Term, Count) :-
    aggregate_all(count, (sub_term(Found, Term), Found == Part), Count).

%! mapargs(:Goal, ?Term1, ?Term2)
%  The compound terms have the same name, and Goal relates their arguments.
mapargs(Goal, Term1, Term2) :-
    ( var(Term1) -> Known = Term2 ; Known = Term1 ),
    compound_name_arity(Known, Name, Arity),
    length(Arguments1, Arity),
    length(Arguments2, Arity),
    compound_name_arguments(Term1, Name, Arguments1),
    compound_name_arguments(Term2, Name, Arguments2),
    maplist(Goal, Arguments1, Arguments2).

%! mapsubterms(:Goal, +Old, -New)
%  New is Old with each outermost part for which call(Goal, Part, Replacement) holds replaced.
mapsubterms(Goal, Old, New) :- must_be(acyclic, Old), map_parts(Goal, Old, New).

map_parts(Goal, Old, New) :-
    (   call(Goal, Old, Replacement) -> New = Replacement
    ;   compound(Old) -> mapargs(map_parts(Goal), Old, New)
    ;   New = Old
    ).

%! variant(?Term1, ?Term2)
%  The terms are the same up to the names of their variables.
variant(Term1, Term2) :- Term1 =@= Term2.

%! subsumes_chk(?General, ?Specific)
%  An old name for subsumes_term/2.
subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

%! subsumes(?General, ?Specific)
%  Unifies the terms if that binds no variable of Specific.
subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

%! term_hash(?Term, -Hash)
%  Hash is an integer that is the same for identical ground terms; unbound if Term is not ground.
term_hash(Term, Hash) :- ( ground(Term) -> '$variant_hash'(Term, Hash) ; true ).

%! term_variables(?Term, -Variables, ?Tail)
%  As term_variables/2, with Tail at the end of the list.
term_variables(Term, Variables, Tail) :- term_variables(Term, Found), append(Found, Tail, Variables).

%! numbervars(?Term)
%  Binds Term's variables so that they print as A, B and so on.
numbervars(Term) :- numbervars(Term, 0, _).
