% The operators and the character conversions in force.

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
