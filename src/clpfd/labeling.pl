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
%  random_variable(Seed) and random_value(Seed) choose at random, after set_random(seed(Seed)).
labeling(Options, Variables) :- fd_labeling(Options, Variables, labeling/2).

fd_labeling(Options, Variables, Caller) :-
    must_be(list, Options),
    ( '$fd_are_bounded'(Variables) -> true ; must_be(list, Variables), fd_bounded(Variables, 1, Caller) ),
    Choices = choices(Selection, Order, Branching),
    fd_options(Options, Options, Choices, Objectives),
    ( Selection = leftmost -> true ; true ),
    ( Order = up -> true ; true ),
    ( Branching = step -> true ; true ),
    ( Branching == bisect, compound(Order) -> domain_error(bisect_up_or_down, Order) ; true ),
    fd_optimise(Objectives, Variables, Choices).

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
fd_option(random_variable(Seed), 1) :- fd_seed(Seed).
fd_option(random_value(Seed), 2) :- fd_seed(Seed).
fd_option(up, 2).
fd_option(down, 2).
fd_option(step, 3).
fd_option(enum, 3).
fd_option(bisect, 3).

fd_seed(Seed) :- must_be(integer, Seed), set_random(seed(Seed)).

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
fd_beat(Cost-best(Least)) :- ( Least == sup -> true ; '#<'(Cost, Least) ).

% labeling.rs describes the terms of a search and of a choice. A branch that takes Patience steps
% is long enough for the other to be worth packing.
fd_search(Variables, choices(Selection, Order, Branching), Bound) :-
    (   Branching == step, atom(Selection), atom(Order), \+ '$fd_is_traced'
    ->  fd_steps(later(Variables), search(Selection, Order, 0, 8192), Bound)
    ;   fd_branches(Variables, Branching, search(Selection, Order, 0, 0), Bound)
    ).

% The usual search, with one primitive for each branch.
fd_steps([], _, _).
fd_steps(Choice, Search, Bound) :-
    Choice = choice(_, _, _, _),
    '$fd_take'(Choice, Search, Next),
    fd_steps(Next, Search, Bound).
fd_steps(Choice, Search, Bound) :-
    Choice = choice(_, _, Rest, EarlierWork),
    ( Bound == none -> true ; fd_beat(Bound) ),
    Search = search(_, _, Work, Patience),
    (   Work - EarlierWork >= Patience -> '$fd_leave'(Choice, Search, _), Next = long(Rest)
    ;   '$fd_leave'(Choice, Search, Next)
    ),
    fd_steps(Next, Search, Bound).
fd_steps(later(Variables), Search, Bound) :-
    '$fd_select'(Variables, Search, Choice),
    fd_steps(Choice, Search, Bound).
fd_steps(long(Variables), Search, Bound) :-
    Search = search(_, _, _, Patience),
    ( Bound = Cost-Best -> true ; Cost = none, Best = none ),
    (   '$fd_pack'(Variables, Cost, Search, Patience, [Number, Open, Steps])
    ->  fd_wait_longer(Search, Steps),
        call_cleanup(fd_packed(packed(Number, Open, Search, Best), Way), '$fd_forget'(Number)),
        fd_retrace(Way, Variables, Search, Bound)
    ;   fd_wait_longer(Search, Patience),
        fd_steps(later(Variables), Search, Bound)
    ).

% Each try at packing puts the next off, so that together they cannot outgrow the search.
fd_wait_longer(Search, Steps) :-
    Search = search(_, _, _, Patience),
    More is min(Patience + Steps, 1 << 50),
    nb_setarg(4, Search, More).

fd_packed(Packed, Way) :-
    '$fd_find'(Packed, Found),
    (   Found == pause -> fd_packed(Packed, Way)
    ;   Found == all -> ( Way = [], '$fd_adopt'(Packed), fd_replacing(Packed) ; fd_packed(Packed, Way) )
    ;   Way = Found
    ).

fd_replacing(_).
fd_replacing(Packed) :- '$fd_replace'(Packed), fd_replacing(Packed).

% Follows the way that a packed search took to an answer, with a choice for each branch that it left.
fd_retrace([], _, _, _).
fd_retrace([now(Variable, Low, High)|Way], Variables, Search, Bound) :-
    in(Variable, '..'(Low, High)),
    fd_retrace(Way, Variables, Search, Bound).
fd_retrace([later(Variable, Low, High)|Way], Variables, Search, Bound) :-
    (   fd_retrace(Way, Variables, Search, Bound)
    ;   fd_beat(Bound), in(Variable, '..'(Low, High)), fd_steps(later(Variables), Search, Bound)
    ).

fd_branches(Variables, Branching, Search, Bound) :-
    Search = search(Selection, Order, _, _),
    (   fd_next(Selection, Variables, Search, Variable, Extreme, Rest)
    ->  ( Order = random_value(_) -> fd_random_value(Variable, Value) ; Value = Extreme ),
        fd_branch(Branching, Order, Variable, Value, Bound),
        fd_branches(Rest, Branching, Search, Bound)
    ;   true
    ).

fd_next(Selection, Variables, Search, Variable, Value, Rest) :-
    (   Selection = random_variable(_)
    ->  include(var, Variables, Rest), random_member(Chosen, Rest),
        '$fd_select'([Chosen], Search, Choice), Choice = choice(Variable, Value, _, _)
    ;   '$fd_select'(Variables, Search, Choice), Choice = choice(Variable, Value, Rest, _)
    ).

fd_random_value(Variable, Value) :-
    fd_size(Variable, Size), Skipped is random(Size),
    fd_set(Variable, Set), fd_intervals(Set, Intervals),
    fd_value_after(Intervals, Skipped, Value).

fd_value_after([Low-High|Intervals], Skipped, Value) :-
    (   Low + Skipped =< High -> Value is Low + Skipped
    ;   Fewer is Skipped - (High - Low + 1), fd_value_after(Intervals, Fewer, Value)
    ).

fd_branch(step, _, Variable, Value, Bound) :-
    fd_either(Variable = Value, '#\\='(Variable, Value), Bound).
fd_branch(enum, Order, Variable, _, Bound) :- fd_search([Variable], choices(leftmost, Order, step), Bound).
fd_branch(bisect, Order, Variable, _, Bound) :-
    fd_inf(Variable, Min),
    fd_sup(Variable, Max),
    Middle is min((Min + Max) // 2, Max - 1),
    (   Order == up
    ->  fd_either('#=<'(Variable, Middle), '#>'(Variable, Middle), Bound)
    ;   fd_either('#>'(Variable, Middle), '#=<'(Variable, Middle), Bound)
    ).

% The tracer sees the goals that are called in `user`, and so draws each choice.
fd_either(First, Second, Bound) :-
    (   '$fd_is_traced'
    ->  call(user:(First ; Second)), fd_beat(Bound)
    ;   ( call(First) ; call(Second), fd_beat(Bound) )
    ).
