% Lambdas: Parameters>>Body, or {Shared}/Parameters>>Body.

%! >>(+Parameters, :Body)
%! >>(+Parameters, :Body, ?A)
%! >>(+Parameters, :Body, ?A, ?B)
%! >>(+Parameters, :Body, ?A, ?B, ?C)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F, ?G)
%  Calls a fresh copy of Body with Parameters bound; {X}/[Y]>>Body shares X with the caller.
'>>'(Parameters, Body) :- lambda_call(Parameters, Body, []).
'>>'(Parameters, Body, A) :- lambda_call(Parameters, Body, [A]).
'>>'(Parameters, Body, A, B) :- lambda_call(Parameters, Body, [A, B]).
'>>'(Parameters, Body, A, B, C) :- lambda_call(Parameters, Body, [A, B, C]).
'>>'(Parameters, Body, A, B, C, D) :- lambda_call(Parameters, Body, [A, B, C, D]).
'>>'(Parameters, Body, A, B, C, D, E) :- lambda_call(Parameters, Body, [A, B, C, D, E]).
'>>'(Parameters, Body, A, B, C, D, E, F) :- lambda_call(Parameters, Body, [A, B, C, D, E, F]).
'>>'(Parameters, Body, A, B, C, D, E, F, G) :- lambda_call(Parameters, Body, [A, B, C, D, E, F, G]).

%! /(+Shared, :Closure)
%! /(+Shared, :Closure, ?A)
%! /(+Shared, :Closure, ?A, ?B)
%! /(+Shared, :Closure, ?A, ?B, ?C)
%! /(+Shared, :Closure, ?A, ?B, ?C, ?D)
%! /(+Shared, :Closure, ?A, ?B, ?C, ?D, ?E)
%! /(+Shared, :Closure, ?A, ?B, ?C, ?D, ?E, ?F)
%! /(+Shared, :Closure, ?A, ?B, ?C, ?D, ?E, ?F, ?G)
%  Calls a fresh copy of Closure, which shares only the variables in {Shared} with the caller.
'/'(Shared, Closure) :- lambda_call(Shared/[], Closure, []).
'/'(Shared, Closure, A) :- lambda_call(Shared/[], Closure, [A]).
'/'(Shared, Closure, A, B) :- lambda_call(Shared/[], Closure, [A, B]).
'/'(Shared, Closure, A, B, C) :- lambda_call(Shared/[], Closure, [A, B, C]).
'/'(Shared, Closure, A, B, C, D) :- lambda_call(Shared/[], Closure, [A, B, C, D]).
'/'(Shared, Closure, A, B, C, D, E) :- lambda_call(Shared/[], Closure, [A, B, C, D, E]).
'/'(Shared, Closure, A, B, C, D, E, F) :- lambda_call(Shared/[], Closure, [A, B, C, D, E, F]).
'/'(Shared, Closure, A, B, C, D, E, F, G) :- lambda_call(Shared/[], Closure, [A, B, C, D, E, F, G]).

%! is_lambda(@Term)
%  Term is Parameters>>Body or {Shared}/Closure.
is_lambda(Term) :-
    nonvar(Term),
    (   Term = (Parameters>>Body) -> nonvar(Parameters) ; Term = Shared/Body, Parameters = Shared/[] ),
    (   Parameters = Free/Formals -> ( Free == {} -> true ; subsumes_term({_}, Free) )
    ;   Formals = Parameters
    ),
    is_list(Formals),
    callable(Body).

%! lambda_calls(+Lambda, -Goal)
%! lambda_calls(+Lambda, +Arguments, -Goal)
%  Goal is what Lambda calls when it is given Arguments: a list, or how many.
lambda_calls(Call, Goal) :-
    compound_name_arguments(Call, Name, [Parameters, Body|Arguments]),
    compound_name_arguments(Lambda, Name, [Parameters, Body]),
    lambda_calls(Lambda, Arguments, Goal).
lambda_calls(Lambda, Given, Goal) :-
    ( integer(Given) -> length(Arguments, Given) ; must_be(list, Given), Arguments = Given ),
    ( Lambda = (Parameters>>Body) -> true ; Lambda = Shared/Body, Parameters = Shared/[] ),
    lambda_goal(Parameters, Body, Arguments, Closure, Extra),
    extend_goal(Closure, Extra, Goal).

lambda_call(Parameters, Body, Arguments) :-
    lambda_goal(Parameters, Body, Arguments, Goal, Extra),
    ( Extra == [] -> call(Goal) ; apply(Goal, Extra) ).

lambda_goal(Parameters, Body, Arguments, Goal, Extra) :-
    (   nonvar(Parameters), Parameters = Shared/Written
    ->  lambda_check_shared(Shared)
    ;   Shared = {}, Written = Parameters
    ),
    '$rename'(0b11, Written-Body, Shared, Formals-Goal),
    expect_list(Formals),
    (   lambda_extra(Formals, Arguments, Extra) -> true
    ;   domain_error(lambda_parameters, Parameters>>Body)
    ),
    append(Formals, Extra, Arguments).

lambda_check_shared(Shared) :-
    (   var(Shared) -> instantiation_error(Shared)
    ;   Shared = {_} -> true
    ;   Shared == {} -> true
    ;   type_error(lambda_free, Shared)
    ).

lambda_extra([], Extra, Extra).
lambda_extra([_|Formals], [_|Arguments], Extra) :- lambda_extra(Formals, Arguments, Extra).

% What the closure of a compiled lambda is wrapped in, if some of its arguments need renaming.
lambda_renaming(Mask, Closure, Shared, A) :- '$rename'(Mask, Closure, Shared, Copy), call(Copy, A).
lambda_renaming(Mask, Closure, Shared, A, B) :- '$rename'(Mask, Closure, Shared, Copy), call(Copy, A, B).
lambda_renaming(Mask, Closure, Shared, A, B, C) :-
    '$rename'(Mask, Closure, Shared, Copy), call(Copy, A, B, C).
lambda_renaming(Mask, Closure, Shared, A, B, C, D) :-
    '$rename'(Mask, Closure, Shared, Copy), call(Copy, A, B, C, D).
lambda_renaming(Mask, Closure, Shared, A, B, C, D, E) :-
    '$rename'(Mask, Closure, Shared, Copy), call(Copy, A, B, C, D, E).
lambda_renaming(Mask, Closure, Shared, A, B, C, D, E, F) :-
    '$rename'(Mask, Closure, Shared, Copy), call(Copy, A, B, C, D, E, F).
lambda_renaming(Mask, Closure, Shared, A, B, C, D, E, F, G) :-
    '$rename'(Mask, Closure, Shared, Copy), call(Copy, A, B, C, D, E, F, G).
