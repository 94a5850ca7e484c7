% Search: trying values until every variable has one, and branch and bound.

%! label(+Variables)
%! indomain(?Variable)
%  Gives each variable a value of its domain, from the left, and the least value first.
label(Variables) :- fd_labeling([], Variables, label/1).
indomain(Variable) :- fd_labeling([], [Variable], indomain/1).

%! labeling(+Options, +Variables)
%  Like label/1. The next variable is the `leftmost`, the one with fewest values (`ff`; `ffc` breaks
%  ties by most constraints), or with the least (`min`) or the greatest (`max`) value. Values are
%  tried `up` or `down`. A choice is `step` (this value or not), `enum` (each value) or `bisect`
%  (either half). With min(Expression) or max(Expression), the best answers come first.
labeling(Options, Variables) :- fd_labeling(Options, Variables, labeling/2).

fd_labeling(Options, Variables, Caller) :-
    must_be(list, Options),
    must_be(list, Variables),
    fd_bounded(Variables, 1, Caller),
    Choices = choices(Selection, Order, Branching),
    fd_options(Options, Options, Choices, Objectives),
    ( var(Selection) -> Strategy = 0 ; once(nth0(Strategy, [leftmost, ff, ffc, min, max], Selection)) ),
    ( Order = up -> true ; true ),
    ( Branching = step -> true ; true ),
    ( '$fd_is_traced' -> Manner = shown ; Manner = direct ),
    fd_optimise(Objectives, Variables, search(Strategy, Order, Branching, Manner)).

fd_bounded([], _, _).
fd_bounded([Variable|Variables], Position, Caller) :-
    (   fd_size(Variable, sup)
    ->  fd_dom(Variable, Domain),
        throw(error(instantiation_error, context(Caller, unbounded(Position, Domain))))
    ;   Next is Position + 1, fd_bounded(Variables, Next, Caller)
    ).

% Each objective is an expression to make as small as can be.
fd_options([], _, _, []).
fd_options([Option|Options], All, Choices, Objectives) :-
    must_be(nonvar, Option),
    (   Option = min(Expression) -> Objectives = [Expression|More]
    ;   Option = max(Expression) -> Objectives = [-Expression|More]
    ;   fd_option(Option, Position)
    ->  arg(Position, Choices, Chosen),
        (   var(Chosen) -> Chosen = Option, Objectives = More
        ;   Chosen == Option -> domain_error(nonrepeating_labeling_options, All)
        ;   domain_error(consistent_labeling_options, All)
        )
    ;   domain_error(labeling_option, Option)
    ),
    fd_options(Options, All, Choices, More).

fd_option(leftmost, 1).
fd_option(ff, 1).
fd_option(ffc, 1).
fd_option(min, 1).
fd_option(max, 1).
fd_option(up, 2).
fd_option(down, 2).
fd_option(step, 3).
fd_option(enum, 3).
fd_option(bisect, 3).

fd_optimise([], Variables, Search) :- fd_search(Variables, Search, none).
fd_optimise([Objective|Objectives], Variables, Search) :-
    '#='(Cost, Objective),
    fd_by_cost(Cost, Objectives, Variables, Search).

% One whole search finds the least cost, as each answer lowers the bound for the rest of it. Then
% come all answers of that cost, and then the dearer ones in the same way.
fd_by_cost(Cost, Objectives, Variables, Search) :-
    functor(Best, best, 1),
    nb_setarg(1, Best, sup),
    forall(fd_search(Variables, Search, Cost-Best), ( must_be(integer, Cost), nb_setarg(1, Best, Cost) )),
    arg(1, Best, Least),
    Least \== sup,
    (   Cost = Least, fd_optimise(Objectives, Variables, Search)
    ;   '#>'(Cost, Least), fd_by_cost(Cost, Objectives, Variables, Search)
    ).

fd_beat(none).
fd_beat(Cost-best(Least)) :- ( Least == sup -> true ; Most is Least - 1, '$fd_between'(Cost, inf, Most) ).

fd_search(Variables, Search, Bound) :-
    Search = search(Strategy, Order, Branching, Manner),
    '$fd_select'(Variables, Strategy, Next),
    (   Next = [Variable, Min, Max|Rest]
    ->  fd_branch(Branching, Order, Manner, Variable, Min, Max, Bound),
        fd_search(Rest, Search, Bound)
    ;   true
    ).

fd_branch(step, Order, Manner, Variable, Min, Max, Bound) :-
    ( Order == up -> Value = Min ; Value = Max ),
    fd_value_or_not(Manner, Variable, Value, Bound).
fd_branch(enum, Order, Manner, Variable, Min, Max, Bound) :-
    fd_branch(step, Order, Manner, Variable, Min, Max, Bound),
    fd_search([Variable], search(0, Order, step, Manner), Bound).
fd_branch(bisect, Order, Manner, Variable, Min, Max, Bound) :-
    Middle is min((Min + Max) // 2, Max - 1),
    (   Order == up
    ->  fd_either(Manner, '#=<'(Variable, Middle), '#>'(Variable, Middle), Bound)
    ;   fd_either(Manner, '#>'(Variable, Middle), '#=<'(Variable, Middle), Bound)
    ).

fd_value_or_not(direct, Variable, Value, Bound) :-
    (   '$fd_between'(Variable, Value, Value)
    ;   '$fd_remove'(Variable, Value), fd_beat(Bound)
    ).
fd_value_or_not(shown, Variable, Value, Bound) :-
    fd_either(shown, Variable = Value, '#\\='(Variable, Value), Bound).

% The tracer sees the goals that are called in `user`, and so draws each choice.
fd_either(direct, First, Second, Bound) :- ( call(First) ; call(Second), fd_beat(Bound) ).
fd_either(shown, First, Second, Bound) :- call(user:(First ; Second)), fd_beat(Bound).
