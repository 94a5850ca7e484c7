% Constraints on whole lists. Those with a propagator of their own only check and arrange their
% arguments here; the others are made of simpler constraints.

%! all_different(+Variables)
%  No two of the Variables are equal. Once one has a value, the others lose it.
all_different(Variables) :- '$fd_post'(all_different, all_different(Variables), [], Variables).

%! all_distinct(+Variables)
%  Like all_different/1, but removes every value that is in no solution of this constraint.
all_distinct(Variables) :-
    '$fd_post'(all_different, [], [], Variables),
    '$fd_post'(all_distinct, all_distinct(Variables), [], Variables).

%! element(?Index, +List, ?Value)
%  Value is the element of List at Index, counting from 1.
element(Index, List, Value) :-
    must_be(list, List),
    '$fd_post'(element, element(Index, List, Value), [], [Index, Value|List]).

%! tuples_in(+Tuples, +Rows)
%  Each of the Tuples, a list of variables, is one of the Rows, a list of lists of integers.
tuples_in(Tuples, Rows) :-
    must_be(list(list), Tuples),
    must_be(list(list(integer)), Rows),
    maplist(fd_tuple_in(Rows), Tuples).

fd_tuple_in(Rows, Tuple) :- '$fd_post'(tuples, tuples_in([Tuple], Rows), Rows, Tuple).

%! global_cardinality(+Variables, +Pairs)
%  For each Value-Count of Pairs, Count of the Variables are Value. None has any other value.
global_cardinality(Variables, Pairs) :-
    fd_variables(Variables),
    must_be(list(pair), Pairs),
    pairs_keys_values(Pairs, Values, Counts),
    must_be(list(integer), Values),
    ( is_set(Values) -> true ; domain_error(gcc_unique_key_pairs, Pairs) ),
    foldl(fd_unite, Values, '..'(1, 0), Domain),
    ins(Variables, Domain),
    append(Counts, Variables, Arguments),
    '$fd_post'(cardinality, global_cardinality(Variables, Pairs), Values, Arguments),
    length(Variables, Total),
    sum(Counts, '#=', Total).

%! global_cardinality(+Variables, +Pairs, +Options)
%  With cost(Cost, Rows), Cost adds up one entry from each variable's row: that in the place which
%  its value has in Pairs. consistency(value) is accepted, and deduces as much as without it.
global_cardinality(Variables, Pairs, Options) :-
    must_be(list, Options),
    global_cardinality(Variables, Pairs),
    (   memberchk(cost(Cost, Rows), Options)
    ->  must_be(list(list(integer)), Rows),
        pairs_keys(Pairs, Values),
        maplist(fd_cost(Values), Variables, Rows, Costs),
        sum(Costs, '#=', Cost)
    ;   true
    ).

fd_cost(Values, Variable, Row, Cost) :- transpose([Values, Row], Table), tuples_in([[Variable, Cost]], Table).

fd_unite(Value, Domain, Domain \/ Value).

%! circuit(+Successors)
%  Going from each position to the one that its variable names makes one tour of them all.
circuit(Successors) :-
    fd_variables(Successors),
    length(Successors, Count),
    ins(Successors, '..'(1, Count)),
    ( Count > 1 -> foldl(fd_leaves, Successors, 1, _) ; true ),
    '$fd_post'(all_different, [], [], Successors),
    '$fd_post'(circuit, circuit(Successors), [], Successors).

fd_leaves(Successor, Node, Next) :- '#\\='(Successor, Node), Next is Node + 1.

%! chain(+Variables, +Relation)
%  Each variable stands in Relation to the next: `#=`, `#<`, `#=<`, `#>` or `#>=`.
chain(Variables, Relation) :-
    fd_variables(Variables),
    must_be(nonvar, Relation),
    ( memberchk(Relation, ['#=', '#<', '#>', '#=<', '#>=']) -> true ; domain_error(chain_relation, Relation) ),
    fd_neighbours(Variables, Relation).

fd_neighbours([], _).
fd_neighbours([First|Rest], Relation) :- foldl(fd_neighbour(Relation), Rest, First, _).

fd_neighbour(Relation, Next, Previous, Next) :- call(Relation, Previous, Next).

%! lex_chain(+Lists)
%  The Lists, all of one length, are in the order of a dictionary; neighbours may be equal.
lex_chain(Lists) :-
    must_be(list, Lists),
    maplist(fd_variables, Lists),
    fd_neighbours(Lists, fd_not_after).

fd_not_after(Left, Right) :- foldl(fd_letter, Left, Right, 1, _).

% Tied is 1 if all earlier letters are equal.
fd_letter(Left, Right, Tied, StillTied) :-
    fd_truth('#/\\'(Tied, '#='(Left, Right)), StillTied),
    '#==>'(Tied, '#=<'(Left, Right)),
    '#==>'(Tied, '#<'(Left, Right + StillTied)).

%! serialized(+Starts, +Durations)
%  The tasks with these Starts and integer Durations do not overlap.
serialized(Starts, Durations) :-
    fd_variables(Starts),
    must_be(list(integer), Durations),
    pairs_keys_values(Tasks, Starts, Durations),
    fd_each_pair(Tasks, fd_in_turn).

fd_in_turn(Start-Duration, Other-OtherDuration) :-
    '#\\/'('#=<'(Start + Duration, Other), '#=<'(Other + OtherDuration, Start)).

fd_each_pair([], _).
fd_each_pair([First|Rest], Relation) :- maplist(call(Relation, First), Rest), fd_each_pair(Rest, Relation).

%! disjoint2(+Rectangles)
%  The Rectangles, each a term such as r(X, Width, Y, Height), do not overlap.
disjoint2(Rectangles) :- must_be(list(compound), Rectangles), fd_each_pair(Rectangles, fd_apart).

fd_apart(First, Second) :-
    First =.. [_, X, Width, Y, Height],
    Second =.. [_, OtherX, OtherWidth, OtherY, OtherHeight],
    '#\\/'('#\\/'('#=<'(X + Width, OtherX), '#=<'(OtherX + OtherWidth, X)),
           '#\\/'('#=<'(Y + Height, OtherY), '#=<'(OtherY + OtherHeight, Y))).

%! cumulative(+Tasks)
%! cumulative(+Tasks, +Options)
%  The Tasks, each task(Start, Duration, End, Use, Name), never use more at one time than the option
%  limit(Integer) allows, or than 1. Each Duration is positive.
cumulative(Tasks) :- cumulative(Tasks, []).
cumulative(Tasks, Options) :-
    must_be(list, Tasks),
    must_be(list, Options),
    (   Options == [] -> Limit = 1
    ;   Options = [limit(Limit)] -> must_be(integer, Limit)
    ;   domain_error(cumulative_options_empty_or_limit, Options)
    ),
    foldl(fd_task, Tasks, Arguments, []),
    '$fd_post'(cumulative, cumulative(Tasks, Options), Limit, Arguments).

fd_task(Task, [Start, Duration, Use|Rest], Rest) :-
    must_be(nonvar, Task),
    ( Task = task(Start, Duration, End, Use, _) -> true ; type_error(task, Task) ),
    '#>'(Duration, 0),
    '#='(Start + Duration, End).
