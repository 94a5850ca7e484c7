% All solutions

%! findall(+Template, :Goal, -List)
%! findall(+Template, :Goal, -List, ?Tail)
%  List holds a copy of Template for each answer of Goal, followed by Tail.
findall(Template, Goal, List) :- '$partial_list'(List), findall(Template, Goal, List, []).
findall(Template, Goal, List, Tail) :-
    '$open_bag',
    (   call(Goal), '$add_to_bag'(Template)
    ;   '$close_bag'(List, Tail)
    ).

%! ^(?Variables, :Goal)
%  Calls Goal. At the front of the goal of bagof/3 or setof/3, Variables do not split the answers.
'^'(_, Goal) :- \+ current_prolog_flag(iso, true), !, call(Goal).
'^'(_, _) :- current_prolog_flag(unknown, error), existence_error(procedure, (^)/2).

%! setof(+Template, :Goal, -Set)
%  Like bagof/3, but each list is sorted and has no duplicates.
setof(Template, Goal, Set) :- '$partial_list'(Set), bagof(Template, Goal, Bag), sort(Bag, Sorted), Set = Sorted.

%! bagof(+Template, :Goal, -Bag)
%  Bag holds Template for each answer of Goal, with one Bag for each binding of Goal's other
%  variables. Fails if there is no answer.
bagof(Template, Quantified, Bag) :-
    '$partial_list'(Bag),
    '$free_variables'(Template, Quantified, Goal, Witness),
    (   Witness == v
    ->  findall(Template, Goal, [First|Rest], []),
        Bag = [First|Rest]
    ;   findall(Witness-Template, Goal, Pairs, []),
        share_witness_variables(Pairs, _),
        keysort(Pairs, Sorted),
        pick_bag(Sorted, Witness, Bag)
    ).

% Makes witnesses that are variants identical, so that sorting brings them together.
share_witness_variables([], _).
share_witness_variables([Witness-_|Pairs], Shared) :-
    (   atomic(Witness) -> true
    ;   ground(Witness) -> true
    ;   term_variables(Witness, Variables), prefix_of(Variables, Shared)
    ),
    share_witness_variables(Pairs, Shared).

prefix_of([], _).
prefix_of([Element|Elements], [Element|Rest]) :- prefix_of(Elements, Rest).

pick_bag([Key-First|Pairs], Witness, Bag) :-
    same_witness(Pairs, Key, Others, Rest),
    (   Rest == []
    ->  Witness-Bag = Key-[First|Others]
    ;   ( Witness-Bag = Key-[First|Others] ; pick_bag(Rest, Witness, Bag) )
    ).

same_witness([], _, [], []).
same_witness([Pair|Pairs], Key, Values, Rest) :-
    Pair = Other-Value,
    (   Other == Key
    ->  Values = [Value|More], same_witness(Pairs, Key, More, Rest)
    ;   Values = [], Rest = [Pair|Pairs]
    ).
