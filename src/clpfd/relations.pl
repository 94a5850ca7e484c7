% Reified constraints and their connectives, sums, and the hooks that the engine calls.

fd_unify_hook(Record, Other) :- '$fd_unified'(Record, Other, Goals), fd_post_again(Goals).

fd_post_again([]).
fd_post_again([Goal|Goals]) :- call(Goal), fd_post_again(Goals).

% A tracer goes on naming the constraint by the place where it was first posted.
fd_post_from(Origin, Goal) :- '$fd_lend_origin'(Origin), call(Goal), '$fd_lend_origin'([]).

%! #<==>(?Left, ?Right)
%  Both hold, or neither does. Each side is a constraint, or a variable that is 1 for true and 0
%  for false. A constraint with an undefined part, such as a division by 0, is false.
'#<==>'(Left, Right) :-
    (   var(Left) -> fd_truth(Right, Left)
    ;   ( var(Right) ; Right == 0 ; Right == 1 ) -> fd_truth(Left, Right)
    ;   fd_truth(Left, Truth), fd_truth(Right, Truth)
    ).

%! #==>(?If, ?Then)
%! #<==(?Then, ?If)
%  Then holds if If does.
'#==>'(If, Then) :- fd_truth('#==>'(If, Then), 1).
'#<=='(Then, If) :- fd_truth('#==>'(If, Then), 1).

%! #/\(?Left, ?Right)
%  Both hold.
'#/\\'(Left, Right) :- fd_truth(Left, 1), fd_truth(Right, 1).

%! #\/(?Left, ?Right)
%  At least one holds.
'#\\/'(Left, Right) :-
    '$fd_either'(Left, Right, IsPosted),
    ( IsPosted == true -> true ; fd_truth('#\\/'(Left, Right), 1) ).

%! #\(?Constraint)
%  The constraint does not hold.
'#\\'(Constraint) :- fd_truth(Constraint, 0).

%! #\(?Left, ?Right)
%  Just one of them holds.
'#\\'(Left, Right) :- fd_truth('#\\'(Left, Right), 1).

% Truth is 1 if the constraint holds, and else 0.
fd_truth(Constraint, Truth) :-
    (   ( var(Constraint) ; Constraint == 0 ; Constraint == 1 )
    ->  in(Constraint, '..'(0, 1)), Truth = Constraint
    ;   compound(Constraint), fd_reified(Constraint, Truth, Goal)
    ->  fd_reify(Goal)
    ;   domain_error(clpfd_reifiable_expression, Constraint)
    ).

% The connectives are linear constraints on the truths of their parts.
fd_reified('#\\'(P), Truth, parts(P, A, 0, _, '#=', A, 0, Truth)).
fd_reified('#/\\'(P, Q), Truth, parts(P, A, Q, B, '#>=', A + B, 2, Truth)).
fd_reified('#\\/'(P, Q), Truth, parts(P, A, Q, B, '#>=', A + B, 1, Truth)).
fd_reified('#\\'(P, Q), Truth, parts(P, A, Q, B, '#\\=', A, B, Truth)).
fd_reified('#==>'(P, Q), Truth, parts(P, A, Q, B, '#=<', A, B, Truth)).
fd_reified('#<=='(P, Q), Truth, parts(P, A, Q, B, '#>=', A, B, Truth)).
fd_reified('#<==>'(P, Q), Truth, parts(P, A, Q, B, '#=', A, B, Truth)).
fd_reified(in(Variable, Domain), Truth, in(Variable, Domain, Truth)).
fd_reified(in_set(Variable, Set), Truth, in(Variable, Domain, Truth)) :- fd_range(Set, Domain).
fd_reified(tuples_in(Tuples, Rows), Truth, tuples(Tuples, Rows, Truth)).
fd_reified('#'(P), Truth, truth(P, Truth)).
fd_reified('?'(P), Truth, truth(P, Truth)).
fd_reified('#='(L, R), Truth, relation('#=', L, R, Truth)).
fd_reified('#\\='(L, R), Truth, relation('#\\=', L, R, Truth)).
fd_reified('#<'(L, R), Truth, relation('#<', L, R, Truth)).
fd_reified('#>'(L, R), Truth, relation('#>', L, R, Truth)).
fd_reified('#=<'(L, R), Truth, relation('#=<', L, R, Truth)).
fd_reified('#>='(L, R), Truth, relation('#>=', L, R, Truth)).

fd_reify(parts(P, A, Q, B, Relation, Left, Right, Truth)) :-
    fd_truth(P, A), fd_truth(Q, B), '$fd_reify'(Relation, Left, Right, Truth).
fd_reify(truth(Variable, Truth)) :- fd_truth(Variable, Truth).
fd_reify(in(Variable, Domain, Truth)) :- '$fd_reify_in'(Variable, Domain, Truth).
fd_reify(tuples(Tuples, Rows, Truth)) :-
    must_be(list(list), Tuples),
    must_be(list(list(integer)), Rows),
    foldl(fd_tuple_holds(Rows), Tuples, 1, Constraint),
    fd_truth(Constraint, Truth).
