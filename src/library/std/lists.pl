% Lists. Predicates that enumerate elements look one cell ahead, so that the last answer
% leaves no choice point and the prompt does not offer another.

%! length(?List, ?Length)
%  List has Length elements.
length(List, Length) :- '$length'(List, Length).

length_slowly(List, Length) :-
    '$skip_list'(List, Known, Tail),
    (   nonvar(Length), \+ integer(Length)
    ->  need_integer(Length, length/2)
    ;   integer(Length), Length < 0
    ->  throw(error(domain_error(not_less_than_zero, Length), context(length/2, _)))
    ;   Tail == []
    ->  Length = Known
    ;   nonvar(Tail)
    ->  throw(error(type_error(list, List), context(length/2, _)))
    ;   integer(Length)
    ->  Missing is Length - Known, Missing >= 0, '$fresh_list'(Missing, Tail)
    ;   Tail == Length
    ->  throw(error(resource_error(finite_memory), context(length/2, _)))
    ;   longer_lists(Tail, Known, Length)
    ).

longer_lists([], Length, Length).
longer_lists([_|Tail], Known, Length) :- Next is Known + 1, longer_lists(Tail, Next, Length).

%! member(?Element, ?List)
%  Element is in List.
member(Element, [First|Rest]) :- member_ahead(Rest, Element, First).

member_ahead(_, Element, Element).
member_ahead([Next|Rest], Element, _) :- member_ahead(Rest, Element, Next).

%! memberchk(?Element, +List)
%  Element unifies with an element of List; only the first match counts.
memberchk(Element, List) :- '$memberchk'(Element, List).

memberchk_slowly(Element, List) :- memberchk_within(Element, List, 100000).

% Only a long search pays for the check that the list ends.
memberchk_within(Element, List, Patience) :-
    (   List = [First|Rest]
    ->  (   Element = First -> true
        ;   Patience =:= 0 -> expect_end(Rest), memberchk_within(Element, Rest, -1)
        ;   Less is Patience - 1, memberchk_within(Element, Rest, Less)
        )
    ;   List \== [], type_error(list, List)
    ).

% Refuses a cyclic list, and lets partial and improper ones pass.
expect_end(List) :-
    '$skip_list'(List, _, Tail),
    ( nonvar(Tail), Tail = [_|_] -> type_error(list, List) ; true ).

%! append(?Front, ?Back, ?Whole)
%  Whole is Front followed by Back.
append([], Back, Back).
append([First|Front], Back, [First|Whole]) :- append(Front, Back, Whole).

%! append(+Lists, ?Whole)
%  Whole is all of Lists, one after another.
append(Lists, Whole) :- must_be(list, Lists), append_each(Lists, Whole).

append_each([], []).
append_each([List|Lists], Whole) :- append(List, Rest, Whole), append_each(Lists, Rest).

%! prefix(?Front, ?Whole)
%  Whole starts with Front.
prefix(Front, Whole) :- append(Front, _, Whole).

%! reverse(?List, ?Reversed)
%  Reversed has the elements of List in the opposite order.
reverse(List, Reversed) :-
    (   is_list(List) -> true
    ;   same_length(List, Reversed)
    ),
    reverse_onto(List, [], Reversed).

reverse_onto([], Reversed, Reversed).
reverse_onto([First|Rest], Seen, Reversed) :- reverse_onto(Rest, [First|Seen], Reversed).

%! same_length(?List1, ?List2)
%  The lists have equally many elements.
same_length([], []).
same_length([_|Rest1], [_|Rest2]) :- same_length(Rest1, Rest2).

%! proper_length(?List, -Length)
%  List is a complete list of Length elements.
proper_length(List, Length) :- is_list(List), length(List, Length).

%! nth0(?Index, ?List, ?Element)
%  Element is at Index in List, counting from 0.
nth0(Index, List, Element) :- nth_from(0, Index, List, Element).

nth_from(Base, Index, [First|Rest], Element) :-
    var(Index),
    !,
    nth_search(Rest, First, Base, Index, Element).
nth_from(Base, Index, List, Element) :-
    (   integer(Index) -> Skip is Index - Base, nth_skip(Skip, List, Element)
    ;   nonvar(Index), type_error(integer, Index)
    ).

nth_search(_, Element, Index, Index, Element).
nth_search([Next|Rest], _, Here, Index, Element) :-
    There is Here + 1,
    nth_search(Rest, Next, There, Index, Element).

nth_skip(Skip, List, Element) :-
    (   '$drop'(Skip, List, Rest) -> Rest = [Element|_]
    ;   Skip >= 0, nth_take_slowly(Skip, List, Element, _)
    ).

