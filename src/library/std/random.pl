% Random numbers and random choices from lists.

%! random(-Float)
%  Float is a random number between 0 and 1.
random(Float) :- Float is random_float.

%! random(+Low, +High, -Number)
%  Number is at least Low and less than High: an integer if both are, else a float.
random(Low, High, Number) :-
    must_be(number, Low),
    must_be(number, High),
    (   integer(Low), integer(High) -> Number is Low + random(High - Low)
    ;   Number is Low + (High - Low) * random_float
    ).

%! random_between(+Low, +High, -Integer)
%  Integer is a random one from Low to High, both included.
random_between(Low, High, Integer) :-
    (   integer(Low), integer(High) -> Low =< High, Integer is Low + random(High - Low + 1)
    ;   must_be(integer, Low), must_be(integer, High)
    ).

%! random_member(-Element, +List)
%  Element is a random one of List.
random_member(Element, List) :- random_index(List, Index), nth0(Index, List, Element).

random_index(List, Index) :-
    expect_list(List),
    length(List, Length),
    Length > 0,
    Index is random(Length).

%! random_select(?Element, ?List, ?Others)
%  Takes a random Element out of List, or puts it at a random place among Others.
random_select(Element, List, Others) :-
    ( is_list(List) -> random_index(List, Index) ; random_index([_|Others], Index) ),
    nth0(Index, List, Element, Others).

%! random_permutation(?List, ?Shuffled)
%  Shuffled has the elements of List in a random order.
random_permutation(List, Shuffled) :-
    (   \+ is_list(List), is_list(Shuffled) -> random_permutation(Shuffled, List)
    ;   expect_list(List),
        map_list_to_pairs(random_key, List, Pairs),
        keysort(Pairs, Sorted),
        pairs_values(Sorted, Shuffled)
    ).

random_key(_, Key) :- Key is random(1 << 56).

%! randset(+Count, +High, -Set)
%  Set has Count different random integers from 1 to High, in ascending order.
randset(Count, High, Set) :-
    must_be(nonneg, Count),
    must_be(integer, High),
    Count =< High,
    First is High - Count + 1,
    random_sample(First, High, t, Chosen),
    assoc_to_keys(Chosen, Set).

% Floyd's sampling, whose time depends on Count and not on High.
random_sample(Bound, High, Old, Chosen) :-
    (   Bound > High -> Chosen = Old
    ;   Drawn is 1 + random(Bound),
        ( get_assoc(Drawn, Old, _) -> Number = Bound ; Number = Drawn ),
        put_assoc(Number, Old, chosen, New),
        Next is Bound + 1,
        random_sample(Next, High, New, Chosen)
    ).

%! randseq(+Count, +High, -List)
%  List has Count different random integers from 1 to High, in a random order.
randseq(Count, High, List) :- randset(Count, High, Set), random_permutation(Set, List).

%! maybe
%! maybe(+Probability)
%! maybe(+Chances, +OutOf)
%  Succeeds half of the time, or with the given probability.
maybe :- random(2) =:= 0.
maybe(Probability) :- must_be(between(0.0, 1.0), Probability), random_float < Probability.
maybe(Chances, OutOf) :- must_be(between(0, OutOf), Chances), random(OutOf) < Chances.

%! setrand(+State)
%  Makes random numbers repeatable, given rand(A, B, C) with three integers.
setrand(State) :-
    must_be(ground, State),
    ( State = rand(A, B, C) -> must_be(list(integer), [A, B, C]) ; type_error(random_state, State) ),
    Seed is ((A * 1000003 + B) * 1000003 + C) mod (1 << 53),
    set_random(seed(Seed)).