fd_reify(relation(Relation, Left, Right, Truth)) :-
    (   Truth == 1
    ->  call(Relation, Left, Right)
    ;   '$fd_is_short_sum'(Left, Right)
    ->  '$fd_reify'(Relation, Left, Right, Truth)
    ;   fd_total(Left, SafeLeft, 1, Partly), fd_total(Right, SafeRight, Partly, Defined),
        (   Defined == 1
        ->  '$fd_reify'(Relation, SafeLeft, SafeRight, Truth)
        ;   '$fd_reify'(Relation, SafeLeft, SafeRight, Holds), fd_truth('#/\\'(Defined, Holds), Truth)
        )
    ).

fd_tuple_holds(Rows, Tuple, Before, '#/\\'(Before, Holds)) :- foldl(fd_row_holds(Tuple), Rows, 0, Holds).

fd_row_holds(Tuple, Row, Before, '#\\/'(Before, Holds)) :-
    ( foldl(fd_cell_holds, Tuple, Row, 1, Holds) -> true ; Holds = 0 ).

fd_cell_holds(Variable, Value, Before, '#/\\'(Before, '#='(Variable, Value))).

% Safe is defined for all values, and equals Expression where that is. Defined adds to Before the
% condition under which it is.
fd_total(Expression, Safe, Before, Defined) :-
    (   \+ compound(Expression)
    ->  Safe = Expression, Defined = Before
    ;   compound_name_arguments(Expression, Name, Parts),
        foldl(fd_total, Parts, SafeParts, Before, Inside),
        (   fd_partial(Name, SafeParts, Condition, Truth, Safe)
        ->  fd_truth(Condition, Truth), Defined = '#/\\'(Inside, Truth)
        ;   compound_name_arguments(Safe, Name, SafeParts), Defined = Inside
        )
    ).

fd_partial(Name, [Dividend, Divisor], '#\\='(Divisor, 0), Truth, Safe) :-
    memberchk(Name, [//, div, mod, rem]),
    \+ ( integer(Divisor), Divisor =\= 0 ),
    Safe =.. [Name, Dividend, Divisor + 1 - Truth].
fd_partial(^, [Base, Exponent], '#\\/'('#>='(Exponent, 0), '#='(abs(Base), 1)), Truth, Base ^ (Exponent * Truth)) :-
    \+ ( integer(Exponent), Exponent >= 0 ).
fd_partial(Name, [Operand], '#>='(Operand, Least), _, Safe) :-
    memberchk(Name-Least, [msb-1, lsb-1, popcount-0]),
    Safe =.. [Name, max(Operand, Least)].

%! zcompare(?Order, ?Left, ?Right)
%  Like compare/3 on integers, but any of the three may be unknown.
zcompare(Order, Left, Right) :-
    (   integer(Left), integer(Right) -> compare(Found, Left, Right), Order = Found
    ;   nonvar(Order) -> fd_ordered(Order, Left, Right)
    ;   freeze(Order, zcompare(Order, Left, Right)),
        '$fd_post'(order, zcompare(Order, Left, Right), Order, [Left, Right])
    ).

fd_ordered(<, Left, Right) :- '#<'(Left, Right).
fd_ordered(=, Left, Right) :- '#='(Left, Right).
fd_ordered(>, Left, Right) :- '#>'(Left, Right).

%! sum(+Variables, +Relation, ?Expression)
%  The sum of Variables stands in Relation, such as `#=`, to Expression.
sum(Variables, Relation, Expression) :-
    fd_variables(Variables),
    foldl(fd_add, Variables, 0, Sum),
    fd_compare(Relation, Sum, Expression).

%! scalar_product(+Factors, +Variables, +Relation, ?Expression)
%  Like sum/3, with each variable multiplied by its integer factor.
scalar_product(Factors, Variables, Relation, Expression) :-
    must_be(list(integer), Factors),
    fd_variables(Variables),
    foldl(fd_add, Factors, Variables, 0, Sum),
    fd_compare(Relation, Sum, Expression).

fd_add(Variable, Sum, Sum + Variable).
fd_add(Factor, Variable, Sum, Sum + Factor * Variable).

fd_compare(Relation, Left, Right) :-
    must_be(nonvar, Relation),
    (   memberchk(Relation, ['#=', '#\\=', '#<', '#>', '#=<', '#>='])
    ->  call(Relation, Left, Right)
    ;   domain_error(scalar_product_relation, Relation)
    ).

fd_variables(Variables) :- must_be(list, Variables), fd_each_variable(Variables).

fd_each_variable([]).
fd_each_variable([Variable|Variables]) :-
    ( var(Variable) -> true ; integer(Variable) -> true ; type_error(integer, Variable) ),
    fd_each_variable(Variables).
