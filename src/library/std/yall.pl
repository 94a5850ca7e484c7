% Lambdas: Parameters>>Body, or {Shared}/Parameters>>Body.

%! >>(+Parameters, :Body)
%! >>(+Parameters, :Body, ?A)
%! >>(+Parameters, :Body, ?A, ?B)
%! >>(+Parameters, :Body, ?A, ?B, ?C)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F)
%  Calls a fresh copy of Body with Parameters bound; {X}/[Y]>>Body shares X with the caller.
'>>'(Parameters, Body) :- lambda_call(Parameters, Body, []).
'>>'(Parameters, Body, A) :- lambda_call(Parameters, Body, [A]).
'>>'(Parameters, Body, A, B) :- lambda_call(Parameters, Body, [A, B]).
'>>'(Parameters, Body, A, B, C) :- lambda_call(Parameters, Body, [A, B, C]).
'>>'(Parameters, Body, A, B, C, D) :- lambda_call(Parameters, Body, [A, B, C, D]).
'>>'(Parameters, Body, A, B, C, D, E) :- lambda_call(Parameters, Body, [A, B, C, D, E]).
'>>'(Parameters, Body, A, B, C, D, E, F) :- lambda_call(Parameters, Body, [A, B, C, D, E, F]).

lambda_call(Parameters, Body, Arguments) :-
    copy_term_nat(Parameters-Body, Copy-Goal),
    (   nonvar(Parameters), Parameters = Shared/_
    ->  lambda_check_shared(Shared),
        Copy = Shared/Formals
    ;   Formals = Copy
    ),
    expect_list(Formals),
    (   lambda_extra(Formals, Arguments, Extra) -> true
    ;   domain_error(lambda_parameters, Parameters>>Body)
    ),
    append(Formals, Extra, Arguments),
    ( Extra == [] -> call(Goal) ; apply(Goal, Extra) ).

lambda_check_shared(Shared) :-
    (   var(Shared) -> instantiation_error(Shared)
    ;   Shared = {_} -> true
    ;   Shared == {} -> true
    ;   type_error(lambda_free, Shared)
    ).

lambda_extra([], Extra, Extra).
lambda_extra([_|Formals], [_|Arguments], Extra) :- lambda_extra(Formals, Arguments, Extra).
