% Counting: between/3, succ/2 and plus/3.

%! between(+Low, +High, ?Value)
%  Value is an integer from Low to High, which may be inf.
between(Low, High, Value) :-
    (   integer(Low), integer(High), var(Value)
    ->  Low =< High, count_up(Low, High, Value)
    ;   need_integer(Low, between/3),
        ( integer(High) -> true ; endless(High) -> true ; need_integer(High, between/3) ),
        (   var(Value)
        ->  count_for_ever(Low, Value)
        ;   need_integer(Value, between/3), Value >= Low, ( integer(High) -> Value =< High ; true )
        )
    ).

% A strict engine reads a written `inf` as `inf()`. There the comparison refuses the atom, which is data.
endless(High) :-
    ( High == inf ; High == infinite ; High == inf() ; High == infinite() ), !,
    High > 0.

count_up(Low, High, Value) :- Low >= High, !, Value = Low.
count_up(Low, _, Low).
count_up(Low, High, Value) :- Next is Low + 1, count_up(Next, High, Value).

count_for_ever(Low, Low).
count_for_ever(Low, Value) :- Next is Low + 1, count_for_ever(Next, Value).

need_integer(Term, _) :- integer(Term), !.
need_integer(Term, Where) :- var(Term), !, throw(error(instantiation_error, context(Where, _))).
need_integer(Term, Where) :- throw(error(type_error(integer, Term), context(Where, _))).

%! succ(?Number, ?Next)
%  Next is Number + 1, and neither is negative.
succ(Number, Next) :-
    (   integer(Number), Number >= 0
    ->  ( var(Next) -> true ; need_natural(Next) ), Next is Number + 1
    ;   nonvar(Number)
    ->  need_natural(Number)
    ;   need_natural(Next), Next > 0, Number is Next - 1
    ).

need_natural(Term) :-
    need_integer(Term, succ/2),
    ( Term >= 0 -> true ; throw(error(type_error(not_less_than_zero, Term), context(succ/2, _))) ).

%! plus(?Left, ?Right, ?Sum)
%  Sum is Left + Right; any two give the third.
plus(Left, Right, Sum) :-
    (   var(Sum) -> Sum is Left + Right
    ;   var(Right) -> Right is Sum - Left
    ;   var(Left) -> Left is Sum - Right
    ;   Sum =:= Left + Right
    ).