%! nth1(?Index, ?List, ?Element)
%  Element is at Index in List, counting from 1.
nth1(Index, List, Element) :- nth_from(1, Index, List, Element).

%! nth0(?Index, ?List, ?Element, ?Others)
%  Element is at Index in List, counting from 0, and Others is List without it.
nth0(Index, List, Element, Others) :-
    (   var(Index) -> nth_take_any(List, Element, Others, 0, Index)
    ;   integer(Index), Index >= 0 -> nth_take(Index, List, Element, Others)
    ;   type_error(nonneg, Index)
    ).

nth_take_any([Element|Others], Element, Others, Index, Index).
nth_take_any([First|Rest], Element, [First|Others], Here, Index) :-
    There is Here + 1,
    nth_take_any(Rest, Element, Others, There, Index).

nth_take(Skip, List, Element, Others) :-
    (   '$replace_back'(Skip, List, Back, Copy, Rest) -> Back = [Element|Rest], Others = Copy
    ;   '$replace_back'(Skip, Others, Rest, Copy, [Element|Rest]) -> List = Copy
    ;   nth_take_slowly(Skip, List, Element, Others)
    ).

% For lists that are partial, or too short.
nth_take_slowly(Skip, [First|Rest], Element, Others) :-
    (   Skip =:= 0 -> Element = First, Others = Rest
    ;   Others = [First|More], Fewer is Skip - 1, nth_take_slowly(Fewer, Rest, Element, More)
    ).

%! nth1(?Index, ?List, ?Element, ?Others)
%  Element is at Index in List, counting from 1, and Others is List without it.
nth1(Index, List, Element, Others) :-
    (   var(Index) -> nth_take_any(List, Element, Others, 1, Index)
    ;   integer(Index), Index >= 1 -> Skip is Index - 1, nth_take(Skip, List, Element, Others)
    ;   type_error(positive_integer, Index)
    ).

%! last(?List, ?Last)
%  Last is the final element of List.
last([First|Rest], Last) :- expect_end(Rest), last_ahead(Rest, First, Last).

last_ahead([], Last, Last).
last_ahead([Next|Rest], _, Last) :- last_ahead(Rest, Next, Last).

%! nextto(?Left, ?Right, ?List)
%  Right comes directly after Left in List.
nextto(Left, Right, [Left, Right|_]).
nextto(Left, Right, [_|Rest]) :- nextto(Left, Right, Rest).

%! select(?Element, ?List, ?Others)
%  Others is List without one occurrence of Element.
select(Element, [First|Rest], Others) :- select_ahead(Rest, First, Element, Others).

select_ahead(Others, Element, Element, Others).
select_ahead([Next|Rest], Kept, Element, [Kept|Others]) :-
    select_ahead(Rest, Next, Element, Others).

%! selectchk(?Element, +List, -Others)
%  Others is List without the first element that unifies with Element.
selectchk(Element, List, Others) :- select(Element, List, Found), !, Others = Found.

%! select(?Old, ?OldList, ?New, ?NewList)
%  NewList is OldList with one occurrence of Old replaced by New.
select(Old, [Old|Rest], New, [New|Rest]).
select(Old, [Kept|OldRest], New, [Kept|NewRest]) :- select(Old, OldRest, New, NewRest).

%! selectchk(?Old, ?OldList, ?New, ?NewList)
%  NewList is OldList with the first match of Old replaced by New.
selectchk(Old, OldList, New, NewList) :- select(Old, OldList, New, NewList), !.

%! permutation(?List, ?Shuffled)
%  Shuffled has the elements of List in some order.
permutation(List, Shuffled) :-
    must_be(list_or_partial_list, List),
    must_be(list_or_partial_list, Shuffled),
    same_length(List, Shuffled),
    permutation_fill(Shuffled, List).

permutation_fill([], []).
permutation_fill([Place|Places], [First|Rest]) :-
    select_ahead(Rest, First, Place, Unused),
    permutation_fill(Places, Unused).

%! subseq(?List, ?Chosen, ?Left)
%  Each element of List goes to either Chosen or Left, in order.
subseq([], [], []).
subseq([First|Rest], [First|Chosen], Left) :- subseq(Rest, Chosen, Left).
subseq([First|Rest], Chosen, [First|Left]) :- subseq(Rest, Chosen, Left).

%! flatten(+Nested, -Flat)
%  Flat has the elements of Nested and of the lists within it, at any depth.
flatten(Nested, Flat) :-
    must_be(acyclic, Nested),
    flatten_into(Nested, Leaves, []),
    Flat = Leaves.

