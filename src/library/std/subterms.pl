% Rewriting the parts of a term.

%! mapsubterms(:Goal, +Old, -New)
%! mapsubterms_var(:Goal, +Old, -New)
%  New is Old with each outermost part for which call(Goal, Part, Replacement) holds replaced. Only
%  mapsubterms_var/3 tries variables.
mapsubterms(Goal, Old, New) :- foldsubterms(replaced_unless_variable(Goal), Old, New, [], _).
mapsubterms_var(Goal, Old, New) :- foldsubterms(replaced_part(Goal), Old, New, [], _).

replaced_unless_variable(Goal, Old, New, State, State) :- nonvar(Old), call(Goal, Old, New).

replaced_part(Goal, Old, New, State, State) :- call(Goal, Old, New).

%! foldsubterms(:Goal, +Term, +Start, -End)
%! foldsubterms(:Goal, +Old, ?New, +Start, -End)
%  Takes a state through the outermost parts for which call(Goal, Part, Before, After) holds, or
%  call(Goal, Part, Replacement, Before, After).
foldsubterms(Goal, Term, Start, End) :- foldsubterms(kept_part(Goal), Term, _, Start, End).
foldsubterms(Goal, Old, New, Start, End) :- must_be(acyclic, Old), fold_parts(Goal, Old, New, Start, End).

kept_part(Goal, Part, Part, Before, After) :- call(Goal, Part, Before, After).

fold_parts(Goal, Old, New, Before, After) :-
    (   call(Goal, Old, Replacement, Before, Next)
    ->  New = Replacement, After = Next
    ;   compound(Old)
    ->  compound_name_arity(Old, Name, Arity), compound_name_arity(New, Name, Arity),
        fold_arguments(1, Arity, Goal, Old, New, Before, After)
    ;   New = Old, After = Before
    ).

% The last argument is a last call, so that a long list needs no stack.
fold_arguments(Index, Arity, Goal, Old, New, Before, After) :-
    (   Index > Arity -> After = Before
    ;   arg(Index, Old, Part), arg(Index, New, Changed),
        (   Index =:= Arity -> fold_parts(Goal, Part, Changed, Before, After)
        ;   fold_parts(Goal, Part, Changed, Before, Between),
            Next is Index + 1,
            fold_arguments(Next, Arity, Goal, Old, New, Between, After)
        )
    ).

%! term_subsumer(+Left, +Right, -General)
%  General is the most specific term of which both are instances.
term_subsumer(Left, Right, General) :-
    must_be(acyclic, Left-Right), empty_assoc(None), subsumer(Left, Right, Found, None, _), General = Found.

subsumer(Left, Right, General, Known, More) :-
    (   compound(Left), compound(Right),
        compound_name_arity(Left, Name, Arity), compound_name_arity(Right, Name, Arity)
    ->  compound_name_arguments(Left, _, Lefts), compound_name_arguments(Right, _, Rights),
        foldl(subsumer, Lefts, Rights, Generals, Known, More),
        compound_name_arguments(General, Name, Generals)
    ;   Left == Right -> General = Left, More = Known
    ;   get_assoc(Left-Right, Known, General) -> More = Known
    ;   put_assoc(Left-Right, Known, General, More)
    ).

%! term_factorized(+Term, -Skeleton, -Substitutions)
%  Skeleton is Term with a variable for each compound that it has more than once, and
%  Substitutions is a list of Variable=Compound that undoes this. Term may be cyclic.
term_factorized(Term, Skeleton, Substitutions) :-
    empty_assoc(None),
    count_compounds(Term, None, Counts),
    assoc_to_list(Counts, Pairs),
    convlist(repeated_compound, Pairs, Repeated),
    ord_list_to_assoc(Repeated, Variables),
    factorized(Variables, Term, Found),
    maplist(factor_substitution(Variables), Repeated, Equations),
    Skeleton-Substitutions = Found-Equations.

count_compounds(Term, Counts, More) :-
    (   \+ compound(Term) -> More = Counts
    ;   get_assoc(Term, Counts, _) -> put_assoc(Term, Counts, many, More)
    ;   put_assoc(Term, Counts, one, Seen), compound_name_arguments(Term, _, Parts),
        foldl(count_compounds, Parts, Seen, More)
    ).

repeated_compound(Compound-many, Compound-_).

factorized(Variables, Term, Skeleton) :-
    (   \+ compound(Term) -> Skeleton = Term
    ;   get_assoc(Term, Variables, Variable) -> Skeleton = Variable
    ;   mapargs(factorized(Variables), Term, Skeleton)
    ).

factor_substitution(Variables, Compound-Variable, Variable=Skeleton) :-
    mapargs(factorized(Variables), Compound, Skeleton).

%! var_number(@Term, -Number)
%  Term is `'$VAR'(Number)`.
var_number(Term, Number) :- nonvar(Term), Term = '$VAR'(Number).

%! max_var_number(@Term, +Start, -Most)
%  Most is the greatest of Start and the integers N of each `'$VAR'(N)` in Term.
max_var_number(Term, Start, Most) :- foldsubterms(greater_var_number, Term, Start, Most).

greater_var_number(Term, Before, After) :- var_number(Term, Number), integer(Number), After is max(Before, Number).

%! varnumbers(+Numbered, -Term)
%! varnumbers(+Numbered, +Start, -Term)
%  Term is Numbered with a variable for each `'$VAR'(Number)`, from 0 or from Start.
varnumbers(Numbered, Term) :- varnumbers(Numbered, 0, Term).
varnumbers(Numbered, Start, Term) :-
    must_be(integer, Start), empty_assoc(None), foldsubterms(unnumbered(Start), Numbered, Found, None, _), Term = Found.

unnumbered(Start, Term, Variable, Known, More) :-
    var_number(Term, Number), integer(Number), Number >= Start, unnamed(Term, Variable, Known, More).

%! varnumbers_names(+Numbered, -Term, -Names)
%  Term is Numbered with a variable for each `'$VAR'(Name)`, and Names lists Name=Variable.
varnumbers_names(Numbered, Term, Names) :-
    empty_assoc(None),
    foldsubterms(unnamed, Numbered, Found, None, Known),
    assoc_to_list(Known, Pairs),
    maplist(pair_equation, Pairs, Equations),
    Term-Names = Found-Equations.

unnamed(Term, Variable, Known, More) :-
    var_number(Term, Name),
    ( get_assoc(Name, Known, Variable) -> More = Known ; put_assoc(Name, Known, Variable, More) ).

pair_equation(Name-Value, Name=Value).
