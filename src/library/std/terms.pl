% Looking into terms, and comparing their generality.

%! arg(?Index, +Term, ?Argument)
%  Argument is the one at position Index of the compound Term, counting from 1.
arg(Index, Term, Argument) :-
    (   var(Index), compound(Term), \+ current_prolog_flag(iso, true)
    ->  each_arg(Index, Term, Argument)
    ;   '$argument'(Index, Term, Argument)
    ).

% The library enumerates arguments with this, since arg/3 refuses to under the flag `iso`.
each_arg(Index, Term, Argument) :-
    functor(Term, _, Arity), between(1, Arity, Index), arg(Index, Term, Argument).

%! sub_term(?Part, +Term)
%  Part is Term or a term within it, at any depth.
sub_term(Part, Term) :- must_be(acyclic, Term), sub_term_within(Term, Part).

sub_term_within(Term, Part) :-
    (   compound(Term) -> ( Part = Term ; each_arg(_, Term, Argument), sub_term_within(Argument, Part) )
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

%! variant(?Term1, ?Term2)
%  The terms are the same up to the names of their variables.
variant(Term1, Term2) :- Term1 =@= Term2.

%! subsumes_chk(?General, ?Specific)
%  An old name for subsumes_term/2.
subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

%! subsumes(?General, ?Specific)
%  Unifies the terms if that binds no variable of Specific.
subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

%! term_hash(?Term, +Depth, +Range, -Hash)
%  As term_hash/2 for the first Depth levels of Term, and Hash is below Range.
term_hash(Term, Depth, Range, Hash) :-
    must_be(nonneg, Depth), must_be(positive_integer, Range),
    top_levels(Depth, Term, Top), term_hash(Top, Whole),
    ( var(Whole) -> true ; Hash is Whole mod Range ).

top_levels(Depth, Term, Top) :-
    (   Depth =:= 0 -> Top = []
    ;   compound(Term) -> Below is Depth - 1, mapargs(top_levels(Below), Term, Top)
    ;   Top = Term
    ).

%! term_variables(?Term, -Variables, ?Tail)
%  As term_variables/2, with Tail at the end of the list.
term_variables(Term, Variables, Tail) :- term_variables(Term, Found), append(Found, Tail, Variables).

%! numbervars(?Term)
%  Binds Term's variables so that they print as A, B and so on.
numbervars(Term) :- numbervars(Term, 0, _).

%! numbervars(?Term, +Start, -End, +Options)
%  As numbervars/3, with the options functor_name(Name), attvar(bind, skip or error), and
%  singletons(true), which makes a variable that occurs once print as `_`.
numbervars(Term, Start, End, Options) :-
    must_be(integer, Start),
    must_be(list, Options),
    forall(( member(Given, Options), option_canonical(Given, Option),
             \+ memberchk(Option, [functor_name(_), attvar(bind), attvar(skip), attvar(error),
                                   singletons(true), singletons(false), singletons(on), singletons(off)]) ),
           domain_error(numbervars_option, Given)),
    option(functor_name(Name), Options, '$VAR'),
    option(attvar(Attributed), Options, error),
    term_variables(Term, Variables),
    option(singletons(Marks), Options, false),
    ( memberchk(Marks, [true, on]) -> term_singletons(Term, Singles) ; Singles = [] ),
    maplist(number_variable(Name, Attributed, '_'), Singles),
    foldl(number_next(Name, Attributed), Variables, Start, End).

number_next(Name, Attributed, Variable, Number, Next) :-
    (   var(Variable), number_variable(Name, Attributed, Number, Variable), nonvar(Variable)
    ->  Next is Number + 1
    ;   Next = Number
    ).

number_variable(Name, Attributed, Number, Variable) :-
    (   attvar(Variable), Attributed \== bind
    ->  ( Attributed == skip -> true ; type_error(free_of_attvar, Variable) )
    ;   del_attrs(Variable), Variable =.. [Name, Number]
    ).

%! del_attrs(?Variable)
%  Removes all attributes of Variable.
del_attrs(Variable) :-
    (   get_attrs(Variable, att(Module, _, _)) -> del_attr(Variable, Module), del_attrs(Variable)
    ;   true
    ).

%! term_singletons(@Term, -Variables)
%  Variables are those that occur just once in Term.
term_singletons(Term, Singles) :-
    must_be(acyclic, Term),
    term_variables(Term, Variables),
    copy_term_nat(Variables-Term, Marks-Copy),
    variable_occurrences(Copy, Occurrences, []),
    maplist(mark_occurrence, Occurrences),
    foldl(marked_once, Marks, Variables, Found, []),
    Singles = Found.

variable_occurrences(Term) -->
    (   { var(Term) } -> [Term]
    ;   { compound(Term) }
    ->  { compound_name_arguments(Term, _, Parts) }, foldl(variable_occurrences, Parts)
    ;   []
    ).

mark_occurrence(Mark) :- ( var(Mark) -> Mark = seen(_) ; Mark = seen(again) ).

marked_once(seen(Again), Variable) --> ( { var(Again) } -> [Variable] ; [] ).

%! nonground(@Term, -Variable)
%  Variable is the first variable of Term.
nonground(Term, Variable) :- term_variables(Term, [Variable|_]).

%! call_residue_vars(:Goal, -Variables)
%  Runs Goal. Variables are the unbound ones on which it has put or changed a constraint.
call_residue_vars(Goal, Variables) :-
    ( nb_current('$residue', Outer) -> true ; Outer = [] ),
    b_setval('$residue', [start]),
    call(Goal),
    b_getval('$residue', Noted),
    ( Outer == [] -> b_setval('$residue', []) ; b_setval('$residue', [Noted|Outer]) ),
    flatten(Noted, Flat),
    reverse(Flat, Oldest),
    include(attvar, Oldest, Attributed),
    term_variables(Attributed, Variables).

%! same_functor(?Term1, ?Term2)
%! same_functor(?Term1, ?Term2, ?Arity)
%! same_functor(?Term1, ?Term2, ?Name, ?Arity)
%  The terms have the same Name and Arity.
same_functor(Left, Right) :- same_functor(Left, Right, _, _).
same_functor(Left, Right, Arity) :- same_functor(Left, Right, _, Arity).
same_functor(Left, Right, Name, Arity) :-
    (   nonvar(Left) -> functor(Left, Name, Arity), functor(Right, Name, Arity)
    ;   functor(Right, Name, Arity), functor(Left, Name, Arity)
    ).

%! blob(@Term, ?Type)
%  Term is an atom, whose Type is `text`, or `[]`, a `reserved_symbol`, or stands for a `stream`, a
%  `clause`, a `mutex` or a `regex`.
blob(Term, Type) :-
    (   Term == [] -> Type = reserved_symbol
    ;   atom(Term) -> Type = text
    ;   compound(Term), compound_name_arity(Term, Name, Arity),
        memberchk(Name/Arity-Type, ['$stream'/1-stream, '$clause'/3-clause, '$mutex'/1-mutex, '$regex'/2-regex])
    ).

%! context_module(:Module)
%  Module is the one in which this goal is called.
context_module(Qualified) :- strip_module(Qualified, Module, Module).