flatten_into(Term, Leaves, Tail) :-
    (   Term == [] -> Leaves = Tail
    ;   nonvar(Term), Term = [First|Rest]
    ->  flatten_into(First, Leaves, Middle),
        flatten_into(Rest, Middle, Tail)
    ;   var(Term), get_attr(Term, '$unread', _)
    ->  read_to_end(Term), flatten_into(Term, Leaves, Tail)
    ;   Leaves = [Term|Tail]
    ).

%! delete(+List, ?Pattern, -Kept)
%  Kept is List without the elements that unify with Pattern.
delete(List, Pattern, Kept) :- expect_end(List), delete_each(List, Pattern, Kept).

delete_each([], _, []).
delete_each([First|Rest], Pattern, Kept) :-
    ( First \= Pattern -> Kept = [First|More] ; Kept = More ),
    delete_each(Rest, Pattern, More).

%! clumped(+Items, -Runs)
%  Runs has a pair Item-Count for each run of identical Items.
clumped([], []).
clumped([Item|Items], Runs) :- expect_end(Items), clumped_run(Items, Item, 1, Runs).

clumped_run([], Item, Count, [Item-Count]).
clumped_run([Next|Items], Item, Count, Runs) :-
    (   Next == Item -> Longer is Count + 1, clumped_run(Items, Item, Longer, Runs)
    ;   Runs = [Item-Count|More], clumped_run(Items, Next, 1, More)
    ).

%! transpose(+Rows, -Columns)
%  Columns is the matrix Rows, a list of equally long lists, mirrored in its diagonal.
transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    (   Rows = [Row|_] -> transpose_columns(Row, Rows, Columns)
    ;   Columns = []
    ).

transpose_columns([], Rows, []) :- maplist(==([]), Rows).
transpose_columns([_|Left], Rows, [Column|Columns]) :-
    transpose_peel(Rows, Column, Shorter),
    transpose_columns(Left, Shorter, Columns).

transpose_peel([], [], []).
transpose_peel([[First|Rest]|Rows], [First|Column], [Rest|Shorter]) :-
    transpose_peel(Rows, Column, Shorter).

%! numlist(+Low, +High, -List)
%  List has the integers from Low to High.
numlist(Low, High, List) :-
    (   integer(Low), integer(High) -> Low =< High, numlist_up(Low, High, List)
    ;   must_be(integer, Low), must_be(integer, High)
    ).

numlist_up(Number, High, [Number|Rest]) :-
    (   Number < High -> Next is Number + 1, numlist_up(Next, High, Rest)
    ;   Rest = []
    ).

%! sum_list(+Numbers, -Sum)
%! sumlist(+Numbers, -Sum)
%  Sum is the total of Numbers.
sum_list(Numbers, Sum) :- expect_list(Numbers), sum_onto(Numbers, 0, Sum).
sumlist(Numbers, Sum) :- sum_list(Numbers, Sum).

sum_onto([], Sum, Sum).
sum_onto([Number|Numbers], Partial, Sum) :- Next is Partial + Number, sum_onto(Numbers, Next, Sum).

% must_be(list, List), without its table on the usual path.
expect_list(List) :- ( is_list(List) -> true ; must_be(list, List) ).

%! max_list(+Numbers, -Largest)
%  Largest is the largest of Numbers; fails if there are none.
max_list(List, Largest) :-
    expect_list(List),
    List = [First|Numbers],
    largest_number(Numbers, First, Largest).

largest_number([], Largest, Largest).
largest_number([Number|Numbers], Best, Largest) :-
    Better is max(Best, Number),
    largest_number(Numbers, Better, Largest).

%! min_list(+Numbers, -Smallest)
%  Smallest is the smallest of Numbers; fails if there are none.
min_list(List, Smallest) :-
    expect_list(List),
    List = [First|Numbers],
    smallest_number(Numbers, First, Smallest).

smallest_number([], Smallest, Smallest).
smallest_number([Number|Numbers], Best, Smallest) :-
    Better is min(Best, Number),
    smallest_number(Numbers, Better, Smallest).

%! max_member(-Largest, +List)
%! max_member(:AtMost, -Largest, +List)
%  Largest is the largest element of List, in the standard order or by AtMost.
max_member(Largest, List) :- expect_list(List), List = [First|Rest], largest_term(Rest, First, Largest).
max_member(AtMost, Largest, List) :-
    expect_list(List),
    List = [First|Rest],
    foldl(keep_larger(AtMost), Rest, First, Largest).

