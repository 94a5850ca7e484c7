% Arithmetic as predicates, beside what is/2 evaluates.

%! divmod(+Dividend, +Divisor, -Quotient, -Remainder)
%  Quotient is Dividend div Divisor, and Remainder is Dividend mod Divisor.
divmod(Dividend, Divisor, Quotient, Remainder) :-
    must_be(integer, Dividend),
    must_be(integer, Divisor),
    Quotient is Dividend div Divisor,
    Remainder is Dividend mod Divisor.

%! nth_integer_root_and_remainder(+Degree, +Integer, -Root, -Remainder)
%  Root ** Degree + Remainder is Integer, with Root rounded towards zero.
nth_integer_root_and_remainder(Degree, Integer, Root, Remainder) :-
    must_be(positive_integer, Degree),
    must_be(integer, Integer),
    (   Integer =:= 0 -> Root = 0
    ;   Integer < 0, Degree mod 2 =:= 0 -> throw(error(evaluation_error(undefined), _))
    ;   Size is abs(Integer),
        (   Degree > msb(Size) -> Found = 1
        ;   Above is 1 << (msb(Size) // Degree + 1),
            integer_root_below(Above, Degree, Size, Found)
        ),
        Root is sign(Integer) * Found
    ),
    Remainder is Integer - Root ^ Degree.

% Newton's method, which descends to the root from any start above it.
integer_root_below(Guess, Degree, Size, Root) :-
    Next is ((Degree - 1) * Guess + Size // Guess ^ (Degree - 1)) // Degree,
    ( Next < Guess -> integer_root_below(Next, Degree, Size, Root) ; Root = Guess ).

%! abs(+Number, -Size)
%  Size is abs(Number).
abs(Number, Size) :- Size is abs(Number).

%! sqrt(+Number, -Root)
%  Root is sqrt(Number).
sqrt(Number, Root) :- Root is sqrt(Number).

%! pow(+Base, +Exponent, -Power)
%  Power is Base ** Exponent.
pow(Base, Exponent, Power) :- Power is Base ** Exponent.

%! log(+Number, -Value)
%! log10(+Number, -Value)
%! sin(+Number, -Value)
%! cos(+Number, -Value)
%! tan(+Number, -Value)
%! asin(+Number, -Value)
%! acos(+Number, -Value)
%! atan(+Number, -Value)
%! floor(+Number, -Value)
%! ceiling(+Number, -Value)
%! round(+Number, -Value)
%! sign(+Number, -Value)
%! atan2(+Y, +X, -Value)
%  Value is what the arithmetic function of the same name gives.
log(Number, Value) :- Value is log(Number).
log10(Number, Value) :- Value is log10(Number).
sin(Number, Value) :- Value is sin(Number).
cos(Number, Value) :- Value is cos(Number).
tan(Number, Value) :- Value is tan(Number).
asin(Number, Value) :- Value is asin(Number).
acos(Number, Value) :- Value is acos(Number).
atan(Number, Value) :- Value is atan(Number).
floor(Number, Value) :- Value is floor(Number).
ceiling(Number, Value) :- Value is ceiling(Number).
round(Number, Value) :- Value is round(Number).
sign(Number, Value) :- Value is sign(Number).
atan2(Y, X, Value) :- Value is atan2(Y, X).

%! current_arithmetic_function(:Head)
%  is/2 evaluates terms like Head.
current_arithmetic_function(Qualified) :-
    strip_module(Qualified, _, Head),
    ( var(Head) -> true ; Head \== [], head_name_arity(Head, Name, Arity) ),
    (   nonvar(Head) -> evaluables(Arity, Names), memberchk(Name, Names)
    ;   evaluables(Arity, Names), member(Name, Names), functor(Head, Name, Arity)
    ).

evaluables(0, [cputime, e, epsilon, inf, infinite, max_integer, max_tagged_integer, min_integer,
               min_tagged_integer, nan, pi, random_float, realtime]).
evaluables(1, [+, -, \, abs, acos, acosh, acot, asin, asinh, atan, atanh, ceil, ceiling, cos, cosh, cot, erf,
               erfc, eval, exp, float, float_fractional_part, float_integer_part, floor, integer, lgamma, log,
               log10, log2, lsb, msb, popcount, random, round, sign, sin, sinh, sqrt, succ, tan, tanh, trunc,
               truncate]).
evaluables(2, [*, **, +, -, /, //, /\, <<, >>, \/, ^, atan, atan2, copysign, div, gcd, getbit, lcm, log, max,
               min, mod, nexttoward, rem, xor]).
evaluables(3, [powm]).
