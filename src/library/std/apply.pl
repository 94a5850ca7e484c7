% Calling a goal on each element of a list.

%! maplist(:Goal, ?List)
%! maplist(:Goal, ?List1, ?List2)
%! maplist(:Goal, ?List1, ?List2, ?List3)
%! maplist(:Goal, ?List1, ?List2, ?List3, ?List4)
%! maplist(:Goal, ?List1, ?List2, ?List3, ?List4, ?List5)
%! maplist(:Goal, ?List1, ?List2, ?List3, ?List4, ?List5, ?List6)
%  Goal holds for the elements at each position of the lists.
maplist(Goal, As) :- maplist_each(As, Goal).
maplist(Goal, As, Bs) :- maplist_each(As, Bs, Goal).
maplist(Goal, As, Bs, Cs) :- maplist_each(As, Bs, Cs, Goal).
maplist(Goal, As, Bs, Cs, Ds) :- maplist_each(As, Bs, Cs, Ds, Goal).
maplist(Goal, As, Bs, Cs, Ds, Es) :- maplist_each(As, Bs, Cs, Ds, Es, Goal).
maplist(Goal, As, Bs, Cs, Ds, Es, Fs) :- maplist_each(As, Bs, Cs, Ds, Es, Fs, Goal).

maplist_each([], _).
maplist_each([A|As], Goal) :-
    call(Goal, A),
    maplist_each(As, Goal).

maplist_each([], [], _).
maplist_each([A|As], [B|Bs], Goal) :-
    call(Goal, A, B),
    maplist_each(As, Bs, Goal).

maplist_each([], [], [], _).
maplist_each([A|As], [B|Bs], [C|Cs], Goal) :-
    call(Goal, A, B, C),
    maplist_each(As, Bs, Cs, Goal).

maplist_each([], [], [], [], _).
maplist_each([A|As], [B|Bs], [C|Cs], [D|Ds], Goal) :-
    call(Goal, A, B, C, D),
    maplist_each(As, Bs, Cs, Ds, Goal).

maplist_each([], [], [], [], [], _).
maplist_each([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], Goal) :-
    call(Goal, A, B, C, D, E),
    maplist_each(As, Bs, Cs, Ds, Es, Goal).

maplist_each([], [], [], [], [], [], _).
maplist_each([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], [F|Fs], Goal) :-
    call(Goal, A, B, C, D, E, F),
    maplist_each(As, Bs, Cs, Ds, Es, Fs, Goal).

%! foldl(:Goal, ?List, +Start, -End)
%! foldl(:Goal, ?List1, ?List2, +Start, -End)
%! foldl(:Goal, ?List1, ?List2, ?List3, +Start, -End)
%! foldl(:Goal, ?List1, ?List2, ?List3, ?List4, +Start, -End)
%  Threads a value from Start to End, calling Goal on the elements, the value and the next value.
foldl(Goal, As, Start, End) :- foldl_each(As, Goal, Start, End).
foldl(Goal, As, Bs, Start, End) :- foldl_each(As, Bs, Goal, Start, End).
foldl(Goal, As, Bs, Cs, Start, End) :- foldl_each(As, Bs, Cs, Goal, Start, End).
foldl(Goal, As, Bs, Cs, Ds, Start, End) :- foldl_each(As, Bs, Cs, Ds, Goal, Start, End).

foldl_each([], _, End, End).
foldl_each([A|As], Goal, Value, End) :-
    call(Goal, A, Value, Next),
    foldl_each(As, Goal, Next, End).

foldl_each([], [], _, End, End).
foldl_each([A|As], [B|Bs], Goal, Value, End) :-
    call(Goal, A, B, Value, Next),
    foldl_each(As, Bs, Goal, Next, End).

foldl_each([], [], [], _, End, End).
foldl_each([A|As], [B|Bs], [C|Cs], Goal, Value, End) :-
    call(Goal, A, B, C, Value, Next),
    foldl_each(As, Bs, Cs, Goal, Next, End).

foldl_each([], [], [], [], _, End, End).
foldl_each([A|As], [B|Bs], [C|Cs], [D|Ds], Goal, Value, End) :-
    call(Goal, A, B, C, D, Value, Next),
    foldl_each(As, Bs, Cs, Ds, Goal, Next, End).

