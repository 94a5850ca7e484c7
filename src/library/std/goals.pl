% Goals, heads and predicate indicators as data.

%! pi_head(?Indicator, ?Head)
%  Head is the most general goal of Name/Arity or Name//Arity. Either may have a module.
pi_head(Indicator, Head) :-
    must_be(acyclic, Indicator-Head),
    (   ( nonvar(Indicator) -> Indicator = _:_ ; nonvar(Head), Head = _:_ )
    ->  Indicator = Module:Inner, Head = Module:Plain, pi_head(Inner, Plain)
    ;   Indicator = Name/Arity
    ->  head_name_arity(Head, Name, Arity)
    ;   Indicator = Name//Count
    ->  (   nonvar(Head) -> head_name_arity(Head, Name, Arity), Arity >= 2, Count is Arity - 2
        ;   must_be(nonneg, Count), Arity is Count + 2, head_name_arity(Head, Name, Arity)
        )
    ;   type_error(predicate_indicator, Indicator)
    ).

%! head_name_arity(?Head, ?Name, ?Arity)
%  As functor/3, for a term that can be called.
head_name_arity(Head, Name, Arity) :-
    ( var(Head) -> must_be(atom, Name) ; must_be(callable, Head) ),
    functor(Head, Name, Arity).

%! most_general_goal(+Goal, -General)
%  General is Goal with new variables as its arguments.
most_general_goal(Goal, General) :- must_be(callable, Goal), pi_head(Indicator, Goal), pi_head(Indicator, General).

%! is_predicate_indicator(@Term)
%  Term is Name/Arity or Name//Arity, with or without a module.
is_predicate_indicator(Term) :-
    nonvar(Term),
    (   Term = Module:Plain -> atom(Module), nonvar(Plain) ; Plain = Term ),
    ( Plain = Name/Arity -> true ; Plain = Name//Arity ),
    atom(Name), integer(Arity), Arity >= 0.

%! is_control_goal(@Goal)
%  Goal is a conjunction, a disjunction, an if-then or a negation.
is_control_goal(Goal) :-
    compound(Goal),
    compound_name_arity(Goal, Name, Arity),
    memberchk(Name/Arity, [(',')/2, (;)/2, ('|')/2, (->)/2, (*->)/2, (\+)/1]).

%! comma_list(?Conjunction, ?Goals)
%! semicolon_list(?Disjunction, ?Goals)
%  Goals is the list of the parts of `(A, B, ...)`, or of `(A ; B ; ...)`.
comma_list(Conjunction, Goals) :- operand_list(',', Conjunction, Goals).
semicolon_list(Disjunction, Goals) :- operand_list(;, Disjunction, Goals).

operand_list(Operator, Whole, Goals) :-
    (   var(Whole), is_list(Goals)
    ->  Goals = [First|Others], joined_goals(Others, Operator, First, Whole)
    ;   must_be(acyclic, Whole), operands(Operator, Whole, Goals, [])
    ).

joined_goals([], _, Last, Last).
joined_goals([Next|Goals], Operator, Goal, Whole) :-
    Whole =.. [Operator, Goal, Rest], joined_goals(Goals, Operator, Next, Rest).

operands(Operator, Goal) -->
    (   { compound(Goal), functor(Goal, Operator, 2) }
    ->  { arg(1, Goal, Left), arg(2, Goal, Right) }, operands(Operator, Left), operands(Operator, Right)
    ;   [Goal]
    ).

%! mkconj(?Left, ?Right, -Conjunction)
%  Conjunction is `(Left, Right)`, nested to the right and without a side that is `true`.
mkconj(Left, Right, Conjunction) :- joined_sides(',', [true], Left, Right, Conjunction).

%! mkdisj(?Left, ?Right, -Disjunction)
%  Disjunction is `(Left ; Right)`, nested to the right and without a side that is `false` or `fail`.
mkdisj(Left, Right, Disjunction) :- joined_sides(;, [false, fail], Left, Right, Disjunction).

joined_sides(Operator, Neutral, Left, Right, Whole) :-
    (   atom(Left), memberchk(Left, Neutral) -> Whole = Right
    ;   atom(Right), memberchk(Right, Neutral) -> Whole = Left
    ;   must_be(acyclic, Left), operands(Operator, Left, Goals, [Right]), operand_list(Operator, Joined, Goals),
        Whole = Joined
    ).

%! extend_goal(+Closure, +Arguments, -Goal)
%  Goal is Closure with further Arguments.
extend_goal(Closure, Arguments, Goal) :-
    (   var(Closure) -> Goal =.. [call, Closure|Arguments]
    ;   Closure = Module:Plain -> Goal = Module:Inner, extend_goal(Plain, Arguments, Inner)
    ;   Closure =.. Parts, append(Parts, Arguments, All), Goal =.. All
    ).

%! rule(:Head, -Rule)
%! rule(:Head, -Rule, ?Reference)
%  Rule is a clause whose head unifies with Head, whole and as it was written, also with `=>`.
rule(Head, Rule) :- rule(Head, Rule, _).
rule(Head, Rule, Reference) :-
    copy_term_nat(Head, Copy), clause(Copy, _, Reference), '$written_clause'(Reference, Rule).
