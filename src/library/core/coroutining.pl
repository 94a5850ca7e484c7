% Goals that wait for variables: freeze/2, dif/2 and when/2, each through the attribute of its
% name, and the reading of attributes back as goals.

%! freeze(?Variable, :Goal)
%  Runs Goal as soon as Variable is bound.
freeze(Variable, Goal) :-
    (   nonvar(Variable) -> call(Goal)
    ;   freeze_join(Variable, Goal)
    ).

% The machine calls this when a variable with one of the library's attributes is bound.
library_unify_hook(freeze, Goals, Other) :-
    ( var(Other) -> freeze_join(Other, Goals) ; freeze_wake(Goals) ).
library_unify_hook('$domain', Record, Other) :- fd_unify_hook(Record, Other).
library_unify_hook('$unread', Unread, Codes) :- unread_codes(Unread, Codes).
library_unify_hook(dif, Equations, _) :- dif_wake(Equations).
library_unify_hook(when, Waiting, _) :- reverse(Waiting, Oldest), when_wake(Oldest).

freeze_join(Variable, Goals) :-
    (   get_attr(Variable, freeze, Earlier) -> put_attr(Variable, freeze, both(Earlier, Goals))
    ;   put_attr(Variable, freeze, Goals)
    ).

freeze_wake(both(Earlier, Later)) :- freeze_wake(Earlier), freeze_wake(Later).
freeze_wake(Module:Goal) :- call(Module:Goal).

% Dropping the newest entries that are done with keeps a long-lived variable from collecting them.
attribute_push(Variable, Name, Entry) :-
    ( get_attr(Variable, Name, Entries) -> without_spent(Entries, Kept) ; Kept = [] ),
    put_attr(Variable, Name, [Entry|Kept]).

without_spent([], []).
without_spent([Entry|Entries], Kept) :-
    (   ( arg(1, Entry, Woken), nonvar(Woken) ; Entry = equation(_, _, _, _, _, dif(Settled, _, _, _, _)), nonvar(Settled) )
    ->  without_spent(Entries, Kept)
    ;   Kept = [Entry|Entries]
    ).

%! dif(?Term1, ?Term2)
%  The terms are different, now and whatever their variables become.
dif(Term1, Term2) :- dif_watch(Term1, Term2, Start, End, dif(_, Start, End, Term1, Term2)).

% The terms become identical when every equation of their unifier holds. The equations are
% switches in a chain of variables from Start to End: one that comes to hold joins its From and
% To, and the constraint fails when the whole chain is closed. One that can no longer hold binds
% Settled. So a binding costs time for its own equations only.
dif_watch(Term1, Term2, From, To, Constraint) :-
    Constraint = dif(Settled, Start, End, _, _),
    (   unifiable(Term1, Term2, Unifier)
    ->  dif_chain(Unifier, From, To, Constraint),
        Start \== End
    ;   Settled = true
    ).

dif_chain([], To, To, _).
dif_chain([Variable = Value|Unifier], From, To, Constraint) :-
    Equation = equation(_, Variable, Value, From, Next, Constraint),
    attribute_push(Variable, dif, Equation),
    ( var(Value) -> attribute_push(Value, dif, Equation) ; true ),
    dif_chain(Unifier, Next, To, Constraint).

dif_wake([]).
dif_wake([equation(Woken, Left, Right, From, To, Constraint)|Equations]) :-
    arg(1, Constraint, Settled),
    (   var(Woken), var(Settled) -> Woken = true, dif_watch(Left, Right, From, To, Constraint)
    ;   true
    ),
    dif_wake(Equations).

%! when(+Condition, :Goal)
%  Runs Goal as soon as Condition holds: nonvar(X), ground(X), ?=(X, Y), joined by `,` and `;`.
when(Condition, Goal) :- when_parse(Condition, Test), when_try(Test, Goal).

% A test for groundness carries the parts that it has yet to look at.
when_parse(Condition, _) :- var(Condition), !, instantiation_error(Condition).
when_parse(nonvar(X), nonvar(X)) :- !.
when_parse(?=(X, Y), ?=(X, Y)) :- !.
when_parse(ground(X), ground(X, [X])) :- !.
when_parse((A, B), (TestA, TestB)) :- !, when_parse(A, TestA), when_parse(B, TestB).
when_parse((A ; B), (TestA ; TestB)) :- !, when_parse(A, TestA), when_parse(B, TestB).
when_parse(Condition, _) :- domain_error(when_condition, Condition).

when_try(Test, Goal) :-
    (   when_blocked(Test, Remaining, Variables)
    ->  when_attach(Variables, waiting(_, Remaining, Goal))
    ;   call(Goal)
    ).

when_attach([], _).
when_attach([Variable|Variables], Entry) :-
    attribute_push(Variable, when, Entry),
    when_attach(Variables, Entry).

% The test does not hold yet, and cannot until one of the variables is bound.
when_blocked(nonvar(X), nonvar(X), [X]) :- var(X).
when_blocked(?=(X, Y), ?=(X, Y), Variables) :-
    unifiable(X, Y, Unifier),
    Unifier \== [],
    term_variables(Unifier, Variables).