%! scanl(:Goal, ?List, +Start, -Values)
%! scanl(:Goal, ?List1, ?List2, +Start, -Values)
%! scanl(:Goal, ?List1, ?List2, ?List3, +Start, -Values)
%  Like foldl/4, but Values lists every value on the way, Start first.
scanl(Goal, As, Start, Values) :- scanl_each(As, Goal, Start, Values).
scanl(Goal, As, Bs, Start, Values) :- scanl_each(As, Bs, Goal, Start, Values).
scanl(Goal, As, Bs, Cs, Start, Values) :- scanl_each(As, Bs, Cs, Goal, Start, Values).

scanl_each([], _, Value, [Value]).
scanl_each([A|As], Goal, Value, [Value|Values]) :-
    call(Goal, A, Value, Next),
    scanl_each(As, Goal, Next, Values).

scanl_each([], [], _, Value, [Value]).
scanl_each([A|As], [B|Bs], Goal, Value, [Value|Values]) :-
    call(Goal, A, B, Value, Next),
    scanl_each(As, Bs, Goal, Next, Values).

scanl_each([], [], [], _, Value, [Value]).
scanl_each([A|As], [B|Bs], [C|Cs], Goal, Value, [Value|Values]) :-
    call(Goal, A, B, C, Value, Next),
    scanl_each(As, Bs, Cs, Goal, Next, Values).

%! checklist(:Goal, ?List)
%  An old name for maplist/2.
checklist(Goal, List) :- maplist_each(List, Goal).

%! include(:Test, +List, -Passed)
%  Passed has the elements of List for which Test holds.
include(Test, List, Passed) :- include_each(List, Test, Passed).

include_each([], _, []).
include_each([First|Rest], Test, Passed) :-
    ( call(Test, First) -> Passed = [First|More] ; Passed = More ),
    include_each(Rest, Test, More).

%! exclude(:Test, +List, -Failed)
%  Failed has the elements of List for which Test fails.
exclude(Test, List, Failed) :- partition_each(List, Test, _, Failed).

%! partition(:Test, +List, -Passed, -Failed)
%  Splits List into the elements for which Test holds and the others.
partition(Test, List, Passed, Failed) :- partition_each(List, Test, Passed, Failed).

partition_each([], _, [], []).
partition_each([First|Rest], Test, Passed, Failed) :-
    (   call(Test, First) -> Passed = [First|More], partition_each(Rest, Test, More, Failed)
    ;   Failed = [First|More], partition_each(Rest, Test, Passed, More)
    ).

%! partition(:Classify, +List, -Less, -Equal, -Greater)
%  Splits List by whether call(Classify, Element, Order) gives <, = or >.
partition(Classify, List, Less, Equal, Greater) :-
    partition_each(List, Classify, Less, Equal, Greater).

partition_each([], _, [], [], []).
partition_each([First|Rest], Classify, Less, Equal, Greater) :-
    call(Classify, First, Order),
    (   Order == (<) -> Less = [First|More], partition_each(Rest, Classify, More, Equal, Greater)
    ;   Order == (=) -> Equal = [First|More], partition_each(Rest, Classify, Less, More, Greater)
    ;   Order == (>) -> Greater = [First|More], partition_each(Rest, Classify, Less, Equal, More)
    ;   must_be(oneof([<, =, >]), Order)
    ).

%! convlist(:Convert, +List, -Results)
%  Like maplist/3, but skips the elements for which Convert fails.
convlist(Convert, List, Results) :- convlist_each(List, Convert, Results).

convlist_each([], _, []).
convlist_each([First|Rest], Convert, Results) :-
    ( call(Convert, First, Result) -> Results = [Result|More] ; Results = More ),
    convlist_each(Rest, Convert, More).

%! concurrent_maplist(:Goal, ?List)
%! concurrent_maplist(:Goal, ?List1, ?List2)
%! concurrent_maplist(:Goal, ?List1, ?List2, ?List3)
%  As maplist, with the first answer of each call. The calls run one after another.
concurrent_maplist(Goal, List) :- maplist(first_answer(Goal), List).
concurrent_maplist(Goal, List1, List2) :- maplist(first_answer(Goal), List1, List2).
concurrent_maplist(Goal, List1, List2, List3) :- maplist(first_answer(Goal), List1, List2, List3).

first_answer(Goal, A) :- call(Goal, A), !.
first_answer(Goal, A, B) :- call(Goal, A, B), !.
first_answer(Goal, A, B, C) :- call(Goal, A, B, C), !.

%! concurrent_forall(:Condition, :Action)
%  The same as forall/2.
concurrent_forall(Condition, Action) :- forall(Condition, Action).
