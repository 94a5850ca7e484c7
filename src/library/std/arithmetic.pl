% Arithmetic functions that a program defines. As in SWI-Prolog, loading turns their uses into calls.

%! arithmetic_function(:Indicator)
%  From here on, Name/Arity in an expression that is written out calls the predicate Name with one
%  more argument, for the value. A function that is built in stays as it is.
arithmetic_function(Qualified) :-
    strip_module(Qualified, Module, Indicator),
    must_be(nonvar, Indicator),
    ( Indicator = Name/Arity -> true ; type_error(predicate_indicator, Indicator) ),
    must_be(atom, Name),
    must_be(nonneg, Arity),
    (   ( own_function(Name, Arity, Module) ; evaluables(Arity, Names), memberchk(Name, Names) ) -> true
    ;   assertz(own_function(Name, Arity, Module))
    ),
    (   library_expansion(user, expanded_arithmetic) -> true
    ;   asserta(library_expansion(_, expanded_arithmetic))
    ).

:- dynamic(own_function/3).

%! evaluable(@Expression)
%  Expression is made of numbers, variables and the functions that is/2 has.
evaluable(Expression) :- must_be(acyclic, Expression), is_evaluable(Expression).

is_evaluable(Expression) :-
    (   ( var(Expression) ; number(Expression) ) -> true
    ;   string(Expression) -> string_length(Expression, 1)
    ;   Expression = [_|Tail] -> Tail == []
    ;   current_arithmetic_function(Expression),
        forall(( compound(Expression), arg(_, Expression, Part) ), is_evaluable(Part))
    ).

%! arithmetic_expression_value(:Expression, -Value)
%  As is/2, with the program's own functions, for an expression that is built as the program runs.
arithmetic_expression_value(Qualified, Value) :-
    strip_module(Qualified, Module, Expression),
    (   expanded_evaluation(Module, Value is Expression, Goal) -> call(Module:Goal)
    ;   Value is Expression
    ).

expanded_arithmetic(Module, Clause, [Expanded]) :-
    expanded_body(expanded_evaluation, Module, Clause, Expanded).

expanded_evaluation(Module, Goal, Expanded) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Left, Right]),
    memberchk(Name, [is, <, >, =<, >=, =:=, =\=]),
    must_be(acyclic, Goal),
    ( Name == is -> First = Left, Calls = Later ; function_calls(Module, Left, First, Calls, Later) ),
    function_calls(Module, Right, Second, Later, [Plain]),
    Calls = [_, _|_],
    Plain =.. [Name, First, Second],
    comma_list(Expanded, Calls).

% The goals that compute the program's functions in an expression, and what is left of it.
function_calls(Module, Expression, Plain) -->
    (   { callable(Expression), Expression \= [_|_] }
    ->  { Expression =.. [Name|Arguments], length(Arguments, Arity) },
        foldl(function_calls(Module), Arguments, Parts),
        (   { member(Owner, [Module, user]), own_function(Name, Arity, Owner) }
        ->  foldl(function_argument, Parts, Values),
            { append(Values, [Plain], All), Call =.. [Name|All] },
            [Call]
        ;   { Plain =.. [Name|Parts] }
        )
    ;   { Plain = Expression }
    ).

function_argument(Part, Value) -->
    ( { callable(Part), Part \= [_|_] } -> [Value is Part] ; { Value = Part } ).