when_blocked(ground(X, [Part|Parts]), Remaining, Variables) :-
    (   var(Part) -> Remaining = ground(X, [Part|Parts]), Variables = [Part]
    ;   term_variables(Part, Inside),
        append(Inside, Parts, Open),
        when_blocked(ground(X, Open), Remaining, Variables)
    ).
when_blocked((A, B), Remaining, Variables) :-
    (   when_blocked(A, RestOfA, Variables) -> Remaining = (RestOfA, B)
    ;   when_blocked(B, Remaining, Variables)
    ).
when_blocked((A ; B), (RestOfA ; RestOfB), Variables) :-
    when_blocked(A, RestOfA, InA),
    when_blocked(B, RestOfB, InB),
    append(InA, InB, Variables).

when_wake([]).
when_wake([waiting(Woken, Test, Goal)|Waiting]) :-
    ( var(Woken) -> Woken = true, when_try(Test, Goal) ; true ),
    when_wake(Waiting).

%! copy_term(?Term, -Copy, -Goals)
%  Copy is Term with fresh plain variables, and Goals would put the constraints back on them.
copy_term(Term, Copy, Goals) :-
    (   term_attvars(Term, []) -> copy_term(Term, Copy), Goals = []
    ;   findall(Plain, (pending_goals(Term, Pending), copy_term_nat(Term-Pending, Plain)), Found),
        Found = [Copy-Goals]
    ).

% A constraint is found once for each of its variables. Each goal is therefore paired with a
% variable that is unique to its constraint, by which the repeats are dropped.
pending_goals(Term, Goals) :-
    term_attvars(Term, Variables),
    foldl(pending_on_variable, Variables, Pairs, []),
    list_to_set(Pairs, Once),
    pairs_values(Once, Entries),
    convlist(pending_goal, Entries, Goals).

pending_on_variable(Variable, Pairs, Tail) :-
    (   attvar(Variable)
    ->  get_attrs(Variable, Attributes),
        pending_in_attributes(Attributes, Variable, Pairs, Tail)
    ;   Pairs = Tail
    ).

pending_in_attributes([], _) --> [].
pending_in_attributes(att(Name, Value, Attributes), Variable) -->
    pending_in(Name, Value, Variable),
    pending_in_attributes(Attributes, Variable).

pending_in(freeze, both(Earlier, Later), Variable) -->
    !,
    pending_in(freeze, Earlier, Variable),
    pending_in(freeze, Later, Variable).
pending_in(freeze, Goal, Variable) --> !, [_-goal(freeze(Variable, Goal))].
pending_in('$domain', _, Variable) --> !, { '$fd_pending'(Variable, Goals) }, foldl(pending_once, Goals).
pending_in(dif, Equations, _) --> !, foldl(pending_equation, Equations).
pending_in(when, Waiting, _) --> !, { reverse(Waiting, Oldest) }, foldl(pending_waiting, Oldest).
pending_in(Module, _, Variable) -->
    { current_predicate(Module:attribute_goals/3), Module:attribute_goals(Variable, Goals, []) },
    !,
    foldl(pending_plain, Goals).
pending_in(Module, Value, Variable) --> pending_plain(put_attr(Variable, Module, Value)).

pending_once(Goal) --> [once-goal(Goal)].

pending_plain(Goal) --> [_-goal(Goal)].

pending_equation(equation(_, _, _, _, _, dif(Settled, _, _, Term1, Term2))) -->
    ( { var(Settled) } -> [Settled-dif(Term1, Term2)] ; [] ).

pending_waiting(waiting(Woken, Test, Goal)) -->
    ( { var(Woken) } -> [Woken-when(Test, Goal)] ; [] ).

pending_goal(goal(Goal), Goal).
pending_goal(when(Test, Goal), when(Condition, Goal)) :- when_condition(Test, Condition).
pending_goal(dif(Term1, Term2), dif(Left, Right)) :-
    unifiable(Term1, Term2, Unifier),
    (   var(Term1) -> Left = Term1, Right = Term2
    ;   Unifier = [Left = Right] -> true
    ;   reverse(Unifier, Equations),
        maplist(arg(1), Equations, Variables),
        maplist(arg(2), Equations, Values),
        Left =.. [f|Variables],
        Right =.. [f|Values]
    ).

when_condition(nonvar(X), nonvar(X)).
when_condition(?=(X, Y), ?=(X, Y)).
when_condition(ground(X, _), ground(X)).
when_condition((TestA, TestB), (A, B)) :- when_condition(TestA, A), when_condition(TestB, B).
when_condition((TestA ; TestB), (A ; B)) :- when_condition(TestA, A), when_condition(TestB, B).

%! frozen(?Term, -Goal)
%  Goal is the conjunction of all that waits on the variables of Term, or true.
frozen(Term, Goal) :-
    pending_goals(Term, Goals),
    (   reverse(Goals, [Last|Earlier]) -> foldl(frozen_conjoin, Earlier, Last, Goal)
    ;   Goal = true
    ).

frozen_conjoin(Goal, Later, (Goal, Later)).