largest_term([], Largest, Largest).
largest_term([Next|Rest], Best, Largest) :-
    ( Next @=< Best -> largest_term(Rest, Best, Largest) ; largest_term(Rest, Next, Largest) ).

keep_larger(AtMost, Next, Best, Better) :-
    ( call(AtMost, Next, Best) -> Better = Best ; Better = Next ).

%! min_member(-Smallest, +List)
%! min_member(:AtMost, -Smallest, +List)
%  Smallest is the smallest element of List, in the standard order or by AtMost.
min_member(Smallest, List) :- expect_list(List), List = [First|Rest], smallest_term(Rest, First, Smallest).
min_member(AtMost, Smallest, List) :-
    expect_list(List),
    List = [First|Rest],
    foldl(keep_smaller(AtMost), Rest, First, Smallest).

smallest_term([], Smallest, Smallest).
smallest_term([Next|Rest], Best, Smallest) :-
    ( Best @=< Next -> smallest_term(Rest, Best, Smallest) ; smallest_term(Rest, Next, Smallest) ).

keep_smaller(AtMost, Next, Best, Better) :-
    ( call(AtMost, Best, Next) -> Better = Best ; Better = Next ).

%! is_set(?Term)
%  Term is a list with no two identical elements.
is_set(Term) :- is_list(Term), sort(Term, Sorted), same_length(Term, Sorted).

%! list_to_set(+List, -Set)
%  Set is List without the later copies of identical elements.
list_to_set(List, Set) :-
    expect_list(List),
    numbered_pairs(List, 1, Numbered),
    sort(1, @<, Numbered, Firsts),
    sort(2, @<, Firsts, InOrder),
    pairs_keys(InOrder, Set).

numbered_pairs([], _, []).
numbered_pairs([Element|Elements], Number, [Element-Number|Pairs]) :-
    Next is Number + 1,
    numbered_pairs(Elements, Next, Pairs).

%! subtract(+Set, +Unwanted, -Kept)
%  Kept has the elements of Set that match nothing in Unwanted.
subtract(Set, Unwanted, Kept) :- expect_list(Set), unmatched_onto(Set, Unwanted, [], Kept).

unmatched_onto([], _, Tail, Tail).
unmatched_onto([First|Rest], Unwanted, Tail, Kept) :-
    ( memberchk(First, Unwanted) -> Kept = More ; Kept = [First|More] ),
    unmatched_onto(Rest, Unwanted, Tail, More).

%! union(+Set1, +Set2, -Union)
%  Union has the elements of Set1 that are not in Set2, and then Set2.
union(Set1, Set2, Union) :- expect_list(Set1), unmatched_onto(Set1, Set2, Set2, Union).

%! intersection(+Set1, +Set2, -Common)
%  Common has the elements of Set1 that are also in Set2.
intersection(Set1, Set2, Common) :- expect_list(Set1), include(matched_in(Set2), Set1, Common).

matched_in(Set, Element) :- memberchk(Element, Set).

%! subset(+Part, +Set)
%  Every element of Part is in Set.
subset(Part, Set) :- expect_list(Part), maplist(matched_in(Set), Part).

%! predsort(:Compare, +List, -Sorted)
%  Sorts List by call(Compare, Order, A, B), dropping elements for which Order is =.
predsort(Compare, List, Sorted) :-
    expect_list(List),
    length(List, Length),
    predsort_prefix(Length, List, _, Compare, Result),
    !,
    Sorted = Result.

predsort_prefix(Length, List, Rest, Compare, Sorted) :-
    (   Length > 1
    ->  Half is Length // 2,
        Remaining is Length - Half,
        predsort_prefix(Half, List, Middle, Compare, Front),
        predsort_prefix(Remaining, Middle, Rest, Compare, Back),
        predsort_merge(Front, Back, Compare, Sorted)
    ;   List = [Only|Rest] -> Sorted = [Only]
    ;   Sorted = []
    ).

predsort_merge(Front, Back, Compare, Merged) :-
    (   Front = [A|As], Back = [B|Bs]
    ->  call(Compare, Order, A, B),
        (   Order = (<) -> !, Merged = [A|More], predsort_merge(As, Back, Compare, More)
        ;   Order = (>) -> !, Merged = [B|More], predsort_merge(Front, Bs, Compare, More)
        ;   Order = (=) -> !, Merged = [A|More], predsort_merge(As, Bs, Compare, More)
        )
    ;   Front == [] -> Merged = Back
    ;   Merged = Front
    ).
